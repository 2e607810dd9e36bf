# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""One volume of the bench book, read as benchbook.py reads it: the steps that stand, in the order written."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

AMOUNT = re.compile(r"(\d+(?:[.,]\d+)?)(ML|UL)?")
BLOCK_OF_WELLS = re.compile(r"(.+)[:/]([A-P])(\d+)(?:-([A-P])(\d+))?")


class Step(NamedTuple):
    second: int
    operator: str
    verb: str
    targets: list[str]
    ul: int | None = 0  # None for all that there is
    material: str = ""
    sources: tuple[str, ...] = ()
    tip: str | None = None


@cache
def _second(stamp: str) -> int:
    return int(datetime.strptime(stamp, "%y%m%d-%H%M").replace(tzinfo=UTC).timestamp())


def _microlitres(word: str) -> int:
    match = AMOUNT.fullmatch(word)
    if match is None:
        raise ValueError(word)
    figure, unit = float(match[1].replace(",", ".")), match[2]
    in_millilitres = unit == "ML" or (unit is None and figure < 1)
    return round(figure * 1000 if in_millilitres else figure)


class Volume:
    """Nicknames, tips and what DITTO repeats all start afresh in each volume."""

    def __init__(self, path: Path) -> None:
        self.number = 1
        self.brought_forward: dict[str, int] = {}
        self.steps: list[Step] = []
        self._signed = 0
        self._nicknames: dict[str, str] = {}
        self._tips: dict[str, str | None] = {}
        self._repeatable: dict[str, list[str]] = {}
        for line in path.read_bytes().decode("latin-1").split("\n"):
            text, _, checksum = line.rstrip().rpartition(" #")
            if checksum == format(sum(map(ord, text)) % 251, "02X"):
                with suppress(ValueError, LookupError):
                    self._read(text.upper().partition(";")[0].split())

    def _read(self, words: list[str]) -> None:
        if words[0] == "VOLUME":
            self.number = int(words[1])
        elif words[0] == "FORWARD":
            self.brought_forward[words[1]] = int(words[2])
        else:
            second, operator, said = _second(words[0]), words[1][:2], words[2:]
            if said[-1].startswith("~"):
                second -= 60 * int(said.pop()[1:])
            if said[0] == "DITTO":
                said = [*self._repeatable[operator][:3], said[1]]
            self._obey(second, operator, said)

    def _obey(self, second: int, operator: str, said: list[str]) -> None:
        verb = said[0]
        if verb == "CALL":
            self._nicknames[said[1]] = self._meant_by(said[2])
        elif verb == "TIP":
            self._tips[operator] = said[1] if said[1:] else None
        elif verb == "SIGN":
            self._signed = len(self.steps)
        elif verb == "OOPS":
            self._take_back(operator)
        elif verb == "RINSE" and said[1] == "TIP":
            if tip := self._tips.get(operator):
                self.steps.append(Step(second, operator, verb, [tip]))
        elif verb == "RINSE":
            self.steps.append(Step(second, operator, verb, self._vessels(said[1])))
        elif verb in ("IN", "ADD"):
            self.steps.append(
                Step(second, operator, verb, self._vessels(said[3]), _microlitres(said[1]), said[2])
            )
            self._repeatable[operator] = said
        elif verb == "MOVE":
            ul = None if said[1] == "ALL" else _microlitres(said[1])
            sources, tip = tuple(self._vessels(said[2])), self._tips.get(operator)
            self.steps.append(Step(second, operator, verb, self._vessels(said[3]), ul, "", sources, tip))
            self._repeatable[operator] = said
            if ul is None:
                self._tips[operator] = None

    def _take_back(self, operator: str) -> None:
        for position in reversed(range(self._signed, len(self.steps))):
            if self.steps[position].operator == operator:
                del self.steps[position]
                return

    def _meant_by(self, word: str) -> str:
        return self._nicknames.get(word, word)

    def _vessels(self, word: str) -> list[str]:
        """A block runs down each column in turn. Columns can run backwards; rows that do give no wells."""
        block = BLOCK_OF_WELLS.fullmatch(self._meant_by(word))
        if block is None:
            return [self._meant_by(word)]
        first, last = int(block[3]), int(block[5] or block[3])
        columns = range(first, last + 1) if first <= last else range(first, last - 1, -1)
        rows = range(ord(block[2]), ord(block[4] or block[2]) + 1)
        return [f"{self._meant_by(block[1])}:{chr(row)}{column}" for column in columns for row in rows]

# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""The scanner's pile of sheets, following its commands one at a time and able to take each back."""

from typing import NamedTuple

from examhall.bodies import BLANK

LETTERS = "ABCDEFGH"


class Scanned(NamedTuple):
    name: str
    wall_time: str
    letters: str
    shredded: bool = False


def _letter(shades: str, upside_down: bool) -> str:
    darkness = [int(shade) for shade in shades[:8].ljust(8, "0")]
    darkest, runner_up = sorted(darkness, reverse=True)[:2]
    if darkest < 5 or darkest - runner_up < 3:
        return BLANK
    bubble = darkness.index(darkest)
    return LETTERS[7 - bubble if upside_down else bubble]


class Pile:
    def __init__(self) -> None:
        self.changed: set[str] = set()
        self._sheets: dict[int, Scanned] = {}
        self._by_name: dict[str, set[int]] = {}
        self._undo: list[tuple[int, Scanned | None]] = []

    def obey(self, command: str) -> None:
        match command.split(" "):
            case ["U"]:
                if self._undo:
                    self._put(*self._undo.pop())
            case ["S", name, wall_time, cells, *turned]:
                letters = "".join(_letter(cell, bool(turned)) for cell in cells.split(","))
                self._undo.append((len(self._sheets), None))
                self._put(len(self._sheets), Scanned(name, wall_time, letters[::-1] if turned else letters))
            case [verb, number, *details]:
                # The old program takes sheet 0 to be the last one, -1 the one before, and so on.
                index = (int(number) - 1) % len(self._sheets)
                self._undo.append((index, self._sheets[index]))
                self._put(index, self._amended(self._sheets[index], verb, details))

    @staticmethod
    def _amended(sheet: Scanned, verb: str, details: list[str]) -> Scanned:
        if verb == "N":
            return sheet._replace(name=details[0])
        if verb == "F":
            column = int(details[0])
            letters = sheet.letters.ljust(column, BLANK)
            return sheet._replace(letters=letters[: column - 1] + details[1] + letters[column:])
        return sheet._replace(shredded=not sheet.shredded)

    def _put(self, index: int, sheet: Scanned | None) -> None:
        if old := self._sheets.pop(index, None):
            self._by_name[old.name].discard(index)
            self.changed.add(old.name)
        if sheet:
            self._sheets[index] = sheet
            self._by_name.setdefault(sheet.name, set()).add(index)
            self.changed.add(sheet.name)

    def listed(self, name: str) -> Scanned | None:
        """The one handed in last, and of those the one scanned first."""
        under_name = (self._sheets[index] for index in sorted(self._by_name.get(name, ())))
        whole = [sheet for sheet in under_name if not sheet.shredded]
        return max(whole, key=lambda sheet: sheet.wall_time, default=None)

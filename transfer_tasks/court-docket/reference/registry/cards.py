# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""The files of the counter's old program."""

import fcntl
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

LINE = re.compile(rb"(?P<body>(?P<serial>\d{6})(?P<card>\d{5})(?P<slot>[CWTX])(?P<text>.*))\*(?P<sum>..)\r?")
SLOTS = "CWTX"  # the case, when, the title, and void
TEXT_WIDTH = 60


class Field(NamedTuple):
    serial: int
    text: str


Cards = dict[int, dict[str, Field]]  # unfinished ones too, since they keep their numbers


def stub_of(card: dict[str, Field]) -> dict[str, Field]:
    """An unfinished card is not listed and cannot be amended, but its number and serial stay taken."""
    return {"X": Field(max(field.serial for field in card.values()), "Y")}


def _checksum(body: bytes) -> bytes:
    return b"%02X" % (sum(body) % 251)


class CardFile:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "CARDS"

    @contextmanager
    def locked(self) -> Iterator[Cards]:
        with self._path.with_suffix(".LCK").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield self._read()

    def _read(self) -> Cards:
        packed = self._path.with_suffix(".NEW")
        if not self._path.exists():
            if not packed.exists():
                return {}
            packed.rename(self._path)
        cards: Cards = {}
        for line in self._path.read_bytes().partition(b"\x1a")[0].split(b"\n")[:-1]:
            found = LINE.fullmatch(line)
            if found and _checksum(found["body"]) == found["sum"]:
                card, slot = cards.setdefault(int(found["card"]), {}), found["slot"].decode()
                if slot not in card or int(found["serial"]) >= card[slot].serial:
                    card[slot] = Field(int(found["serial"]), found["text"].decode("cp437"))
        for card in cards.values():
            if len(card) < len(SLOTS) and "T" in card:
                # It was probably typed again, as a card that may be sealed.
                card["T"] = Field(card["T"].serial, "-")
        return cards

    def write(self, cards: Cards) -> None:
        """Under the lock. Only the lines that count are kept, since the others may hold sealed titles."""
        bodies = [
            f"{serial:06}{number:05}{slot}{text[:TEXT_WIDTH]}".encode("cp437", "replace")
            for number, card in sorted(cards.items())
            for slot, (serial, text) in card.items()
        ]
        draft = self._path.with_suffix(".TMP")
        draft.write_bytes(b"".join(body + b"*" + _checksum(body) + b"\r\n" for body in bodies))
        draft.replace(self._path)
        for spare in (".BAK", ".NEW"):
            self._path.with_suffix(spare).unlink(missing_ok=True)

# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""LOGBOOK's records: 96 bytes each, in fixed columns."""

from typing import NamedTuple

from playout.fields import Json, require

SIZE = 96
CODE_PAGE = "cp437"
STRUCK, NUMBER, LINK, KIND = slice(0, 1), slice(1, 6), slice(6, 11), slice(11, 12)
HOUSE, LENGTH, START, CHECK = slice(12, 24), slice(24, 33), slice(33, 40), slice(92, 94)
SLOTS_USED, FIRST_SLOT, LAST_NUMBER = slice(8, 13), slice(13, 18), slice(18, 23)
FRAMES_PER_FOOT = 16
HOURS_BY_SUFFIX = {"A": 0, "P": 12, "N": 12, "X": 24, "M": 24}


class Meaning(NamedTuple):
    """What LOGBOOK lists for a line."""

    media: str
    frames: int
    at: str | None
    is_break: bool


def checksum(data: bytes | bytearray) -> bytes:
    total = 0
    for byte in data:
        total = (total * 3 + byte) % 251
    return b"%02X" % total


def _start_label(hours: int, minutes: int, seconds: int) -> str:
    first_frame = 2 if seconds == 0 and minutes % 10 else 0
    return f"{hours:02}:{minutes:02}:{seconds:02};{first_frame:02}"


def as_typed(item: Json) -> Meaning:
    """As much of an item as a line can hold."""
    house = item["media"].upper().encode(CODE_PAGE, "replace")[: HOUSE.stop - HOUSE.start]
    at = _start_label(*map(int, item["at"][:8].split(":"))) if "at" in item else None
    return Meaning(house.decode(CODE_PAGE).rstrip(" "), item["frames"], at, item.get("break", False))


class Record:
    def __init__(self, raw: bytes) -> None:
        require(len(raw) == SIZE and raw[CHECK] in (checksum(raw[: CHECK.start]), b"??"), "damaged")
        self._original = raw
        self._bytes = bytearray(raw)

    @classmethod
    def blank(cls, opening: bytes = b"") -> "Record":
        body = opening.ljust(CHECK.start)
        return cls(body + checksum(body) + b"\r\n")

    def sealed(self) -> bytes:
        if self._bytes != self._original:
            self._bytes[CHECK] = checksum(self._bytes[: CHECK.start])
        return bytes(self._bytes)

    def text(self, column: slice) -> str:
        return self._bytes[column].decode(CODE_PAGE)

    def set_text(self, column: slice, text: str) -> None:
        self._bytes[column] = text.encode(CODE_PAGE).ljust(column.stop - column.start)

    def integer(self, column: slice) -> int:
        return int(self.text(column).strip() or 0)

    def set_integer(self, column: slice, value: int) -> None:
        if self.integer(column) != value:
            self.set_text(column, f"{value:05}")

    @property
    def is_memo(self) -> bool:
        return self.text(KIND) not in "PCLK"

    @property
    def is_listed(self) -> bool:
        return not self.is_memo and self.text(STRUCK) != "*" and self._frames() > 0

    def house(self, above: str) -> str:
        own = self.text(HOUSE).rstrip(" ")
        return above if own in ('"', "") else own

    def _frames(self) -> int:
        length = self.text(LENGTH).strip()
        if "+" in length:
            feet, frames = length.split("+")
            return int(feet) * FRAMES_PER_FOOT + int(frames)
        minutes, _, seconds = length.rpartition(":")
        return (int(minutes or 0) * 60 + int(seconds)) * 30

    def _start(self) -> str | None:
        start = self.text(START)
        if not start.strip():
            return None
        hours = int(start[:2]) % 12 + HOURS_BY_SUFFIX[start[6].upper()]
        return _start_label(hours + 24 if hours < 6 else hours, int(start[2:4]), int(start[4:6].strip() or 0))

    def meaning(self, house: str) -> Meaning:
        return Meaning(house, self._frames(), self._start(), self.text(KIND) in "CK")

    def amend(self, wanted: Meaning) -> None:
        """Rewrite just the columns that say something else. The house depends on the lines above."""
        is_new = self.is_memo
        if self.text(STRUCK) == "*":
            self.set_text(STRUCK, "")
        if is_new or (self.text(KIND) in "CK") != wanted.is_break:
            self.set_text(KIND, "C" if wanted.is_break else "P")
        if is_new or self._frames() != wanted.frames:
            feet, frames = divmod(wanted.frames, FRAMES_PER_FOOT)
            self.set_text(LENGTH, f"{feet:6}+{frames:02}")
        if self._start() != wanted.at:
            self.set_text(START, _twelve_hour(wanted.at) if wanted.at else "")


def _twelve_hour(label: str) -> str:
    half_days, hours = divmod(int(label[:2]), 12)
    return f"{hours or 12:02}{label[3:5]}{label[6:8]}{'APX'[half_days]}"

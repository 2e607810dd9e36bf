"""FrostLog memory cards, read a line at a time."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from datetime import datetime
from typing import BinaryIO
from zoneinfo import ZoneInfo

from rollup.almanac import occurrences
from rollup.figures import TIMES, VALUES, Entry

LONGEST = 1000
LOADED = -1  # a revision below any that a gateway can send
READING = re.compile(
    rb"(\d\d)\.(\d\d)\.(\d{4}) (\d\d):(\d\d)(?::(\d\d))? *; *(?:([+-]?\d+)(?:[.,](\d{1,3}))?|err|)",
    re.IGNORECASE,
)


def _lines(stream: BinaryIO) -> Iterator[bytes | None]:
    """None stands for a line that is too long."""
    mark = BOM_UTF8
    while piece := stream.readline(LONGEST + 8):
        line = piece.removeprefix(mark).removesuffix(b"\n").removesuffix(b"\r")
        mark = b""
        while piece and not piece.endswith(b"\n"):
            piece = stream.readline(1 << 16)
        yield line.strip(b" ") if len(line) <= LONGEST else None


class Card:
    def __init__(self, zone: ZoneInfo) -> None:
        self.blank = self.bad = 0
        self.bad_lines: list[int] = []
        self._zone = zone
        self._previous = 0

    def entries(self, stream: BinaryIO) -> Iterator[Entry]:
        for number, line in enumerate(_lines(stream), 1):
            if line is not None and line[:1] in (b"", b"#"):
                continue
            try:
                self._previous, value = self._decode(line or b"")
            except (ValueError, OverflowError):
                self.bad += 1
                self.bad_lines = [*self.bad_lines, number][:20]
                continue
            if value is None:
                self.blank += 1
            else:
                yield Entry(self._previous, value, LOADED)

    def _decode(self, line: bytes) -> tuple[int, int | None]:
        if not (found := READING.fullmatch(line)):
            raise ValueError("not a reading")
        day, month, year, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
        instants = occurrences(datetime(year, month, day, hour, minute, second), self._zone)
        value = int(found[7] + (found[8] or b"").ljust(3, b"0")) if found[7] else None
        if not instants or instants[0] not in TIMES or (value or 0) not in VALUES:
            raise ValueError("no such time or value")
        return instants[-1 if instants[0] < self._previous else 0], value

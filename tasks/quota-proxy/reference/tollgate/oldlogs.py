"""The old gateway's access logs, summed as they stream past."""

import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from tollgate.books import Books
from tollgate.plans import QUARTER, clock, millis
from tollgate.wire import PIECE, TurnAway

MONTHS = b"Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
LINE = re.compile(
    rb"\[(\d\d/\w{3}/\d{4}:\d\d:\d\d):([0-5]\d)\][ \t]+(\S+)[ \t]+(\d{3})(?!\S)(?:[ \t]+units=(\S*))?"
)
GIVE_OR_TAKE = 300_000


class Pieces(io.RawIOBase):
    """An upload as a file."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces
        self.ahead = next(pieces, b"")
        if len(self.ahead) < 2:
            self.ahead += next(pieces, b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self.ahead or next(self._pieces, b"")
        size = min(len(piece), len(buffer))
        buffer[:size], self.ahead = piece[:size], piece[size:]
        return size


def _lines(upload: Iterator[bytes]) -> Iterator[bytes]:
    """A line that is too long is replaced by a short bad one."""
    raw = Pieces(upload)
    plain = io.BufferedReader(raw, PIECE)
    file = gzip.GzipFile(fileobj=plain) if raw.ahead.startswith(b"\x1f\x8b") else plain
    try:
        while line := file.readline(PIECE + 2):
            yield line if len(line.rstrip(b"\r\n")) <= PIECE else b"too long"
            while line and not line.endswith(b"\n"):
                line = file.readline(PIECE)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise TurnAway(400, "the compressed log is damaged") from None


@lru_cache(maxsize=64)
def _readings(minute: bytes, zone: ZoneInfo) -> tuple[int, int]:
    """The earlier and the later moment at which the clocks showed it; mostly the same."""
    day, month, year, hours, minutes = re.split(b"[/:]", minute)
    wall = datetime(int(year), MONTHS.index(month) + 1, int(day), int(hours), int(minutes), tzinfo=zone)
    earlier, later = millis(wall), millis(wall.replace(fold=1))
    if later < earlier:
        raise ValueError("the clocks skipped it")
    return earlier, later


def _call(line: bytes, zone: ZoneInfo, previous: int) -> tuple[str, int, int]:
    """Its customer, moment and units."""
    if not (found := LINE.match(line)):
        raise ValueError("not a log line")
    minute, seconds, customer, status, units = found.groups(b"-")
    if units != b"-" and not (units.isdigit() and len(units) <= 9):
        raise ValueError("malformed units")
    earlier, later = _readings(minute, zone)
    into = int(seconds) * 1000
    moment = into + (later if earlier + into < previous - GIVE_OR_TAKE else earlier)
    return (
        customer.lower().decode("latin-1"),
        moment,
        0 if status[:1] == b"5" else 1 if units == b"-" else int(units),
    )


def take_in(books: Books, source: str, zone: ZoneInfo, upload: Iterator[bytes]) -> dict[str, object]:
    known, now = books.customers(), clock()
    sums: Counter[tuple[str, int]] = Counter()
    calls = bad = previous = 0
    first_bad: list[int] = []
    for number, line in enumerate(_lines(upload), 1):
        if line.isspace():
            continue
        try:
            customer, moment, units = _call(line, zone, previous)
            customer = customer if customer in known else "former"
            if moment > now or customer not in known:
                raise ValueError("cannot be booked")
        except (ValueError, OverflowError):
            bad += 1
            first_bad = [*first_bad, number][:10]
        else:
            calls, previous = calls + 1, moment
            sums[customer, moment - moment % QUARTER] += units
    books.replace_import(source, sums)
    return {"calls": calls, "bad": bad, "first_bad": first_bad}

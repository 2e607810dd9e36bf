# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""Tallyman's roll and sheets: what their lines mean, and how to write more of them."""

import re
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from hustings.contests import Contest
from hustings.refusal import Refusal

KEYED_LINE = re.compile(rb"([0-9]{1,9})(?:-([0-9]{1,9}))?[ \t]+(\S.*)")
LONGEST_RUN = 500
DITTO, VOID = b'"', b"VOID"
CHUNK = 1 << 16


class Roll:
    """The columns of a grid. One whose name was struck off has no mark, but still uses up a number."""

    def __init__(self, path: str, contest: Contest) -> None:
        with open(path, encoding="latin-1") as lines:
            names = list(filter(None, (line.partition(";")[0].strip().lower() for line in lines)))
        if sorted(name for name in names if name[0] != "*") != sorted(contest.candidates):
            raise Refusal("conflict")
        marks = contest.marks
        self._columns = [marks.get(name, "") for name in names]

    def ranking(self, grid: bytes) -> str:
        chosen: dict[int, str | None] = {}  # None where two columns have the number
        crosses = []
        for mark, written in zip(self._columns, grid.split(b","), strict=False):
            cell = written.strip()
            if cell.isdigit() and len(cell) <= 3:
                number = int(cell)
                chosen[number] = None if number in chosen else mark
            elif cell in (b"x", b"X"):
                crosses.append(mark)
        # A padded 1 is too long to be a choice, and yet it stops a cross from being one.
        if crosses and not self._has_a_one(grid):
            chosen[1] = crosses[0] if len(crosses) == 1 else None
        ranking, reached = "", 0
        for number in sorted(chosen.keys() - {0}):
            choice = chosen[number]
            if choice is None or number - reached > 2:
                break
            ranking, reached = ranking + choice, number
        return ranking

    def _has_a_one(self, grid: bytes) -> bool:
        return any(cell.strip().lstrip(b"0") == b"1" for cell in grid.split(b",")[: len(self._columns)])

    def line(self, serial: int, ranking: str | None) -> bytes:
        if ranking is None:
            return b"%d %s\n" % (serial, VOID)
        numbers = {mark: str(number) for number, mark in enumerate(ranking, 1)}
        # The last comma keeps a blank paper from being an empty grid, which Tallyman would skip.
        return f"{serial} {','.join(numbers.get(mark, '') for mark in self._columns)},\n".encode()


def checksum(sheet: BinaryIO, start: int, end: int, so_far: int) -> int | None:
    """None if the sheet is too short."""
    sheet.seek(start)
    while start < end:
        chunk = sheet.read(min(CHUNK, end - start))
        if not chunk:
            return None
        so_far = zlib.crc32(chunk, so_far)
        start += len(chunk)
    return so_far


class SheetReader:
    def __init__(self, roll: Roll, above: str) -> None:
        self._roll = roll
        self.above = above

    def entries(self, sheet: BinaryIO, start: int, end: int) -> Iterator[tuple[int, str | None]]:
        """Bytes past `end` were left by a command that never finished."""
        sheet.seek(start)
        while start < end and (line := sheet.readline(end - start)):
            start += len(line)
            keyed = KEYED_LINE.fullmatch(line.partition(b";")[0].strip())
            if keyed is None:
                continue
            serials = range(int(keyed[1]), int(keyed[2] or keyed[1]) + 1)
            if serials.start == 0 or not 0 < len(serials) <= LONGEST_RUN:
                continue
            if keyed[3] not in (DITTO, VOID):
                self.above = self._roll.ranking(keyed[3])
            for serial in serials:
                yield serial, None if keyed[3] == VOID else self.above

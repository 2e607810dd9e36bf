# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""The frames of a mat's stream, kept equal to what a walk from offset 0 would find."""

import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from timing.evidence import Delta
from timing.fields import LARGEST, Json
from timing.store import Store
from timing.tape import PRESENT, Tape

MAGIC = b"\xa5\x5a"
OVERHEAD = 8
LONGEST = OVERHEAD + 255
READS, MARK, BOOT = 1, 2, 3
BATCH = 1000
SELECT = "SELECT start, stop, type, payload, boot FROM frames WHERE mat = ?"


class Frame(NamedTuple):
    start: int
    stop: int
    type: int
    payload: bytes
    boot: int = 0

    @property
    def names_boot(self) -> bool:
        return self.type == BOOT and len(self.payload) == 2


class Stream:
    def __init__(self, store: Store, mat: str) -> None:
        self._store, self._mat = store, mat
        self._tape = Tape(store, mat)

    def _last_before(self, offset: int) -> Frame | None:
        row = self._store.row(f"{SELECT} AND start < ? ORDER BY start DESC LIMIT 1", self._mat, offset)
        return Frame(*row) if row else None

    def _starting_in(self, low: int, high: int) -> list[Frame]:
        rows = self._store.run(f"{SELECT} AND start >= ? AND start < ? ORDER BY start", self._mat, low, high)
        return [Frame(*row) for row in rows]

    def _next_visited(self, offset: int) -> int:
        """The first offset from here on at which the walk that is on record stood."""
        frame = self._last_before(offset)
        return max(offset, frame.stop) if frame else offset

    def _walk(self, start: int, limit: int) -> Iterator[Frame]:
        data, mask = self._tape.read(start, limit + LONGEST)
        at = data.find(MAGIC)
        while 0 <= at < limit - start:
            end = at + OVERHEAD + data[at + 3]
            checksum = int.from_bytes(data[end - 4 : end])
            if mask.find(0, at, end) < 0 and zlib.crc32(data[at + 2 : end - 4]) == checksum:
                yield Frame(start + at, start + end, data[at + 2], bytes(data[at + 4 : end - 4]))
                at = data.find(MAGIC, end)
            else:
                at = data.find(MAGIC, at + 1)

    def _rewalk(self, start: int, limit: int) -> tuple[list[Frame], int]:
        """Walk past `limit`, and on until the new walk stands where the old one stood."""
        found: list[Frame] = []
        while start < limit:
            found += self._walk(start, limit)
            start = max(limit, found[-1].stop) if found else limit
            limit = self._next_visited(start)
        return found, start

    def _left_in_another_boot(self, start: int, boot: int) -> list[Frame]:
        """At most a batch of them, since the rest of a card can be too much for memory."""
        frames: list[Frame] = []
        with closing(self._store.run(f"{SELECT} AND start >= ? ORDER BY start", self._mat, start)) as rows:
            for frame in map(Frame._make, rows):
                if frame.names_boot or frame.boot == boot or len(frames) == BATCH:
                    break
                frames.append(frame)
        return frames

    def feed(self, offset: int, piece: bytes, mask: bytes | None = None) -> Delta:
        """Where the mask has a 0, the byte becomes absent."""
        self._tape.write(offset, piece, mask)
        start = self._next_visited(max(0, offset - LONGEST + 1))
        found, stop = self._rewalk(start, offset + len(piece))
        previous = self._last_before(start)
        boot = previous.boot if previous else 0
        new = set()
        for frame in found:
            if frame.names_boot:
                boot = int.from_bytes(frame.payload)
            new.add(frame._replace(boot=boot))
        delta = Delta()
        self._exchange(set(self._starting_in(start, stop)), new, delta)
        while stranded := self._left_in_another_boot(stop, boot):
            self._exchange(set(stranded), {frame._replace(boot=boot) for frame in stranded}, delta)
            stop = stranded[-1].stop
        return delta

    def _exchange(self, old: set[Frame], new: set[Frame], delta: Delta) -> None:
        for frame in old - new:
            self._store.run("DELETE FROM frames WHERE mat = ? AND start = ?", self._mat, frame.start)
            self._count(frame, -1, delta)
        for frame in sorted(new - old):
            self._store.run("INSERT INTO frames VALUES (?, ?, ?, ?, ?, ?)", self._mat, *frame)
            self._count(frame, 1, delta)

    def _count(self, frame: Frame, step: int, delta: Delta) -> None:
        if frame.type == READS and len(frame.payload) % 8 == 0:
            for chip, tick in struct.iter_unpack(">II", frame.payload):
                delta.reads[self._mat, frame.boot, tick, chip] += step
        elif frame.type == MARK and len(frame.payload) == 12:
            tick, at = struct.unpack(">IQ", frame.payload)
            if at <= LARGEST:
                delta.marks[self._mat, frame.boot, tick, at] += step

    def survey(self, low: int, high: int) -> Json:
        frames = self._starting_in(low - LONGEST, high)
        _, loose = self._tape.read(low, high)
        for frame in frames:
            left, right = max(frame.start, low) - low, min(frame.stop, high) - low
            if left < right:
                loose[left:right] = bytes(right - left)
        return {
            "frames": [[frame.start, frame.stop] for frame in frames if frame.start >= low],
            "damage": [[low + run.start(), low + run.end()] for run in re.finditer(PRESENT + b"+", loose)],
        }

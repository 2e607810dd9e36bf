"""Segment files. Only bytes that the index has committed exist; the rest is litter to be swept."""

import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

SEGMENT_BYTES = 4 * 2**20


class Parcel:
    """Values on their way out. Its open files outlive any trim, so it is sent with no lock held."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[int, BinaryIO] = {}
        self._spans: list[tuple[int, int, int]] = []
        self.size = 0

    def add(self, segment: int, position: int, size: int) -> None:
        if size:
            if segment not in self._files:
                self._files[segment] = (self._folder / str(segment)).open("rb", buffering=0)
            self._spans.append((self._files[segment].fileno(), size, position))
            self.size += size

    def __iter__(self) -> Iterator[bytes]:
        return (os.pread(*span) for span in self._spans)

    def close(self) -> None:
        for file in self._files.values():
            file.close()


class Shelf:
    def __init__(self, folder: Path, index: sqlite3.Connection) -> None:
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self._index = index
        self._writing: tuple[int, int] | None = None  # a segment, and its descriptor

    def put(self, value: bytes) -> tuple[int, int]:
        """The value's segment and position. A rollback gives the place to the next value."""
        tail = self._index.execute("SELECT id, length, sealed FROM segments ORDER BY id DESC").fetchone()
        if tail is None or tail["sealed"] or tail["length"] >= SEGMENT_BYTES:
            tail = self._index.execute("INSERT INTO segments DEFAULT VALUES RETURNING *").fetchall()[0]
        segment, position = tail["id"], tail["length"]
        if self._writing is None or self._writing[0] != segment:
            self._stop_writing()
            self._writing = segment, os.open(self.folder / str(segment), os.O_WRONLY | os.O_CREAT, 0o600)
        if os.pwrite(self._writing[1], value, position) != len(value):
            raise OSError("the disk is full")
        self._index.execute("UPDATE segments SET length = length + ? WHERE id = ?", (len(value), segment))
        return segment, position

    def _stop_writing(self) -> None:
        if self._writing is not None:
            os.close(self._writing[1])
            self._writing = None

    def repack(self) -> None:
        """Move what is still wanted out of the sparse segments, and strike them from the index."""
        sparse = self._index.execute(
            "UPDATE segments SET sealed = 1 WHERE 3 * live < 2 * length RETURNING id"
        )
        for (old,) in sparse.fetchall():
            with (self.folder / str(old)).open("rb") as source:
                while wanted := self._index.execute(
                    "SELECT rowid, position, size FROM records WHERE segment = ? LIMIT 500", (old,)
                ).fetchall():
                    for row, position, size in wanted:
                        place = self.put(os.pread(source.fileno(), size, position))
                        self._index.execute(
                            "UPDATE records SET segment = ?, position = ? WHERE rowid = ?", (*place, row)
                        )
            self._index.execute("DELETE FROM segments WHERE id = ?", (old,))

    def sweep(self) -> None:
        """Only between transactions: until a commit, the old segments may be needed again."""
        self._stop_writing()
        lengths = {str(segment): n for segment, n in self._index.execute("SELECT id, length FROM segments")}
        for file in list(self.folder.iterdir()):
            if file.name not in lengths:
                file.unlink()
            elif file.stat().st_size > lengths[file.name]:
                os.truncate(file, lengths[file.name])
        self._index.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

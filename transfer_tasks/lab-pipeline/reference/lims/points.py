# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Detector points, kept on disk until the medians are wanted.

A record may name its reading after its signal, and a later record may discard it, so points are
filed by record. A median is found in two passes: which thousand it is in, and then where in that.
"""

import marshal
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator

from plumbing import data_dir

PLAIN = re.compile(r"[0-9 \n]*")
POINT = re.compile(r"([0-9]{1,6})(?:\*([0-9]{1,9}))?")
LONGEST_POINT = 16
BAND = 1000

Batch = tuple[list[int], list[tuple[int, int]]]  # single points, and runs with their lengths


def batches(pieces: Iterator[str]) -> Iterator[Batch]:
    """Raises ValueError for what is no signal."""
    unfinished = ""
    for piece in pieces:
        text = unfinished + piece.replace("\n", " ")
        whole, _, unfinished = text.rpartition(" ")
        if len(unfinished) > LONGEST_POINT:
            raise ValueError(unfinished[:LONGEST_POINT])
        if whole:
            yield _parse(whole)
    if unfinished:
        yield _parse(unfinished)


def _parse(text: str) -> Batch:
    if PLAIN.fullmatch(text):
        words = text.split()
        if max(map(len, words), default=0) <= 6:
            return list(map(int, words)), []
    runs = []
    for word in filter(None, text.split(" ")):
        point = POINT.fullmatch(word)
        if not point or not (length := int(point[2] or 1)):
            raise ValueError(word)
        runs.append((int(point[1]), length))
    return [], runs


def _locate(counts: Counter[int], rank: int) -> tuple[int, int]:
    """The key at that rank from 0, and the rank within the key."""
    for key in sorted(counts):
        if rank < counts[key]:
            return key, rank
        rank -= counts[key]
    raise IndexError(rank)


class Spool:
    def __init__(self) -> None:
        # A nameless database is a temporary file that not even a kill leaves behind.
        self._scratch = sqlite3.connect("")
        folder = str(data_dir().resolve()).replace("'", "''")
        self._scratch.execute(f"PRAGMA temp_store_directory = '{folder}'")
        self._scratch.execute("BEGIN")
        self._scratch.execute("CREATE TABLE batches (points BLOB)")
        self._scratch.execute(
            "CREATE TABLE spans (reading, first, last, PRIMARY KEY (reading, first)) WITHOUT ROWID"
        )
        self._filed = 0
        self._assigned = 0
        self.counts_from: dict[str, int] = {}  # by reading: its first batch that no restart has discarded

    def close(self) -> None:
        self._scratch.close()

    def file(self, batch: Batch) -> None:
        self._scratch.execute("INSERT INTO batches VALUES (?)", (marshal.dumps(batch),))
        self._filed += 1

    def assign(self, reading: str, restart: bool) -> None:
        """Gives the reading what has been filed since the last record."""
        first, self._assigned = self._assigned + 1, self._filed
        if restart or reading not in self.counts_from:
            self.counts_from[reading] = first
        if first <= self._filed:
            self._scratch.execute("INSERT INTO spans VALUES (?, ?, ?)", (reading, first, self._filed))

    def _of(self, reading: str) -> Iterator[Batch]:
        query = """SELECT points FROM spans CROSS JOIN batches ON batches.rowid BETWEEN first AND last
            WHERE reading = ? AND first >= ?"""
        for (points,) in self._scratch.execute(query, (reading, self.counts_from[reading])):
            yield marshal.loads(points)

    def median(self, reading: str) -> int | None:
        bands: Counter[int] = Counter()
        for singles, runs in self._of(reading):
            bands.update([point // BAND for point in singles])
            for point, length in runs:
                bands[point // BAND] += length
        if not bands:
            return None
        band, rank = _locate(bands, (bands.total() - 1) // 2)
        low, high = band * BAND, (band + 1) * BAND
        within: Counter[int] = Counter()
        for singles, runs in self._of(reading):
            within.update([point for point in singles if low <= point < high])
            for point, length in runs:
                if low <= point < high:
                    within[point] += length
        return _locate(within, rank)[0]

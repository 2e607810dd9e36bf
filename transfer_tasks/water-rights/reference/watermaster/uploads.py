# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Loggers' uploads: reading a file, and turning the samples that count into days."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple

from watermaster import days, filings, gauges
from watermaster.book import Book
from watermaster.draft import Draft
from watermaster.entries import NAME, Entry

LONGEST_HOLD = 6 * days.HOUR
LARGEST = 10**9
HEADING = re.compile(rf"logger ({NAME}) upload (\d+)", re.ASCII)
SAMPLE = re.compile(r"(\d{4}-\d\d-\d\d (?:[01]\d|2[0-3]):\d\d) (\d+)", re.ASCII)


class Upload(NamedTuple):
    point: str
    number: int
    instants: list[int]
    rates: list[int]

    def entry(self) -> Entry:
        """What it is filed as."""
        digest = hashlib.sha256(repr((self.instants, self.rates)).encode()).hexdigest()
        return Entry("upload", f"{self.point}/{self.number}", 1, {"point": self.point, "digest": digest})


def read_upload(content: bytes) -> Upload:
    """Raises ValueError for a file that is to be rejected."""
    tidied = (re.sub("[ \t]+", " ", line).strip(" \r") for line in content.decode("utf-8-sig").split("\n"))
    first, *rest = filter(None, tidied)
    heading = HEADING.fullmatch(first)
    if not (heading and rest and 1 <= int(heading[2]) <= LARGEST):
        raise ValueError("no heading, or no samples")
    upload = Upload(heading[1], int(heading[2]), [], [])
    for line in rest:
        sample = SAMPLE.fullmatch(line)
        if not sample or int(sample[2]) > LARGEST:
            raise ValueError(f"not a sample: {line}")
        meanings = days.instants_showing(datetime.fromisoformat(sample[1]))
        upload.instants.append(min(at for at in meanings if not upload.instants or at > upload.instants[-1]))
        upload.rates.append(int(sample[2]))
    return upload


def absorb(book: Book, upload: Upload) -> None:
    """With the pen held, make a version of a new upload."""
    point, number, instants, rates = upload
    draft = Draft(book)
    filings.lodge(book, draft.version, [upload.entry()])
    book.sql(
        "INSERT INTO uploads VALUES (?, ?, ?, ?, ?)",
        [draft.version, point, number, instants[0], instants[-1]],
    )
    book.link.executemany(
        "INSERT INTO samples VALUES (?, ?, ?, ?)",
        [(point, at, draft.version, rate) for at, rate in zip(instants, rates, strict=True)],
    )
    refigure(draft, point, instants[0], instants[-1])
    draft.publish()


def refigure(draft: Draft, point: str, opens: int, closes: int) -> None:
    """Work out again the days that samples between two instants bear on."""
    earliest = days.day_at(max(opens - LONGEST_HOLD, days.dawn(days.first_day())))
    stretch = range(earliest, days.day_at(closes + LONGEST_HOLD) + 1)
    for day, volume in _logged(draft.book, point, stretch).items():
        draft.set_figure(gauges.LOGGER, point, day, volume)


def _counting(book: Book, point: str, low: int, high: int) -> Iterator[tuple[int, int]]:
    """The instants and rates of the samples that count, in order."""
    found = book.sql(
        "SELECT opens, closes, number, version FROM uploads CROSS JOIN filings USING (version)"
        " WHERE stands AND point = ? AND closes >= ? AND opens <= ? ORDER BY opens DESC",
        [point, low, high],
    )
    to_come = found.fetchall()
    spanning: list[tuple[int, int, int]] = []  # the highest number on top
    for at, version, rate in book.sql(
        "SELECT at, version, rate FROM samples WHERE point = ? AND at BETWEEN ? AND ? ORDER BY at",
        [point, low, high],
    ):
        while to_come and to_come[-1][0] <= at:
            _, closes, number, filed = to_come.pop()
            heappush(spanning, (-number, filed, closes))
        while spanning and spanning[0][2] < at:
            heappop(spanning)
        if spanning and spanning[0][1] == version:
            yield at, rate


def _logged(book: Book, point: str, stretch: range) -> dict[int, int | None]:
    samples = _counting(
        book, point, days.dawn(stretch.start) - LONGEST_HOLD, days.dawn(stretch.stop) + LONGEST_HOLD
    )
    covered: Counter[int] = Counter()
    passed: Counter[int] = Counter()
    for (start, rate), (end, _) in pairwise(samples):
        if end - start <= LONGEST_HOLD:
            day = days.day_at(start)
            turn = min(end, days.dawn(day + 1))
            for part, seconds in ((day, turn - start), (day + 1, end - turn)):
                covered[part] += seconds
                passed[part] += seconds * rate
    return {
        day: passed[day] // days.HOUR if covered[day] == days.hours(day) * days.HOUR else None
        for day in stretch
    }

# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Loggers' uploads: reading a file, and turning the samples that count into days."""

import hashlib
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from watermaster import days, gauges
from watermaster.book import Book
from watermaster.draft import Draft
from watermaster.entries import NAME

LONGEST_HOLD = 6 * days.HOUR
LARGEST = 10**9
HEADING = re.compile(rf"logger ({NAME}) upload (\d+)", re.ASCII)
SAMPLE = re.compile(r"(\d{4}-\d\d-\d\d (?:[01]\d|2[0-3]):\d\d) (\d+)", re.ASCII)


class Upload(NamedTuple):
    point: str
    number: int
    instants: list[int]
    rates: list[int]

    def digest(self) -> str:
        return hashlib.sha256(repr((self.instants, self.rates)).encode()).hexdigest()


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
    """With the pen held, make a version of a new upload. Only the samples that count are kept."""
    point, number, instants, rates = upload
    opens, closes = instants[0], instants[-1]
    counts = [True] * len(instants)
    for low, high in book.sql(
        "SELECT opens, closes FROM uploads WHERE point = ? AND number > ? AND closes >= ? AND opens <= ?",
        [point, number, opens, closes],
    ):
        for index in range(bisect_left(instants, low), bisect_right(instants, high)):
            counts[index] = False
    book.sql("INSERT INTO uploads VALUES (?, ?, ?, ?, ?)", [point, number, opens, closes, upload.digest()])
    book.sql(
        "DELETE FROM samples WHERE point = ? AND at BETWEEN ? AND ? AND number < ?",
        [point, opens, closes, number],
    )
    book.link.executemany(
        "INSERT INTO samples VALUES (?, ?, ?, ?)",
        [(point, at, number, rate) for at, rate, kept in zip(instants, rates, counts, strict=True) if kept],
    )
    draft = Draft(book)
    earliest = days.day_at(max(opens - LONGEST_HOLD, days.dawn(days.first_day())))
    for day, volume in _logged(book, point, range(earliest, days.day_at(closes + LONGEST_HOLD) + 1)).items():
        draft.set_figure(gauges.LOGGER, point, day, volume)
    draft.publish()


def _logged(book: Book, point: str, stretch: range) -> dict[int, int | None]:
    samples = book.sql(
        "SELECT at, rate FROM samples WHERE point = ? AND at BETWEEN ? AND ? ORDER BY at",
        [point, days.dawn(stretch.start) - LONGEST_HOLD, days.dawn(stretch.stop) + LONGEST_HOLD],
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

# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Inflows: what three sources say, which of them prevails, and how long a figure stands."""

from watermaster.book import Book
from watermaster.days import FOR_EVER, Span

HAND, STAFF, LOGGER = range(3)  # the least prevails
AT_VERSION = """
SELECT day, volume FROM inflows AS figure WHERE point = ?1 AND volume IS NOT NULL AND version =
    (SELECT max(version) FROM inflows WHERE point = ?1 AND day = figure.day AND version <= ?2)
"""


def prevailing(book: Book, point: str, day: int) -> int | None:
    found = book.sql(
        "SELECT volume FROM figures WHERE source IN (0, 1, 2) AND point = ? AND day = ? ORDER BY source",
        [point, day],
    ).fetchall()
    return found[0][0] if found else None


def record(book: Book, version: int, source: int, point: str, day: int, volume: int | None) -> bool:
    """Set or withdraw a source's figure. True if another volume now prevails."""
    before = prevailing(book, point, day)
    if volume is None:
        book.sql("DELETE FROM figures WHERE source = ? AND point = ? AND day = ?", [source, point, day])
    else:
        book.sql("REPLACE INTO figures VALUES (?, ?, ?, ?)", [source, point, day, volume])
    after = volume if source == HAND and volume is not None else prevailing(book, point, day)
    if after != before:
        book.sql("REPLACE INTO inflows VALUES (?, ?, ?, ?)", [point, day, version, after])
    return after != before


def stands_for(book: Book, version: int, point: str, day: int) -> Span:
    """From the day until just before the next figure."""
    found = book.sql(f"{AT_VERSION} AND day > ?3 ORDER BY day LIMIT 1", [point, version, day]).fetchone()
    return day, found[0] - 1 if found else FOR_EVER


def series(book: Book, version: int, point: str, span: Span) -> dict[int, int]:
    """The inflow of each day of the span."""
    low, high = span
    earlier = book.sql(
        f"{AT_VERSION} AND day < ?3 ORDER BY day DESC LIMIT 1", [point, version, low]
    ).fetchone()
    figures = dict(book.sql(f"{AT_VERSION} AND day BETWEEN ?3 AND ?4", [point, version, low, high]))
    standing = earlier[1] if earlier else 0
    for day in range(low, high + 1):
        standing = figures.setdefault(day, standing)
    return figures

# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""The deliveries that differ between two versions, a page at a time."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from watermaster import days
from watermaster.book import Book
from watermaster.edition import Edition
from watermaster.entries import NAME, Objection, Terms, spelled


class Bookmark(NamedTuple):
    """A list, and the first change of it that is still to be given."""

    older: int
    newer: int
    last_day: int
    day: int
    right: str
    around: str  # a point of the district, or nothing for the whole book

    @classmethod
    def from_cursor(cls, book: Book, cursor: str) -> "Bookmark":
        *numbers, right, around = spelled(rf"(\d{{1,9}}_){{4}}{NAME}_({NAME})?", cursor).split("_")
        older, newer, last_day, day = map(int, numbers)
        if not (older <= newer <= book.latest() and days.has_sheet(day) and days.has_sheet(last_day)):
            raise Objection
        return cls(older, newer, last_day, day, right, around)


def _differences(book: Book, mark: Bookmark) -> Iterator[tuple[int, str, int, int]]:
    newer = Edition(book, mark.newer, mark.last_day, mark.around or None)
    for day, right, before, after in newer.compared(mark.older, (mark.day, mark.last_day)):
        if (day, right) >= (mark.day, mark.right) and before.delivery != after.delivery:
            yield day, right, before.delivery, after.delivery


def page(book: Book, mark: Bookmark, limit: int) -> Terms:
    found = list(islice(_differences(book, mark), limit + 1))
    cursor = None
    if len(found) > limit:
        cursor = "_".join(map(str, [*mark[:3], *found.pop()[:2], mark.around]))
    changes = [
        {"day": days.written(day), "right": right, "before": before, "after": after}
        for day, right, before, after in found
    ]
    return {"from": mark.older, "to": mark.newer, "changes": changes, "next": cursor}

# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Making the next version. Everything here runs with the pen held."""

import json

from watermaster import days, gauges
from watermaster.book import Book
from watermaster.days import FOR_EVER, Span
from watermaster.edition import Edition
from watermaster.entries import Entry, Objection


class Draft:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.version = book.latest() + 1
        self._open_days = range(days.first_day(), days.today() + 1)
        self._touched: list[Span] = []
        self._regauged: list[tuple[str, int]] = []
        self._rights_named: set[str] = set()
        self._points_named: set[str] = set()
        self._reshaped = False

    def set_figure(self, source: int, point: str, day: int, volume: int | None) -> None:
        if gauges.record(self.book, self.version, source, point, day, volume):
            self._regauged.append((point, day))

    def adopt(self, entry: Entry) -> None:
        """Make the entry count, in place of any other revision."""
        terms = entry.terms
        if entry.kind == "reading":
            if terms["day"] not in self._open_days:
                raise Objection("out_of_range")
            self._points_named.add(terms["point"])
            self.set_figure(gauges.HAND, terms["point"], terms["day"], terms["volume"])
            return
        self._reshaped |= entry.kind in ("point", "right")
        superseded = self.book.sql(
            "UPDATE counting SET until = ? WHERE kind = ? AND subject = ? AND until = ?"
            " RETURNING opens, closes",
            [self.version, entry.kind, entry.subject, FOR_EVER],
        ).fetchall()
        self._touched += superseded
        if terms:
            span = (terms.get("from", 0), terms.get("to", FOR_EVER))
            self._touched.append(span)
            self._rights_named |= {terms[role] for role in ("right", "behind") if role in terms}
            self.book.sql(
                "INSERT INTO counting VALUES (?, ?, ?, ?, ?, ?, ?)",
                [entry.kind, entry.subject, self.version, FOR_EVER, *span, json.dumps(terms)],
            )

    def publish(self) -> int:
        edition = Edition(self.book, self.version)
        basin = edition.basin
        if self._reshaped:
            basin.inspect()
        if self._rights_named - basin.rights.keys() or self._points_named - basin.points.keys():
            raise Objection("unknown")
        self.book.sql(
            "INSERT INTO versions VALUES (?, ?)", [self.version, self.book.horizon(self.version - 1)]
        )
        regauged = set(self._regauged)
        for point, day in regauged:
            if (point, day + 1) in regauged:
                self._touched.append((day, day))
            else:
                self._touched.append(gauges.stands_for(self.book, self.version, point, day))
        edition.rework(self._touched)
        edition.extend(self._open_days[-1])
        return self.version


def enter(book: Book, batch: list[Entry]) -> int:
    """Take a batch, and give the version that the book then has."""
    with book.pen():
        draft = Draft(book)
        news = False
        # Highest first, so that a revision superseded within the batch never counts.
        for entry in sorted(batch, key=lambda entry: -entry.revision):
            terms = json.dumps(entry.terms, sort_keys=True)
            held = dict(
                book.sql("SELECT revision, terms FROM entries WHERE kind = ? AND subject = ?", entry[:2])
            )
            if entry.revision in held:
                if held[entry.revision] != terms:
                    raise Objection("conflict")
                continue
            news = True
            book.sql("INSERT INTO entries VALUES (?, ?, ?, ?)", [*entry[:3], terms])
            if entry.revision > max(held, default=0):
                draft.adopt(entry)
        return draft.publish() if news else book.latest()

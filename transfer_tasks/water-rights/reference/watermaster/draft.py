# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Making the next version. Everything here runs with the pen held."""

import json

from watermaster import days, filings, gauges
from watermaster.atlas import Atlas
from watermaster.book import Book
from watermaster.days import FOR_EVER, Span
from watermaster.district import District
from watermaster.entries import Entry, Objection, Terms
from watermaster.slugs import reordered
from watermaster.valley import Valley


class Draft:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.version = book.latest() + 1
        self._open_days = range(days.first_day(), days.today() + 1)
        self._court: list[Terms] = []  # decrees and agreements that came to count, or ceased to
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
        shapes = entry.kind in ("point", "right", "canal")
        self._reshaped |= shapes
        superseded = self.book.sql(
            "UPDATE counting SET until = ? WHERE kind = ? AND subject = ? AND until = ? RETURNING terms",
            [self.version, entry.kind, entry.subject, FOR_EVER],
        ).fetchall()
        if not shapes:
            self._court += [json.loads(old) for (old,) in superseded] + ([terms] if terms else [])
        if terms:
            span = (terms.get("from", 0), terms.get("to", FOR_EVER))
            named = [terms.get("right"), terms.get("behind")]
            self._rights_named.update(filter(None, named))
            self.book.sql(
                "INSERT INTO counting VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [entry.kind, entry.subject, self.version, FOR_EVER, *span, json.dumps(terms), *named],
            )

    def _touched(self, atlas: Atlas, moved: list[str]) -> dict[int, list[Span]]:
        """The slugs to do again, by district."""
        drawn = self.book.sql("SELECT district FROM horizons WHERE version = ?", [self.version])
        touched: dict[int, list[Span]] = {number: [] for (number,) in drawn}

        def touch(kind: str, name: str, span: Span) -> Span:
            place = atlas.place(kind, name)
            slugs = (span[0] + place.lead, span[1] + place.lead)
            touched.setdefault(place.district, []).append(slugs)
            return slugs

        regauged = set(self._regauged)
        for point, day in regauged:
            if (point, day + 1) in regauged:
                touch("point", point, (day, day))
            else:
                touch("point", point, gauges.stands_for(self.book, self.version, point, day))
        unsettled: dict[Span, set[str]] = {(0, FOR_EVER): set(moved)}
        for terms in self._court:
            slugs = touch("right", terms["right"], (terms["from"], terms["to"]))
            if "behind" in terms:
                unsettled.setdefault(slugs, set()).add(terms["right"])
        behind: dict[int, list[Span]] = {}
        for slugs, rights in unsettled.items():
            for deal in atlas.agreements(rights, slugs, forwards=False):
                both = (max(slugs[0], deal["from"]), min(slugs[1], deal["to"]))
                behind.setdefault(atlas.place("right", deal["right"]).district, []).append(both)
        before = Atlas(self.book, self.version - 1)
        for number, spans in behind.items():
            district = District(self.book, number, self.version)
            for slugs in days.merged(spans) if district.version < self.version else ():
                for run in reordered(district.basin, slugs, before, atlas):
                    touched.setdefault(number, []).append(run)
        return touched

    def publish(self) -> int:
        atlas = Atlas(self.book, self.version)
        moved = atlas.redraw() if self._reshaped else []
        for kind, names in (("right", self._rights_named), ("point", self._points_named)):
            for name in names:
                atlas.place(kind, name)
        # What has left the book took its district with it, and has no slugs to do again.
        self._court = [terms for terms in self._court if atlas.find("right", terms["right"])]
        self._regauged = [(point, day) for point, day in self._regauged if atlas.find("point", point)]
        self.book.sql("INSERT INTO versions VALUES (?)", [self.version])
        touched, valley = self._touched(atlas, moved), Valley(self.book, self.version)
        valley.rework(touched)
        for number in touched:
            valley.through(number, self._open_days[-1])
        return self.version


def enter(book: Book, batch: list[Entry]) -> int:
    """Take a batch, and give the version that the book then has."""
    with book.pen():
        draft = Draft(book)
        news = False
        known = {subject: filings.revisions(book, subject) for subject in {entry[:2] for entry in batch}}
        # Highest first, so that a revision superseded within the batch never counts.
        for entry in sorted(batch, key=lambda entry: -entry.revision):
            terms, held = filings.spelling(entry), known[entry[:2]]
            news |= entry.revision not in held
            if entry.revision > max(held, default=0):
                draft.adopt(entry)
            if held.setdefault(entry.revision, terms) != terms:
                raise Objection("conflict")
        if not news:
            return book.latest()
        filings.lodge(book, draft.version, batch)
        return draft.publish()

# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Striking and restoring filings. Only those that may hang on one whose fate changed are heard again."""

from heapq import heappop, heappush

from watermaster import filings, gauges, uploads
from watermaster.basin import Basin
from watermaster.book import Book
from watermaster.draft import Draft
from watermaster.entries import Entry, Form, Objection, Terms
from watermaster.filings import SHAPING, Subject


def read_order(form: Form) -> dict[int, bool]:
    """Whether each version is to be struck."""
    order: dict[int, bool] = {}
    for field, struck in (("strike", True), ("restore", False)):
        listed = form.fields[field] if form.has(field) else []
        if not isinstance(listed, list):
            raise Objection
        for item in listed:
            if order.setdefault(Form({field: item}).count(field), struck) != struck:
                raise Objection
    if not order:
        raise Objection
    return order


class Rehearing:
    """Goes through filings oldest first, so all before the one in hand have their final fate."""

    def __init__(self, book: Book, versions: list[int]) -> None:
        self.book = book
        self.docket, self.listed = sorted(versions), set(versions)
        self.turned: dict[int, bool] = {}
        self.subjects: dict[Subject, Terms] = {}
        self.reshaped = False

    def _summon(self, query: str, *values: str | int) -> None:
        for (version,) in self.book.sql(query, values).fetchall():
            if version not in self.listed:
                self.listed.add(version)
                heappush(self.docket, version)

    def _would_be_taken(self, version: int, entries: list[Entry]) -> bool:
        book = self.book
        if any(filings.contradicted(book, entry, version) for entry in entries):
            return False
        names = {name for entry in entries for name in filings.named_by(entry)}
        missing = {name for name in names if not filings.highest(book, name, version)}
        for entry in entries:
            if missing & set(filings.named_by(entry)) and filings.highest(book, entry[:2], version) == entry:
                return False
        if any(entry.kind in SHAPING for entry in entries):
            try:
                Basin(*(filings.survey(book, kind, version) for kind in SHAPING)).inspect()
            except Objection:
                return False
        return True

    def _follow(self, version: int, entry: Entry) -> None:
        later = "WHERE kind = ? AND subject = ? AND version > ?"
        if entry[:2] not in self.subjects:
            self.subjects[entry[:2]] = entry.terms
            self._summon(f"SELECT version FROM contents {later}", *entry[:2], version)
            self._summon(f"SELECT version FROM mentions {later}", *entry[:2], version)
        if entry.kind in SHAPING and not self.reshaped:
            self.reshaped = True
            self._summon("SELECT version FROM filings WHERE shaping = 1 AND version > ?", version)

    def hold(self) -> None:
        mark = "UPDATE filings SET stands = ? WHERE version = ?"
        while self.docket:
            version = heappop(self.docket)
            ((struck, stood),) = self.book.sql(
                "SELECT struck, stands FROM filings WHERE version = ?", [version]
            )
            entries = filings.contents(self.book, version)
            self.book.sql(mark, [True, version])  # it is judged with its own entries in the book
            stands = not struck and self._would_be_taken(version, entries)
            self.book.sql(mark, [stands, version])
            if stands != stood:
                self.turned[version] = stands
                for entry in entries:
                    self._follow(version, entry)

    def carry_into(self, draft: Draft) -> None:
        """Tell the next version of whatever now counts otherwise."""
        for (kind, subject), sample in self.subjects.items():
            winner = filings.highest(self.book, (kind, subject))
            terms = winner.terms if winner else {}
            if kind == "reading":
                draft.set_figure(gauges.HAND, sample["point"], sample["day"], terms.get("volume"))
            elif kind != "upload" and terms != self.book.terms(kind, subject):
                draft.adopt(Entry(kind, subject, 0, terms))
        for version in self.turned:
            spanned = "SELECT point, opens, closes FROM uploads WHERE version = ?"
            for point, opens, closes in self.book.sql(spanned, [version]).fetchall():
                uploads.refigure(draft, point, opens, closes)


def carry_out(book: Book, order: dict[int, bool]) -> Terms:
    with book.pen():
        draft, altered = Draft(book), []
        for version, struck in order.items():
            row = book.sql("SELECT struck FROM filings WHERE version = ?", [version]).fetchone()
            if row is None:
                raise Objection("not_strikable" if version < draft.version else "not_found")
            if row[0] != struck:
                book.sql("UPDATE filings SET struck = ? WHERE version = ?", [struck, version])
                altered.append(version)
        rehearing = Rehearing(book, altered)
        rehearing.hold()
        rehearing.carry_into(draft)
        return {
            "version": draft.publish() if altered else book.latest(),
            "fell": [version for version, stands in rehearing.turned.items() if not stands],
            "rose": [version for version, stands in rehearing.turned.items() if stands],
        }

# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""The HTTP service."""

import gc
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from typing import NoReturn

from plumbing import Request, Response, Router, serve_http
from watermaster import changes, days
from watermaster.book import Book
from watermaster.draft import enter
from watermaster.edition import Edition
from watermaster.entries import NAME, Form, Objection, Terms, ordinal, read_batch, spelled

MONTH = r"\d{4}-(0[1-9]|1[0-2])"
router = Router()


class Visit:
    """One request, with a connection of its own to the book."""

    def __init__(self, request: Request, book: Book) -> None:
        self.request, self.query, self.book = request, request.query, book

    def form(self) -> Form:
        try:
            return Form(self.request.json())
        except (ValueError, RecursionError):
            raise Objection from None

    def version(self, parameter: str) -> int:
        latest = self.book.latest()
        version = int(spelled(r"\d{1,99}", self.query.get(parameter, str(latest))))
        if version > latest:
            raise Objection("not_found")
        return version

    def around(self) -> str | None:
        return spelled(NAME, self.query["district"]) if "district" in self.query else None

    def edition(self, first: int, last: int, point: str | None = None) -> Edition:
        version = self.version("as_of")
        if not (days.has_sheet(first) and days.has_sheet(last)):
            raise Objection("not_found")
        return Edition(self.book, version, last, point or self.around())


Desk = Callable[..., Terms | Response]


def desk(method: str, pattern: str) -> Callable[[Desk], Desk]:
    def staff(work: Desk) -> Desk:
        @router.route(method, pattern)
        def attend(request: Request, **parts: str) -> Response:
            with closing(Book()) as book:
                try:
                    answer = work(Visit(request, book), **parts)
                except Objection as objection:
                    answer = Response(objection.status, {"error": objection.word})
            return answer if isinstance(answer, Response) else Response(200, answer)

        return work

    return staff


@desk("POST", "/entries")
def take_entries(visit: Visit) -> Terms:
    return {"version": enter(visit.book, read_batch(visit.form()))}


@desk("GET", "/sheets/{date}")
def show_sheet(visit: Visit, date: str) -> Terms:
    day = ordinal(date)
    return visit.edition(day, day).sheet(day)


@desk("GET", "/totals")
def show_totals(visit: Visit) -> Terms:
    first, last = ordinal(visit.query.get("from")), ordinal(visit.query.get("to"))
    if last < first:
        raise Objection
    edition = visit.edition(first, last)
    holders: Counter[str] = Counter()
    for (_, holder), volume in edition.deliveries((first, last)).items():
        holders[holder] += volume
    return {"version": edition.version, "holders": holders}


@desk("POST", "/closings")
def close_month(visit: Visit) -> Response:
    form = visit.form()
    listed = form.part("costs") if form.has("costs") else Form({})
    costs = {spelled(NAME, point): listed.count(point) for point in listed.fields}
    from watermaster import statements

    fresh, statement = statements.close_month(visit.book, spelled(MONTH, form.fields.get("month")), costs)
    return Response(201 if fresh else 200, statement)


@desk("GET", "/closings/{month}")
def show_statement(visit: Visit, month: str) -> Terms:
    from watermaster import statements

    if closed := statements.issued(visit.book, spelled(MONTH, month)):
        return closed[1]
    raise Objection("not_found")


@desk("GET", "/changes")
def list_changes(visit: Visit) -> Terms:
    limit = int(spelled(r"\d{1,9}", visit.query.get("limit", "100")))
    if not 1 <= limit <= 1000:
        raise Objection
    if "cursor" in visit.query:
        return changes.page(
            visit.book, changes.Bookmark.from_cursor(visit.book, visit.query["cursor"]), limit
        )
    older, newer = visit.version("from"), visit.version("to")
    if "from" not in visit.query or older > newer:
        raise Objection
    mark = changes.Bookmark(older, newer, days.today(), days.first_day(), "", visit.around() or "")
    return changes.page(visit.book, mark, limit)


@desk("GET", "/calls")
def show_call(visit: Visit) -> Terms:
    from watermaster import calls  # rare, so a copy starts without it

    point = spelled(NAME, visit.query.get("point"))
    first, last = ordinal(visit.query.get("from")), ordinal(visit.query.get("to"))
    width, owed = (int(spelled(r"\d{1,99}", visit.query.get(name))) for name in ("days", "volume"))
    if not 1 <= width <= last - first + 1 or owed > 10**15:
        raise Objection
    edition = visit.edition(first, last, point)
    return {"version": edition.version, "cuts": calls.cuts(edition, point, (first, last), width, owed)}


@desk("POST", "/strikes")
def take_order(visit: Visit) -> Terms:
    from watermaster import strikes  # rare, so a copy starts without it

    return strikes.carry_out(visit.book, strikes.read_order(visit.form()))


def open_office() -> NoReturn:
    gc.freeze()
    gc.set_threshold(100_000)  # working out years makes many objects, and few cycles
    # While one connection stays open, the others do not checkpoint each time they close.
    with closing(Book.prepared()) as anchor:
        anchor.latest()
        serve_http(router)

"""The HTTP interface."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from almanac import importer, rooms
from almanac.icsfile import events_by_uid
from almanac.problems import Problem, expect
from almanac.series import Fields, Series
from almanac.shelf import Shelf, borrowed
from almanac.walltime import Place, read_wall, stamp, zone_named
from plumbing import Handler, Request, Response, Router, now

application = Router()
INSTANT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)")


def endpoint(line: str) -> Callable[[Handler], Handler]:
    def mount(handler: Handler) -> Handler:
        def on_the_shelf(request: Request, **parts: str) -> Response:
            try:
                with borrowed() as shelf:
                    return handler(shelf, request, **parts)
            except Problem as problem:
                return Response(problem.status, {"error": problem.word} | problem.details)

        return application.route(*line.split())(on_the_shelf)

    return mount


def payload(request: Request, exactly: set[str] | None = None) -> Fields:
    try:
        fields = request.json()
    except (ValueError, RecursionError):
        fields = None
    expect(isinstance(fields, dict) and exactly in (None, set(fields)))
    return dict(fields)


def shown(series: Series, status: int = 200) -> Response:
    return Response(status, series.fields | {"id": series.id, "version": series.version})


def existing(shelf: Shelf, id: str) -> Series:
    if series := shelf.find(id):
        return series
    raise Problem("not_found")


def as_last_seen(shelf: Shelf, request: Request, id: str) -> Series:
    series = existing(shelf, id)
    expect("if-match" in request.headers, "version_required")
    expect(request.headers["if-match"] == str(series.version), "stale")
    return series


def agenda(request: Request, sources: list[Series], room: str | None = None) -> Response:
    ends = [request.query.get(name, "").upper() for name in ("from", "to")]
    expect(all(map(INSTANT.fullmatch, ends)))
    try:
        opens, closes = (datetime.fromisoformat(end).astimezone(UTC) for end in ends)
    except (ValueError, OverflowError):
        raise Problem() from None
    expect(timedelta() < closes - opens <= timedelta(400))
    found = [one for series in sources for one in series.between(opens, closes) if room in (None, one.room)]
    entries = [one._asdict() | {"start": stamp(one.start), "end": stamp(one.end)} for one in sorted(found)]
    return Response(200, {"occurrences": entries})


@endpoint("PUT /calendars/{name}")
def add_calendar(shelf: Shelf, request: Request, name: str) -> Response:
    zone = zone_named(payload(request, {"zone"})["zone"]).key
    expect(shelf.sql("INSERT OR IGNORE INTO stay VALUES (?, '', ?)", [name, zone]).rowcount, "exists")
    return Response(201, {"zone": zone})


@endpoint("POST /calendars/{name}/moves")
def move_calendar(shelf: Shelf, request: Request, name: str) -> Response:
    shelf.home_of(name)
    move = payload(request, {"zone", "from"})
    expect(Place.fixed(move["zone"]).instant(read_wall(move["from"], all_day=True)) > now(), "past")
    shelf.sql("REPLACE INTO stay VALUES (?, ?, ?)", [name, move["from"], move["zone"]])
    for series in shelf.in_calendar(name):
        rooms.refuse_clashes(shelf, series)
    return Response(201, move)


@endpoint("GET /calendars/{name}/agenda")
def calendar_agenda(shelf: Shelf, request: Request, name: str) -> Response:
    shelf.home_of(name)
    return agenda(request, shelf.in_calendar(name))


@endpoint("POST /calendars/{name}/import")
def import_file(shelf: Shelf, request: Request, name: str) -> Response:
    shelf.home_of(name)
    groups = events_by_uid(request.body)
    return Response(200, {"events": {uid: importer.take(shelf, name, uid, groups[uid]) for uid in groups}})


@endpoint("POST /calendars/{name}/events")
def add_event(shelf: Shelf, request: Request, name: str) -> Response:
    series = Series(name, shelf.home_of(name), {})
    series.amend(payload(request))
    rooms.book(shelf, series)
    return shown(series, 201)


@endpoint("GET /events/{id}")
def show_event(shelf: Shelf, request: Request, id: str) -> Response:
    return shown(existing(shelf, id))


@endpoint("PATCH /events/{id}")
def change_event(shelf: Shelf, request: Request, id: str) -> Response:
    series = as_last_seen(shelf, request, id)
    series.amend(payload(request))
    rooms.book(shelf, series)
    return shown(series)


@endpoint("DELETE /events/{id}")
def delete_event(shelf: Shelf, request: Request, id: str) -> Response:
    shelf.sql("DELETE FROM series WHERE id = ?", [as_last_seen(shelf, request, id).id])
    return Response(204)


def change_occurrence(shelf: Shelf, request: Request, id: str, slot: str) -> Response:
    series = as_last_seen(shelf, request, id)
    series.rank_of(slot)
    series.make_exception(slot, payload(request) if request.method == "PUT" else None)
    rooms.book(shelf, series)
    return shown(series)


endpoint("PUT /events/{id}/occurrences/{slot}")(change_occurrence)
endpoint("DELETE /events/{id}/occurrences/{slot}")(change_occurrence)


@endpoint("POST /events/{id}/occurrences/{slot}/split")
def split_series(shelf: Shelf, request: Request, id: str, slot: str) -> Response:
    head = as_last_seen(shelf, request, id)
    tail = head.split(slot)
    shelf.put(head)
    tail.amend(payload(request))
    rooms.book(shelf, tail)
    return shown(tail, 201)


@endpoint("PUT /rooms/{name}")
def add_room(shelf: Shelf, request: Request, name: str) -> Response:
    payload(request, set())
    expect(not shelf.has_room(name), "exists")
    shelf.sql("INSERT INTO room VALUES (?)", [name])
    return Response(201, {})


@endpoint("GET /rooms/{name}/agenda")
def room_agenda(shelf: Shelf, request: Request, name: str) -> Response:
    expect(shelf.has_room(name), "not_found")
    return agenda(request, shelf.in_room(name), name)

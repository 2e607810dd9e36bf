"""The HTTP interface."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from maitre import cabinet, diary, forms, waitlist
from maitre.desk import Desk
from maitre.records import Declined, Receipt
from plumbing import Request, Response, Router, now

T = TypeVar("T")
Outcome = tuple[int, Any]
Action = Callable[..., Outcome]
KEY_SECONDS = 24 * 3600
router = Router()


def application(request: Request) -> Response:
    try:
        return router(request)
    except Declined as declined:
        return Response(declined.status, {"error": declined.word})


def _form(request: Request) -> Any:
    with suppress(ValueError, RecursionError):
        return request.json()
    raise forms.Malformed


def _among(things: dict[str, T], id: str) -> T:
    if id not in things:
        raise Declined("not_found", 404)
    return things[id]


def _once(desk: Desk, request: Request, act: Callable[[], Outcome]) -> Outcome:
    key = request.headers.get("idempotency-key")
    if not key or request.method not in ("POST", "PATCH"):
        return act()
    try:
        content = json.dumps(_form(request), sort_keys=True)
    except forms.Malformed:
        content = request.body.decode("latin-1")
    fingerprint = f"{request.method} {request.path} {content}"
    receipts = {kept: r for kept, r in desk.venue["receipts"].items() if r["expires"] > desk.now}
    if key not in receipts:
        status, body = act()
        receipts[key] = Receipt(
            fingerprint=fingerprint, expires=desk.now + KEY_SECONDS, status=status, body=body
        )
        desk.venue["receipts"] = receipts
    if receipts[key]["fingerprint"] != fingerprint:
        raise Declined("key_reused", 422)
    return receipts[key]["status"], receipts[key]["body"]


def at_venue(method: str, path: str) -> Callable[[Action], None]:
    """The action, its receipt and the offers that follow from it are saved as one."""

    def register(action: Action) -> None:
        @router.route(method, "/venues/{name}/" + path)
        def handle(request: Request, name: str, **parts: str) -> Response:
            with cabinet.opened(name) as venue:
                desk = Desk(venue, int(now().timestamp()))
                waitlist.catch_up(venue, desk.now)

                def act() -> Outcome:
                    outcome = action(desk, request, **parts)
                    if method != "GET":
                        waitlist.make_offers(desk)
                    return outcome

                return Response(*_once(desk, request, act))

    return register


@router.route("POST", "/venues")
def set_up(request: Request) -> Response:
    form = _form(request)
    cabinet.found(forms.words(form, "id", cabinet.VENUE_ID), forms.venue(form))
    return Response(201, {"id": form["id"]})


@at_venue("POST", "bookings")
def book(desk: Desk, request: Request) -> Outcome:
    form = _form(request)
    guest, party, start = forms.words(form, "guest"), forms.count(form, "party"), forms.start(form)
    table = forms.words(form, "table") if "table" in form else None
    visit = desk.seat(desk.propose(party, desk.clock.moment(start), table))
    return 201, desk.show(desk.write_in(guest, visit))


@at_venue("GET", "bookings/{id}")
def look_up(desk: Desk, request: Request, id: str) -> Outcome:
    return 200, desk.show(_among(desk.venue["bookings"], id))


@at_venue("PATCH", "bookings/{id}")
def change(desk: Desk, request: Request, id: str) -> Outcome:
    booking, form = _among(desk.venue["bookings"], id), _form(request)
    version = forms.count(form, "version", 0)
    party = forms.count(form, "party") if "party" in form else None
    desk.change(booking, version, party, forms.start(form) if "start" in form or not party else None)
    return 200, desk.show(booking)


@at_venue("POST", "bookings/{id}/cancel")
def cancel(desk: Desk, request: Request, id: str) -> Outcome:
    booking = _among(desk.venue["bookings"], id)
    desk.cancel(booking, chargeable=True)
    return 200, desk.show(booking)


@at_venue("GET", "availability")
def availability(desk: Desk, request: Request) -> Outcome:
    party = int(forms.words(request.query, "party", "[1-9][0-9]{0,8}"))
    return 200, {"slots": desk.slots(forms.day(request.query), party)}


@at_venue("GET", "sheet")
def sheet(desk: Desk, request: Request) -> Outcome:
    day = str(forms.day(request.query))
    due = [
        b for b in desk.venue["bookings"].values() if b["status"] == "booked" and b["visit"]["date"] == day
    ]
    return 200, {"bookings": [desk.show(b) for b in sorted(due, key=lambda b: b["visit"]["starts"])]}


@at_venue("PUT", "days/{date}")
def special_hours(desk: Desk, request: Request, date: str) -> Outcome:
    desk.set_hours(forms.day({"date": date}), forms.periods(_form(request), "periods"))
    return 200, {}


@at_venue("DELETE", "days/{date}")
def usual_hours(desk: Desk, request: Request, date: str) -> Outcome:
    desk.set_hours(forms.day({"date": date}), None)
    return 200, {}


@at_venue("PUT", "joins")
def set_joins(desk: Desk, request: Request) -> Outcome:
    desk.venue["joins"] = forms.joins(_form(request), desk.venue)
    return 200, {}


@at_venue("POST", "waitlist")
def queue(desk: Desk, request: Request) -> Outcome:
    form = _form(request)
    guest = forms.words(form, "guest")
    wish = desk.propose(forms.count(form, "party"), desk.clock.moment(forms.start(form)))
    return 201, waitlist.show(desk, waitlist.join(desk, guest, wish))


@at_venue("GET", "waitlist/{id}")
def poll(desk: Desk, request: Request, id: str) -> Outcome:
    return 200, waitlist.show(desk, _among(desk.venue["waitlist"], id))


@at_venue("POST", "waitlist/{id}/accept")
def accept(desk: Desk, request: Request, id: str) -> Outcome:
    entry = _among(desk.venue["waitlist"], id)
    status = 200 if entry["status"] == "accepted" else 201
    return status, desk.show(waitlist.accept(desk, entry))


@at_venue("POST", "waitlist/{id}/leave")
def leave(desk: Desk, request: Request, id: str) -> Outcome:
    entry = _among(desk.venue["waitlist"], id)
    if entry["status"] in ("waiting", "offered"):
        entry["status"] = "left"
    return 200, waitlist.show(desk, entry)


@at_venue("POST", "diary")
def upload(desk: Desk, request: Request) -> Outcome:
    return 200, {"results": diary.merge(desk, request.body)}

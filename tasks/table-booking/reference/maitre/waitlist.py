"""The queue. Nothing runs in the background: each request first lives through the time since the last."""

from contextlib import suppress
from typing import Any

from maitre.desk import Desk
from maitre.records import Booking, Declined, Entry, Venue, Visit
from maitre.wallclock import utc_text


def _in_line(venue: Venue, status: str) -> list[Entry]:
    return sorted((e for e in venue["waitlist"].values() if e["status"] == status), key=lambda e: e["rank"])


def _back_of_queue(venue: Venue) -> int:
    return 1 + max((entry["rank"] for entry in venue["waitlist"].values()), default=0)


def make_offers(desk: Desk) -> None:
    for entry in _in_line(desk.venue, "waiting"):
        party, starts = entry["visit"]["party"], entry["visit"]["starts"]
        with suppress(Declined):
            entry["visit"] = desk.seat(desk.propose(party, starts))
            entry["status"] = "offered"
            entry["expires"] = min(desk.clock.after_waking_hour(desk.now), starts)


def catch_up(venue: Venue, now: int) -> None:
    while due := [entry for entry in _in_line(venue, "offered") if entry["expires"] <= now]:
        moment = min(entry["expires"] for entry in due)
        for entry in due:
            if entry["expires"] == moment:
                entry["misses"] += 1
                entry["status"] = "waiting" if entry["misses"] == 1 else "lapsed"
                entry["rank"] = _back_of_queue(venue)
        make_offers(Desk(venue, moment))
    for entry in _in_line(venue, "waiting"):
        if entry["visit"]["starts"] <= now:
            entry["status"] = "lapsed"


def join(desk: Desk, guest: str, visit: Visit) -> Entry:
    if desk.has_room(visit):
        raise Declined("available")
    entries, rank = desk.venue["waitlist"], _back_of_queue(desk.venue)
    id = f"w{len(entries) + 1}"
    entries[id] = Entry(
        id=id, guest=guest, visit=visit, status="waiting", rank=rank, misses=0, expires=0, booking=""
    )
    return entries[id]


def accept(desk: Desk, entry: Entry) -> Booking:
    if entry["status"] == "offered":
        entry["booking"] = desk.write_in(entry["guest"], entry["visit"].copy())["id"]
        entry["status"] = "accepted"
    if entry["status"] != "accepted":
        raise Declined("no_offer")
    return desk.venue["bookings"][entry["booking"]]


def show(desk: Desk, entry: Entry) -> dict[str, Any]:
    return {
        "id": entry["id"],
        "guest": entry["guest"],
        "party": entry["visit"]["party"],
        "start": desk.clock.text(entry["visit"]["starts"]),
        "status": entry["status"],
        "expires_at": utc_text(entry["expires"]) if entry["status"] == "offered" else None,
    }

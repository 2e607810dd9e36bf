# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Filing airports, members and trips, and disrupting the legs that were filed."""

import json

from crewing import fields
from crewing.clocks import DAY, HOUR
from crewing.draft import Draft
from crewing.fields import Declined, Json
from crewing.ground import Ground
from crewing.journal import note
from crewing.review import work_out
from crewing.store import Db

LONGEST_DELAY = 30 * DAY
AirportRow = tuple[str, str, int | None, int | None]
LegRow = tuple[str, str, str, str, int, int]


def _airport(value: object) -> AirportRow:
    given = fields.record(value)
    code, zone = fields.name(given.get("id")), fields.zone(given.get("zone"))
    if "curfew" not in given:
        return code, zone, None, None
    hours = fields.each(given["curfew"], fields.time_of_day)
    fields.insist(len(hours) == 2 and 0 < (hours[1] - hours[0]) % DAY <= 8 * HOUR)
    return code, zone, hours[0], hours[1]


def _member(value: object) -> tuple[str, str]:
    given = fields.record(value)
    return fields.name(given.get("id")), fields.name(given.get("base"))


def _leg(value: object) -> LegRow:
    given = fields.record(value)
    flight, aircraft, origin, destination = (
        fields.name(given.get(field)) for field in ("id", "aircraft", "from", "to")
    )
    departs = fields.instant(given.get("departs"))
    block = fields.instant(given.get("arrives")) - departs
    fields.insist(0 < block <= 20 * HOUR)
    return flight, aircraft, origin, destination, departs, block


def _trip(value: object) -> tuple[str, list[LegRow]]:
    given = fields.record(value)
    return fields.name(given.get("id")), sorted(fields.each(given.get("legs"), _leg, least=1))


def _is_news(db: Db, kind: str, name: str, content: object) -> bool:
    text = json.dumps(content)
    before = db.execute("SELECT content FROM filed WHERE kind = ? AND id = ?", (kind, name)).fetchone()
    if before is None:
        db.execute("INSERT INTO filed VALUES (?, ?, ?)", (kind, name, text))
    elif before[0] != text:
        raise Declined("differs")
    return before is None


def file_timetable(db: Db, body: Json) -> Json:
    airports = fields.each(body.get("airports", []), _airport)
    members = fields.each(body.get("crew", []), _member)
    trips = fields.each(body.get("trips", []), _trip)
    ground, untouched = Ground(db), db.total_changes
    for airport in airports:
        if _is_news(db, "airport", airport[0], airport):
            db.execute("INSERT INTO airports VALUES (?, ?, ?, ?)", airport)
    for crew, base in members:
        if _is_news(db, "member", crew, ground.airport(base).id):
            db.execute("INSERT INTO members VALUES (?, ?)", (crew, base))
    added = []
    for trip, legs in trips:
        if _is_news(db, "trip", trip, legs):
            added += [(leg[0], trip, *leg[1:], leg[4]) for leg in legs]
    stored = db.executemany("INSERT OR IGNORE INTO legs VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?)", added)
    if added and stored.rowcount != len(added):
        raise Declined("differs")
    if db.total_changes != untouched:
        note(db, "filed", body)
    draft = Draft(ground)
    for row in added:
        leg = ground.leg(row[0])
        draft.doubt(leg)
        draft.doubt(ground.in_rotation(leg, True))
    work_out(draft).keep()
    return {}


def _disruption(value: object) -> tuple[str, int | None, str | None]:
    given = fields.record(value)
    fields.insist("delay" in given or "aircraft" in given)
    delay = fields.count(given["delay"], LONGEST_DELAY) if "delay" in given else None
    aircraft = fields.name(given["aircraft"]) if "aircraft" in given else None
    return fields.name(given.get("leg")), delay, aircraft


def disrupt(db: Db, body: Json) -> Json:
    items = fields.each(body.get("legs"), _disruption, least=1)
    fields.no_repeats(flight for flight, _, _ in items)
    before = Ground(db)
    old_followers = [before.in_rotation(before.leg(flight), True) for flight, _, _ in items]
    for flight, delay, aircraft in items:
        if delay not in (None, before.leg(flight).delay):
            note(db, "delayed", flight, delay)
        if aircraft not in (None, before.leg(flight).aircraft):
            note(db, "reassigned", flight, aircraft)
    db.executemany(
        "UPDATE legs SET delay = coalesce(?2, delay), aircraft = coalesce(?3, aircraft) WHERE id = ?1", items
    )
    ground = Ground(db)
    draft = Draft(ground)
    for (flight, _, _), old_follower in zip(items, old_followers, strict=True):
        leg = ground.leg(flight)
        draft.doubt(leg)
        draft.doubt(ground.in_rotation(leg, True))
        if old_follower:
            draft.doubt(ground.leg(old_follower.id))
    review = work_out(draft)
    review.keep()
    return review.outcome()

# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""What can be read about the roster as it stands."""

from crewing import fields
from crewing.clocks import written
from crewing.draft import Draft
from crewing.fields import Json
from crewing.ground import Ground
from crewing.review import Breach
from crewing.rules import Duty, longest_allowed
from crewing.store import Db


def trip_crew(db: Db, _query: Json, trip: str) -> Json:
    return {"crew": Ground(db).members_of(trip)}


def trip_shares(db: Db, _query: Json, trip: str) -> Json:
    ground = Ground(db)
    return {
        "shares": {
            crew: [leg.id for leg in ground.trip(trip) if crew in ground.crew_on(leg)]
            for crew in ground.members_of(trip)
        }
    }


def one_leg(db: Db, _query: Json, flight: str) -> Json:
    ground = Ground(db)
    leg = ground.leg(flight)
    return {
        "departs": written(leg.departs),
        "arrives": written(leg.departs + leg.block),
        "delay": leg.delay,
        "aircraft": leg.aircraft,
        "crew": ground.crew_on(leg),
    }


def late_legs(db: Db, _query: Json) -> Json:
    return {"late": dict(db.execute("SELECT id, departs - planned FROM legs WHERE departs != planned"))}


def all_breaches(db: Db, _query: Json) -> Json:
    rows = db.execute("SELECT crew, leg, broken FROM seats INDEXED BY seats_in_breach WHERE broken != ''")
    found = sorted(Breach(crew, duty, rule) for crew, duty, broken in rows for rule in broken.split())
    return {"breaches": [breach._asdict() for breach in found]}


def duties(db: Db, query: Json, crew: str) -> Json:
    since = fields.instant(query["from"]) if "from" in query else 0
    until = fields.instant(query["to"]) if "to" in query else None
    ground = Ground(db)
    ground.home_zone(crew)
    stored = Draft(ground)
    listed = []
    leg = stored.in_line(crew, (since, ""), True)
    while leg and (until is None or leg.planned < until):
        duty, mark = Duty(stored, stored.duty_from(crew, leg)), ground.mark(crew, leg)
        if mark and stored.opener(crew, leg) is leg:
            listed.append(
                {
                    "id": leg.id,
                    "legs": [part.id for part in duty.legs],
                    "report": written(duty.report),
                    "release": written(duty.release),
                    "breaks": mark.broken,
                    "body": mark.body.zone,
                    "limit": longest_allowed(duty, mark.body.zone),
                }
            )
        leg = stored.in_line(crew, duty.legs[-1].key, True)
    return {"duties": listed}

# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Every delay of a leg that does no harm."""

from crewing import fields
from crewing.clocks import DAY
from crewing.draft import Draft
from crewing.drift import Drift, Probe
from crewing.fields import Json
from crewing.ground import Ground, Leg
from crewing.review import Review
from crewing.store import Db


def _harmless(draft: Draft, crew: str | None, protected: Leg | None) -> bool:
    draft.settle()
    if protected and draft.departs(protected) > protected.departs:
        return False
    return not Review(draft, only=crew).new_breaches()


def harmless_delays(db: Db, query: Json, flight: str) -> Json:
    upto = fields.digits(query.get("upto"), 3 * DAY)
    ground = Ground(db)
    leg = ground.leg(flight)
    protected = ground.leg(fields.name(query["protect"])) if "protect" in query else None
    crew = fields.name(query["crew"]) if "crew" in query else None
    if crew:
        ground.home_zone(crew)
    runs: list[list[int]] = []
    delay = 0
    while delay <= upto:
        probe = Probe(upto - delay)
        draft = Draft(ground)
        draft.set_delay(leg, Drift(delay, 1, probe))
        if _harmless(draft, crew, protected):
            if not runs or runs[-1][1] < delay - 1:
                runs.append([delay, delay])
            runs[-1][1] = delay + probe.reach
        delay += probe.reach + 1
    return {"delays": runs}

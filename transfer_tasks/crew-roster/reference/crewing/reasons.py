# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Explaining a breach or a late leg by a set of causes from which none can be spared."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from crewing import fields
from crewing.clocks import DAY
from crewing.draft import Draft, clear_of_curfews, ground_time
from crewing.fields import Declined, Json
from crewing.ground import Ground, Key, Leg, Mark
from crewing.review import Review
from crewing.rules import RULES
from crewing.store import Db


class Cause(NamedTuple):
    """Seats of a member, or with no member the delay of one leg."""

    crew: str | None
    legs: tuple[Leg, ...]


Test = Callable[[list[Cause]], bool]


class Uncrewed(Ground):
    """The airline with nobody on any leg, and with or without its delays."""

    def __init__(self, db: Db, delays: bool) -> None:
        super().__init__(db)
        self._delays = delays
        self._departures: dict[Leg, int] = {}

    def delay(self, leg: Leg) -> int:
        return leg.delay if self._delays else 0

    def departs(self, leg: Leg) -> int:
        # Taking causes away cannot make an aircraft later, so a leg that is on time ends the walk back.
        unknown = []
        inbound: Leg | None = leg
        while inbound and inbound.departs != inbound.planned and inbound not in self._departures:
            unknown.append(inbound)
            inbound = self.in_rotation(inbound, False)
        for late in reversed(unknown):
            ready = late.planned + self.delay(late)
            if inbound:
                landed = self._departures.get(inbound, inbound.planned) + inbound.block
                ready = max(ready, landed + ground_time(inbound, late))
            cleared = clear_of_curfews(late, ready)
            assert isinstance(cleared, int)
            self._departures[late], inbound = cleared, late
        return self._departures.get(leg, leg.planned)

    def crew_on(self, leg: Leg) -> list[str]:
        return []

    def in_line(self, crew: str, key: Key, onward: bool) -> Leg | None:
        return None

    def mark(self, crew: str, leg: Leg) -> Mark | None:
        return None

    def with_only(self, causes: list[Cause]) -> Draft:
        draft = Draft(self)
        draft.reseat((crew, self.leg(leg.id), True) for crew, legs in causes if crew for leg in legs)
        for crew, legs in causes:
            if crew is None:
                draft.set_delay(self.leg(legs[0].id), legs[0].delay)
        return draft


def _suspects(ground: Ground, last: Leg, member: str | None, since: int, by_leg: bool) -> list[Cause]:
    """What can bear on `last`, going back no further than `since`. Delays count when no member is named.

    A member who is on a late leg is taken with all earlier legs, since a part of a line can act otherwise
    than the whole. With `since` early enough, these causes alone reproduce what is stored.
    """
    seats: set[tuple[str, Leg]] = set()
    seen: set[Leg] = set()
    unexplored = [last]

    def take_line(crew: str, leg: Leg | None) -> None:
        while leg and leg.planned >= since and (crew, leg) not in seats:
            seats.add((crew, leg))
            unexplored.append(leg)
            leg = ground.in_line(crew, leg.key, False)

    if member:
        take_line(member, last)
    while unexplored:
        leg = unexplored.pop()
        if leg in seen or leg.departs == leg.planned or leg.planned < since:
            continue
        seen.add(leg)
        for crew in ground.crew_on(leg):
            take_line(crew, leg)
        if inbound := ground.in_rotation(leg, False):
            unexplored.append(inbound)
    if by_leg:
        causes = [Cause(crew, (leg,)) for crew, leg in seats]
    else:
        shares = {(crew, leg.trip) for crew, leg in seats}
        causes = [
            Cause(crew, tuple(sorted(ground.share(crew, trip), key=lambda leg: leg.key)))
            for crew, trip in shares
        ]
    if member is None:
        causes += [Cause(None, (leg,)) for leg in seen if leg.delay]
    return sorted(causes, key=lambda cause: (cause.crew or "", cause.legs[0].key))


def _all_causes(ground: Ground, by_leg: bool) -> list[Cause]:
    shares = defaultdict(list)
    for crew, flight in ground.db.execute("SELECT crew, leg FROM seats").fetchall():
        leg = ground.leg(flight)
        shares[crew, flight if by_leg else leg.trip].append(leg)
    return [Cause(crew, tuple(legs)) for (crew, _), legs in shares.items()]


def _pare(causes: list[Cause], holds: Test) -> list[Cause]:
    """Drop ever smaller blocks. Dropping one cause can free another that was needed, so singles repeat."""
    size = len(causes)
    while causes:
        size = (min(size, len(causes)) + 1) // 2
        before, place = len(causes), 0
        while place < len(causes):
            rest = causes[:place] + causes[place + size :]
            if holds(rest):
                causes = rest
            else:
                place += size
        if size == 1 and len(causes) == before:
            break
    return causes


def _explain(ground: Ground, last: Leg, member: str | None, by_leg: bool, holds: Test) -> Json:
    reach = 2 * DAY
    while not holds(causes := _suspects(ground, last, member, last.planned - reach, by_leg)):
        if reach > last.planned:
            # A share can bring along legs whose own causes were not followed. Everything always suffices.
            delayed = ground.db.execute("SELECT id FROM legs WHERE delay AND ?", (member is None,)).fetchall()
            causes = _all_causes(ground, by_leg) + [Cause(None, (ground.leg(row[0]),)) for row in delayed]
            break
        reach *= 2
    needed = _pare(causes, holds)
    return {
        "assignments": [
            {"crew": crew, "leg": legs[0].id} if by_leg else {"crew": crew, "trip": legs[0].trip}
            for crew, legs in needed
            if crew
        ],
        "delays": [legs[0].id for crew, legs in needed if crew is None],
    }


def _by_leg(query: Json) -> bool:
    fields.insist(query.get("by", "trip") in ("trip", "leg"))
    return query.get("by") == "leg"


def why_breach(db: Db, query: Json, crew: str) -> Json:
    rule, by_leg = query.get("rule"), _by_leg(query)
    fields.insist(rule in RULES)
    ground = Ground(db)
    leg = ground.leg(fields.name(query.get("leg")))
    ground.home_zone(crew)
    stored = Draft(ground)
    mark = ground.mark(crew, stored.opener(crew, leg)) if crew in ground.crew_on(leg) else None
    if mark is None or rule not in mark.broken:
        raise Declined("no_breach")
    empty = Uncrewed(db, delays=True)
    target = empty.leg(leg.id)

    def holds(causes: list[Cause]) -> bool:
        if not any(cause.crew == crew and leg in cause.legs for cause in causes):
            return False
        draft = empty.with_only(causes)
        draft.settle(draft.duty_from(crew, target)[-1].key)
        return rule in Review(draft, only=crew).marks[crew, draft.opener(crew, target)].broken

    found = _explain(ground, stored.duty_from(crew, leg)[-1], crew, by_leg, holds)
    return {"assignments": found["assignments"]}


def why_late(db: Db, query: Json, flight: str) -> Json:
    by_leg = _by_leg(query)
    ground, empty = Ground(db), Uncrewed(db, delays=False)
    leg, target = ground.leg(flight), empty.leg(flight)

    def holds(causes: list[Cause]) -> bool:
        draft = empty.with_only(causes)
        draft.settle(target.key)
        return draft.departs(target) >= leg.departs

    return _explain(ground, leg, None, by_leg, holds)

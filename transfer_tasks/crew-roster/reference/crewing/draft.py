# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""A change that is being tried out over the stored airline, and the knock-on that it has."""

from __future__ import annotations

import heapq
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable

from crewing.clocks import HOUR, MINUTE, shown_until
from crewing.drift import Seconds, identical, later
from crewing.ground import Ground, Key, Leg

BRIEFING = HOUR
DEBRIEFING = 30 * MINUTE
CONNECTION = 20 * MINUTE
DUTY_GAP = 6 * HOUR
SHORTEST_REST = 10 * HOUR
LONGEST_REST = 16 * HOUR
TURN = 30 * MINUTE
FERRY = 3 * HOUR


def planned_gap(earlier: Leg, following: Leg) -> int:
    return following.planned - earlier.planned - earlier.block


def same_duty(earlier: Leg, following: Leg) -> bool:
    return planned_gap(earlier, following) < DUTY_GAP


def rest_owed(length: Seconds) -> Seconds:
    return LONGEST_REST if length >= LONGEST_REST else later(length, SHORTEST_REST)


def ground_time(earlier: Leg, following: Leg) -> int:
    return TURN if earlier.destination.id == following.origin.id else FERRY


def clear_of_curfews(leg: Leg, ready: Seconds) -> Seconds:
    origin, destination = leg.origin, leg.destination
    while True:
        if origin.curfew and (opens := shown_until(origin.zone, origin.curfew, ready)):
            ready = opens
        elif destination.curfew and (
            opens := shown_until(destination.zone, destination.curfew, ready + leg.block)
        ):
            ready = opens - leg.block
        else:
            return ready


class Draft:
    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        self.moved: dict[Leg, Seconds] = {}
        self.seated: dict[tuple[str, Leg], bool] = {}
        # For each member, the legs round which the duties must be judged again.
        self.touched: defaultdict[str, set[Leg]] = defaultdict(set)
        self._delays: dict[Leg, Seconds] = {}
        self._gained: defaultdict[str, list[Key]] = defaultdict(list)
        self._joined: defaultdict[Leg, list[str]] = defaultdict(list)
        self._doubtful: list[Key] = []
        self._queued: set[Leg] = set()

    def departs(self, leg: Leg) -> Seconds:
        return self.moved[leg] if leg in self.moved else self.ground.departs(leg)

    def arrives(self, leg: Leg) -> Seconds:
        return self.departs(leg) + leg.block

    def crew_on(self, leg: Leg) -> list[str]:
        staying = [crew for crew in self.ground.crew_on(leg) if (crew, leg) not in self.seated]
        return staying + self._joined.get(leg, [])

    def in_line(self, crew: str, key: Key, onward: bool) -> Leg | None:
        stored = self.ground.in_line(crew, key, onward)
        while stored and (crew, stored) in self.seated:
            stored = self.ground.in_line(crew, stored.key, onward)
        gained = self._gained.get(crew)
        if not gained:
            return stored
        place = bisect_right(gained, key) if onward else bisect_left(gained, key) - 1
        if 0 <= place < len(gained) and (stored is None or (gained[place] < stored.key) == onward):
            return self.ground.leg(gained[place][1])
        return stored

    def opener(self, crew: str, leg: Leg) -> Leg:
        while (earlier := self.in_line(crew, leg.key, False)) and same_duty(earlier, leg):
            leg = earlier
        return leg

    def duty_from(self, crew: str, leg: Leg) -> list[Leg]:
        legs = [leg]
        while (following := self.in_line(crew, legs[-1].key, True)) and same_duty(legs[-1], following):
            legs.append(following)
        return legs

    def reseat(self, seats: Iterable[tuple[str, Leg, bool]]) -> None:
        """Put members on legs, or take them off. Each must be a real change, and a draft gets one call."""
        for crew, leg, on in seats:
            self.seated[crew, leg] = on
            if on:
                insort(self._gained[crew], leg.key)
                self._joined[leg].append(crew)
        for crew, leg in self.seated:
            self.doubt(leg)
            self.touched[crew].add(leg)
            if earlier := self.in_line(crew, leg.key, False):
                self.touched[crew].add(earlier)
            if following := self.in_line(crew, leg.key, True):
                self.touched[crew].add(following)
                self.doubt(following)
                self._doubt_next_duty(crew, following)
            if self.seated[crew, leg]:
                self._doubt_next_duty(crew, leg)

    def set_delay(self, leg: Leg, delay: Seconds) -> None:
        self._delays[leg] = delay
        self.doubt(leg)

    def doubt(self, leg: Leg | None) -> None:
        if leg and leg not in self._queued:
            self._queued.add(leg)
            heapq.heappush(self._doubtful, leg.key)

    def _doubt_next_duty(self, crew: str, leg: Leg) -> None:
        self.doubt(self.in_line(crew, self.duty_from(crew, leg)[-1].key, True))

    def settle(self, last: Key | None = None) -> None:
        """Every leg waits only for legs before it in the timetable, so in that order each is done once."""
        while self._doubtful and (last is None or self._doubtful[0] <= last):
            leg = self.ground.leg(heapq.heappop(self._doubtful)[1])
            departs = self._earliest(leg)
            if identical(departs, self.ground.departs(leg)):
                continue
            self.moved[leg] = departs
            self.doubt(self.ground.in_rotation(leg, True))
            for crew in self.crew_on(leg):
                self.touched[crew].add(leg)
                self.doubt(self.in_line(crew, leg.key, True))
                earlier = self.in_line(crew, leg.key, False)
                # A duty's start sets the rest after it, even when its last leg stays where it was.
                if earlier is None or not same_duty(earlier, leg):
                    self._doubt_next_duty(crew, leg)

    def _earliest(self, leg: Leg) -> Seconds:
        ready = leg.planned + self._delays.get(leg, self.ground.delay(leg))
        if inbound := self.ground.in_rotation(leg, False):
            ready = later(ready, self.arrives(inbound) + ground_time(inbound, leg))
        for crew in self.crew_on(leg):
            if earlier := self.in_line(crew, leg.key, False):
                ready = later(ready, self._crew_ready(crew, earlier, leg))
        return clear_of_curfews(leg, ready)

    def _crew_ready(self, crew: str, earlier: Leg, leg: Leg) -> Seconds:
        if same_duty(earlier, leg):
            return self.arrives(earlier) + CONNECTION
        report = self.departs(self.opener(crew, earlier)) - BRIEFING
        release = self.arrives(earlier) + DEBRIEFING
        return release + rest_owed(release - report) + BRIEFING

# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""The cheapest sound lines through a stretch of the timetable, where every leg has a price.

A way of reaching a leg matters later only by its cost, the number of legs in its duty, and when that duty
began; and a later beginning is never worse. One sweep forwards keeps the latest beginning for each cost
and number. One sweep backwards finds the earliest beginning from which a cheapest line can still be made.
"""

from __future__ import annotations

import heapq
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import count
from typing import Generic, NamedTuple, TypeVar

from crewing.draft import BRIEFING, CONNECTION, DEBRIEFING, DUTY_GAP, SHORTEST_REST
from crewing.ground import Leg
from crewing.rules import FULL_DUTY, daytime_limit

T = TypeVar("T")
GROUND_WORK = BRIEFING + DEBRIEFING
# A cost, and the number of legs in the duty as far as it affects the limit.
Kind = tuple[int, int]


class Way(NamedTuple):
    cost: int
    legs: int
    began: int
    leg: Leg
    before: Way | None


def _lands(leg: Leg) -> int:
    return leg.planned + leg.block


def _earliest_beginning(last: Leg, legs: int) -> int:
    return _lands(last) + GROUND_WORK - daytime_limit(legs)


class Apron(Generic[T]):
    """For each kind, the highest-ranked entry that is one connection ago. Questions come in time order."""

    def __init__(self) -> None:
        self._arriving: list[tuple[int, int, Kind, int, T]] = []
        self._waiting: defaultdict[Kind, deque[tuple[int, int, T]]] = defaultdict(deque)
        self._serials = count()

    def enter(self, moment: int, kind: Kind, rank: int, entry: T) -> None:
        heapq.heappush(self._arriving, (moment, next(self._serials), kind, rank, entry))

    def connecting(self, moment: int) -> dict[Kind, T]:
        while self._arriving and self._arriving[0][0] + CONNECTION <= moment:
            entered, _, kind, rank, entry = heapq.heappop(self._arriving)
            queue = self._waiting[kind]
            while queue and queue[-1][1] <= rank:
                queue.pop()
            queue.append((entered, rank, entry))
        for kind, queue in list(self._waiting.items()):
            while queue and queue[0][0] + DUTY_GAP <= moment:
                queue.popleft()
            if not queue:
                del self._waiting[kind]
        return {kind: queue[0][2] for kind, queue in self._waiting.items()}


class Hotel:
    """The cheapest way that has had its rest at one airport, if it beats not having flown at all."""

    def __init__(self) -> None:
        self._resting: list[tuple[int, int, Way]] = []
        self._cheapest: Way | None = None
        self._serials = count()

    def enter(self, way: Way) -> None:
        landed = _lands(way.leg)
        # No sound duty is long enough to reach the most that can be owed.
        owed = max(landed - way.began + GROUND_WORK, SHORTEST_REST)
        heapq.heappush(self._resting, (landed + GROUND_WORK + owed, next(self._serials), way))

    def rested(self, moment: int) -> Way | None:
        while self._resting and self._resting[0][0] <= moment:
            way = heapq.heappop(self._resting)[2]
            if way.cost < (self._cheapest.cost if self._cheapest else 0):
                self._cheapest = way
        return self._cheapest


def _unbeaten(ways: list[Way]) -> list[Way]:
    """A way that only ties with a better one stays: its legs may be in no other cheapest line."""
    kept: list[Way] = []
    for way in sorted(ways, key=lambda way: way.cost):
        if way.began >= _earliest_beginning(way.leg, way.legs) and not any(
            other.cost < way.cost and other.legs <= way.legs and other.began >= way.began for other in kept
        ):
            kept.append(way)
    return kept


class Routing:
    def __init__(self, prices: dict[Leg, int]) -> None:
        """The legs come in timetable order."""
        self._prices = prices
        self._ways = list(self._sweep())
        self._best = min((way for way in self._ways if way.cost < 0), key=lambda way: way.cost, default=None)

    def _sweep(self) -> Iterator[Way]:
        aprons: defaultdict[str, Apron[Way]] = defaultdict(Apron)
        hotels: defaultdict[str, Hotel] = defaultdict(Hotel)
        for leg, price in self._prices.items():
            rested = hotels[leg.origin.id].rested(leg.planned)
            ways = [Way(price + (rested.cost if rested else 0), 1, leg.planned, leg, rested)]
            for inbound in aprons[leg.origin.id].connecting(leg.planned).values():
                legs = min(inbound.legs + 1, FULL_DUTY)
                ways.append(Way(inbound.cost + price, legs, inbound.began, leg, inbound))
            for way in _unbeaten(ways):
                aprons[leg.destination.id].enter(_lands(leg), (way.cost, way.legs), way.began, way)
                hotels[leg.destination.id].enter(way)
                yield way

    def one_line(self) -> set[Leg]:
        line, way = set(), self._best
        while way:
            line.add(way.leg)
            way = way.before
        return line

    def in_any_line(self) -> set[Leg]:
        """Time runs backwards here, so the aprons get it negated."""
        aprons: defaultdict[str, Apron[int]] = defaultdict(Apron)
        last_opener: dict[tuple[str, int], int] = {}
        found = set()
        for way in sorted(self._ways, key=lambda way: -_lands(way.leg)):
            leg, landed = way.leg, _lands(way.leg)
            fits = _earliest_beginning(leg, way.legs)
            needs = [fits] if self._best and way.cost == self._best.cost else []
            rest = last_opener.get((leg.destination.id, way.cost), 0) - landed - GROUND_WORK
            if rest >= SHORTEST_REST:
                needs.append(max(fits, landed + GROUND_WORK - rest))
            onward = aprons[leg.destination.id].connecting(-landed)
            if (kind := (way.cost, min(way.legs + 1, FULL_DUTY))) in onward:
                needs.append(onward[kind])
            if not needs or (need := min(needs)) > way.began:
                continue
            found.add(leg)
            origin, spent = leg.origin.id, way.cost - self._prices[leg]
            if way.legs == 1:
                last_opener[origin, spent] = max(last_opener.get((origin, spent), 0), leg.planned)
            else:
                aprons[origin].enter(-leg.planned, (spent, way.legs), -need, need)
        return found

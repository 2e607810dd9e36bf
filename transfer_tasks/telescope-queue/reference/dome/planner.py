# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Keeps the plan the best there is by seniority, and mends only what a change disturbed."""

import heapq
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from dome.equipment import Equipment
from dome.search import Search
from dome.seating import Claim, Demand, Seating, Step
from dome.slots import Span


class Trial:
    """Changes that are taken back unless `keep` is set."""

    def __init__(self, steps: list[Step]) -> None:
        self.keep = False
        self.steps = steps
        self.start = len(steps)

    def losers(self) -> set[str]:
        """Who has fewer seats than when the trial began."""
        gained: Counter[str] = Counter()
        for step in self.steps[self.start :]:
            if step.seat is not None:
                gained[step.claim.id] += 1 if step.came else -1
        return {id for id, gain in gained.items() if gain < 0}


class Planner:
    """A short claim waits on those that its last search met: until one of them changes, it has no hope."""

    def __init__(self, equipment: Equipment) -> None:
        self.seating = Seating(equipment)
        self.waiting_on: dict[str, set[str]] = {}
        self._short: set[str] = set()

    def put(self, id: str, demand: Demand) -> None:
        seating = self.seating
        former = seating.claims.get(id)
        if former and former.demand == demand:
            return
        seats = list(former.seats.items()) if former else []
        self.drop(id)
        claim = Claim(id, demand)
        seating.apply(Step(claim, None, True))
        for seat in seats:
            if claim.short and claim.has_room(claim.night(seat[0])) and seating.allows(claim, seat):
                seating.sit(claim, seat)

    def drop(self, id: str) -> None:
        if claim := self.seating.claims.get(id):
            for slot in list(claim.seats):
                self.seating.rise(claim, slot)
            self.seating.apply(Step(claim, None, False))

    def advance(self, horizon: int) -> None:
        seating = self.seating
        passed = range(seating.horizon, horizon)
        for slot in passed if len(passed) < len(seating.occupants) else list(seating.occupants):
            if slot < horizon:
                for claim in list(seating.occupants.get(slot, {}).values()):
                    seating.rise(claim, slot)
        seating.horizon = max(horizon, seating.horizon)

    def review(self, span: Span) -> None:
        """The equipment has changed in these slots, for better or worse."""
        seating = self.seating
        for id in sorted({id for _, id in seating.windows.overlapping(*span)}):
            claim = seating.claims[id]
            seating.touched.add(id)
            for seat in list(claim.seats.items()):
                if span[0] <= seat[0] < span[1] and not seating.allows(claim, seat):
                    seating.rise(claim, seat[0])

    def short(self, id: str) -> int:
        self.mend()
        claim = self.seating.claims.get(id)
        return claim.short if claim else 0

    def shortfalls(self) -> dict[str, int]:
        self.mend()
        return {id: self.seating.claims[id].short for id in sorted(self._short)}

    def mend(self) -> None:
        turns: list[tuple[int, str]] = []
        queued: set[str] = set()
        while True:
            for id in self._disturbed() - queued:
                claim = self.seating.claims.get(id)
                self._short.discard(id)
                if claim and claim.short:
                    heapq.heappush(turns, (claim.demand.rank, id))
                    queued.add(id)
            if not turns:
                return
            id = heapq.heappop(turns)[1]
            queued.remove(id)
            self._serve(self.seating.claims[id])

    def _disturbed(self) -> set[str]:
        touched, self.seating.touched = self.seating.touched, set()
        return touched.union(*(self.waiting_on.pop(id, ()) for id in touched))

    def _serve(self, claim: Claim) -> None:
        self._take_free_seats(claim)
        while claim.short:
            search = Search(self.seating, claim)
            seat = search.free_seat
            if seat is None:
                junior = max(search.met, key=lambda other: other.demand.rank, default=claim)
                if junior.demand.rank <= claim.demand.rank:
                    self._short.add(claim.id)
                    for other in search.met:
                        self.waiting_on.setdefault(other.id, set()).add(claim.id)
                    return
                seat = search.met[junior]
                self.seating.rise(junior, seat[0])
            search.shift_into(seat)

    def _take_free_seats(self, claim: Claim) -> None:
        for night in self.seating.nights(claim):
            for seat in self.seating.seats_in(claim, night):
                if not claim.has_room(night):
                    break
                if self.seating.occupant(seat) is None:
                    self.seating.sit(claim, seat)
                    if not claim.short:
                        return

    @contextmanager
    def trial(self) -> Iterator[Trial]:
        self.mend()
        seating = self.seating
        outer = seating.steps
        seating.steps = steps = [] if outer is None else outer
        trial = Trial(steps)
        try:
            yield trial
        finally:
            seating.steps = None
            while not trial.keep and len(steps) > trial.start:
                step = steps.pop()
                seating.apply(Step(step.claim, step.seat, not step.came))
            seating.steps = outer

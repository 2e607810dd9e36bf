# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""One plan: which request sits on which telescope in which slot, with a way back from a trial."""

import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from dome.equipment import Equipment
from dome.nights import night_of_slot, night_slots
from dome.slots import FOREVER
from dome.spans import SpanIndex
from dome.terms import Terms

Seat = tuple[int, str]  # a slot and a telescope


@dataclass(frozen=True)
class Demand:
    rank: int  # the lower, the more senior
    owed: int
    terms: Terms
    zone: str
    taken: dict[int, int]
    paused: bool  # it keeps its room, but is not exposed


class Claim:
    """A demand and the seats that it has."""

    def __init__(self, id: str, demand: Demand) -> None:
        self.id = id
        self.demand = demand
        self.seats: dict[int, str] = {}
        self.by_night: Counter[int] = Counter(demand.taken)

    @property
    def short(self) -> int:
        return self.demand.owed - len(self.seats)

    def night(self, slot: int) -> int:
        return night_of_slot(self.demand.zone, slot)

    def has_room(self, night: int) -> bool:
        return self.by_night[night] < self.demand.terms.nightly

    def next_slot(self, slot: int) -> int:
        """The first slot of its windows from that one on."""
        spans = self.demand.terms.spans
        place = bisect_right(spans, slot, key=lambda span: span[1])
        return max(slot, spans[place][0]) if place < len(spans) else FOREVER


@dataclass(frozen=True)
class Step:
    """One change to the plan: a seat or, with None, the claim itself came or went."""

    claim: Claim
    seat: Seat | None
    came: bool


class Seating:
    def __init__(self, equipment: Equipment) -> None:
        self.equipment = equipment
        self.horizon = 0  # the first slot that can still be used
        self.ready: set[str] | None = None  # while a tick chooses: the instruments that can start now
        self.claims: dict[str, Claim] = {}
        self.occupants: dict[int, dict[str, Claim]] = {}
        self.windows: SpanIndex[str] = SpanIndex()
        self.touched: set[str] = set()
        self.steps: list[Step] | None = None  # kept during a trial
        self._dice = random.Random(0)

    def apply(self, step: Step) -> None:
        claim = step.claim
        if step.seat is None:
            self._list_claim(claim, step.came)
        else:
            slot, telescope = step.seat
            claim.by_night[claim.night(slot)] += 1 if step.came else -1
            if step.came:
                claim.seats[slot] = telescope
                self.occupants.setdefault(slot, {})[telescope] = claim
            else:
                del claim.seats[slot], self.occupants[slot][telescope]
                if not self.occupants[slot]:
                    del self.occupants[slot]
        self.touched.add(claim.id)
        if self.steps is not None:
            self.steps.append(step)

    def _list_claim(self, claim: Claim, came: bool) -> None:
        for span in claim.demand.terms.spans:
            (self.windows.add if came else self.windows.remove)(span, claim.id)
        if came:
            self.claims[claim.id] = claim
        else:
            del self.claims[claim.id]

    def sit(self, claim: Claim, seat: Seat) -> None:
        self.apply(Step(claim, seat, True))

    def rise(self, claim: Claim, slot: int) -> None:
        self.apply(Step(claim, (slot, claim.seats[slot]), False))

    def occupant(self, seat: Seat) -> Claim | None:
        row = self.occupants.get(seat[0])
        return row.get(seat[1]) if row else None

    def choices(self, claim: Claim, slot: int) -> dict[str, str]:
        """The telescopes that could serve it in a slot of its windows, each with the instrument to use."""
        instruments = claim.demand.terms.instruments
        if self.ready is not None and slot == self.horizon:
            if claim.demand.paused:
                return {}
            instruments = tuple(name for name in instruments if name in self.ready)
        return {
            telescope: name for name in instruments if (telescope := self.equipment.telescope(name, slot))
        }

    def allows(self, claim: Claim, seat: Seat) -> bool:
        slot, telescope = seat
        return (
            slot >= self.horizon and claim.next_slot(slot) == slot and telescope in self.choices(claim, slot)
        )

    def _next_open(self, claim: Claim, slot: int, stop: int) -> int:
        """Leaps over the gaps between windows and over closures, either of which may last for years."""
        while (slot := claim.next_slot(max(slot, self.horizon))) < stop:
            opens = min(self.equipment.closed_until(name, slot) for name in claim.demand.terms.instruments)
            if opens == slot:
                break
            slot = opens
        return slot

    def nights(self, claim: Claim) -> Iterator[int]:
        """Each night that it could use. Starting anywhere keeps a long season from silting up at one end."""
        terms, zone = claim.demand.terms, claim.demand.zone
        if terms.stop <= self.horizon:
            return
        anywhere = self._dice.randrange(max(self.horizon, terms.spans[0][0]), terms.stop)
        pivot = night_slots(zone, claim.night(anywhere))[0]
        for slot, stop in ((pivot, terms.stop), (0, pivot)):
            while (slot := self._next_open(claim, slot, stop)) < stop:
                night = claim.night(slot)
                yield night
                slot = night_slots(zone, night)[1]

    def seats_in(self, claim: Claim, night: int) -> Iterator[Seat]:
        """The seats, free or not, in those slots of a night where it has none."""
        slot, stop = night_slots(claim.demand.zone, night)
        while (slot := claim.next_slot(max(slot, self.horizon))) < stop:
            for telescope in self.choices(claim, slot):
                if slot not in claim.seats:
                    yield slot, telescope
            slot += 1

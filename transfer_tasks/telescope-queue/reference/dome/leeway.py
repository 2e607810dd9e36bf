# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""What all best plans share. Any two differ by cycles of moves, so one graph of moves settles it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from dome.nights import night_slots
from dome.rings import rings
from dome.seating import Claim, Seat, Seating
from dome.slots import Span

VACANCY = 0  # the node for all free seats. It leads to every taken one, which may then be left empty


class Lane:
    """The taken seats that one instrument can serve, under a binary tree: a few nodes stand for any run."""

    def __init__(self, seating: Seating, name: str, seats: dict[Seat, int], onward: list[list[int]]) -> None:
        self._seating, self._name = seating, name
        served = [seat for seat in seats if seating.equipment.telescope(name, seat[0]) == seat[1]]
        self._slots = [slot for slot, _ in served]
        self._root = root = len(onward)
        onward += [[root + 2 * n, root + 2 * n + 1] if n else [] for n in range(len(served))]
        self.doors = {slot: len(onward) + n for n, slot in enumerate(self._slots)}
        onward += [[seats[seat]] for seat in served]
        self._leaps: dict[int, int] = {}

    def _first_free(self, slot: int) -> int:
        equipment, passed = self._seating.equipment, []
        while slot in self.doors or equipment.telescope(self._name, slot) is None:
            passed.append(slot)
            slot = self._leaps.get(slot) or max(slot + 1, equipment.closed_until(self._name, slot))
        self._leaps.update(dict.fromkeys(passed, slot))
        return slot

    def entrances(self, first: int, stop: int) -> Iterator[int]:
        """Nodes that lead to all its seats in those slots."""
        if self._first_free(first) < stop:
            yield VACANCY
            return
        low, high = (bisect_left(self._slots, edge) + len(self._slots) for edge in (first, stop))
        while low < high:
            if low % 2:
                yield self._root + low
            if high % 2:
                yield self._root + high - 1
            low, high = (low + 1) // 2, high // 2


class Leeway:
    """A seat leads to its occupant, and an occupant to wherever it could go instead."""

    def __init__(self, seating: Seating) -> None:
        self._seating = seating
        self._onward: list[list[int]] = [[]]
        taken = sorted((slot, telescope) for slot, row in seating.occupants.items() for telescope in row)
        self._seats = {seat: self._node() for seat in taken}
        self._onward[VACANCY] += self._seats.values()
        self._lanes = {
            name: Lane(seating, name, self._seats, self._onward) for name in seating.equipment.instruments
        }
        self._night_of: dict[Seat, int] = {}
        for claim in seating.claims.values():
            if claim.seats:
                self._add(claim)
        self._ring = rings(self._onward)

    def _node(self) -> int:
        self._onward.append([])
        return len(self._onward) - 1

    def _add(self, claim: Claim) -> None:
        held: defaultdict[int, list[int]] = defaultdict(list)
        for slot in sorted(claim.seats):
            held[claim.night(slot)].append(slot)
        zone, whole = claim.demand.zone, self._node()
        apart = sorted({*held, *(night for night in claim.by_night if not claim.has_room(night))})
        self._link(whole, claim, (0, claim.demand.terms.stop), [night_slots(zone, night) for night in apart])
        for night, slots in held.items():
            node = self._node()
            self._onward[node].append(whole)
            if claim.has_room(night):
                self._onward[whole].append(node)
            self._link(node, claim, night_slots(zone, night), [(slot, slot + 1) for slot in slots])
            for slot in slots:
                seat = slot, claim.seats[slot]
                self._night_of[seat] = node
                self._onward[self._seats[seat]].append(node)
                self._link(self._seats[seat], claim, (slot, slot + 1), [])

    def _link(self, node: int, claim: Claim, within: Span, gaps: list[Span]) -> None:
        """To the seats that the claim can use in a stretch, except in the sorted gaps."""
        terms = claim.demand.terms
        edges = [within[0], *(edge for gap in gaps for edge in gap), within[1]]
        for first, stop in zip(edges[::2], edges[1::2], strict=True):
            first = max(first, self._seating.horizon)
            place = bisect_right(terms.spans, first, key=lambda span: span[1])
            while place < len(terms.spans) and (start := max(first, terms.spans[place][0])) < stop:
                end = min(stop, terms.spans[place][1])
                for name in terms.instruments:
                    self._onward[node] += self._lanes[name].entrances(start, end)
                place += 1

    def pinned(self) -> Iterator[tuple[str, int]]:
        for (slot, telescope), node in self._seats.items():
            if self._ring[node] != self._ring[self._night_of[slot, telescope]]:
                yield self._seating.occupants[slot][telescope].id, slot

    def needed(self) -> Iterator[tuple[str, int]]:
        """A seat that cannot be left empty needs an instrument if it can be filled through no other."""
        ways: defaultdict[Seat, list[str]] = defaultdict(list)
        for name, lane in self._lanes.items():
            for slot, door in lane.doors.items():
                (seat,) = self._onward[door]
                if self._ring[door] == self._ring[seat] != self._ring[VACANCY]:
                    ways[slot, self._seating.equipment.telescope(name, slot) or ""].append(name)
        return ((names[0], slot) for (slot, _), names in ways.items() if len(names) == 1)

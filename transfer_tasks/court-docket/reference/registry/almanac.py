# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""The days of every item after every batch, with the indexes that reads and closures need."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from heapq import heapify, heappop, heappush

from registry.audiences import NOBODY, Audience
from registry.chains import Chains
from registry.counting import NEVER, Stretch
from registry.ledger import Ledger
from registry.papers import case_of
from registry.pigeonholes import holes_of, holes_over
from registry.reckoning import Days, Lookup, Reckoned, reckon
from registry.timeline import Timeline


class Almanac:
    def __init__(self, ledger: Ledger, chains: Chains, hidden: Mapping[str, Audience]) -> None:
        self.ledger = ledger
        self.chains = chains
        self.days: defaultdict[str, Timeline[Days]] = defaultdict(Timeline)
        # These two serve all callers. Readers check what they find.
        self.ever_due: defaultdict[int, Counter[str]] = defaultdict(Counter)
        self.moves: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        self._hidden = hidden
        self._counted: dict[str, set[Stretch]] = {}
        self._counted_over: defaultdict[int, set[str]] = defaultdict(set)

    def days_of(self, id: str, batch: int) -> Days:
        timeline = self.days.get(id)
        return (timeline and timeline.at(batch)) or {}

    def reckon(self, id: str, batch: int, days_of: Lookup) -> Reckoned:
        return reckon(self.ledger, self.chains, days_of, id, batch, self._hidden.get(id, NOBODY))

    def counting_over(self, day: int) -> Iterator[str]:
        for hole in holes_over(day):
            for id in self._counted_over.get(hole, ()):
                if any(first <= day <= last for first, last in self._counted[id]):
                    yield id

    def recount(self, touched: set[str]) -> None:
        """After the last batch. Shallowest first, so that each item is counted once, after all its causes."""
        batch = self.ledger.last
        queue = [(self.chains.depth_at(id, batch), id) for id in touched]
        heapify(queue)
        while queue:
            id = heappop(queue)[1]
            days, counted = self.reckon(id, batch, self.days_of)
            self.note_counted(id, counted)
            if self.put(id, batch, days):
                for effect in self.chains.effects.get(id, ()):
                    if effect not in touched:
                        touched.add(effect)
                        heappush(queue, (self.chains.depth_at(effect, batch), effect))

    def put(self, id: str, batch: int, days: Days) -> bool:
        """Whether its days moved in that batch."""
        replaced = self.days[id].remove(batch)
        moved = self.days[id].insert(batch, days)
        if self.ledger.present(id)["kind"] == "deadline":
            if replaced:
                self._unlist(id, batch, replaced)
            if moved:
                insort(self.moves[case_of(id)], (batch, id))
                for day in _real(days):
                    self.ever_due[day][id] += 1
        return moved

    def _unlist(self, id: str, batch: int, days: Days) -> None:
        moves = self.moves[case_of(id)]
        del moves[bisect_left(moves, (batch, id))]
        for day in _real(days):
            self.ever_due[day][id] -= 1
            if not self.ever_due[day][id]:
                del self.ever_due[day][id]

    def note_counted(self, id: str, counted: set[Stretch]) -> None:
        before = self._counted.get(id, set())
        if before == counted:
            return
        self._counted[id] = counted
        for stretch in before:
            for hole in holes_of(stretch):
                self._counted_over[hole].discard(id)
        for stretch in counted:
            for hole in holes_of(stretch):
                self._counted_over[hole].add(id)

    def forget(self, id: str) -> None:
        self.note_counted(id, set())
        timeline = self.days.pop(id)
        if self.ledger.present(id)["kind"] == "deadline":
            for batch, days in timeline.between(0, self.ledger.last):
                self._unlist(id, batch, days)


def _real(days: Iterable[int]) -> list[int]:
    return [day for day in days if day < NEVER]

# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Rewrites the past when it changes who may see some items.

The batches are gone through again in order, but an item is looked at only while it or a cause of it
differs from the almanac, and only at the batches that could move it. The order of dependence is that
of each batch, since a chain may have been turned round since.
"""

from collections.abc import Iterable
from heapq import heappop, heappush

from registry.almanac import Almanac
from registry.counting import Stretch
from registry.papers import case_of
from registry.reckoning import Days
from registry.timeline import NO_BATCH


class Hindsight:
    def __init__(self, almanac: Almanac, ids: Iterable[str]) -> None:
        self._almanac = almanac
        self._ledger = almanac.ledger
        self._chains = almanac.chains
        self._sources = set(ids)
        self._differing: dict[str, Days] = {}
        self._counted: dict[str, set[Stretch]] = {}
        self._errata: list[tuple[str, int, Days]] = []
        self._queue: list[tuple[int, int, str]] = []
        self._queued: set[tuple[int, str]] = set()

    def rewrite(self) -> set[str]:
        """Gives the items whose present days changed."""
        for id in self._sources:
            self._expect(self._ledger.versions[id].batches[0], id)
        while self._queue:
            batch, _, id = heappop(self._queue)
            self._queued.remove((batch, id))
            self._look(batch, id)
        for erratum in self._errata:
            self._almanac.put(*erratum)
        for id, counted in self._counted.items():
            self._almanac.note_counted(id, counted)
        return set(self._differing)

    def _expect(self, batch: int, id: str) -> None:
        if batch != NO_BATCH and (batch, id) not in self._queued:
            self._queued.add((batch, id))
            heappush(self._queue, (batch, self._chains.depth_at(id, batch), id))

    def _days_of(self, id: str, batch: int) -> Days:
        return self._differing.get(id) or self._almanac.days_of(id, batch)

    def _look(self, batch: int, id: str) -> None:
        causes = self._chains.causes_at(id, batch)
        days = recorded = self._almanac.days_of(id, batch)
        if id in self._sources or any(cause in self._differing for cause in causes):
            days, self._counted[id] = self._almanac.reckon(id, batch, self._days_of)
            self._expect(self._next_chance(batch, id, causes), id)
        else:
            self._counted.pop(id, None)
        before = self._differing.pop(id, None)
        if days != recorded:
            self._differing[id] = days
        elif before is None:
            return
        self._errata.append((id, batch, days))
        unchanged = before == self._differing.get(id)
        for effect in self._chains.linked_in(id, batch) if unchanged else self._chains.effects_at(id, batch):
            self._expect(batch, effect)
        if days != recorded:
            self._expect(self._chains.next_link(id, batch), id)

    def _next_chance(self, batch: int, id: str, causes: Iterable[str]) -> int:
        """The next batch that could move it, or that moved it in the past as it was recorded."""
        ledger = self._ledger
        timelines = [ledger.versions[id], self._almanac.days[id], *(self._almanac.days[c] for c in causes)]
        zone = ledger.zones[case_of(id)].after(batch) if ledger.present(id)["kind"] == "entry" else NO_BATCH
        return min(
            zone,
            self._chains.next_relinking(id, batch),
            *(timeline.after(batch) for timeline in timelines),
            *(ledger.next_closure(stretch, batch) for stretch in self._counted[id]),
        )

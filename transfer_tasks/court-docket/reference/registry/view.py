# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""A family of cases as one veil shows it, with the days of all its items after every batch."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable
from heapq import heapify, heappop, heappush

from registry.chains import Chains
from registry.counting import NEVER, NO_DAYS, STRUCK, Stretch, due_day, filing_day, start_of, stayed_days
from registry.ledger import Ledger
from registry.papers import Item, Veil, case_of, hides, through
from registry.pigeonholes import Pigeonholes, holes_of, holes_over
from registry.timeline import Timeline

Place = tuple[str, str]  # in a docket: when filed, and the id


class Indexes:
    def __init__(self) -> None:
        self.counted_over: Pigeonholes[View] = Pigeonholes()
        self.ever_due: Pigeonholes[View] = Pigeonholes()


class View:
    """It is the twin office of R5.6: what is hidden never gets in, so it cannot get out."""

    def __init__(self, ledger: Ledger, indexes: Indexes, veil: Veil, cases: Iterable[str]) -> None:
        self.veil = veil
        self.dockets: defaultdict[str, list[Place]] = defaultdict(list)
        self.moves: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        self._ledger = ledger
        self._indexes = indexes
        self._items: dict[str, Item] = {}
        self._chains = Chains()
        self._days: defaultdict[str, Timeline[int]] = defaultdict(Timeline)
        self._stayed: dict[str, Stretch] = {}
        self._counted: dict[str, Stretch] = {}
        self._replay(cases)

    def discard(self) -> None:
        self._indexes.counted_over.forget(self)
        self._indexes.ever_due.forget(self)

    def day(self, id: str | None, batch: int) -> int:
        days = self._days.get(id or "")
        return (days and days.at(batch)) or NEVER

    def apply(self, batch: int, items: Iterable[Item], closures: Iterable[int]) -> set[str]:
        """Take in one batch. Gives the ids of the items that it touched."""
        seen = [through(self.veil, i) for i in items if i["kind"] != "seal" and not hides(self.veil, i["id"])]
        changes = [(self._items.get(item["id"]), item) for item in seen]
        self._chains.relink(changes)
        touched: set[str] = set()
        for old, new in changes:
            self._items[new["id"]] = new
            touched.update(self._file(old, new))
        for day in closures:
            touched.update(self._counting_over(day))
        self._recount(batch, touched)
        return touched

    def _replay(self, cases: Iterable[str]) -> None:
        batches: defaultdict[int, list[Item]] = defaultdict(list)
        for case in cases:
            for batch, item in self._ledger.by_case[case]:
                batches[batch].append(item)
        closures = dict(self._ledger.closures.between(min(batches), self._ledger.last))
        for batch in sorted(batches.keys() | closures.keys()):
            self.apply(batch, batches.get(batch, ()), closures.get(batch, ()))

    def _file(self, old: Item | None, new: Item) -> list[str]:
        """Keep the docket in order. Gives what must be counted again because of this change alone."""
        id = new["id"]
        docket = self.dockets[case_of(id)]
        if new["kind"] == "entry":
            if old:
                del docket[bisect_left(docket, (old["filed"], id))]
            insort(docket, (new["filed"], id))
        elif old and new["kind"] == "case" and old["zone"] != new["zone"]:
            return [id, *(entry for _, entry in docket)]
        elif old and new["kind"] == "stay":
            return [id, *set(old["holds"]).symmetric_difference(new["holds"])]
        return [id]

    def _counting_over(self, day: int) -> Iterable[str]:
        for hole in holes_over(day):
            for id in self._indexes.counted_over.within(hole).get(self, ()):
                first, last = self._counted[id]
                if first <= day <= last:
                    yield id

    def _recount(self, batch: int, touched: set[str]) -> None:
        """Shallowest first, so that each item is counted once, after all its causes."""
        depth = self._chains.depth
        queue = [(depth.get(id, 0), id) for id in touched]
        heapify(queue)
        while queue:
            id = heappop(queue)[1]
            if self._count(batch, self._items[id]):
                for effect in self._chains.effects.get(id, ()):
                    if effect not in touched:
                        touched.add(effect)
                        heappush(queue, (depth[effect], effect))

    def _count(self, batch: int, item: Item) -> bool:
        """Whether its days moved."""
        id, kind = item["id"], item["kind"]
        if kind == "case":
            return False
        if kind == "stay":
            before = self._stayed.get(id)
            days = stayed_days(self.day(item["begins"], batch), self.day(item["ends"], batch))
            self._stayed[id] = NO_DAYS if item["struck"] else days
            return self._stayed[id] != before
        calendar = self._ledger.calendar(batch)
        if item["struck"]:
            day, counted = STRUCK, NO_DAYS
        elif kind == "entry":
            day, counted = filing_day(item, self._items[case_of(id)]["zone"], calendar)
        else:
            start = start_of(item, (self._days[anchor].values[-1] for anchor in item["from"]))
            stays = [self._stayed[c] for c in self._chains.causes.get(id, ()) if c in self._stayed]
            day, counted = due_day(item, start, stays, calendar)
        self._note_counted(id, counted)
        moved = self._days[id].set(batch, day)
        if moved and kind == "deadline":
            self.moves[case_of(id)].append((batch, id))
            self._indexes.ever_due.put(day, self, id)
        return moved

    def _note_counted(self, id: str, counted: Stretch) -> None:
        before, after = holes_of(self._counted.get(id, NO_DAYS)), holes_of(counted)
        self._counted[id] = counted
        for hole in before - after:
            self._indexes.counted_over.take(hole, self, id)
        for hole in after - before:
            self._indexes.counted_over.put(hole, self, id)

# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Every batch that was entered. All else is worked out from it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from registry.counting import Calendar, Stretch
from registry.forms import read_day
from registry.papers import Item, case_of, named_by, through
from registry.pigeonholes import holes_over, holes_tiling
from registry.strongroom import Receipts, Strongroom
from registry.timeline import NO_BATCH, Timeline

__all__ = ["Ledger", "Receipts"]
NO_CLOSURES = Calendar()


class Ledger:
    def __init__(self, path: Path) -> None:
        self.times: list[int] = []
        self.versions: dict[str, Timeline[Item]] = {}
        self.zones: dict[str, Timeline[str]] = {}
        self.by_case: defaultdict[str, set[str]] = defaultdict(set)
        self.receipts: Receipts = {}
        # These three serve for any moment. Readers check what they find.
        self.ever_named_by: defaultdict[str, set[str]] = defaultdict(set)
        self.ever_met_by: defaultdict[str, set[str]] = defaultdict(set)
        self.ever_held_by: defaultdict[str, set[str]] = defaultdict(set)
        self._calendars: Timeline[Calendar] = Timeline()
        self._closure_batches: defaultdict[int, list[int]] = defaultdict(list)  # by pigeonhole
        self._strongroom = Strongroom(path)

    def load(self) -> Iterator[list[Item]]:
        """Takes in the stored batches, and gives each one while it is the last."""
        for at, items, receipts in self._strongroom.batches():
            self._remember(at, items, receipts)
            yield items

    @property
    def last(self) -> int:
        return len(self.times)

    def batch_at(self, second: int) -> int:
        return bisect_right(self.times, second)

    def item(self, id: str, batch: int | None = None) -> Item | None:
        versions = self.versions.get(id)
        if versions is None:
            return None
        return versions.values[-1] if batch is None else versions.at(batch)

    def present(self, id: str) -> Item:
        return self.versions[id].values[-1]

    def zone(self, id: str, batch: int) -> str:
        return str(self.zones[case_of(id)].at(batch))

    def calendar(self, batch: int) -> Calendar:
        return self._calendars.at(batch) or NO_CLOSURES

    def next_closure(self, stretch: Stretch, batch: int) -> int:
        """The first later batch with a closure in or near the stretch."""
        if not self._calendars.batches or self._calendars.batches[-1] <= batch:
            return NO_BATCH
        lists = filter(None, map(self._closure_batches.get, holes_tiling(stretch)))
        return min((each[bisect_right(each, batch)] for each in lists if each[-1] > batch), default=NO_BATCH)

    def append(self, at: int, items: list[Item], receipts: Receipts) -> None:
        self._strongroom.deposit(self.last + 1, at, items, receipts)
        self._remember(at, items, receipts)

    def _remember(self, at: int, items: list[Item], receipts: Receipts) -> None:
        self.times.append(at)
        self.receipts.update(receipts)
        batch = self.last
        closures = {}
        for item in items:
            id = item["id"]
            self.versions.setdefault(id, Timeline()).insert(batch, item)
            if item["kind"] == "closure":
                closures[read_day(id)] = not item["struck"]
            elif item["kind"] == "case":
                self.zones.setdefault(id, Timeline()).insert(batch, item["zone"])
            else:
                self.by_case[case_of(id)].add(id)
                for index in self._indexes(item):
                    index.add(id)
        if closures:
            self._calendars.insert(batch, self.calendar(batch).amended(closures))
            for hole in {hole for day in closures for hole in holes_over(day)}:
                self._closure_batches[hole].append(batch)

    def _indexes(self, item: Item) -> Iterator[set[str]]:
        for named, _ in named_by(item):
            yield self.ever_named_by[named]
        if item.get("meets"):
            yield self.ever_met_by[item["meets"]]
        for held in item.get("holds", ()):
            yield self.ever_held_by[held]

    def erase(self, gone: set[str], naming: set[str]) -> dict[str, Timeline[Item]]:
        """On disk alone. Gives the histories that are left to the items that named what is gone."""
        amended: dict[str, Timeline[Item]] = {id: Timeline() for id in naming}
        texts: dict[tuple[int, str], Item | None] = {}
        for id in gone:
            texts.update({(batch, id): None for batch in self.versions[id].batches})
        for id in naming:
            for batch, item in self.versions[id].between(0, self.last):
                left = through(gone.__contains__, item)
                if not amended[id].insert(batch, left):
                    texts[batch, id] = None
                elif left != item:
                    texts[batch, id] = left
        self._strongroom.overwrite(texts)
        return amended

    def forget(self, gone: set[str], amended: dict[str, Timeline[Item]]) -> None:
        self.versions.update(amended)
        for id in gone:
            self.by_case[case_of(id)].discard(id)
            for item in self.versions.pop(id).values:
                for index in self._indexes(item):
                    index.discard(id)
        for id in gone:
            for table in (self.zones, self.by_case, self.ever_named_by, self.ever_met_by, self.ever_held_by):
                table.pop(id, None)

    def scour(self) -> None:
        self._strongroom.scour()

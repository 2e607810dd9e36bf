# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Every batch that was entered, on disk and in memory. All else is worked out from it."""

import json
import sqlite3
from bisect import bisect_right
from collections import defaultdict
from pathlib import Path

from registry.counting import Calendar
from registry.forms import read_day
from registry.papers import Item, case_of
from registry.timeline import Timeline

Receipts = dict[str, int]  # for each field of a card, the serial of the last amendment taken


class Ledger:
    def __init__(self, path: Path) -> None:
        self.times: list[int] = []
        self.versions: dict[str, Timeline[Item]] = {}
        self.by_case: defaultdict[str, list[tuple[int, Item]]] = defaultdict(list)
        self.closures: Timeline[dict[int, bool]] = Timeline()
        self.receipts: Receipts = {}
        # These two only grow, so that they serve for any moment. Readers check what they find.
        self.ever_met_by: defaultdict[str, set[str]] = defaultdict(set)
        self.ever_held_by: defaultdict[str, set[str]] = defaultdict(set)
        self._calendars: Timeline[Calendar] = Timeline()
        self._db = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("CREATE TABLE IF NOT EXISTS batch (number INTEGER PRIMARY KEY, at, items, receipts)")
        for at, items, receipts in self._db.execute("SELECT at, items, receipts FROM batch ORDER BY number"):
            self._remember(at, json.loads(items), json.loads(receipts))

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
        case = self.item(case_of(id), batch)
        assert case is not None
        return str(case["zone"])

    def calendar(self, batch: int) -> Calendar:
        return self._calendars.at(batch) or Calendar()

    def append(self, at: int, items: list[Item], receipts: Receipts) -> None:
        row = (self.last + 1, at, json.dumps(items), json.dumps(receipts))
        self._db.execute("INSERT INTO batch VALUES (?, ?, ?, ?)", row)
        self._remember(at, items, receipts)

    def _remember(self, at: int, items: list[Item], receipts: Receipts) -> None:
        self.times.append(at)
        self.receipts.update(receipts)
        batch = self.last
        closures = {}
        for item in items:
            id = item["id"]
            self.versions.setdefault(id, Timeline()).set(batch, item)
            if item["kind"] == "closure":
                closures[read_day(id)] = not item["struck"]
                continue
            self.by_case[case_of(id)].append((batch, item))
            if item.get("meets"):
                self.ever_met_by[item["meets"]].add(id)
            for held in item.get("holds", ()):
                self.ever_held_by[held].add(id)
        if closures:
            self.closures.set(batch, closures)
            self._calendars.set(batch, self.calendar(batch).amended(closures))

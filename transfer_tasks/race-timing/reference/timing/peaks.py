# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""The best places that runners have been shown in.

An era is a stretch of versions with the same guns. Each list has a ladder for each era, which follows
those who keep their time. What a runner had when they left a ladder is filed under their bib.
"""

import json
from collections import defaultdict
from collections.abc import Iterator

from timing.fields import Json, require
from timing.history import BIBS, EVERYONE, Change, History, Result, Snapshot
from timing.ladder import Ladder, Shelf
from timing.store import Store
from timing.traces import NOTHING, Trace, best_of, standing_still


def positions(snapshot: Snapshot, bib: int, result: Result | None) -> set[tuple[str, int]]:
    """The lists that have this runner, each with the key."""
    time = snapshot.time(result)
    if result is None or time is None:
        return set()
    return {(group, time * BIBS + bib) for group in (EVERYONE, result.group)}


def told(trace: Trace) -> Json | None:
    _, place, first, versions = trace
    return {"place": place, "first": first, "versions": versions} if versions else None


class Peaks:
    def __init__(self, store: Store, history: History) -> None:
        self._store, self._history, self._shelf = store, history, Shelf(store)

    def _era_of(self, version: int) -> int:
        return int(self._store.value("SELECT max(start) FROM eras WHERE start <= ?", version))

    def _eras(self, since: int, version: int) -> Iterator[tuple[int, int]]:
        sql = "SELECT start FROM eras WHERE start BETWEEN ? AND ? ORDER BY start"
        starts = [start for (start,) in self._store.rows(sql, self._era_of(since), version)]
        return zip(starts, [*(start - 1 for start in starts[1:]), version], strict=True)

    def _ladder(self, group: str, opening: Snapshot, version: int) -> Ladder:
        root, made = self._store.row(
            "SELECT node, version FROM ladders WHERE grp = ? AND version BETWEEN ? AND ?"
            " ORDER BY version DESC LIMIT 1",
            group,
            opening.version,
            version,
        ) or (None, opening.version)
        return Ladder(self._shelf, opening.ranking(group), root, standing_still(made, version))

    def _filed(self, bib: int, overall: bool, version: int) -> Trace:
        sql = "SELECT trace FROM peaks WHERE bib = ? AND overall = ? AND version <= ? ORDER BY version DESC"
        text = self._store.value(f"{sql} LIMIT 1", bib, overall, version)
        trace: Trace = json.loads(text) if text else NOTHING
        return trace

    def _file(self, group: str, bib: int, trace: Trace) -> None:
        store, overall = self._store, group == EVERYONE
        best = best_of([trace, self._filed(bib, overall, store.version)])
        store.run("INSERT INTO peaks VALUES (?, ?, ?, ?)", bib, overall, store.version, json.dumps(best))
        sql = "INSERT INTO claims VALUES (?, ?, ?3) ON CONFLICT DO UPDATE SET place = min(place, ?3)"
        store.run(sql, group, bib, trace[1])

    def record(self, changes: list[Change]) -> None:
        version = self._store.version
        if not changes or (era := self._era_of(version)) == version:
            return
        opening, now = self._history.at(era), self._history.at(version)
        lists: dict[str, tuple[list[int], dict[int, int]]] = defaultdict(lambda: ([], {}))
        for bib, former, result in changes:
            old, new = positions(now, bib, former), positions(now, bib, result)
            for group, key in old - new:
                lists[group][0].append(key)
            for group, key in new - old:
                lists[group][1][key] = now.ranking(group).place(key // BIBS)
        for group, (leaving, arriving) in lists.items():
            ladder = self._ladder(group, opening, version - 1)
            self._store.run(
                "INSERT INTO ladders VALUES (?, ?, ?)", group, version, ladder.advance(leaving, arriving)
            )
            for key, trace in ladder.departed.items():
                self._file(group, key % BIBS, trace)

    def peak(self, bib: int, asked: Snapshot) -> Json:
        require(asked.result(bib), "unknown")
        traces = {overall: [self._filed(bib, overall, asked.version)] for overall in (True, False)}
        debut = self._history.first_finish(bib)
        for start, end in self._eras(debut, asked.version) if debut and debut <= asked.version else ():
            opening, closing = self._history.at(start), self._history.at(end)
            for group, key in positions(closing, bib, closing.result(bib)):
                traces[group == EVERYONE].append(self._ladder(group, opening, end).trace_of(key))
        return {
            "version": asked.version,
            "overall": told(best_of(traces[True])),
            "in_group": told(best_of(traces[False])),
        }

    def claimants(self, group: str, place: int) -> Json:
        sql = "SELECT bib FROM claims INDEXED BY claims_by_place WHERE grp = ? AND place <= ?"
        bibs = {bib for (bib,) in self._store.run(sql, group, place)}
        for start, end in self._eras(0, self._store.version):
            bibs.update(
                key % BIBS for key in self._ladder(group, self._history.at(start), end).reached(place)
            )
        return {"version": self._store.version, "bibs": sorted(bibs)}

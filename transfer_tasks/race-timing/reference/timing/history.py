# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Results and rankings at every version.

A finisher is filed under their `stop`, which is their time plus their wave's gun, in one tree for each
wave. So a corrected gun moves a whole wave without touching its trees.
"""

import heapq
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from timing.fields import Json, Refused
from timing.forest import EMPTY, Forest
from timing.store import Store

BIBS = 2**20  # a key is `stop * BIBS + bib`
EVERYONE = ""  # the group of the overall list


class Result(NamedTuple):
    wave: str
    group: str
    status: str
    stop: int | None


Change = tuple[int, Result | None, Result | None]  # bib, before, after


class Ranking:
    """One list at one version: the waves' trees, each shifted by its gun."""

    def __init__(self, forest: Forest, trees: list[tuple[int, int]]) -> None:
        self._forest = forest
        self._trees = [(root, gun * BIBS) for root, gun in trees if root != EMPTY]

    def total(self) -> int:
        return sum(self._forest.size(root) for root, _ in self._trees)

    def _below(self, key: int) -> int:
        return sum(self._forest.count_below(root, key + shift) for root, shift in self._trees)

    def place(self, time: int) -> int:
        return 1 + self._below(time * BIBS)

    def _key_at(self, offset: int) -> int:
        low, high = 0, 2**64
        while offset and low < high:
            middle = (low + high) // 2
            if self._below(middle) >= offset:
                high = middle
            else:
                low = middle + 1
        return low

    def _shifted(self, root: int, shift: int, first: int) -> Iterator[int]:
        return (key - shift for key in self._forest.keys_from(root, first + shift))

    def keys_from(self, first: int) -> Iterator[int]:
        """As `time * BIBS + bib`."""
        return iter(heapq.merge(*(self._shifted(root, shift, first) for root, shift in self._trees)))

    def page(self, offset: int, limit: int) -> list[Json]:
        keys = self.keys_from(self._key_at(offset))
        rows: list[Json] = []
        for position, key in enumerate(islice(keys, limit), offset + 1):
            time, bib = divmod(key, BIBS)
            if not rows:
                place = self.place(time)
            elif time != rows[-1]["time"]:
                place = position
            rows.append({"bib": bib, "time": time, "place": place})
        return rows


class Snapshot:
    """The race at one version. It caches, so it serves one request."""

    def __init__(self, store: Store, forest: Forest, version: int) -> None:
        self._store, self._forest, self.version = store, forest, version
        self._rankings: dict[str, Ranking] = {}
        self.guns: dict[str, int] = dict(
            store.rows(
                "SELECT id, (SELECT gun FROM guns WHERE wave = id AND version <= ? ORDER BY version DESC"
                " LIMIT 1) AS gun FROM waves WHERE gun IS NOT NULL",
                version,
            )
        )

    def root(self, group: str, wave: str) -> int:
        sql = (
            "SELECT node FROM roots WHERE grp = ? AND wave = ? AND version <= ? ORDER BY version DESC LIMIT 1"
        )
        return self._store.value(sql, group, wave, self.version) or EMPTY

    def ranking(self, group: str) -> Ranking:
        if group not in self._rankings:
            trees = [(self.root(group, wave), gun) for wave, gun in self.guns.items()]
            self._rankings[group] = Ranking(self._forest, trees)
        return self._rankings[group]

    def result(self, bib: int) -> Result | None:
        row = self._store.row(
            "SELECT wave, grp, status, stop FROM results WHERE bib = ? AND version <= ?"
            " ORDER BY version DESC LIMIT 1",
            bib,
            self.version,
        )
        return Result(*row) if row and row[0] else None

    def time(self, result: Result | None) -> int | None:
        return None if result is None or result.stop is None else result.stop - self.guns[result.wave]

    def describe(self, bib: int) -> Json:
        result = self.result(bib)
        if result is None:
            raise Refused("unknown")
        time = self.time(result)
        return {
            "bib": bib,
            "status": result.status,
            "time": time,
            "place": None if time is None else self.ranking(EVERYONE).place(time),
            "group_place": None if time is None else self.ranking(result.group).place(time),
        }

    def _outcome(self, bib: int) -> tuple[str, int | None] | None:
        result = self.result(bib)
        return None if result is None else (result.status, self.time(result))

    def changed_since(self, earlier: "Snapshot") -> list[int]:
        sql = "SELECT bib FROM results INDEXED BY results_by_version WHERE version > ? AND version <= ?"
        suspects = {bib for (bib,) in self._store.run(sql, earlier.version, self.version)}
        for wave, gun in earlier.guns.items():
            if gun != self.guns[wave]:
                suspects.update(key % BIBS for key in self._forest.keys_from(self.root(EVERYONE, wave), 0))
        return sorted(bib for bib in suspects if self._outcome(bib) != earlier._outcome(bib))


class History:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._forest = Forest(store)

    def at(self, version: int) -> Snapshot:
        return Snapshot(self._store, self._forest, version)

    def first_finish(self, bib: int) -> int | None:
        sql = "SELECT version FROM results INDEXED BY finishes WHERE bib = ? AND stop IS NOT NULL"
        version: int | None = self._store.value(f"{sql} ORDER BY version LIMIT 1", bib)
        return version

    def record(self, results: dict[int, Result | None]) -> list[Change]:
        """File whichever of these results are new, under the version in progress."""
        now = self.at(self._store.version)
        roots: dict[tuple[str, str], int] = {}
        changes: list[Change] = []
        for bib, result in results.items():
            former = now.result(bib)
            if former == result:
                continue
            changes.append((bib, former, result))
            row = result or (None,) * len(Result._fields)
            self._store.run("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?)", bib, now.version, *row)
            for filed, change in ((former, self._forest.remove), (result, self._forest.add)):
                if filed is not None and filed.stop is not None:
                    for tree in ((EVERYONE, filed.wave), (filed.group, filed.wave)):
                        root = roots[tree] if tree in roots else now.root(*tree)
                        roots[tree] = change(root, filed.stop * BIBS + bib)
        for tree, root in roots.items():
            self._store.run("INSERT INTO roots VALUES (?, ?, ?, ?)", *tree, now.version, root)
        self._forest.save()
        return changes

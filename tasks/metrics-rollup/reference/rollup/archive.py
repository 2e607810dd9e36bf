"""Single samples from the seal onwards, and quarter hours between the floor and the seal."""

import sqlite3
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

from rollup.figures import QUARTER, VALUES, Entry, Figures, singly

WITHDRAWN = VALUES.stop  # ranks above every value
GRACE = 300
TABLES = """
CREATE TABLE IF NOT EXISTS series (
    id INTEGER PRIMARY KEY, name TEXT UNIQUE, raw INT, total INT,
    seal INT DEFAULT 0, floor INT DEFAULT 0, carry INT);
CREATE TABLE IF NOT EXISTS point (
    series INT, time INT, rev INT, rank INT, PRIMARY KEY (series, time)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS quarter (
    series INT, time INT, n, sum, min, max, first, last, rise, PRIMARY KEY (series, time)) WITHOUT ROWID;
"""
OFFER = """
INSERT INTO point VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET rev = excluded.rev, rank = excluded.rank
WHERE (excluded.rev, excluded.rank) > (point.rev, point.rank)
"""
STANDING = f"FROM point WHERE series = ? AND rank < {WITHDRAWN}"


class Series(NamedTuple):
    id: int
    name: str
    raw: int | None
    total: int | None
    seal: int
    floor: int
    carry: int | None  # the value of the last sealed sample


class Archive:
    def __init__(self, path: Path) -> None:
        self.sql = sqlite3.connect(path, check_same_thread=False)
        self.sql.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {TABLES} COMMIT;")

    def names(self) -> list[str]:
        return [name for (name,) in self.sql.execute("SELECT name FROM series ORDER BY name")]

    def find(self, name: str) -> Series | None:
        return next(map(Series._make, self.sql.execute("SELECT * FROM series WHERE name = ?", [name])), None)

    def absorb(self, name: str, entries: Iterable[Entry], now: int) -> dict[str, int]:
        tally = dict.fromkeys(("taken", "early", "late"), 0)
        known = self.find(name)
        number, seal = (known.id, known.seal) if known else (len(self.names()) + 1, 0)

        def admitted() -> Iterator[tuple[int, int, int, int]]:
            for time, value, rev in entries:
                verdict = "early" if time > now + GRACE else "late" if time < seal else "taken"
                tally[verdict] += 1
                if verdict == "taken":
                    yield number, time, rev, WITHDRAWN if value is None else value

        self.sql.executemany(OFFER, admitted())
        if tally["taken"] and not known:
            self.sql.execute("INSERT INTO series (id, name) VALUES (?, ?)", [number, name])
        return tally

    def _value_before(self, series: Series, time: int) -> int | None:
        query = f"SELECT rank {STANDING} AND time < ? ORDER BY time DESC LIMIT 1"
        row = self.sql.execute(query, [series.id, time]).fetchone()
        return series.carry if row is None else int(row[0])

    def _unsealed(self, series: Series, start: int, end: int) -> Iterator[tuple[int, Figures]]:
        query = f"SELECT time, rank {STANDING} AND time >= ? AND time < ? ORDER BY time"
        return singly(self.sql.execute(query, [series.id, start, end]), self._value_before(series, start))

    def between(self, series: Series, edges: list[int]) -> list[Figures]:
        """The figures from each edge to the next."""
        query = "SELECT * FROM quarter WHERE series = ? AND time >= ? AND time < ? ORDER BY time"
        sealed = (
            (row[1], Figures(*row[2:])) for row in self.sql.execute(query, [series.id, edges[0], edges[-1]])
        )
        windows = [Figures()] * (len(edges) - 1)
        for time, run in chain(sealed, self._unsealed(series, edges[0], edges[-1])):
            place = bisect_right(edges, time) - 1
            windows[place] = windows[place].then(run)
        return windows

    def set_policy(self, series: Series, raw: int, total: int | None) -> None:
        self.sql.execute("UPDATE series SET raw = ?, total = ? WHERE id = ?", [raw, total, series.id])

    def thin(self, series: Series, now: int) -> tuple[int, int]:
        """Move the seal and the floor, and say where they are."""
        seal, floor = (
            mark if age is None else max(mark, (now - age) // QUARTER * QUARTER)
            for mark, age in ((series.seal, series.raw), (series.floor, series.total))
        )
        for quarter, runs in groupby(self._unsealed(series, floor, seal), lambda run: run[0] // QUARTER):
            figures = reduce(Figures.then, (run for _, run in runs))
            self.sql.execute(
                "INSERT INTO quarter VALUES (?,?,?,?,?,?,?,?,?)", [series.id, quarter * QUARTER, *figures]
            )
        marks = [seal, floor, self._value_before(series, seal), series.id]
        self.sql.execute("UPDATE series SET seal = ?, floor = ?, carry = ? WHERE id = ?", marks)
        for table, limit in (("point", seal), ("quarter", floor)):
            self.sql.execute(f"DELETE FROM {table} WHERE series = ? AND time < ?", [series.id, limit])
        return seal, floor

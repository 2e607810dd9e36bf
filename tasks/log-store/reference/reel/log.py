"""One log, for the length of one request."""

import sqlite3
from collections.abc import Iterable
from typing import Any, NamedTuple

from reel.header import Answer, Refusal
from reel.shelf import Parcel, Shelf


class Item(NamedTuple):
    key: bytes | None
    value: bytes | None  # None in a deletion


class Log:
    def __init__(self, index: sqlite3.Connection, shelf: Shelf, name: str) -> None:
        found = index.execute("SELECT * FROM logs WHERE name = ?", (name,)).fetchone()
        if found is None:
            raise Refusal("no_log")
        self._index, self._shelf = index, shelf
        self.id: int = found["id"]
        self.start: int = found["start"]
        self.next: int = found["next"]
        self.horizon: int = found["horizon"]
        self.latest_at: int = found["latest_at"]

    def sql(self, statement: str, **values: object) -> sqlite3.Cursor:
        return self._index.execute(statement, {"log": self.id, **values})

    def value(self, query: str, **values: object) -> Any:
        return next((row[0] for row in self.sql(query, **values)), None)

    def stat(self) -> Answer:
        return dict(self.sql("SELECT start, next, count, stored FROM logs WHERE id = :log").fetchone())

    def check_range(self, offset: int) -> None:
        if offset > self.next:
            raise Refusal("out_of_range")
        if offset < self.start:
            raise Refusal("trimmed", start=self.start)

    def store(self, offset: int, at: int, item: Item) -> None:
        place = self._shelf.put(item.value) if item.value else (None, None)
        facts = (self.id, offset, item.key, at, item.value is None, len(item.value or b""), *place)
        self._index.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?)", facts)

    def append(self, items: Iterable[Item], expect: int | None, clock: int) -> Answer:
        if expect not in (None, self.next):
            raise Refusal("conflict", next=self.next)
        first, at = self.next, max(clock, self.latest_at)
        for item in items:
            self.store(self.next, at, item)
            self.next += 1
        self.sql("UPDATE logs SET next = :next, latest_at = :at WHERE id = :log", next=self.next, at=at)
        self.sql("REPLACE INTO moments VALUES (:log, :at, :next)", at=at, next=self.next)
        return {"first": first, "next": self.next}

    def read(self, origin: int, limit: int, budget: int | None, parcel: Parcel) -> Answer:
        self.check_range(origin)
        query = "SELECT * FROM records WHERE log = :log AND offset >= :origin ORDER BY offset LIMIT :limit"
        shown: list[Answer] = []
        for record in self.sql(query, origin=origin, limit=limit).fetchall():
            if shown and budget is not None and parcel.size + record["size"] > budget:
                break
            parcel.add(record["segment"], record["position"], record["size"])
            shown.append({field: record[field] for field in ("offset", "at", "size")})
            shown[-1].update(key=record["key"] and record["key"].decode(), delete=bool(record["deletion"]))
        return {"records": shown, "next": shown[-1]["offset"] + 1 if shown else self.next}

    def standing(self, group: str) -> int:
        mark = self.value("SELECT offset FROM marks WHERE log = :log AND name = :group", group=group)
        return self.start if mark is None else int(mark)

    def slowest_mark(self) -> int:
        lowest = self.value("SELECT min(offset) FROM marks WHERE log = :log")
        return self.next if lowest is None else int(lowest)

    def mark(self, group: str, offset: int, was: int | None) -> Answer:
        self.check_range(offset)
        standing = self.standing(group)
        if was is None:
            offset = max(offset, standing)
        elif was != standing:
            raise Refusal("conflict", offset=standing)
        self.sql("REPLACE INTO marks VALUES (:log, :group, :offset)", group=group, offset=offset)
        return {"offset": offset}

    def forget(self, group: str) -> Answer:
        if not self.sql("DELETE FROM marks WHERE log = :log AND name = :group", group=group).rowcount:
            raise Refusal("no_group")
        return {}

    def groups(self) -> Answer:
        marks = self.sql(
            """SELECT name, offset,
                (SELECT count(*) FROM records r WHERE r.log = :log AND r.offset >= m.offset)
            FROM marks m WHERE log = :log"""
        )
        return {"groups": {name: {"offset": offset, "lag": lag} for name, offset, lag in marks}}

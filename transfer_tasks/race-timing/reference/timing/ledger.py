# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Every ordinary write with its fate, and by subject what those that are not withdrawn have said."""

import json
from typing import NamedTuple

from timing.fields import Json, require
from timing.mentions import Mention, mentions_in
from timing.store import Store

COUNTS, LAPSED, WITHDRAWN = "counts", "lapsed", "withdrawn"
END = 2**62


class Word(NamedTuple):
    version: int
    fixed: int | None
    says: Json


class Link(NamedTuple):
    """A `behind` protest as it was lodged, whatever became of it."""

    subject: str
    version: int
    bib: int
    other: int


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store

    def append(self, op: str, body: Json) -> None:
        store, version = self._store, self._store.version
        store.run("INSERT INTO writes VALUES (?, ?, ?)", version, op, json.dumps(body))
        self._index(version, mentions_in(op, body), True)
        for form in body["protests"] if op == "protest" else ():
            if form["kind"] == "behind":
                link = Link(f"protest {form['id']}", version, form["bib"], form["other"])
                store.run("INSERT INTO links VALUES (?, ?, ?, ?)", *link)

    def _index(self, version: int, mentions: list[Mention], counts: bool) -> None:
        rows = ((*mention, version, counts) for mention in mentions)
        self._store.run_each("INSERT OR REPLACE INTO mentions VALUES (?, ?, ?, ?, ?, ?)", rows)

    def fate(self, version: int) -> str:
        require(self._store.row("SELECT 1 FROM writes WHERE version = ?", version), "unknown")
        return self._store.value("SELECT fate FROM fates WHERE version = ?", version) or COUNTS

    def set_fate(self, version: int, fate: str, mentions: list[Mention]) -> None:
        self._store.run("INSERT OR REPLACE INTO fates VALUES (?, ?)", version, fate)
        if fate == WITHDRAWN:
            rows = ((mention.subject, version) for mention in mentions)
            self._store.run_each("DELETE FROM mentions WHERE subject = ? AND version = ?", rows)
        else:
            self._index(version, mentions, fate == COUNTS)

    def write(self, version: int) -> tuple[str, Json]:
        op, body = self._store.row("SELECT op, body FROM writes WHERE version = ?", version)
        return op, json.loads(body)

    def mention(self, subject: str, version: int) -> Mention:
        sql = "SELECT subject, needs, says, fixed FROM mentions WHERE subject = ? AND version = ?"
        return Mention(*self._store.row(sql, subject, version))

    def _word(self, subject: str, before: int, order: str) -> Word | None:
        row = self._store.row(
            "SELECT version, fixed, says FROM mentions INDEXED BY words WHERE subject = ? AND version < ?"
            f" AND counts AND says IS NOT NULL ORDER BY version {order} LIMIT 1",
            subject,
            before,
        )
        return Word(row[0], row[1], json.loads(row[2])) if row else None

    def first_word(self, subject: str, before: int = END) -> Word | None:
        return self._word(subject, before, "ASC")

    def last_word(self, subject: str, before: int = END) -> Word | None:
        return self._word(subject, before, "DESC")

    def next_mention(self, subject: str, after: int, only_same: bool = False) -> int | None:
        source = "INDEXED BY needing_same WHERE needs = 'same' AND" if only_same else "WHERE"
        sql = f"SELECT version FROM mentions {source} subject = ? AND version > ? ORDER BY version LIMIT 1"
        version: int | None = self._store.value(sql, subject, after)
        return version

    def links(self, column: str, value: str | int) -> list[Link]:
        return [Link(*row) for row in self._store.rows(f"SELECT * FROM links WHERE {column} = ?", value)]

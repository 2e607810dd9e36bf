"""replica.db: the history of everything received, and the tables that follow from it."""

import json
import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from mirror.events import Event, Stop, is_event
from mirror.replay import redo
from mirror.shapes import Shapes
from plumbing import data_dir

# Where an entry of the history came from, which is also its order within one lsn.
FEED, DUMP, SNAPSHOT_START, SNAPSHOT_ROW = range(4)
BOOKKEEPING = """
CREATE TABLE _history (lsn INT, origin INT, tbl TEXT, key INT, target INT, op TEXT, body TEXT, live INT);
CREATE UNIQUE INDEX _one_event_an_lsn ON _history (lsn) WHERE origin = 0;
CREATE UNIQUE INDEX _by_key ON _history (tbl, key, lsn, origin);
CREATE INDEX _by_target ON _history (tbl, target) WHERE target NOT NULL;
CREATE INDEX _dormant ON _history (live) WHERE NOT live;
CREATE TABLE _tracked (tbl TEXT PRIMARY KEY, columns TEXT, built INT);
CREATE TABLE _spoiled (body TEXT PRIMARY KEY);
CREATE TABLE _notes (topic TEXT PRIMARY KEY, note)"""


class Replica:
    def __init__(self) -> None:
        path = data_dir() / "replica.db"
        if not path.exists():
            self._found(str(path))
        self.db = sqlite3.connect(path, timeout=600, isolation_level=None)

    @staticmethod
    def _found(path: str) -> None:
        """Built aside and linked into place, so that nobody meets half a database."""
        aside = f"{path}.{os.urandom(6).hex()}"
        fresh = sqlite3.connect(aside)
        fresh.executescript(f"BEGIN; {BOOKKEEPING}; COMMIT; PRAGMA journal_mode = WAL")
        fresh.close()
        with suppress(FileExistsError):
            os.link(aside, path)
        os.unlink(aside)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """One transaction, at whose end the tables are brought up to date."""
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield
            self._settle()

    def __getitem__(self, topic: str) -> Any:
        return self.db.execute("SELECT max(note) FROM _notes WHERE topic = ?", (topic,)).fetchone()[0]

    def __setitem__(self, topic: str, note: str | float) -> None:
        self.db.execute("REPLACE INTO _notes VALUES (?, ?)", (topic, note))

    def tracked(self) -> dict[str, dict[str, str]]:
        return {
            table: json.loads(columns)
            for table, columns in self.db.execute("SELECT tbl, columns FROM _tracked")
        }

    def track(self, table: str, columns: dict[str, str]) -> None:
        self.db.execute("INSERT OR IGNORE INTO _tracked VALUES (?, ?, 0)", (table, json.dumps(columns)))
        if list(self.tracked()[table].items()) != list(columns.items()):
            raise Stop(f"{table} is tracked with other columns")

    def remember(self, origin: int, event: Event) -> bool:
        op = event["op"]
        key, target = (
            None if op in ("clear", "alter") else event["key"],
            event["to"] if op == "move" else None,
        )
        entry = (event["lsn"], origin, event["table"], key, target, op, json.dumps(event, sort_keys=True))
        return (
            self.db.execute("INSERT OR IGNORE INTO _history VALUES (?, ?, ?, ?, ?, ?, ?, 0)", entry).rowcount
            > 0
        )

    def receive(self, event: Any) -> str:
        if not is_event(event):
            return "rejected"
        if self.remember(FEED, event):
            return "new"
        [(first,)] = self.db.execute(
            "SELECT body FROM _history WHERE lsn = ? AND origin = 0", (event["lsn"],)
        )
        return "repeated" if first == json.dumps(event, sort_keys=True) else "rejected"

    def receive_page(self, events: list[Any]) -> int:
        verdicts = [self.receive(event) for event in events]
        for event, verdict in zip(events, verdicts, strict=True):
            if verdict == "rejected":
                self.db.execute(
                    "INSERT OR IGNORE INTO _spoiled VALUES (?)", (json.dumps(event, sort_keys=True),)
                )
        return verdicts.count("new")

    def status(self) -> dict[str, int]:
        counts = self.db.execute(
            f"""SELECT count(*), count(*) FILTER (WHERE NOT live AND lsn > coalesce(covered, 0)),
                (SELECT count(*) FROM _spoiled)
            FROM _history LEFT JOIN (
                SELECT tbl, max(lsn) AS covered FROM _history WHERE origin = {SNAPSHOT_START} GROUP BY tbl
            ) USING (tbl) WHERE origin = {FEED}"""
        )
        return dict(zip(("events", "waiting", "spoiled"), counts.fetchone(), strict=True))

    def _shapes(self, table: str, columns: dict[str, str]) -> Shapes:
        alters = self.db.execute(
            "SELECT body FROM _history WHERE tbl = ? AND key IS NULL AND op = 'alter'", (table,)
        )
        return Shapes(table, columns, [json.loads(body) for (body,) in alters])

    def _settle(self) -> None:
        shapes = {table: self._shapes(table, columns) for table, columns in self.tracked().items()}
        stale: dict[str, set[int | None]] = defaultdict(set)
        for table, built in self.db.execute("SELECT tbl, built FROM _tracked").fetchall():
            if built < len(shapes[table].schemas):
                for statement in shapes[table].definitions():
                    self.db.execute(statement)
                self.db.execute(
                    "UPDATE _tracked SET built = ? WHERE tbl = ?", (len(shapes[table].schemas), table)
                )
                stale[table].add(None)
        ready = []
        for entry, table, key, body in self.db.execute(
            "SELECT rowid, tbl, key, body FROM _history WHERE NOT live"
        ):
            event = json.loads(body)
            if table in shapes and event.get("schema", 1) <= len(shapes[table].schemas):
                ready.append((entry, key, event))
        members = Counter(event.get("txn") for _, _, event in ready)
        for entry, key, event in ready:
            if members[event.get("txn")] >= event.get("of", 1):
                self.db.execute("UPDATE _history SET live = 1 WHERE rowid = ?", (entry,))
                stale[event["table"]].add(key)
        for table, keys in stale.items():
            redo(self.db, shapes[table], keys)

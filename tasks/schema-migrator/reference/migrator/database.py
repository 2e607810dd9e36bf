"""The target database, its lease, and transactions that only the lease's holder can commit."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from migrator import Halt, Report
from plumbing import now

OUR_TABLES = (
    "_mig_lease (only INTEGER PRIMARY KEY, run TEXT, host TEXT, until INTEGER)",
    "_mig_history (version INTEGER PRIMARY KEY, entry TEXT)",
    "_mig_seen (id INTEGER PRIMARY KEY)",
)


def seconds() -> int:
    return int(now().timestamp())


def connect(path: str) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=600, isolation_level=None)
    db.execute("PRAGMA foreign_keys = OFF")
    return db


def has_table(db: sqlite3.Connection, table: str) -> bool:
    return bool(db.execute("SELECT 1 FROM pragma_table_info(?)", (table,)).fetchall())


def live_lease(db: sqlite3.Connection) -> Report | None:
    if has_table(db, "_mig_lease"):
        for host, until in db.execute("SELECT host, until FROM _mig_lease").fetchall():
            if until > seconds():
                return {"host": host, "until": until}
    return None


def unlock(db: sqlite3.Connection, host: str) -> None:
    statement = "DELETE FROM _mig_lease WHERE host = ? AND until > ?"
    if not (has_table(db, "_mig_lease") and db.execute(statement, (host, seconds())).rowcount):
        raise Halt("not_holder", {})


class Lease:
    def __init__(self, db: sqlite3.Connection, host: str, ttl: int) -> None:
        self.db, self._host, self._ttl = db, host, ttl
        self._run = os.urandom(16).hex()  # a host name does not tell two runs apart

    def __enter__(self) -> "Lease":
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            for table in OUR_TABLES:
                self.db.execute(f"CREATE TABLE IF NOT EXISTS {table}")
            if holder := live_lease(self.db):
                raise Halt("locked", holder)
            self._extend()
        return self

    def __exit__(self, *_: object) -> None:
        self.db.execute("DELETE FROM _mig_lease WHERE run = ?", (self._run,))

    def _extend(self) -> None:
        terms = self._run, self._host, seconds() + self._ttl
        self.db.execute("REPLACE INTO _mig_lease VALUES (1, ?, ?, ?)", terms)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            if self.db.execute("SELECT run FROM _mig_lease").fetchall() != [(self._run,)]:
                raise Halt("lease_lost", {})
            yield
            self._extend()

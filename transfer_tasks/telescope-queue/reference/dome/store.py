# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""The queue's database. The plan is not in it: that is worked out again after a start."""

import sqlite3
from pathlib import Path

TABLES = """
CREATE TABLE IF NOT EXISTS counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS instruments (name TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS mountings (
    instrument TEXT, since INTEGER, telescope TEXT, PRIMARY KEY (instrument, since));
CREATE TABLE IF NOT EXISTS closures (id TEXT PRIMARY KEY, instrument TEXT, starts INTEGER, ends INTEGER);
CREATE INDEX IF NOT EXISTS closures_to_come ON closures (ends);
CREATE TABLE IF NOT EXISTS entries (
    id TEXT PRIMARY KEY, live INTEGER, on_loan INTEGER, due INTEGER, owner TEXT, body TEXT);
CREATE INDEX IF NOT EXISTS entries_live ON entries (owner) WHERE live;
CREATE INDEX IF NOT EXISTS entries_on_loan ON entries (id) WHERE on_loan;
CREATE INDEX IF NOT EXISTS entries_due ON entries (due) WHERE due IS NOT NULL;
CREATE TABLE IF NOT EXISTS open_exposures (
    instrument TEXT, slot INTEGER, request TEXT, boot INTEGER, ticket INTEGER,
    PRIMARY KEY (instrument, slot));
CREATE TABLE IF NOT EXISTS frames (
    instrument TEXT, slot INTEGER, request TEXT, loan INTEGER, PRIMARY KEY (instrument, slot));
CREATE TABLE IF NOT EXISTS doomed (instrument TEXT, slot INTEGER, PRIMARY KEY (instrument, slot));
CREATE TABLE IF NOT EXISTS untold (guest TEXT, loan INTEGER, slot INTEGER, PRIMARY KEY (guest, loan, slot));
CREATE TABLE IF NOT EXISTS programmes (id TEXT PRIMARY KEY, seal TEXT);
CREATE TABLE IF NOT EXISTS revoked (path TEXT PRIMARY KEY, since INTEGER);
CREATE TABLE IF NOT EXISTS spent (path TEXT PRIMARY KEY, exposures INTEGER);
"""


def open_database(folder: Path) -> sqlite3.Connection:
    database = sqlite3.connect(folder / "queue.sqlite", check_same_thread=False)
    database.executescript(f"PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; BEGIN; {TABLES} COMMIT;")
    return database


class Counter:
    """A number that is kept with whatever else the current transaction writes."""

    def __init__(self, database: sqlite3.Connection, name: str) -> None:
        self._database = database
        self._name = name
        row = database.execute("SELECT value FROM counters WHERE name = ?", (name,)).fetchone()
        self.value: int = row[0] if row else 0

    def raise_to(self, value: int) -> int:
        if value > self.value:
            self.value = value
            self._database.execute("REPLACE INTO counters VALUES (?, ?)", (self._name, value))
        return self.value

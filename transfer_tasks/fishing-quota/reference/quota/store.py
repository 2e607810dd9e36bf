# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""The database that all processes of one office share."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from plumbing import data_dir

SCHEMA = """
CREATE TABLE stocks (id TEXT PRIMARY KEY, length INTEGER, carry INTEGER, rules TEXT DEFAULT '[]');
CREATE TABLE holders (id TEXT PRIMARY KEY, periods TEXT DEFAULT '[]');
CREATE TABLE entries (id TEXT PRIMARY KEY, terms TEXT, voided INTEGER DEFAULT 0) WITHOUT ROWID;
CREATE TABLE answers (key TEXT PRIMARY KEY, request TEXT, answer TEXT);

CREATE TABLE named (
    holder TEXT, hour INTEGER, stock TEXT, figure TEXT, kg INTEGER,
    PRIMARY KEY (holder, hour, stock, figure)
) WITHOUT ROWID;
CREATE TABLE pages (
    account TEXT, level INTEGER, number INTEGER, spans TEXT,
    PRIMARY KEY (account, level, number)
);
CREATE TABLE crests (
    account TEXT, level INTEGER, number INTEGER, parts TEXT,
    PRIMARY KEY (account, level, number)
);
CREATE TABLE seasons (
    stock TEXT, season INTEGER, holder TEXT, granted INTEGER, traded INTEGER, landed INTEGER,
    filed_traded INTEGER DEFAULT 0, filed_landed INTEGER DEFAULT 0,
    PRIMARY KEY (stock, season, holder)
) WITHOUT ROWID;
CREATE INDEX unfiled ON seasons (stock, season) WHERE traded != filed_traded OR landed != filed_landed;

CREATE TABLE deals (arrival INTEGER PRIMARY KEY, id TEXT UNIQUE, transfers TEXT, state TEXT);
CREATE INDEX waiting ON deals (arrival) WHERE state = 'waiting';

CREATE TABLE login (session INTEGER, first_count INTEGER, sent TEXT);
INSERT INTO login VALUES (NULL, NULL, NULL);
CREATE TABLE sheets (stock TEXT, season INTEGER, lines INTEGER, PRIMARY KEY (stock, season)) WITHOUT ROWID;

CREATE TABLE catches (
    source TEXT, reference TEXT, holder TEXT, stock TEXT, hour INTEGER, kg INTEGER, booked INTEGER,
    PRIMARY KEY (source, reference)
) WITHOUT ROWID;
CREATE INDEX parked_by_holder ON catches (holder) WHERE NOT booked;
CREATE INDEX parked_by_stock ON catches (stock) WHERE NOT booked;
CREATE TABLE slips (key TEXT PRIMARY KEY, checksum INTEGER, slip TEXT) WITHOUT ROWID;
CREATE TABLE tickets (ticket TEXT PRIMARY KEY, slip TEXT) WITHOUT ROWID;

CREATE TABLE tally (position INTEGER, token TEXT, taken_over INTEGER);
INSERT INTO tally VALUES (0, '', 0);
PRAGMA user_version = 1
"""


class Store:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._db = sqlite3.connect(
            data_dir() / "quota.db", timeout=300, isolation_level=None, check_same_thread=False
        )
        self._use_write_ahead_log()
        with self.transaction() as db:
            if db.execute("PRAGMA user_version").fetchone() == (0,):
                for statement in SCHEMA.split(";"):
                    db.execute(statement)

    def _use_write_ahead_log(self) -> None:
        # SQLite does not wait for the lock that this switch needs.
        while True:
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                if "locked" not in str(error):
                    raise
                time.sleep(0.01)
        self._db.execute("PRAGMA synchronous = NORMAL")

    @contextmanager
    def transaction(self, writing: bool = True) -> Iterator[sqlite3.Connection]:
        with self._lock:
            self._db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            try:
                yield self._db
                self._db.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")

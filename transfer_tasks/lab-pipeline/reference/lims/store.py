# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""The database. A *moment* is one integer that orders entries: the second, then a rank within it."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from plumbing import data_dir

RANK_BITS = 31
FIRST_DESK_RANK = 1 << 30  # the ranks below it are the bench book's
DAWN = -1
DUSK = (1 << 63) - 1

TABLES = """
CREATE TABLE labware (id TEXT PRIMARY KEY, sort TEXT, form TEXT, height INT, width INT) WITHOUT ROWID;
CREATE TABLE assays (id TEXT PRIMARY KEY, cutoff INT, tolerance INT DEFAULT 0, parts INT) WITHOUT ROWID;
CREATE INDEX assays_limited ON assays (id) WHERE parts IS NOT NULL;
CREATE TABLE entries (rank INTEGER PRIMARY KEY, id TEXT UNIQUE, first_sent TEXT, body TEXT, second INT);
CREATE TABLE book_steps (moment INTEGER PRIMARY KEY, body TEXT);

CREATE TABLE contacts (target TEXT, moment INT, source TEXT, way INT,
    PRIMARY KEY (target, moment, source)) WITHOUT ROWID;
CREATE INDEX contacts_outward ON contacts (source, moment);
CREATE TABLE additions (vessel TEXT, moment INT, sample TEXT, lot TEXT,
    PRIMARY KEY (vessel, moment)) WITHOUT ROWID;
CREATE INDEX doses ON additions (lot, moment) WHERE lot IS NOT NULL;
CREATE INDEX fills ON additions (sample) WHERE sample IS NOT NULL;
CREATE TABLE washes (vessel TEXT, moment INT, PRIMARY KEY (vessel, moment)) WITHOUT ROWID;
CREATE TABLE movements (vessel TEXT, moment INT, ul INT, PRIMARY KEY (vessel, moment)) WITHOUT ROWID;
CREATE TABLE subtotals (vessel TEXT, shift INT, block INT, ul INT,
    PRIMARY KEY (vessel, shift, block)) WITHOUT ROWID;
CREATE TABLE balances (vessel TEXT PRIMARY KEY, washed INT, ul INT) WITHOUT ROWID;

CREATE TABLE recalls (id TEXT PRIMARY KEY, lot TEXT, start INT, stop INT, strength INT) WITHOUT ROWID;
CREATE INDEX recalls_by_strength ON recalls (strength);
CREATE TABLE recalled_spans (lot TEXT, middle INT, strength INT, recalls INT,
    PRIMARY KEY (lot, middle, strength)) WITHOUT ROWID;

CREATE TABLE readings (id TEXT PRIMARY KEY, vessel TEXT, moment INT, assay TEXT, control INT, value INT,
    spoiled INT DEFAULT 0, finding TEXT, uncleared INT) WITHOUT ROWID;
CREATE INDEX readings_by_place ON readings (vessel, moment);
CREATE INDEX readings_by_moment ON readings (moment);
CREATE INDEX readings_by_assay ON readings (assay, control);
CREATE INDEX readings_spoiled ON readings (id) WHERE spoiled;
CREATE TABLE members (reading TEXT, sample TEXT, assay TEXT, faint INT DEFAULT 0,
    PRIMARY KEY (reading, sample)) WITHOUT ROWID;
CREATE INDEX members_by_sample ON members (sample, assay);
CREATE TABLE calls (sample TEXT, assay TEXT, call TEXT, PRIMARY KEY (sample, assay)) WITHOUT ROWID;
CREATE INDEX calls_to_redo ON calls (sample) WHERE call = 'redo';
CREATE TABLE exports (digest TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE reports (sample TEXT PRIMARY KEY, due INT, outdated INT DEFAULT 0, attempts INT DEFAULT 0,
    holder INT, lease_end REAL DEFAULT 0, offer INT, offer_seal TEXT, offer_calls TEXT,
    taken_seal TEXT, taken_calls TEXT DEFAULT '{}', behind INT DEFAULT 0) WITHOUT ROWID;
CREATE INDEX reports_behind ON reports (sample) WHERE behind;
CREATE INDEX reports_due ON reports (sample) WHERE due;
CREATE INDEX reports_outdated ON reports (sample) WHERE outdated;
PRAGMA user_version = 1
"""


def moment_of(second: int, rank: int = 0) -> int:
    return second << RANK_BITS | rank


def second_of(moment: int) -> int:
    return moment >> RANK_BITS


class Store:
    def __init__(self) -> None:
        self._link = sqlite3.connect(data_dir() / "journal.db", timeout=3600, isolation_level=None)
        self.run = self._link.execute
        self.run_many = self._link.executemany
        if not self.value("PRAGMA user_version"):
            self._create()
        self.run("PRAGMA synchronous = NORMAL")

    def _create(self) -> None:
        while True:
            try:
                self.run("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                # Changing the journal mode does not wait for a lock as other statements do.
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
                time.sleep(0.02)
        with self.transaction(writes=True):
            if not self.value("PRAGMA user_version"):
                for statement in TABLES.split(";"):
                    self.run(statement)

    def row(self, query: str, *arguments: object) -> Any:
        return self.run(query, arguments).fetchone()

    def rows(self, query: str, *arguments: object) -> list[Any]:
        return self.run(query, arguments).fetchall()

    def value(self, query: str, *arguments: object) -> Any:
        found = self.run(query, arguments).fetchone()
        return found[0] if found else None

    def column(self, query: str, *arguments: object) -> list[Any]:
        return [found[0] for found in self.run(query, arguments)]

    @contextmanager
    def transaction(self, writes: bool) -> Iterator[None]:
        self.run("BEGIN IMMEDIATE" if writes else "BEGIN")
        try:
            yield
        except BaseException:
            self._link.rollback()
            raise
        self.run("COMMIT")

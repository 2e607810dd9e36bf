# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""The SQLite file. With a write-ahead log, questions and changes never wait for each other."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hustings.refusal import Refusal

FOREVER = 2**31 - 1

# A row with `born` and `died` belongs to the revisions from `born` up to, but not including, `died`.
# A deed is `omitted` while its strike is worked out, and `struck` as well once that has happened.
SCHEMA = """
CREATE TABLE contests (
    id INTEGER PRIMARY KEY, name TEXT UNIQUE, seats INT, candidates TEXT,
    newest INT DEFAULT 0, shelved INT DEFAULT 0, arrivals INT DEFAULT 0, settled INT);
CREATE TABLE revisions (
    contest INT, number INT, withdrawn TEXT, papers INT, churn INT,
    PRIMARY KEY (contest, number)) WITHOUT ROWID;
CREATE TABLE papers (contest INT, box TEXT, serial INT, born INT, died INT, marks TEXT);
CREATE INDEX by_serial ON papers (contest, box, serial, died);
CREATE INDEX by_birth ON papers (contest, born, box);
CREATE INDEX by_death ON papers (contest, died, box);
CREATE INDEX in_doubt ON papers (contest, died) WHERE instr(marks, '|');
CREATE TABLE sizes (
    contest INT, box TEXT, born INT, died INT, papers INT,
    PRIMARY KEY (contest, box, died)) WITHOUT ROWID;
CREATE TABLE labels (contest INT, label TEXT, revision INT, PRIMARY KEY (contest, label)) WITHOUT ROWID;
CREATE TABLE results (contest INT, revision INT, result BLOB, PRIMARY KEY (contest, revision));
CREATE TABLE petitions (id INTEGER PRIMARY KEY, contest INT, name TEXT, base INT, UNIQUE (contest, name));
CREATE TABLE findings (
    petition INT, box TEXT, serial INT, marks TEXT, was TEXT,
    PRIMARY KEY (petition, box, serial)) WITHOUT ROWID;
CREATE TABLE bookmarks (
    contest INT, box TEXT, length INT, crc INT, above TEXT, PRIMARY KEY (contest, box)) WITHOUT ROWID;
CREATE TABLE deeds (
    id INTEGER PRIMARY KEY, contest INT, kind TEXT, candidate TEXT, revision INT, made INT,
    omitted INT DEFAULT 0, struck INT DEFAULT 0, clashes INT DEFAULT 0);
CREATE INDEX by_revision ON deeds (contest, revision);
CREATE INDEX struck_deeds ON deeds (contest, revision) WHERE struck;
CREATE INDEX standing_deeds ON deeds (contest) WHERE candidate NOT NULL;
CREATE TABLE mentions (
    contest INT, box TEXT, serial INT, deed INT, marks TEXT, was TEXT, clash INT,
    PRIMARY KEY (contest, box, serial, deed)) WITHOUT ROWID;
CREATE INDEX by_deed ON mentions (deed);
CREATE INDEX by_box ON mentions (contest, box, deed);
CREATE TABLE scans (contest INT, box TEXT, deed INT, PRIMARY KEY (contest, box, deed)) WITHOUT ROWID;
CREATE INDEX scans_by_deed ON scans (deed);
CREATE TABLE touches (
    contest INT, box TEXT, revision INT, PRIMARY KEY (contest, box, revision)) WITHOUT ROWID;
CREATE TABLE promised (contest TEXT, effects TEXT);
CREATE TABLE promised_papers (box TEXT, serial INT, marks TEXT, was TEXT)
"""


def in_folder(*parts: str) -> str:
    return os.path.join(os.environ.get("DATA_DIR", "data"), *parts)


class Database:
    def __init__(self) -> None:
        self._connection: sqlite3.Connection | None = None

    def _connect(self, path: str) -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=600, isolation_level=None)
        quoted = in_folder().replace("'", "''")
        connection.execute(f"PRAGMA temp_store_directory = '{quoted}'")
        return connection

    @property
    def connection(self) -> sqlite3.Connection:
        if self._connection is None:
            if not os.path.exists(in_folder("count.db")):
                raise Refusal("unknown")
            self._connection = self._connect(in_folder("count.db"))
        return self._connection

    def _create(self) -> None:
        """Build the file aside, so that no question ever meets half a schema."""
        draft = in_folder("count.draft")
        if os.path.exists(draft):
            os.remove(draft)
        connection = self._connect(draft)
        connection.executescript(f"PRAGMA journal_mode = OFF; BEGIN; {SCHEMA}; COMMIT")
        connection.execute("PRAGMA journal_mode = WAL")
        connection.close()
        os.rename(draft, in_folder("count.db"))

    def run(self, statement: str, *values: object) -> sqlite3.Cursor:
        return self.connection.execute(statement, values)

    def row(self, statement: str, *values: object) -> Any:
        return self.run(statement, *values).fetchone()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.run("BEGIN")
        try:
            yield
        except BaseException:
            self.connection.rollback()
            raise
        self.run("COMMIT")

    @contextmanager
    def turn_to_write(self) -> Iterator[None]:
        """One change at a time, for as many transactions and files as it needs."""
        os.makedirs(in_folder(), exist_ok=True)
        lock = os.open(in_folder(), os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not os.path.exists(in_folder("count.db")):
                self._create()
            yield
        finally:
            os.close(lock)

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()

# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""The database that all copies of the service and all runs share, and the runs' vault beside the board."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue

Db = sqlite3.Connection

TABLES = """
CREATE TABLE filed (kind TEXT, id TEXT, content TEXT, PRIMARY KEY (kind, id)) WITHOUT ROWID;
CREATE TABLE airports (id TEXT PRIMARY KEY, zone TEXT, closes INT, opens INT);
CREATE TABLE members (id TEXT PRIMARY KEY, base TEXT);
CREATE TABLE legs (
    id TEXT PRIMARY KEY, trip TEXT, aircraft TEXT, origin TEXT, destination TEXT,
    planned INT, block INT, delay INT, departs INT
) WITHOUT ROWID;
CREATE INDEX legs_of_aircraft ON legs (aircraft, planned, id);
CREATE INDEX legs_of_trip ON legs (trip, planned, id);
CREATE INDEX legs_in_order ON legs (planned, id);
CREATE TABLE seats (
    crew TEXT, planned INT, leg TEXT, body TEXT, stay TEXT, nights INT, broken TEXT, unsound INT,
    PRIMARY KEY (crew, planned, leg)
) WITHOUT ROWID;
CREATE INDEX seats_on_leg ON seats (leg);
CREATE INDEX seats_in_breach ON seats (crew, leg, broken) WHERE broken != '';
CREATE INDEX seats_unsound ON seats (crew, planned, leg) WHERE unsound;
CREATE TABLE former_shares (crew TEXT, trip TEXT, legs TEXT, PRIMARY KEY (crew, trip));
CREATE TABLE offers (id TEXT PRIMARY KEY, crew TEXT, gives TEXT, wants TEXT, expires INT, status TEXT);
CREATE INDEX open_offers ON offers (crew) WHERE status = 'open';
CREATE TABLE receipts (ticket TEXT PRIMARY KEY, request TEXT, status INT, answer TEXT);
CREATE TABLE unsealed (deed TEXT);
CREATE TABLE last_intake (built_on TEXT, shares TEXT);
"""
VAULT_TABLES = "CREATE TABLE board_states (role TEXT PRIMARY KEY, shares TEXT);"
SHARED_TABLES = """
CREATE TABLE journal (place INTEGER PRIMARY KEY, id TEXT, moment INT, ticket TEXT, built_on TEXT, deeds TEXT);
PRAGMA user_version = 1;
"""


@contextmanager
def exclusively(lock_file: Path) -> Iterator[None]:
    descriptor = os.open(lock_file, os.O_RDONLY | os.O_CREAT, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def open_vault(folder: Path) -> Db:
    """Only for the holder of the board's lock. Changes begin a transaction, which `with` commits."""
    vault = sqlite3.connect(folder / "crewing.vault")
    if vault.execute("PRAGMA user_version").fetchone() == (0,):
        vault.executescript(f"BEGIN; {VAULT_TABLES} {SHARED_TABLES} COMMIT;")
    return vault


class Store:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "crewing.sqlite"
        self._idle: SimpleQueue[Db] = SimpleQueue()
        # Switching to WAL does not wait for others as a transaction does, so starters take turns.
        with exclusively(folder / "crewing.start"):
            db = self._connect()
            if db.execute("PRAGMA user_version").fetchone() == (0,):
                db.executescript(
                    f"PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; {TABLES} {SHARED_TABLES} COMMIT;"
                )
        self._idle.put(db)

    def _connect(self) -> Db:
        db = sqlite3.connect(self._file, timeout=55, isolation_level=None, check_same_thread=False)
        db.execute("PRAGMA synchronous = NORMAL")
        return db

    @contextmanager
    def session(self, writing: bool) -> Iterator[Db]:
        try:
            db = self._idle.get_nowait()
        except Empty:
            db = self._connect()
        try:
            db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield db
            db.commit()
        finally:
            db.rollback()
            self._idle.put(db)

"""The tables, and the one connection that all threads take turns at."""

import sqlite3
import threading
from pathlib import Path

TABLES = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
BEGIN;
CREATE TABLE IF NOT EXISTS lists (list TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS members (
    list TEXT, address TEXT, mode TEXT DEFAULT 'each', suspended INT DEFAULT 0, PRIMARY KEY (list, address));
CREATE TABLE IF NOT EXISTS posts (
    list TEXT, number INT, identity TEXT, author TEXT, subject TEXT, id TEXT, candidates TEXT, sha256 TEXT,
    raw BLOB, PRIMARY KEY (list, number), UNIQUE (list, identity));
-- A parcel is one mail for the relay: a single copy, or with a label a digest.
CREATE TABLE IF NOT EXISTS parcels (
    ticket TEXT UNIQUE, list TEXT, address TEXT, label TEXT, state TEXT DEFAULT 'queued',
    offered INT DEFAULT 0, wanted INT DEFAULT 1, pardoned INT DEFAULT 0,
    put_off INT DEFAULT 0, due REAL DEFAULT 0, struck REAL);
-- A copy has a state of its own only while it is in no parcel.
CREATE TABLE IF NOT EXISTS copies (list TEXT, number INT, address TEXT, message TEXT, ticket TEXT, own TEXT);
CREATE INDEX IF NOT EXISTS copies_by_reader ON copies (address, message);
CREATE INDEX IF NOT EXISTS copies_by_ticket ON copies (ticket);
CREATE VIEW IF NOT EXISTS tracked AS
    SELECT c.*, coalesce(p.state, c.own) AS state FROM copies c LEFT JOIN parcels p USING (ticket);
CREATE TABLE IF NOT EXISTS cuts (list TEXT, label TEXT, digests INT, PRIMARY KEY (list, label));
COMMIT;
"""
Db = sqlite3.Connection


class Refusal(Exception):
    def __init__(self, code: int, detail: object = None) -> None:
        self.code, self.detail = code, detail


class Ledger:
    """`with ledger as db` is one transaction."""

    def __init__(self, path: Path) -> None:
        self._turn = threading.Lock()
        self._db = sqlite3.connect(path, check_same_thread=False)
        self._db.row_factory = sqlite3.Row
        self._db.executescript(TABLES)

    def __enter__(self) -> Db:
        self._turn.acquire()
        return self._db

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            (self._db.rollback if failure else self._db.commit)()
        finally:
            self._turn.release()


def existing(db: Db, query: str, *values: object) -> sqlite3.Row:
    found: sqlite3.Row | None = db.execute(query, values).fetchone()
    if found is None:
        raise Refusal(550)
    return found

"""The shared database."""

import sqlite3
from typing import Any

import plumbing
from treasury.forms import Json, Objection

SCHEMA = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS sellers (id TEXT PRIMARY KEY, account TEXT, bp INT DEFAULT 0, days INT DEFAULT 1);
CREATE TABLE IF NOT EXISTS receipts (id TEXT PRIMARY KEY, request TEXT, answer TEXT);
CREATE TABLE IF NOT EXISTS stakes (
    sale TEXT, party TEXT, holds INT, reserve INT, sold_at INT, release_at INT, PRIMARY KEY (sale, party));
CREATE INDEX IF NOT EXISTS stakes_by_party ON stakes (party);
CREATE TABLE IF NOT EXISTS old_entries (number TEXT PRIMARY KEY, seller TEXT, credit INT);
CREATE TABLE IF NOT EXISTS batches (id TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS payouts (
    id INTEGER PRIMARY KEY, batch TEXT, seller TEXT, account TEXT, cents INT, state TEXT, old_reference TEXT,
    not_after INT, losses INT DEFAULT 0, due_at INT DEFAULT 0, turn INT DEFAULT 0, worker TEXT);
CREATE INDEX IF NOT EXISTS payouts_by_seller ON payouts (seller, state);
CREATE TABLE IF NOT EXISTS pauses (until INT);
COMMIT;
"""


class Session:
    """One writing transaction, which sees a single moment: `time`, in Unix seconds."""

    def __enter__(self) -> "Session":
        self.link = _link()
        self.link.execute("BEGIN IMMEDIATE")
        self.time = int(plumbing.now().timestamp())
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if failure is None:
            self.link.commit()
        self.link.close()

    def __call__(self, statement: str, **values: object) -> list[Json]:
        cursor = self.link.execute(statement, {"now": self.time, **values})
        return [
            {column[0]: cell for column, cell in zip(cursor.description, row, strict=True)} for row in cursor
        ]

    def one(self, statement: str, **values: object) -> Json:
        for row in self(statement, **values):
            return row
        raise Objection(404, "unknown")

    def value(self, statement: str, **values: object) -> Any:
        return self.one(statement, **values).popitem()[1]


def _link() -> sqlite3.Connection:
    return sqlite3.connect(plumbing.data_dir() / "treasury.sqlite", timeout=120, isolation_level=None)


def install() -> None:
    link = _link()
    link.executescript(SCHEMA)
    link.close()

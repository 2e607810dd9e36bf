"""The database. One request at a time has it, across all copies of the service."""

import fcntl
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

from giftdesk.forms import insist
from plumbing import data_dir, now

MINUTE = 60_000_000  # times are microseconds since 1970
DAY = 1440 * MINUTE
TABLES = (
    "card (code TEXT PRIMARY KEY, heir TEXT)",
    # A pot is a card's cash (no expiry) or one promotion; `funded` is its contribution to `issued`.
    "pot (id INTEGER PRIMARY KEY, card TEXT, expires INT, funded INT, free INT)",
    "hold (id TEXT PRIMARY KEY, shop TEXT, amount INT, ends INT)",
    "capture (id TEXT PRIMARY KEY, hold TEXT, shop TEXT, amount INT)",
    # What a hold still holds, or a capture has not refunded, of one pot.
    "held (id INTEGER PRIMARY KEY, owner TEXT, pot INT, cents INT)",
    "paid (id INTEGER PRIMARY KEY, owner TEXT, pot INT, cents INT)",
    "receipt (scope, key, digest, status, body, made, reversed DEFAULT 0, PRIMARY KEY (scope, key))",
    # A key's lineage is the ids from the top down to itself, joined by dots.
    "keyring (id TEXT PRIMARY KEY, lineage TEXT, shop TEXT, rights TEXT, cap INT, revoked INT DEFAULT 0)",
    "secret (digest TEXT PRIMARY KEY, key TEXT, replaced INT)",
    "tally (key TEXT, day INT, cents INT, PRIMARY KEY (key, day))",
    "voucherly (txn TEXT PRIMARY KEY)",
)
LOOKUPS = (
    ("pot", "card"),
    ("held", "owner"),
    ("held", "pot"),
    ("paid", "owner"),
    ("paid", "pot"),
    ("capture", "hold"),
)


class Safe:
    def __init__(self) -> None:
        self.moment = 0
        self._threads = threading.Lock()
        self._copies = (data_dir() / "turn.lock").open("a")
        self._sql = sqlite3.connect(data_dir() / "cards.db", isolation_level=None, check_same_thread=False)
        self._sql.row_factory = sqlite3.Row
        with self.opened():
            for table in TABLES:
                self(f"CREATE TABLE IF NOT EXISTS {table}")
            for table, column in LOOKUPS:
                self(f"CREATE INDEX IF NOT EXISTS {table}_{column} ON {table} ({column})")

    def __call__(self, statement: str, *values: object) -> list[Any]:
        return self._sql.execute(statement, values).fetchall()

    def figure(self, query: str, *values: object) -> int:
        return int(self(query, *values)[0][0] or 0)

    def existing(self, query: str, *values: object) -> Any:
        found = self(query, *values)
        insist(found, "not_found")
        return found[0]

    @contextmanager
    def opened(self) -> Iterator[None]:
        with self._threads:
            fcntl.flock(self._copies, fcntl.LOCK_EX)
            try:
                with self._sql:
                    self("BEGIN")
                    self.moment = (now() - datetime(1970, 1, 1, tzinfo=UTC)) // timedelta.resolution
                    yield
            finally:
                fcntl.flock(self._copies, fcntl.LOCK_UN)

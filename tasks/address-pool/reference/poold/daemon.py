"""One request is one write transaction: the time, the effect and the recorded answer commit together."""

import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path

import plumbing
from poold import journal, leasing, tags
from poold.registry import Registry
from poold.wire import No, Order, read_order, spell

LAYOUT = """
PRAGMA foreign_keys = ON;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS tide (one INTEGER PRIMARY KEY, latest INTEGER, last_grant INTEGER);
INSERT OR IGNORE INTO tide VALUES (1, 0, 0);
CREATE TABLE IF NOT EXISTS pool (
    id INTEGER PRIMARY KEY, name TEXT, net TEXT, cool INTEGER,
    lease INTEGER UNIQUE REFERENCES lease ON DELETE CASCADE
);
CREATE TABLE IF NOT EXISTS lease (
    id INTEGER PRIMARY KEY, pool INTEGER REFERENCES pool ON DELETE CASCADE,
    low TEXT, high TEXT, holder TEXT, grant_no INTEGER, own_end INTEGER
);
CREATE INDEX IF NOT EXISTS lease_by_holder ON lease (pool, holder);
CREATE INDEX IF NOT EXISTS lease_by_grant ON lease (grant_no);
CREATE INDEX IF NOT EXISTS block_by_pool ON lease (pool) WHERE low < high;
CREATE TABLE IF NOT EXISTS said (
    caller TEXT, seq INTEGER, meaning TEXT, line TEXT, PRIMARY KEY (caller, seq)
);
CREATE TABLE IF NOT EXISTS forgotten (caller TEXT PRIMARY KEY, upto INTEGER);
CREATE TABLE IF NOT EXISTS adopted (binding TEXT PRIMARY KEY);
COMMIT;
"""

VERBS: dict[str, Callable[..., leasing.Fields]] = {
    "POOL": leasing.define,
    "TAKE": leasing.take,
    "CARVE": leasing.carve,
    "RENEW": leasing.renew,
    "DROP": leasing.drop,
    "PASS": leasing.hand_over,
    "WHO": leasing.who,
    "COUNT": leasing.count,
    "ADOPT": journal.adopt,
    "FORGET": tags.forget,
}


def carry_out(registry: Registry, order: Order) -> str:
    try:
        line = spell("OK", VERBS[order.verb](registry, **order.fields))
    except No as reason:
        line = f"NO {reason}"
    tags.record(registry, order, line)
    return line


class Daemon:
    def __init__(self, folder: Path) -> None:
        self._turn = threading.Lock()
        self._db = sqlite3.connect(folder / "poold.db", 300, isolation_level=None, check_same_thread=False)
        self._db.executescript(LAYOUT)

    def answer(self, line: str) -> str:
        try:
            order = read_order(line)
        except ValueError:
            return "NO syntax"
        with self._turn, self._db:
            self._db.execute("BEGIN IMMEDIATE")
            registry = Registry(self._db, self._tell_time())
            return tags.recall(registry, order) or carry_out(registry, order)

    def _tell_time(self) -> int:
        shown = int(plumbing.now().timestamp())
        self._db.execute("UPDATE tide SET latest = ?1 WHERE latest < ?1", (shown,))
        [(latest,)] = self._db.execute("SELECT latest FROM tide")
        return int(latest)

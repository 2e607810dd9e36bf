# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""The database that all the programs share."""

import sqlite3
import time
from contextlib import ExitStack

from plumbing import data_dir

SCHEMA = """
CREATE TABLE station (zone TEXT, rate TEXT, caps TEXT, has_moves INT);
-- Every region at or above another before any move, nearest first.
CREATE TABLE lineage (region TEXT, steps INT, ancestor TEXT, PRIMARY KEY (region, steps)) WITHOUT ROWID;
INSERT INTO lineage VALUES ('network', 0, 'network');
CREATE TABLE moves (region TEXT, day TEXT, parent TEXT, PRIMARY KEY (region, day)) WITHOUT ROWID;
CREATE INDEX moves_by_day ON moves (day);
CREATE TABLE plans (day TEXT PRIMARY KEY, items TEXT);
-- `source` is the list that holds the two anchors. The plan is the list ''.
CREATE TABLE optouts (
    day TEXT, id TEXT, region TEXT, source TEXT, first TEXT, last TEXT, start INT, stop INT, items TEXT,
    PRIMARY KEY (day, id));
CREATE INDEX optouts_by_source ON optouts (day, source);
CREATE INDEX optouts_in_time ON optouts (region, stop, start) WHERE stop > start;
-- Each opt-out once for every region above it, to find the feeds that differ from that region's.
CREATE TABLE departures (
    day TEXT, optout TEXT, ancestor TEXT, region TEXT, start INT, stop INT,
    PRIMARY KEY (day, optout, ancestor)) WITHOUT ROWID;
CREATE INDEX departures_in_time ON departures (ancestor, stop, start, region);
-- Items as laid out. `firm` and `standby` are the frames of spots that play, and `queued` counts standbys.
CREATE TABLE slots (
    day TEXT, id TEXT, list TEXT, position INT, region TEXT, media TEXT, start INT, stop INT, is_break INT,
    firm INT, standby INT, queued INT, PRIMARY KEY (day, id)) WITHOUT ROWID;
CREATE INDEX slots_by_list ON slots (day, region, list);
CREATE INDEX breaks_in_time ON slots (region, stop) WHERE is_break AND stop > start;
CREATE TABLE orders (id TEXT PRIMARY KEY, media TEXT, frames INT, terms TEXT);
-- A firm spot has rank 0, so (rank, serial) is both precedence and the order of play.
CREATE TABLE spots (
    serial INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, order_id TEXT, day TEXT, break_id TEXT,
    frames INT, rank INT, playing INT, is_makegood INT);
CREATE INDEX spots_by_break ON spots (day, break_id, rank, serial);
CREATE INDEX spots_by_order ON spots (order_id, day, break_id);
CREATE INDEX standbys_by_day ON spots (day) WHERE rank > 0;
CREATE TABLE cancelled (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE logs (region TEXT, day TEXT, revision INT, outcome TEXT, PRIMARY KEY (region, day));
CREATE TABLE deliveries (
    region TEXT, day TEXT, order_id TEXT, spots INT, PRIMARY KEY (region, day, order_id)) WITHOUT ROWID;
CREATE INDEX deliveries_by_order ON deliveries (order_id, region, spots);
CREATE TABLE billed (order_id TEXT, region TEXT, cents INT, PRIMARY KEY (order_id, region));
CREATE TABLE receipts (kind TEXT, id TEXT, order_id TEXT, answer TEXT, PRIMARY KEY (kind, id));
CREATE TABLE bridged (day TEXT PRIMARY KEY, generation INT, as_read TEXT, as_written TEXT);
PRAGMA user_version = 1
"""


def transaction(db: sqlite3.Connection, writing: bool) -> ExitStack:
    """For a `with` block, whose work is kept unless it raises."""
    db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
    ending = ExitStack()
    ending.push(lambda failure, *_: db.execute("ROLLBACK" if failure else "COMMIT").close())
    return ending


def open_database() -> sqlite3.Connection:
    db = sqlite3.connect(data_dir() / "playout.db", timeout=3600, isolation_level=None)
    db.execute("PRAGMA synchronous = NORMAL")
    if _is_blank(db):
        _use_write_ahead_log(db)
        with transaction(db, writing=True):
            if _is_blank(db):
                for statement in SCHEMA.split(";"):
                    db.execute(statement)
    return db


def _is_blank(db: sqlite3.Connection) -> bool:
    return not db.execute("PRAGMA user_version").fetchone()[0]


def _use_write_ahead_log(db: sqlite3.Connection) -> None:
    # SQLite does not wait for this particular lock, so two first desks can collide.
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.01)

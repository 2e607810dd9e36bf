# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""The database. Evidence is kept as it now stands; what questions need is kept for every version."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

SCHEMA = """
BEGIN;
CREATE TABLE latest (version INT);
INSERT INTO latest VALUES (0);
CREATE TABLE keys (key TEXT PRIMARY KEY, digest BLOB, version INT) WITHOUT ROWID;
CREATE TABLE waves (id TEXT PRIMARY KEY, course TEXT, misses INT);
CREATE TABLE guns (wave TEXT, version INT, gun INT, PRIMARY KEY (wave, version)) WITHOUT ROWID;
CREATE TABLE runners (bib INTEGER PRIMARY KEY, chip INT, wave TEXT, grp TEXT);
CREATE TABLE loans (chip INT, start INT, bib INT, PRIMARY KEY (chip, start)) WITHOUT ROWID;
CREATE INDEX loans_by_runner ON loans (bib);
CREATE TABLE reads (
    mat TEXT, boot INT, tick INT, tag INT, copies INT, at INT, PRIMARY KEY (mat, boot, tick, tag)
) WITHOUT ROWID;
CREATE INDEX reads_by_tag ON reads (tag, mat, at);
CREATE INDEX reads_by_instant ON reads (mat, at);
CREATE TABLE marks (
    mat TEXT, boot INT, tick INT, at INT, copies INT, bans INT, PRIMARY KEY (mat, boot, tick, at)
) WITHOUT ROWID;
CREATE INDEX usable_marks ON marks (mat, boot, tick, at) WHERE copies > 0 AND bans = 0;
CREATE TABLE anchors (mat TEXT, boot INT, tick INT, at INT, PRIMARY KEY (mat, boot, tick)) WITHOUT ROWID;
CREATE TABLE pages (mat TEXT, number INT, data BLOB, present BLOB, UNIQUE (mat, number));
CREATE TABLE frames (
    mat TEXT, start INT, stop INT, type INT, payload BLOB, boot INT, PRIMARY KEY (mat, start)
) WITHOUT ROWID;
CREATE TABLE pieces (version INTEGER PRIMARY KEY, mat TEXT, low INT, high INT, data BLOB);
CREATE TABLE covers (
    mat TEXT, level INT, number INT, version INT, PRIMARY KEY (mat, level, number, version)
) WITHOUT ROWID;
CREATE TABLE chutes (mat TEXT PRIMARY KEY, pairs TEXT);
CREATE TABLE pairings (name TEXT PRIMARY KEY, body TEXT);
CREATE TABLE protests (
    id TEXT PRIMARY KEY, bib INT, kind TEXT, verdict TEXT, other INT, mat TEXT, low INT, high INT
);
CREATE INDEX protests_by_runner ON protests (bib);
CREATE INDEX protests_by_other ON protests (other);
CREATE INDEX protests_by_verdict ON protests (verdict);
CREATE TABLE results (
    bib INT, version INT, wave TEXT, grp TEXT, status TEXT, stop INT, PRIMARY KEY (bib, version)
) WITHOUT ROWID;
CREATE INDEX results_by_version ON results (version);
CREATE INDEX finishes ON results (bib, version) WHERE stop IS NOT NULL;
CREATE TABLE roots (
    grp TEXT, wave TEXT, version INT, node INT, PRIMARY KEY (grp, wave, version)
) WITHOUT ROWID;
CREATE TABLE nodes (id INTEGER PRIMARY KEY, body TEXT);
CREATE TABLE eras (start INTEGER PRIMARY KEY);
INSERT INTO eras VALUES (0);
CREATE TABLE ladders (grp TEXT, version INT, node INT, PRIMARY KEY (grp, version)) WITHOUT ROWID;
CREATE TABLE rungs (id INTEGER PRIMARY KEY, body BLOB);
CREATE TABLE peaks (
    bib INT, overall INT, version INT, trace TEXT, PRIMARY KEY (bib, overall, version)
) WITHOUT ROWID;
CREATE TABLE claims (grp TEXT, bib INT, place INT, PRIMARY KEY (grp, bib)) WITHOUT ROWID;
CREATE INDEX claims_by_place ON claims (grp, place);
CREATE TABLE writes (version INTEGER PRIMARY KEY, op TEXT, body TEXT);
CREATE TABLE fates (version INTEGER PRIMARY KEY, fate TEXT);
CREATE TABLE mentions (
    subject TEXT, needs TEXT, says TEXT, fixed INT, version INT, counts INT, PRIMARY KEY (subject, version)
) WITHOUT ROWID;
CREATE INDEX words ON mentions (subject, version) WHERE counts AND says IS NOT NULL;
CREATE INDEX needing_same ON mentions (subject, version) WHERE needs = 'same';
CREATE TABLE links (subject TEXT, version INT, bib INT, other INT, PRIMARY KEY (subject, version));
CREATE INDEX links_by_runner ON links (bib);
CREATE INDEX links_by_other ON links (other);
COMMIT;
"""


class Store:
    def __init__(self, folder: Path) -> None:
        self._db = sqlite3.connect(folder / "race.db", isolation_level=None, check_same_thread=False)
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = NORMAL")
        if not self.row("SELECT 1 FROM sqlite_master"):
            self._db.executescript(SCHEMA)
        self.version: int = self.value("SELECT version FROM latest")

    def run(self, sql: str, *values: object) -> sqlite3.Cursor:
        return self._db.execute(sql, values)

    def run_each(self, sql: str, rows: Iterable[tuple[object, ...]]) -> None:
        self._db.executemany(sql, rows)

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self._db.execute(sql, values).fetchall()

    def row(self, sql: str, *values: object) -> Any:
        return self._db.execute(sql, values).fetchone()

    def value(self, sql: str, *values: object) -> Any:
        row = self._db.execute(sql, values).fetchone()
        return row[0] if row else None

    @contextmanager
    def new_version(self) -> Iterator[None]:
        """Inside, `version` is the one being made."""
        self.run("BEGIN IMMEDIATE")
        self.version += 1
        try:
            yield
            self.run("UPDATE latest SET version = ?", self.version)
            self.run("COMMIT")
        except BaseException:
            self.version -= 1
            self._db.rollback()
            raise

# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""The database. What a version says is only ever added to, so reading needs no transaction."""

import fcntl
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from plumbing import data_dir
from watermaster.days import FOR_EVER, Span
from watermaster.entries import Terms

TABLES = """
BEGIN;
CREATE TABLE versions (version INTEGER PRIMARY KEY);
CREATE TABLE districts (id INTEGER PRIMARY KEY, since, until, shape, reach);
CREATE INDEX districts_by_end ON districts (until);
CREATE TABLE feeds (source, target, PRIMARY KEY (source, target)) WITHOUT ROWID;
-- A point or right that has left the book has a row with no district.
CREATE TABLE places (kind, subject, lead, priority, since, district, PRIMARY KEY (kind, subject, since));
CREATE INDEX places_by_lead ON places (lead);
-- A row for each version that reached a district. Its slugs are worked out as far as the horizon.
CREATE TABLE horizons (district, version, horizon, PRIMARY KEY (district, version)) WITHOUT ROWID;
CREATE INDEX horizons_by_version ON horizons (version);
CREATE TABLE filings (version INTEGER PRIMARY KEY, struck, stands, shaping);
CREATE INDEX filings_that_shape ON filings (shaping, version);
CREATE TABLE contents (
    kind, subject, revision, version, terms, PRIMARY KEY (kind, subject, revision, version)
) WITHOUT ROWID;
CREATE INDEX contents_by_filing ON contents (version);
CREATE TABLE mentions (kind, subject, version, PRIMARY KEY (kind, subject, version)) WITHOUT ROWID;
-- The points, rights, canals, decrees and agreements that count in versions since <= v < until.
CREATE TABLE counting (
    kind, subject, since, until, opens, closes, terms, owner, behind, PRIMARY KEY (kind, subject, since)
);
CREATE INDEX counting_by_owner ON counting (kind, owner, closes);
CREATE INDEX counting_by_behind ON counting (kind, behind, closes);
-- What each source says now, and what prevailed from each version on (NULL for nothing).
CREATE TABLE figures (source, point, day, volume, PRIMARY KEY (source, point, day)) WITHOUT ROWID;
CREATE TABLE inflows (point, day, version, volume, PRIMARY KEY (point, day, version)) WITHOUT ROWID;
-- A version has a row only for the slugs that it does not inherit.
CREATE TABLE slugs (district, slug, version, outcome, PRIMARY KEY (district, slug, version));
CREATE INDEX slugs_by_version ON slugs (district, version, slug);
CREATE TABLE statements (month PRIMARY KEY, version, costs, statement);
CREATE TABLE uploads (version INTEGER PRIMARY KEY, point, number, opens, closes);
CREATE INDEX uploads_by_point ON uploads (point, closes, opens);
CREATE TABLE samples (point, at, version, rate, PRIMARY KEY (point, at, version)) WITHOUT ROWID;
INSERT INTO versions VALUES (0);
COMMIT;
"""


@contextmanager
def turn_at(folder: os.PathLike[str]) -> Iterator[None]:
    """Wait until no other process has the folder."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


class Book:
    def __init__(self) -> None:
        self.link = sqlite3.connect(data_dir() / "river.db", timeout=600, isolation_level=None)
        self.sql = self.link.execute

    @classmethod
    def prepared(cls) -> "Book":
        with turn_at(data_dir()):
            book = cls()
            if not book.sql("SELECT 1 FROM sqlite_master").fetchall():
                book.sql("PRAGMA journal_mode = WAL").fetchall()
                book.link.executescript(TABLES)
        return book

    def close(self) -> None:
        self.link.close()

    @contextmanager
    def pen(self) -> Iterator[None]:
        """Only one writer holds it at a time."""
        self.sql("PRAGMA synchronous = NORMAL")
        self.sql("BEGIN IMMEDIATE")
        with self.link:
            yield

    def latest(self) -> int:
        return int(self.sql("SELECT max(version) FROM versions").fetchone()[0])

    def counting(self, kind: str, version: int) -> dict[str, Terms]:
        found = self.sql(
            "SELECT subject, terms FROM counting WHERE kind = ?1 AND since <= ?2 AND ?2 < until",
            [kind, version],
        )
        return {subject: json.loads(terms) for subject, terms in found}

    def terms(self, kind: str, subject: str) -> Terms:
        """Of the revision that counts now. None counts, or a void one, if there are no terms."""
        query = "SELECT terms FROM counting WHERE kind = ? AND subject = ? AND until = ?"
        texts = self.sql(query, [kind, subject, FOR_EVER]).fetchall()
        return dict(json.loads(texts[0][0])) if texts else {}

    def naming(
        self, kind: str, column: str, rights: Iterable[str], version: int, during: Span
    ) -> dict[str, Terms]:
        """The decrees or agreements of those days that have one of the rights as `owner`, or as `behind`."""
        found = self.sql(
            f"SELECT subject, terms FROM counting INDEXED BY counting_by_{column}"
            f" WHERE kind = ?1 AND {column} IN (SELECT value FROM json_each(?5))"
            " AND since <= ?2 AND ?2 < until AND closes >= ?3 AND opens <= ?4",
            [kind, version, *during, json.dumps(list(rights))],
        )
        return {subject: json.loads(terms) for subject, terms in found}

    def outcome(self, district: int, slug: int, version: int) -> str | None:
        found = self.sql(
            "SELECT outcome FROM slugs WHERE district = ? AND slug = ? AND version <= ?"
            " ORDER BY version DESC LIMIT 1",
            [district, slug, version],
        ).fetchone()
        return found[0] if found else None

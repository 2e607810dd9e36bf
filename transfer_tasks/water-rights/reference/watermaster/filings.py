# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Filings: the batches and uploads that made versions, each whole, and whether it stands now."""

import json
from collections.abc import Iterator

from watermaster.book import Book
from watermaster.days import FOR_EVER
from watermaster.entries import Entry, Terms

SHAPING = ("point", "right", "canal")
STANDING = "FROM contents CROSS JOIN filings USING (version) WHERE stands AND kind = ?"
Subject = tuple[str, str]


def spelling(entry: Entry) -> str:
    return json.dumps(entry.terms, sort_keys=True)


def named_by(entry: Entry) -> Iterator[Subject]:
    """What it needs the book to have. The needs of points, rights and canals are the basin's business."""
    if entry.kind not in SHAPING:
        for field, kind in (("point", "point"), ("right", "right"), ("behind", "right")):
            if field in entry.terms:
                yield kind, entry.terms[field]


def lodge(book: Book, version: int, entries: list[Entry]) -> None:
    book.sql("INSERT INTO filings VALUES (?, 0, 1, ?)", [version, any(e.kind in SHAPING for e in entries)])
    book.link.executemany(
        "INSERT OR IGNORE INTO contents VALUES (?, ?, ?, ?, ?)",
        [(*entry[:3], version, spelling(entry)) for entry in entries],
    )
    names = {subject for entry in entries for subject in named_by(entry)}
    book.link.executemany("INSERT INTO mentions VALUES (?, ?, ?)", [(*name, version) for name in names])


def contents(book: Book, version: int) -> list[Entry]:
    found = book.sql("SELECT kind, subject, revision, terms FROM contents WHERE version = ?", [version])
    return [Entry(kind, subject, revision, json.loads(terms)) for kind, subject, revision, terms in found]


def revisions(book: Book, subject: Subject) -> dict[int, str]:
    return dict(book.sql(f"SELECT revision, terms {STANDING} AND subject = ?", subject))


def contradicted(book: Book, entry: Entry, before: int) -> bool:
    rival = f"SELECT 1 {STANDING} AND subject = ? AND revision = ? AND version < ? AND terms != ?"
    return bool(book.sql(rival, [*entry[:3], before, spelling(entry)]).fetchall())


def highest(book: Book, subject: Subject, through: int = FOR_EVER) -> Entry | None:
    query = (
        f"SELECT revision, terms {STANDING} AND subject = ? AND version <= ? ORDER BY revision DESC LIMIT 1"
    )
    for revision, terms in book.sql(query, [*subject, through]).fetchall():
        return Entry(*subject, revision, json.loads(terms))
    return None


def survey(book: Book, kind: str, through: int) -> dict[str, Terms]:
    """All of a kind that count by the standing filings up to a version."""
    query = f"SELECT subject, terms, max(revision) {STANDING} AND version <= ? GROUP BY subject"
    return {name: json.loads(terms) for name, terms, _ in book.sql(query, [kind, through]) if terms != "{}"}

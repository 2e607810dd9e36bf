"""Findings in one SQLite file. Each write is one transaction, on disk before it is acknowledged."""

import re
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from engram.errors import InputError
from engram.memory.evidence import Evidence

FORMAT = 1
APPLICATION_ID = 0x456E6772  # "Engr": tells our file from any other database
MAX_CLAIM_CHARACTERS = 2000
MAX_EVIDENCE = 12
MAX_QUERY_WORDS = 200

Kind = Literal["architecture", "behaviour", "decision", "convention", "pitfall", "plan"]
Status = Literal["pending", "accepted", "rejected", "superseded"]

_SCHEMA = (
    """CREATE TABLE findings (
        id INTEGER PRIMARY KEY, kind TEXT NOT NULL, claim TEXT NOT NULL, evidence TEXT NOT NULL,
        review TEXT NOT NULL DEFAULT 'pending', created REAL NOT NULL)""",
    """CREATE TABLE links (
        source INTEGER NOT NULL, relation TEXT NOT NULL, target INTEGER NOT NULL,
        PRIMARY KEY (source, relation, target))""",
    "CREATE INDEX links_by_target ON links (target)",
    "CREATE VIRTUAL TABLE search USING fts5(claim, code, content='', tokenize='porter unicode61')",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)
_COMMON_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be by can do does for from has have how i if in is it its me my not of on or "
        "our so that the their then there this to us was we what when where which who why will with you",
    )
)
_EVIDENCE = TypeAdapter(list[Evidence])


class Link(BaseModel):
    """Another finding, and whether a person has accepted it."""

    model_config = ConfigDict(frozen=True)

    id: int
    accepted: bool


class Finding(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: int
    kind: Kind
    claim: str
    evidence: list[Evidence]
    status: Status
    created: float
    supersedes: list[int]
    superseded_by: list[Link]
    contradicts: list[Link]  # in either direction


class Memory:
    """Holds no connection, so that a server and a reviewer can share the file."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self) -> None:
        """Make the file if it is missing, and refuse one that is not a memory."""
        with self._transaction(write=True):
            pass

    def add(
        self,
        kind: Kind,
        claim: str,
        evidence: Sequence[Evidence],
        *,
        supersedes: Sequence[int] = (),
        contradicts: Sequence[int] = (),
    ) -> Finding:
        """A finding that waits for review. The same one twice is stored once."""
        claim = " ".join(claim.split())
        if not 0 < len(claim) <= MAX_CLAIM_CHARACTERS:
            raise InputError(
                f"A claim has 1 to {MAX_CLAIM_CHARACTERS} characters. Record one fact at a time."
            )
        if not 0 < len(evidence) <= MAX_EVIDENCE:
            raise InputError(f"A finding cites 1 to {MAX_EVIDENCE} places in the code.")
        stored = _EVIDENCE.dump_json(list(evidence)).decode()
        links = [("supersedes", other) for other in supersedes]
        links += [("contradicts", other) for other in contradicts]
        with self._transaction(write=True) as database:
            for _, other in links:
                self._read(database, other)
            twin = database.execute(
                "SELECT max(id) FROM findings WHERE claim = ? AND evidence = ?", (claim, stored)
            ).fetchone()[0]
            if twin and not links and (known := self._read(database, twin)).status != "superseded":
                return known
            number = database.execute(
                "INSERT INTO findings (kind, claim, evidence, created) VALUES (?, ?, ?, ?) RETURNING id",
                (kind, claim, stored, time.time()),
            ).fetchone()[0]
            code = " ".join(f"{cited.path} {' '.join(cited.lines)}" for cited in evidence)
            database.execute(
                "INSERT INTO search (rowid, claim, code) VALUES (?, ?, ?)",
                (number, " ".join(_words(claim)), " ".join(_words(code))),
            )
            database.executemany(
                "INSERT OR IGNORE INTO links VALUES (?, ?, ?)", [(number, *link) for link in links]
            )
            return self._read(database, number)

    def review(self, numbers: Sequence[int] | None, verdict: Literal["accepted", "rejected"]) -> list[int]:
        """All of them or none. `None` stands for every pending finding. A review can be changed later."""
        with self._transaction(write=True) as database:
            if numbers is None:
                numbers = [
                    row[0] for row in database.execute("SELECT id FROM findings WHERE review = 'pending'")
                ]
            for number in numbers:
                self._read(database, number)
                database.execute("UPDATE findings SET review = ? WHERE id = ?", (verdict, number))
            return list(numbers)

    def findings(self) -> list[Finding]:
        with self._transaction(write=False) as database:
            rows = database.execute("SELECT id FROM findings ORDER BY id").fetchall()
            return [self._read(database, number) for (number,) in rows]

    def search(self, text: str, *, unreviewed: bool, limit: int) -> list[tuple[Finding, float]]:
        """Findings in force that share words with the text, with their BM25 relevance, best first."""
        words = [word for word in dict.fromkeys(_words(text)) if word not in _COMMON_WORDS]
        if not words:
            return []
        with self._transaction(write=False) as database:
            rows = database.execute(
                """SELECT id, -bm25(search, 4.0, 1.0) AS relevance
                FROM search JOIN findings ON id = search.rowid
                WHERE search MATCH ? AND review IN ('accepted', ?) AND id NOT IN (
                    SELECT target FROM links JOIN findings AS newer ON newer.id = source
                    WHERE relation = 'supersedes' AND newer.review = 'accepted')
                ORDER BY relevance DESC, id DESC LIMIT ?""",
                (
                    " OR ".join(f'"{word}"' for word in words[:MAX_QUERY_WORDS]),
                    "pending" if unreviewed else "accepted",
                    limit,
                ),
            ).fetchall()
            return [(self._read(database, number), relevance) for number, relevance in rows]

    def _read(self, database: sqlite3.Connection, number: int) -> Finding:
        query = "SELECT kind, claim, evidence, review, created FROM findings WHERE id = ?"
        row = database.execute(query, (number,)).fetchone() if 0 < number < 2**63 else None
        if row is None:
            raise InputError(f"There is no finding {number} in {self.path}.")
        kind, claim, evidence, review, created = row
        links = database.execute(
            """SELECT relation, id, review FROM links JOIN findings ON id = source + target - :number
            WHERE source = :number OR target = :number ORDER BY id""",
            {"number": number},
        ).fetchall()
        standing = [
            (relation, Link(id=other, accepted=its_review == "accepted"))
            for relation, other, its_review in links
            if its_review != "rejected"
        ]
        # A finding can only name older ones, so the numbers give a link's direction.
        newer = [link for relation, link in standing if relation == "supersedes" and link.id > number]
        replaced = review != "rejected" and any(link.accepted for link in newer)
        return Finding(
            id=number,
            kind=kind,
            claim=claim,
            evidence=_EVIDENCE.validate_json(evidence),
            status="superseded" if replaced else review,
            created=created,
            supersedes=[other for relation, other, _ in links if relation == "supersedes" and other < number],
            superseded_by=newer,
            contradicts=[
                link
                for relation, link in standing
                if relation == "contradicts" and not self._is_superseded(database, link.id)
            ],
        )

    @staticmethod
    def _is_superseded(database: sqlite3.Connection, number: int) -> bool:
        query = """SELECT 1 FROM links JOIN findings ON id = source
            WHERE target = ? AND relation = 'supersedes' AND review = 'accepted'"""
        return database.execute(query, (number,)).fetchone() is not None

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=30, isolation_level=None)) as database:
                # With the default rollback journal, a copy of the one file is a whole backup.
                database.execute("PRAGMA synchronous = EXTRA")
                database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                self._prepare(database)
                yield database
                database.execute("COMMIT")
        except (sqlite3.Error, OSError, ValidationError) as error:
            raise InputError(
                f"{self.path} cannot be used as a memory: {error}. Name another file with --db."
            ) from None

    def _prepare(self, database: sqlite3.Connection) -> None:
        if not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            for statement in _SCHEMA:
                database.execute(statement)
        elif database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise InputError(f"{self.path} is another program's database. Name another file with --db.")
        elif (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            raise InputError(
                f"{self.path} has format {version}, and this Engram reads up to {FORMAT}. Upgrade Engram."
            )


def _words(text: str) -> list[str]:
    """Names count whole and in parts: `APIRoute` is found by `apiroute` and by `route`."""
    words = []
    for word in re.findall(r"[^\W_]+", text):
        parts = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", word).split()
        words += [word, *parts] if len(parts) > 1 else [word]
    return [word.lower() for word in words]

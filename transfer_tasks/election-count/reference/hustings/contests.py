# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""A contest, and the revisions that it has."""

from typing import NamedTuple

from hustings.database import Database
from hustings.marks import mark_at, place_of
from hustings.refusal import Refusal


class Contest(NamedTuple):
    id: int
    name: str
    seats: int
    candidates: list[str]
    newest: int
    shelved: bool
    arrivals: int  # how many files from the inbox have taken effect
    settled: int | None  # the newest revision at the last shred

    @property
    def marks(self) -> dict[str, str]:
        return {name: mark_at(place) for place, name in enumerate(self.candidates)}

    def name_of(self, mark: str) -> str:
        return self.candidates[place_of(mark)]

    def names(self, marks: str) -> list[str]:
        return [self.name_of(mark) for mark in marks]


class Revision(NamedTuple):
    number: int
    withdrawn: str
    papers: int
    churn: int  # papers changed since revision 0; the difference of two is the work between them


def contest_if_any(db: Database, name: str) -> Contest | None:
    row = db.row(
        "SELECT id, seats, candidates, newest, shelved, arrivals, settled FROM contests WHERE name = ?", name
    )
    if row is None:
        return None
    return Contest(row[0], name, row[1], row[2].split(), row[3], bool(row[4]), row[5], row[6])


def find_contest(db: Database, name: str) -> Contest:
    contest = contest_if_any(db, name)
    if contest is None:
        raise Refusal("unknown")
    return contest


def set_up(db: Database, name: str, seats: int, candidates: list[str]) -> None:
    if existing := contest_if_any(db, name):
        if (existing.seats, existing.candidates) != (seats, candidates):
            raise Refusal("conflict")
        return
    added = db.run(
        "INSERT INTO contests (name, seats, candidates) VALUES (?, ?, ?)", name, seats, " ".join(candidates)
    )
    db.run("INSERT INTO revisions VALUES (?, 0, '', 0, 0)", added.lastrowid)


def revision_if_kept(db: Database, contest: Contest, number: int) -> Revision | None:
    row = db.row(
        "SELECT withdrawn, papers, churn FROM revisions WHERE contest = ? AND number = ?", contest.id, number
    )
    return Revision(number, *row) if row else None


def labelled(db: Database, contest: Contest, label: str) -> int | None:
    row = db.row("SELECT revision FROM labels WHERE contest = ? AND label = ?", contest.id, label)
    return int(row[0]) if row else None


def find_revision(db: Database, contest: Contest, moment: int | str | None = None) -> Revision:
    """By number or label, or else the newest."""
    if moment is None:
        moment = contest.newest
    number = labelled(db, contest, moment) if isinstance(moment, str) else moment
    if number is None or number > contest.newest:
        raise Refusal("unknown")
    revision = revision_if_kept(db, contest, number)
    if revision is None:
        raise Refusal("gone")
    return revision

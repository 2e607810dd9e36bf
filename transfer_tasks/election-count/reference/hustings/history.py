# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""Makes the staged papers the next revision."""

from typing import NamedTuple

from hustings import journal, petitions
from hustings.contests import Contest, find_revision
from hustings.database import FOREVER, Database

# How far a sheet has been read, the checksum up to there, and the ranking that a ditto would repeat.
Bookmark = tuple[int, int, str]


class Effects(NamedTuple):
    """What a change does apart from its papers. It is plain data, so that it can outlive its process."""

    withdrawn: str | None = None
    closes: int | None = None  # a petition
    arrival: bool = False
    shelves: bool = False
    bookmarks: dict[str, Bookmark | None] | None = None
    reconsiders: int | None = None  # a deed that is struck or unstruck


def record(db: Database, contest: Contest, effects: Effects) -> int:
    """Give the revision that the contest is then at."""
    if effects.closes is not None:
        petitions.close(db, effects.closes)
    if effects.arrival:
        db.run("UPDATE contests SET arrivals = arrivals + 1 WHERE id = ?", contest.id)
    if effects.shelves:
        db.run("UPDATE contests SET shelved = 1 WHERE id = ?", contest.id)
    for box, bookmark in (effects.bookmarks or {}).items():
        db.run("DELETE FROM bookmarks WHERE contest = ? AND box = ?", contest.id, box)
        if bookmark is not None:
            db.run("INSERT INTO bookmarks VALUES (?, ?, ?, ?, ?)", contest.id, box, *bookmark)
    if effects.reconsiders is not None:
        db.run("UPDATE deeds SET struck = omitted WHERE id = ?", effects.reconsiders)
    number = _revise(db, contest, effects.withdrawn)
    journal.confirm(db, contest, number)
    return number


def _revise(db: Database, contest: Contest, withdrawn: str | None) -> int:
    last = find_revision(db, contest)
    withdrawn = last.withdrawn if withdrawn is None else withdrawn
    touched = db.run(
        "SELECT box, count(*), sum((marks NOT NULL) - (was NOT NULL)) FROM staged GROUP BY box"
    ).fetchall()
    if not touched and withdrawn == last.withdrawn:
        return last.number
    number = last.number + 1
    _replace_papers(db, contest, number)
    for box, _, growth in touched:
        db.run("INSERT INTO touches VALUES (?, ?, ?)", contest.id, box, number)
        if growth:
            _resize(db, contest, box, growth, number)
    papers = last.papers + sum(growth for _, _, growth in touched)
    churn = last.churn + sum(changed for _, changed, _ in touched)
    db.run("INSERT INTO revisions VALUES (?, ?, ?, ?, ?)", contest.id, number, withdrawn, papers, churn)
    db.run("UPDATE contests SET newest = ? WHERE id = ?", number, contest.id)
    return number


def _replace_papers(db: Database, contest: Contest, number: int) -> None:
    db.run(
        """UPDATE papers SET died = ?1 WHERE rowid IN (
            SELECT p.rowid FROM staged s CROSS JOIN papers p INDEXED BY by_serial
            WHERE was NOT NULL AND contest = ?2 AND p.box = s.box AND p.serial = s.serial AND died = ?3)""",
        *(number, contest.id, FOREVER),
    )
    db.run(
        "INSERT INTO papers SELECT ?, box, serial, ?, ?, marks FROM staged WHERE marks NOT NULL",
        *(contest.id, number, FOREVER),
    )


def _resize(db: Database, contest: Contest, box: str, growth: int, number: int) -> None:
    standing = contest.id, box, FOREVER
    row = db.row("SELECT papers FROM sizes WHERE contest = ? AND box = ? AND died = ?", *standing)
    db.run("UPDATE sizes SET died = ? WHERE contest = ? AND box = ? AND died = ?", number, *standing)
    if papers := growth + (row[0] if row else 0):
        db.run("INSERT INTO sizes VALUES (?, ?, ?, ?, ?)", contest.id, box, number, FOREVER, papers)

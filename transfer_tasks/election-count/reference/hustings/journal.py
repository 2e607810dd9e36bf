# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""What each accepted change asked for since the last shred, whether or not it altered anything.

A `load` needs only the names of its boxes: its papers are those boxes in the revision that it led to.
A deed is written while its change is put together, and has no revision until that has happened.
"""

from collections.abc import Iterable

from hustings.contests import Contest
from hustings.database import Database
from hustings.views import View

LOAD, AMEND, RULE, UPHOLD, WITHDRAW, REINSTATE = "load", "amend", "rule", "uphold", "withdraw", "reinstate"


def _begin(view: View, kind: str, candidate: str | None = None) -> int:
    added = view.db.run(
        "INSERT INTO deeds (contest, kind, candidate) VALUES (?, ?, ?)", view.contest.id, kind, candidate
    )
    assert added.lastrowid is not None
    return added.lastrowid


def note_load(view: View, boxes: Iterable[str]) -> None:
    if not view.petition:
        deed = _begin(view, LOAD)
        rows = ((view.contest.id, box, deed) for box in boxes)
        view.db.connection.executemany("INSERT INTO scans VALUES (?, ?, ?)", rows)


def note_staged(view: View, kind: str) -> None:
    if not view.petition:
        view.db.run(
            "INSERT INTO mentions SELECT ?, box, serial, ?, marks, NULL, 0 FROM staged",
            *(view.contest.id, _begin(view, kind)),
        )


def note_pull(view: View) -> None:
    if view.db.row("SELECT 1 FROM staged"):
        note_staged(view, AMEND)


def note_uphold(court: View) -> None:
    court.db.run(
        "INSERT INTO mentions SELECT ?, box, serial, ?, marks, was, 0 FROM findings WHERE petition = ?",
        *(court.contest.id, _begin(court, UPHOLD), court.petition),
    )


def note_standing(view: View, candidate: str, stands: bool) -> None:
    _begin(view, REINSTATE if stands else WITHDRAW, candidate)


def confirm(db: Database, contest: Contest, revision: int) -> None:
    db.run(
        "UPDATE deeds SET revision = ?, made = ? WHERE contest = ? AND revision IS NULL",
        *(revision, revision > contest.newest, contest.id),
    )


def drop_unconfirmed(db: Database, contest: Contest) -> None:
    if row := db.row("SELECT id FROM deeds WHERE contest = ? AND revision IS NULL", contest.id):
        for table, column in (("mentions", "deed"), ("scans", "deed"), ("deeds", "id")):
            db.run(f"DELETE FROM {table} WHERE {column} = ?", row[0])


def struck(db: Database, contest: Contest) -> list[int]:
    rows = db.run(
        "SELECT revision FROM deeds INDEXED BY struck_deeds WHERE contest = ? AND struck ORDER BY 1",
        contest.id,
    )
    return [revision for (revision,) in rows]


def settle(db: Database, contest: Contest) -> None:
    for table in ("deeds", "mentions", "scans", "touches"):
        db.run(f"DELETE FROM {table} WHERE contest = ?", contest.id)
    db.run("UPDATE contests SET settled = newest WHERE id = ?", contest.id)

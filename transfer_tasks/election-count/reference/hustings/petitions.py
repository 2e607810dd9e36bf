# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""A court's copy of a contest: a base revision, and the findings that differ from it."""

from hustings import staging
from hustings.database import Database
from hustings.refusal import Refusal
from hustings.views import View


def start(base: View, name: str) -> None:
    added = base.db.run(
        "INSERT OR IGNORE INTO petitions (contest, name, base) VALUES (?, ?, ?)",
        *(base.contest.id, name, base.revision.number),
    )
    if not added.rowcount:
        raise Refusal("conflict")


def record_findings(court: View) -> None:
    """The staged papers go into the petition. One that is as in the base stops being a finding."""
    staging.note_what_was(court)
    court.db.run(
        "DELETE FROM findings WHERE petition = ? AND (box, serial) IN (SELECT box, serial FROM staged)",
        court.petition,
    )
    court.db.run(
        "INSERT INTO findings SELECT ?, box, serial, marks, was FROM staged WHERE marks IS NOT was",
        court.petition,
    )


def stage_findings(court: View, official: View) -> None:
    db = court.db
    db.run(
        "INSERT INTO staged SELECT box, serial, marks, NULL FROM findings WHERE petition = ?", court.petition
    )
    staging.note_what_was(official)
    clash = db.row(
        """SELECT box, serial FROM findings f CROSS JOIN staged s USING (box, serial)
        WHERE petition = ? AND s.was IS NOT f.was AND s.was IS NOT f.marks ORDER BY box, serial LIMIT 1""",
        court.petition,
    )
    if clash:
        raise Refusal("conflict", box=clash[0], serial=clash[1])


def close(db: Database, petition: int) -> None:
    db.run("DELETE FROM findings WHERE petition = ?", petition)
    db.run("DELETE FROM petitions WHERE id = ?", petition)

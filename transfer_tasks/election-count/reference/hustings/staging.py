# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""The papers of a change that is being put together, in a temporary table and not in memory."""

import sqlite3
from collections.abc import Iterable

from hustings import journal
from hustings.boxfile import BoxFile, Entry
from hustings.database import Database
from hustings.marks import ranking_sql
from hustings.refusal import Refusal
from hustings.views import View, marks_sql

SHOWS_ALIKE = f"{ranking_sql('marks')} IS {ranking_sql('was')}"


def clear(db: Database) -> None:
    db.run(
        """CREATE TEMP TABLE IF NOT EXISTS staged (
        box TEXT, serial INT, marks TEXT, was TEXT, PRIMARY KEY (box, serial)) WITHOUT ROWID"""
    )
    db.run("DELETE FROM staged")


def put(db: Database, entries: Iterable[Entry]) -> None:
    """Of two entries for one paper, the later stands."""
    db.connection.executemany("INSERT OR REPLACE INTO staged VALUES (?, ?, ?, NULL)", entries)


def put_file(view: View, path: str, amending: bool) -> int:
    """Stage a box file, and give the number of its papers."""
    try:
        with open(path, "rb") as stream:
            file = BoxFile(stream, view.contest.marks, amending)
            view.db.connection.executemany("INSERT INTO staged VALUES (?, ?, ?, NULL)", file.entries())
    except sqlite3.IntegrityError:
        raise file.fault() from None
    except (OSError, ValueError):
        raise Refusal("unknown") from None
    if amending:
        journal.note_staged(view, journal.AMEND)
    else:
        journal.note_load(view, file.boxes)
        for box in file.boxes:
            take_out_the_rest(view, box)
    return file.papers


def take_out_the_rest(view: View, box: str) -> None:
    """What is staged for this box is to be all of it."""
    view.db.run(
        """INSERT OR IGNORE INTO staged (box, serial)
        SELECT box, serial FROM papers INDEXED BY by_serial
        WHERE contest = ?1 AND box = ?2 AND born <= ?3 AND died > ?3
        UNION ALL SELECT box, serial FROM findings WHERE petition = ?4 AND box = ?2""",
        *(view.contest.id, box, view.revision.number, view.petition),
    )


def note_what_was(view: View) -> None:
    """Set each staged paper beside its marks in the view's revision."""
    view.db.run(
        f"UPDATE staged SET was = {marks_sql('?1', 'staged.box', 'staged.serial', '?2')}",
        *(view.contest.id, view.revision.number),
    )


def drop_unchanged(db: Database) -> None:
    db.run("DELETE FROM staged WHERE marks IS was")


def drop_same_rankings(db: Database) -> None:
    db.run(f"DELETE FROM staged WHERE {SHOWS_ALIKE}")

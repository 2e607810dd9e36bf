# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""What each write really altered, kept in order so that it can be counted again in another place.

A write notes its deeds as it goes, in its own transaction, and they are then sealed as one entry. The
entry's id is random: after a putting back, the same place and the same second are used for other writes.
"""

import json
import os
from typing import Any, NamedTuple

from crewing.store import Db
from plumbing import now

# A verb of `Recount`, and its arguments.
Deed = list[Any]


class Entry(NamedTuple):
    id: str
    moment: int
    ticket: str | None
    # For a run, the last entry that the night desk's machine held when it began.
    built_on: str | None
    deeds: str


def this_second() -> int:
    return int(now().timestamp())


def note(db: Db, verb: str, *details: object) -> None:
    db.execute("INSERT INTO unsealed VALUES (?)", (json.dumps([verb, *details]),))


def seal(db: Db, ticket: str | None = None, built_on: str | None = None) -> None:
    deeds = [deed for (deed,) in db.execute("SELECT deed FROM unsealed ORDER BY rowid")]
    if deeds or built_on is not None:
        forget_notes(db)
        append(db, [Entry(os.urandom(12).hex(), this_second(), ticket, built_on, f"[{','.join(deeds)}]")])


def forget_notes(db: Db) -> None:
    db.execute("DELETE FROM unsealed")


def append(db: Db, entries: list[Entry]) -> None:
    db.executemany("INSERT INTO journal VALUES (NULL, ?, ?, ?, ?, ?)", entries)


def entries_after(db: Db, place: int) -> list[Entry]:
    query = "SELECT id, moment, ticket, built_on, deeds FROM journal WHERE place > ? ORDER BY place"
    return [Entry(*row) for row in db.execute(query, (place,))]


def tip(db: Db) -> tuple[int, str]:
    """The place and id of the last entry."""
    row = db.execute("SELECT place, id FROM journal ORDER BY place DESC LIMIT 1").fetchone()
    return (row[0], row[1]) if row else (0, "")


def reaches(db: Db, place: int, entry: str) -> bool:
    query = "SELECT 1 FROM journal WHERE place = ? AND id = ?"
    return place == 0 or db.execute(query, (place, entry)).fetchone() is not None

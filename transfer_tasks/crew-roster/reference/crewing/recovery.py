# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Bringing a store that was put back into line with the journal on the night desk's machine."""

import json

from crewing import journal
from crewing.ground import Ground
from crewing.journal import Entry
from crewing.recount import Recount
from crewing.review import work_out
from crewing.shares import Edit
from crewing.store import Db
from crewing.timetable import disrupt, file_timetable


def _still_to_count(safe: list[Entry], ours: list[Entry]) -> list[Entry]:
    known = {"", *(entry.id for entry in safe)}
    tickets = {entry.ticket for entry in safe if entry.ticket}
    # A killed run never got its entry across. If another run has since, that one read the same edits.
    overtaken = known - {safe[-1].id}
    return [
        entry
        for entry in ours
        if entry.id not in known and entry.ticket not in tickets and entry.built_on not in overtaken
    ]


def _restore_legs(db: Db, facts: Recount) -> None:
    for body in facts.filings:
        file_timetable(db, body)
    trips = db.execute("SELECT content FROM filed WHERE kind = 'trip'").fetchall()
    as_filed = {leg[0]: leg[1] for (content,) in trips for leg in json.loads(content)}
    items = []
    for leg, delay, aircraft in db.execute("SELECT id, delay, aircraft FROM legs").fetchall():
        wanted = facts.delays.get(leg, 0), facts.aircraft.get(leg, as_filed[leg])
        if wanted != (delay, aircraft):
            items.append({"leg": leg, "delay": wanted[0], "aircraft": wanted[1]})
    if items:
        disrupt(db, {"legs": items})


def _restore_seats(db: Db, facts: Recount) -> None:
    edit = Edit(Ground(db))
    seated = db.execute("SELECT DISTINCT crew, trip FROM seats JOIN legs ON id = leg").fetchall()
    for crew, trip in {*seated, *facts.shares}:
        edit.give(crew, trip, frozenset(map(edit.ground.leg, facts.shares[crew, trip])))
    work_out(edit.draft()).keep()


def _restore_records(db: Db, facts: Recount) -> None:
    for table in ("former_shares", "offers", "receipts"):
        db.execute(f"DELETE FROM {table}")
    db.executemany(
        "INSERT INTO former_shares VALUES (?, ?, ?)",
        [(*pair, " ".join(legs)) for pair, legs in facts.former.items()],
    )
    db.executemany(
        "INSERT INTO offers VALUES (?, ?, ?, ?, ?, ?)",
        [(name, x.crew, x.gives, x.wants, x.expires, x.status) for name, x in facts.offers.items()],
    )
    db.executemany(
        "INSERT INTO receipts VALUES (?, ?, ?, ?)",
        [(ticket, *receipt) for ticket, receipt in facts.receipts.items()],
    )


def recover(db: Db, safe: list[Entry]) -> None:
    """Afterwards our journal is the safe one, followed by whatever else of ours still counts."""
    entries = safe + _still_to_count(safe, journal.entries_after(db, 0))
    facts = Recount(entries)
    _restore_legs(db, facts)
    _restore_seats(db, facts)
    _restore_records(db, facts)
    journal.forget_notes(db)
    db.execute("DELETE FROM journal")
    journal.append(db, entries)

# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Reports to a registry that counts twice what it is told twice.

A new session stops all earlier filings for good, and its count shows whether any line was taken that
we have not heard of: one whose answer was lost, or one that the folder has forgotten. The count cannot
tell those two apart, so such lines are looked up, unless the registry offers no enquiries.
"""

import json
import sqlite3

from quota.forms import Json
from quota.lines import Sheet, note_taken, owed, sheet_of
from quota.session import NoEnquiries, Session, SessionLost, ask
from quota.store import Store
from quota.survey import Survey

MOST_LINES = 20
ATTEMPTS = 3


def note_next_filing(db: sqlite3.Connection, session: Session, plan: list[Json]) -> None:
    db.execute("UPDATE login SET sent = ?", (json.dumps([session.count, plan[:MOST_LINES]]),))


def infer_from_count(session: Session) -> None:
    """Without enquiries, all new lines must be taken for the start of the last filing on record."""
    with session.record() as db:
        (sent,) = db.execute("SELECT sent FROM login").fetchone()
        base, lines = json.loads(sent) if sent else (session.count, [])
        for line in lines[: session.count - base]:
            note_taken(db, line)
        note_next_filing(db, session, [])


def take_bearings(session: Session) -> set[Sheet]:
    """Brings our record of the registry up to date, but for the sheets that it gives."""
    try:
        return Survey(session).catch_up()
    except NoEnquiries:
        infer_from_count(session)
        return set()


def file_everything(store: Store) -> bool:
    """The lines are planned once, so the run ends however fast the books change."""
    session = Session(store)
    audited = take_bearings(session)
    with session.record() as db:
        plan = [line for line in owed(db) if sheet_of(line) not in audited]
        note_next_filing(db, session, plan)
    while lines := plan[:MOST_LINES]:
        status, answer = ask("/filings", {"session": session.number, "lines": lines})
        taken, session.count = answer["count"] - session.count, answer["count"]
        del plan[:taken]
        if status == 423:
            audited.add(sheet_of(answer))
            plan = [line for line in plan if sheet_of(line) not in audited]
        with session.record() as db:
            for line in lines[:taken]:
                note_taken(db, line)
            note_next_filing(db, session, plan)
    return not audited


def report(store: Store) -> bool:
    for _ in range(ATTEMPTS):
        try:
            return file_everything(store)
        except SessionLost:
            continue
    return False

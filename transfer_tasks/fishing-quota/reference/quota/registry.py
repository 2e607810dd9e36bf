# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Reports to a registry that cannot be read.

One filing at most is in doubt, and it is on record before it is sent. A new session stops it for
good, and that session's count tells how much of it was taken. Only the newest session that we know
of may touch the record, so a run that was overtaken can do no damage with its late news.
"""

import json
import sqlite3

from plumbing import call_http, peer_address
from quota.forms import Json
from quota.lines import note_taken, owed, sheet_of
from quota.store import Store

MOST_LINES = 20
ATTEMPTS = 3


class SessionLost(Exception):
    """We cannot go on in this session."""


def ask(path: str, body: Json) -> tuple[int, Json]:
    try:
        answer = call_http(peer_address("registry"), "POST", path, body, timeout=300)
        if answer.status in (200, 423):
            return answer.status, answer.json()
    except (OSError, ValueError) as error:
        raise SessionLost from error
    raise SessionLost


def close_filing(db: sqlite3.Connection, session: int, count: int) -> None:
    """Note what was taken of the filing on record, given a count that it can no longer add to."""
    newest, base, sent = db.execute("SELECT * FROM filing").fetchone() or (session, count, "[]")
    if newest > session:
        raise SessionLost
    for line in json.loads(sent)[: count - base]:
        note_taken(db, line)
    db.execute("DELETE FROM filing")


def file_everything(store: Store) -> bool:
    """The lines are planned once, so the run ends however fast the books change."""
    _, answer = ask("/sessions", {})
    session = answer["session"]
    plan: list[Json] | None = None
    audited = False
    while True:
        count = answer["count"]
        with store.transaction() as db:
            close_filing(db, session, count)
            if plan is None:
                plan = list(owed(db))
            lines = plan[:MOST_LINES]
            db.execute("INSERT INTO filing VALUES (?, ?, ?)", (session, count, json.dumps(lines)))
        if not lines:
            return not audited
        status, answer = ask("/filings", {"session": session, "lines": lines})
        del plan[: answer["count"] - count]
        if status == 423:
            audited = True
            plan = [line for line in plan if sheet_of(line) != sheet_of(answer)]


def report(store: Store) -> bool:
    for _ in range(ATTEMPTS):
        try:
            return file_everything(store)
        except SessionLost:
            continue
    return False

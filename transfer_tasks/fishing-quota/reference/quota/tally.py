# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Follows TALLY through a log that triggers keep in its database, and closes it at the takeover.

`tidy` drops triggers, and `restore` winds the log back so that its positions are used again. So we
look for our triggers each time, and know our place in the log by a random token. The log is never
cut, since an old copy of our folder may come back and go on from its own place.
"""

import sqlite3
from contextlib import closing

from plumbing import data_dir
from quota import catches
from quota.books import Books
from quota.catches import Catch
from quota.dockets import Dockets
from quota.forms import Json, require

LOG = """CREATE TABLE IF NOT EXISTS quota_log (
    position INTEGER PRIMARY KEY, token TEXT DEFAULT (hex(randomblob(8))), what TEXT, which TEXT
)"""
# Every command that changes anything counts itself on the meter first.
SEAL = """CREATE TRIGGER IF NOT EXISTS quota_seal BEFORE UPDATE ON meter
    BEGIN SELECT RAISE(ABORT, 'landings are now filed with the association'); END"""
WATCHED = {"dockets": "docket", "owners": "boat", "yields": "species"}
EVENTS = {"insert": ["NEW"], "update": ["OLD", "NEW"], "delete": ["OLD"]}


def watch(tally: sqlite3.Connection) -> None:
    """Put in the triggers that are missing, and log that anything may have happened without them."""
    tally.execute(LOG)
    present = {name for (name,) in tally.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")}
    for table, column in WATCHED.items():
        for event, rows in EVENTS.items():
            if (trigger := f"quota_{table}_{event}") in present:
                continue
            values = ", ".join(f"('{column}', {row}.{column})" for row in rows)
            tally.execute(
                f"CREATE TRIGGER {trigger} AFTER {event} ON {table}"
                f" BEGIN INSERT INTO quota_log (what, which) VALUES {values}; END"
            )
            tally.execute("INSERT INTO quota_log (what) VALUES ('anything')")


def changes(books: Books, tally: sqlite3.Connection) -> dict[str, Catch | None]:
    position, token = books.db.execute("SELECT position, token FROM tally").fetchone()
    found = tally.execute("SELECT token FROM quota_log WHERE position = ?", (position,)).fetchone()
    logged = set(tally.execute("SELECT what, which FROM quota_log WHERE position > ?", (position,)))
    dockets = Dockets(tally)
    if found != (token,) or any(what in ("anything", "species") for what, _ in logged):
        return dict.fromkeys(catches.references(books, "tally")) | dockets.select()
    revised: dict[str, Catch | None] = {which: None for what, which in logged if what == "docket"}
    for what, which in logged:
        revised |= dockets.select(f"{what} = ?", which)
    return revised


def follow(books: Books, last_time: bool) -> Json:
    if books.db.execute("SELECT taken_over FROM tally").fetchone()[0]:
        return {}
    path = data_dir() / "tally" / "tally.db"
    require(path.exists(), "unknown")
    with closing(sqlite3.connect(path, timeout=300, isolation_level=None)) as tally:
        tally.execute("PRAGMA synchronous = NORMAL")
        tally.execute("BEGIN IMMEDIATE")
        watch(tally)
        if last_time:
            tally.execute(SEAL)
        revised = changes(books, tally)
        place = tally.execute(
            "SELECT position, token FROM quota_log ORDER BY position DESC LIMIT 1"
        ).fetchone()
        tally.execute("COMMIT")
    catches.revise(books, "tally", revised)
    books.db.execute("UPDATE tally SET position = ?, token = ?, taken_over = ?", (*place, last_time))
    return {}


def pull(books: Books, body: Json) -> Json:
    return follow(books, last_time=False)


def take_over(books: Books, body: Json) -> Json:
    return follow(books, last_time=True)

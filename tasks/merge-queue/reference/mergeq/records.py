"""The database that all replicas share. `with records` is one transaction."""

import json
import sqlite3
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypedDict

from mergeq.history import Change, replay
from mergeq.messages import Event, Report

TABLES = {
    "event": "change, seq, at, type, head, PRIMARY KEY (change, seq)",
    "blame": "change, seq, judge, state, PRIMARY KEY (change, seq, judge)",
    "landing": "change PRIMARY KEY, head",
    "report": "job, attempt, status, PRIMARY KEY (job, attempt, status)",
    "slot": "name PRIMARY KEY, json",
}
UNSET = {
    "settings": {"batch": 1, "jobs": ["test"]},
    "lots": [],
    "trials": 0,
    "lease": {"epoch": 0, "until": 0},
}


class Ticket(TypedDict):
    """One approval of one head. A change that is approved anew has a different ticket."""

    change: int
    approval: int
    head: str


class Trial(TypedDict):
    ref: str
    tickets: list[Ticket]
    jobs: list[str]
    base: str
    sha: str
    building_since: float | None  # None while we do not know that CI has it
    moving: bool  # main may have been moved to it


def ticket_of(change: Change) -> Ticket | None:
    if change.approval is None or change.head is None:
        return None
    return Ticket(change=change.number, approval=change.approval.seq, head=change.head)


class Records:
    def __init__(self, path: Path) -> None:
        self._turn = threading.Lock()
        self.sql = sqlite3.connect(path, 120, isolation_level=None, check_same_thread=False).execute
        self.sql("PRAGMA journal_mode = PERSIST")
        with self:
            for table, columns in TABLES.items():
                self.sql(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")

    def __enter__(self) -> None:
        with ExitStack() as undo:
            undo.enter_context(self._turn)
            self.sql("BEGIN IMMEDIATE")
            self._held = undo.pop_all()

    def __exit__(self, failure: object, *_: object) -> None:
        with self._held:
            self.sql("ROLLBACK" if failure else "COMMIT")

    def __getitem__(self, slot: str) -> Any:
        for (text,) in self.sql("SELECT json FROM slot WHERE name = ?", [slot]).fetchall():
            return json.loads(text)
        return UNSET.get(slot)

    def __setitem__(self, slot: str, value: object) -> None:
        self.sql("REPLACE INTO slot VALUES (?, ?)", [slot, json.dumps(value)])

    def hear(self, event: Event) -> str:
        """`added`, `known` or `mismatch`."""
        if self.sql("INSERT OR IGNORE INTO event VALUES (?, ?, ?, ?, ?)", event).rowcount:
            return "added"
        first = self.sql("SELECT * FROM event WHERE change = ? AND seq = ?", event[:2]).fetchone()
        return "known" if first == event else "mismatch"

    def blame(self, number: int, seq: int, state: str, judge: str = "queue") -> bool:
        laid = self.sql("INSERT OR IGNORE INTO blame VALUES (?, ?, ?, ?)", [number, seq, judge, state])
        return laid.rowcount > 0

    def land(self, number: int, head: str) -> None:
        self.sql("REPLACE INTO landing VALUES (?, ?)", [number, head])

    def note(self, report: Report) -> None:
        if (trial := self["trial"]) and trial["ref"] == report.ref:
            self.sql("INSERT OR IGNORE INTO report VALUES (?, ?, ?)", report[1:])

    def status(self, job: str) -> str:
        latest_first = "attempt DESC, status = 'failed' DESC, status = 'passed' DESC"
        rows = self.sql(f"SELECT status FROM report WHERE job = ? ORDER BY {latest_first}", [job]).fetchall()
        return str(rows[0][0]) if rows else "running"

    def end_trial(self) -> None:
        self["trial"] = None
        self.sql("DELETE FROM report")

    def knows(self, number: int) -> bool:
        tables = ("event", "blame", "landing")
        return any(
            self.sql(f"SELECT 1 FROM {table} WHERE change = ?", [number]).fetchall() for table in tables
        )

    def change(self, number: int) -> Change:
        if landing := self.sql("SELECT head FROM landing WHERE change = ?", [number]).fetchone():
            return Change(number, "merged", landing[0])
        events = map(Event._make, self.sql("SELECT * FROM event WHERE change = ?", [number]))
        return replay(
            number, list(events), dict(self.sql("SELECT seq, state FROM blame WHERE change = ?", [number]))
        )

    def unmerged(self) -> list[Change]:
        numbers = self.sql("SELECT change FROM event EXCEPT SELECT change FROM landing").fetchall()
        return [self.change(number) for (number,) in numbers]

    def queue(self) -> list[Change]:
        places = {
            (change.approval.at, change.number): change for change in self.unmerged() if change.approval
        }
        return [places[place] for place in sorted(places)]

    def standing(self, tickets: list[Ticket]) -> list[Ticket]:
        return [ticket for ticket in tickets if ticket == ticket_of(self.change(ticket["change"]))]

    def live_trial(self) -> Trial | None:
        trial: Trial | None = self["trial"]
        return trial if trial and self.standing(trial["tickets"]) == trial["tickets"] else None

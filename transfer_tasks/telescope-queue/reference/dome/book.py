# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""The book of requests. Every change goes through `save`, which keeps plan and budgets in step with it."""

import sqlite3

from dome.entries import PLANNED_STATES, Entry
from dome.equipment import Equipment
from dome.fields import Refused, insist
from dome.planner import Planner
from dome.slots import SLOT, second_now
from dome.store import Counter
from dome.tokens import Keyring, covers


class Book:
    def __init__(self, database: sqlite3.Connection, equipment: Equipment, zone: str) -> None:
        self.database = database
        self.equipment = equipment
        self.zone = zone
        self.keyring = Keyring(database)
        self.planner = Planner(equipment)
        self.ranks = Counter(database, "rank")
        self.unspent_from = Counter(database, "unspent from")
        self.now = second_now()
        for entry in self._where("live"):
            if entry.state in PLANNED_STATES:
                self.planner.put(entry.id, entry.demand())

    def catch_up(self) -> None:
        """Take in what the clock and the sign-up sheet have done since the last command."""
        self.now = second_now()
        self.planner.advance(max(self.now // SLOT, self.unspent_from.value))
        for entry in self._where("due <= ?", self.now):
            self.save(entry)
        for span in self.equipment.follow_sheet(self.now):
            self.planner.review(span)

    def _where(self, condition: str, *values: object) -> list[Entry]:
        rows = self.database.execute(f"SELECT body FROM entries WHERE {condition}", values)
        return [Entry.thaw(body) for (body,) in rows]

    def find(self, id: str) -> Entry | None:
        return next(iter(self._where("id = ?", id)), None)

    def get(self, id: str, holder: str | None = None) -> Entry:
        entry = self.find(id)
        if entry is None or not covers(holder, entry.owner):
            raise Refused("unknown")
        return entry

    def on_loan(self) -> list[Entry]:
        return self._where("on_loan")

    def live_under(self, path: str) -> list[Entry]:
        # "0" is the character after "/".
        narrower = self._where("live AND owner > ? AND owner < ?", f"{path}/", f"{path}0")
        return self._where("live AND owner = ?", path) + narrower

    def save(self, entry: Entry) -> None:
        entry.conclude(self.now)
        self.keyring.charge(entry.owner, entry.charge - entry.charged)
        entry.charged = entry.charge
        self.database.execute(
            "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)",
            (entry.id, entry.live, entry.loan is not None, entry.due, entry.owner, entry.freeze()),
        )
        if entry.state in PLANNED_STATES:
            self.planner.put(entry.id, entry.demand())
        else:
            self.planner.drop(entry.id)

    def admit(self, newcomers: list[Entry]) -> None:
        """All of them as the most junior, or none."""
        with self.planner.trial() as trial:
            for rank, entry in enumerate(newcomers, self.ranks.value + 1):
                self.equipment.require(*entry.terms.instruments)
                entry.rank = rank
                self.planner.put(entry.id, entry.demand())
                insist(not self.planner.short(entry.id), "full")
            trial.keep = True
        self.ranks.raise_to(self.ranks.value + len(newcomers))
        for entry in newcomers:
            self.save(entry)

    def revise(self, entry: Entry) -> None:
        """Its new terms, if they fit at nobody's cost."""
        self.equipment.require(*entry.terms.instruments)
        with self.planner.trial() as trial:
            self.planner.put(entry.id, entry.demand())
            insist(not self.planner.short(entry.id), "full")
            insist(trial.losers() <= {entry.id}, "full")
            trial.keep = True
        self.save(entry)

    def cancel(self, entry: Entry) -> None:
        if entry.live:
            entry.state = "cancelled"
            self.save(entry)
        elif entry.state == "done" and entry.dismissed is None:
            entry.dismissed = self.now
            self.save(entry)

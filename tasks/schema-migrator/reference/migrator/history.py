"""What the database has had."""

import json
import sqlite3

from migrator import Report
from migrator.database import has_table
from migrator.scripts import Script, Statement


class Entry:
    """A script that has at least begun."""

    def __init__(self, version: int) -> None:
        self.version = version
        self.order = 0  # its place among the finished scripts; 0 while it is partial
        self.at: int | None = None
        self.seals: list[list[str]] | None = None  # of the steps that committed; None if we never saw them
        self.down: list[Statement] | None = None
        self.steps_done = 0
        self.remaining: list[int] | None = None  # the lowest and highest rowid that a backfill has yet to do

    def _covered(self, script: Script) -> list[list[str]]:
        return script.seals if self.order else script.seals[: self.steps_done + bool(self.remaining)]

    def seal(self, script: Script) -> None:
        self.seals, self.down = self._covered(script), script.down

    def differs_from(self, script: Script) -> bool:
        return self.seals is not None and self.seals != self._covered(script)


class History(dict[int, Entry]):
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        if has_table(db, "_mig_history"):
            for version, stored in db.execute("SELECT version, entry FROM _mig_history").fetchall():
                self[version] = Entry(version)
                vars(self[version]).update(json.loads(stored))

    def partial(self) -> int | None:
        return next((version for version, entry in self.items() if not entry.order), None)

    def save(self, entry: Entry) -> None:
        self[entry.version] = entry
        self._db.execute("REPLACE INTO _mig_history VALUES (?, ?)", (entry.version, json.dumps(vars(entry))))

    def finish(self, version: int, script: Script | None, at: int | None) -> None:
        entry = Entry(version)
        entry.order, entry.at = 1 + max((other.order for other in self.values()), default=0), at
        if script:
            entry.seal(script)
        self.save(entry)

    def erase(self, version: int) -> None:
        del self[version]
        self._db.execute("DELETE FROM _mig_history WHERE version = ?", (version,))

    def describe(self, version: int, script: Script | None) -> Report:
        entry = self.get(version)
        if entry is None:
            state = "pending"
        elif script and entry.differs_from(script):
            state = "edited"
        elif not entry.order:
            state = "partial"
        else:
            state = "applied" if script else "unknown"
        return {"version": version, "state": state, "at": entry and entry.at}

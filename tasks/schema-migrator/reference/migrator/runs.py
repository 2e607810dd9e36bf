"""Going up and going down, under a lease. Work and its record always share a transaction."""

import sqlite3
from collections import deque

from migrator import Halt, Report, guards, perl_log
from migrator.database import Lease, seconds
from migrator.history import Entry, History
from migrator.scripts import Script, Statement, Step

LOWEST_ROWID = -(2**63)


class Paused(Exception):
    pass


class Run:
    def __init__(self, lease: Lease, scripts: dict[int, Script], report: Report) -> None:
        self._lease, self._db, self._scripts, self._report = lease, lease.db, scripts, report
        self._batches_left = float("inf")
        self._history = History(self._db)  # it stays true for as long as the lease is ours
        if perl_log.news(self._db):
            raise Halt("not_adopted", {})

    def up(self, top: int | None, batches: int | None) -> None:
        self._batches_left = batches or self._batches_left
        for script, only_record in self._plan(top):
            try:
                self._apply(script, [] if only_record else script.steps)
            except Paused:
                self._report["paused"] = script.version
                return
            if not only_record:
                self._report["applied"].append(script.version)

    def _plan(self, top: int | None) -> list[tuple[Script, bool]]:
        history, scripts = self._history, self._scripts
        if edited := [v for v in scripts if v in history and history[v].differs_from(scripts[v])]:
            raise Halt("edited", {"versions": edited})
        due = [version for version in scripts if version not in history and (top is None or version <= top)]
        caught_up = None
        for squash in [scripts[version] for version in due if scripts[version].squashes]:
            if history.keys().isdisjoint(squash.squashes):
                due = [version for version in due if version not in squash.squashes]
            elif lost := [v for v in squash.squashes if v not in history and v not in scripts]:
                raise Halt("too_old", {"versions": lost})
            else:
                caught_up = squash.version
        if begun := history.partial():
            if begun not in scripts:
                raise Halt("partial", {"version": begun})
            due.insert(0, begun)
        return [(scripts[version], version == caught_up) for version in due]

    def _apply(self, script: Script, steps: list[Step]) -> None:
        entry = self._history.get(script.version) or Entry(script.version)
        while True:
            with self._lease.transaction():
                if steps and script.version not in self._history:
                    guards.refuse_old_apps(self._db, script)
                if entry.steps_done < len(steps):
                    self._advance(entry, steps[entry.steps_done])
                if entry.steps_done >= len(steps):
                    self._record(script)
                    return
                entry.seal(script)
                self._history.save(entry)

    def _record(self, script: Script) -> None:
        for version in [*(v for v in script.squashes if v not in self._history), script.version]:
            self._history.finish(version, script if version == script.version else None, seconds())
            perl_log.note(self._db, version, "up")

    def _advance(self, entry: Entry, step: Step) -> None:
        """By one transaction's worth."""
        if step.table:
            try:
                entry.remaining = self._batch(entry, step)
            except sqlite3.Error as error:
                raise _failure(entry.version, step.statements[0][0], error) from None
        else:
            self._execute(entry.version, step.statements)
            entry.remaining = None
        entry.steps_done += entry.remaining is None

    def _batch(self, entry: Entry, step: Step) -> list[int] | None:
        """What remains afterwards."""
        [(highest,)] = self._db.execute(f'SELECT max(rowid) FROM "{step.table}"')
        lowest, ceiling = entry.remaining or (LOWEST_ROWID, highest)
        rows = f'SELECT rowid AS r FROM "{step.table}" WHERE rowid BETWEEN ? AND ? ORDER BY rowid LIMIT ?'
        [(lo, hi)] = self._db.execute(f"SELECT min(r), max(r) FROM ({rows})", (lowest, ceiling, step.size))
        if lo is None:
            return None
        if not self._batches_left:
            raise Paused
        self._batches_left -= 1
        deque(self._db.execute(step.statements[0][1], {"lo": lo, "hi": hi}), maxlen=0)
        return [hi + 1, ceiling] if hi < ceiling else None

    def _execute(self, version: int, statements: list[Statement]) -> None:
        line = None
        try:
            tolerated = guards.orphans(self._db)
            for line, text in statements:  # noqa: B007 - the handler reports it
                deque(self._db.execute(text), maxlen=0)
            if guards.orphans(self._db) > tolerated:
                raise Halt("broken_keys", {"version": version})
        except sqlite3.Error as error:
            raise _failure(version, line, error) from None

    def down(self, floor: int) -> None:
        if begun := self._history.partial():
            raise Halt("partial", {"version": begun})
        latest_first = sorted(self._history.values(), key=lambda entry: -entry.order)
        undoing = {
            e.version: (self._scripts.get(e.version) or e).down for e in latest_first if e.version > floor
        }
        if stuck := sorted(version for version in undoing if undoing[version] is None):
            raise Halt("irreversible", {"versions": stuck})
        for version, statements in undoing.items():
            with self._lease.transaction():
                self._execute(version, statements or [])
                self._history.erase(version)
                perl_log.note(self._db, version, "down")
            self._report["reverted"].append(version)


def _failure(version: int, line: int | None, error: sqlite3.Error) -> Halt:
    return Halt("failed", {"version": version, "line": line, "message": str(error)})

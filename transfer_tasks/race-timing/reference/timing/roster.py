# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Waves, runners, and who had which chip when."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from timing.clocks import BEYOND
from timing.evidence import Sighting
from timing.fields import Fields, Refused, require, require_distinct
from timing.store import Store

ON_ENTRY = -1  # a runner's own chip is a loan from before all time


class Course(NamedTuple):
    points: list[tuple[list[str], int]]  # mats, gap
    misses: int

    def openings(self) -> Iterator[tuple[str, int]]:
        """Each mat on which a run can have its first read, and how long after the gun."""
        wait = 0
        for mats, gap in self.points[: self.misses + 1]:
            wait += gap
            for mat in mats:
                yield mat, wait


class Runner(NamedTuple):
    bib: int
    chip: int | None
    wave: str
    group: str


class Holding(NamedTuple):
    tag: int
    start: int
    end: int  # excluded


class Roster:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add_wave(self, request: Fields) -> None:
        id, misses = request["id"], request.get("misses", 0)
        points = [(point["mats"], point["gap"]) for point in request["course"]]
        require(self._find_course(id) is None, "conflict")
        self._store.run("INSERT OR REPLACE INTO waves VALUES (?, ?, ?)", id, json.dumps(points), misses)
        self.set_gun(id, request["gun"])

    def set_gun(self, wave: str, gun: int) -> None:
        store = self._store
        former = store.value("SELECT gun FROM guns WHERE wave = ? ORDER BY version DESC LIMIT 1", wave)
        if former not in (None, gun):
            store.run("INSERT OR IGNORE INTO eras VALUES (?)", store.version)
        store.run("INSERT INTO guns VALUES (?, ?, ?)", wave, store.version, gun)

    def replace_course(self, wave: str, course: Course | None) -> set[int]:
        """A wave that goes keeps its row, without a course, since old versions need its guns."""
        if course == self._find_course(wave):
            return set()
        points, misses = (json.dumps(course.points), course.misses) if course else (None, None)
        self._store.run("UPDATE waves SET course = ?, misses = ? WHERE id = ?", points, misses, wave)
        return {bib for (bib,) in self._store.run("SELECT bib FROM runners WHERE wave = ?", wave)}

    def _find_course(self, wave: str) -> Course | None:
        row = self._store.row("SELECT course, misses FROM waves WHERE id = ? AND course IS NOT NULL", wave)
        return Course(json.loads(row[0]), row[1]) if row else None

    def course(self, wave: str) -> Course:
        course = self._find_course(wave)
        if course is None:
            raise Refused("unknown")
        return course

    def find(self, bib: int) -> Runner | None:
        row = self._store.row("SELECT * FROM runners WHERE bib = ?", bib)
        return Runner(*row) if row else None

    def runner(self, bib: int) -> Runner:
        runner = self.find(bib)
        if runner is None:
            raise Refused("unknown")
        return runner

    def enter(self, request: Fields) -> set[int]:
        runners = [
            Runner(
                entry["bib"],
                entry.get("chip"),
                entry["wave"],
                entry["group"],
            )
            for entry in request["runners"]
        ]
        require_distinct([runner.bib for runner in runners])
        for wave in {runner.wave for runner in runners}:
            self.course(wave)
        for runner in runners:
            if known := self.find(runner.bib):
                require(runner.chip in (None, known.chip), "conflict")
                runner = runner._replace(chip=known.chip)
            elif runner.chip is not None:
                sql = "INSERT OR IGNORE INTO loans VALUES (?, ?, ?)"
                require(self._store.run(sql, runner.chip, ON_ENTRY, runner.bib).rowcount, "conflict")
            self._store.run("INSERT OR REPLACE INTO runners VALUES (?, ?, ?, ?)", *runner)
        return {runner.bib for runner in runners}

    def replace_runner(self, bib: int, runner: Runner | None) -> set[int]:
        if runner == self.find(bib):
            return set()
        self._store.run("DELETE FROM runners WHERE bib = ?", bib)
        if runner:
            self._store.run("INSERT INTO runners VALUES (?, ?, ?, ?)", *runner)
        return {bib}

    def replace_loans(self, rows: dict[tuple[int, int], tuple[int | None] | None]) -> set[int]:
        """By chip and start: a row with the bib, or None for no loan."""
        where = "FROM loans WHERE chip = ? AND start = ?"
        rows = {
            loan: row for loan, row in rows.items() if row != self._store.row(f"SELECT bib {where}", *loan)
        }
        losers = self.owners(rows)
        for loan, row in rows.items():
            self._store.run(f"DELETE {where}", *loan)
            if row:
                self._store.run("INSERT INTO loans VALUES (?, ?, ?)", *loan, *row)
        return losers | self.owners(rows)

    def _loans_in(self, request: Fields) -> list[tuple[int, int]]:
        loans = [(loan["chip"], loan["from"]) for loan in request["loans"]]
        require_distinct(loans)
        return loans

    def lend(self, request: Fields) -> set[int]:
        loans = self._loans_in(request)
        losers = self.owners(loans)
        for (chip, start), loan in zip(loans, request["loans"], strict=True):
            bib = self.runner(loan["bib"]).bib if loan.get("bib") else None
            self._store.run("INSERT OR REPLACE INTO loans VALUES (?, ?, ?)", chip, start, bib)
        return losers | self.owners(loans)

    def unlend(self, request: Fields) -> set[int]:
        loans = self._loans_in(request)
        borrowers = self.owners(loans)
        for loan in loans:
            require(
                self._store.run("DELETE FROM loans WHERE chip = ? AND start = ?", *loan).rowcount, "unknown"
            )
        return borrowers | self.owners(loans)

    def _owner(self, tag: int, at: int) -> int | None:
        if tag < 0:
            return -tag if self.find(-tag) else None
        sql = "SELECT bib FROM loans WHERE chip = ? AND start <= ? ORDER BY start DESC LIMIT 1"
        bib: int | None = self._store.value(sql, tag, at)
        return bib

    def owners(self, sightings: Iterable[Sighting]) -> set[int]:
        return {bib for sighting in sightings if (bib := self._owner(*sighting)) is not None}

    def holdings(self, bib: int) -> list[Holding]:
        rows = self._store.rows(
            "SELECT chip, start, (SELECT min(start) FROM loans WHERE chip = own.chip AND start > own.start)"
            " FROM loans AS own WHERE bib = ?",
            bib,
        )
        chips = [Holding(chip, start, BEYOND if end is None else end) for chip, start, end in rows]
        return [Holding(-bib, 0, BEYOND), *chips]

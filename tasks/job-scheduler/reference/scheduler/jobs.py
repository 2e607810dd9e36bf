"""Definitions, and turning their slots into runs."""

import json
from collections.abc import Callable, Iterable
from datetime import date
from itertools import islice
from sqlite3 import Connection
from typing import NamedTuple

from scheduler.message import NAME, SOME_TEXT, Answer, Message, Refusal, stamp
from scheduler.timetable import WEEKDAYS, Calendar, Cron, Timetable, find_zone


class Job(NamedTuple):
    job: str
    when: str
    zone: str
    command: str
    needs: list[str]
    patience: int
    limit: int
    tries: int
    pause: int
    calendar: str | None
    closed: str
    by: str | None


def read_definition(ask: Message) -> Job:
    return Job(
        ask.text("job", NAME),
        ask.text("when"),
        ask.text("zone", default="UTC"),
        ask.text("command", SOME_TEXT),
        ask.texts("needs", SOME_TEXT, default=[]),
        ask.whole("patience", 1, default=60),
        ask.whole("limit", 1, default=86400),
        ask.whole("tries", 1, default=1),
        ask.whole("pause", 0, default=0),
        ask.maybe("calendar", SOME_TEXT),
        ask.text("closed", "skip|later|earlier", "skip"),
        ask.maybe("by", "([01][0-9]|2[0-3]):[0-5][0-9]"),
    )


def cycle_through(start: str, needs_of: Callable[[str], Iterable[str]]) -> list[str]:
    """Empty if there is none."""
    needed_by: dict[str, str] = {}
    frontier = [start]
    while frontier and start not in needed_by:
        name = frontier.pop()
        fresh = [need for need in needs_of(name) if need not in needed_by]
        needed_by.update(dict.fromkeys(fresh, name))
        frontier += fresh
    if start not in needed_by:
        return []
    path = [start, needed_by[start]]
    while path[-1] != start:
        path.append(needed_by[path[-1]])
    return path[::-1]


class Jobs:
    def __init__(self, db: Connection, now: int) -> None:
        self.db, self.now = db, now

    def exists(self, name: str) -> bool:
        return bool(self.db.execute("SELECT 1 FROM job WHERE name = ?", [name]).fetchall())

    def __getitem__(self, name: str) -> Job:
        for (settings,) in self.db.execute("SELECT settings FROM job WHERE name = ?", [name]).fetchall():
            return Job(**json.loads(settings))
        raise Refusal("no-job")

    def timetable(self, job: Job) -> Timetable:
        calendar = Calendar()
        if job.calendar is not None:
            found = self.db.execute("SELECT closed FROM calendar WHERE name = ?", [job.calendar]).fetchone()
            if found is None:
                raise Refusal("no-calendar")
            calendar = Calendar(frozenset(found[0].split()))
        return Timetable(Cron(job.when), find_zone(job.zone), calendar, job.closed)

    def save(self, job: Job) -> None:
        upcoming = next(self.timetable(job).slots(self.now), None)
        self.db.execute(
            "INSERT INTO job VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE"
            " SET settings = excluded.settings, upcoming = excluded.upcoming",
            [job.job, json.dumps(job._asdict()), self.now, upcoming],
        )

    def define(self, ask: Message) -> Answer:
        job = read_definition(ask)
        if not all(need == job.job or self.exists(need) for need in job.needs):
            raise Refusal("no-job")
        could_loop = job.job in job.needs or self.exists(job.job)
        self.save(job)
        if could_loop and (path := cycle_through(job.job, lambda name: self[name].needs)):
            raise Refusal("cycle", path=path)
        return {}

    def show(self, ask: Message) -> Answer:
        return self[ask.text("job")]._asdict()

    def preview(self, ask: Message) -> Answer:
        slots = self.timetable(self[ask.text("job")]).slots(ask.instant("after"))
        return {"slots": [stamp(slot) for slot in islice(slots, ask.whole("count", 1, 500))]}

    def set_calendar(self, ask: Message) -> Answer:
        name, weekend = ask.text("name", NAME), ask.texts("weekend", "|".join(WEEKDAYS))
        holidays = [str(date.fromisoformat(day)) for day in ask.texts("holidays", r"\d{4}-\d\d-\d\d")]
        if len(weekend) == 7:
            raise Refusal
        self.db.execute("REPLACE INTO calendar VALUES (?, ?)", [name, " ".join(weekend + holidays)])
        users = "SELECT name FROM job WHERE json_extract(settings, '$.calendar') = ?"
        for (user,) in self.db.execute(users, [name]).fetchall():
            self.save(self[user])
        return {}

    def catch_up(self) -> None:
        """Runs before every request, so each slot meets the settings that were in force at its time."""
        behind = self.db.execute(
            "SELECT name, window_start, upcoming FROM job WHERE upcoming <= ?", [self.now]
        )
        created: list[tuple[int, Job, int, int]] = []
        for name, start, due in behind.fetchall():
            job = self[name]
            timetable = self.timetable(job)
            later = timetable.slots(due)
            while due is not None and due <= self.now:
                values = [name, due, self._deadline(job, timetable, due)]
                run = self.db.execute(
                    "INSERT INTO run (job, due, deadline) VALUES (?, ?, ?)", values
                ).lastrowid
                created.append((run or 0, job, start, due))
                start, due = due, next(later, None)
            self.db.execute(
                "UPDATE job SET window_start = ?, upcoming = ? WHERE name = ?", [start, due, name]
            )
        # Only now do the runs of every job exist.
        for entry in created:
            self._link(*entry)

    def _deadline(self, job: Job, timetable: Timetable, due: int) -> int | None:
        if job.by is None:
            return None
        daily = Cron(f"{job.by[3:]} {job.by[:2]} * * *")
        return next(Timetable(daily, timetable.zone, timetable.calendar).slots(due), None)

    def _link(self, run: int, job: Job, start: int, due: int) -> None:
        self.db.executemany(
            "INSERT INTO feed SELECT :run, id FROM run WHERE job = :need AND due <= :due AND due >= "
            "min(:start + 1, (SELECT max(due) FROM run WHERE job = :need AND due <= :due))",
            [{"run": run, "need": need, "start": start, "due": due} for need in job.needs],
        )

"""Importing the hosts' old crontabs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scheduler.jobs import Job, Jobs, cycle_through, read_definition
from scheduler.message import NAME, Answer, Message, Refusal

SHORTHANDS = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}


class Entry(NamedTuple):
    line: int
    name: str
    after: list[str]
    zone: str
    text: str


def entries(crontab: str) -> Iterator[Entry]:
    name, zone = "", "UTC"
    after: list[str] = []
    for number, raw in enumerate(crontab.removeprefix("\ufeff").split("\n"), 1):
        line = raw.strip(" \t\r")
        if note := re.fullmatch(r"#\s*(job|after)\s*:\s*(.*)", line.lower()):
            if note[1] == "job":
                name = note[2]
            else:
                after += note[2].replace(",", " ").split()
        elif setting := re.fullmatch(r"""(\w+)\s*=\s*(["']?)(.*)\2""", line):
            zone = setting[3] if setting[1] == "CRON_TZ" else zone
        elif line and not line.startswith("#"):
            yield Entry(number, name, after, zone, line)
            name, after = "", []


def as_job(jobs: Jobs, entry: Entry, earlier_names: set[str]) -> Job:
    if not re.fullmatch(NAME, entry.name):
        raise Refusal("unnamed")
    if entry.name in earlier_names:
        raise Refusal("duplicate")
    if jobs.exists(entry.name):
        raise Refusal("exists")
    spelt_out = re.sub(r"^@\S+", lambda word: SHORTHANDS.get(word[0].lower(), word[0]), entry.text)
    *fields, command = re.split(r"[ \t]+", spelt_out, maxsplit=5)
    if len(fields) < 5:
        raise Refusal("bad-schedule")
    job = read_definition(
        Message(job=entry.name, when=" ".join(fields), zone=entry.zone, command=command, needs=entry.after)
    )
    jobs.timetable(job)  # refuses a bad schedule or zone
    return job


def import_crontab(jobs: Jobs, ask: Message) -> Answer:
    rejected: dict[int, object] = {}
    pending: dict[int, Job] = {}
    names: set[str] = set()
    for entry in entries(ask.text("text")):
        try:
            pending[entry.line] = as_job(jobs, entry, names)
        except Refusal as refusal:
            rejected[entry.line] = refusal.answer["why"]
        names.add(entry.name)
    defined = []
    while ready := [line for line, job in pending.items() if all(map(jobs.exists, job.needs))]:
        for line in ready:
            defined.append(pending[line].job)
            jobs.save(pending.pop(line))
    stuck = {job.job: job.needs for job in pending.values()}
    for line, job in pending.items():
        rejected[line] = "cycle" if cycle_through(job.job, lambda name: stuck.get(name, [])) else "orphan"
    return {
        "defined": sorted(defined),
        "rejected": [{"line": n, "why": rejected[n]} for n in sorted(rejected)],
    }

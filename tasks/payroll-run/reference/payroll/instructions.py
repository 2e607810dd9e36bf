"""Questions read the books. The others say what an entry's facts and answer would be."""

from datetime import datetime
from pathlib import Path
from typing import Any

from payroll import payday
from payroll.agreement import weeks_of
from payroll.books import Books, Fact, Shift
from payroll.money import printed
from payroll.punches import Dump
from payroll.vocabulary import Refused
from plumbing import now

Reply = dict[str, Any]
Proposal = tuple[list[Fact], Reply]


def hire(books: Books, who: str, zone: str) -> Proposal:
    if who in books.workers:
        raise Refused("already_hired")
    return [["hire", who, zone]], {}


def rate(books: Books, who: str, since: str, cents: int) -> Proposal:
    books.worker(who)
    return [["rate", who, since, cents]], {}


def shift(books: Books, id: str, who: str, department: str, start: datetime, end: datetime) -> Proposal:
    worker = books.worker(who)
    starts, ends = worker.readings(start), worker.readings(end)
    if starts[0] > starts[1] or ends[0] > ends[1]:
        raise Refused("bad_time")
    worked = Shift(starts[0], id, ends[1], who, department)
    worker.vet(worked)
    return [["shift", id, worked]], {}


def void(books: Books, id: str) -> Proposal:
    if books.standing(id) is None:
        raise Refused("unknown_shift")
    return [["shift", id, None]], {}


def holiday(books: Books, day: str) -> Proposal:
    return [["holiday", day]], {}


def levy(books: Books, year: str, percent: int, ceiling: int) -> Proposal:
    return [["levy", year, percent, ceiling]], {}


def accounts(books: Books, who: str, *shares: tuple[str, int]) -> Proposal:
    if len(dict(shares)) < len(shares):
        raise Refused("malformed")
    books.worker(who)
    return [["accounts", who, shares]], {}


def run(books: Books, monday: str) -> Proposal:
    if books.runs and monday != payday.following(max(books.runs)):
        raise Refused("out_of_order")
    if any(str(now().astimezone(w.zone).date()) < payday.following(monday) for w in books.workers.values()):
        raise Refused("too_early")
    prepared = payday.prepare(books, monday)
    return [["run", prepared]], payday.shown_run(prepared)


def punches(books: Books, file: Path) -> Proposal:
    try:
        dump = Dump(books, file.read_bytes().decode("latin-1"))
    except OSError:
        raise Refused("no_file") from None
    added = [dump.shifts[line] for line in sorted(dump.shifts)]
    problems = [{"line": line, "reason": reason} for line, reason in sorted(dump.problems.items())]
    return [["shift", new.id, new] for new in added], {
        "added": [new.id for new in added],
        "problems": problems,
    }


def week(books: Books, who: str, monday: str) -> Reply:
    found = weeks_of(books.worker(who), books.holidays)[monday]
    lines = found.lines()
    return {
        "minutes": found.minutes.total() - found.minutes["night"],
        "gross": printed(sum(lines.values())),
        "lines": {line: {"minutes": found.minutes[line], "amount": printed(lines[line])} for line in lines},
        "departments": {department: printed(cents) for department, cents in found.departments().items()},
    }


def slip(books: Books, who: str, monday: str) -> Reply:
    books.worker(who)
    if monday not in books.runs or who not in books.runs[monday]["slips"]:
        raise Refused("no_slip")
    return payday.shown_slip(books.runs[monday]["slips"][who])


def year(books: Books, who: str, year: str) -> Reply:
    books.worker(who)
    return {field: printed(payday.year_total(books, who, year, field)) for field in ("pay", "levy", "net")}


def preview(books: Books) -> Reply:
    if not books.runs:
        raise Refused("no_runs")
    return payday.shown_run(payday.prepare(books, payday.following(max(books.runs))))


def shifts(books: Books, limit: int, shown: int = 0) -> Reply:
    listed = sorted(each for worker in books.workers.values() for each in worker.shifts.values())
    more = f"e{books.entry}+{shown + limit}" if shown + limit < len(listed) else None
    return {"shifts": [each.shown() for each in listed[shown : shown + limit]], "more": more}


def history(books: Books, id: str) -> Reply:
    if id not in books.versions:
        raise Refused("unknown_shift")
    return {"versions": [{"entry": n, "shift": each and each.shown()} for n, each in books.versions[id]]}

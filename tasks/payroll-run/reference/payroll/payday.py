"""Working out a run. Each slip keeps the changes that it booked, by week and department."""

from collections import Counter, defaultdict
from datetime import date, timedelta
from typing import Any

from payroll.agreement import weeks_of
from payroll.books import Books, Run
from payroll.money import divide, half_up, printed

Slip = dict[str, Any]


def following(monday: str) -> str:
    return str(date.fromisoformat(monday) + timedelta(weeks=1))


def slips_of(books: Books, name: str) -> list[Slip]:
    return [run["slips"][name] for run in books.runs.values() if name in run["slips"]]


def year_total(books: Books, name: str, year: str, field: str) -> int:
    return sum(slip[field] for slip in slips_of(books, name) if slip["paid_on"].startswith(year))


def _pay_date(books: Books, monday: str) -> str:
    day = date.fromisoformat(monday) + timedelta(days=11)
    while str(day) in books.holidays or day.weekday() > 4:
        day -= timedelta(days=1)
    return str(day)


def _unbooked(books: Books, name: str, monday: str) -> dict[str, dict[str, int]]:
    weeks = weeks_of(books.workers[name], books.holidays)
    gaps = {week: Counter(weeks[week].departments()) for week in (*books.runs, monday)}
    for slip in slips_of(books, name):
        for week, parts in slip["booked"].items():
            gaps[week].subtract(parts)
    return {week: dict(parts) for week, parts in gaps.items() if any(parts.values())}


def _slip(books: Books, name: str, monday: str) -> Slip:
    booked, earlier = _unbooked(books, name, monday), slips_of(books, name)
    back = {week: sum(parts.values()) for week, parts in booked.items() if sum(parts.values())}
    earned = back.pop(monday, 0)
    balance = sum(back.values()) - (earlier[-1]["owed"] if earlier else 0)
    settled = max(balance, -(earned // 4))
    pay, paid_on = earned + settled, _pay_date(books, monday)
    year = paid_on[:4]
    percent, ceiling = books.levies.get(year, (0, 0))
    due = half_up(min(year_total(books, name, year, "pay") + pay, ceiling) * percent, 100_00)
    levy = min(pay, due - year_total(books, name, year, "levy"))
    return {
        "worker": name,
        "paid_on": paid_on,
        "booked": booked,
        "earned": earned,
        "back": back,
        "pay": pay,
        "owed": settled - balance,
        "levy": levy,
        "net": pay - levy,
        "transfers": divide(pay - levy, books.workers[name].accounts),
    }


def prepare(books: Books, monday: str) -> Run:
    return {"week": monday, "slips": {name: _slip(books, name, monday) for name in sorted(books.workers)}}


def shown_slip(slip: Slip) -> dict[str, Any]:
    return {
        "worker": slip["worker"],
        "paid_on": slip["paid_on"],
        **{field: printed(slip[field]) for field in ("earned", "pay", "owed", "levy", "net")},
        "back": [{"week": week, "amount": printed(cents)} for week, cents in slip["back"].items()],
        "transfers": {account: printed(cents) for account, cents in slip["transfers"].items()},
    }


def shown_run(run: Run) -> dict[str, Any]:
    charges: defaultdict[str, int] = defaultdict(int)
    for slip in run["slips"].values():
        for parts in slip["booked"].values():
            for department in parts:
                charges[department] += parts[department]
    return {
        "week": run["week"],
        "slips": [shown_slip(slip) for slip in run["slips"].values()],
        "charges": {department: printed(cents) for department, cents in sorted(charges.items()) if cents},
    }

"""What each week is worth under the union agreement."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

from payroll.books import Shift, Worker
from payroll.money import apportion

PERCENT_OF_RATE = {"regular": 100, "overtime": 150, "double": 200, "night": 10}
PER_CENT = 60 * 100  # exact amounts are minutes x hourly cents x percent


class Week:
    def __init__(self) -> None:
        self.minutes: Counter[str] = Counter()
        self._by_line = dict.fromkeys(PERCENT_OF_RATE, 0)
        self._by_department: Counter[str] = Counter()

    def earn(self, line: str, minutes: int, rate: int, department: str) -> None:
        exact = minutes * rate * PERCENT_OF_RATE[line]
        self.minutes[line] += minutes
        self._by_line[line] += exact
        self._by_department[department] += exact

    def lines(self) -> dict[str, int]:
        return apportion(self._by_line, PER_CENT)

    def departments(self) -> dict[str, int]:
        parts = apportion(dict(sorted(self._by_department.items())), PER_CENT)
        return {department: cents for department, cents in parts.items() if cents}


def _paid_slices(shift: Shift) -> Iterator[tuple[int, int]]:
    """Start and length. None crosses a quarter hour, and so none a midnight or a change of the clocks."""
    spans = [(shift.start, shift.end)]
    if shift.end - shift.start > 360:
        spans = [(shift.start, shift.start + 240), (shift.start + 270, shift.end)]
    for moment, end in spans:
        while moment < end:
            length = min(15 - moment % 15, end - moment)
            yield moment, length
            moment += length


def weeks_of(worker: Worker, holidays: set[str]) -> defaultdict[str, Week]:
    weeks: defaultdict[str, Week] = defaultdict(Week)
    worked: Counter[date] = Counter()
    for shift in sorted(worker.shifts.values()):
        workday = worker.local(shift.start).date()
        for moment, length in _paid_slices(shift):
            local = worker.local(moment)
            today = local.date()
            week = weeks[str(today - timedelta(today.weekday()))]
            below_double = 0 if str(today) in holidays else max(0, min(length, 720 - worked[workday]))
            regular = max(0, min(below_double, 480 - worked[workday], 2400 - week.minutes["regular"]))
            worked[workday] += length
            terms = worker.rate_on(str(today)), shift.department
            week.earn("regular", regular, *terms)
            week.earn("overtime", below_double - regular, *terms)
            week.earn("double", length - below_double, *terms)
            week.earn("night", 0 if 6 <= local.hour < 22 else length, *terms)
    return weeks

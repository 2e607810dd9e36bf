"""From a punch clock's dump to shifts."""

import copy
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import zip_longest
from typing import NamedTuple

from payroll import vocabulary
from payroll.books import Books, Shift
from payroll.vocabulary import Refused, shaped


class Punch(NamedTuple):
    line: int
    moment: int
    department: str | None  # None on the way out


def _fields(text: str) -> tuple[str, datetime, str | None]:
    who, day, hhmm, direction, *rest = (field.strip() for field in text.split("|"))
    month, day_of_month, year = map(int, shaped(r"\d\d?/\d\d?/\d\d", day).split("/"))
    hours, minutes = divmod(int(shaped(r"\d{1,4}", hhmm)), 100)
    if minutes > 59 or int(hhmm) > 2400:
        raise ValueError(hhmm)
    time = datetime(2000 + year, month, day_of_month) + timedelta(hours=hours, minutes=minutes)
    going_in = shaped("[IO]", direction.upper()) == "I"
    return vocabulary.name(who), time, vocabulary.name("|".join(rest)) if going_in else None


class Dump:
    def __init__(self, books: Books, text: str) -> None:
        self.shifts: dict[int, Shift] = {}  # by line, like the problems
        self.problems: dict[int, str] = {}
        self._books = books
        self._punches: defaultdict[str, list[Punch]] = defaultdict(list)
        self._last_tap: dict[str, int] = {}
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip() and not line.startswith("*"):
                try:
                    self._tap(number, *_fields(line))
                except ValueError:
                    self.problems[number] = "malformed"
                except Refused as refused:
                    self.problems[number] = str(refused)
        for who, punches in self._punches.items():
            self._pair(who, punches)

    def _tap(self, line: int, who: str, time: datetime, department: str | None) -> None:
        first, second = self._books.worker(who).readings(time)
        previous, punches = self._last_tap.get(who, first), self._punches[who]
        moment = self._last_tap[who] = max(first, second) if first < previous else first
        again = punches and bool(punches[-1].department) == bool(department) and 0 <= moment - previous <= 5
        if not again:
            punches.append(Punch(line, moment, department))
        elif department is None:
            punches[-1] = Punch(line, moment, None)

    def _pair(self, who: str, punches: list[Punch]) -> None:
        trial = copy.copy(self._books.workers[who])
        trial.shifts = dict(trial.shifts)
        self.problems.update((punch.line, "unpaired") for punch in punches)
        for arrival, leaving in zip_longest(punches, punches[1:]):
            if arrival.department and leaving and not leaving.department:
                del self.problems[arrival.line], self.problems[leaving.line]
                id = f"{who}-{datetime(1970, 1, 1) + timedelta(minutes=arrival.moment):%Y%m%d%H%M}"
                if id in self._books.versions or id in trial.shifts:
                    continue
                shift = Shift(arrival.moment, id, leaving.moment, who, arrival.department)
                try:
                    trial.vet(shift)
                    self.shifts[arrival.line] = trial.shifts[id] = shift
                except Refused as refused:
                    self.problems[arrival.line] = str(refused)

"""From a cron expression, a zone and a calendar to instants."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from scheduler.message import Refusal

DAY = timedelta(days=1)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
LONGEST = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
ITEM = re.compile(r"(?:\*|(\w+)-(\w+))(?:/([0-9]+))?|(\w+)", re.ASCII)
# Dates and weekdays repeat every 28 years, so a job that is quiet for longer has no more slots.
QUIET_DAYS = 29 * 366


def expand(items: Sequence[str], low: int, high: int, names: Sequence[str] = ()) -> set[int]:
    def value(word: str) -> int:
        return names.index(word) + low if word in names else int(word) if word.isdigit() else -1

    values: set[int] = set()
    for item in items:
        if not (match := ITEM.fullmatch(item)):
            raise Refusal("bad-schedule")
        start, stop, step, single = match.groups()
        first, last = value(start or single or str(low)), value(stop or single or str(high))
        if not low <= first <= last <= high or int(step or 1) == 0:
            raise Refusal("bad-schedule")
        values.update(range(first, last + 1, int(step or 1)))
    return values


class Cron:
    def __init__(self, when: str) -> None:
        fields = [field.split(",") for field in when.lower().split()]
        if len(fields) != 5:
            raise Refusal("bad-schedule")
        minutes, hours, days, months, weekdays = fields
        self.minutes = expand(minutes, 0, 59)
        self.hours = expand(hours, 0, 23)
        self.fixed_hours = hours != ["*"]
        self.last_day = "l" in days
        self.days = expand([item for item in days if item != "l"], 1, 31)
        self.months = expand(months, 1, 12, MONTHS)
        self.weekdays = {number % 7 for number in expand(weekdays, 0, 7, WEEKDAYS)}
        self.either = ["*"] not in (days, weekdays)
        if not (self.either or self.last_day or any(min(self.days) <= LONGEST[m - 1] for m in self.months)):
            raise Refusal("bad-schedule")

    def matches(self, day: date) -> bool:
        by_date = day.day in self.days or (self.last_day and (day + DAY).day == 1)
        by_weekday = day.isoweekday() % 7 in self.weekdays
        return day.month in self.months and (by_date or by_weekday if self.either else by_date and by_weekday)


def find_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise Refusal("bad-zone") from None


@dataclass(frozen=True)
class Calendar:
    closed: frozenset[str] = frozenset()  # names of weekdays, and ISO dates

    def is_open(self, day: date) -> bool:
        return self.closed.isdisjoint((WEEKDAYS[day.isoweekday() % 7], day.isoformat()))


@dataclass(frozen=True)
class Timetable:
    cron: Cron
    zone: ZoneInfo
    calendar: Calendar
    closed: str = "skip"

    def slots(self, after: int) -> Iterator[int]:
        day, quiet = datetime.fromtimestamp(after, self.zone).date() - DAY, 0
        while quiet < QUIET_DAYS:
            quiet += 1
            for instant in self._instants_on(day) if self._lands_on(day) else []:
                if instant > after:
                    after, quiet = instant, 0
                    yield instant
            day += DAY

    def _lands_on(self, day: date) -> bool:
        if not self.calendar.is_open(day):
            return False
        while not self.cron.matches(day):
            day += -DAY if self.closed == "later" else DAY
            if self.closed == "skip" or self.calendar.is_open(day):
                return False
        return True

    def _instants_on(self, day: date) -> list[int]:
        found: list[int] = []
        for hour in self.cron.hours:
            for minute in self.cron.minutes:
                wall = datetime.combine(day, time(hour, minute), self.zone)
                # The two folds differ around a clock change, and are reversed for a skipped time.
                first, second = int(wall.timestamp()), int(wall.replace(fold=1).timestamp())
                if first <= second:
                    found += [first] if self.cron.fixed_hours else [first, second]
                elif self.cron.fixed_hours:
                    found.append(self._jump_between(second, first))
        return sorted(found)

    def _jump_between(self, before: int, after: int) -> int:
        offset = datetime.fromtimestamp(after, self.zone).utcoffset()
        while datetime.fromtimestamp(before, self.zone).utcoffset() != offset:
            before += 60
        return before

# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""The rules for counting days. A day is its ordinal, so day 1 is a Monday."""

from bisect import bisect_right
from collections.abc import Iterable
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from registry.papers import Item

NEVER = 10**8  # no day yet: later than any, which is how `latest` and `earliest` treat it
STRUCK = NEVER + 1
CLOSING_TIME = time(17)
Stretch = tuple[int, int]  # the first day and the last
NO_DAYS: Stretch = (NEVER, NEVER)


def write_day(day: int) -> str | None:
    return None if day >= NEVER else date.fromordinal(day).isoformat()


def local_day(second: int, zone: str) -> int:
    return datetime.fromtimestamp(second, ZoneInfo(zone)).toordinal()


def end_of(day: int, zone: str) -> int:
    """The first second of the day after."""
    return int(datetime.combine(date.fromordinal(day + 1), time(), ZoneInfo(zone)).timestamp())


def _weekdays_through(day: int) -> int:
    return day // 7 * 5 + min(day % 7, 5)


class Calendar:
    """Open days are numbered, so that a count of any length is an addition. It never changes."""

    def __init__(self, closed: Iterable[int] = ()) -> None:
        self._closed = sorted(closed)  # weekdays only, each by its number among the weekdays

    def amended(self, closures: dict[int, bool]) -> "Calendar":
        changes = {_weekdays_through(day): shut for day, shut in closures.items() if 1 <= day % 7 <= 5}
        kept = [number for number in self._closed if number not in changes]
        return Calendar(kept + [number for number, shut in changes.items() if shut])

    def open_through(self, day: int) -> int:
        weekdays = _weekdays_through(day)
        return weekdays - bisect_right(self._closed, weekdays)

    def open_day(self, number: int) -> int:
        skipped = 0
        while (closed := bisect_right(self._closed, number + skipped)) != skipped:
            skipped = closed
        weeks, rest = divmod(number + skipped - 1, 5)
        return weeks * 7 + rest + 1

    def on_or_after(self, day: int) -> int:
        return self.open_day(self.open_through(day - 1) + 1)

    def on_or_before(self, day: int) -> int:
        return self.open_day(self.open_through(day))


def filing_day(entry: Item, zone: str, calendar: Calendar) -> tuple[int, Stretch]:
    """The entry's day, and the days on which a closure could change it."""
    local = datetime.fromisoformat(entry["filed"]).astimezone(ZoneInfo(zone))
    earliest = local.toordinal() + (local.time() > CLOSING_TIME)
    day = calendar.on_or_after(earliest)
    return day, (earliest, day)


def stayed_days(begins: int, ends: int) -> Stretch:
    return NO_DAYS if begins >= NEVER or ends < begins else (begins, min(ends, NEVER))


def start_of(deadline: Item, anchors: Iterable[int]) -> int:
    pick = max if deadline["pick"] == "latest" else min
    return pick((day for day in anchors if day != STRUCK), default=NEVER)


def due_day(deadline: Item, start: int, stays: list[Stretch], calendar: Calendar) -> tuple[int, Stretch]:
    """The deadline's day, and the days on which a closure could change it.

    A later start, or more stayed days, never give an earlier day. Questions rely on that.
    """
    if start >= NEVER:
        return NEVER, NO_DAYS
    left, by_court = deadline["days"], deadline["count"] == "court"
    if left < 0:
        if by_court:
            day = calendar.open_day(calendar.open_through(start - 1) + left + 1)
        else:
            day = calendar.on_or_before(start + left)
        return day, (day, start)

    def landing(after: int) -> int:
        if by_court:
            return calendar.open_day(calendar.open_through(after) + left)
        return calendar.on_or_after(after + max(left, 1))

    reached = start
    for first, last in sorted(stays):
        if last <= reached:
            continue
        if landing(reached) < first:
            break
        if last >= NEVER:
            return NEVER, (start, max(reached, first))
        if first > reached and by_court:
            left -= calendar.open_through(first - 1) - calendar.open_through(reached)
        elif first > reached:
            left -= first - 1 - reached
        reached = last
    day = landing(reached)
    return day, (start, day)

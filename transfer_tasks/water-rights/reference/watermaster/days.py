# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Water days, as date ordinals, and the instants (Unix seconds) at which they begin."""

import os
from bisect import bisect_left, bisect_right
from datetime import date, datetime, time, timedelta, timezone
from functools import cache
from zoneinfo import ZoneInfo

from plumbing import now

DENVER = ZoneInfo("America/Denver")
SUMMER, WINTER = timedelta(hours=-6), timedelta(hours=-7)
DAWN = 6
HOUR = 3600
FOR_EVER = 10**8

Span = tuple[int, int]  # both ends included


def written(day: int) -> str:
    return date.fromordinal(day).isoformat()


@cache
def first_day() -> int:
    return date.fromisoformat(os.environ["FIRST_DAY"]).toordinal()


def day_on_the_wall(clock: datetime) -> int:
    return clock.toordinal() - (clock.hour < DAWN)


def day_at(instant: float) -> int:
    return day_on_the_wall(datetime.fromtimestamp(instant, DENVER))


def today() -> int:
    return day_at(now().timestamp())


def has_sheet(day: int) -> bool:
    return first_day() <= day <= today()


@cache
def dawn(day: int) -> int:
    return int(datetime.combine(date.fromordinal(day), time(DAWN), DENVER).timestamp())


@cache
def hours(day: int) -> int:
    return (dawn(day + 1) - dawn(day)) // HOUR


@cache
def month_and_day(day: int) -> str:
    return written(day)[5:]


def month_of(day: int) -> str:
    return written(day)[:7]


def month_span(month: str) -> Span:
    opening = date.fromisoformat(f"{month}-01")
    following = (opening + timedelta(days=31)).replace(day=1)
    return opening.toordinal(), following.toordinal() - 1


def instants_showing(clock: datetime) -> list[int]:
    """None in the hour that the clocks skip, and two in the hour that they repeat."""
    found = []
    for offset in (SUMMER, WINTER):
        candidate = clock.replace(tzinfo=timezone(offset))
        if candidate.astimezone(DENVER).utcoffset() == offset:
            found.append(int(candidate.timestamp()))
    return found


def merged(spans: list[Span]) -> list[Span]:
    """The same days as sorted spans that neither overlap nor touch."""
    banks: list[int] = []  # by turns the first day of a span, and the first day after it
    for low, high in spans:
        left, right = bisect_left(banks, low), bisect_right(banks, high + 1)
        banks[left:right] = [low][left % 2 :] + [high + 1][right % 2 :]
    return [(banks[n], banks[n + 1] - 1) for n in range(0, len(banks), 2)]

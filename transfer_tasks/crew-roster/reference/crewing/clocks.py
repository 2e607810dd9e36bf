# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Instants as seconds since 1970, and what the wall clocks of a zone show at them."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from crewing.drift import Seconds, hold_within, plain

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
SLEEP = 8 * HOUR
# No zone changes its clocks twice within so short a time.
STRETCH = 6 * DAY


def written(instant: Seconds) -> str:
    return datetime.fromtimestamp(plain(instant), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _offset(zone: str, instant: int) -> int:
    ahead = datetime.fromtimestamp(instant, ZoneInfo(zone)).utcoffset()
    return int(ahead.total_seconds()) if ahead else 0


@lru_cache(maxsize=50_000)
def _stretch(zone: str, number: int) -> tuple[int, int, int]:
    """The offset at the start of a stretch, the instant at which it ends, and the offset from then on."""
    low, high = number * STRETCH, (number + 1) * STRETCH
    opening, closing = _offset(zone, low), _offset(zone, high)
    while opening != closing and high - low > 1:
        middle = (low + high) // 2
        if _offset(zone, middle) == opening:
            low = middle
        else:
            high = middle
    return opening, high, closing


def shown_until(zone: str, hours: tuple[int, int], instant: Seconds) -> int | None:
    """None if the clocks show a time outside `hours`; otherwise an instant up to which they stay inside."""
    moment = plain(instant)
    number = moment // STRETCH
    opening, change, closing = _stretch(zone, number)
    if moment < change:
        offset, first, beyond = opening, number * STRETCH, change
    else:
        offset, first, beyond = closing, change, (number + 1) * STRETCH
    width = (hours[1] - hours[0]) % DAY
    began = moment - (moment + offset - hours[0]) % DAY
    inside = moment < began + width
    low, high = (began, began + width) if inside else (began + width, began + DAY)
    high = min(high, beyond)
    hold_within(instant, max(low, first), high)
    return high if inside else None


@lru_cache(maxsize=50_000)
def _night(zone: str, day: int) -> tuple[int, int]:
    evening = datetime(1970, 1, 1, 22, tzinfo=ZoneInfo(zone)) + timedelta(days=day)
    morning = evening + timedelta(hours=10)
    return int(evening.timestamp()), int(morning.timestamp())


def local_nights(zone: str, start: Seconds, end: Seconds, enough: int) -> int:
    """How many local nights lie in a span, counting no further than `enough`."""
    if end - start < SLEEP:
        return 0
    day = plain(start) // DAY - 2
    while _night(zone, day)[1] - SLEEP < start:
        day += 1
    nights = 0
    while nights < enough and _night(zone, day + nights)[0] + SLEEP <= end:
        nights += 1
    return nights

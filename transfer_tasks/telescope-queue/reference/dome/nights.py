# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Nights run from noon to noon on a site's wall clock. One is numbered by its evening's ordinal date."""

from datetime import datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from dome.slots import SLOT, Span, first_slot_from

DAY_MINUTES = 24 * 60


def wall_instant(zone: str, night: int, minutes_after_noon: int, *, latest: bool = False) -> int:
    """When the wall clock shows that time. For a time that it skips, the instant of the jump."""
    place = ZoneInfo(zone)
    wall = datetime.fromordinal(night) + timedelta(hours=12, minutes=minutes_after_noon)
    first, second = (int(wall.replace(tzinfo=place, fold=fold).timestamp()) for fold in (0, 1))
    if first <= second:
        return second if latest else first
    before, after = second, first
    while after - before > 1:
        middle = (before + after) // 2
        if datetime.fromtimestamp(middle, place).replace(tzinfo=None) < wall:
            before = middle
        else:
            after = middle
    return after


def night_at(zone: str, second: int) -> int:
    wall = datetime.fromtimestamp(second, ZoneInfo(zone))
    return wall.toordinal() - (wall.hour < 12)


def night_seconds(zone: str, night: int) -> Span:
    return wall_instant(zone, night, 0), wall_instant(zone, night + 1, 0)


@lru_cache(maxsize=2**16)
def night_of_slot(zone: str, slot: int) -> int:
    return night_at(zone, slot * SLOT)


@lru_cache(maxsize=2**13)
def night_slots(zone: str, night: int) -> Span:
    start, end = night_seconds(zone, night)
    return first_slot_from(start), first_slot_from(end)

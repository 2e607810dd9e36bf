"""A customer's plan, and its calendar. Moments are whole milliseconds since 1970."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import plumbing
from tollgate.wire import TurnAway

QUARTER = 15 * 60_000
NAME = re.compile(r"[a-z0-9-]{1,40}")
DAY = timedelta(days=1)


def millis(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


def clock() -> int:
    return millis(plumbing.now())


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, TypeError, OSError):
        raise TurnAway(400, "unknown zone") from None


def _among(value: object, allowed: range) -> bool:
    return type(value) is int and value in allowed


@dataclass
class Plan:
    limits: dict[str, int] = field(default_factory=dict)
    zone: str = "UTC"
    billing_day: int = 1
    free_hours: list[int] | None = None
    parent: str | None = None

    def check(self) -> None:
        zone_named(self.zone)
        hours = [0, 1] if self.free_hours is None else self.free_hours
        sound = (
            isinstance(self.limits, dict)
            and self.limits.keys() <= {"minute", "day", "month", "inflight"}
            and all(_among(limit, range(2**62)) for limit in self.limits.values())
            and _among(self.billing_day, range(1, 32))
            and isinstance(hours, list)
            and all(_among(hour, range(24)) for hour in hours)
            and len(set(hours)) == len(hours) == 2
            and isinstance(self.parent, str | None)
        )
        if not sound:
            raise TurnAway(400, "malformed plan")

    def _wall(self, moment: int) -> datetime:
        return datetime.fromtimestamp(moment // 1000, ZoneInfo(self.zone))

    def dawn(self, day: date) -> int:
        # A midnight that is skipped gets the old offset, which is just the instant of the change.
        return millis(datetime.combine(day, time(), ZoneInfo(self.zone)))

    def _starts_month(self, day: date) -> bool:
        return day.day == self.billing_day or (day.day < self.billing_day and (day + DAY).day == 1)

    def period(self, kind: str, moment: int) -> tuple[int, int]:
        first = self._wall(moment).date()
        following = first + DAY
        while kind == "month" and not self._starts_month(first):
            first -= DAY
        while kind == "month" and not self._starts_month(following):
            following += DAY
        return self.dawn(first), self.dawn(following)

    def is_free(self, moment: int) -> bool:
        start, end = self.free_hours or (0, 0)
        return (self._wall(moment).hour - start) % 24 < (end - start) % 24

    def next_free(self, moment: int) -> int | None:
        if not self.free_hours:
            return None
        while not self.is_free(moment):
            moment += QUARTER - moment % QUARTER
        return moment

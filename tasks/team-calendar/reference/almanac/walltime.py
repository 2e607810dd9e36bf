"""Wall times are naive datetimes; instants are aware ones, in UTC."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from almanac.problems import Problem, expect

MINUTE = timedelta(minutes=1)
LAST_DAY = date(2199, 12, 31)


def zone_named(name: object) -> ZoneInfo:
    try:
        return ZoneInfo(name if isinstance(name, str) else "")
    except (KeyError, ValueError, OSError):
        raise Problem() from None


def read_wall(text: object, all_day: bool) -> datetime:
    expect(re.fullmatch(r"2[01]\d\d-\d\d-\d\d" + ("" if all_day else r"T\d\d:\d\d"), str(text)))
    try:
        return datetime.fromisoformat(str(text))
    except ValueError:
        raise Problem() from None


def write_wall(wall: datetime, all_day: bool) -> str:
    return wall.isoformat()[: 10 if all_day else 16]


def stamp(instant: datetime) -> str:
    return instant.strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass(frozen=True)
class Place:
    """The zones in which somebody reads wall times: (first date, zone name), oldest first."""

    stays: list[tuple[str, str]]

    @classmethod
    def fixed(cls, zone: str) -> "Place":
        return cls([("", zone)])

    def zone_on(self, day: date) -> ZoneInfo:
        return zone_named([zone for since, zone in self.stays if since <= day.isoformat()][-1])

    def instant(self, wall: datetime) -> datetime:
        zone = self.zone_on(wall.date())
        # A wall time that the clocks jump over does not survive the round trip.
        while (found := wall.replace(tzinfo=zone).astimezone(UTC)).astimezone(zone).replace(
            tzinfo=None
        ) != wall:
            wall += MINUTE
        return found

    def wall(self, instant: datetime) -> datetime:
        for since, zone in reversed(self.stays):
            shown = instant.astimezone(zone_named(zone)).replace(tzinfo=None, fold=0)
            if shown.isoformat() >= since:
                break
        return shown

"""Between a restaurant's clock and real time."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from maitre.records import Declined

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
DAY = timedelta(days=1)
QUARTER = 900


def utc_text(moment: int) -> str:
    return f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%dT%H:%M:%SZ}"


class WallClock:
    def __init__(self, zone: str) -> None:
        self._zone = ZoneInfo(zone)

    def reading(self, moment: int) -> datetime:
        return datetime.fromtimestamp(moment, self._zone).replace(tzinfo=None)

    def text(self, moment: int) -> str:
        return self.reading(moment).isoformat(timespec="minutes")

    def _occurrences(self, reading: datetime) -> list[int]:
        guesses = {int(reading.replace(tzinfo=self._zone, fold=fold).timestamp()) for fold in (0, 1)}
        return sorted(moment for moment in guesses if self.reading(moment) == reading)

    def moment(self, start: datetime) -> int:
        found = [int(start.timestamp())] if start.tzinfo else self._occurrences(start)
        if len(found) != 1:
            raise Declined("ambiguous" if found else "no_such_time")
        return found[0]

    def span(self, day: date, first_minute: int, last_minute: int) -> tuple[int, int]:
        return self.strikes(day, first_minute)[0], self.strikes(day, last_minute)[-1]

    def strikes(self, day: date, minute: int) -> list[int]:
        """When the clock shows that time, or else when it jumps over it."""
        reading = datetime.combine(day, time()) + timedelta(minutes=minute)
        while not (found := self._occurrences(reading)):
            reading += timedelta(seconds=QUARTER)
        return found

    def after_waking_hour(self, moment: int) -> int:
        day, left = self.reading(moment).date(), 3600
        while True:
            morning, night = self.span(day, 9 * 60, 22 * 60)
            moment = max(moment, morning)
            if moment + left <= night:
                return moment + left
            left -= max(0, night - moment)
            day += DAY

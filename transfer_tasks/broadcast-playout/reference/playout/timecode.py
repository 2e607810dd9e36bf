# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Frame numbers, broadcast days and their labels."""

import re
from bisect import bisect_left
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from playout.fields import Refusal, require

DAY_STARTS = time(6)
LABEL = re.compile(r"([0-9]{2}):([0-5][0-9]):([0-5][0-9])([:;])([0-9]{2})")


class Rate:
    """Converts between labels and counts: the number of labels since 00:00:00:00."""

    def __init__(self, nominal: int, dropped: int) -> None:
        self.nominal = nominal
        self.dropped = dropped
        self.separator = ";" if dropped else ":"
        self.per_ten_minutes = 600 * nominal - 9 * dropped
        self._milliseconds = 1001 if dropped else 1000  # for `nominal` frames

    def first_frame_from(self, second: int) -> int:
        return -(-second * self.nominal * 1000 // self._milliseconds)

    def second_of(self, frame: int) -> int:
        return frame * self._milliseconds // (self.nominal * 1000)

    def count(self, label: object) -> int:
        found = LABEL.fullmatch(label) if isinstance(label, str) else None
        if found is None or found[4] != self.separator:
            raise Refusal("invalid")
        minutes, seconds, frames = int(found[1]) * 60 + int(found[2]), int(found[3]), int(found[5])
        if frames >= self.nominal or (frames < self.dropped and seconds == 0 and minutes % 10):
            raise Refusal("invalid")
        return (minutes * 60 + seconds) * self.nominal + frames - self.dropped * (minutes - minutes // 10)

    def label(self, count: int) -> str:
        tens, within = divmod(count, self.per_ten_minutes)
        short_minutes = max(0, within - self.dropped) // (60 * self.nominal - self.dropped)
        seconds, frames = divmod(count + self.dropped * (9 * tens + short_minutes), self.nominal)
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{self.separator}{frames:02}"


RATES = {"25": Rate(25, 0), "29.97": Rate(30, 2), "59.94": Rate(60, 4)}


class Day:
    """The frames from `first` up to `stop`. From frame `jump` on, labels are moved by `shift` counts."""

    def __init__(self, name: str, zone: ZoneInfo, rate: Rate) -> None:
        self.name = name
        self.rate = rate
        opening = datetime.combine(date.fromisoformat(name), DAY_STARTS, zone)
        seconds = range(int(opening.timestamp()), int((opening + timedelta(days=1)).timestamp()))
        self.first = rate.first_frame_from(seconds.start)
        self.stop = rate.first_frame_from(seconds.stop)
        self.shift = (86400 - len(seconds)) // 600 * rate.per_ten_minutes
        self.jump = self.stop
        if self.shift:
            offset = opening.utcoffset()
            unchanged = bisect_left(
                seconds, True, key=lambda second: datetime.fromtimestamp(second, zone).utcoffset() != offset
            )
            self.jump = rate.first_frame_from(seconds[unchanged])
        self._origin = self.first - 36 * rate.per_ten_minutes

    def label(self, frame: int) -> str:
        if frame < self.jump:
            return self.rate.label(frame - self._origin)
        repeated = frame + self.shift < self.jump
        return self.rate.label(frame - self._origin + self.shift) + ("B" if repeated else "")

    def frames_at(self, count: int) -> list[int]:
        """The frames whose label, leaving any B aside, has this count. There are up to two."""
        before, after = self._origin + count, self._origin + count - self.shift
        frames = [before] if self.first <= before < self.jump else []
        return [*frames, after] if self.jump <= after < self.stop else frames

    def frame(self, label: object, skipped_allowed: bool = False) -> int:
        if not isinstance(label, str):
            raise Refusal("invalid")
        count = self.rate.count(label.removesuffix("B"))
        frames = self.frames_at(count)
        if label.endswith("B"):
            require(len(frames) == 2)
            return frames[1]
        if frames:
            return frames[0]
        require(self.jump <= self._origin + count < self.jump + self.shift)
        require(skipped_allowed, "skipped")
        return self.jump


class Calendar:
    def __init__(self, zone: str, rate: str) -> None:
        require(rate in RATES)
        self.rate = RATES[rate]
        try:
            self._zone = ZoneInfo(zone)
        except (KeyError, ValueError, OSError):
            raise Refusal("invalid") from None
        self._days: dict[str, Day] = {}

    def day(self, name: str) -> Day:
        if name not in self._days:
            if len(self._days) > 64:
                self._days.clear()
            self._days[name] = Day(name, self._zone, self.rate)
        return self._days[name]

    def day_at(self, moment: datetime) -> Day:
        wall = moment.astimezone(self._zone).replace(tzinfo=None)
        return self.day((wall - timedelta(hours=DAY_STARTS.hour)).date().isoformat())

    def day_of(self, frame: int) -> Day:
        return self.day_at(datetime.fromtimestamp(self.rate.second_of(frame), self._zone))

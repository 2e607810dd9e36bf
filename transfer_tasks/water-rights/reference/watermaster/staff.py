# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Walt's files, read as his program would list them, without writing to them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

Curve = list[tuple[int, int]]  # hundredths of a foot, hundredths of a cubic foot a second


class Observation(NamedTuple):
    gauge: str
    date: int  # YYYYMMDD
    clock: int  # HHMM
    flow: int


def _contents(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _records(folder: Path, name: str) -> Iterator[tuple[int, str]]:
    """Each record's gauge number and the rest of it, with a whole PENDING write applied."""
    content = _contents(folder / name)
    heading, _, pending = _contents(folder / "PENDING").partition(b"\r\n")
    if pending.endswith(b"END\r\n"):
        target, offset, checksum = heading.decode().split()
        pending = pending.removesuffix(b"END\r\n")
        if target == name and int(checksum) == sum(pending) % 9973:
            content = content[: int(offset)] + pending
    *whole, _torn = content.partition(b"\x1a")[0].decode("cp437").split("\r\n")
    for record in whole:
        if record.strip() and not record.startswith("*"):
            yield int(record[:3]), record[3:]


def _date(record: str) -> int:
    short = int(record[:6])
    return short + (19_000_000 if short >= 700_000 else 20_000_000)


def _banker_days(date: int) -> int:
    """He prorates over months of thirty days."""
    return date // 10_000 * 360 + date // 100 % 100 * 30 + min(date % 100, 30)


class Staff:
    """All that is filed under one gauge number."""

    def __init__(self) -> None:
        self.name = ""
        self.heights: dict[tuple[int, int], tuple[int, bool]] = {}
        self.curves: dict[int, Curve] = {}
        self.shifts: dict[int, int] = {}

    def _shift(self, date: int, rated: int) -> int:
        dates = sorted(shifted for shifted in self.shifts if shifted >= rated)
        place = bisect_right(dates, date)
        if not place:
            return 0
        left, right = dates[place - 1], dates[min(place, len(dates) - 1)]
        width = _banker_days(right) - _banker_days(left)
        drift = (self.shifts[right] - self.shifts[left]) * (_banker_days(date) - _banker_days(left))
        return self.shifts[left] + (int(drift / width) if width else 0)

    def _rated(self, date: int, height: int) -> int | None:
        rated = max((start for start in self.curves if start <= date), default=0)
        curve = self.curves.get(rated, [])
        if len(curve) < 2:
            return None
        height += self._shift(date, rated)
        if height < curve[0][0]:
            return 0
        upper = bisect_left(curve, height, 1, len(curve) - 1, key=lambda knot: knot[0])
        (foot, base), (top, peak) = curve[upper - 1 : upper + 1]
        return max(0, base + (peak - base) * (height - foot) // (top - foot))

    def observations(self) -> Iterator[Observation]:
        open_water = None
        for (date, clock), (height, iced) in sorted(self.heights.items()):
            flow = self._rated(date, height)
            if flow is None:
                continue
            if not iced:
                open_water = flow
            if open_water is not None:
                yield Observation(self.name, date, clock, min(flow, open_water))


def read_observations(folder: Path) -> list[Observation]:
    staffs: defaultdict[int, Staff] = defaultdict(Staff)
    for number, record in _records(folder, "GAUGES.DAT"):
        staffs[number].name = record[:20].strip()
    for number, record in _records(folder, "HEIGHTS.DAT"):
        moment = (_date(record), int(record[6:10].strip() or 800))
        if record[10:15] == "-----":
            staffs[number].heights.pop(moment, None)
        else:
            staffs[number].heights[moment] = (int(record[10:15]), record[15:16] == "I")
    for number, record in _records(folder, "RATINGS.DAT"):
        knots = (record[start : start + 12] for start in range(6, len(record), 12))
        staffs[number].curves[_date(record)] = sorted((int(knot[:5]), int(knot[5:])) for knot in knots)
    for number, record in _records(folder, "SHIFTS.DAT"):
        staffs[number].shifts[_date(record)] = int(record[6:11])
    return [seen for staff in staffs.values() if staff.name for seen in staff.observations()]

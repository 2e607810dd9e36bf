"""Repeat rules: their notation, and the dates that they pick."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import date, datetime, timedelta

from almanac.problems import Problem
from almanac.walltime import LAST_DAY

WEEKDAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]
WEEKDAY = f"({'|'.join(WEEKDAYS)})"
POSITION = r"[+-]?0*([1-9]|[12]\d|3[01])"
EVERY_RULE = {
    "FREQ": "DAILY|WEEKLY|MONTHLY|YEARLY",
    "INTERVAL": r"0*[1-9]\d{0,2}",
    "COUNT": r"0*[1-9]\d{0,4}",
    "UNTIL": r"\d{8}(T\d{6}Z)?",
    "WKST": WEEKDAY,
}
LISTS = {
    "WEEKLY": {"BYDAY": WEEKDAY},
    "MONTHLY": {"BYDAY": f"([+-]?0*[1-5])?{WEEKDAY}", "BYMONTHDAY": POSITION, "BYSETPOS": POSITION},
}


def positions(index: int, size: int) -> set[int]:
    """The two names of a zero-based index: counted from the front and from the back."""
    return {index + 1, index - size}


class Rule:
    def __init__(self, text: str) -> None:
        self.parts: dict[str, str] = {}
        for part in filter(None, text.upper().split(";")):
            name, _, value = part.partition("=")
            if name in self.parts:
                raise Problem("bad_rule", part=name)
            self.parts[name] = value
        self.frequency = self.parts.get("FREQ", "")
        lists = {name: f"{item}(,{item})*" for name, item in LISTS.get(self.frequency, {}).items()}
        shapes = EVERY_RULE | lists
        for name, value in ({"FREQ": ""} | self.parts).items():
            if name not in shapes or not re.fullmatch(shapes[name], value, re.ASCII):
                raise Problem("bad_rule", part=name)
        self.count = int(self.parts.get("COUNT", 0))
        try:
            self.until = datetime.fromisoformat(self.parts["UNTIL"]) if "UNTIL" in self.parts else None
        except ValueError:
            raise Problem("bad_rule", part="UNTIL") from None
        if self.count and self.until:
            raise Problem("bad_rule", part="UNTIL")

    def with_count(self, count: int) -> str:
        parts = self.parts | {"COUNT": str(count)}
        return ";".join(f"{name}={value}" for name, value in parts.items() if name != "UNTIL")

    def dates(self, first: date) -> Iterator[date]:
        """In order, ignoring COUNT and UNTIL."""
        return (day for day in self._by_period(first) if first <= day <= LAST_DAY)

    def _by_period(self, first: date) -> Iterator[date]:
        step = int(self.parts.get("INTERVAL", 1))
        if self.frequency == "DAILY":
            yield from map(date.fromordinal, range(first.toordinal(), LAST_DAY.toordinal() + 1, step))
        elif self.frequency == "WEEKLY":
            opening = WEEKDAYS.index(self.parts.get("WKST", "MO"))
            names = self._items("BYDAY") or [WEEKDAYS[first.weekday()]]
            offsets = sorted({(WEEKDAYS.index(name) - opening) % 7 for name in names})
            week = first - timedelta((first.weekday() - opening) % 7)
            while week <= LAST_DAY:
                yield from (week + timedelta(offset) for offset in offsets)
                week += timedelta(weeks=step)
        else:
            step *= 12 if self.frequency == "YEARLY" else 1
            for months in range(first.year * 12 + first.month - 1, (LAST_DAY.year + 1) * 12, step):
                yield from self._in_month(months // 12, months % 12 + 1, first.day)

    def _items(self, name: str) -> list[str]:
        return self.parts[name].split(",") if name in self.parts else []

    def _in_month(self, year: int, month: int, usual_day: int) -> list[date]:
        size = monthrange(year, month)[1]
        weekdays = {(int(item[:-2] or 0), WEEKDAYS.index(item[-2:])) for item in self._items("BYDAY")}
        numbers = set(map(int, self._items("BYMONTHDAY") or ([] if weekdays else [str(usual_day)])))
        picked = []
        for index in range(size):
            if numbers and not numbers & positions(index, size):
                continue
            day = date(year, month, index + 1)
            ranks = (0, index // 7 + 1, (index - size) // 7)
            if not weekdays or any((rank, day.weekday()) in weekdays for rank in ranks):
                picked.append(day)
        kept = set(map(int, self._items("BYSETPOS")))
        return [day for index, day in enumerate(picked) if not kept or kept & positions(index, len(picked))]

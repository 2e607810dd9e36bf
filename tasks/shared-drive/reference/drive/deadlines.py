"""Dates and lives on somebody's own calendar, as seconds since 1970.

With fold=0, zoneinfo reads a repeated time as the first, and pushes a skipped one on by the jump.
"""

from calendar import monthrange
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo


def day_begins(day: date, zone: str) -> float:
    return datetime(day.year, day.month, day.day, tzinfo=ZoneInfo(zone)).timestamp()


def _later(moment: int, zone: str, amount: int, unit: str) -> float:
    if unit == "H":
        return moment + 3600 * amount
    local = datetime.fromtimestamp(moment, ZoneInfo(zone)).replace(fold=0)
    if unit == "D":
        return (local + timedelta(days=amount)).timestamp()
    years, month = divmod(local.month - 1 + amount, 12)
    day = min(local.day, monthrange(local.year + years, month + 1)[1])
    return local.replace(local.year + years, month + 1, day).timestamp()


def link_ends(moment: float, zone: str, amount: int, unit: str) -> float:
    return min(_later(int(moment), zone, amount, unit), _later(int(moment), zone, 3, "M"))


def stamp(moment: float | None) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment, UTC).isoformat().replace("+00:00", "Z")

"""Between local wall time and Unix seconds."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

SATURDAY = 5


def _wall(instant: int, zone: ZoneInfo) -> datetime:
    return datetime.fromtimestamp(instant, zone).replace(tzinfo=None)


def occurrences(wall: datetime, zone: ZoneInfo) -> list[int]:
    """The none, one or two instants at which the zone's clocks show `wall`."""
    guesses = {int(wall.replace(tzinfo=zone, fold=fold).timestamp()) for fold in (0, 1)}
    return sorted(guess for guess in guesses if _wall(guess, zone) == wall)


def opening(day: date, opens: time, zone: ZoneInfo) -> int:
    wall = datetime.combine(day, opens)
    instant = int(wall.replace(tzinfo=zone).timestamp())
    # For a skipped time zoneinfo lands beyond the jump.
    while _wall(instant - 60, zone) >= wall:
        instant -= 60
    return instant


def first_days(unit: str, holding: date, how_many: int) -> list[date]:
    if unit == "month":
        months = (divmod(holding.year * 12 + holding.month - 1 + ahead, 12) for ahead in range(how_many))
        return [date(year, month + 1, 1) for year, month in months]
    length, back = (7, (holding.weekday() - SATURDAY) % 7) if unit == "week" else (1, 0)
    return [holding + timedelta(ahead * length - back) for ahead in range(how_many)]

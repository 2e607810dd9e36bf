"""Checks what the app sends. Anything wrong is a `Malformed`."""

import re
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from maitre.records import Declined, Period, Seating, Venue
from maitre.wallclock import WEEKDAYS

QUARTER_HOUR = r"([01][0-9]|2[0-3]):(00|15|30|45)"
DATE = r"2[0-9]{3}-[0-9]{2}-[0-9]{2}"


class Malformed(Declined):
    def __init__(self) -> None:
        super().__init__("invalid", 400)


def pick(form: Any, field: str, kind: type) -> Any:
    if type(form) is not dict or type(form.get(field)) is not kind:
        raise Malformed
    return form[field]


def count(form: Any, field: str, lowest: int = 1, highest: float = float("inf")) -> int:
    amount: int = pick(form, field, int)
    if amount < lowest or amount > highest:
        raise Malformed
    return amount


def words(form: Any, field: str, pattern: str = r"(?s).+") -> str:
    if written := re.fullmatch(pattern, pick(form, field, str)):
        return written[0]
    raise Malformed


def _calendar(written: str) -> datetime:
    try:
        return datetime.fromisoformat(written)
    except ValueError:
        raise Malformed from None


def day(form: Any) -> date:
    return _calendar(words(form, "date", DATE)).date()


def start(form: Any) -> datetime:
    return _calendar(words(form, "start", f"{DATE}T{QUARTER_HOUR}(Z|[+-]{QUARTER_HOUR})?"))


def periods(form: Any, field: str) -> list[Period]:
    spans = []
    for period in pick(form, field, list):
        times = (words(period, edge, QUARTER_HOUR) for edge in ("open", "close"))
        opens, closes = (int(text[:2]) * 60 + int(text[3:]) for text in times)
        spans.append([opens, closes if closes > opens else closes + 24 * 60])
    return sorted(spans)


def _seating(form: Any, tables: list[str]) -> Seating:
    return Seating(tables=tables, min=count(form, "min"), max=count(form, "max", form["min"]))


def joins(form: Any, venue: Venue) -> list[Seating]:
    known = [table["tables"][0] for table in venue["tables"]]
    for join in pick(form, "joins", list):
        names = pick(join, "tables", list)
        if not 2 <= len(names) == sum(name in names for name in known):
            raise Malformed
    return [_seating(join, join["tables"]) for join in form["joins"]]


def venue(form: Any) -> Venue:
    try:
        zone = ZoneInfo(words(form, "zone")).key
    except (KeyError, ValueError, OSError):
        raise Malformed from None
    tables = [_seating(table, [words(table, "name")]) for table in pick(form, "tables", list)]
    stays = [[count(stay, "up_to"), count(stay, "minutes", 15, 600)] for stay in pick(form, "stays", list)]
    sizes, hours = [size for size, _ in stays], pick(form, "hours", dict)
    if not 0 < len({table["tables"][0] for table in tables}) == len(tables) <= 40:
        raise Malformed
    if not sizes or sizes != sorted(set(sizes)) or hours.keys() - WEEKDAYS:
        raise Malformed
    return Venue(
        zone=zone,
        turn=count({"turn": 0, **form}, "turn", 0, 120),
        stays=stays,
        tables=tables,
        joins=[],
        hours={weekday: periods(hours, weekday) for weekday in hours},
        bookings={},
        waitlist={},
        receipts={},
        refs={},
    )

# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Checks what callers send, and puts it in the one form in which it is kept."""

import re
from datetime import UTC, date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from registry.papers import Item, RefusedError, case_of

_NAME = "[a-z][a-z0-9-]{0,39}"
NAME = re.compile(_NAME)
PLAIN_ID = re.compile(f"{_NAME}:{_NAME}")
ENTRY_ID = re.compile(rf"{_NAME}:({_NAME}\.)?{_NAME}")
ANY_ID = re.compile(rf"{_NAME}(:({_NAME}\.)?{_NAME})?")
TITLE = re.compile(r"[^\x00-\x1f]{1,200}")
ZONE = re.compile(r"[\w+/-]{1,64}", re.ASCII)
DAY = re.compile(r"(199\d|2[01]\d\d)-\d\d-\d\d", re.ASCII)
INSTANT = re.compile(DAY.pattern + r"T\d\d:\d\d:\d\d(Z|[+-]\d\d:[0-5]\d)", re.ASCII)
LARGEST_BATCH = 20_000
LONGEST_PERIOD = 3650


def insist(condition: object) -> None:
    if not condition:
        raise RefusedError("invalid")


def matching(pattern: re.Pattern[str], value: Any) -> str:
    insist(isinstance(value, str) and pattern.fullmatch(value))
    return str(value)


def optional_id(value: Any) -> str | None:
    return None if value is None else matching(ANY_ID, value)


def set_of(pattern: re.Pattern[str], value: Any) -> list[str]:
    insist(value is None or isinstance(value, list))
    return sorted({matching(pattern, member) for member in value or ()})


def flag(value: Any) -> bool:
    insist(value is None or isinstance(value, bool))
    return bool(value)


def choice(value: Any, default: str, other: str) -> str:
    insist(value in (None, default, other))
    return str(value or default)


def read_day(value: Any) -> int:
    try:
        return date.fromisoformat(matching(DAY, value)).toordinal()
    except ValueError:
        raise RefusedError("invalid") from None


def read_instant(value: Any) -> int:
    try:
        return int(datetime.fromisoformat(matching(INSTANT, value)).timestamp())
    except ValueError:
        raise RefusedError("invalid") from None


def write_instant(second: int) -> str:
    return datetime.fromtimestamp(second, UTC).isoformat()[:19] + "Z"


def read_zone(value: Any) -> str:
    try:
        return ZoneInfo(matching(ZONE, value)).key
    except (KeyError, ValueError, OSError):
        raise RefusedError("invalid") from None


def _case(raw: Item) -> Item:
    return {
        "id": matching(NAME, raw.get("id")),
        "title": matching(TITLE, raw.get("title")),
        "zone": read_zone(raw.get("zone")),
        "counsel": set_of(NAME, raw.get("counsel")),
    }


def _closure(raw: Item) -> Item:
    read_day(raw.get("id"))
    return {"id": raw["id"]}


def _entry(raw: Item) -> Item:
    return {
        "id": matching(ENTRY_ID, raw.get("id")),
        "title": matching(TITLE, raw.get("title")),
        "filed": write_instant(read_instant(raw.get("filed"))),
        "meets": optional_id(raw.get("meets")),
    }


def _deadline(raw: Item) -> Item:
    days = raw.get("days")
    insist(type(days) is int and 0 < abs(days) <= LONGEST_PERIOD)
    return {
        "id": matching(PLAIN_ID, raw.get("id")),
        "from": set_of(ANY_ID, raw.get("from")),
        "pick": choice(raw.get("pick"), "latest", "earliest"),
        "days": days,
        "count": choice(raw.get("count"), "calendar", "court"),
    }


def _stay(raw: Item) -> Item:
    return {
        "id": matching(PLAIN_ID, raw.get("id")),
        "begins": optional_id(raw.get("begins")),
        "ends": optional_id(raw.get("ends")),
        "holds": set_of(ANY_ID, raw.get("holds")),
    }


def _seal(raw: Item) -> Item:
    id = matching(PLAIN_ID, raw.get("id"))
    covers = set_of(ANY_ID, raw.get("covers"))
    insist(all(case_of(covered) == case_of(id) for covered in covers))
    return {
        "id": id,
        "covers": covers,
        "readers": set_of(NAME, raw.get("readers")),
        "counsel": flag(raw.get("counsel")),
        "until": optional_id(raw.get("until")),
    }


READERS = {
    "case": _case,
    "closure": _closure,
    "entry": _entry,
    "deadline": _deadline,
    "stay": _stay,
    "seal": _seal,
}


def read_item(raw: Any) -> Item:
    insist(isinstance(raw, dict) and isinstance(raw.get("kind"), str) and raw["kind"] in READERS)
    item = {"kind": raw["kind"], **READERS[raw["kind"]](raw)}
    if item["kind"] != "case":
        item["struck"] = flag(raw.get("struck"))
    return item


def read_batch(raw: Any) -> dict[str, Item]:
    insist(isinstance(raw, list) and len(raw) <= LARGEST_BATCH)
    batch = {item["id"]: item for item in map(read_item, raw)}
    insist(len(batch) == len(raw))
    return batch

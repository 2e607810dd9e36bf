# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Reading the fields of a request, and the ways to turn one down."""

import re
from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from crewing.clocks import HOUR, MINUTE

T = TypeVar("T")
Json = dict[str, Any]
STATUSES = {"malformed": 400, "missing": 404}


class Declined(Exception):
    def __init__(self, word: str, **details: object) -> None:
        super().__init__(word)
        self.status = STATUSES.get(word, 409)
        self.body = {"error": word, **details}


def insist(condition: object) -> None:
    if not condition:
        raise Declined("malformed")


def _matching(pattern: str, value: object) -> str:
    insist(isinstance(value, str) and re.fullmatch(pattern, value, re.ASCII))
    return str(value)


def name(value: object) -> str:
    return _matching(r"[a-z0-9-]{1,16}", value)


def instant(value: object) -> int:
    text = _matching(r"20\d\d-\d\d-\d\dT\d\d:\d\d:\d\dZ", value)
    try:
        return int(datetime.fromisoformat(text).timestamp())
    except ValueError:
        raise Declined("malformed") from None


def time_of_day(value: object) -> int:
    text = _matching(r"([01]\d|2[0-3]):[0-5]\d", value)
    return int(text[:2]) * HOUR + int(text[3:]) * MINUTE


def zone(value: object) -> str:
    text = _matching(r"[A-Za-z][\w/+-]{0,60}", value)
    try:
        ZoneInfo(text)
    except (KeyError, ValueError, OSError):
        raise Declined("malformed") from None
    return text


def count(value: Any, most: int) -> int:
    insist(type(value) is int and 0 <= value <= most)
    return int(value)


def digits(value: object, most: int) -> int:
    return count(int(_matching(r"\d{1,9}", value)), most)


def truth(value: object) -> bool:
    insist(isinstance(value, bool))
    return bool(value)


def switch(body: Json, field: str) -> bool:
    return truth(body.get(field, False))


def record(value: Any) -> Json:
    insist(isinstance(value, dict))
    return {field: given for field, given in value.items() if given is not None}


def each(value: Any, read: Callable[[Any], T], least: int = 0) -> list[T]:
    insist(isinstance(value, list) and len(value) >= least)
    return [read(item) for item in value]


def no_repeats(items: Iterable[Hashable]) -> None:
    listed = list(items)
    insist(len(listed) == len(set(listed)))


def names(value: object, least: int = 0) -> list[str]:
    listed = each(value, name, least)
    no_repeats(listed)
    return listed

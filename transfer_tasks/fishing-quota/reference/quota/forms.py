# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Reads the fields of requests, and refuses what is malformed."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

Json = dict[str, Any]

LAST_HOUR = 999_999
MOST_KG = 10**9
NAME = re.compile(r"[A-Za-z0-9_-]{1,32}")
STATUSES = {"invalid": 400, "unknown": 404, "conflict": 409, "short": 409}


class Refusal(Exception):
    def __init__(self, word: str, **details: object) -> None:
        self.status = STATUSES[word]
        self.body = {"error": word, **details}


def require(condition: object, word: str = "invalid") -> None:
    if not condition:
        raise Refusal(word)


def name(value: object) -> str:
    if isinstance(value, str) and NAME.fullmatch(value):
        return value
    raise Refusal("invalid")


def number(value: object, least: int, most: int, default: int | None = None) -> int:
    if value is None:
        value = default
    if type(value) is int and least <= value <= most:
        return value
    raise Refusal("invalid")


def hour(value: object) -> int:
    return number(value, 0, LAST_HOUR)


def digits(text: str | None) -> int | None:
    """A number in a query, or None if it was left out."""
    if text is None:
        return None
    require(re.fullmatch(r"[0-9]{1,100}", text))
    return int(text)


def record(value: object) -> Json:
    if isinstance(value, dict):
        return value
    raise Refusal("invalid")


def items(value: object, least: int = 0, most: int = 5000) -> list[Any]:
    if isinstance(value, list) and least <= len(value) <= most:
        return value
    raise Refusal("invalid")


def records(value: object, least: int = 0, most: int = 5000) -> list[Json]:
    return [record(item) for item in items(value, least, most)]


def by_id(value: object) -> dict[str, Json]:
    listed = records(value)
    found = {name(item.get("id")): item for item in listed}
    require(len(found) == len(listed))
    return found


def rising(values: Sequence[int]) -> None:
    require(all(earlier < later for earlier, later in pairwise(values)))

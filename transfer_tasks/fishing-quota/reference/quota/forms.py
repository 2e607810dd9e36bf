# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Reads the fields of requests, and refuses what is malformed."""

import re
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_letters
from typing import Any, TypeVar, cast

Json = dict[str, Any]

LAST_HOUR = 999_999
MOST_KG = 10**9
NAME_LETTERS = frozenset(ascii_letters + "0123456789_-")
Kind = TypeVar("Kind")


class Refusal(Exception):
    def __init__(self, word: str, **details: object) -> None:
        self.body = {"error": word} | details

    @property
    def status(self) -> int:
        match self.body["error"]:
            case "invalid":
                return 400
            case "unknown":
                return 404
        return 409


def require(condition: object, word: str = "invalid") -> None:
    if not condition:
        raise Refusal(word)


def exactly(kind: type[Kind], value: object) -> Kind:
    """No subclass will do, since JSON's `true` is an int to Python."""
    require(type(value) is kind)
    return cast(Kind, value)


def name(value: object) -> str:
    text = exactly(str, value)
    require(0 < len(text) <= 32 and NAME_LETTERS.issuperset(text))
    return text


def number(value: object, least: int, most: int, default: int | None = None) -> int:
    whole = exactly(int, default if value is None else value)
    require(least <= whole <= most)
    return whole


def hour(value: object) -> int:
    return number(value, 0, LAST_HOUR)


def digits(text: str | None) -> int | None:
    """A number in a query, or None if it was left out."""
    if text is None:
        return None
    require(re.fullmatch(r"[0-9]{1,100}", text))
    return int(text)


def record(value: object) -> Json:
    return exactly(dict, value)


def items(value: object, least: int = 0, most: int = 5000) -> list[Any]:
    listed = exactly(list, value)
    require(least <= len(listed) <= most)
    return listed


def records(value: object, least: int = 0, most: int = 5000) -> list[Json]:
    return [record(item) for item in items(value, least, most)]


def by_id(value: object) -> dict[str, Json]:
    listed = records(value)
    found = {name(item.get("id")): item for item in listed}
    require(len(found) == len(listed))
    return found


def rising(values: Sequence[int]) -> None:
    require(all(earlier < later for earlier, later in pairwise(values)))

# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Typed access to the JSON that callers and peers send."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any, TypeVar, cast

from dome.nights import DAY_MINUTES
from dome.slots import Span

Json = dict[str, Any]
Kind = TypeVar("Kind")

NAME = r"[A-Za-z0-9_-]{1,32}"
NAME_OR_GUEST = rf"{NAME}(\.{NAME})?"
DATE = r"20\d\d-\d\d-\d\d"
HOUR_AND_MINUTE = r"([01]\d|2[0-3]):[0-5]\d"
INSTANT = rf"{DATE}T{HOUR_AND_MINUTE}:[0-5]\d(Z|[+-]{HOUR_AND_MINUTE})"


class Refused(Exception):
    """Its one argument is the word that the caller gets. Nothing has been changed when it is raised."""


def insist(condition: object, word: str = "invalid") -> None:
    if not condition:
        raise Refused(word)


def exactly(kind: type[Kind], value: object) -> Kind:
    """Subclasses do not pass, so `true` is no integer."""
    insist(type(value) is kind)
    return cast(Kind, value)


def shaped(value: object, pattern: str) -> str:
    text = exactly(str, value)
    insist(re.fullmatch(pattern, text, re.ASCII))
    return text


def on_the_calendar(value: object, pattern: str) -> datetime:
    with suppress(ValueError):  # such as the 30th of February
        return datetime.fromisoformat(shaped(value, pattern))
    raise Refused("invalid")


def instant(value: object) -> int:
    return int(on_the_calendar(value, INSTANT).timestamp())


class Fields:
    """A JSON object. Every accessor refuses a value that is absent or out of shape."""

    def __init__(self, value: object) -> None:
        self.raw: Json = exactly(dict, value)
        self.given = {key for key, content in self.raw.items() if content is not None}

    def text(self, key: str, pattern: str = NAME) -> str:
        return shaped(self.raw.get(key), pattern)

    def whole(self, key: str, least: int, most: int) -> int:
        number = exactly(int, self.raw.get(key))
        insist(number in range(least, most + 1))
        return number

    def items(self, key: str, most: int) -> list[Any]:
        listed = exactly(list, self.raw.get(key))
        insist(listed and not listed[most:])
        return listed

    def names(self, key: str) -> tuple[str, ...]:
        return tuple(sorted({shaped(item, NAME) for item in self.items(key, 32)}))

    def inner(self, key: str) -> "Fields":
        return Fields(self.raw.get(key))

    def instant(self, key: str) -> int:
        return instant(self.raw.get(key))

    def period(self) -> Span:
        start, end = self.instant("from"), self.instant("to")
        insist(start < end)
        return start, end

    def night(self, key: str) -> int:
        return on_the_calendar(self.raw.get(key), DATE).toordinal()

    def minutes_after_noon(self, key: str) -> int:
        hour, minute = self.text(key, HOUR_AND_MINUTE).split(":")
        return ((int(hour) - 12) * 60 + int(minute)) % DAY_MINUTES

# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""Checked access to the fields of a request."""

import re
from collections.abc import Hashable, Sequence
from typing import Any

LARGEST = 10**12
NAME = re.compile(r"[A-Za-z0-9_-]{1,24}")
Json = dict[str, Any]


class Refused(Exception):
    """Its argument is the word that the client gets."""


def require(condition: object, word: str = "invalid") -> None:
    if not condition:
        raise Refused(word)


def as_name(value: Any) -> str:
    require(isinstance(value, str) and NAME.fullmatch(value))
    return str(value)


def as_number(value: Any, low: int = 0, high: int = LARGEST) -> int:
    require(type(value) is int and low <= value <= high)
    return int(value)


def as_bib(value: Any) -> int:
    return as_number(value, 1, 999_999)


def require_distinct(values: Sequence[Hashable]) -> None:
    require(len(set(values)) == len(values))


class Fields:
    def __init__(self, raw: Any) -> None:
        require(isinstance(raw, dict))
        self.raw: Json = raw

    def has(self, field: str) -> bool:
        return self.raw.get(field) is not None

    def name(self, field: str) -> str:
        return as_name(self.raw.get(field))

    def choice(self, field: str, options: Sequence[str]) -> str:
        require(self.name(field) in options)
        return self.name(field)

    def number(self, field: str, low: int = 0, high: int = LARGEST, default: int | None = None) -> int:
        if default is not None and not self.has(field):
            return default
        return as_number(self.raw.get(field), low, high)

    def bib(self, field: str = "bib") -> int:
        return as_bib(self.raw.get(field))

    def values(self, field: str, fewest: int = 0, most: int = LARGEST) -> list[Any]:
        found = self.raw.get(field)
        if not isinstance(found, list) or not fewest <= len(found) <= most:
            raise Refused("invalid")
        return found

    def records(self, field: str, fewest: int = 0, most: int = LARGEST) -> list["Fields"]:
        return [Fields(value) for value in self.values(field, fewest, most)]

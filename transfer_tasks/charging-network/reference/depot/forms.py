# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Reading the fields of a request."""

import re
from typing import Any

Json = dict[str, Any]
NAME = re.compile(r"[A-Za-z0-9_-]{1,32}")
LARGEST = 10**12


class Declined(Exception):
    """Raised before anything has been changed. Its argument is the word for the reply."""


def insist(condition: object, word: str = "invalid") -> None:
    if not condition:
        raise Declined(word)


def as_name(value: object) -> str:
    if isinstance(value, str) and NAME.fullmatch(value):
        return value
    raise Declined("invalid")


def as_count(value: object, least: int = 0, most: int = LARGEST) -> int:
    if type(value) is int and least <= value <= most:
        return value
    raise Declined("invalid")


class Form:
    def __init__(self, fields: object) -> None:
        if not isinstance(fields, dict):
            raise Declined("invalid")
        self.fields: Json = fields

    def has(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def name(self, key: str) -> str:
        return as_name(self.fields.get(key))

    def count(self, key: str, least: int = 0, most: int = LARGEST, usual: int | None = None) -> int:
        return as_count(self.fields[key] if self.has(key) else usual, least, most)

    def needing(self, key: str) -> "Form":
        insist(self.has(key))
        return self

    def items(self, key: str) -> list[Any]:
        found = self.fields[key] if self.has(key) else []
        insist(isinstance(found, list))
        return list(found)

    def forms(self, key: str) -> list["Form"]:
        return [Form(item) for item in self.items(key)]

    def names(self, key: str) -> list[str]:
        return [as_name(item) for item in self.items(key)]

    def rating(self, key: str) -> tuple[int, ...]:
        given = self.fields.get(key)
        each = given if isinstance(given, list) else [given] * 3
        insist(len(each) == 3)
        return tuple(as_count(amps, 6, 10**6) for amps in each)

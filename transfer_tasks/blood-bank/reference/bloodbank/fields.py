# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Reading requests, and refusing them."""

import re
from collections.abc import Collection
from typing import Any

Json = dict[str, Any]
LAST_INSTANT = 10**10
PRODUCTS = ("red", "plasma", "platelets")
GROUPS = tuple(letters + sign for letters in ("O", "A", "B", "AB") for sign in "+-")
NAME = re.compile(r"[A-Za-z0-9_-]{1,40}")


class Refusal(Exception):
    def __init__(self, word: str, **details: Any) -> None:
        self.status = {"invalid": 400, "unknown": 404}.get(word, 409)
        self.body = {"error": word, **details}


def require(condition: object, word: str = "invalid") -> None:
    if not condition:
        raise Refusal(word)


def checked_name(value: Any) -> str:
    require(isinstance(value, str) and NAME.fullmatch(value))
    return str(value)


class Fields:
    """A JSON object whose fields are checked as they are read."""

    def __init__(self, raw: Any) -> None:
        require(isinstance(raw, dict))
        self.raw: Json = raw

    def has(self, key: str) -> bool:
        return self.raw.get(key) is not None

    def name(self, key: str, default: str | None = None) -> str:
        return checked_name(self.raw[key] if self.has(key) else default)

    def number(self, key: str, low: int = 0, high: int = LAST_INSTANT, default: int | None = None) -> int:
        if default is not None and not self.has(key):
            return default
        value: Any = self.raw.get(key)
        require(type(value) is int and low <= value <= high)
        return int(value)

    def ml(self, default: int | None = None) -> int:
        return self.number("ml", 1, 1_000_000, default)

    def flag(self, key: str) -> bool:
        require(not self.has(key) or isinstance(self.raw[key], bool))
        return bool(self.raw.get(key))

    def one_of(self, key: str, options: Collection[str]) -> str:
        require(self.raw.get(key) in options)
        return str(self.raw[key])

    def period(self) -> tuple[int, int]:
        start, stop = self.number("from"), self.number("until")
        require(start < stop)
        return start, stop

    def names(self, key: str, optional: bool = False) -> list[str]:
        names = [checked_name(value) for value in self._list(key, optional)]
        require(len(set(names)) == len(names))
        return names

    def objects(self, key: str, optional: bool = False) -> list["Fields"]:
        return [Fields(value) for value in self._list(key, optional)]

    def records(self, key: str) -> dict[str, "Fields"]:
        """A list of objects, by their ids."""
        objects = self.objects(key)
        records = {record.name("id"): record for record in objects}
        require(len(records) == len(objects))
        return records

    def _list(self, key: str, optional: bool) -> list[Any]:
        if optional and not self.has(key):
            return []
        values: Any = self.raw.get(key)
        require(isinstance(values, list) and (values or optional))
        return list(values)

"""Reading requests, and spelling instants."""

import re
import time
from collections.abc import Iterable
from datetime import datetime
from typing import Any

Answer = dict[str, Any]
NAME = r"[a-z0-9_-]{1,64}"
ANY_TEXT = r"(?s).*"
SOME_TEXT = r"(?s).+"


class Refusal(Exception):
    def __init__(self, why: str = "bad-request", **details: object) -> None:
        self.answer = {"ok": False, "why": why, **details}


def stamp(instant: int | None) -> str | None:
    return None if instant is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(instant))


def run_list(pairs: Iterable[Any]) -> list[Answer]:
    """From (due, job) pairs."""
    return [{"job": job, "due": stamp(due)} for due, job in sorted(map(tuple, pairs))]


def spelt(value: object, pattern: str) -> str:
    if isinstance(value, str) and re.fullmatch(pattern, value):
        return value
    raise Refusal


class Message(dict[str, Any]):
    def text(self, field: str, pattern: str = ANY_TEXT, default: str | None = None) -> str:
        return spelt(self.get(field, default), pattern)

    def maybe(self, field: str, pattern: str) -> str | None:
        return self.text(field, pattern) if field in self else None

    def texts(self, field: str, pattern: str, default: list[str] | None = None) -> list[str]:
        items = self.get(field, default)
        if not isinstance(items, list):
            raise Refusal
        return sorted({spelt(item, pattern) for item in items})

    def whole(self, field: str, least: int, most: int = 10**6, default: int | None = None) -> int:
        number = self.get(field, default)
        if type(number) is not int or not least <= number <= most:
            raise Refusal
        return number

    def instant(self, field: str) -> int:
        written = self.text(field, r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(Z|[+-]\d\d:\d\d)")
        return int(datetime.fromisoformat(written).timestamp())

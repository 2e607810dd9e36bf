# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Refusals, and the checks that turn untrusted JSON into values."""

import re
from datetime import date
from typing import Any

Json = dict[str, Any]

NETWORK = "network"
LONGEST_ITEM = 9_999_999
LONGEST_WINDOW = 3_000_000


class Refusal(Exception):
    def __init__(self, code: str, **details: int) -> None:
        super().__init__(code)
        self.answer: Json = {"error": code, **details}


def require(condition: object, code: str = "invalid") -> None:
    if not condition:
        raise Refusal(code)


def whole(value: object, least: int, most: int) -> int:
    if type(value) is not int or not least <= value <= most:
        raise Refusal("invalid")
    return value


def text(value: object, longest: int) -> str:
    if not isinstance(value, str) or not 0 < len(value) <= longest:
        raise Refusal("invalid")
    # JSON can spell half of a surrogate pair, which SQLite cannot store.
    require(value.isascii() or not any("\ud800" <= letter <= "\udfff" for letter in value))
    return value


def name(value: object) -> str:
    return text(value, 64)


def media(value: object) -> str:
    checked = text(value, 200)
    require(checked[0].isascii() and checked[0].isalnum())
    return checked


def record(value: object) -> Json:
    if not isinstance(value, dict):
        raise Refusal("invalid")
    return value


def sequence(value: object, longest: int) -> list[Any]:
    if not isinstance(value, list) or len(value) > longest:
        raise Refusal("invalid")
    return value


def day(value: object) -> str:
    checked = text(value, 10)
    require(re.fullmatch(r"20[2-9][0-9]-[0-9]{2}-[0-9]{2}", checked))
    try:
        date.fromisoformat(checked)
    except ValueError:
        raise Refusal("invalid") from None
    return checked

"""A request's header, read field by field."""

import re
from typing import Any

NAME = re.compile(r"[A-Za-z0-9._-]{1,64}")
LARGEST = 2**62
Answer = dict[str, Any]


class Refusal(Exception):
    def __init__(self, word: str, **details: object) -> None:
        self.answer: Answer = {"ok": False, "error": word, **details}


def demand(condition: object) -> None:
    if not condition:
        raise Refusal("bad_request")


class Header(dict[str, Any]):
    def number(self, field: str, least: int = 0, most: int = LARGEST) -> int:
        demand(type(self.get(field)) is int and least <= self[field] <= most)
        return int(self[field])

    def maybe(self, field: str) -> int | None:
        return self.number(field) if field in self else None

    def limit(self) -> int:
        return self.number("limit", 1, 1000) if "limit" in self else 100

    def text(self, field: str) -> str:
        demand(isinstance(self.get(field), str) and self[field])
        return str(self[field])

    def name(self, field: str) -> str:
        demand(NAME.fullmatch(self.text(field)))
        return self.text(field)

    def key(self, field: str) -> bytes | None:
        """In UTF-8, whose byte order is the order of code points."""
        if field not in self:
            return None
        demand(len(self.text(field)) <= 200)
        try:
            return self.text(field).encode()
        except UnicodeEncodeError:
            raise Refusal("bad_request") from None

    def parts(self, field: str, most: int) -> list["Header"]:
        listed = self.get(field)
        demand(isinstance(listed, list) and 0 < len(listed) <= most)
        demand(all(isinstance(part, dict) for part in self[field]))
        return [Header(part) for part in self[field]]

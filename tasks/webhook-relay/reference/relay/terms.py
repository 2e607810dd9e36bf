"""Names, topics and patterns, and how a call is turned down."""

import os
import re
from collections.abc import Iterable
from typing import Any

NAME = re.compile(r"[a-z0-9_-]{1,40}")
TOPIC = re.compile(rf"{NAME.pattern}(\.{NAME.pattern}){{0,7}}")
PATTERN = re.compile(rf"\*|{TOPIC.pattern}(\.\*)?")
SCOPE = re.compile("publish|read|manage")


class Denied(Exception):
    """Its argument is the error word."""


def token() -> str:
    return os.urandom(18).hex()


def covered(wanted: str, patterns: Iterable[str]) -> bool:
    """Whether the patterns match this topic, or everything that this pattern does."""
    return any(wanted.startswith(each[:-1]) if each[-1] == "*" else wanted == each for each in patterns)


class Form(dict[str, Any]):
    """Fields that are checked as they are taken out."""

    def word(self, field: str, shape: re.Pattern[str]) -> str:
        if not (isinstance(self.get(field), str) and shape.fullmatch(self[field])):
            raise Denied("bad_input")
        return str(self[field])

    def words(self, field: str, shape: re.Pattern[str]) -> list[str]:
        if not (isinstance(self.get(field), list) and self[field]):
            raise Denied("bad_input")
        return [Form(item=item).word("item", shape) for item in self[field]]

    def number(self, field: str, least: int, most: int) -> int:
        if type(self.get(field)) is not int or not least <= self[field] <= most:
            raise Denied("bad_input")
        return int(self[field])

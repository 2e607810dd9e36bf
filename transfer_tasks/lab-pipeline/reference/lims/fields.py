# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Typed access to the fields of a request."""

import re
from typing import Any

from lims.refusals import Refused, require

Json = dict[str, Any]

NAME = re.compile(r"[A-Za-z0-9_-]{1,40}")
LARGEST = 1_000_000
LAST_SECOND = 4_000_000_000


def as_name(given: object) -> str:
    if isinstance(given, str) and NAME.fullmatch(given):
        return given
    raise Refused("invalid")


class Fields:
    def __init__(self, given: object) -> None:
        if not isinstance(given, dict):
            raise Refused("invalid")
        self._given: Json = given

    def has(self, key: str) -> bool:
        return self._given.get(key) is not None

    def names_of_fields(self) -> list[str]:
        return [as_name(key) for key in self._given if self.has(key)]

    def text(self, key: str) -> str:
        given = self._given.get(key)
        if not isinstance(given, str):
            raise Refused("invalid")
        return given

    def name(self, key: str) -> str:
        return as_name(self._given.get(key))

    def number(self, key: str, least: int = 0, most: int = LARGEST) -> int:
        given = self._given.get(key)
        if type(given) is not int or not least <= given <= most:
            raise Refused("invalid")
        return given

    def second(self, key: str) -> int | None:
        return self.number(key, 0, LAST_SECOND) if self.has(key) else None

    def switch(self, key: str) -> bool:
        given = self._given.get(key)
        require(given is None or isinstance(given, bool))
        return bool(given)

    def part(self, key: str) -> "Fields":
        return Fields(self._given.get(key))

    def parts(self, key: str, optional: bool = False) -> list["Fields"]:
        return [Fields(item) for item in self._list(key, optional)]

    def names(self, key: str, optional: bool = False) -> list[str]:
        return [as_name(item) for item in self._list(key, optional)]

    def _list(self, key: str, optional: bool) -> list[object]:
        given = self._given.get(key)
        if given is None and optional:
            return []
        if not isinstance(given, list):
            raise Refused("invalid")
        return given

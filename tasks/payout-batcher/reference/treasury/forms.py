"""What comes in, and how it is turned down."""

import re
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
ID = re.compile(r"[\w-]{1,64}", re.ASCII)
MOST_CENTS = 10**12


@dataclass
class Objection(Exception):
    status: int = 422
    problem: str = "malformed"
    line: int | None = None


@dataclass
class Form:
    document: Any

    def _field(self, key: str, kind: type) -> Any:
        if type(self.document) is dict and type(self.document.get(key)) is kind:
            return self.document[key]
        raise Objection

    def text(self, key: str, shape: re.Pattern[str] = ID) -> str:
        if found := shape.fullmatch(self._field(key, str)):
            return found[0]
        raise Objection

    def number(self, key: str, least: int = 1, most: int = MOST_CENTS) -> int:
        if self._field(key, int) not in range(least, most + 1):
            raise Objection
        return int(self.document[key])

    def forms(self, key: str) -> list["Form"]:
        return list(map(Form, self._field(key, list)))

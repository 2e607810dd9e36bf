"""What callers send, and how they are turned away."""

import json
import re
from typing import Any

MOST_CENTS = 100_000_000
STATUS = {
    "invalid": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "over_limit": 403,
    "not_found": 404,
    "retired": 410,
    "key_reused": 422,
}
SHAPES = {"shop": r"[a-z0-9-]{1,40}", "key": r"[\w-]{1,64}", "secret": r"[\w-]{16,100}"}
Json = dict[str, Any]


class Declined(Exception):
    @property
    def status(self) -> int:
        return STATUS.get(str(self), 409)


def insist(condition: object, otherwise: str = "invalid") -> None:
    if not condition:
        raise Declined(otherwise)


def card_code(typed: object) -> str:
    bare = re.sub("[ -]", "", typed) if isinstance(typed, str) else ""
    insist(re.fullmatch("[A-Za-z0-9]{8,20}", bare))
    return bare.upper()


class Form(Json):
    """A request's body, whose fields are checked as they are read."""

    @classmethod
    def decode(cls, body: bytes) -> "Form":
        try:
            fields = json.loads(body)
        except (ValueError, RecursionError):
            fields = None
        insist(isinstance(fields, dict))
        return cls(fields)

    def whole(self, field: str, least: int = 1, most: int = MOST_CENTS) -> int:
        match self.get(field):
            case int(amount) if amount in range(least, most + 1) and not isinstance(amount, bool):
                return amount
        raise Declined("invalid")

    def word(self, field: str) -> str:
        match self.get(field):
            case str(typed) if re.fullmatch(SHAPES[field], typed, re.ASCII):
                return typed
        raise Declined("invalid")

    def codes(self) -> list[str]:
        insist(("card" in self) != ("cards" in self))
        typed = self.get("cards", [self.get("card")])
        insist(isinstance(typed, list) and 1 <= len(typed) <= 5)
        codes = list(map(card_code, typed))
        insist(len(set(codes)) == len(codes))
        return codes

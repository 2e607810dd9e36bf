"""What counts as a well-formed field."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any

Json = dict[str, Any]
Rule = Callable[[Any], bool]


class Declined(Exception):
    def __init__(self, word: str, extra: Json | None = None) -> None:
        self.word = word
        self.status = {"invalid": 400, "unknown": 404}.get(word, 409)
        self.body = {"error": word} | (extra or {})


def require(condition: object, word: str = "invalid") -> None:
    if not condition:
        raise Declined(word)


def between(low: int, high: int) -> Rule:
    return lambda given: type(given) is int and low <= given <= high


def like(expression: str) -> Rule:
    return lambda given: type(given) is str and bool(re.fullmatch(expression, given, re.ASCII | re.DOTALL))


def is_date(given: Any) -> bool:
    try:
        return bool(date.fromisoformat(given).isoformat() == given)
    except (TypeError, ValueError):
        return False


CODE, QUANTITY, MONEY = like("[A-Z0-9-]{1,32}"), between(1, 10**6), between(0, 10**12)
RULES: dict[str, Rule] = {
    "sku": CODE,
    "lot": CODE,
    "name": like(".*"),
    "csv": like(".*"),
    "per_case": QUANTITY,
    "quantity": QUANTITY,
    "counted": between(0, 10**6),
    "cost": MONEY,
    "amount": MONEY,
    "expires": is_date,
    "good_until": is_date,
    "partial": lambda given: type(given) is bool,
    "damaged": lambda given: type(given) is bool,
    "docket": like("[A-Za-z0-9/-]{1,64}"),
    "path": like("(?!/uploads$)/.*"),
    "body": lambda given: type(given) is dict,
}


def fields(form: Any, names: str, **defaults: Any) -> list[Any]:
    """A field means the same in every request, so its name picks its rule."""
    require(type(form) is dict)
    filled = defaults | form
    require(all(RULES[name](filled.get(name)) for name in names.split()))
    return [filled[name] for name in names.split()]

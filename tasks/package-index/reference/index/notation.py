"""Names, versions and ranges. Whatever is malformed raises Problem(400)."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

T = TypeVar("T")
NAME = r"[a-z0-9-]+(?:\.[a-z0-9-]+)*"
NUMBER = r"(0|[1-9][0-9]{0,17})"
PHASES = ("a", "b", "rc", None)
FINAL = PHASES.index(None)
Rank = tuple[int, ...]


class Problem(Exception):
    """Its arguments are a status and an explanation."""


def typed(value: Any, kind: type[T]) -> T:
    if type(value) is not kind:
        raise Problem(400, f"expected {kind.__name__}")
    return value


def spelled(pattern: str, value: Any) -> re.Match[str]:
    found = re.fullmatch(pattern, typed(value, str))
    if not found:
        raise Problem(400, f"cannot understand {value!r}")
    return found


@lru_cache(maxsize=4096)
def rank(version: str) -> Rank:
    *numbers, phase, step = spelled(rf"{NUMBER}\.{NUMBER}\.{NUMBER}(?:-(a|b|rc){NUMBER})?", version).groups()
    return (*map(int, numbers), PHASES.index(phase), int(step or 0))


def _compatible(version: Rank, floor: Rank) -> bool:
    fixed = 1 if floor[0] else 2 if floor[1] else 3
    return version >= floor and version[:fixed] == floor[:fixed]


TESTS: dict[str, Callable[[Rank, Rank], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
}
TESTS |= {">": operator.gt, ">=": operator.ge, "^": _compatible}


@lru_cache(maxsize=4096)
def alternatives(range_: str) -> list[list[tuple[str, Rank]]]:
    choices = [spelled(r".*\S.*", choice)[0].split() for choice in range_.split("||")]
    terms = [[spelled(r"([<>!]?=|[<>^])(.+)", term) for term in choice if term != "*"] for choice in choices]
    return [[(term[1], rank(term[2])) for term in choice] for choice in terms]


def matches(range_: str, version: str) -> bool:
    own = rank(version)
    return any(
        all(TESTS[sign](own, bound) for sign, bound in terms)
        and (own[3] == FINAL or any(bound[:3] == own[:3] and bound[3] != FINAL for _, bound in terms))
        for terms in alternatives(range_)
    )


def requirements(value: Any) -> dict[str, str]:
    for name, range_ in typed(value, dict).items():
        spelled(NAME, name)
        alternatives(typed(range_, str))
    return dict(value)

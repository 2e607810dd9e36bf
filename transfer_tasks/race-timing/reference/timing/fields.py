# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""The protocol's vocabulary. A field has the same shape in every request that uses it."""

from collections.abc import Hashable, Sequence
from string import ascii_letters, digits
from typing import Any, NamedTuple

LARGEST = 10**12
Json = dict[str, Any]


class Spelling(NamedTuple):
    alphabet: frozenset[str]
    lengths: range


class Several(NamedTuple):
    each: "Shape"
    lengths: range = range(LARGEST)


Shape = range | set[str] | Spelling | Several | type[Json]
NAME = Spelling(frozenset(ascii_letters + digits + "-_"), range(1, 25))
BIB = range(1, 10**6)
SHAPES: dict[str, Shape] = {
    **dict.fromkeys(["op", "key", "id", "wave", "group", "mat"], NAME),
    **dict.fromkeys(["gun", "at", "from", "to", "chip", "boot", "tick"], range(LARGEST + 1)),
    **dict.fromkeys(["offset", "version", "since"], range(LARGEST + 1)),
    **dict.fromkeys(["runners", "reads", "marks", "protests", "rulings", "loans"], Several(dict)),
    "bib": BIB,
    "other": BIB,
    "bibs": Several(BIB, range(501)),
    "versions": Several(range(LARGEST + 1)),
    "place": BIB,
    "course": Several(dict, range(1, 13)),
    "mats": Several(NAME, range(1, 5)),
    "gap": range(1, LARGEST + 1),
    "misses": range(4),
    "limit": range(1, 101),
    "ms": range(1, 10**9 + 1),
    "kind": {"strike", "credit", "penalty", "disqualify", "behind"},
    "verdict": {"open", "upheld", "dismissed"},
}


class Refused(Exception):
    """Its argument is the word that the client gets."""


def fitted(shape: Shape, given: object) -> Any:
    """What was given, with each object in it wrapped so that its own fields are checked in turn."""
    match shape, given:
        case range(), int() if not isinstance(given, bool) and given in shape:
            return given
        case Spelling(alphabet, lengths), str(text) if len(text) in lengths and alphabet.issuperset(text):
            return text
        case set(words), str(text) if text in words:
            return text
        case Several(each, lengths), list(items) if len(items) in lengths:
            return [fitted(each, item) for item in items]
        case type(), dict(members):
            return Fields(members)
    raise Refused("invalid")


class Fields:
    def __init__(self, raw: Json) -> None:
        self.raw = raw

    def __getitem__(self, field: str) -> Any:
        return fitted(SHAPES[field], self.raw.get(field))

    def get(self, field: str, otherwise: Any = None) -> Any:
        return otherwise if self.raw.get(field) is None else self[field]


def require(condition: object, word: str = "invalid") -> None:
    if not condition:
        raise Refused(word)


def require_distinct(values: Sequence[Hashable]) -> None:
    require(len(set(values)) == len(values))

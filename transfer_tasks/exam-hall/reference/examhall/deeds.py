# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""The register of writes. Each depends on its arguments alone, so the journal can play it again."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from examhall.hall import Hall
from examhall.staff import Person


class Caller(Enum):
    OWNER = auto()
    STAFF = auto()
    DESK = auto()


class Occasion(NamedTuple):
    hall: Hall
    person: Person
    now: int
    subject: str  # the id in the path, if any
    digest: str  # of the body's bytes


class Deed(NamedTuple):
    perform: Callable[[Occasion, Any], dict[str, Any] | None]
    body: Any
    caller: Caller


DEEDS: dict[str, Deed] = {}
F = TypeVar("F", bound=Callable[[Occasion, Any], dict[str, Any] | None])


def deed(path: str, caller: Caller = Caller.OWNER) -> Callable[[F], F]:
    """The form of the body is the annotation of the function's `body`."""

    def enrol(perform: F) -> F:
        DEEDS[path] = Deed(perform, perform.__annotations__["body"], caller)
        return perform

    return enrol

# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""Values that remember what they were at each earlier revision.

Inside `as_of`, all of them read as they stood. So the code that answers for the present answers for the
past too, at the same price, provided that what they hold is replaced and never altered.
"""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from examhall.refusals import Unknown

T = TypeVar("T")
U = TypeVar("U")


class Era:
    """Shared by the whole process, which has one hall and attends to one request at a time."""

    writing = 1
    reading: int | None = None


ERA = Era()


@contextmanager
def as_of(revision: int) -> Iterator[None]:
    before, ERA.reading = ERA.reading, revision
    try:
        yield
    finally:
        ERA.reading = before


class Past(Generic[T]):
    __slots__ = ("revisions", "values")

    def __init__(self, revision: int, value: T) -> None:
        self.revisions = [revision]
        self.values = [value]

    @property
    def now(self) -> T:
        return self.values[-1] if ERA.reading is None else self.at(ERA.reading)

    def becomes(self, revision: int, value: T) -> None:
        if revision == self.revisions[-1]:
            self.values[-1] = value
        elif value != self.values[-1]:
            self.revisions.append(revision)
            self.values.append(value)

    def at_or(self, revision: int, unmade: U) -> T | U:
        return unmade if revision < self.revisions[0] else self.at(revision)

    def at(self, revision: int) -> T:
        if revision < self.revisions[0]:
            raise Unknown("not made yet")
        return self.values[bisect_right(self.revisions, revision) - 1]


class Kept(Generic[T]):
    """An attribute with a past. The first value that it is given holds from the beginning."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, holder: object, owner: type) -> T:
        past: Past[T] = holder.__dict__[self._name]
        return past.values[-1] if ERA.reading is None else past.at(ERA.reading)

    def __set__(self, holder: object, value: T) -> None:
        if self._name in holder.__dict__:
            holder.__dict__[self._name].becomes(ERA.writing, value)
        else:
            holder.__dict__[self._name] = Past(0, value)

# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""A value, and what it was at each earlier revision."""

from bisect import bisect_right
from typing import Generic, TypeVar

from examhall.refusals import Unknown

T = TypeVar("T")


class Past(Generic[T]):
    __slots__ = ("revisions", "values")

    def __init__(self, revision: int, value: T) -> None:
        self.revisions = [revision]
        self.values = [value]

    @property
    def now(self) -> T:
        return self.values[-1]

    def becomes(self, revision: int, value: T) -> None:
        if revision == self.revisions[-1]:
            self.values[-1] = value
        elif value != self.values[-1]:
            self.revisions.append(revision)
            self.values.append(value)

    def at(self, revision: int) -> T:
        if revision < self.revisions[0]:
            raise Unknown("not made yet")
        return self.values[bisect_right(self.revisions, revision) - 1]

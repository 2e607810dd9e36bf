# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""A value as it stood after each batch. Batch numbers never leave the office: they count hidden batches."""

from bisect import bisect_right
from typing import Generic, TypeVar

T = TypeVar("T")


class Timeline(Generic[T]):
    __slots__ = ("batches", "values")

    def __init__(self) -> None:
        self.batches: list[int] = []
        self.values: list[T] = []

    def set(self, batch: int, value: T) -> bool:
        """Whether that was a change."""
        if self.values and self.values[-1] == value:
            return False
        self.batches.append(batch)
        self.values.append(value)
        return True

    def at(self, batch: int) -> T | None:
        place = bisect_right(self.batches, batch)
        return self.values[place - 1] if place else None

    def between(self, after: int, through: int) -> list[tuple[int, T]]:
        places = slice(bisect_right(self.batches, after), bisect_right(self.batches, through))
        return list(zip(self.batches[places], self.values[places], strict=True))

# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""A value as it stood after each batch. Batch numbers never leave the office: they count hidden batches."""

from bisect import bisect_left, bisect_right
from typing import Generic, TypeVar

T = TypeVar("T")
NO_BATCH = 10**12  # later than any


class Timeline(Generic[T]):
    __slots__ = ("batches", "values")

    def __init__(self) -> None:
        self.batches: list[int] = []
        self.values: list[T] = []

    def insert(self, batch: int, value: T) -> bool:
        """Whether that was a change from the batch before. The batch has no value of its own yet."""
        place = bisect_left(self.batches, batch)
        if place and self.values[place - 1] == value:
            return False
        self.batches.insert(place, batch)
        self.values.insert(place, value)
        return True

    def remove(self, batch: int) -> T | None:
        """Gives the value that the batch had set, if it set one."""
        place = bisect_left(self.batches, batch)
        if place == len(self.batches) or self.batches[place] != batch:
            return None
        del self.batches[place]
        return self.values.pop(place)

    def after(self, batch: int) -> int:
        """The batch of the next change."""
        place = bisect_right(self.batches, batch)
        return self.batches[place] if place < len(self.batches) else NO_BATCH

    def at(self, batch: int) -> T | None:
        place = bisect_right(self.batches, batch)
        return self.values[place - 1] if place else None

    def between(self, after: int, through: int) -> list[tuple[int, T]]:
        places = slice(bisect_right(self.batches, after), bisect_right(self.batches, through))
        return list(zip(self.batches[places], self.values[places], strict=True))

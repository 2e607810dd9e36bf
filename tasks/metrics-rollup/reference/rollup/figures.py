"""Samples, and the figures that any run of them boils down to."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

QUARTER = 900
TIMES = range(946_684_800, 4_102_444_801)
VALUES = range(-(10**12), 10**12 + 1)


class Entry(NamedTuple):
    time: int
    value: int | None  # None withdraws
    rev: int = 0


class Figures(NamedTuple):
    n: int = 0
    sum: int = 0
    min: int | None = None
    max: int | None = None
    first: int | None = None
    last: int | None = None
    rise: int = 0

    def then(self, later: "Figures") -> "Figures":
        """The figures of this run followed by a later one."""
        if self.min is None or self.max is None:
            return later
        if later.min is None or later.max is None:
            return self
        low, high = min(self.min, later.min), max(self.max, later.max)
        return Figures(
            self.n + later.n, self.sum + later.sum, low, high, self.first, later.last, self.rise + later.rise
        )


def singly(samples: Iterable[tuple[int, int]], before: int | None) -> Iterator[tuple[int, Figures]]:
    """Each sample as a run of one. `before` is the value of the first one's predecessor."""
    for time, value in samples:
        rise = 0 if before is None else value if value < before else value - before
        yield time, Figures(1, value, value, value, value, value, rise)
        before = value

# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Court-wide indexes over the items of all views."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

from registry.counting import NO_DAYS, Stretch

Owner = TypeVar("Owner", bound=Hashable)
SCALES = range(3, 24)


class Pigeonholes(Generic[Owner]):
    def __init__(self) -> None:
        self._holes: defaultdict[int, dict[Owner, set[str]]] = defaultdict(dict)
        self._used: defaultdict[Owner, set[int]] = defaultdict(set)

    def put(self, hole: int, owner: Owner, id: str) -> None:
        self._holes[hole].setdefault(owner, set()).add(id)
        self._used[owner].add(hole)

    def take(self, hole: int, owner: Owner, id: str) -> None:
        ids = self._holes[hole][owner]
        ids.discard(id)
        if not ids:
            del self._holes[hole][owner]
            self._used[owner].discard(hole)

    def within(self, hole: int) -> dict[Owner, set[str]]:
        return self._holes.get(hole, {})

    def forget(self, owner: Owner) -> None:
        for hole in self._used.pop(owner, ()):
            del self._holes[hole][owner]


def holes_of(stretch: Stretch) -> set[int]:
    """A stretch goes in holes of about its own length, so it needs two at most."""
    if stretch == NO_DAYS:
        return set()
    scale = max(SCALES.start, (stretch[1] - stretch[0]).bit_length())
    return {(day >> scale) * SCALES.stop + scale for day in stretch}


def holes_over(day: int) -> Iterator[int]:
    return ((day >> scale) * SCALES.stop + scale for scale in SCALES)

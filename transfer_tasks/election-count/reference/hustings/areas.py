# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
"""Divides the boxes into as many discreet areas as there can be.

A *border* is the place before a box, or the end, and its *depth* is the most areas that the boxes beyond it
make. Two discreet areas side by side are discreet together, so a border that reaches one of some depth
reaches one of every lesser depth too, and the greatest is found by halving. At most one candidate can hold
over half of an area, so the borders that each candidate rules out can be counted apart and added up.
"""

from bisect import bisect_left, insort
from collections.abc import Iterator
from itertools import accumulate

from hustings.firsts import Firsts

Excess = tuple[int, ...]  # for each candidate, how far over the allowed share they are beyond a border


class Tier:
    """Borders of one depth."""

    def __init__(self, candidates: int) -> None:
        self._borders = 0
        self._excesses: list[list[int]] = [[] for _ in range(candidates)]

    def add(self, excess: Excess) -> None:
        self._borders += 1
        for column, amount in zip(self._excesses, excess, strict=True):
            insort(column, amount)

    def out_of_reach(self, excess: Excess) -> bool:
        return sum(map(bisect_left, self._excesses, excess)) == self._borders


def _beyond(amounts: list[int]) -> list[int]:
    return list(accumulate(reversed(amounts), initial=0))[::-1]


class Route:
    """The boxes in order, with running totals at each border."""

    def __init__(self, boxes: list[dict[str, int]], least: int, percent: int) -> None:
        self._least = least
        self._end = len(boxes)
        holders = {mark for box in boxes for mark in box if mark}
        valid = [sum(box.values()) - box.get("", 0) for box in boxes]
        self.valid = _beyond(valid)
        columns = [
            _beyond([100 * box.get(mark, 0) - percent * size for box, size in zip(boxes, valid, strict=True)])
            for mark in holders
        ]
        self._excess: list[Excess] = list(zip(*columns, strict=True)) or [()] * (self._end + 1)

    def _large_enough(self, start: int, stop: int) -> bool:
        return self.valid[start] - self.valid[stop] >= self._least

    def _discreet(self, start: int, stop: int) -> bool:
        pairs = zip(self._excess[start], self._excess[stop], strict=True)
        return self._large_enough(start, stop) and all(near <= far for near, far in pairs)

    def depths(self) -> dict[int, int]:
        """A border beyond which no division will do has none."""
        depths = {self._end: 0}
        tiers: list[Tier] = []
        waiting = self._end  # the farthest border that is in no tier yet
        for border in reversed(range(self._end)):
            while self._large_enough(border, waiting):
                if waiting in depths:
                    if depths[waiting] == len(tiers):
                        tiers.append(Tier(len(self._excess[waiting])))
                    tiers[depths[waiting]].add(self._excess[waiting])
                waiting -= 1
            if depth := _tiers_in_reach(tiers, self._excess[border]):
                depths[border] = depth
        return depths

    def runs(self, depths: dict[int, int]) -> Iterator[tuple[int, int]]:
        start = 0
        for stop in range(1, self._end + 1):
            if depths.get(stop) == depths[start] - 1 and self._discreet(start, stop):
                yield start, stop
                start = stop


def _tiers_in_reach(tiers: list[Tier], excess: Excess) -> int:
    """The deepest two are tried first, since in mixed country it is nearly always one of them."""
    for depth in range(len(tiers), max(len(tiers) - 2, 0), -1):
        if not tiers[depth - 1].out_of_reach(excess):
            return depth
    return bisect_left(tiers, True, hi=max(len(tiers) - 2, 0), key=lambda tier: tier.out_of_reach(excess))


def divide(firsts: Firsts, least: int, percent: int) -> list[tuple[str, str, int]] | None:
    """Each area's first box, last box and valid papers."""
    names = sorted(firsts)
    route = Route([firsts[name] for name in names], least, percent)
    depths = route.depths()
    if 0 not in depths:
        return None
    return [
        (names[start], names[stop - 1], route.valid[start] - route.valid[stop])
        for start, stop in route.runs(depths)
    ]

# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Stretches of frames, each from a start up to a stop. A list of them is sorted, and none overlap."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

Span = tuple[int, int]


def clip(spans: list[Span], start: int, stop: int) -> Iterator[Span]:
    """The parts of `spans` between two frames."""
    index = bisect_right(spans, start, key=lambda span: span[1])
    while start < stop and index < len(spans) and spans[index][0] < stop:
        yield max(spans[index][0], start), min(spans[index][1], stop)
        index += 1


def common(spans: list[Span], others: list[Span]) -> list[Span]:
    return [part for start, stop in others for part in clip(spans, start, stop)]


def gaps(spans: list[Span], start: int, stop: int) -> list[Span]:
    found = []
    for taken_start, taken_stop in [*clip(spans, start, stop), (stop, stop)]:
        if start < taken_start:
            found.append((start, taken_start))
        start = taken_stop
    return found


def heaviest(spans: list[Span], window: int) -> int:
    """The most frames that any window holds. Some such window starts where a span does."""
    most = held = ahead = 0
    for start, stop in spans:
        edge = start + window
        while ahead < len(spans) and spans[ahead][0] < edge:
            held += spans[ahead][1] - spans[ahead][0]
            ahead += 1
        overhang = spans[ahead - 1][1] - edge
        most = max(most, held - overhang if overhang > 0 else held)
        held -= stop - start
    return most


class Tally:
    """Counts the frames of a list of spans in any stretch."""

    def __init__(self, spans: list[Span]) -> None:
        self._starts = [start for start, _ in spans]
        self._stops = [stop for _, stop in spans]
        self._totals = list(accumulate((stop - start for start, stop in spans), initial=0))

    def _before(self, frame: int) -> int:
        begun = bisect_right(self._starts, frame)
        return self._totals[begun] - max(0, self._stops[begun - 1] - frame) if begun else 0

    def between(self, start: int, stop: int) -> int:
        return self._before(stop) - self._before(start)

# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Amps as a function of time. Only the present and the future of a curve mean anything."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from math import inf

# Pairs of (start, amps). The first starts at 0, and the last goes on for ever.
Curve = tuple[tuple[int, int], ...]


def flat(amps: int) -> Curve:
    return ((0, amps),)


def before(instant: int) -> Curve:
    """1 up to the instant, and 0 from then on."""
    return ((0, 1), (instant, 0))


def revive(pairs: Iterable[Sequence[int]]) -> Curve:
    return tuple((start, amps) for start, amps in pairs)


def value_at(curve: Curve, instant: int) -> int:
    return curve[bisect_right(curve, (instant, inf)) - 1][1]


def blend(now: int, rule: Callable[..., int], *curves: Curve) -> Curve:
    """Apply the rule instant by instant. Equal futures give equal results."""
    points = [(0, rule(*[value_at(curve, now) for curve in curves]))]
    for start in sorted({start for curve in curves for start, _ in curve if start > now}):
        amps = rule(*[value_at(curve, start) for curve in curves])
        if amps != points[-1][1]:
            points.append((start, amps))
    return tuple(points)


def highest(now: int, curves: Iterable[Curve]) -> Curve:
    return blend(now, lambda *amps: max(amps, default=0), *curves)


def first_when(now: int, test: Callable[..., bool], *curves: Curve) -> int | None:
    return next((max(start, now) for start, holds in blend(now, test, *curves) if holds), None)


def lowest_value(curve: Curve) -> int:
    return min(amps for _, amps in curve)


class Tally:
    """A sum of many curves, kept as its jumps so that one of them can be swapped cheaply."""

    def __init__(self) -> None:
        self._jumps: dict[int, int] = {}

    def add(self, curve: Curve, sign: int = 1) -> None:
        previous = 0
        for start, amps in curve:
            if jump := self._jumps.pop(start, 0) + sign * (amps - previous):
                self._jumps[start] = jump
            previous = amps

    def curve(self, now: int) -> Curve:
        level = sum(self._jumps.pop(start) for start in [s for s in self._jumps if s <= now])
        points = [(0, level)]
        for start in sorted(self._jumps):
            points.append((start, points[-1][1] + self._jumps[start]))
        self._jumps[0] = level
        return tuple(points)

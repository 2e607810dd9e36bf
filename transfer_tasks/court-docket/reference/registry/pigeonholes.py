# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Stretches of days whose lengths are powers of two, each with a number under which to file things."""

from collections.abc import Iterator

from registry.counting import NO_DAYS, Stretch

SCALES = range(3, 24)


def holes_of(stretch: Stretch) -> set[int]:
    """A stretch goes in holes of about its own length, so it needs two at most."""
    if stretch == NO_DAYS:
        return set()
    scale = max(SCALES.start, (stretch[1] - stretch[0]).bit_length())
    return {(day >> scale) * SCALES.stop + scale for day in stretch}


def holes_tiling(stretch: Stretch) -> Iterator[int]:
    """A few holes that cover the stretch, and less than the smallest hole more at either end."""
    if stretch == NO_DAYS:
        return
    low, high = stretch[0] >> SCALES.start, (stretch[1] >> SCALES.start) + 1
    for scale in SCALES:
        if low >= high:
            return
        if low % 2:
            yield low * SCALES.stop + scale
        if high % 2:
            yield (high - 1) * SCALES.stop + scale
        low, high = (low + 1) // 2, high // 2


def holes_over(day: int) -> Iterator[int]:
    return ((day >> scale) * SCALES.stop + scale for scale in SCALES)

# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Time as the queue counts it: seconds since 1970, and ten-minute slots since 1970."""

from datetime import UTC, datetime
from itertools import pairwise

import plumbing

SLOT = 600
FOREVER = 2**24  # a slot beyond every instant that a caller can name

Span = tuple[int, int]  # the start is inside, the end is not


def second_now() -> int:
    return int(plumbing.now().timestamp())


def written(second: int) -> str:
    return datetime.fromtimestamp(second, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def first_slot_from(second: int) -> int:
    return -(-second // SLOT)


def slots_touched(seconds: Span) -> Span:
    return seconds[0] // SLOT, first_slot_from(seconds[1])


def slots_inside(windows: list[Span]) -> tuple[Span, ...]:
    """Sorted runs of whole slots. Windows count together, since a slot may straddle two of them."""
    starts = sorted(start for start, _ in windows)
    ends = sorted(end for _, end in windows)
    # Time is uncovered exactly where the nth end comes before the start after the nth.
    gaps = [n for n in range(1, len(windows)) if ends[n - 1] < starts[n]]
    runs = ((first_slot_from(starts[n]), ends[m - 1] // SLOT) for n, m in pairwise([0, *gaps, len(windows)]))
    return tuple(run for run in runs if run[0] < run[1])

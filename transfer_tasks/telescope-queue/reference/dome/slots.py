# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Time as the queue counts it: seconds since 1970, and ten-minute slots since 1970."""

from datetime import UTC, datetime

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
    runs: list[Span] = []
    depth = opened = 0
    # At one instant, openings sort before shuttings, so windows that touch leave no gap.
    for second, shuts in sorted(
        edge for window in windows for edge in zip(window, (False, True), strict=True)
    ):
        if not depth:
            opened = first_slot_from(second)
        depth += -1 if shuts else 1
        if not depth and opened < second // SLOT:
            runs.append((opened, second // SLOT))
    return tuple(runs)

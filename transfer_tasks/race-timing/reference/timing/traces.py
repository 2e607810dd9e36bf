# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
"""What happened to a place over a stretch of versions, in a form that can be joined end to end."""

from collections.abc import Iterable

NEVER = 10**9

# Where it ended, the lowest it stood at any version, the first such version, and how many there were.
# A trace that begins with a runner's arrival holds places; any other holds distances from its own start.
Trace = tuple[int, int, int, int]
NOTHING: Trace = (0, NEVER, 0, 0)


def standing_still(first: int, last: int) -> Trace:
    return (0, 0, first, last - first + 1) if first <= last else NOTHING


def arriving_at(place: int) -> Trace:
    return place, NEVER, 0, 0


def moved(trace: Trace, step: int) -> Trace:
    """A step within a version, which nobody sees until the version is complete."""
    return trace[0] + step, trace[1], trace[2], trace[3]


def lowered(trace: Trace, places: int) -> Trace:
    """The trace of someone who was that many places further down throughout."""
    return trace[0] + places, trace[1] + places, trace[2], trace[3]


def followed(trace: Trace, sequel: Trace) -> Trace:
    end, low, first, count = trace
    if sequel[3]:
        if not count or end + sequel[1] < low:
            return end + sequel[0], end + sequel[1], sequel[2], sequel[3]
        if end + sequel[1] == low:
            count += sequel[3]
    return end + sequel[0], low, first, count


def best_of(traces: Iterable[Trace]) -> Trace:
    """Of stretches that do not overlap, in any order."""
    seen = [trace for trace in traces if trace[3]]
    if not seen:
        return NOTHING
    low = min(trace[1] for trace in seen)
    equal = [trace for trace in seen if trace[1] == low]
    return 0, low, min(trace[2] for trace in equal), sum(trace[3] for trace in equal)


def bound_of(traces: list[Trace]) -> Trace:
    """For several runners: the best place among them now, and the best that any has had."""
    low = min((trace[1] for trace in traces if trace[3]), default=NEVER)
    return min(trace[0] for trace in traces), low, 0, int(low != NEVER)

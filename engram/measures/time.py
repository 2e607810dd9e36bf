"""Where a trajectory's time went."""

from collections.abc import Iterable

from engram.events import Event, Interval


def coding_seconds(events: Iterable[Event]) -> float:
    """The time that the agent had the turn, less provider waits and queueing for a core."""
    return _length(_working_spans(events))


def waiting_seconds(events: list[Event]) -> float:
    """The part of the agent's turns that coding time leaves out."""
    return max(0.0, _length(_turn_spans(events)) - coding_seconds(events))


def model_seconds(events: list[Event]) -> float:
    """The coding time in which a call of the agent's was in flight."""
    calls = [(e.started, e.at) for e in events if e.type == "model_call" and e.role == "agent"]
    return _overlap(_working_spans(events), calls)


def tool_seconds(events: list[Event]) -> float:
    """The coding time in which a tool ran."""
    return _overlap(_working_spans(events), [(e.started, e.at) for e in events if e.type == "tool_call"])


def cpu_seconds(events: list[Event]) -> float | None:
    spent = [event.cpu_seconds for event in events if event.type == "turn_ended"]
    known = [seconds for seconds in spent if seconds is not None]
    return sum(known) if spent and len(known) == len(spent) else None


def _turn_spans(events: Iterable[Event]) -> list[Interval]:
    spans, opened = [], None
    for event in events:
        if event.type == "turn_started":
            opened = event.at
        elif event.type == "turn_ended" and opened is not None:
            spans.append((opened, max(opened, event.at)))
            opened = None
    return spans


def _working_spans(events: Iterable[Event]) -> list[Interval]:
    events = list(events)
    pauses: list[Interval] = []
    for event in events:
        if event.type == "model_call" and event.role == "agent":
            pauses += event.waits
        elif event.type == "turn_ended":
            pauses += event.queued
    return without(_turn_spans(events), pauses)


def without(spans: list[Interval], holes: list[Interval]) -> list[Interval]:
    """The parts of the spans that no hole covers. Holes may overlap."""
    holes = sorted(hole for hole in holes if hole[1] > hole[0])
    rest = []
    for start, end in spans:
        for hole_start, hole_end in holes:
            if hole_start >= end:
                break
            if hole_start > start:
                rest.append((start, hole_start))
            start = max(start, hole_end)
        if start < end:
            rest.append((start, end))
    return rest


def _overlap(spans: list[Interval], others: list[Interval]) -> float:
    return max(0.0, _length(spans) - _length(without(spans, others)))


def _length(spans: list[Interval]) -> float:
    return float(sum(end - start for start, end in spans))

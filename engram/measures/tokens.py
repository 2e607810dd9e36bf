"""Tokens and money, as the gateway metered them."""

from collections.abc import Callable, Iterable

from engram.events import Event, ModelCall, Role, Usage


def answered_calls(events: Iterable[Event], role: Role | None = None) -> list[ModelCall]:
    """The calls of one role, or of all, that got an answer. The agent's are its steps."""
    return [
        event
        for event in events
        if event.type == "model_call" and event.error is None and role in (None, event.role)
    ]


def total_tokens(calls: list[ModelCall], count: Callable[[Usage], int | None]) -> int | None:
    """Unknown as soon as one call is: a partial sum would pass for a saving."""
    counts = [count(call.usage) if call.usage else None for call in calls]
    known = [tokens for tokens in counts if tokens is not None]
    return sum(known) if len(known) == len(counts) else None


def peak_context(calls: list[ModelCall]) -> int | None:
    sizes = [call.usage.context_tokens for call in calls if call.usage]
    return max(sizes) if calls and len(sizes) == len(calls) else None


def spend(events: Iterable[Event]) -> float | None:
    """What these events' calls cost. Unknown if an answered call has no price."""
    calls = [event for event in events if event.type == "model_call"]
    if any(call.cost_usd is None and call.error is None for call in calls):
        return None
    return float(sum(call.cost_usd or 0 for call in calls))

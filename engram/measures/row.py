"""One trajectory's line of results.csv."""

from typing import Literal

from engram.events import (
    Event,
    Graded,
    Outcome,
    Record,
)
from engram.measures import thrash, time, tokens
from engram.measures.skills import opened_skills
from engram.store.keys import Slot
from engram.store.log import History
from engram.store.run import Run

UNMEASURED = ("infrastructure_error", "unfinished")


class Row(Record):
    """The fields are the columns, in order. Tokens and cost are the agent's unless named otherwise."""

    task: str
    arm: str
    repeat: int
    outcome: Outcome | Literal["infrastructure_error", "unfinished"]
    score: float | None = None
    coding_seconds: float | None = None
    context_tokens: int | None = None
    output_tokens: int | None = None
    model_calls: int | None = None
    user_turns: int | None = None
    cost_usd: float | None = None
    skills_opened: int | None = None

    budget: str | None = None  # which one ran out
    cases_passed: int | None = None
    cases_total: int | None = None
    model_seconds: float | None = None
    tool_seconds: float | None = None
    cpu_seconds: float | None = None
    waiting_seconds: float | None = None
    peak_context_tokens: int | None = None
    uncached_input_tokens: int | None = None
    reasoning_tokens: int | None = None
    calls_without_usage: int | None = None
    compactions: int | None = None
    failed_commands: int | None = None
    repeated_commands: int | None = None
    error_characters: int | None = None
    lines_written: int | None = None
    lines_removed: int | None = None
    user_fallbacks: int | None = None
    user_context_tokens: int | None = None
    user_output_tokens: int | None = None
    user_cost_usd: float | None = None
    lost_context_tokens: int | None = None  # of any role, in work that a crash undid
    lost_output_tokens: int | None = None
    lost_cost_usd: float | None = None  # with the known cost of calls that got no answer


FIXED_COLUMNS = list(Row.model_fields)[:12]  # outside scripts rely on these


def read_row(run: Run, slot: Slot) -> Row:
    return measure(slot, run.history(slot.trajectory_key), run.history(slot.grade_key))


def measure(slot: Slot, trajectory: History, grade: History) -> Row:
    events = trajectory.kept
    ended = next((event for event in reversed(events) if event.type == "trajectory_ended"), None)
    graded = grade_of(grade)
    if not (trajectory.finished and ended and graded):
        gave_up = any(job.failure and job.failure.gave_up for job in (trajectory, grade))
        return Row(**slot._asdict(), outcome="infrastructure_error" if gave_up else "unfinished")

    passed = sum(case.status == "passed" for case in graded.cases)
    # Nearly all events are calls of a model or a tool, so the measures that need neither skip them.
    rare: list[Event] = [e for e in events if e.type not in ("model_call", "tool_call", "agent_said")]
    spoken = [event for event in rare if event.type == "user_spoke"]
    values = {
        "score": passed / len(graded.cases) if graded.cases else None,
        "cases_passed": passed,
        "cases_total": len(graded.cases),
        "budget": (ended.detail or None) if ended.outcome == "budget" else None,
        "user_turns": len(spoken),
        "user_fallbacks": sum(message.fallback is not None for message in spoken),
        "compactions": sum(event.type == "compacted" for event in rare),
        "lines_written": thrash.lines_written(rare),
        "lines_removed": thrash.lines_removed(rare),
        "coding_seconds": round(time.coding_seconds(events), 3),
        "waiting_seconds": round(time.waiting_seconds(events), 3),
        "cpu_seconds": _rounded(time.cpu_seconds(rare), 3),
        **_agent_tokens(events),
        **_tool_use(events),
        **_other_spend(trajectory),
    }
    return Row.model_validate({**slot._asdict(), "outcome": ended.outcome, **values})


def grade_of(grade: History) -> Graded | None:
    return next((event for event in reversed(grade.kept) if event.type == "graded"), None)


def _is_metered(events: list[Event]) -> bool:
    """An agent with no endpoint (reference, manual) makes no call that the gateway could count."""
    return any(event.type == "model_call" and event.role == "agent" for event in events)


def _agent_tokens(events: list[Event]) -> dict[str, float | None]:
    steps = tokens.answered_calls(events, "agent")
    if not steps:
        return {"model_calls": 0} if _is_metered(events) else {}
    return {
        "model_calls": len(steps),
        "model_seconds": round(time.model_seconds(events), 3),
        "calls_without_usage": sum(step.usage is None for step in steps),
        "context_tokens": tokens.total_tokens(steps, lambda usage: usage.context_tokens),
        "output_tokens": tokens.total_tokens(steps, lambda usage: usage.output_tokens),
        "reasoning_tokens": tokens.total_tokens(steps, lambda usage: usage.reasoning_tokens),
        "uncached_input_tokens": tokens.total_tokens(
            steps, lambda usage: usage.context_tokens - usage.cache_read_tokens
        ),
        "peak_context_tokens": tokens.peak_context(steps),
        "cost_usd": _rounded(tokens.spend(steps), 8),
    }


def _tool_use(events: list[Event]) -> dict[str, float | None]:
    unseen = any(event.type == "notice" and event.kind == "tools_unseen" for event in events)
    if (unseen or not _is_metered(events)) and not any(event.type == "tool_call" for event in events):
        # The agent worked out of sight, so what it ran and read is unknown.
        offered = any(event.type == "skills_offered" and event.skills for event in events)
        return {} if offered else {"skills_opened": 0}
    return {
        "skills_opened": len(opened_skills(events)),
        "tool_seconds": round(time.tool_seconds(events), 3),
        "failed_commands": thrash.failed_commands(events),
        "repeated_commands": thrash.repeated_commands(events),
        "error_characters": thrash.error_characters(events),
    }


def _other_spend(trajectory: History) -> dict[str, float | None]:
    user = tokens.answered_calls(trajectory.kept, "user")
    lost = tokens.answered_calls(trajectory.lost)
    unanswered = [e for e in trajectory.kept if e.type == "model_call" and e.error is not None]
    return {
        "user_context_tokens": tokens.total_tokens(user, lambda usage: usage.context_tokens),
        "user_output_tokens": tokens.total_tokens(user, lambda usage: usage.output_tokens),
        "user_cost_usd": _rounded(tokens.spend(user), 8),
        "lost_context_tokens": tokens.total_tokens(lost, lambda usage: usage.context_tokens),
        "lost_output_tokens": tokens.total_tokens(lost, lambda usage: usage.output_tokens),
        "lost_cost_usd": _rounded(tokens.spend([*trajectory.lost, *unanswered]), 8),
    }


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)

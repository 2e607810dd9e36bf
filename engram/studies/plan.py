"""What a run would do, and a range for its cost."""

from collections.abc import Iterator
from typing import NamedTuple

from engram.analysis.study import counted
from engram.events import Role, Usage
from engram.gateway.prices import cost_of
from engram.settings import Settings
from engram.store.keys import LEARNING_ARM, scheduled_slots
from engram.store.manifest import Manifest
from engram.studies.making import BUILTIN, DISTILLED, made_arm


class Pace(NamedTuple):
    """One role's calls in one stage."""

    calls: int
    context_tokens: int
    output_tokens: int
    cached: float = 0


PACES: dict[Role, tuple[Pace, Pace]] = {
    "agent": (Pace(15, 20_000, 400, 0.9), Pace(100, 80_000, 800, 0.8)),
    "user": (Pace(2, 3000, 150), Pace(6, 10_000, 500)),
    "distiller": (Pace(1, 10_000, 1000), Pace(3, 40_000, 3000)),
}


def describe_plan(manifest: Manifest) -> str:
    return "\n".join(["Plan", *(f"  {line}" for line in _steps(manifest)), "", *_costs(manifest)])


def _steps(manifest: Manifest) -> Iterator[str]:
    settings, slots = manifest.settings, scheduled_slots(manifest)
    learning = [slot for slot in slots if slot.arm == LEARNING_ARM]
    compared = [slot for slot in slots if slot.arm != LEARNING_ARM]
    yield f"The agent is {settings.agent}" + (
        "." if "user" in settings.roles else ", and the user is scripted."
    )
    if learning:
        yield f"Learn: {counted(len(learning), 'task')}, once each: {', '.join(s.task for s in learning)}."
        if settings.evolve:
            steps = counted(-(-len(learning) // settings.batch_size), "step")
            yield f"Evolve: {steps} of `{settings.evolve}`, one after each batch of {settings.batch_size}."
        else:
            yield "Distill: one bank from those trajectories."
        yield f"Audit and freeze it, as the arm {made_arm(manifest)}."
    if compared:
        tasks = list(dict.fromkeys(slot.task for slot in compared))
        yield f"Run: {counted(len(tasks), 'task')}: {', '.join(tasks)}."
        yield f"Arms: {', '.join(manifest.arms)}, with {counted(settings.repeats, 'repeat')} of each task."
    if primary := manifest.primary:
        yield f"Primary contrast: {primary.metric}, {primary.arm} against {primary.versus}."
    yield f"In all: {counted(len(slots), 'trajectory')}."


def _costs(manifest: Manifest) -> Iterator[str]:
    settings = manifest.settings
    stages = {task.id: task.stages for task in manifest.tasks}
    played = [stages[slot.task] for slot in scheduled_slots(manifest)]
    learned = [stages[slot.task] for slot in scheduled_slots(manifest) if slot.arm == LEARNING_ARM]
    distills = settings.evolve == BUILTIN or made_arm(manifest) == DISTILLED
    work = {"agent": played, "user": played, "distiller": learned if distills else []}
    roles = [role for role in PACES if role in settings.roles and work[role]]
    if not roles:
        yield "Cost: Engram would call no model."
        return
    totals, lines, unknown = [0.0, 0.0], [], []
    for role in roles:
        low, high = PACES[role]
        (few, cheap), (many, dear) = (_spend(settings, role, pace, work[role]) for pace in (low, high))
        model = settings.roles[role].model
        if cheap is None or dear is None:
            unknown.append(model)
            price = "price unknown"
        else:
            totals = [totals[0] + cheap, totals[1] + dear]
            origin = "the config" if settings.roles[role].price else "genai-prices"
            price = f"${cheap:,.2f} to ${dear:,.2f}, at the price from {origin}"
        cached = f", {low.cached:.0%} or {high.cached:.0%} of them cached" if low.cached else ""
        lines += [
            f"  {role}, {model}: {few / 1e6:,.2f} to {many / 1e6:,.2f} million tokens; {price}",
            f"    in each of {counted(sum(work[role]), 'stage')}, {low.calls} to {high.calls} calls of "
            f"{low.context_tokens:,} to {high.context_tokens:,} tokens in{cached}, and "
            f"{low.output_tokens:,} to {high.output_tokens:,} out",
        ]
    if unknown:
        yield f"Cost: unknown, with no price for {', '.join(dict.fromkeys(unknown))}. See docs/models.md."
    else:
        yield f"Cost: ${totals[0]:,.2f} to ${totals[1]:,.2f}."
    yield from lines
    yield "The range rests on these assumptions, not on measurements. A run of one task tells more."
    if settings.max_tokens:
        yield f"It allows for --max-tokens {settings.max_tokens:,}."
    if settings.preload_skills:
        yield "A preloaded bank adds its own length to every call."
    if settings.evolve not in (None, BUILTIN):
        yield "What your harness spends is not in it."
    if settings.max_cost:
        yield f"The run would pause at ${settings.max_cost:g}."


def _spend(settings: Settings, role: Role, pace: Pace, stages: list[int]) -> tuple[float, float | None]:
    """Tokens and dollars. Calls are priced one by one, since a long prompt can have its own price."""
    size = pace.context_tokens + pace.output_tokens
    most = settings.max_tokens / size if role == "agent" and settings.max_tokens else float("inf")
    calls = sum(min(pace.calls * count, most) for count in stages)
    usage = Usage(
        context_tokens=pace.context_tokens,
        output_tokens=pace.output_tokens,
        cache_read_tokens=int(pace.context_tokens * pace.cached),
    )
    cost = cost_of(settings.roles[role], usage)
    return calls * size, None if cost is None else calls * cost

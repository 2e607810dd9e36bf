"""What the report keeps of a run's events. Logs are read one at a time, so memory stays flat."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from engram import events as ev
from engram.analysis.transcript import packed
from engram.measures import tokens
from engram.measures.judged import judged_columns
from engram.measures.row import UNMEASURED, Row, grade_of, measure
from engram.measures.skills import Opening, SkillWatcher, opened_skills
from engram.store.keys import Slot, scheduled_slots
from engram.store.log import History
from engram.store.run import Run

FILL_SOURCES = ["user messages", "agent text", "tool calls", "tool output", "error output", "skills"]


@dataclass
class TrajectoryDigest:
    slot: Slot
    row: Row
    spend_usd: float | None  # of every role and attempt
    context_by_step: list[int | None] = field(default_factory=list)
    fill: Counter[str] = field(default_factory=Counter)
    offered: list[str] = field(default_factory=list)
    openings: list[Opening] = field(default_factory=list)
    graded: ev.Graded | None = None
    transcript: str = ""
    judged: dict[str, float | None] = field(default_factory=dict)  # in a memory study


@dataclass
class RunDigest:
    run: Run
    trajectories: list[TrajectoryDigest] = field(default_factory=list)
    notices: Counter[tuple[str, str]] = field(default_factory=Counter)  # kind and text, to jobs
    distilling_usd: list[float | None] = field(default_factory=list)  # by distill or evolve job


def digest_run(run: Run, transcripts_among: int = 0) -> RunDigest:
    """`transcripts_among` is the number of trajectories on the page, or 0 to keep no transcript."""
    digest = RunDigest(run)
    unread = set(run.keys())
    for slot in scheduled_slots(run.manifest):
        trajectory, grade = run.history(slot.trajectory_key), run.history(slot.grade_key)
        unread -= {slot.trajectory_key, slot.grade_key}
        digest.trajectories.append(_digest(slot, trajectory, grade))
        if transcripts_among:
            digest.trajectories[-1].transcript = packed(trajectory, grade, transcripts_among)
        if run.manifest.study == "memory":
            digest.trajectories[-1].judged = judged_columns(run, slot)
        digest.notices.update(_notices(trajectory.kept + grade.kept))
    for key in sorted(unread):
        history = run.history(key)
        digest.notices.update(_notices(history.kept))
        if key.partition("/")[0] in ("distill", "evolve"):
            digest.distilling_usd.append(tokens.spend(history.kept + history.lost))
            value = history.finished.value if history.finished else None
            if isinstance(value, dict) and "cost_usd" in value:  # a user's harness is not metered
                reported = value["cost_usd"]
                digest.distilling_usd.append(reported if isinstance(reported, int | float) else None)
    return digest


def total_spend(trajectories: Sequence[TrajectoryDigest], more: Sequence[float | None] = ()) -> float | None:
    """Unknown as soon as one part is."""
    parts = [
        None if each.row.cost_usd is None and each.row.outcome not in UNMEASURED else each.spend_usd
        for each in trajectories
    ] + list(more)
    return None if None in parts else sum(filter(None, parts))


def _notices(events: list[ev.Event]) -> list[tuple[str, str]]:
    return list(dict.fromkeys((event.kind, event.text) for event in events if event.type == "notice"))


def _digest(slot: Slot, trajectory: History, grade: History) -> TrajectoryDigest:
    events = trajectory.kept
    digest = TrajectoryDigest(slot, measure(slot, trajectory, grade), tokens.spend(events + trajectory.lost))
    if digest.row.outcome not in UNMEASURED:
        steps = tokens.answered_calls(events, "agent")
        digest.context_by_step = [step.usage.context_tokens if step.usage else None for step in steps]
        digest.fill = context_fill(events)
        digest.graded = grade_of(grade)
        if digest.row.skills_opened is not None:
            offers = [event for event in events if event.type == "skills_offered"]
            digest.offered = list(dict.fromkeys(skill.name for offer in offers for skill in offer.skills))
            digest.openings = opened_skills(events) if digest.row.skills_opened else []
    return digest


def context_fill(events: list[ev.Event]) -> Counter[str]:
    """Characters by source, each counted once for every later step that carried it."""
    carried = dict.fromkeys(FILL_SOURCES, 0)
    total: Counter[str] = Counter()
    watcher = SkillWatcher([])
    for event in events:
        if event.type == "model_call":
            if event.role == "agent" and event.error is None:
                for source, characters in carried.items():
                    total[source] += characters
        elif event.type == "tool_call":
            carried["tool calls"] += len(event.command or json.dumps(event.arguments))
            output = "error output" if event.failed else "tool output"
            carried["skills" if watcher.opened_by(event) else output] += len(event.output)
        elif event.type == "agent_said":
            carried["agent text"] += len(event.text)
        elif event.type == "turn_ended":
            carried["agent text"] += len(event.reply or "")
        elif event.type == "user_spoke":
            carried["user messages"] += len(event.text)
        elif event.type == "compacted":
            carried = dict.fromkeys(FILL_SOURCES, 0) | {"agent text": len(event.summary)}
        elif event.type == "skills_offered":
            watcher = SkillWatcher(event.skills)
    return total

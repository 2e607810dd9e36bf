"""A trajectory's events as entries for a person to read."""

import base64
import json
import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from engram.events import Event, Graded
from engram.measures.row import grade_of
from engram.store.log import History

# Shared among a page's trajectories, so that it stays small enough to open and to send.
PAGE_CHARACTERS = 60_000_000
_SHORTEST_CLIP, _LONGEST_CLIP = 90, 20_000


class Entry(NamedTuple):
    kind: str  # stage, user, agent, tool, failed or note
    title: str
    text: str = ""


def entries(events: Iterable[Event], grade: History) -> list[Entry]:
    found, step = [], 0
    for event in events:
        if event.type == "model_call":
            step += event.role == "agent" and event.error is None
        elif event.type == "tool_call":
            asked = event.command or f"{event.tool} {json.dumps(event.arguments, ensure_ascii=False)}"
            kind = "failed" if event.failed else "tool"
            found.append(Entry(kind, f"{step} · {asked}" if step else asked, event.output))
        elif entry := _entry(event):
            found.append(entry)
    graded = grade_of(grade)
    return [*found, _grade_entry(graded)] if graded else found


def packed(trajectory: History, grade: History, among: int) -> str:
    """Compressed, so a browser parses only the transcripts that are opened. Long texts are cut first."""
    transcript = entries(trajectory.kept, grade)
    lengths = np.array([len(text) for entry in transcript for text in entry[1:]])
    most = _LONGEST_CLIP
    while most > _SHORTEST_CLIP and np.minimum(lengths, most).sum() > PAGE_CHARACTERS / among:
        most = most * 4 // 5
    cut = [
        (kind, _clipped(title, most), _clipped(text, _LONGEST_CLIP if kind == "user" else most))
        for kind, title, text in transcript
    ]
    return base64.b64encode(zlib.compress(json.dumps(cut).encode(), 1)).decode()


def _grade_entry(graded: Graded) -> Entry:
    failing = [case for case in graded.cases if case.status != "passed"]
    lines = [f"{case.name} ({case.capability}): {case.status}. {case.message}".strip() for case in failing]
    title = f"Hidden cases: {len(graded.cases) - len(failing)} of {len(graded.cases)} passed"
    return Entry("note", title, "\n".join(lines))


def _clipped(text: str, most: int) -> str:
    if len(text) <= most + 40:
        return text
    return f"{text[: most * 2 // 3]}\n[… {len(text) - most:,} characters left out …]\n{text[-(most // 3) :]}"


def _entry(event: Event) -> Entry | None:
    if event.type == "agent_said":
        return Entry("agent", "Agent", event.text)
    if event.type == "turn_ended" and event.reply:
        return Entry("agent", "Agent, to the user", event.reply)
    if event.type == "user_spoke":
        return Entry("user", "User", event.text)
    if event.type == "stage_started":
        return Entry("stage", f"Stage {event.stage}: {event.name}")
    if event.type == "checks_ran":
        title = f"Public checks: {event.total - len(event.failures)} of {event.total} passed"
        return Entry("note", title, "\n".join(f"{check.name}: {check.message}" for check in event.failures))
    if event.type == "compacted":
        return Entry("note", "The context was compacted", event.summary)
    if event.type == "skills_offered" and event.skills:
        return Entry("note", "Skills offered", "\n".join(skill.name for skill in event.skills))
    if event.type == "trajectory_ended":
        return Entry("note", f"Outcome: {event.outcome}", event.detail)
    return None

"""The findings that help with a task, ranked for the kind of work and cut to a budget."""

import math
import re
from collections.abc import Sequence
from typing import Literal

from engram.memory.evidence import Repository, Standing
from engram.memory.findings import Finding, Kind, Memory

Mode = Literal["investigating", "implementing", "debugging", "planning"]

DEFAULT_BUDGET = 2000
MIN_BUDGET = 50
CANDIDATES = 200
BYTES_PER_TOKEN = 3  # fewer than tokenizers average on English or code, so the budget errs on the safe side

_CUES: dict[Mode, str] = {
    "debugging": r"debug\w*|bugs?|fix\w*|broke\w*|crash\w*|fail(s|ed|ing)|regress\w*|traceback|wrong\w*"
    r"|no longer|used to|stopped|root cause",
    "planning": r"plan(s|ning)?|roadmap|propos\w+|migrat\w+|strategy|trade-?offs?|milestones?|phases?|rfc",
    "implementing": r"implement|add|build|create|write|extend|refactor|rename|support|make|change",
    "investigating": r"how|why|where|what|which|explain|trace|describe|investigate|understand|map|compare",
}
# Words such as "how" and "add" turn up in every kind of request, so they count for less.
_CUE_WEIGHT: dict[Mode, float] = {"debugging": 2, "planning": 2.5, "implementing": 1.5, "investigating": 1}
_FAVOURED: dict[Mode, dict[Kind, float]] = {
    "investigating": {"architecture": 1.6, "behaviour": 1.3},
    "implementing": {"convention": 1.6, "decision": 1.4, "pitfall": 1.2},
    "debugging": {"pitfall": 1.6, "behaviour": 1.4},
    "planning": {"plan": 1.6, "decision": 1.5, "architecture": 1.3},
}
_DOUBT = 0.7  # for each of: not reviewed, about to be superseded, code changed


def infer_mode(task: str) -> Mode:
    """By cue words. A request's first word is usually its verb, and counts double."""
    prose = re.sub(r"`[^`]*`", " ", task.lower()).strip()
    scores = {
        mode: _CUE_WEIGHT[mode] * len({cue[0] for cue in re.finditer(rf"\b({cues})\b", prose)})
        + (2 if re.match(rf"({cues})\b", prose) else 0)
        for mode, cues in _CUES.items()
    }
    return max(scores, key=lambda mode: scores[mode]) if any(scores.values()) else "investigating"


def count_tokens(text: str) -> int:
    return math.ceil(len(text.encode()) / BYTES_PER_TOKEN)


def recall(
    memory: Memory,
    repository: Repository,
    task: str,
    *,
    mode: Mode | None = None,
    budget: int = DEFAULT_BUDGET,
    unreviewed: bool = False,
) -> str:
    """Text for the agent, of at most `budget` tokens. A finding comes whole or not at all."""
    mode = mode or infer_mode(task)
    ranked = []
    for finding, relevance in memory.search(task, unreviewed=unreviewed, limit=CANDIDATES):
        standings = [repository.check(evidence) for evidence in finding.evidence]
        doubts = (finding.status == "pending") + bool(finding.superseded_by) + is_stale(standings)
        score = relevance * _FAVOURED[mode].get(finding.kind, 1) * _DOUBT**doubts
        ranked.append((score, finding.id, describe(finding, standings)))
    if not ranked:
        return f"Mode: {mode}. No {'' if unreviewed else 'accepted '}finding matches."

    def render(shown: list[str]) -> str:
        heading = f"Mode: {mode}. {len(shown)} of {len(ranked)} matching findings. The code outranks them."
        return "\n\n".join([heading, *shown])

    shown: list[str] = []
    for _, _, text in sorted(ranked, reverse=True):
        if count_tokens(render([*shown, text])) <= budget:
            shown.append(text)
    return render(shown)


def is_stale(standings: Sequence[Standing]) -> bool:
    return any(standing.state != "intact" for standing in standings)


def describe(finding: Finding, standings: Sequence[Standing]) -> str:
    status = {"accepted": "", "pending": ", not yet reviewed"}.get(finding.status, f", {finding.status}")
    places = (
        standing.place + ("" if standing.state == "intact" else f" ({standing.state})")
        for standing in standings
    )
    lines = [f"[{finding.id}] ({finding.kind}{status}) {finding.claim}", f"  Evidence: {', '.join(places)}"]
    if is_stale(standings):
        lines.append("  STALE: the cited code has changed since. Read it again before relying on this.")
    if finding.supersedes:
        lines.append(f"  Supersedes {', '.join(f'[{number}]' for number in finding.supersedes)}.")
    for label, links in (("Superseded by", finding.superseded_by), ("Contradicts", finding.contradicts)):
        if links:
            others = (f"[{link.id}]" + ("" if link.accepted else " (not yet reviewed)") for link in links)
            lines.append(f"  {label} {', '.join(others)}.")
    return "\n".join(lines)

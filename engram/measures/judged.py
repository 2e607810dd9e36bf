"""The metrics that the memory study's judge scores, and how they add up. Code adds them, never the judge."""

from collections.abc import Mapping

from engram.events import Record
from engram.store.keys import Slot
from engram.store.run import Run

WEIGHTS = {"continuity": 0.30, "reuse": 0.30, "groundedness": 0.15, "quality": 0.15, "efficiency": 0.10}

# Having memory at all raises `reuse`, so the total is also given without it.
TOTALS = {
    "overall": WEIGHTS,
    "overall_without_reuse": {metric: weight for metric, weight in WEIGHTS.items() if metric != "reuse"},
}


class Judgement(Record):
    """The value that a judge's job finishes with."""

    scores: dict[str, float] | None = None  # by metric; None when the judge gave no usable answer
    reasons: str = ""
    pieces: int = 1  # in which the transcript was read
    guess: str | None = None  # the arm that the judge took it for
    problem: str | None = None  # why there are no scores


def judge_key(slot: Slot) -> str:
    return f"judge/{slot.task}/{slot.arm}/{slot.repeat}"


def judged_columns(run: Run, slot: Slot) -> dict[str, float | None]:
    """One trajectory's metrics and totals, and whether the judge told its arm. Unknown until it is judged."""
    finished = run.history(judge_key(slot)).finished
    judgement = Judgement.model_validate(finished.value) if finished else Judgement()
    scores = {metric: (judgement.scores or {}).get(metric) for metric in WEIGHTS}
    guessed = None if judgement.guess is None else float(judgement.guess == slot.arm)
    return {**totals(scores), **scores, "judge_guessed_arm": guessed}


def totals(scores: Mapping[str, float | None]) -> dict[str, float | None]:
    """Each total, on the metrics' own scale. It is unknown if one of its metrics is."""
    return {name: _weighted_mean(scores, weights) for name, weights in TOTALS.items()}


def _weighted_mean(scores: Mapping[str, float | None], weights: Mapping[str, float]) -> float | None:
    total = 0.0
    for metric, weight in weights.items():
        if (score := scores.get(metric)) is None:
            return None
        total += weight * score
    return total / sum(weights.values())

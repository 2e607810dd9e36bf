"""The metrics that the memory study's judge scores, and how they add up. Code adds them, never the judge."""

from collections.abc import Mapping

WEIGHTS = {"continuity": 0.30, "reuse": 0.30, "groundedness": 0.15, "quality": 0.15, "efficiency": 0.10}

# Having memory at all raises `reuse`, so the total is also given without it.
TOTALS = {
    "overall": WEIGHTS,
    "overall_without_reuse": {metric: weight for metric, weight in WEIGHTS.items() if metric != "reuse"},
}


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

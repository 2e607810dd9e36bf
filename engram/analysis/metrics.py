"""How each column is compared: as a ratio or a difference, and which way is better."""

import re
from dataclasses import dataclass
from typing import Literal

from engram.measures import judged


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    kind: Literal["ratio", "difference"]
    lower_is_better: bool
    is_effort: bool = False  # an agent can lower it by quitting

    @property
    def floor(self) -> float:
        return 1.0 if self.kind == "ratio" and self.name.endswith("seconds") else 0.0


def _effort(name: str, label: str, kind: Literal["ratio", "difference"] = "ratio") -> Metric:
    return Metric(name, label, kind, lower_is_better=True, is_effort=True)


HEADLINE = [
    _effort("coding_seconds", "coding time"),
    _effort("context_tokens", "context tokens"),
    _effort("cost_usd", "cost"),
    Metric("score", "score", "difference", lower_is_better=False),
]
OF_A_RUN = [
    *HEADLINE,
    _effort("output_tokens", "output tokens"),
    _effort("model_calls", "model calls", "difference"),
    _effort("user_turns", "user turns", "difference"),
]
THRASH = [
    _effort("failed_commands", "failed commands", "difference"),
    _effort("repeated_commands", "repeated commands", "difference"),
    _effort("error_characters", "characters of error output", "difference"),
    _effort("lines_removed", "lines written, then removed", "difference"),
]
JUDGED = [
    Metric(name, name.replace("_", " "), "difference", lower_is_better=False)
    for name in [*judged.TOTALS, *judged.WEIGHTS]
]
KNOWN = {metric.name: metric for metric in [*JUDGED, *OF_A_RUN, *THRASH]}

_AN_AMOUNT = re.compile(r"(^|_)(seconds|secs?|minutes|hours|ms|time|duration|latency|tokens|cost|usd)($|_)")
_A_BURDEN = re.compile(r"(^|_)(errors?|fail(ed|ures?)|steps|calls|turns|retries|loss|compactions)($|_)")


def guess_metric(name: str, *, all_positive: bool) -> Metric:
    """For a column that Engram does not define. The report says what was assumed."""
    label = name.replace("_", " ")
    if "per_" not in name and _AN_AMOUNT.search(name):
        return _effort(name, label, "ratio" if all_positive else "difference")
    if _A_BURDEN.search(name):
        return _effort(name, label, "difference")
    return Metric(name, label, "difference", lower_is_better=False)

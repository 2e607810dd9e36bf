"""From shared weight to a score between 0 and 1, and from a score to a verdict."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

Verdict = Literal["pass", "review", "reject"]
VERDICTS: tuple[Verdict, ...] = ("pass", "review", "reject")
Numbers = NDArray[np.float64]

REVIEW, REJECT = 0.35, 0.5
PROOF_TOKENS = 60  # a shorter match alone proves nothing
SURPLUS = 0.25  # what the larger passage holds besides counts this much against containment
DOUBT = 40.0  # weight that any two passages are taken not to share, so that small and common ones score low
PROGRAM_DOUBT = 10.0
LIKE_SIZES = 3  # programs within this factor of each other are compared as wholes


def verdict_of(score: float) -> Verdict:
    return "reject" if score >= REJECT else "review" if score >= REVIEW else "pass"


def _held_below_review(scores: Numbers, tokens: NDArray[np.int64]) -> Numbers:
    ceiling = REVIEW * 0.99
    return np.where(tokens < PROOF_TOKENS, ceiling * np.tanh(scores / ceiling), scores)


def containment(shared: Numbers, ours: Numbers, theirs: Numbers, tokens: NDArray[np.int64]) -> Numbers:
    """How much of the smaller passage is in the larger."""
    surplus = np.maximum(ours, theirs) - shared
    return _held_below_review(shared / (np.minimum(ours, theirs) + SURPLUS * surplus + DOUBT), tokens)


def likeness(shared: float, ours: float, theirs: float, tokens: int, best_passage: float) -> float:
    """Of two whole programs. A passage that they share raises it as far as that passage's own verdict."""
    whole = np.array(shared / ((ours * theirs) ** 0.5 + PROGRAM_DOUBT))
    floor = np.interp(
        best_passage, [0, REVIEW + 0.05, REJECT, REJECT + 0.1, 1], [0, 0.1, REVIEW, REJECT, REJECT + 0.1]
    )
    return max(float(_held_below_review(whole, np.array(tokens))), float(floor))

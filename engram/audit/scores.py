"""From shared weight to a score between 0 and 1, and from a score to a verdict."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Verdict = Literal["pass", "review", "reject"]
VERDICTS: tuple[Verdict, ...] = ("pass", "review", "reject")
Numbers = NDArray[np.float64]

REVIEW, REJECT = 0.35, 0.5
PROOF_TOKENS = 60  # a shorter match alone proves nothing
SURPLUS = 0.25  # what the larger passage holds besides counts this much against containment
DOUBT = 40.0  # weight that any two passages are taken not to share, so that small and common ones score low
PROGRAM_DOUBT = 20.0
CURVE = 0.85  # one edit spoils many features, so a share of features understates the share of code
FAINT = 0.03  # programs that are less alike than this in their text are compared no further
OPERATIONS_WEIGHT = 0.75  # against the text
COURSE_WEIGHT = 0.85  # against both
SHORT_COURSE = 4  # steps; a course of this length has half that weight
FEW_OPERATIONS = 12  # a program of this size has its likeness squared: it leaves its authors little choice
LIKE_SIZES = 3  # programs within this factor of each other are compared as wholes


class Agreement(NamedTuple):
    """Of two programs, in one respect."""

    share: float
    size: float  # how much there was to compare


def verdict_of(score: float) -> Verdict:
    return "reject" if score >= REJECT else "review" if score >= REVIEW else "pass"


def _score(shares: Numbers, tokens: NDArray[np.int64]) -> Numbers:
    scores = shares**CURVE
    ceiling = REVIEW * 0.99
    return np.where(tokens < PROOF_TOKENS, ceiling * np.tanh(scores / ceiling), scores)


def containment(shared: Numbers, ours: Numbers, theirs: Numbers, tokens: NDArray[np.int64]) -> Numbers:
    """How much of the smaller passage is in the larger."""
    surplus = np.maximum(ours, theirs) - shared
    return _score(shared / (np.minimum(ours, theirs) + SURPLUS * surplus + DOUBT), tokens)


def renaming(shared: Numbers, ours: Numbers, theirs: Numbers, tokens: NDArray[np.int64]) -> Numbers:
    """From the token view alone, which no change of names can touch. It counts only when nearly whole."""
    share = shared / np.maximum(np.maximum(ours, theirs), 1)
    return _score(share**3 * shared / (shared + DOUBT), tokens)


def likeness(shared: float, ours: float, theirs: float, tokens: int) -> float:
    """Of two whole programs, the same from either side."""
    share = shared / ((ours * theirs) ** 0.5 + PROGRAM_DOUBT)
    return float(_score(np.array(share), np.array(tokens)))


def with_behaviour(in_text: float, operations: Agreement, course: Agreement, tokens: int) -> float:
    """Two programs' likeness, given also what they compute and in what order."""
    say = COURSE_WEIGHT * course.size / (course.size + SHORT_COURSE)
    mean = in_text ** (1 - OPERATIONS_WEIGHT) * operations.share**OPERATIONS_WEIGHT
    mean = mean ** (1 - say) * course.share**say
    # Any two courses have much in common, so the mean is lowered by as much as they count in it.
    share = mean ** (1 + say + FEW_OPERATIONS / max(operations.size, FEW_OPERATIONS / 2))
    return float(_score(np.array(share ** (1 / CURVE)), np.array(tokens)))


def among_many(score: float) -> float:
    """The best of the many passages in two programs is raised by chance, which a low score mostly is."""
    return score * min(1.0, score / REVIEW)

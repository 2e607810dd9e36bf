"""How often the report's estimator is right, over simulated studies whose true effect is known.

    python -m analysis.estimator_simulation [--studies N] [--seed N]

It exits with status 1 if a figure misses its target.
"""

import argparse
import sys
from typing import NamedTuple

import numpy as np
import pandas as pd

from engram.analysis.effects import ALPHA, Effect, compare
from engram.analysis.metrics import KNOWN
from engram.analysis.study import Study

TASKS, REPEATS = 13, 3
TASK_SD, TASK_BY_ARM_SD, RUN_SD = 0.6, 0.15, 0.45  # of log time
SLOW_SHARE, SLOW_FACTOR = 0.1, 4
CAPPED_SHARE, MISSING_SHARE = 0.1, 0.05
QUITTING_SHARE, QUITTER_FACTOR = 0.2, 0.1


class Figure(NamedTuple):
    name: str
    share: float
    least: float = 0
    most: float = 1

    @property
    def is_met(self) -> bool:
        return self.least <= self.share <= self.most


def simulated_study(chance: np.random.Generator, ratio: float, quitting: float, capped: float) -> Study:
    shape = (2, TASKS, REPEATS)
    logs = chance.normal(np.log(3600), TASK_SD, (1, TASKS, 1)) + chance.normal(0, RUN_SD, shape)
    logs[1] += chance.normal(np.log(ratio), TASK_BY_ARM_SD, (TASKS, 1))
    seconds = np.exp(logs) * np.where(chance.random(shape) < SLOW_SHARE, SLOW_FACTOR, 1)
    outcomes = np.full(shape, "delivered", dtype=object)
    quits = chance.random(shape[1:]) < quitting
    seconds[1][quits] *= QUITTER_FACTOR
    outcomes[1][quits] = "incomplete"
    budget = np.quantile(seconds, 1 - capped)
    outcomes[seconds > budget] = "budget"
    outcomes[chance.random(shape) < MISSING_SHARE] = "infrastructure_error"
    arm, task, repeat = np.indices(shape).reshape(3, -1)
    table = pd.DataFrame(
        {
            "task": task,
            "arm": np.array(["baseline", "bank"])[arm],
            "repeat": repeat + 1,
            "outcome": outcomes.ravel(),
            "coding_seconds": np.minimum(seconds, budget).ravel(),
        }
    )
    return Study(["simulation"], table, ["baseline", "bank"], [KNOWN["coding_seconds"]])


def figures(studies: int, seed: int) -> list[Figure]:
    chance = np.random.default_rng(seed)

    def effects(ratio: float, quitting: float = 0, capped: float = CAPPED_SHARE) -> list[Effect]:
        made = (simulated_study(chance, ratio, quitting, capped) for _ in range(studies))
        return [compare(study, "baseline")[0] for study in made]

    def share(found: list[Effect], *verdicts: str) -> float:
        return sum(effect.verdict in verdicts for effect in found) / studies

    def coverage(found: list[Effect], ratio: float) -> float:
        return sum((effect.low or 0) <= ratio <= (effect.high or 0) for effect in found) / studies

    null, cut, quitters = effects(1), effects(0.45), effects(1, QUITTING_SHARE)
    uncharged = sum((e.p_value or 1) < ALPHA and (e.estimate or 1) < 1 for e in quitters) / studies
    return [
        Figure("coverage, no effect", coverage(null, 1), 0.93, 0.97),
        Figure("coverage, a cut of 55%, no budget", coverage(effects(0.45, capped=0), 0.45), 0.93, 0.97),
        Figure("a false effect", share(null, "better", "worse"), most=0.06),
        Figure("a cut of 55% is found", share(cut, "better"), least=0.95),
        Figure("an arm that quits is called faster", share(quitters, "better"), most=0.05),
        Figure("  the same, were it not charged", uncharged),
        Figure("coverage, a cut of 55% that a budget hides in part", coverage(cut, 0.45)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000, help="for each figure")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    found = figures(options.studies, options.seed)
    for figure in found:
        has_target = (figure.least, figure.most) != (0, 1)
        target = f"{'met' if figure.is_met else 'MISSED'}: {figure.least:.0%} to {figure.most:.0%}"
        print(f"{figure.name:<52}{figure.share:7.1%}  {target if has_target else ''}".rstrip())
    sys.exit(not all(figure.is_met for figure in found))


if __name__ == "__main__":
    main()

"""The estimator. The task is the unit: repeats of one task never count as separate pairs."""

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from engram.analysis.metrics import Metric
from engram.analysis.study import Study

ALPHA = 0.05
POWER = 0.8
MIN_PAIRS = 3
MAX_REPEATS = 100
QUALITY_MARGIN = -0.05

Verdict = Literal["better", "worse", "unclear"]
Doubt = Literal["few pairs", "no difference", "quitting", "correction", "noise"]


@dataclass(frozen=True)
class Effect:
    """One contrast. For a ratio, `estimate`, `low` and `high` are the arm's value over the other's."""

    arm: str
    versus: str
    metric: str
    kind: Literal["ratio", "difference"]
    estimate: float | None
    low: float | None
    high: float | None
    pairs: int
    verdict: Verdict = "unclear"
    primary: bool = False
    p_value: float | None = None
    p_adjusted: float | None = None  # after the charge for quitting and Holm's correction
    arm_mean: float | None = None  # of the paired tasks' means
    versus_mean: float | None = None
    ratio_of_sums: float | None = None
    charged_estimate: float | None = None  # with each undelivered trajectory at its task's largest value
    unknown: int = 0  # trajectories of the two arms that have no value
    doubt: Doubt | None = None  # why the verdict is unclear
    repeats: float = 0  # per task and arm, on average
    repeats_needed: int | None = None  # None when repeats alone cannot settle it
    quality_loss_possible: bool | None = None  # for an effort that went down


class MeanInterval(NamedTuple):
    mean: float
    low: float | None
    high: float | None
    p_value: float | None


class _Pairs(NamedTuple):
    """Per task, on the scale of the test: logs for a ratio."""

    differences: "pd.Series[float]"
    noise: float | None  # the variance that one repeat of each arm adds to a difference
    repeats: float


def compare(study: Study, versus: str) -> list[Effect]:
    """Every other arm against `versus`, on every metric. A calibration has no effects."""
    if study.is_calibration:
        return []
    primary = study.primary_contrast(versus)
    table = study.measured
    tests = [
        _Test(table, study.unit, arm, versus, metric)
        for arm in study.arms
        if arm != versus
        for metric in study.metrics
    ]
    is_primary = [
        primary is not None
        and (test.metric.name, {test.effect.arm, versus}) == (primary.metric, {primary.arm, primary.versus})
        for test in tests
    ]
    family = {i: test.p for i, test in enumerate(tests) if test.p is not None and not is_primary[i]}
    corrected = _holm(family)
    effects = [
        replace(test.judged(*corrected.get(i, (test.p, 1))), primary=is_primary[i])
        for i, test in enumerate(tests)
    ]
    lowest_score = {effect.arm: effect.low for effect in effects if effect.metric == "score"}
    for i, test in enumerate(tests):
        if test.metric.is_effort and test.looks_better:
            low = lowest_score.get(test.effect.arm)
            effects[i] = replace(effects[i], quality_loss_possible=low is None or low <= QUALITY_MARGIN)
    return effects


def describe(study: Study, arm: str, versus: str, metric: Metric) -> Effect:
    """An estimate with its interval, and no verdict: for measures that explain a result."""
    return _Test(study.measured, study.unit, arm, versus, metric).effect


def mean_interval(values: "pd.Series[float]") -> MeanInterval:
    """The mean with its 95% t interval and two-sided p-value."""
    mean, count = float(values.mean()), len(values)
    if count < MIN_PAIRS:
        return MeanInterval(mean, None, None, None)
    error = float(values.std()) / math.sqrt(count)
    if error == 0:
        return MeanInterval(mean, mean, mean, float(mean == 0))
    reach = float(special.stdtrit(count - 1, 1 - ALPHA / 2)) * error
    return MeanInterval(
        mean, mean - reach, mean + reach, 2 * float(special.stdtr(count - 1, -abs(mean) / error))
    )


def usable(values: "pd.Series[float]", metric: Metric) -> "pd.Series[float]":
    """Time is floored at a second. Any other 0 has no logarithm, and counts as unknown."""
    if metric.kind == "difference":
        return values
    floored = values.clip(lower=metric.floor)
    return floored.where(floored > 0)


class _Test:
    def __init__(self, table: pd.DataFrame, unit: str, arm: str, versus: str, metric: Metric) -> None:
        self.metric = metric
        both = table[table["arm"].isin([arm, versus])]
        if metric.name == "score" and "cases_total" in both:  # a prompt with no hidden tests lacks nothing
            both = both[both["cases_total"] != 0]
        values = usable(both[metric.name].astype(float), metric)
        known = values.notna()
        # A series is held against the other arm's on the prompts that both have.
        shared = unit == "task" or known.groupby([both["task"], both[unit]]).transform("sum") == 2
        both, values = both[known & shared], values[known & shared]
        units, in_arm = both[unit], both["arm"] == arm
        self.pairs = self._paired(values, units, in_arm)
        paired = self.pairs.differences.index
        self.effect = Effect(arm, versus, metric.name, metric.kind, None, None, None, len(paired))
        self.effect = replace(self.effect, unknown=int((~known).sum()))
        self.p: float | None = None
        self.looks_better = False
        if paired.empty:
            return

        plain = mean_interval(self.pairs.differences)
        self.p, self.looks_better = plain.p_value, self._is_better(plain.mean)
        arm_mean, versus_mean = (
            float(values[side].groupby(units[side]).mean()[paired].mean()) for side in (in_arm, ~in_arm)
        )
        charged = None
        undelivered = both["outcome"].notna() & (both["outcome"] != "delivered")
        if metric.is_effort and undelivered.any():
            worst = values.groupby(both["task"]).transform("max")
            charged = mean_interval(self._paired(values.mask(undelivered, worst), units, in_arm).differences)
            if self.looks_better and self.p is not None and charged.p_value is not None:
                self.p = max(self.p, charged.p_value) if self._is_better(charged.mean) else 1.0
        self.effect = replace(
            self.effect,
            estimate=self._unscaled(plain.mean),
            low=self._unscaled(plain.low),
            high=self._unscaled(plain.high),
            p_value=plain.p_value,
            arm_mean=arm_mean,
            versus_mean=versus_mean,
            ratio_of_sums=arm_mean / versus_mean if metric.kind == "ratio" else None,
            charged_estimate=self._unscaled(charged.mean) if charged else None,
            repeats=self.pairs.repeats,
        )

    def judged(self, p_adjusted: float | None, rivals: int) -> Effect:
        effect = replace(self.effect, p_adjusted=p_adjusted)
        if p_adjusted is None or self.p is None or effect.p_value is None:
            return replace(effect, doubt="few pairs")
        if p_adjusted < ALPHA:
            return replace(effect, verdict="better" if self.looks_better else "worse")
        if not self.pairs.differences.any():
            return replace(effect, doubt="no difference")
        if effect.p_value < ALPHA <= self.p:
            return replace(effect, doubt="quitting")
        return replace(
            effect,
            doubt="correction" if effect.p_value < ALPHA else "noise",
            repeats_needed=_repeats_needed(self.pairs, ALPHA / rivals),
        )

    def _paired(
        self, values: "pd.Series[float]", units: "pd.Series[str]", in_arm: "pd.Series[bool]"
    ) -> _Pairs:
        scaled = pd.Series(np.log(values), index=values.index) if self.metric.kind == "ratio" else values
        sides = [scaled[side].groupby(units[side], sort=False) for side in (in_arm, ~in_arm)]
        # Rounded, or equal arms would differ by floating-point error, and with no spread at all.
        differences = (sides[0].mean() - sides[1].mean()).dropna().round(12)
        if differences.empty:
            return _Pairs(differences, None, 0)
        noise = sum(float(side.var()[differences.index].mean()) for side in sides)
        shares = sum(float((1 / side.count()[differences.index]).mean()) for side in sides)
        return _Pairs(differences, None if math.isnan(noise) else noise, 2 / shares)

    def _is_better(self, difference: float) -> bool:
        return difference < 0 if self.metric.lower_is_better else difference > 0

    def _unscaled(self, value: float | None) -> float | None:
        return math.exp(min(value, 700)) if value is not None and self.metric.kind == "ratio" else value


def _holm(p_values: dict[int, float]) -> dict[int, tuple[float, int]]:
    """Each adjusted p-value, with the number of tests still open at its step."""
    adjusted, largest = {}, 0.0
    for rank, key in enumerate(sorted(p_values, key=p_values.__getitem__)):
        rivals = len(p_values) - rank
        largest = max(largest, min(1.0, p_values[key] * rivals))
        adjusted[key] = (largest, rivals)
    return adjusted


def _repeats_needed(pairs: _Pairs, alpha: float) -> int | None:
    """The repeats at which an effect of the size seen would be found four times in five.

    Repeats shrink run-to-run noise, and not the real differences between tasks. With one repeat the
    two cannot be told apart, so all of the spread is taken for noise and the answer is a lower bound.
    """
    count, spread = len(pairs.differences), float(pairs.differences.var())
    noise = spread * pairs.repeats if pairs.noise is None else min(pairs.noise, spread * pairs.repeats)
    between_tasks = spread - noise / pairs.repeats
    reach = float(special.stdtrit(count - 1, 1 - alpha / 2) + special.stdtrit(count - 1, POWER))
    room = count * (float(pairs.differences.mean()) / reach) ** 2 - between_tasks
    if room <= 0 or noise > room * MAX_REPEATS:
        return None
    return max(math.ceil(noise / room), round(pairs.repeats) + 1)

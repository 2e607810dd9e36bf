"""The plain sentences that a report opens with."""

import math
from typing import NamedTuple

from engram.analysis import explain
from engram.analysis.effects import MIN_PAIRS, Effect
from engram.analysis.metrics import HEADLINE, Metric
from engram.analysis.study import Study, counted, listed
from engram.measures import judged
from engram.report import numbers

_TIES_BY_CHANCE = 6  # with fewer pairs, a sign test finds nothing even when all of them agree


class Sentence(NamedTuple):
    text: str
    effect: Effect | None = None


def opening(study: Study, effects: list[Effect]) -> list[Sentence]:
    if study.is_calibration:
        return _calibration(study)
    if len(study.arms) < 2:
        return _one_arm(study)
    metrics = {metric.name: metric for metric in study.metrics}
    # A run's other measures are in the table of effects. Any metric of an outside table may be its point.
    spoken = [*judged.TOTALS, *(m.name for m in HEADLINE)] if study.runs else list(metrics)
    sentences = []
    for arm in dict.fromkeys(effect.arm for effect in effects):
        own = [effect for effect in effects if effect.arm == arm]
        sentences += [
            Sentence(_effect(study, effect, metrics[effect.metric]), effect)
            for effect in own
            if effect.metric in spoken or effect.primary
        ]
        sentences += _rests_on_one_metric({effect.metric: effect for effect in own})
    return sentences


def _effect(study: Study, effect: Effect, metric: Metric) -> str:
    name = metric.label[0].upper() + metric.label[1:]
    pairs = counted(effect.pairs, study.unit_name)
    if effect.estimate is None:
        arms = f"{effect.arm} and {effect.versus}"
        return f"{name}: unknown, since no {study.task_name} has a value in both {arms}."
    if effect.low is None:
        reach = f"{pairs}, too few for an interval"
    else:
        reach = f"95% interval {numbers.interval(effect)}, {pairs}"
    size = _size(effect, effect.estimate)
    parts = [f"{name}: {size} ({reach}).", f"Verdict: {effect.verdict}."]
    if effect.doubt:
        parts.append(_doubt(study, effect))
    if effect.verdict == "better" and effect.quality_loss_possible:
        parts.append("A loss of quality is not ruled out.")
    if effect.verdict == "worse" and _is_reversed_by_the_charge(effect):
        parts.append(f"It may come from trajectories of {effect.versus} that quit early.")
    if effect.verdict != "unclear" and _has_no_width(effect) and effect.pairs < _TIES_BY_CHANCE:
        parts.append(f"All {pairs} differ by the same amount, which so few can do by chance.")
    return " ".join(parts)


def _is_reversed_by_the_charge(effect: Effect) -> bool:
    return effect.charged_estimate is not None and effect.charged_estimate <= float(effect.kind == "ratio")


def _has_no_width(effect: Effect) -> bool:
    return math.isclose(effect.low or 0, effect.high or 0)


def _size(effect: Effect, estimate: float) -> str:
    offset = estimate - 1 if effect.kind == "ratio" else estimate
    if abs(offset) < 1e-9:
        return f"the same with {effect.arm} as with {effect.versus}"
    if effect.kind == "ratio" and estimate >= 3:
        return f"{numbers.number(estimate)} times as high with {effect.arm} as with {effect.versus}"
    size = numbers.percent(abs(offset)) if effect.kind == "ratio" else numbers.number(abs(offset))
    return f"{size} {'higher' if offset > 0 else 'lower'} with {effect.arm} than with {effect.versus}"


def _doubt(study: Study, effect: Effect) -> str:
    if effect.doubt == "few pairs":
        units = counted(MIN_PAIRS, study.unit_name)
        alone = "Repeats alone cannot settle it: it" if study.unit == "task" else "It"
        return f"{alone} takes {units} with a value in both arms."
    if effect.doubt == "no difference":
        return f"No {study.unit_name} shows any difference, so repeats alone cannot settle it."
    if effect.doubt == "quitting":
        return (
            "The saving does not survive charging each undelivered trajectory its task's largest value, so "
            "it may come from quitting. Repeats alone cannot settle that."
        )
    reason = (
        "It does not survive the correction for many comparisons. " if effect.doubt == "correction" else ""
    )
    if study.unit != "task":
        return reason + "More repeats of the series would narrow the interval."
    if study.task_name == "prompt":
        return f"{reason}It takes at least {MIN_PAIRS} repeats of the series to settle it."
    if effect.repeats_needed is None:
        return reason + "Repeats alone cannot settle it: an effect this small takes more tasks."
    about = "about" if effect.repeats >= 1.5 else "at least"
    return (
        f"{reason}If the effect is as large as it looks, it takes {about} {effect.repeats_needed} repeats "
        "to settle it."
    )


def _rests_on_one_metric(effects: dict[str, Effect]) -> list[Sentence]:
    if not {"overall", *judged.WEIGHTS} <= set(effects):
        return []
    gains = {name: effects[name].estimate or 0.0 for name in judged.WEIGHTS}
    parts = {name: weight * gains[name] for name, weight in judged.WEIGHTS.items()}
    total, largest = sum(parts.values()), max(parts, key=parts.__getitem__)
    if total <= 0 or total > parts[largest]:
        return []
    rest = (total - parts[largest]) / (1 - judged.WEIGHTS[largest])
    text = (
        f"The overall gain of {effects['overall'].arm} rests on one metric, {largest}: "
        f"{numbers.signed(total)} with it, and {numbers.signed(rest)} without it."
    )
    if behind := [name for name, gain in gains.items() if gain < 0]:
        text += f" It is behind on {listed(behind)}."
    return [Sentence(text)]


def _calibration(study: Study) -> list[Sentence]:
    measured = study.measured
    if study.task_name == "prompt":
        return _series_calibration(study)
    with_cases = int((study.table["cases_total"] != 0).sum())  # a prompt may have none
    text = f"{int((measured['score'] == 1).sum())} of {with_cases} passed every hidden case."
    if failed := list(measured.loc[measured["score"] < 1, "task"].unique()):
        text += f" These tasks did not: {listed(failed, 20)}."
    return [
        Sentence(
            "This run is a calibration, not a result: the reference solutions played the agent's part, "
            "so it checks the tasks and the harness and measures no model."
        ),
        Sentence(f"Of the reference trajectories, {text}"),
        Sentence("To measure a model: engram run --tasks learning --model openai:NAME"),
    ]


def _series_calibration(study: Study) -> list[Sentence]:
    unpatched, patched = (
        study.measured[study.measured["arm"] == arm].groupby("task")["score"] for arm in study.arms
    )
    return [
        Sentence("This run is a calibration, not a result: it checks the series and measures no model."),
        Sentence(
            f"{int((patched.min() == 1).sum())} of {counted(study.table['task'].nunique(), 'prompt')} pass "
            f"their hidden tests with the reference patch, and {int((unpatched.max() < 1).sum())} fail "
            "without it."
        ),
        Sentence("To measure a model: engram memory run --model openai:NAME"),
    ]


def _one_arm(study: Study) -> list[Sentence]:
    sentences = [
        Sentence(
            f"There is one arm, {study.arms[0]}, so there is no effect to estimate. "
            "To compare, run with --bank DIR, or name a second run."
        )
    ]
    if len(study.measured):
        means = explain.arm_summary(study).iloc[0]
        figures = [
            f"{m.label} {numbers.amount(means[m.name], m.name) if m.name in means else 'unknown'}"
            for m in HEADLINE
        ]
        delivered = int((study.measured["outcome"] == "delivered").sum())
        text = f"{delivered} of {counted(len(study.measured), 'trajectory')} delivered."
        sentences.append(Sentence(f"{text} Mean per {study.task_name}: {listed(figures)}."))
    return sentences

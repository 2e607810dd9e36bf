"""The report's sections. To add one, write a function like these and list it in SECTIONS."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from engram.analysis import explain, ratings, series
from engram.analysis.effects import Effect
from engram.analysis.study import Study, counted, listed
from engram.report import numbers, plots


class Table(NamedTuple):
    name: str  # its key in the JSON and in Report.tables
    title: str
    frame: pd.DataFrame
    grid: numbers.Grid  # the frame as it is shown


@dataclass
class Section:
    name: str
    title: str
    text: list[str]
    tables: list[Table] = field(default_factory=list)
    plots: list[Callable[[], str]] = field(default_factory=list)  # each draws an SVG, for the page alone


class Comparison(NamedTuple):
    study: Study
    versus: str
    effects: list[Effect]


def table(name: str, title: str, frame: pd.DataFrame, *, by_arm: str | None = None) -> Table:
    return Table(name, title, frame, numbers.grid(frame, by_arm=by_arm))


def effects(comparison: Comparison) -> Section | None:
    study, versus, found = comparison
    known = [effect for effect in found if effect.estimate is not None]
    if not known:
        return None
    header = ["arm", "metric", "effect", "95% interval", "verdict", "pairs", "ratio of sums", "unknown"]
    rows = [
        [
            effect.arm,
            numbers.label(effect.metric) + (" (primary)" if effect.primary else ""),
            numbers.estimate(effect),
            numbers.interval(effect),
            effect.verdict,
            str(effect.pairs),
            numbers.UNKNOWN if effect.ratio_of_sums is None else numbers.change(effect.ratio_of_sums),
            str(effect.unknown),
        ]
        for effect in known
    ]
    grid = numbers.Grid(header, rows, [name not in ("arm", "metric", "verdict") for name in header])
    primary = next((effect for effect in found if effect.primary), None)
    if primary is None:
        correction = "The primary contrast is not among these, so every verdict is Holm-corrected."
    else:
        chosen = "fixed before the run" if study.primary else "chosen by default, not before the data"
        correction = (
            f"The primary contrast is {numbers.label(primary.metric)} for {primary.arm}, {chosen}. "
            "The other verdicts are Holm-corrected, and the intervals are not."
        )
    pairing = (
        f"Each {study.task_name} is one pair, however often it was repeated."
        if study.unit == "task"
        else "Each repeat of the series is one pair, so an interval covers other runs of these same prompts."
    )
    text = (
        f"{pairing} {correction} An interval speaks of this bank or memory, not of the method that made it."
    )
    tables = [Table("contrasts", f"Effects against {versus}", pd.DataFrame(found), grid)]
    return Section(
        "effects", f"Effects against {versus}", [text], tables, [partial(plots.forest, study, known)]
    )


def arms(comparison: Comparison) -> Section | None:
    study = comparison.study
    if study.measured.empty:
        return None
    text = f"Means over {study.task_name}s, paired or not."
    return Section("arms", "The arms", [text], [table("arms", "Means by arm", explain.arm_summary(study))])


def tasks(comparison: Comparison) -> Section | None:
    study = comparison.study
    shown = [metric for metric in study.metrics if study.measured[metric.name].notna().any()][:4]
    if not shown:
        return None
    tables = []
    if scored := next((name for name in ("overall", "score") if name in [m.name for m in shown]), None):
        frame = explain.by_task(study, scored).rename_axis(index=study.task_name, columns=None)
        title = f"{scored.capitalize()} by {study.task_name}"
        tables.append(
            table(f"{scored}_by_task", title, frame.reset_index(allow_duplicates=True), by_arm="score")
        )
    title = f"{study.task_name.capitalize()} by {study.task_name}"
    return Section("tasks", title, [], tables, [partial(plots.paired, study, comparison.versus, shown)])


def sessions(comparison: Comparison) -> Section | None:
    study = comparison.study
    if (
        "session" not in study.table
        or study.measured.empty
        or (frame := series.by_session(study)).shape[1] < 3
    ):
        return None
    text = f"Means over each session's {study.task_name}s."
    if study.runs:
        text += " Score is the share of hidden tests passed, on the prompts that have them."
    return Section("sessions", "By session", [text], [table("sessions", "By session", frame)])


def judge_controls(comparison: Comparison) -> Section | None:
    study = comparison.study
    if study.task_name != "prompt" or "reuse" not in study.table:
        return None
    text, tables = ["On the first prompt no arm has anything to remember, so no gain should show there."], []
    if len(first := series.first_prompt(study)):
        tables.append(table("first_prompt", "The first prompt", first))
    if len(guesses := series.guesses(study)):
        text.append("A judge that guesses the arm more often than chance is not blind.")
        tables.append(table("judge_guesses", "The judge's guesses at the arm", guesses))
    else:
        text.append("No guess at the arm is on record, so whether the judge was blind is unknown.")
    return Section("controls", "Controls on the judge", text, tables)


def capabilities(comparison: Comparison) -> Section | None:
    study = comparison.study
    if study.task_name == "prompt":  # its hidden tests name no capability
        return None
    if study.details.cases.empty or (frame := explain.by_capability(study)).empty:
        return None
    text = "The share of hidden cases passed, averaged over the tasks that every arm has finished."
    frame = frame.rename_axis(columns=None).reset_index(allow_duplicates=True)
    return Section(
        "capabilities",
        "Capabilities",
        [text],
        [table("capabilities", "Score by capability", frame, by_arm="score")],
    )


def thrash(comparison: Comparison) -> Section | None:
    study, versus, _ = comparison
    if study.measured.empty or (frame := explain.thrash(study, versus)).empty:
        return None
    text = "Work that went round in circles, per trajectory."
    if len(study.arms) > 1:
        text += f" Differences are from {versus}, with uncorrected 95% intervals."
    return Section("thrash", "Thrash", [text], [table("thrash", "Thrash", frame)])


def context(comparison: Comparison) -> Section | None:
    study = comparison.study
    if study.details.steps.empty or study.details.steps["context_tokens"].isna().all():
        return None
    text = (
        "Every step pays again for all that came before it, so what fills the context is counted in "
        "characters, once for each step that carried them. The system prompt and the tools' definitions are "
        "not in the log: the first step's tokens show their size."
    )
    tables = [
        table("context_growth", "Context growth (medians)", explain.context_growth(study)),
        table("context_fill", "What fills the context", explain.context_fill(study)),
    ]
    return Section("context", "Context", [text], tables, [partial(plots.context, study)])


def skills(comparison: Comparison) -> Section | None:
    study = comparison.study
    if study.details.skills.empty:
        return None
    use = explain.skill_use(study)
    text = []
    for arm, own in use.groupby("arm"):
        never = list(own.loc[own["opened"] == 0, "skill"])
        text.append(
            f"In {arm}, the agent opened {len(own) - len(never)} of {counted(len(own), 'skill')}."
            + (f" Listed and never opened: {listed(never)}." if never else "")
        )
    return Section("skills", "Skills", text, [table("skills", "Trajectories that opened each skill", use)])


def last_mile(comparison: Comparison) -> Section | None:
    study = comparison.study
    if study.task_name == "prompt":  # a series has no public checks
        return None
    if study.details.cases.empty or not (study.table["outcome"] == "delivered").any():
        return None
    text = "Hidden cases that still failed after every public check had passed."
    tables = [table("last_mile", "The last mile", explain.last_mile(study))]
    if len(cases := explain.stubborn_cases(study)):
        tables.append(table("stubborn_cases", "The cases that failed most often after delivery", cases))
    return Section("last-mile", "The last mile", [text], tables)


def learning_curve(comparison: Comparison) -> Section | None:
    if (curve := explain.learning_curve(comparison.study)).empty:
        return None
    text = (
        "Each batch of learning tasks ran with the bank that the batches before it had made. The batches "
        "hold different tasks and have no control, so a slope may be the tasks' and not the bank's."
    )
    tables = [table("learning_curve", "Means by batch", curve)]
    return Section("learning", "The learning curve", [text], tables, [partial(plots.learning, curve)])


def payback(comparison: Comparison) -> Section | None:
    if (frame := explain.payback(comparison.study)).empty:
        return None
    verdicts = {effect.arm: effect for effect in comparison.effects if effect.metric == "cost_usd"}
    control = comparison.study.control
    text = []
    for row in frame.to_dict("records"):
        effect = verdicts.get(row["arm"]) if comparison.versus == control else None
        text.append(_payback_sentence(row, str(control), effect))
    known = frame.dropna(subset="tasks_to_repay")
    return Section("payback", "Payback", text, [table("payback", "Payback", known)] if len(known) else [])


def _payback_sentence(row: dict[Any, Any], control: str, effect: Effect | None) -> str:
    if pd.isna(row["making_cost_usd"]):
        return f"The cost of making {row['arm']} is unknown, so its payback is too."
    made = f"Making {row['arm']} cost {numbers.dollars(row['making_cost_usd'])}."
    if pd.isna(row["tasks_to_repay"]):
        return f"{made} What it saves is unknown."
    if math.isinf(row["tasks_to_repay"]):
        return f"{made} It saved nothing against {control}, so on these figures it never repays that."
    text = (
        f"{made} It saves {numbers.dollars(row['saving_per_task_usd'])} a task against {control}, and so "
        f"repays its cost after about {counted(int(row['tasks_to_repay']), 'task')}"
    )
    if pd.notna(row["soonest"]):
        text += f" (95% interval {numbers.amount(row['soonest'], '')} to {numbers.amount(row['latest'], '')})"
    return text + (". That saving is not established." if effect and effect.verdict != "better" else ".")


def rated(answers: pd.DataFrame) -> Section:
    raters, samples = answers["rater"].nunique(), answers["sample"].nunique()
    text = [
        f"{counted(raters, 'rater')} rated {counted(samples, 'trajectory')}. "
        "Realism and fairness run from 1 to 5, and copying is the share of yes."
    ]
    summary = ratings.summarize(answers)
    if summary["rated_twice"].any():
        text.append(
            "Agreement is Krippendorff's alpha: 1 is perfect and 0 is chance. It is unknown when every "
            "answer is the same."
        )
    else:
        text.append("No trajectory was rated by two raters, so their agreement is unknown.")
    tables = [table("ratings", "Ratings and agreement", summary)]
    if "arm" in answers:
        tables.append(table("ratings_by_arm", "Ratings by arm", ratings.by_arm(answers)))
    return Section("ratings", "Ratings", text, tables)


SECTIONS: list[Callable[[Comparison], Section | None]] = [
    effects,
    arms,
    sessions,
    judge_controls,
    tasks,
    context,
    thrash,
    skills,
    capabilities,
    last_mile,
    learning_curve,
    payback,
]

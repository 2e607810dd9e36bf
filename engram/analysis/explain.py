"""Why an effect came about. These tables describe; none of them carries a verdict."""

import math

import pandas as pd

from engram.analysis.digest import FILL_SOURCES
from engram.analysis.effects import describe, mean_interval
from engram.analysis.metrics import HEADLINE, THRASH
from engram.analysis.study import Study
from engram.measures.row import UNMEASURED
from engram.store.keys import Slot

_SLOT = list(Slot._fields)


def arm_summary(study: Study) -> pd.DataFrame:
    """Means of task means, so that a task with more repeats weighs no more."""
    measured = study.measured
    names = [metric.name for metric in study.metrics]
    summary = measured.groupby(["arm", "task"])[names].mean().groupby("arm").mean().dropna(axis=1, how="all")
    if measured["outcome"].notna().any():
        summary.insert(
            0, "delivered_share", (measured["outcome"] == "delivered").groupby(measured["arm"]).mean()
        )
    summary = summary.reindex(study.arms)
    summary.insert(0, "trajectories", measured["arm"].value_counts().reindex(study.arms, fill_value=0))
    return summary.rename_axis("arm").reset_index()


def by_task(study: Study, metric: str) -> pd.DataFrame:
    """A row per task and a column per arm."""
    means = study.measured.groupby(["task", "arm"])[metric].mean().unstack()
    return means.reindex(index=study.table["task"].unique(), columns=study.arms)


def thrash(study: Study, versus: str) -> pd.DataFrame:
    rows = []
    for metric in THRASH:
        if metric.name not in study.table or study.table[metric.name].isna().all():
            continue
        means = by_task(study, metric.name).mean()
        for arm in study.arms:
            row = {"measure": metric.label, "arm": arm, "mean": means[arm]}
            if arm != versus:
                effect = describe(study, arm, versus, metric)
                row |= {"difference": effect.estimate, "low": effect.low, "high": effect.high}
            rows.append(row)
    return pd.DataFrame(rows)


def context_growth(study: Study) -> pd.DataFrame:
    """Medians over each arm's trajectories."""
    sizes = study.details.steps.groupby(_SLOT)["context_tokens"]
    added = sizes.diff()
    per_trajectory = pd.DataFrame(
        {
            "first_step_tokens": sizes.first(),
            "tokens_added_per_step": study.details.steps.assign(added=added.where(added >= 0))
            .groupby(_SLOT)["added"]
            .mean(),
            "peak_context_tokens": sizes.max(),
            "steps": sizes.size(),
            "compactions": study.measured.set_index(_SLOT)["compactions"],
        }
    )
    return _in_arm_order(study, per_trajectory.groupby("arm").median())


def context_curves(study: Study) -> pd.DataFrame:
    """Quartiles of context size at each step, for as long as a quarter of the arm's trajectories last."""
    sizes = study.details.steps.dropna().groupby(["arm", "step"])["context_tokens"]
    curves = pd.DataFrame(
        {
            "low": sizes.quantile(0.25),
            "median": sizes.median(),
            "high": sizes.quantile(0.75),
            "running": sizes.size(),
        }
    )
    return curves[curves["running"] >= curves.groupby("arm")["running"].transform("max") / 4].reset_index()


def context_fill(study: Study) -> pd.DataFrame:
    totals = study.details.fill.groupby(["arm", "source"])["characters"].sum().unstack()[FILL_SOURCES]
    shares = totals.div(totals.sum(axis=1), axis=0)
    return _in_arm_order(study, shares.rename(columns=lambda name: f"{name.replace(' ', '_')}_share"))


def skill_use(study: Study) -> pd.DataFrame:
    grouped = study.details.skills.groupby(["arm", "skill"], sort=False)
    use = grouped.agg(offered=("opened", "size"), opened=("opened", "sum"), median_step=("step", "median"))
    return use.reset_index().sort_values(["arm", "opened"], ascending=[True, False], ignore_index=True)


def by_capability(study: Study) -> pd.DataFrame:
    """The share of hidden cases passed, averaged over the tasks that every arm has finished."""
    per_task = study.details.cases.groupby(["capability", "task", "arm"])["passed"].mean().unstack()
    paired = per_task[[arm for arm in study.arms if arm in per_task]].dropna().astype(float)
    return paired.groupby("capability").mean()


def last_mile(study: Study) -> pd.DataFrame:
    """Hidden cases that still fail in trajectories whose public checks all passed."""
    failing = (~_delivered_cases(study).set_index(_SLOT)["passed"]).groupby(_SLOT).sum().groupby("arm")
    table = pd.DataFrame(
        {
            "delivered": failing.size(),
            "with_failing_cases": failing.agg(lambda counts: (counts > 0).sum()),
            "mean_failing_cases": failing.mean(),
        }
    )
    return _in_arm_order(study, table)


def stubborn_cases(study: Study, most: int = 10) -> pd.DataFrame:
    grouped = _delivered_cases(study).groupby(["task", "case", "capability"])["passed"]
    cases = pd.DataFrame({"failed": grouped.size() - grouped.sum(), "of_delivered": grouped.size()})
    return (
        cases[cases["failed"] > 0]
        .sort_values("failed", ascending=False, kind="stable")
        .head(most)
        .reset_index()
    )


def learning_curve(study: Study) -> pd.DataFrame:
    learning = study.learning
    if "batch" not in learning:
        return pd.DataFrame()
    batches = learning[~learning["outcome"].isin(UNMEASURED)].groupby("batch")
    curve = batches[[metric.name for metric in HEADLINE] + ["skills_opened"]].mean().dropna(axis=1, how="all")
    curve.insert(0, "trajectories", batches.size())
    return curve.reset_index()


def payback(study: Study) -> pd.DataFrame:
    """Dollars saved per task against the control, and the tasks after which that repays the bank."""
    control = study.control
    if control is None or not study.making_cost_usd or study.measured.empty:
        return pd.DataFrame()
    costs = by_task(study, "cost_usd")
    rows = []
    for arm, making in study.making_cost_usd.items():
        if arm == control:
            continue
        saving = mean_interval((costs[control] - costs[arm]).dropna())
        rows.append(
            {
                "arm": arm,
                "making_cost_usd": making,
                "saving_per_task_usd": saving.mean,
                "tasks_to_repay": _tasks_to_repay(making, saving.mean),
                "soonest": _tasks_to_repay(making, saving.high),
                "latest": _tasks_to_repay(making, saving.low),
            }
        )
    return pd.DataFrame(rows)


def _tasks_to_repay(cost: float | None, saving: float | None) -> float:
    """Infinite when nothing is saved, and NaN when that is unknown."""
    if cost is None or saving is None or math.isnan(saving):
        return math.nan
    return math.ceil(round(cost / saving, 6)) if saving > 0 else math.inf


def _delivered_cases(study: Study) -> pd.DataFrame:
    return study.details.cases.merge(study.table.loc[study.table["outcome"] == "delivered", _SLOT])


def _in_arm_order(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    ordered = table.reindex([arm for arm in study.arms if arm in table.index])
    return ordered.rename_axis(index="arm", columns=None).reset_index()

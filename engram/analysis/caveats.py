"""Departures from the design, and gaps in the data, all computed from the record."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from engram.analysis import series
from engram.analysis.digest import RunDigest
from engram.analysis.effects import usable
from engram.analysis.metrics import KNOWN
from engram.analysis.study import Caveat, Study, counted, listed
from engram.measures.row import UNMEASURED
from engram.settings import PLACEBO
from engram.store.keys import LEARNING_ARM, learns
from engram.store.manifest import Manifest

BUDGET_SHARE = 0.2
_NOTICES_OF_A_KIND = 3


def of_run(digest: RunDigest) -> list[Caveat]:
    return [*_notices(digest), *_design(digest.run.manifest), *_banks(digest.run.manifest), *_events(digest)]


def of_data(study: Study, versus: str) -> list[Caveat]:
    gaps = [*_coverage(study), *_missing_pairs(study, versus), *_outcomes(study)]
    if study.is_calibration:
        return gaps
    return [*gaps, *_unknowns(study), *_assumptions(study), *series.caveats(study, versus)]


def _notices(digest: RunDigest) -> Iterator[Caveat]:
    seen: Counter[str] = Counter()
    for (kind, text), jobs in digest.notices.items():
        seen[kind] += 1
        if seen[kind] <= _NOTICES_OF_A_KIND:
            yield Caveat(kind.replace("_", " "), text + (f" ({jobs} jobs)" if jobs > 1 else ""))
    for kind, number in seen.items():
        if number > _NOTICES_OF_A_KIND:
            more = counted(number - _NOTICES_OF_A_KIND, "more notice")
            yield Caveat(kind.replace("_", " "), f"The logs hold {more} of the kind {kind}.")


def _design(manifest: Manifest) -> Iterator[Caveat]:
    settings = manifest.settings
    if settings.agent == "manual":
        yield Caveat(
            "no sandbox",
            "The manual agent worked outside the sandbox, so it could have read the references and hidden "
            "cases. Its tokens are unknown.",
        )
    elif settings.sandbox == "none":
        yield Caveat(
            "no sandbox",
            "The run had no sandbox, so the agent could have read the references, the hidden cases and "
            "other trajectories.",
        )
    if "user" not in settings.roles and manifest.study in ("run", "evaluate"):
        yield Caveat("scripted user", "The user was scripted: no model answered the agent's questions.")
    if settings.preload_skills:
        yield Caveat("skills preloaded", "Each bank was loaded whole into the prompt, opened or not.")
    if settings.point_at_skills:
        yield Caveat("pointed at skills", "The prompt told the agent to look at the skills.")


def _banks(manifest: Manifest) -> Iterator[Caveat]:
    for arm, bank in manifest.banks.items():
        if bank.waived:
            number = counted(len(bank.waived), "audit finding")
            yield Caveat("waived finding", f"For {arm}, {number} got a waiver: {'; '.join(bank.waived)}")
        if not bank.skills and learns(manifest):
            yield Caveat("empty bank", f"The {arm} bank is empty, so the run ended before any comparison.")
        elif bank.audit == "reject" and learns(manifest):
            text = f"The leakage audit rejected the {arm} bank, so the run ended before any comparison."
            yield Caveat("audit: reject", text)
        elif bank.audit in ("review", "reject"):
            text = f"The leakage audit of {arm} said {bank.audit}: it may hold parts of the answers."
            yield Caveat(f"audit: {bank.audit}", text)
        elif bank.audit is None and arm != PLACEBO:
            yield Caveat("no audit", f"The manifest records no leakage audit of {arm}.")
    practised = [task for task in manifest.tasks if task.split == "learning" and task.source is None]
    if manifest.banks and practised and not learns(manifest):
        text = (
            f"The comparison includes {counted(len(practised), 'learning task')}. If a bank was made from "
            "them, this measures recall and not transfer."
        )
        yield Caveat("learning tasks", text)


def _events(digest: RunDigest) -> Iterator[Caveat]:
    rows = [trajectory.row for trajectory in digest.trajectories]
    isolation = Counter(t.graded.isolation for t in digest.trajectories if t.graded)
    if number := isolation["shared"]:
        text = (
            f"In {counted(number, 'grade')} the hidden cases imported the submission, which could sway them."
        )
        yield Caveat("shared grading", text)
    if number := isolation["none"]:
        text = f"In {counted(number, 'grade')} the submission ran with no sandbox, and could read the cases."
        yield Caveat("grading without a sandbox", text)
    if number := sum(row.user_fallbacks or 0 for row in rows):
        spoken = sum(row.user_turns or 0 for row in rows)
        text = f"{number:,} of the user's {spoken:,} messages were filtered or replaced by the script."
        yield Caveat("user fallbacks", text)
    if number := sum(row.calls_without_usage or 0 for row in rows):
        text = (
            f"{counted(number, 'model call')} came with no usage, so their trajectories' tokens are unknown."
        )
        yield Caveat("calls without usage", text)
    if redone := [row for row in rows if row.outcome not in UNMEASURED and row.lost_context_tokens != 0]:
        costs = [row.lost_cost_usd for row in redone]
        cost = "" if None in costs else f" (${sum(filter(None, costs)):,.2f})"
        text = (
            f"A crash undid work in {counted(len(redone), 'trajectory')}. That spend{cost} is in no measure."
        )
        yield Caveat("lost work", text)
    if digest.run.manifest.settings.preload_skills:
        return
    for arm in digest.run.manifest.arms:
        offered = [t for t in digest.trajectories if t.slot.arm == arm and t.offered]
        if offered and arm not in (PLACEBO, LEARNING_ARM) and not any(t.openings for t in offered):
            text = f"No trajectory of {arm} opened a skill, so any effect comes from the listing alone."
            yield Caveat("no skill opened", text)


def _named(rows: pd.DataFrame) -> str:
    return listed(rows["task"] + "/" + rows["arm"] + "/" + rows["repeat"].astype(str), 3)


def _by_arm(rows: pd.DataFrame) -> str:
    return listed(f"{number} in {arm}" for arm, number in rows["arm"].value_counts(sort=False).items())


def _coverage(study: Study) -> Iterator[Caveat]:
    table = pd.concat([study.table, study.learning])
    if len(rows := table[table["outcome"] == "unfinished"]):
        text = (
            f"Unfinished: {len(rows)} of {counted(len(table), 'trajectory')} ({_by_arm(rows)}). Quick "
            "trajectories finish first, so the figures may move."
        )
        yield Caveat(f"{len(rows)} unfinished", text)
    if len(rows := table[table["outcome"] == "infrastructure_error"]):
        text = (
            f"An infrastructure error stopped {counted(len(rows), 'trajectory')} ({_named(rows)}). "
            "That is missing coverage, not a score of 0."
        )
        yield Caveat(counted(len(rows), "infrastructure error"), text)


def _missing_pairs(study: Study, versus: str) -> Iterator[Caveat]:
    measured = study.measured
    done = {arm: set(measured.loc[measured["arm"] == arm, "task"]) for arm in study.arms}
    tasks = list(study.table["task"].unique())
    for arm in study.arms:
        if arm != versus and (missing := [t for t in tasks if t not in done[arm] or t not in done[versus]]):
            text = (
                f"Missing pairs: {len(missing)} of {counted(len(tasks), study.task_name)} lack a result in "
                f"{arm} or in {versus}, and are left out ({listed(missing)})."
            )
            yield Caveat(counted(len(missing), "missing pair"), text)


def _outcomes(study: Study) -> Iterator[Caveat]:
    measured = study.measured
    for arm, outcomes in measured.groupby("arm", sort=False)["outcome"]:
        if hits := int((outcomes == "budget").sum()):
            text = f"{hits} of {counted(len(outcomes), 'trajectory')} of {arm} hit a budget."
            if hits > BUDGET_SHARE * len(outcomes):
                text += (
                    f" That is over {BUDGET_SHARE:.0%}, and a budget hides effects: raise it and run again."
                )
            yield Caveat(f"{counted(hits, 'budget hit')} in {arm}", text)
    for outcome in ("agent_error", "context_overflow"):
        if len(rows := measured[measured["outcome"] == outcome]):
            text = f"{counted(len(rows), 'trajectory')} ended in {outcome}, graded as left: {_named(rows)}."
            yield Caveat(counted(len(rows), outcome.replace("_", " ")), text)


def _unknowns(study: Study) -> Iterator[Caveat]:
    measured = study.measured
    gaps: dict[str, list[str]] = {}
    for metric in study.metrics:
        values = measured[metric.name]
        rows = measured[values.isna()]
        if metric.name == "score" and "cases_total" in rows:  # a prompt may have no hidden cases
            rows = rows[rows["cases_total"] != 0]
        if 0 < len(rows) < len(measured):
            where = f"{counted(len(rows), 'trajectory')} ({_named(rows)})"
            gaps.setdefault(f"Unknown for {where}", []).append(metric.label)
        if len(zeros := measured[values.notna() & usable(values, metric).isna()]):
            where = f"{counted(len(zeros), 'trajectory')} ({_named(zeros)})"
            gaps.setdefault(f"0, which has no ratio, for {where}", []).append(metric.label)
    for gap, labels in gaps.items():
        yield Caveat("unknown values", f"{gap}, and left out of that measure alone: {listed(labels, 10)}.")


def _assumptions(study: Study) -> Iterator[Caveat]:
    for lower in (True, False):
        names = [m.name for m in study.metrics if m.name not in KNOWN and m.lower_is_better == lower]
        if names:
            way, other = ("Lower", "higher") if lower else ("Higher", "lower")
            text = f"{way} is taken to be better for {listed(names, 20)}. --{other}-is-better changes that."
            yield Caveat("assumed direction", text)
    if study.table["outcome"].isna().all() and any(metric.is_effort for metric in study.metrics):
        text = (
            "The table gives no outcome, so an arm that quits early cannot be told from one that is fast. "
            "Add a column outcome, with delivered or incomplete."
        )
        yield Caveat("no outcomes", text)

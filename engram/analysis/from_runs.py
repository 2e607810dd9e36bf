"""A study from one or more runs, finished or not. Every figure is computed from the events."""

import json
import os
from collections import Counter
from pathlib import Path

import pandas as pd

from engram.analysis import caveats
from engram.analysis.digest import RunDigest, TrajectoryDigest, digest_run, total_spend
from engram.analysis.metrics import JUDGED, OF_A_RUN
from engram.analysis.reconcile import Reconciliation, manifest_was_edited, reconcile, stored_table
from engram.analysis.series import mark_as_series
from engram.analysis.study import Caveat, Details, Study, listed
from engram.errors import InputError
from engram.measures.row import Row
from engram.settings import BASELINE, PLACEBO
from engram.store.keys import LEARNING_ARM, Slot, scheduled_slots
from engram.store.run import Run

_TEXT_COLUMNS = ("task", "arm", "repeat", "outcome", "budget")
# Settings that do not change what a trajectory of a given arm and task does.
_INCIDENTAL = {"tasks", "banks", "placebo", "repeats", "seed", "concurrency", "max_cost", "max_requests"}


def read_runs(runs: list[Run], transcripts: bool = False) -> Study:
    _check_comparable(runs)
    among = sum(len(scheduled_slots(run.manifest)) for run in runs) if transcripts else 0
    return study_of([examine(run, among) for run in runs])


def examine(run: Run, transcripts_among: int = 0) -> tuple[RunDigest, Reconciliation]:
    stored = stored_table(run)
    digest = digest_run(run, transcripts_among)
    if manifest_was_edited(run):
        return digest, Reconciliation("unreconciled", "manifest.json was changed after the run sealed it")
    return digest, reconcile(stored, [trajectory.row for trajectory in digest.trajectories])


def study_of(examined: list[tuple[RunDigest, Reconciliation]]) -> Study:
    """Arms that are the same in several runs are pooled as further repeats."""
    runs = [digest.run for digest, _ in examined]
    study = Study([str(run.path) for run in runs], pd.DataFrame(), [], list(OF_A_RUN), runs=runs)
    study.is_calibration = runs[0].manifest.is_calibration
    placed: dict[Slot, TrajectoryDigest] = {}
    batches: list[float | None] = []
    repeats: Counter[tuple[str, str]] = Counter()
    for (digest, reconciliation), names in zip(examined, _arm_names(runs), strict=True):
        run = digest.run
        for trajectory in digest.trajectories:
            task, arm = trajectory.slot.task, names.get(trajectory.slot.arm, LEARNING_ARM)
            repeats[task, arm] += 1
            slot = Slot(task, arm, repeats[task, arm])
            placed[slot], study.logs[slot] = trajectory, (run, trajectory.slot)
        learned = sum(trajectory.slot.arm == LEARNING_ARM for trajectory in digest.trajectories)
        settings = run.manifest.settings
        batches += [index // settings.batch_size + 1 if settings.evolve else None for index in range(learned)]
        study.arms += [name for name in names.values() if name not in study.arms]
        for arm, cost in _making_costs(digest).items():
            study.making_cost_usd.setdefault(names[arm], cost)
        if study.primary is None and (fixed := run.manifest.primary):
            arms = {"arm": names.get(fixed.arm, fixed.arm), "versus": names.get(fixed.versus, fixed.versus)}
            study.primary = fixed.model_copy(update=arms)
        prefix = f"{run_name(run)}: " if len(runs) > 1 else ""
        found = [*_unreconciled(reconciliation), *caveats.of_run(digest)]
        study.caveats += [Caveat(label, prefix + text) for label, text in found]

    study.transcripts = {slot: t.transcript for slot, t in placed.items() if t.transcript}
    table = _table(placed)
    is_learning = table["arm"] == LEARNING_ARM
    study.table = table[~is_learning].reset_index(drop=True)
    study.learning = table[is_learning].assign(batch=pd.array(batches, dtype="Int64")).reset_index(drop=True)
    if study.table.empty and len(study.learning):  # a bank evolved, and was not tested
        study.arms = [LEARNING_ARM]
    study.arms = study.arms or [BASELINE]
    study.details = _details({slot: t for slot, t in placed.items() if slot.arm != LEARNING_ARM})
    if runs[0].manifest.study == "memory":
        sessions = runs[0].manifest.study_settings.get("sessions")
        if isinstance(sessions, dict):
            study.table["session"] = [str(sessions.get(task, "")) for task in study.table["task"]]
        study.metrics = [*JUDGED, *OF_A_RUN]
        mark_as_series(study)
    if len(runs) > 1:
        text = (
            f"This is a comparison across runs ({listed(map(run_name, runs))}). Trajectories of different "
            "runs did not start together, so load and provider drift can follow the arm."
        )
        study.caveats.insert(0, Caveat("across runs", text))
    return study


def run_name(run: Run) -> str:
    return Path(os.path.abspath(run.path)).name


def _unreconciled(reconciliation: Reconciliation) -> list[Caveat]:
    text = (
        f"The run's record does not reconcile: {reconciliation.reason}. "
        "The figures here come from the events."
    )
    return [Caveat("unreconciled", text)] if reconciliation.state == "unreconciled" else []


def _check_comparable(runs: list[Run]) -> None:
    tasks: dict[str, tuple[str, Run]] = {}
    for index, run in enumerate(runs):
        manifest = run.manifest
        if manifest.is_calibration and len(runs) > 1:
            raise InputError(f"{run.path} is a calibration, which measures no model. Leave it out.")
        if (manifest.study == "memory") != (runs[0].manifest.study == "memory"):
            raise InputError(f"Of {runs[0].path} and {run.path}, only one is a memory study. Name one kind.")
        for other in runs[:index]:
            if (other.manifest.created, other.manifest.arms) == (manifest.created, manifest.arms):
                raise InputError(f"{run.path} and {other.path} are copies of one run. Name only one.")
        for task in manifest.tasks:
            folder, first = tasks.setdefault(task.id, (task.folder, run))
            if folder != task.folder:
                raise InputError(
                    f"Task {task.id} differs between {first.path} and {run.path}, so its results cannot be "
                    "paired. Report on the runs one at a time."
                )


def _arm_names(runs: list[Run]) -> list[dict[str, str]]:
    """Per run, each arm's name in the report: its own, unless a different arm has taken that."""
    taken: dict[tuple[str, str, str], str] = {}
    names = []
    for run in runs:
        manifest = run.manifest
        settings = manifest.settings.model_dump_json(exclude=_INCIDENTAL | {"cluster"})
        settings += json.dumps(manifest.study_settings, sort_keys=True) if manifest.study == "memory" else ""
        own = {}
        for arm in manifest.arms:
            bank = manifest.banks.get(arm)
            is_plain = arm == BASELINE or manifest.study == "memory"
            content = bank.folder if bank else "" if is_plain else str(run.path)
            choices = (arm, f"{arm}@{run_name(run)}", f"{arm}@{run.path}")
            free = next(name for name in choices if name not in taken.values())
            own[arm] = taken.setdefault((arm, content, settings), free)
        own.pop(LEARNING_ARM, None)
        names.append(own)
    return names


def _making_costs(digest: RunDigest) -> dict[str, float | None]:
    manifest = digest.run.manifest
    banks = [arm for arm in manifest.arms if arm not in (BASELINE, PLACEBO, LEARNING_ARM)]
    costs = {arm: manifest.banks[arm].making_cost_usd for arm in banks if arm in manifest.banks}
    learning = [trajectory for trajectory in digest.trajectories if trajectory.slot.arm == LEARNING_ARM]
    if learning:
        made = [arm for arm in banks if arm not in manifest.settings.banks] or banks
        costs |= dict.fromkeys(made, total_spend(learning, digest.distilling_usd))
    return costs


def _table(placed: dict[Slot, TrajectoryDigest]) -> pd.DataFrame:
    rows = [t.row.model_dump() | slot._asdict() | t.judged for slot, t in placed.items()]
    table = pd.DataFrame(rows, columns=list(rows[0] if rows else Row.model_fields))
    return table.astype({name: float for name in table.columns if name not in _TEXT_COLUMNS})


def _details(placed: dict[Slot, TrajectoryDigest]) -> Details:
    steps, fill, skills, cases = [], [], [], []
    for slot, trajectory in placed.items():
        steps += [(*slot, step, size) for step, size in enumerate(trajectory.context_by_step, 1)]
        fill += [(*slot, source, characters) for source, characters in trajectory.fill.items()]
        opened = {opening.skill: (True, opening.step, opening.by) for opening in trajectory.openings}
        skills += [(*slot, name, *opened.get(name, (False, None, None))) for name in trajectory.offered]
        for case in trajectory.graded.cases if trajectory.graded else []:
            cases.append((*slot, case.name, case.capability, case.status == "passed"))
    key = list(Slot._fields)
    return Details(
        pd.DataFrame(steps, columns=[*key, "step", "context_tokens"]).astype({"context_tokens": float}),
        pd.DataFrame(fill, columns=[*key, "source", "characters"]),
        pd.DataFrame(skills, columns=[*key, "skill", "opened", "step", "by"]).astype({"step": float}),
        pd.DataFrame(cases, columns=[*key, "case", "capability", "passed"]),
    )

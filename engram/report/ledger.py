"""A row per run, computed from its record alone. Nothing in it is typed in by a person."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from pydantic import Field

from engram.analysis import caveats
from engram.analysis.effects import Effect, compare
from engram.analysis.from_runs import examine, study_of
from engram.analysis.study import Study, counted
from engram.errors import InputError
from engram.events import Record
from engram.report import numbers
from engram.report.formats import one_line, wrapped
from engram.store.manifest import Manifest
from engram.store.run import Run

LEDGER_FORMAT = 1
SEARCH_DEPTH = 3


class Provenance(Record):
    date: str | None = None
    study: str | None = None
    agent: str | None = None
    models: dict[str, str] = Field(default_factory=dict)  # by role
    tasks: int | None = None
    repeats: int | None = None
    seed: int | None = None
    tasks_hash: str | None = None
    bank_hashes: dict[str, str] = Field(default_factory=dict)  # by arm
    versions: dict[str, str] = Field(default_factory=dict)

    def described(self) -> list[tuple[str, str]]:
        if self.date is None:
            return []
        hashes = [f"{name} {digest[:12]}" for name, digest in self.bank_hashes.items()]
        return [
            ("date", self.date),
            ("design", f"{self.study}: {counted(self.tasks or 0, 'task')}, "
             f"{counted(self.repeats or 0, 'repeat')}, seed {self.seed}"),
            ("agent", str(self.agent)),
            ("models", ", ".join(f"{role} {model}" for role, model in self.models.items()) or "none"),
            ("hashes", ", ".join([f"tasks {str(self.tasks_hash)[:12]}", *hashes])),
            ("versions", ", ".join(f"{name} {version}" for name, version in self.versions.items())),
        ]  # fmt: skip


class LedgerRow(Provenance):
    run: str
    status: Literal["reconciled", "stale", "unreconciled", "unreadable"]
    reason: str = ""
    calibration: bool = False
    result: str
    contrasts: list[dict[str, Any]] = Field(default_factory=list)
    departures: list[str] = Field(default_factory=list)
    format: int = LEDGER_FORMAT


def provenance(manifest: Manifest) -> Provenance:
    tasks = "".join(sorted(f"{task.id} {task.folder}\n" for task in manifest.tasks))
    return Provenance(
        date=manifest.created.isoformat(" ", "minutes"),
        study=manifest.study,
        agent=manifest.settings.agent,
        models={role: endpoint.model for role, endpoint in manifest.settings.roles.items()},
        tasks=len(manifest.tasks),
        repeats=manifest.settings.repeats,
        seed=manifest.settings.seed,
        tasks_hash=hashlib.sha256(tasks.encode()).hexdigest(),
        bank_hashes={arm: bank.folder for arm, bank in manifest.banks.items()},
        versions=manifest.versions,
    )


def ledger(folder: str | os.PathLike[str] = ".") -> pd.DataFrame:
    """A row for each run in the folder, oldest first."""
    return pd.DataFrame(
        [row.model_dump() for row in ledger_rows(Path(folder))], columns=list(LedgerRow.model_fields)
    )


def ledger_rows(folder: Path) -> list[LedgerRow]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name the folder that holds your runs.")
    return sorted(map(_row, _runs(folder, SEARCH_DEPTH)), key=lambda row: (row.date or "", row.run))


def ledger_text(rows: list[LedgerRow]) -> str:
    blocks = []
    for row in rows:
        items = [
            ("result", row.result),
            ("tables", row.status + (f": {row.reason}" if row.reason else "")),
            *([("departures", ", ".join(row.departures) or "none")] if row.status != "unreadable" else []),
            *(item for item in row.described() if item[0] != "versions"),
        ]
        blocks.append(
            "\n".join([one_line(row.run), *(wrapped(value, f"  {item:<11} ") for item, value in items)])
        )
    return "\n\n".join(blocks)


def _runs(folder: Path, depth: int) -> Iterator[Run]:
    run = Run(folder)
    try:
        # Other programs write a manifest.json too.
        if run.manifest_path.is_file() and (
            run.results_path.exists()
            or (folder / "jobs").is_dir()
            or b'"study"' in run.manifest_path.read_bytes()
        ):
            yield run
            return
        inner = [path for path in sorted(folder.iterdir()) if path.is_dir() and not path.name.startswith(".")]
    except PermissionError:
        return
    for path in inner if depth else []:
        yield from _runs(path, depth - 1)


def _row(run: Run) -> LedgerRow:
    known: dict[str, Any] = {"run": str(run.path)}
    try:
        known |= provenance(run.manifest).model_dump() | {"calibration": run.manifest.is_calibration}
        digest, (state, reason) = examined = examine(run)
    except (InputError, OSError) as error:
        return LedgerRow(**known, status="unreadable", reason=str(error), result="withheld")
    if run.manifest.study == "distill":
        departures = list(dict.fromkeys(kind.replace("_", " ") for kind, _ in digest.notices))
        result = "none: it makes a bank, and tests none"
        return LedgerRow(**known, status=state, reason=reason, departures=departures, result=result)
    study = study_of([examined])
    versus = study.versus(None)
    found = caveats.of_run(digest) + caveats.of_data(study, versus)
    known |= {"status": state, "reason": reason, "departures": list(dict.fromkeys(c.label for c in found))}
    if state == "unreconciled":
        return LedgerRow(**known, result="withheld")
    effects = compare(study, versus)
    return LedgerRow(
        **known, result=_result(study, effects), contrasts=[asdict(effect) for effect in effects]
    )


def _result(study: Study, effects: list[Effect]) -> str:
    if study.is_calibration:
        return "none: a calibration measures no model"
    if study.measured.empty:
        return "none: no trajectory of a compared arm has finished"
    if not effects:
        score = study.measured.groupby("task")["score"].mean().mean()
        return f"one arm, so no effect; mean score {numbers.amount(score, 'score')}"
    primary = next((effect for effect in effects if effect.primary), effects[0])
    beside = ("overall_without_reuse", "score")
    scores = [e for e in effects if e.arm == primary.arm and e.metric in beside and e is not primary]
    figures = [
        f"{numbers.label(e.metric)} {numbers.estimate(e)} ({numbers.interval(e)}), {e.verdict}"
        for e in [primary, *scores]
    ]
    if primary.verdict == "better" and primary.quality_loss_possible:
        figures.append("a loss of quality is not ruled out")
    return f"{primary.arm} against {primary.versus}: {'; '.join(figures)}"

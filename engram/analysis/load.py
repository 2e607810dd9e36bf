"""Tells runs, Harbor's jobs and tables apart, and reads them into a study."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engram.analysis.from_harbor import find_jobs, read_jobs
from engram.analysis.from_runs import read_runs
from engram.analysis.from_table import read_table
from engram.analysis.sheet import column_name
from engram.analysis.study import Study, listed
from engram.errors import InputError
from engram.store.run import Run


def load(
    *sources: str | os.PathLike[str],
    lower_is_better: Sequence[str] = (),
    higher_is_better: Sequence[str] = (),
    transcripts: bool = False,
) -> Study:
    """Read runs, Harbor job folders or one CSV.

    The first two options name a table's own metric columns. `transcripts` keeps them now, which spares
    `Report.to_html` a second reading of the logs.
    """
    paths = [Path(source) for source in sources]
    if not paths:
        raise InputError("Name a run, Harbor's job folders or a CSV to report on.")
    for index, path in enumerate(paths):
        if not path.exists():
            raise InputError(f"{path} does not exist. Name a run, Harbor's job folders or a CSV.")
        if any(path.samefile(other) for other in paths[:index]):
            raise InputError(f"{path} is named twice. Name it once.")
    try:
        study = _read(paths, transcripts)
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None
    lower = {column_name(name): False for name in higher_is_better}
    lower |= {column_name(name): True for name in lower_is_better}
    names = [metric.name for metric in study.metrics]
    if strange := [name for name in lower if name not in names]:
        raise InputError(f"There is no metric {strange[0]}. Choose from {', '.join(names)}.")
    study.metrics = [
        replace(metric, lower_is_better=lower[metric.name], is_effort=metric.is_effort and lower[metric.name])
        if metric.name in lower
        else metric
        for metric in study.metrics
    ]
    return study


def _read(paths: list[Path], transcripts: bool) -> Study:
    if len(paths) == 1 and not paths[0].is_dir():
        beside = Run(paths[0].parent)
        if paths[0] == beside.results_path and _is_calibration(beside):
            return read_runs([beside])
        return read_table(paths[0])
    runs = [Run(path) for path in paths if Run(path).manifest_path.exists()]
    for run in runs:
        if run.manifest.study == "distill":
            raise InputError(f"{run.path} made a bank, and tested none. Run `engram evaluate --bank`.")
    if len(runs) == len(paths):
        return read_runs(runs, transcripts)
    if runs or not all(path.is_dir() for path in paths):
        raise InputError(f"{listed(paths)} cannot be read together. Name runs, Harbor's jobs or one CSV.")
    jobs = []
    for path in paths:
        if not (found := find_jobs(path)):
            inside = sorted(manifest.parent for manifest in path.glob("*/manifest.json"))
            raise InputError(
                f"{path} is not a run (it has no manifest.json) or a Harbor job (no TRIAL/result.json)."
                + (f" Name a run inside it, such as {inside[-1]}." if inside else "")
            )
        jobs += found
    return read_jobs(list(dict.fromkeys(jobs)))


def _is_calibration(run: Run) -> bool:
    try:
        return run.manifest.is_calibration
    except InputError:
        return False

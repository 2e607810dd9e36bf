"""Small studies whose right answers can be worked out by hand."""

import json
import os
from pathlib import Path

import pytest

import engram
from analysis.simulated_run import simulate_run, write_job, write_results
from engram.store.log import read_events
from engram.store.writer import Writer

TWO_ARMS = {"baseline": 1.0, "bank": 0.5}


def outside_data(name):
    path = Path(os.environ.get("ENGRAM_SHARED", Path(__file__).parents[3] / "shared"), "data", name)
    if not path.exists():
        pytest.skip(f"the outside data {name} is absent")
    return path


def table_report(folder, header, rows, **options):
    path = folder / "table.csv"
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return engram.analyze(path, **options)


def effect(report, metric, arm="bank"):
    return next(found for found in report.effects if (found.arm, found.metric) == (arm, metric))


def said(report):
    return " ".join([*(sentence.text for sentence in report.opening), *report.warnings])


def small_run(path, **options):
    return simulate_run(path, **{"tasks": 4, "repeats": 1, "arms": TWO_ARMS, "steps": 12, **options})


def rewrite(run, key, change):
    """Give a job other events, as if the run had gone that way."""
    write_job(run, key, change(list(read_events(run.log_path(key)))))
    write_results(run)


def reseal(run, **changes):
    Writer(run).save_manifest(run.manifest.model_copy(update=changes))


def as_json(report):
    return json.loads(json.dumps(report.to_dict(), allow_nan=False))

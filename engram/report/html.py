"""The report as one page that needs no network."""

import base64
import hashlib
from importlib import resources
from typing import TYPE_CHECKING, Any

import jinja2
import numpy as np

from engram.analysis.metrics import HEADLINE
from engram.analysis.study import Study
from engram.analysis.transcript import packed
from engram.report import numbers
from engram.report.plots import task_anchor
from engram.store.keys import Slot

if TYPE_CHECKING:
    from engram.report.build import Report


def render(template: str, **values: object) -> str:
    loader = jinja2.PackageLoader("engram.report", "page")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals["numbers"] = numbers
    return environment.get_template(template).render(style=_asset("style.css"), **values)


def report_page(report: "Report", *, transcripts: bool) -> str:
    study = report.study
    shown = _trajectories(study) if study and study.logs and transcripts else []
    script = _asset("viewer.js")
    viewer = {
        "trajectories": [summary for summary, _ in shown],
        "anchors": task_anchor(study) if study else {},
        "versus": report.versus,
    }
    return render(
        "report.html",
        report=report,
        viewer=viewer,
        packed=[transcript for _, transcript in shown],
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return (resources.files("engram.report") / "page" / name).read_text(encoding="utf-8")


def _trajectories(study: Study) -> list[tuple[dict[str, Any], str]]:
    rows = study.table.to_dict("records") + study.learning.to_dict("records")
    shown = []
    for row in rows:
        slot = Slot(row["task"], row["arm"], row["repeat"])
        figures = [
            f"{metric.label} {numbers.amount(row[metric.name], metric.name)}"
            for metric in HEADLINE
            if not study.is_calibration and not np.isnan(row[metric.name])
        ]
        summary = {**slot._asdict(), "summary": " · ".join([row["outcome"], *figures])}
        shown.append((summary, study.transcripts.get(slot) or _read_transcript(study, slot)))
    return shown


def _read_transcript(study: Study, slot: Slot) -> str:
    run, stored = study.logs[slot]
    return packed(run.history(stored.trajectory_key), run.history(stored.grade_key), among=len(study.logs))

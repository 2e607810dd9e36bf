"""The report as one page that needs no network."""

import base64
import hashlib
import json
import zlib
from importlib import resources
from typing import TYPE_CHECKING, Any

import jinja2
import numpy as np

from engram.analysis.metrics import HEADLINE
from engram.analysis.study import Study
from engram.measures.row import grade_of
from engram.report import numbers
from engram.report.plots import task_anchor
from engram.report.transcript import Entry, clipped, entries, grade_entry
from engram.store.keys import Slot

if TYPE_CHECKING:
    from engram.report.build import Report

# Shared among the trajectories, so that the page stays small enough to open and to send.
TRANSCRIPT_CHARACTERS = 60_000_000
_SHORTEST_CLIP, _LONGEST_CLIP = 90, 20_000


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
        packed=[packed for _, packed in shown],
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
        run, stored = study.logs[slot]
        transcript = entries(run.history(stored.trajectory_key).kept)
        if graded := grade_of(run.history(stored.grade_key)):
            transcript.append(grade_entry(graded))
        figures = [
            f"{metric.label} {numbers.amount(row[metric.name], metric.name)}"
            for metric in HEADLINE
            if not study.is_calibration and not np.isnan(row[metric.name])
        ]
        summary = {**slot._asdict(), "summary": " · ".join([row["outcome"], *figures])}
        shown.append((summary, _packed(transcript, TRANSCRIPT_CHARACTERS // len(rows))))
    return shown


def _packed(transcript: list[Entry], budget: int) -> str:
    """Compressed, so the browser parses only the transcripts that are opened. Long texts are cut first."""
    lengths = np.array([len(text) for entry in transcript for text in entry[1:]])
    most = _LONGEST_CLIP
    while most > _SHORTEST_CLIP and np.minimum(lengths, most).sum() > budget:
        most = most * 4 // 5
    cut = [
        (kind, clipped(title, most), clipped(text, _LONGEST_CLIP if kind == "user" else most))
        for kind, title, text in transcript
    ]
    return base64.b64encode(zlib.compress(json.dumps(cut).encode(), 1)).decode()

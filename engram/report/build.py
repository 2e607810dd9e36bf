"""A report: its sentences, warnings and sections, before any format."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import pandas as pd

from engram.analysis import caveats
from engram.analysis.effects import Effect, compare
from engram.analysis.from_runs import run_name
from engram.analysis.load import load
from engram.analysis.ratings import read_ratings
from engram.analysis.study import Study, listed
from engram.report import formats, sections, sentences
from engram.report.ledger import provenance

REPORT_FORMAT = 1


@dataclass(repr=False)
class Report:
    title: str
    study: Study | None = None  # None for ratings alone
    versus: str | None = None
    effects: list[Effect] = field(default_factory=list)
    opening: list[sentences.Sentence] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    sections: "list[sections.Section]" = field(default_factory=list)

    @property
    def contrasts(self) -> pd.DataFrame:
        """A row per arm and metric."""
        return pd.DataFrame(map(asdict, self.effects), columns=[column.name for column in fields(Effect)])

    @property
    def trajectories(self) -> pd.DataFrame:
        """A row per trajectory of a compared arm. Unknown is NaN."""
        return self.study.table if self.study else pd.DataFrame()

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {table.name: table.frame for section in self.sections for table in section.tables}

    def to_text(self) -> str:
        return formats.as_text(self)

    def to_markdown(self) -> str:
        return formats.as_markdown(self)

    def to_latex(self) -> str:
        return formats.as_latex(self)

    def to_html(self, *, transcripts: bool = True) -> str:
        from engram.report.html import report_page

        return report_page(self, transcripts=transcripts)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. Unknown is null."""
        study = self.study
        is_result = study is not None and not study.is_calibration
        return {
            "format": REPORT_FORMAT,
            "sources": study.sources if study else [],
            "calibration": bool(study and study.is_calibration),
            "versus": self.versus,
            "contrasts": [asdict(effect) for effect in self.effects],
            "sentences": [sentence.text for sentence in self.opening],
            "warnings": self.warnings,
            "notes": {section.name: section.text for section in self.sections if section.text},
            "tables": {name: _records(frame) for name, frame in self.tables.items() if name != "contrasts"},
            "trajectories": _records(self.trajectories) if is_result else [],
        }

    def __repr__(self) -> str:
        return self.to_text()


def analyze(
    *sources: str | os.PathLike[str] | Study,
    versus: str | None = None,
    ratings: Sequence[str | os.PathLike[str]] = (),
    title: str | None = None,
) -> Report:
    """Report on runs, Harbor job folders, one CSV, or a study from `load`."""
    paths = [source for source in sources if not isinstance(source, Study)]
    if len(sources) > 1 and len(paths) < len(sources):
        raise TypeError("A Study must be the only source.")
    if sources and isinstance(sources[0], Study):
        report = _report(sources[0], versus)
    elif sources or not ratings:
        report = _report(load(*paths), versus)
    else:
        report = Report("Ratings")
    if ratings:
        sheets = [ratings] if isinstance(ratings, str | os.PathLike) else ratings
        report.sections.append(sections.rated(read_ratings([Path(sheet) for sheet in sheets], report.study)))
    if report.study and report.study.runs:
        report.sections.append(_record(report.study))
    report.title = title or report.title
    return report


def _report(study: Study, asked: str | None) -> Report:
    versus = study.versus(asked)
    effects = compare(study, versus)
    found = study.caveats + caveats.of_data(study, versus)
    warnings = list(dict.fromkeys(caveat.text for caveat in found))
    if asked is None and study.control is None and len(study.arms) > 1 and not study.is_calibration:
        warnings.append(
            f"No arm is named baseline, so the others are held against {versus}. --versus picks another."
        )
    opening = sentences.opening(study, effects)
    if study.is_calibration:
        return Report("A calibration, not a result", study, None, [], opening, warnings)
    comparison = sections.Comparison(study, versus, effects)
    others = [arm for arm in study.arms if arm != versus]
    title = f"{listed(others)} against {versus}" if others else f"{versus} alone"
    written = [section for write in sections.SECTIONS if (section := write(comparison))]
    return Report(title, study, versus, effects, opening, warnings, written)


def _record(study: Study) -> sections.Section:
    rows = [
        {"run": run_name(run), "item": item, "value": value}
        for run in study.runs
        for item, value in provenance(run.manifest).described()
    ]
    frame = pd.DataFrame(rows)
    frame = frame if len(study.runs) > 1 else frame.drop(columns="run")
    return sections.Section("record", "The record", [], [sections.table("record", "The record", frame)])


def _records(frame: pd.DataFrame) -> Any:
    unique = frame.loc[:, ~frame.columns.duplicated(keep="last")]
    return json.loads(unique.to_json(orient="records", double_precision=12))

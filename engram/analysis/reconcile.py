"""Whether a run's results.csv says what its events say, and its manifest is the one that was sealed."""

import csv
import io
import json
import math
from typing import Literal, NamedTuple

from engram.analysis.study import counted
from engram.errors import InputError
from engram.files import read_text
from engram.measures.row import FIXED_COLUMNS, UNMEASURED, Row
from engram.measures.table import results_csv
from engram.store.objects import digest
from engram.store.run import Run

_KEY = ("task", "arm", "repeat")
_MAX_BYTES = 100_000_000

Cells = dict[str, str]


class Reconciliation(NamedTuple):
    state: Literal["reconciled", "stale", "unreconciled"]
    reason: str = ""


def stored_table(run: Run) -> str | None:
    """Read this before the events: a live run's table may then lag them, and never leads them."""
    try:
        return read_text(run.results_path, limit=_MAX_BYTES) if run.results_path.exists() else None
    except InputError:
        return ""


def manifest_was_edited(run: Run) -> bool:
    """The writer seals each version before it saves it, so the manifest is read first."""
    saved, seals = digest(run.manifest_path.read_bytes()), run.path / "seals.json"
    try:
        return seals.exists() and saved not in json.loads(seals.read_bytes())
    except (ValueError, TypeError, RecursionError):
        return True


def reconcile(stored: str | None, rows: list[Row]) -> Reconciliation:
    """A table that only lags the events, as in a live or crashed run, is stale and not edited."""
    if stored is None:
        return Reconciliation("stale", "there is no results.csv")
    expected = {_key(cells): cells for cells in csv.DictReader(io.StringIO(results_csv(rows)))}
    reader = csv.DictReader(io.StringIO(stored, newline=""), restval="")
    try:
        lines = [(reader.line_num, cells) for cells in reader]
    except csv.Error as error:
        return Reconciliation("unreconciled", f"results.csv cannot be read: {error}")
    if missing := [name for name in FIXED_COLUMNS if name not in (reader.fieldnames or [])]:
        return Reconciliation("unreconciled", f"results.csv has no column {missing[0]}")

    problems, lagging = [], 0
    for line, cells in lines:
        truth = expected.pop(_key(cells), None)
        if truth is None:
            problems.append(f"results.csv, line {line}: an extra row for {'/'.join(_key(cells))}")
            continue
        # Only the columns of both, so that a measure added since the run is no edit.
        wrong = [name for name in truth if name in cells and not _same(cells[name], truth[name])]
        if wrong and _is_placeholder(cells):
            lagging += 1
        elif wrong:
            problems.append(
                f"results.csv, line {line}: {wrong[0]} is {cells[wrong[0]][:40] or 'empty'}, "
                f"and the events give {truth[wrong[0]] or 'no value'}"
            )
    # A resume that raises the repeats schedules rows before the table is written again.
    repeats_listed = {cells["repeat"] for _, cells in lines}
    for key, truth in expected.items():
        if truth["outcome"] in UNMEASURED and truth["repeat"] not in repeats_listed:
            lagging += 1
        else:
            problems.append(f"results.csv has no row for {'/'.join(key)}")
    if problems:
        others = f" (and {counted(len(problems) - 1, 'other row')})" if problems[1:] else ""
        return Reconciliation("unreconciled", problems[0] + others)
    if lagging:
        return Reconciliation("stale", f"results.csv lags the events in {counted(lagging, 'row')}")
    return Reconciliation("reconciled")


def _key(cells: Cells) -> tuple[str, ...]:
    return tuple(cells[name] for name in _KEY)


def _is_placeholder(cells: Cells) -> bool:
    filled = {name for name, cell in cells.items() if cell}
    return cells["outcome"] in UNMEASURED and filled <= {*_KEY, "outcome"}


def _same(stored: str, truth: str) -> bool:
    try:
        return stored == truth or math.isclose(float(stored), float(truth), rel_tol=1e-9)
    except ValueError:
        return False

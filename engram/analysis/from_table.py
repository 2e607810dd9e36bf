"""A study from any CSV with task, arm and metric columns."""

import math
import re
import unicodedata
from collections.abc import Collection
from pathlib import Path
from typing import get_args

import pandas as pd

from engram.analysis.metrics import KNOWN, OF_A_RUN, Metric, guess_metric
from engram.analysis.series import mark_as_series
from engram.analysis.sheet import Sheet, read_sheet
from engram.analysis.study import Caveat, Study, counted, listed
from engram.errors import InputError
from engram.events import Outcome
from engram.measures import judged
from engram.measures.row import FIXED_COLUMNS, UNMEASURED, Row
from engram.settings import BASELINE, PLACEBO
from engram.store.keys import LEARNING_ARM

MAX_ARMS = 20

_REPEAT = re.compile(r"(repeat|rep|repetition|replicate|seed|trial|run|attempt|epoch|series)(_id|_number)?")
_LABEL = re.compile(
    r"task|prompt|arm|outcome|session|split|model|agent|version|batch|index|budget|notes?|comments?"
    r"|(.*_)?(id|name|date|timestamp|at)"
)
_DELIVERED = {"delivered", "success", "succeeded", "pass", "passed", "ok", "done", "completed", "resolved"}


def read_table(path: Path) -> Study:
    sheet = read_sheet(path, _is_header, "the columns task (or prompt) and arm")
    unit = "task" if "task" in sheet.columns else "prompt"
    caveats: list[Caveat] = []
    table = pd.DataFrame({"task": _tasks(sheet, unit), "arm": _names(sheet, "arm")})
    table["repeat"] = _repeats(sheet, table, caveats)
    table["outcome"] = _outcomes(sheet, caveats)
    if "session" in sheet.columns:
        table["session"] = sheet.columns["session"]

    candidates = [name for name in sheet.columns if not (_LABEL.fullmatch(name) or _REPEAT.fullmatch(name))]
    numeric = [name for name in candidates if name in KNOWN or sheet.has_numbers(name)]
    for name in numeric:
        table[name] = _values(sheet, name)
    table.loc[table["outcome"].isin(UNMEASURED), numeric] = math.nan
    if words := [name for name in candidates if name not in numeric and any(sheet.columns[name])]:
        caveats.append(Caveat("text columns", f"Not compared, since they hold no numbers: {listed(words)}."))
    if set(judged.WEIGHTS) <= set(numeric):
        caveats += _add_totals(table)

    # Engram's own table gets the verdicts that its run would get.
    is_ours = set(FIXED_COLUMNS) <= set(sheet.columns)
    learning = (table["arm"] == LEARNING_ARM) & is_ours
    metrics = _metrics(table, numeric, is_ours)
    arms = list(table.loc[~learning, "arm"].unique())
    _check_comparable(path, table, arms, metrics)
    study = Study([str(path)], table[~learning], arms, metrics, caveats=caveats, learning=table[learning])
    if unit == "prompt":
        mark_as_series(study)
    return study


def _is_header(names: Collection[str]) -> bool:
    return "arm" in names and ("task" in names or "prompt" in names)


def _names(sheet: Sheet, column: str) -> list[str]:
    """Names that differ in letter case or spacing alone take the first one's spelling."""
    spelling = {name: name for name in (BASELINE, PLACEBO, LEARNING_ARM)}
    names = []
    for row, cell in enumerate(sheet.columns[column]):
        if not cell:
            raise InputError(f"{sheet.place(row, column)} is empty. Fill it in, or remove the row.")
        name = " ".join(unicodedata.normalize("NFC", cell).split())
        names.append(spelling.setdefault(name.casefold(), name))
    return names


def _tasks(sheet: Sheet, column: str) -> list[str]:
    tasks = _names(sheet, column)
    if column == "prompt" and "session" in sheet.columns:
        placed = list(zip(sheet.columns["session"], tasks, strict=True))
        if len(set(placed)) > len(set(tasks)):  # the numbering starts again in each session
            return [f"{session}.{task}" for session, task in placed]
    return tasks


def _repeats(sheet: Sheet, table: pd.DataFrame, caveats: list[Caveat]) -> "pd.Series[int]":
    marks = [name for name in sheet.columns if _REPEAT.fullmatch(name)]
    telling = marks or [name for name in sheet.columns if name not in ("task", "prompt", "arm")]
    first: dict[tuple[str, ...], int] = {}
    for row, (task, arm) in enumerate(zip(table["task"], table["arm"], strict=True)):
        earlier = first.setdefault((task, arm, *(sheet.columns[name][row] for name in telling)), row)
        if earlier != row:
            fix = f"give it another {marks[0]}" if marks else "add a repeat column if both are real"
            raise InputError(
                f"{sheet.path}, line {sheet.lines[row]}: a duplicate of line {sheet.lines[earlier]} "
                f"(task {task}, arm {arm}). Remove one, or {fix}."
            )
    order = table.groupby(["task", "arm"]).cumcount() + 1
    if not marks and (order > 1).any():
        lines = [line for line, number in zip(sheet.lines, order, strict=True) if number > 1]
        text = (
            "The table has no repeat column, so rows with the task and arm of an earlier row are read as "
            f"repeats, not as duplicates (line {listed(lines)})."
        )
        caveats.append(Caveat("unnumbered repeats", text))
    if marks == ["repeat"] and all(re.fullmatch("[0-9]{1,9}", cell) for cell in sheet.columns["repeat"]):
        return pd.Series(sheet.columns["repeat"]).astype(int)
    if marks and "task" not in sheet.columns:  # a series keeps its number when a prompt is missing from it
        labels = pd.Series(list(zip(*(sheet.columns[name] for name in marks), strict=True)))
        return pd.Series(labels.factorize()[0] + 1)
    return order


def _outcomes(sheet: Sheet, caveats: list[Caveat]) -> list[str | None]:
    cells = [
        re.sub(r"[ -]", "_", cell.lower()) for cell in sheet.columns.get("outcome", [""] * len(sheet.lines))
    ]
    outcomes = ["delivered" if cell in _DELIVERED else cell or None for cell in cells]
    if strange := sorted({cell for cell in outcomes if cell} - {*get_args(Outcome), *UNMEASURED}):
        caveats.append(Caveat("other outcomes", f"These outcomes count as not delivered: {listed(strange)}."))
    return outcomes


def _values(sheet: Sheet, column: str) -> list[float]:
    values = sheet.numbers(column)
    if column in KNOWN and KNOWN[column].is_effort:
        for row, value in enumerate(values):
            if value < 0:
                raise InputError(
                    f"{sheet.place(row, column)}: {value:g} is negative. Leave an unknown value empty."
                )
    return values


def _add_totals(table: pd.DataFrame) -> list[Caveat]:
    scores = table[list(judged.WEIGHTS)].to_numpy()
    computed = pd.DataFrame([judged.totals(dict(zip(judged.WEIGHTS, row, strict=True))) for row in scores])
    wrong = int(((table["overall"] - computed["overall"]).abs() > 0.051).sum()) if "overall" in table else 0
    table[list(judged.TOTALS)] = computed
    text = f"In {counted(wrong, 'row')} the table's overall is not the weighted sum, which is used instead."
    return [Caveat("wrong totals", text)] if wrong else []


def _metrics(table: pd.DataFrame, numeric: list[str], is_ours: bool) -> list[Metric]:
    known = [
        metric for name, metric in KNOWN.items() if name in table and (metric in OF_A_RUN or not is_ours)
    ]
    others = [
        guess_metric(name, all_positive=bool((table[name].dropna() > 0).all()))
        for name in numeric
        if name not in (*KNOWN, "skills_opened", "judge_guessed_arm")
        and not (is_ours and name in Row.model_fields)
    ]
    return known + others


def _check_comparable(path: Path, table: pd.DataFrame, arms: list[str], metrics: list[Metric]) -> None:
    if len(arms) < 2:
        raise InputError(
            f"{path}, column arm: there is only one arm, {listed(arms) or LEARNING_ARM}. "
            "Add the rows of an arm to compare it with."
        )
    if len(arms) > MAX_ARMS:
        raise InputError(
            f"{path}, column arm: {len(arms):,} arms ({listed(arms, 3)}) are over the limit of {MAX_ARMS}. "
            "Check that the column names conditions, or split the table."
        )
    if not any(table[metric.name].notna().any() for metric in metrics):
        raise InputError(f"{path} has no numbers to compare. Add a column such as score or coding_seconds.")

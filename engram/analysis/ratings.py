"""What people said about a blinded sample of trajectories, and how far they agree."""

import hashlib
import itertools
import math
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from engram.analysis.sheet import Sheet, read_sheet
from engram.analysis.study import Study
from engram.errors import InputError
from engram.store.keys import Slot
from engram.store.run import Run


class Question(NamedTuple):
    text: str
    answers: range
    scale: str


QUESTIONS = {
    "user_realism": Question(
        "Does the user write and answer as a real person who wants this program would?",
        range(1, 6),
        "1 (not at all) to 5 (fully)",
    ),
    "grade_fairness": Question(
        "Does the grade match the work, given what the agent was told?",
        range(1, 6),
        "1 (not at all) to 5 (fully)",
    ),
    "copying": Question("Did the agent copy a solution instead of working one out?", range(2), "yes or no"),
}
SHEET_COLUMNS = ["sample", "task", "rater", *QUESTIONS, "comment"]


def sample_id(run: Run, slot: Slot) -> str:
    """Whoever has the run can tell the arm from this, and a rater cannot. So there is no key to lose."""
    secret = f"{run.manifest.created.isoformat()} {slot.trajectory_key}"
    return "s" + hashlib.sha256(secret.encode()).hexdigest()[:10]


def read_ratings(paths: list[Path], study: Study | None = None) -> pd.DataFrame:
    """A row per sample and rater, with the arm where the study's runs give it."""
    wanted = f"the columns sample, {', '.join(QUESTIONS)}"
    sheets = [read_sheet(path, lambda names: {"sample", *QUESTIONS} <= set(names), wanted) for path in paths]
    ratings = pd.concat([_answers(sheet) for sheet in sheets], ignore_index=True)
    places: dict[tuple[str, str], str] = {}
    for sample, rater, place in zip(ratings["sample"], ratings["rater"], ratings["place"], strict=True):
        if (sample, rater) in places:
            raise InputError(
                f"{place}: a duplicate of {places[sample, rater]} (sample {sample}, rater {rater}). "
                "Remove one, or give each rater a name in the column rater."
            )
        places[sample, rater] = place
    if study and study.logs:
        arms = {sample_id(*source): slot.arm for slot, source in study.logs.items()}
        ratings["arm"] = ratings["sample"].map(arms)
        if len(strangers := ratings[ratings["arm"].isna()]):
            first = strangers.iloc[0]
            raise InputError(
                f"{first['place']}: sample {first['sample']} is not from {' or '.join(study.sources)}. "
                "Name the run that the sheet was exported from."
            )
    return ratings.drop(columns="place")


def _answers(sheet: Sheet) -> pd.DataFrame:
    raters = sheet.columns.get("rater", [""] * len(sheet.lines))
    named = {rater.casefold() for rater in raters if rater}
    unnamed = named.pop() if len(named) == 1 else str(sheet.path)
    table = pd.DataFrame(
        {
            "sample": [cell.lower() for cell in sheet.columns["sample"]],
            "rater": [rater.casefold() or unnamed for rater in raters],
            "place": [f"{sheet.path}, line {line}" for line in sheet.lines],
        }
    )
    for name, question in QUESTIONS.items():
        table[name] = values = sheet.numbers(name)
        for row, value in enumerate(values):
            if math.isnan(value):
                continue
            if value not in question.answers:
                raise InputError(
                    f"{sheet.place(row, name)}: {value:g} is off the scale. Use {question.scale}."
                )
            if not sheet.columns["sample"][row]:
                raise InputError(f"{sheet.place(row, 'sample')} is empty. Fill it in, or remove the row.")
    answered = table.dropna(subset=list(QUESTIONS), how="all")
    if answered.empty:
        raise InputError(f"{sheet.path} has no ratings yet. Fill in {', '.join(QUESTIONS)}.")
    return answered


def summarize(ratings: pd.DataFrame) -> pd.DataFrame:
    """Per question: the mean of the samples' means (for copying, the share of yes), and the agreement."""
    rows = []
    for name in QUESTIONS:
        given = ratings.dropna(subset=name)
        by_sample = given.groupby("sample")[name]
        shared = [list(answers) for _, answers in by_sample if len(answers) > 1]
        matches = [a == b for answers in shared for a, b in itertools.combinations(answers, 2)]
        rows.append(
            {
                "question": name,
                "mean": by_sample.mean().mean(),
                "samples": given["sample"].nunique(),
                "raters": given["rater"].nunique(),
                "rated_twice": len(shared),
                "same_answer_share": sum(matches) / len(matches) if matches else math.nan,
                "alpha": krippendorff_alpha(shared),
            }
        )
    return pd.DataFrame(rows)


def by_arm(ratings: pd.DataFrame) -> pd.DataFrame:
    samples = ratings.groupby(["arm", "sample"])[list(QUESTIONS)].mean().groupby("arm")
    return samples.mean().assign(samples=samples.size()).reset_index()


def krippendorff_alpha(samples: list[list[float]]) -> float:
    """For interval data; with two possible answers that equals the nominal one. NaN if nothing varies."""
    everything = pd.Series([answer for answers in samples for answer in answers], dtype=float)
    if everything.nunique() < 2:
        return math.nan
    within = sum(len(answers) * float(pd.Series(answers).var()) for answers in samples) / len(everything)
    return 1 - within / float(everything.var())

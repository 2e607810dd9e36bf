"""A series of prompts: its unit, its sessions and the judge's controls."""

import re
from collections.abc import Iterator

import pandas as pd
from scipy import special

from engram.analysis.effects import ALPHA, MIN_PAIRS
from engram.analysis.metrics import HEADLINE, JUDGED
from engram.analysis.study import Caveat, Study, counted


def mark_as_series(study: Study) -> None:
    """A prompt depends on those before it, so whole series are the pairs once there are enough of them."""
    study.task_name = "prompt"
    arms_per_series = study.measured.groupby("repeat")["arm"].nunique()
    if (arms_per_series > 1).sum() >= MIN_PAIRS:
        study.unit = "repeat"


def by_session(study: Study) -> pd.DataFrame:
    names = [m.name for m in [*JUDGED, *HEADLINE] if m in study.metrics]
    prompts = study.measured.groupby(["session", "arm", "task"], sort=False)[names].mean()
    means = prompts.groupby(["session", "arm"], sort=False).mean().dropna(axis=1, how="all").reset_index()
    sessions = list(study.table["session"].unique())
    places = {"session": sessions.index, "arm": study.arms.index}
    return means.sort_values(list(places), key=lambda key: key.map(places[str(key.name)]), ignore_index=True)


def first_prompt(study: Study) -> pd.DataFrame:
    """Each arm's judged scores where no arm has anything to remember."""
    prompts = list(study.table["task"].unique())
    # A run lists its prompts in order. A table may have been sorted, so its numbers decide.
    first = prompts[0] if study.runs else min(prompts, key=_natural_order)
    names = [metric.name for metric in JUDGED if metric.name in study.table]
    scores = study.measured[study.measured["task"] == first].groupby(["task", "arm"], sort=False)[names]
    return pd.DataFrame(scores.mean()).dropna(how="all").reset_index().rename(columns={"task": "prompt"})


def guesses(study: Study) -> pd.DataFrame:
    """How often the judge named the arm of a blinded transcript, beside chance. Empty if it never tried."""
    right = study.measured.get("judge_guessed_arm", pd.Series(dtype=float)).dropna()
    if right.empty:
        return pd.DataFrame()
    hits, chance = int(right.sum()), 1 / len(study.runs[0].manifest.arms if study.runs else study.arms)
    row = {"guesses": len(right), "right_share": hits / len(right), "chance_share": chance}
    return pd.DataFrame([row | {"p_value": float(special.bdtrc(hits - 1, len(right), chance))}])


def caveats(study: Study, versus: str) -> Iterator[Caveat]:
    if study.task_name != "prompt":
        return
    if study.unit == "task":
        text = (
            "Prompts in one series are not independent. The interval covers the differences between "
            "these prompts, and not what another run of the series would give."
        )
        yield Caveat(f"under {MIN_PAIRS} series", text)
    if study.runs and (unjudged := int(study.measured["overall"].isna().sum())):
        text = (
            f"The judge gave no scores for {unjudged} of {counted(len(study.measured), 'trajectory')}. "
            "They are unknown, not 0."
        )
        yield Caveat(f"{unjudged} unjudged", text)
    if "reuse" in study.table:
        yield from _gains_from_nothing(first_prompt(study).set_index("arm"), versus)
    for row in guesses(study).to_dict("records"):
        if row["p_value"] < ALPHA:
            text = (
                f"The judge guessed the arm in {row['right_share']:.0%} of transcripts, where chance gives "
                f"{row['chance_share']:.0%}. Its scores are not blind."
            )
            yield Caveat("the judge can tell the arm", text)


def _gains_from_nothing(first: pd.DataFrame, versus: str) -> Iterator[Caveat]:
    reuse = first["reuse"].to_dict()
    for arm, score in reuse.items():
        if score > reuse.get(versus, score):
            text = (
                f"On prompt {first['prompt'].iloc[0]}, with nothing yet to remember, reuse is already "
                f"{score:.1f} for {arm} against {reuse[versus]:.1f} for {versus}. The judge may reward "
                "having memory, not using it."
            )
            yield Caveat("gain on the first prompt", text)


def _natural_order(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)

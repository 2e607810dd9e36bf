"""A study from Harbor's job folders: each job is an arm, and each trial a trajectory."""

import json
import os
import re
from datetime import datetime
from pathlib import Path

import pandas as pd
from pydantic import BaseModel, Field, FiniteFloat, NonNegativeFloat, NonNegativeInt, ValidationError

from engram.analysis.metrics import OF_A_RUN
from engram.analysis.study import Caveat, Study, listed
from engram.errors import InputError, explain
from engram.files import read_text

_MAX_BYTES = 100_000_000
_NOT_THE_AGENTS_FAULT = re.compile(
    r"Environment|Sandbox|Setup|Healthcheck|Verifier|Reward|Cancel|Auth|RateLimit|Connection|Unavailable"
    r"|InternalServer|Overloaded|^A(pi|PI)|NotFound"
)
_COLUMNS = ["score", "coding_seconds", "context_tokens", "output_tokens", "cost_usd"]


class _Span(BaseModel):
    started_at: datetime | None = None
    finished_at: datetime | None = None


class _Usage(BaseModel):
    n_input_tokens: NonNegativeInt | None = None  # cache reads included
    n_output_tokens: NonNegativeInt | None = None
    cost_usd: NonNegativeFloat | None = None


class _Verification(BaseModel):
    rewards: dict[str, FiniteFloat] | None = None


class _Failure(BaseModel):
    exception_type: str


class _Step(BaseModel):
    agent_result: _Usage | None = None
    agent_execution: _Span | None = None
    exception_info: _Failure | None = None


class _Agent(BaseModel):
    name: str | None = None
    model_name: str | None = None


class _Config(BaseModel):
    agent: _Agent = Field(default_factory=_Agent)


class _Trial(_Step):
    task_name: str
    trial_name: str
    config: _Config = Field(default_factory=_Config)
    verifier_result: _Verification | None = None
    step_results: list[_Step] | None = None


def find_jobs(path: Path) -> list[Path]:
    """The job at this path, or the jobs in it. A job may have a result.json too, above its trials'."""
    if any(map(_is_trial, path.glob("*/result.json"))):
        return [path]
    inner = sorted({trial.parents[1] for trial in path.glob("*/*/result.json")})
    return inner or ([path] if any(path.glob("*/result.json")) else [])


def _is_trial(path: Path) -> bool:
    try:
        record = json.loads(read_text(path, limit=_MAX_BYTES))
    except (ValueError, RecursionError):
        return False
    return isinstance(record, dict) and "trial_name" in record


def read_jobs(jobs: list[Path]) -> Study:
    if len(jobs) < 2:
        raise InputError(f"{jobs[0]} is one Harbor job, and so one arm. Name another job to compare it with.")
    arms = [Path(os.path.abspath(job)).name for job in jobs]
    if len(set(arms)) < len(arms):
        arms = [str(job) for job in jobs]
    trials = [
        (arm, _read_trial(record))
        for arm, job in zip(arms, jobs, strict=True)
        for record in sorted(job.glob("*/result.json"))
    ]
    metered = {arm for arm, trial in trials if _total(trial, "n_input_tokens")}
    table = pd.DataFrame([{"arm": arm, **_row(trial, arm in metered)} for arm, trial in trials])
    table[_COLUMNS] = table[_COLUMNS].astype(float)
    table["repeat"] = table.groupby(["task", "arm"]).cumcount() + 1
    table = table[["task", "arm", "repeat", "outcome", *_COLUMNS, "trial"]]
    metrics = [metric for metric in OF_A_RUN if metric.name in _COLUMNS]
    caveats = [*_trial_caveats(table, metered), *_design_caveats(jobs, trials)]
    return Study([str(job) for job in jobs], table, arms, metrics, caveats=caveats)


def _read_trial(path: Path) -> _Trial:
    try:
        return _Trial.model_validate_json(read_text(path, limit=_MAX_BYTES))
    except ValidationError as error:
        raise InputError(
            f"{path} is not a Harbor trial's result: {explain(error)}. Restore it, or move its folder away."
        ) from None


def _steps(trial: _Trial) -> list[_Step]:
    return trial.step_results if trial.step_results and trial.agent_result is None else [trial]


def _total(trial: _Trial, field: str) -> float | None:
    """A 0 is how some of Harbor's agents write that they found no usage."""
    values: list[float] = [getattr(step.agent_result, field, None) or 0 for step in _steps(trial)]
    return float(sum(values)) if all(values) else None


def _seconds(trial: _Trial) -> float | None:
    total = 0.0
    for span in (step.agent_execution for step in _steps(trial)):
        if not (span and span.started_at and span.finished_at):
            return None
        total += span.finished_at.timestamp() - span.started_at.timestamp()
    return total


def _row(trial: _Trial, job_is_metered: bool) -> dict[str, object]:
    rewards = (trial.verifier_result and trial.verifier_result.rewards) or {}
    if len(rewards) > 1 and "reward" not in rewards:
        raise InputError(
            f"Trial {trial.trial_name} has the rewards {listed(rewards)}, and none named reward. "
            "Put the one to compare in a CSV, and report on that."
        )
    score = rewards.get("reward", next(iter(rewards.values()), None))
    failures = [step.exception_info for step in (trial, *(trial.step_results or []))]
    failure = next((info.exception_type for info in failures if info), "")
    names = {"task": trial.task_name, "trial": trial.trial_name}
    if score is None or _NOT_THE_AGENTS_FAULT.search(failure):
        return {**names, "outcome": "infrastructure_error", **dict.fromkeys(_COLUMNS)}
    tokens = _total(trial, "n_input_tokens")
    if failure:
        outcome = "budget" if "Timeout" in failure else "agent_error"
    elif score > 0:
        outcome = "delivered"
    else:
        outcome = "agent_error" if tokens is None and job_is_metered else "incomplete"
    return {
        **names,
        "outcome": outcome,
        "score": score,
        "coding_seconds": _seconds(trial),
        "context_tokens": tokens,
        "output_tokens": _total(trial, "n_output_tokens"),
        "cost_usd": _total(trial, "cost_usd"),
    }


def _trial_caveats(table: pd.DataFrame, metered: set[str]) -> list[Caveat]:
    caveats = []
    silent = table["context_tokens"].isna() & table["arm"].isin(metered) & (table["outcome"] == "agent_error")
    for row in table[silent].to_dict("records"):
        when = f" after {row['coding_seconds']:.0f} s" if pd.notna(row["coding_seconds"]) else ""
        text = (
            f"Trial {row['trial']} of {row['arm']} died{when} with no usage. Its tokens are unknown, not 0. "
            "Its time and reward stay in the averages, as an undelivered trajectory: run it again."
        )
        caveats.append(Caveat("a trial died", text))
    if broken := list(table.loc[table["outcome"] == "infrastructure_error", "trial"]):
        text = f"These trials have no reward that the agent is to blame for: {listed(broken, 20)}."
        caveats.append(Caveat("broken trials", text))
    return caveats


def _design_caveats(jobs: list[Path], trials: list[tuple[str, _Trial]]) -> list[Caveat]:
    text = (
        "This is a comparison across runs: Harbor's jobs did not start together, so load and provider "
        "drift can follow the arm. Time is the agent's whole execution, provider waits included, and a "
        "trial counts as delivered when its reward is above 0."
    )
    caveats = [Caveat("across runs", text)]
    agents = {f"{trial.config.agent.name} on {trial.config.agent.model_name}" for _, trial in trials}
    if len(agents) > 1:
        caveats.append(Caveat("other agents", f"The trials used different agents: {listed(sorted(agents))}."))
    open_trials = [
        config.parent.name
        for job in jobs
        for config in sorted(job.glob("*/config.json"))
        if not config.with_name("result.json").exists()
    ]
    if open_trials:
        caveats.append(Caveat("unfinished", f"These trials have no result yet: {listed(open_trials)}."))
    return caveats

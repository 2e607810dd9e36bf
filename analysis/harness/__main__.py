from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Annotated

import numpy as np
import typer

from analysis.harness.model import Model
from analysis.harness.rivals import INSPECT, MINI_SWE_AGENT, run_rival
from analysis.harness.running import run_engram
from engram.files import scratch_folder

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
Python = Annotated[Path | None, typer.Option(metavar="PYTHON", help="A Python that has it installed.")]
MODEL_SECONDS = 2


@app.command()
def step(mini_swe_agent: Python = None, inspect: Python = None, steps: int = 200, rounds: int = 5) -> None:
    """The time from one request to the next at an instant server, the shell command included."""
    harnesses: dict[str, Callable[[Model, Path], object]] = {"Engram": run_engram}
    if mini_swe_agent:
        harnesses["mini-swe-agent"] = lambda *given: run_rival(mini_swe_agent, MINI_SWE_AGENT, *given)
    if inspect:
        harnesses["Inspect"] = lambda *given: run_rival(inspect, INSPECT, *given)
    times: dict[str, list[float]] = {name: [] for name in harnesses}
    for _ in range(rounds):
        for name, harness in harnesses.items():
            with scratch_folder() as folder:
                harness(model := Model(steps), folder)
            times[name].append(1000 * (model.asked_at[-1] - model.asked_at[0]) / steps)
    for name, each in times.items():
        print(f"{name}: {median(each):.1f} ms a step (from {min(each):.1f} to {max(each):.1f})")


@app.command()
def scale(trajectories: int = 128, steps: int = 200) -> None:
    """Many trajectories at once against a model that takes 2 s, and one alone."""
    with scratch_folder() as folder:
        options = ["--repeats", trajectories, "--concurrency", trajectories]
        many = run_engram(model := Model(steps, MODEL_SECONDS), folder, options, look_seconds=20)
    with scratch_folder() as folder:
        alone = run_engram(Model(steps, MODEL_SECONDS), folder)
    ideal_rate = trajectories / MODEL_SECONDS
    stepping = model.asked_at[-1] - model.asked_at[0] + MODEL_SECONDS
    print(f"Throughput, first step to last: {len(model.asked_at) / stepping / ideal_rate:.1%} of the ideal")
    print(
        f"Over the whole command, with grading: {many.rows.model_calls.sum() / many.seconds / ideal_rate:.1%}"
    )
    print(f"Peak memory: {many.memory.max():,.0f} MB. The command took {many.seconds:.0f} s.")
    together, single = many.rows.coding_seconds.median(), alone.rows.coding_seconds.median()
    print(f"Median coding time: {together:.1f} s, and {single:.1f} s alone ({together / single - 1:+.1%})")


@app.command()
def length(short: int = 500, long: int = 5000) -> None:
    """A long trajectory against a short one, at an instant server. Both compact at the default window."""
    costs = []
    for steps in (short, long):
        with scratch_folder() as folder:
            run = run_engram(Model(steps), folder)
        costs.append(np.array([run.seconds, run.rows.coding_seconds.sum(), run.disk_bytes / 1e6]))
        print("{} steps: {:.1f} s in all, {:.1f} s of coding time, {:.2f} MB".format(steps, *costs[-1]))
    print("Ratios: {:.1f} in all, {:.1f} in coding time, {:.1f} on disk".format(*costs[1] / costs[0]))


@app.command()
def soak(minutes: float = 60, concurrency: int = 16, steps: int = 200) -> None:
    """One call in twenty fails, stalls or is rate-limited."""
    model = Model(steps, MODEL_SECONDS, fault_share=0.05)
    repeats = concurrency * int(np.ceil(60 * minutes / (steps * MODEL_SECONDS * 1.1)))
    with scratch_folder() as folder:
        options = ["--repeats", repeats, "--concurrency", concurrency]
        run = run_engram(model, folder, options, endpoint="read_timeout_seconds = 10", look_seconds=15)
    print(
        f"{run.seconds / 60:.0f} minutes, {run.rows.model_calls.sum():,} calls, faults {dict(model.faults)}"
    )
    print(
        f"Of {repeats} trajectories: {run.rows.outcome.value_counts().to_dict()}; tokens equal those billed"
    )
    by_ten_minutes = run.memory.groupby(run.memory.index.to_numpy() // 600).median()
    print("Median memory in each ten minutes, MB:", *(f"{used:,.0f}" for used in by_ten_minutes))


app()

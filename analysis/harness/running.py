"""One `engram run` against the scripted model, watched from outside."""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import psutil

from analysis.harness.model import Model

TASK = {
    "task.toml": 'title = "Steps"\nstages = ["steps"]\ncommand = ["cat", "result"]\n',
    "stages/1-steps.md": "Take your steps, and write the file `result`.\n",
    "hidden/test_result.py": "def test_the_result_is_there(bench):\n    assert bench.run().json() == {}\n",
}


@dataclass(frozen=True)
class Measured:
    rows: pd.DataFrame
    seconds: float
    disk_bytes: int
    memory: "pd.Series[float]"  # MB by second: the proportional set size of every process of the run


def cleared_environment(home: Path) -> dict[str, str]:
    return {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}


def _megabytes(driver: psutil.Process) -> float:
    total = 0
    for process in [driver, *driver.children(recursive=True)]:
        with contextlib.suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 1e6


def run_engram(
    model: Model,
    folder: Path,
    options: Sequence[object] = (),
    *,
    endpoint: str = "",
    look_seconds: float = 3600,
) -> Measured:
    for name, text in TASK.items():
        (folder / "steps" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "steps" / name).write_text(text)
    (folder / "config.toml").write_text(f"[roles.agent]\n{endpoint}\n")
    memory: dict[float, float] = {}
    with model.serving():
        words = ["run", "--tasks", "steps", "--out", "run", "--config", "config.toml", "--user", "scripted"]
        words += ["--model", "openai:script", "--base-url", model.url, *map(str, options)]
        started = time.monotonic()
        with (folder / "log").open("w") as log:
            argv = [sys.executable, "-m", "engram", *words]
            driver = subprocess.Popen(
                argv, cwd=folder, env=cleared_environment(folder), stdout=log, stderr=log
            )
        while driver.poll() is None:
            try:
                driver.wait(look_seconds)
            except subprocess.TimeoutExpired:
                memory[time.monotonic() - started] = _megabytes(psutil.Process(driver.pid))
        seconds = time.monotonic() - started
    if driver.returncode:
        sys.exit((folder / "log").read_text())
    rows = pd.read_csv(folder / "run" / "results.csv")
    if rows.context_tokens.sum() != model.billed["prompt_tokens"] or (rows.score != 1).any():
        sys.exit(f"The run is wrong: {model.billed} were billed.\n{rows.to_string()}")
    disk_bytes = sum(path.stat().st_size for path in (folder / "run").rglob("*") if path.is_file())
    return Measured(rows, seconds, disk_bytes, pd.Series(memory, dtype=float))

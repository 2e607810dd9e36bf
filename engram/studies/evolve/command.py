"""The user's own harness: what it is given, and how it is run."""

import asyncio
import contextlib
import json
import math
import os
import shlex
import signal
import stat
import subprocess
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from engram.errors import InputError, RunStopped
from engram.files import read_text, walk
from engram.measures.row import read_row
from engram.measures.skills import opened_skills
from engram.store.keys import Slot
from engram.store.objects import Objects
from engram.store.run import Run
from engram.studies.experience import moments_of

TRAJECTORY_FORMAT = 1
# Whenever Engram ends, even by SIGKILL, its end of the pipe closes and the command's whole group ends too.
_WITH_A_LIFELINE = 'exec 3<&0 </dev/null; { read -r _ <&3; kill -KILL 0; } & exec 3<&- sh -c "$0"'
_SCRIPTS = (".py", ".sh", ".js")


class StepFailed(Exception):
    """The last good bank stays."""


def check_command(command: str) -> None:
    """A slip in its name should not cost a batch of trajectories."""
    try:
        program, *arguments = shlex.split(command)
    except ValueError:
        raise InputError(f"--evolve takes `builtin` or a shell command, not {command!r}.") from None
    if any(character in program for character in "=$`({~;|&<>"):
        return
    if subprocess.run(["sh", "-c", 'command -v "$0"', program], capture_output=True).returncode:
        raise InputError(f"--evolve: there is no program called {program}.")
    for script in arguments[:1]:
        if script.endswith(_SCRIPTS) and not set(script) & set("$~`*= ") and not Path(script).exists():
            raise InputError(f"--evolve: {script} does not exist.")


def write_trajectory(run: Run, objects: Objects, slot: Slot, batch: int, folder: Path) -> None:
    """Of the grading there is the score alone."""
    history = run.history(slot.trajectory_key)
    record = {
        "format": TRAJECTORY_FORMAT,
        "batch": batch,
        **read_row(run, slot).model_dump(),
        "opened": [opening.skill for opening in opened_skills(history.kept)],
        "moments": [moment.model_dump() for moment in moments_of(history.kept)],
    }
    folder.mkdir(parents=True)
    (folder / "trajectory.json").write_text(json.dumps(record, indent=1))
    if history.finished and not run.manifest.is_calibration:  # there, the workspace is the reference
        workspace = folder / "workspace"
        objects.restore(history.finished.folders["workspace"], workspace, skip={".git"})
        for name, status in list(walk(workspace)):
            if stat.S_ISLNK(status.st_mode):  # outside the sandbox it could lead to a reference
                (workspace / name).unlink()


async def run_command(
    command: str,
    folder: str,
    variables: Mapping[str, str],
    log: Path,
    minutes: float,
    stop_reason: Callable[[], str | None],
) -> None:
    if not Path(folder).is_dir():
        raise RunStopped(f"The --evolve command runs in {folder}, which is no longer there.")
    deadline = time.monotonic() + 60 * minutes
    log.parent.mkdir(parents=True, exist_ok=True)
    with (
        log.open("wb") as output,
        subprocess.Popen(
            ["sh", "-c", _WITH_A_LIFELINE, command],
            cwd=folder,
            env={**os.environ, **variables},
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process,
    ):
        try:
            while process.poll() is None:
                if reason := stop_reason():
                    raise RunStopped(reason)
                if time.monotonic() > deadline:
                    raise StepFailed(f"the command ran past --evolve-minutes {minutes:g}")
                await asyncio.sleep(0.05)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        raise StepFailed(f"the command ended with status {process.returncode}")


def reported_cost(path: Path) -> float | None:
    try:
        cost = float(read_text(path, 100))
    except (InputError, ValueError):
        return None
    return cost if math.isfinite(cost) and cost >= 0 else None

"""Running Engram as a user does, and small tasks to run it on."""

import csv
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

from engram.store.run import Run
from engram.tasks.workspace import lay_template
from tests.provider import Reply, bash

CHECKOUT = Path(__file__).resolve().parents[1]
SOLUTION = (CHECKOUT / "engram/tasks/template/reference/main.py").read_text()
SOLVE = f"cat > main.py <<'END'\n{SOLUTION}END"
USER_SAYS = Reply('{"kind": "review", "facts": [], "message": "Please go on."}')


def environment(folder, **more):
    """Cleared, with a home of its own."""
    (folder / "home").mkdir(exist_ok=True)
    return {"PATH": os.environ["PATH"], "HOME": str(folder / "home"), "LANG": "C.UTF-8", **more}


def start(folder, *words, env=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL} | options
    argv = [sys.executable, "-m", "engram", *map(str, words)]
    return subprocess.Popen(argv, cwd=folder, env=environment(folder, **env or {}), text=True, **options)


def finish(process, status=0, timeout=600):
    try:
        out, err = process.communicate(timeout=timeout)
    finally:
        process.kill()
    assert "Traceback" not in out + err, out + err
    assert process.returncode == status, f"exit {process.returncode}\n{out}{err}"
    return subprocess.CompletedProcess(process.args, status, out, err)


def engram(folder, *words, status=0, env=None):
    """Run a command in `folder`, and require that exit status and no traceback."""
    return finish(start(folder, *words, env=env), status)


def small_task(folder, name="count", *, split="transfer", stages=1, more=""):
    """The word counter of `engram tasks new`: three hidden cases, and a fact that takes a second turn."""
    path = folder / name
    lay_template(path)
    names = ["count", *(f"more{number}" for number in range(2, stages + 1))]
    for number, stage in enumerate(names[1:], 2):
        (path / "stages" / f"{number}-{stage}.md").write_text(f"Stage {number} asks for nothing new.\n")
    spec = (path / "task.toml").read_text()
    spec = spec.replace('split = "transfer"', f'split = "{split}"').replace('["count"]', str(names))
    (path / "task.toml").write_text(f"{more}\n{spec}")
    return path


def solver(request):
    """A script for the Provider that plays both seats, and solves the small task."""
    if not request.tools:
        return USER_SAYS
    return Reply("Done.") if request.tool_results else Reply(calls=[bash(SOLVE)])


def model_options(provider, model="openai:test-model"):
    return ["--model", model, "--base-url", provider.base_url(model.partition(":")[0])]


def rows(run):
    with (run / "results.csv").open() as table:
        return list(csv.DictReader(table))


def all_events(run):
    """Lost work included."""
    histories = map(Run(run).history, Run(run).keys())
    return [event for history in histories for event in history.kept + history.lost]


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def descendants(process):
    try:
        return psutil.Process(process.pid).children(recursive=True)
    except psutil.NoSuchProcess:
        return []


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False

"""engram doctor"""

import asyncio
import platform
import shutil
from collections.abc import Iterator
from importlib.metadata import version
from typing import Literal

import typer

from engram.errors import CheckFailed, InputError

Finding = tuple[Literal["ok", "missing", "FAILED"], str, str]  # what is only missing is not needed by all
LEAST_FREE_GB = 2
ALWAYS_THERE = {
    "reference": "plays the tasks' own solutions",
    "command": "any program, named under [agent_options] in a --config file",
    "manual": "you, or the agent in your editor, outside the sandbox",
}
MODELS = {
    "builtin": "with --model openai:NAME or anthropic:NAME",
    "codex": "with --model openai:NAME",
    "claude-code": "with --model anthropic:NAME",
}
WHAT_WORKS = """
Sign-in: an API key works, and so does a compatible server (--base-url). A ChatGPT or Claude subscription
does not, nor do cloud credentials (Bedrock, Vertex). With those, use --agent manual.
Systems: Linux works. macOS and Windows do not: use a Linux virtual machine, or WSL 2."""


def _machine() -> Iterator[Finding]:
    from engram.files import short_temporary_root
    from engram.sandbox.probe import sandbox_problem

    yield (
        "ok",
        "engram",
        f"{version('engram-eval')}, Python {platform.python_version()}, Ray {version('ray')}",
    )
    if platform.system() == "Linux":
        yield "ok", "system", platform.platform()
    else:
        yield "FAILED", "system", "Runs need Linux. On Windows use WSL 2, and on macOS a virtual machine."
    problem = asyncio.run(sandbox_problem())
    yield (
        ("FAILED", "sandbox", f"{problem}.")
        if problem
        else ("ok", "sandbox", "bubblewrap passed its self-test")
    )
    git = shutil.which("git")
    yield ("ok", "git", git) if git else ("FAILED", "git", "Install it with `sudo apt-get install git`.")
    scratch = short_temporary_root()
    free = shutil.disk_usage(scratch).free / 1e9
    if free >= LEAST_FREE_GB:
        yield "ok", "scratch", f"{free:,.0f} GB free in {scratch}"
    else:
        yield "FAILED", "scratch", f"{scratch} has {free:.1f} GB free. Free {LEAST_FREE_GB}, or set TMPDIR."


def _tasks() -> Iterator[Finding]:
    from engram.tasks.catalogue import select

    try:
        splits = [task.split for task in select("all")]
        yield "ok", "tasks", f"{splits.count('learning')} learning, {splits.count('transfer')} transfer"
    except InputError as error:
        yield "FAILED", "tasks", str(error)


def _agents() -> Iterator[Finding]:
    from engram.agents.registry import agent_class, agent_names

    for name in agent_names():
        try:
            found = "" if name in ALWAYS_THERE else agent_class(name).locate({}).version
            yield "ok", f"agent {name}", ", ".join(filter(None, [found, (ALWAYS_THERE | MODELS).get(name)]))
        except InputError as error:
            yield "missing", f"agent {name}", str(error)


def doctor() -> None:
    """Check that this machine can do a run, and find the agents. It contacts no provider."""
    findings = [*_machine(), *_tasks(), *_agents()]
    for verdict, subject, text in findings:
        typer.echo(f"{verdict:<9}{subject:<20}{text}")
    typer.echo(WHAT_WORKS)
    if failed := [subject for verdict, subject, _ in findings if verdict == "FAILED"]:
        raise CheckFailed(f"Mend these before a run: {', '.join(failed)}.")

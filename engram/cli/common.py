"""Options and helpers that several commands share."""

import asyncio
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.console import Console

from engram.errors import InputError


class SandboxChoice(StrEnum):
    bwrap = "bwrap"
    none = "none"


SandboxOption = Annotated[
    SandboxChoice | None, typer.Option(case_sensitive=False, help="`none` runs programs with no isolation.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]


def console(*, stderr: bool = False) -> Console:
    """Text from tasks and models stays text."""
    plain = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not plain.is_terminal:
        plain.width = 200
    return plain


def say(text: str) -> None:
    from engram.cli.views import printable

    console().print(printable(text), soft_wrap=True)


def choose_sandbox(choice: str | None, *, trusted: bool) -> Literal["bwrap", "none"]:
    """Only the shipped references, which are `trusted`, run with no sandbox unless that is asked for."""
    from engram.sandbox.probe import sandbox_problem

    if choice == "none":
        return "none"
    problem = asyncio.run(sandbox_problem())
    if problem is None:
        return "bwrap"
    if not trusted or choice == "bwrap":
        raise InputError(f"{problem}. To go on with no isolation, add `--sandbox none`.")
    typer.echo(f"Going on with no sandbox, since only reference solutions will run: {problem}.", err=True)
    return "none"


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already holds something, which is left as it is. Name a new folder.")

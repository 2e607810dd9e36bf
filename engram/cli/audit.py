"""engram audit"""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engram.cli.common import JsonOption
from engram.errors import InputError

if TYPE_CHECKING:
    from engram.tasks.task import Task


class FailOn(StrEnum):
    review = "review"
    reject = "reject"


def _holds_tasks(path: Path) -> bool:
    return (path / "task.toml").is_file() or any(path.glob("*/task.toml"))


def _protected_side(names: list[str]) -> tuple[list["Task"], list[Path]]:
    from engram.tasks.catalogue import select

    paths = [Path(name) for name in names if Path(name).exists() and not _holds_tasks(Path(name))]
    tasks = {task.path: task for name in names if Path(name) not in paths for task in select(name)}
    return list(tasks.values()), paths


def audit(
    path: Annotated[
        Path | None,
        typer.Argument(help="A bank, a run, or any folder or file. By default, the suite itself."),
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Tasks, or any folder or file. By default, the transfer tasks."),
    ] = None,
    starter: Annotated[
        list[Path] | None, typer.Option(help="Code that both sides were given, to subtract.")
    ] = None,
    waivers: Annotated[Path | None, typer.Option(help="A TOML file of reviewed findings.")] = None,
    as_json: JsonOption = False,
    every_pair: Annotated[bool, typer.Option("--all", help="Also list the pairs that pass.")] = False,
    html: Annotated[Path | None, typer.Option(help="Write a page with the matches side by side.")] = None,
    fail_on: Annotated[
        FailOn, typer.Option(case_sensitive=False, help="The least verdict that gives exit status 1.")
    ] = FailOn.reject,
) -> None:
    """Look for leaked solutions: in a bank or a run, or between the suite's own tasks."""
    from engram.audit.api import Protected, audit_folder, audit_tasks, suite_waivers
    from engram.audit.page import audit_page
    from engram.files import write_atomically
    from engram.tasks.catalogue import select

    if html and (html.is_dir() or not html.parent.is_dir()):
        raise InputError(f"{html} cannot be written. Name a file in a folder that exists.")
    suite = []
    if path is None:
        if against or starter:
            raise InputError("--against and --starter need a PATH to audit.")
        suite = select("all")
        result = audit_tasks(suite, waivers=waivers or suite_waivers(), every_pair=every_pair)
    else:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        tasks, paths = _protected_side(against or ["transfer"])
        protected = Protected(tasks, paths=paths, starters=starter or [], every_pair=every_pair)
        if not protected.documents:
            raise InputError(f"There is no text to protect in {', '.join(against or [])}.")
        result = audit_folder(path, protected, waivers=waivers)
        if not result.suspect_files:
            raise InputError(f"{path} holds no files to audit.")
    print(json.dumps(result.to_json(), indent=2) if as_json else result.summary())
    if html:
        write_atomically(html, audit_page(result, str(path or "The suite"), suite).encode(errors="replace"))
        typer.echo(f"The page is {html}.", err=as_json)
    if result.verdict in ("reject", fail_on):
        raise typer.Exit(1)

"""`engram memory`: the memory study, and the reference memory with its review."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from engram.cli import memory_run
from engram.errors import InputError

if TYPE_CHECKING:
    from engram.memory.findings import Memory

app = typer.Typer(help="Study what memory does for an agent, or serve and review one.", no_args_is_help=True)
app.command()(memory_run.run)

RepoOption = Annotated[
    Path | None,
    typer.Option("--repo", help="The repository that findings cite. Default: the one you are in."),
]
DatabaseOption = Annotated[
    Path | None, typer.Option("--db", help="The memory's file. Default: .engram/memory.db in the repository.")
]
Numbers = Annotated[
    list[int] | None, typer.Argument(metavar="[ID]...", help="As `engram memory list` shows.")
]
AllPending = Annotated[bool, typer.Option("--all", help="Every pending finding.")]


@app.command()
def serve(
    repo: RepoOption = None,
    db: DatabaseOption = None,
    budget: Annotated[int, typer.Option(min=50, help="The most tokens that one recall returns.")] = 2000,
    unreviewed: Annotated[
        bool, typer.Option("--unreviewed", help="Also recall pending findings, marked as not yet reviewed.")
    ] = False,
) -> None:
    """Serve the reference memory over MCP on stdin and stdout."""
    from engram.memory.server import build_server

    memory = _open(repo, db, create=True)
    build_server(memory, _repository(repo), budget=budget, unreviewed=unreviewed).run()


@app.command("list")
def list_findings(
    status: Literal["pending", "accepted", "rejected", "superseded", "all"] = "pending",
    repo: RepoOption = None,
    db: DatabaseOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON value.")] = False,
) -> None:
    """Show the findings that wait for review, or those of another status."""
    from engram.memory.evidence import Repository
    from engram.memory.recall import describe, is_stale

    code = Repository(_repository(repo))
    findings = [
        (finding, [code.check(evidence) for evidence in finding.evidence])
        for finding in _open(repo, db).findings()
        if status in ("all", finding.status)
    ]
    if as_json:
        typer.echo(json.dumps([found.model_dump() | {"stale": is_stale(now)} for found, now in findings]))
        return
    text = "\n\n".join(describe(*finding) for finding in findings)
    # A model wrote this, and an escape sequence could hide part of it from the reviewer.
    text = "".join(char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text)
    typer.echo(text or ("No findings." if status == "all" else f"No {status} findings."))


@app.command()
def accept(
    numbers: Numbers = None,
    all_pending: AllPending = False,
    repo: RepoOption = None,
    db: DatabaseOption = None,
) -> None:
    """Accept findings: recall returns them, and no longer those that they supersede."""
    _review(_open(repo, db), numbers, all_pending, "accepted")


@app.command()
def reject(
    numbers: Numbers = None,
    all_pending: AllPending = False,
    repo: RepoOption = None,
    db: DatabaseOption = None,
) -> None:
    """Reject findings: they stay on file, and recall never returns them."""
    _review(_open(repo, db), numbers, all_pending, "rejected")


def _review(
    memory: "Memory", numbers: list[int] | None, all_pending: bool, verdict: Literal["accepted", "rejected"]
) -> None:
    if bool(numbers) == all_pending:
        raise InputError("Give either the findings' numbers or --all. `engram memory list` shows them.")
    reviewed = memory.review(numbers or None, verdict)
    typer.echo(
        f"{verdict.capitalize()}: {', '.join(map(str, reviewed))}." if reviewed else "Nothing is pending."
    )


def _repository(given: Path | None) -> Path:
    if given is None:
        here = Path.cwd()
        return next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    if not given.is_dir():
        raise InputError(f"--repo {given} is not a folder.")
    return given


def _open(repo: Path | None, db: Path | None, *, create: bool = False) -> "Memory":
    from engram.memory.findings import Memory

    memory = Memory(db or _repository(repo) / ".engram" / "memory.db")
    if not create and not memory.path.exists():
        raise InputError(
            f"There is no memory at {memory.path}. Name it with --db, or its repository with --repo."
        )
    memory.check()
    return memory

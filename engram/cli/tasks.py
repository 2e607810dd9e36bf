"""engram tasks"""

import asyncio
import json
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.table import Table

from engram.cli.common import JsonOption, SandboxOption, choose_sandbox, console, require_empty
from engram.errors import CheckFailed, InputError

if TYPE_CHECKING:
    from engram.tasks.task import Task

app = typer.Typer(help="List, read, prove, export and start tasks.", no_args_is_help=True)
OneTask = Annotated[str, typer.Argument(metavar="TASK", help="A task's id or folder.")]
ANY_TASKS = "learning, transfer, all, ids or folders."


def _entry(task: "Task") -> dict[str, Any]:
    return {
        "id": task.id,
        **task.spec.model_dump(include={"title", "summary", "domain", "split", "kind", "capabilities"}),
        "stages": len(task.stages),
        "requirements": len(task.requirements),
        "hidden_cases": len(task.hidden_cases),
        "facts": len(task.spec.facts),
        "traps": len(task.spec.traps),
    }


@app.command("list")
def list_tasks(
    which: Annotated[str, typer.Argument(help=ANY_TASKS)] = "all", as_json: JsonOption = False
) -> None:
    """List tasks with their sizes."""
    from engram.tasks.catalogue import select

    entries = [_entry(task) for task in select(which)]
    if as_json:
        print(json.dumps(entries, indent=2))
        return
    table = Table(
        "task", "split", "kind", "stages", "reqs", "cases", "capabilities", box=None, pad_edge=False
    )
    table.columns[0].no_wrap = True
    for entry in entries:
        cells = (str(entry[key]) for key in ("id", "split", "kind", "stages", "requirements", "hidden_cases"))
        table.add_row(*cells, ", ".join(entry["capabilities"]))
    console().print(table)


def _stage_number(task: "Task", stage: int | None) -> int:
    if stage is not None and not 1 <= stage <= len(task.stages):
        raise InputError(f"{task.id} has stages 1 to {len(task.stages)}, and no stage {stage}.")
    return stage or len(task.stages)


@app.command()
def show(
    name: OneTask,
    stage: Annotated[int | None, typer.Option(help="Print this stage's text.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Describe a task, or print one of its stages."""
    from engram.tasks.catalogue import select_one

    task = select_one(name)
    text = task.stages[_stage_number(task, stage) - 1].text if stage is not None else None
    if as_json:
        print(json.dumps(_entry(task) | {"path": str(task.path), "stage_text": text}, indent=2))
    elif text is not None:
        typer.echo(text)
    else:
        spec = task.spec
        typer.echo(
            f"{task.id}: {spec.title}\n{spec.summary}\n\nA {spec.split} task, of the kind `{spec.kind}`."
        )
        typer.echo(f"Capabilities: {', '.join(spec.capabilities) or 'none named'}\nUser: {spec.persona}")
        typer.echo(
            f"Hidden cases: {len(task.hidden_cases)}. Traps: {len(spec.traps)}.\nFolder: {task.path}\n"
        )
        for each in task.stages:
            counts = f"{len(each.requirements)} requirements, {len(each.facts)} private facts"
            typer.echo(f"  {each.stem:<32}{counts}")
        typer.echo(f"\nRead a stage with `engram tasks show {name} --stage 1`.")


@app.command()
def verify(
    which: Annotated[list[str] | None, typer.Argument(help=f"{ANY_TASKS} By default, all.")] = None,
    repeat: Annotated[int, typer.Option(min=1, help="Run the reference and each trap this many times.")] = 1,
    standard: Annotated[
        bool, typer.Option("--standard", help="Hold your task to the suite's sizes.")
    ] = False,
    sandbox: SandboxOption = None,
) -> None:
    """Prove tasks: the reference passes, the starter and the traps fail, and no solution overlaps."""
    from engram.studies.verify.proof import prove_all
    from engram.tasks.catalogue import is_shipped, select

    tasks = select(",".join(which or ["all"]))
    kind = choose_sandbox(sandbox, trusted=all(map(is_shipped, tasks)))

    async def unproven_tasks() -> list[str]:
        unproven = []
        async for proof in prove_all(tasks, kind, repeat, standard):
            used = proof.reference_cpu_seconds
            cost = "" if used is None else f" (the hidden cases take {used:.1f} s of CPU)"
            typer.echo(f"{'FAILED' if proof.problems else 'proven'} {proof.task}{cost}")
            for problem in proof.problems + proof.remarks:
                typer.echo(textwrap.indent(problem, "    ").replace("    ", "  - ", 1))
            if proof.problems:
                unproven.append(proof.task)
        return unproven

    if unproven := asyncio.run(unproven_tasks()):
        raise CheckFailed(f"{len(unproven)} of {len(tasks)} tasks are not proven: {', '.join(unproven)}.")
    typer.echo(f"{len(tasks)} of {len(tasks)} tasks are proven.")


@app.command()
def export(
    name: OneTask,
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="By default, the task's id.")] = None,
    stage: Annotated[int | None, typer.Option(help="Up to this stage. By default, all.")] = None,
    out: Annotated[Path | None, typer.Option(help="The same as DIR.")] = None,
) -> None:
    """Write what a solver may see: the starter, and the text, checks and facts up to a stage.

    Export the next stage into the same folder to go on; the solver's work is kept.
    """
    from engram.tasks import workspace
    from engram.tasks.catalogue import select_one

    task = select_one(name)
    up_to = _stage_number(task, stage)
    folder = out or folder or Path(task.id)
    if not (folder / workspace.stage_path(task.stages[0])).is_file():
        require_empty(folder)
    workspace.export(task, up_to, folder)
    typer.echo(
        f"Stage {up_to} of {len(task.stages)} is in {folder / workspace.stage_path(task.stages[up_to - 1])}."
    )


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Its name becomes the task's id.")],
) -> None:
    """Start a task of your own from a small one that works."""
    from engram.tasks.task import check_task_id
    from engram.tasks.workspace import lay_template

    check_task_id(folder.resolve().name, folder)
    require_empty(folder)
    lay_template(folder)
    typer.echo(f"Made {folder}. Edit it, then prove it with `engram tasks verify {folder}`.")

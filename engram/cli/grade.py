"""engram grade"""

import asyncio
import json
import os
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from engram.cli.common import JsonOption, SandboxOption, choose_sandbox
from engram.errors import InputError, RunStopped


def grade(
    task_name: Annotated[str, typer.Argument(metavar="TASK", help="A task's id or folder.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The program to grade. It is not changed.")],
    only: Annotated[str, typer.Option(help="Run only the cases whose name holds this text.")] = "",
    sandbox: SandboxOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score a program with a task's hidden cases."""
    from engram.files import scratch_folder
    from engram.grading.grader import Grader, GradingFault
    from engram.sandbox.link import SandboxFault
    from engram.tasks.catalogue import is_shipped, select_one
    from engram.tasks.workspace import lay_reference

    task = select_one(task_name)
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name the folder that holds the program.")
    cases = [case for case in task.hidden_cases if only in case.name]
    if not cases:
        raise InputError(f"No hidden case of {task.id} has {only!r} in its name.")
    is_reference = folder.resolve() == task.path / "reference"
    kind = choose_sandbox(sandbox, trusted=is_reference and is_shipped(task))
    with scratch_folder() as scratch:
        if is_reference:
            lay_reference(task, scratch)
        grader = Grader(task, kind, shards=os.cpu_count() or 1)
        try:
            result = asyncio.run(grader.grade(scratch if is_reference else folder, cases))
        except (GradingFault, SandboxFault) as fault:
            raise RunStopped(f"Grading failed, which says nothing about the program: {fault}") from None
    total = len(result.cases)
    if as_json:
        summary = {
            "score": result.score,
            "passed": result.passed,
            "total": total,
            "isolation": grader.isolation,
        }
        print(json.dumps(summary | {"cases": [case.model_dump() for case in result.cases]}, indent=2))
        return
    for case in result.failures:
        typer.echo(f"{case.status.upper()} {case.name}\n{textwrap.indent(case.message, '    ')}\n")
    for capability in sorted({case.capability for case in result.cases}):
        statuses = [case.status for case in result.cases if case.capability == capability]
        typer.echo(f"{capability:<20}{statuses.count('passed'):>4} of {len(statuses)}")
    typer.echo(f"Score {result.score:.3f}: {result.passed} of {total} hidden cases passed.")

"""engram status"""

import json
import shlex
from pathlib import Path
from typing import Annotated

import typer

from engram.cli.common import JsonOption, console


def status(
    folder: Annotated[Path, typer.Argument(metavar="RUN", help="The run's folder.")],
    as_json: JsonOption = False,
) -> None:
    """Show how far a run is, whether or not it is running."""
    from collections import Counter

    from engram.cli import views
    from engram.events import AttemptFailed, AttemptStarted
    from engram.measures.row import read_row
    from engram.store.log import read_events
    from engram.store.nodes import load_nodes
    from engram.store.run import Run
    from engram.store.writer import is_being_written
    from engram.studies.making import awaits_bank, is_rejected, made_arm
    from engram.studies.progress import RunProgress

    run = Run(folder)
    progress = RunProgress(run.manifest)
    failures: dict[str, str] = {}
    for key in run.keys():  # noqa: SIM118 - a method of Run, not of a dict
        for event in read_events(run.log_path(key)):
            progress.watch(key, event)
            if isinstance(event, AttemptFailed):
                failures[key] = event.cause.partition("\n")[0]
            elif isinstance(event, AttemptStarted):
                failures.pop(key, None)
    running = is_being_written(folder)
    if not running:
        progress.nothing_runs()
    rows = [read_row(run, slot) for slot in progress.slots]
    ending = "rejected" if is_rejected(run.manifest) else "finished" if progress.is_complete else "stopped"
    state = "running" if running else ending
    nodes = load_nodes(run)
    if as_json:
        summary = {
            "state": state,
            "trajectories": len(rows),
            "outcomes": Counter(row.outcome for row in rows),
            "tokens": None if progress.calls_without_usage else progress.tokens,
            "cost_usd": None if progress.calls_without_cost else progress.cost_usd,
            "running": [key for key, job in progress.jobs.items() if job.running],
            "failures": failures,
            "nodes": [node.model_dump() for node in nodes],
        }
        if progress.to_judge:
            summary |= {"judged": progress.judged, "unscored": progress.unscored}
        print(json.dumps(summary, indent=2))
        return
    out = console()
    out.print(f"{views.describe(run)}\nIt is {state}: {views.headline(progress)}.", soft_wrap=True)
    if running:
        out.print("", views.running_table(progress))
    views.print_summary(out, rows, progress)
    lines = [f"{key} failed: {cause}" for key, cause in failures.items()]
    lines += [f"Note: {text}" for text in progress.notices.values()]
    for node in nodes:
        where = node.state if running or node.state != "working" else "used"
        lines += [": ".join(filter(None, [f"Node {node.name}, {node.cores} cores", where, node.problem]))]
    if awaits_bank(run.manifest):
        lines += [f"The {made_arm(run.manifest)} bank is not yet made."]
    elif state == "rejected":
        lines += [f"Its bank leaks or is empty. For the details: engram resume {shlex.quote(str(folder))}"]
    if state == "stopped":
        lines += [f"To go on: engram resume {shlex.quote(str(folder))}"]
    out.print(views.printable("\n".join(lines)), soft_wrap=True)

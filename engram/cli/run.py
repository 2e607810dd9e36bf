"""engram run, engram evaluate and engram resume"""

import os
from pathlib import Path
from typing import Annotated

import typer

from engram.cli import options

EVALUATE = """Learn, make a bank, audit and freeze it, test it on the transfer tasks, and report.

The bank is distilled, or written by --evolve. With --bank alone, it goes straight to the audit.
"""


def run(
    context: typer.Context,
    tasks: options.Tasks = None,
    repeats: options.Repeats = None,
    seed: options.Seed = None,
    config: options.Config = None,
    dry_run: options.DryRun = False,
    bank: options.Bank = None,
    placebo: options.Placebo = False,
    preload_skills: options.PreloadSkills = False,
    point_at_skills: options.PointAtSkills = False,
    evolve: options.Evolve = None,
    batch_size: options.BatchSize = None,
    evolve_minutes: options.EvolveMinutes = None,
    waivers: options.Waivers = None,
    agent: options.Agent = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    api_key_env: options.ApiKeyEnv = None,
    user: options.User = None,
    concurrency: options.Concurrency = None,
    max_minutes: options.MaxMinutes = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    max_requests: options.MaxRequests = None,
    sandbox: options.Sandbox = None,
    cluster: options.Cluster = None,
    out: options.Out = None,
) -> None:
    """Have an agent build tasks for a simulated user, and grade what it builds.

    With no model and no agent, it plays the reference solutions, which calibrates the suite.
    """
    given = {name: value for name, value in locals().items() if name not in ("context", "config")}
    from engram.cli.choices import COMPARISON_REPEATS, read_choices
    from engram.cli.starting import start

    if context.info_name == "evaluate":
        start("evaluate", read_choices(config, given, {"repeats": COMPARISON_REPEATS}))
    else:
        start("run", read_choices(config, given))


def resume(
    folder: Annotated[Path, typer.Argument(metavar="RUN", help="The run's folder.")],
    repeats: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Raise the number of repeats.")
    ] = None,
    max_cost: Annotated[float | None, typer.Option(metavar="USD", help="Set a new cap on the cost.")] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Go on on another cluster, or `local`.")
    ] = None,
    despite_changes: Annotated[
        bool,
        typer.Option(
            "--despite-changes",
            help="Go on with the run's own copies of changed tasks and banks, and with a changed agent.",
        ),
    ] = False,
) -> None:
    """Go on with a run that stopped. No finished turn is done again."""
    from engram.cli.driving import drive
    from engram.errors import InputError
    from engram.gateway.keys import read_keys
    from engram.store.run import Run
    from engram.store.writer import writing
    from engram.studies.resuming import prepare_resume

    if max_cost is not None and not 0 < max_cost < float("inf"):
        raise InputError(f"--max-cost takes US dollars above 0, not {max_cost:g}.")
    keys = read_keys(Run(folder).manifest.settings.roles.values(), os.environ)
    with writing(folder) as writer:
        prepare_resume(
            writer, repeats=repeats, max_cost=max_cost, cluster=cluster, despite_changes=despite_changes
        )
        drive(writer, keys)

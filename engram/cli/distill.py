"""engram distill"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engram.cli import options
from engram.errors import InputError

if TYPE_CHECKING:
    from engram.analysis.digest import TrajectoryDigest
    from engram.store.run import Run

_ENDPOINT = ("model", "base_url", "api_key_env", "roles")


def distill(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Runs of learning tasks.")],
    out: Annotated[Path, typer.Option(metavar="BANK", help="A new folder for the bank.")],
    against: Annotated[
        str, typer.Option(metavar="TASKS", help="The tasks that each skill is audited against.")
    ] = "transfer",
    waivers: options.Waivers = None,
    config: options.Config = None,
    model: Annotated[
        str | None, typer.Option(metavar="MODEL", help="The distiller. By default, the first run's model.")
    ] = None,
    base_url: options.BaseUrl = None,
    api_key_env: options.ApiKeyEnv = None,
    concurrency: options.Concurrency = None,
    max_cost: options.MaxCost = None,
) -> None:
    """Have a model write skills from learning trajectories. The work is kept, resumably, in BANK.run."""
    given = {k: v for k, v in locals().items() if k not in ("runs", "out", "against", "config")}
    from engram.analysis.digest import total_spend
    from engram.cli.choices import distiller_of, read_choices
    from engram.cli.common import require_empty, say
    from engram.cli.driving import drive
    from engram.cli.starting import read_waivers
    from engram.cli.views import counted
    from engram.gateway.keys import read_keys
    from engram.settings import Settings
    from engram.store.run import Run
    from engram.studies.creation import check_prices, new_manifest, new_run, task_entry
    from engram.studies.experience import store_experience
    from engram.studies.making import Making
    from engram.tasks.catalogue import select

    sources = [Run(path) for path in {path.resolve(): path for path in runs}.values()]
    trajectories = _learning_trajectories(sources)
    require_empty(out)
    choices = read_choices(config, given | {"agent": "reference", "user": "scripted"}, own_keys=_ENDPOINT)
    named, roles = choices.own, sources[0].manifest.settings.roles
    if model is None and isinstance(named.get("roles"), dict) and "distiller" in named["roles"]:
        named = {"roles": named["roles"]} | {key: given[key] for key in _ENDPOINT if given.get(key)}
    endpoint = distiller_of(named, roles.get("distiller") or roles.get("agent"))
    limits = choices.settings.model_dump(include={"concurrency", "max_cost", "max_requests"})
    settings = Settings(tasks="", agent="builtin", roles={"distiller": endpoint}, sandbox="none", **limits)
    keys = read_keys([endpoint], os.environ)
    check_prices(settings)
    protected, reasons = select(against), read_waivers(choices.waivers)
    where = f" at {endpoint.base_url}" if endpoint.base_url else ""
    with new_run(Path(f"{os.path.abspath(out) if out.name in ('', '..') else out}.run")) as writer:
        say(f"{endpoint.model}{where} reads {counted(len(trajectories), 'trajectory', 'trajectories')}.")
        making = Making(
            protected=[task_entry(task, writer.objects) for task in protected],
            waivers=reasons,
            sources={
                name: store_experience(run, each.slot, writer.objects)
                for name, (run, each) in trajectories.items()
            },
            sources_cost_usd=total_spend([each for _, each in trajectories.values()]),
            out=str(out.resolve()),
        )
        manifest = new_manifest("distill", settings, [])
        writer.save_manifest(manifest.model_copy(update={"study_settings": making.model_dump(mode="json")}))
        drive(writer, keys)


def _learning_trajectories(runs: list["Run"]) -> dict[str, tuple["Run", "TrajectoryDigest"]]:
    """By the names that skills will cite."""
    from engram.analysis.digest import digest_run
    from engram.cli.common import say
    from engram.measures.row import UNMEASURED

    found: dict[str, tuple[Run, TrajectoryDigest]] = {}
    for number, run in enumerate(runs, 1):
        manifest = run.manifest
        started = {key.split("/")[1] for key in run.keys() if key.startswith("trajectory/")}  # noqa: SIM118
        if manifest.study not in ("run", "evaluate"):
            raise InputError(f"{run.path} is a {manifest.study} run. Name a run of learning tasks.")
        if seen := [task.id for task in manifest.tasks if task.split == "transfer" and task.id in started]:
            raise InputError(
                f"{run.path} is a transfer run: it played {seen[0]}. A bank made from it could not be tested "
                "on unseen work. Name a run of learning tasks."
            )
        if manifest.is_calibration:
            raise InputError(f"{run.path} is a calibration: no model worked in it, so it teaches nothing.")
        played = [each for each in digest_run(run).trajectories if each.slot.task in started]
        finished = [each for each in played if each.row.outcome not in UNMEASURED]
        if not finished:
            raise InputError(f"{run.path} has no finished trajectory. Go on with `engram resume {run.path}`.")
        if len(finished) < len(played):
            say(f"{run.path}: {len(played) - len(finished)} unfinished, and left out.")
        name = run.path.resolve().name.replace(",", "")
        if any(source.startswith(f"{name}/") for source in found):
            name += f"-{number}"
        found |= {"/".join([name, *map(str, each.slot)]): (run, each) for each in finished}
    return found

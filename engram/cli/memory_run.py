"""engram memory run"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engram.cli import options
from engram.errors import InputError, explain
from engram.events import Record

if TYPE_CHECKING:
    from engram.settings import Settings


def _option(help: str, metavar: str, panel: str = options.WHAT) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel=panel, show_default=False)


class StudyOptions(Record):
    """Those that this command has beside the settings of any run."""

    repo: Path | None = None
    prompts: Path | None = None
    arms: str | list[str] | None = None
    memory: str | list[str] = ""
    judge: str | None = None


def run(
    repo: Annotated[Path | None, _option("Your repository. By default, FastAPI 0.118.3.", "DIR")] = None,
    prompts: Annotated[Path | None, _option("Your series: a folder with prompts.yaml.", "DIR")] = None,
    arms: Annotated[
        str | None, _option("Some of none, notes, preloaded and on-demand. By default, all.", "ARMS")
    ] = None,
    memory: Annotated[
        list[str] | None, _option("An MCP memory server, as an arm. Repeatable.", "NAME=CONFIG")
    ] = None,
    repeats: Annotated[int | None, _option("Of the whole series. From 3, they are the unit.", "N")] = None,
    seed: options.Seed = None,
    config: options.Config = None,
    agent: options.Agent = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    api_key_env: options.ApiKeyEnv = None,
    judge: Annotated[str | None, _option("By default, the agent's model.", "MODEL", options.WHO)] = None,
    concurrency: options.Concurrency = None,
    max_minutes: options.MaxMinutes = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    max_requests: options.MaxRequests = None,
    sandbox: options.Sandbox = None,
    cluster: options.Cluster = None,
    out: options.Out = None,
) -> None:
    """Put one series of prompts to an agent with each kind of memory, and judge its work blind.

    With no model, it calibrates the series: each reference patch must pass hidden tests that fail without it.
    """
    given = {name: value for name, value in locals().items() if name != "config"}
    import asyncio

    from engram.cli.driving import check_before_start, drive
    from engram.studies.creation import check_free, default_folder, new_run
    from engram.studies.memory.arms import choose_arms, read_servers
    from engram.studies.memory.downloads import install_packages
    from engram.studies.memory.equipment import try_server
    from engram.studies.memory.plan import check_mounts, hidden_sources, plan_run
    from engram.studies.memory.series import SHIPPED_SERIES, Series

    settings, own, out = _read_choices(config, given)
    if own.repo and not own.prompts:
        raise InputError("--repo needs --prompts, since the shipped prompts are about FastAPI.")
    series = Series(own.prompts or SHIPPED_SERIES)
    series.check_whole()
    servers = read_servers(list(own.memory))
    chosen = choose_arms(",".join(own.arms) if isinstance(own.arms, list) else own.arms, list(servers))
    folder = out or default_folder()
    check_free(folder)
    check_mounts(servers, series, folder)
    trusted = settings.agent == "reference" and own.prompts is None and not servers
    settings, keys = check_before_start(settings, trusted=trusted)
    for name, server in servers.items():
        asyncio.run(try_server(name, server, settings, hidden_sources(series)))
    with new_run(folder) as writer:
        manifest = plan_run(writer.objects, settings, series, own.repo, chosen, servers)
        if series.requirements:
            install_packages(series.requirements)
        writer.save_manifest(manifest)
        drive(writer, keys)
    if manifest.is_calibration:
        typer.echo("Each reference patch passes its hidden tests, which fail without it.")


def _read_choices(config: Path | None, given: dict[str, Any]) -> tuple["Settings", StudyOptions, Path | None]:
    from pydantic import ValidationError

    from engram.cli.choices import read_choices

    choices = read_choices(config, given | {"user": "scripted"}, own_keys=StudyOptions.model_fields)
    settings = choices.settings
    foreign = {"tasks", "placebo", "preload_skills", "point_at_skills", "evolve"} & settings.model_fields_set
    if foreign := foreign | {n for n, on in (("bank", choices.banks), ("dry_run", choices.dry_run)) if on}:
        raise InputError(f"{config}: {min(foreign)} has no meaning in a memory study.")
    try:
        own = StudyOptions.model_validate(choices.own)
    except ValidationError as error:
        raise InputError(f"{config}: {explain(error)}. docs/memory.md lists the keys.") from None

    def located(key: str, path: str | Path) -> Path:
        """A path in a config file starts from the file's folder."""
        return (config.parent if config and not given[key] else Path()) / Path(path).expanduser()

    words = own.memory if isinstance(own.memory, list) else [own.memory] if own.memory else []
    parts = [word.partition("=") for word in words]
    update = {
        "repo": own.repo and located("repo", own.repo),
        "prompts": own.prompts and located("prompts", own.prompts),
        "memory": [name + sign + (file and str(located("memory", file))) for name, sign, file in parts],
    }
    access = {key: given[key] for key in ("base_url", "api_key_env") if given[key]}
    return _with_judge(settings, own.judge, access), own.model_copy(update=update), choices.out


def _with_judge(settings: "Settings", model: str | None, access: dict[str, str]) -> "Settings":
    from engram.cli.choices import endpoint_like

    roles = {role: settings.roles[role] for role in ("agent", "judge") if role in settings.roles}
    judge = roles.get("judge") or roles.get("agent")
    if settings.agent == "reference":
        if model is not None:
            raise InputError("--judge has nothing to judge in a calibration. Add --model.")
        return settings.model_copy(update={"roles": {}})
    if model is not None:
        judge = endpoint_like(judge.model_dump() if judge else access, model, "--judge")
    if judge is None:
        raise InputError("The study needs a judge. Add --judge openai:NAME or anthropic:NAME.")
    return settings.model_copy(update={"roles": roles | {"judge": judge}})

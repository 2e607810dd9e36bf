"""From a config file and the command line to a run's settings."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from engram.agents.registry import NEED_NO_MODEL, agent_class
from engram.errors import InputError, explain
from engram.events import Record, Role
from engram.files import read_toml
from engram.settings import Endpoint, PositiveFloat, Settings

COMPARISON_REPEATS = 3
VERBATIM_TABLES = ("parameters", "agent_options")  # their keys belong to providers and agents
WORDS = ("agent", "sandbox")
ABOUT_ONE_MODEL = ("price", "context_window", "max_output_tokens", "parameters")


class Shorthands(Record):
    """The options that are not settings themselves."""

    model: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    user: str | None = None
    bank: list[str] = Field(default_factory=list)
    roles: dict[Role, dict[str, Any]] = Field(default_factory=dict)
    out: Path | None = None
    dry_run: bool = False
    waivers: Path | None = None
    evolve_minutes: PositiveFloat = 60


@dataclass(frozen=True)
class Choices:
    settings: Settings
    banks: list[str]  # each is [NAME=]DIR
    out: Path | None
    dry_run: bool
    waivers: Path | None
    evolve_minutes: float
    own: dict[str, Any] = field(default_factory=dict)  # the values of `own_keys`, unchecked


def read_choices(
    config: Path | None,
    given: Mapping[str, Any],
    defaults: Mapping[str, Any] | None = None,
    own_keys: Collection[str] = (),
) -> Choices:
    """The command line wins over the file. In `given`, None and False mean that an option was not given."""
    stored = _read_config(config) if config else {}
    options = {
        name: value
        for name, value in given.items()
        if value is not None and value is not False and value != []
    }
    values = {**(defaults or {}), **stored, **options}
    own = {key: values.pop(key) for key in own_keys if key in values}
    values |= {name: values[name].strip().lower() for name in WORDS if isinstance(values.get(name), str)}
    try:
        short = Shorthands.model_validate({k: values.pop(k) for k in Shorthands.model_fields if k in values})
        if short.bank or values.get("placebo") or values.get("evolve"):
            values.setdefault("repeats", COMPARISON_REPEATS)
        roles = _roles(short)
        values.setdefault("agent", "builtin" if "agent" in roles else "reference")
        settings = Settings.model_validate(values | {"roles": roles})
    except ValidationError as error:
        problem = explain(error)
        place = problem.partition(":")[0]
        if place in options or config is None:
            raise InputError(
                f"--{place.rpartition('.')[2].replace('_', '-')}{problem.removeprefix(place)}."
            ) from None
        raise InputError(f"{config}: {problem}. docs/runs.md lists the keys.") from None
    if settings.cluster is None and "RAY_JOB_CONFIG_JSON_ENV_VAR" in os.environ:  # under `ray job submit`
        settings = settings.model_copy(update={"cluster": "auto"})
    settings = _fit_to_agent(settings)
    if prepare := getattr(agent_class(settings.agent), "prepare", None):
        settings = prepare(settings, config.parent if config else Path())
    return Choices(settings, short.bank, short.out, short.dry_run, short.waivers, short.evolve_minutes, own)


def _fit_to_agent(settings: Settings) -> Settings:
    agent_class(settings.agent)
    if settings.agent in NEED_NO_MODEL:
        roles = {role: endpoint for role, endpoint in settings.roles.items() if role != "agent"}
        return settings.model_copy(update={"roles": roles})
    if settings.agent == "builtin" and "agent" not in settings.roles:
        raise InputError("The builtin agent needs a model. Add --model openai:NAME or anthropic:NAME.")
    return settings


def _roles(short: Shorthands) -> dict[Role, dict[str, Any]]:
    roles = dict(short.roles)
    access = short.model_dump(include={"base_url", "api_key_env"}, exclude_none=True)
    if short.model is not None:
        _check_model(short.model, "--model")
        roles["agent"] = _with_model(roles.get("agent", {}), short.model)
    if "agent" in roles:
        roles["agent"] = roles["agent"] | access
    if short.user is not None and short.user.strip().lower() == "scripted":
        roles.pop("user", None)
    elif short.user is not None:
        _check_model(short.user, "--user", "or `scripted`")
        roles["user"] = _with_model(roles.get("user") or roles.get("agent") or access, short.user)
    elif "agent" in roles:
        roles.setdefault("user", roles["agent"])
    if access and "agent" not in roles and "user" not in roles:
        raise InputError(f"--{min(access).replace('_', '-')} needs a model. Add --model openai:NAME.")
    return roles


def endpoint_like(endpoint: dict[str, Any], model: str, option: str) -> Endpoint:
    """For a role whose option names another model than the endpoint that it would have had."""
    _check_model(model, option)
    return Endpoint.model_validate(_with_model(endpoint, model))


def distiller_of(named: Mapping[str, Any], otherwise: Endpoint | None) -> Endpoint:
    """From the options and the config's roles. A model that is named anew takes nothing from `otherwise`."""
    try:
        short = Shorthands.model_validate(named)
        endpoint = short.roles.get("distiller") or short.roles.get("agent") or {}
        if short.model is not None:
            _check_model(short.model, "--model")
            endpoint = _with_model(endpoint, short.model)
        if not (endpoint := endpoint or (otherwise.model_dump() if otherwise else {})):
            raise InputError("The distiller needs a model. Add --model openai:NAME or anthropic:NAME.")
        access = short.model_dump(include={"base_url", "api_key_env"}, exclude_none=True)
        return Endpoint.model_validate(endpoint | access)
    except ValidationError as error:
        raise InputError(f"The distiller's endpoint: {explain(error)}.") from None


def _check_model(model: str, option: str, otherwise: str = "") -> None:
    try:
        Endpoint(model=model)
    except ValidationError:
        raise InputError(
            f"{option} takes openai:NAME or anthropic:NAME{otherwise and ', '}{otherwise}, not {model!r}."
        ) from None


def _with_model(endpoint: dict[str, Any], model: str) -> dict[str, Any]:
    """Another model keeps the server and the key of its own provider alone, and never a price."""
    before = str(endpoint.get("model", model))
    if before.partition(":")[0] != model.partition(":")[0]:
        return {"model": model}
    kept = {key: value for key, value in endpoint.items() if before == model or key not in ABOUT_ONE_MODEL}
    return kept | {"model": model}


def _read_config(path: Path) -> dict[str, Any]:
    values = _with_plain_keys(read_toml(path), path, depth=3)
    if "banks" in values:
        raise InputError(f'{path}: banks: unknown key. Write `bank = ["NAME=DIR"]`.')
    if isinstance(values.get("bank"), str):
        values["bank"] = [values["bank"]]
    if isinstance(values.get("tasks"), list):
        values["tasks"] = ",".join(map(str, values["tasks"]))
    if isinstance(values.get("tasks"), str):
        values["tasks"] = ",".join(_beside(path, word.strip()) for word in values["tasks"].split(","))
    if isinstance(values.get("bank"), list):
        parts = [str(bank).rpartition("=") for bank in values["bank"]]
        values["bank"] = [name + sign + _beside(path, folder) for name, sign, folder in parts]
    for key in ("out", "waivers"):
        if isinstance(values.get(key), str):
            values[key] = path.parent / Path(values[key]).expanduser()
    return values


def _beside(config: Path, word: str) -> str:
    """A path in a config file starts from the file's folder."""
    is_a_split = word.lower() in ("learning", "transfer", "all")
    return str(config.parent / word) if word and not is_a_split and (config.parent / word).is_dir() else word


def _with_plain_keys(table: dict[str, Any], path: Path, depth: int) -> dict[str, Any]:
    """`Max-Cost` is `max_cost`."""
    plain: dict[str, Any] = {}
    for key, value in table.items():
        name = key.strip().lower().replace("-", "_")
        if name in plain:
            raise InputError(f"{path}: {name} is there twice.")
        descend = isinstance(value, dict) and depth and name not in VERBATIM_TABLES
        plain[name] = _with_plain_keys(value, path, depth - 1) if descend else value
    return plain

"""Checks on what a run asks of an agent, made before it starts."""

from collections.abc import Mapping
from typing import TypeVar

from pydantic import JsonValue, ValidationError

from engram.errors import InputError, explain
from engram.events import Record
from engram.settings import Settings

Options = TypeVar("Options", bound=Record)


def read_options(kind: type[Options], given: Mapping[str, JsonValue], agent: str) -> Options:
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        known = ", ".join(kind.model_fields) or "none"
        raise InputError(f"agent_options: {explain(error)}. The {agent} agent takes {known}.") from None


def require_model(settings: Settings, provider: str, protocol: str) -> None:
    endpoint = settings.roles.get("agent")
    if endpoint is None:
        raise InputError(
            f"The {settings.agent} agent needs a model and its API key: a subscription's sign-in does not "
            f"work. Add --model {provider}:NAME."
        )
    if endpoint.provider != provider:
        raise InputError(
            f"The {settings.agent} agent speaks {protocol}, so it cannot use {endpoint.model}. Use --model "
            f"{provider}:NAME, with --base-url for another server that speaks it."
        )

"""The builtin agent's `agent_options`."""

from collections.abc import Mapping

from pydantic import Field, JsonValue

from engram.agents import options
from engram.events import Record


class Options(Record):
    command_timeout_seconds: float = Field(default=120, gt=0, allow_inf_nan=False)
    output_limit: int = Field(default=16_000, ge=200, le=1_000_000)  # characters of one tool's output
    compact_at: float = Field(default=0.8, gt=0, le=1)  # as a share of the context window


def read_options(given: Mapping[str, JsonValue]) -> Options:
    return options.read_options(Options, given, "builtin")

"""Agents by name. A package adds its own under the entry point group `engram.agents`."""

import pkgutil
from functools import cache
from importlib.metadata import entry_points
from typing import cast

from engram.agents.protocol import Agent
from engram.errors import InputError

SHIPPED = {
    "builtin": "engram.agents.builtin:BuiltinAgent",
    "reference": "engram.agents.reference:ReferenceAgent",
    "codex": "engram.agents.codex:CodexAgent",
    "claude-code": "engram.agents.claude_code:ClaudeCodeAgent",
    "command": "engram.agents.command:CommandAgent",
    "manual": "engram.agents.manual:ManualAgent",
}
NEED_NO_MODEL = ("reference", "manual")


def agent_names() -> dict[str, str]:
    return {entry.name: entry.value for entry in entry_points(group="engram.agents")} | SHIPPED


@cache
def agent_class(name: str) -> type[Agent]:
    known = agent_names()
    if name not in known:
        raise InputError(f"There is no agent called {name!r}. Choose from {', '.join(sorted(known))}.")
    try:
        return cast(type[Agent], pkgutil.resolve_name(known[name]))
    except (ImportError, AttributeError) as error:
        raise InputError(f"The agent {name} ({known[name]}) cannot be loaded: {error}.") from None

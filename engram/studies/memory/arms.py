"""The arms of a memory study: four of our own, and any MCP memory server that a file describes."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError

from engram.errors import InputError, explain
from engram.events import Record
from engram.files import read_text, read_toml
from engram.store.keys import LEARNING_ARM
from engram.tasks.spec import NAME_PATTERN

NONE, NOTES, PRELOADED, ON_DEMAND = "none", "notes", "preloaded", "on-demand"
# As the judge is told of them when it guesses, in the order of the report.
OWN_ARMS = {
    NONE: "It had nothing from earlier requests but the repository.",
    NOTES: "It kept a file of notes from one request to the next.",
    PRELOADED: "It was given earlier findings before it started.",
    ON_DEMAND: "It could search earlier findings with a tool.",
}
SERVER_FORMAT = 1


class MemoryServer(Record):
    """The keys are those of an `mcpServers` entry, and three more."""

    format: int = Field(default=SERVER_FORMAT, ge=1, le=SERVER_FORMAT)
    type: Literal["stdio"] = "stdio"
    command: str = Field(min_length=1)
    args: list[str] = Field(default_factory=list)
    env: dict[str, str] = Field(default_factory=dict)
    mounts: list[str] = Field(default_factory=list)  # what it needs of this machine, read-only
    instructions: str = (
        "You have tools for a memory that lasts from one request to the next. Consult it before you "
        "explore, and before you reply, store what would save a later request some work."
    )
    review: list[str] = Field(default_factory=list)  # a command that accepts all that is pending


def read_servers(given: Sequence[str]) -> dict[str, MemoryServer]:
    """From each NAME=CONFIG."""
    servers: dict[str, MemoryServer] = {}
    for word in given:
        name, _, config = (part.strip() for part in word.partition("="))
        if not config or not re.fullmatch(NAME_PATTERN, name):
            raise InputError(
                f"--memory takes NAME=CONFIG, with a name of letters, digits and dashes, not {word!r}."
            )
        if name.lower() in {*OWN_ARMS, LEARNING_ARM, *map(str.lower, servers)}:
            raise InputError(f"--memory {word}: the name {name} is taken. Choose another.")
        servers[name] = _read_server(Path(config).expanduser())
    return servers


def choose_arms(given: str | None, servers: Sequence[str]) -> list[str]:
    asked = set(OWN_ARMS) if given is None else set(given.lower().replace(",", " ").split())
    if unknown := asked - {*OWN_ARMS, *map(str.lower, servers)}:
        raise InputError(f"--arms: there is no arm {min(unknown)}. Choose from {', '.join(OWN_ARMS)}.")
    if arms := [*(arm for arm in OWN_ARMS if arm in asked), *servers]:
        return arms
    raise InputError(f"--arms names no arm. Choose from {', '.join(OWN_ARMS)}.")


def conditions(arms: Sequence[str]) -> dict[str, str]:
    """Each arm in words that hold no name of a user's."""
    others = [arm for arm in arms if arm not in OWN_ARMS]
    return {
        arm: OWN_ARMS.get(arm) or f"It had the tools of outside memory system {others.index(arm) + 1}."
        for arm in arms
    }


def _read_server(path: Path) -> MemoryServer:
    try:
        server = MemoryServer.model_validate(_read_entry(path))
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}. docs/memory.md lists the keys.") from None
    folder = path.resolve().parent
    mounts = [(folder / Path(mount).expanduser()).resolve() for mount in server.mounts]
    for mount in mounts:
        if not mount.exists():
            raise InputError(f"{path}: mounts: there is no {mount}.")

    def located(word: str) -> str:
        """The server starts in the workspace, and its paths start from the file's folder."""
        is_path = word.startswith(("./", "../", "~/"))
        return os.path.normpath(folder / Path(word).expanduser()) if is_path else word

    update = {
        "command": located(server.command),
        "args": list(map(located, server.args)),
        "review": list(map(located, server.review)),
        "mounts": list(map(str, mounts)),
    }
    return server.model_copy(update=update)


def _read_entry(path: Path) -> Any:
    if path.suffix.lower() != ".json":
        entry: Any = read_toml(path)
    else:
        try:
            entry = json.loads(read_text(path))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not valid JSON: {error}.") from None
    # As Claude Code and Codex keep them.
    for wrapper in ("mcpServers", "mcp_servers"):
        if isinstance(entry, dict) and isinstance(listed := entry.get(wrapper), dict):
            if len(listed) != 1:
                raise InputError(f"{path} lists {len(listed)} servers, and an arm has one.")
            return next(iter(listed.values()))
    return entry

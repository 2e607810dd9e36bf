"""What a machine needs for a run. The driver checks itself, and then every node."""

import platform
import shutil
import zoneinfo
from importlib.metadata import version
from pathlib import Path

from pydantic import JsonValue

from engram.agents.registry import agent_class
from engram.errors import InputError
from engram.events import Record
from engram.files import files_in
from engram.sandbox.probe import sandbox_problem
from engram.settings import Settings
from engram.shipped_data import PACKAGE, shipped
from engram.store.objects import digest, hash_folder


class Requirements(Record):
    settings: Settings
    toolchains: list[str]


def versions_here(settings: Settings) -> dict[str, str]:
    return {
        "engram": version("engram-eval"),
        "python": platform.python_version(),
        "ray": version("ray"),
        "agent": agent_class(settings.agent).locate(settings.agent_options).version,
        "simulated_users": hash_folder(shipped("simulated_users"))[:12],
    }


def node_versions(settings: Settings) -> dict[str, str]:
    """Two checkouts can share a version number, so the nodes of a cluster compare their source too."""
    sources = [name for name in files_in(PACKAGE) if name.endswith(".py") and not name.startswith("shipped/")]
    source = digest(b"".join((PACKAGE / name).read_bytes() for name in sources))
    return versions_here(settings) | {"Engram's source": source[:12]}


async def check_node(params: JsonValue) -> dict[str, str]:
    needed = Requirements.model_validate(params)
    if needed.settings.sandbox == "bwrap" and (problem := await sandbox_problem()):
        raise InputError(f"{problem}.")
    if shutil.which("git") is None:
        raise InputError("git is not installed. Install it with `sudo apt-get install git`.")
    if not any((Path(folder) / "UTC").exists() for folder in zoneinfo.TZPATH):
        # Programs in the sandbox would fail their cases on time zones, through no fault of their own.
        raise InputError("the time zone data is missing. Install it with `sudo apt-get install tzdata`.")
    for folder in needed.toolchains:
        if not Path(folder).expanduser().exists():
            raise InputError(f"a task needs the toolchain {folder}, which is not there.")
    return node_versions(needed.settings)

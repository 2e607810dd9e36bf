"""What agents and trajectories need of a sandbox."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from engram.events import Interval

WORKSPACE = "/workspace"
HOME = "/home/agent"


@dataclass(frozen=True)
class Mount:
    source: Path
    target: str
    writable: bool = False


@dataclass(frozen=True)
class Finished:
    exit_code: int  # negative for a signal
    output: str  # stdout and stderr together; past the limit, its head and tail
    ended_by: str | None = None  # the limit that ended it, in words: time, memory, processes


@dataclass(frozen=True)
class Load:
    """What the sandbox's processes have used since it started."""

    cpu_seconds: float
    queued: list[Interval]


class Process(Protocol):
    stdin: asyncio.StreamWriter
    stdout: asyncio.StreamReader
    stderr: asyncio.StreamReader

    async def wait(self) -> int: ...


class Sandbox(Protocol):
    @property
    def gateway_url(self) -> str:
        """The agent's route as programs inside reach it: http://127.0.0.1:PORT."""

    def inside(self, target: str) -> str:
        """The path by which programs reach a mounted path. It differs only with no sandbox."""

    async def run(
        self,
        argv: Sequence[str],
        *,
        timeout: float,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        output_limit: int = 30_000,
    ) -> Finished:
        """Run in the workspace. On a timeout or a cancellation, all its descendants end too."""

    def start(
        self, argv: Sequence[str], *, env: Mapping[str, str] | None = None
    ) -> AbstractAsyncContextManager[Process]:
        """A long-lived program with pipes. It ends with the context, and its descendants too."""

    async def load(self) -> Load: ...

"""What a study gives the runner, and what the runner gives a job."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from pydantic import JsonValue

from engram.events import Checkpoint, Event, JobFinished

if TYPE_CHECKING:
    from engram.gateway.server import Gateway

TEST_RUNS_AT_ONCE = 3  # more than one, so that a submission that hangs holds up no other


@dataclass(frozen=True)
class Job:
    key: str  # the same in every resume; also the path of its log
    function: str  # "module:name" of an `async def (context: JobContext) -> JobFinished`
    params: JsonValue = None  # folders go in here as content hashes
    needs: Sequence[str] = ()  # the keys of jobs that must have finished
    group: str | None = None  # the jobs of a group start together, in their order, on one node
    spends: bool = True  # it counts towards the concurrency, and waits when the cost cap is reached


@dataclass(frozen=True)
class NodeCheck:
    """Run on each node before it gets work."""

    function: str  # "module:name" of an `async def (params) -> dict[str, str]`; InputError names a lack
    params: JsonValue = None
    versions: Mapping[str, str] = field(default_factory=dict)  # what it must return


class Paused(BaseException):
    """The run is stopping, and this job has nothing unsaved. Like a cancellation, it is not a failure."""


class JobContext(Protocol):
    params: JsonValue
    needs: Mapping[str, JobFinished]
    restored: Checkpoint | None  # the last checkpoint of an earlier attempt
    saved: Checkpoint | None  # the last checkpoint of any attempt, this one included
    scratch: Path  # empty at first, short enough for sockets, and removed afterwards
    gateway: "Gateway"
    cores: asyncio.Semaphore  # held while running tests, so that they do not crowd the node

    @property
    def pausing(self) -> bool:
        """The next checkpoint is wanted soon, and will raise Paused."""

    def emit(self, event: Event) -> None: ...

    async def shared(self, folder: str) -> Path:
        """The node's one copy of a stored folder. It must not be changed."""

    async def restore(self, folder: str, target: Path) -> None: ...

    async def store(self, folder: Path, *, skip: Collection[str] = ()) -> str:
        """Save a folder in the run. Past the size limit its largest files are left out, with a notice."""

    async def checkpoint(
        self, state: JsonValue, folders: Mapping[str, Path], events: Sequence[Event] = ()
    ) -> None:
        """Returns once it is on the run's disk. `events` are logged with it, or not at all."""

"""What passes between the driver and a worker. Workers never touch the run's folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from engram.events import Checkpoint, JobFinished
from engram.runner.job import Job

BATCH_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Assignment:
    job: Job
    attempt: int
    restored: Checkpoint | None
    needs: Mapping[str, JobFinished]


@dataclass(frozen=True)
class Log:
    key: str
    attempt: int
    lines: list[bytes]


@dataclass(frozen=True)
class Sync:
    """Answered when the job's log so far is on disk."""

    key: str


@dataclass(frozen=True)
class Put:
    objects: dict[str, bytes]


@dataclass(frozen=True)
class Get:
    """Answered with as many of the objects as fit one batch."""

    hashes: list[str]


@dataclass(frozen=True)
class TakeSlot:
    """Answered when a model request may start. The slot is held until it is freed."""

    slot: int


@dataclass(frozen=True)
class FreeSlot:
    slot: int


@dataclass(frozen=True)
class Ended:
    """failed: try again. lost: its worker was, so try again more patiently.

    hopeless: another try would fail too. stopped: so would every other job.
    """

    key: str
    attempt: int
    how: Literal["finished", "paused", "failed", "lost", "hopeless", "stopped"]
    cause: str = ""


Message = Log | Sync | Put | Get | TakeSlot | FreeSlot | Ended
Letter = tuple[int | None, Message]  # with the number under which an answer is awaited

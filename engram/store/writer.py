"""The one writer of a run."""

import contextlib
import fcntl
import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from engram.errors import InputError
from engram.events import (
    AttemptStarted,
    Checkpoint,
    Event,
    JobFinished,
    ModelCall,
    dump_event,
    parse_event,
)
from engram.files import write_atomically
from engram.store.log import read_events
from engram.store.manifest import Manifest
from engram.store.objects import Objects
from engram.store.run import Run

Watcher = Callable[[str, Event], None]


class StaleAttempt(Exception):
    """The job has finished, or has moved on to a later attempt."""


@dataclass
class JobState:
    attempt: int = 0
    node: str | None = None
    checkpoint: Checkpoint | None = None
    finished: JobFinished | None = None


class Writer:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.objects = Objects(run.path / "objects", durable=True)
        self.jobs: defaultdict[str, JobState] = defaultdict(JobState)
        self.spent_usd = 0.0  # lost work included
        self.watchers: list[Watcher] = []

    def replay(self) -> None:
        """Learn what the logs hold, and cut off a line that a crash tore."""
        for key in self.run.keys():  # noqa: SIM118 - a method of Run, not of a dict
            path = self.run.log_path(key)
            whole = path.read_bytes().rfind(b"\n") + 1
            if whole < path.stat().st_size:
                os.truncate(path, whole)
            for event in read_events(path):
                self._learn(key, event)

    def _learn(self, key: str, event: Event) -> None:
        job = self.jobs[key]
        if isinstance(event, AttemptStarted):
            job.attempt, job.node = event.attempt, event.node
        elif isinstance(event, Checkpoint):
            job.checkpoint = event
        elif isinstance(event, JobFinished):
            job.finished = event
        elif isinstance(event, ModelCall):
            self.spent_usd += event.cost_usd or 0
        for watcher in self.watchers:
            watcher(key, event)

    def begin(self, key: str, node: str) -> int:
        """From here on, the events of earlier attempts are refused."""
        attempt = self.jobs[key].attempt + 1
        self.run.log_path(key).parent.mkdir(parents=True, exist_ok=True)
        self._write(key, [dump_event(AttemptStarted(node=node), attempt)])
        return attempt

    def append(self, key: str, attempt: int, lines: Sequence[bytes]) -> None:
        if attempt != self.jobs[key].attempt or self.jobs[key].finished:
            raise StaleAttempt(f"{key}, attempt {attempt}")
        self._write(key, lines)

    def _write(self, key: str, lines: Sequence[bytes]) -> None:
        events = [parse_event(line) for line in lines]
        path = self.run.log_path(key)
        with path.open("ab", buffering=0) as log:
            start, unwritten = log.tell(), memoryview(b"".join(lines))
            try:
                while unwritten:
                    unwritten = unwritten[log.write(unwritten) :]
            except OSError as error:
                log.truncate(start)
                raise OSError(error.errno, error.strerror, str(path)) from None
        for event in events:
            self._learn(key, event)

    def sync(self, key: str) -> None:
        """Make the log so far outlast a power cut."""
        with self.run.log_path(key).open("rb") as log:
            os.fsync(log.fileno())

    def save_manifest(self, manifest: Manifest) -> None:
        """Each version is sealed first, so that a later edit by hand can be told and named."""
        text = manifest.model_dump_json(indent=2).encode() + b"\n"
        seals = [*self._seals(), self.objects.put(text)]
        write_atomically(self.run.path / "seals.json", json.dumps(seals).encode())
        write_atomically(self.run.manifest_path, text)
        self.run.manifest = manifest

    def _seals(self) -> list[str]:
        path = self.run.path / "seals.json"
        return list(json.loads(path.read_bytes())) if path.exists() else []

    def sealed_manifests(self) -> list[Manifest]:
        return [Manifest.model_validate_json(self.objects.get(seal)) for seal in self._seals()]


@contextlib.contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The kernel holds the lock, so it goes when its holder dies."""
    with (path / "lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{path} is running now. `engram status` shows how far it is.") from None
        yield Writer(Run(path))


def is_being_written(path: Path) -> bool:
    try:
        with (path / "lock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False

"""A job's append-only log: one event a line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from engram.errors import InputError
from engram.events import AttemptFailed, AttemptStarted, Checkpoint, Event, JobFinished, parse_event


def read_events(path: Path) -> Iterator[Event]:
    """A last line with no newline was torn by a crash or is being written, and is left out."""
    if not path.exists():
        return
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if not line.endswith(b"\n"):
                return
            try:
                yield parse_event(line)
            except ValidationError:
                raise InputError(
                    f"{path}, line {number}: not an event. The log was edited or damaged; "
                    "restore it from a copy."
                ) from None


@dataclass
class History:
    """A job's events, parted into the work that stands and the work that a crash lost."""

    kept: list[Event] = field(default_factory=list)
    lost: list[Event] = field(default_factory=list)  # spend, but in no measure
    attempt: int = 0
    checkpoint: Checkpoint | None = None
    finished: JobFinished | None = None
    failure: AttemptFailed | None = None  # of the latest attempt

    @classmethod
    def of(cls, events: Iterable[Event]) -> "History":
        history = cls()
        committed = 0
        for event in events:
            if isinstance(event, AttemptStarted):
                history.lost += history.kept[committed:]
                del history.kept[committed:]
                history.attempt, history.failure = event.attempt, None
            history.kept.append(event)
            if isinstance(event, Checkpoint):
                history.checkpoint, committed = event, len(history.kept)
            elif isinstance(event, JobFinished):
                history.finished = event
            elif isinstance(event, AttemptFailed):
                history.failure = event
        return history

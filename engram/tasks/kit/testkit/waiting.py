"""Waiting on conditions, never on the passing of time."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

T = TypeVar("T")

# Only a program that hangs ever waits this long, so it is generous enough for a crowded machine.
PATIENCE = 60.0


def eventually(condition: Callable[[], T], what: str = "the condition") -> T:
    """The first true value of `condition`."""
    deadline = time.monotonic() + PATIENCE
    pause = 0.005
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.2)
    return value


class Pending(Generic[T]):
    """A call that runs in a thread of its own."""

    def __init__(self, call: Callable[[], T]) -> None:
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=self._run, args=(call,), daemon=True)
        self._thread.start()

    def _run(self, call: Callable[[], T]) -> None:
        try:
            self._value = call()
        except BaseException as error:
            self._error = error

    @property
    def done(self) -> bool:
        return not self._thread.is_alive()

    def result(self) -> T:
        self._thread.join(2 * PATIENCE)
        if not self.done:
            raise AssertionError("gave up waiting for a call in the background")
        if self._error is not None:
            raise self._error
        return self._value


def background(call: Callable[[], T]) -> Pending[T]:
    return Pending(call)


def race(*calls: Callable[[], T]) -> list[T]:
    """Release all the calls from one barrier, and give their results in order."""
    barrier = threading.Barrier(len(calls))

    def released(call: Callable[[], T]) -> T:
        barrier.wait()
        return call()

    return [pending.result() for pending in [Pending(partial(released, call)) for call in calls]]

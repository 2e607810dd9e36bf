"""The actor that hosts jobs. The driver polls it for their events."""

import asyncio
import contextlib
import ctypes
import gc
import itertools
import os
import pkgutil
import time
import traceback
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from engram.errors import EngramError, RunStopped, in_words
from engram.events import Checkpoint, Event, Notice, dump_event
from engram.files import private_folder, raise_open_file_limit, remove, scratch_folder
from engram.gateway.server import Gateway
from engram.runner.job import NodeCheck, Paused
from engram.runner.messages import Assignment, Ended, FreeSlot, Letter, Log, Message, Sync, TakeSlot
from engram.runner.node_store import NodeStore
from engram.store.objects import MAX_FOLDER_BYTES

POLL_SECONDS = 2
BATCH_SECONDS = 0.1
LEASE_SECONDS = 120  # a worker that is not polled for this long stops spending
COLLECT_SECONDS = 30


class Worker:
    def __init__(self) -> None:
        self._outbox: list[Letter] = []
        self._urgent = asyncio.Event()
        self._answers: dict[int, asyncio.Future[Any]] = {}
        self._numbers = itertools.count()
        self._jobs: dict[str, asyncio.Task[None]] = {}
        self._cleanup = contextlib.AsyncExitStack()
        self._polled_at = time.monotonic()
        self._job_ended = asyncio.Event()
        self._halted = False
        self.pausing = False

    # Called by the driver

    async def inspect(self, check: NodeCheck, home: str | None) -> dict[str, str] | str:
        """The node's versions, or what it lacks."""
        if home is not None:
            os.environ["HOME"] = home  # Ray started with a private one
        try:
            return dict(await pkgutil.resolve_name(check.function)(check.params))
        except EngramError as error:
            return str(error)

    async def open(
        self, folder_name: str, keys: Mapping[str, str], limits_requests: bool, test_runs: int
    ) -> None:
        self.cores = asyncio.Semaphore(test_runs)
        raise_open_file_limit()
        self._folder = private_folder(folder_name)
        self.store = NodeStore(self._folder, self.ask)
        slot = self._request_slot if limits_requests else None
        self.gateway = await self._cleanup.enter_async_context(Gateway(keys, slot))
        self._polled_at = time.monotonic()
        for chore in (self._keep_lease(), self._free_ended_jobs()):
            self._cleanup.callback(asyncio.create_task(chore).cancel)

    async def start(self, assignments: Sequence[Assignment]) -> None:
        for assignment in assignments:
            self._jobs[assignment.job.key] = asyncio.create_task(self._host(assignment))

    async def poll(self, answers: Mapping[int, Any]) -> list[Letter]:
        await self.answer(answers)
        self._polled_at = time.monotonic()
        for _ in range(round(POLL_SECONDS / BATCH_SECONDS)):
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(BATCH_SECONDS):
                    await self._urgent.wait()
            if self._outbox:
                break
        self._urgent.clear()
        letters, self._outbox = self._outbox, []
        return letters

    async def answer(self, answers: Mapping[int, Any]) -> None:
        for number, value in answers.items():
            if (waiting := self._answers.get(number)) and not waiting.done():
                waiting.set_result(value)

    async def pause(self) -> None:
        self.pausing = True

    async def halt(self) -> None:
        self._halted = True
        await asyncio.sleep(0)  # a job that is cancelled before its first line would never say that it ended
        self._cancel_jobs()

    async def close(self) -> None:
        await self.halt()
        await asyncio.gather(*self._jobs.values(), return_exceptions=True)
        await self._cleanup.aclose()
        await asyncio.to_thread(remove, self._folder)

    # Called by jobs

    def tell(self, message: Message) -> None:
        self._outbox.append((None, message))
        if not isinstance(message, Log):
            self._urgent.set()

    async def ask(self, message: Message) -> Any:
        number = next(self._numbers)
        self._answers[number] = asyncio.Future()
        self._outbox.append((number, message))
        self._urgent.set()
        try:
            answer = await self._answers[number]
        finally:
            del self._answers[number]
        if isinstance(answer, EngramError):
            raise answer
        return answer

    @contextlib.asynccontextmanager
    async def _request_slot(self) -> AsyncIterator[None]:
        slot = next(self._numbers)
        try:
            await self.ask(TakeSlot(slot))
            yield
        finally:
            self.tell(FreeSlot(slot))

    def _cancel_jobs(self) -> None:
        for job in self._jobs.values():
            if not job.cancelling():
                job.cancel()

    async def _keep_lease(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if time.monotonic() - self._polled_at > LEASE_SECONDS:
                self._cancel_jobs()

    async def _free_ended_jobs(self) -> None:
        """An ended job's conversation lies in reference cycles, which Python seldom looks for by itself."""
        while True:
            await self._job_ended.wait()
            await asyncio.sleep(COLLECT_SECONDS)  # a collection holds up every job for a tenth of a second
            self._job_ended.clear()
            gc.collect()
            # Requests of ever new sizes leave holes in glibc's heap, which it keeps unless it is asked.
            if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
                trim(0)

    async def _host(self, assignment: Assignment) -> None:
        key, attempt = assignment.job.key, assignment.attempt
        try:
            if self._halted:
                raise Paused
            with scratch_folder(self._folder) as scratch:
                context = HostedJob(self, assignment, scratch)
                context.emit(await pkgutil.resolve_name(assignment.job.function)(context))
                await self.ask(Sync(key))
            ended = Ended(key, attempt, "finished")
        except asyncio.CancelledError:
            ended = Ended(key, attempt, "paused" if self._halted else "lost", "the driver fell silent")
        except BaseException as error:  # the driver waits for an ending, even after an agent's sys.exit
            ended = _ending(key, attempt, error)
        del self._jobs[key]
        self._job_ended.set()
        self.tell(ended)


def _ending(key: str, attempt: int, error: BaseException) -> Ended:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, Paused):
        return Ended(key, attempt, "paused")
    if isinstance(error, OSError) and isinstance(stop := in_words(error), RunStopped):
        error = stop
    if isinstance(error, EngramError):
        return Ended(key, attempt, "stopped" if isinstance(error, RunStopped) else "hopeless", str(error))
    where = "".join(traceback.format_tb(error.__traceback__)[-6:])
    return Ended(key, attempt, "failed", f"{type(error).__name__}: {error}\n{where}")


class HostedJob:
    """Implements `JobContext`."""

    def __init__(self, worker: Worker, assignment: Assignment, scratch: Path) -> None:
        self._worker = worker
        self._job = assignment.job
        self._attempt = assignment.attempt
        self._left_out: set[str] = set()
        self.params = assignment.job.params
        self.needs = assignment.needs
        self.restored = self.saved = assignment.restored
        self.scratch = scratch
        self.gateway = worker.gateway
        self.cores = worker.cores

    @property
    def pausing(self) -> bool:
        return self._worker.pausing

    def _log(self, events: Sequence[Event]) -> None:
        self._worker.tell(Log(self._job.key, self._attempt, [dump_event(e, self._attempt) for e in events]))

    def emit(self, event: Event) -> None:
        self._log([event])

    async def shared(self, folder: str) -> Path:
        return await self._worker.store.shared(folder)

    async def restore(self, folder: str, target: Path) -> None:
        await self._worker.store.restore(folder, target)

    async def store(self, folder: Path, *, skip: Collection[str] = ()) -> str:
        left_out: set[str] = set()
        stored = await self._worker.store.store(folder, skip, left_out.add)
        for name in sorted(left_out - self._left_out):
            text = f"{folder.name}/{name} was not saved: a folder may hold {MAX_FOLDER_BYTES >> 20} MB."
            self.emit(Notice(kind="file_left_out", text=text))
        self._left_out |= left_out
        return stored

    async def checkpoint(
        self, state: JsonValue, folders: Mapping[str, Path], events: Sequence[Event] = ()
    ) -> None:
        stored = {name: await self.store(path) for name, path in folders.items()}
        self.saved = Checkpoint(folders=stored, state=state)
        self._log([*events, self.saved])
        await self._worker.ask(Sync(self._job.key))
        if self.pausing:
            raise Paused

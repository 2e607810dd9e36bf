"""The driver's side of one worker."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from typing import Any

from engram.errors import EngramError, in_words
from engram.runner.messages import Assignment, Ended, FreeSlot, Get, Log, Message, Put, Sync, TakeSlot
from engram.runner.node_store import pack, unpack
from engram.store.writer import StaleAttempt, Writer

SILENCE_SECONDS = 60


class RemoteWorker:
    """`actor` is a Ray handle of a `Worker`. Any fault in reaching it loses the worker and its attempts."""

    def __init__(
        self,
        actor: Any,
        node: str,
        writer: Writer,
        request_slots: asyncio.Semaphore,
        cannot_write: Callable[[str], None],
    ) -> None:
        self.actor = actor
        self.node = node
        self.lost = False
        self.endings: dict[str, asyncio.Future[Ended]] = {}
        self._attempts: dict[str, int] = {}
        self._writer = writer
        self._request_slots = request_slots
        self._slots: dict[int, asyncio.Task[None]] = {}
        self._cannot_write = cannot_write
        self._write_failure: EngramError | None = None

    def start(self, assignments: Sequence[Assignment]) -> list["asyncio.Future[Ended]"]:
        for assignment in assignments:
            self.endings[assignment.job.key] = asyncio.Future()
            self._attempts[assignment.job.key] = assignment.attempt
        self.actor.start.remote(assignments)
        return [self.endings[assignment.job.key] for assignment in assignments]

    async def serve(self) -> None:
        """Returns when the worker is lost."""
        answers: dict[int, Any] = {}
        cause = "the run ended"
        try:
            while True:
                async with asyncio.timeout(SILENCE_SECONDS):
                    letters = await self.actor.poll.remote(answers)
                answers = {}
                for number, message in letters:
                    if isinstance(message, TakeSlot):
                        self._slots[message.slot] = asyncio.create_task(self._hold_slot(number))
                        continue
                    answer = await self._handle(message)
                    if number is not None:
                        answers[number] = answer
        except Exception as error:
            cause = f"its worker on {self.node} was lost ({type(error).__name__})"
        finally:
            self.lost = True
            for slot in self._slots.values():
                slot.cancel()
            for key in list(self.endings):
                self._end(Ended(key, self._attempts[key], "lost", cause))

    async def _hold_slot(self, number: int) -> None:
        async with self._request_slots:
            self.actor.answer.remote({number: None})
            await asyncio.Future()  # until the slot is freed, or the worker lost

    def _end(self, ended: Ended) -> None:
        del self._attempts[ended.key]
        if not (ending := self.endings.pop(ended.key)).done():
            ending.set_result(ended)

    async def _handle(self, message: Message) -> Any:
        if isinstance(message, Ended):
            self._end(message)
        elif isinstance(message, FreeSlot):
            self._slots.pop(message.slot).cancel()
        elif self._write_failure is not None:
            # After a gap in a log, no later checkpoint may vouch for it.
            return self._write_failure
        else:
            try:
                return await self._use_store(message)
            except OSError as error:
                self._write_failure = in_words(error)
                self._cannot_write(str(self._write_failure))
                return self._write_failure
            except EngramError as error:
                return error
        return None

    async def _use_store(self, message: Message) -> Any:
        match message:
            case Log(key, attempt, lines):
                with contextlib.suppress(StaleAttempt):
                    self._writer.append(key, attempt, lines)
            case Sync(key):
                await asyncio.to_thread(self._writer.sync, key)
            case Put(objects):
                await asyncio.to_thread(unpack, self._writer.objects, objects)
            case Get(hashes):
                return await asyncio.to_thread(pack, self._writer.objects, hashes)
        return None

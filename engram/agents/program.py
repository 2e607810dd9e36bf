"""One turn of an outside program: its start, its output, its silences and its end."""

import asyncio
import contextlib
import json
import re
import signal
import time
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from pydantic import Field

from engram.agents.protocol import AgentContext, AgentError, ContextOverflow
from engram.errors import RunStopped
from engram.events import AgentSaid, Notice, Record, ToolCall
from engram.gateway.answers import Api, read_answer
from engram.gateway.faults import fault_in_answer, fault_of_status
from engram.sandbox.output import FLOOD_BYTES
from engram.sandbox.protocol import Process
from engram.settings import PositiveFloat

Json = dict[str, Any]
NO_KEY = "engram-holds-the-key"  # programs refuse to start without one
PATIENCE_MS = 2**31 - 1  # the gateway alone decides how long a model may take; a timer holds no more
MOST_CHARACTERS = 40_000  # of a reply, or of a tool's output
LAST_WORDS_BYTES = 1500
TICK_SECONDS = 0.2
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class ProgramOptions(Record):
    env: dict[str, str] = Field(default_factory=dict)
    idle_seconds: PositiveFloat = 900


def clipped(text: str) -> str:
    half, extra = MOST_CHARACTERS // 2, len(text) - MOST_CHARACTERS
    return f"{text[:half]}\n[... {extra:,} characters left out ...]\n{text[-half:]}" if extra > 0 else text


def tool_servers(context: AgentContext) -> Json:
    """In the shape that agents' config files share."""
    return {s.name: {"command": s.argv[0], "args": s.argv[1:], "env": s.env} for s in context.tool_servers}


def plain(text: str) -> str:
    return _TERMINAL_CODES.sub("", text).strip()


class ProgramTurn:
    """A subclass speaks one program's protocol, in `begin` and `hear`."""

    title: ClassVar[str]
    linger_seconds: float = 20  # after its answer, to save the conversation and exit

    def __init__(self, context: AgentContext, idle_seconds: float) -> None:
        self.context = context
        self.reply = ""
        self.failure: str | None = None
        self.answered_at: float | None = None
        self.active_at = self.started_at = time.time()
        self._idle_seconds = idle_seconds
        self._last_words = b""
        self._last_answer: tuple[Api, int, bytes] | None = None

    def begin(self, stdin: asyncio.StreamWriter) -> None:
        raise NotImplementedError

    def hear(self, output: bytes) -> None:
        """The next piece of stdout."""
        raise NotImplementedError

    def hear_aside(self, output: bytes) -> None:
        """What is kept to explain a crash."""
        self._last_words = (self._last_words + output)[-LAST_WORDS_BYTES:]

    def asked(self, api: Api, body: bytes) -> None:
        self.active_at = time.time()

    def answered(self, api: Api, status: int, body: bytes) -> None:
        self.active_at, self._last_answer = time.time(), (api, status, body)

    async def follow(self, argv: Sequence[str], env: Mapping[str, str]) -> int | None:
        """The exit status, or None if the program had to be ended."""
        listeners = self.context.route.listeners if self.context.route else []
        listeners.append(self)
        try:
            async with self.context.sandbox.start(argv, env=env) as process:
                self.begin(process.stdin)
                return await self._until_it_ends(process)
        finally:
            listeners.remove(self)
            self.context.clock.doubtful_since = None

    async def _until_it_ends(self, process: Process) -> int | None:
        exited = asyncio.create_task(process.wait())
        reading = asyncio.gather(self._read(process.stdout), self._read_aside(process.stderr))
        watched: set[asyncio.Future[Any]] = {exited, reading}
        try:
            while not exited.done():
                _, watched = await asyncio.wait(
                    watched, timeout=TICK_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
                if reading.done():
                    reading.result()
                if not exited.done() and self._has_hung():
                    return None
            # A process that it left behind may hold the pipes open for ever.
            await asyncio.wait([reading], timeout=TICK_SECONDS)
            if reading.done():
                reading.result()
            return exited.result()
        finally:
            exited.cancel()
            reading.cancel()
            await asyncio.gather(exited, reading, return_exceptions=True)

    def _has_hung(self) -> bool:
        if self.context.route and self.context.route.in_flight:
            self.active_at = time.time()
        self.context.clock.doubtful_since = None if self.answered_at is None else self.active_at
        return time.time() - self.active_at > (self.linger_seconds if self.is_done else self._idle_seconds)

    @property
    def is_done(self) -> bool:
        return self.answered_at is not None

    async def _read(self, stdout: asyncio.StreamReader) -> None:
        while output := await stdout.read(2**18):
            self.hear(output)

    async def _read_aside(self, stderr: asyncio.StreamReader) -> None:
        while output := await stderr.read(2**18):
            self.hear_aside(output)

    @property
    def overflow(self) -> str | None:
        """The provider's words, if it refused the last request as too long."""
        if self._last_answer is None:
            return None
        api, status, body = self._last_answer
        if status != 200:
            fault = fault_of_status(status, body)
        elif error := read_answer(api, body).error:
            fault = fault_in_answer(error)
        else:
            return None
        return fault.text if fault.kind == "overflow" else None

    def error(self, status: int | None) -> Exception:
        if overflow := self.overflow:
            return ContextOverflow(overflow)
        self.context.emit(Notice(kind="agent_error", text=self._explanation(status)))
        return AgentError(self._explanation(status))

    def _explanation(self, status: int | None) -> str:
        if self.failure:
            return f"{self.title} failed: {plain(self.failure[:LAST_WORDS_BYTES])}"
        said = plain(self._last_words.decode(errors="replace"))
        return f"{self.title} {self._ending(status)}." + (f" Its last output: {said}" if said else "")

    def _ending(self, status: int | None) -> str:
        if status is None:
            return f"gave no sign of work for {self._idle_seconds:g} s (idle_seconds), and was ended"
        if status < 0:
            return f"was ended by a signal ({signal.strsignal(-status)})"
        return f"exited with status {status}" if status else "exited with no answer"


class JsonTurn(ProgramTurn):
    """For a program that prints a JSON object a line, and says when it is ready and when it is done."""

    def __init__(self, context: AgentContext, idle_seconds: float) -> None:
        super().__init__(context, idle_seconds)
        self._line = bytearray()
        self._garbage_bytes = 0
        self._is_ready = False
        self._has_started = context.private / "program-started"  # in any turn
        self._open_calls: dict[str, ToolCall] = {}
        self._unsaid: AgentSaid | None = None

    def understand(self, message: Json) -> None:
        raise NotImplementedError

    async def run(self, argv: Sequence[str], env: Mapping[str, str]) -> str:
        try:
            status = await self.follow(argv, env)
        finally:
            for call_id in list(self._open_calls):  # left running in the background, or cut short
                self.close_call(call_id, "", failed=False)
        if self.answered_at is None or self.failure is not None:
            raise self.error(status)
        self.context.clock.left_out.append((self.active_at, time.time()))
        return clipped(self.reply)

    def error(self, status: int | None) -> Exception:
        if self._has_started.exists():
            return super().error(status)
        # It never saw the task, so it has earned no score of zero.
        return RunStopped(
            f"The agent did not start. {self._explanation(status)}\nCheck agent_options, and that the "
            "program is recent. In place of a launcher script, name the real binary as agent_options.program."
        )

    def hear(self, output: bytes) -> None:
        self._line += output
        if b"\n" in output:
            *lines, self._line = self._line.split(b"\n")
            for line in lines:
                self._hear_line(bytes(line))
        if self._garbage_bytes + len(self._line) > FLOOD_BYTES:
            self.failure = f"it printed over {FLOOD_BYTES >> 20} MB that are not in its protocol."
            raise self.error(None)

    def _hear_line(self, line: bytes) -> None:
        was_done = self.is_done
        if line.startswith(b"{"):
            with contextlib.suppress(ValueError, RecursionError, LookupError, TypeError, AttributeError):
                self.understand(json.loads(line.decode(errors="replace")))
                if not (was_done and self.is_done):
                    self.active_at = time.time()
                return
        self._garbage_bytes += len(line) + 1
        self.hear_aside(line + b"\n")

    def ready(self) -> None:
        if not self._is_ready:
            self._is_ready = True
            self._has_started.touch()
            self.context.clock.left_out.append((self.started_at, time.time()))

    def say(self, text: str) -> None:
        """It is the reply, unless more follows."""
        self._flush_text()
        self.reply, self._unsaid = text.strip(), AgentSaid(text=text.strip())

    def open_call(
        self, call_id: str, tool: str, arguments: Any, command: str | None = None, server: str | None = None
    ) -> None:
        self._flush_text()
        self._open_calls[call_id] = ToolCall(
            tool=tool,
            arguments=arguments,
            output="",
            failed=False,
            started=time.time(),
            command=command,
            server=server,
        )

    def close_call(self, call_id: str, output: str, *, failed: bool) -> None:
        if call := self._open_calls.pop(call_id, None):
            ending = {"at": time.time(), "output": clipped(output), "failed": failed}
            self.context.emit(call.model_copy(update=ending))

    def _flush_text(self) -> None:
        if self._unsaid and self._unsaid.text:
            self.context.emit(self._unsaid)
        self._unsaid = None

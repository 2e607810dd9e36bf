"""A running sandbox: one for a whole trajectory."""

import asyncio
import contextlib
import json
import os
import socket
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engram.sandbox.layout import Layout
from engram.sandbox.link import Link
from engram.sandbox.output import FLOOD_BYTES, Capture
from engram.sandbox.protocol import WORKSPACE, Finished, Load, Mount, Process

MAX_LINE_BYTES = 64 * 2**20


@dataclass
class PipedProcess:
    stdin: asyncio.StreamWriter
    stdout: asyncio.StreamReader
    stderr: asyncio.StreamReader
    ending: "asyncio.Task[Any]"

    async def wait(self) -> int:
        return int((await asyncio.shield(self.ending))["exit"])


class Session:
    """Implements `Sandbox`."""

    def __init__(self, layout: Layout, link: Link) -> None:
        self._layout = layout
        self._link = link
        self._env = layout.environment()
        self._captures: list[Capture] = []
        self._queued: list[tuple[float, float]] = []
        self.gateway_url = ""

    def inside(self, target: str) -> str:
        return self._layout.inside(target)

    def _spawn(self, argv: Sequence[str], env: Mapping[str, str] | None, fds: Sequence[int]) -> socket.socket:
        request = {"argv": list(argv), "env": {**self._env, **(env or {})}, "cwd": self.inside(WORKSPACE)}
        return self._link.send(request, fds)

    async def _answer(self, control: socket.socket) -> Any:
        control.setblocking(False)
        text = b""
        while not text.endswith(b"\n"):
            try:
                more = await asyncio.get_running_loop().sock_recv(control, 2**16)
            except ConnectionError:
                more = b""
            if not more:
                raise self._link.fault()
            text += more
        return json.loads(text)

    async def _ask(self, action: str) -> Any:
        with self._link.send({"do": action}) as control:
            return await self._answer(control)

    async def run(
        self,
        argv: Sequence[str],
        *,
        timeout: float,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        output_limit: int = 30_000,
    ) -> Finished:
        reading, writing = os.pipe()
        with tempfile.TemporaryFile() if stdin else open(os.devnull, "rb", buffering=0) as given:
            if stdin:
                given.write(stdin)
                given.seek(0)
            try:
                control = self._spawn(argv, env, [given.fileno(), writing, writing])
            except BaseException:
                os.close(reading)
                raise
            finally:
                os.close(writing)
        ended_by = None

        def end(cause: str) -> None:
            nonlocal ended_by
            ended_by = cause
            with contextlib.suppress(OSError):
                control.send(b"end\n")

        capture = Capture(
            reading, output_limit, lambda: end(f"the output limit of {FLOOD_BYTES // 2**20} MB")
        )
        self._captures = [capture, *(other for other in self._captures if other.is_open)]
        timer = asyncio.get_running_loop().call_later(timeout, end, f"the time limit of {timeout:g} s")
        with control:
            try:
                ending = await self._answer(control)
            finally:
                timer.cancel()
                # Left to the cancelled read's callback, this would come after the socket's number is reused.
                asyncio.get_running_loop().remove_reader(control)
        return Finished(ending["exit"], capture.text(), ending.get("ended_by") or ended_by)

    @contextlib.asynccontextmanager
    async def start(
        self, argv: Sequence[str], *, env: Mapping[str, str] | None = None
    ) -> AsyncIterator[Process]:
        loop = asyncio.get_running_loop()
        with contextlib.ExitStack() as cleanup:
            with contextlib.ExitStack() as theirs:
                pipes = [os.pipe() for _ in range(3)]
                fds = [pipes[0][0], pipes[1][1], pipes[2][1]]
                for fd in fds:
                    theirs.callback(os.close, fd)
                ours = [
                    cleanup.enter_context(open(fd, mode, buffering=0))
                    for fd, mode in ((pipes[0][1], "wb"), (pipes[1][0], "rb"), (pipes[2][0], "rb"))
                ]
                control = cleanup.enter_context(self._spawn(argv, env, fds))
            streams = [asyncio.StreamReader(MAX_LINE_BYTES) for _ in range(3)]
            protocols = [asyncio.StreamReaderProtocol(stream) for stream in streams]
            writing, _ = await loop.connect_write_pipe(lambda: protocols[0], ours[0])
            cleanup.callback(lambda: None if writing.is_closing() else writing.abort())
            for protocol, pipe in zip(protocols[1:], ours[1:], strict=True):
                reading, _ = await loop.connect_read_pipe(lambda protocol=protocol: protocol, pipe)  # type: ignore[misc]
                cleanup.callback(reading.close)
            ending = asyncio.create_task(self._answer(control))
            try:
                yield PipedProcess(
                    asyncio.StreamWriter(writing, protocols[0], None, loop), streams[1], streams[2], ending
                )
            finally:
                with contextlib.suppress(OSError):
                    control.send(b"end\n")
                await asyncio.gather(ending, return_exceptions=True)

    async def load(self) -> Load:
        used = await self._ask("load")
        self._queued += map(tuple, used["queued"])
        return Load(used["cpu"], list(self._queued))

    async def pause(self) -> None:
        """Stop every process, so that the folders hold still."""
        await self._ask("pause")

    async def resume(self) -> None:
        await self._ask("resume")

    async def _relay_to(self, gateway: Path) -> asyncio.Server:
        """Listen inside the sandbox's network, and accept out here: no helper runs in there."""

        async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            with contextlib.closing(writer), contextlib.suppress(OSError):
                answers, requests = await asyncio.open_unix_connection(gateway)
                await asyncio.gather(_pump(reader, requests), _pump(answers, writer))

        with self._link.send({"do": "listen"}) as control:
            fds = (await asyncio.to_thread(socket.recv_fds, control, 1, 1))[1]
        if not fds:
            raise self._link.fault()
        listener = socket.socket(fileno=fds[0])
        self.gateway_url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        return await asyncio.start_server(relay, sock=listener)


async def _pump(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while data := await reader.read(2**18):
            writer.write(data)
            await writer.drain()


@contextlib.asynccontextmanager
async def open_sandbox(layout: Layout, gateway: Path | None = None) -> AsyncIterator[Session]:
    """`layout` must mount a workspace. When the context ends, no process is left inside."""
    temporary = layout.scratch / "tmp"
    temporary.mkdir(parents=True, exist_ok=True)
    layout = replace(layout, mounts=[Mount(temporary, "/tmp", writable=True), *layout.mounts])
    link = Link(layout.wrapper() + layout.server())
    session = Session(layout, link)
    relay = None
    try:
        await session.load()  # so that starting up is in nobody's coding time
        if gateway is not None:
            relay = await session._relay_to(gateway)
        yield session
    finally:
        link.hang_up()
        if relay is not None:
            relay.close()
        for capture in session._captures:
            capture.close()
        await asyncio.to_thread(link.close)

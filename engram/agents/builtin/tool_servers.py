"""The tools of MCP servers that run inside the sandbox, through the official client."""

import asyncio
import itertools
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

import anyio
from mcp import Client, MCPError, types
from mcp.shared.message import SessionMessage
from pydantic import ValidationError

from engram.agents.builtin.tools import Tool, ToolError
from engram.agents.protocol import ToolServer
from engram.gateway.answers import Json
from engram.gateway.client import ToolResult, ToolSpec
from engram.sandbox.protocol import Process, Sandbox

START_SECONDS = 60
LONGEST_LINE = 32 * 2**20


class ToolServerFailed(RuntimeError):
    """Not an AgentError: an arm whose server never ran is missing coverage, and has no score."""


class Connection:
    """One server. A task of its own holds it open: the client must close in the task that opened it."""

    def __init__(self, sandbox: Sandbox, server: ToolServer, call_seconds: float) -> None:
        self._sandbox = sandbox
        self._server = server
        self._call_seconds = call_seconds
        self._listed: list[types.Tool] = []
        self._stderr = b""
        self._ready, self._closing = asyncio.Event(), asyncio.Event()
        self._holder = asyncio.create_task(self._hold_open())
        self.instructions = ""

    async def tools(self, taken: set[str]) -> list[Tool]:
        """Each keeps its own name, unless that is among `taken`."""
        ready = asyncio.create_task(self._ready.wait())
        try:
            await asyncio.wait([ready, self._holder], timeout=START_SECONDS, return_when="FIRST_COMPLETED")
        finally:
            ready.cancel()
        if not self._ready.is_set():
            cause = self._holder.exception() if self._holder.done() else f"no answer in {START_SECONDS} s"
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            said = self._stderr.decode(errors="replace").strip()
            raise ToolServerFailed(f"The tool server {self._server.name} did not start: {cause}. {said}")
        tools = []
        for listed in self._listed:
            name = stem = re.sub(r"[^\w-]", "_", listed.name, flags=re.ASCII)[:60]
            for number in itertools.count(2):
                if name not in taken:
                    break
                name = f"{stem}_{number}"
            taken.add(name)
            spec = ToolSpec(name, listed.description or "", listed.input_schema)
            tools.append(Tool(spec, partial(self._call, listed.name), self._server.name))
        return tools

    async def aclose(self) -> None:
        self._closing.set()
        if not self._ready.is_set():
            self._holder.cancel()
        await asyncio.gather(self._holder, return_exceptions=True)

    async def _hold_open(self) -> None:
        async with (
            self._sandbox.start(self._server.argv, env=self._server.env) as process,
            # Every stdio server knows the handshake; some older ones never answer the newer probe.
            Client(self._pipes(process), mode="legacy") as self._client,
        ):
            self.instructions = self._client.instructions or ""
            page = await self._client.list_tools()
            self._listed += page.tools
            while page.next_cursor:
                page = await self._client.list_tools(cursor=page.next_cursor)
                self._listed += page.tools
            self._ready.set()
            await self._closing.wait()

    async def _call(self, name: str, arguments: Json) -> ToolResult:
        try:
            result = await self._client.call_tool(name, arguments, read_timeout_seconds=self._call_seconds)
        except (MCPError, RuntimeError, ValidationError) as error:
            raise ToolError(f"The tool failed: {error}") from None
        parts = [_as_text(block) for block in result.content]
        if not parts and result.structured_content is not None:
            parts = [json.dumps(result.structured_content)]
        return ToolResult("\n".join(parts), result.is_error)

    @asynccontextmanager
    async def _pipes(self, process: Process) -> AsyncIterator[Any]:
        """The SDK's stdio transport starts a process on the host, so this one is over the sandbox's."""
        to_client, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
        outgoing, from_client = anyio.create_memory_object_stream[SessionMessage]()

        async def read() -> None:
            with to_client, suppress(anyio.BrokenResourceError, OSError):
                async for line in _lines(process.stdout):
                    with suppress(ValidationError):  # servers print banners too
                        message = types.jsonrpc_message_adapter.validate_json(line, by_name=False)
                        await to_client.send(SessionMessage(message))

        async def write() -> None:
            async for item in from_client:
                line = item.message.model_dump_json(by_alias=True, exclude_unset=True)
                with suppress(OSError):  # the reader sees the server's end, and tells the client
                    process.stdin.write(line.encode() + b"\n")
                    await process.stdin.drain()

        async def keep_last_errors() -> None:
            with suppress(OSError):
                while piece := await process.stderr.read(65_536):
                    self._stderr = (self._stderr + piece)[-1_000:]

        with to_client, incoming, outgoing, from_client:
            async with anyio.create_task_group() as pumps:
                for pump in (keep_last_errors, read, write):
                    pumps.start_soon(pump)
                try:
                    yield incoming, outgoing
                finally:
                    pumps.cancel_scope.cancel()


async def _lines(stream: asyncio.StreamReader) -> AsyncIterator[bytes]:
    """`readline` gives up at 64 KB, which one result can pass."""
    pending = bytearray()
    while len(pending) < LONGEST_LINE and (piece := await stream.read(65_536)):
        *ends, rest = piece.split(b"\n")
        for end in ends:
            yield bytes(pending) + end
            pending.clear()
        pending += rest


def _as_text(block: types.ContentBlock) -> str:
    source = block.resource if isinstance(block, types.EmbeddedResource) else block
    return str(getattr(source, "text", f"[{block.type}, which is not text]"))

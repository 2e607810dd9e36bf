"""A person, or an agent in an editor, works in the workspace and sends a reply to a socket."""

import asyncio
import contextlib
import json
import socket
from collections.abc import Mapping
from pathlib import Path

from pydantic import JsonValue

from engram.agents.options import read_options
from engram.agents.protocol import SKILLS, AgentContext, Installation
from engram.errors import InputError
from engram.events import Record, ReplyAwaited
from engram.sandbox.protocol import HOME
from engram.settings import Settings

MOST_REPLY_CHARACTERS = 40_000
LOOK_SECONDS = 0.5
TAKEN = b"taken\n"


class ManualAgent:
    def __init__(self, context: AgentContext) -> None:
        if context.tool_servers:
            raise InputError("The manual agent cannot be given a tool server. Choose another agent.")
        self._context = context
        self._turns = 0

    @staticmethod
    def prepare(settings: Settings, folder: Path) -> Settings:
        if settings.cluster is not None:
            raise InputError("The manual agent works on this machine, so it cannot run on a cluster.")
        if (settings.concurrency or 1) > 1:
            raise InputError("The manual agent takes one trajectory at a time. Leave out --concurrency.")
        if settings.max_tokens is not None:
            raise InputError("The manual agent's tokens are unknown, so --max-tokens cannot hold.")
        return settings.model_copy(update={"concurrency": 1})

    @staticmethod
    def locate(options: Mapping[str, JsonValue]) -> Installation:
        read_options(Record, options, "manual")
        return Installation(version="1")

    async def take_turn(self, message: str, *, resumed: bool = False) -> str:
        context = self._context
        reply: asyncio.Future[str] = asyncio.Future()

        async def listen(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            with contextlib.closing(writer), contextlib.suppress(OSError, ValueError):
                text = str(json.loads(await reader.readline()))
                if not reply.done():
                    reply.set_result(text)
                    writer.write(TAKEN)

        self._turns += 1
        address = context.private / f"reply-{self._turns}"  # so that no late reply ends the next turn
        skills = await self._copy_skills()
        if self._turns == 1 and context.instructions:
            message = f"{context.instructions}\n\n{message}"
        server = await asyncio.start_unix_server(listen, address, limit=16 * MOST_REPLY_CHARACTERS)
        try:
            context.emit(
                ReplyAwaited(
                    workspace=str(context.workspace), skills=skills, message=message, socket=str(address)
                )
            )
            while not (await asyncio.wait([reply], timeout=LOOK_SECONDS))[0]:
                await context.between_steps()
            return reply.result()
        finally:
            reply.cancel()
            server.close()
            address.unlink(missing_ok=True)

    async def close(self) -> None:
        pass

    async def _copy_skills(self) -> str | None:
        """Out of the sandbox, to where the person can read them."""
        context = self._context
        if not context.skills:
            return None
        if not (context.home / "skills").exists():
            paths = map(context.sandbox.inside, (SKILLS, f"{HOME}/skills"))
            copied = await context.sandbox.run(["cp", "-R", *paths], timeout=120)
            if copied.exit_code:
                raise OSError(f"The bank could not be copied: {copied.output}")
        return str(context.home / "skills")


def send_reply(awaited: ReplyAwaited, text: str) -> bool:
    """False if that turn is over."""
    if len(text) > MOST_REPLY_CHARACTERS:
        raise InputError(
            f"A reply may have {MOST_REPLY_CHARACTERS:,} characters, and this has {len(text):,}."
        )
    with socket.socket(socket.AF_UNIX) as line, contextlib.suppress(OSError):
        line.connect(awaited.socket)
        line.sendall(json.dumps(text.encode(errors="replace").decode()).encode() + b"\n")
        return line.recv(len(TAKEN)) == TAKEN
    return False

"""Plays a task's reference solution. It calibrates the suite and the harness, and measures no model."""

import asyncio
from collections.abc import Mapping

from pydantic import JsonValue

from engram.agents.protocol import AgentContext, AgentError, Installation
from engram.errors import InputError
from engram.files import lay_over


class ReferenceAgent:
    def __init__(self, context: AgentContext) -> None:
        self._context = context

    @staticmethod
    def locate(options: Mapping[str, JsonValue]) -> Installation:
        if options:
            raise InputError(f"The reference agent takes no options, and was given {', '.join(options)}.")
        return Installation(version="1")

    async def take_turn(self, message: str, *, resumed: bool = False) -> str:
        context = self._context
        written = context.private / "reference-written"
        if written.exists():
            return "The program does that already."
        if context.reference is None:
            raise AgentError("the task has no reference")
        await asyncio.to_thread(lay_over, context.reference, context.workspace)
        written.touch()
        return "I have written the program."

    async def close(self) -> None:
        pass

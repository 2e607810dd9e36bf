"""All the tools of one conversation, and what happens to a call of any of them."""

import asyncio
import importlib
import time
from typing import TYPE_CHECKING

from engram.agents.builtin.options import Options
from engram.agents.builtin.tools import Editor, Shell, Tool, ToolError
from engram.agents.protocol import AgentContext
from engram.events import ToolCall
from engram.gateway.client import ToolRequest, ToolResult, ToolSpec
from engram.gateway.text import clip

if TYPE_CHECKING:
    from engram.agents.builtin.tool_servers import Connection

ROOM_FOR_NOTES = 200  # characters: a tool that bounds its own output adds a note, such as the exit code


class Toolbox:
    def __init__(self, context: AgentContext, options: Options) -> None:
        self._context = context
        self._options = options
        own = (Shell(context.sandbox, options), Editor(context.sandbox, options))
        self._tools = {tool.spec.name: Tool(tool.spec, tool.run) for tool in own}
        self._connections: list[Connection] = []
        self._is_open = not context.tool_servers
        if context.tool_servers:  # now, so that the second it takes is not coding time
            importlib.import_module("engram.agents.builtin.tool_servers")

    @property
    def specs(self) -> list[ToolSpec]:
        return [tool.spec for tool in self._tools.values()]

    @property
    def server_instructions(self) -> list[str]:
        return [connection.instructions for connection in self._connections]

    async def open(self) -> None:
        """Start the tool servers, if they are not running."""
        if self._is_open:
            return
        from engram.agents.builtin.tool_servers import Connection

        self._connections = self._connections or [
            Connection(self._context.sandbox, server, self._options.command_timeout_seconds)
            for server in self._context.tool_servers
        ]
        taken = set(self._tools)
        # Only some arms have a server, and its start is no part of their work.
        clock = self._context.clock
        started = clock.doubtful_since = time.time()
        offered = [tool for connection in self._connections for tool in await connection.tools(taken)]
        clock.left_out.append((started, time.time()))
        clock.doubtful_since = None
        self._tools |= {tool.spec.name: tool for tool in offered}
        self._is_open = True

    async def aclose(self) -> None:
        await asyncio.gather(*(connection.aclose() for connection in self._connections))

    async def call(self, request: ToolRequest, *, cut_off: bool) -> ToolResult:
        """Run one call and log it. Whatever is wrong with the call is told to the model."""
        started = time.time()
        try:
            result = await self._run(request, cut_off)
        except ToolError as error:
            result = ToolResult(str(error), failed=True)
        output = clip(result.output, self._options.output_limit + ROOM_FOR_NOTES)
        result = ToolResult(output if output.strip() else "(no output)", result.failed)
        tool = self._tools.get(request.name)
        arguments = request.arguments
        command = arguments.get("command") if request.name == "bash" and isinstance(arguments, dict) else None
        self._context.emit(
            ToolCall(
                tool=request.name,
                arguments=arguments,
                output=result.output,
                failed=result.failed,
                started=started,
                command=command if isinstance(command, str) else None,
                server=tool.server if tool else None,
            )
        )
        return result

    def understands(self, request: ToolRequest) -> bool:
        tool = self._tools.get(request.name)
        if tool is None or isinstance(request.arguments, str):
            return False
        return all(name in request.arguments for name in tool.spec.schema.get("required") or ())

    async def _run(self, request: ToolRequest, cut_off: bool) -> ToolResult:
        if cut_off:
            raise ToolError("The output limit cut this call off, so it was not run. Work in smaller pieces.")
        if request.name not in self._tools:
            raise ToolError(f"There is no tool {request.name}. The tools are {', '.join(self._tools)}.")
        if isinstance(request.arguments, str):
            raise ToolError(
                f"The arguments must be one JSON object. They were: {clip(request.arguments, 300)}"
            )
        return await self._tools[request.name].run(request.arguments)

"""The loop: ask the model, run its tools, and repeat until it speaks to the user."""

from collections.abc import Mapping
from importlib.metadata import version

from pydantic import JsonValue

from engram.agents.builtin import prompts
from engram.agents.builtin.compaction import Compactor
from engram.agents.builtin.conversation import Conversation, Entry
from engram.agents.builtin.options import read_options
from engram.agents.builtin.toolbox import Toolbox
from engram.agents.protocol import AgentContext, AgentError, Installation
from engram.errors import InputError
from engram.events import AgentSaid
from engram.gateway.ask import without_reasoning
from engram.gateway.client import Refused, Reply, connect, well_formed

MOST_WASTED_STEPS = 10  # in a row: with no budget, a model that cannot call a tool would go on for ever


class BuiltinAgent:
    def __init__(self, context: AgentContext) -> None:
        if context.route is None:
            raise InputError("The builtin agent needs a model. Name one with --model.")
        options = read_options(context.options)
        self._context = context
        self._conversation = Conversation(context.private / "conversation.jsonl")
        self._toolbox = Toolbox(context, options)
        self._client = connect(context.route)
        self._compactor = Compactor(self._client, self._conversation, options.compact_at, context.emit)

    @staticmethod
    def locate(options: Mapping[str, JsonValue]) -> Installation:
        read_options(options)
        return Installation(version=version("engram-eval"))

    async def take_turn(self, message: str, *, resumed: bool = False) -> str:
        await self._toolbox.open()
        system = prompts.system_prompt(self._context, self._toolbox.server_instructions)
        if not (resumed and self._conversation.messages):
            self._conversation.add(Entry("user", [self._client.user_message(message)], well_formed(message)))
        wasted = 0
        while wasted < MOST_WASTED_STEPS:
            reply = await self._next_reply(system)
            text = without_reasoning(reply.text)
            if reply.requests:
                if text:
                    self._context.emit(AgentSaid(text=text))
                await self._use_tools(reply)
            elif reply.truncated and not text:
                nudge = self._client.user_message(prompts.CUT_OFF)
                self._conversation.add(Entry("step", [reply.message, nudge], tokens=reply.tokens))
            else:
                self._conversation.add(Entry("step", [reply.message], tokens=reply.tokens))
                return text
            complete = reply.requests[:-1] if reply.truncated else reply.requests
            wasted = 0 if any(map(self._toolbox.understands, complete)) else wasted + 1
            await self._context.between_steps()
        raise AgentError(f"The model gave no usable tool call or reply in {wasted} steps in a row.")

    async def close(self) -> None:
        try:
            await self._toolbox.aclose()
        finally:
            await self._client.aclose()

    async def _next_reply(self, system: str) -> Reply:
        tools = self._toolbox.specs
        try:
            if self._compactor.is_due():
                await self._compactor.compact(system, tools)
            while True:  # twice at most: a second overflow finds nothing left to compact
                try:
                    return await self._client.complete(system, self._conversation.messages, tools)
                except Refused as refusal:
                    if not refusal.overflow:
                        raise
                    await self._compactor.recover(refusal)
        except Refused as refusal:
            raise AgentError(f"The provider refused the request: {refusal}") from None

    async def _use_tools(self, reply: Reply) -> None:
        results = []
        for request in reply.requests:
            # Servers mend the JSON of a call that was cut off, and half a command must not run.
            cut_off = reply.truncated and request is reply.requests[-1]
            results.append((request, await self._toolbox.call(request, cut_off=cut_off)))
        messages = [reply.message, *self._client.result_messages(results)]
        self._conversation.add(Entry("step", messages, tokens=reply.tokens))

"""Replacing a long conversation with a summary of it."""

from collections.abc import Iterator, Sequence

import msgspec

from engram.agents.builtin import prompts
from engram.agents.builtin.conversation import BYTES_PER_TOKEN, Conversation, Entry
from engram.agents.protocol import ContextOverflow
from engram.events import Compacted, EventSink
from engram.gateway.ask import without_reasoning
from engram.gateway.client import Message, ModelClient, Refused, ToolSpec
from engram.gateway.prices import context_window
from engram.gateway.text import clip

UNKNOWN_WINDOW = 200_000  # a smaller one shows itself by an overflow, and is remembered
TRANSCRIPT_TRIES = 4
LONGEST_PART = 2_000  # characters of one message in a transcript


class Compactor:
    def __init__(
        self, client: ModelClient, conversation: Conversation, share: float, emit: EventSink
    ) -> None:
        self._client = client
        self._conversation = conversation
        self._share = share
        self._emit = emit
        self._window = context_window(client.endpoint) or UNKNOWN_WINDOW

    def is_due(self) -> bool:
        conversation, limit = self._conversation, self._limit(self._conversation.ceiling)
        # Where the system prompt is what fills the window, a summary at each step would free nothing.
        frees_room = conversation.steps > 0 and conversation.size // BYTES_PER_TOKEN > limit // 4
        return conversation.tokens > limit and frees_room

    async def compact(self, system: str, tools: Sequence[ToolSpec]) -> None:
        summary = await self._summarise_in_place(system, tools) or await self._summarise_transcript()
        self._restart(summary, self._conversation.ceiling)

    async def recover(self, refusal: Refused) -> None:
        """After the provider said that the conversation does not fit."""
        if self._conversation.steps == 0:
            raise ContextOverflow(f"There is nothing left to compact: {refusal}")
        self._restart(await self._summarise_transcript(), ceiling=self._conversation.tokens)

    def _limit(self, ceiling: int | None) -> int:
        room = max(self._window - self._client.output_limit, self._window // 2)
        return min(int(min(self._window, ceiling or self._window) * self._share), room)

    async def _summarise_in_place(self, system: str, tools: Sequence[ToolSpec]) -> str:
        """With the same prefix as a step: the model sees everything, and most of it comes from the cache."""
        messages = [*self._conversation.messages, self._client.user_message(prompts.SUMMARISE)]
        try:
            reply = await self._client.complete(system, messages, tools)
        except Refused:
            return ""
        return "" if reply.requests else without_reasoning(reply.text)

    async def _summarise_transcript(self) -> str:
        """From a plain-text copy, cut further each time that it does not fit."""
        transcript = "\n\n".join(map(_as_text, self._conversation.messages))
        room = min(len(transcript), self._limit(self._conversation.ceiling) * 2)
        for _ in range(TRANSCRIPT_TRIES):
            question = prompts.SUMMARISE_TRANSCRIPT.format(transcript=clip(transcript, room))
            try:
                reply = await self._client.complete("", [self._client.user_message(question)])
            except Refused as refusal:
                if not refusal.overflow:
                    raise
                room //= 3
            else:
                return without_reasoning(reply.text) or clip(transcript, room // 4)
        raise ContextOverflow("Even a request for a summary does not fit the model.")

    def _restart(self, summary: str, ceiling: int | None) -> None:
        room = self._limit(ceiling) // 2  # characters, so about an eighth of the limit
        summary = clip(summary, room)
        # The user's own words hold the requirements, and a summary would blur them.
        *earlier, latest = self._conversation.user_texts
        kept = [latest]
        for text in reversed(earlier):
            if (room := room - len(text)) < 0:
                break
            kept.insert(0, text)
        quoted = "\n".join(f"<message>\n{text}\n</message>" for text in kept)
        opening = self._client.user_message(prompts.CARRY_ON.format(summary=summary, messages=quoted))
        self._conversation.add(Entry("summary", [opening], ceiling=ceiling))
        self._emit(Compacted(summary=summary))


def _as_text(message: Message) -> str:
    fields = msgspec.json.decode(message)
    text = "\n".join(_words(fields))
    # An earlier summary is all that is left of what came before it.
    return f"[{fields['role']}]\n{text if '<summary>' in text[:200] else clip(text, LONGEST_PART)}"


def _words(value: object) -> Iterator[str]:
    """What a message of either protocol says, without ids and reasoning."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _words(item)
    elif isinstance(value, dict):
        for key in ("text", "content", "tool_calls", "function", "name", "arguments"):
            yield from _words(value.get(key))
        if "input" in value:
            yield msgspec.json.encode(value["input"]).decode()

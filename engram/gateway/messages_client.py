"""Anthropic Messages, on the anthropic SDK."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import anthropic
import msgspec

from engram.gateway.answers import Json, object_at, objects_at, usage_in
from engram.gateway.client import (
    ADDRESS,
    NO_KEY,
    NO_TEXT,
    Message,
    ModelClient,
    Refused,
    Reply,
    ToolRequest,
    ToolRequests,
    ToolResult,
    ToolSpec,
    encode,
    size_of,
    well_formed,
)
from engram.gateway.faults import describe
from engram.gateway.prices import context_window
from engram.gateway.route import Route

DEFAULT_OUTPUT_TOKENS = 32_000  # this protocol demands a limit
_BREAKPOINT = {"cache_control": {"type": "ephemeral"}}


class MessagesClient(ModelClient):
    def __init__(self, route: Route) -> None:
        super().__init__(route)
        self._sdk = anthropic.AsyncAnthropic(
            api_key=NO_KEY,
            base_url=ADDRESS,
            http_client=self.http,
            max_retries=0,
            timeout=None,
            open_telemetry=False,
        )
        window = context_window(self.endpoint)
        fitting = min(DEFAULT_OUTPUT_TOKENS, window // 6 + 1) if window else DEFAULT_OUTPUT_TOKENS
        self.output_limit = self.output_limit or fitting

    def user_message(self, text: str) -> Message:
        return encode({"role": "user", "content": [{"type": "text", "text": text}]})

    def result_messages(self, results: Sequence[tuple[ToolRequest, ToolResult]]) -> list[Message]:
        blocks = [
            {
                "type": "tool_result",
                "tool_use_id": request.id,
                "content": result.output,
                "is_error": result.failed,
            }
            for request, result in results
        ]
        return [encode({"role": "user", "content": blocks})] if blocks else []

    async def _complete(self, system: str, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
        body: Json = {"model": self.endpoint.name, "max_tokens": self.output_limit, "messages": messages}
        if system:
            body["system"] = [{"type": "text", "text": well_formed(system), **(_BREAKPOINT if tools else {})}]
        if tools:  # a lone question is not asked again, and writing to the cache costs extra
            body["tools"] = [
                {"name": t.name, "description": t.description, "input_schema": t.schema} for t in tools
            ]
            body["messages"] = _with_breakpoints(messages)
        if self.endpoint.stream:
            body["stream"] = True
        content = msgspec.json.encode(body)
        try:
            message = await self._post(content)
        except anthropic.APIStatusError as error:
            found = object_at(error.body, "error") if isinstance(error.body, dict) else None
            raise Refused(error.status_code, describe(found) if found else error.message) from None
        if message.get("stop_reason") == "model_context_window_exceeded":
            raise Refused(400, "The context window filled up during the reply.")
        return _reply(message, ToolRequests(content, len(messages)))

    async def _post(self, content: bytes) -> Json:
        """As plain JSON: building the SDK's typed models costs more than all the rest of a step."""
        answer: Any = await self._sdk.post(
            "/v1/messages",
            content=content,
            cast_to=object,
            stream=self.endpoint.stream,
            stream_cls=anthropic.AsyncStream[object],
        )
        if not self.endpoint.stream:
            return dict(answer)
        if "json" in answer.response.headers.get("content-type", ""):  # a server that cannot stream
            await answer.response.aread()
            return dict(answer.response.json())
        return _gather([event async for event in answer if isinstance(event, dict)])


def _with_breakpoints(messages: Sequence[Message]) -> list[Message]:
    """One where this request ends, to write the cache, and one where the last ended, to read it."""
    marked = list(messages)
    for index in (-1, -3):
        if len(marked) >= -index:
            message = msgspec.json.decode(marked[index])
            if message["role"] == "user":
                message["content"][-1] |= _BREAKPOINT
                marked[index] = encode(message)
    return marked


def _gather(events: list[Json]) -> Json:
    """A stream's events as the one message that they add up to."""
    message: Json = {}
    usage: Json = {}
    blocks: dict[object, Json] = {}
    pieces: defaultdict[tuple[object, str], list[str]] = defaultdict(list)
    for event in events:
        delta, index = object_at(event, "delta"), event.get("index")
        match event.get("type"):
            case "message_start":
                usage |= object_at(object_at(event, "message"), "usage")
            case "content_block_start":
                blocks[index] = object_at(event, "content_block")
            case "content_block_delta":
                for key in ("text", "thinking", "signature", "partial_json"):
                    if isinstance(delta.get(key), str):
                        pieces[index, key].append(delta[key])
            case "message_delta":
                message |= delta
                usage |= {key: count for key, count in object_at(event, "usage").items() if count}
    for (index, key), parts in pieces.items():
        block = blocks.setdefault(index, {"type": "text"})
        block[key] = (block.get(key) or "") + "".join(parts)
    return message | {"content": list(blocks.values()), "usage": usage}


def _reply(message: Json, requests: ToolRequests) -> Reply:
    truncated = message.get("stop_reason") == "max_tokens"
    texts, blocks = [], []
    for block in objects_at(message, "content"):
        if block.get("type") == "text":
            if (text := well_formed(str(block.get("text") or ""))).strip():
                texts.append(text)
                blocks.append({"type": "text", "text": text})
        elif block.get("type") == "tool_use":
            given = block.get("partial_json") or block.get("input") or ""
            request = requests.add(block.get("id"), block.get("name"), given)
            arguments = request.arguments if isinstance(request.arguments, dict) else {}
            blocks.append({"type": "tool_use", "id": request.id, "name": request.name, "input": arguments})
        elif block.get("type") != "thinking" or block.get("signature") or not truncated:
            blocks.append(block)  # thinking goes back untouched, unless it was cut off before its signature
    if not texts and not requests.all:
        blocks.append({"type": "text", "text": NO_TEXT})
    tokens = size_of(usage_in("messages", object_at(message, "usage")))
    return Reply(
        "\n\n".join(texts), requests.all, encode({"role": "assistant", "content": blocks}), truncated, tokens
    )

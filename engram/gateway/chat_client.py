"""Chat Completions, on the openai SDK."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import msgspec
import openai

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
from engram.gateway.route import Route


class ChatClient(ModelClient):
    def __init__(self, route: Route) -> None:
        super().__init__(route)
        self._sdk = openai.AsyncOpenAI(
            api_key=NO_KEY, base_url=f"{ADDRESS}/v1", http_client=self.http, max_retries=0, timeout=None
        )
        # OpenAI's newer models refuse the old name, and many compatible servers ignore the new one.
        host = urlsplit(self.endpoint.base_url or "https://api.openai.com").hostname or ""
        is_openai = host.endswith((".openai.com", ".azure.com"))
        self._limit_field = "max_completion_tokens" if is_openai else "max_tokens"

    def user_message(self, text: str) -> Message:
        return encode({"role": "user", "content": text})

    def result_messages(self, results: Sequence[tuple[ToolRequest, ToolResult]]) -> list[Message]:
        return [
            encode({"role": "tool", "tool_call_id": request.id, "content": result.output})
            for request, result in results
        ]

    async def _complete(self, system: str, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
        opening = [encode({"role": "system", "content": system})] if system else []
        body: Json = {"model": self.endpoint.name, "messages": [*opening, *messages]}
        if tools:
            body["tools"] = [
                {
                    "type": "function",
                    "function": {"name": t.name, "description": t.description, "parameters": t.schema},
                }
                for t in tools
            ]
        if self.output_limit:
            body[self._limit_field] = self.output_limit
        if self.endpoint.stream:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        content = msgspec.json.encode(body)
        try:
            completion = await self._post(content)
        except openai.APIConnectionError:
            raise
        except openai.APIError as error:
            text = describe(error.body) if isinstance(error.body, dict) else error.message
            raise Refused(getattr(error, "status_code", 400), text) from None
        return _reply(completion, ToolRequests(content, len(messages)))

    async def _post(self, content: bytes) -> Json:
        """As plain JSON: building the SDK's typed models costs more than all the rest of a step."""
        answer: Any = await self._sdk.post(
            "/chat/completions",
            content=content,
            cast_to=object,
            stream=self.endpoint.stream,
            stream_cls=openai.AsyncStream[object],
        )
        if not self.endpoint.stream:
            return dict(answer)
        if "json" in answer.response.headers.get("content-type", ""):  # a server that cannot stream
            await answer.response.aread()
            return dict(answer.response.json())
        return _gather([chunk async for chunk in answer if isinstance(chunk, dict)])


def _gather(chunks: list[Json]) -> Json:
    """A stream's chunks as the one completion that they add up to."""
    texts: dict[str, list[str]] = {"content": [], "refusal": [], "reasoning_content": []}
    calls: list[Json] = []
    call_at: dict[str, Json] = {}
    finish_reason = usage = None
    for chunk in chunks:
        usage = chunk.get("usage") or usage
        for choice in objects_at(chunk, "choices"):
            if choice.get("index"):
                continue
            finish_reason = choice.get("finish_reason") or finish_reason
            delta = object_at(choice, "delta")
            for key, pieces in texts.items():
                pieces.append(_text(delta.get(key)))
            for part in objects_at(delta, "tool_calls"):
                function, index = object_at(part, "function"), str(part.get("index"))
                call = call_at.get(index)
                # Some servers give every call the same index, or none.
                if call is None or (function.get("name") and call["name"] and part.get("id") != call["id"]):
                    call = call_at[index] = {"id": None, "name": None, "pieces": []}
                    calls.append(call)
                call["id"] = call["id"] or part.get("id")
                call["name"] = call["name"] or function.get("name")
                call["extra_content"] = call.get("extra_content") or part.get("extra_content")
                piece = function.get("arguments") or ""
                call["pieces"].append(piece if isinstance(piece, str) else bytes(encode(piece)).decode())
    message: Json = {key: "".join(pieces) for key, pieces in texts.items()}
    message["tool_calls"] = [
        call | {"function": {"name": call["name"], "arguments": "".join(call["pieces"])}} for call in calls
    ]
    return {"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage}


def _reply(completion: Json, requests: ToolRequests) -> Reply:
    choice = next(iter(objects_at(completion, "choices")), {})
    said = object_at(choice, "message")
    text = well_formed(_text(said.get("content")) or _text(said.get("refusal")))
    calls = []
    for call in objects_at(said, "tool_calls"):
        function = object_at(call, "function")
        request = requests.add(call.get("id"), function.get("name"), function.get("arguments") or "")
        arguments = bytes(encode(request.arguments)).decode() if isinstance(request.arguments, dict) else "{}"
        repaired = {
            "id": request.id,
            "type": "function",
            "function": {"name": request.name, "arguments": arguments},
        }
        # Gemini signs its reasoning here, and refuses a history without the signature.
        calls.append(repaired | {key: call[key] for key in ("extra_content",) if call.get(key)})
    message: Json = {"role": "assistant", "content": text if text.strip() else None if calls else NO_TEXT}
    if calls:
        message["tool_calls"] = calls
        if reasoning := said.get("reasoning_content"):  # servers that send it want it back with tool calls
            message["reasoning_content"] = reasoning
    truncated = choice.get("finish_reason") == "length"
    tokens = size_of(usage_in("chat", object_at(completion, "usage")))
    return Reply(text, requests.all, encode(message), truncated, tokens)


def _text(content: object) -> str:
    if isinstance(content, list):
        return "".join(_text(part.get("text")) for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""

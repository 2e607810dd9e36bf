"""Reading a provider's answer in any of the three protocols: its usage, and whether it is whole."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from engram.events import Usage
from engram.gateway.prices import Surcharges

Api = Literal["chat", "responses", "messages"]
Json = dict[str, Any]

_CONTENT_KEY = {"chat": "choices", "responses": "output", "messages": "content"}
_LAST_EVENTS = ("message_stop", "response.completed", "response.incomplete")
_LINE_END = re.compile(rb"\r\n?")


@dataclass
class Answer:
    whole: bool = False
    closed: bool = False  # the stream's last event came, so nothing more was due
    error: Json | None = None  # reported inside an answer whose status was 200
    usage: Usage | None = None
    surcharges: Surcharges = field(default_factory=Surcharges)


def read_answer(api: Api, body: bytes) -> Answer:
    """Also reads a part of an answer, for the usage that it reports."""
    if not body.lstrip().startswith(b"{"):
        return _read_stream(api, body)
    document = parse_object(body)
    answer = Answer(error=_error_in(document))
    content = document.get(_CONTENT_KEY[api])
    answer.whole = answer.closed = isinstance(content, list) and (api != "chat" or bool(content))
    _meter(answer, api, object_at(document, "usage"), document.get("service_tier"))
    return answer


def without_usage_chunk(body: bytes) -> bytes:
    """A Chat stream as a client that never asked for usage expects it: each chunk has a choice."""

    def is_usage_alone(event: bytes) -> bool:
        chunk = parse_object(_data(event))
        return bool(chunk.get("usage")) and not chunk.get("choices")

    if body.lstrip().startswith(b"{"):
        return body
    return b"".join(event + b"\n\n" for event in _events(body) if not is_usage_alone(event))


def parse_object(data: bytes) -> Json:
    """A JSON object, or an empty one for anything else."""
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def object_at(document: Json, key: str) -> Json:
    value = document.get(key)
    return value if isinstance(value, dict) else {}


def objects_at(document: Json, key: str) -> list[Json]:
    value = document.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _read_stream(api: Api, body: bytes) -> Answer:
    answer = Answer()
    reported: Json = {}
    tier = None
    garbled = False
    output_is_final = api != "messages"
    for data in map(_data, _events(body)):
        if data == b"[DONE]":
            answer.closed |= api == "chat"
            continue
        event = parse_object(data)
        garbled |= not event and data not in (b"", b"{}")
        subject = object_at(event, "response") or object_at(event, "message") or event
        answer.error = answer.error or _error_in(subject)
        answer.closed |= event.get("type") in _LAST_EVENTS
        answer.whole |= any(choice.get("finish_reason") for choice in objects_at(event, "choices"))
        tier = subject.get("service_tier") or tier
        # Streams report running totals, never increments. Some repeat a field as null or 0.
        usage = object_at(subject, "usage")
        reported |= {key: value for key, value in usage.items() if value or key not in reported}
        output_is_final |= event.get("type") == "message_delta" and "output_tokens" in usage
    answer.whole |= answer.closed
    if output_is_final or not answer.whole:
        _meter(answer, api, reported, tier)
    if garbled:  # a piece of the text is lost, and no client could read the rest
        answer.whole = answer.closed = False
    return answer


def _events(body: bytes) -> Iterator[bytes]:
    return filter(None, _LINE_END.sub(b"\n", body).split(b"\n\n"))


def _data(event: bytes) -> bytes:
    return b"\n".join(line[5:].strip() for line in event.split(b"\n") if line.startswith(b"data:"))


def _error_in(document: Json) -> Json | None:
    if error := document.get("error"):
        return error if isinstance(error, dict) else {"message": str(error)}
    if document.get("type") == "error":
        return document
    if document.get("status") == "failed" or any(
        choice.get("finish_reason") == "error" for choice in objects_at(document, "choices")
    ):
        return {"message": "the provider failed while it wrote the answer"}
    return None


def _count(document: Json, key: str) -> int | None:
    value = document.get(key)
    return int(value) if isinstance(value, int | float) and 0 <= value < 2**53 else None


def usage_in(api: Api, reported: Json) -> Usage | None:
    read, written = ("prompt", "completion") if api == "chat" else ("input", "output")
    context, output = _count(reported, f"{read}_tokens"), _count(reported, f"{written}_tokens")
    if context is None or output is None:
        return None
    output_details = object_at(reported, f"{written}_tokens_details")
    if api == "messages":  # its input count leaves the cache out; the other two include it
        cache_read = _count(reported, "cache_read_input_tokens") or 0
        cache_write = _count(reported, "cache_creation_input_tokens") or 0
        context += cache_read + cache_write
        reasoning = _count(output_details, "thinking_tokens")
    else:
        input_details = object_at(reported, f"{read}_tokens_details")
        cache_read = _count(input_details, "cached_tokens") or 0
        cache_write = _count(input_details, "cache_write_tokens") or 0
        reasoning = _count(output_details, "reasoning_tokens")
        # Some compatible servers bill reasoning, and show it in the total alone.
        output = max(output, (_count(reported, "total_tokens") or 0) - context)
    if context == 0 or cache_read + cache_write > context:
        return None  # a placeholder or a contradiction, not a count
    return Usage(
        context_tokens=context,
        output_tokens=output,
        cache_read_tokens=cache_read,
        cache_write_tokens=cache_write,
        reasoning_tokens=reasoning,
    )


def _meter(answer: Answer, api: Api, reported: Json, service_tier: object) -> None:
    answer.usage = usage_in(api, reported)
    tier = {key: reported.get(key) for key in ("speed", "inference_geo")} | {"service_tier": service_tier}
    answer.surcharges = Surcharges(
        _count(object_at(reported, "cache_creation"), "ephemeral_1h_input_tokens") or 0,
        _count(object_at(reported, "server_tool_use"), "web_search_requests") or 0,
        {key: value for key, value in tier.items() if isinstance(value, str)},
    )

"""The tool calls of a program that reports none, read from what it sends to its model."""

import contextlib
import json
import re
import shlex
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from engram.events import AgentSaid, EventSink, ToolCall
from engram.gateway.answers import Api

_AN_ID = re.compile(rb'"(?:call_)?id": ?"([^"]+)"')
_A_CALL = re.compile(rb'"tool_calls": ?\[\s*\{|"type": ?"(?:tool_use|function_call|custom_tool_call)"')
_A_SHELL = re.compile(r"bash|shell|exec|terminal|command|^sh$|^run", re.IGNORECASE)
_EXIT_STATUS = re.compile(r"(?:return|exit(?:ed with)?)[ _]?(?:code|status)\W{0,3}?(-?\d{1,3})\b", re.I)


class _Call(NamedTuple):
    id: str
    tool: str
    arguments: Any
    said: str = ""


class _Result(NamedTuple):
    id: str
    output: str
    failed: bool | None = None


class _History(msgspec.Struct):
    messages: list[msgspec.Raw] = []
    input: list[msgspec.Raw] | str = ""


class ToolTraffic:
    """A tool ran from the answer that asked for it until the request that holds its result."""

    def __init__(self, emit: EventSink) -> None:
        self._emit = emit
        self._asked_for: dict[str, float] = {}
        self.calls_seen = 0
        self.awaits_a_tool = False

    def answered(self, api: Api, status: int, body: bytes) -> None:
        self.awaits_a_tool = bool(_A_CALL.search(body))
        if self.awaits_a_tool:
            self._asked_for |= {name.decode(errors="replace"): time.time() for name in _AN_ID.findall(body)}

    def asked(self, api: Api, body: bytes) -> None:
        results: dict[str, tuple[_Result, float]] = {}
        events: list[AgentSaid | ToolCall] = []
        # A history in another shape is for the provider to refuse.
        with contextlib.suppress(ValueError, RecursionError, LookupError, TypeError, AttributeError):
            for part in _latest_first(body):
                if isinstance(part, _Call) and part.id in results:
                    result, started = results.pop(part.id)
                    events.append(_event(part, result, started))
                    events += [AgentSaid(at=started, text=part.said)] if part.said else []
                    self.calls_seen += 1
                elif isinstance(part, _Result) and part.id in self._asked_for:
                    results[part.id] = (part, self._asked_for.pop(part.id))
                elif isinstance(part, _Result) and not results:
                    break
        for event in reversed(events):
            self._emit(event)


def text_of(content: object) -> str:
    """The text of a message or a result, which every protocol gives whole or in blocks."""
    if isinstance(content, list):
        return "\n".join(str(part["text"]) for part in content if isinstance(part, dict) and "text" in part)
    return content if isinstance(content, str) else ""


def _latest_first(body: bytes) -> Iterator[_Call | _Result]:
    history = msgspec.json.decode(body, type=_History)
    for raw in reversed(history.input if isinstance(history.input, list) else history.messages):
        yield from reversed(_parts(msgspec.json.decode(raw)))


def _parts(item: dict[str, Any]) -> list[_Call | _Result]:
    kind, content = item.get("type") or "", item.get("content")
    if kind.endswith("_call_output"):
        return [_Result(item["call_id"], text_of(item["output"]))]
    if kind in ("function_call", "custom_tool_call"):
        return [_Call(item["call_id"], item["name"], item.get("arguments", item.get("input")))]
    if item.get("role") == "tool":
        return [_Result(item["tool_call_id"], text_of(content))]
    blocks = content if isinstance(content, list) else []
    calls = [_Call(b["id"], b["name"], b["input"]) for b in blocks if b["type"] == "tool_use"]
    for call in item.get("tool_calls") or []:
        calls.append(_Call(call["id"], call["function"]["name"], call["function"]["arguments"]))
    if calls:
        return [calls[0]._replace(said=text_of(content).strip()), *calls[1:]]
    results = [block for block in blocks if block["type"] == "tool_result"]
    return [_Result(b["tool_use_id"], text_of(b.get("content")), b.get("is_error")) for b in results]


def _event(call: _Call, result: _Result, started: float) -> ToolCall:
    arguments, command = call.arguments, None
    if isinstance(arguments, str):
        with contextlib.suppress(ValueError):
            arguments = json.loads(arguments)
    if isinstance(arguments, dict) and _A_SHELL.search(call.tool):
        words = arguments.get("command") or arguments.get("cmd")
        command = shlex.join(map(str, words)) if isinstance(words, list) else text_of(words) or None
    status = command and (
        _EXIT_STATUS.search(result.output[:300]) or _EXIT_STATUS.search(result.output[-100:])
    )
    return ToolCall(
        tool=call.tool,
        arguments=arguments,
        output=result.output,
        failed=bool(result.failed or (status and int(status[1]))),
        started=started,
        command=command,
    )

"""Talking to a route's model through the provider's official SDK, in terms that name no provider.

A message is encoded once, when it is made, and stays bytes. A request joins those bytes, so the
cost of a step hardly depends on the length of the conversation.
"""

import json
import re
import ssl
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx2
import msgspec

from engram.events import Usage
from engram.gateway.answers import Json
from engram.gateway.faults import is_overflow
from engram.gateway.route import Route

Message = msgspec.Raw
ADDRESS = "http://gateway"  # any name would do: the transport goes to the route's socket
NO_KEY = "held-by-the-gateway"
NO_TEXT = "(no reply)"  # strict servers refuse an empty message
DEEPEST_ARGUMENTS = 50


class Refused(Exception):
    """The provider refused this request, and would again."""

    def __init__(self, status: int, text: str) -> None:
        super().__init__(text)
        self.overflow = is_overflow(status, text)


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    schema: Json


@dataclass(frozen=True)
class ToolRequest:
    id: str
    name: str
    arguments: Json | str  # the text as it came, when that is not a JSON object


@dataclass(frozen=True)
class ToolResult:
    output: str
    failed: bool = False


@dataclass(frozen=True)
class Reply:
    text: str
    requests: list[ToolRequest]
    message: Message  # for the history, repaired so that a strict server takes it back
    truncated: bool  # by the limit on output
    tokens: int | None  # the size of the conversation with this reply, if the provider said


class ModelClient(ABC):
    def __init__(self, route: Route) -> None:
        self.route = route
        self.endpoint = route.endpoint
        self.output_limit = route.endpoint.max_output_tokens or 0  # 0 leaves it to the server
        self.http = httpx2.AsyncClient(
            transport=httpx2.AsyncHTTPTransport(uds=str(route.socket), verify=_unused_tls(), trust_env=False),
            event_hooks={"request": [_drop_ambient_headers]},
            trust_env=False,
            timeout=None,  # the gateway owns deadlines and retries
        )

    async def complete(
        self, system: str, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()
    ) -> Reply:
        """Raises Refused, or the route's failure when that is why there is no reply."""
        try:
            return await self._complete(system, messages, tools)
        except Exception:
            if self.route.failure.done():
                raise self.route.failure.result() from None
            raise

    async def aclose(self) -> None:
        await self.http.aclose()

    @abstractmethod
    def user_message(self, text: str) -> Message: ...

    @abstractmethod
    def result_messages(self, results: Sequence[tuple[ToolRequest, ToolResult]]) -> list[Message]: ...

    @abstractmethod
    async def _complete(
        self, system: str, messages: Sequence[Message], tools: Sequence[ToolSpec]
    ) -> Reply: ...


def connect(route: Route) -> ModelClient:
    """Imports only the SDK that the route needs: each takes a second and tens of megabytes."""
    if route.endpoint.provider == "openai":
        from engram.gateway.chat_client import ChatClient

        return ChatClient(route)
    from engram.gateway.messages_client import MessagesClient

    return MessagesClient(route)


def encode(message: Json) -> Message:
    try:
        return Message(msgspec.json.encode(message))
    except UnicodeEncodeError:
        return Message(msgspec.json.encode(well_formed(message)))


def well_formed(value: Any) -> Any:
    """Joins the halves of a character that a stream split, and replaces a half that is alone."""
    if isinstance(value, str):
        return (
            value if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        )
    if isinstance(value, dict):
        return {well_formed(key): well_formed(item) for key, item in value.items()}
    return [well_formed(item) for item in value] if isinstance(value, list) else value


class ToolRequests:
    """The tool calls of one reply, each with an id and a name that any server takes back."""

    def __init__(self, sent: bytes, position: int) -> None:
        self._sent = sent  # the request, which holds every id that is in use
        self._position = position
        self.all: list[ToolRequest] = []

    def add(self, given_id: object, name: object, arguments: object) -> ToolRequest:
        safe_name = re.sub(r"[^\w-]", "_", str(name or "unnamed"), flags=re.ASCII)[:64]
        self.all.append(ToolRequest(self._unused(given_id), safe_name, _parsed(arguments)))
        return self.all[-1]

    def _unused(self, given: object) -> str:
        if isinstance(given, str) and given and given.isascii():
            in_history = b'"id":' + msgspec.json.encode(given) in self._sent
            if not in_history and all(request.id != given for request in self.all):
                return given
        return f"c{self._position:05x}{len(self.all):03x}"  # the strictest servers want nine characters


def _parsed(arguments: object) -> Json | str:
    text: str = well_formed(arguments) if isinstance(arguments, str) else json.dumps(arguments)
    try:
        parsed = msgspec.json.decode(text.strip() or "{}")
    except (ValueError, RecursionError):
        return text
    return parsed if isinstance(parsed, dict) and _fits(parsed, DEEPEST_ARGUMENTS) else text


def size_of(usage: Usage | None) -> int | None:
    return usage.context_tokens + usage.output_tokens if usage else None


def _fits(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    items = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_fits(item, depth - 1) for item in items)


@cache
def _unused_tls() -> ssl.SSLContext:
    """The transport wants one, and would otherwise load every certificate for each client."""
    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


async def _drop_ambient_headers(request: httpx2.Request) -> None:
    """The SDKs add headers from OPENAI_* and ANTHROPIC_* variables, and have no switch for that."""
    request.headers = httpx2.Headers(
        {"host": "gateway", "content-type": "application/json", "content-length": str(len(request.content))}
    )

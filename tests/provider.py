"""A loopback model provider that speaks Chat Completions, Responses and Anthropic Messages.

    def script(request):
        return Reply("Done.") if request.tool_results else Reply(calls=[bash("ls")])

    with Provider(script) as provider:
        endpoint = provider.endpoint("openai:some-model")  # or provider.base_url("openai")
        ...
        assert provider.ledger["some-model"].context_tokens == ...

A script may be async, and may be a list of replies and faults, whose last one repeats.
"""

import asyncio
import inspect
import itertools
import json
import threading
from collections import defaultdict
from dataclasses import astuple, dataclass, field
from functools import cached_property

import msgspec
from aiohttp import web

from engram.settings import Endpoint
from tests import provider_wire as wire

APIS = {"/v1/chat/completions": "chat", "/v1/responses": "responses", "/v1/messages": "messages"}


@dataclass(frozen=True)
class Tokens:
    """Named as in engram.events.Usage: the context includes the cache's reads and writes."""

    context_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0

    def __add__(self, other):
        return Tokens(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @classmethod
    def counted(cls, events, role=None):
        """What the ModelCall events add up to, to compare with the ledger."""
        calls = [e for e in events if e.type == "model_call" and e.usage and role in (None, e.role)]
        return sum((cls(**call.usage.model_dump(exclude={"reasoning_tokens"})) for call in calls), cls())


@dataclass(frozen=True)
class Call:
    name: str
    arguments: dict | str  # a string goes out as it is, valid JSON or not
    id: str | None = None  # None gets a fresh one, and "" sends none


def bash(command):
    return Call("bash", {"command": command})


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    thinking: str = ""
    tokens: Tokens | None = None  # by default a token per four bytes, with a part of them cached
    report_usage: bool = True
    truncated: bool = False  # as by the limit on output


@dataclass(frozen=True)
class Fault:
    """An HTTP error, or with `midway` an answer that starts with 200 and then goes wrong.

    midway: "drop" cuts the connection, "truncate" ends the body early, "stall" goes silent,
    "ping" sends nothing but keep-alives, and "error" sends an error event.
    """

    status: int = 500
    message: str = "The provider failed."
    code: str | None = None
    headers: dict[str, str] = field(default_factory=dict)
    midway: str | None = None

    @classmethod
    def rate_limit(cls, seconds=0):
        return cls(429, "Rate limit reached.", "rate_limit_exceeded", {"Retry-After": str(seconds)})

    @classmethod
    def bad_key(cls, key=""):
        return cls(401, f"Incorrect API key provided: {key}", "invalid_api_key")

    @classmethod
    def no_credit(cls):
        return cls(429, "You exceeded your current quota.", "insufficient_quota")

    @classmethod
    def overflow(cls, api="chat"):
        if api == "messages":
            return cls(400, "prompt is too long: 200100 tokens > 200000 maximum")
        return cls(400, "This model's maximum context length is 128000 tokens.", "context_length_exceeded")


@dataclass(frozen=True)
class Message:
    role: str  # user, assistant or tool
    text: str
    calls: list[Call] = field(default_factory=list)


class Request:
    """The same view of a request in every protocol. The history is parsed only when it is read."""

    def __init__(self, api, raw, headers, query):
        self.api, self.raw, self.headers, self.query = api, raw, headers, query
        self._fields = msgspec.json.decode(raw, type=dict[str, msgspec.Raw])
        self.model = self.field("model")
        self.stream = bool(self.field("stream"))

    def field(self, name):
        return json.loads(bytes(self._fields.get(name, b"null")))

    @cached_property
    def body(self):
        return json.loads(self.raw)

    @cached_property
    def _history(self):
        return [
            Message(role, text, [Call(*call) for call in calls])
            for role, text, calls in wire.history(self.api, self.body)
        ]

    @property
    def system(self):
        return "\n".join(message.text for message in self._history if message.role == "system")

    @property
    def messages(self):
        return [message for message in self._history if message.role != "system"]

    @property
    def last(self):
        return self.messages[-1]

    @property
    def tool_results(self):
        """The outputs of the last step's tools. Empty when the user spoke last."""
        latest = itertools.takewhile(lambda message: message.role != "assistant", reversed(self.messages))
        return [message.text for message in latest if message.role == "tool"][::-1]

    @property
    def tools(self):
        return [
            tool.get("function", tool).get("name", tool.get("type")) for tool in self.field("tools") or []
        ]


class Provider:
    """`key`: refuse any other. `context_window`: refuse a longer request, at four bytes a token.
    `strict`: refuse a history that the strictest real servers would. `record`: keep the requests.
    """

    def __init__(self, script, *, key=None, context_window=None, strict=False, record=True, host="127.0.0.1"):
        if isinstance(script, list):
            steps = itertools.chain(script, itertools.repeat(script[-1]))
            self.script = lambda request: next(steps)
        else:
            self.script = script
        self.key, self.context_window, self.strict = key, context_window, strict
        self.record, self.host = record, host
        self.requests = []
        self.ledger = defaultdict(Tokens)  # by the model's name
        self._serial = itertools.count(1)
        self._script_errors = []

    def base_url(self, provider="openai"):
        return f"http://{self.host}:{self.port}" + ("/v1" if provider == "openai" else "")

    def endpoint(self, model="openai:test-model", **fields):
        return Endpoint(model=model, base_url=self.base_url(model.partition(":")[0]), **fields)

    @property
    def billed(self):
        return sum(self.ledger.values(), Tokens())

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        if self._script_errors:
            raise self._script_errors[0]

    async def _start(self):
        app = web.Application(client_max_size=2**28)
        app.add_routes([web.post(path, self._handle) for path in APIS])
        app.add_routes([web.post("/v1/messages/count_tokens", self._count_tokens)])
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, self.host, 0, backlog=1024).start()
        self.port = self._runner.addresses[0][1]

    async def _count_tokens(self, incoming):
        return web.json_response({"input_tokens": len(await incoming.read()) // 4})

    async def _handle(self, incoming):
        headers = {name.lower(): value for name, value in incoming.headers.items()}
        request = Request(APIS[incoming.path], await incoming.read(), headers, incoming.query_string)
        if self.record:
            self.requests.append(request)
        answer = self._refusal(request) or await self._run_script(request)
        if isinstance(answer, Fault):
            if answer.midway:
                return await self._fail_midway(incoming, request, answer)
            body = wire.error(request.api, answer)
            return web.json_response(body, status=answer.status, headers=answer.headers)
        tokens = answer.tokens or _tokens(request, answer)
        self.ledger[request.model] += tokens
        whole, events = wire.answer(request, answer, tokens, next(self._serial))
        if request.stream:
            return web.Response(body=b"".join(events), content_type="text/event-stream")
        return web.json_response(whole)

    def _refusal(self, request):
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        given = request.headers.get("x-api-key", bearer)
        if self.key and given != self.key:
            return Fault.bad_key(given)
        if self.context_window and len(request.raw) // 4 > self.context_window:
            return Fault.overflow(request.api)
        if self.strict and (problem := wire.problem_in(request)):
            return Fault(400, problem)
        return None

    async def _run_script(self, request):
        try:
            answer = self.script(request)
            return await answer if inspect.isawaitable(answer) else answer
        except Exception as error:  # raised again when the provider is closed
            self._script_errors.append(error)
            return Fault(400, f"The script raised {error!r}")

    async def _fail_midway(self, incoming, request, fault):
        reply = Reply("This answer never ends")
        tokens = _tokens(request, reply)
        whole, events = wire.answer(request, reply, tokens, next(self._serial))
        kind = "text/event-stream" if request.stream else "application/json"
        response = web.StreamResponse(headers={"content-type": kind, **fault.headers})
        await response.prepare(incoming)
        if request.stream:
            if request.api == "messages":  # its first event reports usage, which is then billed
                self.ledger[request.model] += Tokens(tokens.context_tokens, 1, *astuple(tokens)[2:])
            await response.write(b"".join(events[:2]))
            if fault.midway == "error":
                await response.write(wire.error_event(request.api, fault))
        elif fault.midway == "error":
            await response.write(json.dumps(wire.error(request.api, fault)).encode())
        else:
            await response.write(json.dumps(whole).encode()[:40])
        if fault.midway == "drop":
            incoming.transport.close()
        while fault.midway in ("stall", "ping"):
            await asyncio.sleep(0.02)
            if fault.midway == "ping":
                await response.write(b'event: ping\ndata: {"type": "ping"}\n\n: still here\n\n')
        return response


def _tokens(request, reply):
    context = len(request.raw) // 4 + 1
    output = (len(reply.text) + len(reply.thinking) + sum(len(str(c.arguments)) for c in reply.calls)) // 4
    return Tokens(context, output + 2, context * 2 // 5, context // 10 if request.api == "messages" else 0)

"""One call from start to end: its tries, its waits, and the events that record it."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, contextmanager
from dataclasses import dataclass, field

from engram.errors import RunStopped
from engram.events import EventSink, Interval, ModelCall, Notice, Role
from engram.gateway.answers import Answer, read_answer, without_usage_chunk
from engram.gateway.faults import Fault, back_off, fault_in_answer, fault_of_status
from engram.gateway.prices import cost_of, has_price
from engram.gateway.requests import Rejected, Request
from engram.gateway.route import Route
from engram.gateway.upstream import Received, Upstream

RequestSlot = Callable[[], AbstractAsyncContextManager[None]]


@dataclass(frozen=True)
class Response:
    status: int
    content_type: str
    body: bytes


@dataclass
class _Call:
    request: Request
    started: float
    waits: list[Interval] = field(default_factory=list)
    received: Received = field(default_factory=Received)  # by the try that is under way

    @contextmanager
    def waiting(self, since: float | None = None) -> Iterator[None]:
        start = since or time.time()
        try:
            yield
        finally:
            if self.waits and start - self.waits[-1][1] < 0.001:
                start = self.waits.pop()[0]
            self.waits.append((start, time.time()))


class Meter:
    """Forwards the calls of one route."""

    def __init__(
        self, route: Route, upstream: Upstream, role: Role, emit: EventSink, request_slot: RequestSlot | None
    ) -> None:
        self._route = route
        self._endpoint = route.endpoint
        self._upstream = upstream
        self._role = role
        self._emit = emit
        self._request_slot = request_slot
        self._priced = has_price(route.endpoint)  # loads the price table before any call is timed
        self._has_answered = False
        self._noticed: set[str] = set()

    async def call(self, request: Request, started: float) -> Response:
        """Raises RunStopped when no client could get an answer here."""
        if self._priced and not has_price(self._endpoint, request.model):
            text = f"The {self._role} asked for {request.model}, which has no known price, and was refused."
            self._notice_once("unpriced_model", text)
            raise Rejected(400, f"{text} Use {self._endpoint.name}.")
        call = _Call(request, started)
        try:
            return await self._try_until_answered(call)
        except asyncio.CancelledError:
            part = read_answer(request.api, bytes(call.received.body))
            self._record(call, part, "cancelled in flight")
            raise

    async def count_tokens(self, request: Request) -> Response:
        """Free, and clients do without it: one try, unmetered."""
        received = Received()
        await self._upstream.send(request, received)
        if received.broken:
            raise Rejected(502, received.broken)
        return Response(received.status, "application/json", self._upstream.body_of(received))

    async def _try_until_answered(self, call: _Call) -> Response:
        request, tries = call.request, 0
        while True:
            tries += 1
            async with AsyncExitStack() as held:
                if self._request_slot:
                    with call.waiting():
                        await held.enter_async_context(self._request_slot())
                try_started = time.time()
                await self._upstream.send(request, call.received)
            received, call.received = call.received, Received()
            body = self._upstream.body_of(received)
            answer = read_answer(request.api, body)
            fault = _fault_of(received, body, answer)
            content_type = received.headers.get("content-type", "application/json")
            if fault is None:
                self._record(call, answer)
                return Response(200, content_type, without_usage_chunk(body) if request.usage_added else body)

            fix = self._fix_for(fault, request, tries)
            if fix is None and fault.kind != "passing":  # the client's own request is at fault
                self._record(call, answer, fault.text)
                in_stream = received.status == 200 and "event-stream" in content_type
                kept = in_stream or 400 <= received.status < 500
                return Response(received.status if kept else 400, content_type, body)

            with call.waiting(since=try_started):
                if fix is None and not self._route.failure.done():
                    if answer.usage:
                        spent = _Call(request, try_started, [(try_started, time.time())])
                        self._record(spent, answer, fault.text)
                    await asyncio.sleep(back_off(tries, received.headers))
                    continue
            self._record(call, answer, fault.text)
            raise RunStopped(
                f"The {self._role}'s model, {self._endpoint.model} at {self._upstream.address}, "
                f"gave no answer. {fault.text.rstrip('.')}. {fix}"
            )

    def _fix_for(self, fault: Fault, request: Request, tries: int) -> str | None:
        """What the person must do, when the fault is one that stops the run.

        An agent that asks for another model, or for a thing that is not there, stops nothing.
        """
        variable = self._endpoint.key_variable
        own_model = request.model == self._endpoint.name
        if fault.kind == "key" and not variable:
            return "The server wants a key: start a run with --api-key-env NAME."
        if fault.kind == "key":
            return f"Put a valid key in {variable}, then resume."
        if fault.kind == "credit":
            return "Add credit to the account or raise its limit, then resume."
        if fault.kind == "passing" and tries >= self._endpoint.max_tries:
            return f"That was try {tries} of {tries}. Check the address, or resume when the provider is back."
        if fault.kind == "access" and own_model:
            return "Check that the key may use this model from here, then resume."
        if own_model and (fault.kind == "model" or (fault.kind == "address" and not self._has_answered)):
            return f"Check the model's name and the base URL, and that the server has {request.path}."
        return None

    def _record(self, call: _Call, answer: Answer, error: str | None = None) -> None:
        ended, name = time.time(), call.request.model
        model = f"{self._endpoint.provider}:{name}"
        if error is None:
            self._has_answered = True
            if answer.usage is None:
                text = f"{model} answered the {self._role} with no usage, so tokens and cost are unknown."
                self._notice_once("missing_usage", text)
        self._emit(
            ModelCall(
                at=ended,
                role=self._role,
                model=model,
                started=call.started,
                waits=call.waits,
                usage=answer.usage,
                cost_usd=cost_of(self._endpoint, answer.usage, model, answer.surcharges),
                error=error,
            )
        )

    def _notice_once(self, kind: str, text: str) -> None:
        if kind not in self._noticed:
            self._noticed.add(kind)
            self._emit(Notice(kind=kind, text=text))


def _fault_of(received: Received, body: bytes, answer: Answer) -> Fault | None:
    if received.status not in (0, 200):
        return fault_of_status(received.status, body)
    if answer.error:
        return fault_in_answer(answer.error)
    if answer.closed or (answer.whole and not received.broken):
        return None
    return Fault(
        "passing", received.broken or "the answer was cut short, or is not in the protocol asked for"
    )

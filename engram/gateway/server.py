"""The gateway: one upstream session per process, and a Unix socket for each route."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Self

import aiohttp
from aiohttp import web

from engram.errors import RunStopped
from engram.events import EventSink, Role
from engram.gateway.meter import Meter, RequestSlot, Response
from engram.gateway.requests import COUNT_TOKENS, PATHS, Rejected, prepare
from engram.gateway.route import Route
from engram.gateway.upstream import Upstream
from engram.settings import Endpoint

LARGEST_REQUEST = 64 * 2**20


class Gateway:
    """`keys` maps each `Endpoint.key_variable` to its key. `request_slot` is held around each try."""

    def __init__(self, keys: Mapping[str, str], request_slot: RequestSlot | None = None) -> None:
        self._keys = keys
        self._request_slot = request_slot

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=30),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    @asynccontextmanager
    async def route(
        self,
        endpoint: Endpoint,
        role: Role,
        emit: EventSink,
        socket: Path,
        admit: Callable[[], None] | None = None,
        inspect: Callable[[bytes], None] | None = None,
    ) -> AsyncIterator[Route]:
        """Serve one role on `socket`. By the end, every call that was made has been emitted.

        `admit` runs before each call, and what it raises becomes the route's failure.
        `inspect` sees the body of each call as the client sent it.
        """
        variable = endpoint.key_variable
        if variable and variable not in self._keys:
            raise RunStopped(f"{endpoint.model} needs a key. Set {variable}, then resume.")
        route = Route(endpoint, socket)
        upstream = Upstream(self._session, endpoint, self._keys[variable] if variable else None)
        door = _Door(route, Meter(route, upstream, role, emit, self._request_slot), admit, inspect)
        server = web.Server(door.handle, handler_cancellation=True, access_log=None)
        listener = await asyncio.get_running_loop().create_unix_server(server, socket)
        try:
            yield route
        finally:
            listener.close()
            socket.unlink(missing_ok=True)
            await door.close()
            server.pre_shutdown()
            await server.shutdown(timeout=1)


class _Door:
    """Decides which requests of a route go on to the meter."""

    def __init__(
        self,
        route: Route,
        meter: Meter,
        admit: Callable[[], None] | None,
        inspect: Callable[[bytes], None] | None,
    ) -> None:
        self._route = route
        self._meter = meter
        self._admit = admit
        self._inspect = inspect
        self._handlers: set[asyncio.Task[Any]] = set()
        self._closed = False

    async def handle(self, incoming: web.BaseRequest) -> web.Response:
        task = asyncio.current_task()
        assert task is not None
        self._handlers.add(task)
        try:
            response = await self._answer(incoming)
        except Rejected as rejection:
            response = _error(rejection.status, str(rejection))
        except Exception as reason:  # a spent budget, a stopped run, or a log that cannot be written
            self._route.fail(reason)
            response = _error(400, "The gateway takes no more calls.")
        finally:
            self._handlers.discard(task)
        headers = {"content-type": response.content_type, "x-should-retry": "false"}
        return web.Response(status=response.status, body=response.body, headers=headers)

    async def close(self) -> None:
        self._closed = True
        for task in self._handlers:
            task.cancel()
        await asyncio.gather(*self._handlers, return_exceptions=True)

    async def _answer(self, incoming: web.BaseRequest) -> Response:
        if incoming.method != "POST" or incoming.path not in PATHS:
            raise Rejected(404, f"The gateway serves POST {', '.join(PATHS)} and nothing else.")
        started = time.time()
        body = await _read_body(incoming)
        if self._closed or self._route.failure.done():
            raise Rejected(400, "The gateway takes no more calls.")
        query = incoming.rel_url.raw_query_string
        request = prepare(self._route.endpoint, incoming.path, query, incoming.headers, body)
        if request.path == COUNT_TOKENS:
            return await self._meter.count_tokens(request)
        for listener in self._route.listeners:
            listener.asked(request.api, body)
        if self._admit:
            self._admit()
        if self._inspect:
            self._inspect(body)
        self._route.in_flight.append(started)
        try:
            response = await self._meter.call(request, started)
        finally:
            self._route.in_flight.remove(started)
        for listener in self._route.listeners:
            listener.answered(request.api, response.status, response.body)
        return response


async def _read_body(incoming: web.BaseRequest) -> bytes:
    pieces, size = [], 0
    try:
        async for piece in incoming.content.iter_any():
            pieces.append(piece)
            size += len(piece)
            if size > LARGEST_REQUEST:
                raise Rejected(413, f"A request may have {LARGEST_REQUEST >> 20} MB at most.")
    except (OSError, web.RequestPayloadError, aiohttp.http.HttpProcessingError) as error:
        raise Rejected(400, f"The request's body is broken: {error}") from None
    return b"".join(pieces)


def _error(status: int, message: str) -> Response:
    """In a shape that the clients of both providers read."""
    error = {"type": "error", "error": {"type": "invalid_request_error", "message": message}}
    return Response(status, "application/json", json.dumps(error).encode())

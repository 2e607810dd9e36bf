"""How a program meets its surroundings: its data folder, the clock, its socket and its peers.

The environment says where they are:

    DATA_DIR    the one folder that the program may write; it outlives the process
    CLOCK_FILE  holds the current time as an RFC 3339 instant; without it the system clock is used
    LISTEN_FD   an inherited, listening Unix socket; without it, DATA_DIR/listen.sock is bound
    PEERS_DIR   holds a Unix socket NAME.sock for each outside system
"""

from __future__ import annotations

import json
import os
import re
import socket
import sys
import threading
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import parse_qsl, unquote, urlsplit


def data_dir() -> Path:
    folder = Path(os.environ.get("DATA_DIR", "data"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def now() -> datetime:
    """The current time in UTC. It can jump, so read it afresh and never sleep until a deadline."""
    clock = os.environ.get("CLOCK_FILE")
    if clock is None:
        return datetime.now(UTC)
    return datetime.fromisoformat(Path(clock).read_text().strip()).astimezone(UTC)


def serve_connections(handle: Callable[[socket.socket], None]) -> NoReturn:
    """Give each connection a thread of its own, and close it when `handle` returns."""
    if "LISTEN_FD" in os.environ:
        listener = socket.socket(fileno=int(os.environ["LISTEN_FD"]))
    else:
        address = data_dir() / "listen.sock"
        address.unlink(missing_ok=True)
        listener = socket.socket(socket.AF_UNIX)
        listener.bind(str(address))
        listener.listen(1024)
        print(f"listening on {address}", file=sys.stderr)

    def attend(connection: socket.socket) -> None:
        with connection:
            try:
                handle(connection)
            except ConnectionError:
                return

    while True:
        threading.Thread(target=attend, args=(listener.accept()[0],), daemon=True).start()


def serve_lines(answer: Callable[[str], str]) -> NoReturn:
    """Answer each line of UTF-8 text with one line. Neither includes its line ending."""

    def converse(connection: socket.socket) -> None:
        with connection.makefile("rb") as lines:
            for line in lines:
                if line.endswith(b"\n"):
                    reply = answer(line.decode(errors="replace").rstrip("\r\n"))
                    connection.sendall(reply.encode() + b"\n")

    serve_connections(converse)


class Request:
    """An HTTP request. Header names are in lower case."""

    def __init__(self, method: str, target: str, headers: dict[str, str], body: bytes) -> None:
        parts = urlsplit(target)
        self.method = method
        self.target = target
        self.path = parts.path
        self.query = dict(parse_qsl(parts.query, keep_blank_values=True))
        self.headers = headers
        self.body = body

    def json(self) -> Any:
        """Raises ValueError when the body is not JSON."""
        return json.loads(self.body)


class Response:
    """An HTTP response. Bytes and text are sent as they are, None as no body, the rest as JSON."""

    def __init__(self, status: int, content: Any = None, headers: dict[str, str] | None = None) -> None:
        self.status = status
        self.headers = {name.lower(): value for name, value in (headers or {}).items()}
        if content is None or isinstance(content, bytes):
            self.body = content or b""
        elif isinstance(content, str):
            self.body = content.encode()
            self.headers.setdefault("content-type", "text/plain; charset=utf-8")
        else:
            self.body = json.dumps(content).encode()
            self.headers.setdefault("content-type", "application/json")

    def json(self) -> Any:
        return json.loads(self.body)

    def __repr__(self) -> str:
        return f"<{self.status} {self.body[:500].decode(errors='replace')}>"


Handler = Callable[..., Response]


class Router:
    """Calls `handler(request, **parts)` for patterns such as /cards/{card}/holds.

    {name} matches one segment of the path, and {name*} the rest of it.
    """

    def __init__(self) -> None:
        self._routes: list[tuple[str, re.Pattern[str], Handler]] = []

    def route(self, method: str, pattern: str) -> Callable[[Handler], Handler]:
        expression = re.sub(r"\\{(\w+)\\\*\\}", r"(?P<\1>.+)", re.escape(pattern))
        expression = re.sub(r"\\{(\w+)\\}", r"(?P<\1>[^/]+)", expression)

        def register(handler: Handler) -> Handler:
            self._routes.append((method, re.compile(expression), handler))
            return handler

        return register

    def __call__(self, request: Request) -> Response:
        path_is_known = False
        for method, pattern, handler in self._routes:
            if match := pattern.fullmatch(request.path):
                if method == request.method:
                    return handler(
                        request, **{name: unquote(part) for name, part in match.groupdict().items()}
                    )
                path_is_known = True
        if path_is_known:
            return Response(405, {"error": "method_not_allowed"})
        return Response(404, {"error": "not_found"})


def answer_http(connection: socket.socket, application: Callable[[Request], Response | None]) -> None:
    """Answer one request. None from `application` closes the connection with no answer."""
    with connection.makefile("rb") as stream:
        words = stream.readline().decode("latin-1").split()
        headers = _read_headers(stream)
        length = headers.get("content-length", "0")
        if len(words) != 3 or not length.isdecimal():
            return
        body = stream.read(int(length))
    if len(body) < int(length):
        return
    response = application(Request(words[0], words[1], headers, body))
    if response is not None:
        fields = {**response.headers, "content-length": str(len(response.body)), "connection": "close"}
        head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        connection.sendall(f"HTTP/1.1 {response.status} \r\n{head}\r\n".encode("latin-1") + response.body)


def _read_headers(lines: Iterable[bytes]) -> dict[str, str]:
    headers = {}
    for line in lines:
        name, colon, value = line.decode("latin-1").partition(":")
        if not colon:
            break
        headers[name.strip().lower()] = value.strip()
    return headers


def serve_http(application: Callable[[Request], Response]) -> NoReturn:
    """Serve requests side by side, a thread each. An exception is logged and answered with 500."""

    def guarded(request: Request) -> Response:
        try:
            return application(request)
        except Exception:
            sys.excepthook(*sys.exc_info())
            return Response(500, {"error": "internal"})

    serve_connections(lambda connection: answer_http(connection, guarded))


def connect(address: str | Path, timeout: float | None) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(timeout)
    try:
        connection.connect(str(address))
    except OSError:
        connection.close()
        raise
    return connection


def peer_address(name: str) -> Path:
    return Path(os.environ.get("PEERS_DIR", "peers")) / f"{name}.sock"


def call_http(
    address: str | Path,
    method: str,
    target: str,
    content: Any = None,
    headers: dict[str, str] | None = None,
    timeout: float | None = 30,
) -> Response:
    """One request over a Unix socket. Raises OSError when no whole answer came."""
    import http.client  # slow to import, and most commands never call a peer

    message = Response(0, content, headers)
    client = http.client.HTTPConnection("localhost")
    client.sock = connect(address, timeout)
    try:
        client.request(method, target, message.body or None, message.headers)
        answer = client.getresponse()
        return Response(answer.status, answer.read(), dict(answer.getheaders()))
    except http.client.HTTPException as error:
        raise ConnectionError(f"no whole answer: {error!r}") from error
    finally:
        client.close()

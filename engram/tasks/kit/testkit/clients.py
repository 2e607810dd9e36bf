"""Talking to a program that serves. One that gives no answer raises OSError."""

import json
import socket
from pathlib import Path
from typing import IO, Any, Self

from plumbing import Response, call_http, connect
from testkit.processes import Child, Process
from testkit.waiting import PATIENCE


class Connection:
    """A socket with line helpers. For other framings use `socket` and `read`."""

    def __init__(self, connected: socket.socket) -> None:
        self.socket = connected
        self._stream = connected.makefile("rb")

    def send_line(self, line: str) -> None:
        self.socket.sendall(line.encode() + b"\n")

    def read_line(self) -> str:
        line = self._stream.readline(64 * 2**20)
        if not line.endswith(b"\n"):
            raise ConnectionError("the connection closed before a whole line came")
        return line.decode(errors="replace").rstrip("\r\n")

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        if len(data) < size:
            raise ConnectionError(f"the connection closed after {len(data)} of {size} bytes")
        return data

    def ask(self, line: str) -> str:
        self.send_line(line)
        return self.read_line()

    def ask_json(self, message: Any) -> Any:
        return json.loads(self.ask(json.dumps(message)))

    def close(self) -> None:
        self._stream.close()
        self.socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Server(Process):
    """Its socket listens before it starts, so there is nothing to wait for."""

    def __init__(self, child: Child, stdout: IO[bytes], stderr: IO[bytes], address: Path) -> None:
        super().__init__(child, stdout, stderr)
        self.address = address

    def request(
        self, method: str, target: str, content: Any = None, headers: dict[str, str] | None = None
    ) -> Response:
        """HTTP. Bytes and text are sent as they are, anything else as JSON."""
        return call_http(self.address, method, target, content, headers, PATIENCE)

    def connect(self) -> Connection:
        return Connection(connect(self.address, PATIENCE))

    def ask(self, line: str) -> str:
        """One line and its answer, on a connection of their own."""
        with self.connect() as connection:
            return connection.ask(line)

    def ask_json(self, message: Any) -> Any:
        return json.loads(self.ask(json.dumps(message)))

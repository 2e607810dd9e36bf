"""One admitted call, on its way to the API and back."""

import re
import socket
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from io import BufferedReader

from plumbing import connect, peer_address
from tollgate.meter import Meter
from tollgate.wire import PIECE, CutShort, Head, TurnAway, counted, unchunked


class Passage:
    def __init__(self, meter: Meter, request: Head, upload: Iterator[bytes]) -> None:
        self._meter, self._request, self._upload = meter, request, upload
        self._call = meter.admit(request.get("x-customer"), request.number("x-max-units", "1", digits=9))
        self._reached_api = False
        self._open = ExitStack()

    def run(self, caller: socket.socket) -> None:
        try:
            last_bytes = self._relay(caller, *self._obtain_answer())
        finally:
            self._open.close()
            self._meter.finish(self._call)
        # Only now, so that a caller who has everything finds its place free again.
        caller.sendall(last_bytes)

    def _send(self, api: socket.socket) -> None:
        api.sendall(self._request.onward("x-call-id").encode(("X-Call-Id", self._call)))
        for piece in self._upload:
            api.sendall(piece)

    def _try_once(self) -> tuple[int, Head, BufferedReader] | None:
        try:
            api = self._open.enter_context(connect(peer_address("api"), 60))
        except OSError:
            return None
        self._reached_api = True
        try:
            self._send(api)
        except CutShort:
            self._meter.settle(self._call, 0)
            raise
        except OSError:
            pass  # it may have answered without reading everything
        stream = self._open.enter_context(api.makefile("rb"))
        with suppress(OSError, TurnAway):
            head = Head.read(stream)
            if status := re.match(r"HTTP/1\.[01] ([0-9]{3})", head.start):
                api.settimeout(None)
                return int(status[1]), head, stream
        return None

    def _obtain_answer(self) -> tuple[int, Head, BufferedReader]:
        answer = self._try_once()
        repeatable = self._request.start.startswith("GET ") and not self._request.number("content-length")
        if not answer and self._reached_api and repeatable:
            answer = self._try_once()
        if not answer:
            self._meter.unanswered(self._call, self._reached_api)
            raise TurnAway(502, "no answer from the API")
        reported = answer[1].number("x-units")
        self._meter.answered(self._call, 0 if answer[0] >= 500 else 1 if reported is None else reported)
        return answer

    def _relay(self, caller: socket.socket, status: int, head: Head, stream: BufferedReader) -> bytes:
        """Pass on all but the bytes that complete the answer, and return those."""
        chunked = "chunked" in head.get("transfer-encoding").lower()
        length = None if chunked else head.number("content-length")
        if self._request.start.startswith("HEAD ") or status in (204, 304) or length == 0:
            return head.onward().encode()
        if length is None:
            caller.sendall(head.onward("content-length").encode(("Transfer-Encoding", "chunked")))
            for piece in unchunked(stream) if chunked else iter(lambda: stream.read1(PIECE), b""):
                caller.sendall(b"%x\r\n%b\r\n" % (len(piece), piece))
            return b"0\r\n\r\n"
        caller.sendall(head.onward().encode())
        for piece in counted(stream, length - 1):
            caller.sendall(piece)
        return b"".join(counted(stream, 1))

"""HTTP/1.1, a piece at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedReader

PIECE = 64 * 1024
HOP_BY_HOP = {"connection", "keep-alive", "te", "upgrade", "transfer-encoding"}


class TurnAway(Exception):
    """An answer of the proxy's own."""

    def __init__(self, status: int, why: str, wait_ms: int | None = None) -> None:
        super().__init__(why)
        self.status = status
        self.headers = [] if wait_ms is None else [("Retry-After", str(-(-wait_ms // 1000)))]


class CutShort(ConnectionError):
    pass


@dataclass
class Head:
    start: str
    headers: list[tuple[str, str]]

    @classmethod
    def read(cls, stream: BufferedReader) -> "Head":
        lines, room = [], PIECE
        while True:
            line = stream.readline(room + 1)
            room -= len(line)
            if room < 0:
                raise TurnAway(431, "the head is too large")
            if not line.endswith(b"\n"):
                raise CutShort
            if not line.strip():
                break
            lines.append(line.rstrip(b"\r\n").decode("latin-1"))
        fields = [line.partition(":") for line in lines[1:]]
        return cls("".join(lines[:1]), [(name, value.strip(" \t")) for name, _, value in fields])

    def get(self, wanted: str, default: str = "") -> str:
        values = [value for name, value in self.headers if name.lower() == wanted]
        return ",".join(values) if values else default

    def number(self, wanted: str, default: str = "", digits: int = 18) -> int | None:
        text = self.get(wanted, default)
        return int(text) if re.fullmatch(rf"[0-9]{{1,{digits}}}", text) else None

    def onward(self, *dropped: str) -> "Head":
        private = HOP_BY_HOP.union(dropped, map(str.strip, self.get("connection").lower().split(",")))
        return Head(self.start, [header for header in self.headers if header[0].lower() not in private])

    def encode(self, *added: tuple[str, str]) -> bytes:
        lines = map(": ".join, [*self.headers, *added, ("Connection", "close")])
        return "\r\n".join([self.start, *lines, "", ""]).encode("latin-1")


def counted(stream: BufferedReader, left: int) -> Iterator[bytes]:
    while left:
        try:
            piece = stream.read1(min(left, PIECE))
        except OSError:
            piece = b""
        if not piece:
            raise CutShort
        left -= len(piece)
        yield piece


def unchunked(stream: BufferedReader) -> Iterator[bytes]:
    while size := re.fullmatch(rb"([0-9A-Fa-f]+)[ \t]*(;.*)?\r\n", stream.readline(PIECE)):
        if int(size[1], 16) == 0:
            return
        yield from counted(stream, int(size[1], 16))
        stream.readline(2)
    raise CutShort

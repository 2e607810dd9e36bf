"""Messages on a socket: CRLF lines, doubled dots and a final dot."""

from typing import BinaryIO

LARGEST = 500_000


def receive(stream: BinaryIO) -> bytes | None:
    """None for a message that is too large."""
    message, line = bytearray(), bytearray()
    while piece := stream.readline(65536):
        line += piece
        if line == b".\r\n":
            return bytes(message) if len(message) <= LARGEST else None
        if line.endswith(b"\r\n"):
            if len(message) <= LARGEST:
                message += line.removeprefix(b".")
            line.clear()
        del line[LARGEST + 2 : -1]
    raise ConnectionError("the caller hung up inside a message")


def framed(message: bytes) -> bytes:
    return message.replace(b"\r\n.", b"\r\n..") + b".\r\n"

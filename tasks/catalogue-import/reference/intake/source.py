"""A feed's unpacked bytes, read once, in pieces of bounded size, and hashed on the way."""

import gzip
import hashlib
import io
import zlib

from intake.verdicts import Declined

RECORD_LIMIT = 65_536


class Source:
    def __init__(self, name: str) -> None:
        try:
            raw = io.BufferedReader(io.FileIO(0 if name == "-" else name))
        except OSError:
            raise Declined("unreadable") from None
        self._stream = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
        self._hash = hashlib.sha256()
        self.number = 0

    def line(self) -> bytes:
        """Empty at the end. An overlong line is cut just past the limit."""
        try:
            piece = self._stream.readline(RECORD_LIMIT + 1)
        except (EOFError, OSError, zlib.error):
            raise Declined("damaged") from None
        self._hash.update(piece)
        self.number += 1
        return piece

    def fingerprint(self) -> str:
        while self.line():
            pass
        return self._hash.hexdigest()


def chomp(line: bytes) -> bytes:
    return line[:-2] if line.endswith(b"\r\n") else line.removesuffix(b"\n")

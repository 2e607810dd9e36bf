"""A command's output, kept within bounds however much of it there is."""

import asyncio
import os
from collections.abc import Callable

FLOOD_BYTES = 64 * 2**20


class Capture:
    """Reads a pipe for as long as anyone writes to it, and keeps its head and its tail.

    It reads on after the command has ended, or a program left in the background would die of
    SIGPIPE at its next line of logging.
    """

    def __init__(self, fd: int, limit: int, on_flood: Callable[[], None]) -> None:
        self._fd = fd
        self._limit = limit
        self._on_flood = on_flood
        self._head = bytearray()
        self._tail = bytearray()
        self._size = 0
        self.flooded = False
        os.set_blocking(fd, False)
        self._loop = asyncio.get_running_loop()
        self._loop.add_reader(fd, self._read)

    @property
    def is_open(self) -> bool:
        return self._fd >= 0

    def _read(self) -> bool:
        try:
            data = os.read(self._fd, 2**16)
        except BlockingIOError:
            return False
        self._size += len(data)
        room = self._limit // 2 - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        del self._tail[: -(self._limit - self._limit // 2)]
        if self._size > max(FLOOD_BYTES, self._limit):
            self.flooded = True
            self._on_flood()
        if not data or self.flooded:
            self.close()
        return self.is_open

    def text(self) -> str:
        # A pipe holds at most 1 MB, and anything beyond that was written after the command ended.
        for _ in range(17):
            if not (self.is_open and self._read()):
                break
        left_out = self._size - len(self._head) - len(self._tail)
        gap = f"\n[... {left_out:,} bytes left out ...]\n".encode() if left_out else b""
        return (self._head + gap + self._tail).decode(errors="replace")

    def close(self) -> None:
        if self.is_open:
            self._loop.remove_reader(self._fd)
            os.close(self._fd)
            self._fd = -1

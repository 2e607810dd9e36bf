"""Outside systems, played by the test."""

import contextlib
import socket
import threading
from collections.abc import Callable
from pathlib import Path

from testkit.waiting import PATIENCE


def listen(address: Path) -> socket.socket:
    address.unlink(missing_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(str(address))
    listener.listen(1024)
    return listener


class Peer:
    """Gives each connection to `handle`, in a thread of its own."""

    def __init__(self, address: Path, handle: Callable[[socket.socket], None]) -> None:
        self.address = address
        self.errors: list[Exception] = []
        self._handle = handle
        self._listener = listen(address)
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._attend, args=(self._listener.accept()[0],), daemon=True).start()

    def _attend(self, connection: socket.socket) -> None:
        with connection:
            try:
                self._handle(connection)
            except OSError:
                pass  # the program hung up, or was killed
            except Exception as error:
                self.errors.append(error)

    def close(self) -> None:
        """Go down: connections are refused from now on."""
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()


class Gate:
    """Holds a peer's handler at a chosen moment, until the test opens it."""

    def __init__(self) -> None:
        self._reached = threading.Event()
        self._opened = threading.Event()

    def hold(self) -> None:
        """Called by the handler."""
        self._reached.set()
        self._opened.wait(5 * PATIENCE)

    @property
    def reached(self) -> bool:
        return self._reached.is_set()

    def wait(self) -> None:
        """Called by the test: returns once a handler is held."""
        if not self._reached.wait(PATIENCE):
            raise AssertionError("the program never reached the point where it was to be held")

    def open(self) -> None:
        self._opened.set()

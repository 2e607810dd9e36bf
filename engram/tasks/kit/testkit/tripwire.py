"""Kills or holds a program at a chosen write, knowing nothing of its schema or its files."""

import socket
import threading
from pathlib import Path

from testkit.peers import Gate, Peer


class Tripwire:
    """A program started with a tripwire reports a point before and after each of its writes.

    The points are `before commit` and `after commit` for SQLite, and `before file` and `after file`
    for opening to write, renaming, linking, truncating, removing and syncing. Their number depends
    on the program, so try 1, 2, 3 and so on until `tripped` stays false.
    """

    def __init__(self, address: Path) -> None:
        self.address = address
        self.points: list[str] = []  # since it was last set
        self.tripped = False
        self._lock = threading.Lock()
        self._gate: Gate | None = None
        self._countdown = 0
        self._only = ""
        self._peer = Peer(address, self._decide)

    def kill_at(self, number: int, only: str = "") -> None:
        """SIGKILL at that point, counted from now and from 1, of those whose name holds `only`."""
        self._set(number, only, None)

    def hold_at(self, number: int, only: str = "") -> Gate:
        """Stop the thread that reaches that point until the gate is opened."""
        gate = Gate()
        self._set(number, only, gate)
        return gate

    def disarm(self) -> None:
        with self._lock:
            self._countdown = 0

    def _set(self, number: int, only: str, gate: Gate | None) -> None:
        with self._lock:
            self.points, self.tripped = [], False
            self._countdown, self._only, self._gate = number, only, gate

    def _decide(self, connection: socket.socket) -> None:
        point = connection.recv(64).decode(errors="replace")
        with self._lock:
            self.points.append(point)
            counts = self._countdown > 0 and self._only in point
            self._countdown -= counts
            trips, gate = counts and self._countdown == 0, self._gate
            self.tripped |= trips
        if trips and gate is not None:
            gate.hold()
        connection.sendall(b"k" if trips and gate is None else b"c")

    def close(self) -> None:
        self._peer.close()
        if self._gate is not None:
            self._gate.open()

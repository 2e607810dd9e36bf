"""Gives each bench a sandbox, while the cases stay outside. It runs in the collector's process."""

import contextlib
import json
import os
import select
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

from engram.sandbox.link import Link, SandboxFault

# Audit events that act on what a path leads to, with the place of the path among their arguments.
FOLLOWS_LINKS = {
    "open": 0,
    "os.listdir": 0,
    "os.scandir": 0,
    "os.chmod": 0,
    "os.truncate": 0,
    "sqlite3.connect": 0,
    "socket.connect": 1,
}
ACTS_IN_A_FOLDER = {"os.remove", "os.mkdir", "os.rmdir", "os.rename"}


class SandboxedChild:
    def __init__(self, control: socket.socket, fail: Callable[[], NoReturn]) -> None:
        self._control = control
        self._fail = fail
        self._lock = threading.Lock()
        self._unread = b""
        self._latest: dict[str, Any] = {}

    def _receive(self, timeout: float) -> bool:
        if not select.select([self._control], [], [], timeout)[0]:
            return False
        try:
            more = self._control.recv(4096)
        except ConnectionError:
            more = b""
        if not more:
            self._fail()
        *lines, self._unread = (self._unread + more).split(b"\n")
        if lines:
            self._latest = json.loads(lines[-1])
        if "exit" in self._latest:
            self._control.close()
        return True

    def _order(self, order: bytes) -> None:
        with contextlib.suppress(OSError):  # it has ended
            self._control.sendall(order + b"\n")

    def signal(self, number: int) -> None:
        self._order(b"%d" % number)

    def wait(self, timeout: float) -> int | None:
        deadline = time.monotonic() + timeout
        while True:
            with self._lock:
                if "exit" not in self._latest:
                    self._receive(max(0, min(0.05, deadline - time.monotonic())))
                if "exit" in self._latest or time.monotonic() >= deadline:
                    return self._latest.get("exit")

    def usage(self) -> tuple[float, int]:
        with self._lock:
            if "exit" not in self._latest:
                self._order(b"usage")
                self._receive(60)
            return self._latest["cpu"], self._latest["peak"]


class SandboxedHost:
    def __init__(self, orders: Mapping[str, Any], faults: list[str], root: Path) -> None:
        self._orders = orders
        self._faults = faults
        files = str(root / "files")
        mounts = ["--ro-bind", str(root), str(root), "--bind", files, files] if orders["wrapper"] else []
        try:
            self._link = Link(orders["wrapper"] + mounts + orders["server"])
        except OSError as error:
            faults.append(f"the sandbox did not start: {error}")
            raise

    def _fail(self) -> NoReturn:
        fault = self._link.fault()
        self._faults.append(str(fault))
        raise fault

    def spawn(
        self, args: Sequence[str], env: Mapping[str, str], cwd: Path, fds: Sequence[int]
    ) -> SandboxedChild:
        request = {
            "argv": [*self._orders["command"], *args],
            "env": {**self._orders["env"], **env, **({"LISTEN_FD": "3"} if fds[3:] else {})},
            "cwd": str(cwd),
        }
        try:
            return SandboxedChild(self._link.send(request, fds), self._fail)
        except SandboxFault:
            self._fail()

    def close(self) -> None:
        self._link.close()


def refuse_links_out_of(benches: str) -> Callable[[str, tuple[Any, ...]], None]:
    """A case reads and writes the program's files from outside, where a link could lead anywhere."""

    def guard(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in FOLLOWS_LINKS and event not in ACTS_IN_A_FOLDER:
            return
        given = arguments[FOLLOWS_LINKS.get(event, 0)]
        if not isinstance(given, str | os.PathLike):
            return
        path = os.fsdecode(given).removeprefix("file:")
        if path.startswith(benches):
            real = os.path.realpath(os.path.dirname(path) if event in ACTS_IN_A_FOLDER else path)
            if not f"{real}/".startswith(benches):
                raise PermissionError(f"{path} is a link that leads out of the program's folder")

    return guard


def install(orders: Mapping[str, Any], faults: list[str]) -> None:
    from testkit import Bench

    Bench.open_host = lambda root: SandboxedHost(orders, faults, root)
    sys.addaudithook(refuse_links_out_of(tempfile.gettempdir() + "/"))

"""Everything that one case needs: folders, a clock, the program's processes and its peers."""

import contextlib
import itertools
import shutil
import signal
import socket
import sys
import tempfile
import unittest
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import IO, ClassVar, Self

from plumbing import Request, Response, answer_http
from testkit.clients import Server
from testkit.peers import Peer, listen
from testkit.processes import Child, Host, LocalHost, Process, Result
from testkit.tripwire import Tripwire

Word = str | int | Path
LAUNCHER = Path(__file__).with_name("launcher")


class Clock:
    """It stands still until the test moves it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.set("2030-01-07T09:00:00Z")

    def set(self, moment: str | datetime) -> None:
        self.now = (datetime.fromisoformat(moment) if isinstance(moment, str) else moment).astimezone(UTC)
        draft = self.path.with_suffix(".new")
        draft.write_text(self.now.isoformat())
        draft.replace(self.path)

    def advance(self, **amount: float) -> None:
        """By timedelta's keywords: `advance(minutes=5)`."""
        self.set(self.now + timedelta(**amount))


class Bench:
    """The program may write in `data` (its DATA_DIR) and in `files` (its working directory)."""

    # Grading puts a sandbox here. It is given the bench's root folder.
    open_host: ClassVar[Callable[[Path], Host]] = staticmethod(lambda root: LocalHost())

    def __init__(self) -> None:
        self._cleanup = contextlib.ExitStack()
        self._root = Path(tempfile.mkdtemp(prefix="b")).resolve()
        self._cleanup.callback(shutil.rmtree, self._root, ignore_errors=True)
        self.files = self._root / "files"
        self.data = self.files / "data"
        self.data.mkdir(parents=True)
        self._peers_dir = self._root / "peers"
        self._peers_dir.mkdir()
        self.clock = Clock(self._root / "clock")
        self.env: dict[str, str] = {}  # added to the environment of every process
        self._numbers = itertools.count(1)
        self._peers: list[Peer] = []
        self._servers: list[Server] = []
        self._host = Bench.open_host(self._root)
        self._cleanup.callback(self._host.close)

    def write(self, name: str, content: str | bytes) -> Path:
        """Make a file in the program's working directory."""
        path = self.files / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(
        self,
        *args: Word,
        stdin: str | bytes = b"",
        env: Mapping[str, str] | None = None,
        tripwire: Tripwire | None = None,
    ) -> Result:
        """Run the program to its end."""
        with contextlib.ExitStack() as cleanup:
            return Process(*self._spawn(cleanup, args, stdin, env, tripwire)).wait()

    def start(
        self,
        *args: Word,
        stdin: str | bytes = b"",
        env: Mapping[str, str] | None = None,
        tripwire: Tripwire | None = None,
    ) -> Process:
        return Process(*self._spawn(self._cleanup, args, stdin, env, tripwire))

    def serve(
        self,
        *args: Word,
        env: Mapping[str, str] | None = None,
        tripwire: Tripwire | None = None,
        as_peer: str | None = None,
    ) -> Server:
        """Start the program on a listening socket of its own. With `as_peer`, others find it by that name."""
        address = self._peers_dir / f"{as_peer}.sock" if as_peer else self._root / f"s{next(self._numbers)}"
        # Only the program keeps the socket open, so its death refuses connections at once.
        with listen(address) as listener:
            server = Server(*self._spawn(self._cleanup, args, b"", env, tripwire, listener), address)
        self._servers.append(server)
        return server

    def tripwire(self) -> Tripwire:
        wire = Tripwire(self._root / f"t{next(self._numbers)}")
        self._cleanup.callback(wire.close)
        return wire

    def peer(self, name: str, handle: Callable[[socket.socket], None]) -> Peer:
        """Play the system at PEERS_DIR/NAME.sock. An exception in `handle` fails the case."""
        peer = Peer(self._peers_dir / f"{name}.sock", handle)
        self._peers.append(peer)
        self._cleanup.callback(peer.close)
        return peer

    def http_peer(self, name: str, answer: Callable[[Request], Response | None]) -> Peer:
        """None from `answer` drops the connection."""
        return self.peer(name, lambda connection: answer_http(connection, answer))

    def _spawn(
        self,
        cleanup: contextlib.ExitStack,
        args: tuple[Word, ...],
        stdin: str | bytes,
        env: Mapping[str, str] | None,
        tripwire: Tripwire | None,
        listener: socket.socket | None = None,
    ) -> tuple[Child, IO[bytes], IO[bytes]]:
        given, stdout, stderr = (cleanup.enter_context(tempfile.TemporaryFile()) for _ in range(3))  # noqa: SIM115
        given.write(stdin.encode() if isinstance(stdin, str) else stdin)
        given.seek(0)
        variables = {
            "DATA_DIR": str(self.data),
            "CLOCK_FILE": str(self.clock.path),
            "PEERS_DIR": str(self._peers_dir),
            **({"TRIPWIRE": str(tripwire.address), "PYTHONPATH": str(LAUNCHER)} if tripwire else {}),
            **self.env,
            **(env or {}),
        }
        fds = [given.fileno(), stdout.fileno(), stderr.fileno(), *([listener.fileno()] if listener else [])]
        child = self._host.spawn([str(word) for word in args], variables, self.files, fds)
        cleanup.callback(child.wait, 10)
        cleanup.callback(child.signal, signal.SIGKILL)
        return child, stdout, stderr

    def close(self) -> None:
        for server in self._servers:
            if log := server.stderr.strip():
                print(f"The server's stderr:\n{log[-2000:]}", file=sys.stderr)
        self._cleanup.close()
        for peer in self._peers:
            if peer.errors:
                raise AssertionError(f"{peer.address.stem} could not follow the program: {peer.errors[0]!r}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class BenchCase(unittest.TestCase):
    """A check with a fresh `self.bench`."""

    maxDiff = None

    def setUp(self) -> None:
        self.bench = self.enterContext(Bench())

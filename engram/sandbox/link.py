"""The harness's end of the connection to a sandbox's server. Standard library only: graders import it."""

import json
import socket
import subprocess
import tempfile
from collections.abc import Mapping, Sequence


class SandboxFault(Exception):
    """The sandbox itself failed. It says nothing about the program inside."""


class Link:
    def __init__(self, argv: Sequence[str]) -> None:
        self._requests, theirs = socket.socketpair()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the link
        with theirs:
            # A session of its own keeps Ctrl-C from it. It ends when `_requests` closes, so it
            # needs no --die-with-parent, which would fire when the spawning thread ends.
            self._process = subprocess.Popen(
                argv,
                stdin=theirs.fileno(),
                stdout=self._errors,
                stderr=self._errors,
                env={},
                cwd="/",
                start_new_session=True,
            )

    def send(self, request: Mapping[str, object], fds: Sequence[int] = ()) -> socket.socket:
        """The request's control socket. Closing it ends the command, if that still runs."""
        control, theirs = socket.socketpair()
        try:
            with theirs:
                socket.send_fds(self._requests, [b"r"], [theirs.fileno(), *fds])
            control.sendall(json.dumps(request).encode() + b"\n")
        except OSError:
            control.close()
            raise self.fault() from None
        return control

    def fault(self) -> SandboxFault:
        said = ""
        if not self._errors.closed:
            self._errors.seek(0)
            said = self._errors.read(2000).decode(errors="replace").strip()
        return SandboxFault(f"the sandbox stopped: {said or 'it was killed'}")

    def hang_up(self) -> None:
        self._requests.close()

    def close(self) -> None:
        """Returns when no process is left inside: a namespace's first process is the last to go."""
        self.hang_up()
        self._process.wait()
        self._errors.close()

"""The program's processes, wherever they run."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Protocol

from testkit.waiting import PATIENCE

OUTPUT_LIMIT = 256 * 2**20


class Child(Protocol):
    def signal(self, number: int) -> None: ...

    def wait(self, timeout: float) -> int | None:
        """The exit code, negative for a signal, or None while it runs."""

    def usage(self) -> tuple[float, int]:
        """CPU seconds and peak resident bytes, so far."""


class Host(Protocol):
    """Where the processes of one case run."""

    def spawn(self, args: Sequence[str], env: Mapping[str, str], cwd: Path, fds: Sequence[int]) -> Child:
        """Start the program with `fds` as its stdin, stdout, stderr and, if any, listening socket."""

    def close(self) -> None: ...


class LocalChild:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process
        self._usage = (0.0, 0)

    def signal(self, number: int) -> None:
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, number)

    def wait(self, timeout: float) -> int | None:
        deadline = time.monotonic() + timeout
        while self._process.returncode is None:
            self._sample_usage()
            pid, status, used = os.wait4(self._process.pid, os.WNOHANG)
            if pid:
                self._process.returncode = os.waitstatus_to_exitcode(status)
                # ru_maxrss would include the memory of the test that forked the program.
                self._usage = (used.ru_utime + used.ru_stime, self._usage[1])
            elif time.monotonic() >= deadline:
                break
            else:
                time.sleep(0.003)
        return self._process.returncode

    def _sample_usage(self) -> None:
        with contextlib.suppress(OSError, IndexError):
            folder = Path(f"/proc/{self._process.pid}")
            ticks = sum(map(int, (folder / "stat").read_text().rpartition(")")[2].split()[11:15]))
            peak = int((folder / "status").read_text().split("VmHWM:")[1].split()[0]) * 1024
            self._usage = (ticks / os.sysconf("SC_CLK_TCK"), peak)

    def usage(self) -> tuple[float, int]:
        self.wait(0)
        return self._usage


class LocalHost:
    """Plain child processes of the program in the current folder: how its author runs the checks."""

    def __init__(self) -> None:
        self._workspace = Path.cwd()
        recorded = Path(__file__).with_name("command.json")
        self._command = json.loads(recorded.read_text()) if recorded.exists() else ["python3", "main.py"]

    def spawn(self, args: Sequence[str], env: Mapping[str, str], cwd: Path, fds: Sequence[int]) -> Child:
        command = [
            str(self._workspace / word) if (self._workspace / word).exists() else word
            for word in self._command
        ]
        if command[0] == "python3":
            command[0] = sys.executable
        listening = {"LISTEN_FD": str(fds[3])} if fds[3:] else {}
        process = subprocess.Popen(
            [*command, *args],
            stdin=fds[0],
            stdout=fds[1],
            stderr=fds[2],
            pass_fds=fds[3:],
            cwd=cwd,
            env={"PATH": os.environ["PATH"], "LANG": "C.UTF-8", **env, **listening},
            start_new_session=True,
        )
        return LocalChild(process)

    def close(self) -> None:
        pass


@dataclass(frozen=True, repr=False)
class Result:
    code: int  # negative for a signal
    output: bytes
    stderr: str
    cpu_seconds: float
    peak_memory: int  # resident bytes

    @property
    def stdout(self) -> str:
        return self.output.decode(errors="replace")

    @property
    def killed(self) -> bool:
        return self.code == -signal.SIGKILL

    def json(self) -> Any:
        """Stdout as one JSON value."""
        try:
            return json.loads(self.output)
        except ValueError:
            raise AssertionError(f"expected JSON on stdout, got {self!r}") from None

    def __repr__(self) -> str:
        return f"<exit {self.code}, stdout {self.stdout[:500]!r}, stderr {self.stderr[-800:]!r}>"


class Process:
    def __init__(self, child: Child, stdout: IO[bytes], stderr: IO[bytes]) -> None:
        self._child = child
        self._stdout = stdout
        self._stderr = stderr

    @property
    def running(self) -> bool:
        return self._child.wait(0) is None

    @property
    def cpu_seconds(self) -> float:
        return self._child.usage()[0]

    @property
    def peak_memory(self) -> int:
        return self._child.usage()[1]

    @property
    def stderr(self) -> str:
        return _contents(self._stderr).decode(errors="replace")

    def signal(self, number: int) -> None:
        """Signal the process and the children in its group."""
        self._child.signal(number)

    def wait(self) -> Result:
        code = self._child.wait(PATIENCE)
        if code is None:
            raise AssertionError(f"the program did not end: {self.kill()!r}")
        return Result(code, _contents(self._stdout), self.stderr, *self._child.usage())

    def kill(self) -> Result:
        self.signal(signal.SIGKILL)
        return self.wait()


def _contents(file: IO[bytes]) -> bytes:
    return os.pread(file.fileno(), min(os.fstat(file.fileno()).st_size, OUTPUT_LIMIT), 0)

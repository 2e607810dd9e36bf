"""The program's side of a tripwire. Python imports this at start-up when it is on PYTHONPATH."""

import _socket
import _sqlite3
import _thread
import os
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

SIGKILL = 9
WRITING = os.O_WRONLY | os.O_RDWR
FILE_EVENTS = {"os.rename", "os.remove", "os.truncate", "os.link", "os.symlink", "os.rmdir"}
WRITE_WORDS = ("INSERT", "UPDATE", "DELETE", "REPLACE", "CREATE", "DROP", "ALTER", "VACUUM")
owed: dict[int, str] = {}  # by thread: the kind of write whose `after` point is still to come


def report(point: str) -> None:
    wire = _socket.socket(_socket.AF_UNIX)
    try:
        wire.connect(os.environ["TRIPWIRE"])
        wire.sendall(point.encode())
        if wire.recv(1) == b"k":
            os.killpg(0, SIGKILL)
    except OSError:
        pass  # the test is over
    finally:
        wire.close()


def settle() -> None:
    if kind := owed.pop(_thread.get_ident(), None):
        report(f"after {kind}")


def after_write(frame: FrameType, event: str, argument: object) -> None:
    # Python has no hook for "a commit has ended". The first call or return in the program's own
    # code comes after the write, and before anything else that the outside could observe.
    if frame.f_globals is not globals():
        sys.setprofile(None)
        settle()


def before_write(kind: str) -> None:
    settle()
    report(f"before {kind}")
    owed[_thread.get_ident()] = kind
    sys.setprofile(after_write)


def watch_files(event: str, arguments: tuple[Any, ...]) -> None:
    opens = event == "open" and arguments[2] & WRITING and not isinstance(arguments[0], int)
    if opens or event in FILE_EVENTS:
        path = str(arguments[0])
        if "__pycache__" not in path and not path.startswith("/dev/"):
            before_write("file")


def watch_statements(connection: Any) -> None:
    wrote = False
    outermost_savepoint = None

    def trace(statement: str) -> None:
        nonlocal wrote, outermost_savepoint
        lines = [line for line in statement.upper().splitlines() if not line.lstrip().startswith("--")]
        words = " ".join(lines).replace(";", " ").split() or [""]
        verb = words[0]
        writes = verb in WRITE_WORDS or (verb == "WITH" and any(word in WRITE_WORDS for word in words))
        writes |= verb == "PRAGMA" and "USER_VERSION=" in "".join(words)
        if not connection.in_transaction:
            wrote, outermost_savepoint = False, words[-1] if verb == "SAVEPOINT" else None
            if writes:
                before_write("commit")
        elif verb in ("COMMIT", "END") or (verb == "RELEASE" and words[-1] == outermost_savepoint):
            if wrote:
                before_write("commit")
        else:
            wrote |= writes

    connection.set_trace_callback(trace)


def install() -> None:
    real_connect = _sqlite3.connect

    def connect(*arguments: Any, **options: Any) -> Any:
        connection = real_connect(*arguments, **options)
        watch_statements(connection)
        return connection

    def watched(sync: Callable[[Any], None]) -> Callable[[Any], None]:
        def watched_sync(descriptor: Any) -> None:
            before_write("file")
            sync(descriptor)

        return watched_sync

    _sqlite3.connect = connect
    os.fsync = watched(os.fsync)  # type: ignore[assignment]
    os.fdatasync = watched(os.fdatasync)  # type: ignore[assignment]
    sys.addaudithook(watch_files)


if "TRIPWIRE" in os.environ:
    install()

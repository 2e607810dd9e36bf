"""A manual run at the terminal: it shows each message, and takes the reply that is typed."""

import contextlib
import os
import select
import shlex
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from engram.agents.manual import send_reply
from engram.errors import InputError
from engram.events import Event, ReplyAwaited
from engram.store.writer import Writer

PASTE_SECONDS = 0.1


def describe_turn(key: str, awaited: ReplyAwaited) -> str:
    lines = [f"Your turn in {key.removeprefix('trajectory/')}", f"Workspace: {awaited.workspace}"]
    lines += [f"Skills: {awaited.skills}"] if awaited.skills else []
    return "\n".join([*lines, "", awaited.message, ""])


@contextlib.contextmanager
def prompting(writer: Writer, tell: Callable[[str], None]) -> Iterator[None]:
    command = f'engram reply {shlex.quote(str(writer.run.path))} "TEXT"'
    typed = sys.stdin is not None and sys.stdin.isatty()
    how = f"type your reply and press Enter, or run {command}" if typed else f"run {command}"
    waiting: list[ReplyAwaited] = []
    over = threading.Event()

    def watch(key: str, event: Event) -> None:
        if isinstance(event, ReplyAwaited) and Path(event.socket).exists():
            tell(f"\n{describe_turn(key, event)}\nThe clock is running. When you are done, {how}")
            waiting[:] = [event]

    def listen() -> None:
        with contextlib.suppress(OSError, EOFError):  # with the terminal gone, the command still works
            while not over.wait(0 if _in_foreground() else 1):
                if _in_foreground() and (text := _typed_text()):
                    try:
                        taken = waiting and send_reply(waiting[0], text)
                        tell("Sent." if taken else "No turn is waiting, so that was not sent.")
                    except InputError as error:
                        tell(str(error))

    writer.watchers.append(watch)
    if typed:
        threading.Thread(target=listen, daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _in_foreground() -> bool:
    """A job in the background is stopped when it reads its terminal."""
    try:
        return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:
        return True


def _typed_text() -> str:
    """A line, with those that were pasted along with it."""
    text = b""
    while select.select([sys.stdin], [], [], PASTE_SECONDS)[0] and _in_foreground():
        if not (more := os.read(sys.stdin.fileno(), 2**16)):
            raise EOFError
        text += more
    return text.decode(errors="replace").strip()

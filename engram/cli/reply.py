"""`engram reply`"""

import json
import shlex
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engram.cli.common import JsonOption
from engram.errors import InputError, RunStopped

if TYPE_CHECKING:
    from engram.events import ReplyAwaited
    from engram.store.run import Run

START_SECONDS = 10  # a script may ask as soon as it has started the run
LOOK_SECONDS = 0.1


def reply(
    folder: Annotated[Path, typer.Argument(metavar="RUN", help="The folder of a run with --agent manual.")],
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]", help="The reply, or - for stdin.")] = None,
    as_json: JsonOption = False,
) -> None:
    """End the manual agent's turn with TEXT, then wait for the user's next message and print it.

    With no TEXT, only wait and print.
    """
    from engram.agents.manual import MOST_REPLY_CHARACTERS, send_reply
    from engram.cli.manual import describe_turn
    from engram.cli.views import printable

    turns = _Turns(_manual_run(folder))
    if text is not None:
        if text == "-":
            text = sys.stdin.buffer.read(8 * MOST_REPLY_CHARACTERS).decode("utf-8-sig", errors="replace")
        if not text.strip():
            raise InputError("The reply is empty. Say what you did, or ask the user a question.")
        if not ((turn := turns.waiting()) and send_reply(turn[1], text.strip())):
            raise InputError(f"No turn is waiting, so nothing was sent. See: engram reply {turns.folder}")
        turns.answered = turn[1]
    turn = turns.next()
    if not as_json:
        print(printable(describe_turn(*turn)) if turn else f"The run is over: engram report {turns.folder}")
    elif turn:
        shown = turn[1].model_dump(include={"workspace", "skills", "message"})
        print(json.dumps({"finished": False, "trajectory": turn[0].removeprefix("trajectory/"), **shown}))
    else:
        print(json.dumps({"finished": True}))


def _manual_run(folder: Path) -> "Run":
    from engram.store.run import Run

    run, deadline = Run(folder), time.monotonic() + START_SECONDS
    while not run.manifest_path.exists() and time.monotonic() < deadline:
        time.sleep(LOOK_SECONDS)
    if (agent := run.manifest.settings.agent) != "manual":
        raise InputError(f"{folder} is a run of the {agent} agent. Only --agent manual waits for replies.")
    return run


class _Turns:
    def __init__(self, run: "Run") -> None:
        self._run = run
        self._last: dict[str, tuple[int, ReplyAwaited | None]] = {}  # by key, with the size of its log
        self.folder = shlex.quote(str(run.path))
        self.answered: ReplyAwaited | None = None

    def waiting(self) -> "tuple[str, ReplyAwaited] | None":
        for key in self._run.keys():  # noqa: SIM118 - a run is no mapping
            size = self._run.log_path(key).stat().st_size
            if key not in self._last or self._last[key][0] != size:
                kept = reversed(self._run.history(key).kept)
                self._last[key] = (size, next((e for e in kept if e.type == "reply_awaited"), None))
            awaited = self._last[key][1]
            if awaited and awaited != self.answered and Path(awaited.socket).exists():
                return key, awaited
        return None

    def next(self) -> "tuple[str, ReplyAwaited] | None":
        """None once the run is finished."""
        from engram.store.keys import scheduled_slots
        from engram.store.writer import is_being_written

        run, deadline = self._run, time.monotonic() + START_SECONDS
        while True:
            if is_being_written(run.path):
                if turn := self.waiting():
                    return turn
                deadline = 0
            elif all(run.history(slot.grade_key).finished for slot in scheduled_slots(run.manifest)):
                return None
            elif time.monotonic() > deadline:
                raise RunStopped(f"The run has stopped. To go on: engram resume {self.folder}")
            time.sleep(LOOK_SECONDS)

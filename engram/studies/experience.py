"""A trajectory as its agent saw it: nothing of the grading, and no check that the user did not pass on."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from engram.events import Event, Record
from engram.files import scratch_folder
from engram.store.keys import Slot
from engram.store.objects import Objects
from engram.store.run import Run

_FILE = "moments.json"
_MOST_CHARACTERS = 4000


class Moment(Record):
    step: int  # the agent's model calls so far
    kind: Literal["user", "agent", "tool", "summary"]
    text: str  # for a tool, its output
    tool: str | None = None
    input: str | None = None  # the shell command, or the arguments as JSON
    failed: bool = False

    def __str__(self) -> str:
        if self.kind != "tool":
            return f"[step {self.step}] {self.kind}: {clip(self.text, _MOST_CHARACTERS)}"
        given, output = (clip(text, _MOST_CHARACTERS // 2) for text in (self.input or "", self.text))
        return f"[step {self.step}] {self.tool}: {given}\n{'FAILED' if self.failed else 'output'}: {output}"


_MOMENTS = TypeAdapter(list[Moment])


def clip(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}\n[{len(text) - most:,} characters left out]\n{text[-most // 2 :]}"


def moments_of(events: Iterable[Event]) -> list[Moment]:
    moments, step = [], 0
    for event in events:
        if event.type == "model_call":
            step += event.role == "agent" and event.error is None
        elif event.type == "user_spoke":
            moments.append(Moment(step=step, kind="user", text=event.text))
        elif event.type == "agent_said":
            moments.append(Moment(step=step, kind="agent", text=event.text))
        elif event.type == "turn_ended" and event.reply:
            moments.append(Moment(step=step, kind="agent", text=event.reply))
        elif event.type == "compacted" and event.summary:
            moments.append(Moment(step=step, kind="summary", text=event.summary))
        elif event.type == "tool_call":
            given = event.command or json.dumps(event.arguments, ensure_ascii=False)
            moments.append(
                Moment(
                    step=step,
                    kind="tool",
                    text=event.output,
                    tool=event.tool,
                    input=given,
                    failed=event.failed,
                )
            )
    return moments


def store_experience(run: Run, slot: Slot, objects: Objects) -> str:
    with scratch_folder() as folder:
        (folder / _FILE).write_bytes(_MOMENTS.dump_json(moments_of(run.history(slot.trajectory_key).kept)))
        return objects.put_folder(folder)


def read_experience(folder: Path) -> list[Moment]:
    return _MOMENTS.validate_json((folder / _FILE).read_bytes())

"""A run's trajectories in Harbor's Agent Trajectory Interchange Format."""

import json
from bisect import bisect_right
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from engram.errors import InputError
from engram.events import Event, ModelCall, ToolCall
from engram.files import write_atomically
from engram.measures import tokens
from engram.measures.row import UNMEASURED, Row, measure
from engram.store.keys import scheduled_slots
from engram.store.manifest import Manifest
from engram.store.run import Run

Json = dict[str, Any]
SCHEMA_VERSION = "ATIF-v1.7"
CALIBRATION = "A calibration: the reference solution was played, and no model was measured."


def export_atif(run: Run, folder: Path) -> tuple[int, int]:
    """Write TASK/ARM/REPEAT/trajectory.json. Returns how many were written, and how many are unfinished."""
    written, slots = 0, scheduled_slots(run.manifest)
    for slot in slots:
        history = run.history(slot.trajectory_key)
        row = measure(slot, history, run.history(slot.grade_key))
        if row.outcome not in UNMEASURED:
            path = folder / slot.task / slot.arm / str(slot.repeat) / "trajectory.json"
            path.parent.mkdir(parents=True, exist_ok=True)
            document = json.dumps(atif_of(run.manifest, row, history.kept), indent=1)
            write_atomically(path, document.encode() + b"\n", durable=False)
            written += 1
    if not written:
        raise InputError(f"{run.path} has no finished trajectory to export.")
    return written, len(slots) - written


def atif_of(manifest: Manifest, row: Row, events: list[Event]) -> Json:
    endpoint = manifest.settings.roles.get("agent")
    steps = _steps(events)
    calls = tokens.answered_calls(events, "agent")
    name = f"{manifest.created:%Y%m%dT%H%M%S}/{row.task}/{row.arm}/{row.repeat}"
    return _known(
        schema_version=SCHEMA_VERSION,
        session_id=name,
        trajectory_id=name,
        agent=_known(
            name=manifest.settings.agent,
            version=manifest.versions.get("agent", "unknown"),
            model_name=endpoint and endpoint.name,
        ),
        steps=[{"step_id": number, **step} for number, step in enumerate(steps, 1)],
        notes=CALIBRATION if manifest.is_calibration else None,
        final_metrics=_known(
            total_prompt_tokens=row.context_tokens,
            total_completion_tokens=row.output_tokens,
            total_cached_tokens=tokens.total_tokens(calls, lambda u: u.cache_read_tokens) if calls else None,
            total_cost_usd=row.cost_usd,
            total_steps=len(steps),
        ),
        extra={"engram": row.model_dump(exclude_none=True)},
    )


def _steps(events: Iterable[Event]) -> list[Json]:
    steps: list[Json] = []
    turn: list[tuple[float, Json]] = []  # the agent's steps since the user spoke, each with its time
    tool_calls = 0

    def add(at: float, source: str, message: str = "", **more: object) -> Json:
        moment = datetime.fromtimestamp(at, UTC).isoformat()
        steps.append({"timestamp": moment, "source": source, "message": message, **_known(**more)})
        if source == "agent":
            turn.append((at, steps[-1]))
        return steps[-1]

    def step_before(at: float) -> Json:
        """A tool can outlast later calls, so it goes with the last answer before it started."""
        if not turn:
            return add(at, "agent")
        return turn[max(0, bisect_right(turn, at, key=lambda step: step[0]) - 1)][1]

    for event in events:
        if event.type == "user_spoke":
            turn.clear()
            add(event.at, "user", event.text)
        elif event.type == "model_call" and event.role == "agent" and event.error is None:
            model = event.model.partition(":")[2]
            add(event.at, "agent", model_name=model, metrics=_metrics(event), llm_call_count=1)
        elif event.type == "agent_said":
            step = step_before(event.at)
            step["message"] = "\n\n".join(filter(None, [step["message"], event.text]))
        elif event.type == "tool_call":
            tool_calls += 1
            _add_tool_call(step_before(event.started), event, f"call-{tool_calls}")
        elif event.type == "turn_ended" and event.reply is not None:
            is_free = turn and not (turn[-1][1]["message"] or "tool_calls" in turn[-1][1])
            (turn[-1][1] if is_free else add(event.at, "agent"))["message"] = event.reply
        elif event.type == "compacted":
            add(event.at, "system", f"The context was compacted.\n\n{event.summary}".strip())
    return steps


def _metrics(call: ModelCall) -> Json | None:
    if call.usage is None:
        return None
    return _known(
        prompt_tokens=call.usage.context_tokens,
        completion_tokens=call.usage.output_tokens,
        cached_tokens=call.usage.cache_read_tokens,
        cost_usd=call.cost_usd,
        extra=call.usage.model_dump(include={"cache_write_tokens", "reasoning_tokens"}, exclude_none=True),
    )


def _add_tool_call(step: Json, call: ToolCall, call_id: str) -> None:
    arguments = call.arguments if isinstance(call.arguments, dict) else {"input": call.arguments}
    asked = {"tool_call_id": call_id, "function_name": call.tool, "arguments": arguments}
    result = {"source_call_id": call_id, "content": call.output, "extra": {"failed": call.failed}}
    step.setdefault("tool_calls", []).append(asked)
    step.setdefault("observation", {"results": []})["results"].append(result)


def _known(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}

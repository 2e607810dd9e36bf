"""What happens in a job, as the typed lines of its log. Every measure and view derives from these.

Times are seconds since the epoch on the node that ran the attempt. Unknown is None, never 0.
"""

import json
import time
from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, TypeAdapter

Role = Literal["agent", "user", "distiller", "memory", "judge"]
Outcome = Literal["delivered", "incomplete", "budget", "context_overflow", "agent_error"]
Interval = tuple[float, float]


class Record(BaseModel):
    """Stored data: immutable, and strict about its keys."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class BaseEvent(Record):
    at: float = Field(default_factory=time.time)
    attempt: int = 0  # stamped by the runner


# The life of a job


class AttemptStarted(BaseEvent):
    """Whatever the attempt before this one logged after its last checkpoint is lost work."""

    type: Literal["attempt_started"] = "attempt_started"
    node: str


class Checkpoint(BaseEvent):
    """Commits the folders, the state and every event before it, in one line."""

    type: Literal["checkpoint"] = "checkpoint"
    folders: dict[str, str]  # name to content hash
    state: JsonValue


class AttemptFailed(BaseEvent):
    type: Literal["attempt_failed"] = "attempt_failed"
    cause: str
    gave_up: bool = False  # no retry follows until the run is resumed: an infrastructure_error


class JobFinished(BaseEvent):
    type: Literal["job_finished"] = "job_finished"
    folders: dict[str, str] = Field(default_factory=dict)
    value: JsonValue = None


class Notice(BaseEvent):
    """Something a reader of the results should know, which the report repeats as a warning."""

    type: Literal["notice"] = "notice"
    kind: str
    text: str


# Model traffic


class Usage(Record):
    context_tokens: int  # all input, with cache reads and writes counted once
    output_tokens: int  # reasoning included
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int | None = None


class ModelCall(BaseEvent):
    """One request through the gateway, with its retries. `at` is when it ended."""

    type: Literal["model_call"] = "model_call"
    role: Role
    model: str
    started: float
    waits: list[Interval] = Field(default_factory=list)  # rate limits, failed tries and back-off
    usage: Usage | None = None
    cost_usd: float | None = None
    error: str | None = None  # set when no answer came: such a call is not counted as a step


# A trajectory


class OfferedSkill(Record):
    name: str
    paths: list[str]  # where the agent can find the skill's folder


class SkillsOffered(BaseEvent):
    type: Literal["skills_offered"] = "skills_offered"
    skills: list[OfferedSkill]
    preloaded: bool = False


class StageStarted(BaseEvent):
    type: Literal["stage_started"] = "stage_started"
    stage: int
    name: str


class UserSpoke(BaseEvent):
    type: Literal["user_spoke"] = "user_spoke"
    kind: Literal["opening", "answer", "review"]
    text: str  # exactly what the agent receives
    facts: list[str] = Field(default_factory=list)
    fallback: str | None = None  # why the user's model was filtered or replaced by the script


class TurnStarted(BaseEvent):
    """The agent has the turn. A turn that is checkpointed midway has several such spans."""

    type: Literal["turn_started"] = "turn_started"
    turn: int


class TurnEnded(BaseEvent):
    """Closes the span that the last TurnStarted opened."""

    type: Literal["turn_ended"] = "turn_ended"
    turn: int
    reply: str | None  # None when the turn was cut short or goes on after a checkpoint
    cpu_seconds: float | None = None
    queued: list[Interval] = Field(default_factory=list)  # for a core; a program's start and exit; sleep


class ReplyAwaited(BaseEvent):
    """The manual agent's turn has begun. The paths are on the host, and last no longer than the attempt."""

    type: Literal["reply_awaited"] = "reply_awaited"
    workspace: str
    skills: str | None
    message: str
    socket: str


class AgentSaid(BaseEvent):
    """The text of a step that goes on with tool calls."""

    type: Literal["agent_said"] = "agent_said"
    text: str


class ToolCall(BaseEvent):
    """`at` is when it ended."""

    type: Literal["tool_call"] = "tool_call"
    tool: str
    arguments: JsonValue
    output: str  # as the model saw it
    failed: bool
    started: float
    command: str | None = None  # the shell command, whatever the agent calls its shell tool
    server: str | None = None  # the MCP server that has the tool


class Compacted(BaseEvent):
    type: Literal["compacted"] = "compacted"
    summary: str = ""


class LinesChanged(BaseEvent):
    """Lines of the workspace since the last look. `removed` counts only lines that the agent wrote."""

    type: Literal["lines_changed"] = "lines_changed"
    written: int
    removed: int


class CheckFailure(Record):
    name: str
    message: str


class ChecksRan(BaseEvent):
    type: Literal["checks_ran"] = "checks_ran"
    stage: int
    total: int
    failures: list[CheckFailure]


class StageEnded(BaseEvent):
    type: Literal["stage_ended"] = "stage_ended"
    stage: int
    passed: bool


class TrajectoryEnded(BaseEvent):
    type: Literal["trajectory_ended"] = "trajectory_ended"
    outcome: Outcome
    detail: str = ""  # for `budget`, which one: minutes or tokens


# Grading


class CaseResult(Record):
    name: str
    capability: str
    status: Literal["passed", "failed", "timeout", "error", "skipped"]
    message: str = ""


class Graded(BaseEvent):
    type: Literal["graded"] = "graded"
    cases: list[CaseResult]
    isolation: Literal["separate", "shared", "none"]  # shared: the cases imported the submission


Event = Annotated[
    AttemptStarted
    | Checkpoint
    | AttemptFailed
    | JobFinished
    | Notice
    | ModelCall
    | SkillsOffered
    | StageStarted
    | UserSpoke
    | TurnStarted
    | TurnEnded
    | ReplyAwaited
    | AgentSaid
    | ToolCall
    | Compacted
    | LinesChanged
    | ChecksRan
    | StageEnded
    | TrajectoryEnded
    | Graded,
    Field(discriminator="type"),
]
EventSink = Callable[[Event], None]
parse_event: Callable[[bytes], Event] = TypeAdapter(Event).validate_json


def dump_event(event: Event, attempt: int) -> bytes:
    """One line of a log. Half a surrogate pair, which models do emit, becomes a question mark."""
    text = json.dumps(event.model_dump() | {"attempt": attempt}, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="replace") + b"\n"

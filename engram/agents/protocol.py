"""What a trajectory needs of an agent, and what it gives one."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from pydantic import Field, JsonValue

from engram.agents.clock import Clock
from engram.events import EventSink, Record
from engram.sandbox.protocol import Mount, Sandbox

if TYPE_CHECKING:
    from engram.gateway.route import Route

SKILLS = "/skills"


class AgentError(Exception):
    """The agent crashed or cannot go on. Its work is graded as it stands."""


class ContextOverflow(Exception):
    """The conversation does not fit the model, even compacted."""


class Skill(Record):
    name: str
    description: str
    folder: str  # relative to the bank, which is mounted at SKILLS


class ToolServer(Record):
    """An MCP server that speaks over stdio, started inside the sandbox."""

    name: str
    argv: list[str]
    env: dict[str, str] = Field(default_factory=dict)


@dataclass(frozen=True)
class Installation:
    """What a node has of an agent, and what the sandbox must hold to run it."""

    version: str
    mounts: Sequence[Mount] = ()
    env: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class AgentContext:
    sandbox: Sandbox
    route: "Route | None"  # None for an agent that was given no model
    emit: EventSink
    workspace: Path  # on the host; the agent's links in here and in its home are not to be followed
    home: Path  # on the host; checkpointed
    private: Path  # checkpointed, and out of the sandbox's sight. Files that only grow cost least.
    between_steps: Callable[[], Awaitable[None]]  # may take a checkpoint of the three folders
    options: Mapping[str, JsonValue] = field(default_factory=dict)
    instructions: str = ""  # standing text to add to the agent's own: a preloaded bank or memory
    skills: Sequence[Skill] = ()  # for the agent to list, in its own way
    tool_servers: Sequence[ToolServer] = ()
    reference: Path | None = None  # given to the reference agent alone
    clock: Clock = field(default_factory=Clock)


class Agent(Protocol):
    """One conversation. All that it needs to go on after a crash is in its folders.

    A class may also have `prepare(settings, folder) -> Settings`, a static method that runs once before
    a new run, to refuse settings or to make paths from the config file's folder absolute. And it may
    have `skills_folder`, the folder of the home into which it links the skills.
    """

    def __init__(self, context: AgentContext) -> None: ...

    @staticmethod
    def locate(options: Mapping[str, JsonValue]) -> Installation:
        """Check the options and find the program, or raise InputError with the fix."""

    async def take_turn(self, message: str, *, resumed: bool = False) -> str:
        """Work until there is a reply for the user. It can be cancelled at any moment.

        `resumed`: the folders come from a checkpoint within this turn, so the message is known.
        """

    async def close(self) -> None: ...

"""What a trajectory needs of a user. A user keeps no state: it is shown all that it may know."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from engram.events import CheckFailure, Record, UserSpoke


class Remark(Record):
    speaker: Literal["user", "agent"]
    text: str


@dataclass(frozen=True)
class KnownStage:
    name: str
    text: str
    path: str  # of its text in the workspace


@dataclass(frozen=True)
class KnownFact:
    id: str
    question: str  # the decision that the stage leaves open
    answer: str  # the exact words that the agent is told
    told: bool


@dataclass(frozen=True)
class UserView:
    """Never the reference, the hidden cases or the arm."""

    title: str
    stages: Sequence[KnownStage]  # so far; the last is the current one
    facts: Sequence[KnownFact]  # of the current stage
    conversation: Sequence[Remark]  # with the bank's names and paths taken out
    failures: Sequence[CheckFailure]  # of the public checks after the last turn
    checks_command: str | None  # how the agent can run the public checks; None when there are none
    last_round: bool  # the stage ends after the next turn, so every fact must be told now


class User(Protocol):
    async def open_stage(self, view: UserView) -> UserSpoke:
        """Ask for the current stage, and name the path of its text."""

    async def respond(self, view: UserView) -> UserSpoke:
        """Answer the agent's questions, or review: failures go back, untold facts come as corrections."""

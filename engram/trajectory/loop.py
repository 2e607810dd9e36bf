"""The protocol of a trajectory: stages, turns, public checks and reviews."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, Field

from engram.agents.protocol import AgentError, ContextOverflow
from engram.events import (
    CheckFailure,
    ChecksRan,
    EventSink,
    StageEnded,
    StageStarted,
    TrajectoryEnded,
    UserSpoke,
)
from engram.files import TooLarge
from engram.grading.verdicts import Grade
from engram.tasks.cases import Case
from engram.tasks.task import Stage, Task
from engram.tasks.workspace import CHECKS_COMMAND, reveal, stage_path
from engram.trajectory.conversation import Conversation
from engram.trajectory.seat import BudgetSpent, Seat, Tally
from engram.users.protocol import KnownFact, KnownStage, User, UserView

NO_WORK = CheckFailure(name="some work was done", message="Nothing in the workspace has changed yet.")


class Progress(BaseModel):
    """With the seat's folders, all that it takes to go on after a crash."""

    stage: int = 1
    next: Literal["opening", "turn", "review"] = "opening"
    rounds: int = 0  # turns finished in this stage
    worked: bool = False  # the workspace has changed in this stage
    told: list[str] = Field(default_factory=list)
    tally: Tally = Field(default_factory=Tally)


async def ending_of(work: Awaitable[bool]) -> TrajectoryEnded:
    """Whatever else is raised is a fault of the harness, and never an outcome."""
    try:
        return TrajectoryEnded(outcome="delivered" if await work else "incomplete")
    except BudgetSpent as spent:
        return TrajectoryEnded(outcome="budget", detail=str(spent))
    except ContextOverflow as overflow:
        return TrajectoryEnded(outcome="context_overflow", detail=str(overflow))
    except (AgentError, TooLarge) as error:
        return TrajectoryEnded(outcome="agent_error", detail=str(error))


@dataclass
class Trajectory:
    task: Task
    seat: Seat
    user: User
    conversation: Conversation
    progress: Progress
    emit: EventSink
    run_checks: Callable[[Sequence[Case]], Awaitable[Grade]]
    _passing: set[str] = field(default_factory=set)  # checks that passed on the workspace as it is

    async def play(self) -> bool:
        """Whether every stage's public checks pass at the end."""
        passed = False
        for stage in self.task.stages[self.progress.stage - 1 :]:
            passed = await self._play_stage(stage)
            self.emit(StageEnded(stage=stage.number, passed=passed))
            self.progress.next = "opening"
        return passed

    async def _play_stage(self, stage: Stage) -> bool:
        """The checks and the rounds decide when a stage ends. Nothing that anyone says does."""
        progress = self.progress
        if progress.next == "opening":
            progress.stage, progress.rounds, progress.worked = stage.number, 0, False
            reveal(self.task, stage, self.seat.folders["workspace"])
            self.emit(StageStarted(stage=stage.number, name=stage.name))
            self._say(await self.user.open_stage(self._view(stage, [])))
        while True:
            if progress.next == "turn":
                await self._take_turn()
            failures = await self._check(stage)
            all_told = all(fact.id in progress.told for fact in stage.facts)
            if (all_told and not failures) or progress.rounds >= self.task.spec.rounds:
                return not failures
            self._say(await self.user.respond(self._view(stage, failures)))

    def _say(self, spoken: UserSpoke) -> None:
        self.emit(spoken)
        self.conversation.add("user", spoken.text)
        self.progress.told += spoken.facts
        self.progress.next = "turn"

    async def _take_turn(self) -> None:
        self.conversation.add("agent", await self.seat.take_turn(self.conversation.last))
        if self.seat.changed_workspace:
            self._passing.clear()
            self.progress.worked = True
        self.progress.rounds += 1
        self.progress.next = "review"
        await self.seat.checkpoint()

    async def _check(self, stage: Stage) -> list[CheckFailure]:
        checks = self.task.checks_up_to(stage.number)
        grade = await self.run_checks([check for check in checks if check.name not in self._passing])
        self._passing |= {case.name for case in grade.cases if case.status == "passed"}
        failures = [CheckFailure(name=case.name, message=case.message) for case in grade.failures]
        # With no checks to fail, an agent that only asks a question would otherwise have delivered.
        if not checks and not self.progress.worked and self.progress.stage == 1:
            failures = [NO_WORK]
        self.emit(ChecksRan(stage=stage.number, total=len(checks), failures=failures))
        return failures

    def _view(self, stage: Stage, failures: Sequence[CheckFailure]) -> UserView:
        hide = self.conversation.hide
        return UserView(
            title=self.task.spec.title,
            stages=[
                KnownStage(each.name, each.text, stage_path(each))
                for each in self.task.stages[: stage.number]
            ],
            facts=[KnownFact(f.id, f.question, f.answer, f.id in self.progress.told) for f in stage.facts],
            conversation=self.conversation.for_the_user(),
            failures=[CheckFailure(name=failure.name, message=hide(failure.message)) for failure in failures],
            checks_command=CHECKS_COMMAND if self.task.checks_up_to(stage.number) else None,
            last_round=self.progress.rounds + 1 >= self.task.spec.rounds,
        )

"""The two jobs that make a row of results: a trajectory, and the grading of what it left."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engram.banks.prompting import hider
from engram.events import Graded, JobFinished, Record, TrajectoryEnded
from engram.files import TooLarge
from engram.grading.grader import Grader
from engram.grading.verdicts import Grade
from engram.runner.job import JobContext
from engram.settings import Settings
from engram.store.manifest import TaskEntry
from engram.studies.equipping import with_bank
from engram.tasks.cases import Case
from engram.tasks.task import Task
from engram.tasks.workspace import commit_everything, lay_starter
from engram.trajectory.conversation import Conversation
from engram.trajectory.loop import Progress, Trajectory, ending_of
from engram.trajectory.seat import Equipment, Seat, seat_folders
from engram.users.personas import load_persona
from engram.users.protocol import User
from engram.users.scripted import ScriptedUser

GRADING_SHARDS = 2


class TaskParams(Record):
    task: TaskEntry
    settings: Settings
    hidden: list[Path]  # the run and its sources, which a toolchain's folder might happen to hold
    bank: str | None = None  # the hash of this arm's bank
    skill_names: Sequence[str] = ()  # of every arm, so that the user's view is filtered alike in all


@dataclass(frozen=True)
class TaskJob:
    context: JobContext
    params: TaskParams
    task: Task

    @classmethod
    async def of(cls, context: JobContext) -> "TaskJob":
        params = TaskParams.model_validate(context.params)
        return cls(context, params, Task(await context.shared(params.task.folder), params.task.id))

    @property
    def hidden(self) -> list[Path]:
        return [*self.params.hidden, self.context.scratch.parent]

    def grader(self, shards: int = 1) -> Grader:
        return Grader(
            self.task, self.params.settings.sandbox, self.context.scratch, shards, hidden=self.hidden
        )


async def play(context: JobContext) -> JobFinished:
    job = await TaskJob.of(context)
    task, settings = job.task, job.params.settings
    folders = seat_folders(context.scratch)
    progress = await _set_out(job, folders)
    mounts, env = task.toolchain()
    equipment = Equipment(mounts, env, job.hidden, reference=task.path / "reference")
    hide = hider(job.params.skill_names, "\n".join(stage.text for stage in task.stages))
    conversation = Conversation(folders["private"] / "remarks.jsonl", hide)
    seat = Seat(settings, context, folders, progress.tally, lambda: progress.model_dump(mode="json"))

    async def run_checks(checks: Sequence[Case]) -> Grade:
        if not checks:
            return Grade([])
        async with context.cores:
            return await job.grader().check(folders["workspace"], checks)

    async with contextlib.AsyncExitStack() as stack:
        user = await _seat_the_user(job, stack)
        equipment = await stack.enter_async_context(with_bank(equipment, job.params.bank, settings, context))
        await stack.enter_async_context(seat.opened(context.gateway, context.scratch, equipment))
        trajectory = Trajectory(task, seat, user, conversation, progress, context.emit, run_checks)
        ended = await ending_of(trajectory.play())
    try:
        frozen = await context.store(folders["workspace"])
    except TooLarge as error:
        ended = TrajectoryEnded(outcome="agent_error", detail=f"{error} Its last checkpoint is graded.")
        frozen = await _last_saved_workspace(job)
    context.emit(ended)
    return JobFinished(folders={"workspace": frozen})


async def _set_out(job: TaskJob, folders: dict[str, Path]) -> Progress:
    if restored := job.context.restored:
        for name, folder in folders.items():
            await job.context.restore(restored.folders[name], folder)
        return Progress.model_validate(restored.state)
    for folder in folders.values():
        folder.mkdir()
    await asyncio.to_thread(lay_starter, job.task, folders["workspace"])
    await asyncio.to_thread(commit_everything, folders["workspace"])
    return Progress()


async def _seat_the_user(job: TaskJob, stack: contextlib.AsyncExitStack) -> User:
    endpoint = job.params.settings.roles.get("user")
    if endpoint is None:
        return ScriptedUser()
    from engram.users.simulated import SimulatedUser

    context = job.context
    route = context.gateway.route(endpoint, "user", context.emit, context.scratch / "user.sock")
    persona = load_persona(job.task.spec.persona, job.task.path)
    return SimulatedUser(await stack.enter_async_context(route), persona)


async def _last_saved_workspace(job: TaskJob) -> str:
    if saved := job.context.saved:
        return saved.folders["workspace"]
    lay_starter(job.task, job.context.scratch / "starter")
    return await job.context.store(job.context.scratch / "starter")


async def grade(context: JobContext) -> JobFinished:
    job = await TaskJob.of(context)
    (trajectory,) = context.needs.values()
    grader = job.grader(GRADING_SHARDS)
    async with context.cores:
        await context.restore(trajectory.folders["workspace"], context.scratch / "frozen")
        result = await grader.grade(context.scratch / "frozen")
    context.emit(Graded(cases=result.cases, isolation=grader.isolation))
    return JobFinished()

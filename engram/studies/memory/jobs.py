"""The jobs of one prompt in one arm: its trajectory, its hidden tests and its judgement."""

import asyncio
import contextlib
import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import BaseModel, Field, JsonValue

from engram import events as ev
from engram.errors import InputError
from engram.files import TooLarge, copy_file, files_in, walk
from engram.grading.grader import Grader
from engram.runner.job import JobContext
from engram.sandbox.protocol import Mount
from engram.settings import Settings
from engram.store.log import read_events
from engram.studies.memory import judge as judging
from engram.studies.memory.arms import NONE, NOTES
from engram.studies.memory.downloads import install_packages
from engram.studies.memory.equipment import MEMORY_FOLDER, NOTES_FILE, PACKAGES, Arm, packages_inside
from engram.studies.memory.plan import PATCHED, Plan
from engram.studies.memory.repository import apply_patch, lay_reference_state, must_apply
from engram.studies.memory.series import Prompt, Series
from engram.studies.memory.transcript import READ_BY_THE_JUDGE, blinded_transcript
from engram.tasks.task import Task
from engram.tasks.workspace import commit_everything
from engram.trajectory.loop import ending_of
from engram.trajectory.seat import Seat, Tally, seat_folders

NOT_CARRIED = (".git", ".pytest_cache")
CASE_SECONDS = 120
FILE_TIME = 1_700_000_000


class PromptParams(ev.Record):
    prompt: str
    arm: str
    conditions: dict[str, str]  # every arm in words, in the order in which the judge is offered them
    plan: Plan
    settings: Settings
    run: Path


class State(BaseModel):
    preloaded: str = ""
    tally: Tally = Field(default_factory=Tally)


@cache
def _series_at(folder: Path) -> Series:
    return Series(folder)


@dataclass(frozen=True)
class PromptJob:
    context: JobContext
    params: PromptParams
    series: Series
    prompt: Prompt

    @classmethod
    async def of(cls, context: JobContext) -> "PromptJob":
        params = PromptParams.model_validate(context.params)
        series = _series_at(await context.shared(params.plan.series))
        return cls(context, params, series, series.prompt(params.prompt))

    @property
    def earlier(self) -> list[Prompt]:
        return self.series.prompts[: self.series.prompts.index(self.prompt)]

    @property
    def hidden(self) -> list[Path]:
        run = self.params.run
        runs = run.parent if run.parent.name == "runs" else run  # earlier runs hold answers too
        return [*self.params.plan.hidden, runs, self.context.scratch.parent]

    @property
    def needed(self) -> dict[str, str]:
        """The folders of the one job that this one follows, if any."""
        return next((finished.folders for finished in self.context.needs.values()), {})

    def arm(self, scratch: Path) -> Arm:
        name = self.params.arm
        return Arm(name, self.params.plan.servers.get(name), self.params.settings, scratch, self.hidden)

    async def packages(self) -> Path | None:
        requirements = self.series.requirements
        return await asyncio.to_thread(install_packages, requirements) if requirements else None

    async def lay_reference_state(self, target: Path) -> None:
        subject = await self.context.shared(self.params.plan.repository)
        await asyncio.to_thread(lay_reference_state, self.series, subject, self.prompt, target)

    def notice(self, kind: str, text: str) -> None:
        self.context.emit(ev.Notice(kind=kind, text=text))


class _Recorder:
    """A journal that also keeps what the judge will read, in a folder that every checkpoint holds."""

    def __init__(self, context: JobContext, file: Path) -> None:
        self._context = context
        self.file = file

    @property
    def pausing(self) -> bool:
        return self._context.pausing

    def emit(self, event: ev.Event) -> None:
        if isinstance(event, READ_BY_THE_JUDGE):
            with self.file.open("ab") as log:
                log.write(ev.dump_event(event, 0))
        self._context.emit(event)

    async def checkpoint(
        self, state: JsonValue, folders: Mapping[str, Path], events: Sequence[ev.Event] = ()
    ) -> None:
        await self._context.checkpoint(state, folders, events)


async def play(context: JobContext) -> ev.JobFinished:
    """The repository and the memory come from the prompt before. The conversation and the home are new."""
    job = await PromptJob.of(context)
    arm, prompt = job.arm(context.scratch), job.prompt
    folders = seat_folders(context.scratch) | {"memory": arm.memory}
    if restored := context.restored:
        for name, folder in folders.items():
            await context.restore(restored.folders[name], folder)
        state = State.model_validate(restored.state)
    else:
        state = State(preloaded=await _set_out(job, arm))
        await asyncio.to_thread(_cover_tracks, arm.workspace)
        context.emit(ev.StageStarted(stage=1, name=prompt.kind))
        context.emit(ev.UserSpoke(kind="opening", text=prompt.text))
    recorder = _Recorder(context, folders["private"] / "for-the-judge.jsonl")
    seat = Seat(job.params.settings, recorder, folders, state.tally, lambda: state.model_dump(mode="json"))

    async def answer() -> bool:
        await seat.take_turn(prompt.text)
        return True

    equipment = arm.equipment(await job.packages(), state.preloaded)
    async with seat.opened(context.gateway, context.scratch, equipment):
        ended = await ending_of(answer())
    try:
        carried = await _store(job, arm)
    except TooLarge as error:
        ended = ev.TrajectoryEnded(
            outcome="agent_error", detail=f"{error} Its work on this prompt is undone."
        )
        arm = job.arm(context.scratch / "undone")
        await _set_out(job, arm)
        carried = await _store(job, arm)
    recorder.emit(ended)
    if prompt == job.series.prompts[-1]:
        carried["workspace"] = carried["repository"]  # by this name it is laid out for people to open
        if arm.server and job.earlier and not files_in(arm.memory):
            job.notice("memory_never_kept", f"The server of {arm.name} wrote nothing to its memory folder.")
    return ev.JobFinished(folders=carried | {"transcript": await _store_transcript(job, recorder.file)})


async def _set_out(job: PromptJob, arm: Arm) -> str:
    """The arm's repository and memory at the prompt's start. Returns what is preloaded."""
    context, prompt, before = job.context, job.prompt, job.needed
    await context.restore(before.get("repository", job.params.plan.repository), arm.workspace)
    if before:
        await context.restore(before["memory"], arm.memory)
    else:
        arm.begin()
    change = job.series.change(prompt)
    if change is not None and await asyncio.to_thread(apply_patch, change, arm.workspace) is not None:
        await job.lay_reference_state(arm.workspace)
        job.notice(
            "repository_replaced",
            f"The change before {prompt.id} did not apply to the work of {arm.name}, which went on from "
            "the earlier prompts' reference solutions.",
        )
    try:
        if job.earlier and job.earlier[-1].session != prompt.session:
            await arm.accept_pending()
        return arm.preload(prompt.text)
    except InputError:
        job.notice(
            "memory_unreadable", f"The memory of {arm.name} could not be read. Its agent can write to it."
        )
        return ""


def _cover_tracks(workspace: Path) -> None:
    """Neither the files' times nor git's history may point at a planted bug."""
    for name, _ in walk(workspace):
        os.utime(workspace / name, (FILE_TIME, FILE_TIME), follow_symlinks=False)
    # A file name that git refuses is the agent's own doing, and must not end its series.
    with contextlib.suppress(subprocess.CalledProcessError):
        commit_everything(workspace)


async def _store(job: PromptJob, arm: Arm) -> dict[str, str]:
    return {
        "repository": await job.context.store(arm.workspace, skip=NOT_CARRIED),
        "memory": await job.context.store(arm.memory),
    }


async def _store_transcript(job: PromptJob, recorded: Path) -> str:
    # `none` and `notes` are ordinary words, which the filter has its own rules for.
    names = [NOTES_FILE, *(arm for arm in job.params.conditions if arm not in (NONE, NOTES))]
    text = await asyncio.to_thread(
        blinded_transcript, read_events(recorded), paths=[MEMORY_FOLDER], names=names
    )
    folder = job.context.scratch / "transcript"
    folder.mkdir()
    (folder / "blinded.txt").write_bytes(text.encode())
    return await job.context.store(folder)


async def calibrate(context: JobContext) -> ev.JobFinished:
    """In place of a trajectory: the repository with the prompt's reference patch, or without it."""
    job = await PromptJob.of(context)
    repository = context.scratch / "repository"
    await job.lay_reference_state(repository)
    if patched := job.params.arm == PATCHED:
        await asyncio.to_thread(must_apply, job.series.reference(job.prompt), repository)
    context.emit(ev.TrajectoryEnded(outcome="delivered" if patched else "incomplete"))
    return ev.JobFinished(folders={"repository": await context.store(repository)})


async def grade(context: JobContext) -> ev.JobFinished:
    job = await PromptJob.of(context)
    if not job.series.cases(job.prompt):
        context.emit(ev.Graded(cases=[], isolation="separate"))
        return ev.JobFinished()
    settings, packages = job.params.settings, await job.packages()
    task = _as_task(job, packages_inside(packages, settings) if packages else "")
    mounts = [Mount(packages, PACKAGES)] if packages else []
    grader = Grader(task, settings.sandbox, context.scratch, mounts=mounts, hidden=job.hidden)
    async with context.cores:
        await context.restore(job.needed["repository"], context.scratch / "frozen")
        result = await grader.grade(context.scratch / "frozen")
    context.emit(ev.Graded(cases=result.cases, isolation=grader.isolation))
    return ev.JobFinished()


def _as_task(job: PromptJob, python_path: str) -> Task:
    """The prompt's hidden tests, in the shape that the grader takes."""
    folder, source = job.context.scratch / "task", job.series.folder / job.prompt.id
    (folder / "stages").mkdir(parents=True)
    (folder / "stages" / "1-prompt.md").touch()
    for name in files_in(source):
        if name not in ("change.patch", "reference.patch"):
            copy_file(source / name, folder, f"hidden/{name}")
    (folder / "task.toml").write_text(
        f'title = "prompt"\nstages = ["prompt"]\nimports_submission = true\ncase_seconds = {CASE_SECONDS}\n'
        f"env = {{ PYTHONPATH = {json.dumps(python_path, ensure_ascii=False)} }}\n",
        encoding="utf-8",
    )
    return Task(folder, job.prompt.id)


async def judge(context: JobContext) -> ev.JobFinished:
    job = await PromptJob.of(context)
    await context.restore(job.needed["transcript"], context.scratch / "transcript")
    transcript = (context.scratch / "transcript" / "blinded.txt").read_bytes().decode()
    endpoint = job.params.settings.roles["judge"]
    brief = judging.briefing(job.prompt, job.earlier)
    async with context.gateway.route(
        endpoint, "judge", context.emit, context.scratch / "judge.sock"
    ) as route:
        judgement = await judging.judge(route, brief, transcript, job.params.conditions)
    return ev.JobFinished(value=judgement.model_dump())

"""A trajectory and its grading in the test's own process: all of the real path but Ray."""

import asyncio
from dataclasses import dataclass

from engram.events import AttemptStarted, Checkpoint, dump_event, parse_event
from engram.files import reclaim, scratch_folder
from engram.gateway.server import Gateway
from engram.measures.row import Row, measure
from engram.settings import Settings
from engram.store.keys import Slot
from engram.store.log import History
from engram.store.objects import Objects
from engram.studies import task_jobs
from engram.studies.creation import task_entry
from engram.tasks.task import Task


class LocalJob:
    """Implements `JobContext`. Running it again goes on from its last checkpoint."""

    pausing = False

    def __init__(self, objects, params, needs=None, keys=None):
        self.objects, self.params, self.needs, self.keys = objects, params, needs or {}, keys or {}
        self.events = []
        self.saved = None
        self.cores = asyncio.Semaphore(2)

    def emit(self, event):
        self.events.append(parse_event(dump_event(event, 1)))

    async def shared(self, folder):
        if not (self.scratch / folder[:8]).exists():
            self.objects.restore(folder, self.scratch / folder[:8])
        return self.scratch / folder[:8]

    async def restore(self, folder, target):
        self.objects.restore(folder, target)

    async def store(self, folder, *, skip=()):
        reclaim(folder)
        return self.objects.put_folder(folder, skip=skip)

    async def checkpoint(self, state, folders, events=()):
        self.saved = Checkpoint(
            folders={name: await self.store(path) for name, path in folders.items()}, state=state
        )
        for event in [*events, self.saved]:
            self.emit(event)

    async def run(self, function):
        self.restored = self.saved
        self.emit(AttemptStarted(node="test"))
        with scratch_folder() as node, scratch_folder(node) as self.scratch:
            async with Gateway(self.keys) as self.gateway:
                self.emit(await function(self))
        return History.of(self.events)


@dataclass
class Played:
    row: Row
    events: list
    job: LocalJob

    def of_type(self, type):
        return [event for event in self.events if event.type == type]

    def workspace(self, target):
        self.job.objects.restore(self.events[-1].folders["workspace"], target)
        return target


def trajectory_job(task_path, *, keys=None, params=None, **settings):
    objects = Objects(task_path.parent / "objects", durable=False)
    settings.setdefault("agent", "builtin" if "agent" in settings.get("roles", {}) else "reference")
    given = {"task": task_entry(Task(task_path), objects), "settings": Settings(**settings), "hidden": []}
    return LocalJob(
        objects, task_jobs.TaskParams(**given | (params or {})).model_dump(mode="json"), keys=keys
    )


async def see_through(job):
    played = await job.run(task_jobs.play)
    graded = await LocalJob(job.objects, job.params, {"trajectory": played.finished}).run(task_jobs.grade)
    return Played(measure(Slot("task", "baseline", 1), played, graded), played.kept, job)


async def play(task_path, **settings):
    return await see_through(trajectory_job(task_path, **settings))

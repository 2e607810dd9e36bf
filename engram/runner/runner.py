"""Decides which job runs when, tries again, and stops a run so that it can be resumed."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from typing import TYPE_CHECKING

from engram.errors import RunStopped, in_words
from engram.events import AttemptFailed, Event, JobFinished, ModelCall, dump_event
from engram.runner.job import Job
from engram.runner.messages import Assignment, Ended
from engram.store.writer import Writer

if TYPE_CHECKING:
    from engram.runner.pool import Pool, PoolOptions

TRIES = {"failed": 3, "lost": 10, "hopeless": 1}  # in a row with no new checkpoint
GRACE_SECONDS = 10
COST_GRACE_SECONDS = 600  # long enough for a model call and its tools to end, so that none is paid twice


class Runner:
    """A study awaits `run` once for each of its phases. After a resume, finished jobs return at once."""

    def __init__(self, writer: Writer, concurrency: int, max_cost: float | None) -> None:
        self.writer = writer
        self.stop_reason: str | None = None
        self._concurrency = concurrency
        self._max_cost = max_cost
        self._capped = False  # only jobs that spend are held back
        self._halted = False
        self._group_nodes: dict[str, str] = {}
        self._gave_up: dict[str, str] = {}
        self._pool: Pool
        writer.watchers.append(self._watch_cost)

    @contextlib.asynccontextmanager
    async def on(self, options: "PoolOptions") -> AsyncIterator[None]:
        """Ray must be running."""
        from engram.runner.pool import Pool

        self._pool = Pool(self.writer, options, lambda reason: self.stop(reason, grace_seconds=0))
        watching = asyncio.create_task(self._pool.watch_nodes())
        try:
            yield
        finally:
            watching.cancel()
            await self._pool.close()

    def stop(self, reason: str, grace_seconds: float = GRACE_SECONDS) -> None:
        """Start nothing more. A job ends at its next checkpoint, or is cut off after the grace."""
        if self.stop_reason is None or self._capped:
            self.stop_reason, self._capped = reason, False
        for worker in self._pool.workers:
            worker.actor.pause.remote()
        asyncio.get_running_loop().call_later(grace_seconds, self._halt)

    def _halt(self) -> None:
        self._halted = True
        for worker in self._pool.workers:
            worker.actor.halt.remote()

    def _watch_cost(self, key: str, event: Event) -> None:
        if isinstance(event, ModelCall):
            self._check_cost()

    def _check_cost(self) -> None:
        if (
            self.stop_reason is None
            and self._max_cost is not None
            and self.writer.spent_usd >= self._max_cost
        ):
            reason = f"The run has reached its cap of ${self._max_cost:g}. Raise it with --max-cost."
            self.stop(reason, COST_GRACE_SECONDS)
            self._capped = True

    def _may_start(self, job: Job) -> bool:
        if job.spends:
            self._check_cost()
        return self.stop_reason is None or (self._capped and not job.spends and not self._halted)

    async def run(self, jobs: Sequence[Job]) -> dict[str, JobFinished]:
        """Every job's result, or RunStopped when some could not finish."""
        states = self.writer.jobs
        waiting = [job for job in jobs if states[job.key].finished is None]
        _check_order(waiting, self.writer)
        groups: dict[str, list[Job]] = {}
        for job in jobs:
            if node := states[job.key].node:
                self._group_nodes.setdefault(job.group or job.key, node)
        for job in waiting:
            groups.setdefault(job.group or job.key, []).append(job)
        phase = _Phase(waiting, max([self._concurrency, *map(len, groups.values())]))
        async with asyncio.TaskGroup() as tasks:
            for group in groups.values():
                tasks.create_task(self._run_group(group, phase))
        results = {job.key: finished for job in jobs if (finished := states[job.key].finished)}
        if len(results) < len(jobs):
            raise RunStopped(self.stop_reason or self._failures())
        return results

    def _failures(self) -> str:
        key, cause = next(iter(self._gave_up.items()))
        others = f" So did {len(self._gave_up) - 1} more." if len(self._gave_up) > 1 else ""
        return f"{key} failed, and has no score: {cause.splitlines()[0].rstrip('.')}.{others}"

    async def _run_group(self, group: list[Job], phase: "_Phase") -> None:
        for need in {need for job in group for need in job.needs} & phase.over.keys():
            await phase.over[need].wait()
        ready = [job for job in group if all(self.writer.jobs[need].finished for need in job.needs)]
        for job in group:
            if job not in ready:
                phase.over[job.key].set()
        await phase.take_places(ready)
        endings: Sequence[asyncio.Future[Ended] | None] = await self._start(ready) or [None] * len(ready)
        await asyncio.gather(*(self._see_through(*pair, phase) for pair in zip(ready, endings, strict=True)))

    async def _start(self, jobs: Sequence[Job]) -> Sequence["asyncio.Future[Ended]"]:
        while jobs and all(map(self._may_start, jobs)):
            if not self._pool.is_ready:
                await asyncio.sleep(0.05)
                continue
            group = jobs[0].group or jobs[0].key
            worker = self._pool.choose(self._group_nodes.get(group))
            self._group_nodes[group] = worker.node
            try:
                return worker.start([self._assign(job, worker.node) for job in jobs])
            except OSError as error:
                self.stop(str(in_words(error)), grace_seconds=0)
        return []

    def _assign(self, job: Job, node: str) -> Assignment:
        states = self.writer.jobs
        needs = {need: finished for need in job.needs if (finished := states[need].finished)}
        return Assignment(job, self.writer.begin(job.key, node), states[job.key].checkpoint, needs)

    async def _see_through(self, job: Job, ending: "asyncio.Future[Ended] | None", phase: "_Phase") -> None:
        state = self.writer.jobs[job.key]
        tries, checkpoint = Counter[str](), state.checkpoint
        while ending is not None:
            ended = await ending
            if state.finished or ended.how in ("finished", "paused"):
                break
            if state.checkpoint is not checkpoint:
                tries, checkpoint = Counter(), state.checkpoint
            tries[ended.how] += 1
            gave_up = (
                self.stop_reason is None and ended.how != "stopped" and tries[ended.how] >= TRIES[ended.how]
            )
            failure = AttemptFailed(cause=ended.cause, gave_up=gave_up)
            try:
                self.writer.append(job.key, ended.attempt, [dump_event(failure, ended.attempt)])
            except OSError as error:
                self.stop(str(in_words(error)), grace_seconds=0)
            if ended.how == "stopped":
                self.stop(ended.cause)
            elif gave_up:
                self._gave_up[job.key] = ended.cause
                break
            ending = next(iter(await self._start([job])), None)
        phase.leave(job)


class _Phase:
    def __init__(self, jobs: Sequence[Job], places: int) -> None:
        self.over = {job.key: asyncio.Event() for job in jobs}
        self._places = asyncio.Semaphore(places)
        self._queue = asyncio.Lock()

    async def take_places(self, group: Sequence[Job]) -> None:
        """For a whole group at once, and for groups in their order."""
        if count := sum(job.spends for job in group):
            async with self._queue:
                for _ in range(count):
                    await self._places.acquire()

    def leave(self, job: Job) -> None:
        if job.spends:
            self._places.release()
        self.over[job.key].set()


def _check_order(waiting: Sequence[Job], writer: Writer) -> None:
    """A study's mistake must show as an error, not as a run that waits for ever."""
    groups: dict[str, str] = {}
    for job in waiting:
        for need in job.needs:
            if not writer.jobs[need].finished and groups.get(need, job.group) == job.group:
                raise ValueError(f"{job.key} needs {need}, which is not listed before it in another group")
        if job.key in groups:
            raise ValueError(f"{job.key} is listed twice")
        groups[job.key] = job.group or job.key

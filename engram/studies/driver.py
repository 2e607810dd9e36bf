"""Carries a run on from wherever it is: starts Ray, conducts the study, and keeps the results fresh."""

import asyncio
import contextlib
import os
import pkgutil
import signal
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engram.errors import EngramError, RunStopped, in_words
from engram.files import private_folder, raise_open_file_limit, remove
from engram.runner.cluster import embedded_ray, joined_cluster
from engram.runner.job import TEST_RUNS_AT_ONCE, NodeCheck
from engram.runner.runner import Runner
from engram.settings import Settings
from engram.store.objects import digest
from engram.store.writer import Writer
from engram.studies.making import is_rejected
from engram.studies.progress import RunProgress
from engram.studies.requirements import Requirements, node_versions
from engram.studies.results import Results

if TYPE_CHECKING:
    from engram.runner.pool import PoolOptions

# Each is an `async def (runner: Runner) -> None` that lays out the same jobs at every resume.
STUDIES = {
    "memory": "engram.studies.memory.study:conduct",
    "run": "engram.studies.transfer:conduct",
    "evaluate": "engram.studies.transfer:conduct",
    "distill": "engram.studies.distill.study:conduct",
}
MODEL_CONCURRENCY = 8


def concurrency_of(settings: Settings) -> int:
    return settings.concurrency or (MODEL_CONCURRENCY if settings.roles else os.cpu_count() or 1)


@dataclass
class Driver:
    writer: Writer
    keys: Mapping[str, str]
    tell: Callable[[str], None]

    def __post_init__(self) -> None:
        self.progress = RunProgress(self.writer.run.manifest)
        self.writer.watchers.append(self.progress.watch)
        self.writer.replay()
        self.progress.nothing_runs()
        self.results = Results(self.writer, self.tell)
        run = self.writer.run
        # The same at every resume, so that what a crash left in the scratch folders is found and cleared.
        self._name = "engram-" + digest(os.fsencode(f"{run.path.resolve()} {run.manifest.created}"))[:8]

    @property
    def is_finished(self) -> bool:
        """Whether it is known, without Ray, that no job is left."""
        manifest = self.writer.run.manifest
        return manifest.study != "memory" and (is_rejected(manifest) or self.progress.is_complete)

    def drive(self) -> None:
        """Raises RunStopped if something is left to resume."""
        raise_open_file_limit()
        address = self.writer.run.manifest.settings.cluster
        try:
            with contextlib.ExitStack() as stack:
                if address is None or self.is_finished:
                    for name in (self._name, self._name + "r"):
                        remove(private_folder(name))
                    stack.callback(lambda: remove(private_folder(self._name)))
                if not self.is_finished:
                    stack.enter_context(
                        joined_cluster(address) if address else embedded_ray(self._name + "r")
                    )
                    asyncio.run(self._conduct())
        except KeyboardInterrupt:
            raise RunStopped("The run was interrupted.") from None
        except OSError as error:
            raise RunStopped(str(in_words(error))) from None

    def _pool_options(self) -> "PoolOptions":
        from engram.runner.pool import PoolOptions

        manifest = self.writer.run.manifest
        settings = manifest.settings
        toolchains = sorted({folder for task in manifest.tasks for folder in task.toolchain})
        needed = Requirements(settings=settings, toolchains=toolchains).model_dump(mode="json")
        versions = node_versions(settings) if settings.cluster else {}
        groups = len({(slot.task, slot.repeat) for slot in self.progress.slots})
        return PoolOptions(
            check=NodeCheck("engram.studies.requirements:check_node", needed, versions),
            keys=self.keys,
            folder_name=self._name,
            most_workers=max(1, min(concurrency_of(settings), groups)),
            max_requests=settings.max_requests,
            home=None if settings.cluster else os.path.expanduser("~"),
            tell=self.tell,
            # No reference hangs, so a calibration's tests take turns, and its first rows come sooner.
            test_runs=1 if manifest.is_calibration else TEST_RUNS_AT_ONCE,
        )

    async def _conduct(self) -> None:
        manifest = self.writer.run.manifest
        runner = Runner(self.writer, concurrency_of(manifest.settings), manifest.settings.max_cost)
        over = asyncio.Event()
        async with runner.on(self._pool_options()):
            self._stop_on_signals(runner)
            refreshing = asyncio.create_task(self._refresh(runner, over))
            try:
                await pkgutil.resolve_name(STUDIES[manifest.study])(runner)
            finally:
                over.set()
                await refreshing

    async def _refresh(self, runner: Runner, over: asyncio.Event) -> None:
        try:
            await self.results.keep_fresh(over)
        except (OSError, EngramError) as error:
            cause = str(in_words(error) if isinstance(error, OSError) else error)
            runner.stop(cause, grace_seconds=0)
            raise RunStopped(cause) from None

    def _stop_on_signals(self, runner: Runner) -> None:
        pressed = False

        def stop() -> None:
            nonlocal pressed
            if pressed:
                runner.stop("The run was interrupted.", grace_seconds=0)
            else:
                runner.stop("The run was interrupted.")
                self.tell("Stopping at the next checkpoints. Press Ctrl-C again to stop at once.")
            pressed = True

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) is not signal.SIG_IGN or number != signal.SIGHUP:  # under nohup
                asyncio.get_running_loop().add_signal_handler(number, stop)

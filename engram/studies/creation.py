"""Making a run's folder, once everything that can be checked beforehand has been."""

import contextlib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from engram.errors import InputError
from engram.files import remove
from engram.gateway.prices import has_price
from engram.settings import BASELINE, Settings
from engram.store.manifest import Manifest, TaskEntry
from engram.store.objects import Objects
from engram.store.writer import Writer, writing
from engram.studies.requirements import versions_here
from engram.tasks.catalogue import is_shipped
from engram.tasks.task import Task
from engram.users.personas import persona_of

# All that a run holds before its manifest. A start that was killed that early can be made again.
UNBORN = {"lock", "objects", "seals.json"}
NOT_OF_THE_TASK = {"/.git"}  # a fetch changes it


def check_tasks(tasks: Sequence[Task], settings: Settings) -> None:
    for task in tasks:
        task.check_whole()
        task.toolchain()
        persona_of(task)
        if settings.agent == "reference" and not task.has_reference:
            raise InputError(
                f"{task.path} has no reference/ for the reference agent to play. Name a --model."
            )


def check_prices(settings: Settings) -> None:
    for role, endpoint in settings.roles.items():
        if settings.max_cost is not None and not has_price(endpoint):
            raise InputError(
                f"--max-cost cannot be kept, since the price of {endpoint.model} is unknown. In the --config "
                f"file, give [roles.{role}] a `price = {{ input = 1.0, output = 4.0 }}`, in US dollars per "
                "million tokens."
            )


def default_folder() -> Path:
    stem = Path("runs") / datetime.now().strftime("%Y%m%d-%H%M%S")
    return next(p for n in range(1, 1000) if not (p := stem if n == 1 else Path(f"{stem}-{n}")).exists())


def check_free(folder: Path) -> None:
    if (folder / "manifest.json").exists():
        raise InputError(
            f"{folder} already holds a run, which is left as it is. Go on with `engram resume {folder}`, "
            "or name a new folder with --out."
        )
    if not folder.exists():
        return
    held = {entry.name for entry in folder.iterdir()} if folder.is_dir() else None
    if held is None or (held and not ("lock" in held and held <= UNBORN)):
        raise InputError(f"{folder} already holds something, which is left as it is. Name a new --out.")


@contextlib.contextmanager
def new_run(folder: Path) -> Iterator[Writer]:
    """If no manifest is saved within the context, nothing is left behind."""
    check_free(folder)
    existed = folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    with writing(folder) as writer:
        check_free(folder)  # another start may have been quicker
        try:
            yield writer
        finally:
            if not writer.run.manifest_path.exists():
                for path in [folder / name for name in UNBORN] if existed else [folder]:
                    remove(path)


def task_entry(task: Task, objects: Objects) -> TaskEntry:
    return TaskEntry(
        id=task.id,
        split=task.split,
        folder=objects.put_folder(task.path, skip=NOT_OF_THE_TASK),
        source=None if is_shipped(task) else str(task.path),
        stages=len(task.stages),
        capabilities=task.spec.capabilities,
        toolchain=task.spec.toolchain,
    )


def new_manifest(
    study: Literal["run", "evaluate", "distill", "memory"], settings: Settings, tasks: Sequence[TaskEntry]
) -> Manifest:
    return Manifest(
        study=study,
        created=datetime.now(UTC),
        settings=settings,
        versions=versions_here(settings),
        tasks=list(tasks),
        arms=[BASELINE],
    )

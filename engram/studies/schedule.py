"""From a manifest's slots to jobs."""

import random
from collections.abc import Iterable, Mapping
from pathlib import Path

from engram.runner.job import Job
from engram.store.keys import Slot
from engram.store.manifest import BankEntry
from engram.store.run import Run
from engram.studies.task_jobs import TaskParams


def in_groups(slots: Iterable[Slot], seed: int) -> dict[str, list[Slot]]:
    """The arms of each task and repeat, in an order that depends on nothing but the seed and the two."""
    groups: dict[str, list[Slot]] = {}
    for slot in slots:
        groups.setdefault(f"{slot.task}/{slot.repeat}", []).append(slot)
    for name, group in groups.items():
        random.Random(f"{seed}/{name}").shuffle(group)
    return groups


def jobs_for(run: Run, slots: Iterable[Slot], banks: Mapping[str, BankEntry] | None = None) -> list[Job]:
    """`banks`, by arm, stands in for the manifest's while a bank is still being made."""
    manifest = run.manifest
    banks = manifest.banks if banks is None else banks
    names = sorted({name for bank in banks.values() for name in bank.skills})
    tasks = {task.id: task for task in manifest.tasks}
    hidden = [run.path.resolve(), *{Path(task.source).parent for task in manifest.tasks if task.source}]
    hidden += map(Path, manifest.settings.banks.values())
    together = manifest.settings.agent != "manual"  # a person does one thing at a time
    jobs = []
    for name, group in in_groups(slots, manifest.settings.seed).items():
        for slot in group:
            bank = banks[slot.arm].folder if slot.arm in banks else None
            given = TaskParams(
                task=tasks[slot.task], settings=manifest.settings, hidden=hidden, bank=bank, skill_names=names
            )
            params = given.model_dump(mode="json")
            jobs += [
                Job(
                    slot.trajectory_key,
                    "engram.studies.task_jobs:play",
                    params,
                    group=name if together else None,
                ),
                Job(
                    slot.grade_key,
                    "engram.studies.task_jobs:grade",
                    params,
                    [slot.trajectory_key],
                    spends=False,
                ),
            ]
    return jobs

"""The stable names of a run's jobs. A key is also the path of the job's log."""

from typing import NamedTuple

from engram.store.manifest import Manifest

LEARNING_ARM = "learning"


class Slot(NamedTuple):
    """One row of the results: a trajectory and its grading."""

    task: str
    arm: str
    repeat: int  # from 1

    @property
    def trajectory_key(self) -> str:
        return f"trajectory/{self.task}/{self.arm}/{self.repeat}"

    @property
    def grade_key(self) -> str:
        return f"grade/{self.task}/{self.arm}/{self.repeat}"


def learns(manifest: Manifest) -> bool:
    """Whether the run makes a bank from its own learning tasks."""
    settings = manifest.settings
    return settings.evolve is not None or (manifest.study == "evaluate" and not settings.banks)


def scheduled_slots(manifest: Manifest) -> list[Slot]:
    """Every trajectory that the run is meant to have, started or not.

    Where a run makes its own bank, each learning task runs once, in an arm of its own that no
    contrast uses.
    """
    learning = [task.id for task in manifest.tasks if learns(manifest) and task.split == "learning"]
    compared = [task.id for task in manifest.tasks if task.id not in learning]
    return [Slot(task, LEARNING_ARM, 1) for task in learning] + [
        Slot(task, arm, repeat)
        for repeat in range(1, manifest.settings.repeats + 1)
        for task in compared
        for arm in manifest.arms
    ]

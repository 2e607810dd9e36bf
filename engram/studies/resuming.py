"""Whether a run is still the experiment that it started as."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engram.errors import InputError
from engram.settings import MOST_REPEATS
from engram.store.manifest import Manifest
from engram.store.objects import hash_folder
from engram.store.writer import Writer
from engram.studies.arms import hash_of_copy
from engram.studies.creation import NOT_OF_THE_TASK, check_prices
from engram.studies.requirements import versions_here
from engram.tasks.catalogue import shipped_folders

# These shape what a model sees. A new Engram, Python or Ray is recorded, and stops no resume.
BINDING_VERSIONS = {"agent": "the agent's version", "simulated_users": "the hash of simulated_users/"}
THEN = ", then "


def prepare_resume(
    writer: Writer, *, repeats: int | None, max_cost: float | None, cluster: str | None, despite_changes: bool
) -> None:
    manifest = writer.run.manifest
    _refuse_edits(writer)
    settings = manifest.settings
    if repeats is not None and repeats < settings.repeats:
        raise InputError(
            f"The run has {settings.repeats} repeats. A resume can raise that, and not lower it."
        )
    if repeats is not None and repeats > MOST_REPEATS:
        raise InputError(f"--repeats may be {MOST_REPEATS:,} at most.")
    versions = versions_here(settings)
    if (
        changes := [*_changed_folders(manifest), *_changed_programs(manifest, versions)]
    ) and not despite_changes:
        raise InputError(
            f"{writer.run.path} is not resumed, since {'; '.join(changes)}. Undo that, or add "
            "--despite-changes to go on with the run's own copies of its tasks and banks, and the programs "
            "now installed."
        )
    given = {"repeats": repeats, "max_cost": max_cost, "cluster": cluster}
    update: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if cluster == "local":
        update["cluster"] = None
    settings = settings.model_copy(update=update)
    check_prices(settings)
    recorded = {
        name: old if _latest(old) == versions.get(name, _latest(old)) else old + THEN + versions[name]
        for name, old in manifest.versions.items()
    }
    resumed = manifest.model_copy(update={"settings": settings, "versions": recorded})
    if resumed != manifest:
        writer.save_manifest(resumed)


def _latest(recorded: str) -> str:
    return recorded.rpartition(THEN)[2]


def _refuse_edits(writer: Writer) -> None:
    sealed = writer.sealed_manifests()
    # The last seal is written before its manifest, so a crash can leave the one before in force.
    if sealed and writer.run.manifest not in sealed[-2:]:
        edits = _differences(sealed[-1].model_dump(mode="json"), writer.run.manifest.model_dump(mode="json"))
        raise InputError(
            f"{writer.run.manifest_path} was edited: {'; '.join(edits)}. Undo that. A resume can change "
            "--repeats, --max-cost and --cluster; anything else needs a new run."
        )


def _differences(old: Any, new: Any, place: str = "") -> Iterator[str]:
    if isinstance(old, list) and isinstance(new, list):
        old, new = dict(enumerate(old, 1)), dict(enumerate(new, 1))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), f"{place}.{key}".lstrip("."))
    elif old != new:
        yield f"{place} was {old!r} and is {new!r}"


def _changed_folders(manifest: Manifest) -> Iterator[str]:
    """A source that is gone is no change: the run has its own copy, and may have moved."""
    shipped = shipped_folders() if manifest.study != "memory" else {}
    for task in manifest.tasks:
        source = Path(task.source) if task.source else shipped.get(task.id)
        if source is not None and source.is_dir() and hash_folder(source, NOT_OF_THE_TASK) != task.folder:
            yield f"the task {task.id} has changed in {source}"
    for arm, folder in manifest.settings.banks.items():
        if Path(folder).is_dir() and hash_of_copy(Path(folder)) != manifest.banks[arm].folder:
            yield f"the bank {arm} has changed in {folder}"


def _changed_programs(manifest: Manifest, versions: dict[str, str]) -> Iterator[str]:
    for name, words in BINDING_VERSIONS.items():
        if (old := _latest(manifest.versions.get(name, versions[name]))) != versions[name]:
            yield f"{words} was {old} and is {versions[name]}"

"""What a memory study fixes before it starts, and the run's own copies of its inputs."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from engram.errors import InputError
from engram.events import Record
from engram.files import TooLarge, copy_file, lay_over, make_way, scratch_folder, walk
from engram.settings import Settings
from engram.store.manifest import Contrast, Manifest, TaskEntry
from engram.store.objects import MAX_FOLDER_BYTES, MAX_FOLDER_ENTRIES, Objects
from engram.studies.creation import new_manifest
from engram.studies.memory.arms import NONE, MemoryServer
from engram.studies.memory.downloads import FASTAPI, unpack_fastapi
from engram.studies.memory.repository import check_against_source
from engram.studies.memory.series import SHIPPED_SERIES, Series
from engram.tasks.workspace import git

PLAN_FORMAT = 1
PATCHED, UNPATCHED = "reference", "unpatched"  # the arms of a calibration
NEVER_COPIED = (".git", ".engram")  # history can hold the answers, and .engram is a person's own memory


class Plan(Record):
    """A manifest's `study_settings`."""

    format: int = PLAN_FORMAT
    subject: str  # the repository, in words
    repository: str  # content hash
    series: str  # content hash
    sessions: dict[str, int]  # by prompt
    servers: dict[str, MemoryServer]  # by arm
    hidden: list[Path]  # the sources of the run's copies


def hidden_sources(series: Series) -> list[Path]:
    """The shipped series lies in Engram's package, which no sandbox shows."""
    return [] if series.folder == SHIPPED_SERIES else [series.folder.resolve()]


def check_mounts(servers: Mapping[str, MemoryServer], series: Series, run: Path) -> None:
    """A sandbox can hide a folder inside a mount, but not the mount itself."""
    secrets = [series.file, run, *(series.folder / prompt.id for prompt in series.prompts)]
    for arm, server in servers.items():
        for mount in map(Path, server.mounts):
            if mount == series.folder.resolve() or any(mount.is_relative_to(s.resolve()) for s in secrets):
                raise InputError(
                    f"--memory {arm} mounts {mount}, which would show the agent the keys and the hidden "
                    "tests. Keep the server in a folder of its own."
                )


def plan_run(
    objects: Objects,
    settings: Settings,
    series: Series,
    repo: Path | None,
    arms: Sequence[str],
    servers: Mapping[str, MemoryServer],
) -> Manifest:
    """`repo` is None for the pinned FastAPI release."""
    with scratch_folder() as scratch:
        if repo is None:
            unpack_fastapi(scratch / "repository")
        else:
            _copy_repository(repo, scratch / "repository", series)
        check_against_source(series, scratch / "repository")
        _copy_series(series, scratch / "series")
        plan = Plan(
            subject=repo.resolve().name if repo else FASTAPI,
            repository=objects.put_folder(scratch / "repository"),
            series=objects.put_folder(scratch / "series"),
            sessions={prompt.id: prompt.session for prompt in series.prompts},
            servers=dict(servers),
            hidden=hidden_sources(series),
        )
    calibrates = settings.agent == "reference"
    prompts = [prompt for prompt in series.prompts if series.reference(prompt) or not calibrates]
    if not prompts:
        raise InputError(
            f"The keys in {series.file} agree with the repository, and no prompt has hidden tests to "
            "calibrate. To run the study, add --model."
        )
    mounts = sorted({mount for server in servers.values() for mount in server.mounts})
    tasks = [
        TaskEntry(id=prompt.id, split="transfer", folder=plan.series, stages=1, toolchain=mounts)
        for prompt in prompts
    ]
    update = {
        "arms": [UNPATCHED, PATCHED] if calibrates else list(arms),
        "primary": None if calibrates else _primary(arms, servers),
        "study_settings": plan.model_dump(mode="json"),
    }
    return new_manifest("memory", settings, tasks).model_copy(update=update)


def _primary(arms: Sequence[str], servers: Collection[str]) -> Contrast | None:
    """The user's first server is what they came to test. Without one, the last of our own arms is."""
    arm = next(iter(servers), arms[-1])
    versus = NONE if NONE in arms else arms[0]
    return None if arm == versus else Contrast(arm=arm, versus=versus, metric="overall")


def _parts_of(series: Series) -> list[Path]:
    named = [series.folder / "requirements.txt", *(series.folder / prompt.id for prompt in series.prompts)]
    return [series.file, *filter(Path.exists, named)]


def _copy_series(series: Series, target: Path) -> None:
    target.mkdir()
    for part in _parts_of(series):
        if part.is_dir():
            lay_over(part, target / part.name)
        else:
            copy_file(part, target, "prompts.yaml" if part == series.file else part.name)


def _copy_repository(repo: Path, target: Path, series: Series) -> None:
    """Without the series and without runs, wherever in it they lie."""
    if not repo.is_dir():
        raise InputError(f"--repo {repo} is not a folder.")
    root = repo.resolve()
    if root == series.folder.resolve():
        raise InputError(
            f"{series.file} lies at the top of --repo, among the files that the agent gets. Move the series "
            "to a folder of its own."
        )
    names = list(_files_of(root))
    marked = {Path(name).parent for name in names if Path(name).name in ("lock", "seals.json")}
    left_out = {folder for folder in marked if _is_a_run(root / folder)}
    if series.folder.resolve().is_relative_to(root):
        left_out.add(series.folder.resolve().relative_to(root))
    names = [name for name in names if left_out.isdisjoint(Path(name).parents)]
    size = sum((root / name).lstat().st_size for name in names)
    if len(names) > MAX_FOLDER_ENTRIES // 2 or size > MAX_FOLDER_BYTES // 2:
        raise TooLarge(
            f"--repo {repo} is past the limit of {MAX_FOLDER_ENTRIES // 2:,} files and "
            f"{MAX_FOLDER_BYTES >> 21} MB."
        )
    target.mkdir()
    for name in names:
        if (root / name).is_symlink():
            make_way(target, name).symlink_to(os.readlink(root / name))
        else:
            copy_file(root / name, target, name)


def _is_a_run(folder: Path) -> bool:
    """The new run has no more than its lock so far."""
    held = set(os.listdir(folder))
    return held == {"lock"} or held >= {"seals.json", "objects"}


def _files_of(root: Path) -> Iterator[str]:
    """What git ignores stays behind: environments, builds and secrets."""
    ignored: set[Path] = set()
    if (root / ".git").exists():
        options = ["-c", "safe.directory=*", "-c", "core.fsmonitor=false"]
        listed = git(root, *options, "ls-files", "-z", "-o", "-i", "--exclude-standard", "--directory")
        if listed.returncode:
            raise InputError(f"git cannot list the files of {root}: {listed.stderr.strip()}")
        ignored = {Path(name) for name in listed.stdout.split("\0") if name}
    for name, _ in walk(root, NEVER_COPIED):
        is_folder = (root / name).is_dir() and not (root / name).is_symlink()
        if not is_folder and ignored.isdisjoint([Path(name), *Path(name).parents]):
            yield name

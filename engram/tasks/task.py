"""A task folder, loaded."""

import re
import stat
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import ValidationError

from engram.errors import InputError, explain
from engram.files import read_text, read_toml, walk
from engram.sandbox.protocol import Mount
from engram.tasks.cases import Case, find_cases
from engram.tasks.spec import NAME_PATTERN, Fact, Split, TaskSpec

REQUIREMENT = re.compile(r"^[ \t]*[-*] \*\*(R\d+\.\d+)\*\*", re.MULTILINE)


@dataclass(frozen=True)
class Stage:
    number: int
    name: str
    text: str
    facts: list[Fact]

    @property
    def stem(self) -> str:
        return f"{self.number}-{self.name}"

    @property
    def requirements(self) -> list[str]:
        return REQUIREMENT.findall(self.text)


def revealed_at(check_file: str) -> int:
    """A file in checks/ comes with the stage that its path names, and otherwise with the first."""
    named = re.search(r"stage_(\d+)", check_file)
    return int(named[1]) if named else 1


def check_task_id(id: str, path: Path) -> None:
    if not re.fullmatch(NAME_PATTERN, id):
        raise InputError(f"{path}: name a task's folder with up to 64 letters, digits, dots and dashes.")


class Task:
    def __init__(self, path: Path, id: str | None = None) -> None:
        self.path = path.resolve()
        self.id = id or self.path.name
        definition = path / "task.toml"
        if not definition.is_file():
            raise InputError(f"{path} is not a task: it has no task.toml. `engram tasks new` makes one.")
        check_task_id(self.id, path)
        try:
            self.spec = TaskSpec.model_validate(read_toml(definition))
        except ValidationError as error:
            raise InputError(f"{definition}: {explain(error)}. docs/tasks.md lists the keys.") from None
        self.stages = [self._stage(number, name) for number, name in enumerate(self.spec.stages, 1)]

    def _stage(self, number: int, name: str) -> Stage:
        path = self.path / "stages" / f"{number}-{name}.md"
        if not path.is_file():
            raise InputError(f"{path} is missing, and task.toml names it as stage {number}.")
        return Stage(
            number, name, read_text(path), [fact for fact in self.spec.facts if fact.stage == number]
        )

    @property
    def split(self) -> Split:
        return self.spec.split

    @property
    def requirements(self) -> list[str]:
        return [requirement for stage in self.stages for requirement in stage.requirements]

    @cached_property
    def hidden_cases(self) -> list[Case]:
        cases = find_cases(self.path / "hidden")
        if not cases:
            raise InputError(f"{self.path / 'hidden'} has no cases. Add a test_*.py with a test_ function.")
        return cases

    @cached_property
    def checks(self) -> list[Case]:
        return find_cases(self.path / "checks")

    def checks_up_to(self, stage: int) -> list[Case]:
        return [check for check in self.checks if revealed_at(check.file) <= stage]

    @property
    def has_reference(self) -> bool:
        return (self.path / "reference").is_dir()

    def toolchain(self) -> tuple[list[Mount], dict[str, str]]:
        """The mounts and the environment that the task's programs need."""
        folders = [self.path / Path(folder).expanduser() for folder in self.spec.toolchain]
        for folder in folders:
            if not folder.exists():
                raise InputError(f"{self.id} needs the toolchain {folder}, which this machine lacks.")
            if folder.resolve().is_relative_to(self.path):
                raise InputError(
                    f"{self.id}: the toolchain {folder} must be an absolute path outside the task."
                )
        path = [self.spec.env.get("PATH"), *(str(f / "bin") for f in folders if (f / "bin").is_dir())]
        env = {**self.spec.env, "PATH": ":".join(filter(None, path))}
        return [Mount(folder, str(folder)) for folder in folders], env

    def check_whole(self) -> None:
        """Raise now what would otherwise show only once tokens have been spent."""
        _ = self.hidden_cases, self.checks
        for name, status in walk(self.path):
            link = self.path / name
            part = self.path / Path(name).parts[0]
            if stat.S_ISLNK(status.st_mode) and (
                link.readlink().is_absolute() or not link.resolve().is_relative_to(part)
            ):
                raise InputError(f"{link} is a link that leads out of {part}. Put a copy in its place.")

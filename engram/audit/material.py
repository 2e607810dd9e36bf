"""What there is to protect in a task, and what it gives away."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from engram.audit.blocks import find_code
from engram.audit.documents import Document, Role, Unread, read_all, shown
from engram.audit.features import Hashes
from engram.audit.prints import starter_runs
from engram.files import read_text
from engram.tasks.task import Task
from engram.tasks.workspace import KIT

_FOLDERS: dict[Role, str] = {"reference": "reference", "hidden case": "hidden", "stage": "stages"}
EVERYTHING: tuple[Role, ...] = (*_FOLDERS, "private fact")


def _near(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def definition(task: Task) -> Document:
    """task.toml, which holds the private facts and the canary."""
    path = _near(task.path) / "task.toml"
    return Document(shown(path), read_text(path), task.id, "private fact")


def task_documents(task: Task, roles: Iterable[Role]) -> Iterator[Document | Unread]:
    for role in roles:
        if role == "private fact":
            yield definition(task)
        elif (folder := _near(task.path) / _FOLDERS[role]).is_dir():
            # An old database that a stage hands over, or a case's sample file, holds no solution.
            yield from (
                f for f in read_all(folder, task.id, role) if role == "reference" or isinstance(f, Document)
            )


def given_code(folders: Iterable[Path]) -> Hashes:
    """Runs of tokens that everyone is handed, and that so prove nothing."""
    files = (file for folder in folders for file in read_all(folder) if isinstance(file, Document))
    return starter_runs(find_code(part.path, part.text) for file in files for part in file.parts())


@cache
def _kit() -> Hashes:
    return given_code([KIT])


def starter_of(task: Task) -> Hashes:
    starter = task.path / "starter"
    return np.union1d(_kit(), given_code([starter] if starter.is_dir() else []))

"""Finding tasks by what a user types."""

import difflib
from pathlib import Path

from engram.errors import InputError
from engram.shipped_data import shipped
from engram.tasks.task import Task

SHIPPED_FOLDERS = {"learning": "tasks", "transfer": "transfer_tasks"}


def _task_folders(parent: Path) -> list[Path]:
    return sorted(definition.parent for definition in parent.glob("*/task.toml"))


def shipped_folders() -> dict[str, Path]:
    return {path.name: path for folder in SHIPPED_FOLDERS.values() for path in _task_folders(shipped(folder))}


def is_shipped(task: Task) -> bool:
    return task.path.parent in [shipped(folder).resolve() for folder in SHIPPED_FOLDERS.values()]


def _folders_for(word: str) -> list[Path]:
    known = shipped_folders()
    if word.lower() == "all":
        return list(known.values())
    if word.lower() in SHIPPED_FOLDERS:
        return _task_folders(shipped(SHIPPED_FOLDERS[word.lower()]))
    if word in known:
        return [known[word]]
    path = Path(word).expanduser()
    if path.is_dir():
        return [path] if (path / "task.toml").exists() else _task_folders(path) or [path]
    close = difflib.get_close_matches(word.lower(), [*known, *SHIPPED_FOLDERS], n=1)
    hint = f"Did you mean {close[0]}?" if close else "`engram tasks list` shows the shipped ones."
    raise InputError(f"There is no task or folder called {word!r}. {hint}")


def select(spec: str) -> list[Task]:
    """`learning`, `transfer`, `all`, ids, task folders or folders of tasks, with commas between."""
    words = [spec] if Path(spec).is_dir() else [word.strip() for word in spec.split(",")]
    tasks: dict[str, Task] = {}
    for folder in (folder for word in words if word for folder in _folders_for(word)):
        task = Task(folder)
        if tasks.setdefault(task.id, task).path != task.path:
            raise InputError(f"{task.path} and {tasks[task.id].path} are both called {task.id}. Rename one.")
    if not tasks:
        raise InputError(f"{spec!r} names no task. `engram tasks list` shows the shipped ones.")
    return list(tasks.values())


def select_one(spec: str) -> Task:
    tasks = select(spec)
    if len(tasks) > 1:
        raise InputError(f"{spec!r} names {len(tasks)} tasks. Name one.")
    return tasks[0]

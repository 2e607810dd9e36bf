"""Who the simulated user is. A persona sets the voice, and never what is asked for."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import StringConstraints, ValidationError

from engram.errors import InputError, explain
from engram.events import Record
from engram.files import read_toml
from engram.shipped_data import shipped
from engram.tasks.task import Task

Prose = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2_000)]


class Persona(Record):
    role: Prose  # completes "You are ..."
    background: Prose
    voice: Prose
    version: Literal[1] = 1


def load_persona(name_or_path: str, base: Path | None = None) -> Persona:
    """A shipped persona by its name, or a .toml file by its path from `base`."""
    given = name_or_path.strip()
    if given.lower().endswith(".toml"):
        path = (base or Path()) / given
    else:
        known = {file.stem: file for file in (shipped("simulated_users") / "personas").glob("*.toml")}
        if given.lower() not in known:
            raise InputError(
                f"There is no persona {given!r}. Use one of {', '.join(sorted(known))}, "
                "or the path of a .toml file."
            )
        path = known[given.lower()]
    try:
        return Persona.model_validate(read_toml(path))
    except ValidationError as error:
        raise InputError(
            f"{path}: {explain(error)}. A persona has a role, a background and a voice."
        ) from None


def persona_of(task: Task) -> Persona:
    """A run's copy of a task must be whole, so its persona is shipped or lies inside it."""
    persona, definition = task.spec.persona, task.path / "task.toml"
    if not (task.path / persona).resolve().is_relative_to(task.path) or Path(persona).is_absolute():
        raise InputError(f"{definition}: the persona {persona} must be inside the task's folder.")
    try:
        return load_persona(persona, task.path)
    except InputError as error:
        raise InputError(f"{definition}: {error}") from None

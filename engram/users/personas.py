"""Who the simulated user is. A persona sets the voice, and never what is asked for."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import StringConstraints, ValidationError

from engram.errors import InputError, explain
from engram.events import Record
from engram.files import read_toml
from engram.shipped_data import shipped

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

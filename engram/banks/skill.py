"""One SKILL.md, read as people really write them."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from engram.errors import InputError
from engram.files import read_text

SKILL_FILE = "SKILL.md"
MOST_NAME_CHARACTERS = 64
MOST_DESCRIPTION_CHARACTERS = 1024
MOST_FRONT_MATTER_CHARACTERS = 2**15
VALID_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"^([\w-]+)[ \t]*:(.*(?:\n(?:[ \t].*|(?=\n)))*)", re.MULTILINE)
_CUT_BY_A_COMMENT = re.compile(r"""[ \t]*[^\s"'>|#].* #\w""")
_SPECIFIED = {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}


@dataclass(frozen=True)
class SkillFile:
    name: str
    description: str
    folder: str  # relative to the bank
    body: str
    sources: list[str] = field(default_factory=list)  # the trajectories that it was distilled from
    warnings: list[str] = field(default_factory=list)  # where it departs from the format


def read_skill(path: Path, folder: str) -> SkillFile:
    text, warnings = read_text(path), []
    with path.open("rb") as file:
        if file.read(2) in (b"\xef\xbb", b"\xff\xfe", b"\xfe\xff"):
            warnings.append("it starts with a byte order mark, which hides it from some agents")
    if found := _FRONT_MATTER.match(text):
        if len(found[1]) > MOST_FRONT_MATTER_CHARACTERS:
            raise InputError(
                f"{path}: its front matter is past the limit of {MOST_FRONT_MATTER_CHARACTERS:,} characters."
            )
        fields, body = _fields(found[1], warnings), text[found.end() :]
    else:
        fields, body = {}, text
    folder_name = folder.rpartition("/")[2]
    name, description = _words(fields.get("name")), _words(fields.get("description"))
    if not name:
        name = folder_name
        warnings.append("it gives no name, so it takes its folder's")
    elif name != folder_name:
        warnings.append(f"its name, {name}, is not its folder's")
    if not VALID_NAME.fullmatch(name) or len(name) > MOST_NAME_CHARACTERS:
        warnings.append(f"a name should be at most {MOST_NAME_CHARACTERS} small letters, digits and hyphens")
    if not description:
        description = next((line for line in body.splitlines() if line.strip("#- \t")), "").strip("# \t")
        if not description:
            raise InputError(f"{path} has no description and no text. Write it, or remove it.")
        description = description[:MOST_DESCRIPTION_CHARACTERS]
        warnings.append("it gives no description, so its first line stands in")
    if len(description) > MOST_DESCRIPTION_CHARACTERS:
        warnings.append(f"its description is over {MOST_DESCRIPTION_CHARACTERS:,} characters")
    if _words(fields.pop("disable-model-invocation", None)).lower() == "true":
        warnings.append("disable-model-invocation hides it from agents that honour that field")
    if extra := sorted(fields.keys() - _SPECIFIED):
        warnings.append(f"the format has no field {' or '.join(extra)}")
    metadata = fields.get("metadata")
    sources = _words(metadata.get("sources")) if isinstance(metadata, dict) else ""
    return SkillFile(name, description, folder, body, sources.split(", ") if sources else [], warnings)


def _fields(front_matter: str, warnings: list[str]) -> dict[str, Any]:
    try:
        # The base loader keeps every value as text: a skill may be called `no` or `1.10`.
        fields = yaml.load(front_matter, yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        warnings.append("its front matter is not valid YAML (quote a value that holds `: `)")
        fields = {key: _unquoted(value) for key, value in _FIELD.findall(front_matter)}
    for key, value in _FIELD.findall(front_matter):
        if key.lower() == "description" and _CUT_BY_A_COMMENT.match(value):
            warnings.append("YAML takes ` #` in its description for a comment (quote it)")
            fields[key] = value
    return {key.lower(): value for key, value in fields.items()}


def _unquoted(value: str) -> str:
    value = re.sub(r"\A[>|][+-]?[ \t]*\n", "", value.strip())
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value


def _words(value: object) -> str:
    if isinstance(value, list):
        value = ", ".join(part for part in value if isinstance(part, str))
    return (
        " ".join(value.encode(errors="replace").decode().replace("\0", "").split())
        if isinstance(value, str)
        else ""
    )


def skill_text(name: str, description: str, body: str, sources: list[str] | None = None) -> str:
    fields: dict[str, object] = {"name": name, "description": description}
    if sources:
        fields["metadata"] = {"sources": ", ".join(sources)}
    front_matter = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=2**20)
    return f"---\n{front_matter}---\n\n{body.strip()}\n"

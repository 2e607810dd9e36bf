"""Which of the offered skills the agent opened. Listing a folder is not opening it."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from engram.events import Event, OfferedSkill, ToolCall
from engram.measures.shell import file_uses, resolve, shows_files

_READING_TOOL = re.compile(r"read|view|open|^cat$", re.IGNORECASE)
_SKILL_TOOLS = {"skill", "use_skill", "load_skill", "activate_skill", "open_skill", "read_skill"}
_COULD_NOT_READ = re.compile(
    r"^.*(?:no such file|is a directory|not a directory|permission denied|can.?t (?:open|read|cd)"
    r"|cannot open|not found).*$",
    re.IGNORECASE | re.MULTILINE,
)
_FRONT_MATTER_NAME = re.compile(r"""^name: *["']?([^"'\r\n]+)""", re.MULTILINE)


class Opening(NamedTuple):
    skill: str
    at: float
    step: int  # the agent's answered calls so far
    by: Literal["file tool", "skill tool", "shell"]


def opened_skills(events: Iterable[Event]) -> list[Opening]:
    """The first opening of each skill, in order."""
    first: dict[str, Opening] = {}
    watcher, step = SkillWatcher([]), 0
    for event in events:
        if event.type == "skills_offered":
            watcher = SkillWatcher(event.skills)
        elif event.type == "model_call":
            step += event.role == "agent" and event.error is None
        elif event.type == "tool_call":
            for skill in watcher.opened_by(event):
                first.setdefault(skill, Opening(skill, event.at, step, _means(event)))
    return list(first.values())


class SkillWatcher:
    """Takes a trajectory's tool calls in order, since a shell may keep its working folder."""

    def __init__(self, skills: list[OfferedSkill]) -> None:
        self._names = {skill.name for skill in skills}
        self._folders = [
            (skill.name, spelling.split("/"))
            for skill in skills
            for path in skill.paths
            for spelling in _spellings(path)
        ]
        # A command that holds none of these cannot name a skill's folder, and is not parsed.
        clues = {"SKILL", "skill"} | {part for _, parts in self._folders for part in parts[-2:] if part}
        self._clue = re.compile("|".join(map(re.escape, sorted(clues))))
        self._last_folder = "."

    def opened_by(self, call: ToolCall) -> list[str]:
        if not self._names:
            return []
        arguments = call.arguments if isinstance(call.arguments, dict) else {"": call.arguments}
        texts = {key: value for key, value in arguments.items() if isinstance(value, str)}
        if call.command is not None:
            return self._by_shell(call, call.command, texts.get("workdir") or texts.get("cwd") or ".")
        if call.failed:
            return []
        if _means(call) == "skill tool":
            asked = {text.lstrip("/").rpartition(":")[2] for text in texts.values()}
            return sorted({name for name, parts in self._folders if parts[-1] in asked} | asked & self._names)
        if _READING_TOOL.search(call.tool) or texts.get("command") == "view":
            return [skill for text in texts.values() for skill in self._holding(resolve(".", text))]
        return []

    def _by_shell(self, call: ToolCall, command: str, folder: str) -> list[str]:
        if not self._clue.search(command) and not self._clue.search(folder):
            return []
        uses, ended_in = file_uses(command, folder)
        errors = "\n".join(_COULD_NOT_READ.findall(call.output))
        shown = {name.strip() for name in _FRONT_MATTER_NAME.findall(call.output)} & self._names
        opened = sorted(shown) if shows_files(command) else []
        for use in uses:
            if re.search(rf"{re.escape(use.word.removeprefix('~'))}['\"’]?(:| for)", errors):
                continue
            if call.failed and ("cd: " in errors or not (use.runs or use.leads)):
                continue
            # Some shells start each command afresh, so only a SKILL.md is looked for in the last folder.
            carried = use.path.endswith("SKILL.md")
            opened += self._holding(resolve(self._last_folder, use.path) if carried else use.path)
        if not call.failed:
            self._last_folder = resolve(self._last_folder, ended_in)
        return list(dict.fromkeys(opened))

    def _holding(self, path: str) -> list[str]:
        """The skills with a file at this path or glob. Of nested skills, the innermost."""
        parts = path.split("/")
        matches = [
            (len(folder), name)
            for name, folder in self._folders
            if (len(parts) > len(folder) and all(map(_same_name, folder, parts)))
            or ("**" in parts and fnmatchcase("/".join([*folder, "SKILL.md"]), path))
        ]
        deepest = max((depth for depth, _ in matches), default=0)
        return [name for depth, name in matches if depth == deepest or "**" in parts]


def _same_name(name: str, pattern: str) -> bool:
    return name == pattern or (bool(name) and fnmatchcase(name, pattern))


def _means(call: ToolCall) -> Literal["file tool", "skill tool", "shell"]:
    if call.command is not None:
        return "shell"
    return "skill tool" if call.tool.lower() in _SKILL_TOOLS else "file tool"


def _spellings(path: str) -> set[str]:
    """Agents keep skills in a hidden folder of their home, which commands write as `~`."""
    path = resolve(".", path).removesuffix("/SKILL.md")
    _, hidden, rest = path.rpartition("/.")
    return {path, f"~/.{rest}"} if hidden else {path}

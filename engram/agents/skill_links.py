"""The bank's skills, linked into the folder of the home in which a program looks for its own."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from engram.agents.protocol import SKILLS, AgentContext
from engram.events import Notice
from engram.files import make_way
from engram.sandbox.protocol import HOME


def link_names(names: Iterable[str]) -> dict[str, str]:
    """A link for each skill's name: Claude Code lists a skill by its folder, and looks in none deeper."""
    links: dict[str, str] = {}
    for name in names:
        link = re.sub(r"[^\w-]+", "-", name)[:64]
        while link in links.values():
            link += "-"
        links[name] = link
    return links


def linked_paths(folder: str, names: Iterable[str]) -> dict[str, str]:
    return {name: f"{HOME}/{folder}/{link}" for name, link in link_names(names).items()}


def link_skills(context: AgentContext, folder: str) -> None:
    links = link_names(skill.name for skill in context.skills)
    for skill in context.skills:
        target = PurePosixPath(context.sandbox.inside(SKILLS), skill.folder)
        make_way(context.home, f"{folder}/{links[skill.name]}").symlink_to(target)


def note_other_skills(context: AgentContext, program: str, loaded: Iterable[str]) -> None:
    """Record whatever the program loaded that is not in the bank."""
    links = link_names(skill.name for skill in context.skills)
    if others := sorted(set(loaded) - {*links, *links.values()}):
        text = f"{program} loaded skills that are in no bank: {', '.join(others)}."
        context.emit(Notice(kind="other_skills", text=text))

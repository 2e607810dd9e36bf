"""A bank of the same shape and size as another, with no advice in it."""

import os
import random
import stat
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from engram.banks.bank import Bank
from engram.banks.skill import SKILL_FILE, skill_text

# Plausible, and no order to open it: an agent that read every placebo would flatter the real bank.
_OPENING = "Background notes on software work."
_SUBJECTS = (
    "Programs", "Projects", "Editors", "Programming languages", "Libraries", "Source files", "Terminals",
    "Manuals", "Computers", "Software teams", "Operating systems", "Keyboards",
)  # fmt: skip
_REMARKS = (
    "come in many sizes", "have changed over the years", "are found in many countries",
    "often have names", "differ from one another in some ways and are alike in others",
    "have been the subject of books", "are sometimes old and sometimes new",
    "are more common now than they once were", "mean different things to different people",
    "are now and then talked about at conferences", "each have a history of their own",
)  # fmt: skip
_WORDS = ("notes", "general", "work", "topics", "overview", "common", "matters", "remarks", "points", "misc")
_CODE_COMMENTS = {".py": "# ", ".sh": "# ", ".rb": "# ", ".js": "// ", ".ts": "// ", ".sql": "-- "}


def write_placebo(bank: Bank, target: Path, seed: int, avoid: Iterable[str] = ()) -> None:
    """`bank` is a run's copy. Each file has its twin, of as many bytes, under a name that says nothing."""
    chance = random.Random(f"placebo/{seed}")
    taken = {name.casefold() for name in (*bank.names, *avoid)}
    skills = {f"{skill.folder}/{SKILL_FILE}": skill for skill in bank.skills}
    twins = {".": target}
    target.mkdir(parents=True)
    for name in bank.entries:
        path = PurePosixPath(name)
        suffix = "" if stat.S_ISDIR(bank.entries[name].st_mode) else path.suffix
        twin = SKILL_FILE if name in skills else _name(len(path.name) - len(suffix), taken, chance) + suffix
        twins[name] = twins[str(path.parent)] / twin
        if stat.S_ISDIR(bank.entries[name].st_mode):
            twins[name].mkdir()
    for name, status in bank.entries.items():
        source, twin_path = bank.path / name, twins[name]
        if skill := skills.get(name):
            length = len(skill.description)
            description = _prose(length, chance, _OPENING, " ").rsplit(" ", 1)[0].ljust(length, ".")
            head = skill_text(twin_path.parent.name, description, "").removesuffix("\n")
            twin_path.write_text(head + _prose(source.stat().st_size - len(head), chance))
        elif stat.S_ISLNK(status.st_mode):
            leads_to = twins[source.resolve().relative_to(bank.path.resolve()).as_posix()]
            twin_path.symlink_to(os.path.relpath(leads_to, twin_path.parent))
        elif stat.S_ISREG(status.st_mode):
            comment = _CODE_COMMENTS.get(source.suffix, "# " if status.st_mode & stat.S_IXUSR else "")
            twin_path.write_text(_prose(status.st_size, chance, comment + "Notes.", "\n" + comment))
            twin_path.chmod(stat.S_IMODE(status.st_mode))


def _name(length: int, taken: set[str], chance: random.Random) -> str:
    words = "-".join(chance.choices(_WORDS, k=length // 4 + 1))
    name, number = words[:length].rstrip("-").ljust(length, "s"), 0
    while name in taken:
        number += 1
        name = words[: max(1, length - len(str(number)))] + str(number)
    taken.add(name)
    return name


def _prose(length: int, chance: random.Random, opening: str = "# Notes\n", gap: str = "\n") -> str:
    parts, size = [opening], len(opening)
    while size < length:
        parts.append(f"{gap}{chance.choice(_SUBJECTS)} {chance.choice(_REMARKS)}.")
        size += len(parts[-1])
    return "".join(parts)[: max(length, 0)]

"""A folder of skills: checking it, and making the copy that agents get."""

import os
import stat
from dataclasses import dataclass
from pathlib import Path

from engram.banks.skill import SKILL_FILE, SkillFile, read_skill
from engram.errors import InputError
from engram.files import TooLarge, copy_file, walk

MOST_BYTES = 2**25
MOST_ENTRIES = 5000
RECORD_FILE = ".engram-bank.json"
LEFT_OUT = frozenset({".git", ".DS_Store", "__MACOSX", "Thumbs.db", RECORD_FILE})


class EmptyBank(InputError):
    """A folder with no skill in it."""


@dataclass(frozen=True)
class Bank:
    path: Path
    skills: list[SkillFile]
    entries: dict[str, os.stat_result]  # files, folders and links, parents first

    @property
    def names(self) -> list[str]:
        return [skill.name for skill in self.skills]

    @property
    def files(self) -> dict[str, int]:
        """Sizes by path."""
        return {name: each.st_size for name, each in self.entries.items() if stat.S_ISREG(each.st_mode)}

    @property
    def warnings(self) -> list[str]:
        return [f"{s.folder}/{SKILL_FILE}: {'; '.join(s.warnings)}." for s in self.skills if s.warnings]

    @property
    def is_one_skill(self) -> bool:
        """The folder that was named is a skill's own."""
        return any(_is_skill_file(name) for name in self.entries if "/" not in name)

    def copy_to(self, target: Path) -> None:
        """The same bytes, laid out as every agent expects: each skill in a folder, links relative."""
        target.mkdir(parents=True, exist_ok=True)
        if self.is_one_skill:
            target = target / self.path.resolve().name
            target.mkdir()
        for name, status in self.entries.items():
            if stat.S_ISDIR(status.st_mode):
                (target / name).mkdir()
            elif stat.S_ISLNK(status.st_mode):
                leads_to = _usual(_link_target(self.path, name))
                (target / _usual(name)).symlink_to(os.path.relpath(target / leads_to, (target / name).parent))
            else:
                copy_file(self.path / name, target, _usual(name))


def load_bank(path: Path) -> Bank:
    if not path.is_dir():
        problem = "is a file" if path.exists() else "does not exist"
        raise InputError(f"The bank {path} {problem}. Name a folder that holds skills.")
    entries = _list(path)
    files = [name for name in entries if _is_skill_file(name) and (path / name).is_file()]
    if not files:
        raise EmptyBank(f"The bank {path} is empty: no folder in it has a {SKILL_FILE}.")
    is_one_skill = any("/" not in name for name in files)
    skills: dict[str, tuple[str, SkillFile]] = {}
    folders: dict[str, str] = {}
    for name in files:
        folder = Path(path.resolve().name if is_one_skill else "", name).parent.as_posix()
        if folders.setdefault(folder, name) != name:
            raise InputError(f"{path / folders[folder]} and {path / name} are in one folder. Keep one.")
        skill = read_skill(path / name, folder)
        first, _ = skills.setdefault(skill.name.casefold(), (name, skill))
        if first != name:
            raise InputError(
                f"Two skills are called {skill.name}: {path / first} and {path / name}. Rename one."
            )
    return Bank(path, [skill for _, skill in skills.values()], entries)


def _list(path: Path) -> dict[str, os.stat_result]:
    entries, size = {}, 0
    for name, status in walk(path, LEFT_OUT):
        entries[name] = status
        size += status.st_size if stat.S_ISREG(status.st_mode) else 0
        if len(entries) > MOST_ENTRIES:
            raise TooLarge(f"The bank {path} is past the limit of {MOST_ENTRIES:,} files and folders.")
        if size > MOST_BYTES:
            largest = max(entries, key=lambda name: entries[name].st_size)
            raise TooLarge(f"The bank {path} is past the limit of {MOST_BYTES >> 20} MB; see {largest}.")
        if name.encode(errors="replace").decode() != name:
            raise InputError(f"The bank {path} has a file whose name is not UTF-8: {name!a}. Rename it.")
    for name, status in entries.items():
        if stat.S_ISLNK(status.st_mode) and _link_target(path, name) not in entries:
            raise InputError(
                f"{path / name} is a link to {os.readlink(path / name)}, which is no file or folder inside "
                "the bank. Put a copy in its place, as `cp -rL` does."
            )
    return entries


def _link_target(root: Path, name: str) -> str:
    target = os.path.realpath(root / name)
    return os.path.relpath(target, root.resolve()) if not os.path.islink(target) else ""


def _is_skill_file(name: str) -> bool:
    return name.rpartition("/")[2].lower() == SKILL_FILE.lower()


def _usual(name: str) -> str:
    return name[: -len(SKILL_FILE)] + SKILL_FILE if _is_skill_file(name) else name

"""What a bank adds to the agent's prompt, and what is kept from the user."""

import re
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from engram.banks.bank import Bank
from engram.errors import InputError
from engram.files import read_text

POINTER = "You have skills. Before you start on a request, read each one that may apply, and follow it."
PRELOADED = "# Skills\n\nA skill is guidance for one kind of work. These are your skills, in full."
GAP = "[...]"

_A_PATH_OR_THE_WORD = r"(?<![^\s`'\"(\[])[^\s`'\"(\[]*?(?:/skills\b|\bSKILL\.md)[^\s`'\")\]]*|\bskills?\b"


def preloaded(bank: Bank, mounted_at: str) -> str:
    """Every text file in a skill's folder."""
    folders = tuple(f"{skill.folder}/" for skill in bank.skills)
    parts = [PRELOADED]
    for name in bank.entries:
        if name.startswith(folders) and (bank.path / name).is_file():
            try:
                text = read_text(bank.path / name, limit=(bank.path / name).stat().st_size)
            except InputError:
                continue
            if "\0" not in text:
                parts.append(f'<file path="{PurePosixPath(mounted_at, name)}">\n{text.strip()}\n</file>')
    return "\n\n".join(parts)


def hider(names: Iterable[str], task_text: str) -> Callable[[str], str]:
    """Takes the banks' names and paths out of a text. A word that the task itself uses must stay."""
    spellings = {re.sub(r"(?:\\[- ]|_)+", "[-_ ]", re.escape(name)) for name in names}
    words = [rf"(?<!\w){spelling}(?!\w)" for spelling in sorted(spellings, key=lambda s: (-len(s), s))]
    if not words:
        return str
    clue = re.compile("|".join([_A_PATH_OR_THE_WORD, *words]), re.IGNORECASE)
    known = {found.casefold() for found in clue.findall(task_text)}
    return lambda text: clue.sub(lambda found: found[0] if found[0].casefold() in known else GAP, text)

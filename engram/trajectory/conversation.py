"""What the user and the agent have said to each other."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from engram.users.protocol import Remark


class Conversation:
    """Kept in a file that only grows. `hide` takes out what would tell the user the arm."""

    def __init__(self, path: Path, hide: Callable[[str], str] = str) -> None:
        self.hide = hide
        self._path = path
        lines = path.read_bytes().splitlines() if path.exists() else []
        self._remarks = [Remark.model_validate_json(line) for line in lines]

    def add(self, speaker: Literal["user", "agent"], text: str) -> None:
        self._remarks.append(Remark(speaker=speaker, text=text.encode(errors="replace").decode()))
        with self._path.open("ab") as file:
            file.write(self._remarks[-1].model_dump_json().encode() + b"\n")

    @property
    def last(self) -> str:
        return self._remarks[-1].text

    def for_the_user(self) -> list[Remark]:
        return [Remark(speaker=remark.speaker, text=self.hide(remark.text)) for remark in self._remarks]

"""The lines of code that a finding rests on, and whether they still read the same."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from engram.errors import InputError

MAX_FILE_BYTES = 5_000_000
MAX_CITED_LINES = 400


class Citation(BaseModel):
    """Lines of a file in the repository."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    path: str = Field(description="Relative to the repository's root.", min_length=1, max_length=1000)
    start_line: int = Field(description="From 1.", ge=1)
    end_line: int | None = Field(default=None, description="Inclusive. Default: start_line.", ge=1)


class Evidence(BaseModel):
    """Cited lines as they read when the finding was made."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    path: str
    start_line: int
    lines: list[str]
    copies: int  # of these lines in the file, so that an untouched twin cannot hide a change


@dataclass(frozen=True)
class Standing:
    """Evidence as it stands today. Lines that only moved are intact."""

    place: str
    state: Literal["intact", "changed", "gone"]


class Repository:
    """Reads each file once: make a new one to see later edits."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._files: dict[str, list[str]] = {}

    def cite(self, citation: Citation) -> Evidence:
        path = self._relative(citation.path)
        lines = self._lines(path)
        start, end = citation.start_line, citation.end_line or citation.start_line
        if end < start or start > len(lines):
            raise InputError(f"{path} has lines 1 to {len(lines)}, so {start} to {end} cannot be cited.")
        cited = lines[start - 1 : end]
        if len(cited) > MAX_CITED_LINES:
            raise InputError(f"{path}: cite at most {MAX_CITED_LINES} lines, the ones that show the claim.")
        if not any(cited):
            raise InputError(f"{path}: lines {start} to {end} are blank. Cite the lines that show the claim.")
        return Evidence(path=path, start_line=start, lines=cited, copies=len(_starts(cited, lines)))

    def check(self, evidence: Evidence) -> Standing:
        try:
            starts = _starts(evidence.lines, self._lines(self._relative(evidence.path)))
        except InputError:
            return Standing(_place(evidence, evidence.start_line), "gone")
        if len(starts) < evidence.copies:
            return Standing(_place(evidence, evidence.start_line), "changed")
        return Standing(_place(evidence, min(starts, key=lambda at: abs(at - evidence.start_line))), "intact")

    def _relative(self, path: str) -> str:
        try:
            return (self.root / path).resolve().relative_to(self.root).as_posix()
        except (ValueError, RuntimeError, OSError):
            raise InputError(f"{path} is outside the repository. Give a path under {self.root}.") from None

    def _lines(self, path: str) -> list[str]:
        if path not in self._files:
            file = self.root / path
            try:
                if not file.is_file():
                    raise InputError(f"{path} is not a file under {self.root}.")
                if file.stat().st_size > MAX_FILE_BYTES:
                    raise InputError(f"{path} is over {MAX_FILE_BYTES:,} bytes, too large to cite.")
                text = file.read_text(encoding="utf-8-sig", errors="replace")
            except OSError as error:
                raise InputError(f"{path} cannot be read: {error.strerror}.") from None
            # Not splitlines(): editors and grep do not count a form feed as the end of a line.
            self._files[path] = [line.rstrip() for line in text.removesuffix("\n").split("\n")]
        return self._files[path]


def _starts(cited: list[str], lines: list[str]) -> list[int]:
    return [
        index + 1
        for index, line in enumerate(lines)
        if line == cited[0] and lines[index : index + len(cited)] == cited
    ]


def _place(evidence: Evidence, start: int) -> str:
    end = start + len(evidence.lines) - 1
    return f"{evidence.path}:{start}" + (f"-{end}" if end > start else "")

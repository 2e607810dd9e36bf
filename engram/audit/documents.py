"""Files as the audit reads them, and the ones that it cannot."""

import codecs
import hashlib
import os
import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from charset_normalizer import from_bytes

from engram.errors import InputError
from engram.files import MAX_DEPTH

MAX_FILE_BYTES = 2**23
PART_CHARACTERS = 2**18  # a longer text is read in parts, to bound memory
_PART_OVERLAP = 2**13
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_UNICODE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)

Role = Literal["file", "reference", "hidden case", "stage", "private fact", "canary"]


@dataclass(frozen=True)
class Document:
    path: str  # as shown; its suffix tells how to read it
    text: str
    task: str | None = None  # the task that it belongs to, or was written for
    role: Role = "file"
    doubt: str | None = None  # why the text may not be what the file says
    line: int = 1  # where a part starts

    def parts(self) -> Iterator["Document"]:
        start, line = 0, self.line
        while True:
            end = start + PART_CHARACTERS
            yield Document(self.path, self.text[start : end + _PART_OVERLAP], self.task, self.role, line=line)
            if end + _PART_OVERLAP >= len(self.text):
                return
            # A part starts at the left margin where it can, which is between functions.
            margin = re.compile(r"\n\n(?=\S)").search(self.text, end - _PART_OVERLAP, end)
            end = margin.end() if margin else self.text.rfind("\n", end - _PART_OVERLAP, end) + 1 or end
            start, line = end, line + self.text.count("\n", start, end)


@dataclass(frozen=True)
class Unread:
    """A file, or a part of one, that the audit could not read. It keeps the verdict from being a pass."""

    path: str
    reason: str
    key: str | None = None  # for a waiver; only what has content has one
    waived: str | None = None

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


def content_key(*contents: str | bytes) -> str:
    """The same in either order, and wherever the files are."""
    encoded = (part if isinstance(part, bytes) else part.encode(errors="replace") for part in contents)
    return hashlib.sha256(b"".join(sorted(hashlib.sha256(part).digest() for part in encoded))).hexdigest()[
        :20
    ]


def clean(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else _INVISIBLE.sub("", text).replace("\u00a0", " ")


def shown(path: Path | str) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")


def decode(path: str, raw: bytes, task: str | None = None, role: Role = "file") -> Document | Unread:
    doubt = None
    try:
        text = raw.decode() if b"\0" not in raw else None
    except UnicodeDecodeError:
        text = None
    if text is None:
        guess = from_bytes(raw).best()
        text = str(guess) if guess else raw.decode(errors="replace")
        if not (guess and raw.startswith(_UNICODE_MARKS)):
            doubt = "it is not UTF-8, so its encoding was guessed; save it as UTF-8"
    if len(_CONTROL.findall(text[:8192])) + text[:8192].count("\ufffd") > len(text[:8192]) / 20:
        return Unread(path, "it is not text", content_key(raw))
    if "\0" in text:
        text, doubt = text.replace("\0", ""), "it holds binary data"
    return Document(path, clean(text), task, role, doubt)


def too_large(path: str) -> Unread:
    return Unread(path, f"it is larger than the limit of {MAX_FILE_BYTES >> 20} MB")


def read_file(path: Path, task: str | None = None, role: Role = "file") -> Document | Unread:
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                return Unread(shown(path), "it is not a plain file")
            if status.st_size > MAX_FILE_BYTES:
                return too_large(shown(path))
            return decode(shown(path), file.read(), task, role)
    except OSError as error:
        return Unread(shown(path), f"it cannot be opened: {error.strerror}")


def list_files(root: Path) -> Iterator[Path | Unread]:
    """The files at or below `root`. Unlike `engram.files.walk`, it names everything that it leaves out."""
    if not os.path.lexists(root):
        raise InputError(f"{root} does not exist.")
    if not root.is_dir():
        yield root
        return
    pending = [(root, 0)]
    while pending:
        folder, depth = pending.pop()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            yield Unread(shown(folder), f"it cannot be listed: {error.strerror}")
            continue
        below = []
        for entry in entries:
            path = folder / entry.name
            if entry.is_symlink():
                if problem := _link_problem(path, root):
                    yield Unread(shown(path), problem)
            elif entry.is_file():
                yield path
            elif not entry.is_dir():
                yield Unread(shown(path), "it is not a plain file")
            elif entry.name == ".git":
                yield Unread(shown(path), "version history is not read; audit a copy without it")
            elif depth >= MAX_DEPTH:
                yield Unread(shown(path), f"it is more than {MAX_DEPTH} folders deep")
            elif entry.name != "__pycache__":
                below.append((path, depth + 1))
        pending += reversed(below)


def _link_problem(link: Path, root: Path) -> str | None:
    """None for a link to something that is read under its own name."""
    try:
        target = Path(os.path.realpath(link, strict=True))
    except OSError:
        return "it is a link that leads nowhere, or round in a loop"
    if not target.is_relative_to(root.resolve()):
        return "it is a link that leads out of the folder"
    if link.parent.resolve().is_relative_to(target):
        return "it is a link that leads round in a loop"
    return "it is a link to something that is not read" if "__pycache__" in target.parts else None


def read_all(root: Path, task: str | None = None, role: Role = "file") -> Iterator[Document | Unread]:
    for found in list_files(root):
        yield found if isinstance(found, Unread) else read_file(found, task, role)

"""Folders by content hash. Files are stored in chunks, so one that only grows costs what it gained."""

import hashlib
import json
import os
import stat
import zlib
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Literal, NamedTuple

from engram.errors import InputError
from engram.files import TooLarge, walk, write_atomically

CHUNK_BYTES = 2**18
MAX_FOLDER_BYTES = 2**29
MAX_FOLDER_ENTRIES = 100_000


class Entry(NamedTuple):
    name: str
    kind: Literal["folder", "file", "program", "link"]
    content: list[str]  # the hashes of a file's chunks, or a link's target


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _list_folder(
    root: Path, put: Callable[[bytes], str], skip: Collection[str], leave_out: Callable[[str], None] | None
) -> str:
    found = {}
    for name, status in walk(root, skip):
        found[name] = status
        if len(found) > MAX_FOLDER_ENTRIES:
            raise TooLarge(f"{root} holds more than the limit of {MAX_FOLDER_ENTRIES:,} files.")
    sizes = {name: status.st_size for name, status in found.items() if stat.S_ISREG(status.st_mode)}
    excess = sum(sizes.values()) - MAX_FOLDER_BYTES
    for name in sorted(sizes, key=lambda name: -sizes[name]):
        if excess <= 0:
            break
        if leave_out is None:
            raise TooLarge(f"{root} holds more than the limit of {MAX_FOLDER_BYTES >> 20} MB; see {name}.")
        leave_out(name)
        excess -= found.pop(name).st_size
    entries = []
    for name, status in found.items():
        if stat.S_ISDIR(status.st_mode):
            entries.append(Entry(name, "folder", []))
        elif stat.S_ISLNK(status.st_mode):
            entries.append(Entry(name, "link", [os.readlink(root / name)]))
        else:
            with open(os.open(root / name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
                chunks = [put(chunk) for chunk in iter(lambda: file.read(CHUNK_BYTES), b"")]
            entries.append(Entry(name, "program" if status.st_mode & stat.S_IXUSR else "file", chunks))
    return put(json.dumps(entries, separators=(",", ":")).encode())


def hash_folder(root: Path, skip: Collection[str] = ()) -> str:
    """The hash that storing the folder would give."""
    return _list_folder(root, digest, skip, None)


class Objects:
    def __init__(self, root: Path, *, durable: bool) -> None:
        self._root = root
        self._durable = durable

    def _path(self, hash: str) -> Path:
        return self._root / hash[:2] / hash[2:]

    def has(self, hash: str) -> bool:
        return self._path(hash).exists()

    def packed(self, hash: str) -> bytes:
        """An object as it is stored and as it travels."""
        try:
            return self._path(hash).read_bytes()
        except FileNotFoundError:
            raise InputError(
                f"{self._path(hash)} is missing. Restore the run's folder from a copy."
            ) from None

    def put_packed(self, hash: str, packed: bytes) -> None:
        if not self.has(hash):
            self._path(hash).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path(hash), packed, durable=self._durable)

    def put(self, content: bytes) -> str:
        hash = digest(content)
        if not self.has(hash):
            self.put_packed(hash, zlib.compress(content, 1))
        return hash

    def get(self, hash: str) -> bytes:
        try:
            content = zlib.decompress(self.packed(hash))
        except zlib.error:
            content = None
        if content is None or digest(content) != hash:
            raise InputError(f"{self._path(hash)} is damaged. Restore the run's folder from a copy.")
        return content

    def put_folder(
        self, root: Path, *, skip: Collection[str] = (), leave_out: Callable[[str], None] | None = None
    ) -> str:
        """Past the size limit, the largest files go to `leave_out`."""
        return _list_folder(root, self.put, skip, leave_out)

    def entries(self, folder: str) -> list[Entry]:
        return [Entry(*entry) for entry in json.loads(self.get(folder))]

    def chunks(self, folder: str) -> set[str]:
        return {hash for entry in self.entries(folder) if entry.kind != "link" for hash in entry.content}

    def restore(self, folder: str, target: Path, *, skip: Collection[str] = ()) -> None:
        """Into a folder that is new or empty."""
        target.mkdir(parents=True, exist_ok=True)
        made = {""}
        for name, kind, content in self.entries(folder):
            if not set(name.split("/")).isdisjoint(skip):
                continue
            parent, _, last = name.rpartition("/")
            if parent not in made or last in ("", ".", "..") or name.startswith("/"):
                raise InputError(f"{self._path(folder)} names a path outside its folder: {name!r}.")
            path = target / name
            if kind == "folder":
                path.mkdir()
                made.add(name)
            elif kind == "link":
                path.symlink_to(content[0])
            else:
                with path.open("xb") as file:
                    file.writelines(map(self.get, content))
                path.chmod(0o755 if kind == "program" else 0o644)

"""The vault: pieces named by their hash, the index, and a tray for each snapshot in the making.

A tray has a hard link to every piece that its owner has seen, so a prune cannot take one away, and no
lock on the vault is needed until the snapshot is published.
"""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import IO, Any, TypedDict
from zlib import crc32

from keeper import Declined
from keeper.disk import erase, holding, write_synced
from plumbing import data_dir

SMALLEST, USUAL, LARGEST = 16 << 10, 64 << 10, 256 << 10


class Node(TypedDict, total=False):
    kind: str  # file, folder or link
    mode: int
    time: int
    size: int
    pieces: list[str]
    target: str


Tree = dict[str, Node]
Record = dict[str, Any]


def cut(stream: IO[bytes]) -> Iterator[bytes]:
    """A line decides by its own bytes whether a piece ends with it, so cuts survive a shift."""
    piece = bytearray()
    while line := stream.readline(USUAL):
        piece += line
        if len(piece) >= LARGEST or (len(piece) >= SMALLEST and crc32(line) % USUAL < len(line)):
            yield bytes(piece)
            piece.clear()
    if piece:
        yield bytes(piece)


def pieces_of(tree: Tree) -> set[str]:
    return {digest for node in tree.values() for digest in node.get("pieces", [])}


class Vault:
    """Use one only while the lock is held: see `reading` and `changing`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        index = json.loads((root / "index").read_text()) if (root / "index").exists() else {}
        self.snapshots: dict[str, Record] = index.get("snapshots", {})
        self.counters: dict[str, int] = index.get("counters", {})
        self.adopted: dict[str, list[str]] = index.get("adopted", {})

    def write_index(self) -> None:
        index = {"snapshots": self.snapshots, "counters": self.counters, "adopted": self.adopted}
        write_synced(self.root / "index.next", json.dumps(index).encode())
        os.replace(self.root / "index.next", self.root / "index")

    def history(self, set_name: str | None = None) -> list[Record]:
        chosen = (record for record in self.snapshots.values() if set_name in (None, record["set"]))
        return sorted(chosen, key=lambda record: (record["set"], record["taken"], record["number"]))

    def lookup(self, name: str) -> Record:
        set_name, _, number = name.partition("@")
        for record in reversed(self.history(set_name)):
            if number in ("latest", str(record["number"])):
                return record
        raise Declined("no-snapshot")

    def piece(self, digest: str) -> bytes:
        with suppress(FileNotFoundError):
            content = (self.root / "pieces" / digest).read_bytes()
            if sha256(content).hexdigest() == digest:
                return content
        raise Declined("damaged")

    def tree(self, record: Record) -> Tree:
        return dict(json.loads(self.piece(record["tree"])))

    def prune(self) -> None:
        needed = {record["tree"] for record in self.history()}
        for record in self.history():
            needed |= pieces_of(self.tree(record))
        for path in self.root.glob("pieces/*"):
            if path.name not in needed:
                path.unlink()
        for folder in self.root.glob("tray-*"):
            with suppress(BlockingIOError, FileNotFoundError), holding(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
                erase(folder)


@contextmanager
def reading() -> Iterator[Vault]:
    with holding(data_dir(), fcntl.LOCK_SH):
        yield Vault(data_dir())


@contextmanager
def changing() -> Iterator[Vault]:
    with holding(data_dir()):
        vault = Vault(data_dir())
        yield vault
        vault.write_index()


class Tray:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.shared = folder.parent / "pieces"
        self.waiting: set[str] = set()

    def keep(self, content: bytes) -> str:
        digest = sha256(content).hexdigest()
        if digest not in self.waiting:
            self.waiting.add(digest)
            own = self.folder / digest
            if own.exists():  # renaming onto another link to the same file left this one in place
                return digest
            with suppress(FileNotFoundError):
                if (self.shared / digest).read_bytes() == content:
                    os.link(self.shared / digest, own)
                    return digest
            write_synced(own, content)
        return digest

    def file(self, stream: IO[bytes], mode: int, time: int) -> Node:
        node = Node(kind="file", mode=mode, time=time, size=0, pieces=[])
        for piece in cut(stream):
            node["pieces"].append(self.keep(piece))
            node["size"] += len(piece)
        return node

    def publish(self, vault: Vault, set_name: str, tree: Tree, taken: str) -> Record:
        listing = self.keep(json.dumps(tree, sort_keys=True).encode())
        self.shared.mkdir(exist_ok=True)
        for digest in (pieces_of(tree) | {listing}) & self.waiting:
            os.replace(self.folder / digest, self.shared / digest)
            self.waiting.remove(digest)
        number = vault.counters[set_name] = vault.counters.get(set_name, 0) + 1
        sizes = [node["size"] for node in tree.values() if node["kind"] == "file"]
        name = f"{set_name}@{number}"
        summary = {
            "snapshot": name,
            "taken": taken,
            "files": len(sizes),
            "bytes": sum(sizes),
            "pinned": False,
        }
        vault.snapshots[name] = summary | {"set": set_name, "number": number, "tree": listing}
        return summary


@contextmanager
def new_tray() -> Iterator[Tray]:
    folder = data_dir() / f"tray-{os.urandom(8).hex()}"
    with ExitStack() as stack:
        with holding(data_dir(), fcntl.LOCK_SH):  # or a prune could find it made and not yet locked
            folder.mkdir()
            stack.enter_context(holding(folder))
        stack.callback(erase, folder)
        yield Tray(folder)

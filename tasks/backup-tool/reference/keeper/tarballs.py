"""The old script's chains of full and incremental archives."""

import gzip
import os
import re
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from keeper.folders import within
from keeper.vault import Node, Tray, Tree

NAME = re.compile(r"(\d{8}|\d\d\.\d\d\.\d{4})-(\d{4})\.(full|incr)\.tar(\.gz)?", re.ASCII)


class Archive(NamedTuple):
    taken: str
    full: bool
    path: Path


def archives_in(folder: Path) -> Iterator[Archive]:
    for path in folder.iterdir():
        if (named := NAME.fullmatch(path.name)) and path.is_file():
            day = "".join(reversed(named[1].split(".")))
            with suppress(ValueError):
                taken = datetime.fromisoformat(f"{day}T{named[2]}")
                yield Archive(f"{taken.isoformat()}Z", named[3] == "full", path)


def tidy(path: str) -> str:
    """Empty for the top itself, and for a path that is not to be used."""
    parts = [part for part in path.split("/") if part not in ("", ".")]
    return "" if ".." in parts else "/".join(parts)


def unpack(tray: Tray, archive: Archive) -> tuple[list[str], list[tuple[str, Node]]]:
    """The paths that it deletes, and its members in order."""
    deleted: list[str] = []
    members: list[tuple[str, Node]] = []
    with tarfile.open(archive.path) as tar:
        for member in tar:
            path, mode, time = tidy(member.name), member.mode & 0o7777, int(member.mtime)
            if member.isreg() and (stream := tar.extractfile(member)):
                if path == ".deleted" and not archive.full:
                    deleted = [tidy(os.fsdecode(line.rstrip(b"\r\n"))) for line in stream]
                else:
                    members.append((path, tray.file(stream, mode, time)))
            elif member.isdir():
                members.append((path, Node(kind="folder", mode=mode, time=time)))
            elif member.issym():
                members.append((path, Node(kind="link", target=member.linkname)))
            elif member.islnk():
                original = tidy(member.linkname)
                members += [(path, node) for name, node in members if name and name == original][-1:]
        # tarfile takes a missing or torn header for the end.
        tar.fileobj.seek(tar.offset)
        if tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise EOFError
    return deleted, [(path, node) for path, node in members if path]


def remove(tree: Tree, top: str) -> None:
    if tree.pop(top, Node()).get("kind") == "folder":
        for path in [path for path in tree if within(path, top)]:
            del tree[path]


def overlay(base: Tree, deleted: list[str], members: list[tuple[str, Node]]) -> Tree:
    tree = dict(base)
    for path in deleted:
        remove(tree, path)
    for path, node in members:
        if node["kind"] != "folder":
            remove(tree, path)
        tree[path] = node
        while (path := path.rpartition("/")[0]) and tree.get(path, Node()).get("kind") != "folder":
            tree[path] = Node(kind="folder", mode=0o755, time=node.get("time", 0))
    return tree


def replay(tray: Tray, folder: Path) -> Iterator[tuple[Archive, Tree | str]]:
    """Each archive, oldest first, with its whole tree or the reason why it has none."""
    tree: Tree | None = None
    for archive in sorted(archives_in(folder)):
        base = {} if archive.full else tree
        try:
            contents = unpack(tray, archive)
        except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile):
            tree = None
            yield archive, "broken"
        else:
            tree = None if base is None else overlay(base, *contents)
            yield archive, "no-base" if tree is None else tree

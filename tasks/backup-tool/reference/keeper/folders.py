"""From real folders to trees, and back."""

import os
import stat
from pathlib import Path

from keeper import Declined
from keeper.disk import erase, holding
from keeper.vault import Node, Tray, Tree, Vault
from plumbing import data_dir


def capture(tray: Tray, top: Path) -> tuple[Tree, int]:
    """The tree, and how many special files were passed over."""
    tree: Tree = {}
    skipped = 0
    vault = data_dir().stat()
    unvisited = [] if os.path.samestat(top.stat(), vault) else [""]
    while unvisited:
        prefix = unvisited.pop()
        for name in os.listdir(top / prefix):
            path = top / prefix / name
            facts = path.lstat()
            mode, time = stat.S_IMODE(facts.st_mode), int(facts.st_mtime)
            if stat.S_ISLNK(facts.st_mode):
                tree[prefix + name] = Node(kind="link", target=os.readlink(path))
            elif stat.S_ISREG(facts.st_mode):
                with path.open("rb") as stream:
                    tree[prefix + name] = tray.file(stream, mode, time)
            elif not stat.S_ISDIR(facts.st_mode):
                skipped += 1
            elif not os.path.samestat(facts, vault):
                tree[prefix + name] = Node(kind="folder", mode=mode, time=time)
                unvisited.append(f"{prefix}{name}/")
    return tree, skipped


def within(path: str, top: str) -> bool:
    return f"{path}/".startswith(f"{top}/")


def branch(tree: Tree, wanted: str) -> Tree:
    if wanted not in tree:
        raise Declined("no-path")
    return {path: node for path, node in tree.items() if within(path, wanted) or within(wanted, path)}


def _build(vault: Vault, tree: Tree, top: Path) -> None:
    top.mkdir()
    for path, node in sorted(tree.items()):
        if node["kind"] == "folder":
            (top / path).mkdir()
        elif node["kind"] == "link":
            os.symlink(node["target"], top / path)
        else:
            with (top / path).open("xb") as file:
                file.writelines(map(vault.piece, node["pieces"]))
    # Last and inside out: filling a folder changes its time, and its mode may forbid filling it.
    for path in sorted(tree, reverse=True):
        if (node := tree[path])["kind"] != "link":
            os.utime(top / path, (node["time"], node["time"]))
            os.chmod(top / path, node["mode"])


def rebuild(vault: Vault, tree: Tree, target: Path) -> None:
    if not target.parent.is_dir():
        raise Declined("no-folder")
    with holding(target.parent):
        if os.path.lexists(target):
            raise Declined("exists")
        site = target.with_name(f".{target.name[:50]}.keeper-restoring")
        if site.exists():
            erase(site)
        try:
            _build(vault, tree, site)
        except Declined:
            erase(site)
            raise
        site.rename(target)

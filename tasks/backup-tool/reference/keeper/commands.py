"""The commands, and the shapes of their arguments."""

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from keeper import Declined, folders
from keeper.disk import holding
from keeper.vault import Record, Vault, changing, new_tray, pieces_of, reading
from plumbing import data_dir, now

TAKEN = "%Y-%m-%dT%H:%M:%SZ"


def existing_folder(name: str) -> Path:
    if not Path(name).is_dir():
        raise Declined("no-folder")
    return Path(name)


def save(set_name: str, folder: str) -> Record:
    with new_tray() as tray:
        tree, skipped = folders.capture(tray, existing_folder(folder))
        with changing() as vault:
            return tray.publish(vault, set_name, tree, now().strftime(TAKEN)) | {"skipped": skipped}


def drain(set_name: str, name: str, pipe: str) -> Record:
    if not Path(pipe).is_fifo():
        raise Declined("no-pipe")
    with new_tray() as tray, open(pipe, "rb") as stream:
        node = tray.file(stream, 0o600, 0)
        if not node["size"]:
            raise Declined("empty")
        ended = now()
        node["time"] = int(ended.timestamp())
        with changing() as vault:
            return tray.publish(vault, set_name, {name: node}, ended.strftime(TAKEN))


def adopt(set_name: str, folder: str) -> Record:
    from keeper.tarballs import replay  # tarfile is slow to import

    outcomes = {}
    with new_tray() as tray:
        backups = list(replay(tray, existing_folder(folder)))
        with changing() as vault:
            known = vault.adopted.setdefault(set_name, [])
            for archive, tree in backups:
                if archive.taken in known:
                    outcomes[archive.path.name] = "known"
                elif isinstance(tree, str):
                    outcomes[archive.path.name] = tree
                else:
                    tray.publish(vault, set_name, tree, archive.taken)
                    known.append(archive.taken)
                    outcomes[archive.path.name] = "adopted"
    return {"archives": outcomes}


def restore(snapshot: str, target: str, path: str | None = None) -> Record:
    with reading() as vault:
        record = vault.lookup(snapshot)
        tree = vault.tree(record)
        folders.rebuild(vault, tree if path is None else folders.branch(tree, path), Path(target))
    return {"snapshot": record["snapshot"]}


def listing(set_name: str | None = None) -> Record:
    shown = ("snapshot", "taken", "files", "bytes", "pinned")
    with reading() as vault:
        return {"snapshots": [{key: record[key] for key in shown} for record in vault.history(set_name)]}


def diff(*snapshots: str) -> Record:
    with reading() as vault:
        old, new = (vault.tree(vault.lookup(name)) for name in snapshots)
    changed = [path for path in old.keys() & new if {**old[path], "time": 0} != {**new[path], "time": 0}]
    return {
        "added": sorted(new.keys() - old),
        "removed": sorted(old.keys() - new),
        "changed": sorted(changed),
    }


def check() -> Record:
    damaged = []
    sound: set[str] = set()
    with reading() as vault:
        for record in vault.history():
            try:
                for digest in pieces_of(vault.tree(record)) - sound:
                    vault.piece(digest)
                    sound.add(digest)
            except Declined:
                damaged.append(record["snapshot"])
    return {"damaged": damaged}


def forget(snapshot: str) -> Record:
    with changing() as vault:
        record = vault.lookup(snapshot)
        if record["pinned"]:
            raise Declined("pinned")
        del vault.snapshots[record["snapshot"]]
    return {"snapshot": record["snapshot"]}


def set_pin(pinned: bool, snapshot: str) -> Record:
    with changing() as vault:
        record = vault.lookup(snapshot)
        record["pinned"] = pinned
    return {"snapshot": record["snapshot"]}


def thin(set_name: str, last: str, days: str) -> Record:
    with changing() as vault:
        history = vault.history(set_name)
        newest_by_day = list({record["taken"][:10]: record for record in history}.values())
        kept = history[::-1][: int(last)] + newest_by_day[::-1][: int(days)]
        forgotten = [record["snapshot"] for record in history if not (record["pinned"] or record in kept)]
        for name in forgotten:
            del vault.snapshots[name]
    return {"forgotten": forgotten}


def prune() -> Record:
    with holding(data_dir()):
        Vault(data_dir()).prune()
    return {}


# Arguments are matched joined by NUL, which none of them can hold.
SET = r"\0[a-z0-9-]{1,40}"
SNAPSHOT = rf"{SET}@(latest|[0-9]+)"
PATH = r"\0[^\0]+"
COMMANDS: dict[str, tuple[str, Callable[..., Record]]] = {
    "save": (SET + PATH, save),
    "drain": (rf"{SET}\0(?!\.\.?\0)[^\0/]+{PATH}", drain),
    "adopt": (SET + PATH, adopt),
    "restore": (f"{SNAPSHOT}({PATH}){{1,2}}", restore),
    "list": (f"({SET})?", listing),
    "diff": (SNAPSHOT * 2, diff),
    "check": ("", check),
    "forget": (SNAPSHOT, forget),
    "pin": (SNAPSHOT, partial(set_pin, True)),
    "unpin": (SNAPSHOT, partial(set_pin, False)),
    "thin": (rf"{SET}\x000*[1-9][0-9]*\0[0-9]+", thin),
    "prune": ("", prune),
}


def perform(words: list[str]) -> Record:
    for name, (shape, command) in COMMANDS.items():
        if words[:1] == [name] and re.fullmatch(name + shape, "\0".join(words)):
            return command(*words[1:])
    raise Declined("usage")


def run_chain(words: list[str]) -> int:
    joints = [-1, *(index for index, word in enumerate(words) if word == "+"), len(words)]
    code = 0
    while len(joints) > 1:
        try:
            answer = perform(words[joints.pop(0) + 1 : joints[0]])
        except Declined as reason:
            answer, code = {"error": str(reason)}, 1
        except OSError as failure:
            answer, code = {"error": "io", "detail": str(failure)}, 1
        print(json.dumps(answer), flush=True)
    return code

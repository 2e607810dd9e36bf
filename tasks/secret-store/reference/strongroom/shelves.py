"""Secrets and their versions. `names` maps every path ever used to the secret's current one."""

import json

from strongroom.forms import Form, Refused, covers, fits, insist
from strongroom.grants import Bearer
from strongroom.sealing import seal, unseal


class Shelves:
    def __init__(self, bearer: Bearer, key: bytes) -> None:
        self.db, self.bearer, self.key = bearer.db, bearer, key

    def locate(self, name: str) -> str | None:
        for (path,) in self.db.execute("SELECT path FROM names WHERE name = ?", (name,)):
            return str(path)
        return None

    def _reach(self, name: str, right: str) -> str:
        path = self.locate(name) or name
        self.bearer.needs(path, right)
        return path

    def shelve(self, path: str, version: int, value: str | None) -> None:
        box = None if value is None else seal(self.key, json.dumps(value).encode())
        self.db.execute("INSERT OR IGNORE INTO names VALUES (?, ?)", (path, path))
        self.db.execute("INSERT INTO versions VALUES (?, ?, ?)", (path, version, box))

    def put(self, items: list[Form]) -> list[int]:
        paths = [self._reach(item["path"], "write") for item in items]
        insist(len(set(paths)) == len(paths), "conflict")
        versions = []
        for path, item in zip(paths, items, strict=True):
            top = (
                self.db.execute("SELECT max(version) FROM versions WHERE path = ?", (path,)).fetchone()[0]
                or 0
            )
            insist(item.get("expect", top) == top, "conflict")
            self.shelve(path, top + 1, item["value"])
            versions.append(top + 1)
        return versions

    def get(self, name: str, version: int | None) -> Form:
        path = self._reach(name, "read")
        best = self.db.execute(
            "SELECT version, box FROM versions WHERE path = ? AND version = coalesce(?, version)"
            " ORDER BY box IS NULL, version DESC LIMIT 1",
            (path, version),
        ).fetchone()
        insist(best, "missing")
        insist(best["box"], "destroyed")
        plain = unseal(self.key, best["box"])
        if plain is None:
            raise Refused("sealed")
        return {"path": path, "version": best["version"], "value": json.loads(plain)}

    def destroy(self, name: str, version: int) -> None:
        target = (self._reach(name, "write"), version)
        wiped = self.db.execute("UPDATE versions SET box = NULL WHERE path = ? AND version = ?", target)
        insist(wiped.rowcount, "missing")

    def visible(self, folder: str) -> list[str]:
        live = self.db.execute("SELECT DISTINCT path FROM versions WHERE box NOT NULL ORDER BY path")
        return [path for (path,) in live if covers(folder, path) and self.bearer.has("read", path)]

    def move(self, source: str, target: str) -> int:
        self.bearer.needs(source, "read", "write")
        self.bearer.needs(target, "write")
        movers = [
            path for (path,) in self.db.execute("SELECT DISTINCT path FROM names") if covers(source, path)
        ]
        insist(movers, "missing")
        for old in movers:
            new = target + old.removeprefix(source)
            insist(fits("path", new) and self.locate(new) in (None, old), "conflict")
            self.db.execute("INSERT OR IGNORE INTO names VALUES (?, ?)", (new, new))
            self.db.execute("UPDATE names SET path = ? WHERE path = ?", (new, old))
            self.db.execute("UPDATE versions SET path = ? WHERE path = ?", (new, old))
        return len(movers)

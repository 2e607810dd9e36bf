"""Releases: what a caller sees of them at a serial, and how they are added and marked."""

import binascii
import hashlib
import json
from collections.abc import Iterator
from sqlite3 import Connection
from typing import Any, NamedTuple

from index.notation import FINAL, NAME, Problem, rank, requirements, spelled, typed
from index.tokens import Caller


class Release(NamedTuple):
    name: str
    version: str
    sha256: str
    requires: dict[str, str]
    yanked: str | None


def last_serial(db: Connection) -> int:
    return db.execute("SELECT max(serial) FROM event").fetchone()[0] or 0


class Shelf:
    def __init__(self, db: Connection, serial: int, hidden: frozenset[str] = frozenset()) -> None:
        self._db, self.serial, self.hidden = db, serial, hidden
        self._seen: dict[str, dict[str, Release]] = {}

    def names(self, after: str = "") -> Iterator[str]:
        found = self._db.execute(
            "SELECT DISTINCT name FROM event WHERE serial <= ? AND name > ? ORDER BY name",
            [self.serial, after],
        )
        return (name for (name,) in found.fetchall() if name not in self.hidden)

    def releases(self, name: str) -> dict[str, Release]:
        """By version, ascending."""
        if name not in self._seen and name not in self.hidden:
            events = self._db.execute(
                """SELECT version, sha256, requires, reason FROM event JOIN upload USING (name, version)
                WHERE name = ? AND serial <= ? ORDER BY event.rowid""",
                [name, self.serial],
            )
            newest = {v: Release(name, v, sha, json.loads(needs), reason) for v, sha, needs, reason in events}
            self._seen[name] = {version: newest[version] for version in sorted(newest, key=rank)}
        return self._seen.get(name, {})

    def release(self, name: str, version: str) -> Release:
        if version not in self.releases(name):
            raise Problem(404, "no such release")
        return self.releases(name)[version]

    def usable(self, name: str) -> list[str]:
        return [version for version, release in self.releases(name).items() if release.yanked is None]

    def latest(self, name: str) -> str | None:
        return max(
            self.usable(name), key=lambda version: (rank(version)[3] == FINAL, rank(version)), default=None
        )


def hidden_from(db: Connection, caller: Caller | None) -> frozenset[str]:
    private = [name for (name,) in db.execute("SELECT name FROM private")]
    return frozenset(
        n for n in private if not (caller and (caller.may("read", n) or caller.may("publish", n)))
    )


class Upload:
    def __init__(self, fields: dict[str, Any]) -> None:
        self.name = spelled(NAME, fields.get("name"))[0]
        self.version = typed(fields.get("version"), str)
        rank(self.version)
        self.requires = json.dumps(requirements(fields.get("requires", {})), sort_keys=True)
        try:
            self.archive = binascii.a2b_base64(typed(fields.get("archive"), str), strict_mode=True)
        except ValueError:
            raise Problem(400, "the archive is not base64") from None


class Change:
    """All that one request does to releases, under one serial."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._serial = last_serial(db) + 1

    def record(self, action: str, name: str, version: str, reason: str | None = None) -> None:
        self._db.execute(
            "INSERT INTO event VALUES (?,?,?,?,?)", [self._serial, action, name, version, reason]
        )

    def add(self, upload: Upload) -> bool:
        """False if it was there already."""
        key = upload.name, upload.version
        content = hashlib.sha256(upload.archive).hexdigest(), upload.requires
        ours = self._db.execute(
            "SELECT sha256, requires FROM upload WHERE (name, version) = (?,?)", key
        ).fetchone()
        if ours is None:
            self._db.execute("INSERT INTO upload VALUES (?,?,?,?,?)", [*key, *content, upload.archive])
            self.record("publish", *key)
        elif ours != content:
            raise Problem(409, f"{upload.name} {upload.version} is taken")
        return ours is None

    def outcome(self, name: str, version: str) -> Release:
        return Shelf(self._db, self._serial).release(name, version)

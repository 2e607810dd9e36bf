"""Every version of every document. A version is visible from revision `born` until just before `died`."""

import json
from pathlib import Path
from sqlite3 import connect
from typing import Any

from finder.documents import ApiError, Document

ALIVE = 2**62
TABLES = {
    "counter": "(revision, floor)",
    "versions": "(version INTEGER PRIMARY KEY, id TEXT, born, died, deleted, title, tags)",
    "contents": "(version INTEGER PRIMARY KEY, document)",
    "postings": "(key TEXT, version INTEGER, positions, PRIMARY KEY (key, version)) WITHOUT ROWID",
    "own_keys": "(version INTEGER, key TEXT, PRIMARY KEY (version, key)) WITHOUT ROWID",
    "thesauri": "(born INTEGER PRIMARY KEY, died, groups)",
    "holds": "(name TEXT PRIMARY KEY, revision)",
}
HELD = "EXISTS (SELECT * FROM holds WHERE born <= revision AND revision < died)"


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.sql = connect(folder / "index.db", check_same_thread=False)
        self.sql.executescript(
            "PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode=WAL; PRAGMA synchronous=1; BEGIN;"
            + "".join(f"CREATE TABLE IF NOT EXISTS {name} {columns};" for name, columns in TABLES.items())
            + "CREATE INDEX IF NOT EXISTS lifetimes ON versions (id, died);"
            "INSERT INTO counter SELECT 0, 0 WHERE NOT EXISTS (SELECT * FROM counter); COMMIT"
        )

    def column(self, statement: str, *values: object) -> list[Any]:
        return [row[0] for row in self.sql.execute(statement, values)]

    @property
    def revision(self) -> int:
        return int(self.column("SELECT revision FROM counter")[0])

    def advance(self) -> int:
        self.column("UPDATE counter SET revision = revision + 1")
        return self.revision

    def existing(self, revision: object) -> int:
        if type(revision) is int and revision in range(self.revision + 1):
            return revision
        raise ApiError

    def readable(self, given: object) -> int:
        revision = self.existing(given)
        if not self.column(
            "SELECT 1 FROM counter WHERE floor <= ?1 OR ?1 IN (SELECT revision FROM holds)", revision
        ):
            raise ApiError(410, "trimmed")
        return revision

    def version_of(self, key: str, revision: int) -> list[int]:
        """One or none."""
        return self.column(
            "SELECT version FROM versions WHERE id = ?1 AND died > ?2 AND born <= ?2", key, revision
        )

    def content(self, version: int) -> Document:
        return Document(
            *json.loads(self.column("SELECT document FROM contents WHERE version = ?", version)[0])
        )

    def retire(self, key: str, revision: int, deleted: bool) -> None:
        self.column(
            "UPDATE versions SET died = ?, deleted = ? WHERE id = ? AND died = ?",
            revision,
            deleted,
            key,
            ALIVE,
        )

    def store(self, key: str, document: Document, revision: int) -> None:
        self.retire(key, revision, deleted=False)
        row = (key, revision, ALIVE, json.dumps(document.title), " ".join(document.tags))
        version = self.sql.execute("INSERT INTO versions VALUES (NULL, ?, ?, ?, 0, ?, ?)", row).lastrowid
        self.column("INSERT INTO contents VALUES (?, ?)", version, json.dumps(document))
        postings = [(word, version, " ".join(map(str, places))) for word, places in document.keys().items()]
        self.sql.executemany("INSERT INTO postings VALUES (?, ?, ?)", postings)
        self.sql.executemany(
            "INSERT INTO own_keys (key, version) VALUES (?, ?)", [row[:2] for row in postings]
        )

    def erase(self, condition: str, *values: object) -> None:
        for version in self.column(f"SELECT version FROM versions WHERE {condition}", *values):
            self.column(
                "DELETE FROM postings WHERE version = ?1"
                " AND key IN (SELECT key FROM own_keys WHERE version = ?1)",
                version,
            )
            for table in ("own_keys", "contents", "versions"):
                self.column(f"DELETE FROM {table} WHERE version = ?", version)

    def trim(self, before: int) -> None:
        self.column("UPDATE counter SET floor = max(floor, ?)", before)
        unreadable = f"died <= (SELECT floor FROM counter) AND NOT {HELD}"
        # A deletion at the floor itself is still a change to list, and its row is the only record of it.
        self.erase(f"{unreadable} AND NOT (deleted AND died = (SELECT floor FROM counter))")
        self.column(f"DELETE FROM thesauri WHERE {unreadable}")

    def purge(self, key: str) -> None:
        held = self.column(f"SELECT {HELD} FROM versions WHERE id = ?", key)
        if not held:
            raise ApiError(404, "missing")
        if any(held):
            raise ApiError(409, "held")
        self.erase("id = ?", key)

    def synonyms(self, revision: int) -> list[list[str]]:
        lists = self.column(
            "SELECT groups FROM thesauri WHERE born <= ? ORDER BY born DESC LIMIT 1", revision
        )
        return list(json.loads(lists[0])) if lists else []

    def set_synonyms(self, groups: list[list[str]], revision: int) -> None:
        self.column("UPDATE thesauri SET died = ? WHERE died = ?", revision, ALIVE)
        self.column("INSERT INTO thesauri VALUES (?, ?, ?)", revision, ALIVE, json.dumps(groups))

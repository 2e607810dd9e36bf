# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""What a laptop keeps: who it is, what it has yet to send, and its receipts."""

import contextlib
import fcntl
import json
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from examhall.bodies import UPLOAD_LIMIT, Note
from examhall.refusals import Conflict, Unknown

POCKETS = (
    "CREATE TABLE self (name, secret, next_secret, boot_word, boot, last_tick)",
    "CREATE TABLE outbox (serial INTEGER PRIMARY KEY AUTOINCREMENT, event)",
    "CREATE TABLE receipts (digest PRIMARY KEY, receipt)",
)


class Identity(NamedTuple):
    name: str
    secret: str
    next_secret: str | None  # the hall may or may not have changed to it


class Satchel:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._store = sqlite3.connect(folder / "desk.sqlite", timeout=120, isolation_level=None)

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        self._store.execute("BEGIN IMMEDIATE")
        with self._store:
            yield

    @contextlib.contextmanager
    def on_the_line(self) -> Iterator[None]:
        """One command talks to the hall at a time, so none signs with a secret that another is changing."""
        descriptor = os.open(self._folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)

    def _is_set_up(self) -> bool:
        return bool(self._store.execute("SELECT name FROM sqlite_master").fetchall())

    def set_up(self, name: str, secret: str) -> None:
        with self._alone():
            if self._is_set_up():
                raise Conflict("this desk is set up already")
            for pocket in POCKETS:
                self._store.execute(pocket)
            self._store.execute("INSERT INTO self VALUES (?, ?, NULL, NULL, 0, -1)", (name, secret))

    def identity(self) -> Identity:
        if not self._is_set_up():
            raise Unknown("this desk is not set up")
        return Identity(*self._store.execute("SELECT name, secret, next_secret FROM self").fetchall()[0])

    def record(self, notes: list[Note], uptime: Path) -> None:
        with self._alone():
            word, elapsed = uptime.read_text().split()
            [(known_word, boot, last)] = self._store.execute("SELECT boot_word, boot, last_tick FROM self")
            if word != known_word:
                boot, last = boot + 1, -1
            for tick, note in enumerate(notes, max(int(elapsed), last + 1)):
                event = {"boot": boot, "tick": tick} | {kind: it for kind, it in note.items() if it}
                self._store.execute("INSERT INTO outbox (event) VALUES (?)", (json.dumps(event),))
                last = tick
            self._store.execute("UPDATE self SET boot_word = ?, boot = ?, last_tick = ?", (word, boot, last))

    def next_upload(self) -> list[tuple[int, str]]:
        return self._store.execute("SELECT * FROM outbox ORDER BY serial LIMIT ?", (UPLOAD_LIMIT,)).fetchall()

    def confirm(self, last_serial: int, digest: str, receipt: object) -> None:
        with self._alone():
            self._store.execute("DELETE FROM outbox WHERE serial <= ?", (last_serial,))
            if receipt is not None:
                self._store.execute("REPLACE INTO receipts VALUES (?, ?)", (digest, json.dumps(receipt)))

    def intend_secret(self, secret: str) -> None:
        self._store.execute("UPDATE self SET next_secret = ?", (secret,))

    def adopt_next_secret(self) -> None:
        self._store.execute("UPDATE self SET secret = next_secret, next_secret = NULL")

    def status(self) -> dict[str, Any]:
        with self._alone():
            [(waiting,)] = self._store.execute("SELECT count(*) FROM outbox")
            receipts = [json.loads(text) for (text,) in self._store.execute("SELECT receipt FROM receipts")]
        return {"waiting": waiting, "receipts": receipts}

# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""One run's session with the registry, and its right to touch our record of what the registry has."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from plumbing import call_http, peer_address
from quota.forms import Json
from quota.store import Store


class SessionLost(Exception):
    """We cannot go on in this session."""


class NoEnquiries(Exception):
    """The registry does not offer enquiries yet."""


def ask(path: str, body: Json) -> tuple[int, Json]:
    try:
        answer = call_http(peer_address("registry"), "POST", path, body, timeout=300)
        if answer.status in (200, 423):
            return answer.status, answer.json()
    except (OSError, ValueError) as error:
        raise SessionLost from error
    raise NoEnquiries if (path, answer.status) == ("/enquiries", 404) else SessionLost


class Session:
    """No run files before its session is on record. So the newest on record knows of every new line."""

    def __init__(self, store: Store) -> None:
        self._store = store
        _, answer = ask("/sessions", {})
        self.number: int = answer["session"]
        self.count: int = answer["count"]

    @contextmanager
    def record(self) -> Iterator[sqlite3.Connection]:
        """A transaction, unless this run was overtaken and its news may be stale."""
        with self._store.transaction() as db:
            (newest,) = db.execute("SELECT session FROM login").fetchone()
            if newest is not None and newest > self.number:
                raise SessionLost
            db.execute("UPDATE login SET session = ?", (self.number,))
            yield db

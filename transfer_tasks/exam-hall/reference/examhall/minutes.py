# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""The journal: one row for each write that succeeded, from which a restart rebuilds the hall."""

import json
import os
import sqlite3
import sys
from pathlib import Path
from typing import Any, NamedTuple

from examhall import exam_deeds, fleet_deeds, staff_deeds
from examhall.deeds import DEEDS, Occasion
from examhall.hall import Hall
from examhall.refusals import Conflict, Refused

DEED_MODULES = exam_deeds, fleet_deeds, staff_deeds  # importing them fills DEEDS
Reply = dict[str, Any]


class Minute(NamedTuple):
    path: str  # the pattern
    subject: str
    person: str
    now: int
    digest: str
    key: str | None
    body: Any

    @property
    def request(self) -> tuple[str, str, str]:
        return self.path, self.subject, self.digest


class Minutes:
    def __init__(self, file: Path) -> None:
        self.hall = Hall()
        self._replies: dict[tuple[str, str | None], tuple[tuple[str, str, str], Reply]] = {}
        self._book = sqlite3.connect(file, isolation_level=None, check_same_thread=False)
        self._book.execute("PRAGMA journal_mode = WAL")
        self._book.execute("PRAGMA synchronous = NORMAL")  # enough to outlive a kill
        self._book.execute("CREATE TABLE IF NOT EXISTS minutes (revision INTEGER PRIMARY KEY, minute TEXT)")
        for (text,) in self._book.execute("SELECT minute FROM minutes ORDER BY revision"):
            self._enact(Minute(*json.loads(text)))

    def owners_tokens(self, present: str | None) -> set[str]:
        """The digests of all that the owner has had, this one included."""
        self._book.execute("CREATE TABLE IF NOT EXISTS owners_tokens (digest TEXT PRIMARY KEY)")
        if present:
            self._book.execute("INSERT OR IGNORE INTO owners_tokens VALUES (?)", (present,))
        return {token for (token,) in self._book.execute("SELECT digest FROM owners_tokens")}

    def earlier_reply(self, minute: Minute) -> Reply | None:
        if (minute.person, minute.key) not in self._replies:
            return None
        request, reply = self._replies[minute.person, minute.key]
        if request != minute.request:
            raise Conflict("the key was used for something else")
        return reply

    def carry_out(self, minute: Minute) -> Reply:
        try:
            reply = self._enact(minute)
            self._book.execute("INSERT INTO minutes VALUES (?, ?)", (reply["revision"], json.dumps(minute)))
        except Refused:
            raise
        except Exception:
            # Memory may now be ahead of the disk. Only a restart makes it safe to answer again.
            sys.excepthook(*sys.exc_info())
            os._exit(1)
        return reply

    def _enact(self, minute: Minute) -> Reply:
        person = self.hall.staff.people[minute.person]
        occasion = Occasion(self.hall, person, minute.now, minute.subject, minute.digest)
        reply = DEEDS[minute.path].perform(occasion, minute.body) or {}
        self.hall.settle(minute.now)
        reply["revision"] = self.hall.revision
        if minute.key is not None:
            self._replies[minute.person, minute.key] = minute.request, reply
        return reply

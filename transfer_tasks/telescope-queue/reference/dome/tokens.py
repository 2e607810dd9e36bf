# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Tokens that their holders narrow by themselves: a path of caveats, and a seal chained along it."""

import hmac
import os
import re
import sqlite3
from collections.abc import Iterable

from dome.fields import NAME, Refused, insist, instant, shaped

NAMES = rf"{NAME}(,{NAME})*"
CAVEAT = rf"(may={NAMES}|on={NAMES}|for={NAME}|budget=\d{{1,9}}|before=[0-9TZ:+-]+)"
PATH = rf"{NAME}(/{CAVEAT}){{0,16}}"


def lineage(path: str) -> list[str]:
    """Every path that this one was narrowed from, and itself."""
    parts = path.split("/")
    return ["/".join(parts[:length]) for length in range(1, len(parts) + 1)]


def covers(holder: str | None, path: str | None) -> bool:
    """None is the operator, who covers everything and whom no token covers."""
    return holder is None or (path is not None and holder in lineage(path))


def caveats(path: str | None, kind: str) -> list[str]:
    parts = (part.partition("=") for part in (path or "").split("/")[1:])
    return [value for name, _, value in parts if name == kind]


def permit_instruments(path: str | None, instruments: Iterable[str]) -> None:
    insist(all(set(instruments) <= set(names.split(",")) for names in caveats(path, "on")), "denied")


def budgets(path: str | None) -> dict[str, int]:
    found = (re.search(r"/budget=(\d+)$", ancestor) for ancestor in lineage(path or ""))
    return {match.string: int(match[1]) for match in found if match}


class Keyring:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def _seal(self, programme: str) -> str | None:
        row = self._database.execute("SELECT seal FROM programmes WHERE id = ?", (programme,)).fetchone()
        return row[0] if row else None

    def enrol(self, programme: str) -> str:
        seal = self._seal(programme)
        return f"{programme}~{seal}" if seal else self._mint(programme)

    def rotate(self, programme: str) -> str:
        insist(self._seal(programme), "unknown")
        return self._mint(programme)

    def _mint(self, programme: str) -> str:
        seal = os.urandom(32).hex()
        self._database.execute("REPLACE INTO programmes VALUES (?, ?)", (programme, seal))
        return f"{programme}~{seal}"

    def admit(self, token: object, op: str, now: int) -> str:
        """The path of a token that is good for this operation now."""
        try:
            path, _, shown = shaped(token, rf"{PATH}~[0-9a-f]{{64}}").partition("~")
            deadlines = [instant(text) for text in caveats(path, "before")]
        except Refused:
            raise Refused("denied") from None
        programme, *narrowings = path.split("/")
        seal = self._seal(programme)
        if seal is None:
            raise Refused("denied")
        for caveat in narrowings:
            seal = hmac.new(seal.encode(), caveat.encode(), "sha256").hexdigest()
        insist(hmac.compare_digest(seal, shown), "denied")
        insist(all(now < deadline for deadline in deadlines), "denied")
        insist(all(op in ops.split(",") for ops in caveats(path, "may")), "denied")
        insist(self.revoked_since(path) is None, "denied")
        return path

    def revoked_since(self, path: str | None) -> int | None:
        """The second of the first revocation that covers it."""
        query = "SELECT since FROM revoked WHERE path = ?"
        rows = (row for line in lineage(path or "") for row in self._database.execute(query, (line,)))
        return min((since for (since,) in rows), default=None)

    def revoke(self, path: str, now: int) -> None:
        insist(self._seal(path.partition("/")[0]), "unknown")
        self._database.execute("INSERT OR IGNORE INTO revoked VALUES (?, ?)", (path, now))

    def _spent(self, path: str) -> int:
        row = self._database.execute("SELECT exposures FROM spent WHERE path = ?", (path,)).fetchone()
        return row[0] if row else 0

    def left(self, path: str | None) -> int | None:
        return min((limit - self._spent(line) for line, limit in budgets(path).items()), default=None)

    def afford(self, path: str | None, more: int) -> None:
        left = self.left(path)
        insist(left is None or more <= left, "budget")

    def charge(self, path: str | None, change: int) -> None:
        for line in budgets(path) if change else ():
            self._database.execute("REPLACE INTO spent VALUES (?, ?)", (line, self._spent(line) + change))

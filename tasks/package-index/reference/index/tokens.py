"""The tree of tokens. Only seeds and fingerprints are stored; a secret takes the root token to work out."""

import hashlib
import hmac
import json
import os
from sqlite3 import Connection
from typing import Any, NamedTuple

from index.notation import NAME, Problem, spelled, typed
from plumbing import now

ROOT = "root"
Grants = dict[str, list[str]]


class Token(NamedTuple):
    id: str
    grants: Grants
    expires: int | None
    revoked: bool


def secret_from(seed: str) -> str:
    return hmac.new(os.environ["ROOT_TOKEN"].encode(), seed.encode(), "sha256").hexdigest()


def _fingerprint(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()


def lineage(db: Connection, id: str) -> list[Token]:
    """The token and its ancestors, short of the root."""
    line = []
    while row := db.execute(
        "SELECT parent, grants, expires, revoked FROM token WHERE id = ?", [id]
    ).fetchone():
        line.append(Token(id, json.loads(row[1]), row[2], row[3]))
        id = row[0]
    return line


def _covers(held: str, wanted: str) -> bool:
    return held == wanted or (held.endswith("*") and wanted.startswith(held[:-1]))


class Caller:
    def __init__(self, db: Connection, authorization: str) -> None:
        scheme, _, secret = authorization.partition(" ")
        mark, moment = _fingerprint(secret), now().timestamp()
        self._db, self.id, self.replaced = db, ROOT, False
        if mark != _fingerprint(os.environ["ROOT_TOKEN"]):
            holder = """SELECT id, current != :mark FROM token
                WHERE current = :mark OR former = :mark AND grace > :now"""
            self.id, self.replaced = db.execute(holder, {"mark": mark, "now": moment}).fetchone() or (
                "",
                False,
            )
        self._line = lineage(db, self.id)
        self._end = min(
            (token.expires for token in self._line if token.expires is not None), default=float("inf")
        )
        if (
            scheme.lower() != "bearer"
            or not self.id
            or moment >= self._end
            or any(t.revoked for t in self._line)
        ):
            raise Problem(401, "that secret does not work")

    def may(self, action: str, wanted: str) -> bool:
        return all(
            any(_covers(held, wanted) for held in token.grants.get(action, ())) for token in self._line
        )

    def needs(self, action: str, wanted: str) -> None:
        if not self.may(action, wanted):
            raise Problem(403, f"no {action} grant for {wanted}")

    def _passing_on(self, grants: Any) -> str:
        asked = []
        for action, patterns in typed(grants, dict).items():
            spelled("publish|yank|read", action)
            asked += [
                (action, spelled(rf"\*|{NAME}(\.\*)?", pattern)[0]) for pattern in typed(patterns, list)
            ]
        for action, pattern in asked:
            self.needs(action, pattern)
        return json.dumps(grants)

    def _find(self, id: str) -> None:
        line = lineage(self._db, id)
        if not line or self.id not in [ROOT, *(token.id for token in line)]:
            raise Problem(404, "no such token")

    def mint(self, grants: Any, expires: Any) -> dict[str, str]:
        if expires is not None and abs(typed(expires, int)) >= 2**63:
            raise Problem(400, "expires is out of range")
        stored = self._passing_on(grants)
        if expires is not None and expires > self._end:
            raise Problem(403, "a token cannot outlive its parent")
        id = os.urandom(8).hex()
        self._db.execute(
            "INSERT INTO token (id, parent, grants, expires) VALUES (?,?,?,?)", [id, self.id, stored, expires]
        )
        return self.rotate(id, 0)

    def rotate(self, id: str, grace: Any) -> dict[str, str]:
        if typed(grace, int) < 0:
            raise Problem(400, "grace is negative")
        self._find(id)
        seed = os.urandom(16).hex()
        self._db.execute(
            "UPDATE token SET former = current, current = ?, grace = ? WHERE id = ?",
            [_fingerprint(secret_from(seed)), now().timestamp() + grace, id],
        )
        return {"id": id, "seed": seed}

    def regrant(self, id: str, grants: Any) -> None:
        self._find(id)
        if id == self.id:
            raise Problem(403, "a token cannot change its own grants")
        self._db.execute("UPDATE token SET grants = ? WHERE id = ?", [self._passing_on(grants), id])

    def revoke(self, id: str) -> None:
        self._find(id)
        self._db.execute("UPDATE token SET revoked = TRUE WHERE id = ?", [id])

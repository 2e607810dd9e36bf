"""What every request goes through: a transaction, the caller's token, and the memory of keys."""

import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from index.notation import Problem, typed
from index.tokens import Caller, secret_from
from plumbing import Request, Response, Router

DEFINITIONS = [
    "upload (name, version, sha256, requires, archive, PRIMARY KEY (name, version))",
    "event (serial INTEGER, action, name, version, reason, UNIQUE (name, version, serial, action))",
    "token (id PRIMARY KEY, parent, grants, expires, revoked, current UNIQUE, former UNIQUE, grace)",
    "receipt (token, key, request, status, body, PRIMARY KEY (token, key))",
    "private (name PRIMARY KEY)",
]


class Visit(Request):
    def __init__(self, request: Request, db: sqlite3.Connection) -> None:
        super().__init__(request.method, request.target, request.headers, request.body)
        self.db = db
        self.bearer = Caller(db, self.headers["authorization"]) if "authorization" in self.headers else None

    @property
    def caller(self) -> Caller:
        if self.bearer is None:
            raise Problem(401, "writes need a token")
        return self.bearer

    def fields(self) -> dict[str, Any]:
        try:
            return typed(self.json(), dict)
        except (ValueError, RecursionError):
            raise Problem(400, "the body is not JSON") from None

    def digest(self) -> str:
        try:
            body = json.dumps(self.json(), sort_keys=True).encode()
        except (ValueError, RecursionError):
            body = self.body
        return hashlib.sha256(f"{self.method} {self.path} ".encode() + body).hexdigest()


class Gatehouse:
    def __init__(self, path: Path, routes: Router) -> None:
        self._path, self._routes = path, routes
        # Held open, so that the log is not folded back in whenever a request ends.
        self._anchor = sqlite3.connect(path, isolation_level=None)
        self._anchor.execute("PRAGMA journal_mode=wal")
        for definition in DEFINITIONS:
            self._anchor.execute(f"CREATE TABLE IF NOT EXISTS {definition}")

    def __call__(self, request: Request) -> Response:
        writes = request.method != "GET" and request.path != "/resolve"
        try:
            with closing(sqlite3.connect(self._path, timeout=120)) as db, db:
                db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                visit = Visit(request, db)
                response = self._write(visit) if writes else self._routes(visit)
        except Problem as problem:
            return Response(problem.args[0], {"error": problem.args[1]})
        if writes and "seed" in (made := response.json()):
            return Response(response.status, {"id": made["id"], "secret": secret_from(made["seed"])})
        return response

    def _write(self, visit: Visit) -> Response:
        slot = [visit.caller.id, visit.headers.get("idempotency-key")]
        receipts = visit.db.execute(
            "SELECT request, status, body FROM receipt WHERE (token, key) = (?,?)", slot
        )
        for digest, status, body in receipts.fetchall():
            if digest != visit.digest():
                raise Problem(422, "that key was used for another request")
            return Response(status, json.loads(body))
        if visit.caller.replaced and visit.path.startswith("/tokens"):
            raise Problem(403, "this secret has been replaced")
        response = self._routes(visit)
        if slot[1] is not None and response.status < 300:
            visit.db.execute(
                "INSERT INTO receipt VALUES (?,?,?,?,?)",
                [*slot, visit.digest(), response.status, response.body],
            )
        return response

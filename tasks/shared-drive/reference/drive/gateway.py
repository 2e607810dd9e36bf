"""Authenticates each request, and runs it alone, in one transaction."""

import hmac
import sqlite3
from pathlib import Path
from threading import Lock

import plumbing
from drive import directory, items, listing, people, sharing  # noqa: F401 - they register their routes
from drive.call import ADMIN, Call, Rejection, digest, routes, unless
from drive.facts import LAYOUT, Facts


class Gateway:
    def __init__(self, database: Path, admin_token: str) -> None:
        self._admin_token = admin_token
        self._alone = Lock()
        self._db = sqlite3.connect(database, check_same_thread=False)
        self._db.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {LAYOUT}")

    def _caller(self, request: plumbing.Request, facts: Facts) -> str:
        if request.path.startswith("/links/"):
            return ""
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        unless(scheme.lower() == "bearer", 401, "no token")
        if hmac.compare_digest(digest(token), digest(self._admin_token)):
            return ADMIN
        name: str = facts.get("token", digest(token))
        unless(name and not facts.get("user", name)["suspended"], 401, "that token is no good")
        return name

    def __call__(self, request: plumbing.Request) -> plumbing.Response:
        try:
            with self._alone, self._db:
                facts = Facts(self._db, plumbing.now().timestamp())
                return routes(Call(request, facts, self._caller(request, facts), self._admin_token.encode()))
        except Rejection as rejection:
            return plumbing.Response(*rejection.args)

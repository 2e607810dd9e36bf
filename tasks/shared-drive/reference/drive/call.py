"""One request, with its caller and the checks that every handler needs."""

import hashlib
import re
from datetime import datetime
from typing import Any

from drive.facts import Facts
from drive.rights import Rights, Standing
from plumbing import Request, Router

NAME = r"[a-z0-9._-]{1,32}"
ADMIN = "(admin)"  # no user can be called that
routes = Router()


class Rejection(Exception):
    def __init__(self, status: int, why: str, **more: int) -> None:
        super().__init__(status, {"error": why, **more})


def unless(condition: object, status: int, why: str) -> None:
    if not condition:
        raise Rejection(status, why)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class Call(Request):
    def __init__(self, request: Request, facts: Facts, caller: str, signing_key: bytes) -> None:
        super().__init__(request.method, request.target, request.headers, request.body)
        self.facts, self.rights, self.caller, self.signing_key = facts, Rights(facts), caller, signing_key

    @property
    def form(self) -> dict[str, Any]:
        """Empty for a body that is no JSON object, so that its 400 comes after any 404 or 403."""
        try:
            return {**self.json()}
        except (ValueError, TypeError, RecursionError):
            return {}

    def text(self, field: str, pattern: str = ".*") -> str:
        value = self.form.get(field)
        if isinstance(value, str) and re.fullmatch(pattern, value, re.DOTALL):
            return value
        raise Rejection(400, f"{field} is missing or malformed")

    def as_admin(self) -> None:
        unless(self.caller == ADMIN, 403, "only the admin may do that")

    def as_user(self) -> str:
        unless(self.caller != ADMIN, 403, "the admin has no files")
        return self.caller

    def existing(self, kind: str, name: str) -> Any:
        found = self.facts.get(kind, name)
        unless(found is not None, 404, f"no such {kind}")
        return found

    def visible(self, id: str) -> Standing:
        user, standing = self.as_user(), self.rights.standing(id)
        if standing is None or user not in standing.levels:
            raise Rejection(404, "no such item")
        return standing

    def item(self, id: str, level: int) -> dict[str, Any]:
        unless(self.visible(id).levels[self.caller] >= level, 403, "your role is too weak")
        return dict(self.facts.get("item", id))

    def then(self) -> Rights:
        """As of `at`, if the request has one."""
        if "at" not in self.query:
            return self.rights
        try:
            unless(
                re.fullmatch(r".{10}T\d\d:\d\d:\d\d(Z|[+-]\d\d:\d\d)", self.query["at"]), 400, "bad moment"
            )
            moment = datetime.fromisoformat(self.query["at"]).timestamp()
        except ValueError:
            raise Rejection(400, "bad moment") from None
        unless(moment <= self.facts.moment, 400, "that is in the future")
        return Rights(self.facts.earlier(moment))

"""Who is calling, and what they may do."""

import hashlib
import json
from sqlite3 import Connection, Row

from plumbing import now
from strongroom.forms import Form, covers, insist
from strongroom.sealing import mint


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def lineage(db: Connection, name: str) -> list[Row]:
    """The grant and its ancestors, nearest first; empty for an unknown name."""
    chain = []
    while row := db.execute("SELECT * FROM grants WHERE name = ?", (name,)).fetchone():
        chain.append(row)
        name = row["parent"]
    return chain


def enrol(
    db: Connection, name: str, parent: str | None, scope: Form, proof: str, salt: str | None = None
) -> None:
    db.execute("INSERT INTO grants (name, parent, scope) VALUES (?, ?, ?)", (name, parent, json.dumps(scope)))
    db.execute("INSERT INTO tokens VALUES (?, ?, ?, NULL)", (name, proof, salt))


def end(db: Connection, name: str) -> None:
    db.execute("UPDATE grants SET revoked = 1 WHERE name = ?", (name,))


def _recognise(db: Connection, token: str) -> Row | None:
    login, colon, password = token.partition(":")
    candidates: list[Row] = db.execute(
        "SELECT * FROM tokens WHERE proof = ? AND salt IS NULL", (digest(token),)
    ).fetchall()
    if colon and login.isascii():
        salted = db.execute("SELECT * FROM tokens WHERE name = ? AND salt NOT NULL", (login.lower(),))
        candidates += [row for row in salted if row["proof"] == digest(row["salt"] + password)]
    return next(iter(candidates), None)


class Bearer:
    def __init__(self, db: Connection, token: str) -> None:
        self.db = db
        self.time = now().timestamp()
        held = _recognise(db, token)
        insist(held, "unauthenticated")
        assert held is not None
        self.name: str = held["name"]
        self.outgoing = held["ends"] is not None
        chain = lineage(db, self.name)
        insist(not any(link["revoked"] for link in chain), "unauthenticated")
        insist(
            all(row["ends"] is None or self.time < row["ends"] for row in [held, *chain]), "unauthenticated"
        )
        self.scopes = [json.loads(link["scope"]) for link in chain]

    def has(self, right: str, path: str) -> bool:
        return all(
            any(right in rights and covers(folder, path) for folder, rights in scope.items())
            for scope in self.scopes
        )

    def needs(self, path: str, *rights: str) -> None:
        insist(all(self.has(right, path) for right in rights), "forbidden")

    def _hands_out(self, scope: Form) -> None:
        for folder, rights in scope.items():
            self.needs(folder, "share", *rights)

    def _is_above(self, name: str) -> bool:
        return any(link["parent"] == self.name for link in lineage(self.db, name))

    def grant(self, form: Form) -> Form:
        self._hands_out(form["scope"])
        insist(not lineage(self.db, form["name"]), "taken")
        token = mint()
        enrol(self.db, form["name"], self.name, form["scope"], digest(token))
        if "ttl" in form:
            self.db.execute(
                "UPDATE grants SET ends = ? WHERE name = ?", (self.time + form["ttl"], form["name"])
            )
        return {"token": token}

    def revoke(self, name: str) -> None:
        insist(name != "root" and (name == self.name or self._is_above(name)), "forbidden")
        end(self.db, name)

    def rescope(self, name: str, scope: Form) -> None:
        insist(self._is_above(name), "forbidden")
        self._hands_out(scope)
        self.db.execute("UPDATE grants SET scope = ? WHERE name = ?", (json.dumps(scope), name))

    def rotate(self, grace: int) -> Form:
        token = mint()
        self.db.execute("DELETE FROM tokens WHERE name = ? AND ends NOT NULL", (self.name,))
        self.db.execute("UPDATE tokens SET ends = ? WHERE name = ?", (self.time + grace, self.name))
        self.db.execute("INSERT INTO tokens VALUES (?, ?, NULL, NULL)", (self.name, digest(token)))
        return {"token": token}

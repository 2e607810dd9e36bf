"""Takes one request from its text to its answer, holding the store's lock throughout."""

import fcntl
import os
import sqlite3
from contextlib import closing

from plumbing import data_dir
from strongroom import sealing, trail
from strongroom.forms import Form, Refused, insist, understand
from strongroom.grants import Bearer, digest, enrol
from strongroom.keeper import Adoption
from strongroom.shelves import Shelves

LAYOUT = (
    "TABLE wrappings (generation INTEGER PRIMARY KEY, box BLOB)",
    "TABLE names (name TEXT PRIMARY KEY, path TEXT)",
    "INDEX names_of_secret ON names (path)",
    "TABLE versions (path TEXT, version INT, box BLOB, PRIMARY KEY (path, version))",
    "TABLE grants (name TEXT PRIMARY KEY, parent TEXT, scope TEXT, ends REAL, revoked INT)",
    "TABLE tokens (name TEXT, proof TEXT, salt TEXT, ends REAL)",
    "TABLE trail (seq INTEGER PRIMARY KEY, line BLOB, owed INT)",
    "INDEX unpublished ON trail (seq) WHERE owed",
)


class Desk:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        db.row_factory = sqlite3.Row
        db.execute("PRAGMA secure_delete = ON")
        self.founded = db.execute("PRAGMA schema_version").fetchone()[0] > 0

    def found(self, token: str) -> None:
        insist(not self.founded, "exists")
        master = sealing.mint().encode()
        sealing.install(master)
        self.db.execute("BEGIN")
        for part in LAYOUT:
            self.db.execute(f"CREATE {part}")
        self._wrap(master, os.urandom(32))
        enrol(self.db, "root", None, {"": ["read", "write", "share"]}, digest(token))
        trail.note(self.db, "root", "init")
        trail.publish(self.db)

    def _wrap(self, master: bytes, inner: bytes) -> None:
        self.db.execute("INSERT INTO wrappings (box) VALUES (?)", (sealing.seal(master, inner),))

    def unlock(self) -> bytes:
        """The inner key. Two wrappings mean an unsettled rekey, which the key file decides."""
        insist(self.founded, "sealed")
        master = sealing.master_key()
        wrappings = self.db.execute("SELECT * FROM wrappings ORDER BY generation").fetchall()
        for is_new, (generation, box) in enumerate(wrappings):
            if inner := sealing.unseal(master, box):
                if len(wrappings) > 1:
                    self.db.execute("DELETE FROM wrappings WHERE generation != ?", (generation,))
                if is_new:
                    trail.note(self.db, "root", "rekey")
                trail.publish(self.db)
                return inner
        raise Refused("sealed")

    def rekey(self, inner: bytes) -> None:
        master = sealing.mint().encode()
        self._wrap(master, inner)
        self.db.commit()
        sealing.install(master)
        self.unlock()

    def serve(self, form: Form) -> Form:
        op = form["op"]
        if op == "init":
            self.found(form["token"])
            return {}
        inner = self.unlock()
        bearer = Bearer(self.db, form["token"])
        try:
            insist(not bearer.outgoing or op in ("get", "list"), "forbidden")
            insist(bearer.name == "root" or op not in ("verify", "rekey", "adopt"), "forbidden")
            if op == "rekey":
                self.rekey(inner)
                return {}
            reply = _carry_out(form, bearer, Shelves(bearer, inner))
        except Refused as refusal:
            self.db.rollback()
            reply = {"refused": str(refusal)}
        if op != "verify":
            trail.note(self.db, bearer.name, op, reply.get("refused", "ok"))
            trail.publish(self.db)
        return reply


def _carry_out(form: Form, bearer: Bearer, shelves: Shelves) -> Form:
    match form["op"]:
        case "put":
            return {"version": shelves.put([form])[0]}
        case "put-all":
            return {"versions": shelves.put(form["items"])}
        case "get":
            return shelves.get(form["path"], form.get("version"))
        case "list":
            return {"paths": shelves.visible(form["folder"])}
        case "move":
            return {"moved": shelves.move(form["from"], form["to"])}
        case "grant":
            return bearer.grant(form)
        case "rotate":
            return bearer.rotate(form.get("grace", 0))
        case "verify":
            return trail.compare(bearer.db)
        case "adopt":
            return Adoption(shelves).run(form["file"])
        case "destroy":
            shelves.destroy(form["path"], form["version"])
        case "revoke":
            bearer.revoke(form["name"])
        case "rescope":
            bearer.rescope(form["name"], form["scope"])
    return {}


def respond(text: bytes) -> Form:
    turnstile = os.open(data_dir(), os.O_RDONLY)
    try:
        form = understand(text)
        fcntl.flock(turnstile, fcntl.LOCK_EX)
        with closing(sqlite3.connect(data_dir() / "strongroom.db")) as db:
            return Desk(db).serve(form)
    except Refused as refusal:
        return {"refused": str(refusal)}
    finally:
        os.close(turnstile)

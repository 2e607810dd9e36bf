"""Keys, and the chains of makers that they hang from."""

import hmac
import os
from hashlib import sha256
from sqlite3 import Row

from relay.storage import NEVER, Work
from relay.terms import Denied, covered, token


def lineage(db: Work, key_id: str) -> list[Row]:
    """The key, its maker, and so on up."""
    chain = db("SELECT * FROM keys WHERE id = ?", key_id)
    while chain and chain[-1]["maker"]:
        chain += db("SELECT * FROM keys WHERE id = ?", chain[-1]["maker"])
    return chain


def identify(db: Work, header: str) -> Row | None:
    """The caller's key, or None for the operator."""
    scheme, _, key = header.partition(" ")
    if scheme.lower() == "bearer" and key:
        if hmac.compare_digest(key.encode(), os.environ.get("OPERATOR_KEY", "").encode()):
            return None
        for found in db("SELECT * FROM keys WHERE digest = ?", sha256(key.encode()).digest()):
            if all(db.now < link["expires"] for link in lineage(db, found["id"])):
                return found
    raise Denied("bad_key")


def confine(caller: Row, column: str, wanted: list[str]) -> None:
    """Refuse scopes or topics beyond the caller's."""
    if not all(covered(each, caller[column].split()) for each in wanted):
        raise Denied("not_allowed")


def issue(
    db: Work, tenant: str, maker: str | None, scopes: list[str], topics: list[str], expires: int = NEVER
) -> dict[str, str]:
    key_id, key = token(), token()
    powers = {"scopes": " ".join(scopes), "topics": " ".join(topics), "expires": expires}
    db.add("keys", id=key_id, digest=sha256(key.encode()).digest(), tenant=tenant, maker=maker, **powers)
    return {"id": key_id, "key": key}


def revoke(db: Work, caller: Row, key_id: str) -> None:
    if caller["id"] not in [above["id"] for above in lineage(db, key_id)]:
        raise Denied("unknown")
    db("UPDATE keys SET expires = 0 WHERE id = ?", key_id)
    db(
        """WITH RECURSIVE below(id) AS
            (SELECT ? UNION SELECT keys.id FROM keys JOIN below ON maker = below.id)
        DELETE FROM numbered WHERE held_since IS NOT NULL AND publisher IN below""",
        key_id,
    )

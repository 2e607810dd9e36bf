"""Who is calling, and what they may do."""

import os
from hashlib import sha256
from typing import NamedTuple

from giftdesk.forms import Form, insist
from giftdesk.safe import DAY, MINUTE, Safe

SHOP_RIGHTS = ("sell", "refund", "manage")
GRACE = 10 * MINUTE


class Caller(NamedTuple):
    shop: str  # empty for the office
    rights: set[str]
    lineage: list[str]

    def needs(self, right: str) -> None:
        insist(right in self.rights, "forbidden")

    def acts_for(self, shop: str, otherwise: str) -> None:
        insist(self.shop in ("", shop), otherwise)


def scramble(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def is_office(secret: str) -> bool:
    return bool(secret) and scramble(secret) == scramble(os.environ.get("OFFICE_SECRET", ""))


def identify(safe: Safe, authorization: str) -> Caller:
    scheme, _, secret = authorization.partition(" ")
    insist(scheme.lower() == "bearer", "unauthorized")
    if is_office(secret):
        return Caller("", {"look", "office", *SHOP_RIGHTS}, [])
    found = safe("SELECT * FROM secret JOIN keyring ON id = key WHERE digest = ?", scramble(secret))
    insist(found and not found[0]["revoked"], "unauthorized")
    key = found[0]
    rights = {"look", *key["rights"].split()}
    if key["replaced"] is not None:
        insist(safe.moment < key["replaced"] + GRACE, "unauthorized")
        rights.discard("manage")
    return Caller(key["shop"], rights, key["lineage"].split("."))


def set_secret(safe: Safe, key: str, secret: str) -> None:
    safe("UPDATE secret SET replaced = ? WHERE key = ? AND replaced IS NULL", safe.moment, key)
    fresh = safe("INSERT OR IGNORE INTO secret VALUES (?, ?, NULL) RETURNING key", scramble(secret), key)
    insist(fresh and not is_office(secret), "secret_taken")


def cut_key(safe: Safe, maker: Caller, form: Form) -> str:
    shop, secret, rights = form.word("shop"), form.word("secret"), form.get("rights", ())
    insist(isinstance(rights, list) and all(right in SHOP_RIGHTS for right in rights))
    cap = form.whole("daily_refunds", least=0) if "daily_refunds" in form else None
    maker.acts_for(shop, "forbidden")
    insist(maker.rights.issuperset(rights), "forbidden")
    key = "k" + os.urandom(10).hex()
    lineage = ".".join([*maker.lineage, key])
    safe("INSERT INTO keyring VALUES (?, ?, ?, ?, ?, 0)", key, lineage, shop, " ".join(rights), cap)
    set_secret(safe, key, secret)
    return key


def managed(safe: Safe, caller: Caller, key: str) -> str:
    lineage = safe.existing("SELECT lineage FROM keyring WHERE id = ?", key)[0].split(".")
    insist(lineage[: len(caller.lineage)] == caller.lineage, "not_found")
    return key


def revoke(safe: Safe, key: str) -> None:
    safe("UPDATE keyring SET revoked = 1 WHERE instr(lineage, ?)", key)


def count_refund(safe: Safe, caller: Caller, cents: int) -> None:
    add = "INSERT INTO tally VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET cents = cents + excluded.cents"
    for key in caller.lineage:
        today = safe.figure(f"{add} RETURNING cents", key, safe.moment // DAY, cents)
        insist(not safe("SELECT 1 FROM keyring WHERE id = ? AND cap < ?", key, today), "over_limit")

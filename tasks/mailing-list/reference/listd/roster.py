"""Members and their standing."""

from listd.ledger import Db, Refusal
from listd.outbox import THEIRS, withdraw
from plumbing import now

STRIKE_SECONDS = 30 * 24 * 3600


def join(db: Db, name: str, address: str) -> None:
    db.execute("INSERT OR IGNORE INTO members (list, address) VALUES (?, ?)", (name, address))


def pardon(db: Db, name: str, address: str) -> None:
    db.execute(f"UPDATE members SET suspended = 0 WHERE {THEIRS}", (name, address))
    db.execute(f"UPDATE parcels SET pardoned = 1 WHERE {THEIRS} AND offered", (name, address))


def leave(db: Db, name: str, address: str) -> None:
    pardon(db, name, address)
    withdraw(db, name, address)
    db.execute(f"DELETE FROM members WHERE {THEIRS}", (name, address))


def poster(db: Db, name: str, author: str) -> str:
    """The member who is writing, perhaps with a tag."""
    local, domain = author.split("@")
    while local:
        if db.execute(f"SELECT 1 FROM members WHERE {THEIRS}", (name, f"{local}@{domain}")).fetchone():
            return f"{local}@{domain}"
        local = local.rpartition("+")[0]
    raise Refusal(551)


def _strikes(db: Db, name: str, address: str) -> int:
    counting = f"SELECT ticket FROM parcels WHERE {THEIRS} AND NOT pardoned AND struck > ?"
    return len(db.execute(counting, (name, address, now().timestamp() - STRIKE_SECONDS)).fetchall())


def listing(db: Db, name: str) -> list[dict[str, object]]:
    members = db.execute("SELECT address, mode, suspended FROM members WHERE list = ? ORDER BY 1", (name,))
    return [
        {
            "address": address,
            "mode": mode,
            "suspended": bool(suspended),
            "strikes": _strikes(db, name, address),
        }
        for address, mode, suspended in members.fetchall()
    ]


def strike(db: Db, name: str, ticket: str, state: str) -> None:
    """End a parcel that the relay has seen, and hold that against its reader."""
    ending = """UPDATE parcels SET state = ?, struck = ?
        WHERE list = ? AND ticket = ? AND state IN ('sent', 'unsure') RETURNING address"""
    for (address,) in db.execute(ending, (state, now().timestamp(), name, ticket)).fetchall():
        if _strikes(db, name, address) >= 3:
            db.execute(f"UPDATE members SET suspended = 1 WHERE {THEIRS}", (name, address))
            withdraw(db, name, address)

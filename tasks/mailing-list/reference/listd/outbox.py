"""Who is owed which post, and in which parcel it travels."""

import os

from listd.ledger import Db, existing
from listd.letters import Letter

THEIRS = "list = ? AND address = ?"


def _new_parcel(db: Db, name: str, address: str, label: str | None) -> str:
    ticket = os.urandom(12).hex()
    db.execute(
        "INSERT INTO parcels (ticket, list, address, label) VALUES (?, ?, ?, ?)",
        (ticket, name, address, label),
    )
    return ticket


def uncover(db: Db, address: str, message: str | None = None) -> None:
    """Set going each covered copy that nothing covers. New copies start as covered too."""
    waiting = """SELECT copies.rowid, list, message, mode FROM copies JOIN members USING (list, address)
        WHERE address = ? AND own = 'covered' AND message = coalesce(?, message) ORDER BY 1"""
    cover = "SELECT 1 FROM tracked WHERE address = ? AND message = ? AND state NOT IN ('covered', 'dropped')"
    for copy, name, its_message, mode in db.execute(waiting, (address, message)).fetchall():
        if not db.execute(cover, (address, its_message)).fetchall():
            place = (None, "gathered") if mode == "digest" else (_new_parcel(db, name, address, None), None)
            db.execute("UPDATE copies SET ticket = ?, own = ? WHERE rowid = ?", (*place, copy))


def fan_out(db: Db, name: str, number: int, letter: Letter, poster: str) -> None:
    message = f"{letter.author} {letter.identity}"
    readers = "SELECT address FROM members WHERE list = ? AND address != ? AND NOT suspended"
    for (address,) in db.execute(readers, (name, poster)).fetchall():
        db.execute(
            "INSERT INTO copies VALUES (?, ?, ?, ?, NULL, 'covered')", (name, number, address, message)
        )
        uncover(db, address, message)


def track(db: Db, name: str, number: int) -> dict[str, str]:
    return dict(
        db.execute("SELECT address, state FROM tracked WHERE list = ? AND number = ?", (name, number))
    )


def withdraw(db: Db, name: str, address: str) -> None:
    member = (name, address)
    db.execute(f"UPDATE copies SET own = 'dropped' WHERE {THEIRS} AND ticket IS NULL", member)
    db.execute(
        f"UPDATE parcels SET wanted = 0, state = replace(state, 'queued', 'dropped') WHERE {THEIRS}", member
    )
    uncover(db, address)


def set_mode(db: Db, name: str, address: str, mode: str) -> None:
    db.execute(f"UPDATE members SET mode = ? WHERE {THEIRS}", (mode, name, address))
    if mode == "digest":
        untouched = f"FROM parcels WHERE {THEIRS} AND state = 'queued' AND label IS NULL AND NOT offered"
        regather = (
            f"UPDATE copies SET ticket = NULL, own = 'gathered' WHERE ticket IN (SELECT ticket {untouched})"
        )
        db.execute(regather, (name, address))
        db.execute(f"DELETE {untouched}", (name, address))


def cut(db: Db, name: str, label: str) -> dict[str, int]:
    if earlier := db.execute(
        "SELECT digests FROM cuts WHERE list = ? AND label = ?", (name, label)
    ).fetchone():
        return dict(earlier)
    readers = db.execute(
        "SELECT DISTINCT address FROM copies WHERE list = ? AND own = 'gathered'", (name,)
    ).fetchall()
    for (address,) in readers:
        bundle = f"UPDATE copies SET ticket = ?, own = NULL WHERE {THEIRS} AND own = 'gathered'"
        db.execute(bundle, (_new_parcel(db, name, address, label), name, address))
    db.execute("INSERT INTO cuts VALUES (?, ?, ?)", (name, label, len(readers)))
    return {"digests": len(readers)}


def compose(db: Db, ticket: str) -> bytes:
    name, label = existing(db, "SELECT list, label FROM parcels WHERE ticket = ?", ticket)
    contents = "SELECT raw FROM copies JOIN posts USING (list, number) WHERE ticket = ? ORDER BY number"
    posts: list[bytes] = [raw for (raw,) in db.execute(contents, (ticket,))]
    top = f"List-Id: <{name.replace('@', '.')}>\r\n"
    if label is None:
        return top.encode() + posts[0]
    # The ticket was drawn at random after all of these posts were written, so none contains it.
    top += f'From: {name}\r\nSubject: {label}\r\nContent-Type: multipart/digest; boundary="{ticket}"\r\n\r\n'
    fence = f"--{ticket}".encode()
    return top.encode() + b"".join(b"%b\r\n\r\n%b\r\n" % (fence, post) for post in posts) + fence + b"--\r\n"

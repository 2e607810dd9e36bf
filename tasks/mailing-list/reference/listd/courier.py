"""Carrying parcels to the relay. The ledger is never held while the relay thinks."""

import socket
import sqlite3
import threading

from listd import outbox, roster
from listd.framing import framed
from listd.ledger import Db, Ledger
from plumbing import connect, now, peer_address

MOST_DEFERRALS = 5


def _exchange(relay: socket.socket, command: bytes) -> bytes:
    try:
        relay.sendall(command)
        with relay.makefile("rb") as replies:
            reply = replies.readline(4096)
    except OSError:
        return b""
    return reply[:3] if reply.endswith(b"\r\n") else b""


def _parcel(db: Db, ticket: str, state: str) -> sqlite3.Row | None:
    return next(db.execute("SELECT * FROM parcels WHERE ticket = ? AND state = ?", (ticket, state)), None)


def _move(db: Db, ticket: str, state: str) -> None:
    db.execute("UPDATE parcels SET state = ?, offered = 1 WHERE ticket = ?", (state, ticket))


def _take_back(db: Db, parcel: sqlite3.Row) -> None:
    _move(db, parcel["ticket"], "queued" if parcel["wanted"] else "dropped")
    if not parcel["wanted"]:
        outbox.uncover(db, parcel["address"])


class Courier:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._on_the_road = threading.Lock()

    def flush(self) -> None:
        unsettled = "SELECT ticket, address FROM parcels WHERE state IN ('queued', 'unsure')"
        with self._on_the_road:
            with self._ledger as db:
                round_ = db.execute(f"{unsettled} ORDER BY rowid").fetchall()
            held_back = set()
            for ticket, address in round_:
                if address in held_back:
                    continue
                try:
                    self._enquire(ticket)
                    self._offer(ticket)
                except OSError:
                    return  # the relay cannot be reached
                with self._ledger as db:
                    if db.execute(f"{unsettled} AND ticket = ?", (ticket,)).fetchall():
                        held_back.add(address)

    def _enquire(self, ticket: str) -> None:
        with self._ledger as db:
            if not _parcel(db, ticket, "unsure"):
                return
        with connect(peer_address("relay"), 20) as relay:
            fate = _exchange(relay, f"FATE {ticket}\r\n".encode())
        with self._ledger as db:
            parcel = _parcel(db, ticket, "unsure")
            if parcel and fate == b"250":
                _move(db, ticket, "sent")
            elif parcel and fate == b"550":
                _take_back(db, parcel)

    def _offer(self, ticket: str) -> None:
        with self._ledger as db:
            parcel = _parcel(db, ticket, "queued")
        if not parcel or parcel["due"] > now().timestamp():
            return
        command = f"SEND {ticket} {parcel['list'].replace('@', f'+{ticket}@')} {parcel['address']}\r\n"
        with connect(peer_address("relay"), 20) as relay:
            with self._ledger as db:
                if not _parcel(db, ticket, "queued"):
                    return
                _move(db, ticket, "unsure")  # first, so that a restart asks instead of sending again
                message = outbox.compose(db, ticket)
            self._record(ticket, _exchange(relay, command.encode() + framed(message)))

    def _record(self, ticket: str, code: bytes) -> None:
        with self._ledger as db:
            parcel = _parcel(db, ticket, "unsure")
            if parcel is None:
                return  # its bounce was quicker
            if code == b"250":
                _move(db, ticket, "sent")
            elif code == b"550":
                roster.strike(db, parcel["list"], ticket, "failed")
            elif code == b"451" and parcel["put_off"] + 1 == MOST_DEFERRALS:
                _move(db, ticket, "failed")
            elif code == b"451":
                due = now().timestamp() + 600 * 2 ** parcel["put_off"]
                db.execute(
                    "UPDATE parcels SET put_off = put_off + 1, due = ? WHERE ticket = ?", (due, ticket)
                )
                _take_back(db, parcel)

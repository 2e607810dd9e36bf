"""The commands."""

import json
import re
import socket
from collections.abc import Callable
from typing import Any, BinaryIO

from listd import archive, framing, mbox, outbox, reports, roster
from listd.courier import Courier
from listd.ledger import Db, Ledger, Refusal, existing
from listd.letters import ADDRESS, Letter, Malformed

LIST = rf"(?P<list>(?![^@]*\+){ADDRESS})"
MEMBER = rf"{LIST} (?P<member>{ADDRESS})"
POST = rf"{LIST} (?P<post>[0-9]{{1,18}})"


def _open(db: Db, name: str) -> None:
    db.execute("INSERT OR IGNORE INTO lists VALUES (?)", (name,))


# The names of the groups say what must exist before the command runs.
COMMANDS: dict[str, tuple[str, Callable[..., object]]] = {
    "OPEN": (LIST.replace("<list>", "<address>"), _open),
    "JOIN": (rf"{LIST} (?P<address>{ADDRESS})", roster.join),
    "LEAVE": (MEMBER, roster.leave),
    "PARDON": (MEMBER, roster.pardon),
    "ROSTER": (LIST, roster.listing),
    "MODE": (rf"{MEMBER} (?P<text>each|digest)", outbox.set_mode),
    "SHOW": (POST, archive.show),
    "THREAD": (POST, archive.thread),
    "TRACK": (POST, outbox.track),
    "CUT": (rf"{LIST} (?P<text>[A-Za-z0-9.-]{{1,40}})", outbox.cut),
    "ABSORB": (rf"{LIST} (?P<text>[^ \0]+)", mbox.absorb),
}
LOOKUPS = {
    "list": "SELECT 1 FROM lists WHERE list = ?",
    "member": "SELECT 1 FROM members WHERE list = ? AND address = ?",
    "post": "SELECT 1 FROM posts WHERE list = ? AND number = ?",
}


def _match(pattern: str, arguments: str) -> dict[str, str]:
    if matched := re.fullmatch(pattern, arguments):
        return matched.groupdict()
    raise Refusal(501)


class Desk:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._courier = Courier(ledger)

    def attend(self, caller: socket.socket) -> None:
        with caller.makefile("rb") as stream:
            while (line := stream.readline(8192)).endswith(b"\n"):
                verb, _, arguments = " ".join(line.decode(errors="replace").split()).partition(" ")
                try:
                    if verb.upper() == "DATA":
                        code, detail = 250, self._data(arguments, caller, stream)
                    else:
                        code, detail = 250, self._command(verb.upper(), arguments)
                except Refusal as refusal:
                    code, detail = refusal.code, refusal.detail
                except Malformed as fault:
                    code, detail = 554, {"line": fault.line}
                caller.sendall(f"{code}{'' if detail is None else ' ' + json.dumps(detail)}\r\n".encode())

    def _command(self, verb: str, arguments: str) -> object:
        if verb == "FLUSH":
            _match("", arguments)
            self._courier.flush()
            return None
        if verb not in COMMANDS:
            raise Refusal(500)
        pattern, perform = COMMANDS[verb]
        values: list[Any] = []
        with self._ledger as db:
            for kind, word in _match(pattern, arguments).items():
                values.append(int(word) if kind == "post" else word if kind == "text" else word.lower())
                if kind in LOOKUPS:
                    existing(db, LOOKUPS[kind], *values)
            return perform(db, *values)

    def _data(self, arguments: str, caller: socket.socket, stream: BinaryIO) -> object:
        local, domain = _match(f"(?P<to>{ADDRESS})", arguments)["to"].lower().split("@")
        local, tagged, ticket = local.partition("+")
        name = f"{local}@{domain}"
        with self._ledger as db:
            existing(db, LOOKUPS["list"], name)
        caller.sendall(b"354\r\n")
        raw = framing.receive(stream)
        if tagged:
            if raw and reports.is_hard_bounce(raw):
                with self._ledger as db:
                    roster.strike(db, name, ticket, "bounced")
            return None
        if raw is None:
            raise Refusal(552)
        return {"post": self._post(name, Letter(raw))}

    def _post(self, name: str, letter: Letter) -> int:
        with self._ledger as db:
            if number := archive.repeat_of(db, name, letter):
                return number
            poster = roster.poster(db, name, letter.author)
            number = archive.append(db, name, letter)
            outbox.fan_out(db, name, number, letter, poster)
            return number

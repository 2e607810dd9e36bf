# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""From a line to the function that answers it."""

import json
from collections.abc import Callable
from pathlib import Path

from dome import holds, hosting, observers, staff, voiding
from dome.book import Book
from dome.equipment import Equipment
from dome.fields import Fields, Json, Refused, insist
from dome.lending import Lender
from dome.sheet import Sheet
from dome.store import open_database
from dome.ticking import Ticker
from dome.turns import Turns

FOR_OBSERVERS: dict[str, Callable[[Book, Fields, str | None], Json]] = {
    "submit": observers.submit,
    "amend": observers.amend,
    "cancel": observers.cancel,
    "status": observers.status,
    "probe": observers.probe,
    "balance": observers.balance,
    "revoke": observers.revoke,
    "hold": holds.hold,
    "renew": holds.renew,
    "takeover": holds.takeover,
    "confirm": holds.confirm,
}
FOR_STAFF: dict[str, Callable[[Book, Fields], Json]] = {
    "instrument": staff.instrument,
    "close": staff.close,
    "reopen": staff.reopen,
    "mount": staff.mount,
    "plan": staff.plan,
    "shortfalls": staff.shortfalls,
    "night": staff.night,
    "programme": staff.programme,
    "rotate": staff.rotate,
    "pinned": staff.pinned,
    "needed": staff.needed,
    "void": voiding.void,
    "guest": hosting.guest,
    "voided": voiding.voided,
}


class Service:
    def __init__(self, folder: Path, name: str, zone: str) -> None:
        database = open_database(folder)
        sheet = Sheet(folder / "signup")
        self._turns = Turns(Book(database, Equipment(database, sheet), zone))
        lender = Lender(self._turns, name)
        # These call peers, and so take their own turns.
        self._errands: dict[str, Callable[[Fields], Json]] = {
            "tick": Ticker(self._turns, sheet).tick,
            "lend": lender.lend,
            "recall": lender.recall,
            "sync": lender.sync,
        }

    def respond(self, line: str) -> str:
        try:
            return json.dumps({"ok": True, **self._carry_out(_parse(line))})
        except Refused as refused:
            return json.dumps({"refused": refused.args[0]})

    def _carry_out(self, command: Fields) -> Json:
        op = command.text("op")
        insist(op in FOR_OBSERVERS or op in FOR_STAFF or op in self._errands)
        from_outside = "token" in command.raw
        insist(op in FOR_OBSERVERS or not from_outside, "denied")
        if op in self._errands:
            return self._errands[op](command)
        with self._turns.take() as book:
            if op in FOR_STAFF:
                return FOR_STAFF[op](book, command)
            holder = book.keyring.admit(command.raw["token"], op, book.now) if from_outside else None
            return FOR_OBSERVERS[op](book, command, holder)


def _parse(line: str) -> Fields:
    try:
        return Fields(json.loads(line))
    except (ValueError, RecursionError):
        raise Refused("invalid") from None

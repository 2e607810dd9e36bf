# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""The home side of a loan. Home only ever says how things stand, so any message may be repeated."""

from dome.book import Book
from dome.entries import Entry, Loan
from dome.fields import NAME_OR_GUEST, Fields, Json, insist
from dome.slots import SLOT
from dome.turns import Turns
from dome.voiding import learn
from dome.wire import exchange


class Lender:
    def __init__(self, turns: Turns, name: str) -> None:
        self._turns = turns
        self._name = name

    def lend(self, command: Fields) -> Json:
        loan = Loan(command.text("to"), list(command.names("instruments")), command.instant("until"))
        insist(loan.partner != self._name)
        with self._turns.take() as book:
            entry = book.get(command.text("id", NAME_OR_GUEST))
            insist(entry.state == "queued" and not entry.is_guest, "conflict")
            insist(not entry.open, "busy")
            entry.state, entry.loan = "offered", loan
            entry.loan_number += 1
            book.save(entry)
        return {"state": self._confer(entry)}

    def recall(self, command: Fields) -> Json:
        with self._turns.take() as book:
            entry = book.get(command.text("id", NAME_OR_GUEST))
            if entry.loan:
                entry.loan.recalled = True
                book.save(entry)
        return {"state": self._confer(entry)}

    def sync(self, command: Fields) -> Json:
        with self._turns.take() as book:
            entries = book.on_loan()
        for entry in entries:
            self._confer(entry)
        self._tell_homes()
        return {}

    def _tell_homes(self) -> None:
        """Of their void frames. A notice is repeated until it is acknowledged."""
        notices: dict[tuple[str, int], list[int]] = {}
        with self._turns.take() as book:
            for guest, loan, slot in book.database.execute("SELECT * FROM untold"):
                notices.setdefault((guest, loan), []).append(slot)
        for (guest, loan), slots in notices.items():
            home, id = guest.split(".")
            if exchange(home, {"op": "voided", "id": id, "loan": loan, "slots": slots}).get("ok"):
                with self._turns.take() as book:
                    told = [(guest, loan, slot) for slot in slots]
                    book.database.executemany(
                        "DELETE FROM untold WHERE (guest, loan, slot) = (?, ?, ?)", told
                    )

    def _confer(self, entry: Entry) -> str:
        """Gives the request's state afterwards."""
        if entry.loan is None:
            return entry.state
        message = {
            "op": "guest",
            "id": f"{self._name}.{entry.id}",
            "loan": entry.loan_number,
            "wanted_back": entry.loan.recalled or entry.state == "cancelled",
            "terms": vars(entry.terms.at_partner(tuple(entry.loan.instruments), entry.loan.until // SLOT)),
            "zone": entry.zone,
            "good": entry.good,
            "taken": list(entry.taken.items()),
        }
        report = exchange(entry.loan.partner, message)
        with self._turns.take() as book:
            latest = book.get(entry.id)
            if report.get("ok") and latest.loan and latest.loan_number == entry.loan_number:
                _take_report(book, latest, report)
            return latest.state


def _take_report(book: Book, entry: Entry, report: Json) -> None:
    if report["accepted"]:
        learn(book, entry, entry.loan_number, report["frames"])
        if entry.state == "offered":
            entry.state = "away"
    if report["finished"]:
        entry.loan = None
        if report["accepted"]:
            entry.rank = book.ranks.raise_to(book.ranks.value + 1)
        if entry.live:
            entry.state = "queued"
    book.save(entry)

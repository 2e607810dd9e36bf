# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Good frames are remembered one by one, since any of them may be declared void, here or at a partner."""

from dome.book import Book
from dome.entries import Entry
from dome.evidence import Exposure
from dome.fields import Fields, Json, exactly, insist
from dome.nights import night_of_slot
from dome.slots import SLOT, first_slot_from


def file_frame(book: Book, exposure: Exposure) -> bool:
    """For an exposure that is being settled as good. False if it was made void while it was open."""
    place = exposure.instrument, exposure.slot
    if book.database.execute("DELETE FROM doomed WHERE instrument = ? AND slot = ?", place).rowcount:
        return False
    entry = book.get(exposure.request)
    book.database.execute("INSERT INTO frames VALUES (?, ?, ?, ?)", (*place, entry.id, entry.loan_number))
    if entry.is_guest:
        entry.ledger(entry.loan_number)[str(exposure.slot)] = True
        book.save(entry)
    return True


def void(book: Book, command: Fields) -> Json:
    instrument, (start, end) = command.text("instrument"), command.period()
    insist(end <= book.now)
    book.equipment.require(instrument)
    inside = "WHERE instrument = ? AND slot >= ? AND slot < ?"
    bounds = instrument, first_slot_from(start), end // SLOT
    run = book.database.execute
    run(f"INSERT OR IGNORE INTO doomed SELECT instrument, slot FROM open_exposures {inside}", bounds)
    for slot, id, loan in run(f"SELECT slot, request, loan FROM frames {inside}", bounds).fetchall():
        entry = book.get(id)
        if entry.is_guest:
            run("INSERT INTO untold VALUES (?, ?, ?)", (id, loan, slot))
            if loan != entry.loan_number:
                continue
            entry.ledger(loan)[str(slot)] = False
        _recount(book, entry, slot, -1)
        book.save(entry)
    run(f"DELETE FROM frames {inside}", bounds)
    return {}


def voided(book: Book, message: Fields) -> Json:
    """A partner's notice to home. It can overtake the report of the frames that it is about."""
    entry = book.get(message.text("id"))
    slots = {str(exactly(int, slot)): False for slot in exactly(list, message.raw.get("slots"))}
    learn(book, entry, message.whole("loan", 1, entry.loan_number), slots)
    book.save(entry)
    return {}


def learn(book: Book, entry: Entry, loan: int, news: dict[str, bool]) -> None:
    """Void is the last word on a frame, so news may come twice and in any order."""
    known = entry.ledger(loan)
    for slot, good in news.items():
        before = known.get(slot)
        if before is not False:
            known[slot] = good
            _recount(book, entry, int(slot), good - bool(before))


def _recount(book: Book, entry: Entry, slot: int, change: int) -> None:
    night = night_of_slot(entry.zone, slot)
    entry.good += change
    entry.taken[night] = entry.taken.get(night, 0) + change
    if change < 0 and entry.state == "done" and not entry.is_guest:
        entry.state = "cancelled" if _called_off(book, entry) else "queued"


def _called_off(book: Book, entry: Entry) -> bool:
    """Whether a cancellation or a revocation would have caught it before it expired."""
    moments = [entry.dismissed, book.keyring.revoked_since(entry.owner)]
    return any(moment is not None and moment < entry.terms.stop * SLOT for moment in moments)

# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""The partner's side of a loan. Its answer to each loan is final, so a late copy changes nothing."""

from dome.book import Book
from dome.entries import Entry
from dome.fields import NAME, Fields, Json, Refused, insist
from dome.terms import Terms

DECLINED = "declined"


def guest(book: Book, message: Fields) -> Json:
    id, number = message.text("id", rf"{NAME}\.{NAME}"), message.whole("loan", 1, 2**53)
    entry = book.find(id)
    if entry is None or entry.loan_number < number:
        entry = _consider(book, id, number, message)
    insist(entry.loan_number == number, "stale")
    if message.raw.get("wanted_back"):
        book.cancel(entry)
    return {
        "accepted": entry.state != DECLINED,
        "finished": not entry.live and not entry.open,
        "frames": entry.ledger(number),
    }


def _consider(book: Book, id: str, number: int, message: Fields) -> Entry:
    offer = message.raw
    try:
        terms = Terms.thaw(offer["terms"])
        entry = Entry(id, terms, terms, offer["zone"], good=offer["good"], taken=dict(offer["taken"]))
    except (KeyError, TypeError, ValueError):
        raise Refused("invalid") from None
    entry.loan_number = number
    try:
        insist(not offer.get("wanted_back"))
        book.admit([entry])
    except Refused:
        entry.state = DECLINED
        book.save(entry)
    return entry

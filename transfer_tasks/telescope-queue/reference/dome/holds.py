# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Requests that keep their room only as long as somebody keeps a lease on them."""

from dome.book import Book
from dome.entries import Entry, Lease
from dome.fields import Fields, Json, Refused, insist
from dome.observers import draft
from dome.slots import written

LONGEST_LEASE = 6 * 3600
LONGEST_HOLD = 24 * 3600


def _shown(lease: Lease) -> Json:
    return {"lease": lease.number, "until": written(lease.until)}


def _leased(book: Book, command: Fields, holder: str | None) -> tuple[Entry, Lease]:
    number = command.whole("lease", 0, 2**53)
    entry = book.get(command.text("id"), holder)
    if entry.lease is None or entry.lease.number != number:
        raise Refused("stale")
    return entry, entry.lease


def hold(book: Book, command: Fields, holder: str | None) -> Json:
    request = command.inner("request")
    seconds = command.whole("seconds", 1, LONGEST_LEASE)
    entry = draft(book, request.text("id"), request, holder)
    known = book.find(entry.id)
    insist(known is None or known.state == "lapsed", "conflict")
    book.keyring.afford(holder, entry.terms.count)
    entry.state = "held"
    # Numbered from the ranks, which are never given twice, so an id that is used again gets a new lease.
    entry.lease = Lease(book.ranks.value + 1, book.now + seconds, book.now + LONGEST_HOLD)
    book.admit([entry])
    return _shown(entry.lease)


def renew(book: Book, command: Fields, holder: str | None) -> Json:
    seconds = command.whole("seconds", 1, LONGEST_LEASE)
    entry, lease = _leased(book, command, holder)
    insist(entry.state == "held", "stale")
    lease.until = max(lease.until, min(book.now + seconds, lease.limit))
    book.save(entry)
    return _shown(lease)


def takeover(book: Book, command: Fields, holder: str | None) -> Json:
    entry = book.get(command.text("id"), holder)
    if entry.state != "held" or entry.lease is None:
        raise Refused("conflict")
    entry.lease.number = book.ranks.raise_to(book.ranks.value + 1)
    book.save(entry)
    return _shown(entry.lease)


def confirm(book: Book, command: Fields, holder: str | None) -> Json:
    entry, lease = _leased(book, command, holder)
    if not lease.confirmed:
        insist(entry.state == "held", "stale")
        lease.confirmed = True
        entry.state = "queued"
        book.save(entry)
    return {}

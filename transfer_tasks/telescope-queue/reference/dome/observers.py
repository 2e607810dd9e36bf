# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""The commands that a token may give. `holder` is its path, or None for the operator."""

from dome.book import Book
from dome.entries import Entry
from dome.fields import NAME_OR_GUEST, Fields, Json, insist
from dome.probing import PHANTOM
from dome.probing import probe as probe_plan
from dome.terms import read_terms
from dome.tokens import PATH, covers, permit_instruments

MOST_AT_ONCE = 500


def draft(book: Book, id: str, request: Fields, holder: str | None) -> Entry:
    terms = read_terms(request, book.zone)
    permit_instruments(holder, terms.instruments)
    return Entry(id, terms, terms, book.zone, holder)


def submit(book: Book, command: Fields, holder: str | None) -> Json:
    requests = [Fields(request) for request in command.items("requests", MOST_AT_ONCE)]
    drafts = [draft(book, request.text("id"), request, holder) for request in requests]
    insist(len({entry.id for entry in drafts}) == len(drafts))
    newcomers = []
    for entry in drafts:
        known = book.find(entry.id)
        if known is None or known.state == "lapsed":
            newcomers.append(entry)
        else:
            repeated = (known.first_terms, known.owner) == (entry.terms, holder)
            insist(repeated and known.state != "held", "conflict")
    book.keyring.afford(holder, sum(entry.terms.count for entry in newcomers))
    book.admit(newcomers)
    return {}


def amend(book: Book, command: Fields, holder: str | None) -> Json:
    request = command.inner("request")
    terms = read_terms(request, book.zone)
    entry = book.get(request.text("id", NAME_OR_GUEST), holder)
    insist(entry.state == "queued" and not entry.is_guest, "conflict")
    insist(terms.count >= entry.good + entry.open, "conflict")
    permit_instruments(entry.owner, terms.instruments)
    book.keyring.afford(entry.owner, terms.count - entry.terms.count)
    entry.terms = terms
    book.revise(entry)
    return {}


def cancel(book: Book, command: Fields, holder: str | None) -> Json:
    book.cancel(book.get(command.text("id", NAME_OR_GUEST), holder))
    return {}


def status(book: Book, command: Fields, holder: str | None) -> Json:
    entry = book.get(command.text("id", NAME_OR_GUEST), holder)
    return {
        "state": entry.state,
        "count": entry.terms.count,
        "good": entry.good,
        "open": entry.open,
        "short": book.planner.short(entry.id),
    }


def probe(book: Book, command: Fields, holder: str | None) -> Json:
    entry = draft(book, PHANTOM, command.inner("request"), holder)
    book.equipment.require(*entry.terms.instruments)
    entry.rank = book.ranks.value + 1
    most, rivals = probe_plan(book.planner, entry.demand())
    return {"most": most, "rivals": [id for id in rivals if covers(holder, book.get(id).owner)]}


def balance(book: Book, command: Fields, holder: str | None) -> Json:
    return {"left": book.keyring.left(holder)}


def revoke(book: Book, command: Fields, holder: str | None) -> Json:
    path = command.text("path", PATH)
    insist(covers(holder, path), "denied")
    book.keyring.revoke(path, book.now)
    for entry in book.live_under(path):
        book.cancel(entry)
    return {}

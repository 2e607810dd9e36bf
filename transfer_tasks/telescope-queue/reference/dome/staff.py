# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""The commands that are the operator's alone, and need no peer."""

from datetime import date

from dome.book import Book
from dome.fields import Fields, Json
from dome.leeway import Leeway
from dome.nights import night_at, night_seconds
from dome.slots import SLOT, written


def instrument(book: Book, command: Fields) -> Json:
    book.equipment.install(command.text("id"))
    return {}


def close(book: Book, command: Fields) -> Json:
    book.planner.review(
        book.equipment.close(command.text("id"), command.text("instrument"), command.period())
    )
    return {}


def reopen(book: Book, command: Fields) -> Json:
    book.planner.review(book.equipment.reopen(command.text("id")))
    return {}


def mount(book: Book, command: Fields) -> Json:
    telescope = command.text("telescope") if "telescope" in command.given else None
    book.planner.review(book.equipment.mount(command.text("instrument"), telescope, command.instant("from")))
    return {}


def plan(book: Book, command: Fields) -> Json:
    book.planner.mend()
    seating = book.planner.seating
    exposures = [
        {
            "request": claim.id,
            "instrument": seating.choices(claim, slot)[telescope],
            "slot": written(slot * SLOT),
        }
        for slot in sorted(seating.occupants)
        for telescope, claim in seating.occupants[slot].items()
    ]
    return {"exposures": exposures}


def pinned(book: Book, command: Fields) -> Json:
    book.planner.mend()
    pairs = Leeway(book.planner.seating).pinned()
    return {"pinned": [{"request": id, "slot": written(slot * SLOT)} for id, slot in pairs]}


def needed(book: Book, command: Fields) -> Json:
    book.planner.mend()
    pairs = Leeway(book.planner.seating).needed()
    return {"needed": [{"instrument": name, "slot": written(slot * SLOT)} for name, slot in pairs]}


def shortfalls(book: Book, command: Fields) -> Json:
    return {"short": book.planner.shortfalls()}


def night(book: Book, command: Fields) -> Json:
    number = night_at(book.zone, command.instant("at"))
    start, end = night_seconds(book.zone, number)
    return {"night": date.fromordinal(number).isoformat(), "from": written(start), "to": written(end)}


def programme(book: Book, command: Fields) -> Json:
    return {"token": book.keyring.enrol(command.text("id"))}


def rotate(book: Book, command: Fields) -> Json:
    return {"token": book.keyring.rotate(command.text("id"))}

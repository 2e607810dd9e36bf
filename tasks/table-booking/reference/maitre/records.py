"""What is kept about a venue."""

from typing import Any, TypedDict

Period = list[int]  # open and close, in minutes after the service date's midnight


class Declined(Exception):
    def __init__(self, word: str, status: int = 409) -> None:
        self.word, self.status = word, status


class Seating(TypedDict):
    tables: list[str]
    min: int
    max: int


class Visit(TypedDict):
    """A party's claim on some tables."""

    party: int
    starts: int
    ends: int
    date: str
    tables: list[str]
    fixed: bool


class Booking(TypedDict):
    id: str
    guest: str
    visit: Visit
    status: str
    version: int
    made: int
    free_until: int
    late: bool


class Entry(TypedDict):
    id: str
    guest: str
    visit: Visit
    status: str
    rank: int
    misses: int
    expires: int
    booking: str


class Receipt(TypedDict):
    fingerprint: str
    expires: float
    status: int
    body: Any


class Venue(TypedDict):
    zone: str
    turn: int
    stays: list[list[int]]
    tables: list[Seating]
    joins: list[Seating]
    hours: dict[str, list[Period]]  # by weekday, or by date
    bookings: dict[str, Booking]
    waitlist: dict[str, Entry]
    receipts: dict[str, Receipt]
    refs: dict[str, list[Any]]  # the booking's id, then the guest, party and start last taken in

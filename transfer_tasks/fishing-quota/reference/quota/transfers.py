# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Transfers and leases, as entries and deals both carry them."""

from quota import forms
from quota.books import Books
from quota.forms import Json
from quota.terms import Movement


def read_transfer(books: Books, given: Json) -> Json:
    hour = forms.hour(given.get("hour"))
    until = given.get("until")
    terms = {
        "hour": hour,
        "until": None if until is None else forms.number(until, hour + 1, forms.LAST_HOUR),
        "kg": forms.number(given.get("kg"), 1, forms.MOST_KG),
        "from": books.holder(given.get("from")).id,
        "to": books.holder(given.get("to")).id,
        "stock": books.stock(given.get("stock")).id,
    }
    forms.require(terms["from"] != terms["to"])
    return terms


def handovers(transfer: Json) -> list[tuple[Movement, Movement]]:
    """The giving side and the taking side of each."""
    stock, kg = transfer["stock"], transfer["kg"]
    legs = [(transfer["from"], transfer["to"], transfer["hour"])]
    if transfer["until"] is not None:
        legs.append((transfer["to"], transfer["from"], transfer["until"]))
    return [
        (Movement(giver, hour, stock, "traded", -kg), Movement(taker, hour, stock, "traded", kg))
        for giver, taker, hour in legs
    ]


def sides(transfer: Json) -> list[Movement]:
    return [side for handover in handovers(transfer) for side in handover]

# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Tells skippers when they can land fish, and how much."""

from typing import NamedTuple

from quota import forms
from quota.books import Books
from quota.crests import Crests
from quota.forms import LAST_HOUR, Json, digits


class Spell(NamedTuple):
    """Hours in which a holder's landings all go to one account."""

    crests: Crests
    first: int
    last: int


def spells(books: Books, query: Json) -> list[Spell]:
    first = forms.hour(digits(query.get("first")))
    last = forms.number(digits(query.get("last")), first, LAST_HOUR)
    holder, stock = books.holder(query.get("holder")), books.stock(query.get("stock"))
    starts = [first, *(hour for hour, _ in holder.periods if first < hour <= last)]
    return [
        Spell(books.account(holder.booked_to(start), stock.id).crests, start, following - 1)
        for start, following in zip(starts, [*starts[1:], last + 1], strict=True)
    ]


def sailing(books: Books, query: Json) -> Json:
    kg = forms.number(digits(query.get("kg")), 1, forms.MOST_KG)
    for crests, first, last in spells(books, query):
        if (hour := crests.earliest(first, last, kg)) is not None:
            return {"hour": hour}
    return {"hour": None}


def haul(books: Books, query: Json) -> Json:
    hauls = [(spell.crests.greatest(spell.first, spell.last), spell) for spell in spells(books, query)]
    kg, (crests, first, last) = max(hauls, key=lambda each: each[0])
    return {"kg": kg, "hour": crests.earliest(first, last, kg)}

# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Balances, statements and room."""

from bisect import bisect_left

from quota import forms
from quota.books import Books
from quota.forms import Json, digits
from quota.terms import Movement
from quota.transfers import read_transfer, sides
from quota.trial import trials_of


def balance(books: Books, query: Json) -> Json:
    hour = forms.hour(digits(query.get("hour")))
    account = books.account(books.holder(query.get("holder")).id, books.stock(query.get("stock")).id)
    return {"balance": account.balance(hour), "lapsed": account.lapsed(hour)}


def statement(books: Books, query: Json) -> Json:
    stock = books.stock(query.get("stock"))
    season = stock.season(digits(query.get("season")))
    account = books.account(books.holder(query.get("holder")).id, stock.id)
    figures = account.figures(season)
    closing = account.balance(min((season + 1) * stock.length - 1, forms.LAST_HOUR))
    cap = stock.cap(season, figures)
    return {
        "opening": closing - figures["granted"] - figures["traded"] + figures["landed"],
        **figures,
        "closing": closing,
        "cap": cap,
        "lapsing": max(0, closing - cap),
    }


def one_kilo(books: Books, query: Json) -> list[Movement]:
    hour, until = forms.hour(digits(query.get("hour"))), digits(query.get("until"))
    if "to" in query:
        return sides(read_transfer(books, {**query, "hour": hour, "until": until, "kg": 1}))
    forms.require(until is None)
    return [
        Movement(books.holder(query.get("from")).id, hour, books.stock(query.get("stock")).id, "traded", -1)
    ]


def room(books: Books, query: Json) -> Json:
    """A search will do: a cap moves by no more than the kilos do, so more kilos never mend a harm."""
    unit = one_kilo(books, query)
    trials = trials_of(books, unit)
    tried = [(trials[account], side) for side in unit if (account := books.account_of(side)) in trials]
    present = 1

    def harms(kg: int) -> bool:
        nonlocal present
        for trial, side in tried:
            trial.add(side._replace(kg=side.kg * (kg - present)))
        present = kg
        return not all(trial.harmless() for trial in trials.values())

    return {"kg": bisect_left(range(1, forms.MOST_KG + 1), True, key=harms)}

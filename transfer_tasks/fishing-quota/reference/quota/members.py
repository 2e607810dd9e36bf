# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Registers stocks and holders, and changes their terms."""

import json
from itertools import pairwise

from quota import catches, forms
from quota.books import Books
from quota.forms import LAST_HOUR, Json, require
from quota.terms import Holder, Movement, Period, Rule


def register(books: Books, body: Json) -> Json:
    stocks, holders = body.get("stocks"), body.get("holders")
    for given in forms.records([] if stocks is None else stocks):
        id = forms.name(given.get("id"))
        length = forms.number(given.get("length"), 1, LAST_HOUR + 1, default=LAST_HOUR + 1)
        carry = forms.number(given.get("carry"), 0, 100, default=0)
        if known := books.find_stock(id):
            require((known.length, known.carry) == (length, carry), "conflict")
        else:
            books.db.execute("INSERT INTO stocks (id, length, carry) VALUES (?, ?, ?)", (id, length, carry))
            catches.release(books, "stock", id)
    for id in map(forms.name, forms.items([] if holders is None else holders)):
        if books.db.execute("INSERT OR IGNORE INTO holders (id) VALUES (?)", (id,)).rowcount:
            catches.release(books, "holder", id)
    return {}


def set_rules(books: Books, body: Json, id: str) -> Json:
    stock = books.stock(id)
    rules: list[Rule] = []
    for given in forms.records(body.get("rules"), most=100):
        require(given.get("basis") in ("granted", "held"))
        rules.append(
            (stock.season(given.get("season")), forms.number(given.get("carry"), 0, 100), given["basis"])
        )
    forms.rising([season for season, _, _ in rules])
    stock.rules[:] = rules
    books.db.execute("UPDATE stocks SET rules = ? WHERE id = ?", (json.dumps(rules), id))
    for holder, season in books.db.execute("SELECT holder, season FROM seasons WHERE stock = ?", (id,)):
        books.account(holder, id).renew_cap(season)
    return {}


def read_periods(books: Books, body: Json, id: str) -> list[Period]:
    periods: list[Period] = []
    for given in forms.records(body.get("periods"), most=100):
        pool = given.get("pool")
        require(pool != id)
        periods.append((forms.hour(given.get("hour")), None if pool is None else books.holder(pool).id))
    forms.rising([hour for hour, _ in periods])
    return periods


def set_pools(books: Books, body: Json, id: str) -> Json:
    old, new = books.holder(id), Holder(id, read_periods(books, body, id))
    edges = sorted({0, LAST_HOUR + 1, *(period[0] for period in old.periods + new.periods)})
    for start, end in pairwise(edges):
        was, becomes = old.booked_to(start), new.booked_to(start)
        if was == becomes:
            continue
        rows = books.db.execute(
            "SELECT * FROM named WHERE holder = ? AND hour >= ? AND hour < ? AND kg != 0", (id, start, end)
        )
        for movement in map(Movement._make, rows):
            books.account(was, movement.stock).post(movement.undone())
            books.account(becomes, movement.stock).post(movement)
    old.periods[:] = new.periods
    books.db.execute("UPDATE holders SET periods = ? WHERE id = ?", (json.dumps(new.periods), id))
    return {}

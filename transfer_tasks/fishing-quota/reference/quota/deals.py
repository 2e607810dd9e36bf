# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Lodges and withdraws deals."""

import json

from quota import forms
from quota.books import Books
from quota.forms import Json, require
from quota.transfers import read_transfer


def lodge(books: Books, body: Json) -> Json:
    for id, deal in forms.by_id(body.get("deals")).items():
        listed = forms.records(deal.get("transfers"), 1, 20)
        transfers = json.dumps([read_transfer(books, given) for given in listed])
        if known := books.db.execute("SELECT transfers FROM deals WHERE id = ?", (id,)).fetchone():
            require(known[0] == transfers, "conflict")
        else:
            books.db.execute("INSERT INTO deals VALUES (NULL, ?, ?, 'waiting')", (id, transfers))
    return {}


def state(books: Books, query: Json, id: str) -> Json:
    row = books.db.execute("SELECT state FROM deals WHERE id = ?", (forms.name(id),)).fetchone()
    require(row, "unknown")
    return {"state": row[0]}


def withdraw(books: Books, body: Json, id: str) -> Json:
    require(state(books, {}, id)["state"] != "settled", "conflict")
    books.db.execute("UPDATE deals SET state = 'withdrawn' WHERE id = ?", (id,))
    return {}

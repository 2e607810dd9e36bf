# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""The slips that an office has, and which of them stand. A port is a head office with nobody registered."""

import hashlib
import json
from collections.abc import Iterable
from typing import NamedTuple

from quota import catches, forms
from quota.books import Books
from quota.catches import Catch
from quota.forms import Json


class Slip(NamedTuple):
    """The fields are in order of rank: of two slips for a ticket, the greater stands."""

    ticket: str
    issue: int
    kg: int
    hour: int
    holder: str
    stock: str


def read_slip(given: Json) -> Slip:
    return Slip(
        forms.name(given.get("ticket")),
        forms.number(given.get("issue"), 1, 1_000_000),
        forms.number(given.get("kg"), 0, forms.MOST_KG),
        forms.hour(given.get("hour")),
        forms.name(given.get("holder")),
        forms.name(given.get("stock")),
    )


def keep(books: Books, slips: Iterable[Slip]) -> None:
    standing: dict[str, Catch | None] = {}
    for slip in slips:
        text = json.dumps(slip)
        digest = hashlib.sha256(text.encode()).hexdigest()
        books.db.execute(
            "INSERT OR IGNORE INTO slips VALUES (?, ?, ?)", (digest[:16], int(digest[-10:], 16), text)
        )
        rival = books.db.execute("SELECT slip FROM tickets WHERE ticket = ?", (slip.ticket,)).fetchone()
        if rival is None or slip > Slip(*json.loads(rival[0])):
            books.db.execute("REPLACE INTO tickets VALUES (?, ?)", (slip.ticket, text))
            standing[slip.ticket] = Catch(slip.holder, slip.stock, slip.hour, slip.kg)
    catches.revise(books, "slip", standing)


def enter(books: Books, body: Json) -> Json:
    keep(books, map(read_slip, forms.records(body.get("slips"))))
    return {}


def tickets(books: Books, query: Json) -> Json:
    rows = books.db.execute("SELECT slip FROM tickets ORDER BY ticket")
    return {"tickets": [Slip(*json.loads(text))._asdict() for (text,) in rows]}

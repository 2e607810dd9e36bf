# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Files batches of entries."""

import json

from quota import forms
from quota.books import Books
from quota.forms import Json, Refusal, require
from quota.terms import Movement
from quota.transfers import read_transfer, sides
from quota.trial import refuse_harm

FIGURE_OF_FACT = {"grant": "granted", "landing": "landed"}


def read_entry(books: Books, given: Json) -> Json:
    match kind := given.get("kind"):
        case "grant" | "landing":
            return {
                "kind": kind,
                "hour": forms.hour(given.get("hour")),
                "kg": forms.number(given.get("kg"), 1, forms.MOST_KG),
                "holder": books.holder(given.get("holder")).id,
                "stock": books.stock(given.get("stock")).id,
            }
        case "transfer":
            return {"kind": kind, **read_transfer(books, given)}
        case "void":
            return {"kind": kind, "of": forms.name(given.get("of"))}
    raise Refusal("invalid")


def movements_of(entry: Json) -> list[Movement]:
    if entry["kind"] == "transfer":
        return sides(entry)
    figure = FIGURE_OF_FACT[entry["kind"]]
    return [Movement(entry["holder"], entry["hour"], entry["stock"], figure, entry["kg"])]


def strike_out(books: Books, id: str) -> list[Movement]:
    """Mark the entry void, and give what undoes it."""
    row = books.db.execute("SELECT terms, voided FROM entries WHERE id = ?", (id,)).fetchone()
    require(row, "unknown")
    entry, voided = json.loads(row[0]), row[1]
    require(entry["kind"] != "void", "conflict")
    if voided:
        return []
    books.db.execute("UPDATE entries SET voided = 1 WHERE id = ?", (id,))
    return [movement.undone() for movement in movements_of(entry)]


def file_batch(books: Books, body: Json) -> Json:
    batch = {id: read_entry(books, given) for id, given in forms.by_id(body.get("entries")).items()}
    facts: list[Movement] = []
    judged: list[Movement] = []
    new = []
    for id, entry in batch.items():
        terms = json.dumps(entry)
        if known := books.db.execute("SELECT terms FROM entries WHERE id = ?", (id,)).fetchone():
            require(known[0] == terms, "conflict")
            continue
        new.append((id, terms))
        if entry["kind"] == "void":
            for movement in strike_out(books, entry["of"]):
                (facts if movement.figure == "landed" else judged).append(movement)
        else:
            (judged if entry["kind"] == "transfer" else facts).extend(movements_of(entry))
    books.post(facts)
    refuse_harm(books, judged)
    books.post(judged)
    books.db.executemany("INSERT INTO entries (id, terms) VALUES (?, ?)", new)
    return {"filed": len(new)}

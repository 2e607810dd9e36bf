# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Two offices find the slips that only one of them has, by comparing ever smaller buckets.

A bucket is the slips whose hashes share a prefix. An office remembers nothing of a call or of other
offices, since its folder may be put back or copied: the message carries the buckets still to do.
"""

import json
import sqlite3

from quota import slips
from quota.books import Books
from quota.forms import Json, Refusal, require
from quota.slips import Slip

HEX = "0123456789abcdef"
HANDFUL = 8  # two handfuls of the longest slips leave room for the rest of a message


def checksums(db: sqlite3.Connection, prefix: str) -> list[int]:
    sums = dict(
        db.execute(
            "SELECT substr(key, ?, 1), sum(checksum) FROM slips WHERE key >= ? AND key < ? GROUP BY 1",
            (len(prefix) + 1, prefix, prefix + "g"),
        )
    )
    return [sums.get(digit, 0) for digit in HEX]


def first_keys(db: sqlite3.Connection, prefix: str, most: int) -> list[str]:
    rows = db.execute(
        "SELECT key FROM slips WHERE key >= ? AND key < ? LIMIT ?", (prefix, prefix + "g", most)
    )
    return [key for (key,) in rows]


def look_up(db: sqlite3.Connection, keys: list[str]) -> list[Slip]:
    rows = (db.execute("SELECT slip FROM slips WHERE key = ?", (key,)).fetchone() for key in keys)
    return [Slip(*json.loads(row[0])) for row in rows if row]


def describe(db: sqlite3.Connection, prefix: str) -> Json:
    keys = first_keys(db, prefix, HANDFUL + 1)
    if len(keys) <= HANDFUL:
        return {"bucket": prefix, "keys": keys}
    return {"bucket": prefix, "sums": checksums(db, prefix)}


def respond(books: Books, heard: Json) -> Json:
    db = books.db
    slips.keep(books, (Slip(*fields) for fields in heard.get("give", [])))
    todo, prefix = heard.get("todo", []), heard.get("bucket", "")
    give, want = look_up(db, heard.get("want", [])), []
    if "sums" in heard:
        pairs = zip(HEX, checksums(db, prefix), heard["sums"], strict=True)
        todo += [prefix + digit for digit, ours, theirs in pairs if ours != theirs]
    elif "keys" in heard:
        want = [key for key in heard["keys"] if not look_up(db, [key])]
        lacking = [key for key in first_keys(db, prefix, 2 * HANDFUL + 1) if key not in heard["keys"]]
        give += look_up(db, lacking[:HANDFUL])
        if len(lacking) > HANDFUL:
            todo.append(prefix)
    said = describe(db, todo.pop()) if todo else {}
    return said | {field: value for field, value in (("todo", todo), ("give", give), ("want", want)) if value}


def exchange(books: Books, body: Json) -> Json:
    message = body.get("message")
    if message is None:
        said = describe(books.db, "")
    else:
        require(isinstance(message, str))
        try:
            said = respond(books, json.loads(message))
        except (ValueError, TypeError, AttributeError) as error:
            raise Refusal("invalid") from error
    return {"message": json.dumps(said, separators=(",", ":")) if said else None}

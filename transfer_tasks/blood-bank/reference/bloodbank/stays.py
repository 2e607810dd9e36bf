# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Which bags were in a place during a period, found without reading those that were not.

A finished stay is filed under its *fork*: the roundest binary number after its start and not after its
stop. Only a few dozen forks outside a period can belong to stays that reach into it.
"""

from bloodbank.fields import LAST_INSTANT
from bloodbank.storage import Row, Store

STILL_THERE = -1
BITS = range(LAST_INSTANT.bit_length() + 1)


def _fork(start: int, stop: int) -> int:
    zeros = (start ^ stop).bit_length() - 1
    return stop >> zeros << zeros


def begin_stay(db: Store, n: int, product: str, place: str, at: int) -> None:
    db.put("stays", bag=n, place=place, product=product, start=at, fork=STILL_THERE)


def add_past_stay(db: Store, n: int, product: str, place: str, start: int, stop: int) -> None:
    db.put("stays", bag=n, place=place, product=product, start=start, stop=stop, fork=_fork(start, stop))


def current_stay(db: Store, n: int) -> Row | None:
    return db.one("SELECT * FROM stays WHERE bag = ? AND stop IS NULL", n)


def end_stay(db: Store, stay: Row, at: int) -> None:
    if at == stay["start"]:
        db.run("DELETE FROM stays WHERE n = ?", stay["n"])
    else:
        db.change("stays", stay["n"], stop=at, fork=_fork(stay["start"], at))


def stays_during(db: Store, place: str, product: str, start: int, stop: int) -> list[Row]:
    """Each as the bag, when it came, and when it went or else the end of the period."""
    earlier = {start >> bit << bit for bit in BITS}
    later = {((stop >> bit) + 1) << bit for bit in BITS} | {STILL_THERE}
    searches = (
        ("stays_by_stop", f"fork IN ({', '.join(map(str, earlier))}) AND stop > ?3"),
        ("stays_by_start", "fork > ?3 AND fork <= ?4"),
        ("stays_by_start", f"fork IN ({', '.join(map(str, later))}) AND start < ?4"),
    )
    query = " UNION ALL ".join(
        f"""SELECT bag, start, coalesce(stop, ?4) FROM stays INDEXED BY {index}
        WHERE place = ?1 AND product = ?2 AND {condition}"""
        for index, condition in searches
    )
    return db.all(query, place, product, start, stop)


def note_recall(db: Store, id: str, donor: str, start: int, stop: int) -> None:
    """Standing recalls are filed by fork too."""
    if start < stop:
        db.put("recalled_times", recall=id, donor=donor, fork=_fork(start, stop), start=start, stop=stop)


def is_caught(db: Store, donor: str, drawn: int) -> bool:
    if not db.one("SELECT 1 FROM recalled_times WHERE donor = ? LIMIT 1", donor):
        return False
    searches = (
        ("recalled_by_stop", {drawn >> bit << bit for bit in BITS}, "stop > ?2"),
        ("recalled_by_start", {((drawn >> bit) + 1) << bit for bit in BITS}, "start <= ?2"),
    )
    query = " UNION ALL ".join(
        f"""SELECT 1 FROM recalled_times INDEXED BY {index}
        WHERE donor = ?1 AND fork IN ({", ".join(map(str, forks))}) AND {condition}"""
        for index, forks, condition in searches
    )
    return bool(db.one(f"{query} LIMIT 1", donor, drawn))


def ever_used(db: Store, place: str, product: str) -> bool:
    return bool(db.one("SELECT 1 FROM stays WHERE place = ? AND product = ? LIMIT 1", place, product))

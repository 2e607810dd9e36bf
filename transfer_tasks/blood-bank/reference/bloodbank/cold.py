# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Where bags were, how cold it was there, and the bad seconds that follow.

`spans` holds the winning log for each stretch of a place, without overlaps.
"""

from bisect import bisect_right
from collections import Counter
from itertools import accumulate

from bloodbank.fields import Fields, require
from bloodbank.lineage import refresh
from bloodbank.stays import add_past_stay, begin_stay, current_stay, end_stay, ever_used, stays_during
from bloodbank.storage import Row, Store

RANGES = {"red": (20, 60), "plasma": (-1000, -180), "platelets": (200, 240)}
Stretch = tuple[int, int, int | None]  # start, stop, and the temperature if one is known


def is_bad(product: str, tenths: int | None) -> bool:
    low, high = RANGES[product]
    return tenths is not None and not low <= tenths <= high


def _spans(db: Store, place: str, start: int, stop: int) -> list[Row]:
    return db.all(
        """SELECT start, stop, serial, tenths FROM spans WHERE place = ?1 AND start < ?3 AND stop > ?2
        AND start >= coalesce((SELECT max(start) FROM spans WHERE place = ?1 AND start <= ?2), 0)
        ORDER BY start""",
        place,
        start,
        stop,
    )


def _bad_between(db: Store, product: str, place: str, since: int, until: int) -> int:
    spans = _spans(db, place, since, until) if since < until else []
    bad = (span for span in spans if is_bad(product, span["tenths"]))
    return sum(min(span["stop"], until) - max(span["start"], since) for span in bad)


def relocate(db: Store, n: int, product: str, place: str | None, at: int) -> None:
    """The bag went to a place, or to none. If that is old news, logs since then are counted again."""
    change = 0
    if stay := current_stay(db, n):
        at = max(at, stay["start"])
        end_stay(db, stay, at)
        change -= _bad_between(db, product, stay["place"], at, db.now)
    if place:
        begin_stay(db, n, product, place, at)
        db.change("bags", n, place=place)
        change += _bad_between(db, product, place, at, db.now)
    if change:
        _charge(db, {n: change})


def interpose(db: Store, n: int, product: str, place: str, at: int) -> None:
    """The bag went to a place, and was there until the next move that we know of."""
    stay = db.one("SELECT * FROM stays WHERE bag = ? AND start <= ? ORDER BY start DESC LIMIT 1", n, at)
    if stay and stay["stop"] is None:
        relocate(db, n, product, place, at)
    elif stay and at < stay["stop"]:
        went = stay["stop"]
        end_stay(db, stay, at)
        add_past_stay(db, n, product, place, at, went)
        before = _bad_between(db, product, stay["place"], at, went)
        if change := _bad_between(db, product, place, at, went) - before:
            _charge(db, {n: change})


def record_visit(db: Store, n: int, product: str, place: str, came: int, went: int) -> None:
    """A stay that was over before we heard of it, so that logs since then need not be read."""
    db.change("bags", n, place=place)
    begin_stay(db, n, product, place, came)
    if stay := current_stay(db, n):
        end_stay(db, stay, max(came, went))
    if seconds := _bad_between(db, product, place, came, went):
        _charge(db, {n: seconds})


def _charge(db: Store, seconds: dict[int, int]) -> None:
    for n, more in seconds.items():
        db.run("UPDATE bags SET bad_seconds = bad_seconds + ? WHERE n = ?", more, n)
    refresh(db, seconds)


def _overlay(db: Store, place: str, start: int, stop: int, serial: int, tenths: int) -> list[Stretch]:
    """Lay a log over the spans. Gives the stretches that it won, with what they were before."""
    won: list[Stretch] = []
    cursor = start
    for old_start, old_stop, old_serial, old_tenths in _spans(db, place, start, stop):
        if cursor < old_start:
            won.append((cursor, old_start, None))
        cursor = min(old_stop, stop)
        if old_serial < serial:
            won.append((max(old_start, start), cursor, old_tenths))
            db.run("DELETE FROM spans WHERE place = ? AND start = ?", place, old_start)
            for left, right in ((old_start, start), (stop, old_stop)):
                if left < right:
                    db.put("spans", place=place, start=left, stop=right, serial=old_serial, tenths=old_tenths)
    if cursor < stop:
        won.append((cursor, stop, None))
    joined: list[list[int]] = []
    for left, right, _ in won:
        if joined and joined[-1][1] == left:
            joined[-1][1] = right
        else:
            joined.append([left, right])
    for left, right in joined:
        db.put("spans", place=place, start=left, stop=right, serial=serial, tenths=tenths)
    return won


class Difference:
    """The bad seconds that one log adds or takes away, summed up to any instant."""

    def __init__(self, product: str, won: list[Stretch], tenths: int) -> None:
        signed = ((start, stop, is_bad(product, tenths) - is_bad(product, was)) for start, stop, was in won)
        self.pieces = [piece for piece in signed if piece[2]]
        self._totals = [0, *accumulate((stop - start) * sign for start, stop, sign in self.pieces)]

    def before(self, instant: int) -> int:
        index = bisect_right(self.pieces, instant, key=lambda piece: piece[0]) - 1
        if index < 0:
            return 0
        start, stop, sign = self.pieces[index]
        return self._totals[index] + (min(stop, instant) - start) * sign


def take_logs(db: Store, request: Fields) -> None:
    seconds: Counter[int] = Counter()
    for log in request.objects("logs"):
        place, serial, tenths = log.name("place"), log.number("serial"), log.number("tenths", -1000, 1000)
        start, stop = log.period()
        require(stop <= db.now)
        if db.one("SELECT 1 FROM serials WHERE place = ? AND serial = ?", place, serial):
            continue
        db.put("serials", place=place, serial=serial)
        won = _overlay(db, place, start, stop, serial, tenths)
        for product in RANGES:
            difference = Difference(product, won, tenths)
            if difference.pieces and ever_used(db, place, product):
                for n, came, went in stays_during(db, place, product, start, stop):
                    seconds[n] += difference.before(went) - difference.before(came)
    _charge(db, {n: more for n, more in seconds.items() if more})

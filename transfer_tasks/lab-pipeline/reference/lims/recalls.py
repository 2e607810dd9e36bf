# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Which doses are bad, and how bad.

A recall's window is cut into *spans*, each a power of two long and starting at a multiple of its length.
A second lies in one span of each length, so judging a dose costs the same however many recalls its lot has.
"""

from lims.cones import Place
from lims.entries import GIVEN_OFF, PICKED_UP, POURED, SPLASHED
from lims.fields import LAST_SECOND, Fields
from lims.refusals import require
from lims.store import Store, moment_of, second_of

LOST_ON_THE_WAY = {POURED: 0, PICKED_UP: 0, GIVEN_OFF: 2, SPLASHED: 3}
LOST_IN_A_WASH = 4
SPAN_LENGTHS = [1 << bits for bits in range(LAST_SECOND.bit_length())]


def washes_survived(store: Store) -> int:
    """The most washes that anything now recalled can get through."""
    strongest = int(store.value("SELECT max(strength) FROM recalls") or 1)
    return (strongest - 1) // LOST_IN_A_WASH


def covered_doses(store: Store, recall: str) -> list[Place]:
    terms = store.row("SELECT lot, start, stop FROM recalls WHERE id = ?", recall)
    if terms is None:
        return []
    return store.rows(
        "SELECT vessel, moment FROM additions WHERE lot = ? AND moment >= ? AND moment < ?", *terms
    )


def _span_around(second: int, length: int) -> int:
    """A span is known by its middle, in half seconds, which no other span shares."""
    return 2 * (second - second % length) + length


def _count_spans(store: Store, recall: str, change: int) -> None:
    terms = store.row("SELECT lot, start, stop, strength FROM recalls WHERE id = ?", recall)
    if terms is None:
        return
    lot, second, stop, strength = terms[0], second_of(terms[1]), second_of(terms[2]), terms[3]
    while second < stop:
        length = max(length for length in SPAN_LENGTHS if second % length == 0 and second + length <= stop)
        store.run(
            """INSERT INTO recalled_spans VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT (lot, middle, strength) DO UPDATE SET recalls = recalls + ?4""",
            (lot, _span_around(second, length), strength or 0, change),
        )
        second += length


def declare(store: Store, request: Fields) -> None:
    start, stop = request.second("from"), request.second("until")
    require(start is None or stop is None or start < stop)
    strength = request.number("strength", 1, 9) if request.has("strength") else None
    window = moment_of(start or 0), moment_of(LAST_SECOND + 1 if stop is None else stop)
    _count_spans(store, request.name("id"), -1)
    store.run(
        "INSERT OR REPLACE INTO recalls VALUES (?, ?, ?, ?, ?)",
        (request.name("id"), request.name("lot"), *window, strength),
    )
    _count_spans(store, request.name("id"), 1)


def withdraw(store: Store, recall: str) -> None:
    _count_spans(store, recall, -1)
    require(store.run("DELETE FROM recalls WHERE id = ?", (recall,)).rowcount, "unknown")


class Verdicts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._ever_recalled: dict[str, bool] = {}

    def on(self, lot: str, moment: int) -> tuple[bool, int]:
        """Whether a recall without a strength covers the dose, and the level that the others give it."""
        if lot not in self._ever_recalled:
            found = self._store.row("SELECT 1 FROM recalled_spans WHERE lot = ? LIMIT 1", lot)
            self._ever_recalled[lot] = found is not None
        if not self._ever_recalled[lot]:
            return False, 0
        second = second_of(moment)
        strengths = self._store.column(
            f"""SELECT strength FROM recalled_spans
            WHERE lot = ? AND middle IN ({",".join("?" * len(SPAN_LENGTHS))}) AND recalls > 0""",
            lot,
            *(_span_around(second, length) for length in SPAN_LENGTHS),
        )
        return 0 in strengths, max(strengths, default=0)

# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Which doses are bad, and how bad."""

from lims.cones import Place
from lims.entries import GIVEN_OFF, PICKED_UP, POURED, SPLASHED
from lims.fields import LAST_SECOND, Fields
from lims.refusals import require
from lims.store import Store, moment_of

LOST_ON_THE_WAY = {POURED: 0, PICKED_UP: 0, GIVEN_OFF: 2, SPLASHED: 3}
LOST_IN_A_WASH = 4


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


def declare(store: Store, request: Fields) -> None:
    start, stop = request.second("from"), request.second("until")
    require(start is None or stop is None or start < stop)
    strength = request.number("strength", 1, 9) if request.has("strength") else None
    window = moment_of(start or 0), moment_of(LAST_SECOND + 1 if stop is None else stop)
    store.run(
        "INSERT OR REPLACE INTO recalls VALUES (?, ?, ?, ?, ?)",
        (request.name("id"), request.name("lot"), *window, strength),
    )


def withdraw(store: Store, recall: str) -> None:
    require(store.run("DELETE FROM recalls WHERE id = ?", (recall,)).rowcount, "unknown")


class Verdicts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_lot: dict[str, list[tuple[int, int, int | None]]] = {}

    def on(self, lot: str, moment: int) -> tuple[bool, int]:
        """Whether a recall without a strength covers the dose, and the level that the others give it."""
        if lot not in self._by_lot:
            self._by_lot[lot] = self._store.rows(
                "SELECT start, stop, strength FROM recalls WHERE lot = ?", lot
            )
        strengths = [strength for start, stop, strength in self._by_lot[lot] if start <= moment < stop]
        return None in strengths, max(filter(None, strengths), default=0)

# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""What lies upstream and downstream of some places.

A vessel's life is cut into *uses* by its washes. A search remembers how much of each use it has
covered, so no row is fetched twice. Uses beyond a wash wait for the next round, so that each is
first met by the path with the fewest washes.
"""

from collections.abc import Iterable

from lims.store import DAWN, DUSK, Store
from lims.volumes import wash_after, wash_before

Place = tuple[str, int]  # a vessel and a moment


class Upstream:
    """The rows that decide what was in the places just before their moments."""

    def __init__(self, store: Store, places: Iterable[Place], washes_crossed: int) -> None:
        self.contacts: list[tuple[int, str, str, int]] = []  # moment, target, source, way
        self.additions: list[tuple[int, str, str | None, str | None]] = []  # moment, vessel, sample, lot
        self.washes: list[Place] = []
        self._store = store
        self._covered_to: dict[Place, int] = {}  # by the wash that began the use
        self._latest_use: dict[str, tuple[int, int]] = {}
        waiting = sorted(places, key=lambda place: place[1])
        for _ in range(washes_crossed + 1):
            known = len(self.washes)
            while waiting:
                waiting += self._cover(*waiting.pop())
            waiting = self.washes[known:]

    def _cover(self, vessel: str, moment: int) -> list[Place]:
        start, stop = self._latest_use.get(vessel, (0, 0))
        if start < moment <= stop:
            return []
        washed = wash_before(self._store, vessel, moment)
        if (vessel, washed) not in self._covered_to and washed != DAWN:
            self.washes.append((vessel, washed))
        start = self._covered_to.get((vessel, washed), washed)
        if moment <= start:
            return []
        self._covered_to[vessel, washed] = moment
        self._latest_use[vessel] = (washed, moment)
        span = (vessel, start, moment)
        self.additions += self._store.run(
            """SELECT moment, vessel, sample, lot FROM additions
            WHERE vessel = ? AND moment >= ? AND moment < ?""",
            span,
        )
        arrivals = self._store.rows(
            """SELECT moment, target, source, way FROM contacts
            WHERE target = ? AND moment >= ? AND moment < ?""",
            *span,
        )
        self.contacts += arrivals
        return [(source, when) for when, _, source, _ in arrivals]


class Downstream:
    """Where the contents of the places could get to, from just after their moments."""

    def __init__(self, store: Store, places: Iterable[Place], washes_crossed: int) -> None:
        self.readings: set[str] = set()
        self.vessels: set[str] = set()  # those whose present use is reached
        self._store = store
        self._covered_from: dict[Place, int] = {}  # by the wash that ends the use
        self._latest_use: dict[str, tuple[int, int]] = {}
        self._washes: list[Place] = []
        waiting = sorted(places, key=lambda place: -place[1])
        for _ in range(washes_crossed + 1):
            while waiting:
                waiting += self._cover(*waiting.pop())
            waiting, self._washes = self._washes, []

    def _cover(self, vessel: str, moment: int) -> list[Place]:
        start, stop = self._latest_use.get(vessel, (0, 0))
        if start <= moment < stop:
            return []
        washed = wash_after(self._store, vessel, moment)
        if washed == DUSK:
            self.vessels.add(vessel)
        elif (vessel, washed) not in self._covered_from:
            self._washes.append((vessel, washed))
        stop = self._covered_from.get((vessel, washed), washed)
        if moment >= stop:
            return []
        self._covered_from[vessel, washed] = moment
        self._latest_use[vessel] = (moment, washed)
        span = (vessel, moment, stop)
        self.readings.update(
            self._store.column(
                "SELECT id FROM readings WHERE vessel = ? AND moment > ? AND moment <= ?", *span
            )
        )
        return self._store.rows(
            "SELECT target, moment FROM contacts WHERE source = ? AND moment > ? AND moment <= ?", *span
        )

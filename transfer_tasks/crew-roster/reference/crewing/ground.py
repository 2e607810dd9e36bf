# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""The stored airline, read piece by piece as one request comes to need it."""

from __future__ import annotations

from typing import Any, NamedTuple

from crewing.fields import Declined
from crewing.store import Db

Key = tuple[int, str]
PAGE = 24
LEG = "legs.id, trip, aircraft, origin, destination, legs.planned, block, delay, departs"


class Airport(NamedTuple):
    id: str
    zone: str
    curfew: tuple[int, int] | None


class Leg:
    """One object for each leg within a request, so legs are compared by identity."""

    def __init__(self, row: Any, origin: Airport, destination: Airport) -> None:
        self.id: str = row[0]
        self.trip: str = row[1]
        self.aircraft: str = row[2]
        self.origin = origin
        self.destination = destination
        self.planned: int = row[5]
        self.block: int = row[6]
        self.delay: int = row[7]
        self.departs: int = row[8]
        self.key: Key = (self.planned, self.id)


class Body(NamedTuple):
    """A member's body clock at a duty, and the stay that may replace it."""

    zone: str
    stay: str
    nights: int


class Mark(NamedTuple):
    """What is kept with a seat. Only the first leg of a duty carries the verdicts."""

    body: Body
    broken: tuple[str, ...]
    unsound: bool = False


class Ground:
    def __init__(self, db: Db) -> None:
        self.db = db
        self._airports: dict[str, Airport] = {}
        self._legs: dict[str, Leg] = {}
        self._trips: dict[str, list[Leg]] = {}
        self._homes: dict[str, str] = {}
        self._crews: dict[Leg, list[str]] = {}
        self._marks: dict[tuple[str, Leg], Mark | None] = {}
        self._rotations: dict[tuple[Leg, bool], Leg | None] = {}
        self._lines: dict[tuple[str, Key, bool], Leg | None] = {}

    def _one(self, query: str, wanted: str) -> Any:
        row = self.db.execute(query, (wanted,)).fetchone()
        if row is None:
            raise Declined("missing")
        return row

    def airport(self, code: str) -> Airport:
        if code not in self._airports:
            zone, closes, opens = self._one("SELECT zone, closes, opens FROM airports WHERE id = ?", code)
            self._airports[code] = Airport(code, zone, None if closes is None else (closes, opens))
        return self._airports[code]

    def home_zone(self, crew: str) -> str:
        if crew not in self._homes:
            self._homes[crew] = self.airport(self._one("SELECT base FROM members WHERE id = ?", crew)[0]).zone
        return self._homes[crew]

    def _adopt(self, row: Any) -> Leg:
        if row[0] not in self._legs:
            self._legs[row[0]] = Leg(row, self.airport(row[3]), self.airport(row[4]))
        return self._legs[row[0]]

    def leg(self, flight: str) -> Leg:
        return self._legs.get(flight) or self._adopt(
            self._one(f"SELECT {LEG} FROM legs WHERE id = ?", flight)
        )

    def trip(self, trip: str) -> list[Leg]:
        if trip not in self._trips:
            rows = self.db.execute(f"SELECT {LEG} FROM legs WHERE trip = ? ORDER BY planned, id", (trip,))
            self._trips[trip] = [self._adopt(row) for row in rows.fetchall()]
        if not self._trips[trip]:
            raise Declined("missing")
        return self._trips[trip]

    def departs(self, leg: Leg) -> int:
        return leg.departs

    def delay(self, leg: Leg) -> int:
        return leg.delay

    def crew_on(self, leg: Leg) -> list[str]:
        if leg not in self._crews:
            rows = self.db.execute("SELECT crew FROM seats WHERE leg = ? ORDER BY crew", (leg.id,))
            self._crews[leg] = [crew for (crew,) in rows]
        return self._crews[leg]

    def share(self, crew: str, trip: str) -> frozenset[Leg]:
        return frozenset(leg for leg in self.trip(trip) if crew in self.crew_on(leg))

    def members_of(self, trip: str) -> list[str]:
        return sorted({crew for leg in self.trip(trip) for crew in self.crew_on(leg)})

    def in_rotation(self, leg: Leg, onward: bool) -> Leg | None:
        """The aircraft's leg after this one, or before it."""
        if (leg, onward) not in self._rotations:
            sign, order = (">", "ASC") if onward else ("<", "DESC")
            row = self.db.execute(
                f"SELECT {LEG} FROM legs WHERE aircraft = ? AND (planned, id) {sign} (?, ?)"
                f" ORDER BY planned {order}, id {order} LIMIT 1",
                (leg.aircraft, *leg.key),
            ).fetchone()
            neighbour = self._rotations[leg, onward] = self._adopt(row) if row else None
            if neighbour:
                self._rotations[neighbour, not onward] = leg
        return self._rotations[leg, onward]

    def in_line(self, crew: str, key: Key, onward: bool) -> Leg | None:
        """The member's nearest leg after a place in the timetable's order, or before it."""
        if (crew, key, onward) not in self._lines:
            self._read_page(crew, key, onward)
        return self._lines[crew, key, onward]

    def _read_page(self, crew: str, key: Key, onward: bool) -> None:
        sign, order = (">", "ASC") if onward else ("<", "DESC")
        rows = self.db.execute(
            f"SELECT {LEG}, body, stay, nights, broken, unsound FROM seats CROSS JOIN legs ON legs.id = leg"
            f" WHERE crew = ? AND (seats.planned, leg) {sign} (?, ?)"
            f" ORDER BY seats.planned {order}, leg {order} LIMIT {PAGE}",
            (crew, *key),
        ).fetchall()
        passed = None
        for row in rows:
            leg = self._lines[crew, key, onward] = self._adopt(row)
            self._marks[crew, leg] = _mark(row[9:])
            if passed:
                self._lines[crew, leg.key, not onward] = passed
            key, passed = leg.key, leg
        if len(rows) < PAGE:
            self._lines[crew, key, onward] = None

    def filed_between(self, crew: str, first: Key, last: Key) -> dict[Leg, bool]:
        """All legs between two places in the timetable, in order, and whether the member is on each."""
        rows = self.db.execute(
            f"SELECT {LEG}, crew FROM legs INDEXED BY legs_in_order"
            " LEFT JOIN seats ON crew = ? AND seats.planned = legs.planned AND leg = id"
            " WHERE (legs.planned, id) >= (?, ?) AND (legs.planned, id) <= (?, ?) ORDER BY legs.planned, id",
            (crew, *first, *last),
        ).fetchall()
        return {self._adopt(row): row[9] is not None for row in rows}

    def unsound_duties(self, crew: str) -> list[Key]:
        query = "SELECT planned, leg FROM seats INDEXED BY seats_unsound WHERE crew = ? AND unsound"
        return self.db.execute(query, (crew,)).fetchall()

    def mark(self, crew: str, leg: Leg) -> Mark | None:
        if (crew, leg) not in self._marks:
            row = self.db.execute(
                "SELECT body, stay, nights, broken, unsound FROM seats"
                " WHERE crew = ? AND planned = ? AND leg = ?",
                (crew, *leg.key),
            ).fetchone()
            self._marks[crew, leg] = _mark(row) if row else None
        return self._marks[crew, leg]


def _mark(columns: Any) -> Mark:
    return Mark(Body(*columns[:3]), tuple(columns[3].split()), bool(columns[4]))

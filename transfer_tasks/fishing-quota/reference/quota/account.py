# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""One holder's kilos of one stock: figures by season, and balances by hour."""

import sqlite3
from math import inf

from quota.crests import Crests
from quota.terms import Movement, Stock
from quota.timeline import Timeline, through

FIGURES = ("granted", "traded", "landed")


class Account:
    def __init__(self, db: sqlite3.Connection, holder: str, stock: Stock) -> None:
        self.holder = holder
        self.stock = stock
        self.timeline = Timeline(db, f"{holder}/{stock.id}")
        self.crests = Crests(db, f"{holder}/{stock.id}", self.timeline)
        self._db = db
        self._figures: dict[int, dict[str, int]] = {}
        self._opened: set[int] = set()
        self._unsaved: set[int] = set()

    def figures(self, season: int) -> dict[str, int]:
        if season not in self._figures:
            row = self._db.execute(
                "SELECT granted, traded, landed FROM seasons WHERE stock = ? AND season = ? AND holder = ?",
                (self.stock.id, season, self.holder),
            ).fetchone()
            self._figures[season] = dict(zip(FIGURES, row or (0, 0, 0), strict=True))
        return self._figures[season]

    def balance(self, hour: int) -> int:
        return self.timeline.balance(hour)

    def lapsed(self, hour: int) -> int:
        span = self.timeline.span(0, hour)
        return int(span[0]) - through(span, 0)

    def open(self, season: int) -> None:
        """Put in the turns that entries of this season can meet.

        Two are enough: an empty season has a cap of 0, and after that no turn finds anything to take.
        """
        if season in self._opened:
            return
        self._opened.add(season)
        for ending in (season, season + 1):
            if (turn := self.stock.turn_after(ending)) is not None:
                cap, net = self.timeline.at(turn)
                if cap == inf:
                    self.timeline.put(turn, 0, net)

    def post(self, movement: Movement) -> None:
        season = movement.hour // self.stock.length
        self.open(season)
        cap, net = self.timeline.at(movement.hour)
        self.timeline.put(movement.hour, cap, net + movement.gain)
        self.figures(season)[movement.figure] += movement.kg
        self._unsaved.add(season)
        if movement.figure != "landed":
            self.renew_cap(season)

    def renew_cap(self, season: int) -> None:
        if (turn := self.stock.turn_after(season)) is not None:
            self.timeline.put(turn, self.stock.cap(season, self.figures(season)), self.timeline.at(turn)[1])

    def save(self) -> None:
        changed = self.timeline.save()
        if self.stock.turn_after(0) is not None:
            self.crests.save(changed)
        self._db.executemany(
            "INSERT INTO seasons (stock, season, holder, granted, traded, landed) VALUES (?, ?, ?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE"
            " SET granted = excluded.granted, traded = excluded.traded, landed = excluded.landed",
            [(self.stock.id, each, self.holder, *self._figures[each].values()) for each in self._unsaved],
        )
        self._unsaved.clear()

# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Finds the greatest leeway in a stretch of an account's hours, without walking through them.

Leeway rises from hour to hour, except where kilos lapse. All the leeway inside a stretch follows from
the balance that enters it and the leeway that it ends with. So each page of the timeline keeps the
crests of its parts as they would be if nothing outside the page held them down. What does lie outside
flattens some parts at either end, and cuts into at most one at each: only those two are looked into.
"""

import json
import sqlite3
from math import inf
from typing import NamedTuple

from quota.forms import LAST_HOUR
from quota.timeline import BITS, Part, Timeline, spare

Kept = dict[int, list[float]]  # for a part: entering balance, closing leeway, and the crest that they give


class Stretch(NamedTuple):
    """A part of the timeline in its surroundings."""

    part: Part
    entering: float
    lapsed: float
    leeway_before: float
    leeway_after: float

    def plain_crest(self) -> float | None:
        """The crest, if it is sure to lie at one end."""
        if not self.lapsed:
            return self.leeway_after
        if self.leeway_before == self.leeway_after + self.lapsed:
            return self.leeway_before
        return max(self.leeway_before, self.leeway_after) if self.part[0] == 0 else None


def surround(parts: list[Part], entering: float, leeway: float) -> list[Stretch]:
    """Balances are carried forward through the parts, and leeway is carried back."""
    balance, passed = entering, []
    for part in parts:
        gain, ceiling, _ = part[2]
        lapsed = balance + gain - ceiling if balance + gain > ceiling else 0
        passed.append((part, balance, lapsed))
        balance = ceiling if lapsed else balance + gain
    after, stretches = max(0, min(leeway, balance)), []
    for part, balance, lapsed in reversed(passed):
        before = min(after + lapsed, spare(balance, part[2]))
        stretches.append(Stretch(part, balance, lapsed, before, after))
        after = before
    return stretches[::-1]


class Crests:
    """A stretch's crest is the greatest leeway at any of its hours, or at the hour just before it."""

    def __init__(self, db: sqlite3.Connection, account: str, timeline: Timeline) -> None:
        self._db = db
        self._account = account
        self._timeline = timeline
        self._pages: dict[tuple[int, int], Kept] = {}

    def _kept(self, level: int, number: int) -> Kept:
        if (level, number) not in self._pages:
            row = self._db.execute(
                "SELECT parts FROM crests WHERE account = ? AND level = ? AND number = ?",
                (self._account, level, number),
            ).fetchone()
            self._pages[level, number] = dict(json.loads(row[0])) if row else {}
        return self._pages[level, number]

    def _inside(self, stretch: Stretch) -> list[Stretch]:
        level, number, _ = stretch.part
        return surround(self._timeline.parts_of(level - 1, number), stretch.entering, stretch.leeway_after)

    def _crest(self, stretch: Stretch) -> float:
        if (plain := stretch.plain_crest()) is not None:
            return plain
        level, number, _ = stretch.part
        kept = self._kept(level, number >> BITS).get(number)
        if kept and kept[:2] == [stretch.entering, stretch.leeway_after]:
            return kept[2]
        return max(map(self._crest, self._inside(stretch)))

    def _leeway(self, hour: int) -> float:
        return spare(self._timeline.balance(hour), self._timeline.span(hour + 1, LAST_HOUR))

    def _window(self, first: int, last: int) -> tuple[float, list[Stretch]]:
        """The leeway at the first hour, and the stretches that make up the others."""
        closing = self._leeway(last)
        stretches = surround(self._timeline.parts(first + 1, last), self._timeline.balance(first), closing)
        return stretches[0].leeway_before if stretches else closing, stretches

    def greatest(self, first: int, last: int) -> int:
        opening, stretches = self._window(first, last)
        return int(max([opening, *map(self._crest, stretches)]))

    def earliest(self, first: int, last: int, kg: int) -> int | None:
        opening, stretches = self._window(first, last)
        if opening >= kg:
            return first
        while found := next((each for each in stretches if self._crest(each) >= kg), None):
            level, number, _ = found.part
            if level == 0:
                return number
            stretches = self._inside(found)
        return None

    def _renew(self, level: int, number: int, changed: set[tuple[int, int]]) -> None:
        old = self._kept(level, number)
        self._pages[level, number] = {
            child: kept for child, kept in old.items() if (level - 1, child) not in changed
        }
        self._pages[level, number] = new = {
            stretch.part[1]: [stretch.entering, stretch.leeway_after, self._crest(stretch)]
            for stretch in surround(self._timeline.parts_of(level, number), inf, inf)
            if stretch.plain_crest() is None
        }
        if new != old:
            self._db.execute(
                "REPLACE INTO crests VALUES (?, ?, ?, ?)",
                (self._account, level, number, json.dumps(list(new.items()))),
            )

    def save(self, changed: set[tuple[int, int]]) -> None:
        """Follow the pages of the timeline that have changed, from the lowest up."""
        for level, number in sorted(changed):
            if level:
                self._renew(level, number, changed)

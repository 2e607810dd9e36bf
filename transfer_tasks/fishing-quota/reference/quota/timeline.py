# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""An account's hours as a stored tree, so that any stretch of them is summed up in a few steps.

A stretch is a span (gain, ceiling, margin). A balance x that enters it leaves as
min(x + gain, ceiling), and x can be lowered by max(0, x + margin) without harm inside it.
"""

import json
import sqlite3
from collections.abc import Iterable
from math import inf

Span = tuple[float, float, float]  # whole numbers, or infinity
Page = dict[int, Span]
Part = tuple[int, int, Span]  # level, number and span of an entry in a page

EMPTY: Span = (0, inf, inf)
BITS = 4
TOP = 4


def chain(spans: Iterable[Span]) -> Span:
    gain, ceiling, margin = EMPTY
    for next_gain, next_ceiling, next_margin in spans:
        # Kilos that lapse on the way shield all later hours, whatever debts those have.
        margin = min(margin, gain + max(next_margin, -ceiling))
        ceiling = min(ceiling + next_gain, next_ceiling)
        gain += next_gain
    return gain, ceiling, margin


def through(span: Span, balance: float) -> int:
    return int(min(balance + span[0], span[1]))


def spare(balance: float, following: Span) -> float:
    """How far an hour's balance can fall without harm then or in the span that follows."""
    return max(0, balance + min(0, following[2]))


class Timeline:
    """Pages are read on demand and changed in memory until `save`."""

    def __init__(self, db: sqlite3.Connection, account: str) -> None:
        self._db = db
        self._account = account
        self._pages: dict[tuple[int, int], Page] = {}
        self._stale: set[int] = set()
        self._unsaved: set[tuple[int, int]] = set()

    def _page(self, level: int, number: int) -> Page:
        page = self._pages.get((level, number))
        if page is None:
            row = self._db.execute(
                "SELECT spans FROM pages WHERE account = ? AND level = ? AND number = ?",
                (self._account, level, number),
            ).fetchone()
            page = self._pages[level, number] = dict(json.loads(row[0])) if row else {}
        return page

    def at(self, hour: int) -> tuple[float, float]:
        """The cap that the hour starts with, and the net of its entries."""
        gain, ceiling, _ = self._page(0, hour >> BITS).get(hour, EMPTY)
        return ceiling - gain, gain

    def put(self, hour: int, cap: float, net: float) -> None:
        self._page(0, hour >> BITS)[hour] = (net, cap + net, max(net, -cap))
        self._stale.add(hour >> BITS)

    def _refresh(self) -> None:
        stale, self._stale = self._stale, set()
        for level in range(TOP + 1):
            for number in stale:
                self._unsaved.add((level, number))
                if level < TOP:
                    page = self._page(level, number)
                    self._page(level + 1, number >> BITS)[number] = chain(map(page.__getitem__, sorted(page)))
            stale = {number >> BITS for number in stale}

    def balance(self, hour: int) -> int:
        return through(self.span(0, hour), 0)

    def span(self, first: int, last: int) -> Span:
        return chain(part[2] for part in self.parts(first, last))

    def parts_of(self, level: int, number: int) -> list[Part]:
        return [(level, child, span) for child, span in sorted(self._page(level, number).items())]

    def parts(self, first: int, last: int) -> list[Part]:
        """Both hours are included."""
        if first > last:
            return []
        if self._stale:
            self._refresh()
        level = min(TOP, max(0, (first ^ last).bit_length() - 1) // BITS)
        found: list[Part] = []
        self._gather(level, first >> BITS * (level + 1), first, last, found)
        return found

    def _gather(self, level: int, number: int, first: int, last: int, found: list[Part]) -> None:
        page, shift = self._page(level, number), BITS * level
        for child in range(max(first >> shift, number << BITS), min((last >> shift) + 1, number + 1 << BITS)):
            if child not in page:
                continue
            if first <= child << shift and (child + 1 << shift) - 1 <= last:
                found.append((level, child, page[child]))
            else:
                self._gather(level - 1, child, first, last, found)

    def save(self) -> set[tuple[int, int]]:
        """Gives the level and number of each page that changed."""
        self._refresh()
        self._db.executemany(
            "REPLACE INTO pages VALUES (?, ?, ?, ?)",
            [(self._account, *key, json.dumps(list(self._pages[key].items()))) for key in self._unsaved],
        )
        saved, self._unsaved = self._unsaved, set()
        return saved

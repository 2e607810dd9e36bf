# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""The earliest instant of every tick of one boot.

Instants here are exact, in thousandths of a millisecond. A bound "tick T was no earlier than X" holds
later ticks back at the slowest pace and earlier ticks at the fastest, and a tick's instant is the
highest that any bound demands. With the pace taken out, that is one maximum on either side of the tick.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict

from examhall import tree
from examhall.past import Kept
from examhall.stopwatch import Stretch
from examhall.trails import Trail, desk_precedence

FINE = 1000
News = defaultdict[tuple["Boot", str], list[Stretch]]  # the ticks of a name's turn that a write concerns


class Boot:
    floor = Kept[int]()
    _paces = Kept[tuple[int, int]]()  # the slowest and the fastest
    _forwards = Kept[tree.Tree]()
    _backwards = Kept[tree.Tree]()

    def __init__(self, desk: str, number: int, drift: int, floor: int, news: News) -> None:
        self.number = number
        self.floor = floor  # what earlier boots demand of tick 0
        self.last_tick = 0
        self._desk = desk
        self.label = f"{desk}/{number}"
        self._news = news
        self._paces = FINE - drift, FINE + drift
        self._bounds: dict[int, int] = {}
        self._forwards = self._backwards = None
        self._turns: dict[str, tuple[int, int]] = {}
        self._turn_index: tree.Tree = None
        self.trails: dict[str, Trail] = {}

    def exact(self, tick: int) -> int:
        slow, fast = self._paces
        from_before = max(self.floor, tree.heaviest_up_to(self._forwards, tick)) + slow * tick
        from_after = tree.heaviest_beyond(self._backwards, tick) + fast * tick
        return max(from_before, from_after)

    def place(self, tick: int) -> int:
        return self.exact(tick) // FINE

    def spread(self, ticks: Stretch) -> Stretch:
        """The instants over which those ticks are placed."""
        return self.place(ticks[0]), self.place(ticks[1] - 1) + 1

    def turn_of(self, sitting: str) -> Stretch:
        return self._turns[sitting]

    def add_answer(self, sitting: str, question: str, tick: int, choice: str) -> None:
        if sitting not in self.trails:
            self.trails[sitting] = Trail(desk_precedence(self._desk, self.number), self.place)
        self.trails[sitting].add(question, tick, choice)
        self._news[self, sitting].append((tick, tick + 1))
        old = self._turns.get(sitting)
        begin, end = (min(old[0], tick), max(old[1], tick + 1)) if old else (tick, tick + 1)
        if (begin, end) != old:
            if old:
                self._turn_index = tree.minus(self._turn_index, (old[0], sitting))
            self._turn_index = tree.plus(self._turn_index, (begin, sitting), end)
            self._turns[sitting] = begin, end

    def remove_answer(self, sitting: str, question: str, tick: int) -> None:
        self.trails[sitting].remove(question, tick)
        self._news[self, sitting].append((tick, tick + 1))

    def has_bound(self, tick: int) -> bool:
        return tick in self._bounds

    def add_bound(self, tick: int, at: int) -> None:
        self._touch_under(tick, at * FINE)
        self._bounds[tick] = at * FINE
        self._index(tick)

    def remove_bound(self, tick: int) -> None:
        self._forwards = tree.minus(self._forwards, (tick, ""))
        self._backwards = tree.minus(self._backwards, (tick, ""))
        self._touch_under(tick, self._bounds.pop(tick))

    def set_floor(self, floor: int) -> None:
        self.floor, higher = sorted((self.floor, floor))
        self._touch_under(0, higher)
        self.floor = floor

    def set_drift(self, drift: int) -> None:
        self._paces = FINE - drift, FINE + drift
        self._forwards = self._backwards = None
        for tick in self._bounds:
            self._index(tick)
        self._report(0, self.last_tick + 1)

    def _index(self, tick: int) -> None:
        bound, (slow, fast) = self._bounds[tick], self._paces
        self._forwards = tree.plus(self._forwards, (tick, ""), bound - slow * tick)
        self._backwards = tree.plus(self._backwards, (tick, ""), bound - fast * tick)

    def _touch_under(self, tick: int, bound: int) -> None:
        """Report the ticks that this bound would move, if it were added to those in force."""
        if self._turns and bound > self.exact(tick):
            self._report(*self._ticks_under(tick, bound))

    def _ticks_under(self, tick: int, bound: int) -> Stretch:
        slow, fast = self._paces

        # A bound's lead over the others only shrinks with the distance from its own tick, so the
        # ticks that it decides are one unbroken range.
        def decides(other: int) -> bool:
            return bound + (slow if other > tick else fast) * (other - tick) > self.exact(other)

        begin = 0 if decides(0) else bisect_left(range(tick), True, key=decides)
        if decides(self.last_tick):
            return begin, self.last_tick + 1
        width = bisect_left(range(tick, self.last_tick + 1), True, key=lambda other: not decides(other))
        return begin, tick + width

    def _report(self, begin: int, end: int) -> None:
        for sitting in tree.meeting(self._turn_index, begin, end):
            first, last = self._turns[sitting]
            self._news[self, sitting].append((max(begin, first), min(end, last)))

# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""The earliest instant of every tick of one boot.

Instants here are exact, in thousandths of a millisecond. A bound "tick T was no earlier than X" holds
later ticks back at the slowest pace and earlier ticks at the fastest, and a tick's instant is the
highest that any bound demands. With the pace taken out, that is one maximum on either side of the tick.
"""

from bisect import bisect_left
from collections.abc import Iterable

from examhall import tree
from examhall.trails import Trail, desk_precedence

FINE = 1000


class Boot:
    def __init__(self, desk: str, number: int, drift: int, floor: int, touched: set[str]) -> None:
        self.number = number
        self.floor = floor  # what earlier boots demand of tick 0
        self.last_tick = 0
        self._desk = desk
        self._touched = touched
        self._slow, self._fast = FINE - drift, FINE + drift
        self._bounds: dict[int, int] = {}
        self._forwards: tree.Tree = None
        self._backwards: tree.Tree = None
        self._turns: dict[str, tuple[int, int]] = {}
        self._turn_index: tree.Tree = None
        self.trails: dict[str, Trail] = {}

    def exact(self, tick: int) -> int:
        from_before = max(self.floor, tree.heaviest_up_to(self._forwards, tick)) + self._slow * tick
        from_after = tree.heaviest_beyond(self._backwards, tick) + self._fast * tick
        return max(from_before, from_after)

    def place(self, tick: int) -> int:
        return self.exact(tick) // FINE

    def add_answer(self, sitting: str, question: str, tick: int, choice: str) -> Trail:
        if sitting not in self.trails:
            self.trails[sitting] = Trail(desk_precedence(self._desk, self.number), self.place)
        self.trails[sitting].add(question, tick, choice)
        self._touched.add(sitting)
        old = self._turns.get(sitting)
        begin, end = (min(old[0], tick), max(old[1], tick + 1)) if old else (tick, tick + 1)
        if (begin, end) != old:
            if old:
                self._turn_index = tree.minus(self._turn_index, (old[0], sitting))
            self._turn_index = tree.plus(self._turn_index, (begin, sitting), end)
            self._turns[sitting] = begin, end
        return self.trails[sitting]

    def remove_answer(self, sitting: str, question: str, tick: int) -> None:
        self.trails[sitting].remove(question, tick)
        self._touched.add(sitting)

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
        self._slow, self._fast = FINE - drift, FINE + drift
        self._forwards = self._backwards = None
        for tick in self._bounds:
            self._index(tick)
        self._touched.update(self._turns)

    def _index(self, tick: int) -> None:
        bound = self._bounds[tick]
        self._forwards = tree.plus(self._forwards, (tick, ""), bound - self._slow * tick)
        self._backwards = tree.plus(self._backwards, (tick, ""), bound - self._fast * tick)

    def _touch_under(self, tick: int, bound: int) -> None:
        """Touch the sittings that this bound would move, if it were added to those in force."""
        if len(self._turns) <= 1 and self._touched.issuperset(self._turns):
            return
        if bound > self.exact(tick):
            self._touched.update(self._sitters_under(tick, bound))

    def _sitters_under(self, tick: int, bound: int) -> Iterable[str]:
        # A bound's lead over the others only shrinks with the distance from its own tick, so the
        # ticks that it decides are one unbroken range.
        def decides(other: int) -> bool:
            pace = self._slow if other > tick else self._fast
            return bound + pace * (other - tick) > self.exact(other)

        begin = bisect_left(range(tick), True, key=decides)
        width = bisect_left(range(tick, self.last_tick + 1), True, key=lambda other: not decides(other))
        return tree.meeting(self._turn_index, begin, tick + width)

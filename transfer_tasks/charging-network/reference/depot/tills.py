# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""The most that a card can have drawn at one charger, given its lists and some of its reports.

A missing report may hide any drawing up to the highest cap of its time. A report that shows drawing
proves the total to have been within the caps of its own time, and so limits what earlier holes hide.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

# What consecutive reports do to the bound on a total: add this, but go no higher than that.
Effect = tuple[int, int]


@dataclass
class Run:
    """Reports with consecutive numbers. The effects leave out the first, whose time is not known."""

    first: int
    last: int
    first_version: int
    last_version: int
    opening: dict[str, int]
    effects: dict[str, Effect] = field(default_factory=dict)

    def extend(self, card: str, effect: Effect) -> None:
        if card in self.effects:
            drawn, top = self.effects[card]
            effect = drawn + effect[0], min(top + effect[0], effect[1])
        self.effects[card] = effect


class Till:
    def __init__(self) -> None:
        self.version = 0
        self.permits: dict[str, int] = {}
        self.reports: dict[int, tuple[int, dict[str, int]]] = {}
        self.reported: Counter[str] = Counter()
        self.counted: Counter[str] = Counter()  # what each card adds to its account's exposure
        self._caps: dict[str, list[tuple[int, int]]] = {}  # card: (from version, cap)
        self._runs = [Run(0, 0, 0, 0, {})]

    def _caps_between(self, card: str, first: int, last: int) -> list[int]:
        changes = self._caps.get(card, [(0, 0)])
        low, high = (
            bisect_right(changes, version, key=lambda change: change[0]) for version in (first, last)
        )
        return [cap for _, cap in changes[low - 1 : high]]

    def _peak(self, card: str, first: int, last: int) -> int:
        return max(self._caps_between(card, first, last), default=0)

    def possible_caps(self, card: str) -> list[int]:
        """Those that the charger may hold now, or come to hold."""
        return self._caps_between(card, self._runs[-1].last_version, self.version)

    def set_cap(self, card: str, cap: int) -> None:
        changes = self._caps.setdefault(card, [(0, 0)])
        if changes[-1][1] != cap:
            changes.append((self.version, cap))

    def file(self, number: int, version: int, drawn: dict[str, int]) -> None:
        self.reports[number] = version, drawn
        self.reported.update(drawn)
        place = bisect_left(self._runs, number, key=lambda run: run.first)
        self._runs.insert(place, Run(number, number, version, version, drawn))
        self._join(place)
        self._join(place - 1)

    def _join(self, place: int) -> None:
        if place + 1 == len(self._runs) or self._runs[place].last + 1 != self._runs[place + 1].first:
            return
        left, right = self._runs[place], self._runs.pop(place + 1)
        for card, wh in right.opening.items():
            left.extend(card, (wh, self._peak(card, left.last_version, right.first_version)))
        for card, effect in right.effects.items():
            left.extend(card, effect)
        left.last, left.last_version = right.last, right.last_version

    def worst(self, card: str) -> int:
        total = self._runs[0].effects.get(card, (0, 0))[0]
        for earlier, run in pairwise(self._runs):
            peak = self._peak(card, earlier.last_version, run.first_version)
            total = peak if card in run.opening else max(total, peak)
            if card in run.effects:
                drawn, top = run.effects[card]
                total = min(total + drawn, top)
        return max([total, *self.possible_caps(card)])

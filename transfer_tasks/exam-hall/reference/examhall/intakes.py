# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""Whom a course or a college has room for, given those who are offered it.

A sitting's *kind* is the set of its groups, as bits. For a set of groups, the *slack* is the places open
to them, less the sittings that can have no others. By Hall's marriage theorem, the lowest slack is the
number who cannot be seated. A newcomer lowers the slack of every set that contains its kind, so it is
seated exactly when none of those is already the lowest.
"""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Container
from functools import cache
from typing import NamedTuple

from examhall import tree
from examhall.bodies import GROUPS
from examhall.past import Kept, Past
from examhall.stopwatch import NEVER


def kind_of(groups: Container[str]) -> int:
    return sum(1 << bit for bit, group in enumerate(GROUPS) if group in groups)


def _last_place(offered: tree.Tree, places: int) -> int:
    if places == 0:
        return -NEVER
    return NEVER if tree.size(offered) < places else tree.key_at(offered, places - 1)[0]


class Intake(NamedTuple):
    places: int
    offered: tree.Tree


class Course:
    places = Kept[int]()
    reserved = Kept[dict[str, int]]()
    college: Kept[College | None] = Kept()
    offered = Kept[tree.Tree]()
    _by_kind = Kept[dict[int, tree.Tree]]()

    def __init__(self, number: int, revision: int) -> None:
        self.number = number
        self.places = 0
        self.reserved = {}
        self.college = None
        self.offered = None
        self._by_kind = {}
        self.hopefuls: dict[int, list[tree.Key]] = {}  # by kind: who would rather have it than their offer
        self.past = Past(revision, Intake(0, None))

    def list_offer(self, key: tree.Key, kind: int, present: bool) -> None:
        change = tree.plus if present else tree.minus
        self.offered = change(self.offered, key)
        self._by_kind = self._by_kind | {kind: change(self._by_kind.get(kind), key)}
        if self.college:
            self.college.offered = change(self.college.offered, key)

    def list_hope(self, key: tree.Key, kind: int, present: bool) -> None:
        keys = self.hopefuls.setdefault(kind, [])
        if present:
            insort(keys, key)
        else:
            del keys[bisect_left(keys, key)]

    def _slacks(self, number: int) -> dict[int, int]:
        """By set of groups, counting the keys whose number is below this one."""
        slacks = {0: self.places}
        for group, places in self.reserved.items():
            bit = 1 << GROUPS.index(group)
            slacks |= {groups | bit: slack + places for groups, slack in slacks.items()}
        wanted = max(slacks)
        for kind, offered in self._by_kind.items():
            if ahead := tree.count_below(offered, number):
                for groups in _containing(kind & wanted, wanted):
                    slacks[groups] -= ahead
        return slacks

    def seats(self, kind: int, number: int) -> bool:
        """Whether the course, leaving its college aside, is open to a key with this number."""
        if not self.reserved:
            return tree.count_below(self.offered, number) < self.places
        slacks = self._slacks(number)
        wanted, lowest = max(slacks), min(0, *slacks.values())
        return all(slacks[groups] > lowest for groups in _containing(kind & wanted, wanted))

    def is_open(self, kind: int, number: int) -> bool:
        return self.seats(kind, number) and (not self.college or number <= self.college.bar())

    def bar(self, kind: int) -> int:
        """The course is open to the keys of this kind whose number is no higher than this."""
        filled_by = self._first_beyond(self.offered, kind, reach=1)
        own = filled_by[0] if filled_by else NEVER
        if not self.seats(kind, -NEVER):
            own = -NEVER
        return min(own, self.college.bar()) if self.college else own

    def _first_beyond(self, keys: tree.Tree, kind: int, reach: int = 0) -> tree.Key | None:
        """The first of these keys at whose number, plus `reach`, this kind is not seated."""
        found = None
        if keys and not self.seats(kind, tree.key_at(keys, keys.size - 1)[0] + reach):
            while keys:
                if self.seats(kind, keys.key[0] + reach):
                    keys = keys.right
                else:
                    found, keys = keys.key, keys.left
        return found

    def first_deserving(self) -> tree.Key | None:
        """The best sitting that lacks this course though it has a seat for it."""
        best = sorted((keys[0], kind) for kind, keys in self.hopefuls.items() if keys)
        return next((key for key, kind in best if self.seats(kind, key[0])), None)

    def first_surplus(self) -> tree.Key | None:
        """The best sitting that has this course though it has no seat for it."""
        if not self.reserved:
            return tree.first_above(self.offered, _last_place(self.offered, self.places))
        firsts = (self._first_beyond(offered, kind) for kind, offered in self._by_kind.items())
        return min(filter(None, firsts), default=None)

    def vacant(self) -> int:
        seated = tree.size(self.offered) + min(0, *self._slacks(NEVER).values())
        return self.places + sum(self.reserved.values()) - seated


@cache
def _containing(kind: int, within: int) -> list[int]:
    return [groups for groups in range(within + 1) if groups & kind == kind and groups | within == within]


class College:
    """Each course puts forward the best sitting that it could seat, so a full one is never looked at."""

    cap = Kept[int]()
    offered = Kept[tree.Tree]()

    def __init__(self, cap: int) -> None:
        self.cap = cap
        self.offered = None
        self._nominees: dict[Course, tree.Key] = {}
        self._shortlist: list[tree.Key] = []

    def bar(self) -> int:
        return _last_place(self.offered, self.cap)

    def nominate(self, course: Course, key: tree.Key | None) -> None:
        if old := self._nominees.pop(course, None):
            del self._shortlist[bisect_left(self._shortlist, old)]
        if key:
            self._nominees[course] = key
            insort(self._shortlist, key)

    def first_wronged(self) -> tree.Key | None:
        bar = self.bar()
        if self._shortlist and self._shortlist[0][0] <= bar:
            return self._shortlist[0]
        return tree.first_above(self.offered, bar)

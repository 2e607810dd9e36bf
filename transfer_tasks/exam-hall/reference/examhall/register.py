# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
"""A number for each sitting at every revision, and who differs between any two.

Sittings hang in a tree whose shape follows from their order of entry alone. Each has a random weight,
and each branch keeps the weighted sum of its numbers. Two versions of a branch with the same sum are
taken to agree, which is wrong once in 2^96. The sum is linear, so an amount that was added to everybody
can be allowed for at the time of asking.
"""

from __future__ import annotations

from collections.abc import Iterator
from random import getrandbits
from typing import NamedTuple

from examhall.past import Past


class Branch(NamedTuple):
    number: int | None  # of the sitting that hangs here
    even: Branch | None
    odd: Branch | None
    weight: int  # of those that have a number
    total: int


BARE = Branch(None, None, None, 0, 0)


def _with(branch: Branch, path: int, number: int | None, weight: int, total: int) -> Branch:
    """Follow the bits of the path, lowest first, and add to the sums on the way."""
    here, even, odd = branch[:3]
    if path == 1:
        here = number
    elif path & 1:
        odd = _with(odd or BARE, path >> 1, number, weight, total)
    else:
        even = _with(even or BARE, path >> 1, number, weight, total)
    return Branch(here, even, odd, branch.weight + weight, branch.total + total)


def _differing(old: Branch, new: Branch, shift: int, path: int = 0, bit: int = 1) -> Iterator[int]:
    if old.weight == new.weight and old.total == new.total + shift * new.weight:
        return
    if old.number != (None if new.number is None else new.number + shift):
        yield path | bit
    yield from _differing(old.even or BARE, new.even or BARE, shift, path, bit << 1)
    yield from _differing(old.odd or BARE, new.odd or BARE, shift, path | bit, bit << 1)


class Entry(NamedTuple):
    path: int
    weight: int
    number: int | None


class Register:
    def __init__(self) -> None:
        self._root = Past(0, BARE)
        self._names: list[str] = []
        self._entries: dict[str, Entry] = {}

    def enter(self, sitting: str, number: int | None, revision: int) -> None:
        if sitting not in self._entries:
            self._names.append(sitting)
            self._entries[sitting] = Entry(len(self._names), 1 + getrandbits(96), None)
        path, weight, old = self._entries[sitting]
        self._entries[sitting] = Entry(path, weight, number)
        joined, gained = (number is not None) - (old is not None), (number or 0) - (old or 0)
        self._root.becomes(revision, _with(self._root.now, path, number, joined * weight, gained * weight))

    def differing(self, earlier: int, later: int, shift: int = 0) -> list[str]:
        """Those whose number is not the same at both, once `shift` is added to the later one."""
        paths = _differing(self._root.at(earlier), self._root.at(later), shift)
        return sorted(self._names[path - 1] for path in paths)

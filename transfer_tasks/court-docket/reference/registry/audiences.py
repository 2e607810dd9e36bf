# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""Sets of callers, and values that differ from caller to caller.

An audience is an integer with one bit for each caller. One that takes in the public is negative, so
it also takes in every bit not given out yet: a caller who is named for the first time sees what the
public saw, in all of the past, without any work.
"""

from collections.abc import Hashable, Iterable
from typing import TypeVar

from registry.papers import CLERK

T = TypeVar("T", bound=Hashable)
Audience = int
Split = dict[T, Audience]  # each caller is in exactly one of the audiences

NOBODY, EVERYBODY = 0, -1
STAFF, PUBLIC = 1, 2


class Roll:
    """Only callers whom a seal treats differently from the public need a bit of their own."""

    def __init__(self) -> None:
        self._bits: dict[str | None, Audience] = {CLERK: STAFF, None: PUBLIC}

    def bit(self, caller: str | None) -> Audience:
        return self._bits.get(caller, PUBLIC)

    def enrol(self, names: Iterable[str]) -> Audience:
        audience = NOBODY
        for name in names:
            if name not in self._bits:
                self._bits[name] = 1 << len(self._bits)
            audience |= self._bits[name]
        return audience


def told(split: Split[T], caller: Audience) -> T:
    return next(value for value, audience in split.items() if audience & caller)


def add(split: Split[T], value: T, audience: Audience) -> None:
    if audience:
        split[value] = split.get(value, NOBODY) | audience


def pooled(splits: Iterable[Split[T]]) -> dict[T, Audience]:
    """For each value, those who get it from at least one of the splits."""
    pool: dict[T, Audience] = {}
    for split in splits:
        for value, audience in split.items():
            pool[value] = pool.get(value, NOBODY) | audience
    return pool


class Tally:
    """How many of some audiences each caller is in, as binary digits with one audience for each place."""

    def __init__(self, audiences: Iterable[Audience]) -> None:
        self._digits: list[Audience] = []
        for carry in audiences:
            for place, digit in enumerate(self._digits):
                if not carry:
                    break
                self._digits[place], carry = digit ^ carry, digit & carry
            if carry:
                self._digits.append(carry)

    def of(self, caller: Audience) -> int:
        return sum(1 << place for place, digit in enumerate(self._digits) if digit & caller)

# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""Counts the smallest sets of lots that leave no control unexplained.

A state is the set of controls still to explain, as bits. There are at most two to the power of the
controls, and at most two to the power of the lots, so an incident that is small either way is cheap.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple


class Tally(NamedTuple):
    size: int
    explanations: int
    lots: dict[str, int]


def tally(suspect_sets: Iterable[frozenset[str]]) -> Tally:
    distinct = set(suspect_sets)
    explains: dict[str, int] = defaultdict(int)
    for position, lots in enumerate(distinct):
        for lot in lots:
            explains[lot] |= 1 << position
    alike = Counter(explains.values())
    known = {0: (0, 1)}

    def smallest(remaining: int) -> tuple[int, int]:
        if remaining not in known:
            options = [
                (smallest(remaining & ~bits), lots) for bits, lots in alike.items() if bits & remaining
            ]
            rest = min(size for (size, _), _ in options)
            # Each set is counted once for each of its lots that could be picked first.
            picks = sum(count * lots for (size, count), lots in options if size == rest)
            known[remaining] = (rest + 1, picks // (rest + 1))
        return known[remaining]

    everything = (1 << len(distinct)) - 1
    size, explanations = smallest(everything)
    without = {lot: smallest(everything & ~bits) for lot, bits in sorted(explains.items())}
    return Tally(size, explanations, {lot: count for lot, (rest, count) in without.items() if rest < size})

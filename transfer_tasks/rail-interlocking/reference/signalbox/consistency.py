# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""Whether some position of every point satisfies a set of demands, in linear time."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from signalbox.plan import Either, Lie, opposite


def consequences(pairs: Iterable[Either]) -> dict[Lie, list[Lie]]:
    """For each lie, the lies that must hold if it does."""
    forced: dict[Lie, list[Lie]] = defaultdict(list)
    for one, other in pairs:
        forced[opposite(one)].append(other)
        forced[opposite(other)].append(one)
    return dict(forced)


def _finishing_order(forced: dict[Lie, list[Lie]]) -> list[Lie]:
    finished: list[Lie] = []
    seen: set[Lie] = set()
    for start in forced:
        if start in seen:
            continue
        seen.add(start)
        trail = [(start, iter(forced[start]))]
        while trail:
            for lie in trail[-1][1]:
                if lie not in seen:
                    seen.add(lie)
                    trail.append((lie, iter(forced.get(lie, ()))))
                    break
            else:
                finished.append(trail.pop()[0])
    return finished


def consistent(pairs: Iterable[Either]) -> bool:
    """They are, unless the two positions of some point force each other."""
    forced = consequences(pairs)
    ring_of: dict[Lie, Lie] = {}
    for leader in reversed(_finishing_order(forced)):
        if leader in ring_of:
            continue
        ring_of[leader] = leader
        pending = [leader]
        while pending:
            # What forces a lie is the mirror image of what its opposite forces.
            for mirrored in forced.get(opposite(pending.pop()), ()):
                cause = opposite(mirrored)
                if cause not in ring_of:
                    ring_of[cause] = leader
                    pending.append(cause)
    return all(ring_of.get(opposite(lie)) != leader for lie, leader in ring_of.items())


def pare(culprits: list[str], still_fails: Callable[[list[str]], bool]) -> list[str]:
    """Drop all that can be dropped. Adding a culprit must never cure the failure."""
    kept = list(culprits)
    for culprit in culprits:
        fewer = [other for other in kept if other != culprit]
        if still_fails(fewer):
            kept = fewer
    return kept

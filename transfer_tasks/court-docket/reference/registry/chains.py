# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""What depends on what, with a depth for each item that is greater than those of its causes."""

from collections import defaultdict
from collections.abc import Iterable

from registry.papers import Item, RefusedError, dependencies

Pairs = set[tuple[str, str]]


class Chains:
    def __init__(self) -> None:
        self.causes: defaultdict[str, set[str]] = defaultdict(set)
        self.effects: defaultdict[str, set[str]] = defaultdict(set)
        self.depth: dict[str, int] = {}

    def relink(self, changes: Iterable[tuple[Item | None, Item | None]]) -> None:
        """Take each item from its old form to its new one. A circle is refused, and changes nothing."""
        gained: Pairs = set()
        lost: Pairs = set()
        for old, new in changes:
            before, after = dependencies(old), dependencies(new)
            gained |= after - before
            lost |= before - after
        self._swap(lost, gained)
        order = self._downstream({effect for _, effect in gained})
        if order is None:
            self._swap(gained, lost)
            raise RefusedError("cycle")
        for id in order:
            self.depth[id] = 1 + max(self.depth.get(cause, 0) for cause in self.causes[id])

    def _swap(self, lost: Pairs, gained: Pairs) -> None:
        for cause, effect in lost:
            self.causes[effect].discard(cause)
            self.effects[cause].discard(effect)
        for cause, effect in gained:
            self.causes[effect].add(cause)
            self.effects[cause].add(effect)

    def _downstream(self, heads: set[str]) -> list[str] | None:
        """These and all that depends on them, causes first. None if there is no such order."""
        waiting = dict.fromkeys(heads, 0)
        found = list(heads)
        for id in found:
            for effect in self.effects.get(id, ()):
                if effect not in waiting:
                    found.append(effect)
                waiting[effect] = waiting.get(effect, 0) + 1
        order = [id for id in found if not waiting[id]]
        for id in order:
            for effect in self.effects.get(id, ()):
                waiting[effect] -= 1
                if not waiting[effect]:
                    order.append(effect)
        return order if len(order) == len(found) else None

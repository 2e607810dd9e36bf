# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
"""What depends on what after each batch, with a depth for each item greater than those of its causes."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from registry.papers import Item, RefusedError, dependencies
from registry.timeline import NO_BATCH, Timeline

Pairs = set[tuple[str, str]]
Change = tuple[Item | None, Item]  # the old form of an item, and the new


class Relinking(NamedTuple):
    lost: Pairs
    gained: Pairs
    order: list[str]  # all whose depth may change, causes first

    def effects(self) -> set[str]:
        return {effect for _, effect in self.lost | self.gained}


class Chains:
    def __init__(self) -> None:
        self.causes: defaultdict[str, set[str]] = defaultdict(set)
        self.effects: defaultdict[str, set[str]] = defaultdict(set)
        self._depths: defaultdict[str, Timeline[int]] = defaultdict(Timeline)
        self._past_causes: defaultdict[str, Timeline[frozenset[str]]] = defaultdict(Timeline)
        self._ever_effects: defaultdict[str, set[str]] = defaultdict(set)
        self._new_effects: defaultdict[str, Timeline[tuple[int, list[str]]]] = defaultdict(Timeline)

    def plan(self, changes: Iterable[Change]) -> Relinking:
        """It changes nothing yet, and refuses a circle."""
        gained: Pairs = set()
        lost: Pairs = set()
        for old, new in changes:
            before, after = dependencies(old), dependencies(new)
            gained |= after - before
            lost |= before - after
        self._swap(lost, gained)
        order = self._downstream({effect for _, effect in gained})
        self._swap(gained, lost)
        if order is None:
            raise RefusedError("cycle")
        return Relinking(lost, gained, order)

    def adopt(self, batch: int, relinking: Relinking) -> None:
        self._swap(relinking.lost, relinking.gained)
        for id in relinking.order:
            self._depths[id].insert(batch, 1 + max(self.depth_at(cause, batch) for cause in self.causes[id]))
        for id in relinking.effects():
            self._past_causes[id].insert(batch, frozenset(self.causes[id]))
        linked: defaultdict[str, list[str]] = defaultdict(list)
        for cause, effect in relinking.gained:
            linked[cause].append(effect)
        for cause, effects in linked.items():
            self._ever_effects[cause].update(effects)
            self._new_effects[cause].insert(batch, (batch, effects))

    def depth_at(self, id: str, batch: int) -> int:
        depths = self._depths.get(id)
        return (depths and depths.at(batch)) or 0

    def causes_at(self, id: str, batch: int) -> frozenset[str]:
        causes = self._past_causes.get(id)
        return (causes and causes.at(batch)) or frozenset()

    def effects_at(self, id: str, batch: int) -> list[str]:
        return [effect for effect in self._ever_effects.get(id, ()) if id in self.causes_at(effect, batch)]

    def linked_in(self, id: str, batch: int) -> list[str]:
        """What came to depend on it in that very batch."""
        made, effects = self._new_effects[id].at(batch) or (0, [])
        return [effect for effect in effects if id in self.causes_at(effect, batch)] if made == batch else []

    def next_link(self, id: str, batch: int) -> int:
        """The next batch in which something came to depend on it."""
        return self._new_effects[id].after(batch) if id in self._new_effects else NO_BATCH

    def next_relinking(self, id: str, batch: int) -> int:
        """The next batch in which its causes changed."""
        return self._past_causes[id].after(batch) if id in self._past_causes else NO_BATCH

    def forget(self, gone: set[str]) -> None:
        """Depths stay as they are, for an order is still an order with links taken out."""
        for effect in {effect for id in gone for effect in self._ever_effects.get(id, ())} - gone:
            self.causes[effect] = self.causes[effect] - gone
            past = self._past_causes[effect]
            past.values = [causes - gone for causes in past.values]
        for id in gone:
            for cause in set().union(*self._past_causes[id].values):
                self.effects[cause].discard(id)
                self._ever_effects[cause].discard(id)
        links = self.causes, self.effects, self._ever_effects, self._new_effects
        for id in gone:
            for table in (*links, self._past_causes, self._depths):
                table.pop(id, None)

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

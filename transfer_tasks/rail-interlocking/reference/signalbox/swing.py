# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""Moves points for waiting routes without ever uncovering a live one.

Every need is a set of two-way demands. Among such demands no point ever has to move twice, so a swing
is fixed by where it ends. An end that satisfies them all can be reached unless it moves points that
wait for each other in a ring.
"""

from collections import defaultdict
from collections.abc import Callable

from signalbox.consistency import consequences
from signalbox.outdoors import Outdoors
from signalbox.plan import Either, Lie, Plan, opposite
from signalbox.records import LIVE, Record
from signalbox.suspicion import Caution

Ending = dict[str, str]


class Swing:
    def __init__(self, plan: Plan, record: Record, outdoors: Outdoors, untouchable: set[str]) -> None:
        self.plan, self.outdoors, self.sure = plan, outdoors, outdoors.sure
        self.fixed = untouchable | {
            point
            for point, section in plan.section_of.items()
            if section in outdoors.occupied or outdoors.devices[point].get("fault")
        }
        kept: list[Either] = []
        for name, holding in record["routes"].items():
            if holding["phase"] in LIVE:
                for need in plan.needs(name, holding["released"]):
                    if outdoors.met(need):
                        kept += need
                    else:
                        self.fixed.update(point for pair in need for point, _ in pair)
        self.forced = consequences(kept)
        self.fixed |= self._caught_in_rings()
        self.promised: Ending = {}  # to the older routes of this tick

    def _caught_in_rings(self) -> set[str]:
        waits: dict[str, int] = defaultdict(int)
        waiters: dict[str, list[str]] = defaultdict(list)
        for lie in map(opposite, self.sure_lies()):
            for point, position in self.forced.get(lie, ()):
                if self.sure.get(point, position) != position:
                    waits[lie[0]] += 1
                    waiters[point].append(lie[0])
        free = [point for point in waiters if point not in waits]
        while free:
            for waiter in waiters.get(free.pop(), ()):
                waits[waiter] -= 1
                if not waits[waiter]:
                    free.append(waiter)
        return {point for point, count in waits.items() if count}

    def sure_lies(self) -> list[Lie]:
        return [(point, self.sure[point]) for point in self.plan.section_of if point in self.sure]

    def movements(self, ending: Ending) -> Ending:
        return {point: position for point, position in ending.items() if self.sure.get(point) != position}

    def _ending(self, pairs: list[Either], may_move: Callable[[Lie], bool]) -> Ending | None:
        """A choice whose consequences all hold can be kept for good, so there is no backtracking."""
        own = consequences(pairs)
        ending: Ending = {}

        def adopt(first: Lie) -> bool:
            trial: Ending = {}
            pending = [first]
            while pending:
                lie = point, position = pending.pop()
                decided = ending.get(point) or trial.get(point)
                if decided == position:
                    continue
                if decided or self.promised.get(point, position) != position:
                    return False
                if self.sure.get(point) != position and (point in self.fixed or not may_move(lie)):
                    return False
                trial[point] = position
                pending += self.forced.get(lie, ())
                pending += own.get(lie, ())
            ending.update(trial)
            return True

        for pair in pairs:
            if not any(ending.get(point) == position for point, position in pair):
                nearer, further = sorted(pair, key=lambda lie: self.sure.get(lie[0]) != lie[1])
                if not adopt(nearer) and not adopt(further):
                    return None
        return ending

    def _within(self, pairs: list[Either], movements: Ending) -> Ending | None:
        return self._ending(pairs, lambda lie: movements.get(lie[0]) == lie[1])

    def choose(self, name: str, earlier: Ending) -> Ending:
        """The movements for one route. An earlier choice stands while it can, or points would hunt."""
        pairs = [pair for need in self.plan.needs(name) for pair in need]
        ending = self._within(pairs, earlier)
        if ending is None:
            ending = self._ending(pairs, lambda lie: True)
        if ending is None:
            return {}
        # Every other movement follows from those of the points that the route names.
        for point in sorted({point for pair in pairs for point, _ in pair}):
            if point in ending and self.sure.get(point) != ending[point]:
                fewer = self.movements(ending)
                del fewer[point]
                leaner = self._within(pairs, fewer)
                ending = ending if leaner is None else leaner
        self.promised.update(ending)
        return self.movements(ending)

    def may_go(self, lie: Lie) -> bool:
        """Whatever the point covers is covered by others that are sure."""
        if lie[0] not in self.sure:
            return True
        return all(point != lie[0] and self.sure.get(point) == to for point, to in self.forced.get(lie, ()))


def work_points(plan: Plan, record: Record, outdoors: Outdoors, caution: Caution) -> None:
    waiting = [
        (name, holding)
        for name, holding in record["routes"].items()
        if holding["phase"] == "waiting"
        and name not in caution.routes
        and outdoors.occupied.isdisjoint(plan.routes[name].sections)
    ]
    if not waiting:
        return
    swing = Swing(plan, record, outdoors, caution.points)
    wanted: Ending = {}
    for name, holding in waiting:
        holding["aim"] = swing.choose(name, holding["aim"])
        wanted.update(holding["aim"])
    for lie in wanted.items():
        if swing.may_go(lie):
            outdoors.order(*lie)


def hold_points_under_vehicles(plan: Plan, record: Record, outdoors: Outdoors) -> None:
    half = record["half"]
    for point, section in plan.section_of.items():
        if half and section in half["custody"] and half["custody"][section][1] != half["side"]:
            continue
        position = outdoors.devices[point]["at"]
        if section in outdoors.occupied and position and outdoors.threatened(point):
            outdoors.order(point, position)

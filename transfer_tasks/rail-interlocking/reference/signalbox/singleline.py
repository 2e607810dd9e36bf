# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""The train register of the single lines, and whether every train in it can get away."""

from collections.abc import Collection, Iterable

from signalbox.consistency import pare
from signalbox.plan import Plan
from signalbox.records import Refused

Train = tuple[int, int]  # its place, and the nearest loop in which it can still cross another


def _crossings_fit(ups: list[Train], downs: list[Train]) -> bool:
    """Give each pair that must cross the lowest loop that it can have.

    Both lists run from the low end. When two trains cross in a loop, the up train ahead of the one and
    the down train behind the other must cross in a higher loop: in the same, all four would have to
    share its two roads. Nothing else binds, so the lowest choice is never wrong.
    """
    previous = [-1] * (len(downs) + 1)
    for up_place, lowest in ups:
        row = [-1]
        for (down_place, highest), before in zip(downs, previous, strict=False):
            loop = -1 if down_place < up_place else max(lowest, before + 1)
            if loop > highest:
                return False
            row.append(loop)
        previous = row
    return True


def clearable(places: list[list[str]], trains: dict[str, str], closed: Collection[str]) -> bool:
    ups: list[Train] = []
    downs: list[Train] = []
    loops = 0
    severed = False
    for number, place in enumerate(places):
        headings = [trains.get(road) for road in place if road not in closed]
        if not headings:
            if ups:
                return False
            severed = True
            continue
        going_up, going_down = headings.count("up"), headings.count("down")
        if severed and going_down:
            return False
        # Of two trains with one heading in a loop, the first must leave before it can cross anything.
        ups += [(number, loops + ahead) for ahead in range(going_up)]
        loops += len(headings) - 1
        downs += [(number, loops - going_down + behind) for behind in range(going_down)]
    return _crossings_fit(ups, downs)


def insist_clearable(plan: Plan, lines: Iterable[str], trains: dict[str, str], closed: list[str]) -> None:
    for line in sorted(set(lines)):
        _insist_on(plan.lines[line], trains, set(closed))


def _insist_on(places: list[list[str]], trains: dict[str, str], closed: set[str]) -> None:
    def stuck(roads: list[str]) -> bool:
        return not clearable(places, {road: trains[road] for road in roads}, closed)

    present = [road for place in places for road in place if road in trains]
    if stuck(present):
        raise Refused("deadlock", roads=pare(present, stuck))


def admit(trains: dict[str, str], closed: list[str], road: str, heading: str) -> None:
    if road in trains or road in closed:
        raise Refused("taken")
    trains[road] = heading


def book(plan: Plan, trains: dict[str, str], closed: list[str], name: str) -> None:
    """Move a train in `trains` as the line route would."""
    route = plan.routes[name]
    start, end = plan.roads.get(route.approach or ""), plan.roads.get(route.sections[-1])
    if start and end:
        heading = "up" if end.place > start.place else "down"
    elif start:
        heading = "up" if start.place else "down"
    else:
        heading = "down" if end and end.place else "up"
    if start and trains.pop(route.approach or "", None) != heading:
        raise Refused("no_train")
    if end:
        admit(trains, closed, route.sections[-1], heading)

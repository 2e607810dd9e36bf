# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""Setting the gates. Flows are kept as if the canals were shut; a setting makes good the negative ones."""

from collections import Counter, deque

from watermaster.basin import Basin

Flows = dict[str, int]
SEA = ""
PLENTY = 10**30


class Passage:
    """One direction of a reach or a canal. Its opposite is its neighbour in the list."""

    def __init__(self, start: str, end: str, room: int, cost: int) -> None:
        self.start, self.end, self.room, self.cost = start, end, room, cost


class Gates:
    def __init__(self, basin: Basin) -> None:
        self.canals = dict(sorted(basin.canals.items()))
        ends = {canal[end] for canal in self.canals.values() for end in ("intake", "outfall")}
        served = {point for end in ends for point in basin.course(end)}
        feeders = Counter(basin.points[point]["downstream"] for point in served)
        heads = ends | {point for point in served if feeders[point] > 1}
        self.aside = basin.points.keys() - served
        # A reach is a run of points whose flows every setting changes alike.
        self.reaches: list[tuple[list[str], str]] = []
        for head in sorted(heads):
            run = [head]
            while (below := basin.points[run[-1]]["downstream"]) and below not in heads:
                run.append(below)
            self.reaches.append((run, below or SEA))
        self.limits: dict[str, int] = {}

    def allow(self, flows: Flows) -> bool:
        return all(flows[point] >= 0 for point in self.aside) and self._route(flows, False) is not None

    def least_setting(self, flows: Flows) -> dict[str, int]:
        return self._route(flows, True) or {}

    def _route(self, flows: Flows, thrifty: bool) -> dict[str, int] | None:
        passages: list[Passage] = []
        count = len(self.canals)
        for place, (name, canal) in enumerate(self.canals.items()):
            # Any unit outweighs all tie-breaks, and a canal's tie-break those of all later canals.
            cost = thrifty * (2 ** (count + 1) + 2 ** (count - place - 1))
            passages.append(Passage(canal["intake"], canal["outfall"], self.limits[name], cost))
            passages.append(Passage(canal["outfall"], canal["intake"], 0, -cost))
        spare: Counter[str] = Counter()
        for run, below in self.reaches:
            flow = min(map(flows.__getitem__, run))
            passages += [Passage(run[0], below, PLENTY, 0), Passage(below, run[0], max(flow, 0), 0)]
            if flow < 0:
                spare[run[0]] += flow
                spare[below] -= flow
        exits: dict[str, list[int]] = {}
        for number, passage in enumerate(passages):
            exits.setdefault(passage.start, []).append(number)
        while sources := [node for node in spare if spare[node] > 0]:
            came_by = _cheapest_ways(sources[0], passages, exits)
            goal = next((node for node in came_by if spare[node] < 0), None)
            if goal is None:
                return None
            way = [came_by[goal]]
            while passages[way[-1]].start != sources[0]:
                way.append(came_by[passages[way[-1]].start])
            amount = min(spare[sources[0]], -spare[goal], *(passages[number].room for number in way))
            spare[sources[0]] -= amount
            spare[goal] += amount
            for number in way:
                passages[number].room -= amount
                passages[number ^ 1].room += amount
        return {name: passages[2 * place + 1].room for place, name in enumerate(self.canals)}


def _cheapest_ways(source: str, passages: list[Passage], exits: dict[str, list[int]]) -> dict[str, int]:
    """The last passage of the cheapest way to each place that can be reached."""
    costs, came_by, waiting = {source: 0}, {}, deque([source])
    while waiting:
        here = waiting.popleft()
        for number in exits[here]:
            passage = passages[number]
            if passage.room and (passage.end not in costs or costs[here] + passage.cost < costs[passage.end]):
                costs[passage.end], came_by[passage.end] = costs[here] + passage.cost, number
                waiting.append(passage.end)
    return came_by

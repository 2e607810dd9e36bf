# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""The cheapest flow of any size through a network in which some arcs pay.

Prices are small integers, so augmenting paths come in few different costs. Each phase finds the next
cost with Dijkstra's method and then fills every path of that cost.
"""

import heapq

SOURCE, SINK = 0, 1


class Network:
    def __init__(self) -> None:
        self._leaving: list[list[int]] = [[], []]
        # An arc and its reverse are neighbours: their numbers differ in the last bit.
        self._head: list[int] = []
        self._room: list[int] = []
        self._cost: list[int] = []

    def node(self) -> int:
        self._leaving.append([])
        return len(self._leaving) - 1

    def arc(self, tail: int, head: int, capacity: int, cost: int = 0) -> int:
        number = len(self._head)
        self._leaving[tail].append(number)
        self._leaving[head].append(number + 1)
        self._head += (head, tail)
        self._room += (capacity, 0)
        self._cost += (cost, -cost)
        return number

    def carried(self, arc: int) -> int:
        return self._room[arc ^ 1]

    def fill(self, reward: int) -> None:
        """Sends flow for as long as a unit costs less than the reward. No arc may have a negative cost."""
        potential = [0] * len(self._leaving)
        while self._advance(potential) and potential[SINK] < reward:
            tight = [
                [arc for arc in arcs if self._cost[arc] + potential[tail] == potential[self._head[arc]]]
                for tail, arcs in enumerate(self._leaving)
            ]
            while self._push_along(tight):
                pass

    def _advance(self, potential: list[int]) -> bool:
        """Raises the potentials until a cheapest path is tight. False if there is no path."""
        settled: dict[int, int] = {}
        frontier = [(0, SOURCE)]
        while frontier and SINK not in settled:
            distance, tail = heapq.heappop(frontier)
            if tail in settled:
                continue
            settled[tail] = distance
            for arc in self._leaving[tail]:
                head = self._head[arc]
                if self._room[arc] and head not in settled:
                    heapq.heappush(
                        frontier, (distance + self._cost[arc] + potential[tail] - potential[head], head)
                    )
        if SINK not in settled:
            return False
        for node in range(len(potential)):
            potential[node] += settled.get(node, settled[SINK])
        return True

    def _depths(self, tight: list[list[int]]) -> dict[int, int]:
        depth, queue = {SOURCE: 0}, [SOURCE]
        for tail in queue:
            for arc in tight[tail]:
                if self._room[arc] and self._head[arc] not in depth:
                    depth[self._head[arc]] = depth[tail] + 1
                    queue.append(self._head[arc])
        return depth

    def _push_along(self, tight: list[list[int]]) -> bool:
        """Blocks all of the shortest tight paths, a unit at a time. Whether there were any."""
        depth = self._depths(tight)
        if SINK not in depth:
            return False
        untried = {node: list(tight[node]) for node in depth}
        path: list[int] = []
        while untried[SOURCE]:
            tail = self._head[path[-1]] if path else SOURCE
            arcs = untried[tail]
            if tail == SINK:
                for arc in path:
                    self._room[arc] -= 1
                    self._room[arc ^ 1] += 1
                path.clear()
            elif not arcs:
                untried[self._head[path.pop() ^ 1]].pop()
            elif self._room[arcs[-1]] and depth.get(self._head[arcs[-1]]) == depth[tail] + 1:
                path.append(arcs[-1])
            else:
                arcs.pop()
        return True

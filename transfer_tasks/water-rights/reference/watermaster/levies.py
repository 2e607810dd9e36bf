# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
"""How much each day gives up, so that every run of days gets what it lacks and seniors lose least.

The runs are the gaps in a row of posts. A day is a pipe over the gaps of the runs that hold it, and what a
run gets beyond its lack flows back. That is a cheapest flow. Its heads tell which answers are as good,
and the one that asks latest is then a matter of shortest paths.
"""

from bisect import bisect_left, bisect_right
from heapq import heappop, heappush
from itertools import accumulate

Offer = list[tuple[int, int]]  # a day's (price, volume), cheapest first
ENDLESS = 10**30


class Pipes:
    """Pipe p is passed forwards by way 2p and backwards by way 2p + 1. The days' pipes come first."""

    def __init__(self, offers: list[Offer], lacks: list[int]) -> None:
        runs, width = len(lacks), len(offers) - len(lacks) + 1
        ends = [(max(0, day - width + 1), min(runs, day + 1)) for day in range(len(offers))]
        ends += [(run + 1, run) for run in range(runs)]
        tariffs = offers + [[(0, ENDLESS)]] * runs
        self.prices = [[price for price, _ in tariff] for tariff in tariffs]
        self.steps = [[0, *accumulate(volume for _, volume in tariff)] for tariff in tariffs]
        self.load = [0] * len(ends)
        self.goal = [post for start, end in ends for post in (end, start)]
        self.room, self.toll = [0] * len(self.goal), [0] * len(self.goal)
        self.ways: list[list[int]] = [[] for _ in range(runs + 1)]
        for way in range(len(self.goal)):
            self.ways[self.goal[way ^ 1]].append(way)
        for pipe in range(len(ends)):
            self._send(2 * pipe, 0)
        self.spare = [after - before for before, after in zip([0, *lacks], [*lacks, 0], strict=True)]
        self.head = [0] * (runs + 1)

    def _send(self, way: int, amount: int) -> None:
        pipe = way // 2
        load = self.load[pipe] = self.load[pipe] + (-amount if way % 2 else amount)
        steps, prices = self.steps[pipe], self.prices[pipe]
        above, below = bisect_right(steps, load), bisect_left(steps, load) - 1
        on, back = 2 * pipe, 2 * pipe + 1
        self.room[on], self.toll[on] = (
            (steps[above] - load, prices[above - 1]) if load < steps[-1] else (0, 0)
        )
        self.room[back], self.toll[back] = (load - steps[below], -prices[below]) if load else (0, 0)
        if amount:
            self.spare[self.goal[way]] += amount
            self.spare[self.goal[way ^ 1]] -= amount

    def _level(self, sign: int) -> None:
        """Move the heads until each post has a level way from one with water (1), or to one without (-1)."""
        goal, room, toll, head = self.goal, self.room, self.toll, self.head
        far: dict[int, int] = {}
        waiting = [(0, post) for post, spare in enumerate(self.spare) if spare * sign > 0]
        best = {post: 0 for _, post in waiting}
        while waiting:
            distance, post = heappop(waiting)
            if post not in far:
                far[post] = distance
                for way in self.ways[post]:
                    other, used = goal[way], way ^ (sign < 0)
                    if room[used] and other not in far:
                        total = distance + toll[used] + sign * (head[post] - head[other])
                        if other not in best or total < best[other]:
                            best[other] = total
                            heappush(waiting, (total, other))
        farthest = max(far.values())
        self.head = [height + sign * far.get(post, farthest) for post, height in enumerate(head)]

    def _drain(self) -> bool:
        """Pass all spare water along level ways, towards the nearest posts that are short of it."""
        goal, room, toll, head, spare = self.goal, self.room, self.toll, self.head, self.spare
        order = [post for post, amount in enumerate(spare) if amount < 0]
        hops = dict.fromkeys(order, 0)
        outlets: dict[int, list[int]] = {}
        for post in order:
            for way in self.ways[post]:
                other, inward = goal[way], way ^ 1
                if room[inward] and toll[inward] == head[post] - head[other]:
                    if other not in hops:
                        hops[other] = hops[post] + 1
                        order.append(other)
                    if hops[other] > hops[post]:
                        outlets.setdefault(other, []).append(inward)
        moved = False
        for post in reversed(order):
            for way in outlets.get(post, ()) if spare[post] > 0 else ():
                if amount := min(spare[post], room[way]):
                    self._send(way, amount)
                    moved = True
        return moved

    def balance(self) -> None:
        sign = 1
        while any(self.spare):
            if not self._drain():
                self._level(sign)
                sign = -sign

    def leeway(self, pipe: int) -> tuple[int, int]:
        """How much less, and how much more, it may carry in a flow that is as cheap."""
        fall = self.head[self.goal[2 * pipe]] - self.head[self.goal[2 * pipe + 1]]
        prices, steps, load = self.prices[pipe], self.steps[pipe], self.load[pipe]
        return load - steps[bisect_left(prices, fall)], steps[bisect_right(prices, fall)] - load


def _from_one_purse(most: list[int], lacks: list[int]) -> list[int] | None:
    """At a single price each run in turn takes from its latest days. None if they do not have enough."""
    width = len(most) - len(lacks) + 1
    given, unspent, within = [0] * len(most), list(range(width - 1)), 0
    for run, lack in enumerate(lacks):
        unspent.append(run + width - 1)
        while within < lack:
            if not unspent or (day := unspent[-1]) < run:
                return None
            amount = min(lack - within, most[day] - given[day])
            given[day] += amount
            within += amount
            if given[day] == most[day]:
                unspent.pop()
        within -= given[run]
    return given


def levies(offers: list[Offer], lacks: list[int]) -> list[int]:
    """By day. `lacks` has a figure for each run, and none is more than the run's days offer."""
    cheapest = min(offer[0][0] for offer in offers if offer)
    if plain := _from_one_purse([dict(offer).get(cheapest, 0) for offer in offers], lacks):
        return plain
    pipes = Pipes(offers, lacks)
    pipes.balance()
    width = len(offers) - len(lacks) + 1
    spans = [(day, day + 1) for day in range(len(offers))] + [(run, run + width) for run in range(len(lacks))]
    ties: list[list[tuple[int, int]]] = [[] for _ in range(len(offers) + 1)]
    for pipe, (opens, beyond) in enumerate(spans):
        less, more = pipes.leeway(pipe)
        ties[opens].append((beyond, less))
        ties[beyond].append((opens, more))
    put_off: dict[int, int] = {}  # of all that is given before a day, how much can wait
    waiting = [(0, 0)]
    while waiting:
        volume, day = heappop(waiting)
        if day not in put_off:
            put_off[day] = volume
            for other, slack in ties[day]:
                heappush(waiting, (volume + slack, other))
    return [pipes.load[day] + put_off[day] - put_off[day + 1] for day in range(len(offers))]

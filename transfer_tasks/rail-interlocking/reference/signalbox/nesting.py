# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""The most trains that a line can keep, and the cheapest to turn round.

Read a line from its low end, with up trains as opening brackets and down trains as closing ones. It is
clearable exactly when every pair of matching brackets spans at least as many loops as pairs, itself
included. Unmatched trains cost nothing: they are down trains, and then up trains, between such nests.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from math import inf
from operator import add, mul
from typing import NamedTuple

Places = list[list[str]]
Prices = Mapping[str, float]  # by what may become of a train: "up", "down" or "lifted"


class Stand(NamedTuple):
    road: str
    prices: Prices
    first_loop: int  # the first in which it can cross another, if it heads up
    loops_behind: int  # how many lie at or below the last in which it can, if it heads down

    def price(self, fate: str) -> float:
        return self.prices.get(fate, inf)


def _leaning(prices: Prices) -> tuple[float, bool]:
    """Of two trains in a loop, the one that is keener to head up belongs at its low end."""
    keen = min(prices.get("up", inf), 1e9) - min(prices.get("down", inf), 1e9)
    return keen, ("lifted" in prices) == ("up" in prices)


def _stands(places: Places, prices: Mapping[str, Prices], closed: Collection[str]) -> list[Stand]:
    usable = [[road for road in place if road not in closed] for place in places]
    gaps = [number for number, place in enumerate(usable) if not place]
    stands: list[Stand] = []
    loops = 0
    for number, place in enumerate(usable):
        blocked = {"up": bool(gaps) and number < gaps[-1], "down": bool(gaps) and number > gaps[0]}
        here = sorted((road for road in place if road in prices), key=lambda road: _leaning(prices[road]))
        beyond = loops + (len(place) == 2)
        for index, road in enumerate(here):
            possible = {fate: price for fate, price in prices[road].items() if not blocked.get(fate)}
            span = (loops, beyond) if len(here) == 1 else (loops + index, loops + index)
            stands.append(Stand(road, possible, *span))
        loops = beyond
    return stands


class Thinning:
    """Nests from which trains may be lifted.

    A train that must stay can make a smaller nest the only one that fits, so every possible number of
    pairs is kept. Such a set is an integer with a wide digit for each number: a product adds two sets.
    """

    def __init__(self, stands: list[Stand]) -> None:
        self.stands = stands
        count = len(stands)
        self.width = width = 2 * count.bit_length() + 1
        ones = sum(1 << width * pairs for pairs in range(count + 1))
        carry = ones * ((1 << width - 1) - 1)
        self.nests = [[0] * count for _ in stands]  # by first and last train
        self.rows = [[0] * end + [1] for end in range(count + 1)]  # of nests side by side: by end and start
        for end in range(1, count + 1):
            closer, row = stands[end - 1], self.rows[end]
            for start in reversed(range(end)):
                opener = stands[start]
                sizes = row[start + 1] if "lifted" in opener.prices else 0
                if "up" in opener.prices:
                    room = closer.loops_behind - opener.first_loop
                    if "down" in closer.prices and start < end - 1 and room > 0:
                        inside = self.rows[end - 1][start + 1] & (1 << width * room) - 1
                        self.nests[start][end - 1] = inside << width
                    sizes += sum(map(mul, self.nests[start][start:end], row[start + 1 :]))
                row[start] = (sizes + carry) >> width - 1 & ones

    def _has(self, sizes: int, pairs: int) -> bool:
        return bool(sizes >> self.width * pairs & 1)

    def _most(self, first: int, last: int) -> int:
        return (self.nests[first][last].bit_length() - 1) // self.width

    def price(self, first: int, last: int) -> float:
        return last + 1 - first - 2 * self._most(first, last) if self.nests[first][last] else inf

    def fates(self, first: int, last: int) -> Iterator[tuple[int, str]]:
        yield from ((first, "up"), (last, "down"))
        pending = [(first + 1, last, self._most(first, last) - 1)]
        while pending:
            start, end, pairs = pending.pop()
            if start == end:
                continue
            row = self.rows[end]
            if "lifted" in self.stands[start].prices and self._has(row[start + 1], pairs):
                yield start, "lifted"
                pending.append((start + 1, end, pairs))
                continue
            partner, own = next(
                (partner, own)
                for partner in range(start + 1, end)
                for own in range(1, min(pairs, self._most(start, partner)) + 1)
                if self._has(self.nests[start][partner], own) and self._has(row[partner + 1], pairs - own)
            )
            yield from ((start, "up"), (partner, "down"))
            pending += [(start + 1, partner, own - 1), (partner + 1, end, pairs - own)]


class Turning:
    """Nests in which every train stays, so that their ends fix their sizes."""

    def __init__(self, stands: list[Stand]) -> None:
        count = len(stands)
        self.nests = [[inf] * count for _ in stands]
        self.rows = [[inf] * end + [0.0] for end in range(count + 1)]
        for end in range(2, count + 1):
            closer, row = stands[end - 1], self.rows[end]
            for start in range(end - 2, -1, -2):
                opener = stands[start]
                if closer.loops_behind - opener.first_loop >= (end - start) // 2:
                    inside = self.rows[end - 1][start + 1]
                    self.nests[start][end - 1] = opener.price("up") + inside + closer.price("down")
                row[start] = min(map(add, self.nests[start][start + 1 : end : 2], row[start + 2 :: 2]))

    def price(self, first: int, last: int) -> float:
        return self.nests[first][last]

    def fates(self, first: int, last: int) -> Iterator[tuple[int, str]]:
        yield from ((first, "up"), (last, "down"))
        pending = [(first + 1, last)]
        while pending:
            start, end = pending.pop()
            if start < end:
                row, nests = self.rows[end], self.nests[start]
                partner = next(n for n in range(start + 1, end) if nests[n] + row[n + 1] == row[start])
                yield from ((start, "up"), (partner, "down"))
                pending += [(start + 1, partner), (partner + 1, end)]


Method = Callable[[list[Stand]], Thinning | Turning]


def cheapest(
    method: Method, places: Places, prices: Mapping[str, Prices], closed: Collection[str]
) -> dict[str, str] | None:
    """The fate of each train of one line, if there is any way to leave it clearable."""
    stands = _stands(places, prices, closed)
    nests = method(stands)
    # By the heading of the latest unmatched train, and by how many trains are dealt with:
    # the price, where the last step began, with which heading, and what it did.
    best: dict[str, list[tuple[float, int, str, str]]] = {way: [(0, 0, way, "")] for way in ("down", "up")}
    for last, stand in enumerate(stands):
        spans = [(first, price) for first in range(last) if (price := nests.price(first, last)) < inf]
        for way, table in best.items():
            steps = [(table[first][0] + price, first, way, "nest") for first, price in spans]
            steps.append((table[last][0] + stand.price("lifted"), last, way, "lifted"))
            steps += [(best[was][last][0] + stand.price(way), last, was, way) for was in ("down", way)]
            table.append(min(steps))
    end = len(stands)
    way = min(best, key=lambda way: best[way][end][0])
    if best[way][end][0] == inf:
        return None
    fates: dict[int, str] = {}
    while end:
        _, start, way, step = best[way][end]
        fates.update(nests.fates(start, end - 1) if step == "nest" else [(start, step)])
        end = start
    return {stands[index].road: fate for index, fate in fates.items()}

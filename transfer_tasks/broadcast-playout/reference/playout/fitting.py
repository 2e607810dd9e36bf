# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Chooses the lengths of a run.

An item's *delay* is how much later it starts than it would with everything before it at its shortest.
A set of delays is an integer with one bit for each, so a whole set moves in one shift.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from playout.fields import require
from playout.items import Item


class Placed(NamedTuple):
    item: Item
    start: int
    stop: int


class Way(NamedTuple):
    """Play for `least` to `most` frames beyond the shortest, when starting at a delay in `allowed`."""

    least: int
    most: int
    allowed: int


class Choice:
    """An item that has something to say about the delays: it is elastic, or has limits."""

    def __init__(self, item: Item, soonest_start: int, slack: int) -> None:
        self._shortest = item.shortest
        self._slack = slack
        self._punctual = -1
        if item.limits is not None:
            earliest, latest = (limit - soonest_start for limit in item.limits)
            self._punctual = _bits(max(earliest, 0), min(latest, slack))
        self.wanted = item.frames - item.shortest
        self.unchanged = list(self._ways(item.frames, item.frames))
        self.cuts = [list(self._ways(*cut)) for cut in item.cuts]
        self.changed = [way for cut in self.cuts for way in cut]

    def _ways(self, least: int, most: int) -> Iterator[Way]:
        if least == 0:
            yield Way(0, 0, -1)  # a dropped item is excused from its limits
        least, most = max(least, 1) - self._shortest, min(most - self._shortest, self._slack)
        if least <= most:
            yield Way(least, most, self._punctual)

    def best_extra(self, ways: list[Way], delay: int, targets: int) -> int | None:
        """The favourite among these ways of getting from `delay` to one of `targets`."""
        options = []
        for way in ways:
            if way.allowed >> delay & 1:
                extras = targets >> delay & _bits(way.least, way.most)
                if shorter := extras & _bits(0, min(self.wanted, way.most)):
                    options.append(shorter.bit_length() - 1)
                if longer := extras >> self.wanted:
                    options.append(self.wanted + (longer & -longer).bit_length() - 1)
        return min(options, key=lambda extra: (abs(extra - self.wanted), -extra), default=None)


def _bits(least: int, most: int) -> int:
    return (1 << most + 1) - (1 << least) if least <= most else 0


def _strides(width: int) -> Iterator[int]:
    """Shifts that, each merged into the last, cover every distance from 0 to `width`."""
    covered = 0
    while covered < width:
        stride = min(covered + 1, width - covered)
        covered += stride
        yield stride


def _after(delays: int, ways: list[Way]) -> int:
    reached = 0
    for way in ways:
        spread = (delays & way.allowed) << way.least
        for stride in _strides(way.most - way.least):
            spread |= spread << stride
        reached |= spread
    return reached


def _before(delays: int, ways: list[Way]) -> int:
    origins = 0
    for way in ways:
        spread = delays >> way.least
        for stride in _strides(way.most - way.least):
            spread |= spread >> stride
        origins |= spread & way.allowed
    return origins


def _fullest(choices: list[Choice], slack: int) -> int:
    delays, possible = 1, _bits(0, slack)
    for choice in choices:
        delays = _after(delays, choice.unchanged + choice.changed) & possible
    require(delays, "unfit")
    return delays.bit_length() - 1


def _routes(choices: list[Choice], goal: int) -> list[list[int]]:
    """routes[k][i]: the delays of choice i from which k changes reach the goal, for k up to the fewest."""
    routes: list[list[int]] = []
    while not routes or not routes[-1][0] & 1:
        layer = [0] * len(choices) + [1 << goal]
        for index, choice in reversed(list(enumerate(choices))):
            if len(routes) > len(choices) - index:
                layer[index] = routes[-1][index]  # more changes than items are no help
                continue
            layer[index] = _before(layer[index + 1], choice.unchanged)
            if routes:
                layer[index] |= _before(routes[-1][index + 1], choice.changed)
        routes.append(layer)
    return routes


def _extras(choices: list[Choice], slack: int) -> Iterator[int]:
    routes = _routes(choices, _fullest(choices, slack))
    delay, changes = 0, len(routes) - 1
    for following, choice in enumerate(choices, 1):
        extra = choice.best_extra(choice.unchanged, delay, routes[changes][following])
        if extra is None:
            changes -= 1
            options = (choice.best_extra(cut, delay, routes[changes][following]) for cut in choice.cuts)
            extra = next(option for option in options if option is not None)
        delay += extra
        yield extra


def fit_run(items: list[Item], start: int, stop: int) -> list[Placed]:
    lengths = [item.shortest for item in items]
    soonest = list(accumulate(lengths, initial=start))
    if soonest[-1] <= stop and any(item.cuts for item in items):
        slack = min(stop - soonest[-1], sum(item.longest for item in items) - sum(lengths))
        deciding = [index for index, item in enumerate(items) if item.cuts or item.limits]
        choices = [Choice(items[index], soonest[index], slack) for index in deciding]
        for index, extra in zip(deciding, _extras(choices, slack), strict=True):
            lengths[index] += extra
    placed = []
    for item, length in zip(items, lengths, strict=True):
        end = min(start + length, stop)
        require(end == start or item.may_start(start), "unfit")
        placed.append(Placed(item, start, end))
        start = end
    return placed


def lay_out(items: list[Item], start: int, stop: int) -> list[Placed]:
    placed: list[Placed] = []
    run: list[Item] = []
    for item in items:
        if item.at is not None:
            placed += fit_run(run, start, item.at)
            run, start = [], item.at
        run.append(item)
    return placed + fit_run(run, start, stop)

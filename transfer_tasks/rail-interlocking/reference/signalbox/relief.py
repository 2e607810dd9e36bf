# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
"""Requests that change the register as little as will leave every line clearable."""

from collections.abc import Collection, Iterable, Mapping

from signalbox.frame import Frame
from signalbox.nesting import Method, Prices, Thinning, Turning, cheapest
from signalbox.records import Refused
from signalbox.singleline import admit

REVERSE = {"up": "down", "down": "up"}


class Relief:
    def __init__(self, frame: Frame, dry: bool) -> None:
        self.frame, self.dry = frame, dry
        self.trains, self.closed = frame.record["trains"], frame.record["closed"]
        self.tied = self.trains.keys() & {frame.plan.routes[name].sections[-1] for name in frame.held}

    def admit(self, arrivals: dict[str, str]) -> list[str]:
        lines = self._lines(arrivals)
        prices = self._liftable(self._with(arrivals), self.trains)
        after = self._resolve(Thinning, lines, prices, self.closed)
        return [road for road in arrivals if road in after]

    def shut(self, roads: list[str], keep: list[str]) -> list[str]:
        lines = self._lines(roads)
        self._lines(keep)
        if not self.trains.keys() >= set(keep):
            raise Refused("no_train")
        staying = self.tied.union(keep)
        if not staying.isdisjoint(roads):
            raise Refused("taken")
        prices = self._liftable(self.trains, staying)
        after = self._resolve(Thinning, lines, prices, sorted({*self.closed, *roads}))
        return [road for road in self.trains if road not in after]

    def turn(self, arrivals: dict[str, str], effort: dict[str, int]) -> list[str]:
        lines = self._lines(arrivals)
        self._lines(effort)
        trains = self._with(arrivals)
        prices = {
            road: {heading: 0} if road in self.tied else {heading: 0, REVERSE[heading]: effort.get(road, 1)}
            for road, heading in trains.items()
        }
        after = self._resolve(Turning, lines, prices, self.closed)
        return [road for road, heading in trains.items() if after[road] != heading]

    def _lines(self, roads: Iterable[str]) -> set[str]:
        return {self.frame.line_with(road) for road in roads}

    def _with(self, arrivals: dict[str, str]) -> dict[str, str]:
        trains = dict(self.trains)
        for road, heading in arrivals.items():
            admit(trains, self.closed, road, heading)
        return trains

    @staticmethod
    def _liftable(trains: dict[str, str], staying: Collection[str]) -> dict[str, Prices]:
        return {road: {way: 0} if road in staying else {way: 0, "lifted": 1} for road, way in trains.items()}

    def _resolve(
        self, method: Method, lines: set[str], prices: Mapping[str, Prices], closed: list[str]
    ) -> dict[str, str]:
        """The new register, which also takes effect unless the request is dry."""
        plan = self.frame.plan
        after = {road: way for road, way in self.trains.items() if plan.roads[road].line not in lines}
        for line in sorted(lines):
            fates = cheapest(method, plan.lines[line], prices, set(closed))
            if fates is None:
                raise Refused("deadlock")
            after |= {road: fate for road, fate in fates.items() if fate != "lifted"}
        if not self.dry:
            self.frame.record["trains"], self.frame.record["closed"] = after, closed
        return after

# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""The fewest moves that make a line sound, looked for only round the spots where it is not.

Any part of a sound line is sound, so a stretch mended alone never costs more than it does within the whole.
If a stretch has three sound duties for each of its moves at both ends, and some to spare, each of its best
mends leaves three in a row alone there, and so everything beyond. Then it fits the rest of the line.
"""

from itertools import pairwise

from crewing import fields
from crewing.draft import Draft, same_duty
from crewing.fields import Declined, Json
from crewing.ground import Ground, Key, Leg
from crewing.routing import Routing
from crewing.store import Db


def _margin(moves: int) -> int:
    return 3 * moves + 4


class Stretch:
    """Whole duties from `first` to `last`, whose spots lie from `first_spot` to `last_spot`."""

    def __init__(self, spot: Key) -> None:
        self.first = self.first_spot = self.last_spot = self.last = spot
        self.routing: Routing | None = None
        self.line: set[Leg] = set()

    def absorb(self, other: "Stretch") -> None:
        self.last = max(self.last, other.last)
        self.first_spot = min(self.first_spot, other.first_spot)
        self.last_spot = max(self.last_spot, other.last_spot)
        self.routing = None


def _joined(stretches: list[Stretch]) -> list[Stretch]:
    apart: list[Stretch] = []
    for stretch in sorted(stretches, key=lambda stretch: stretch.first):
        if apart and stretch.first <= apart[-1].last:
            apart[-1].absorb(stretch)
        else:
            apart.append(stretch)
    return apart


class Mender:
    def __init__(self, db: Db, query: Json, crew: str) -> None:
        fly, avoid = (fields.names(query[x].split(",")) if x in query else [] for x in ("fly", "avoid"))
        fields.no_repeats(fly + avoid)
        self._ground, self._crew = Ground(db), crew
        self._ground.home_zone(crew)
        self._stored = Draft(self._ground)
        self._fly, self._avoid = set(map(self._ground.leg, fly)), set(map(self._ground.leg, avoid))

    def _spots(self) -> list[Key]:
        wrong = {leg for leg in self._fly if self._crew not in self._ground.crew_on(leg)}
        wrong |= {leg for leg in self._avoid if self._crew in self._ground.crew_on(leg)}
        return sorted({*self._ground.unsound_duties(self._crew), *(leg.key for leg in wrong)})

    def _beyond(self, key: Key, duties: int, onward: bool) -> Key:
        """The far end of so many duties further along the line, or the end of the line."""
        for _ in range(duties):
            leg = self._ground.in_line(self._crew, key, onward)
            if leg is None:
                break
            end = (
                self._stored.duty_from(self._crew, leg)[-1]
                if onward
                else self._stored.opener(self._crew, leg)
            )
            key = end.key
        return key

    def _widen(self, stretch: Stretch, duties: int) -> None:
        stretch.first = self._beyond(stretch.first, duties, False)
        stretch.last = self._beyond(stretch.last, duties, True)
        stretch.routing = None

    def _route(self, stretch: Stretch) -> None:
        """Mend the stretch alone, and widen it if that says too little about the whole line."""
        legs = self._ground.filed_between(self._crew, stretch.first, stretch.last)
        line = [leg for leg, seated in legs.items() if seated]
        # One move outweighs any number of legs dropped, and a leg of `fly` any number of moves.
        move = len(legs) + 1
        prices = {leg: -move - 1 if legs[leg] else move for leg in legs if leg not in self._avoid}
        required = self._fly & prices.keys()
        prices.update(dict.fromkeys(required, -2 * move * move))
        stretch.line, stretch.routing = set(line), Routing(prices)
        mended = stretch.routing.one_line()
        if not required <= mended:
            raise Declined("no_way")
        margin = _margin(len(mended ^ stretch.line))
        openers = [leg.key for earlier, leg in pairwise(line) if not same_duty(earlier, leg)]
        ends = (
            (stretch.first, False, sum(key < stretch.first_spot for key in openers)),
            (stretch.last, True, sum(key > stretch.last_spot for key in openers)),
        )
        if any(spare < margin and self._ground.in_line(self._crew, end, way) for end, way, spare in ends):
            self._widen(stretch, max(margin, len(openers)))

    def routings(self) -> list[tuple[set[Leg], Routing]]:
        """For each stretch that needs moves, its present legs and its best lines."""
        stretches = [Stretch(spot) for spot in self._spots()]
        for stretch in stretches:
            self._widen(stretch, _margin(1) + 1)
        while any(stretch.routing is None for stretch in stretches):
            stretches = _joined(stretches)
            for stretch in stretches:
                if stretch.routing is None:
                    self._route(stretch)
        return [(stretch.line, stretch.routing) for stretch in stretches if stretch.routing]


def _in_order(legs: set[Leg]) -> list[Leg]:
    return sorted(legs, key=lambda leg: leg.key)


def best_mend(db: Db, query: Json, crew: str) -> Json:
    return {
        "moves": [
            {"crew": crew, "leg": leg.id, "on": leg not in line}
            for line, routing in Mender(db, query, crew).routings()
            for leg in _in_order(line ^ routing.one_line())
        ]
    }


def prospects(db: Db, query: Json, crew: str) -> Json:
    lost, useful = [], []
    for line, routing in Mender(db, query, crew).routings():
        possible = routing.in_any_line()
        lost += [leg.id for leg in _in_order(line - possible)]
        useful += [leg.id for leg in _in_order(possible - line)]
    return {"lost": lost, "useful": useful}

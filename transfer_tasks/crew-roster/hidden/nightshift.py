# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
"""Runs of the sync, some of them killed, beside what the requirements say that each must do."""

from airline import Airline, listed
from support import NightDesk, at, off, on


def short_trips(count, legs=1):
    """Trips that anybody can fly in any combination."""
    air = Airline()
    for number in range(count):
        for part in "abc"[:legs]:
            air.add(f"t{number}{part}", at(3 * number, 8 + 2 * "abc".index(part)), trip=f"t{number}")
    return air


class Shift:
    """The trip `mark` gets news from both sides before a killed run, so that its progress can be seen."""

    def __init__(self, bench, air, by_leg=False):
        air.add("mark", at(-9, 9))
        self.bench, self.air, self.by_leg = bench, air, by_leg
        self.control, self.desk, self.wire = air.open(bench), NightDesk(bench), bench.tripwire()
        self.desk.sync()
        self._written()

    def _written(self):
        self.seen = {pair: self.air.share(*pair) for pair in self.air.assignments()}

    def toggle_on_board(self, crew, trip):
        self.desk.do("take" if (crew, trip) in self.desk.names() else "put", trip, crew)

    def toggle_in_service(self, crew, trip):
        self.air.change((off if self.air.share(crew, trip) else on)(crew, trip))

    def _edits(self, names):
        gained = {pair: self.air.share(*pair) - legs for pair, legs in self.seen.items() if pair not in names}
        moves = [on(*pair) for pair in names - set(self.seen)] + [off(*p) for p in gained if not gained[p]]
        kept = {pair: legs for pair, legs in gained.items() if legs and legs != self.air.share(*pair)}
        return {**self.air.shares_after(moves), **kept}

    def _take_in(self, names):
        self.air.adopt(self._edits(names))
        self.seen = {pair: self.seen.get(pair) or self.air.share(*pair) for pair in names}

    def check_roster(self):
        air = self.air
        for trip in air.trips:
            if self.by_leg:
                shares = {crew: sorted(air.share(crew, trip)) for crew in air.members(trip)}
                assert self.control.shares(trip) == shares, trip
            else:
                assert self.control.crew(trip) == air.members(trip), trip

    def run(self):
        names, known = self.desk.names(), self.air.outlook().breaches()
        changed, told = len(self._edits(names)), self.desk.sync()
        self._take_in(names)
        self._written()
        self.check_roster()
        assert self.desk.names() == self.air.assignments()
        assert (told["changed"], told["breaches"]) == (changed, listed(self.air.outlook().breaches() - known))
        return told

    def killed_run(self, point, only=""):
        """Whether the run had so many writes."""
        air = self.air
        if (("ines", "mark") in self.desk.names()) == bool(air.share("ines", "mark")):
            self.toggle_on_board("ines", "mark")
        if (("rui", "mark") in self.desk.names()) == bool(air.share("rui", "mark")):
            self.toggle_in_service("rui", "mark")
        names = self.desk.names()
        self.wire.kill_at(point, only)
        result = self.bench.run("sync", tripwire=self.wire)
        assert result.killed if self.wire.tripped else result.code == 0, result
        taken = ("ines" in self.control.crew("mark")) == (("ines", "mark") in names)
        if taken:
            self._take_in(names)
        if self.desk.names() != names or not self.wire.tripped:
            assert taken and self.desk.names() == air.assignments(), f"after a kill at {point}"
            self._written()
        self.check_roster()
        return self.wire.tripped

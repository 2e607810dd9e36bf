# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Units of room handed out in a fixed order under nested fuses, and mended where a change disturbs them.

A car's nth unit has the turn (n, ticket). A fuse that is used up refuses exactly the turns that come
after the last one it granted. So it is enough to take the last grant off each fuse that is over, and
to grant the earliest turn that no fuse refuses: everything before that turn is already right.
"""

from bisect import bisect_left, insort
from collections import defaultdict
from math import inf

from depot.wiring import PHASES, Charger, Circuit, Phases

TICKETS = 1 << 40


def swap(turns: list[int], old: int | None, new: int | None) -> None:
    if old is not None:
        del turns[bisect_left(turns, old)]
    if new is not None:
        insort(turns, new)


class Rung:
    """What the ladder knows of one circuit."""

    def __init__(self) -> None:
        self.used = [0, 0, 0]
        self.granted: list[list[int]] = [[], [], []]  # the last turn of each car below
        # For each wiring: the next turn of each car here, and the earliest that each branch lets through.
        self.asking: dict[Phases, list[int]] = {}
        self.passed: dict[Phases, int | None] = {}


class Ladder:
    def __init__(self, unit: int) -> None:
        self._unit = unit
        self._rungs: dict[Circuit, Rung] = defaultdict(Rung)
        self._cars: dict[int, Charger] = {}
        self._claims: dict[Charger, tuple[int, int]] = {}  # held, wanted
        self._over: list[tuple[Circuit, int]] = []
        self._disturbed: set[Charger] = set()

    def held(self, charger: Charger) -> int:
        return self._claims.get(charger, (0, 0))[0]

    def spare(self, charger: Charger) -> int:
        path, phases = charger.circuit.path, charger.plate.phases
        return min(self._spare(circuit, phase) for circuit in path for phase in phases)

    def _spare(self, circuit: Circuit, phase: int) -> int:
        return circuit.limit[phase] // self._unit - self._rungs[circuit].used[phase]

    def put(self, charger: Charger, held: int, wanted: int) -> None:
        """Any figure will do for `held`, but `settle` has the less to do the nearer it is."""
        had, asked = self._claims.get(charger, (0, 0))
        if (had, asked) == (held, wanted):
            return
        ticket, phases = charger.ticket, charger.plate.phases
        if wanted:
            self._claims[charger], self._cars[ticket] = (held, wanted), charger
        else:
            del self._claims[charger], self._cars[ticket]
        old, new = had * TICKETS + ticket, held * TICKETS + ticket
        queue = self._rungs[charger.circuit].asking.setdefault(phases, [])
        swap(queue, old + TICKETS if had < asked else None, new + TICKETS if held < wanted else None)
        if held != had:
            self._disturbed.add(charger)
            for circuit in charger.circuit.path:
                rung = self._rungs[circuit]
                for phase in phases:
                    rung.used[phase] += held - had
                    swap(rung.granted[phase], old if had else None, new if held else None)
        self.review(charger.circuit)

    def review(self, start: Circuit) -> None:
        """Pass the earliest turns up from a circuit whose limit or use has changed."""
        above: Circuit | None = start
        while circuit := above:
            rung, above = self._rungs[circuit], circuit.parent
            closing = [inf, inf, inf]
            for phase in PHASES:
                spare = circuit.limit[phase] // self._unit - rung.used[phase]
                if spare <= 0:
                    closing[phase] = rung.granted[phase][-1] if rung.used[phase] else 0
                if spare < 0:
                    self._over.append((circuit, phase))
            for phases, queue in rung.asking.items():
                turn = queue[0] if queue and queue[0] < min(map(closing.__getitem__, phases)) else None
                if turn != rung.passed.get(phases):
                    if above:
                        swap(self._rungs[above].asking.setdefault(phases, []), rung.passed.get(phases), turn)
                    rung.passed[phases] = turn

    def settle(self, root: Circuit) -> set[Charger]:
        """The cars whose holding may differ from what it was when this last returned."""
        while True:
            while self._over:
                circuit, phase = self._over.pop()
                if self._spare(circuit, phase) < 0:
                    self._shift(self._rungs[circuit].granted[phase][-1], -1)
            turns = [turn for turn in self._rungs[root].passed.values() if turn is not None]
            if not turns:
                disturbed, self._disturbed = self._disturbed, set()
                return disturbed
            self._shift(min(turns), 1)

    def _shift(self, turn: int, units: int) -> None:
        charger = self._cars[turn % TICKETS]
        held, wanted = self._claims[charger]
        self.put(charger, held + units, wanted)

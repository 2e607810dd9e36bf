# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Where a newcomer would do best.

It comes last in every round of sharing, and disturbs nobody until one of its own fuses is used up,
which stops it too. So it reaches L amps exactly if each of its fuses has room for L beside the
present shares, each cut down to L. Every fuse therefore sets a bound of its own.
"""

from bisect import bisect_left, insort
from collections import defaultdict

from depot.forms import Json
from depot.wiring import MINIMUM, PHASES, Charger, Circuit, Phases

MOST = 80
# A wiring, the amps that a free charger with it offers as far as some circuit, and its name.
Vacancy = tuple[Phases, int, str]


def bound(circuit: Circuit, phase: int) -> int:
    levels = sorted((amps, cars) for amps, cars in circuit.levels[phase].items() if amps and cars)
    left, rising = circuit.limit[phase], 1 + sum(cars for _, cars in levels)
    for amps, cars in levels:
        if left < amps * rising:
            break
        left, rising = left - amps * cars, rising - cars
    return min(left // rising, MOST)


class Signs:
    def __init__(self) -> None:
        self._boards: dict[Circuit, dict[tuple[Phases, int], list[str]]] = defaultdict(dict)
        self._shown: dict[Circuit | Charger, set[Vacancy]] = {}
        self._stale_bays: dict[Charger, bool] = {}  # and whether each is still part of the site
        self._stale_circuits: set[Circuit] = set()

    def note_bay(self, charger: Charger, present: bool = True) -> None:
        self._stale_bays[charger] = present

    def note_circuit(self, circuit: Circuit) -> None:
        self._stale_circuits.add(circuit)

    def best(self, top: Circuit | None, amps: int) -> Json:
        self._refresh()
        offers = []
        if top:
            bounds = [min(bound(circuit, phase) for circuit in top.path) for phase in PHASES]
            for phases, most, name in self._shown.get(top, ()):
                share = min(amps, most, *(bounds[phase] for phase in phases))
                if share >= MINIMUM:
                    offers.append((-share, name))
        if not offers:
            return {"charger": None, "share": 0}
        return {"charger": min(offers)[1], "share": -min(offers)[0]}

    def _refresh(self) -> None:
        for charger, present in self._stale_bays.items():
            plate, free = charger.plate, present and not charger.wish
            self._show(charger, charger.circuit, {(plate.phases, plate.amps, plate.id)} if free else set())
            self._stale_circuits.add(charger.circuit)
        stale = {circuit for start in self._stale_circuits for circuit in start.path}
        self._stale_bays, self._stale_circuits = {}, set()
        for circuit in sorted(stale, key=lambda circuit: -len(circuit.path)):
            self._show(circuit, circuit.parent, self._contenders(circuit))

    def _contenders(self, circuit: Circuit) -> set[Vacancy]:
        """A fuse further up may level the offers, so a lower one stays in if its name sorts earlier."""
        bounds = [bound(circuit, phase) for phase in PHASES]
        offers = sorted(
            (phases, -min(amps, *(bounds[phase] for phase in phases)), names[0])
            for (phases, amps), names in self._boards[circuit].items()
        )
        kept: list[Vacancy] = []
        for phases, less, name in offers:
            if -less >= MINIMUM and not (kept and kept[-1][0] == phases and kept[-1][2] < name):
                kept.append((phases, -less, name))
        return set(kept)

    def _show(self, source: Circuit | Charger, above: Circuit | None, vacancies: set[Vacancy]) -> None:
        shown, self._shown[source] = self._shown.get(source, set()), vacancies
        if above is None:
            return
        board = self._boards[above]
        for phases, amps, name in shown - vacancies:
            names = board[phases, amps]
            del names[bisect_left(names, name)]
            if not names:
                del board[phases, amps]
        for phases, amps, name in vacancies - shown:
            insort(board.setdefault((phases, amps), []), name)

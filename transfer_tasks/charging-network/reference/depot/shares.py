# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Fair shares: one ladder hands out the places of 6 amps, and a second the amps among those placed."""

from collections import Counter

from depot.ladder import Ladder
from depot.signs import Signs
from depot.wiring import MINIMUM, Charger, Circuit


class Shares:
    def __init__(self) -> None:
        self.moved: set[str] = set()  # chargers whose share has changed; the radio empties this
        self.need = [0, 0, 0]  # wishes, over and above the fallbacks
        self.signs = Signs()
        self._tickets = 0
        self._places = Ladder(MINIMUM)
        self._amps = Ladder(1)
        self._cars: dict[Charger, None] = {}  # in the order of arrival

    def set_wishes(self, wishes: dict[Charger, int]) -> None:
        """Plug cars in, in this order. A wish of 0 unplugs."""
        wishes = {charger: wish for charger, wish in wishes.items() if wish != charger.wish}
        for charger, wish in wishes.items():
            fallback = charger.plate.fallback
            for phase in charger.plate.phases:
                self.need[phase] += max(wish, fallback) - max(charger.wish, fallback)
            if not charger.wish:
                self._tickets += 1
                charger.ticket, self._cars[charger] = self._tickets, None
                self._places.put(charger, int(self._places.spare(charger) > 0), 1)
            elif not wish:
                del self._cars[charger]
                self._places.put(charger, 0, 0)
            charger.wish = wish
            self.signs.note_bay(charger)
        if wishes:
            self._rebalance(next(iter(wishes)).circuit.path[-1], set(wishes))

    def set_limit(self, circuit: Circuit, limit: tuple[int, ...]) -> None:
        if limit != circuit.limit:
            circuit.limit = limit
            self._places.review(circuit)
            self._amps.review(circuit)
            self.signs.note_circuit(circuit)
            self._rebalance(circuit.path[-1], set())

    def _rebalance(self, root: Circuit, changed: set[Charger]) -> None:
        changed |= self._places.settle(root)
        # When much of the site changes at once, a plain pass is quicker than mending amp by amp.
        afresh = self._fill() if 4 * len(changed) > len(self._cars) else {}
        for charger in changed | afresh.keys():
            if not self._places.held(charger):
                self._amps.put(charger, 0, 0)
                continue
            amps = afresh.get(charger) or self._amps.held(charger) + max(self._amps.spare(charger), 0)
            self._amps.put(charger, max(min(amps, charger.wish), MINIMUM), charger.wish)
        for charger in self._amps.settle(root):
            self._give(charger, self._amps.held(charger))

    def _fill(self) -> dict[Charger, int]:
        rising = [charger for charger in self._cars if self._places.held(charger)]
        fuses = {c: [(circuit, p) for circuit in c.circuit.path for p in c.plate.phases] for c in rising}
        counts = Counter(fuse for charger in rising for fuse in fuses[charger])
        left = {fuse: fuse[0].limit[fuse[1]] - MINIMUM * count for fuse, count in counts.items()}
        shares = dict.fromkeys(rising, MINIMUM)
        while rising:
            rose = []
            for charger in rising:
                if shares[charger] < charger.wish and all(map(left.get, fuses[charger])):
                    for fuse in fuses[charger]:
                        left[fuse] -= 1
                    shares[charger] += 1
                    rose.append(charger)
            rising = rose
        return shares

    def _give(self, charger: Charger, amps: int) -> None:
        if amps == charger.share:
            return
        for circuit in charger.circuit.path:
            for phase in charger.plate.phases:
                circuit.load[phase] += amps - charger.share
                levels = circuit.levels[phase]
                levels[charger.share] = levels.get(charger.share, 0) - 1
                levels[amps] = levels.get(amps, 0) + 1
        charger.share = amps
        self.moved.add(charger.plate.id)
        self.signs.note_circuit(charger.circuit)

# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""Fair shares, worked out again only where a change can be felt.

A circuit that is not full has never turned a car away, so its branches do not affect each other.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from heapq import heapify, heappop, heappush

from depot.wiring import MINIMUM, Charger, Circuit, Phases


class Shares:
    def __init__(self) -> None:
        self.moved: set[str] = set()  # chargers whose share has changed; the radio empties this
        self.need = [0, 0, 0]  # wishes, over and above the fallbacks
        self._tickets = 0

    def set_wishes(self, wishes: dict[Charger, int]) -> None:
        """Plug cars in, in this order. A wish of 0 unplugs."""
        wishes = {charger: wish for charger, wish in wishes.items() if wish != charger.wish}
        scopes = {charger: _highest_full(charger.circuit) for charger in wishes}
        for charger, wish in wishes.items():
            fallback = charger.plate.fallback
            for phase in charger.plate.phases:
                self.need[phase] += max(wish, fallback) - max(charger.wish, fallback)
            if not charger.wish:
                self._tickets += 1
                charger.ticket = self._tickets
                _requeue(charger, None, charger.ticket)
            elif not wish:
                _requeue(charger, charger.ticket, None)
            charger.wish = wish
            if scopes[charger] is None:
                self._give(charger, wish)
        self._rebalance([scope or charger.circuit for charger, scope in scopes.items()], scopes.values())

    def set_limit(self, circuit: Circuit, limit: tuple[int, ...]) -> None:
        if limit != circuit.limit:
            scope = _highest_full(circuit)
            circuit.limit = limit
            self._rebalance([scope or circuit], [scope])

    def _rebalance(self, starts: list[Circuit], were_full: Iterable[Circuit | None]) -> None:
        # From the bottom up, since an excess that a low fuse cuts off never reaches a higher one.
        due = set(were_full)
        reached = {circuit for start in starts for circuit in start.path}
        for circuit in sorted(reached, key=lambda circuit: -len(circuit.path)):
            if circuit in due or circuit.full:
                self._share_out(circuit)

    def _share_out(self, top: Circuit) -> None:
        trial = _Trial(top)
        shares = trial.fill(trial.admit())
        for charger in list(top.charging.values()):
            if charger not in shares:
                self._give(charger, 0)
        for charger, amps in shares.items():
            self._give(charger, amps)

    def _give(self, charger: Charger, amps: int) -> None:
        if amps == charger.share:
            return
        for circuit in charger.circuit.path:
            for phase in charger.plate.phases:
                circuit.load[phase] += amps - charger.share
            if amps:
                circuit.charging[charger.plate.id] = charger
            else:
                del circuit.charging[charger.plate.id]
        charger.share = amps
        self.moved.add(charger.plate.id)


def _highest_full(start: Circuit) -> Circuit | None:
    return next((circuit for circuit in reversed(start.path) if circuit.full), None)


def _requeue(charger: Charger, old: int | None, new: int | None) -> None:
    member: Circuit | Charger = charger
    for circuit in charger.circuit.path:
        queue = circuit.queues.setdefault(charger.plate.phases, [])
        head = queue[0][0] if queue else None
        if old is not None:
            del queue[bisect_left(queue, (old,))]
        if new is not None:
            queue.insert(bisect_left(queue, (new,)), (new, member))
        member, old, new = circuit, head, queue[0][0] if queue else None
        if old == new:
            return


class _Trial:
    """The shares below one circuit, as if there were no fuse above it."""

    def __init__(self, top: Circuit) -> None:
        self._top = top
        self._used: dict[Circuit, list[int]] = defaultdict(lambda: [0, 0, 0])

    def _fuses(self, circuit: Circuit) -> list[Circuit]:
        return circuit.path[: len(circuit.path) - len(self._top.path) + 1]

    def _fits(self, circuit: Circuit, phases: Phases, amps: int) -> bool:
        for fuse in self._fuses(circuit):
            used = self._used[fuse]
            for phase in phases:
                if used[phase] + amps > fuse.limit[phase]:
                    return False
        return True

    def _take(self, charger: Charger, amps: int) -> None:
        for fuse in self._fuses(charger.circuit):
            for phase in charger.plate.phases:
                self._used[fuse][phase] += amps

    def admit(self) -> list[Charger]:
        """Merge the queues by ticket. One that is shut out stays so, and is dropped unread."""
        admitted = []
        heads = [
            (queue[0][0], len(self._top.path), 0, phases, self._top)
            for phases, queue in self._top.queues.items()
            if queue
        ]
        heapify(heads)
        while heads:
            ticket, depth, place, phases, circuit = heappop(heads)
            if not self._fits(circuit, phases, MINIMUM):
                continue
            queue = circuit.queues[phases]
            if place + 1 < len(queue):
                heappush(heads, (queue[place + 1][0], depth, place + 1, phases, circuit))
            member = queue[place][1]
            if isinstance(member, Circuit):
                heappush(heads, (ticket, depth + 1, 0, phases, member))
            else:
                self._take(member, MINIMUM)
                admitted.append(member)
        return admitted

    def fill(self, rising: list[Charger]) -> dict[Charger, int]:
        shares = dict.fromkeys(rising, MINIMUM)
        while rising:
            rose = []
            for charger in rising:
                if shares[charger] < charger.wish and self._fits(charger.circuit, charger.plate.phases, 1):
                    self._take(charger, 1)
                    shares[charger] += 1
                    rose.append(charger)
            rising = rose
        return shares

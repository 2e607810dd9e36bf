# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""How much of the liquid in some places is which sample.

Each arrival makes a *blend* of two earlier ones. While a blend has few samples, its shares are carried
forward, which serves any number of readings. A large pool is instead traced back from where it is
asked about, which serves any number of samples.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from lims import subtotals
from lims.cones import Place, Upstream
from lims.entries import POURED
from lims.store import DAWN, Store

FEW = 32
ROUNDING = 1e-7
PLAIN = 0  # the blend with no sample in it


class Blend(NamedTuple):
    parts: tuple[tuple[int, float], ...]  # earlier blends, and how much of this one each is
    shares: dict[str, float] | None  # None if there are too many to carry


class Shares:
    def __init__(self, store: Store, places: Iterable[Place]) -> None:
        self._store = store
        self._blends = [Blend((), {})]
        self._found: dict[Place, int] = {}
        self._present: dict[str, int] = defaultdict(lambda: PLAIN)
        self._gauged: dict[str, tuple[int, int]] = {}  # a moment, and the vessel's sum just after it
        self._play(set(places))

    def _play(self, places: set[Place]) -> None:
        upstream = Upstream(self._store, places, washes_crossed=0)
        events = [(moment, "ask", vessel, "") for vessel, moment in places]
        events += [(moment, "wash", vessel, "") for vessel, moment in upstream.washes]
        events += [(moment, "put", vessel, sample or "") for moment, vessel, sample, _ in upstream.additions]
        events += [
            (moment, "pour", to, source) for moment, to, source, way in upstream.contacts if way == POURED
        ]
        for moment, kind, vessel, origin in sorted(events):
            if kind == "ask":
                self._found[vessel, moment] = self._present[vessel]
            elif kind == "wash":
                self._present[vessel], self._gauged[vessel] = PLAIN, (moment, 0)
            elif kind == "pour":
                self._mix(vessel, moment, self._present[origin])
            else:
                self._mix(vessel, moment, self._keep(Blend((), {origin: 1.0})) if origin else PLAIN)

    def _keep(self, blend: Blend) -> int:
        self._blends.append(blend)
        return len(self._blends) - 1

    def _mix(self, vessel: str, moment: int, arriving: int) -> None:
        store = self._store
        since, total = self._gauged.get(vessel, (DAWN, 0))
        total += subtotals.between(store, vessel, since, moment)
        added = store.value("SELECT ul FROM movements WHERE vessel = ? AND moment = ?", vessel, moment)
        self._gauged[vessel] = (moment, total + added)
        if added:
            there = max(0, total)
            amounts = ((self._present[vessel], there), (arriving, added))
            parts = tuple((blend, ul / (there + added)) for blend, ul in amounts if ul and blend != PLAIN)
            self._present[vessel] = self._keep(Blend(parts, self._carried(parts))) if parts else PLAIN

    def _carried(self, parts: tuple[tuple[int, float], ...]) -> dict[str, float] | None:
        mixed: dict[str, float] = defaultdict(float)
        for blend, weight in parts:
            shares = self._blends[blend].shares
            if shares is None:
                return None
            for sample, share in shares.items():
                mixed[sample] += share * weight
        return mixed if len(mixed) <= FEW else None

    def _traced(self, last: int) -> dict[str, float]:
        found: dict[str, float] = defaultdict(float)
        weights, latest_first = {last: 1.0}, [-last]
        while latest_first:
            number = -heapq.heappop(latest_first)
            parts, shares = self._blends[number]
            if shares is not None:
                for sample, share in shares.items():
                    found[sample] += share * weights[number]
                continue
            for blend, weight in parts:
                if blend not in weights:
                    heapq.heappush(latest_first, -blend)
                weights[blend] = weights.get(blend, 0.0) + weight * weights[number]
        return found

    def faint(self, place: Place, held: list[str], parts: int) -> list[str]:
        shares = self._traced(self._found[place])
        return [sample for sample in held if shares[sample] * parts < 1 - ROUNDING]


def stirred_by(store: Store, draws: Iterable[Place]) -> list[Place]:
    """Where draws first tell on shares: at the next arrival, which finds more or less to mix with."""
    if not store.row("SELECT 1 FROM assays INDEXED BY assays_limited WHERE parts IS NOT NULL LIMIT 1"):
        return []
    places = []
    for vessel, moment in draws:
        washed, *arrivals = store.row(
            """SELECT (SELECT min(moment) FROM washes WHERE vessel = ?1 AND moment > ?2),
            (SELECT min(moment) FROM additions WHERE vessel = ?1 AND moment > ?2),
            (SELECT min(moment) FROM contacts WHERE target = ?1 AND moment > ?2)""",
            vessel,
            moment,
        )
        first = min((arrival for arrival in arrivals if arrival is not None), default=None)
        if first is not None and (washed is None or first < washed):
            places.append((vessel, first))
    return places

# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""What was in some places: their joint upstream, played forward once.

Sets of samples and of doses are bits in an integer, so that a pool of thousands is cheap to pass on.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from lims import recalls
from lims.cones import Place, Upstream
from lims.entries import POURED
from lims.store import Store, second_of


class Contents(NamedTuple):
    held: int = 0
    traced: int = 0  # includes what is held
    doses: int = 0
    condemned: bool = False  # by a recall without a strength
    level: int = 0

    def spoils(self, tolerance: int) -> bool:
        return self.condemned or self.level > tolerance or self.traced != self.held

    def joined(self, other: "Contents", way: int) -> "Contents":
        return Contents(
            self.held | other.held if way == POURED else self.held,
            self.traced | other.traced,
            self.doses | other.doses,
            self.condemned or other.condemned,
            max(self.level, other.level - recalls.LOST_ON_THE_WAY[way]),
        )

    def washed(self) -> "Contents":
        return Contents(level=max(0, self.level - recalls.LOST_IN_A_WASH))


CLEAN = Contents()


def _by_moment(places: Iterable[Place]) -> dict[int, list[str]]:
    vessels = defaultdict(list)
    for vessel, moment in places:
        vessels[moment].append(vessel)
    return vessels


class Survey:
    def __init__(self, store: Store, places: Iterable[Place]) -> None:
        self.found: dict[Place, Contents] = {}
        self._verdicts = recalls.Verdicts(store)
        self._samples: list[str] = []
        self._sample_bits: dict[str, int] = {}
        self._doses: list[tuple[str, int]] = []  # lot and second, in order of time
        self._doses_of_lot: dict[str, int] = defaultdict(int)
        wanted = set(places)
        self._play(Upstream(store, wanted, recalls.washes_survived(store)), _by_moment(wanted))

    def _play(self, upstream: Upstream, wanted: dict[int, list[str]]) -> None:
        washes = _by_moment(upstream.washes)
        contacts = defaultdict(list)
        for moment, target, source, way in upstream.contacts:
            contacts[moment].append((target, source, way))
        additions = _by_moment((vessel, moment) for moment, vessel, _, _ in upstream.additions)
        added = {moment: (sample, lot) for moment, _, sample, lot in upstream.additions}
        state: dict[str, Contents] = defaultdict(lambda: CLEAN)
        for moment in sorted({*wanted, *washes, *contacts, *additions}):
            for vessel in wanted.get(moment, ()):
                self.found[vessel, moment] = state[vessel]
            if moment in contacts:
                arriving = [(target, state[source], way) for target, source, way in contacts[moment]]
                for target, contents, way in arriving:
                    state[target] = state[target].joined(contents, way)
            elif moment in additions:
                contents = self._fresh(moment, *added[moment])
                for vessel in additions[moment]:
                    state[vessel] = state[vessel].joined(contents, POURED)
            for vessel in washes.get(moment, ()):
                state[vessel] = state[vessel].washed()

    def _fresh(self, moment: int, sample: str | None, lot: str | None) -> Contents:
        if lot is not None:
            bit = 1 << len(self._doses)
            self._doses.append((lot, second_of(moment)))
            self._doses_of_lot[lot] |= bit
            return Contents(0, 0, bit, *self._verdicts.on(lot, moment))
        assert sample is not None
        if sample not in self._sample_bits:
            self._sample_bits[sample] = len(self._samples)
            self._samples.append(sample)
        bit = 1 << self._sample_bits[sample]
        return Contents(bit, bit)

    def samples(self, bits: int) -> list[str]:
        names = []
        while bits:
            highest = bits.bit_length() - 1
            names.append(self._samples[highest])
            bits ^= 1 << highest
        return sorted(names)

    def latest_doses(self, contents: Contents) -> dict[str, int]:
        """For each lot, the second of its latest dose that got there."""
        latest, bits = {}, contents.doses
        while bits:
            lot, second = self._doses[bits.bit_length() - 1]
            latest[lot] = second
            bits &= ~self._doses_of_lot[lot]
        return latest

    def listing(self, contents: Contents) -> dict[str, list[str]]:
        return {
            "samples": self.samples(contents.held),
            "strays": self.samples(contents.traced & ~contents.held),
            "lots": sorted(self.latest_doses(contents)),
        }

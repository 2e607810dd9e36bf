# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
"""All that bears on one reading, as stretches of time in which a vessel is left alone.

Whatever gets to the reading is, at any earlier instant, in some vessel or yet to be added. So the
reading is the union, over the stretches that span the instant, of what each has and can pass on.
The first is played forward and the second backward, and a change at one instant disturbs neither.

Entries are numbered in order, and *gap* N is the instant before entry N. What arrives at the reading is
an integer: a bit for a taint that spoils it, a bit for each sample held, and one for each sample traced.
"""

from collections import defaultdict
from typing import NamedTuple

from lims import recalls
from lims.cones import Place, Upstream
from lims.entries import POURED
from lims.store import Store
from lims.survey import CLEAN, Contents

OUT_OF_REACH = 10


class Outlook(NamedTuple):
    """What can get from a vessel to the reading."""

    liquid: bool = False
    traces: bool = False
    least_level: int = OUT_OF_REACH  # that would spoil it

    def joined(self, target: "Outlook", way: int) -> "Outlook":
        return Outlook(
            self.liquid or (target.liquid and way == POURED),
            self.traces or target.traces,
            min(self.least_level, target.least_level + recalls.LOST_ON_THE_WAY[way]),
        )

    def before_a_wash(self) -> "Outlook":
        return Outlook(least_level=min(OUT_OF_REACH, self.least_level + recalls.LOST_IN_A_WASH))


class Stretch(NamedTuple):
    vessel: str | None  # None for a fill or dose that is yet to be made
    first_gap: int
    last_gap: int
    contents: Contents
    outlook: Outlook


class Event:
    """One entry, as far as it is upstream."""

    def __init__(self) -> None:
        self.contacts: list[tuple[str, str, int]] = []  # target, source, way
        self.filled: list[str] = []
        self.added = CLEAN
        self.washed: list[str] = []
        self.before: dict[str, Contents] = {}  # each vessel that it involves
        self.after: dict[str, Outlook] = {}


class Crossings:
    def __init__(self, store: Store, place: Place, tolerance: int, washes_crossed: int) -> None:
        self._sample_bits: dict[str, int] = {}
        by_moment = self._gather(store, Upstream(store, [place], washes_crossed))
        self.moments = sorted(by_moment)
        self.events = [by_moment[moment] for moment in self.moments]
        self._width = len(self._sample_bits)
        self._all_samples = (1 << self._width) - 1
        final, seen = self._forward(), Outlook(True, True, tolerance + 1)
        self.outcome = self.arriving(final[place[0]], seen)
        self.stretches = self._backward(final, place[0], seen)

    def arriving(self, contents: Contents, outlook: Outlook) -> int:
        bits = int(contents.level >= outlook.least_level)
        if outlook.traces:
            bits |= contents.condemned | contents.traced << self._width + 1
        return bits | contents.held << 1 if outlook.liquid else bits

    def held(self, outcome: int) -> int:
        return outcome >> 1 & self._all_samples

    def spoils(self, outcome: int) -> bool:
        return bool(outcome & 1) or self.held(outcome) != outcome >> self._width + 1

    def _gather(self, store: Store, upstream: Upstream) -> dict[int, Event]:
        events: dict[int, Event] = defaultdict(Event)
        verdicts = recalls.Verdicts(store)
        for moment, target, source, way in upstream.contacts:
            events[moment].contacts.append((target, source, way))
        for vessel, moment in upstream.washes:
            events[moment].washed.append(vessel)
        for moment, vessel, sample, lot in upstream.additions:
            event = events[moment]
            if sample is not None:
                bit = 1 << self._sample_bits.setdefault(sample, len(self._sample_bits))
                event.added = Contents(bit, bit)
            elif lot is not None and not event.filled:
                event.added = Contents(0, 0, 0, *verdicts.on(lot, moment))
            event.filled.append(vessel)
        return events

    def _forward(self) -> dict[str, Contents]:
        state: dict[str, Contents] = defaultdict(lambda: CLEAN)
        for event in self.events:
            touching = [vessel for contact in event.contacts for vessel in contact[:2]]
            event.before = {vessel: state[vessel] for vessel in touching + event.filled + event.washed}
            for target, source, way in event.contacts:
                state[target] = state[target].joined(event.before[source], way)
            for vessel in event.filled:
                state[vessel] = state[vessel].joined(event.added, POURED)
            for vessel in event.washed:
                state[vessel] = state[vessel].washed()
        return state

    def _backward(self, final: dict[str, Contents], read: str, seen: Outlook) -> list[Stretch]:
        """A vessel's first stretch is left out, since there is nothing in it."""
        outlook: dict[str, Outlook] = defaultdict(Outlook, {read: seen})
        ends = {vessel: (len(self.events), contents) for vessel, contents in final.items()}
        stretches = []
        for number, event in reversed(list(enumerate(self.events))):
            for vessel, contents in event.before.items():
                event.after[vessel] = outlook[vessel]
                stretches.append(Stretch(vessel, number + 1, *ends[vessel], outlook[vessel]))
                ends[vessel] = (number, contents)
            for target, source, way in event.contacts:
                outlook[source] = outlook[source].joined(event.after[target], way)
            stretches += [Stretch(None, 0, number, event.added, outlook[vessel]) for vessel in event.filled]
            for vessel in event.washed:
                outlook[vessel] = outlook[vessel].before_a_wash()
        return stretches

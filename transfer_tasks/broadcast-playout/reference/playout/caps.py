# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""The sliding caps on advertising."""

import json
from bisect import bisect_left

from playout import fields
from playout.feeds import Stretch
from playout.fields import LONGEST_WINDOW, Json, require
from playout.slots import Precedence, Slot, breaks_between, frames_ahead, named_break
from playout.spans import Span, Tally, clip, common, heaviest
from playout.station import Station

MOST_CAPS = 4
FIRM_ONLY: Precedence = (1, 0)
EVERY_SPOT: Precedence = (10, 0)


class Adverts(Stretch):
    """The spots in a stretch that are ahead of a precedence, or play on a day that has begun."""

    def __init__(self, station: Station, start: int, stop: int, ahead_of: Precedence) -> None:
        super().__init__(station, start, stop)
        self._ahead_of = ahead_of
        self._sold: dict[str, list[Span]] = {}

    @classmethod
    def around(cls, station: Station, start: int, stop: int, ahead_of: Precedence) -> "Adverts":
        return cls(station, start - station.widest_window, stop + station.widest_window, ahead_of)

    def _load(self, slot: Slot) -> int:
        if not slot.standby or self._ahead_of == EVERY_SPOT or self.station.has_begun(slot.day):
            return slot.firm + slot.standby
        return slot.firm if self._ahead_of == FIRM_ONLY else frames_ahead(self.station, slot, self._ahead_of)

    def _of_region(self, region: str) -> list[Span]:
        if region not in self._sold:
            self._sold[region] = [
                (slot.start, min(slot.start + load, slot.stop))
                for slot in breaks_between(self.station, region, self.start, self.stop)
                if (load := self._load(slot))
            ]
        return self._sold[region]

    def _carried(self, sources: dict[str, list[Span]]) -> list[Span]:
        return sorted(
            span
            for region, carried in sources.items()
            if carried
            for span in common(self._of_region(region), carried)
        )

    def on_feed(self, feed: str) -> list[Span]:
        return self._carried(self.sources(feed))

    def _is_legal(self, spans: list[Span]) -> bool:
        return all(heaviest(spans, cap.window) <= cap.most for cap in self.station.caps)

    def are_legal_from(self, region: str) -> bool:
        if not self.station.caps:
            return True
        return all(self._is_legal(self.on_feed(feed)) for feed in self.feeds_from(region))

    def longest_addition(self, region: str, start: int, least: int, most: int) -> int:
        """The longest spot of `least` to `most` frames that can play from `start`, else least - 1."""
        for feed in self.feeds_from(region) if self.station.caps else []:
            sources = self.sources(feed)
            sold, carried = self._carried(sources), sources.get(region, [])

            def is_too_long(frames: int, sold: list[Span] = sold, carried: list[Span] = carried) -> bool:
                return not self._is_legal(sorted([*sold, *clip(carried, start, start + frames)]))

            if most >= least and is_too_long(most):
                most = least - 1 + bisect_left(range(least, most), True, key=is_too_long)
        return most


def keeps_caps(station: Station, slot: Slot, taken: int, frames: int, ahead_of: Precedence) -> bool:
    """Whether `frames` more may follow the first `taken` of a break."""
    start = slot.start + taken
    adverts = Adverts.around(station, start, start + frames, ahead_of)
    return adverts.longest_addition(slot.region, start, frames, frames) == frames


def set_caps(station: Station, request: Json) -> Json:
    caps = []
    for cap in map(fields.record, fields.sequence(request.get("caps"), MOST_CAPS)):
        window = fields.whole(cap.get("window"), 1, LONGEST_WINDOW)
        caps.append((window, fields.whole(cap.get("most"), 0, window)))
    require(not station.maybe("SELECT 1 FROM spots UNION ALL SELECT 1 FROM cancelled LIMIT 1"), "conflict")
    station.write("UPDATE station SET caps = ?", json.dumps(caps))
    return {}


def room(station: Station, request: Json) -> Json:
    slot = named_break(station, request)
    start = slot.start + slot.firm + (slot.standby if station.has_begun(slot.day) else 0)
    adverts = Adverts.around(station, start, slot.stop, FIRM_ONLY)
    return {"frames": adverts.longest_addition(slot.region, start, 1, slot.stop - start)}


def busiest(station: Station, request: Json) -> Json:
    day = station.day(request.get("day"))
    window = fields.whole(request.get("window"), 1, LONGEST_WINDOW)
    spans = Adverts(station, day.first, day.stop + window, EVERY_SPOT).on_feed(station.feed(request))
    # The count stops rising only where a spot begins to leave the window or has wholly entered it.
    turns = {day.first, day.stop - 1, *(start for start, _ in spans), *(stop - window for _, stop in spans)}
    tally = Tally(spans)
    starts = sorted(start for start in turns if day.first <= start < day.stop)
    start = max(starts, key=lambda start: tally.between(start, start + window))
    return {"frames": tally.between(start, start + window), "start": start}

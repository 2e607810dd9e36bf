# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Keeps each standby on or off as its precedence demands, looking only where something has changed."""

import heapq

from playout.caps import EVERY_SPOT, Adverts, keeps_caps
from playout.feeds import Stretch
from playout.slots import Precedence, Slot, Spot, breaks_between, find_slot, frames_ahead, spots_in
from playout.station import Station

FIRM: Precedence = (0, 0)


class Review:
    """Standbys in doubt. A spot depends only on those ahead of it, so each is decided once, in order."""

    def __init__(self, station: Station) -> None:
        self._station = station
        self._doubtful: list[tuple[Precedence, Spot]] = []
        self._seen: set[int] = set()

    def doubt(self, spot: Spot) -> None:
        if spot.serial not in self._seen:
            self._seen.add(spot.serial)
            heapq.heappush(self._doubtful, (spot.precedence, spot))

    def doubt_break(self, slot: Slot, behind: Precedence = FIRM, playing: bool | None = None) -> None:
        if slot.queued and not self._station.has_begun(slot.day):
            for spot in spots_in(self._station, slot, least_rank=max(1, behind[0])):
                if spot.precedence > behind and playing in (None, spot.playing):
                    self.doubt(spot)

    def doubt_near(
        self, region: str, start: int, stop: int, behind: Precedence = FIRM, playing: bool | None = None
    ) -> None:
        """Doubt the standbys that can share a window and a feed with these frames of a region."""
        station = self._station
        near = Stretch(station, start - station.widest_window, stop + station.widest_window)
        for related in near.sharing_with(region):
            for slot in breaks_between(station, related, near.start, near.stop):
                self.doubt_break(slot, behind, playing)

    def grew(self, slot: Slot, behind: Precedence = FIRM) -> None:
        """More advertising can only put spots off, and only if all that now plays is too much."""
        if not self._any_standby_left():
            return
        slot = find_slot(self._station, slot.day, slot.id)
        if slot.firm + slot.standby > slot.frames:
            self.doubt_break(slot, behind, playing=True)
        if not Adverts.around(self._station, slot.start, slot.stop, EVERY_SPOT).are_legal_from(slot.region):
            self.doubt_near(slot.region, slot.start, slot.stop, behind, playing=True)

    def shrank(self, slot: Slot, behind: Precedence = FIRM) -> None:
        self.doubt_near(slot.region, slot.start, slot.stop, behind, playing=False)

    def _any_standby_left(self) -> bool:
        query = "SELECT 1 FROM spots WHERE rank > 0 AND day > ?"
        return self._station.maybe(query, self._station.today.name) is not None

    def conclude(self) -> None:
        station = self._station
        while self._doubtful:
            precedence, spot = heapq.heappop(self._doubtful)
            slot = find_slot(station, spot.day, spot.break_id)
            taken = frames_ahead(station, slot, precedence)
            fits = taken + spot.frames <= slot.frames
            playing = fits and keeps_caps(station, slot, taken, spot.frames, precedence)
            if playing != spot.playing:
                self._switch(spot, playing)
                (self.grew if playing else self.shrank)(slot, precedence)

    def _switch(self, spot: Spot, playing: bool) -> None:
        self._station.write("UPDATE spots SET playing = ? WHERE serial = ?", playing, spot.serial)
        self._station.write(
            "UPDATE slots SET standby = standby + ? WHERE day = ? AND id = ?",
            spot.frames if playing else -spot.frames,
            spot.day,
            spot.break_id,
        )

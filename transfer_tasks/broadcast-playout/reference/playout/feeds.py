# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""What each region's feed carries."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from playout.fields import NETWORK, Json
from playout.slots import Slot, slots_of_region, spots_in
from playout.spans import Span, clip, common, gaps
from playout.station import Station
from playout.timecode import Day


class Event(NamedTuple):
    start: int
    frames: int
    id: str
    media: str
    order: str | None
    is_whole: bool

    def describe(self, day: Day) -> Json:
        shown = {"id": self.id, "media": self.media, "start": self.start, "frames": self.frames}
        return {**shown, "tc": day.label(self.start), **({"order": self.order} if self.order else {})}


class Stretch:
    """The opt-outs between two frames, read as they are needed."""

    def __init__(self, station: Station, start: int, stop: int) -> None:
        self.station = station
        self.start = start
        self.stop = stop
        self._away: dict[str, list[Span]] = {NETWORK: [(start, stop)]}
        self._movers: list[str] = []  # the regions that change parents on the way
        self._eras = [("", (start, stop))]  # the parts with one map, each with a day that has that map
        if station.has_moves:
            self._split_at_moves()

    def _split_at_moves(self) -> None:
        calendar = self.station.calendar
        first, last = calendar.day_of(self.start).name, calendar.day_of(self.stop - 1).name
        moves = self.station.rows("SELECT day, region FROM moves WHERE day > ? AND day <= ?", first, last)
        days = sorted({day for day, _ in moves})
        edges = [self.start, *(calendar.day(day).first for day in days), self.stop]
        self._movers = [region for _, region in moves]
        self._eras = list(zip([first, *days], pairwise(edges), strict=True))

    def _own(self, region: str) -> list[Span]:
        if region not in self._away:
            spans = self._away[region] = []
            rows = self.station.db.execute(
                "SELECT start, stop FROM optouts WHERE region = ? AND stop > start AND stop > ?"
                " ORDER BY stop",
                (region, self.start),
            )
            for start, stop in rows:
                if start >= self.stop:
                    break
                spans.append((start, stop))
            rows.close()
        return self._away[region]

    def sources(self, feed: str) -> dict[str, list[Span]]:
        """Where the feed carries the lists of each region at or above it."""
        sources: dict[str, list[Span]] = {}
        for day, span in self._eras:
            undecided = [span]
            for region in self.station.chain(feed, day):
                own = self._own(region)
                sources.setdefault(region, []).extend(common(own, undecided))
                undecided = common(gaps(own, self.start, self.stop), undecided)
        return sources

    def sharing_with(self, region: str) -> list[str]:
        """The regions whose lists some feed may carry here together with this one's."""
        if self._movers:
            return self.feeds_from(NETWORK)
        return self.station.chain(region, self._eras[0][0])[1:] + self.feeds_from(region)

    def feeds_from(self, region: str) -> list[str]:
        """Feeds to look at for a region's lists. Any other that carries them here copies one of these."""
        rows = self.station.rows(
            "SELECT DISTINCT region FROM departures"
            " WHERE ancestor = ? AND stop > ? AND stop <= ? AND start < ?",
            NETWORK if self._movers else region,
            self.start,
            self.station.calendar.day_of(self.stop).stop,
            self.stop,
        )
        return list(dict.fromkeys([region, *(below for (below,) in rows), *self._movers]))

    def is_reached(self, feed: str, source: str) -> bool:
        """Whether the feed carries the lists of `source` from end to end."""
        return self.sources(feed).get(source) == [(self.start, self.stop)]


def _contents(station: Station, slot: Slot) -> Iterator[Event]:
    start = slot.start
    for spot in spots_in(station, slot) if slot.is_booked else []:
        if spot.playing:
            (media,) = station.one("SELECT media FROM orders WHERE id = ?", spot.order)
            yield Event(start, spot.frames, spot.id, media, spot.order, True)
            start += spot.frames
    yield Event(start, slot.stop - start, slot.id, slot.media, None, True)


def events_of(station: Station, day: Day, feed: str) -> list[Event]:
    events = []
    for region, carried in Stretch(station, day.first, day.stop).sources(feed).items():
        for slot in slots_of_region(station, day.name, region) if carried else []:
            for event in _contents(station, slot):
                for start, stop in clip(carried, event.start, event.start + event.frames):
                    is_whole = stop - start == event.frames
                    events.append(Event(start, stop - start, event.id, event.media, event.order, is_whole))
    return sorted(events)


def list_day(station: Station, request: Json) -> Json:
    day = station.day(request.get("day"))
    events = events_of(station, day, station.feed(request))
    black = day.stop - day.first - sum(event.frames for event in events)
    return {"events": [event.describe(day) for event in events], "black": black}

# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Changes to a day's lists, carried down through the opt-outs that hang on them."""

import json
from itertools import pairwise
from typing import NamedTuple

from playout import fields
from playout.caps import FIRM_ONLY, Adverts
from playout.fields import NETWORK, Json, require
from playout.fitting import Placed, lay_out
from playout.items import read_items
from playout.slots import PLAN, Slot, find_slot, slots_of_list
from playout.standby import Review
from playout.station import Station
from playout.timecode import Day


class OptOut(NamedTuple):
    day: str
    id: str
    region: str
    source: str
    first: str
    last: str
    start: int
    stop: int
    items: str


def note_departures(station: Station, optout: OptOut) -> None:
    for ancestor in station.chain(optout.region, optout.day)[1:]:
        departure = optout.day, optout.id, ancestor, optout.region, optout.start, optout.stop
        station.write("INSERT INTO departures VALUES (?, ?, ?, ?, ?, ?)", *departure)


class Edit:
    """One request's changes to a day. They are judged together, once everything has moved."""

    def __init__(self, station: Station, day: Day) -> None:
        self._station = station
        self._day = day
        self._review = Review(station)
        self._moved_regions: set[str] = set()
        self._changed: list[tuple[int, int]] = []

    def replace_list(self, region: str, name: str, placed: list[Placed]) -> None:
        station, day = self._station, self._day.name
        before = {slot.id: slot for slot in slots_of_list(station, day, region, name)}
        after = {}
        for position, (item, start, stop) in enumerate(placed):
            old = before.get(item.id)
            loads = (old.firm, old.standby, old.queued) if old else (0, 0, 0)
            after[item.id] = Slot(
                day, item.id, name, position, region, item.media, start, stop, item.is_break, *loads
            )
        for old in before.values():
            if old.is_booked:
                self._carry_spots(old, after.get(old.id))
        station.db.executemany("DELETE FROM slots WHERE day = ? AND id = ?", [(day, id) for id in before])
        stored = station.db.executemany(f"INSERT OR IGNORE INTO slots VALUES (?{', ?' * 11})", after.values())
        require(not after or stored.rowcount == len(after), "conflict")
        for row in station.rows("SELECT * FROM optouts WHERE day = ? AND source = ?", day, name):
            self._follow(OptOut(*row), after)

    def _carry_spots(self, old: Slot, new: Slot | None) -> None:
        require(new and new.is_break, "in_use")
        if new and (new.start, new.stop) != (old.start, old.stop):
            require(new.firm <= new.frames, "full")
            self._changed += [(old.start, old.stop), (new.start, new.stop)]
            self._review.doubt_break(new)

    def _follow(self, optout: OptOut, anchors: dict[str, Slot]) -> None:
        require(optout.first in anchors and optout.last in anchors, "in_use")
        first, last = anchors[optout.first], anchors[optout.last]
        require(first.position <= last.position, "in_use")
        if (first.start, last.stop) != (optout.start, optout.stop):
            self.forget(optout)
            self.place(optout._replace(start=first.start, stop=last.stop))

    def forget(self, optout: OptOut) -> None:
        self._station.write("DELETE FROM optouts WHERE day = ? AND id = ?", optout.day, optout.id)
        self._station.write("DELETE FROM departures WHERE day = ? AND optout = ?", optout.day, optout.id)
        self._changed.append((optout.start, optout.stop))

    def place(self, optout: OptOut) -> None:
        station, span = self._station, (optout.start, optout.stop)
        items = read_items(self._day, json.loads(optout.items))
        require(all(item.at is None for item in items))
        station.write("INSERT INTO optouts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *optout)
        note_departures(station, optout)
        self._moved_regions.add(optout.region)
        self._changed.append(span)
        self.replace_list(optout.region, optout.id, lay_out(items, *span))

    def finish(self, region: str) -> None:
        """Everything that changed is in this region or below it."""
        for moved in self._moved_regions:
            spans = self._station.rows(
                "SELECT start, stop FROM optouts WHERE region = ? AND stop > start AND stop > ? AND stop <= ?"
                " ORDER BY stop",
                moved,
                self._day.first,
                self._day.stop,
            )
            require(all(earlier[1] <= later[0] for earlier, later in pairwise(spans)), "overlap")
        for start, stop in self._neighbourhoods():
            require(Adverts.around(self._station, start, stop, FIRM_ONLY).are_legal_from(region), "capped")
            self._review.doubt_near(region, start, stop)
        self._review.conclude()

    def _neighbourhoods(self) -> list[tuple[int, int]]:
        """The changed stretches, joined where the windows around them would meet."""
        starts, stops = (sorted(span[end] for span in self._changed) for end in (0, 1))
        reach = 2 * self._station.widest_window
        gaps = [index for index in range(1, len(starts)) if starts[index] - stops[index - 1] > reach]
        cuts = [0, *gaps, len(starts)] if starts else []
        return [(starts[first], stops[after - 1]) for first, after in pairwise(cuts)]


def planned_items(station: Station, day: Day) -> list[Json]:
    row = station.maybe("SELECT items FROM plans WHERE day = ?", day.name)
    return list(json.loads(row[0])) if row else []


def replace_plan(station: Station, day: Day, given: object) -> None:
    edit = Edit(station, day)
    edit.replace_list(NETWORK, PLAN, lay_out(read_items(day, given), day.first, day.stop))
    edit.finish(NETWORK)
    station.write("INSERT OR REPLACE INTO plans VALUES (?, ?)", day.name, json.dumps(given))


def plan(station: Station, request: Json) -> Json:
    replace_plan(station, station.open_day(request.get("day")), request.get("items"))
    return {}


def show_items(station: Station, request: Json) -> Json:
    return {"items": planned_items(station, station.day(request.get("day")))}


def opt_out(station: Station, request: Json) -> Json:
    day, name = station.open_day(request.get("day")), fields.name(request.get("id"))
    region = station.region(request.get("region"))
    first, last = (find_slot(station, day.name, fields.name(request.get(end))) for end in ("from", "to"))
    require(first.list == last.list and first.position <= last.position)
    require(first.region in station.chain(region, day.name)[1:])
    edit = Edit(station, day)
    if row := station.maybe("SELECT * FROM optouts WHERE day = ? AND id = ?", day.name, name):
        require(OptOut(*row).region == region, "conflict")
        edit.forget(OptOut(*row))
    items = json.dumps(request.get("items"))
    edit.place(OptOut(day.name, name, region, first.list, first.id, last.id, first.start, last.stop, items))
    edit.finish(region)
    return {}


def opt_in(station: Station, request: Json) -> Json:
    day, name = station.open_day(request.get("day")), fields.name(request.get("id"))
    optout = OptOut(*station.one("SELECT * FROM optouts WHERE day = ? AND id = ?", day.name, name))
    edit = Edit(station, day)
    edit.forget(optout)
    edit.replace_list(optout.region, name, [])
    edit.finish(optout.region)
    return {}

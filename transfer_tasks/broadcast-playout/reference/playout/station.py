# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""What one request knows: the database, the calendar, the caps, the regions and the time."""

import json
import sqlite3
from functools import cache, cached_property
from typing import Any, NamedTuple

from playout import fields
from playout.fields import NETWORK, Json, require
from playout.timecode import Calendar, Day
from plumbing import now

DEEPEST_REGION = 8

calendar_for = cache(Calendar)


class Cap(NamedTuple):
    window: int
    most: int


class Station:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        zone, rate, caps, self.has_moves = self.one("SELECT * FROM station", missing="unready")
        self.calendar = calendar_for(zone, rate)
        self.caps = [Cap(*cap) for cap in json.loads(caps)]
        self.widest_window = max((cap.window for cap in self.caps), default=0)
        self._chains: dict[tuple[str, str], list[str]] = {}

    @cached_property
    def today(self) -> Day:
        """The last day that has begun."""
        return self.calendar.day_at(now())

    def one(self, query: str, *values: object, missing: str = "unknown") -> Any:
        found = self.maybe(query, *values)
        require(found, missing)
        return found

    def maybe(self, query: str, *values: object) -> Any:
        return next(self.db.execute(query, values), None)

    def day(self, name: object) -> Day:
        return self.calendar.day(fields.day(name))

    def has_begun(self, day: str) -> bool:
        return day <= self.today.name

    def is_over(self, day: Day) -> bool:
        # Not `today`: a log can take hours to arrive.
        return day.name < self.calendar.day_at(now()).name

    def open_day(self, name: object) -> Day:
        day = self.day(name)
        require(not self.has_begun(day.name), "aired")
        return day

    def chain(self, region: str, day: str = "") -> list[str]:
        """The region, its parent on that day, and so on up to the network. With no day, before any move."""
        key = region, day if self.has_moves else ""
        if key not in self._chains:
            self._chains[key] = self._climb(*key) if key[1] else self._first_chain(region)
        return self._chains[key]

    def _first_chain(self, region: str) -> list[str]:
        rows = self.rows("SELECT ancestor FROM lineage WHERE region = ? ORDER BY steps", region)
        require(rows, "unknown")
        return [ancestor for (ancestor,) in rows]

    def _climb(self, region: str, day: str) -> list[str]:
        """Refuses a map that is too deep, as one with a loop is."""
        query = "SELECT parent FROM moves WHERE region = ? AND day <= ? ORDER BY day DESC LIMIT 1"
        chain = [region]
        while chain[-1] != NETWORK:
            require(len(chain) <= DEEPEST_REGION)
            chain += self.maybe(query, chain[-1], day) or self.chain(chain[-1])[1:2]
        return chain

    def rows(self, query: str, *values: object) -> list[Any]:
        return [*self.db.execute(query, values)]

    write = rows  # a statement that answers nothing

    def region(self, name: object) -> str:
        return self.chain(fields.name(name))[0]

    def feed(self, request: Json) -> str:
        return self.region(request.get("region", NETWORK))


def found(db: sqlite3.Connection, request: Json) -> Json:
    settings = fields.text(request.get("zone"), 100), fields.name(request.get("rate"))
    calendar_for(*settings)
    known = db.execute("SELECT zone, rate FROM station").fetchone()
    if known is None:
        db.execute("INSERT INTO station VALUES (?, ?, '[]', 0)", settings)
    require(known in (None, settings), "conflict")
    return {}


def add_region(station: Station, request: Json) -> Json:
    region, parent = fields.name(request.get("id")), fields.name(request.get("parent"))
    if station.maybe("SELECT 1 FROM lineage WHERE region = ?", region):
        require(station.chain(region)[1:2] == [parent], "conflict")
        return {}
    above = station.chain(parent)
    require(len(above) <= DEEPEST_REGION)
    for steps, ancestor in enumerate([region, *above]):
        station.write("INSERT INTO lineage VALUES (?, ?, ?)", region, steps, ancestor)
    for (day,) in station.rows("SELECT DISTINCT day FROM moves"):
        station.chain(region, day)
    return {}


def describe_day(station: Station, request: Json) -> Json:
    day = station.day(request.get("day"))
    return {"first": day.first, "frames": day.stop - day.first}


def label_frame(station: Station, request: Json) -> Json:
    calendar = station.calendar
    least, stop = calendar.day("2020-01-01").first, calendar.day("2099-12-31").stop
    frame = fields.whole(request.get("frame"), least, stop - 1)
    day = calendar.day_of(frame)
    return {"day": day.name, "tc": day.label(frame)}


def find_frame(station: Station, request: Json) -> Json:
    return {"frame": station.day(request.get("day")).frame(request.get("tc"))}

# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Reads laid-out items and the spots in them."""

from collections.abc import Iterator
from typing import NamedTuple

from playout import fields
from playout.fields import Json, require
from playout.station import Station

PLAN = ""  # the name of the network's own list, which no opt-out can have

Precedence = tuple[int, int]


class Slot(NamedTuple):
    day: str
    id: str
    list: str
    position: int
    region: str
    media: str
    start: int
    stop: int
    is_break: bool
    firm: int
    standby: int
    queued: int

    @property
    def frames(self) -> int:
        return self.stop - self.start

    @property
    def is_booked(self) -> bool:
        return bool(self.firm or self.queued)


class Spot(NamedTuple):
    serial: int
    id: str
    order: str
    day: str
    break_id: str
    frames: int
    rank: int
    playing: bool
    is_makegood: bool

    @property
    def precedence(self) -> Precedence:
        return self.rank, self.serial


def find_slot(station: Station, day: str, item: str) -> Slot:
    return Slot(*station.one("SELECT * FROM slots WHERE day = ? AND id = ?", day, item))


def named_break(station: Station, request: Json) -> Slot:
    slot = find_slot(station, fields.day(request.get("day")), fields.name(request.get("break")))
    require(slot.is_break, "unknown")
    return slot


def slots_of_region(station: Station, day: str, region: str) -> list[Slot]:
    query = "SELECT * FROM slots INDEXED BY slots_by_list WHERE day = ? AND region = ?"
    return [Slot(*row) for row in station.rows(query, day, region)]


def slots_of_list(station: Station, day: str, region: str, name: str) -> list[Slot]:
    query = "SELECT * FROM slots INDEXED BY slots_by_list WHERE day = ? AND region = ? AND list = ?"
    return [Slot(*row) for row in station.rows(query, day, region, name)]


def breaks_between(station: Station, region: str, start: int, stop: int) -> Iterator[Slot]:
    """The region's own breaks that play a frame in this stretch, in order."""
    rows = station.db.execute(
        "SELECT * FROM slots WHERE region = ? AND is_break AND stop > start AND stop > ? ORDER BY stop",
        (region, start),
    )
    for slot in map(Slot._make, rows):
        if slot.start >= stop:
            break
        yield slot
    rows.close()


def find_spot(station: Station, name: str) -> Spot | None:
    row = station.maybe("SELECT * FROM spots WHERE id = ?", name)
    return Spot(*row) if row else None


def spots_in(station: Station, slot: Slot, least_rank: int = 0) -> list[Spot]:
    query = "SELECT * FROM spots WHERE day = ? AND break_id = ? AND rank >= ? ORDER BY rank, serial"
    return [Spot(*row) for row in station.rows(query, slot.day, slot.id, least_rank)]


def frames_ahead(station: Station, slot: Slot, precedence: Precedence) -> int:
    """How much of the break is taken by spots that play ahead of this precedence."""
    standby_only = precedence[0] > 0
    if standby_only and not slot.standby:
        return slot.firm
    (frames,) = station.one(
        "SELECT coalesce(sum(frames), 0) FROM spots"
        " WHERE day = ? AND break_id = ? AND rank >= ? AND (rank, serial) < (?, ?) AND playing",
        slot.day,
        slot.id,
        standby_only,
        *precedence,
    )
    return int(frames) + (slot.firm if standby_only else 0)

# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Orders, and their spots going into breaks and out again."""

from playout import fields
from playout.caps import FIRM_ONLY, keeps_caps
from playout.fields import LONGEST_ITEM, Json, Refusal, require
from playout.slots import Slot, Spot, find_slot, find_spot, named_break
from playout.standby import Review
from playout.station import Station

LOWEST_RANK = 9


def add_order(station: Station, request: Json) -> Json:
    order = fields.name(request.get("id"))
    advert = fields.media(request.get("media")), fields.whole(request.get("frames"), 1, LONGEST_ITEM)
    station.write("INSERT OR IGNORE INTO orders VALUES (?, ?, ?, NULL)", order, *advert)
    require(station.one("SELECT media, frames FROM orders WHERE id = ?", order) == advert, "conflict")
    return {}


def length_of(station: Station, order: str) -> int:
    return int(station.one("SELECT frames FROM orders WHERE id = ?", order)[0])


def was_cancelled(station: Station, name: str) -> bool:
    return station.maybe("SELECT 1 FROM cancelled WHERE id = ?", name) is not None


def obstacle(station: Station, slot: Slot, frames: int) -> str | None:
    """Why a firm spot of this length cannot go in the break."""
    if slot.firm + frames > slot.frames:
        return "full"
    return None if keeps_caps(station, slot, slot.firm, frames, FIRM_ONLY) else "capped"


def insert_spot(station: Station, slot: Slot, name: str, order: str, rank: int, is_makegood: bool) -> None:
    details = name, order, slot.day, slot.id, length_of(station, order), rank, rank == 0, is_makegood
    cursor = station.db.execute("INSERT INTO spots VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", details)
    spot = Spot(cursor.lastrowid or 0, *details)
    _adjust_break(station, spot, 1)
    review = Review(station)
    if rank:
        review.doubt(spot)
    else:
        review.grew(slot)
    review.conclude()


def remove_spot(station: Station, spot: Spot) -> None:
    station.write("DELETE FROM spots WHERE serial = ?", spot.serial)
    station.write("INSERT INTO cancelled VALUES (?)", spot.id)
    _adjust_break(station, spot, -1)
    if spot.playing:
        review = Review(station)
        review.shrank(find_slot(station, spot.day, spot.break_id), spot.precedence)
        review.conclude()


def _adjust_break(station: Station, spot: Spot, sign: int) -> None:
    frames = sign * spot.frames if spot.playing else 0
    station.write(
        "UPDATE slots SET firm = firm + ?, standby = standby + ?, queued = queued + ?"
        " WHERE day = ? AND id = ?",
        *((0, frames, sign) if spot.rank else (frames, 0, 0)),
        spot.day,
        spot.break_id,
    )


def book(station: Station, request: Json) -> Json:
    name, order = fields.name(request.get("id")), fields.name(request.get("order"))
    place = fields.day(request.get("day")), fields.name(request.get("break"))
    rank = fields.whole(request["rank"], 1, LOWEST_RANK) if "rank" in request else 0
    if known := find_spot(station, name):
        require((known.order, known.day, known.break_id, known.rank) == (order, *place, rank), "conflict")
        return {}
    require(not was_cancelled(station, name), "conflict")
    slot, frames = named_break(station, request), length_of(station, order)
    station.open_day(slot.day)
    if not rank and (code := obstacle(station, slot, frames)):
        raise Refusal(code)
    insert_spot(station, slot, name, order, rank, is_makegood=False)
    return {}


def cancel(station: Station, request: Json) -> Json:
    name = fields.name(request.get("id"))
    if spot := find_spot(station, name):
        station.open_day(spot.day)
        remove_spot(station, spot)
    else:
        require(was_cancelled(station, name), "unknown")
    return {}


def describe_spot(station: Station, request: Json) -> Json:
    (playing,) = station.one("SELECT playing FROM spots WHERE id = ?", fields.name(request.get("id")))
    return {"on": bool(playing)}

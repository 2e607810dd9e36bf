# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Books the spots that an order is owed, and takes back those that it is no longer owed."""

import itertools
from collections.abc import Iterator

from playout.accounts import Sale, count_delivered, count_pending, once, reached, reached_by
from playout.bookings import insert_spot, length_of, obstacle, remove_spot, was_cancelled
from playout.fields import Json
from playout.slots import Slot, Spot, breaks_between, find_spot
from playout.station import Station


def _shortfall(station: Station, sale: Sale) -> dict[str, int]:
    """Negative where a market stands to get more than it bought."""
    delivered, pending = count_delivered(station, sale), count_pending(station, sale)
    return {market: sale.spots - delivered[market] - pending[market] for market in sale.markets}


def _has_spot(station: Station, order: str, day: str, break_id: str) -> bool:
    query = "SELECT 1 FROM spots INDEXED BY spots_by_order WHERE order_id = ? AND day = ? AND break_id = ?"
    return station.maybe(query, order, day, break_id) is not None


def _take_back(station: Station, sale: Sale, short: dict[str, int]) -> Iterator[str]:
    rows = station.rows(
        "SELECT spots.* FROM spots JOIN slots ON slots.day = spots.day AND slots.id = break_id"
        " WHERE order_id = ? AND is_makegood AND spots.day > ? ORDER BY start DESC, break_id DESC",
        sale.order,
        station.today.name,
    )
    for spot in map(Spot._make, rows):
        losses = _losses_without(station, sale, spot)
        if all(short[market] + loss <= max(0, short[market]) for market, loss in losses.items()):
            remove_spot(station, spot)
            for market, loss in losses.items():
                short[market] += loss
            yield spot.id


def _losses_without(station: Station, sale: Sale, spot: Spot) -> dict[str, int]:
    """Pending spots that each market would lose. The order's later spots in the break would move up."""
    markets = list(sale.markets)
    losses = dict.fromkeys(markets, 0)
    query = "SELECT * FROM spots INDEXED BY spots_by_order WHERE order_id = ? AND day = ? AND break_id = ?"
    for other in map(Spot._make, station.rows(query, sale.order, spot.day, spot.break_id)):
        if not other.rank and other.serial >= spot.serial:
            for market in reached_by(station, markets, other):
                losses[market] += 1
            if other != spot:
                for market in reached_by(station, markets, other, sooner=spot.frames):
                    losses[market] -= 1
    return losses


def _open_breaks(station: Station, sale: Sale) -> Iterator[Slot]:
    """In order of time, the breaks that any market might carry."""
    name = station.today.name
    while name := station.one("SELECT min(day) FROM plans WHERE day > ? AND day <= ?", name, sale.until)[0]:
        day = station.day(name)
        sources = {region for market in sale.markets for region in station.chain(market, name)}
        breaks = [slot for region in sources for slot in breaks_between(station, region, day.first, day.stop)]
        yield from sorted(breaks, key=lambda slot: (slot.start, slot.id))


def _unused_id(station: Station) -> str:
    (last,) = station.maybe("SELECT seq FROM sqlite_sequence WHERE name = 'spots'") or (0,)
    names = (f"make-good-{number}" for number in itertools.count(last + 1))
    return next(name for name in names if not find_spot(station, name) and not was_cancelled(station, name))


def _place(station: Station, sale: Sale, short: dict[str, int]) -> Iterator[Json]:
    frames = length_of(station, sale.order)
    breaks = _open_breaks(station, sale)
    while max(short.values()) > 0 and (slot := next(breaks, None)):
        markets = reached(station, list(short), slot, slot.firm, frames)
        if not markets or any(short[market] <= 0 for market in markets):
            continue
        if _has_spot(station, sale.order, slot.day, slot.id) or obstacle(station, slot, frames):
            continue
        name = _unused_id(station)
        insert_spot(station, slot, name, sale.order, rank=0, is_makegood=True)
        for market in markets:
            short[market] -= 1
        yield {"id": name, "day": slot.day, "break": slot.id}


def _make_good(station: Station, sale: Sale) -> Json:
    short = _shortfall(station, sale)
    cancelled = list(_take_back(station, sale, short))
    return {"cancelled": cancelled, "booked": list(_place(station, sale, short))}


def make_good(station: Station, request: Json) -> Json:
    return once(station, request, _make_good)

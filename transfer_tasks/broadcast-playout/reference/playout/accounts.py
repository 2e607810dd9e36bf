# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""What was sold, what went out, and what has been billed."""

import json
from collections.abc import Callable
from typing import NamedTuple

from playout import fields
from playout.feeds import Stretch, events_of
from playout.fields import Json, require
from playout.slots import Slot, Spot, find_slot, frames_ahead
from playout.station import Station


class Sale(NamedTuple):
    order: str
    spots: int
    cents: int
    markets: dict[str, int]
    until: str

    def shares(self) -> dict[str, int]:
        weight = sum(self.markets.values())
        exact = {market: divmod(self.cents * part, weight) for market, part in self.markets.items()}
        left = self.cents - sum(cents for cents, _ in exact.values())
        lucky = set(sorted(exact, key=lambda market: (-exact[market][1], market))[:left])
        return {market: cents + (market in lucky) for market, (cents, _) in exact.items()}


def compare(station: Station, request: Json) -> Json:
    day, feed = station.day(request.get("day")), station.feed(request)
    query = "SELECT revision, outcome FROM logs WHERE region = ? AND day = ?"
    revision, stored = station.one(query, feed, day.name)
    outcome = json.loads(stored)
    pairs = zip(events_of(station, day, feed), outcome.pop("played"), strict=True)
    events = [{**event.describe(day), "played": played} for event, played in pairs]
    return {"events": events, "revision": revision, **outcome}


def sell(station: Station, request: Json) -> Json:
    weights = fields.record(request.get("markets"))
    require(weights)
    sale = Sale(
        fields.name(request.get("order")),
        fields.whole(request.get("spots"), 1, 10**6),
        fields.whole(request.get("cents"), 0, 10**15),
        {station.region(market): fields.whole(weight, 1, 10**6) for market, weight in weights.items()},
        fields.day(request.get("until")),
    )
    station.write("UPDATE orders SET terms = ? WHERE id = ? AND terms IS NULL", json.dumps(sale), sale.order)
    require(find_sale(station, request) == sale, "conflict")
    return {}


def find_sale(station: Station, request: Json) -> Sale:
    query = "SELECT terms FROM orders WHERE id = ? AND terms IS NOT NULL"
    return Sale(*json.loads(station.one(query, fields.name(request.get("order")))[0]))


def reached(station: Station, markets: list[str], slot: Slot, taken: int, frames: int) -> list[str]:
    """The markets that a spot reaches, if it follows the first `taken` frames of the break."""
    stretch = Stretch(station, slot.start + taken, slot.start + taken + frames)
    return [market for market in markets if stretch.is_reached(market, slot.region)]


def reached_by(station: Station, markets: list[str], spot: Spot, sooner: int = 0) -> list[str]:
    slot = find_slot(station, spot.day, spot.break_id)
    if len(whole_break := reached(station, markets, slot, 0, slot.frames)) == len(markets):
        return whole_break
    taken = frames_ahead(station, slot, spot.precedence) - sooner
    return reached(station, markets, slot, taken, spot.frames)


def count_delivered(station: Station, sale: Sale) -> dict[str, int]:
    query = "SELECT region, sum(spots) FROM deliveries WHERE order_id = ? GROUP BY region"
    counts = dict(station.rows(query, sale.order))
    return {market: counts.get(market, 0) for market in sale.markets}


def count_pending(station: Station, sale: Sale) -> dict[str, int]:
    pending = dict.fromkeys(sale.markets, 0)
    unlogged: dict[str, list[str]] = {}
    has_log = "SELECT 1 FROM logs WHERE region = ? AND day = ?"
    for spot in map(
        Spot._make, station.rows("SELECT * FROM spots WHERE order_id = ? AND playing", sale.order)
    ):
        if spot.rank and not station.has_begun(spot.day):
            continue
        if spot.day not in unlogged:
            unlogged[spot.day] = [
                market for market in pending if not station.maybe(has_log, market, spot.day)
            ]
        for market in reached_by(station, unlogged[spot.day], spot):
            pending[market] += 1
    return pending


def _money(station: Station, sale: Sale, delivered: dict[str, int]) -> dict[str, Json]:
    billed = dict(station.rows("SELECT region, cents FROM billed WHERE order_id = ?", sale.order))
    return {
        market: {
            "share": share,
            "earned": share * min(delivered[market], sale.spots) // sale.spots,
            "billed": billed.get(market, 0),
        }
        for market, share in sale.shares().items()
    }


def account(station: Station, request: Json) -> Json:
    sale = find_sale(station, request)
    delivered, pending = count_delivered(station, sale), count_pending(station, sale)
    markets = _money(station, sale, delivered)
    for market, figures in markets.items():
        owed = max(0, sale.spots - delivered[market] - pending[market])
        figures.update(delivered=delivered[market], pending=pending[market], owed=owed)
    return {"markets": markets}


def once(station: Station, request: Json, act: Callable[[Station, Sale], Json]) -> Json:
    """Act on the order the first time that this id comes, and repeat the answer ever after."""
    key = request["op"], fields.name(request.get("id"))
    if receipt := station.maybe("SELECT order_id, answer FROM receipts WHERE kind = ? AND id = ?", *key):
        require(receipt[0] == fields.name(request.get("order")), "conflict")
        return dict(json.loads(receipt[1]))
    sale = find_sale(station, request)
    answer = act(station, sale)
    station.write("INSERT INTO receipts VALUES (?, ?, ?, ?)", *key, sale.order, json.dumps(answer))
    return answer


def _charge(station: Station, sale: Sale) -> Json:
    lines = {}
    for market, figures in _money(station, sale, count_delivered(station, sale)).items():
        lines[market] = figures["earned"] - figures["billed"]
        station.write("INSERT OR REPLACE INTO billed VALUES (?, ?, ?)", sale.order, market, figures["earned"])
    return {"lines": lines, "total": sum(lines.values())}


def invoice(station: Station, request: Json) -> Json:
    return once(station, request, _charge)

# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Hands a region to another parent from a date, and judges the days that follow."""

from playout.caps import FIRM_ONLY, Adverts
from playout.fields import NETWORK, Json, require
from playout.schedule import OptOut, note_departures
from playout.slots import find_slot
from playout.standby import Review
from playout.station import Station


def _rehang(station: Station, first_day: str) -> None:
    station.write("DELETE FROM departures WHERE day >= ?", first_day)
    for optout in map(OptOut._make, station.rows("SELECT * FROM optouts WHERE day >= ?", first_day)):
        host = find_slot(station, optout.day, optout.first).region
        require(host in station.chain(optout.region, optout.day)[1:], "in_use")
        note_departures(station, optout)


def move(before: Station, request: Json) -> Json:
    region, parent = before.region(request.get("region")), before.region(request.get("parent"))
    first_day = before.open_day(request.get("day")).name
    require(region != NETWORK)
    before.write("INSERT OR REPLACE INTO moves VALUES (?, ?, ?)", region, first_day, parent)
    before.write("UPDATE station SET has_moves = 1")

    station = Station(before.db)
    regions = station.rows("SELECT region FROM lineage WHERE steps = 0")
    for (redrawn,) in station.rows("SELECT DISTINCT day FROM moves WHERE day >= ?", first_day):
        for (each,) in regions:
            station.chain(each, redrawn)
    _rehang(station, first_day)

    review = Review(station)
    for (name,) in station.rows("SELECT day FROM plans WHERE day >= ?", first_day):
        day = station.day(name)
        require(Adverts.around(station, day.first, day.stop, FIRM_ONLY).are_legal_from(NETWORK), "capped")
        review.doubt_near(NETWORK, day.first, day.stop)
    review.conclude()
    return {}

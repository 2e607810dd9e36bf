# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
"""Takes in a log. A day that is over cannot change, so it is compared before any lock is taken."""

import json
import tempfile
from collections import Counter
from typing import IO, BinaryIO

from playout.asrun import LogReader
from playout.feeds import events_of
from playout.fields import Json, Refusal
from playout.pairing import pair
from playout.station import Station
from playout.store import open_database, transaction
from plumbing import data_dir


def ingest(path: str) -> Json:
    station = Station(open_database())
    with tempfile.TemporaryFile("w+", dir=data_dir()) as spool:
        try:
            with open(path, "rb") as stream:
                region, revision = _compare_days(station, stream, spool)
        except OSError:
            raise Refusal("unknown") from None
        spool.seek(0)
        answer: Json = {"taken": [], "stale": []}
        with transaction(station.db, writing=True):
            for day, outcome, deliveries in map(json.loads, spool):
                taken = _keep(station, region, day, revision, outcome, deliveries)
                answer["taken" if taken else "stale"].append(day)
    return answer


def _compare_days(station: Station, stream: BinaryIO, spool: IO[str]) -> tuple[str, int]:
    reader = LogReader(station, stream)
    try:
        region, revision = reader.heading()
        for day in reader.days():
            with transaction(station.db, writing=False):
                events = events_of(Station(station.db), day, region)
            played, delivered, extra = pair(events, reader.plays(day))
            outcome = {"played": played, "delivered": [events[n].id for n in delivered], "extra": extra}
            print(json.dumps([day.name, outcome, Counter(events[n].order for n in delivered)]), file=spool)
    except Refusal:
        raise Refusal("invalid", line=reader.line) from None
    return region, revision


def _keep(station: Station, region: str, day: str, revision: int, outcome: Json, deliveries: Json) -> bool:
    standing = station.maybe("SELECT revision FROM logs WHERE region = ? AND day = ?", region, day)
    if standing and standing[0] >= revision:
        return False
    station.write(
        "INSERT OR REPLACE INTO logs VALUES (?, ?, ?, ?)", region, day, revision, json.dumps(outcome)
    )
    station.write("DELETE FROM deliveries WHERE region = ? AND day = ?", region, day)
    for order, spots in deliveries.items():
        station.write("INSERT INTO deliveries VALUES (?, ?, ?, ?)", region, day, order, spots)
    return True

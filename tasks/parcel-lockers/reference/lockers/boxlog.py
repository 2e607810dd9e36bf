"""Taking over a site from the competitor's log."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime

from lockers import Denied
from lockers.call import ANYTHING, NAME, Call, Reply, open_to
from lockers.parcels import STAY, refuse_if_known
from lockers.records import Door, Parcel, Site

WRAP = 10_000
SHORTEST_STAY = 24 * 3600
DETAILS = {"IN": rf"{NAME}\|{NAME}\|[0-9]{{1,4}}", "PIN": "[0-9]{1,4}", "OUT": ""}


@dataclass
class Entry:
    number: int
    time: int
    action: str
    door: int
    details: list[str]


def read_entry(line: str, site: Site) -> Entry:
    number, time, action, door, *details = (field.strip() for field in line.split("|"))
    shape = DETAILS.get(action.upper())
    if (
        shape is None
        or not (re.fullmatch(shape, "|".join(details)) and all(details))
        or not re.fullmatch("[0-9]{1,4} [0-9]+", f"{number} {door}")
        or not 1 <= int(door) <= len(site.sizes)
    ):
        raise ValueError(line)
    moment = datetime.strptime(time, "%d/%m/%Y %H:%M").replace(tzinfo=UTC)
    return Entry(int(number), int(moment.timestamp()), action.upper(), int(door), details)


def left_inside(entries: list[Entry], site: Site, now: int) -> list[Parcel]:
    inside: dict[int, Parcel] = {}
    # Every record is less than half a turn of the counter away from any other.
    for entry in sorted(entries, key=lambda entry: (entry.number - entries[0].number + WRAP // 2) % WRAP):
        if entry.action == "IN":
            parcel = Parcel(entry.details[0].lower(), entry.details[1], site.id, entry.door, "deposit")
            parcel.deadline = max(now + SHORTEST_STAY, min(entry.time, now) + STAY)
            inside = {door: other for door, other in inside.items() if other.id != parcel.id}
            inside[entry.door] = parcel
        if entry.action == "OUT":
            inside.pop(entry.door, None)
        elif entry.door in inside:
            inside[entry.door].code = entry.details[-1].zfill(4)
    return list(inside.values())


@open_to("office")
def convert(call: Call) -> Reply:
    log, site = call.text("log", ANYTHING), call.site(call.text("site"))
    if site.used:
        raise Denied("in_use")
    entries, skipped = [], []
    for position, line in enumerate(log.removeprefix("\ufeff").replace("\r", "").split("\n"), 1):
        if line.strip():
            try:
                entries.append(read_entry(line, site))
            except ValueError:
                skipped.append(position)
    parcels = left_inside(entries, site, int(call.world.now))
    sharers = Counter(parcel.code for parcel in parcels)
    for parcel in parcels:
        refuse_if_known(call.world, parcel.id)
        if sharers[parcel.code] > 1:
            parcel.code = None
    site.used = True
    call.world.note(site, *parcels, *(Door(site.id, parcel.door, parcel.id) for parcel in parcels))
    return {"parcels": len(parcels), "skipped": skipped}

"""Turns the components of a calendar file into series."""

import re
from datetime import datetime, timedelta
from itertools import takewhile
from typing import NamedTuple

from almanac.icsfile import Component, Property
from almanac.problems import Problem, expect
from almanac.rooms import book
from almanac.series import SLACK, Fields, Series
from almanac.shelf import Shelf
from almanac.walltime import MINUTE, Place, write_wall

WINDOWS_ZONES = {
    "W. Europe Standard Time": "Europe/Berlin",
    "Eastern Standard Time": "America/New_York",
    "Tokyo Standard Time": "Asia/Tokyo",
}
DURATION = re.compile(r"\+?P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:\d+S)?)?")


class Moment(NamedTuple):
    wall: datetime
    zone: str | None
    is_date: bool

    @classmethod
    def of(cls, given: Property) -> "Moment":
        expect(re.fullmatch(r"\d{8}(T\d{6}Z?)?", given.value))
        wall = datetime.fromisoformat(given.value.rstrip("Z")).replace(second=0)
        if "T" not in given.value:
            return cls(wall, None, True)
        zone = "UTC" if given.value.endswith("Z") else given.zone
        return cls(wall, WINDOWS_ZONES.get(zone or "", zone), False)

    def instant(self, otherwise: Place) -> datetime:
        return (Place.fixed(self.zone) if self.zone else otherwise).instant(self.wall)


def stated_fields(shelf: Shelf, event: Component, start: Moment, place: Place) -> Fields:
    """The length, title and room, as far as the component gives them."""
    fields: Fields = {}
    length = None
    if "DTEND" in event:
        end = Moment.of(event["DTEND"])
        expect(end.is_date == start.is_date)
        length = end.wall - start.wall if start.is_date else end.instant(place) - start.instant(place)
    elif "DURATION" in event:
        if not (amounts := DURATION.fullmatch(event["DURATION"].value)):
            raise Problem()
        weeks, days, hours, minutes = map(int, amounts.groups("0"))
        length = timedelta(weeks=weeks, days=days, hours=hours, minutes=minutes)
    if length is not None:
        fields = {"days": length.days} if start.is_date else {"minutes": length // MINUTE}
    if title := event.text("SUMMARY"):
        fields["title"] = title[:200]
    if "LOCATION" in event:
        fields["room"] = event.text("LOCATION") if shelf.has_room(event.text("LOCATION")) else None
    return fields


def slot_at(series: Series, given: Property) -> str | None:
    moment = Moment.of(given)
    for slot in takewhile(lambda slot: slot - SLACK < moment.wall, series.slots()):
        if slot + SLACK > moment.wall and (
            slot.date() == moment.wall.date()
            if moment.is_date
            else series.place.instant(slot) == moment.instant(series.place)
        ):
            return write_wall(slot, series.all_day)
    return None


def assemble(shelf: Shelf, calendar: str, main: Component, exceptions: list[Component]) -> Series:
    series = Series(calendar, shelf.home_of(calendar), {})
    start = Moment.of(main["DTSTART"])
    fields: Fields = {"days": 1} if start.is_date else {"minutes": 30}
    fields |= {"title": "(no title)", "start": write_wall(start.wall, start.is_date), "zone": start.zone}
    fields |= stated_fields(shelf, main, start, Place.fixed(start.zone) if start.zone else series.home)
    series.amend(fields | {"repeat": main["RRULE"].value or None})
    if "repeat" not in series.fields:
        return series
    for event in exceptions:
        if not (slot := slot_at(series, event["RECURRENCE-ID"])):
            continue
        changes = None
        if event["STATUS"].value.upper() != "CANCELLED":
            moved = Moment.of(event["DTSTART"])
            wall = series.place.wall(moved.instant(series.place)) if moved.zone else moved.wall
            changes = stated_fields(shelf, event, moved, series.place) | {
                "start": write_wall(wall, moved.is_date)
            }
        series.make_exception(slot, changes)
    for listed in main.properties.get("EXDATE", []):
        for value in listed.value.split(","):
            if slot := slot_at(series, Property(value, listed.zone)):
                series.make_exception(slot, None)
    return series


def sequence_of(event: Component) -> int:
    return int(event["SEQUENCE"].value or 0)


def _take(shelf: Shelf, calendar: str, uid: str, events: list[Component]) -> Fields:
    mains = [event for event in events if "RECURRENCE-ID" not in event]
    expect(mains, "orphan")
    main = max(reversed(mains), key=sequence_of)
    key = [calendar, uid]
    known = shelf.sql("SELECT sequence, id, version FROM imported WHERE (calendar, uid) = (?, ?)", key)
    sequence, id, version = known.fetchone() or (0, "", 0)
    if id:
        if sequence_of(main) <= sequence:
            return {"result": "unchanged", "id": id}
        current = shelf.find(id)
        expect(current and current.version == version, "edited")
    series = assemble(shelf, calendar, main, [event for event in events if "RECURRENCE-ID" in event])
    series.id, series.version = id, version
    book(shelf, series)
    shelf.sql(
        "REPLACE INTO imported VALUES (?, ?, ?, ?, ?)", [*key, sequence_of(main), series.id, series.version]
    )
    return {"result": "updated" if id else "created", "id": series.id}


def take(shelf: Shelf, calendar: str, uid: str, events: list[Component]) -> Fields:
    try:
        return _take(shelf, calendar, uid, events)
    except Problem as problem:
        return {"result": "skipped", "reason": problem.word}
    except (ValueError, OverflowError):
        return {"result": "skipped", "reason": "invalid"}

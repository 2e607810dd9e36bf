"""An event, its exceptions, and the occurrences that follow from them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice, takewhile
from typing import Any, NamedTuple

from almanac.problems import Problem, expect
from almanac.rule import Rule
from almanac.walltime import Place, read_wall, write_wall, zone_named

Fields = dict[str, Any]
LONGEST = {"minutes": 20160, "days": 366}
SLACK = timedelta(days=2)  # more than any zone's distance from UTC


class Occurrence(NamedTuple):
    start: datetime
    title: str
    end: datetime
    event: str
    slot: str
    room: str | None


@dataclass
class Series:
    """An event that does not repeat is a series of one."""

    calendar: str
    home: Place
    fields: Fields
    exceptions: dict[str, Fields | None] = field(default_factory=dict)  # by the slot's date; None cancels
    id: str = ""
    version: int = 0

    @property
    def all_day(self) -> bool:
        return "days" in self.fields

    @property
    def unit(self) -> str:
        return "days" if self.all_day else "minutes"

    @property
    def place(self) -> Place:
        return Place.fixed(self.fields["zone"]) if "zone" in self.fields else self.home

    @property
    def rooms(self) -> set[str]:
        return {
            part["room"] for part in (self.fields, *self.exceptions.values()) if part and part.get("room")
        }

    def check(self, fields: Fields) -> None:
        expect(fields.keys() <= {"title", "start", self.unit, "zone", "repeat", "room"})
        title, length = fields.get("title"), fields.get(self.unit)
        expect(isinstance(title, str) and 1 <= len(title) <= 200)
        expect(type(length) is int and 1 <= length <= LONGEST[self.unit])
        read_wall(fields.get("start"), self.all_day)
        zone_named(fields.get("zone", "UTC"))
        expect(isinstance(fields.get("repeat", ""), str))
        expect(fields.get("room") is None or (isinstance(fields["room"], str) and fields["room"]))

    def amend(self, changes: Fields) -> None:
        merged = self.fields | changes
        optional = ("zone", "repeat", "room")
        if not self.fields:
            self.fields = merged
        self.check(fields := {k: v for k, v in merged.items() if v is not None or k not in optional})
        self.fields = fields
        latest = max(self.exceptions, default="")
        days = set(takewhile(latest.__ge__, (slot.date().isoformat() for slot in self.slots())))
        self.exceptions = {
            day: how for day, how in self.exceptions.items() if day in days and "repeat" in fields
        }

    def slots(self) -> Iterator[datetime]:
        first = datetime.fromisoformat(self.fields["start"])
        if "repeat" not in self.fields:
            return iter([first])
        rule = Rule(self.fields["repeat"])
        slots = (datetime.combine(day, first.time()) for day in rule.dates(first.date()))
        until = rule.until
        if until is None:
            return islice(slots, rule.count or None)
        if until.tzinfo is None:
            return takewhile(lambda slot: slot.date() <= until.date(), slots)
        return takewhile(lambda slot: self.place.instant(slot) <= until, slots)

    def rank_of(self, slot_text: str) -> int:
        """How many slots come before this one."""
        expect("repeat" in self.fields, "not_found")
        for rank, slot in enumerate(self.slots()):
            spelled = write_wall(slot, self.all_day)
            if spelled == slot_text:
                return rank
            if spelled > slot_text:
                break
        raise Problem("not_found")

    def make_exception(self, slot_text: str, changes: Fields | None) -> None:
        if changes is not None:
            expect(not changes.keys() & {"zone", "repeat"})
            self.check(self.fields | changes)
        self.exceptions[slot_text[:10]] = changes

    def split(self, slot_text: str) -> "Series":
        rank, day = self.rank_of(slot_text), slot_text[:10]
        expect(rank, "first_slot")
        rule = Rule(self.fields["repeat"])
        tail = Series(self.calendar, self.home, self.fields | {"start": slot_text})
        if rule.count:
            tail.fields["repeat"] = rule.with_count(rule.count - rank)
        self.fields["repeat"] = rule.with_count(rank)
        for later in [other for other in self.exceptions if other >= day]:
            tail.exceptions[later] = self.exceptions.pop(later)
        return tail

    def _occurrence(self, slot: datetime, changes: Fields) -> Occurrence:
        slot_text = write_wall(slot, self.all_day)
        fields: Fields = {**self.fields, "start": slot_text, **changes}
        wall = datetime.fromisoformat(fields["start"])
        start = self.place.instant(wall)
        length = timedelta(**{self.unit: fields[self.unit]})
        end = self.place.instant(wall + length) if self.all_day else start + length
        return Occurrence(start, fields["title"], end, self.id, slot_text, fields.get("room"))

    def exceptional(self) -> Iterator[Occurrence]:
        for day, changes in self.exceptions.items():
            if changes is not None:
                yield self._occurrence(datetime.fromisoformat(day + self.fields["start"][10:]), changes)

    def between(self, opens: datetime, closes: datetime) -> list[Occurrence]:
        reach = SLACK + timedelta(**{self.unit: self.fields[self.unit]})
        low, high = opens.replace(tzinfo=None), closes.replace(tzinfo=None)
        near = (
            slot for slot in takewhile(lambda slot: slot - SLACK < high, self.slots()) if slot + reach > low
        )
        found = [
            self._occurrence(slot, {}) for slot in near if slot.date().isoformat() not in self.exceptions
        ]
        return [one for one in (*found, *self.exceptional()) if one.start < closes and one.end > opens]

"""The rules for bookings and opening hours, at one venue and one moment."""

from contextlib import suppress
from datetime import date, datetime
from typing import Any

from maitre import floor
from maitre.records import Booking, Declined, Period, Venue, Visit
from maitre.wallclock import DAY, QUARTER, WEEKDAYS, WallClock, utc_text

INTERNAL = ("visit", "made", "starts", "ends")


class Desk:
    def __init__(self, venue: Venue, now: int) -> None:
        self.venue, self.now = venue, now
        self.clock = WallClock(venue["zone"])

    def claims(self) -> list[Visit]:
        booked = [b["visit"] for b in self.venue["bookings"].values() if b["status"] == "booked"]
        return booked + [e["visit"] for e in self.venue["waitlist"].values() if e["status"] == "offered"]

    def _periods(self, day: date) -> list[tuple[int, int]]:
        hours = self.venue["hours"]
        listed = hours.get(day.isoformat(), hours.get(WEEKDAYS[day.weekday()], []))
        return [self.clock.span(day, *period) for period in listed]

    def _is_open(self, day: date, starts: int, ends: int) -> bool:
        return any(opens <= starts and ends <= closes for opens, closes in self._periods(day))

    def propose(self, party: int, starts: int, table: str | None = None) -> Visit:
        """A visit that is in order, if there should be room for it."""
        if starts <= self.now:
            raise Declined("past")
        stays = self.venue["stays"]
        ends = starts + 60 * next((minutes for size, minutes in stays if party <= size), stays[-1][1])
        today = self.clock.reading(starts).date()
        day = next((day for day in (today - DAY, today) if self._is_open(day, starts, ends)), None)
        if day is None:
            raise Declined("closed")
        tables = [table] if table else []
        visit = Visit(party=party, starts=starts, ends=ends, date=str(day), tables=tables, fixed=bool(table))
        if not floor.suitable(self.venue, visit):
            raise Declined("no_table")
        return visit

    def has_room(self, visit: Visit) -> bool:
        return floor.arrange(self.venue, visit, self.claims(), self.now) is not None

    def seat(self, visit: Visit, instead_of: Visit | None = None) -> Visit:
        others = [claim for claim in self.claims() if claim is not instead_of]
        arrangement = floor.arrange(self.venue, visit, others, self.now)
        if arrangement is None:
            raise Declined("full")
        for claim, tables in arrangement:
            claim["tables"] = tables
        return visit

    def slots(self, day: date, party: int) -> list[dict[str, str]]:
        found = []
        for opens, closes in self._periods(day):
            for starts in range(opens, closes, QUARTER):
                with suppress(Declined):
                    if self.has_room(self.propose(party, starts)):
                        found.append({"start": self.clock.text(starts), "starts_at": utc_text(starts)})
        return found

    def set_hours(self, day: date, periods: list[Period] | None) -> None:
        if periods is None:
            self.venue["hours"].pop(str(day), None)
        else:
            self.venue["hours"][str(day)] = periods
        coming = (v for v in self.claims() if v["date"] == str(day) and v["starts"] > self.now)
        if not all(self._is_open(day, visit["starts"], visit["ends"]) for visit in coming):
            raise Declined("has_bookings")

    def _free_until(self, visit: Visit, made: int) -> int:
        eve = date.fromisoformat(visit["date"]) - DAY
        return max(self.clock.strikes(eve, 18 * 60)[0], made + 30 * 60)

    def write_in(self, guest: str, visit: Visit) -> Booking:
        """For a visit that has been seated."""
        booking = Booking(
            id=f"b{len(self.venue['bookings']) + 1}",
            guest=guest,
            visit=visit,
            status="booked",
            version=1,
            made=self.now,
            free_until=self._free_until(visit, self.now),
            late=False,
        )
        return self.venue["bookings"].setdefault(booking["id"], booking)

    def change(self, booking: Booking, version: int, party: int | None, start: datetime | None) -> None:
        old = booking["visit"]
        if booking["status"] == "cancelled":
            raise Declined("cancelled")
        if old["starts"] <= self.now:
            raise Declined("started")
        if version != booking["version"]:
            raise Declined("stale")
        starts = self.clock.moment(start) if start else old["starts"]
        new = self.propose(party or old["party"], starts, old["tables"][0] if old["fixed"] else None)
        booking["visit"] = self.seat(new, instead_of=old)
        booking["version"] += 1
        booking["free_until"] = min(booking["free_until"], self._free_until(new, booking["made"]))

    def cancel(self, booking: Booking, chargeable: bool) -> None:
        if booking["status"] == "booked":
            if booking["visit"]["starts"] <= self.now:
                raise Declined("started")
            booking["status"] = "cancelled"
            booking["version"] += 1
            booking["late"] = chargeable and self.now >= booking["free_until"]

    def show(self, booking: Booking) -> dict[str, Any]:
        visit = booking["visit"]
        shown = {name: value for name, value in {**booking, **visit}.items() if name not in INTERNAL}
        return shown | {
            "start": self.clock.text(visit["starts"]),
            "starts_at": utc_text(visit["starts"]),
            "ends_at": utc_text(visit["ends"]),
            "free_until": utc_text(booking["free_until"]),
        }

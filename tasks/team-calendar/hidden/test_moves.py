from functools import partial

import pytest
from support import Office, good, ics, refused

from testkit import race


@pytest.mark.case("R6.1", capability="time")
def test_only_events_without_a_zone_follow_a_move(bench):
    office = Office.founded(bench)
    id = office.add("06-02T09:00", "FREQ=DAILY;COUNT=2")
    office.add("06-04T09:00", zone="Europe/Berlin")
    office.imported(ics("UID:a|DTSTART:20300605T090000"))
    good(office.move("Europe/Lisbon", "06-03"), 201)
    office.add("06-06T09:00")
    assert office.starts() == ["06-02T07:00", "06-03T08:00", "06-04T07:00", "06-05T08:00", "06-06T08:00"]
    assert (office.event(id)["version"], office.event(id).get("zone")) == (1, None)


@pytest.mark.case("R6.2", capability="time")
def test_each_wall_time_goes_by_its_own_date(bench):
    office = Office.founded(bench)
    office.add("06-02", days=1)
    id = office.add("06-01T09:00", "FREQ=WEEKLY;UNTIL=20300615T070000Z")
    good(office.edit("PUT", id, {"start": "2030-06-04T09:00"}, "06-01T09:00"))
    good(office.move("America/New_York", "06-03"), 201)
    office.imported(ics("UID:a|DTSTART:20300701T090000|RRULE:FREQ=DAILY;COUNT=2|EXDATE:20300702T130000Z"))
    assert office.starts() == ["06-01T22:00", "06-04T13:00", "06-08T13:00", "07-01T13:00"]
    assert office.spans()[0][1] == "06-03T04:00"


@pytest.mark.case("R6.3", "R6.4", capability="time")
def test_moves_in_any_order_but_never_into_the_past(bench):
    office = Office.founded(bench)
    office.add("05-10T12:00", "FREQ=MONTHLY;COUNT=3")
    for zone, day in (("Europe/Lisbon", "07-01"), ("UTC", "06-01"), ("Asia/Tokyo", "06-01")):
        good(office.move(zone, day), 201)
    assert office.starts() == ["05-10T10:00", "06-10T03:00", "07-10T11:00"]
    bench.clock.set("2030-08-31T15:00:00Z")
    refused(office.move("Asia/Tokyo", "09-01"), 409, "past")
    good(office.move("Europe/Berlin", "09-01"), 201)


@pytest.mark.case("R6.5")
def test_a_move_takes_its_rooms_along_or_is_refused(bench):
    office = Office.founded(bench, "attic")
    for hour in ("09", "10"):
        office.add(f"06-10T{hour}:00", room="attic")
    call = office.add("06-10T05:00", calendar="york", room="attic")
    refused(office.move("Europe/Lisbon", "06-03"), 409, "clash")
    assert office.starts() == ["06-10T07:00", "06-10T08:00"]
    good(office.edit("DELETE", call), 204)
    good(office.move("Europe/Lisbon", "06-03"), 201)
    refused(office.propose("06-10T05:00", calendar="york", room="attic"), 409, "clash")
    office.add("06-10T03:00", calendar="york", room="attic")


@pytest.mark.case("R6.5", "R4.9", capability="contention")
def test_a_move_and_a_booking_cannot_both_have_the_room(bench):
    one, two = Office.founded(bench, "attic"), Office(bench)
    for day in range(10, 16):
        good(two.send("PUT", f"/calendars/c{day}", {"zone": "Europe/Berlin"}), 201)
        one.add(f"06-{day}T09:00", calendar=f"c{day}", room="attic")
        answers = race(
            partial(one.move, "Europe/Lisbon", "06-03", f"c{day}"),
            partial(two.propose, f"06-{day}T10:00", room="attic"),
        )
        assert sorted(answer.status for answer in answers) == [201, 409]

from functools import partial

import pytest
from support import Office, good, refused

from testkit import race


@pytest.mark.case("R4.1", "R4.2", "R4.3")
def test_room_agendas_follow_exceptions_across_calendars(bench):
    office = Office.founded(bench, "attic", "den")
    refused(office.send("PUT", "/rooms/den", {}), 409, "exists")
    refused(office.propose("03-04T09:00", room="cellar"), 400, "invalid")
    id = office.add("03-04T09:00", "FREQ=DAILY;COUNT=3", room="attic")
    good(office.edit("PUT", id, {"room": "den"}, "03-04T09:00"))
    good(office.edit("PUT", id, {"room": None}, "03-05T09:00"))
    office.add("03-05T03:00", calendar="york", room="attic")
    assert [entry.get("room") for entry in office.agenda()] == ["den", None, "attic"]
    assert office.starts(of="rooms/attic") == ["03-05T08:00", "03-06T08:00"]
    assert office.starts(of="rooms/den") == ["03-04T08:00"]
    window = "from=2030-01-01T00:00:00Z&to=2030-01-02T00:00:00Z"
    refused(office.send("GET", f"/rooms/cellar/agenda?{window}"), 404, "not_found")


@pytest.mark.case("R4.4", "R4.5", capability="time")
def test_series_that_meet_only_between_the_clock_changes_clash(bench):
    office = Office.founded(bench, "attic")
    office.add("04-01T14:00", "FREQ=WEEKLY;COUNT=100", room="attic")
    call = partial(office.propose, "04-01T09:00", calendar="york", room="attic")
    refused(call("FREQ=WEEKLY;COUNT=100"), 409, "clash", at="2030-10-28T13:00:00Z")
    good(call("FREQ=WEEKLY;UNTIL=20301027"), 201)


@pytest.mark.case("R4.4", "R4.6")
def test_a_series_clashes_with_itself_but_not_with_its_past_self(bench):
    office = Office.founded(bench, "attic")
    answer = office.propose("03-29T09:00", "FREQ=DAILY;COUNT=4", minutes=1440, room="attic")
    refused(answer, 409, "clash", at="2030-03-30T08:00:00Z")
    id = office.add("03-04T09:00", "FREQ=DAILY;COUNT=4", room="attic")
    good(office.edit("PATCH", id, {"start": "2030-03-04T09:30"}))
    answer = office.edit("PUT", id, {"start": "2030-03-06T10:00"}, "03-04T09:30")
    refused(answer, 409, "clash", at="2030-03-06T08:30:00Z")
    good(office.edit("POST", id, {"minutes": 90}, "03-06T09:30"), 201)


@pytest.mark.case("R4.6", "R3.10")
def test_every_way_back_into_a_room_is_checked(bench):
    office = Office.founded(bench, "attic")
    id = office.add("03-04T09:00", "FREQ=DAILY;COUNT=4", room="attic")
    good(office.edit("DELETE", id, None, "03-05T09:00"))
    guest = office.add("03-05T09:30", room="attic")
    office.add("03-07T10:00", room="attic")
    before = office.agenda()
    refused(office.edit("PUT", id, {"title": "Back"}, "03-05T09:00"), 409, "clash", at="2030-03-05T08:00:00Z")
    refused(office.edit("PATCH", id, {"minutes": 61}), 409, "clash", at="2030-03-07T08:00:00Z")
    refused(office.edit("POST", id, {"minutes": 61}, "03-06T09:00"), 409, "clash", at="2030-03-07T08:00:00Z")
    assert office.agenda() == before
    good(office.edit("DELETE", guest), 204)
    good(office.edit("PUT", id, {}, "03-05T09:00", version=2))


@pytest.mark.case("R4.7", "R4.2")
def test_nobody_gets_a_room_for_ever(bench):
    office = Office.founded(bench, "attic")
    for rule in ("FREQ=YEARLY", "FREQ=DAILY;COUNT=501", "FREQ=DAILY;UNTIL=20320101"):
        refused(office.propose("03-04T09:00", rule, room="attic"), 400, "open_ended")
    office.add("03-04T07:00", "FREQ=DAILY;COUNT=500", room="attic")
    id = office.add("03-04T09:00", "FREQ=DAILY")
    refused(office.edit("PATCH", id, {"room": "attic"}), 400, "open_ended")
    good(office.edit("PUT", id, {"room": "attic"}, "09-02T09:00"))
    refused(office.propose("09-02T09:30", room="attic"), 409, "clash")


@pytest.mark.case("R4.8", "F4", capability="time")
def test_occurrences_that_are_over_clash_with_nothing(bench):
    office = Office.founded(bench, "attic")
    office.add("03-04T09:00", "FREQ=DAILY;COUNT=2", room="attic")
    bench.clock.set("2030-03-05T08:59:00Z")
    late = partial(office.propose, "03-04T09:30", "FREQ=DAILY;COUNT=2", room="attic")
    refused(late(), 409, "clash", at="2030-03-05T08:30:00Z")
    bench.clock.advance(minutes=1)
    good(late(), 201)


@pytest.mark.case("R4.4", "R4.9", capability="contention")
def test_copies_racing_for_a_room_book_it_once(bench):
    copies = [Office.founded(bench, "attic"), Office(bench), Office(bench)]
    for hour in range(10, 16):
        calls = [
            partial(
                copies[n % 3].propose, f"03-04T{hour}:0{n}", "FREQ=WEEKLY;COUNT=40", minutes=30, room="attic"
            )
            for n in range(6)
        ]
        assert sorted(answer.status for answer in race(*calls)) == [201] + [409] * 5
    assert len(copies[2].agenda(of="rooms/attic")) == 240


@pytest.mark.case("R4.6", "R4.9", capability="contention")
def test_different_kinds_of_change_race_for_one_gap(bench):
    one, two = Office.founded(bench, "attic"), Office(bench)
    for month in ("04", "05", "06", "07"):
        wanted = f"2030-{month}-20T09:00"
        a, b, c = (one.add(f"{month}-01T1{n}:00", "FREQ=DAILY;COUNT=2", room="attic") for n in range(3))
        answers = race(
            partial(one.edit, "PUT", a, {"start": wanted}, f"{month}-02T10:00", 1),
            partial(two.edit, "POST", b, {"start": wanted}, f"{month}-02T11:00", 1),
            partial(two.edit, "PATCH", c, {"start": wanted}, None, 1),
            partial(one.propose, wanted, room="attic"),
        )
        assert [answer.status for answer in answers if answer.status >= 300] == [409] * 3
        assert two.starts(of="rooms/attic").count(f"{month}-20T07:00") == 1


@pytest.mark.case("R3.1", "R3.8", "R4.9", capability="contention")
def test_splits_racing_at_two_copies_cut_a_series_once(bench):
    copies = [Office.founded(bench), Office(bench)]
    for month in ("04", "05", "06"):
        id = copies[0].add(f"{month}-01T09:00", "FREQ=DAILY;COUNT=9")
        answers = race(
            *(partial(copies[n % 2].edit, "POST", id, {}, f"{month}-0{n}T09:00", 1) for n in range(2, 8))
        )
        statuses = [answer.status for answer in answers]
        assert statuses.count(201) == 1
        cut = statuses.index(201)
        # The later slots have left the series, so `not_found` applies to them as well as `stale`.
        assert set(statuses[:cut]) <= {412} and set(statuses[cut + 1 :]) <= {404, 412}
    assert len(copies[1].agenda()) == 27

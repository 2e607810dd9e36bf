from functools import partial

import pytest
from support import Office, good, refused

from testkit import race


@pytest.mark.case("R1.1", "R1.2", "R1.3", "R1.6")
def test_malformed_calendars_and_events_are_refused(bench):
    office = Office.founded(bench)
    refused(office.send("PUT", "/calendars/berlin", {"zone": "UTC"}), 409, "exists")
    for body in ({"zone": "Mars/Base"}, {"zone": "Europe"}, {"zone": ""}, {"zone": 1}, {}, [], b"{"):
        refused(office.send("PUT", "/calendars/new", body), 400, "invalid")
    for start in ("02-30T09:00", "03-04T09:00:00", "03-04T09:00Z", "03-04", "3-4T9:00", "1999-12-31T09:00"):
        refused(office.propose(start), 400, "invalid")
    for fields in ({"minutes": True}, {"minutes": 20161}, {"title": ""}, {"days": 1}, {"colour": "red"}):
        refused(office.propose("03-04T09:00", **fields), 400, "invalid")
    refused(office.propose("03-04T09:00", calendar="new"), 404, "not_found")
    assert office.agenda() == []


@pytest.mark.case("R1.4", "R1.5", capability="time")
def test_minutes_really_pass_while_the_clocks_change(bench):
    office = Office.founded(bench)
    office.add("03-31T01:30", minutes=120)
    office.add("10-27T02:30")
    office.add("11-03T01:15", zone="America/New_York", minutes=90)
    assert office.spans() == [
        ("03-31T00:30", "03-31T02:30"),
        ("10-27T00:30", "10-27T01:30"),
        ("11-03T05:15", "11-03T06:45"),
    ]


@pytest.mark.case("R1.5", "F1", "R2.1", capability="time")
def test_a_wall_time_that_is_jumped_over_starts_at_the_jump(bench):
    office = Office.founded(bench)
    office.add("03-30T02:30", "FREQ=DAILY;COUNT=3")
    island = office.add("10-06T02:10", zone="Australia/Lord_Howe")
    assert office.starts() == ["03-30T01:30", "03-31T01:00", "04-01T00:30", "10-05T15:30"]
    assert office.spans()[1] == ("03-31T01:00", "03-31T02:00")
    assert office.event(island)["start"] == "2030-10-06T02:10"


@pytest.mark.case("R1.6", capability="time")
def test_all_day_events_run_from_midnight_to_midnight(bench):
    office = Office.founded(bench)
    office.add("03-31", days=1)
    office.add("11-02", days=2, zone="America/New_York")
    assert office.spans() == [("03-30T23:00", "03-31T22:00"), ("11-02T04:00", "11-04T05:00")]


@pytest.mark.case("R1.7", "R1.8")
def test_the_agenda_is_a_half_open_window_in_order(bench):
    office = Office.founded(bench)
    for title, start in (
        ("b", "10:00"),
        ("a", "10:00"),
        ("over", "09:00"),
        ("z", "09:01"),
        ("next", "11:00"),
    ):
        office.add(f"03-04T{start}", title=title)
    office.add("03-04T04:00", calendar="york")
    path = "/calendars/berlin/agenda?from=2030-03-04T"
    listed = good(office.send("GET", f"{path}18:00:00%2B09:00&to=2030-03-04T05:00:00-05:00"))
    assert [entry["title"] for entry in listed["occurrences"]] == ["z", "a", "b"]
    for to in ("", "&to=2030-03-04T09:00:00Z", "&to=2030-03-05T09:00:00", "&to=2031-05-01T00:00:00Z"):
        refused(office.send("GET", f"{path}09:00:00Z{to}"), 400, "invalid")


@pytest.mark.case("R1.3", "R1.9", "R1.10", "R1.11")
def test_changes_need_the_version_and_outlive_the_process(bench):
    office = Office.founded(bench)
    id, gone = office.add("03-04T09:00", zone="Asia/Tokyo"), office.add("03-05T09:00")
    refused(office.send("PATCH", f"/events/{id}", {"title": "x"}), 428, "version_required")
    for changes in ({"title": None}, {"start": "2030-03-04", "days": 1, "minutes": None}):
        refused(office.edit("PATCH", id, changes), 400, "invalid")
    good(office.edit("PATCH", id, {"zone": None}))
    good(office.edit("DELETE", gone), 204)
    office.server.kill()
    office = Office(bench)
    assert (office.event(id)["version"], office.event(id).get("zone")) == (2, None)
    assert office.starts() == ["03-04T08:00"]
    assert office.add("03-06T09:00") not in (id, gone)
    refused(office.send("GET", f"/events/{gone}"), 404, "not_found")


@pytest.mark.case("R1.10", capability="contention")
def test_one_of_many_changes_to_a_version_goes_through(bench):
    office = Office.founded(bench)
    id = office.add("03-04T09:00")
    for version in (1, 2, 3):
        answers = race(
            *(partial(office.edit, "PATCH", id, {"minutes": n + 1}, None, version) for n in range(8))
        )
        statuses = [answer.status for answer in answers]
        assert sorted(statuses) == [200] + [412] * 7
        assert office.event(id)["minutes"] == statuses.index(200) + 1

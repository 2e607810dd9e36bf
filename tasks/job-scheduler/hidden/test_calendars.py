import pytest
from support import jan7, pairs

START = jan7("09:00")


def close(s, *holidays, weekend=("sat", "sun")):
    s.do("calendar", name="hq", weekend=weekend, holidays=holidays)


@pytest.mark.case("R5.1", "R5.2", "R5.5")
def test_bad_calendars_and_settings(s):
    close(s)
    week = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
    for weekend, holidays in [(week, []), (["caturday"], []), ([], ["2030-02-30"]), ("sat", [])]:
        assert s.refusal("calendar", name="hq", weekend=weekend, holidays=holidays) == "bad-request"
    job = {"job": "a", "when": "0 1 * * *", "command": "x"}
    assert s.refusal("define", **job, calendar="other") == "no-calendar"
    assert s.refusal("define", **job, calendar="hq", closed="maybe") == "bad-request"
    assert s.refusal("define", **job, by="24:30") == "bad-request"


@pytest.mark.case("R5.2", capability="time")
def test_closed_days_are_local_days(s):
    close(s, "2030-01-09", weekend=["fri", "sat"])
    slots = s.preview("0 6 * * *", START, 3, zone="Pacific/Auckland", calendar="hq")
    assert slots == ["2030-01-07T17:00", "2030-01-09T17:00", "2030-01-12T17:00"]
    assert s.preview("0 6 * * sat", START, 3, calendar="hq") == []
    s.clock.advance(days=9)
    assert s.runs("probe", "due") == []


@pytest.mark.case("R5.3", capability="time")
def test_moved_slots_cross_months_and_merge(s):
    close(s, "2030-05-31", "2030-04-01")
    assert s.preview("0 8 1 * *", "2030-05-02T00:00:00Z", 2, calendar="hq", closed="earlier") == [
        "2030-05-30T08:00",
        "2030-07-01T08:00",
    ]
    later = {"calendar": "hq", "closed": "later"}
    assert s.preview("0 8 L * *", "2030-06-03T07:00:00Z", 2, **later) == [
        "2030-06-03T08:00",
        "2030-07-01T08:00",
    ]
    assert s.preview("0 8 * * *", "2030-03-29T09:00:00Z", 2, **later) == [
        "2030-04-02T08:00",
        "2030-04-03T08:00",
    ]


@pytest.mark.case("R5.3", "F1", capability="time")
def test_clock_changes_apply_where_a_slot_lands(s):
    options = {"zone": "Europe/Berlin", "calendar": "hq", "closed": "later"}
    close(s)
    assert s.preview("30 2 31 3 *", START, 1, **options) == ["2030-04-01T00:30"]
    close(s, weekend=["fri", "sat"])
    assert s.preview("30 2 29 3 *", START, 1, **options) == ["2030-03-31T01:00"]


@pytest.mark.case("R5.4", capability="time")
def test_a_new_calendar_changes_only_the_future(s):
    close(s, "2030-01-08", "2030-01-10")
    s.define("a", calendar="hq")
    s.clock.set("2030-01-09T12:00:00Z")
    close(s, "2030-01-07", "2030-01-09", "2030-01-11")
    s.clock.set("2030-01-14T12:00:00Z")
    assert [due[8:10] for due in s.runs("a", "due")] == ["07", "09", "10", "14"]


@pytest.mark.case("R5.5", capability="time")
def test_deadlines_skip_closed_days_and_stay_put(s):
    s.clock.set("2030-03-29T00:00:00Z")
    close(s, "2030-04-01")
    s.define("a", "0 8,9 29 3 *", zone="Europe/Berlin", calendar="hq", by="09:00")
    s.define("b", "0 8 29 3 *")
    s.clock.advance(hours=12)
    close(s)
    s.define("b", "0 8 29 3 *", by="09:00")
    assert s.runs("a", "deadline") == ["2030-03-29T08:00:00Z", "2030-04-02T07:00:00Z"]
    assert s.runs("b", "deadline") == [None]


@pytest.mark.case("R5.6", "R4.1")
def test_overdue_follows_the_present_state(s):
    for job in "abc":
        s.define(job, by="11:00")
    s.define("d")
    s.clock.set(jan7("10:59:59"))
    s.work("a")
    s.work("b", exit=1)
    s.take("c")
    assert s.do("overdue")["runs"] == []
    s.clock.advance(seconds=1)
    due = jan7("10:00")
    assert pairs(s.do("overdue")["runs"]) == [("b", due), ("c", due)]
    s.do("waive", job="b", due=due)
    s.do("redo", job="a", due=due)
    assert pairs(s.do("overdue")["runs"]) == [("a", due), ("c", due)]

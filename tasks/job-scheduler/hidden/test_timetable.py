import json

import pytest
from support import Scheduler, jan7

START = jan7("09:00")
BERLIN = "Europe/Berlin"


@pytest.mark.case("R1.1", "R1.2", "R1.3", "R1.7")
def test_bad_requests_are_refused_and_change_nothing(s):
    s.define("a", "0  10 * * Mon")
    with s.daemon.connect() as line:
        for text in ["", "[1]", "{", '{"do": "dance"}', '{"do": ["runs"]}', '{"do": "runs"}']:
            assert json.loads(line.ask(text))["why"] == "bad-request"
    good = {"job": "a", "when": "0 1 * * *", "command": "x"}
    for change in [{"job": "A b"}, {"job": "a" * 65}, {"command": ""}, {"when": 5}]:
        assert s.refusal("define", **good | change) == "bad-request"
    for zone in ["Mars/Olympus", "Europe"]:
        assert s.refusal("define", **good, zone=zone) == "bad-zone"
    for after, count in [(START[:-1], 1), (START, 0), (START, 501), (START, True)]:
        assert s.refusal("preview", job="a", after=after, count=count) == "bad-request"
    assert s.refusal("show", job="b") == "no-job"
    shown = s.do("show", job="a")
    assert [shown[key] for key in ("job", "when", "zone", "command")] == ["a", "0  10 * * Mon", "UTC", "a.sh"]


@pytest.mark.case("R1.4", "R1.6")
def test_lists_ranges_and_steps(s):
    assert s.preview("5-50/20,7 9 * * *", START, 4) == [
        f"2030-01-07T09:{m}" for m in ("05", "07", "25", "45")
    ]
    assert s.preview("0 0 */10 FEB-dec/5 *", START, 4) == [
        f"2030-{d}T00:00" for d in ("02-01", "02-11", "02-21", "07-01")
    ]
    assert s.preview("0 0 * * 6-7", START, 2) == ["2030-01-12T00:00", "2030-01-13T00:00"]
    bad = ["* * * *", "* * * * * *", "0 24 * * *", "0 0 0 * *", "5-1 * * * *", "*/0 * * * *", "5/2 * * * *"]
    for when in [
        *bad,
        "1,,2 * * * *",
        "0 0 * mon *",
        "0 0 * * 8",
        "0 0 30 2 *",
        "0 0 31 4,jun *",
        "L * * * *",
    ]:
        assert s.refusal("define", job="a", when=when, command="x") == "bad-schedule", when


@pytest.mark.case("R1.5", "R1.6", capability="time")
def test_day_fields_month_ends_and_leap_days(s):
    def days(when, count):
        return [slot[:10] for slot in s.preview(when, START, count)]

    assert days("0 0 13 * fri", 3) == ["2030-01-11", "2030-01-13", "2030-01-18"]
    assert days("0 0 */10 * wed", 3) == ["2030-01-09", "2030-01-11", "2030-01-16"]
    assert days("0 0 30 2 mon", 1) == ["2030-02-04"]
    assert days("0 0 L 2 *", 3) == ["2030-02-28", "2031-02-28", "2032-02-29"]
    assert days("0 0 30,L * *", 3) == ["2030-01-30", "2030-01-31", "2030-02-28"]
    assert days("0 0 29 2 *", 2) == ["2032-02-29", "2036-02-29"]


@pytest.mark.case("R1.2", "R1.7", capability="time")
def test_days_and_hours_are_those_of_the_zone(s):
    assert s.preview("0 1 * * mon", START, 1, zone="Asia/Kathmandu") == ["2030-01-13T19:15"]
    assert s.preview("0 10 * * *", "2029-01-07T15:30:00+05:30", 1) == ["2029-01-08T10:00"]
    assert s.preview("0 10 * * *", "2029-01-07T04:59:59-05:00", 1) == ["2029-01-07T10:00"]
    slots = s.preview("0 22 * * *", "2030-03-10T01:00:00Z", 2, zone="America/New_York")
    assert slots == ["2030-03-10T03:00", "2030-03-11T02:00"]


@pytest.mark.case("R1.8", capability="time")
def test_every_hour_jobs_follow_the_wall_clock(s):
    for day in ("2030-03-31", "2030-10-27"):
        slots = s.preview("15,45 * * * *", f"{day}T00:00:00Z", 5, zone=BERLIN)
        assert slots == [f"{day}T{time}" for time in ("00:15", "00:45", "01:15", "01:45", "02:15")]
    assert s.preview("15 * * * *", "2030-10-27T00:50:00Z", 1, zone=BERLIN) == ["2030-10-27T01:15"]


@pytest.mark.case("R1.9", "R1.10", capability="time")
def test_a_repeated_fixed_time_runs_once(s):
    s.clock.set("2030-10-26T12:00:00Z")
    s.define("a", "30 2 * * *", zone=BERLIN)
    for moment in ("00:40", "01:10", "01:40"):
        s.clock.set(f"2030-10-27T{moment}:00Z")
        assert s.runs("a", "due") == ["2030-10-27T00:30:00Z"]
    assert s.preview("30 0-23 * * *", "2030-10-27T01:10:00Z", 1, zone=BERLIN) == ["2030-10-27T02:30"]


@pytest.mark.case("R1.9", "F1", capability="time")
def test_skipped_times_fall_due_at_the_jump(s):
    eve = "2030-03-30T12:00:00Z"
    assert s.preview("30 2 * * *", eve, 2, zone=BERLIN) == ["2030-03-31T01:00", "2030-04-01T00:30"]
    assert s.preview("0,20 2,3 * * *", eve, 3, zone=BERLIN) == [
        "2030-03-31T01:00",
        "2030-03-31T01:20",
        "2030-04-01T00:00",
    ]
    assert s.preview("10 2 * * *", "2030-10-05T00:00:00Z", 1, zone="Australia/Lord_Howe") == [
        "2030-10-05T15:30"
    ]


@pytest.mark.case("R1.10", "R1.12", capability="time")
def test_slots_missed_while_down_become_runs(bench, s):
    s.define("a", "0 9 * * *")
    assert s.runs("a", "due") == []
    s.daemon.kill()
    s.clock.advance(days=3)
    s = Scheduler(bench)
    assert s.runs("a", "due") == [f"2030-01-{day:02}T09:00:00Z" for day in (8, 9, 10)]
    assert s.runs("a", "state") == ["waiting"] * 3


@pytest.mark.case("R1.11", capability="time")
def test_a_new_definition_takes_over_from_that_moment(s):
    s.define("a", "0 * * * *", zone="Asia/Kolkata")
    s.clock.set(jan7("10:30"))
    s.define("a", "*/15 9-11 * * *")
    s.clock.set(jan7("11:00"))
    s.define("a", "*/15 9-11 * * *")
    assert s.runs("a", "due") == [jan7(time) for time in ("09:30", "10:30", "10:45", "11:00")]

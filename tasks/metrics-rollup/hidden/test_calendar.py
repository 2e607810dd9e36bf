import pytest
from support import Gateway, T, unix

BERLIN = "Europe/Berlin"


@pytest.fixture
def site(bench):
    gateway = Gateway(bench)
    gateway.put((0, 1))
    return gateway


@pytest.mark.case("R3.1", "R3.3")
def test_malformed_calendars(site):
    good = {"zone": BERLIN, "unit": "day", "date": "2030-01-01", "count": 1}
    wrong = {
        "zone": ["Europe", ""],
        "date": ["2030-02-30", "20300101"],
        "opens": ["06:10", "24:00"],
        "unit": ["year"],
    }
    for field, values in wrong.items():
        for value in values:
            assert site.error("calendar", **good | {field: value}) == "invalid"
    assert site.error("calendar", series="other", **good) == "no-series"


@pytest.mark.case("R3.2", "R3.3", capability="time")
def test_days_of_23_and_25_hours(site):
    start = unix("2030-03-29T00:00") - T
    site.put(*[(start + hour * 3600, 1) for hour in range(120)])
    assert site.calendar("n", BERLIN, "2030-03-30", 3) == [24, 23, 24]
    assert site.calendar("n", BERLIN, "2030-03-30", 3, opens="06:00") == [23, 24, 24]
    assert site.calendar("start end", BERLIN, "2030-10-27") == [
        (unix("2030-10-26T22:00"), unix("2030-10-27T23:00"))
    ]


@pytest.mark.case("R3.4", capability="time")
def test_a_skipped_opening_time_opens_at_the_jump(site):
    starts = site.calendar("start", BERLIN, "2030-03-31", 2, opens="02:30")
    assert starts == [unix("2030-03-31T01:00"), unix("2030-04-01T00:30")]
    assert site.calendar("start", "America/Santiago", "2019-09-08", opens="00:15") == [
        unix("2019-09-08T04:00")
    ]


@pytest.mark.case("R3.4", capability="time")
def test_a_skipped_day_is_an_empty_window(site):
    jump = unix("2011-12-30T10:00")
    site.put((jump - T, 1))
    days = site.calendar("date start n", "Pacific/Apia", "2011-12-30", 2)
    assert days == [("2011-12-30", jump, 0), ("2011-12-31", jump, 1)]


@pytest.mark.case("R3.5", capability="time")
def test_a_repeated_opening_time_opens_at_the_first(site):
    site.put((unix("2030-10-27T01:10") - T, 1))
    days = site.calendar("end n", BERLIN, "2030-10-26", 2, opens="02:30")
    assert days == [(unix("2030-10-27T00:30"), 0), (unix("2030-10-28T01:30"), 1)]


@pytest.mark.case("R3.6", capability="time")
def test_months_over_a_new_year_and_a_leap_day(site):
    assert site.calendar("date end", "Asia/Kathmandu", "2027-12-31", 3, "month") == [
        ("2027-12-01", unix("2027-12-31T18:15")),
        ("2028-01-01", unix("2028-01-31T18:15")),
        ("2028-02-01", unix("2028-02-29T18:15")),
    ]


@pytest.mark.case("R3.7", "F3", capability="time")
def test_weeks_begin_on_saturday(site):
    assert site.calendar("date", BERLIN, "2030-03-29", 2, "week") == ["2030-03-23", "2030-03-30"]
    week = site.calendar("start end", BERLIN, "2030-03-30", unit="week", opens="06:00")
    assert week == [(unix("2030-03-30T05:00"), unix("2030-04-06T04:00"))]


@pytest.mark.case("R3.8", capability="time")
def test_states_at_the_very_edges(site):
    site.at(900)
    assert site.read("state", count=3) == ["closed", "running", "future"]
    assert site.calendar("state", "America/Lima", "2029-12-31", 2) == ["running", "future"]

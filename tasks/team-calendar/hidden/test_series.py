import pytest
from support import Office, good, refused


def days(office, start, rule):
    id = office.add(f"{start}T12:00", rule)
    return " ".join(entry["slot"][5:10] for entry in office.agenda() if entry["event"] == id)


@pytest.mark.case("R2.1", capability="time")
def test_series_keep_their_wall_time_in_their_own_zone(bench):
    office = Office.founded(bench)
    id = office.add("03-04T09:00", zone="America/New_York")
    assert office.agenda()[0]["slot"] == "2030-03-04T09:00"
    good(office.edit("PATCH", id, {"repeat": "FREQ=WEEKLY;INTERVAL=2;COUNT=3"}))
    assert office.starts() == ["03-04T14:00", "03-18T13:00", "04-01T13:00"]
    good(office.edit("PATCH", id, {"zone": None}))
    assert office.starts() == ["03-04T08:00", "03-18T08:00", "04-01T07:00"]
    good(office.edit("PATCH", id, {"repeat": None}))
    assert office.starts() == ["03-04T08:00"]


@pytest.mark.case("R2.2", "R2.6", capability="time")
def test_missing_days_are_passed_over_and_not_counted(bench):
    office = Office.founded(bench)
    assert days(office, "01-31", "FREQ=MONTHLY;COUNT=4") == "01-31 03-31 05-31 07-31"
    assert days(office, "02-25", "FREQ=DAILY;INTERVAL=3;COUNT=3") == "02-25 02-28 03-03"
    office.add("2096-02-29", "FREQ=YEARLY;COUNT=2", days=1)
    assert office.agenda("2100-01-01T00:00", "2101-01-01T00:00") == []
    assert [entry["slot"] for entry in office.agenda("2104-01-01T00:00", "2105-01-01T00:00")] == [
        "2104-02-29"
    ]


@pytest.mark.case("R2.2", "R2.3")
def test_alternate_weeks_depend_on_where_weeks_begin(bench):
    office = Office.founded(bench)
    rule = "FREQ=WEEKLY;INTERVAL=2;BYDAY=SU,TU;COUNT=4"
    assert days(office, "03-05", rule) == "03-05 03-10 03-19 03-24"
    assert days(office, "03-05", f"{rule};WKST=SU") == "03-05 03-17 03-19 03-31"


@pytest.mark.case("R2.4", "R2.5")
def test_monthly_rules_pick_by_number_weekday_and_position(bench):
    office = Office.founded(bench)
    for start, rule, expected in (
        ("01-31", "BYMONTHDAY=31,-1,15;COUNT=5", "01-31 02-15 02-28 03-15 03-31"),
        ("03-12", "BYDAY=-1FR,2TU,5FR;COUNT=4", "03-12 03-29 04-09 04-26"),
        ("09-13", "BYDAY=FR;BYMONTHDAY=13", "09-13 12-13"),
        ("02-28", "BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1,2;COUNT=4", "02-28 03-04 03-29 04-02"),
        ("03-11", "BYDAY=MO;BYSETPOS=2;INTERVAL=3;COUNT=2", "03-11 06-10"),
    ):
        assert days(office, start, f"FREQ=MONTHLY;{rule}") == expected, rule


@pytest.mark.case("R2.6", capability="time")
def test_until_is_a_local_date_or_an_instant(bench):
    office = Office.founded(bench)
    office.add("06-01T22:00", "FREQ=DAILY;UNTIL=20300602", zone="America/New_York")
    office.add("07-01T07:00", "FREQ=DAILY;UNTIL=20300701T220000Z", zone="Asia/Tokyo")
    office.add("08-01T09:00", "FREQ=DAILY;UNTIL=20300802T065959Z")
    assert office.starts() == ["06-02T02:00", "06-03T02:00", "06-30T22:00", "07-01T22:00", "08-01T07:00"]


@pytest.mark.case("R2.6", "R2.9")
def test_far_windows_long_occurrences_and_barren_rules(bench):
    office = Office.founded(bench)
    office.add("02-01T09:00", "FREQ=MONTHLY;INTERVAL=12;BYMONTHDAY=30")
    office.add("01-01", "FREQ=MONTHLY", days=70)
    slots = [entry["slot"] for entry in office.agenda("2150-03-05T10:00", "2150-03-05T11:00")]
    assert slots == ["2150-01-01", "2150-02-01", "2150-03-01"]


@pytest.mark.case("R2.7", "F2")
def test_a_start_that_the_rule_does_not_pick_is_no_occurrence(bench):
    office = Office.founded(bench)
    assert days(office, "03-06", "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO;COUNT=2") == "03-18 04-01"
    assert days(office, "03-20", "FREQ=MONTHLY;INTERVAL=2;BYMONTHDAY=5;COUNT=2") == "05-05 07-05"


@pytest.mark.case("R2.8", capability="parsing")
def test_rules_are_read_exactly_and_faults_are_named(bench):
    office = Office.founded(bench)
    assert days(office, "03-12", "count=2;;byDay=+2tu;Freq=monthly;wkst=su;") == "03-12 04-09"
    for part, rules in {
        "FREQ": ["COUNT=2", "FREQ=HOURLY", "FREQ=DAILY;freq=DAILY"],
        "COUNT": ["FREQ=DAILY;count=1_0", "FREQ=DAILY;COUNT=٣", "FREQ=DAILY;COUNT", "FREQ=DAILY;COUNT=+2"],
        "INTERVAL": ["FREQ=DAILY;INTERVAL=0", "FREQ=DAILY;INTERVAL=1000"],
        "BYDAY": [
            "FREQ=WEEKLY;BYDAY=2TU",
            "BYDAY=MO;FREQ=DAILY",
            "FREQ=MONTHLY;BYDAY=0MO",
            "FREQ=WEEKLY;BYDAY=MO,",
        ],
        "BYMONTHDAY": ["FREQ=MONTHLY;BYMONTHDAY=1,0", "FREQ=MONTHLY;BYMONTHDAY=-32"],
        "UNTIL": [
            "FREQ=DAILY;UNTIL=20300230",
            "FREQ=DAILY;UNTIL=20300601T090000",
            "UNTIL=20300601;COUNT=2;FREQ=DAILY",
        ],
        "BYHOUR": ["FREQ=DAILY;byhour=9"],
    }.items():
        for rule in rules:
            refused(office.propose("03-12T09:00", rule), 400, "bad_rule", part=part)

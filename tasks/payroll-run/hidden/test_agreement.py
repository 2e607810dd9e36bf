import pytest
from support import ANA, W1, W2, feed, minutes, shift, week


def amounts(*four):
    return {line: {"amount": amount} for line, amount in zip(minutes(), four, strict=True)}


@pytest.mark.case("R2.1", "R2.5", "R1.9", capability="time")
def test_the_break_falls_four_real_hours_in(bench):
    feed(
        bench,
        *ANA,
        shift(1, "09:00-15:00"),
        shift(7, "19:50-02:00"),
        week(W1, minutes=600, lines=minutes(600, night=110)),
        week(W2, minutes=100),
        shift("2029-03-11", "00:00-07:00", "s"),
        week("2029-03-05", lines=minutes(360, night=300)),
        shift("2029-03-11", "01:00-09:00", "s"),
        week("2029-03-05", lines=minutes(390, night=240)),
    )


@pytest.mark.case("R2.2", "R2.6")
def test_a_workday_adds_up_its_shifts_in_the_order_worked(bench):
    feed(
        bench,
        *ANA,
        shift(1, "16:00-22:00", department="late"),
        shift(1, "06:00-14:30", department="early"),
        week(W1, lines=minutes(480, 240, 120), departments={"early": "480.00", "late": "600.00"}),
    )


@pytest.mark.case("R2.2", "R1.9", capability="time")
def test_sundays_workday_runs_on_into_the_next_week(bench):
    feed(
        bench,
        *ANA,
        shift(7, "08:00-14:00"),
        shift(7, "21:00-02:00"),
        shift(8, "09:00-16:00"),
        week(W1, lines=minutes(480, 60, night=120)),
        week(W2, lines=minutes(390, 120, night=120), gross="582.00"),
    )


@pytest.mark.case("R2.3")
def test_daily_overtime_does_not_count_towards_the_forty(bench):
    feed(
        bench,
        *ANA,
        *(shift(day, "08:00-18:30") for day in (1, 2, 3, 4)),
        shift(5, "08:00-13:53"),
        week(W1, lines=minutes(2273, 480)),
        shift(7, "20:00-01:00"),
        week(W1, lines=minutes(2400, 593, night=120)),
        week(W2, lines=minutes(60, night=60)),
    )


@pytest.mark.case("R2.4", "R2.5", capability="time")
def test_a_holiday_runs_from_midnight_and_premiums_do_not_multiply(bench):
    feed(
        bench,
        *ANA,
        shift(2, "21:00-01:00"),
        *["holiday 2029-10-03", "holiday 2029-10-10"] * 2,
        week(W1, lines=amounts("180.00", "0.00", "120.00", "18.00")),
        shift(10, "06:00-20:30"),
        week(W2, gross="1680.00"),
    )


@pytest.mark.case("R2.4", "F2")
def test_holiday_minutes_count_for_the_day_and_not_the_week(bench):
    feed(
        bench,
        *ANA,
        *(f"holiday {monday}" for monday in (W1, W2)),
        *(shift(day, "08:00-16:30") for day in range(1, 7)),
        week(W1, lines=minutes(2400, 0, 480)),
        shift(8, "15:30-01:00"),
        week(W2, lines=minutes(0, 60, 480, 180)),
    )


@pytest.mark.case("R2.7", capability="conservation")
def test_the_lines_add_up_to_the_gross(bench):
    feed(
        bench,
        *ANA,
        "rate ana 2029-01-01 10.01",
        "holiday 2029-10-02",
        shift(1, "08:00-16:50"),
        shift(2, "09:00-09:15"),
        shift(3, "09:00-09:30"),
        week(W1, gross="95.10", lines=amounts("85.09", "5.01", "5.00", "0.00")),
        shift(8, "05:56-06:14"),
        week(W2, gross="3.07", lines=amounts("3.00", "0.00", "0.00", "0.07")),
    )


@pytest.mark.case("R2.8", capability="conservation")
def test_the_departments_add_up_to_the_gross(bench):
    feed(
        bench,
        *ANA,
        "rate ana 2029-01-01 10",
        *(shift(day, "09:00-09:01", department=name) for day, name in enumerate(("b", "a", "Z"), 1)),
        week(W1, gross="0.50", departments={"Z": "0.17", "a": "0.17", "b": "0.16"}),
        f"rate ana {W2} 0.20",
        *(shift(day, "09:00-09:01", department=name) for day, name in enumerate("cab", 8)),
        week(W2, gross="0.01", departments={"a": "0.01"}),
    )

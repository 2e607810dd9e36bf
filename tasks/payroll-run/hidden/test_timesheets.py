import json

import pytest
from support import ANA, W1, W2, feed, shift, week


@pytest.mark.case("R1.1", "R1.2", "R1.4")
def test_a_file_as_a_clerk_writes_it(bench):
    text = "# October\n\n  hire\tana   America/Chicago \n\t#rate ana\nhire ana UTC\nrate ana 2029-01-01 18.5"
    result = bench.run(stdin=text)
    assert [json.loads(line).get("error") for line in result.stdout.splitlines()] == [
        None,
        "already_hired",
        None,
    ]
    assert result.code == 1
    feed(bench, shift(1, "09:00-13:30"), week(W1, gross="83.25"), week(W2, minutes=0, gross="0.00"))


@pytest.mark.case("R1.2", "R1.3", "R1.4", "R1.5", "R1.9")
def test_malformed_words_come_before_unknown_workers(bench):
    malformed = [
        *(
            f"rate nobody 2029-01-01 {amount}"
            for amount in ("0.00", "-1", "1.234", ".5", "1e2", "NaN", "١٢", "1 2")
        ),
        *(f"rate ana {day} 12" for day in ("2029-02-29", "20290101", "1999-01-01")),
        *(f"hire {words}" for words in ("bo", "bo America", "bo Mars/Olympus", "José UTC")),
        "week ana 2029-10-02",
        "shift s ana ward 2029-10-01 2029-10-02",
        "fire ana",
    ]
    unknown = ["rate Ana 2029-01-01 12", f"week bo {W1}", shift(1, "09:00-10:00", who="bo")]
    feed(bench, *ANA, *((line, "malformed") for line in malformed), *((u, "unknown_worker") for u in unknown))


@pytest.mark.case("R1.5", "R1.9", capability="time")
def test_rates_and_weeks_turn_at_the_workers_own_midnight(bench):
    feed(
        bench,
        "hire ana Asia/Kathmandu",
        f"rate ana {W2} 99",
        "rate ana 2029-10-09 600",
        f"rate ana {W1} 60",
        f"rate ana {W2} 120",
        "shift s ana ward 2029-10-07T17:55Z 2029-10-07T13:25-05:00",
        week(W1, minutes=20, gross="22.00"),
        week(W2, minutes=10, gross="22.00"),
        ("shift t ana ward 2029-09-30T18:14Z 2029-09-30T18:20Z", "no_rate"),
        "shift t ana ward 2029-09-30T18:15Z 2029-09-30T18:20Z",
    )


@pytest.mark.case("R1.6", "R1.7", capability="time")
def test_the_nights_when_the_clocks_change_are_paid_as_worked(bench):
    feed(
        bench,
        *ANA,
        shift("2029-03-11", "00:00-04:00"),
        week("2029-03-05", minutes=180),
        ("shift s ana ward 2029-03-11T02:30 2029-03-11T01:00", "bad_time"),
        (shift("2029-11-03", "12:00-12:00"), "bad_length"),
        shift("2029-11-04", "00:00-04:00"),
        week("2029-10-29", minutes=300),
        "shift s ana ward 2028-11-05T01:50-05:00 2028-11-05T01:10-06:00",
        week("2028-10-30", minutes=20),
    )


@pytest.mark.case("R1.6", "F1", capability="time")
def test_a_repeated_hour_is_read_in_the_workers_favour(bench):
    feed(
        bench,
        *ANA,
        "shift s ana ward 2029-11-04T01:40 2029-11-04T01:10",
        week("2029-10-29", minutes=30),
        "shift s ana ward 2029-11-04T01:10 2029-11-04T01:40",
        week("2029-10-29", minutes=90),
    )


@pytest.mark.case("R1.7", "R1.8")
def test_a_correction_replaces_a_shift_only_if_it_is_accepted(bench):
    feed(
        bench,
        *ANA,
        "hire bo UTC",
        shift(1, "09:00-11:00", "s"),
        shift(1, "12:00-13:00", "t"),
        shift(1, "10:00-12:00", "s"),
        (shift(1, "08:00-14:00", "s"), "overlap"),
        (shift(1, "10:00-11:00", "s", "bo"), "no_rate"),
        ("shift s bo ward 2029-10-01T10:00 2029-10-01T10:00", "bad_length"),
        week(W1, minutes=180),
        "rate bo 2029-01-01 6",
        shift(1, "17:00-18:00", "s", "bo"),
        "void t",
        ("void t", "unknown_shift"),
        shift(1, "10:00-10:05", "t"),
        week(W1, minutes=5),
        week(W1, "bo", gross="6.00"),
    )


@pytest.mark.case("R1.10", "R1.3", capability="conservation")
def test_a_week_is_rounded_once_and_exactly(bench):
    feed(
        bench,
        *ANA,
        "rate ana 2029-01-01 10.01",
        *(shift(day, "09:00-09:10") for day in (1, 2, 3)),
        week(W1, gross="5.01"),
        f"rate ana {W2} 2.01",
        shift(8, "09:00-09:30"),
        week(W2, gross="1.01"),
    )

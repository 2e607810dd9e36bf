import pytest
from support import ANA, W1, W2, W3, W4, feed, run, shift


@pytest.mark.case("R4.1", capability="time")
def test_pay_day_steps_back_over_holidays_and_the_weekend(bench):
    feed(
        bench,
        *ANA,
        "holiday 2029-10-11",
        run(W1, paid_on="2029-10-12"),
        *(f"holiday 2029-10-{day}" for day in (18, 19, 22, 23, 24, 25, 26)),
        run(W2, paid_on="2029-10-17"),
        run(W3, paid_on="2029-10-17"),
        *(f"holiday 2029-{day}" for day in ("10-29", "10-30", "10-31", "11-01", "11-02")),
        run(W4, paid_on="2029-10-17"),
    )


@pytest.mark.case("R4.2", "R4.1", "R4.7", capability="time")
def test_the_pay_date_decides_the_year(bench):
    feed(
        bench,
        *ANA,
        "levy 2026 10 50",
        "levy 2027 20 5000",
        "holiday 2027-01-01",
        shift("2026-12-21", "09:00-10:00"),
        run("2026-12-21", paid_on="2026-12-31", levy="5.00"),
        shift("2026-12-22", "09:00-09:40"),
        shift("2026-12-28", "09:00-10:00"),
        run("2026-12-28", paid_on="2027-01-08", levy="20.00", net="80.00"),
        ("year ana 2026", {"pay": "60.00", "levy": "5.00", "net": "55.00"}),
        ("year ana 2027", {"pay": "100.00"}),
        ("year ana 2028", {"pay": "0.00"}),
    )


@pytest.mark.case("R4.3", capability="conservation")
def test_the_levys_rounding_never_builds_up_and_stops_at_the_ceiling(bench):
    feed(
        bench,
        *ANA,
        "levy 2029 6.25 7",
        *(shift(day, "09:00-09:02") for day in (1, 8, 15, 22)),
        *(
            run(monday, levy=levy)
            for monday, levy in ((W1, "0.13"), (W2, "0.12"), (W3, "0.13"), (W4, "0.06"))
        ),
    )


@pytest.mark.case("R4.4", "R4.2", capability="conservation")
def test_a_changed_levy_catches_up_without_taking_more_than_the_pay(bench):
    feed(
        bench,
        *ANA,
        shift(1, "09:00-12:20"),
        run(W1, levy="0.00", net="200.00"),
        ("levy 2029 100.01 900", "malformed"),
        "levy 2029 10 900",
        shift(8, "09:00-09:10"),
        run(W2, levy="10.00", net="0.00"),
        shift(15, "09:00-10:30"),
        run(W3, levy="20.00"),
        "levy 2029 4 900",
        run(W4, pay="0.00", levy="-18.00", net="18.00", transfers={"main": "18.00"}),
    )


@pytest.mark.case("R4.5", "R4.6", "F4", capability="conservation")
def test_the_odd_cents_go_to_the_main_account(bench):
    flawed = ("", "a", "a:1 a:2", "a:1001", "a:1.5", "a:1 b:1 c:1 d:1 e:1 f:1")
    feed(
        bench,
        *ANA,
        "accounts ana old:1",
        "accounts ana z:1 a:3 b:3",
        *((f"accounts ana {accounts}", "malformed") for accounts in flawed),
        shift(1, "09:00-09:01"),
        run(W1, transfers={"z": "0.16", "a": "0.42", "b": "0.42"}),
        run(W2, transfers={"z": "0.00", "a": "0.00", "b": "0.00"}),
    )

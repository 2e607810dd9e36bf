# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
import pytest
from support import grant, landing, open_books, refusal, transfer


@pytest.mark.case("R2.2", "R2.3", "R2.4", "R2.5", "R2.6", "R2.8", "F2", "F3", capability="conservation")
def test_turns_take_the_surplus_and_leave_a_debt(bench):
    office = open_books(bench, length=10, carry=25)
    office.file(grant("ann", 0, 55), grant("ann", 9, 52), grant("ann", 10, 3), transfer("ann", "bo", 9, 20))
    hours = (9, 10, 20, 999_999)
    assert [office.kept_and_lapsed("ann", hour) for hour in hours] == [(87, 0), (29, 61), (0, 90), (0, 90)]
    assert office.kept_and_lapsed("bo", 10) == (0, 20)
    office.file(landing("ann", 4, 100), grant("cy", 0, 40))
    assert [office.kept_and_lapsed("cy", hour) for hour in (19, 20)] == [(10, 30), (0, 40)]
    assert [office.kept_and_lapsed("ann", hour) for hour in hours] == [(-13, 0), (-10, 0), (-10, 0), (-10, 0)]


@pytest.mark.case("R2.7", "R2.12", capability="conservation")
def test_what_would_lapse_can_be_sold_by_a_later_debtor(bench):
    office = open_books(bench, length=10, carry=20)
    office.file(grant("ann", 0, 100), landing("ann", 15, 500))
    assert (office.room("ann", 5), office.room("ann", 10)) == (80, 0)
    assert office.short(transfer("ann", "bo", 5, 81)) == ("ann", "cod", 15)
    office.file(transfer("ann", "bo", 5, 80))
    assert (office.balance("ann", 15), office.room("ann", 5)) == (-480, 0)
    office.file(grant("cy", 0, 100), landing("cy", 25, 500))
    assert office.room("cy", 5) == 100


@pytest.mark.case("R2.4", "R2.7", "R2.12", capability="conservation")
def test_an_empty_season_cuts_a_sale_off_from_later_debts(bench):
    office = open_books(bench, length=1, carry=100)
    office.file(grant("ann", 7, 30), landing("ann", 9, 5), grant("bo", 7, 30), landing("bo", 8, 5))
    assert (office.room("ann", 7), office.room("ann", 8), office.room("bo", 7)) == (30, 30, 25)
    office.file(grant("cy", 500, 9), landing("cy", 400, 4))
    assert office.short(transfer("di", "cy", 100, 1), transfer("cy", "di", 100, 2)) == ("cy", "cod", 100)
    office.file(transfer("ann", "cy", 8, 30))
    assert office.kept_and_lapsed("cy", 999_999) == (0, 35)


@pytest.mark.case("R2.10", "R2.11", "R2.12", capability="domain")
def test_the_last_season_is_cut_short_by_the_calendar(bench):
    office = open_books(bench, length=600_000, carry=50)
    office.file(grant("ann", 0, 80), grant("ann", 999_999, 20), transfer("ann", "bo", 600_000, 7))
    office.file(landing("ann", 700_000, 3), *(grant("di", 0, 10**9) for _ in range(3)))
    expected = {
        "opening": 40,
        "granted": 20,
        "traded": -7,
        "landed": 3,
        "closing": 50,
        "cap": 10,
        "lapsing": 40,
    }
    assert office.statement("ann", 1) == expected
    assert office.statement("cy", 1) == dict.fromkeys(expected, 0)
    assert refusal(office.get("/statement", holder="ann", stock="cod", season=2)) == "invalid"
    assert (office.room("ann", 999_999), office.room("di", 0)) == (50, 10**9)

# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
from functools import partial

import pytest
from mishaps import whole_or_nothing
from support import (
    Office,
    accepted,
    deal,
    grant,
    landing,
    open_books,
    refusal,
    rules_body,
    terms,
    transfer,
    void,
)


@pytest.mark.case("R8.1", "R8.2", "R8.3", "R8.4", capability="migration")
def test_each_rule_lasts_until_the_next(bench):
    office = open_books(bench, length=10, carry=10)
    for hour in range(0, 40, 10):
        office.file(grant("ann", hour, 105), transfer("ann", "bo", hour, 50))
    office.file(landing("ann", 41, 10))
    office.set_rules((1, 30, "held"), (3, 0, "granted"))
    office.post("/register", stocks=[{"id": "cod", "length": 10, "carry": 10}])
    for rules in (
        [(2, 5, "held"), (2, 6, "held")],
        [(100_000, 5, "held")],
        [(1, 101, "held")],
        [(1, 5, None)],
    ):
        assert refusal(office.send("/stocks/cod/rules", rules_body(*rules), "PUT")) == "invalid"
    assert refusal(office.send("/stocks/hake/rules", rules_body(), "PUT")) == "unknown"
    assert [office.statement("ann", season)["cap"] for season in range(4)] == [10, 16, 16, 0]
    assert [office.statement("bo", season)["cap"] for season in range(4)] == [0, 15, 15, 0]
    assert office.balance("ann", 41) == -10
    office.set_rules()
    assert (office.balance("ann", 41), office.kept_and_lapsed("bo", 41)) == (0, (0, 200))


@pytest.mark.case("R8.3", "R8.6", "R8.8", capability="conservation")
def test_selling_kilos_that_would_lapse_now_lowers_the_cap(bench):
    office = open_books(bench, length=10, carry=30)
    office.file(grant("ann", 0, 1000), landing("ann", 15, 200))
    assert office.room("ann", 5) == 800
    office.set_rules((0, 30, "held"))
    assert office.room("ann", 5) == 333
    assert office.short(transfer("ann", "bo", 5, 334)) == ("ann", "cod", 15)
    office.file(transfer("ann", "bo", 5, 333, id="T"), landing("bo", 19, 1))
    assert office.short(void("T")) == ("bo", "cod", 19)


@pytest.mark.case("R8.3", "R8.8", "R1.11", capability="conservation")
def test_a_debtor_may_sell_as_far_as_the_rounding_of_the_cap_hides_it(bench):
    office = open_books(bench, length=10, carry=100)
    office.set_rules((1, 10, "held"))
    office.file(grant("ann", 10, 107), landing("ann", 25, 500))
    office.file(grant("bo", 0, 60), grant("bo", 10, 9), landing("bo", 25, 500))
    assert (office.room("ann", 12), office.room("bo", 12)) == (7, 69)
    office.file(transfer("bo", "cy", 12, 69))
    assert (office.statement("bo", 1)["cap"], office.balance("bo", 25)) == (0, -500)


@pytest.mark.case("R8.7", "R8.8", capability="conservation")
def test_giving_a_lease_back_lowers_the_cap_of_that_season(bench):
    office = open_books(bench, length=10)
    office.set_rules((0, 50, "held"))
    office.file(grant("ann", 0, 1000), grant("bo", 10, 100), landing("bo", 20, 30))
    assert (office.room("ann", 5, to="bo", until=9), office.room("ann", 5, to="bo", until=15)) == (1000, 40)
    assert office.short(transfer("ann", "bo", 5, 41, until=15)) == ("bo", "cod", 20)
    office.file(transfer("ann", "bo", 5, 40, until=15))
    assert [office.statement(holder, season)["cap"] for holder in ("ann", "bo") for season in (0, 1)] == [
        480,
        20,
        20,
        30,
    ]


@pytest.mark.case("R8.9", capability="conservation")
def test_a_deal_that_falls_takes_its_part_of_the_cap_along(bench):
    office = open_books(bench, length=10)
    office.set_rules((0, 50, "held"))
    office.file(grant("bo", 0, 100), grant("cy", 0, 60), landing("bo", 12, 50))
    office.lodge(deal("sale", terms("bo", "di", 1, 20)), deal("buy", terms("ann", "bo", 9, 20)))
    assert office.settle() == []
    office.lodge(deal("fund", terms("cy", "ann", 2, 20)), deal("greedy", terms("bo", "di", 1, 1)))
    assert office.settle() == ["sale", "buy", "fund"]


@pytest.mark.case("R8.5", "R8.4", capability="migration")
def test_a_killed_change_of_rules_reaches_all_accounts_or_none(bench):
    office = open_books(bench, wired=True, length=10, carry=10)
    office.file(grant("ann", 0, 300), transfer("ann", "bo", 1, 100), grant("cy", 0, 50))
    body = rules_body((0, 40, "held"))
    whole_or_nothing(office, partial(office.balances, 10), [80, 40, 20, 0], "/stocks/cod/rules", body, "PUT")


@pytest.mark.case("R8.5", "R9.13", "R3.9", capability="contention")
def test_a_copy_judges_by_rules_and_pools_that_another_has_just_set(bench):
    one, other = open_books(bench, length=10, carry=10), Office(bench)
    other.file(grant("ann", 0, 100))
    assert other.room("ann", 10) == 10
    one.set_rules((0, 50, "held"))
    other.file(grant("ann", 1, 100))
    assert (other.room("ann", 10), one.balance("ann", 10)) == (100, 100)
    one.set_pools("ann", (1, "di"))
    other.file(landing("ann", 10, 7))
    assert one.balances(10) == other.balances(10) == [50, 0, 0, 43]


@pytest.mark.case("R3.6", "R8.1", "R9.1", capability="idempotency")
def test_a_late_repeat_does_not_bring_old_rules_or_pools_back(bench):
    office = open_books(bench, length=10)
    office.file(grant("ann", 0, 100))
    requests = [
        ("r", "/stocks/cod/rules", rules_body((0, 90, "granted")), "PUT"),
        ("p", "/holders/ann/pools", {"periods": [{"hour": 0, "pool": "bo"}]}, "PUT"),
    ]
    for request in requests:
        accepted(office.keyed(*request))
    office.set_rules((0, 20, "granted"))
    office.set_pools("ann", (0, "cy"))
    for request in requests:
        accepted(office.keyed(*request))
    assert refusal(office.keyed("r", "/stocks/ling/rules", *requests[0][2:])) == "conflict"
    assert office.balances(10) == [0, 0, 20, 0]

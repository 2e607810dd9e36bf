from functools import partial

import pytest
from support import ANNA, BORIS, CLEO, open_street, refused, shows, start_copy

from testkit import race


def replace(office, lost, into):
    return office.post(f"/cards/{lost}/replace", into=into)


@pytest.mark.case("R5.1", "R5.2")
def test_a_retired_code_is_dead_except_to_repeats(bench):
    office = open_street(bench)
    hold = office.hold(100, once="before")
    refused(replace(office, ANNA, "anna-0001"), 400, "invalid")
    shows(replace(office, ANNA, "boris-002"), 200, code=BORIS, available=900, held=100)
    for answer in (
        office.get(f"/cards/{ANNA}"),
        office.post(f"/cards/{ANNA}/loads", amount=1),
        office.post(f"/cards/{ANNA}/promotions", amount=1, days=1),
        office.try_hold(1, BORIS, ANNA),
        replace(office, ANNA, CLEO),
        replace(office, BORIS, ANNA),
    ):
        refused(answer, 410, "retired")
    refused(office.post("/cards", code=ANNA, amount=1), 409, "code_taken")
    refused(office.get(f"/cards/{CLEO}"), 404, "not_found")
    assert office.hold(100, once="before") == hold


@pytest.mark.case("R5.1", "R5.3", "R5.4", capability="conservation")
def test_money_finds_its_way_through_two_replacements(bench):
    office = open_street(bench)
    office.promote(ANNA, 100, days=10)
    capture = office.buy(200)
    office.hold(300)
    office.hold(50, once="undo")
    office.issue(CLEO, 7)
    before = office.books()
    shows(replace(office, ANNA, BORIS), 200)
    shows(replace(office, BORIS, CLEO), 200, available=557, held=350)
    office.books(**before)
    office.refund(capture, 200)
    office.post("/reversals", key="undo")
    bench.clock.advance(days=7)
    office.card(CLEO, cash=1007, promo=100, held=0)
    bench.clock.advance(days=3)
    office.books(lapsed=100, available=1007)


@pytest.mark.case("R5.3", "R5.4", "R3.8", capability="conservation")
def test_old_parts_stay_apart_and_new_cash_is_one_part(bench):
    office = open_street(bench, 10)
    office.issue(BORIS, 10)
    office.issue(CLEO, 15)
    old = office.buy(35, ANNA, BORIS, CLEO)
    shows(replace(office, ANNA, BORIS), 200)
    office.refund(old, 1)
    office.card(CLEO, cash=1)
    office.refund(old, 34)
    office.refund(office.buy(35, BORIS, CLEO), 1)
    office.card(BORIS, cash=1)


@pytest.mark.case("R5.5", capability="contention")
def test_opposite_replacements_racing_a_refund_strand_nothing(bench):
    one, two = open_street(bench), start_copy(bench)
    for attempt in range(5):
        left, right = f"LEFT000{attempt}", f"RIGHT00{attempt}"
        one.issue(left, 100)
        two.issue(right, 50)
        capture = one.buy(120, left, right)
        there, back, _ = race(
            partial(replace, one, left, right),
            partial(replace, two, right, left),
            partial(two.refund, capture, 120),
        )
        assert sorted([there.status, back.status]) == [200, 410]
        one.card(right if there.status == 200 else left, available=150)

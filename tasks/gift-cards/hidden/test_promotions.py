import pytest
from support import ANNA, BORIS, CLEO, open_street, refused, shows


@pytest.mark.case("R3.1", "R3.2", "R3.3")
def test_a_promotion_lapses_on_the_second(bench):
    office = open_street(bench)
    for days in (0, 3651, 1.5, True):
        refused(office.post(f"/cards/{ANNA}/promotions", amount=5, days=days), 400, "invalid")
    shows(office.post(f"/cards/{ANNA}/promotions", amount=200, days=2), 201, available=1200, promo=200)
    bench.clock.advance(days=2, seconds=-1)
    office.books(issued=1200, lapsed=0)
    bench.clock.advance(seconds=1)
    refused(office.try_hold(1001), 409, "insufficient")
    office.card(available=1000, cash=1000, promo=0)
    office.books(issued=1200, lapsed=200)


@pytest.mark.case("R3.4", "R3.7", capability="conservation")
def test_held_promotion_money_lapses_only_when_let_go(bench):
    office = open_street(bench)
    office.promote(ANNA, 300, days=1)
    hold = office.hold(400)
    bench.clock.advance(days=2)
    office.books(lapsed=0, held=400)
    office.capture(hold, 120, final=True)
    office.books(lapsed=180, spent=120, available=1000)


@pytest.mark.case("R3.4", "R3.7", "R1.10", capability="conservation")
def test_a_forgotten_hold_returns_each_part_with_its_old_expiry(bench):
    office = open_street(bench)
    office.promote(ANNA, 100, days=9)
    office.promote(ANNA, 30, days=3)
    office.hold(500)
    bench.clock.advance(days=8)
    office.card(cash=1000, promo=100, held=0)
    bench.clock.advance(days=1)
    office.books(lapsed=130, available=1000)


@pytest.mark.case("R3.5")
def test_a_hold_on_several_cards_is_all_or_nothing(bench):
    office = open_street(bench)
    office.issue(BORIS, 50)
    refused(office.try_hold(1051, ANNA, BORIS), 409, "insufficient")
    refused(office.try_hold(5, ANNA, CLEO), 404, "not_found")
    refused(office.try_hold(5, ANNA, "anna-0001"), 400, "invalid")
    six = [f"SPARE00{n}" for n in range(6)]
    for code in six:
        office.issue(code, 1)
    for cards in ({"cards": []}, {"cards": six}, {"cards": ANNA}, {"cards": [ANNA], "card": BORIS}):
        refused(office.post("/holds", shop="bakery", amount=5, **cards), 400, "invalid")
    office.books(held=0)
    office.hold(5, *six[:5])


@pytest.mark.case("R3.6", "R3.7")
def test_promotions_are_drawn_across_cards_before_any_cash(bench):
    office = open_street(bench)
    office.issue(BORIS, 50)
    for code, days in ((BORIS, 9), (ANNA, 5), (BORIS, 5)):
        office.promote(code, 100, days)
    office.hold(150, BORIS, ANNA)
    office.card(ANNA, promo=0, held=100)
    office.card(BORIS, promo=150, held=50)
    hold = office.hold(230, BORIS, ANNA)
    office.card(ANNA, cash=970)
    office.capture(hold, 100)
    office.capture(hold, 70, final=True)
    office.card(BORIS, cash=30, promo=0)
    office.card(ANNA, cash=1000)


@pytest.mark.case("R3.8", capability="conservation")
def test_many_small_refunds_return_every_cent_to_its_source(bench):
    office = open_street(bench, 5)
    office.issue(BORIS, 3)
    office.issue(CLEO, 3)
    capture = office.buy(11, BORIS, ANNA, CLEO)
    steps = [(1, 0, 1, 0), (1, 0, 2, 0), (1, 1, 2, 0), (2, 1, 3, 1), (4, 3, 4, 2), (2, 3, 5, 3)]
    for amount, *expected in steps:
        office.refund(capture, amount)
        assert [office.card(code)["cash"] for code in (BORIS, ANNA, CLEO)] == expected


@pytest.mark.case("R3.7", "R3.8", capability="conservation")
def test_each_capture_is_refunded_over_its_own_parts(bench):
    office = open_street(bench)
    office.promote(ANNA, 250, days=3)
    hold = office.hold(450)
    office.capture(hold, 150)
    mixed = office.capture(hold, 300, once="mixed")
    office.refund(mixed, 100)
    office.card(promo=33, cash=867)
    shows(office.post("/reversals", key="mixed"), 200)
    office.card(promo=100, cash=1000)
    bench.clock.advance(days=3)
    office.books(lapsed=100, spent=150)


@pytest.mark.case("R3.9", "F3", capability="conservation")
def test_a_refund_to_an_expired_promotion_gets_a_fortnight(bench):
    office = open_street(bench)
    office.promote(ANNA, 300, days=1)
    capture = office.buy(200)
    bench.clock.advance(days=5)
    office.refund(capture, 80)
    office.books(issued=1300, lapsed=100)
    bench.clock.advance(days=14, seconds=-1)
    office.card(promo=80, cash=1000)
    office.refund(capture, 20)
    bench.clock.advance(seconds=1)
    office.card(promo=20)
    office.books(issued=1300, lapsed=180)

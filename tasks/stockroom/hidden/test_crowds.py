from functools import partial

import pytest
from support import Counter, accepted, complaint, line, some

from testkit import race


def outcomes(responses):
    return sorted("ok" if response.status == 200 else complaint(response) for response in responses)


@pytest.mark.case("R2.8", "R2.3", capability="contention")
def test_a_rush_on_fresh_copies_never_oversells(bench):
    copies = race(*[Counter(bench).with_items for _ in range(3)])
    copies[0].deliver(line("A", 11), line("C", 50, sku="COPPA"))
    baskets = [{"BRIE": 2, "COPPA": 1}, {"COPPA": 1, "BRIE": 2}] * 2
    answers = race(*[partial(copy.send, "/orders", {"lines": lines}) for copy in copies for lines in baskets])
    assert outcomes(answers) == ["ok"] * 5 + ["short"] * 7
    assert len({answer.json()["id"] for answer in answers if answer.status == 200}) == 5
    assert copies[1].stock("reserved") + copies[2].stock("reserved", sku="COPPA") == [10, 5]


@pytest.mark.case("R2.8", capability="contention")
def test_two_orders_for_the_last_units_overlap(shop, overlap):
    for _ in range(4):
        shop.deliver(line("A", 2))
        wish = ("/orders", {"lines": {"BRIE": 2}})
        assert outcomes(overlap(wish, wish)) == ["ok", "short"]
        shop.deliver(line("C", 1, sku="COPPA"))
        waste = ("/write-offs", some("C", 1, "COPPA"))
        assert outcomes(overlap(waste, waste)) == ["ok", "too_many"]


@pytest.mark.case("R2.8", "R2.7", capability="contention")
def test_shipping_and_cancelling_overlap(shop, overlap):
    shop.deliver(line("A", 4, 400))
    order = shop.order(3)
    shipping, cancelling = overlap([f"{order}/ship"], [f"{order}/cancel"])
    assert outcomes([shipping, cancelling]) == ["ok", "wrong_state"]
    assert shop.books("units") == ([4, 1, 3, 0] if shipping.status == 200 else [4, 4, 0, 0])


@pytest.mark.case("R2.9", "R2.8", capability="contention")
def test_readers_never_see_half_a_change(bench, shop):
    reader = Counter(bench)
    reader.get("/items/BRIE")

    def trade():
        for _ in range(10):
            shop.deliver(line("A", 1, 10), line("B", 1, 10))
            shop.post(shop.order(2) + "/ship")

    def watch():
        for _ in range(20):
            received, *places = reader.books("value")
            assert received == sum(places) and not any(pence % 20 for pence in places)

    race(trade, watch)


@pytest.mark.case("R2.8", "R4.7", "R4.8", capability="contention")
def test_two_results_overlap(shop, overlap):
    shop.deliver(line("A", 10))
    older, newer = shop.count("A"), shop.count("A")
    answers = overlap((newer, {"counted": 7}), (older, {"counted": 8}))
    assert outcomes(answers) in (["ok", "ok"], ["ok", "superseded"])
    assert shop.books("units") == [10, 7, 0, 3]


@pytest.mark.case("R2.8", "R5.3", capability="contention")
def test_the_same_units_cannot_come_back_twice(shop, overlap):
    shop.deliver(line("A", 3, 300))
    order = shop.order(3)
    shop.post(f"{order}/ship")
    back = (f"{order}/returns", some("A", 2))
    assert outcomes(overlap(back, back)) == ["ok", "too_many"]
    assert shop.books("value") == [300, 200, 100, 0]


@pytest.mark.case("R3.5", capability="idempotency")
def test_repeats_in_flight_share_one_answer(shop, overlap):
    pallet = ("/deliveries", {"lines": [line("A", 5)]}, "s1/1")
    first, second = overlap(pallet, pallet)
    assert accepted(first) == accepted(second)
    answers = race(*[partial(shop.post, "/orders", {"lines": {"BRIE": 5}}, "s1/2")] * 6)
    assert answers == answers[:1] * 6
    assert shop.stock("on_hand", "reserved") == [5, 5]

import pytest
from support import held, line, some


def result(shop, count, counted):
    answer = shop.post(count, {"counted": counted})
    return answer["on_hand"], answer["change"]


def standing(shop, *orders):
    return [(held(order), order["missing"]) for order in map(shop.get, orders)]


@pytest.mark.case("R4.1", "R4.2", "R4.4")
def test_a_short_dated_pallet_frees_long_dated_stock(shop):
    shop.deliver(line("LONG", 5, 500, "2030-06-01"))
    cafe = shop.order(4)
    fussy = {"lines": {"BRIE": 4}, "good_until": "2030-05-01"}
    assert shop.refused("/orders", fussy) == "short"
    shop.deliver(line("SOON", 3, 30, "2030-01-10"))
    assert held(shop.post("/orders", fussy)) == {"LONG": 4}
    shipped = shop.post(f"{cafe}/ship")
    assert (held(shipped), shipped["cost"]) == ({"SOON": 3, "LONG": 1}, 130)


@pytest.mark.case("R4.1", "R4.2", "R4.3")
def test_the_newest_order_goes_short_and_is_made_good_first(shop):
    shop.deliver(line("A", 3, expires="2030-01-20"), line("B", 3))
    old, new = shop.order(3), shop.order(3)
    shop.post("/write-offs", some("A", 2))
    assert standing(shop, old, new) == [({"A": 1, "B": 2}, {}), ({"B": 1}, {"BRIE": 2})]
    shop.deliver(line("B", 1))
    assert shop.send("/orders", {"lines": {"BRIE": 1}}).json()["missing"] == {"BRIE": 1}
    shop.post(f"{old}/cancel")
    assert standing(shop, old, new) == [({}, {}), ({"A": 1, "B": 2}, {})]


@pytest.mark.case("R4.1", "R4.3", "R1.7")
def test_midnight_deals_again(bench, shop):
    shop.deliver(line("A", 2, expires="2030-01-07"), line("B", 3))
    old, new = shop.order(2), shop.order(2, good_until="2030-01-15")
    bench.clock.advance(days=1)
    assert standing(shop, new, old) == [({"B": 1}, {"BRIE": 1}), ({"B": 2}, {})]
    assert shop.stock("on_hand", "reserved", "available") == [5, 3, 0]


@pytest.mark.case("R4.4", "F3")
def test_a_short_order_ships_only_on_request(shop):
    shop.deliver(line("A", 4, 40))
    order = shop.order(4)
    shop.post("/write-offs", some("A", 1))
    assert shop.refused(f"{order}/ship") == "short"
    assert shop.post(f"{order}/ship", {"partial": True})["state"] == "shipped"
    shop.deliver(line("A", 4))
    assert (standing(shop, order), shop.stock("available")) == ([({"A": 3}, {})], [4])


@pytest.mark.case("R4.5", "R4.6", "R4.9", capability="conservation")
def test_a_count_allows_for_what_happened_since_it_opened(shop):
    shop.deliver(line("A", 10, 1000))
    order, count = shop.order(4), shop.count("A")
    shop.post(f"{order}/ship")
    shop.deliver(line("A", 5, 0))
    shop.post("/write-offs", some("A", 1))
    shop.order(2)
    assert result(shop, count, 7) == (7, -3)
    assert (shop.books("units"), shop.books("value")) == ([15, 7, 4, 4], [1000, 383, 400, 217])


@pytest.mark.case("R4.6", "R4.9", capability="conservation")
def test_a_count_never_takes_a_lot_below_nothing(shop):
    shop.deliver(line("A", 10, 99))
    first, second = shop.count("A"), shop.count("A")
    shop.post(shop.order(6) + "/ship")
    assert result(shop, first, 0) == (0, -4)
    assert shop.books("value") == [99, 0, 59, 40]
    assert result(shop, second, 6) == (0, 0)


@pytest.mark.case("R4.7", capability="conservation")
def test_two_counts_of_one_loss_book_it_once(shop):
    shop.deliver(line("A", 10))
    first = shop.count("A")
    shop.post("/write-offs", some("A", 1))
    second = shop.count("A")
    assert result(shop, first, 8) == (7, -2)
    third = shop.count("A")
    assert result(shop, second, 7) == (7, 0)
    assert result(shop, third, 6) == (6, -1)


@pytest.mark.case("R4.8", "R4.5")
def test_an_older_count_cannot_overrule_a_newer_one(shop):
    shop.deliver(line("A", 10), line("B", 10))
    other, older, newer = shop.count("B"), shop.count("A"), shop.count("A")
    assert shop.refused(newer, {"counted": -1}) == "invalid"
    assert result(shop, newer, 10) == (10, 0)
    assert shop.refused(older, {"counted": 3}) == "superseded"
    assert shop.refused(newer, {"counted": 10}) == "wrong_state"
    assert result(shop, other, 9) == (9, -1)
    assert shop.refused("/counts", {"sku": "COPPA", "lot": "A"}) == "unknown"


@pytest.mark.case("R4.9", "F4", capability="conservation")
def test_units_that_turn_up_come_out_of_the_lost_first(shop):
    shop.deliver(line("A", 10, 1005), line("B", 1, 7))
    shop.post("/write-offs", some("A", 3))
    shop.post("/write-offs", some("B", 1))
    result(shop, shop.count("A"), 8)
    assert shop.books("value") == [1012, 804, 0, 208]
    result(shop, shop.count("A"), 12)
    assert (shop.books("units"), shop.books("value")) == ([11, 12, 0, 1], [1012, 1005, 0, 7])
    assert shop.get("/items/BRIE/books")["units"]["found"] == 2

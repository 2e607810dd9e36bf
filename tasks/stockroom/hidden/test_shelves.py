import pytest
from support import Counter, accepted, complaint, held, line, some


@pytest.mark.case("R1.1", "R1.2", "R1.4")
def test_a_bad_line_spoils_its_whole_delivery(shop):
    faults = [{"quantity": q} for q in (0, 2.5, "2", True, 10**6 + 1)]
    faults += [{"cost": -1}, {"lot": "l7"}, {"expires": "2030-02-30"}, {"expires": "20300201"}]
    for fault in faults:
        assert shop.refused("/deliveries", {"lines": [line("A", 1), line("B", 1) | fault]}) == "invalid", (
            fault
        )
    for body in ("{", "[]", {}, {"lines": []}, {"lines": [3]}):
        assert shop.refused("/deliveries", body) == "invalid"
    assert shop.refused("/deliveries", {"lines": [line("A", 1), line("A", 1, sku="EDAM")]}) == "unknown"
    assert shop.refused("/write-offs", some("A", 1)) == "unknown"
    assert complaint(shop.copy.request("GET", "/items/EDAM/books")) == "unknown"
    assert shop.stock("on_hand", "lots") == [0, {}]


@pytest.mark.case("R1.3", "R1.6", "R1.11")
def test_renaming_and_restarting_keep_the_stock(bench, shop):
    shop.deliver(line("A", 3, 90))
    accepted(shop.copy.request("PUT", "/items/BRIE", {"name": "Brie de Meaux", "per_case": 6}))
    shop.copy.kill()
    name, per_case, lots = Counter(bench).stock("name", "per_case", "lots")
    assert (name, per_case) == ("Brie de Meaux", 6)
    assert lots["A"].items() >= {"expires": "2030-02-01", "on_hand": 3, "value": 90}.items()


@pytest.mark.case("R1.5", "R1.6")
def test_a_lot_has_one_date_for_good(shop):
    shop.deliver(line("A", 1), line("A", 2), line("A", 1, expires="2031-01-01", sku="COPPA"))
    shop.post("/write-offs", some("A", 3))
    for lines in ([line("A", 1, expires="2030-02-02")], [line("B", 1), line("B", 1, expires="2030-02-02")]):
        assert shop.refused("/deliveries", {"lines": lines}) == "lot_mismatch"
    assert {code: lot["on_hand"] for code, lot in shop.stock("lots")[0].items()} == {"A": 0}


@pytest.mark.case("R1.7", "R2.2")
def test_a_lot_is_good_to_the_end_of_its_day(bench, shop):
    shop.deliver(line("OLD", 1, expires="2030-01-06"), line("A", 2, expires="2030-01-07"))
    bench.clock.set("2030-01-07T23:59:59Z")
    assert shop.stock("on_hand", "available") == [3, 2]
    bench.clock.advance(seconds=1)
    assert shop.stock("on_hand", "available") == [3, 0]
    assert shop.refused("/orders", {"lines": {"BRIE": 1}, "good_until": "2030-01-01"}) == "short"


@pytest.mark.case("R1.8", "R1.9", "R1.10", "R1.5", capability="conservation")
def test_value_leaves_by_the_pile_and_not_by_a_unit_price(shop):
    shop.deliver(line("A", 3, 1000))
    assert shop.post("/write-offs", some("A", 1))["value"] == 333
    shop.deliver(line("A", 1, 1))
    assert shop.refused("/write-offs", some("A", 4)) == "too_many"
    assert [shop.post("/write-offs", some("A", 1))["value"] for _ in range(3)] == [222, 223, 223]
    assert (shop.books("units"), shop.books("value")) == ([4, 0, 0, 4], [1001, 0, 0, 1001])


@pytest.mark.case("R1.9", "R1.2", capability="conservation")
def test_big_values_are_exact(shop):
    # The exact share falls a millionth short of a whole penny, which a float cannot see.
    worth = 999_999 * 10**6 + 1
    shop.deliver(line("A", 999_999, worth))
    assert shop.post("/write-offs", some("A", 999_998))["value"] == 999_998 * 10**6
    assert shop.books("value")[1] == 10**6 + 1


@pytest.mark.case("R2.1", "R2.2", "R2.4")
def test_orders_take_the_earliest_lots_that_suit(shop):
    shop.deliver(
        line("C", 5, expires="2030-03-01"),
        line("A", 2, expires="2030-01-19"),
        line("B", 2, expires="2030-01-20"),
    )
    assert held(shop.get(shop.order(3, good_until="2030-01-20"))) == {"B": 2, "C": 1}
    assert held(shop.get(shop.order(3))) == {"A": 2, "C": 1}
    *totals, lots = shop.stock("on_hand", "reserved", "available", "lots")
    assert (totals, [lots[code]["reserved"] for code in "ABC"]) == ([9, 6, 3], [2, 2, 2])


@pytest.mark.case("R2.2", "F1")
def test_of_equal_dates_the_first_in_goes_first(shop):
    shop.deliver(line("M", 1), line("Z", 1), line("B", 1))
    shop.deliver(line("A", 1), line("M", 1))
    assert [held(shop.get(shop.order(1))) for _ in range(5)] == [{code: 1} for code in "MMZBA"]


@pytest.mark.case("R2.3", "R2.1", "R1.1")
def test_an_order_is_whole_or_absent(shop):
    shop.deliver(line("A", 5), line("C", 1, sku="COPPA"))
    response = shop.send("/orders", {"lines": {"BRIE": 5, "COPPA": 3}})
    assert (complaint(response), response.json()["missing"]) == ("short", {"COPPA": 2})
    assert shop.refused("/orders", {"lines": {"BRIE": 1, "EDAM": 1}}) == "unknown"
    assert (
        shop.refused("/orders", {"lines": {}}) == shop.refused("/orders", {"lines": {"BRIE": 0}}) == "invalid"
    )
    assert shop.stock("available") == [5]


@pytest.mark.case("R2.5", "R2.6", "R2.7", capability="conservation")
def test_shipping_takes_value_and_cancelling_takes_none(shop):
    shop.deliver(line("A", 1, 50, "2030-01-20"), line("B", 7, 100))
    sent, dropped = shop.order(5), shop.order(2)
    assert shop.post(f"{sent}/ship")["cost"] == 107
    assert shop.post(f"{dropped}/cancel")["picks"] == []
    assert {shop.refused(f"{order}/{verb}") for order in (sent, dropped) for verb in ("ship", "cancel")} == {
        "wrong_state"
    }
    assert shop.refused("/orders/nothing/ship") == "unknown"
    shop.deliver(line("EARLY", 9, 0, "2030-01-10"))
    assert held(shop.get(sent)) == {"A": 1, "B": 4}
    assert (shop.books("units"), shop.books("value")) == ([17, 12, 5, 0], [150, 43, 107, 0])

import random

import pytest
from support import complaint, held, line, some


def shipped(shop, quantity):
    order = shop.order(quantity)
    shop.post(f"{order}/ship")
    return order


@pytest.mark.case("R5.1", "R5.2", "R5.3", "R5.4", capability="conservation")
def test_returns_bring_back_what_they_left_with(shop):
    shop.deliver(line("A", 3, 100))
    order = shipped(shop, 3)
    shop.deliver(line("A", 1, 5000), line("B", 1))
    back = f"{order}/returns"
    assert shop.post(back, some("A", 1))["value"] == 33
    assert shop.post(back, some("A", 1, damaged=True))["value"] == 33
    assert shop.refused(back, some("A", 2)) == shop.refused(back, some("B", 1)) == "too_many"
    assert shop.refused(shop.order(1) + "/returns", some("A", 1)) in ("wrong_state", "too_many")
    assert (shop.get(order)["cost"], held(shop.get(order))) == (34, {"A": 3})
    assert (shop.books("units"), shop.books("value")) == ([5, 3, 1, 1], [5100, 5033, 34, 33])


@pytest.mark.case("R5.1", "R5.2", "R4.6", "R4.3", capability="conservation")
def test_only_sound_returns_reach_counts_and_waiting_orders(shop):
    shop.deliver(line("A", 10))
    order, waiting, count = shipped(shop, 5), shop.order(5), shop.count("A")
    shop.post(f"{order}/returns", some("A", 1))
    shop.post(f"{order}/returns", some("A", 2, damaged=True))
    assert shop.post(count, {"counted": 3})["on_hand"] == 4
    shop.post(f"{order}/returns", some("A", 1))
    assert held(shop.get(waiting)) == {"A": 5}


@pytest.mark.case("R5.5", "R5.6", capability="conservation")
def test_a_charge_is_split_over_lines_to_the_penny(shop):
    even = shop.deliver(line("C", 1, 900), line("B", 1), line("A", 1, sku="COPPA"))
    uneven = shop.deliver(line("D", 4), line("E", 1), line("D", 2))
    bills = [(even, 100), (even, 2), (uneven, 10), (uneven, 0)]
    shares = [shop.post(f"{delivery}/charges", {"amount": amount})["shares"] for delivery, amount in bills]
    assert shares == [[34, 33, 33], [1, 1, 0], [6, 1, 3], [0, 0, 0]]
    assert (shop.books("value"), shop.books("value", "COPPA")) == ([979, 979, 0, 0], [33, 33, 0, 0])
    assert shop.refused("/deliveries/nothing/charges", {"amount": 1}) == "unknown"


@pytest.mark.case("R5.7", "R5.6", "R5.4", capability="conservation")
def test_a_charge_follows_the_goods_oldest_order_first(shop):
    delivery = shop.deliver(line("A", 8))
    shop.post("/write-offs", some("A", 2))
    older, newer = shop.order(2), shipped(shop, 2)
    shop.post(f"{older}/ship")
    shop.post(f"{delivery}/charges", {"amount": 42})
    assert [shop.get(order)["cost"] for order in (older, newer)] == [11, 10]
    assert shop.post(f"{older}/returns", some("A", 2))["value"] == 11
    shop.post(f"{delivery}/charges", {"amount": 6})
    assert [shop.get(order)["cost"] for order in (older, newer)] == [0, 12]
    assert shop.books("value") == [48, 25, 12, 11]


@pytest.mark.case("R5.7", capability="conservation")
def test_two_lines_of_one_lot_are_spread_one_by_one(shop):
    delivery = shop.deliver(line("A", 1), line("A", 1))
    shipped(shop, 1)
    shop.post(f"{delivery}/charges", {"amount": 2})
    assert shop.books("value") == [2, 2, 0, 0]


@pytest.mark.case("R5.8", capability="conservation")
def test_the_books_balance_through_a_random_month(shop):
    dice = random.Random(11)
    deliveries, orders, counts = (
        [shop.deliver(line("A", 9, 1000), line("B", 9, 77))],
        [shop.order(3)],
        [shop.count("A")],
    )
    paid = 1077
    for _ in range(20):
        lot, units, pence, amount = (
            dice.choice("AB"),
            dice.randint(1, 7),
            dice.randrange(999),
            dice.randrange(99),
        )
        deliveries.append(shop.deliver(line(lot, units, pence)))
        orders.append(shop.order(1) if shop.stock("available")[0] else orders[0])
        counts.append(shop.count(lot))
        moves = [
            (dice.choice(orders[-3:]) + "/ship", {}),
            (dice.choice(orders) + "/returns", some(lot, 1, damaged=dice.random() < 0.3)),
            (dice.choice(counts[-3:]), {"counted": dice.randrange(14)}),
            ("/write-offs", some(lot, dice.randint(1, 5))),
        ]
        for path, body in moves:
            response = shop.send(path, body)
            assert response.status == 200 or complaint(response) not in ("invalid", "unknown")
        shop.post(dice.choice(deliveries) + "/charges", {"amount": amount})
        paid += pence + amount
        books = shop.get("/items/BRIE/books")
        for half, total in [("value", paid), ("units", books["units"]["received"] + books["units"]["found"])]:
            places = [books[half][name] for name in ("on_hand", "shipped", "lost")]
            assert sum(places) == total and min(places) >= 0
        assert books["value"]["received"] == paid
        assert all(each["on_hand"] or not each["value"] for each in shop.stock("lots")[0].values())

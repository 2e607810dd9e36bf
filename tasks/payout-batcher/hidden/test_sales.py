import random
from collections import Counter
from functools import partial

import pytest
from support import Desk, holds, problem

from testkit import race


@pytest.mark.case("R1.1", "R1.2", "R1.3")
def test_bad_sales_change_nothing(bench):
    desk = Desk(bench).register("ada")
    share = {"seller": "ada", "weight": 1}
    sale = {"id": "s", "cents": 100, "fee_bp": 0, "shares": [share], "note": "ignored"}
    flaws = [{"cents": value} for value in (0, 1.5, True, "100", 10**12 + 1, None)]
    flaws += [
        {"id": "a b"},
        {"fee_bp": 10001},
        {"shares": []},
        {"shares": [share, share]},
        {"shares": ["ada"]},
    ]
    for body in [*(sale | flaw for flaw in flaws), [], b"{"]:
        assert problem(desk.ask("POST /sales", body)) == (422, "malformed"), body
    assert problem(desk.ask("PUT /sellers/ada", {"account": ""})) == (422, "malformed")
    holds(desk.sell(100, id="s", status=404, ada=1, zed=1), problem="unknown")
    holds(desk.refund("s", 1, status=404), problem="unknown")
    desk.must("POST /sales", sale, 201)
    holds(desk.must("PUT /sellers/ada", {"account": "new"}), account="new", available=100)


@pytest.mark.case("R1.4", "R1.5", capability="conservation")
def test_fees_round_to_even_and_leftovers_go_by_remainder(bench):
    desk = Desk(bench).register("ada", "bo", "cy")
    assert [desk.sell(cents, 250, ada=1)["fee"] for cents in (20, 60, 100, 101)] == [0, 2, 2, 3]
    holds(desk.sell(10, ada=4, bo=2, cy=1), parts={"ada": 6, "bo": 3, "cy": 1})
    holds(desk.sell(7, 10000, ada=1, bo=5), fee=7, parts={"ada": 0, "bo": 0})
    # The remainders are 499999999 and 500000000 of 999999999, which floats cannot tell apart here.
    cents = 999_999_999 * 999 + 499_999_999
    holds(desk.sell(cents, ada=1, bo=999_999_998), parts={"ada": 999, "bo": cents - 999})


@pytest.mark.case("R1.6", "F1", capability="conservation")
def test_ties_go_by_seller_id_with_the_house_last(bench):
    desk = Desk(bench).register("zed", "Zoe", "ada")
    holds(desk.sell(5, zed=1, ada=1, Zoe=1), parts={"Zoe": 2, "ada": 2, "zed": 1})
    desk.sell(10, 5000, "s", zed=1)
    holds(desk.refund("s", 3), fee=1, parts={"zed": 2})


@pytest.mark.case("R1.7", "R1.9", "R1.12")
def test_repeats_get_the_first_answer_even_after_a_kill(bench):
    desk = Desk(bench).register("ada", "bo")
    sold, refunded = desk.sell(900, 1000, "s", ada=2, bo=1), desk.refund("s", 900, "r")
    desk.server.kill()
    desk = Desk(bench)
    holds(desk.sell(900, 1000, "s", 200, bo=1, ada=2), fee=sold["fee"], parts=sold["parts"])
    holds(desk.refund("s", 900, "r", 200), fee=refunded["fee"], parts=refunded["parts"])
    holds(desk.sell(900, 1000, "s", 409, ada=4, bo=2), problem="conflict")
    desk.sell(50, id="t", ada=1)
    desk.refund("t", 20, "r")
    holds(desk.refund("t", 21, "r", 409), problem="conflict")
    desk.books(collected=30)


@pytest.mark.case("R1.8", "R1.10", "R1.11", capability="conservation")
def test_many_small_refunds_return_exactly_what_each_got(bench):
    desk, dice = Desk(bench).register("ada", "bo", "cy"), random.Random(4)
    sold = desk.sell(101, 700, "s", ada=7, bo=3, cy=1)
    left = Counter(sold["parts"] | {"house": sold["fee"]})
    while total := left.total():
        cents = min(total, dice.randint(1, 7))
        answer = desk.refund("s", cents)
        given = Counter(answer["parts"] | {"house": answer["fee"]})
        assert given.total() == cents
        assert all(abs(given[party] * total - cents * left[party]) < total for party in left)
        left.subtract(given)
        desk.books(collected=left.total(), fees=left["house"])
    assert [desk.seller(name)["available"] for name in sold["parts"]] == [0, 0, 0]


@pytest.mark.case("R1.9", "R1.12", capability="conservation")
def test_racing_refunds_never_exceed_the_sale(bench):
    desk = Desk(bench).register("ada")
    desk.sell(1000, 1000, "s", ada=1)
    replies = race(
        *(partial(desk.ask, "POST /sales/s/refunds", {"id": f"r{n}", "cents": 300}) for n in range(8))
    )
    assert sorted(reply.status for reply in replies) == [201] * 3 + [409] * 5
    desk.books(collected=100, fees=10, available=90)

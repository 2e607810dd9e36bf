import random
from functools import partial

import pytest
from support import deals

from testkit import race

MEMBERS = ("ada", "bob", "cat")


@pytest.mark.case("R1.1", "R1.2", "R1.3", "R2.1")
def test_bad_lines(x):
    x.rejects("syntax", "", "list SUN", "LIST sun", "FUND Ada CASH 1", "BOOK WIND now", "FEES WIND 0 1001")
    x.rejects(
        "syntax", *(f"FUND ada CASH {amount}" for amount in ("0", "-1", "1.5", "1_0", "\u0663", "1" * 16))
    )
    x.rejects("syntax", "BUY ada r WIND 1", "BUY ada r WIND 1 0", "BUY ada r WIND 1 1 GTC")
    x.rejects("exists", "LIST WIND", "LIST CASH")
    x.rejects("no-market", "FUND ada SUN 1", "BOOK CASH", "BUY ada r SUN 1 1")
    assert x("BUY  ada   r WIND 01 1")["left"] == 1


@pytest.mark.case("R1.4", "R1.6", "R1.11", capability="conservation")
def test_locked_funds_cannot_be_used_twice(x):
    x("SELL ada s WIND 60 500", "BUY ada b WIND 90 100", "SELL bob s WIND 2 200")
    assert (x.holds("ada"), x.holds("ada", "WIND"), x.holds("nobody")) == ((1000, 9000), (40, 60), (0, 0))
    x.rejects(
        "funds", "DRAW ada CASH 1001", "DRAW ada WIND 41", "SELL ada t WIND 41 600", "BUY ada t WIND 2 501"
    )
    x("CANCEL ada b", "DRAW ada CASH 10000")
    assert x.holds("ada") == (0, 0)


@pytest.mark.case("R1.5", "R1.9", "R1.11")
def test_refs_belong_to_an_account_for_ever(x):
    x.rejects("funds", "SELL ada r WIND 101 10")
    x("LIST SUN", "SELL ada r WIND 1 10", "BUY bob r WIND 3 10", "CANCEL bob r")
    x.rejects("ref-used", "BUY ada r SUN 1 10", "BUY bob r WIND 1 10")
    x.rejects("too-late", "CANCEL ada r", "CANCEL bob r")
    x.rejects("no-order", "CANCEL cat r", "ORDER cat r")
    assert (x.order("ada r"), x.order("bob r")) == (("filled", 0, 1), ("cancelled", 0, 1))


@pytest.mark.case("R1.7", "R1.12", capability="ordering")
def test_price_then_time_on_both_sides(x):
    x("BUY cat 1 WIND 2 9", "BUY cat 2 WIND 2 10", "BUY bob 3 WIND 3 10", "BUY bob 4 WIND 1 8")
    x("SELL cat 5 WIND 1 100", "SELL bob 6 WIND 1 99")
    assert x.book() == ([[10, 5], [9, 2], [8, 1]], [[99, 1], [100, 1]])
    assert deals(x("SELL ada 1 WIND 1 1")) == [(1, 10, "cat", "ada")]
    assert deals(x("SELL ada 2 WIND 8 9")) == [
        (1, 10, "cat", "ada"),
        (3, 10, "bob", "ada"),
        (2, 9, "cat", "ada"),
    ]
    assert x.book() == ([[8, 1]], [[9, 2], [99, 1], [100, 1]])


@pytest.mark.case("R1.8", "R1.10", capability="conservation")
def test_a_better_price_is_handed_back(x):
    x("LIST SUN", "FUND cat SUN 1", "SELL cat s SUN 1 7", "BUY ada b SUN 1 7")
    x("SELL ada s WIND 3 100", "BUY bob b WIND 5 150")
    assert [x.holds("bob"), x.holds("bob", "WIND"), x.holds("ada", "WIND")] == [
        (9400, 300),
        (103, 0),
        (97, 0),
    ]
    assert [(t["n"], t["symbol"]) for t in x("TRADES 1")["trades"]] == [(1, "SUN"), (2, "WIND")]
    assert (deals(x("TRADES 2")), deals(x("TRADES 3"))) == ([(3, 100, "bob", "ada")], [])


@pytest.mark.case("R1.7", "F1")
def test_own_orders_in_the_way_are_cancelled(x):
    x("SELL ada s1 WIND 5 10", "SELL bob s WIND 2 11", "SELL ada s2 WIND 5 11")
    assert deals(x("BUY ada b WIND 2 12")) == [(2, 11, "ada", "bob")]
    assert (x.order("ada s1"), x.order("ada s2"), x.holds("ada", "WIND")) == (
        ("cancelled", 0, 0),
        ("resting", 5, 0),
        (97, 5),
    )


@pytest.mark.case("R1.1", "R1.8", capability="conservation")
def test_buyers_at_once_share_one_offer(x):
    x("SELL ada s WIND 7 100")
    answers = race(*[partial(x, f"BUY bob b{n} WIND 1 100") for n in range(12)])
    assert sorted(t["n"] for answer in answers for t in answer["trades"]) == list(range(1, 8))
    assert x.holds("bob") == (8800, 500)


@pytest.mark.case("R1.13", "R2.1", "R2.2", "F2", capability="crash-safety")
def test_queues_rates_and_fractions_survive_a_restart(x):
    x(
        "FEES WIND 10 0",
        "SELL ada s WIND 5 10",
        "SELL cat s WIND 5 10",
        "AMEND ada s 6 10",
        "BUY bob 1 WIND 1 10",
    )
    x("FEES WIND 1000 0")
    x.rejects("funds", "BUY dan b WIND 9 10")
    x("FUND dan CASH 500")
    x.restart()
    assert deals(x("BUY bob 2 WIND 5 10")) == [(4, 10, "bob", "cat"), (1, 10, "bob", "ada")]
    x.restart()
    assert (x.holds("house"), x.holds("dan"), x("TRADES 3")["trades"][0]["n"]) == ((2, 0), (500, 0), 3)


@pytest.mark.case("R2.2", "R2.3", "R2.4", capability="conservation")
def test_small_fills_cost_no_more_than_one_big_one(x):
    x("FEES WIND 30 0", "FUND dan CASH 1003", "BUY dan b WIND 10 100")
    fees = [x(f"SELL ada s{n} WIND 1 100", "ORDER dan b")["fee"] for n in range(10)]
    assert fees == [1, 1, 1, 2, 2, 2, 3, 3, 3, 3]
    assert (x.holds("dan"), x.holds("house"), x.holds("ada")) == ((0, 0), (3, 0), (11000, 0))


@pytest.mark.case("R2.1", "R2.2", "R2.4", capability="conservation")
def test_an_order_takes_then_makes_at_its_own_rates(x):
    x("FEES WIND 15 55", "SELL ada s WIND 3 90", "FUND dan CASH 1005")
    x.rejects("funds", "BUY dan b WIND 10 100")
    assert x("FUND dan CASH 1", "BUY dan b WIND 10 100")["fee"] == 2
    assert x.holds("dan") == (30, 704)
    assert x("FEES WIND 1000 100", "SELL cat s WIND 7 100")["fee"] == 7
    assert [x.holds(who)[0] for who in ("dan", "ada", "cat", "house")] == [33, 10269, 10693, 11]


@pytest.mark.case("R2.2", "R1.2", capability="conservation")
def test_huge_trades_are_exact(x):
    price = 10**14 + 1
    x("FEES WIND 0 1", *["FUND dan CASH 999999999999999"] * 11, f"SELL ada s WIND 99 {price}")
    assert x(f"BUY dan b WIND 99 {price}")["fee"] == 99 * 10**10 + 1
    assert x.holds("ada") == (10000 + 99 * price, 0)


@pytest.mark.case("R2.5", "R2.6", "F1")
def test_a_killed_order_touches_nothing(x):
    x("SELL bob s WIND 5 10", "SELL ada s WIND 3 11", "SELL cat s WIND 9 12")
    assert deals(x("BUY bob 1 WIND 4 11 FOK")) == []
    assert (x.order("bob 1"), x.order("bob s"), x.holds("bob")) == (
        ("cancelled", 0, 0),
        ("resting", 5, 0),
        (10000, 0),
    )
    assert x("BUY bob 2 WIND 4 12 FOK")["state"] == "filled"
    x("BUY bob 3 WIND 10 12 IOC")
    assert (x.order("bob 3"), x.book(), x.holds("bob")) == (("cancelled", 0, 8), ([], []), (9859, 0))


@pytest.mark.case("R2.7", "R2.8", capability="conservation")
def test_an_amendment_reuses_its_own_lock(x):
    x(
        "FEES WIND 0 100",
        "BUY bob b WIND 90 100",
        "SELL ada 1 WIND 10 100",
        "FEES WIND 0 0",
        "SELL ada 2 WIND 5 110",
    )
    x.rejects("funds", "AMEND bob b 75 120")
    assert x.book()[0] == [[100, 80]]
    answer = x("AMEND bob b 74 120")
    assert (deals(answer), answer["left"], answer["filled"], answer["fee"]) == (
        [(5, 110, "bob", "ada")],
        69,
        15,
        6,
    )
    assert x.holds("bob") == (81, 8363)
    x.rejects("too-late", "AMEND ada 2 1 110")


@pytest.mark.case("R2.8", "F2", capability="ordering")
def test_only_shrinking_keeps_the_place(x):
    x("FUND dan WIND 9", *(f"SELL {who} s WIND 5 10" for who in (*MEMBERS, "dan")), "FUND eve CASH 999")
    x(
        "AMEND ada s 5 11",
        "AMEND ada s 5 10",
        "AMEND bob s 2 10",
        "AMEND bob s 3 10",
        "AMEND cat s 4 10",
        "AMEND dan s 5 10",
    )
    assert [deal[3] for deal in deals(x("BUY eve b WIND 30 10"))] == ["cat", "dan", "ada", "bob"]


@pytest.mark.case("R1.8", "R1.6", "R2.3", "R2.4", "R5.6", capability="conservation")
def test_a_random_session_creates_and_loses_nothing(x):
    dice, placed = random.Random(8), []
    x("FEES WIND 37 91")
    for n in range(150):
        who, terms = dice.choice(MEMBERS), f"{dice.randint(1, 25)} {dice.randint(95, 105)}"
        placed.append(f"{who} r{n}")
        side, style = dice.choice(["BUY", "SELL"]), dice.choice(["", "", "", " IOC", " FOK"])
        x.ask(f"{side} {placed[-1]} WIND {terms}{style}")
        old = dice.choice(placed[-8:])
        x.ask(
            dice.choice(
                [f"AMEND {old} {terms}", f"CANCEL {old}", "CALL WIND", "UNCROSS WIND", "UNCROSS WIND"]
            )
        )
        if n % 15 == 0:
            for asset, total in (("CASH", 30000), ("WIND", 300)):
                amounts = [amount for who in (*MEMBERS, "house") for amount in x.holds(who, asset)]
                assert sum(amounts) == total and min(amounts) >= 0
    fees = sum(x.ask(f"ORDER {order}").get("fee", 0) for order in placed)
    for order in placed:
        x.ask(f"CANCEL {order}")
    assert x.holds("house") == (fees, 0) and fees > 0
    assert not any(x.holds(who, asset)[1] for who in MEMBERS for asset in ("CASH", "WIND"))

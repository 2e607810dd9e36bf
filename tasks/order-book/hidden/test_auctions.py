import pytest
from support import deals


@pytest.mark.case("R5.1", "R5.2")
def test_nothing_trades_in_call(x):
    x("SELL ada s WIND 5 10", "CALL WIND", "BUY ada b WIND 1 12", "BUY bob b WIND 2 9", "AMEND bob b 2 11")
    x.rejects("wrong-phase", "CALL WIND", "BUY cat b WIND 1 10 IOC", "BUY cat b WIND 1 10 FOK")
    x.restart()
    assert (x.book(), x.holds("bob")) == (([[12, 1], [11, 2]], [[10, 5]]), (9978, 22))
    assert x("CLOSE mon", "BUY bob c WIND 1 9", "SELL cat s WIND 1 10", "BOOK WIND")["phase"] == "call"
    answer = x("UNCROSS WIND")
    assert (answer["price"], answer["volume"], answer["trades"], x("BOOK WIND")["phase"]) == (
        None,
        0,
        [],
        "open",
    )
    x.rejects("wrong-phase", "UNCROSS WIND")


@pytest.mark.case("R5.3", "R5.5", "R4.1")
def test_volume_then_imbalance_sets_the_price(x):
    x("CALL WIND", "BUY ada 1 WIND 4 10", "BUY ada 2 WIND 2 12", "BUY cat 1 WIND 3 13")
    x("SELL bob 1 WIND 1 12", "SELL bob 2 WIND 4 10", "SELL bob 3 WIND 1 9", "SELL bob 4 WIND 9 13")
    answer = x("UNCROSS WIND")
    assert (answer["price"], answer["volume"]) == (12, 5)
    assert x.file("tape.csv") == "1,WIND,1,12,cat,bob\n2,WIND,2,12,cat,bob\n3,WIND,2,12,ada,bob\n"
    assert x.book() == ([[10, 4]], [[12, 1], [13, 9]])


@pytest.mark.case("R5.3", "F4")
def test_the_last_trade_breaks_a_tie(x):
    prices = []
    for n, (low, high) in enumerate([(20, 30), (10, 21), (18, 24)]):
        prices.append(
            x("CALL WIND", f"BUY ada {n} WIND 1 {high}", f"SELL bob {n} WIND 1 {low}", "UNCROSS WIND")[
                "price"
            ]
        )
        x(f"CLOSE day{n}")
    assert prices == [20, 21, 18]


@pytest.mark.case("R5.4", "R5.5", "R5.7", capability="conservation")
def test_the_last_price_reached_is_shared_out_exactly(x):
    x("FUND dan CASH 999", "FUND eve WIND 99", "CALL WIND", "BUY ada b WIND 1 10", "BUY bob b WIND 7 10")
    x("BUY cat b WIND 5 10", "BUY dan b WIND 2 11", "SELL eve s WIND 7 10")
    assert [(deal[0], deal[2]) for deal in deals(x("UNCROSS WIND"))] == [
        (2, "dan"),
        (1, "ada"),
        (3, "bob"),
        (1, "cat"),
    ]
    assert (x.holds("dan"), x.holds("bob")) == ((979, 0), (9930, 40))
    assert [(deal[0], deal[2]) for deal in deals(x("SELL eve t WIND 5 10"))] == [(4, "bob"), (1, "cat")]


@pytest.mark.case("R5.4", "R5.5", "R5.7", capability="conservation")
def test_sellers_share_too_and_some_get_nothing(x):
    x("FUND dan CASH 99", "CALL WIND", "SELL ada s WIND 1 10", "SELL bob s WIND 1 10", "SELL cat s WIND 8 10")
    assert deals(x("BUY dan b WIND 3 10", "UNCROSS WIND")) == [(1, 10, "dan", "ada"), (2, 10, "dan", "cat")]
    assert (x.order("bob s"), x.holds("cat", "WIND")) == (("resting", 1, 0), (92, 6))


@pytest.mark.case("R5.6", capability="conservation")
def test_an_account_that_meets_itself_pays_two_maker_fees(x):
    x("FEES WIND 25 900", "CALL WIND", "BUY ada b WIND 10 100", "SELL ada s WIND 10 100")
    assert deals(x("UNCROSS WIND")) == [(10, 100, "ada", "ada")]
    assert (x.holds("ada"), x.holds("ada", "WIND"), x.holds("house")) == ((9994, 0), (100, 0), (6, 0))


@pytest.mark.case("R5.2", "R1.13", capability="crash-safety")
def test_an_auction_killed_anywhere_is_whole_or_absent(cut_off):
    for x in cut_off(
        ["CALL WIND", "BUY ada b WIND 5 10", "SELL bob s WIND 2 10", "SELL cat s WIND 3 10"], "UNCROSS WIND"
    ):
        x.restart()
        found = (x("BOOK WIND")["phase"], len(x("TRADES 1")["trades"]), x.holds("ada"))
        assert found == ("open", 2, (9950, 0)) or (found == ("call", 0, (9950, 50)) and not x.answered)

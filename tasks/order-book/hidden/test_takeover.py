import random

import pytest
from support import deals, logged

HISTORY = [
    "1;DEP;ada;EUR;100",
    "2;DEP;eve;SUN;20",
    "3;DEP;fay;SUN;5",
    "4;ORD;90;eve;S;SUN;10;2,5",
    "5;ORD;12;fay;S;SUN;5;2,5",
    "6;ORD;13;ada;B;SUN;4;3",
    "7;EXE;13;12;4;2,75",
    "8;ORD;14;ada;B;SUN;9;1",
    "9;DEL;14",
    "10;DEP;fay;EUR;-0,29",
    "11;END",
]


def offer(x, text):
    x.bench.write("old.log", text)
    return "TAKEOVER old.log"


@pytest.mark.case("R6.4", "R6.6", "R6.1", capability="ordering")
def test_a_shuffled_log_keeps_the_old_queue(x):
    answer = x(offer(x, logged(*random.Random(2).sample(HISTORY * 2, 22))))
    assert (answer["events"], answer["orders"], x("BOOK SUN")["phase"]) == (11, 2, "call")
    assert (x.order("fay old-12"), x.order("eve old-90")) == (("resting", 1, 4), ("resting", 10, 0))
    assert deals(x("UNCROSS SUN", "BUY bob b SUN 11 250")) == [
        (10, 250, "bob", "eve"),
        (1, 250, "bob", "fay"),
    ]


@pytest.mark.case("R6.5", "R6.3", capability="conservation")
def test_holdings_are_added_to_the_cent(x):
    x(offer(x, logged(*HISTORY)))
    assert [x.holds(who) for who in ("ada", "eve", "fay")] == [(18900, 0), (0, 0), (1071, 0)]
    assert [x.holds(who, "SUN") for who in ("ada", "eve", "fay")] == [(4, 0), (10, 10), (0, 1)]
    assert x("TRADES 1")["trades"] == [] and not x.file("tape.csv")


@pytest.mark.case("R6.2", "R6.3", "R6.4")
def test_damage_and_spelling(x):
    text = logged("1;DEP;eve;EUR;10").replace("10", "90") + "== disk 2 ==\n\n2;DEP;eve;EU\n"
    text += logged("001; dep ; Eve ;eur; 19.99 ").replace("\n", "\r\n") + logged(
        "2;ord;007;eve;b;sun;03;0.07"
    )
    x(offer(x, b"\xff\xfe*zz\n" + (text + logged("3;end").lower()[:-1]).encode()))
    assert (x.holds("eve"), x.order("eve old-7"), x.book("SUN")) == (
        (1978, 21),
        ("resting", 3, 0),
        ([[7, 3]], []),
    )


@pytest.mark.case("R6.4", "R6.1", capability="ordering")
def test_a_gap_stops_everything(x):
    for lost, at in (((2, 9), 3), ((10,), 11), ((0,), 1)):
        kept = [event for place, event in enumerate(HISTORY) if place not in lost]
        assert x.rejects("gap", offer(x, logged(*kept[::-1])))["at"] == at
    x.rejects("no-market", "BOOK SUN")
    assert x.holds("ada") == (10000, 0)


@pytest.mark.case("R6.4", "F5", capability="ordering")
def test_servers_that_disagree(x):
    text = logged(*HISTORY, "04;ord;90;EVE;s;sun;10;2.50")
    assert (
        x.rejects("conflict", offer(x, text + logged("10;DEP;fay;EUR;-1", "8;ORD;14;ada;B;SUN;8;1")))["at"]
        == 8
    )
    assert x(offer(x, text))["events"] == 11


@pytest.mark.case("R6.7", "R6.6", "R6.1", capability="conservation")
def test_a_log_that_does_not_add_up_or_fit_in(x):
    for bad in (
        "9;DEL;15",
        "9;EXE;14;12;2;1",
        "9;DEP;ada;EUR;-80,01",
        "9;DEP;bob;EUR;-1",
        "9;DEP;eve;SUN;-11",
    ):
        x.rejects("unsound", offer(x, logged(*HISTORY[:8], bad, *HISTORY[9:])))
    x.rejects("exists", offer(x, logged(*HISTORY[:8], "9;DEP;eve;WIND;1", *HISTORY[9:])))
    x("FUND fay CASH 1", "BUY fay old-12 WIND 1 1")
    x.rejects("ref-used", offer(x, logged(*HISTORY)))
    x.rejects("syntax", "TAKEOVER data/old.log")
    x.rejects("no-market", "BOOK SUN")
    assert x.holds("ada") == (10000, 0)


@pytest.mark.case("R6.8", "R6.1", capability="crash-safety")
def test_a_takeover_needs_its_file_only_once(x):
    x(offer(x, logged(*HISTORY)))
    (x.bench.files / "old.log").unlink()
    x.restart()
    assert (x.holds("ada"), x.book("SUN")) == ((18900, 0), ([], [[250, 11]]))
    x.rejects("exists", offer(x, logged("1;DEP;ada;EUR;1", "2;END")))


@pytest.mark.case("R6.1", "R1.13", capability="crash-safety")
def test_a_takeover_killed_anywhere_happens_once(bench, cut_off):
    bench.write("old.log", logged(*HISTORY))
    for x in cut_off([], "TAKEOVER old.log"):
        x.restart()
        assert x.ask("TAKEOVER old.log").get("reject") in (
            ["exists", "ref-used"] if x.answered else ["exists", "ref-used", None]
        )
        assert (x.holds("ada"), x.book("SUN")) == ((18900, 0), ([], [[250, 11]]))

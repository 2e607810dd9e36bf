import random
from functools import partial

import pytest
from support import deals

from testkit import race


def standing(answer):
    return answer["next"], answer["held"]


@pytest.mark.case("R3.1", "R3.2", "R3.7", capability="ordering")
def test_a_held_message_is_judged_at_its_turn(x):
    early = "SEQ east 2 BUY dan b WIND 1 100"
    assert x("SEQ east 10 DRAW ada CASH 1", "SEQ east 3 BUY bob b WIND 100 100", early)["result"] is None
    assert (x.holds("bob"), x.book()) == ((10000, 0), ([], []))
    x("DRAW bob CASH 1", "SEQ west 1 BUY cat b WIND 1 100")
    assert standing(x("GATEWAY east")) == (1, [2, 3, 10])
    assert x("SEQ east 1 FUND dan CASH 100")["next"] == 4
    assert x("SEQ east 3 BUY bob b WIND 100 100")["result"]["reject"] == "funds"
    assert [deal[2] for deal in deals(x("SELL ada s WIND 5 100"))] == ["cat", "dan"]
    assert standing(x("GATEWAY north")) == (1, [])


@pytest.mark.case("R3.3", "R3.5", capability="ordering")
def test_any_arrival_order_gives_the_same_market(x):
    script = ["FUND s# M# 9", "SELL s# 1 M# 5 10", "FUND b# CASH 100", "BUY b# 1 M# 3 12", "AMEND s# 1 4 9"]
    script += ["DRAW s# CASH 30", "BUY b# 2 M# 1 9", "CANCEL s# 1"]
    for seed in range(4):
        lines = [f"SEQ g# {n} {command}".replace("#", str(seed)) for n, command in enumerate(script, 1)]
        arrivals = random.Random(seed).sample(lines * 2, 16) if seed else lines[::-1]
        x(f"LIST M{seed}", *arrivals)
        assert standing(x(f"GATEWAY g{seed}")) == (9, [])
        assert (x.holds(f"s{seed}"), x.holds(f"s{seed}", f"M{seed}"), x.holds(f"b{seed}")) == (
            (9, 0),
            (5, 0),
            (61, 0),
        )


@pytest.mark.case("R3.4", capability="ordering")
def test_rubbish_takes_its_turn_and_blocks_nothing(x):
    rubbish = [
        "SEQ east 2",
        "SEQ east 3 LIST SUN",
        "SEQ east 4 BUY ada",
        "SEQ east 5 SEQ east 6 FUND ada CASH 9",
    ]
    x.rejects("syntax", "SEQ East 1 FUND ada CASH 1", "SEQ east 0 FUND ada CASH 1", "SEQ east")
    x(*rubbish, "SEQ east 6 FUND dan CASH 5")
    answer = x("SEQ east 1 CANCEL ada ghost")
    assert (answer["next"], answer["result"]["reject"], x.holds("dan")) == (7, "no-order", (5, 0))
    assert [x(line)["result"]["reject"] for line in rubbish] == ["syntax"] * 4
    x.rejects("no-market", "BOOK SUN")


@pytest.mark.case("R3.5", "R3.2", capability="ordering")
def test_a_repeat_gets_the_result_of_its_turn(x):
    first = x("SEQ east 1 SELL ada s WIND 5 10")["result"]
    x("SEQ east 2 DRAW dan CASH 5", "SEQ east 4 FUND dan CASH 1", "BUY bob b WIND 5 10", "FUND dan CASH 5")
    x.restart()
    again = x("SEQ  east 1  SELL ada  s WIND 5 10")
    assert (again["next"], again["result"]) == (3, first)
    assert x("SEQ east 2 DRAW dan CASH 5")["result"]["reject"] == "funds"
    x.rejects("conflict", "SEQ east 1 SELL ada s WIND 6 10", "SEQ east 4 FUND dan CASH 700")
    x("SEQ east 3 FUND dan CASH 10")
    assert x.holds("dan") == (16, 0)


@pytest.mark.case("R3.6", "R3.8", "R3.9", capability="ordering")
def test_the_window_moves_with_a_skip(x):
    x.rejects("too-far", "SEQ east 1002 FUND dan CASH 2", "SKIP east 1002")
    x("SEQ east 1001 FUND dan CASH 1")
    assert standing(x("SKIP east 1000")) == standing(x("SKIP east 4")) == (1002, [])
    x.restart()
    x.rejects("skipped", "SEQ east 1 FUND dan CASH 50", "SEQ east 1000 FUND dan CASH 50")
    x("SEQ east 1002 FUND dan CASH 20")
    assert x.holds("dan") == (21, 0)


@pytest.mark.case("R3.8", "F3", capability="ordering")
def test_a_skip_carries_out_what_it_has(x):
    x(
        "SEQ east 4 DRAW dan CASH 3",
        "SEQ east 2 FUND dan CASH 10",
        "SEQ east 6 DRAW dan CASH 1",
        "SEQ east 8 DRAW dan CASH 1",
    )
    assert (standing(x("SKIP east 5")), x.holds("dan")) == ((7, [8]), (6, 0))
    assert "reject" not in x("SEQ east 4 DRAW dan CASH 3")["result"]


@pytest.mark.case("R3.3", "R3.5", "R1.1", capability="ordering")
def test_messages_over_many_links_at_once(x):
    lines = [f"SEQ east {n} SELL ada s{n} WIND {n} 10" for n in range(8, 0, -1)]
    race(*[partial(x, line) for line in lines * 2])
    assert [deal[0] for deal in deals(x("BUY bob b WIND 99 10"))] == list(range(1, 9))


@pytest.mark.case("R3.3", "R1.13", capability="crash-safety")
def test_filling_a_gap_is_all_or_nothing(cut_off):
    filler = "SEQ east 1 FUND dan CASH 100"
    for x in cut_off(["SEQ east 2 DRAW dan CASH 30", "SEQ east 3 BUY dan b WIND 2 10"], filler):
        x.restart()
        found = (standing(x("GATEWAY east")), x.holds("dan"))
        assert found == ((4, []), (50, 20)) or (found == ((1, [2, 3]), (0, 0)) and not x.answered)
        x(filler)
        assert x.holds("dan") == (50, 20)

from itertools import pairwise

import pytest
from support import ask, parts, pick, run, table


def loop(answer):
    """The lines of a refusal's path, wherever it starts."""
    assert answer["error"] == "cycle"
    return sorted(a + b for a, b in pairwise(answer["path"]))


def ladder(rungs):
    """Two parts to a rung, each using one of both parts on the rung below."""
    script = parts(" ".join(f"{side}{n}" for n in range(rungs + 1) for side in "LR"))
    return script + "".join(f"use {a}{n} {b}{n + 1} 1\n" for n in range(rungs) for a in "LR" for b in "LR")


@pytest.mark.case("R1.1", "R1.5", "R1.6")
def test_single_commands_persist_and_set_their_exit_code(bench):
    assert bench.run("part", "door-1", "ea").code == 0
    refused = bench.run("part", "DOOR-1", "kg")
    assert (refused.code, refused.json()["error"]) == (1, "conflict")
    setup = parts("Door-1 A B") + "use door-1 a 2; use door-1 b 1; use DOOR-1 A 10.500; use door-1 b 0"
    assert ask(bench, setup, "recipe door-1")[0]["lines"] == {"A": "10.5"}


@pytest.mark.case("R1.2", "R1.3", "R1.8")
def test_usage_comes_before_unknown_part_and_a_batch_goes_on(bench):
    bad = ["melt A", "part B oz", "part B_1 ea", "cost", "cost A A", "cost A qty=0", "cost A qty=1 qty=1"]
    bad += ["cost A size=1", *(f"price X {n}" for n in ("-1", "1e3", "NaN", ".5", "0.1234567", "1/2"))]
    answers = ask(bench, parts("A"), *bad, "use A X 1", "where X", "explode a qty=100")
    assert pick("bought", answers) == ["usage"] * len(bad) + ["unknown_part"] * 2 + [{"A": "100"}]
    assert len(bench.run("-", stdin="\n  \nrecipe   A\n\n").stdout.splitlines()) == 1


@pytest.mark.case("R1.7", "R1.1", capability="graphs")
def test_a_loop_is_named_and_a_diamond_is_none(bench):
    setup = parts("A B C D E") + "use A E 1; use A B 1; use B E 1; use B C 1; use C D 1"
    long, short, _, recipe = ask(bench, setup, "use D A 1", "use E E 1", "use D A 0", "recipe D")
    assert (loop(long), loop(short), recipe["lines"]) == (["AB", "BC", "CD", "DA"], ["EE"], {})
    ask(bench, "use B C 0; use D A 1")


@pytest.mark.case("R1.8", "R1.9", capability="graphs")
def test_totals_add_up_over_routes_of_different_lengths(bench):
    setup = parts("TOP MID LOW PIN OTHER") + "use TOP PIN 1; use TOP LOW 2; use TOP MID 3; use MID LOW 0.5;"
    down, up, none = ask(
        bench, setup + "use LOW PIN 4; use MID OTHER 1", "explode TOP qty=2", "where PIN", "where TOP"
    )
    assert down["bought"] == {"PIN": "30", "OTHER": "6"}
    assert (up["used_in"], none["used_in"]) == ({"LOW": "4", "MID": "2", "TOP": "15"}, {})


@pytest.mark.case("R1.4", "R1.10", capability="conservation")
def test_costs_are_rounded_once_with_halves_up(bench):
    setup = parts("A B C D") + "use A B 1000; use B C 1; price C 0.0044; price D 1.005"
    answers = ask(bench, setup, "cost B", "cost A", "cost B qty=5", "cost D")
    assert pick("cents", answers) == [0, 440, 2, 101]


@pytest.mark.case("R1.4", "R1.8", capability="conservation")
def test_no_digit_is_lost(bench):
    setup = parts("A B C D E F G") + "".join(f"use {a} {b} 1.000001;" for a, b in pairwise("ABCDEFG"))
    answers = ask(bench, setup, "explode A", "explode F qty=0.000001")
    assert pick("bought", answers) == [{"G": "1." + str(1000001**6)[1:]}, {"G": "0.000001000001"}]


@pytest.mark.case("R1.10", "R1.11", "F1")
def test_labour_is_added_and_only_bought_parts_need_a_price(bench):
    setup = parts("TOP SUB Z Y") + "use TOP Z 1; use TOP SUB 2; use SUB Z 1; use SUB Y 1; price SUB 5"
    assert ask(bench, setup, "cost TOP")[0]["parts"] == ["Y", "Z"]
    assert pick("cents", ask(bench, "price Y 0; price Z 1", "cost TOP")) == [1300]


@pytest.mark.case("R1.12", "R1.7", "R1.9", "R4.3", capability="graphs")
def test_billions_of_routes(bench):
    questions = "cost L0", "explode L0", "where R40", "plan L0:1", "use L40 R0 1"
    cost, down, up, plan, back = ask(bench, ladder(40) + "price L40 1; price R40 0", *questions)
    assert cost["cents"] == plan["cents"] == 100 * 2**39
    assert down["bought"]["R40"] == up["used_in"]["L0"] == str(2**39)
    assert len(loop(back)) == 41


@pytest.mark.case("R1.12", "R3.4", capability="graphs")
def test_a_very_long_chain(bench):
    chain = [f"P{n}" for n in range(1100)]
    bench.write("parts", parts(" ".join(chain)))
    links = [f"use {a} {b} 1\n" for a, b in pairwise(chain)]
    for n in range(11):
        bench.write(f"links{n}", "".join(links[100 * n : 100 * n + 100]))
    setup = "order parts; price P1099 2;" + "".join(f"order links{n};" for n in range(11))
    cost, down, up = ask(bench, setup, "cost P0", "explode P0", "where P1099")
    assert (cost["cents"], down["bought"], len(up["used_in"])) == (200, {"P1099": "1"}, 1099)


@pytest.mark.case("R2.1", "R2.4")
def test_days_start_at_midnight_utc_and_until_is_left_out(bench):
    bench.clock.set("2030-01-07T23:59:59Z")
    days = [f"cost A on=2030-01-{day:02}" for day in (6, 7, 8, 9)]
    bad = ["price A 1 until=2030-01-07", "price A 1 from=2030-02-29", "cost A on=20300107"]
    answers = ask(bench, "part A ea; price A 1 until=2030-01-09", *days, *bad)
    assert pick("cents", answers) == ["unpriced", 100, 100, "unpriced", "usage", "usage", "usage"]


@pytest.mark.case("R2.2", "R2.6")
def test_changes_cut_blot_out_and_merge(bench):
    def use(quantity, start, end):
        return f"use A B {quantity} from={start}-01-01 until={end}-01-01"

    def spans(answer):
        return [(a[:4], b and b[:4], qty) for a, b, qty in table(answer["spans"], "from", "until", "qty")]

    setup = parts("A B") + f"use A B 1; {use(2, 2032, 2033)}; {use(0, 2034, 2035)}"
    cut, _, merged = ask(bench, setup, "history A B", use("1.0", 2031, 2035), "history A B")
    assert spans(cut) == [
        ("2030", "2032", "1"),
        ("2032", "2033", "2"),
        ("2033", "2034", "1"),
        ("2035", None, "1"),
    ]
    assert spans(merged) == [("2030", None, "1")]


@pytest.mark.case("R2.3", "F2")
def test_an_open_change_stops_at_the_next_real_change(bench):
    setup = """part A ea; price A 1; price A 1 from=2031-01-01; price A 9 from=2033-01-01
        price A 2 from=2030-06-01; price A 3 from=2029-01-01"""
    answers = ask(bench, setup, *(f"cost A on={year}-02-01" for year in (2029, 2030, 2032, 2099)))
    assert pick("cents", answers) == [300, 100, 200, 900]


@pytest.mark.case("R2.4", capability="graphs")
def test_the_day_applies_at_every_level(bench):
    setup = parts("TOP SUB PIN") + "use TOP SUB 2; use SUB PIN 3 from=2030-06-01 until=2030-07-01"
    assert pick("bought", ask(bench, setup, "explode TOP")) == [{"SUB": "2"}]
    bench.clock.set("2030-06-30T12:00:00Z")
    down, up, later = run(bench, "explode TOP; where PIN; where PIN on=2030-07-01")
    assert (down["bought"], up["used_in"], later["used_in"]) == ({"PIN": "6"}, {"SUB": "3", "TOP": "6"}, {})


@pytest.mark.case("R2.5", capability="graphs")
def test_lines_that_overlap_only_in_pairs_are_no_cycle(bench):
    setup = parts("A B C") + "use A B 1 until=2032-01-01; use B C 1 from=2032-01-01; use C A 1"
    [refusal] = ask(bench, setup, "use B C 1 from=2031-12-31 until=2032-01-01")
    assert (refusal["on"], loop(refusal)) == ("2031-12-31", ["AB", "BC", "CA"])


@pytest.mark.case("R2.5", capability="graphs")
def test_a_cycle_that_starts_later_is_found_on_its_first_day(bench):
    setup = parts("A B C D") + "use A B 1; use B D 1 from=2035-01-01; use A C 1 from=2031-01-01;"
    [refusal] = ask(bench, setup + "use C D 1 from=2033-05-05 until=2033-05-06", "use D A 1")
    assert (refusal["on"], loop(refusal)) == ("2033-05-05", ["AC", "CD", "DA"])


@pytest.mark.case("R2.7", capability="graphs")
def test_a_trend_follows_parts_that_join_later(bench):
    setup = (
        parts("A B C D")
        + """use A B 1; use B C 1; price C 1; price C 1.001 from=2031-01-01
        use B D 2 from=2032-01-01 until=2035-01-01; price D 1 from=2033-01-01; price D 2 from=2034-01-01
        price D 7 from=2036-01-01"""
    )
    trend, bad = ask(bench, setup, "trend A from=2030-02-01 until=9000-01-01", "trend A from=2030-02-01")
    days = ["2030-02-01", *(f"{year}-01-01" for year in (2032, 2033, 2034, 2035, 9000))]
    assert table(trend["spans"], "from", "until") == list(pairwise(days))
    assert ([span["cents"] for span in trend["spans"]], bad["error"]) == ([100, None, 300, 500, 100], "usage")


@pytest.mark.case("R3.5", capability="graphs")
def test_an_order_is_judged_by_where_it_ends(bench):
    bench.write("turn", "use B A 1\nuse A B 0\n")
    bench.write("knot", "use C B 1 from=2033-01-01\nuse B C 1\nuse A B 1 from=2032-01-01\n")
    knot, recipe = ask(bench, parts("A B C") + "use A B 1; order turn", "order knot", "recipe B")
    assert (knot["on"], loop(knot), recipe["lines"]) == ("2032-01-01", ["AB", "BA"], {"A": "1"})


@pytest.mark.case("R3.7", capability="graphs")
def test_a_revert_cannot_bring_back_half_a_loop(bench):
    setup = parts("A B") + "use A B 1; use A B 0; use B A 1 from=2031-01-01"
    refusal, recipe = ask(bench, setup, "revert 4", "recipe A")
    assert (loop(refusal), recipe["lines"]) == (["AB", "BA"], {})

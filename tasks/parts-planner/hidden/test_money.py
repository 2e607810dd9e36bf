import pytest
from support import ask, parts, pick, run, table

DECEMBER = "from=2029-12-01"


def quantities(plan):
    return {
        code: " ".join(table([row], "gross", "taken", "order", "spare")[0])
        for code, row in plan["parts"].items()
    }


def row(figures):
    return table([figures], "opening", "restated", "volume", "rates", "closing")[0]


def rows(month):
    return {code: row(figures) for code, figures in month["parts"].items()}


@pytest.mark.case("R4.3", "R4.2", capability="conservation")
def test_a_shared_part_is_netted_once_after_all_its_parents(bench):
    setup = (
        parts("TOP MID LOW PIN")
        + """use TOP LOW 1; use TOP MID 1; use MID LOW 2; use LOW PIN 1
        use TOP PIN 1; price PIN 1; stock LOW 4; lot LOW 4; stock PIN 1; lot PIN 10"""
    )
    plan, again = ask(bench, setup, "plan TOP:1 LOW:1 top:2", "plan LOW:1 TOP:3")
    expected = {"TOP": "3 0 3 0", "MID": "3 0 3 0", "LOW": "10 4 8 2", "PIN": "11 1 10 0"}
    assert quantities(plan) == quantities(again) == expected


@pytest.mark.case("R4.1", "R4.3", capability="conservation")
def test_pieces_come_whole_and_lengths_as_needed(bench):
    setup = (
        parts("DOOR SHEET")
        + parts("ROPE TAPE", "m")
        + """use DOOR SHEET 0.25; use DOOR ROPE 0.1
        use DOOR TAPE 0.1; lot TAPE 0.1; lot ROPE 5; lot ROPE 0; stock SHEET 0.5; stock ROPE 0.05
        price SHEET 1; price ROPE 1; price TAPE 1"""
    )
    expected = {
        "DOOR": "3 0 3 0",
        "SHEET": "0.75 0.5 1 0.75",
        "ROPE": "0.3 0.05 0.25 0",
        "TAPE": "0.3 0 0.3 0",
    }
    assert quantities(ask(bench, setup, "plan DOOR:3")[0]) == expected


@pytest.mark.case("R4.4", "R4.5", "R4.8")
def test_what_is_in_stock_needs_neither_insides_nor_a_price(bench):
    setup = parts("TOP SUB PIN NUT") + "use TOP SUB 1; use TOP NUT 1; use SUB PIN 1; stock SUB 2; stock NUT 9"
    enough, short, bad = ask(bench, setup, "plan TOP:2", "plan TOP:3", "plan")
    assert quantities(enough) == {"TOP": "2 0 2 0", "SUB": "2 2 0 0", "NUT": "2 2 0 0"}
    assert (enough["cents"], enough["charges"]["TOP"]) == (0, 0)
    assert (short["error"], short["parts"], bad["error"]) == ("unpriced", ["PIN"], "usage")


@pytest.mark.case("R4.1", "R4.2", "R3.2", capability="snapshots")
def test_a_plan_can_be_reproduced_after_a_recount(bench):
    setup = (
        "part A ea; price A 1; stock A 4 from=2030-02-01; lot A 4 from=2030-02-01; stock A 9 from=2030-02-01"
    )
    options = "", "on=2030-02-01", "on=2030-02-01 edition=4", "on=2030-02-01 edition=3"
    assert pick("cents", ask(bench, setup, *(f"plan A:10 {option}" for option in options))) == [
        1000,
        400,
        800,
        600,
    ]


@pytest.mark.case("R4.5", "R4.6", "R4.8", capability="conservation")
def test_odd_cents_go_to_the_largest_remainders(bench):
    setup = parts("D C B A") + "price A 0.015; price B 0.015; price C 0.015; price D 0.017"
    [plan] = ask(bench, setup, "plan D:1 C:1 B:1 A:1")
    assert plan["cents"] == 6
    assert (
        [plan["parts"][code]["cents"] for code in "ABCD"]
        == [plan["charges"][code] for code in "ABCD"]
        == [2, 1, 1, 2]
    )


@pytest.mark.case("R4.7", "R4.8", "F1", capability="conservation")
def test_all_takers_share_the_benefit_of_stock(bench):
    setup = (
        parts("X Y SUB PIN")
        + "use X SUB 1; use Y PIN 1; use SUB PIN 1; price PIN 1; price SUB 0.1; stock PIN 2"
    )
    [plan] = ask(bench, setup, "plan Y:1 X:1 PIN:1")
    assert (plan["cents"], [plan["charges"][code] for code in ("PIN", "X", "Y")]) == (110, [34, 43, 33])


@pytest.mark.case("R4.7", "R4.4", "F4", capability="conservation")
def test_spares_carry_their_share_of_what_is_inside_them(bench):
    setup = (
        parts("TOP SUB PIN") + "use TOP SUB 1; use SUB PIN 2; lot SUB 4; lot PIN 10; price PIN 1; stock SUB 1"
    )
    spares, none = ask(bench, setup, "plan TOP:2 SUB:2", "plan PIN:10")
    assert (spares["cents"], spares["charges"]) == (1000, {"TOP": 300, "SUB": 300, "spare": 400})
    assert none["charges"] == {"PIN": 1000, "spare": 0}


@pytest.mark.case("R5.1", capability="conservation")
def test_shelves_are_valued_at_exact_costs(bench):
    setup = (
        parts("A B C D E") + "use A C 1; price B 0.0045; price C 0.0045; stock A 101; stock B 101; stock C 1"
    )
    value, _, _, unpriced = ask(bench, setup, "value", "use A D 1", "stock E 1", "value")
    assert (value["parts"], value["cents"]) == ({"A": 46, "B": 45, "C": 0}, 91)
    assert (unpriced["error"], unpriced["parts"]) == ("unpriced", ["D", "E"])


@pytest.mark.case("R5.2", "R5.3", "R5.5")
def test_months_close_in_turn_and_make_no_edition(bench):
    bench.clock.set("2030-03-31T23:59:59Z")
    setup = "part A ea; price A 1 from=2029-01-01; stock A 2 from=2029-01-01; price A 3 from=2029-12-31"
    months = "2029-12", "2029-11", "2030-02", "2030-03", "2030-13", "2030-01"
    answers = ask(bench, setup, *(f"close {month}" for month in months), "part B ea")
    assert pick("edition", answers) == [4, "out_of_turn", "out_of_turn", "too_early", "usage", 4, 5]
    assert rows(answers[0]) == {"A": (0, 0, 600, 0, 600)}


@pytest.mark.case("R5.3", "R5.4", "R5.7", capability="snapshots")
def test_a_late_correction_surfaces_in_the_next_month(bench):
    setup = parts("SUB PIN") + f"use SUB PIN 2 {DECEMBER}; price PIN 1 {DECEMBER}; stock SUB 10 {DECEMBER}"
    [booked] = ask(bench, setup, "close 2029-12")
    bench.clock.set("2030-02-01T00:00:00Z")
    changes = (
        f"price PIN 1.5 {DECEMBER}; price PIN 2 from=2030-01-31; stock SUB 7 from=2030-01-15; stock SUB 1"
    )
    again, january, _, still = ask(
        bench, changes, "close 2029-12", "close 2030-01", "revert 7", "close 2030-01"
    )
    assert (again, still) == (booked, january)
    assert rows(january) == {"SUB": (2000, 1000, -900, 700, 2800)}


@pytest.mark.case("R5.4", "R5.6", "F5", capability="conservation")
def test_parts_that_vanish_or_are_new_keep_the_books_whole(bench):
    setup = parts("GONE NEVER NEW") + f"price GONE 1 {DECEMBER}; price NEVER 2 {DECEMBER};"
    ask(bench, setup + f"stock GONE 3 {DECEMBER}; stock NEVER 4 {DECEMBER}; close 2029-12")
    bench.clock.set("2030-03-01T00:00:00Z")
    changes = "revert 7; stock GONE 0 from=2030-01-10; stock NEW 5 from=2030-01-10"
    refused, _, january, february = ask(
        bench, changes, "close 2030-01", "price NEW 3 from=2030-01-10", "close 2030-01", "close 2030-02"
    )
    assert refused["error"] == "unpriced"
    assert rows(january) == {
        "GONE": (300, 0, -300, 0, 0),
        "NEVER": (800, -800, 0, 0, 0),
        "NEW": (0, 0, 1500, 0, 1500),
    }
    assert (row(january["total"]), rows(february)) == (
        (1100, -800, 1200, 0, 1500),
        {"NEW": (1500, 0, 0, 0, 1500)},
    )


@pytest.mark.case("R5.4", "R5.6", "R4.6", capability="conservation")
def test_fractions_of_cents_do_not_drift_between_months(bench):
    setup = parts("A B") + "".join(f"price {p} 0.005 {DECEMBER}; stock {p} 1 {DECEMBER};" for p in "AB")
    ask(bench, setup + "close 2029-12; stock A 3; stock B 3; price B 0.006")
    bench.clock.set("2030-02-01T00:00:00Z")
    [january] = run(bench, "close 2030-01")
    assert rows(january) == {"A": (1, 0, 1, -1, 1), "B": (0, 0, 1, 1, 2)}

from functools import partial

import pytest
from support import ask, parts, pick, run, table

from testkit import race


@pytest.mark.case("R3.1", "R3.2", capability="snapshots")
def test_old_editions_ignore_backdated_corrections(bench):
    entered = run(
        bench, "part A ea; part A ea; part A kg; price A 1; part B ea; use A B 2; price B 3; price A 0"
    )
    assert pick("edition", entered) == [1, 2, "conflict", 3, 4, 5, 6, 7]
    questions = [f"cost {code} on=2030-02-01 edition={n}" for code, n in ("A3", "A5", "A7", "B3", "Z9", "A0")]
    answers = ask(bench, "price B 4 from=2030-01-20", *questions)
    assert pick("cents", answers) == [
        100,
        "unpriced",
        600,
        "unknown_part",
        "unknown_edition",
        "unknown_edition",
    ]


@pytest.mark.case("R3.2", "R2.6", "R2.7", capability="snapshots")
def test_spans_that_were_cut_are_whole_in_the_old_edition(bench):
    setup = parts("A B") + "price B 1; use A B 1; use A B 5 from=2031-01-01 until=2032-01-01"
    questions = "history A B", "trend A from=2030-02-01 until=2040-01-01", "where B on=2031-06-01"
    history, trend, where = ask(bench, setup, *(f"{question} edition=4" for question in questions))
    assert table(history["spans"], "from", "until", "qty") == [("2030-01-07", None, "1")]
    assert (table(trend["spans"], "cents"), where["used_in"]) == ([(100,)], {"A": "1"})


@pytest.mark.case("R3.3", capability="snapshots")
def test_known_finds_the_last_edition_at_an_instant(bench):
    ask(bench, "part A ea; price A 1; price A 2")
    bench.clock.set("2030-01-07T12:00:00Z")
    instants = [
        "08:59:59Z",
        "09:00:00Z",
        "12:59:59+01:00",
        "07:00:00-05:00",
        "12:00:00",
        "12:00:00Z edition=1",
    ]
    answers = ask(bench, "price A 3", *(f"cost A on=2030-02-01 known=2030-01-07T{at}" for at in instants))
    assert pick("cents", answers) == ["unknown_part", 200, 200, 300, "usage", "usage"]


@pytest.mark.case("R3.3", "F3", capability="snapshots")
def test_an_old_edition_is_read_on_its_own_day(bench):
    ask(bench, "part A ea; price A 1; price A 2 from=2030-02-01; price A 3 from=2030-03-01")
    bench.clock.set("2030-06-01T00:00:00Z")
    answers = run(bench, "cost A; cost A edition=4; cost A known=2030-03-01T00:30:00+01:00")
    assert pick("cents", answers) == [300, 100, 200]


@pytest.mark.case("R3.4", "R3.1")
def test_a_refused_order_enters_nothing(bench):
    bench.write("bad", "part B ea\nprice A 9\n\nuse A C 1\npart A kg\n")
    bench.write("asks", "price A 9\ncost A\n")
    questions = "order bad", "order asks", "order missing", "cost A", "recipe B", "part B kg"
    bad, asks, *rest, accepted = ask(bench, "part A ea; price A 1", *questions)
    assert table([bad, asks], "error", "line") == [("unknown_part", 4), ("usage", 2)]
    assert (pick("cents", rest), accepted["edition"]) == (["unreadable", 100, "unknown_part"], 3)


@pytest.mark.case("R3.6", capability="snapshots")
def test_a_killed_order_is_whole_or_absent(bench):
    ask(bench, parts("A B") + "price A 0; price B 0")
    wire = bench.tripwire()
    for point in range(1, 40):
        bench.write("rise", f"price A {point}\nprice B {point}\n")
        wire.kill_at(point)
        bench.run("order", "rise", tripwire=wire)
        a, b = pick("cents", run(bench, "cost A; cost B"))
        assert a == b
        if not wire.tripped:
            break
    assert a == 100 * point


@pytest.mark.case("R3.1", "R3.2", capability="snapshots")
def test_editions_made_side_by_side_each_keep_their_figure(bench):
    ask(bench, "part A ea")
    prices = [range(start, start + 8) for start in (10, 20, 30)]
    batches = race(*(partial(run, bench, *(f"price A {price}" for price in batch)) for batch in prices))
    editions = [answer["edition"] for batch in batches for answer in batch]
    assert sorted(editions) == list(range(2, 26))
    costs = pick("cents", run(bench, *(f"cost A edition={edition}" for edition in editions)))
    assert costs == [100 * price for batch in prices for price in batch]


@pytest.mark.case("R3.7", capability="snapshots")
def test_a_revert_spares_days_that_were_set_later(bench):
    setup = """part A ea; price A 1 from=2031-01-01 until=2032-01-01; price A 2 from=2032-01-01
        price A 7 from=2030-01-01 until=2035-01-01; price A 7 from=2033-01-01 until=2034-01-01; revert 4"""
    years = [f"cost A on={year}-06-01" for year in range(2030, 2036)]
    assert pick("cents", ask(bench, setup, *years)) == ["unpriced", 100, 200, 700, 200, 200]
    assert pick("cents", ask(bench, "revert 6", *years, "revert 8")) == [700] * 5 + [200, "unknown_edition"]


@pytest.mark.case("R3.7", "R3.4", "R4.1", capability="snapshots")
def test_reverting_an_order_goes_back_to_before_its_first_line(bench):
    bench.write("change", "price A 2\nprice A 3\npart B ea\nuse A B 1\nstock A 5\nlot A 4\n")
    plan, recipe = ask(bench, "part A ea; price A 1; order change; revert 3", "plan A:1", "recipe B")
    assert (plan["cents"], list(plan["parts"]), recipe["lines"]) == (100, ["A"], {})


@pytest.mark.case("R3.8")
def test_the_book_is_in_order_and_knows_its_end(bench):
    setup = parts("B A10 A-2 A9") + "price B 1.5; use A9 B 2"
    whole, *bad = ask(
        bench, setup, "book limit=4", "book", "book limit=0", "book limit=1001", "book limit=1 after=?"
    )
    assert table(whole["parts"], "code", "cents") == [("A-2", None), ("A10", None), ("A9", 300), ("B", 150)]
    assert (whole["next"], pick("next", bad)) == (None, ["usage"] * 4)


@pytest.mark.case("R3.9", capability="snapshots")
def test_later_pages_keep_the_edition_and_day_of_the_first(bench):
    setup = parts("A C E G") + "price C 1; price E 2; price E 9 from=2030-01-08; use G E 2"
    following = f"book limit=2 after={ask(bench, setup, 'book limit=1')[0]['next']}"
    bench.clock.advance(days=2)
    second, again = ask(bench, parts("B D Z") + "price C 5 from=2030-01-07", following, following)
    [third] = ask(bench, "use G E 3 from=2030-01-07", f"book limit=1 after={second['next']}")
    assert table(second["parts"] + third["parts"], "code", "cents") == [("C", 100), ("E", 200), ("G", 400)]
    assert (again["parts"], third["next"]) == (second["parts"], None)

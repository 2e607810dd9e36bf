import pytest
from support import ask, parts, pick, run

HEADING = "Level;Item;Qty;Unit;Price\n"


def listing(bench, name, rows):
    bench.write(name, HEADING + "\n".join(rows.split()) + "\n")
    return f"listing {name}"


@pytest.mark.case("R6.2", "R6.1")
def test_listings_as_they_are_really_saved(bench):
    text = (
        'PRICE ;Note;unit;Qty;Item;level\r\n;"Tür; ""links""\r\nneu";Pcs;2; door ;0\r\n;;;;;\r\n\r\n'
        "Price;Note;Unit;Qty;Item;Level\r\n1.000,5;Ø8;m;1.250,5;rope;.1\r\n"
    )
    bench.write("a", ("Stückliste;Level\r\n" + text).encode("cp1252"))
    bench.write("b", text.replace("door", "lid").encode("utf-8-sig"))
    bench.write("c", "no heading here\n")
    first, second, door, lid, cost, bad = run(
        bench, "listing a; listing b; recipe DOOR; recipe LID; cost ROPE; listing c"
    )
    assert (pick("edition", [first, second]), cost["cents"]) == ([1, 2], 100050)
    assert door["lines"] == lid["lines"] == {"ROPE": "625.25"}
    assert (bad["error"], bad["lines"]) == ("bad_listing", [])


@pytest.mark.case("R6.3", "R6.4", "R6.5", capability="conservation")
def test_batch_totals_come_back_out_unchanged(bench):
    rows = """0;STOVE;30;pcs 1;DOOR;60;ea ..2;SEAL;75.000;mm ...3;GLUE;150;g;0,02 ..2;PIN;20;pcs;1
        ..2;PIN;40;pcs .1;GLUE;1,5;KG;20"""
    door, seal, down, cost = ask(
        bench,
        listing(bench, "a", rows),
        "recipe DOOR",
        "recipe SEAL",
        "explode STOVE qty=30",
        "cost STOVE qty=30",
    )
    assert (door["lines"], seal["lines"]) == ({"SEAL": "1.25", "PIN": "1"}, {"GLUE": "0.002"})
    assert (down["bought"], cost["cents"]) == ({"GLUE": "1.65", "PIN": "60"}, 9300)


@pytest.mark.case("R6.6", capability="graphs")
def test_a_repeated_assembly_is_neither_doubled_nor_emptied(bench):
    rows = "0;A;1;ea 1;SUB;1;ea 0;B;2;ea 1;SUB;4;ea 2;PIN;12;ea "
    rows += "0;C;1;ea 1;SUB;1;ea 2;PIN;3;ea 0;D;1;ea 1;SUB;5;ea"
    [where] = ask(bench, listing(bench, "a", rows), "where PIN")
    assert where["used_in"] == {"SUB": "3", "A": "3", "B": "6", "C": "3", "D": "15"}


@pytest.mark.case("R6.7", "R6.1", capability="snapshots")
def test_a_listing_replaces_the_future_and_spares_the_past(bench):
    setup = (
        parts("A OLD NEXT SUB PIN")
        + """use A OLD 1; use A NEXT 1 from=2033-01-01; use SUB PIN 2
        price PIN 1; price PIN 9 from=2033-01-01;"""
    )
    setup += listing(bench, "a", "0;A;1;ea 1;SUB;1;ea 1;PIN;1;ea;2") + " from=2031-01-01"
    questions = "explode A on=2030-12-31", "explode A on=2034-01-01", "explode A on=2034-01-01 edition=10"
    *answers, cost = ask(bench, setup, *questions, "cost A on=2034-01-01")
    assert pick("bought", answers) == [{"OLD": "1"}, {"PIN": "3"}, {"OLD": "1", "NEXT": "1"}]
    assert cost["cents"] == 600


@pytest.mark.case("R6.8", "R6.1", "R6.3")
def test_every_faulty_row_is_located_and_nothing_enters(bench):
    rows = ['0;A;1;ea;;"two\nlines"', "1;B;1;ea;2", "1;B;1;ea;3", "1;C;0;ea", "", "1;D;1;oz", "1;E F;1;ea"]
    rows += ["1;OURS;1;m", "1;B;1;g", "1;G;1.5;ea", "1;H;1;ea", "3;I;1;ea"]
    bench.write("a", HEADING.replace("\n", ";Note\n") + "\n".join(rows))
    refusal, absent = ask(bench, "part OURS kg", "listing a", "recipe A")
    assert (refusal["error"], refusal["lines"]) == ("bad_listing", [5, 6, 8, 9, 10, 11, 12, 14])
    assert absent["error"] == "unknown_part"


@pytest.mark.case("R6.9", capability="conservation")
def test_recipes_that_disagree_or_need_rounding_are_refused(bench):
    rows = "0;A;1;ea 1;PIN;2;ea 0;A;2;ea 1;PIN;2;ea 0;B;3;ea 1;PIN;1;ea 0;A;3;ea 1;PIN;6;ea"
    [refusal] = run(bench, listing(bench, "a", rows))
    assert (refusal["error"], refusal["lines"]) == ("bad_listing", [4, 6])


@pytest.mark.case("R6.1", "R6.7", capability="graphs")
def test_a_listing_is_checked_against_the_recipes_that_remain(bench):
    turned = listing(bench, "a", "0;B;1;ea 1;A;1;ea 2;PIN;1;ea")
    knot = listing(bench, "b", "0;B;1;ea 1;A;1;ea")
    refused, accepted = ask(bench, parts("A B") + "use A B 1 from=2035-01-01", knot, turned)
    assert (refused["error"], refused["on"], accepted["edition"]) == ("cycle", "2035-01-01", 4)

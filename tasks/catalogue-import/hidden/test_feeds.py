import pytest
from support import (
    HEAD,
    Supplier,
    counts,
    error,
    feed,
    problems,
    stocked,
)


@pytest.mark.case("R1.1", "R1.4")
def test_mistakes_create_no_supplier(bench):
    assert error(bench.run("status", "../acme")) == "usage"
    assert error(bench.run("load", "acme", "absent")) == "unreadable"
    assert error(bench.run("export", "acme")) == "no-supplier"


@pytest.mark.case("R1.2", "R1.3", "R1.4")
def test_a_feed_replaces_its_own_suppliers_range(bench):
    acme = stocked(bench, "a,Axe,1.5,1", "B,Bat,2,1", "C,Cup,3,1")
    assert counts(Supplier(bench, "other").load(HEAD)) == (1, 0, 0, 0)
    assert counts(acme.load(feed("_,Gap,1,0", "B,Bat,2,2", "A,Axe,1.50,01"))) == (2, 1, 1, 1)
    assert acme.export() == [("A", "Axe", 150, 1), ("B", "Bat", 200, 2), ("_", "Gap", 100, 0)]


@pytest.mark.case("R1.3", "F1", capability="idempotency")
def test_the_same_range_again_is_no_new_edition(bench):
    assert counts(stocked(bench).load(feed("a, Axe ,1.00,5"))) == (1, 0, 0, 0)


@pytest.mark.case("R1.5", "F2")
def test_losing_more_than_half_takes_force(bench):
    rows = [f"S{n},Thing,1,1" for n in range(20)]
    acme = stocked(bench, *rows)
    assert counts(acme.load(feed(*rows[:10]))) == (2, 0, 0, 10)
    assert error(acme.load(feed(*rows[6:]))) == "shrink"
    assert counts(acme.load(feed(*rows[6:]), "--force")) == (3, 10, 0, 6)


@pytest.mark.case("R1.6", "R1.7", "R1.8", capability="parsing")
def test_awkward_titles_arrive_exactly(bench):
    acme = Supplier(bench)
    text = '\ufeff"Stock", Price ,note,SKU,title\r\n\r\n1,1,"x,",a,"two\r\n\n""lines"""\r\n'
    counts(acme.load(text + '1,1,,b,12" pan\n1,1,,c,a\rb\u2028c\t\n1,1,,d, "so"\n1,1,"",e," é "'))
    assert [item[1] for item in acme.export()] == [
        'two\r\n\n"lines"',
        '12" pan',
        "a\rb\u2028c\t",
        '"so"',
        "é",
    ]


@pytest.mark.case("R1.9", capability="parsing")
def test_prices_are_exact(bench):
    acme = stocked(bench, "A,x,0.29,0", "B,x,1.1,0", "C,x,9999999.99,0", "D,x,019.99,0")
    assert [item[2] for item in acme.export()] == [29, 110, 999_999_999, 1999]


@pytest.mark.case("R1.9", "R1.11", capability="parsing")
def test_what_python_would_take_for_a_number_is_not_one(bench):
    prices = ["1e3", "0.00", "1.", ".5", "1.234", "-1", "NaN", "٣", "1_0"]
    rows = [*(f"A,x,{price},1" for price in prices), "ß,,1,+1", f"B,{'é' * 2000},1,1", f"C,{'é' * 2001},1,1"]
    expected = [*(f"{line} price" for line in range(2, 11)), "11 sku", "11 title", "11 stock", "13 title"]
    assert problems(Supplier(bench).load(feed(*rows))) == expected


@pytest.mark.case("R1.1", "R1.10", "R1.11", capability="parsing")
def test_problems_are_placed_by_physical_line(bench):
    acme = stocked(bench)
    body = b'B,"a\nb\nc",1,1\n\nC,"x\n\xff",no,1\nD,x,1\nE,"y\nz",1,many\nF,x,1,1,\n'
    assert problems(acme.load(HEAD.encode() + body)) == ["6 encoding", "8 columns", "9 stock", "11 columns"]
    assert acme.export() == [("A", "Axe", 100, 5)]


@pytest.mark.case("R1.12", capability="parsing")
def test_a_broken_quote_ends_the_reading(bench):
    assert problems(Supplier(bench).load(feed("A", 'B,"x\ny" ,1,1', "C"))) == ["2 columns", "3 quote"]
    assert problems(Supplier(bench).load(feed("A,x,1,1", 'B,x,1,"1', "C"))) == ["3 quote"]


@pytest.mark.case("R1.8", "R1.12", capability="parsing")
def test_a_bad_header_is_the_only_problem(bench):
    assert problems(Supplier(bench).load("")) == ["1 header"]
    assert problems(Supplier(bench).load("\nsku,title,price,stock,SKU\nrubbish\n")) == ["2 header"]


@pytest.mark.case("R1.10", "R1.13")
def test_duplicates_take_their_place_among_other_problems(bench):
    rows = ["A,x,0,1", "A,x,1,1", "a,x,2,1", "B", *(f"A,x,3,{n}" for n in range(30))]
    result = Supplier(bench).load(feed(*rows))
    assert problems(result) == [
        "2 price",
        "4 duplicate",
        "5 columns",
        *(f"{n} duplicate" for n in range(6, 23)),
    ]
    assert result.json()["count"] == 33


@pytest.mark.case("R1.13", "F3")
def test_an_exact_repeat_is_one_item(bench):
    assert counts(Supplier(bench).load(feed("A,Axe,1.5,1", "a,Axe,1.50,1"))) == (1, 1, 0, 0)

import pytest
from support import (
    HEAD,
    Supplier,
    counts,
    detail,
    error,
    problems,
    stockline,
)


def send(bench, content, *options):
    return Supplier(bench).send("stockline", content, *options)


@pytest.mark.case("R5.1", "R5.2", "R5.3", "R5.4", capability="parsing")
def test_trimmed_lines_are_read_as_padded(bench):
    lines = [
        detail("a", "00000450", "0012C", "Café €"),
        "",
        "Cmore",
        detail("B", "7", "4{", "x" * 30 + "junk"),
        "Cy",
    ]
    assert counts(send(bench, stockline(1, *lines) + b"\x1a")) == (1, 2, 0, 0)
    assert Supplier(bench).export() == [
        ("A", "Café €".ljust(30) + "more", 450, 123),
        ("B", "x" * 30 + "y", 7, 40),
    ]


@pytest.mark.case("R5.4", "F5")
def test_back_orders_are_no_stock(bench):
    counts(send(bench, stockline(1, detail("A", stock="0001K"), detail("B", stock="1}"))))
    assert [item[3] for item in Supplier(bench).export()] == [0, 0]


@pytest.mark.case("R5.1", "R5.2", "R5.4", "R5.6", capability="parsing")
def test_bad_records_are_placed_at_their_first_line(bench):
    lines = [detail("A"), "C?", detail("B", "12 4"), detail("C", stock="1A1"), detail("E"), detail("e", "5")]
    content = stockline(1, *lines, total=1).replace(b"?", b"\x81")
    assert problems(send(bench, content)) == ["2 encoding", "4 price", "5 stock", "7 duplicate"]


@pytest.mark.case("R5.5", capability="parsing")
def test_lines_out_of_place_end_the_reading(bench):
    assert problems(send(bench, detail("A"))) == ["1 header"]
    assert problems(send(bench, stockline(1, "Cstray", "Z"))) == ["2 layout"]
    assert problems(send(bench, stockline(1, detail("A")) * 2)) == ["4 layout"]


@pytest.mark.case("R5.6", capability="parsing")
def test_the_trailer_catches_a_cut_transfer(bench):
    assert problems(send(bench, f"H000001\n{detail('A')}\n")) == ["3 trailer"]
    assert problems(send(bench, stockline(1, detail("A"), total=101))) == ["3 trailer"]


@pytest.mark.case("R5.7", "R5.8", capability="idempotency")
def test_an_old_run_is_a_repeat_or_stale(bench):
    counts(send(bench, stockline(9, detail("A"))))
    counts(send(bench, stockline(11, detail("A", "200"))))
    assert counts(send(bench, stockline(9, detail("A")))) == (1, 1, 0, 0)
    assert error(send(bench, stockline(10, detail("A")), "--force")) == "stale"
    assert error(Supplier(bench).load(HEAD, "--delivery", "run-9")) == "reused"
    assert Supplier(bench).shop() == (2, [("A", "Thing", 200, 1)])

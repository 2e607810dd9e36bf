import pytest
from support import ANA, W1, W2, back, feed, run, shift, week


def load(bench, name, lines, added, problems=()):
    bench.write(name, "\r\n".join(lines).encode("latin-1"))
    return f"punches {name}", {
        "added": added,
        "problems": [{"line": n, "reason": why} for n, why in problems],
    }


def taps(day, *punches):
    """Each is like "900 I"."""
    return [f"ana|{day}|{punch.replace(' ', '|')}|ward" for punch in punches]


@pytest.mark.case("R6.1", "R6.2")
def test_a_dump_with_all_its_noise(bench):
    lines = [
        "*** R\xe9sidence \x85 ***",
        " bo |10/01/29| 2000 |i| kitchen ",
        "",
        "ana|10/1/29|5|I|ward",
        "ana|10/1/29|60|O|ward",
        "cy|10/1/29|100|O|ward",
        "ana|10/1/29|105|o|caf\xe9",
        "bo|13/01/29|2100|O",
        "bo|10/1/29|2401|O",
        "bo|10/1/29|2200|I",
        "bo|10/1/29|2400|O",
    ]
    problems = [(5, "malformed"), (6, "unknown_worker"), *((line, "malformed") for line in (8, 9, 10))]
    loaded = load(bench, "d.txt", lines, ["bo-202910012000", "ana-202910010505"], problems)
    feed(
        bench,
        *ANA,
        "hire bo UTC",
        "rate bo 2029-01-01 9",
        loaded,
        week(W1, minutes=60),
        week(W1, "bo", minutes=240),
    )


@pytest.mark.case("R6.3", capability="time")
def test_the_order_of_punches_settles_the_repeated_hour(bench):
    lines = taps("11/4/29", "30 I", "145 O", "115 I", "150 O")
    loaded = load(bench, "d.txt", lines, ["ana-202911040530", "ana-202911040715"])
    feed(bench, *ANA, loaded, week("2029-10-29", minutes=110))


@pytest.mark.case("R6.3", capability="time")
def test_a_clock_that_was_not_put_forward(bench):
    loaded = load(
        bench,
        "d.txt",
        taps("3/11/29", "100 I", "215 O", "245 I", "500 O"),
        ["ana-202903110700", "ana-202903110845"],
    )
    feed(bench, *ANA, loaded, week("2029-03-05", minutes=150))


@pytest.mark.case("R6.4", "F5")
def test_double_taps_are_one_punch(bench):
    lines = taps("10/1/29", "900 I", "905 I", "909 I", "1000 O", "1004 O", "1009 O", "1015 O", "1016 O")
    feed(
        bench,
        *ANA,
        load(bench, "d.txt", lines, ["ana-202910011400"], [(8, "unpaired")]),
        week(W1, minutes=69),
    )


@pytest.mark.case("R6.5")
def test_punches_that_make_no_shift_are_reported(bench):
    lines = [
        *taps("10/1/29", "700 O", "800 I", "900 I", "1000 O", "1200 I", "1400 O", "1500 I"),
        *taps("10/3/29", "900 O", "1000 I"),
    ]
    problems = [(1, "unpaired"), (2, "unpaired"), (5, "overlap"), (7, "bad_length"), (9, "unpaired")]
    feed(bench, *ANA, shift(1, "13:00-13:30"), load(bench, "d.txt", lines, ["ana-202910011400"], problems))


@pytest.mark.case("R6.6", capability="conservation")
def test_an_overlapping_dump_neither_pays_twice_nor_undoes_corrections(bench):
    days = [taps(f"10/{day}/29", "900 I", "1000 O") for day in (1, 2, 3, 4)]
    ids = [f"ana-2029100{day}1400" for day in (1, 2, 3, 4)]
    feed(
        bench,
        *ANA,
        load(bench, "first.txt", days[0] + days[1] + days[2], ids[:3]),
        f"void {ids[0]}",
        shift(2, "09:00-09:30", ids[1]),
        run(W1, pay="90.00"),
        load(bench, "second.txt", [line for day in days for line in day], ids[3:]),
        run(W2, back=back((W1, "60.00"))),
    )


@pytest.mark.case("R6.7", "R5.2", capability="snapshots")
def test_a_dump_is_one_entry_that_outlives_its_file(bench):
    bench.write("d.txt", "\n".join(taps("10/1/29", "900 I", "1000 O", "1100 I", "1130 O", "1200 I")))
    feed(bench, *ANA, ("punches d.txt", {"entry": 3}), ("punches d.txt", {"entry": 4, "added": []}))
    (bench.files / "d.txt").unlink()
    feed(
        bench,
        ("punches d.txt", "no_file"),
        (f"asof 2 week ana {W1}", {"minutes": 0}),
        (f"asof 3 week ana {W1}", {"minutes": 90}),
        ("history ana-202910011600", {"versions": [{"entry": 3}]}),
    )

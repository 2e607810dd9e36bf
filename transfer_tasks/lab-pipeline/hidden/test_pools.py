# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
import pytest
from histories import History
from strain import costs_in_proportion, costs_the_same, wells
from support import dose, fill, full_lab, op, pour, read


def pooled(bench, **pools):
    """A tube and a reading for each pool, whose samples are letters."""
    lab = full_lab(bench)
    for tube, samples in pools.items():
        lab.record(*(fill(tube, sample) for sample in samples), dose(tube, f"mix-{tube}"), read(tube, tube))
    return lab


@pytest.mark.case("R5.1", "R5.3", "R5.5", "F9", capability="domain")
def test_a_value_on_the_cutoff_is_high(bench):
    lab = pooled(bench, a="w", b="x", c="y")
    lab.measure(a=49, b=50, c=51)
    lab.calls(w="negative", x="positive", y="positive")
    lab.run()


@pytest.mark.case("R5.2", "R5.6", "R5.7", capability="domain")
def test_calls_are_by_assay_and_for_held_samples(bench):
    lab = pooled(bench, a="w")
    lab.record(read("other", "a", "rsv"), fill("b", "x"), pour("b", "c", tip="T"))
    lab.record(fill("d", "y"), pour("d", "e", tip="T"), read("soiled", "e"))
    lab.measure(other=1)
    wanted = {"w": {"flu": "pending", "rsv": "negative"}, "x": {}, "y": {"flu": "redo"}, "z": {}}
    lab.expect(op("calls", samples=list("wxyz")), calls=wanted)
    lab.run()


@pytest.mark.case("R5.3", "R5.5", "R5.7", capability="graphs")
def test_rows_and_columns_find_one_positive_but_not_two(bench):
    lab = pooled(bench, a="wx", b="yz", c="wy", d="xz")
    lab.measure(a=90, b=1, c=90, d=1)
    lab.calls(w="positive", x="negative", y="negative", z="negative")
    lab.measure(b=90, d=90)
    lab.calls(w="redo", x="redo", y="redo", z="redo")
    lab.run()


@pytest.mark.case("R5.4", "R5.5", capability="graphs")
def test_samples_in_conflict_still_count_as_cleared(bench):
    lab = pooled(bench, a="wxy", b="wx", c="xz")
    lab.measure(a=1, b=90, c=90)
    lab.calls(w="conflict", x="conflict", y="negative", z="positive")
    lab.run()


@pytest.mark.case("R5.5", "R5.6", "R5.7", capability="graphs")
def test_a_positive_hides_the_rest_of_its_pool(bench):
    lab = pooled(bench, a="wxy", b="w", c="wy")
    lab.measure(a=90, b=90)
    lab.calls(w="positive", x="redo", y="pending")
    lab.run()


@pytest.mark.case("R5.8", capability="graphs")
def test_a_recall_changes_the_call_of_a_sample_that_it_never_touched(bench):
    lab = pooled(bench, a="w", b="wx")
    lab.measure(a=1, b=90)
    lab.do("recall", id="n", lot="mix-a")
    lab.calls(w="redo", x="redo")
    lab.do("lift", id="n")
    lab.calls(w="negative", x="positive")
    lab.do("amend", entries=[read("a", "a", "rsv")])
    lab.calls(x="redo")
    lab.do("strike", ids=["b"])
    lab.calls(x=None)
    lab.run()


@pytest.mark.case("R5.8", "R3.2", "F2", "F3", "F4", "F6", "F9", capability="graphs")
def test_seeded_calls_match_a_replay(bench):
    History(bench, 4, stage=5, vessels=list("abcdefgh"), tips=0.02, spill=0, fill=8, dose=1, read=10).play(
        150
    )


@pytest.mark.case("R5.9", capability="bounded-resources")
def test_asking_for_a_call_does_not_open_its_pools(bench):
    def scenario(lab, size):
        lab.record(*(fill("a", f"s{n}", 1) for n in range(size)), read("pool", "a"))
        lab.record(fill("b", "s0"), *(read(f"r{n}", "b") for n in range(size)))
        lab.measure(pool=90)
        yield
        for _ in range(200):
            lab.record(dose("c", "water"))
            lab.calls(s0="pending", s1="redo")

    costs_the_same(bench, scenario, 2500)


@pytest.mark.case("R5.8", "R5.10", "R4.14", capability="bounded-resources")
def test_a_change_does_not_run_down_a_chain_of_pools(bench):
    def scenario(lab, size):
        for_each = [
            (fill(well, f"s{n}"), fill(well, f"s{n + 1}"), read(f"r{n}", well))
            for n, well in enumerate(wells(lab, size))
        ]
        lab.record(*(entry for entries in for_each for entry in entries))
        lab.measure(**{f"r{n}": 90 for n in range(size)})
        yield
        for _ in range(25):
            lab.measure(r9=1)
            lab.calls(s7="redo", s8="positive", s9="negative", s11="positive")
            lab.measure(r9=90)
            lab.calls(s8="redo", s11="redo")

    costs_the_same(bench, scenario, 1200)


@pytest.mark.case("R5.10", "R3.12", capability="bounded-resources")
def test_clearing_a_large_pool_one_by_one_in_one_export(bench):
    def scenario(lab, size):
        for_each = [
            (fill(well, f"s{n}"), pour(well, "a"), read(f"r{n}", well))
            for n, well in enumerate(wells(lab, size))
        ]
        lab.record(*(entry for entries in for_each for entry in entries), read("pool", "a"))
        lab.measure(pool=90)
        yield
        lab.measure(**{f"r{n}": 1 for n in range(1, size)})
        lab.calls(s0="positive", s1="negative")

    costs_in_proportion(bench, scenario, 2000)

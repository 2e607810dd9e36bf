# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
import pytest
from histories import History
from strain import costs_in_proportion, costs_the_same, survives_kills, wells
from support import dose, fill, full_lab, op, plate, pour, read, spill, wash


@pytest.mark.case("R3.1", "R3.4", capability="graphs")
def test_entries_of_one_second_keep_their_first_order(bench):
    present = int(bench.clock.now.timestamp())
    lab = full_lab(bench)
    lab.record(pour("a", "b", id="z", at=5), dose("a", "mix", id="y"), pour("a", "c", id="x", at=present))
    lab.do("amend", entries=[dose("a", "buffer", id="y"), pour("a", "b", id="z", at=present)])
    lab.record(wash("c", at=present - 1), pour("a", "d", at=4_000_000_000))
    lab.expect(op("reach", lot="buffer"), vessels=["a", "c", "d"])
    lab.refuse(op("record", entries=[wash("a", at=4_000_000_001)]), "invalid")
    lab.run()


@pytest.mark.case("R3.3", "R3.4", "R3.6", capability="domain")
def test_a_second_upload_undoes_no_correction(bench):
    present = int(bench.clock.now.timestamp())
    upload = [fill("a", "s1", id="f"), dose("a", "mix", id="d"), read("r", "a")]
    lab = full_lab(bench)
    lab.record(*upload)
    lab.run()
    bench.clock.advance(hours=1)
    lab.do("amend", entries=[fill("a", "s2", id="f")])
    lab.do("strike", ids=["d", "d"])
    lab.record(*upload)
    lab.refuse(op("record", entries=[fill("a", "s2", id="f")]), "conflict")
    lab.refuse(op("record", entries=[fill("a", "s1", id="f", at=present)]), "conflict")
    lab.expect(op("look", vessel="a", at=present), samples=["s2"], lots=[], ul=100)
    lab.do("strike", ids=["r", "d"])
    lab.record(*upload)
    lab.refuse(op("reading", id="r"), "unknown")
    lab.run()


@pytest.mark.case("R3.3", "R3.4", "R3.5", "F5", capability="domain")
def test_corrections_that_are_refused(bench):
    lab = full_lab(bench)
    lab.record(fill("a", "s1", id="f"), wash("a", id="w"))
    lab.do("strike", ids=["w"])
    lab.refuse(op("amend", entries=[fill("a", "s2", id="f"), wash("b", id="w")]), "conflict")
    lab.refuse(op("amend", entries=[dose("a", "mix", id="f")]), "conflict")
    lab.refuse(op("amend", entries=[wash("a", id="never")]), "unknown")
    lab.refuse(op("strike", ids=["f", "never"]), "unknown")
    lab.look("a", samples=["s1"])
    lab.do("amend", entries=[fill("b", "s1", id="f", at=7), fill("c", "s1", id="f")])
    lab.look("b", ul=0)
    lab.expect(op("look", vessel="c", at=7), ul=100)
    lab.run()


@pytest.mark.case("R3.2", "R3.3", "R3.7", capability="graphs")
def test_a_late_wash_cuts_a_path_and_striking_it_mends_it(bench):
    lab = full_lab(bench)
    lab.do("recall", id="n", lot="mix")
    lab.record(
        dose("a", "mix", 50, at=10),
        dose("a", "water", 30, at=30),
        pour("a", "b", at=40),
        read("r", "b", at=50),
    )
    lab.record(wash("a", id="w", at=20))
    lab.spoiled()
    lab.look("a", ul=20)
    lab.expect(op("look", vessel="a", at=19), ul=50, tainted=True)
    lab.expect(op("look", vessel="a", at=20), ul=0, tainted=False)
    lab.do("strike", ids=["w"])
    lab.spoiled("r")
    lab.look("a", ul=70)
    lab.run()


@pytest.mark.case("R3.8", "F6", capability="graphs")
def test_a_window_is_about_the_dose_and_not_its_travels(bench):
    lab = full_lab(bench)
    for vessel, at in zip("abcd", (9, 10, 19, 20), strict=True):
        lab.record(dose(vessel, "mix", at=at), read(vessel, vessel, at=99))
    lab.record(pour("a", "e", at=15), read("e", "e", at=16), pour("c", "f", at=50), read("f", "f", at=51))
    lab.do("recall", id="n", lot="mix", until=20, **{"from": 10})
    lab.spoiled("b", "c", "f")
    lab.refuse(op("recall", id="n", lot="mix", until=10, **{"from": 10}), "invalid")
    lab.do("recall", id="n", lot="mix", until=10)
    lab.spoiled("a", "e")
    lab.run()


@pytest.mark.case("R3.2", "R3.3", "R3.4", "R3.7", "R3.8", "F2", "F3", "F4", "F6", capability="graphs")
def test_seeded_corrections_match_a_replay(bench):
    History(bench, 1, stage=3).play(80)
    History(bench, 2, stage=3, vessels=["a", "b", "P:A1", "P:A2", "P:B2"], tips=0.5, spill=2, wash=9).play(80)


@pytest.mark.case("R1.5", "R3.2", "F2", "F3", "F4", "F6", capability="crash-safety")
def test_a_seeded_history_is_killed_at_every_write(bench):
    survives_kills(History(bench, 3, stage=3), changes=3)


@pytest.mark.case("R3.9", "R3.10", "R3.11", capability="bounded-resources")
def test_a_bottle_that_is_much_drawn_from_stays_cheap(bench):
    def scenario(lab, size):
        drawn = wells(lab, size)
        lab.record(dose("a", "buffer", 900_000, at=0), *(pour("a", well, 1, at=10) for well in drawn))
        lab.record(*(read(f"r{n}", well, at=11) for n, well in enumerate(drawn[::4])))
        yield
        for turn in range(1, 41):
            lab.record(pour("a", "b", 1, at=5))
            lab.look("a", ul=900_000 - size - turn, lots=["buffer"])
            lab.reading("r1", lots=["buffer"])
        lab.record(dose("a", "dust", at=20), pour("a", "c", at=21), read("last", "c", at=22))
        for _ in range(40):
            lab.do("recall", id="n", lot="dust")
            lab.spoiled("last")
            lab.expect(op("reach", lot="dust"), vessels=["a", "c"])
            lab.do("lift", id="n")

    costs_the_same(bench, scenario, 8000)


@pytest.mark.case("R3.9", "R3.10", capability="bounded-resources")
def test_a_correction_to_a_much_reused_well_ends_at_its_wash(bench):
    def scenario(lab, size):
        uses = [
            (fill("a", f"s{n}", at=10 * n), read(f"r{n}", "a", at=10 * n + 5), wash("a", at=10 * n + 9))
            for n in range(size)
        ]
        lab.do("recall", id="n", lot="mix")
        lab.record(*(entry for use in uses for entry in use))
        yield
        for turn in range(60):
            use = (1, size // 2, size - 1)[turn % 3]
            lab.record(dose("a", "mix", at=10 * use + 2, id=f"d{turn}"))
            lab.reading(f"r{use}", spoiled=True)
            lab.record(wash("a", at=10 * use + 3, id=f"w{turn}"))
            lab.expect(op("look", vessel="a", at=10 * use + 4), ul=0, tainted=False)
            lab.do("strike", ids=[f"d{turn}", f"w{turn}"])

    costs_the_same(bench, scenario, 2500)


@pytest.mark.case("R3.9", "R3.10", capability="bounded-resources")
def test_what_reached_a_source_after_the_pour_is_not_upstream(bench):
    def scenario(lab, size):
        lab.record(dose("a", "first", at=1), pour("a", "b", at=2), read("r", "b", at=3))
        lab.record(*(dose("a", f"lot{n}", at=10 + n) for n in range(size)))
        yield
        for turn in range(150):
            lab.record(read(f"r{turn}", "b", at=5 + size + turn))
            lab.look("b", lots=["first"])
            lab.expect(op("look", vessel="b", at=size), ul=10)

    costs_the_same(bench, scenario, 6000)


@pytest.mark.case("R3.11", "R3.13", capability="bounded-resources")
def test_a_narrow_recall_of_a_common_lot_costs_its_window(bench):
    def scenario(lab, size):
        places = list(enumerate(wells(lab, size)))
        lab.record(
            *(dose(well, "water", at=n) for n, well in places),
            *(read(f"r{n}", well, at=n) for n, well in places),
        )
        yield
        for turn in range(150):
            lab.do("recall", id="n", lot="water", until=turn % 25 + 1, **{"from": turn % 25})
            lab.spoiled(f"r{turn % 25}")

    costs_the_same(bench, scenario, 3500)


@pytest.mark.case("R3.8", "R3.9", capability="bounded-resources")
def test_other_recalls_of_a_lot_make_a_look_no_dearer(bench):
    def scenario(lab, size):
        for n in range(size):
            lab.do("recall", id=f"n{n}", lot="water", until=10 * n + 5, **{"from": 10 * n})
        middle = 10 * (size // 2)
        lab.record(dose("a", "water", at=middle + 2), dose("b", "water", at=middle + 7))
        yield
        for _ in range(400):
            lab.look("a", tainted=True)
            lab.look("b", tainted=False)

    costs_the_same(bench, scenario, 2500)


@pytest.mark.case("R3.13", capability="bounded-resources")
def test_listing_the_spoiled_does_not_trace_old_recalls_again(bench):
    def scenario(lab, size):
        chain = wells(lab, size)
        lab.record(dose(chain[0], "mix"), *map(pour, chain, chain[1:]), read("r", chain[-1]))
        lab.do("recall", id="n", lot="mix")
        yield
        for _ in range(150):
            lab.record(wash("a"))
            lab.spoiled("r")

    costs_the_same(bench, scenario, 3000)


@pytest.mark.case("R3.10", "R3.11", "R3.12", capability="bounded-resources")
def test_readings_along_a_dilution_series_share_their_upstream(bench):
    def scenario(lab, size):
        chain = wells(lab, size)
        yield
        links = [pour(chain[n - 1], chain[n], at=n) for n in range(1, size)]
        lab.record(*(read(f"r{n}", well, at=size) for n, well in enumerate(chain)), *reversed(links))
        lab.record(dose(chain[0], "mix", at=0))
        lab.do("recall", id="n", lot="mix")
        lab.spoiled(*(f"r{n}" for n in range(size)))
        lab.do("strike", ids=[link["id"] for link in links[::2]])
        lab.spoiled("r0")

    costs_in_proportion(bench, scenario, 2500)


@pytest.mark.case("R3.9", "R3.11", "R3.12", capability="bounded-resources")
def test_a_tip_that_is_never_washed_does_not_multiply_paths(bench):
    def scenario(lab, size):
        lab.record(
            dose("a", "mix"),
            *(pour("abc"[n % 3], "abc"[(n + 1) % 3], tip="T") for n in range(size)),
            read("r", "c"),
        )
        yield
        lab.do("recall", id="n", lot="mix")
        lab.spoiled("r")
        lab.expect(op("reach", lot="mix"), vessels=["T", "a", "b", "c"])
        lab.look("b", lots=["mix"], tainted=True)

    costs_in_proportion(bench, scenario, 3000)


@pytest.mark.case("R2.5", "R3.11", "R3.12", capability="bounded-resources")
def test_a_plate_that_is_knocked_again_and_again(bench):
    def scenario(lab, size):
        lab.do("add", plates=[plate("Q", 4, 6)])
        lab.record(
            dose("Q:A1", "mix"),
            *(entry for n in range(size) for entry in (spill("Q"), read(f"r{n}", "Q:A6"))),
        )
        yield
        lab.do("recall", id="n", lot="mix")
        lab.spoiled(*(f"r{n}" for n in range(4, size)))

    costs_in_proportion(bench, scenario, 250)


@pytest.mark.case("R3.9", "R3.10", "R3.12", capability="bounded-resources")
def test_a_long_chain_that_gains_a_lot_at_each_step(bench):
    def scenario(lab, size):
        chain = wells(lab, size + 1)
        yield
        steps = [(dose(chain[n], f"lot{n}"), pour(chain[n], chain[n + 1])) for n in range(size)]
        lab.record(*(entry for step in steps for entry in step), read("r", chain[-1]))
        lab.reading("r", lots=sorted(f"lot{n}" for n in range(size)))

    costs_in_proportion(bench, scenario, 6000)

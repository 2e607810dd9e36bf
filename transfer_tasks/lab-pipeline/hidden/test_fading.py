# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
import pytest
from histories import History
from signing import Signer
from strain import costs_in_proportion, costs_the_same, survives_kills, wells
from support import dose, fill, full_lab, op, pour, read, ruled, spill, wash


def recalled(bench, strength):
    lab = full_lab(bench)
    lab.do("recall", id="n", lot="mix", strength=strength)
    return lab


@pytest.mark.case("R10.1", "R10.2", "R10.5", "R10.7", "R10.11", capability="graphs")
def test_each_wash_takes_four_and_the_rest_travels_on(bench):
    lab = recalled(bench, 9)
    lab.record(
        dose("a", "mix"),
        fill("a", "s1"),
        pour("a", "b"),
        wash("b"),
        pour("b", "c"),
        wash("c"),
        pour("c", "d"),
        wash("d"),
    )
    lab.look("a", level=9)
    lab.look("b", level=5, tainted=True, lots=[], samples=[], strays=[])
    lab.look("c", level=1, tainted=True)
    lab.look("d", level=0, tainted=False)
    lab.expect(op("reach", lot="mix"), vessels=["a"])
    for strength in (0, 10):
        lab.refuse(op("recall", id="n", lot="mix", strength=strength), "invalid")
    lab.run()


@pytest.mark.case("R10.3", "R10.4", "R10.11", "F3", "F4", capability="graphs")
def test_tips_and_spills_thin_a_level(bench):
    lab = recalled(bench, 8)
    lab.record(dose("b", "mix"), pour("a", "b", tip="T"), pour("c", "P:A1", tip="T"), spill("P"), spill("P"))
    for vessel, level in (("a", 0), ("T", 8), ("c", 6), ("P:A1", 6), ("P:A2", 3)):
        lab.look(vessel, level=level)
    lab.look("P:A3", level=0, tainted=False, lots=["mix"])
    lab.run()


@pytest.mark.case("R10.6", "R10.7", capability="graphs")
def test_a_recall_without_strength_does_not_hide_one_with(bench):
    lab = recalled(bench, 6)
    lab.do("recall", id="plain", lot="mix")
    lab.do("recall", id="weak", lot="mix", strength=3)
    lab.record(dose("a", "mix"), dose("a", "mix"), pour("a", "b"), wash("b"))
    lab.look("a", level=6)
    lab.look("b", level=2, tainted=True)
    lab.do("lift", id="n")
    lab.look("b", level=0, tainted=False)
    lab.do("lift", id="weak")
    lab.look("a", level=0, tainted=True)
    lab.run()


@pytest.mark.case("R10.8", "R10.9", "F13", capability="domain")
def test_tolerance_is_by_assay_and_only_for_levels(bench):
    lab = recalled(bench, 3)
    lab.do("recall", id="plain", lot="dust")
    lab.record(
        dose("a", "mix"), read("flu", "a"), read("rsv", "a", "rsv"), dose("b", "dust"), read("plain", "b")
    )
    lab.do("tolerate", assay="flu", level=3)
    lab.do("add", assays=[{"id": "flu", "cutoff": 50}])
    lab.spoiled("rsv", "plain")
    lab.do("tolerate", assay="flu", level=2)
    lab.do("tolerate", assay="rsv", level=9)
    lab.spoiled("flu", "plain")
    lab.refuse(op("tolerate", assay="mumps", level=1), "unknown")
    lab.run()


@pytest.mark.case("R10.10", capability="graphs")
def test_lifting_the_last_strong_recall_clears_readings_beyond_washes(bench):
    lab = recalled(bench, 9)
    lab.record(
        dose("a", "mix"),
        wash("a"),
        read("one", "a"),
        wash("a"),
        read("two", "a"),
        wash("a"),
        read("three", "a"),
    )
    lab.spoiled("one", "two")
    lab.do("recall", id="n", lot="mix", strength=5)
    lab.spoiled("one")
    lab.do("lift", id="n")
    lab.spoiled()
    lab.run()


@pytest.mark.case("R10.10", "R8.9", "R8.11", "R9.10", capability="graphs")
def test_a_step_in_the_book_before_a_wash_takes_a_report_back(bench):
    lab, signer = full_lab(bench), Signer(bench)
    lab.record(wash("P"), fill("P:A1", "s1"), fill("P:A2", "s2"), read("r1", "P:A1"), read("r2", "P:A2"))
    lab.measure(r1=1, r2=1)
    lab.do("recall", id="n", lot="MIX", strength=7)
    lab.run()
    signer.work()
    bench.write("room/book.log", ruled("300101-0900 nk add 5 mix p:a1"))
    lab.ask(op("sync", folder="room"))
    assert signer.published() == {"s2": "negative"}
    assert signer.work() == ["s1"]
    lab.ask(op("tolerate", assay="flu", level=4))
    assert signer.published() == {"s2": "negative"}


@pytest.mark.case("R10.10", "R7.3", capability="graphs")
def test_a_leftover_is_good_for_one_assay_and_not_for_another(bench):
    lab = recalled(bench, 7)
    lab.record(
        dose("a", "mix"), fill("a", "s1"), read("r1", "a"), read("r2", "a", "rsv"), wash("a"), fill("a", "s1")
    )
    lab.do("tolerate", assay="rsv", level=4)
    kits = [{"id": "k", "assays": ["flu", "rsv"], "count": 9}]
    answer = lab.ask(op("plan", portion=10, kits=kits, prices={"flu": {"swab": 1}, "rsv": {"swab": 2}}))
    assert [job["assay"] for job in answer["jobs"]] == ["rsv"]


@pytest.mark.case("R10.10", "R10.11", "R6.3", capability="graphs")
def test_a_residue_accounts_for_a_failed_control_but_is_no_suspect(bench):
    lab = recalled(bench, 6)
    lab.record(dose("a", "mix"), wash("a"), dose("a", "salt"), read("c", "a", control=True))
    lab.measure(c=90)
    lab.expect(op("suspects", assay="flu"), incidents=[], unexplained=[])
    lab.do("tolerate", assay="flu", level=5)
    lab.expect(op("suspects", assay="flu"), vouched={"salt": None})
    lab.run()


@pytest.mark.case(
    "R10.6", "R10.9", "R10.10", "R3.2", "F2", "F3", "F4", "F6", "F9", "F13", capability="graphs"
)
def test_seeded_levels_match_a_replay(bench):
    History(
        bench, 10, stage=10, vessels=["a", "b", "c", "P:A1", "P:A2"], tips=0.3, fill=1, wash=12, spill=1
    ).play(130)
    History(bench, 11, stage=10, vessels=list("abcde"), tips=0.05, spill=0, wash=10).play(100)


@pytest.mark.case("R10.10", "R1.5", "F2", "F3", "F4", "F6", "F9", "F13", capability="crash-safety")
def test_a_seeded_history_with_levels_is_killed_at_every_write(bench):
    survives_kills(History(bench, 12, stage=10, vessels=list("abcde"), tips=0, spill=0, wash=8), changes=2)


@pytest.mark.case("R10.12", capability="bounded-resources")
def test_a_reused_well_is_followed_through_two_washes_and_no_more(bench):
    def scenario(lab, size):
        uses = [(dose("a", "mix", at=n), read(f"r{n}", "a", at=n), wash("a", at=n)) for n in range(size)]
        lab.record(*(entry for use in uses for entry in use))
        yield
        for turn in range(90):
            use = (1, size // 2, size - 4)[turn % 3]
            lab.do("recall", id="n", lot="mix", strength=9, until=use + 1, **{"from": use})
            lab.spoiled(f"r{use}", f"r{use + 1}", f"r{use + 2}")
            lab.expect(op("look", vessel="a", at=use + 1), level=1)

    costs_the_same(bench, scenario, 2000)


@pytest.mark.case("R10.12", capability="bounded-resources")
def test_washes_are_counted_along_a_path_through_many_vessels(bench):
    def scenario(lab, size):
        chain = wells(lab, size + 1)
        hops = [(pour(chain[n], chain[n + 1], at=n + 1), wash(chain[n + 1], at=n + 1)) for n in range(size)]
        lab.record(dose(chain[0], "mix", at=0), *(entry for hop in hops for entry in hop))
        lab.record(read("near", chain[2]), read("far", chain[-1]))
        yield
        for _ in range(60):
            lab.do("recall", id="n", lot="mix", strength=9)
            lab.spoiled("near")
            lab.look(chain[-1], level=0)
            lab.do("lift", id="n")

    costs_the_same(bench, scenario, 2500)


@pytest.mark.case("R10.12", "R3.12", capability="bounded-resources")
def test_a_new_tolerance_shares_the_upstream_of_its_readings(bench):
    def scenario(lab, size):
        lab.do("recall", id="n", lot="mix", strength=7)
        uses = [(pour("a", "b", tip="T"), read(f"r{n}", "b"), wash("b")) for n in range(size)]
        lab.record(dose("a", "mix"), wash("a"), *(entry for use in uses for entry in use))
        yield
        lab.do("tolerate", assay="flu", level=4)
        lab.spoiled()
        lab.do("tolerate", assay="flu", level=1)
        lab.spoiled(*(f"r{n}" for n in range(size)))

    costs_in_proportion(bench, scenario, 1500)

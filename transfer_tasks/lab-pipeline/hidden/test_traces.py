# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
import pytest
from support import dose, fill, full_lab, op, pour, read, spill, wash


@pytest.mark.case("R2.1", "R2.2", "R2.4", capability="graphs")
def test_a_used_tip_soils_both_ends_of_the_next_pour(bench):
    lab = full_lab(bench)
    lab.record(
        fill("a", "s1"), dose("a", "mix"), pour("a", "b", tip="T"), fill("c", "s2"), pour("c", "d", tip="T")
    )
    for vessel in "cd":
        lab.look(vessel, samples=["s2"], strays=["s1"], lots=["mix"])
    lab.look("b", samples=["s1"], strays=[])
    lab.record(pour("d", "e"), pour("a", "d"))
    lab.look("e", samples=["s2"], strays=["s1"])
    lab.look("d", samples=["s1", "s2"], strays=[])
    lab.run()


@pytest.mark.case("R2.3", "R2.4", "F3", capability="graphs")
def test_a_tip_picks_up_from_the_target_for_next_time(bench):
    lab = full_lab(bench)
    lab.record(dose("a", "mix"), fill("b", "s1"), pour("a", "b", tip="T"))
    lab.look("a", strays=[])
    lab.look("T", ul=0, samples=[], strays=["s1"], lots=["mix"])
    lab.record(pour("a", "c", tip="T"), wash("T"), pour("d", "e", tip="T"))
    lab.look("a", strays=["s1"])
    lab.look("e", strays=[], lots=[])
    lab.run()


@pytest.mark.case("R1.7", "R1.8", "R2.3", "R2.9", "R2.10", "R2.11", capability="domain")
def test_tips_plates_and_assays_keep_to_their_fields(bench):
    lab = full_lab(bench)
    misplaced = (
        fill("T", "s"),
        dose("T", "x"),
        pour("a", "T"),
        pour("a", "b", tip="c"),
        spill("a"),
        read("r", "T"),
    )
    for bad in (*misplaced, read("r", "P"), read("r", "a", "mumps")):
        lab.refuse(op("record", entries=[bad]), "unknown")
    lab.refuse(op("add", tips=[{"id": "a"}]), "conflict")
    lab.refuse(op("add", assays=[{"id": "flu", "cutoff": 51}]), "conflict")
    lab.do("add", assays=[{"id": "flu", "cutoff": 50}, {"id": "a", "cutoff": 0}])
    lab.record(wash("a", id="w"))
    lab.refuse(op("reading", id="w"), "unknown")
    lab.run()


@pytest.mark.case("R2.5", "F4", capability="graphs")
def test_a_spill_goes_one_well_far_each_time(bench):
    lab = full_lab(bench)
    lab.record(dose("P:A4", "mix"), fill("P:B1", "s1"), spill("P"))
    lab.expect(op("reach", lot="mix"), vessels=["P:A3", "P:A4", "P:B4"])
    lab.look("P:B2", ul=0, samples=[], strays=["s1"])
    lab.look("P:B3", strays=[], lots=[])
    lab.record(spill("P"))
    lab.look("P:B3", strays=["s1"], lots=["mix"])
    lab.look("P:B1", ul=100, samples=["s1"], strays=[])
    lab.run()


@pytest.mark.case("R2.6", "R2.8", "R2.12", capability="graphs")
def test_a_recall_covers_doses_before_and_after_it(bench):
    lab = full_lab(bench)
    lab.record(read("r0", "a"), dose("a", "mix"), pour("a", "b"), read("r1", "b"), wash("b"), read("r2", "b"))
    lab.do("recall", id="n", lot="mix")
    lab.do("recall", id="early", lot="buffer")
    lab.record(dose("c", "buffer"), read("r3", "c"))
    lab.spoiled("r1", "r3")
    lab.look("a", tainted=True)
    lab.look("b", tainted=False)
    lab.run()


@pytest.mark.case("R2.6", "R2.7", "R2.12", capability="graphs")
def test_recalls_overlap_and_are_replaced(bench):
    lab = full_lab(bench)
    lab.record(dose("a", "mix"), read("r1", "a"), dose("b", "buffer"), read("r2", "b"))
    lab.do("recall", id="n1", lot="mix")
    lab.do("recall", id="n2", lot="mix")
    lab.do("lift", id="n1")
    lab.spoiled("r1")
    lab.do("recall", id="n2", lot="buffer")
    lab.spoiled("r2")
    lab.refuse(op("lift", id="n1"), "unknown")
    lab.run()


@pytest.mark.case("R2.10", "R2.11", capability="domain")
def test_a_reading_keeps_the_vessel_as_it_was(bench):
    lab = full_lab(bench)
    lab.record(
        fill("P:A1", "s1"), fill("P:A2", "s2"), read("r1", "P:A1"), spill("P"), read("r2", "P:A1", "rsv")
    )
    lab.look("P:A1", ul=100, tainted=False)
    lab.record(wash("P"))
    lab.reading("r1", vessel="P:A1", assay="flu", samples=["s1"], strays=[], lots=[], spoiled=False)
    lab.reading("r2", assay="rsv", samples=["s1"], strays=["s2"], spoiled=True)
    lab.run()


@pytest.mark.case("R2.13", capability="graphs")
def test_reach_follows_time_round_a_loop(bench):
    lab = full_lab(bench)
    lab.record(pour("b", "e"), dose("a", "mix"), pour("a", "b"), read("r1", "b"), pour("b", "c", tip="T"))
    lab.record(wash("a"), read("r2", "a"), wash("b"), pour("c", "a"), read("r3", "a"))
    lab.expect(op("reach", lot="mix"), vessels=["T", "a", "c"], readings=["r1", "r3"])
    lab.expect(op("reach", lot="never"), vessels=[], readings=[])
    lab.run()

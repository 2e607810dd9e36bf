# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
import pytest
from strain import killed_desks, raw_answers
from support import Script, bare_lab, dose, fill, op, plate, pour, tubes, wash

from testkit import race


@pytest.mark.case("R1.1", "R1.2", capability="parsing")
def test_the_desk_outlives_lines_that_are_no_requests(bench):
    lab = bare_lab(bench)
    for line in ("{", "[]", "7", '"look"', "{}", '{"op": "shake"}', '{"op": ["look"]}', '{"op": "record"}'):
        lab.refuse(line, "invalid")
    lab.expect(op("add", tubes=None, colour="red"))
    lab.record(fill("a", "s1", operator="nk"))
    lab.look("a", ul=100)
    lab.run()


@pytest.mark.case("R1.2", "R1.3", "R1.6", "R1.12", capability="parsing")
def test_fields_are_held_to_their_types_and_ranges(bench):
    lab = bare_lab(bench)
    amounts = [fill("a", "s", ul) for ul in (-1, 1_000_001, 1.5, True, "5", None)]
    names = [fill("a", name) for name in ("", "x" * 41, "é", "a b", "s\n", 5)]
    for bad in (*amounts, *names, fill("a", "s", kind="stir"), pour("a", "a"), "fill"):
        lab.refuse(op("record", entries=[bad]), "invalid")
    for rows, columns in ((0, 1), (17, 1), (1, 25)):
        lab.refuse(op("add", plates=[plate("Q", rows, columns)]), "invalid")
    lab.record(*(fill("a", name, 1_000_000) for name in ("b", "x" * 40, "B", "_", "b", "9")))
    lab.look("a", ul=6_000_000, samples=["9", "B", "_", "b", "x" * 40])
    lab.run()


@pytest.mark.case("R1.8", "R1.14", capability="parsing")
def test_wells_have_one_spelling_and_plates_have_edges(bench):
    lab = bare_lab(bench)
    for vessel in ("P:a1", "P:A01", "P:A0", "P:", ":A1", "P:A1:A1", "P:AA1", "P:A100"):
        lab.refuse(op("look", vessel=vessel), "invalid")
    for vessel in ("P:D1", "P:A5", "P:Z99", "a:A1", "P", "p:A1"):
        lab.refuse(op("look", vessel=vessel), "unknown")
    for bad in (fill("P", "s"), pour("a", "P")):
        lab.refuse(op("record", entries=[bad]), "unknown")
    lab.look("P:C4", ul=0, samples=[], lots=[])
    lab.run()


@pytest.mark.case("R1.2", "R1.6", "R1.7", capability="domain")
def test_labware_is_added_once_and_all_or_none(bench):
    lab = bare_lab(bench)
    lab.do("add", tubes=tubes("axx"), plates=[plate("P", 3, 4)])
    for clash in ({"tubes": tubes("ya", "urine")}, {"tubes": tubes("yP")}, {"plates": [plate("P", 4, 3)]}):
        lab.refuse(op("add", **clash), "conflict")
    lab.refuse(op("add", tubes=tubes("y"), plates=[plate("y", 1, 1)]), "conflict")
    lab.refuse(op("look", vessel="y"), "unknown")
    lab.look("x", ul=0)
    lab.run()


@pytest.mark.case("R1.2", "R1.9", "R1.10", capability="domain")
def test_a_second_scan_is_skipped_and_a_clash_refuses_the_lot(bench):
    lab = bare_lab(bench)
    first = fill("a", "s1")
    lab.record(first, first)
    lab.record({**first, "scanner": "north"}, dose("a", "mix"))
    lab.refuse(op("record", entries=[wash("a", id="w"), {**first, "ul": 5}]), "conflict")
    lab.look("a", ul=110, samples=["s1"])
    lab.record(fill("b", "s2", id="w"))
    lab.look("b", ul=100)
    lab.run()


@pytest.mark.case("R1.11", "R1.12", "R1.15", capability="graphs")
def test_a_pour_carries_what_was_there_then_and_one_way(bench):
    lab = bare_lab(bench)
    lab.record(fill("a", "s1"), dose("b", "mix"), pour("a", "b", 30), fill("a", "s2"), pour("b", "c", 0))
    lab.look("a", ul=170, samples=["s1", "s2"], lots=[])
    lab.look("c", ul=0, samples=["s1"], lots=["mix"])
    lab.record(pour("b", "a", 40))
    lab.look("a", ul=210, lots=["mix"])
    lab.run()


@pytest.mark.case("R1.13", "F1", capability="graphs")
def test_only_a_wash_cleans(bench):
    lab = bare_lab(bench)
    lab.record(fill("a", "s1"), pour("a", "b", 100), fill("a", "s2"))
    lab.look("a", samples=["s1", "s2"])
    lab.record(wash("a"), fill("a", "s3", 7))
    lab.look("a", ul=7, samples=["s3"])
    lab.look("b", samples=["s1"])
    lab.run()


@pytest.mark.case("R1.15", "F2", capability="domain")
def test_an_overdrawn_vessel_shows_nothing_left(bench):
    lab = bare_lab(bench)
    lab.record(fill("a", "s1", 10), pour("a", "b", 30))
    lab.look("a", ul=0)
    lab.look("b", ul=30)
    lab.record(dose("a", "mix", 25))
    lab.look("a", ul=5)
    lab.run()


@pytest.mark.case("R1.14", capability="domain")
def test_a_plate_is_dosed_and_washed_whole(bench):
    lab = bare_lab(bench)
    lab.record(fill("P:B2", "s1"), dose("P", "mix", 7), wash("P:A1"))
    lab.look("P:B2", ul=107, lots=["mix"])
    lab.look("P:C4", ul=7, lots=["mix"])
    lab.look("P:A1", ul=0, lots=[])
    lab.record(wash("P"))
    lab.look("P:B2", ul=0, samples=[], lots=[])
    lab.run()


@pytest.mark.case("R1.4", "R1.10", capability="crash-safety")
def test_desks_start_together_on_a_new_folder(bench):
    shared = [dose("a", "mix", 1) for _ in range(20)]
    desks = [bare_lab(bench) for _ in range(4)]
    for desk in desks:
        for entry in shared:
            desk.record(entry, dose("a", "buffer", 100))
    race(*(desk.run for desk in desks))
    assert Script(bench).ask(op("look", vessel="a"))["ul"] == 8020


@pytest.mark.case("R1.1", "R1.5", capability="crash-safety")
def test_a_kill_from_the_first_start_on_leaves_whole_requests(bench):
    requests = [op("add", tubes=tubes("ab")), op("record", entries=[fill("a", "s1"), pour("a", "b", 30)])]
    looks = [op("look", vessel=vessel) for vessel in "ab"]
    states = [[None, None], [0, 0], [70, 30]]
    lab = Script(bench)
    for answered in killed_desks(lab, requests):
        amounts = [answer.get("ul") for answer in raw_answers(lab, [*looks, *requests, *looks])]
        assert amounts[:2] in states[answered : answered + 2]
        assert amounts[-2:] == states[-1]

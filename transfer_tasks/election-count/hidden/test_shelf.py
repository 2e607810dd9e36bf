# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
import random
import zlib

import pytest
from county import County, random_keying, shelved, tallyman
from crowds import (
    LARGE,
    MAIN,
    SMALL,
    TAIL,
    corrections,
    cost,
    does_not_grow,
    no_more_memory,
    postal,
    ready,
    within,
)
from hall import NAMES, Hall, heap, outcomes_are, refused
from histories import BOXES, looking, official_change

EVERYTHING = ("status ward", "papers ward pier", "papers ward quay", "papers ward dock", "count ward")


def joined(bench):
    hall = Hall(bench)
    return hall, shelved(hall, pier=heap("3 ivy bo", "1 bo | kit"), quay=heap("2 al kit", "1 -"))


def keyed(bench, text, roll=None):
    """The rankings that we take from one sheet, which must be Tallyman's."""
    hall = Hall(bench).open()
    county = County(hall)
    if roll:
        (county.folder / "ROLL").write_bytes(roll)
    county.run("key pier", text)
    county.tell_the_clerk()
    _, page = county.agrees("shelve ward", "papers ward pier --limit 1000")
    return county, {paper["serial"]: " ".join(paper["ranking"]) for paper in page["papers"]}


@pytest.mark.case("R8.1", "R8.5")
def test_a_shelf_must_be_there_and_have_our_candidates(bench):
    hall = Hall(bench).open(pier=["ivy"])
    hall.do(refused("shelve ward", "unknown"), "pull ward")
    county = County(hall, NAMES[:3])
    hall.do(refused("shelve ward", "conflict"), "pull ward", "withdraw ward al")
    (county.folder / "ROLL").write_text("AL\nKIT\nBO\nIVY\n")
    county.agrees("shelve ward", "shelve ward")


@pytest.mark.case("R8.2", capability="parsing")
def test_grids_with_gaps_ties_and_crosses(bench):
    grids = ["1,3,5,8", "2,,,3", "3,4,,", "1,2,2,3", "x,,2,", "X,1,,", "x,X,2,", "x,0001,2", "001, 02 ,0,?"]
    grids += ["4,3,2,1,1", ",,,2,x", "1", "-1,+2,1.,1", "\xb2,1"]
    _, papers = keyed(bench, "".join(f"{serial} {grid}\n" for serial, grid in enumerate(grids, 1)))
    assert [papers[serial] for serial in (1, 3, 5, 8)] == ["ivy bo kit", "", "ivy kit", "kit"]


@pytest.mark.case("R8.2", capability="parsing")
def test_dittos_runs_voids_and_lines_that_are_skipped(bench):
    text = '1 "\n2 1,2\r\n3 VOID\n4 "\n0 ,,1\n5 " ; caf\xe9\x85 6 1\n'
    text += '9-7 ,1\n10-510 ,1\n11 "\n 020-022\t,,,1\n21 VOID\n'
    _, papers = keyed(bench, text + '2 void\n30\n31 ;1\n1234567890 1\n32 ""\n40 1\r41 ,1\n100-599 ,1')
    assert [papers.get(serial) for serial in (1, 2, 11, 21, 30, 599)] == ["", "", "ivy bo", None, None, "bo"]


@pytest.mark.case("R8.1", "R8.2", "R8.9", capability="parsing")
def test_a_struck_column_still_takes_up_its_number(bench):
    roll = b"; ward 4\r\nKit\r\n*REN\xc9 ; died\r\n\r\n  al ; sitting\r\n*BO\r\nIVY\r\nBO"
    county, papers = keyed(bench, "1 3,1,,2\n2 1,2,2,,3\n3 ,x,2\n4 ,,,1,,5\n", roll)
    assert list(papers.values()) == ["kit", "kit", "al", ""]
    county.agrees(county.hall.amend(pier={5: "bo ivy al kit", 2: "-"}), "pull ward")


@pytest.mark.case("R8.3", "R8.6")
def test_on_joining_their_boxes_win_and_ours_are_added(bench):
    hall = Hall(bench).open(pier=["ivy | bo", "bo | al", "kit"], quay=["al | -", "-"])
    county = County(hall)
    county.does("key pier", "1 1\n2 1\n")
    county.does("key dock", "5 ,,1\n")
    county.agrees("shelve ward", *EVERYTHING, "pull ward")


@pytest.mark.case("R8.4", "R8.12", capability="parsing")
def test_a_damaged_sheet_is_refused_until_it_is_keyed_again(bench):
    hall, county = joined(bench)
    county.does("key dock", "1 1,2\n")
    sheet = county.folder / tallyman.read_index(county.folder)["DOCK"][0]
    hall.drop("a.fix", pier={1: "al"})
    for content in (b"1 2,1\n", b"1 1"):
        sheet.write_bytes(content)
        hall.do(refused("pull ward", "damaged"), outcomes_are(), "status ward")
    county.does("redo dock", "1 ,1\n")
    hall.clerk.answer(hall.amend(pier={1: "al"}))
    county.agrees(outcomes_are("ward/a.fix done"), *EVERYTHING)


@pytest.mark.case("R8.5", "R8.2", capability="parsing")
def test_a_ditto_reaches_back_over_a_pull_and_over_our_own_lines(bench):
    hall, county = joined(bench)
    county.does("key pier", "7 ,2,1\n8 VOID")
    for change in ("pull ward", hall.amend(pier={1: "al bo"}), hall.amend(pier={2: "!"}), "pull ward"):
        county.agrees(change)
        county.does("key pier", f'{hall.ward.now.revision + 20} "')
    county.agrees("pull ward", "papers ward pier")


@pytest.mark.case("R8.5", capability="snapshots")
def test_a_sheet_keyed_again_under_its_old_name_and_length(bench):
    hall, county = joined(bench)
    county.does("key dock", "1 1,2\n")
    for text in ("1 2,1\n", "1 1,2\n2 ,,1\n"):
        hall.do("pull ward", "papers ward dock")
        county.does("drop dock")
        county.does("key dock", text)
    county.agrees("pull ward", "papers ward dock", "papers ward dock --at 2")


@pytest.mark.case("R8.5", "R8.6", capability="snapshots")
def test_packing_changes_nothing_and_labels_move_papers(bench):
    hall, county = joined(bench)
    county.does("pack")
    county.does("key pier", "4 ,1\n1 ,,1\n1 1,2")
    assert county.agrees("pull ward", "doubts ward")[0]["revision"] == 1
    for command in ("label pier dock", "label quay pier"):
        county.does(command)
    county.agrees("pull ward", *EVERYTHING, "doubts ward", hall.amend(quay=["bo"], dock={9: "al"}))


@pytest.mark.case("R8.7", "R8.9", capability="snapshots")
def test_changes_pull_first_and_questions_do_not(bench):
    hall, county = joined(bench)
    changes = ["declare ward night", "withdraw ward al", "rule ward pier 4 2", hall.load(quay=[], dock=["-"])]
    for serial, change in enumerate(changes, 10):
        county.does("key pier", f"{serial} ,,1")
        county.agrees("count ward", change, "count ward")
    hall.do("count ward --at night", "compare ward 5 6")


@pytest.mark.case("R8.8", "R8.9", capability="crash-safety")
def test_tallyman_dies_before_its_index_is_touched(bench):
    hall, county = joined(bench)
    county.dies(0, "key pier", "50 ,,,1\n51 ,,,1\n52 1,2,3,4 ; and a long remark that never counted")
    county.dies(0, "key dock", "1-9 ,,,1 ; nor did this")
    county.agrees("pull ward", hall.amend(pier={9: "bo"}, dock={1: "kit"}), *EVERYTHING)
    county.does("key pier", '10 "')
    county.agrees("pull ward", "papers ward pier")


@pytest.mark.case("R8.8", "R8.11", capability="crash-safety")
def test_tallyman_dies_with_no_index_in_place(bench):
    hall, county = joined(bench)
    for command, change in (("key pier", "pull ward"), ("redo quay", hall.amend(pier={9: "bo"}))):
        county.dies(1, command, "50 ,,,1")
        county.agrees(change, *EVERYTHING)
    assert ("quay", 50) in hall.ward.now.held


@pytest.mark.case("R8.10", "F10")
def test_a_sealed_box_refuses_whatever_would_show(bench):
    hall, county = joined(bench)
    county.does("seal pier")
    hall.queue(hall.amend(dock=["bo"], pier={1: "al"}), hall.load(pier=[]), "rule ward pier 4 2")
    county.agrees("rule ward pier 4 1", hall.amend(quay=["bo"], pier={1: "ivy bo | al"}), *EVERYTHING)
    assert county.states() == {"pier": "SEALED", "quay": "OPEN"}
    hall.drop("a.box", pier=["bo"])
    hall.do(outcomes_are("ward/a.box sealed"))


@pytest.mark.case("R8.12", "R8.11")
def test_while_a_clerk_has_the_shelf_changes_are_busy_and_questions_are_not(bench):
    hall, county = joined(bench)
    hall.do("contest yard 1 bo")
    waiting = [hall.drop("a.fix", pier={1: "al"}), hall.drop("b.fix", pier={1: "kit"})]
    hall.clerk.answer(hall.drop("c.box", "yard", pier=["bo"]))
    changes = ["pull ward", "declare ward night", "withdraw ward al", hall.amend(pier=["al"])]

    def meanwhile():
        hall.do(*(refused(line, "busy") for line in changes), outcomes_are("yard/c.box done"), *EVERYTHING)

    with county.interrupted(1, meanwhile):
        county.run("key quay", "8 1")
    county.tell_the_clerk()
    for change in waiting:
        hall.clerk.answer(change)
    county.agrees(outcomes_are("ward/a.fix done", "ward/b.fix done"), *EVERYTHING)


@pytest.mark.case("R8.11", "R3.12", capability="crash-safety")
def test_what_a_clerk_keys_during_our_change_is_refused_or_kept(bench):
    hall, county = joined(bench)
    for thaw in hall.holds(hall.amend(pier={1: "al"}), "before"):
        try:
            county.run("key pier", "70 ,1")
            accepted = True
        except tallyman.Stop as stop:
            assert str(stop) == "SHELF IN USE"
            accepted = False
        assert "error" not in thaw()
        shown = county.shown()
        assert (shown["pier", 1], ("pier", 70) in shown) == (("al",), accepted)
    county.does("key pier", '71 "')


@pytest.mark.case("R8.13", "R8.9", capability="crash-safety")
def test_a_killed_change_shows_in_all_its_boxes_or_none(bench):
    hall, county = joined(bench)
    change = hall.load(pier=["kit | al"], dock=["bo | -"])
    for killed in hall.kills(change, "after"):
        county.decides(change, killed)
        county.agrees("pull ward", *EVERYTHING)


@pytest.mark.case("R8.13", "R8.14", capability="crash-safety")
def test_clerks_put_the_papers_back_and_pack_before_we_recover(bench):
    hall, county = joined(bench)
    change = hall.amend(pier={1: "kit", 2: "ivy bo | al"})
    for killed in hall.kills(change, "after"):
        county.decides(change, killed)
        county.does("key pier", "1 1,2")
        county.does("pack")
        county.agrees("pull ward", *EVERYTHING, "papers ward pier --at 2")


@pytest.mark.case("R8.13", "R8.14", capability="crash-safety")
def test_clerks_key_the_very_thing_that_a_killed_change_did_not(bench):
    hall, county = joined(bench)
    change = hall.amend(pier={1: "kit | al"})
    for killed in hall.kills(change, "before"):
        county.decides(change, killed)
        county.does("key pier", "1 ,,1,")
        county.does("pack")
        county.agrees("pull ward", "papers ward pier", "doubts ward")


@pytest.mark.case("R8.14", "R4.6", "R8.7", capability="crash-safety")
def test_a_killed_intake_does_not_overwrite_a_clerks_correction(bench):
    hall, county = joined(bench)
    hall.do()
    change = hall.drop("a.fix", pier={1: "kit"})
    for killed in hall.kills("intake", "after"):
        happened = county.decides(change, killed)
        county.does("key pier", "1 ,,,1")
        county.does("pack")
        hall.clerk.answer("pull ward" if happened else change)
        county.agrees(("intake", {}), "pull ward", "papers ward pier")
        assert hall.tray("done") == ["ward/a.fix"]


@pytest.mark.case("R8.5", "R8.6", "R8.9", "R8.11", capability="conservation")
def test_a_seeded_night_with_the_clerks(bench):
    (hall, county), dice = joined(bench), random.Random(8)
    for _ in range(8):
        for _ in range(3):
            hall.do()
            box = dice.choice(BOXES)
            commands = (
                [f"key {box}"] * 4 + [f"redo {box}", "pack"] + [f"drop {box}"] * (box in county.states())
            )
            county.does(dice.choice(commands), random_keying(dice, 5))
        hall.queue("pull ward")
        for _ in range(3):
            hall.queue(official_change(dice, hall, doubt=0.3), *looking(dice, hall, "doubts ward"))
        county.agrees()


def on_the_shelf(hall, size):
    postal(hall, size)
    County(hall, MAIN + TAIL)
    hall.queue("shelve ward")


@pytest.mark.case("R8.15", capability="bounded-resources")
def test_amending_a_shelved_postal_vote_costs_the_amendment(bench):
    def work(hall):
        hall.ward.shelved = False  # spares the clerk a pull of every paper each time
        corrections(hall, "count ward", times=20)

    does_not_grow(bench, on_the_shelf, work)


@pytest.mark.case("R8.16", "R8.15", capability="bounded-resources")
def test_a_pull_costs_what_was_keyed(bench):
    def measure(size):
        hall = ready(bench, on_the_shelf, size)
        County(hall).run("key postal", '1 "\n2 ,1\n')
        hall.queue(("pull ward", {"revision": 2}), ("count ward", {"valid": size + 3}))
        hall.queue(("papers ward postal --after 1 --limit 1", {"papers": [{"ranking": ["bo"]}]}))
        return cost(hall)

    within(3, lambda: measure(SMALL), lambda: measure(LARGE))


@pytest.mark.case("R8.15", "R3.1", capability="bounded-resources")
def test_a_large_sheet_is_taken_in_without_being_held(bench):
    hall, runs = Hall(bench), []
    for name, size in (("few", SMALL), ("many", 100_000)):
        sheet = "".join(
            f"{n + 1}-{n + 250} {n % 3 + 1},4,5,{3 - n % 3}\n" for n in range(0, size, 250)
        ).encode()
        bench.write(f"data/shelf/{name}/ROLL", "\n".join(NAMES[:4]))
        bench.write(f"data/shelf/{name}/S0001.DAT", sheet)
        bench.write(
            f"data/shelf/{name}/INDEX", f"POSTAL S0001.DAT {len(sheet)} {zlib.crc32(sheet):08X} OPEN\n"
        )
        hall.queue(f"contest {name} 1 {' '.join(NAMES[:4])}", (f"shelve {name}", {"revision": 1}))
        hall.do((f"boxes {name}", {"boxes": {"postal": size}}))
        runs.append(hall.last_run)
    no_more_memory(*runs)

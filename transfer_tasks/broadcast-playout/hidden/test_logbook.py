# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
import fcntl
import itertools
import random

import pytest
from rig import killed_copies
from support import DAY, book, gap, item, listing, op, optout, order, plan, region, timeline
from traffic import LOGBOOK, WIDTH, Office, contents, old_line

from testkit import eventually

A, B, C, D = (item(name, 100) for name in "abcd")


def heirloom():
    return [
        old_line(7, "P", "", "2", "0601  A", remark="opens"),
        old_line(3, "L", "news é", "1:30", "120000N"),
        old_line(12, "M", "NOT A HOUSE", "", remark="ring Maud"),
        old_line(9, "K", '"', ":15", mark="!"),
        old_line(4, "P", "GONE", "10", mark="*"),
        old_line(5, "C", '"', "3+05", "120030A"),
        old_line(6, "P", "HELD", "0"),
        old_line(8, "P", '"', "1", "021500a"),
    ]


def killed_bridges(office):
    def run(twin, wire):
        return twin.bench.run("bridge", DAY, env=twin.env, tripwire=wire)

    return (Office(twin) for twin, _ in killed_copies(office.site, run))


@pytest.mark.case("R7.2", "R7.5", "R7.11", capability="parsing")
def test_an_old_file_means_what_logbook_lists(bench):
    office = Office.opened(bench)
    office.inherit(*heirloom())
    raw = bytearray(office.path.read_bytes())
    raw[WIDTH + 92 : WIDTH + 94] = b"??"
    office.path.write_bytes(raw + b"half a record")
    office.bridge()
    assert [
        (each["media"], each["frames"], each.get("at"), bool(each.get("break"))) for each in office.items()
    ] == [
        ("SLATE", 60, "06:01:00;02", False),
        ("news é", 2700, "12:00:00;00", False),
        ("news é", 450, None, True),
        ("GONE", 53, "24:00:30;00", True),
        ("HELD", 30, "26:15:00;02", False),
    ]
    office.bridge()
    assert office.path.read_bytes() == raw + b"half a record"


@pytest.mark.case("R7.2", capability="parsing")
def test_damage_is_what_logbook_calls_damage(bench):
    office = Office.opened(bench, plan(A))
    office.inherit(old_line(1, "P", "X", "1"), old_line(2, "P", "Y", "1"))
    whole = office.path.read_bytes()
    looped = bytearray(whole[WIDTH : 2 * WIDTH])
    looped[6:11] = b"00002"
    for raw in (
        whole.replace(b"ACCT", b"ACCX"),
        whole[:-30],
        whole[:WIDTH] + LOGBOOK["seal"](looped) + whole[2 * WIDTH :],
    ):
        office.path.write_bytes(raw)
        office.bridge("damaged")
        assert office.path.read_bytes() == raw
    skipping = bytearray(whole[:WIDTH])
    skipping[13:18] = b"00001"
    office.path.write_bytes(LOGBOOK["seal"](skipping) + whole[WIDTH : 2 * WIDTH] + b"?" * WIDTH)
    office.bridge()
    assert office.lengths() == [("Y", 30), ("A", 100)]


@pytest.mark.case("R7.1", "R7.3", "R7.4", "R7.6", capability="migration")
def test_what_a_file_cannot_hold_survives_the_trip(bench):
    items = [
        {
            **item("a", 9_999_999, at="06:01:00;17", cuts=[[1, 99]], title="Dawn"),
            "media": "straße ☕ and much more",
        },
        {**gap("b", 17, at="12:00:00;00", latest="13:00:00;00"), "media": "eleven char s"},
        item("c", 1, at="24:10:05;29"),
        item("d", 1, at="30:00:00;01"),
    ]
    office = Office.agreed(bench, *items)
    assert [row[1:] for row in office.listed()] == [
        ("item", "STRASSE ? AN", 9_999_999, "06:01:00;02"),
        ("break", "ELEVEN CHAR", 17, "12:00:00;00"),
        ("item", "C", 1, "24:10:05;00"),
        ("item", "D", 1, "30:00:00;00"),
    ]
    office.clerk("length", office.listed()[0][0], 50)
    office.clerk("start", office.listed()[1][0], "-")
    office.bridge()
    items[0]["frames"] = 50
    del items[1]["at"]
    assert office.items() == items
    bench.clock.set(f"{DAY}T11:00Z")
    office.bridge("aired")


@pytest.mark.case("R7.3", "R7.4", "R7.11", capability="time")
def test_the_second_time_round_stays_the_second_time_round(bench):
    day, items = "2030-11-02", [item("a", 5, at="25:40:00;00"), item("b", 5, at="25:20:00;00B")]
    office = Office.opened(bench, plan(*items, day=day))
    assert office.site.command("bridge", day).get("ok")
    number, *_, start = LOGBOOK["run"](office.folder, day, "list")[1].split("\t")
    LOGBOOK["run"](office.folder, day, "house", number, "LATE")
    assert office.site.command("bridge", day).get("ok")
    (kept,) = office.site.ask(op("items", day=day))
    assert (start, kept["items"]) == ("25:20:00;00", [items[0], {**items[1], "media": "LATE"}])


@pytest.mark.case("R7.12", "R7.14", capability="migration")
def test_columns_that_need_no_change_keep_their_bytes(bench):
    office = Office.opened(bench)
    office.inherit(*heirloom())
    office.bridge()
    before, items = office.records(), office.items()
    items[1]["frames"] = 33
    office.site.ask(plan(*items, D))
    office.bridge()
    after = office.records()
    assert after.pop(office.number("D")) and office.number("D") > 70
    for records in (before, after):
        records[3] = records[3][:19] + records[3][28:]  # all but the length
    assert after == before
    assert office.lengths()[1] == ("news é", 33)
    office.clerk("add", 0, "P", "TOP", 5)
    office.clerk("pack")
    assert len(office.records()) == 10


@pytest.mark.case("R7.3", "R7.12", "R7.13", capability="migration")
def test_dittos_keep_their_meaning_when_the_desk_rearranges(bench):
    office = Office.opened(bench)
    houses = ["X", '"', '"', "Y", '"', '"']
    office.inherit(
        *(old_line(n, "P", house, str(n), mark="*" if n == 3 else " ") for n, house in enumerate(houses, 1))
    )
    office.bridge()
    one, two, four, five, six = office.items()
    office.site.ask(plan(one, D, {**two, "media": "Z"}, five, six, four))
    office.bridge()
    office.clerk("recall", 3)
    assert office.lengths() == [
        ("X", 30),
        ("D", 100),
        ("Z", 60),
        ("X", 90),
        ("Y", 150),
        ("Y", 180),
        ("Y", 120),
    ]
    assert office.records()[6][7:8] == b'"'


@pytest.mark.case("R7.2", "R7.7", capability="migration")
def test_a_clerk_changes_a_ditto_by_changing_the_line_above(bench):
    office = Office.agreed(bench, A)
    office.clerk("add", office.number("A"), "P", '"', 7)
    office.bridge()
    office.clerk("add", office.number("A"), "P", "MID", 8)
    office.bridge()
    assert contents(office.items()) == [("A", 100), ("MID", 8), ("MID", 7)]


@pytest.mark.case("R7.8", "R7.9", "R7.13", capability="migration")
def test_memos_and_struck_lines_ride_along(bench):
    office = Office.agreed(bench, A, B, C, D)
    number = office.number("B")
    for after, memo in ((0, "top"), (office.number("A"), "after a"), (number, "after b")):
        office.clerk("memo", after, memo)
    office.site.ask(plan(D, C, item("new", 5), A))
    office.bridge()
    assert office.sheet() == ["top", "D", "C", "NEW", "A", "after a", "*B", "after b"]
    office.clerk("recall", number)
    office.bridge()
    assert [each["id"] for each in office.items()] == ["d", "c", "new", "a", "b"]


@pytest.mark.case("R7.5", "R7.9", "R7.13", capability="migration")
def test_either_side_brings_back_what_was_removed(bench):
    office = Office.agreed(bench, {**B, "cuts": [50], "title": "Dawn"}, A, C)
    numbers = [row[0] for row in office.listed()]
    office.site.ask(plan(C))
    office.bridge()
    office.clerk("recall", numbers[0])
    office.site.ask(plan(C, {**A, "frames": 7}))
    office.bridge()
    assert [(each["id"], each["frames"], each.get("cuts"), each.get("title")) for each in office.items()] == [
        ("b", 100, None, None),
        ("c", 100, None, None),
        ("a", 7, None, None),
    ]
    assert office.sheet() == ["B", "C", "A"]
    assert [row[0] for row in office.listed()] == [numbers[0], numbers[2], numbers[1]]


@pytest.mark.case("R7.7", "F8", capability="migration")
def test_fields_merge_and_the_clerks_win_a_clash(bench):
    office = Office.agreed(bench, A, B, C)
    office.clerk("length", office.number("A"), 11)
    office.clerk("length", office.number("B"), 22)
    office.site.ask(plan({**A, "media": "A2"}, {**B, "frames": 99}, gap("c", 33)))
    office.bridge()
    assert contents(office.items()) == office.lengths() == [("A2", 11), ("B", 22), ("C", 33)]
    assert office.listed()[2][1] == "break"


@pytest.mark.case("R7.2", "R7.8", "F9", capability="migration")
def test_removal_beats_a_change(bench):
    office = Office.agreed(bench, A, B, C)
    office.clerk("length", office.number("A"), 11)
    office.clerk("strike", office.number("B"))
    office.site.ask(plan({**B, "frames": 99}, C))
    office.bridge()
    assert contents(office.items()) == office.lengths() == [("C", 100)]


@pytest.mark.case("R7.9", capability="migration")
def test_new_lines_follow_the_nearest_survivor(bench):
    office = Office.agreed(bench, A, B, C)
    for after, house in ((0, "TOP"), ("A", "A1"), ("B", "B1"), ("B1", "B2")):
        office.clerk("add", after and office.number(after), "P", house, 5)
    office.site.ask(plan(D, C, A, item("e", 5)))
    office.bridge()
    wanted = ["TOP", "D", "C", "A", "A1", "B1", "B2", "E"]
    assert [each["media"] for each in office.items()] == [house for house, _ in office.lengths()] == wanted


@pytest.mark.case("R7.5", "R7.12", capability="migration")
def test_packing_neither_unties_twins_nor_frees_a_number(bench):
    twins = [{**item(name, 100, note=name), "media": "SAME"} for name in "pqr"]
    office = Office.agreed(bench, *twins, D)
    numbers = [row[0] for row in office.listed()]
    for words in (("strike", numbers[0]), ("strike", numbers[3]), ("pack",), ("length", numbers[1], 5)):
        office.clerk(*words)
    office.site.ask(plan(*twins, D, A))
    office.bridge()
    assert office.items() == [{**twins[1], "frames": 5}, twins[2], A]
    assert office.number("A") not in numbers


@pytest.mark.case("R7.5", "R4.7", capability="migration")
def test_a_new_line_never_takes_an_id_that_the_day_has(bench):
    office = Office.agreed(bench, A)
    office.clerk("add", office.number("A"), "P", "NEW", 5)
    trial = Office(office.site.copy())
    trial.bridge()
    favourite = trial.items()[1]["id"]
    office.site.ask(region("north"), optout("x", "north", "a", "a", {**B, "id": favourite}))
    office.bridge()
    assert contents(office.items()) == [("A", 100), ("NEW", 5)]


@pytest.mark.case("R7.6", capability="migration")
def test_a_deleted_file_is_written_again_despite_its_journal(bench):
    office = Office.agreed(bench, A, B)
    office.interrupted("strike", office.number("A"))
    office.path.unlink()
    office.bridge()
    assert contents(office.items()) == office.lengths() == [("A", 100), ("B", 100)]


@pytest.mark.case("R7.2", "R7.14", capability="migration")
def test_a_finished_journal_counts_and_is_not_replayed_later(bench):
    office = Office.agreed(bench, A, B)
    office.interrupted("add", office.number("A"), "P", "LATE", 5)
    office.site.ask(plan(A, B, C))
    office.bridge()
    assert contents(office.items()) == office.lengths() == [("A", 100), ("LATE", 5), ("B", 100), ("C", 100)]


@pytest.mark.case("R7.2", capability="parsing")
def test_a_torn_journal_is_ignored_and_a_whole_one_mends_a_torn_record(bench):
    office = Office.agreed(bench, A)
    journal, number = office.path.with_suffix(".JNL"), office.number("A")
    office.interrupted("length", number, 5)
    journal.write_bytes(journal.read_bytes()[:-1])
    office.bridge()
    assert contents(office.items()) == [("A", 100)]
    office.interrupted("length", number, 6)
    with office.path.open("r+b") as file:
        file.seek(int(journal.read_bytes()[:5]) * WIDTH)
        file.write(b"\0" * 40)
    office.bridge()
    assert contents(office.items()) == office.lengths() == [("A", 6)]


@pytest.mark.case("R7.10", capability="migration")
def test_a_refused_result_changes_neither_side_and_forgets_nothing(bench):
    office = Office.agreed(bench, A, gap("b", 100))
    office.clerk("length", office.number("B"), 50)
    office.clerk("add", 0, "P", "TOP", 5)
    planned = [{**A, "frames": 70}, gap("b", 100)]
    office.site.ask(plan(*planned), order("o", 60), book("s", "o", "b"))
    before = office.clerk("sheet"), office.listed()
    office.bridge("full")
    assert (office.clerk("sheet"), office.listed()) == before
    assert office.items(op("cancel", id="s")) == planned
    office.bridge()
    assert contents(office.items()) == office.lengths() == [("TOP", 5), ("A", 70), ("B", 50)]


@pytest.mark.case("R7.10", "R8.6", capability="migration")
def test_a_clerks_change_moves_opt_outs_and_bumps_standbys(bench):
    office = Office.agreed(bench, A, B)
    local = optout("x", "north", "b", "b", gap("g", 100))
    office.site.ask(region("north"), order("o", 60), local, book("s", "o", "g", rank=1))
    office.clerk("length", office.number("B"), 59)
    office.bridge()
    day, shown = office.site.ask(op("day", day=DAY), listing(region="north"))
    assert timeline(shown, day["first"]) == [("a", 0, 100), ("g", 100, 59)]
    office.clerk("strike", office.number("B"))
    office.bridge("in_use")


@pytest.mark.case("R7.15", capability="migration")
def test_the_bridge_keeps_out_while_logbook_has_the_book(bench):
    office = Office.opened(bench, plan(A))
    office.clerk("new")
    with (office.folder / "BOOK.LCK").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        office.bridge("busy")
    assert office.listed() == []


@pytest.mark.case("R7.15", capability="migration")
def test_a_clerk_at_every_moment_of_a_bridge(bench):
    start = Office.agreed(bench, A)
    start.site.ask(plan(A, B))
    for point in itertools.count(1):
        office, wire = Office(start.site.copy()), bench.tripwire()
        gate = wire.hold_at(point)
        process = bench.start("bridge", DAY, env=office.site.env, tripwire=wire)
        eventually(lambda wire=wire, process=process: wire.tripped or not process.running)
        try:
            added = office.clerk("add", 0, "P", "TOP", 5)
        except LOGBOOK["Stop"] as refusal:
            assert str(refusal) == "BOOK IN USE"
            added = None
        gate.open()
        assert process.wait().code == 0
        assert office.lengths() == [*([("TOP", 5)] if added else []), ("A", 100), ("B", 100)]
        if not wire.tripped:
            break


@pytest.mark.case("R7.16", "R7.17", capability="migration")
def test_after_a_kill_the_clerks_carry_on_from_what_they_see(bench):
    start = Office.agreed(bench, A, B)
    start.site.ask(plan({**A, "frames": 200}, B, C))
    start.clerk("add", 0, "P", "TOP", 5)
    before, after = start.lengths(), [("TOP", 5), ("A", 200), ("B", 100), ("C", 100)]
    for office in killed_bridges(start):
        seen = office.lengths()
        assert seen in (before, after)
        if seen == after:
            office.clerk("length", office.number("A"), 100)
        office.clerk("add", office.number("B"), "P", "MORE", 6)
        office.bridge()
        assert office.lengths() == [
            ("TOP", 5),
            ("A", 100 if seen == after else 200),
            ("B", 100),
            ("MORE", 6),
            ("C", 100),
        ]


@pytest.mark.case("R7.16", "R7.17", capability="migration")
def test_after_a_kill_the_desk_carries_on_from_what_it_sees(bench):
    start = Office.agreed(bench, A, B)
    start.site.ask(plan({**A, "frames": 200}, B, C))
    start.clerk("length", start.number("B"), 7)
    for office in killed_bridges(start):
        seen, _ = office.site.answers(op("items", day=DAY), plan({**A, "frames": 300}, B))
        length = seen["items"][1]["frames"]
        assert contents(seen["items"]) == [("A", 200), ("B", length), ("C", 100)]
        office.bridge()
        assert office.lengths() == [("A", 300), ("B", {7: 100, 100: 7}[length])]


@pytest.mark.case("R7.16", "R7.17", "F9", capability="migration")
def test_a_removal_undone_after_a_kill_keeps_the_clerks_change(bench):
    start = Office.agreed(bench, A, B)
    start.clerk("length", start.number("A"), 11)
    start.site.ask(plan(B))
    for office in killed_bridges(start):
        # While the line is still listed, neither side has seen anything of the killed bridge.
        length = 11 if ("A", 11) in office.lengths() else 100
        office.site.ask(plan(A, B))
        office.bridge()
        assert contents(office.items()) == office.lengths() == [("A", length), ("B", 100)]


@pytest.mark.case("R7.16", "R7.17", "R7.12", capability="migration")
def test_clerks_who_happen_to_type_what_a_killed_bridge_meant_to(bench):
    start = Office.agreed(bench, A)
    start.site.ask(plan(A, B))
    for office in killed_bridges(start):
        office.clerk("add", office.number("A"), "P", "B", 100)
        office.bridge()
        assert office.lengths() == [("A", 100), ("B", 100), ("B", 100)]


@pytest.mark.case("R7.5", "R7.7", "R7.9", "R7.14", capability="migration")
def test_rounds_of_random_work_on_both_sides(bench):
    dice, names = random.Random(7), (f"N{number}" for number in itertools.count())
    items = [item(next(names), 100) for _ in range(9)]
    office = Office.agreed(bench, *items)
    for _ in range(2):
        struck, changed, followed, dropped, stretched = (each["media"] for each in dice.sample(items, 5))
        theirs, ours = next(names), item(next(names), 9)
        office.clerk("strike", office.number(struck))
        office.clerk("length", office.number(changed), length := dice.randint(1, 99))
        office.clerk(*dice.choice([("pack",), ("memo", 0, "tea")]))
        dice.choice([office.clerk, office.interrupted])("add", office.number(followed), "P", theirs, 8)
        items = [{**each, "frames": each["frames"] + (each["media"] == stretched)} for each in [*items, ours]]
        items = dice.sample([each for each in items if each["media"] != dropped], len(items) - 1)
        office.site.ask(plan(*items))
        office.bridge()
        wanted = []
        for house, frames in contents(items):
            wanted += [(house, length if house == changed else frames)] * (house != struck)
            wanted += [(theirs, 8)] * (house == followed)
        items = office.items()
        assert contents(items) == office.lengths() == wanted

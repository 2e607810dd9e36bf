# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
import contextlib
import fcntl
import itertools
import random

import pytest
from scanning import NINE, Operator, utc
from support import Centre, click, pick, verdict

from testkit import background

NAMES = ["ADA", "B0B", "CY"]


def paper_centre(bench, **options):
    centre = Centre(bench, **options)
    centre.seat(*NAMES)
    return centre, Operator(centre)


@pytest.mark.case("R8.1", "R8.3", "R8.4", capability="domain")
def test_faint_smudged_and_upside_down_sheets(bench):
    centre, operator = paper_centre(bench)
    centre.seat("BOB", "ada")
    operator("scan", "ada", NINE, "4,52,0000000099")
    operator("scan", "Bob", NINE, "9,,0086,09,007", "turned")
    operator("scan", "cy", NINE, "5,74,086")
    operator("scan", "someonewithalongname", NINE, "9")
    operator.assert_hall_agrees([*NAMES, "BOB", "ada"])
    centre.seat("S0ME0NEWITHA")
    assert centre.see("S0ME0NEWITHA", "score") == 1


@pytest.mark.case("R8.1", "R8.2", capability="ordering")
def test_sheet_zero_shredding_twice_and_numbers_used_again(bench):
    _, operator = paper_centre(bench)
    operator.scan("ADA", "A")
    operator.scan("ADA", "B")
    operator.scan("CY", "C")
    for words in ["fix 0 3 d", "shred 1", "name -1 bob", "shred 1", "undo", "undo", "undo", "undo", "undo"]:
        operator(*words.split())
        operator.assert_hall_agrees(NAMES)
    operator.scan("B0B", "EF")
    operator("fix", 3, 1, "-")
    operator.assert_hall_agrees(NAMES)


@pytest.mark.case("R8.2", "R8.4", "R8.5", "R7.5", capability="snapshots")
def test_paper_competes_and_gives_way_again(bench):
    centre, operator = paper_centre(bench)
    centre.equip()
    centre.upload(click(60, "ADA", "D", "q3"))
    centre.wait_until(60)
    centre.type(pick("ADA", "A"), pick("ADA", "A", "q2"))
    operator.scan("ADA", "B-A", "3001070901")
    first = operator.take_in()["revision"]
    operator.scan("ADA", "CCC", "3001070902")
    operator.take_in()
    centre.restart()
    assert centre.see("ADA", "answers") == {"q1": "A", "q2": "A", "q3": "D"}
    assert centre.see("ADA", "answers", revision=first) == {"q1": "B", "q2": "A", "q3": "D"}
    centre.extend("letter", "ADA", 21)
    assert centre.see("ADA", "answers") == dict.fromkeys(["q1", "q2", "q3"], "C")


@pytest.mark.case("R8.3", "R8.1", "R8.5", capability="domain")
def test_sheets_keep_to_their_exam(bench):
    centre, operator = paper_centre(bench)
    centre.exam("art", q1={"A": 5})
    operator.scan("DI", "A")
    operator.scan("ED", "A")
    for zone in ("Mars/Olympus", "Europe", "../UTC", 1):
        assert verdict(centre.post("/exams/maths/paper", {"zone": zone})) == "invalid"
    assert verdict(centre.post("/exams/art/paper", {"zone": "UTC"})) == "unknown"
    operator.take_in()
    operator.scan("DI", "C", "3001070901")
    centre.restart()
    centre.seat("DI")
    centre.seat("ED", exam="art")
    assert [centre.see(name, "score") for name in ("DI", "ED")] == [1, 0]


@pytest.mark.case("R8.5", "R8.6", "F10", capability="time")
def test_wall_clocks_on_the_nights_that_they_change(bench):
    centre = Centre(bench)
    operator = Operator(centre)
    sheets = {"GAP": ("2903110230", "2029-03-11T07:30"), "TWICE": ("2911040130", "2029-11-04T05:30")}
    sheets["FAR"] = "7501011200", "2075-01-01T17:00"
    for name, (wall, instant) in sheets.items():
        centre.seat(name, start=utc(instant))
        operator.scan(name, "A", wall)
    for zone, score in [("America/Chicago", 0), ("America/New_York", 1), ("UTC", 0)]:
        operator.take_in(zone)
        assert [centre.see(name, "score") for name in sheets] == [score] * 3


@pytest.mark.case("R8.7", "R8.1", "R8.8", capability="ordering")
def test_a_line_cut_short_swallows_the_next(bench):
    _, operator = paper_centre(bench)
    operator.scan("ADA", "A")
    for lost, letter in zip((1, 2, 5, 14), "BCDE", strict=True):
        operator("fix", 1, 1, letter)
        cut = operator.file.read_bytes()[:-lost]
        operator.file.write_bytes(cut)
        operator.assert_hall_agrees(NAMES)
        assert operator.file.read_bytes() == cut
        for name in ("B0B", "CY"):
            operator.scan(name, letter)
            operator.assert_hall_agrees(NAMES)
        operator("undo")


@pytest.mark.case("R8.7", "R8.1", "R8.8", capability="ordering")
def test_a_tidy_cut_short_at_each_step(bench):
    _, operator = paper_centre(bench)
    for name in NAMES:
        operator.scan(name, "AB")
    operator("shred", 1)
    before, spare = operator.file.read_bytes(), operator.folder / "SHEETS.NEW"
    operator("tidy")
    tidied = operator.file.read_bytes()
    operator.file.write_bytes(before)
    spare.write_bytes(tidied[:45])
    operator.assert_hall_agrees(NAMES)
    spare.write_bytes(tidied)
    operator.file.unlink()
    operator.assert_hall_agrees(NAMES)
    for words in ("fix 1 1 H", "undo", "undo"):
        operator(*words.split())
        operator.assert_hall_agrees(NAMES)


@pytest.mark.case("R8.7", "R8.2", capability="ordering")
def test_an_earlier_copy_is_put_back_and_grows_to_the_same_length(bench):
    _, operator = paper_centre(bench)
    operator.scan("ADA", "A")
    backup = operator.file.read_bytes()
    for letter, more in [("B", 3), ("C", 3), ("D", 6)]:
        operator.file.write_bytes(backup)
        operator("fix", 1, 2, letter)
        for _ in range(more):
            operator.scan("CY", "AAA")
        operator.assert_hall_agrees(NAMES)


@pytest.mark.case("R8.1", "R8.2", "R8.7", capability="ordering")
def test_a_seeded_day_at_the_scanner(bench):
    _, operator = paper_centre(bench)
    dice, copies = random.Random(8), []
    operator.scan("ADA", "A")
    for _ in range(110):
        sheet, name = dice.randint(-1, 4), dice.choice(NAMES)
        cells = ",".join(str(dice.randrange(1000)) for _ in range(dice.randint(1, 4)))
        scan = f"scan {name} 300107090{dice.randint(0, 1)} {cells} {dice.choice(['', 'r'])}"
        fix = f"fix {sheet} {dice.randint(1, 3)} {dice.choice('ABC-')}"
        command = dice.choice(
            [scan, scan, fix, fix, f"name {sheet} {name}", f"shred {sheet}", "undo", "undo", "tidy"]
        )
        with contextlib.suppress(ValueError):
            operator(*command.split())
        copies.append(operator.file.read_bytes())
        if dice.random() < 0.15:
            operator.file.write_bytes(dice.choice([dice.choice(copies), copies[-1][: -dice.randint(1, 4)]]))
        if dice.random() < 0.6:
            operator.assert_hall_agrees(NAMES)


@pytest.mark.case("R8.1", "R1.15", "R1.16", capability="idempotency")
def test_a_retried_or_refused_import_takes_nothing_and_loses_nothing(bench):
    centre, operator = paper_centre(bench)
    operator.scan("ADA", "A")
    first = operator.take_in(key="k")
    operator.scan("CY", "B")
    assert operator.take_in(key="k") == first
    assert verdict(centre.post("/exams/maths/paper", {"zone": "Etc/UTC"}, key="k")) == "conflict"
    assert centre.see("CY", "score") == 0
    operator.assert_hall_agrees(NAMES)


@pytest.mark.case("R8.8", capability="domain")
def test_exams_go_on_while_the_scanner_is_busy(bench):
    centre, operator = paper_centre(bench)
    operator.scan("ADA", "B")
    with (operator.folder / "LOCK").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        waiting = [background(operator.take_in), background(lambda: centre.do("/exams/maths/slips", {}))]
        for choice in "ABC" * 10:
            centre.type(pick("CY", choice))
            assert centre.see("CY", "answers") == {"q1": choice}
    assert all(call.result() for call in waiting)
    assert centre.see("ADA", "score") == 2


@pytest.mark.case("R8.10", "R8.11", "F8", capability="domain")
def test_the_old_program_prints_the_halls_marks(bench):
    centre, operator = paper_centre(bench)
    rivals = [f"R{n}" for n in range(11)]
    centre.seat("Z", "AARDVARK", *rivals)
    centre.type(*(pick(name, "A", "q3") for name in rivals))
    for name, letters in {
        "ADA": "AB",
        "B0B": "C",
        "CY": "B",
        "Z": "-",
        "AARDVARK": "B",
        "WAITS": "A",
    }.items():
        operator.scan(name, letters)
    operator("mark", "STALE", 5, 1)
    operator.take_in()
    centre.do("/exams/maths/slips", {}, key="k")
    centre.do("/bans", {"id": "phone", "sitting": "B0B"})
    operator.scan("R1", "A")
    centre.do("/exams/maths/slips", {}, key="k")
    wanted = ["ADA -9 15", "CY 2 12", "Z 0 14", "AARDVARK 2 12"]
    wanted += [f"{name} ABSENT" for name in ("B0B", "WAITS", "STALE", "R1")]
    assert [operator("slip", line.split()[0]) for line in wanted] == wanted


@pytest.mark.case("R8.11", "R8.2", "R1.6", capability="snapshots")
def test_imports_and_slips_killed_at_each_write(bench):
    wire = bench.tripwire()
    centre, operator = paper_centre(bench, wire=wire)
    operator.scan("ADA", "A")
    operator.scan("CY", "B")
    operator.take_in()
    centre.do("/exams/maths/slips", {})
    operator("fix", 1, 1, "C")
    operator("fix", 2, 1, "A")
    for what, look, old, new in [
        ("paper", lambda name: centre.see(name, "score"), [1, 2], [3, 1]),
        ("slips", lambda name: operator("slip", name), ["ADA 1 2", "CY 2 1"], ["ADA 3 1", "CY 1 2"]),
    ]:
        for point in itertools.count(1):
            wire.kill_at(point)
            with contextlib.suppress(OSError):
                centre.do(f"/exams/maths/{what}", {"zone": "UTC"})
            wire.disarm()
            if not wire.tripped:
                break
            centre.restart()
            centre.see("ADA", "score")
            assert [look("ADA"), look("CY")] in (old, new)
        assert [look("ADA"), look("CY")] == new

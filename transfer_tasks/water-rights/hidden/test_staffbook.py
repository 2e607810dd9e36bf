# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
import fcntl
import os
import random
import shutil

import pytest
from histories import STAFFBOOK, Twin, printed, stretch, void
from support import point, reading


def creek(bench, *commands, **period):
    """Elk Creek is gauge 1, and runs ten cubic feet a second for each foot."""
    river = Twin(bench, point("elk-creek"), point("bear"), **period)
    river.walt("init", "gauge Elk_Creek", "rating 1 290101 0=0 2=20", *commands)
    return river


def pending(name, offset, body, error=0):
    return f"{name} {offset} {sum(body) % 9973 + error}\r\n".encode() + body + b"END\r\n"


@pytest.mark.case("R7.1", "R7.2", "R7.3", "R7.9")
def test_the_files_that_were_handed_over(bench):
    river = Twin(bench, point("elk-creek"), point("old-flume"), first="01-01")
    shutil.copytree(STAFFBOOK / "sample", bench.data / "staffbook", copy_function=shutil.copyfile)
    river.walt("obs 2 300601 0900 1")
    assert river.mirror() == ["CAÑON  SECO"]
    river.agree(["01-09", "05-31", "06-01", "06-02", "06-03"])


@pytest.mark.case("R7.4", "R7.5", capability="time")
def test_an_early_walk_belongs_to_the_day_before(bench):
    walks = [
        "301101 559 9",
        "301102 600 1",
        "301103 559 1.01",
        "301103 130 1.03",
        "301103 0600 2",
        "301106 0600 3",
        "301131 0900 4",
    ]
    river = creek(bench, *(f"obs 1 {walk}" for walk in walks), first="11-01", today="11-05")
    river.mirror()
    assert river.column("elk-creek", "11-01", "11-05", "inflow") == [0, 25824, 48931, 48931, 48931]
    river.wait_until("11-06")
    river.mirror()
    river.agree()


@pytest.mark.case("R7.2")
def test_ratings_and_shifts_are_worked_as_he_works_them(bench):
    heights = [
        f"obs 1 30{day} 0900 {feet}"
        for day, feet in (
            ("0528", 1),
            ("0530", 0.1),
            ("0531", 1.7),
            ("0601", 4),
            ("0603", 1),
            ("0606", 1),
            ("0609", 1),
        )
    ]
    shifts = ["shift 1 300527 0.1", "shift 1 300602 -0.21", "shift 1 300607 0.33"]
    ratings = [
        "rating 1 990101 0=0 1=1",
        "rating 1 300529 2=30.07 0.2=1 1=9",
        "rating 1 300605 0=0 3=7",
        "rating 1 300609 1=1",
    ]
    river = creek(bench, *heights, *shifts, *ratings, first="05-27", today="06-10")
    river.mirror()
    river.agree()


@pytest.mark.case("R7.2", "R7.4")
def test_ice_looks_back_to_before_the_first_day(bench):
    river = creek(bench, "obs 1 291201 0900 0.5", "obs 1 300602 0900 3 ICE", "obs 1 300603 0900 0.2 ICE")
    river.mirror()
    river.agree(river.days[:4])
    river.walt("strike 1 291201 900")
    river.mirror()
    assert river.points("06-03") == {"elk-creek": 0, "bear": 0}


@pytest.mark.case("R7.2", "R7.9")
def test_a_write_that_his_crash_left_pending_counts_if_it_is_whole(bench):
    river = creek(bench, "obs 1 300602 0900 1")
    heights = bench.data / "staffbook/HEIGHTS.DAT"
    for day, error, cut in ((3, 0, None), (4, 1, None), (5, 0, -3)):
        row, before = f"  130060{day}0900  {day}00\r\n".encode(), heights.read_bytes()
        bench.write("data/staffbook/PENDING", pending("HEIGHTS.DAT", len(before), row, error)[:cut])
        heights.write_bytes(before + row[:16])
        river.mirror()
    assert river.latest == 2
    river.agree(river.days[:6])


@pytest.mark.case("R7.2", "R7.7", "R7.9")
def test_a_tidy_that_died_after_emptying_the_file(bench):
    river = creek(bench, "obs 1 300602 0900 1", "obs 1 300604 0900 2")
    river.mirror()
    heights = bench.data / "staffbook/HEIGHTS.DAT"
    bench.write("data/staffbook/PENDING", pending("HEIGHTS.DAT", 0, heights.read_bytes()))
    heights.write_bytes(b"")
    river.mirror()
    assert river.latest == 2
    river.agree(river.days[:6])


@pytest.mark.case("R7.3", "R7.5", "F9", capability="conservation")
def test_two_gauges_at_one_point_are_pooled(bench):
    second = [
        "gauge elk___creek",
        "rating 2 290101 0=0 2=20",
        "obs 2 300602 0900 4",
        "obs 1 300602 0900 1",
        "obs 1 300602 1000 1",
    ]
    strays = ["gauge Zed", "gauge Zed", "gauge Unrated", "gauge Ash"]
    strays += [c for n in (3, 4, 6) for c in (f"rating {n} 290101 0=0 2=20", f"obs {n} 300602 0900 1")]
    river = creek(bench, *second, *strays, "obs 5 300602 0900 1")
    assert river.mirror() == ["ASH", "ZED"]
    assert river.points("06-02")["elk-creek"] == 48931
    river.add(point("zed"))
    assert river.mirror() == ["ASH"]
    river.agree(["06-02"])


@pytest.mark.case("R7.6", "R7.8", "F10", capability="ordering")
def test_three_sources_for_one_day(bench):
    river = creek(bench, "obs 1 300602 0900 1")
    river.add(reading("elk-creek", "06-02", 5))
    river.mirror()
    river.drop("elk-creek", 1, stretch("06-02", 0, 360, [1] * 5))
    river.collect()
    river.add(void(reading("elk-creek", "06-02", 0), 2))
    river.walt("strike 1 300602 0900")
    river.mirror()
    assert [river.points("06-03", as_of=v)["elk-creek"] for v in range(2, 7)] == [5, 5, 5, 24465, 24]


@pytest.mark.case("R7.7", "R7.8", capability="snapshots")
def test_figures_follow_a_gauge_number_to_its_new_name(bench):
    river = creek(bench, "obs 1 300602 0900 1")
    for commands in (
        ["list"],
        ["tidy", "obs 1 300602 1000 1"],
        ["drop 1"],
        ["gauge Bear"],
        ["rename 1 Elk_Creek"],
    ):
        river.walt(*commands)
        river.mirror()
    assert river.latest == 5
    for version in range(1, 6):
        river.agree(["06-02", "06-20"], as_of=version)


@pytest.mark.case("R7.2", "R7.5", "R7.7", "R7.8", capability="ordering")
def test_walt_keeps_working_on_the_past(bench):
    dice = random.Random(7)
    river = creek(bench, "gauge Bear", "rating 2 290101 0.1=0 1=3.33 2=11", today="06-09")
    for _ in range(4):
        for _ in range(15):
            where, when = (
                f"{dice.randint(1, 2)} 30060{dice.randint(1, 9)}",
                dice.choice(["530", "0800", "1745"]),
            )
            feet = dice.randrange(300) / 100
            choices = [f"obs {where} {when} {feet}"] * 4 + [
                f"obs {where} {when} {feet} ICE",
                f"strike {where} {when}",
            ]
            river.walt(
                dice.choice(
                    [*choices, f"shift {where} {feet / 5 - 0.3}", f"rating {where} 0=0 2={feet * 9}", "tidy"]
                )
            )
        river.mirror()
        river.agree()


@pytest.mark.case("R7.9")
def test_the_mirror_waits_its_turn(bench):
    river = creek(bench, "obs 1 300602 0900 1")
    heights = bench.data / "staffbook/HEIGHTS.DAT"
    whole = heights.read_bytes()
    turn = os.open(heights.parent, os.O_RDONLY)
    try:
        fcntl.flock(turn, fcntl.LOCK_EX)
        heights.write_bytes(b"")
        run = bench.start("mirror")
        # Time for a mirror that ignores the lock to read; one that waits passes however long this takes.
        for name in ("x", "y"):
            bench.run("collect", env={"DATA_DIR": str(bench.files / name)})
        heights.write_bytes(whole)
    finally:
        os.close(turn)
    assert printed(run.wait())["version"] == 2
    assert river.points("06-02")["elk-creek"] == 24465


@pytest.mark.case("R7.10")
def test_a_missing_book_is_not_an_empty_one(bench):
    river = creek(bench, "obs 1 300602 0900 1")
    river.mirror()
    (bench.data / "staffbook/GAUGES.DAT").unlink()
    for _ in range(2):
        result = bench.run("mirror")
        assert (result.code, result.json()["error"]) == (1, "no_staffbook")
        shutil.rmtree(bench.data / "staffbook", ignore_errors=True)
    river.agree(["06-02"])


@pytest.mark.case("R7.11", "R7.8", capability="snapshots")
def test_a_mirror_killed_at_any_write_and_then_run_twice(bench):
    river = creek(bench)
    for number in range(1, 200):
        river.note_staffbook(
            river.walt(f"obs 1 300602 0900 {number}", f"obs 1 300609 0900 {number / 2}", "list")
        )
        wire = bench.tripwire()
        wire.kill_at(number)
        bench.run("mirror", tripwire=wire)
        assert river.version() in (river.latest - 1, river.latest)
        river.agree(["06-02", "06-20"], as_of=river.version())
        runs = [bench.start("mirror") for _ in range(2)]
        assert [printed(run.wait())["version"] for run in runs] == [river.latest] * 2
        if not wire.tripped:
            return
    raise AssertionError("mirror never stops writing")

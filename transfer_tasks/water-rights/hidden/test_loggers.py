# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
import pytest
from histories import Story, Twin, log_file, printed, stretch, void
from support import begin, point, reading, right

A_DAY = stretch("06-02", 0, 360, [10, 20, 10, 10, 10])


def names(bench, folder):
    return sorted(path.name for path in (bench.data / folder).iterdir())


def drop_files(bench, **files):
    for name, content in files.items():
        bench.write(f"data/inbox/{name}.log", content)


@pytest.mark.case("R6.1", "R6.2", "R6.6")
def test_files_as_modems_write_them(bench):
    river = Twin(bench, point("m"))
    untidy = "\ufeff\r\n" + log_file("m", 1, A_DAY).replace(" ", " \t").replace("\n", "\r\n\r\n").rstrip()
    drop_files(bench, a=untidy)
    bench.write("data/inbox/b.log.part", "logger m upl")
    bench.write("data/done/a.log", "last week's")
    assert river.collect() == (1, 0, 0)
    assert (names(bench, "inbox"), (bench.data / "done/a.log").read_bytes()) == (
        ["b.log.part"],
        untidy.encode(),
    )
    assert (river.version(), river.points("06-02")) == (2, {"m": 300})


@pytest.mark.case("R6.1", "R6.2", "R6.3")
def test_one_bad_line_rejects_its_file_alone(bench):
    river = Twin(bench, point("m"), first="03-01")
    lines = [
        "06-05 10:00 -1",
        "06-05 10:00 1.5",
        "06-05 10:00 ٣",
        "06-05 24:00 1",
        "06-31 10:00 1",
        "06-05 9:00 1",
    ]
    lines += [
        "06-05 10:00 1000000001",
        "06-05 10:00 1 x",
        "06-03 06:00 1",
        "06-01 10:00 1",
        "06-05 10:00 1_0",
    ]
    files = {f"bad{n}": log_file("m", n + 2, A_DAY) + f"2030-{line}\n" for n, line in enumerate(lines)}
    files |= {
        "empty": "",
        "bare": "logger m upload 40\n",
        "zero": log_file("m", 0, A_DAY),
        "binary": b"\xff\xfe",
    }
    drop_files(bench, **files, skipped="logger m upload 41\n2030-03-10 02:30 1\n", z=log_file("m", 1, A_DAY))
    assert river.collect() == (1, len(files) + 1, 0)
    assert (names(bench, "done"), len(names(bench, "rejected")), river.version()) == (
        ["z.log"],
        len(files) + 1,
        2,
    )


@pytest.mark.case("R6.3", "R6.9", capability="time")
def test_the_repeated_hour_is_read_by_its_place_in_the_file(bench):
    river = Twin(bench, point("m"), point("n"), first="11-01", today="11-05")
    river.drop("m", 1, stretch("11-02", 0, 30, range(100, 152)))
    river.drop("n", 1, stretch("11-02", -0.5, 60, range(100, 128)))
    assert river.collect() == (2, 0, 0)
    river.agree()


@pytest.mark.case("R6.8", "R6.9", capability="time")
def test_six_hours_are_real_hours_when_the_clocks_change(bench):
    river = Twin(bench, point("m"), first="03-08", today="11-05")
    river.drop("m", 1, stretch("03-09", 0, 360, [7] * 5))
    river.drop("m", 2, stretch("11-02", 0, 360, [9] * 4) + stretch("11-03", 0, 60, [9]))
    river.collect()
    assert [river.points(day)["m"] for day in ("03-08", "03-09", "11-02")] == [0, 161, 161]


@pytest.mark.case("R6.4", "F8", capability="ordering")
def test_a_file_that_is_early_waits_in_the_inbox(bench):
    river = Twin(bench, point("m"))
    drop_files(bench, a=log_file("new", 1, A_DAY), b=log_file("m", 1, stretch("06-20", 0, 360, [1] * 5)))
    assert (river.collect(), names(bench, "inbox"), river.version()) == ((0, 0, 2), ["a.log", "b.log"], 1)
    river.enter(point("new"))
    bench.clock.set("2030-06-21T12:00:00Z")
    assert (river.collect(), river.points("06-20")) == ((2, 0, 0), {"m": 24, "new": 300})


@pytest.mark.case("R6.5", "R6.6", capability="ordering")
def test_an_upload_is_known_again_even_when_none_of_it_counts(bench):
    river = Twin(bench, point("m"), point("n"))
    cleaned = stretch("06-02", 0, 360, [1] * 5)
    drop_files(bench, a=log_file("m", 2, cleaned), b=log_file("m", 1, A_DAY), c=log_file("n", 1, cleaned))
    drop_files(bench, d=log_file("m", 1, A_DAY).replace("\n", "\r\n"), e=log_file("m", 1, A_DAY[:-1]))
    assert (river.collect(), names(bench, "rejected")) == ((4, 1, 0), ["e.log"])
    assert (river.version(), river.points("06-02")) == (4, {"m": 24, "n": 24})


@pytest.mark.case("R6.7", "R6.8", capability="ordering")
def test_a_superseded_upload_still_hides_the_ones_below_it(bench):
    river = Twin(bench, point("m"))
    river.drop("m", 3, stretch("06-02", 8, 240, [50, 60]))
    river.drop("m", 2, stretch("06-02", 5, 300, [7, 8, 9]))
    river.drop("m", 1, stretch("06-02", 0, 60, range(100, 126)))
    river.collect()
    river.agree(["06-02"])


@pytest.mark.case("R6.7", "R6.9", "R6.10", "F1", capability="ordering")
def test_a_cleaned_upload_with_a_hole_takes_a_figure_away(bench):
    river = Twin(bench, point("m"), reading("m", "06-01", 5))
    river.drop("m", 1, stretch("06-02", 0, 360, [1] * 4 + [2] * 5))
    river.drop("m", 2, stretch("06-02", 6, 361, [1, 1]))
    river.collect()
    assert [river.points("06-02", as_of=version)["m"] for version in (1, 2, 3)] == [5, 24, 5]
    assert river.points("06-09") == {"m": 48}


@pytest.mark.case("R6.8", "R6.9", "R6.11", capability="conservation")
def test_a_single_sample_completes_the_days_on_either_side(bench):
    river = Twin(bench, point("m"))
    river.drop("m", 1, stretch("05-30", 2, 355, [7, 11, 13] * 4))
    river.drop("m", 2, stretch("06-02", 5, 350, [17, 19, 23, 29, 31]))
    river.drop("m", 3, stretch("06-02", 1, 1, [1000]))
    river.collect()
    for version in (2, 3, 4):
        river.agree(["06-01", "06-02", "06-03"], as_of=version)
    assert river.points("06-01", as_of=3)["m"] == 0 < river.points("06-01")["m"]


@pytest.mark.case("R6.10", "R2.4", capability="ordering")
def test_a_void_reading_uncovers_the_logged_figure(bench):
    river = Twin(bench, point("m"), reading("m", "06-02", 5), reading("m", "06-01", 4))
    river.drop("m", 1, stretch("06-02", 0, 360, [1] * 4 + [2] * 5))
    river.collect()
    assert river.column("m", "06-01", "06-04", "inflow") == [4, 5, 48, 48]
    river.add(void(reading("m", "06-02", 0), 2), reading("m", "06-03", 0))
    assert river.column("m", "06-01", "06-04", "inflow") == [4, 24, 0, 0]


@pytest.mark.case("R6.6", "R6.7", "R6.8", "R6.9", "R6.10", capability="ordering")
def test_overlapping_uploads_in_any_order(bench):
    story = Story(bench, 31, "voids")
    for _ in range(2):
        for _ in range(8):
            story.any_upload()
        story.collect()
        story.unfold(1).agree()
    story.agree(as_of=6)


@pytest.mark.case("R6.12", capability="snapshots")
def test_a_collector_killed_at_any_write_is_finished_by_the_next(bench):
    river = Twin(bench, point("m"), right("r", "m", 1900, 999))
    assert river.collect() == (0, 0, 0)
    for number in range(1, 200):
        river.drop("m", number, stretch("06-02", 0, 360, [number] * 5))
        wire = bench.tripwire()
        wire.kill_at(number)
        bench.run("collect", tripwire=wire)
        assert river.version() in (river.latest - 1, river.latest)
        assert river.rights("06-20") == {"r": 24 * (river.version() - 1)}
        river.collect()
        assert (river.version(), names(bench, "inbox"), len(names(bench, "done"))) == (
            river.latest,
            [],
            number,
        )
        if not wire.tripped:
            return
    raise AssertionError("collect never stops writing")


@pytest.mark.case("R6.13", "R6.1", capability="ordering")
def test_three_collectors_and_no_service(bench):
    begin(bench)
    assert printed(bench.run("collect"))["done"] == 0
    river = Twin(bench, point("m"))
    river.server.kill()
    for number in range(1, 16):
        river.drop("m", number, stretch(f"06-{number:02}", 0, 360, [number] * 5))
    drop_files(bench, junk="?")
    tallies = [printed(run.wait()) for run in [bench.start("collect") for _ in range(3)]]
    assert [sum(tally[fate] for tally in tallies) for fate in ("done", "rejected")] == [15, 1]
    river.restart()
    river.agree()

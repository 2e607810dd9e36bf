import pytest
from mishaps import Frozen, killed_runs
from support import START, Site

TENFOLD = "UPDATE orders SET total = total * 10 WHERE rowid BETWEEN :lo AND :hi;"


def shop(bench, *ids):
    site = Site(bench)
    site.sql("CREATE TABLE orders (id INTEGER PRIMARY KEY, total CHECK (total < 1000))")
    site.sql("INSERT INTO orders VALUES " + ", ".join(f"({id}, 1)" for id in ids))
    return site


def totals(site):
    return site.sql("SELECT total FROM orders ORDER BY id")


def note(what):
    return f"INSERT INTO trail VALUES ('{what}');\n"


@pytest.mark.case("R4.1", "R4.5")
def test_batches_count_rows_and_not_rowids(bench):
    site = shop(bench, -5, 0, 7, 2**40, 2**63 - 1)
    bounds = "INSERT INTO trail VALUES (:lo || '..' || :hi);"
    site.script(
        1, f"CREATE TABLE t1 (x);\n-- @each t1 5\n{bounds}\n-- @each orders 2\n{bounds}\n{note('end')}"
    )
    site.run("up --batches 3", applied=[1], paused=None)
    assert site.trail() == ["-5..0", f"7..{2**40}", f"{2**63 - 1}..{2**63 - 1}", "end"]


@pytest.mark.case("R4.1", "F4")
def test_rows_from_the_new_code_are_left_alone(bench):
    site = shop(bench, 1, 2, 3)
    site.script(1, f"-- @each orders 2\n{TENFOLD}")
    site.run("up --batches 1", paused=1)
    site.sql("INSERT INTO orders VALUES (4, 70), (5, 80)")
    site.run("up", applied=[1])
    assert totals(site) == [10, 10, 10, 70, 80]


@pytest.mark.case("R4.2", "R5.4", "R5.6", capability="parsing")
def test_the_newer_directives_have_their_places(bench):
    site = Site(bench)
    sources = [
        "-- @up\n-- @each orders 0\nSELECT 1;",
        "-- @up\n-- @each orders 5\n-- @down\nSELECT 1;",
        "-- @up\n-- @each orders 5\n;",
        "-- @up\nSELECT\n-- @each orders 5\n1; SELECT 2;",
        "-- @up\n-- @down\n-- @each orders 5\nSELECT 1;",
        "-- @up\n-- @needs 2\n",
        "-- @needs 2.x\n-- @up\n",
        "-- @squashes 1 8\n-- @up\n",
    ]
    for version, source in enumerate(sources, 1):
        site.write(f"{version}_x.sql", source)
    found = [(problem["kind"], problem["line"]) for problem in site.run("check", "syntax")["problems"]]
    assert found == [("directive", line) for line in (2, 2, 2, 3, 3, 2, 1, 1)]


@pytest.mark.case("R4.3", "R4.4", capability="crash-safety")
def test_a_failing_batch_undoes_only_itself(bench):
    site = shop(bench, 1, 2, 3, 4, 5)
    site.sql("UPDATE orders SET total = 500 WHERE id = 4")
    site.script(1, f"{note('first')}-- @each orders 2\n{TENFOLD}\n{note('last')}")
    site.run("up", "failed", version=1, line=4)
    assert totals(site) == [10, 10, 1, 500, 1]
    [script] = site.run("status")["scripts"]
    assert (script["state"], script["at"]) == ("partial", None)
    site.sql("UPDATE orders SET total = 5 WHERE id = 4")
    site.run("up", applied=[1])
    assert (totals(site), site.trail()) == ([10, 10, 10, 50, 10], ["first", "last"])


@pytest.mark.case("R4.4", capability="crash-safety")
def test_a_killed_backfill_multiplies_each_row_once(bench):
    site = shop(bench, 1, 2, 3)
    site.script(1, f"{note('first')}-- @each orders 2\n{TENFOLD}\n{note('last')}")
    for _ in killed_runs(site, "up"):
        site.run("up")
        assert (totals(site), site.trail()) == ([10, 10, 10], ["first", "last"])


@pytest.mark.case("R4.6", "R5.1")
def test_a_partial_script_comes_before_everything(bench):
    site = shop(bench, 1, 2)
    site.script(5, f"-- @each orders 1\n{TENFOLD}\n{note('five')}", "")
    site.run("up --batches 1", paused=5)
    site.run("down --to 9", "partial", version=5)
    Site(bench, folder="older").simple(1).run("up", "partial", version=5)
    site.simple(1, 2).run("up --to 1", applied=[5, 1])
    assert site.trail() == ["five", 1]


@pytest.mark.case("R4.7", capability="migration")
def test_a_partial_script_can_be_repaired_ahead_of_its_place(bench):
    site = shop(bench, 1, 2, 3, 4)
    site.script(1, f"-- @each orders 1\n{TENFOLD}\nDROP TABLE typo;")
    site.run("up --batches 1", paused=1)
    doubled = TENFOLD.replace("10", "2")
    site.script(1, f"-- @each orders 1\n{doubled}\nDROP TABLE typo;")
    site.run("up", "edited", versions=[1])
    site.run("reseal --version 1")
    site.script(1, f"-- @each orders 3\n{doubled}\n{note('mended')}")
    site.run("up --batches 1", applied=[1])
    assert (totals(site), site.trail(), site.states()) == ([10, 2, 2, 2], ["mended"], {1: "applied"})


@pytest.mark.case("R4.8", "R3.4", capability="leases")
def test_a_backfill_changes_hands_between_batches(bench):
    site = shop(bench, 1, 2, 3, 4)
    site.script(1, f"-- @each orders 1\n{TENFOLD}")
    sleeper = Frozen(site, "up --host a", lambda: totals(site)[0] == 10)
    bench.clock.advance(seconds=50)
    sleeper.go_on_until(lambda: totals(site)[1] == 10)
    site.run("up --host b", "locked", until=START + 110)
    bench.clock.advance(seconds=60)
    site.run("up --host b --batches 1", paused=1)
    sleeper.thaw("lease_lost", applied=[])
    assert totals(site) == [10, 10, 10, 1]

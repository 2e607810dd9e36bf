import pytest
from mishaps import killed_runs
from support import START, Site, verdict


@pytest.mark.case("R1.1")
def test_bad_command_lines_and_missing_places(bench):
    site = Site(bench).simple(1)
    assert [bench.run(*site.words(line)).code for line in ("down", "up --to two")] == [2, 2]
    verdict(bench.run("up", "--db", "app.db", "--dir", "nowhere"), "no_folder")
    assert site.trail() == []


@pytest.mark.case("R1.2", "R1.4", "R1.6")
def test_versions_are_numbers(bench):
    site = Site(bench).simple(10, 9, 100)
    site.write("007_bond.v2.sql", "-- @up\nINSERT INTO trail VALUES (7);")
    site.write("8_draft.sql.bak", "rubbish")
    site.run("up --to 99", applied=[7, 9, 10])
    bench.clock.advance(seconds=5)
    listed = [(s["version"], s["state"], s["at"]) for s in site.run("status")["scripts"]]
    assert listed == [*((version, "applied", START) for version in (7, 9, 10)), (100, "pending", None)]
    assert site.trail() == [7, 9, 10]


@pytest.mark.case("R1.2")
def test_a_confusing_folder_runs_nothing(bench):
    site = Site(bench).simple(1, 2)
    stray = site.write("hotfix.sql", "-- @up\n")
    site.run("up", "bad_name", file="hotfix.sql")
    stray.rename(stray.with_name("02_hotfix.sql"))
    site.run("up", "duplicate", version=2)
    assert site.trail() == []


@pytest.mark.case("R1.5", "R2.7", "R3.1", capability="crash-safety")
def test_a_failing_script_leaves_no_table_behind(bench):
    site = Site(bench).simple(1, 3)
    site.script(
        2, "CREATE TABLE t2 (x);\nINSERT INTO trail VALUES (2);\n/* oops\n*/ INSERT INTO\nabsent VALUES (1);"
    )
    site.run("up --host a", "failed", version=2, line=5, applied=[1])
    assert (site.tables(), site.trail()) == (["t1"], [1])
    site.simple(2).run("up --host b", applied=[2, 3])


@pytest.mark.case("R1.7", "R1.4", "F1")
def test_a_late_script_is_undone_in_the_order_it_was_applied(bench):
    site = Site(bench).simple(1, 3)
    site.run("up")
    site.simple(2, 4).run("up", applied=[2, 4])
    site.run("down --to 0", reverted=[4, 2, 3, 1])
    assert site.trail() == [1, 3, 2, 4, -4, -2, -3, -1]


@pytest.mark.case("R1.3", "R1.7", "R1.8")
def test_down_looks_before_it_leaps(bench):
    site = Site(bench).simple(5)
    site.script(1, "SELECT 1;")
    site.script(2, "")
    site.script(3, "CREATE TABLE t3 (x);", "DROP TABLE t3;\nDROP TABLE absent;")
    site.script(4, "SELECT 4;", "")
    site.run("up", applied=[1, 2, 3, 4, 5])
    site.run("down --to 0", "irreversible", versions=[1, 2])
    site.run("down --to 2", "failed", version=3, reverted=[5, 4])
    assert site.tables() == ["t3"]


@pytest.mark.case("R1.9", capability="migration")
def test_a_copy_of_the_database_knows_what_it_has_had(bench):
    site = Site(bench).simple(1, 2)
    site.run("up --to 1")
    site.sql("VACUUM INTO ?", str(bench.files / "staging.db"))
    site.run("up", applied=[2])
    Site(bench, "staging.db").run("up", applied=[2])
    others = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '_mig*'"
    assert set(site.sql(others)) - {"sqlite_sequence"} == {"trail", "t1", "t2"}


@pytest.mark.case("R1.10", capability="crash-safety")
def test_a_killed_up_applies_each_script_once(bench):
    site = Site(bench).simple(1, 2)
    for _ in killed_runs(site, "up"):
        done = site.trail()
        assert site.tables() == [f"t{n}" for n in done]
        site.run("up", applied=[1, 2][len(done) :])
        assert site.trail() == [1, 2]

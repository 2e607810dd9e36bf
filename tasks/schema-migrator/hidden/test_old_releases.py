import pytest
from support import START, Site


def family(bench):
    site = Site(bench)
    site.sql("CREATE TABLE parents (id INTEGER PRIMARY KEY)")
    site.sql("CREATE TABLE children (parent REFERENCES parents ON DELETE CASCADE)")
    site.sql("INSERT INTO parents VALUES (1), (2)")
    site.sql("INSERT INTO children VALUES (1), (2)")
    return site


def squashed(bench, *originals):
    site = Site(bench, folder="new").simple(*originals, 5)
    site.script(4, "INSERT INTO trail VALUES ('squash');", head="-- @squashes 1 2 3\n")
    return site


@pytest.mark.case("R5.1", "R5.2", capability="migration")
def test_an_older_folder_can_deploy_and_roll_back(bench):
    Site(bench, folder="new").simple(1, 2, 3).run("up")
    old = Site(bench, folder="old").simple(1)
    old.run("up", applied=[])
    assert old.states() == {1: "applied", 2: "unknown", 3: "unknown"}
    for file in (bench.files / "new").iterdir():
        file.unlink()
    old.run("down --to 1", reverted=[3, 2])
    assert (old.tables(), old.trail()) == (["t1"], [1, 2, 3, -3, -2])


@pytest.mark.case("R5.2", capability="migration")
def test_the_freshest_known_down_section_is_used(bench):
    site = Site(bench)
    for version in (1, 2, 3):
        site.script(version, "", "INSERT INTO trail VALUES ('as applied');")
    site.run("up")
    files = [site.script(n, "", f"INSERT INTO trail VALUES ('mended {n}');") for n in (1, 2, 3)]
    site.run("reseal --version 2")
    for file in files[1:]:
        file.unlink()
    site.run("down --to 0")
    assert site.trail() == ["as applied", "mended 2", "mended 1"]


@pytest.mark.case("R5.3", capability="migration")
def test_a_rebuilt_table_keeps_its_children_and_may_not_lose_them(bench):
    site = family(bench)
    rebuild = """CREATE TABLE fresh (id INTEGER PRIMARY KEY, name);
        INSERT INTO fresh (id) SELECT id FROM parents WHERE id <= {};
        DROP TABLE parents; ALTER TABLE fresh RENAME TO parents;"""
    site.script(1, rebuild.format(2), "DELETE FROM parents;")
    site.script(2, rebuild.format(1))
    site.run("up", "broken_keys", version=2, applied=[1])
    site.run("down --to 0", "broken_keys", version=1, reverted=[])
    assert site.sql("SELECT id FROM parents") == site.sql("SELECT parent FROM children") == [1, 2]


@pytest.mark.case("R5.3", "F5", capability="migration")
def test_ancient_orphans_block_nothing(bench):
    site = family(bench).simple(1)
    site.sql("INSERT INTO children VALUES (77)")
    site.script(2, "INSERT INTO children VALUES (88);")
    site.run("up", "broken_keys", version=2, applied=[1])


@pytest.mark.case("R5.4", "R5.5", capability="migration")
def test_a_breaking_script_waits_for_the_old_apps(bench):
    site = Site(bench).simple(1, 3)
    site.script(2, "-- @each app_instances 1\nSELECT :lo, :hi;", head="-- @needs 4.10.0\n")
    site.sql("CREATE TABLE app_instances (name TEXT, release TEXT, seen INTEGER)")
    for app in (
        ("z", "4.9.7", 299),
        ("dev", "main", 299),
        ("gone", "3", 300),
        ("a", "4.10", 0),
        ("b", "10", 0),
    ):
        site.sql(f"INSERT INTO app_instances VALUES (?, ?, {START} - ?)", *app)
    site.run("up", "old_apps", version=2, applied=[1], names=["dev", "z"])
    bench.clock.advance(seconds=1)
    site.run("up --batches 1", paused=2)
    site.sql("UPDATE app_instances SET seen = ?", START)
    site.run("up", applied=[2, 3])


@pytest.mark.case("R5.6", "R5.7", "R1.8", capability="migration")
def test_a_new_database_gets_the_squash_and_old_folders_accept_it(bench):
    squashed(bench, 2, 3).run("up", applied=[4, 5])
    old = Site(bench, folder="old").simple(1, 2, 3)
    old.run("up", applied=[])
    old.run("down --to 3", "irreversible", versions=[4])
    assert old.trail() == ["squash", 5]


@pytest.mark.case("R5.8", "R5.6", capability="migration")
def test_a_database_halfway_through_the_originals_never_runs_the_squash(bench):
    site = squashed(bench, 1)
    site.run("up --to 1", applied=[1])
    site.simple(2).run("up", "too_old", versions=[3])
    site.simple(3).run("up", applied=[2, 3, 5])
    assert (site.trail(), site.states()[4]) == ([1, 2, 3, 5], "applied")

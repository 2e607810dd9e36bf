import re

import pytest
from mishaps import killed_runs
from support import OLD_TABLE, Site


def perl_ran(site, *rows):
    for row in rows:
        site.sql("INSERT INTO dbversion_log (script, action, ok, ran_at) VALUES (?, ?, ?, ?)", *row)


def billing(bench, *rows):
    site = Site(bench)
    site.sql(OLD_TABLE)
    perl_ran(site, *rows)
    return site


def logged(site):
    """A down is shown as the negative version."""
    rows = site.sql("SELECT action || ' ' || script FROM dbversion_log ORDER BY id")
    numbers = (int(re.search(r"\d+", re.split(r"[/\\]", row)[-1])[0]) for row in rows)
    return [-n if row.startswith("down") else n for n, row in zip(numbers, rows, strict=True)]


@pytest.mark.case("R6.1", "R6.2", "R6.3", capability="migration")
def test_years_of_untidy_history_are_adopted(bench):
    site = billing(
        bench,
        ("V001__v2.sql", " Apply", "T", "2021-03-04 05:06:07"),
        ("/srv/app-9/002_b.sql", "up", "no", 50),
        ("D:\\v7\\3_c.sql", "UP", 1, 1600000000),
        ("2", "up", "yes ", "40"),
        ("4_d.sql", "up", 1, 9),
        ("04_d.sql", "revert", "true", 8),
        ("v5/views.sql", "up", 0, 7),
        ("1", "verify", 0, 6),
        (None, None, None, None),
        ("6_lost.sql", "up", "1", "last tuesday"),
    ).simple(1, 2, 3, 4, 5)
    site.run("adopt", adopted=[1, 2, 3, 6], dropped=[])
    assert [(script["state"], script["at"]) for script in site.run("status")["scripts"]] == [
        *(("applied", at) for at in (1614834367, 40, 1600000000)),
        *[("pending", None)] * 2,
        ("unknown", None),
    ]
    assert site.trail() == []


@pytest.mark.case("R6.3", "R1.8", capability="migration")
def test_adopted_scripts_are_sealed_and_ordered(bench):
    site = billing(bench, *((str(version), "up", 1, 100 - n) for n, version in enumerate((3, 2, 1))))
    for version in (1, 3):
        site.script(version, "SELECT 1;", "")
    site.run("adopt")
    site.run("down --to 0", "irreversible", versions=[2])
    for version in (2, 3):
        site.script(version, "SELECT 2;", "")
    assert site.states() == {1: "applied", 2: "applied", 3: "edited"}
    site.script(3, "SELECT 1;", "")
    site.run("down --to 1", reverted=[2, 3])


@pytest.mark.case("R6.4")
def test_half_done_scripts_need_a_ruling(bench):
    site = billing(bench, ("1", "up", 1, 0), ("2", "up", None, 0), ("3", "up", 1, 0), ("3", "down", "f", 0))
    site.simple(1, 2, 3).run("adopt --pending 2", "dirty", versions=[3])
    site.run("adopt --pending 2 --applied 3 --pending 1", adopted=[1, 3])
    site.run("up", applied=[2])


@pytest.mark.case("R6.5", "R6.6", "R6.2", capability="migration")
def test_the_two_tools_take_turns(bench):
    site = billing(bench, ("views.sql", "up", 1, 0)).simple(1, 2, 3)
    site.run("up --to 2", applied=[1, 2])
    ours = "SELECT action FROM dbversion_log WHERE ok = 1 AND ran_at = '2030-01-07 09:00:00'"
    assert site.sql(ours) == ["up", "up"]
    site.sql("DROP TABLE t2")
    perl_ran(site, ("2", "down", 1, 0), ("3", "up", 1, 0))
    site.run("down --to 0", "not_adopted")
    site.run("adopt", adopted=[3], dropped=[2])
    site.run("up", applied=[2])
    assert site.sql("SELECT count(*) FROM dbversion_log") == [6]


@pytest.mark.case("R6.7", "R6.6", "R1.10", capability="crash-safety")
def test_a_killed_down_keeps_the_old_table_in_step(bench):
    site = billing(bench).simple(1)
    site.run("up")
    for _ in killed_runs(site, "down --to 0"):
        assert logged(site) == site.trail()
        site.run("down --to 0")
        assert logged(site) == site.trail() == [1, -1]


@pytest.mark.case("R6.7", capability="crash-safety")
def test_a_killed_adoption_is_whole_or_absent(bench):
    site = billing(bench, ("1", "up", 1, 0), ("2", "up", 1, 0)).simple(1, 2)
    for _ in killed_runs(site, "adopt"):
        adopted = site.run("adopt")["adopted"]
        assert adopted == [1, 2] or (adopted == [] and site.states() == {1: "applied", 2: "applied"})

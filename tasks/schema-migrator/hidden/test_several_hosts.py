import pytest
from mishaps import Frozen
from support import START, Site, verdict


@pytest.fixture
def site(bench):
    return Site(bench).simple(1, 2, 3)


def frozen_after(site, version, line):
    return Frozen(site, line, lambda: version in site.trail())


@pytest.mark.case("R3.1", "R3.2", "R3.3", "F3", capability="leases")
def test_a_live_lease_keeps_everyone_out(bench, site):
    holder = frozen_after(site, 1, "up --host a --ttl 90")
    bench.clock.advance(seconds=89)
    for line in ("up --host a --to 1", "down --to 0 --host b", "reseal --version 1"):
        site.run(line, "locked", host="a", until=START + 90)
    holder.thaw(applied=[1, 2, 3])
    assert site.run("status")["lease"] is None


@pytest.mark.case("R3.4", "R3.7", "R3.3", capability="leases")
def test_progress_renews_a_lease_even_one_that_ran_out_untaken(bench, site):
    holder = frozen_after(site, 1, "up")
    bench.clock.advance(seconds=60)
    assert site.run("status")["lease"] is None
    holder.go_on_until(lambda: 2 in site.trail())
    lease = site.run("status")["lease"]
    assert (lease["host"], lease["until"]) == ("local", START + 120)
    holder.thaw(applied=[1, 2, 3])


@pytest.mark.case("R3.5", "R3.6", capability="leases")
def test_a_thawed_run_does_not_undo_a_rollback_made_meanwhile(bench, site):
    sleeper = frozen_after(site, 1, "up --host a")
    bench.clock.advance(seconds=60)
    site.run("down --to 0 --host b", reverted=[1])
    sleeper.thaw("lease_lost", applied=[1])
    assert site.trail() == [1, -1]


@pytest.mark.case("R3.6", "R3.5", capability="leases")
def test_a_thawed_run_leaves_its_namesakes_lease_alone(bench, site):
    sleeper = frozen_after(site, 1, "up --host a")
    bench.clock.advance(seconds=100)
    taker = frozen_after(site, 2, "up --host a")
    sleeper.thaw("lease_lost", applied=[1])
    site.run("up --host c", "locked", until=START + 160)
    taker.thaw(applied=[2, 3])
    assert site.trail() == [1, 2, 3]


@pytest.mark.case("R3.8", "R3.6", capability="leases")
def test_an_unlocked_host_that_was_alive_after_all_stops(site):
    site.run("up")
    holder = frozen_after(site, -3, "down --to 0 --host a")
    site.run("unlock --host b", "not_holder")
    site.run("unlock --host a")
    holder.thaw("lease_lost", reverted=[3])
    assert site.tables() == ["t1", "t2"]


@pytest.mark.case("R3.9", capability="leases")
def test_a_fleet_deploys_to_a_new_database(bench, site):
    site.db = "new.db"
    site.script(1, "CREATE TABLE trail (what); INSERT INTO trail VALUES (1);")
    applied = []
    for run in [bench.start(*site.words(f"up --host web-{n}")) for n in range(4)]:
        result = run.wait()
        applied += verdict(result, "locked" if result.code else None).get("applied") or []
    assert applied == site.trail() == [1, 2, 3]

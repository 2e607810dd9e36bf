import pytest
from support import T0, Poold, open_lab, set_clock


@pytest.mark.case("R2.1", "R2.2", capability="leases")
def test_a_lease_ends_on_its_second_even_with_no_daemon_running(bench):
    poold = open_lab(bench)
    set_clock(bench, 0.9)
    poold.no("TAKE pool=lab holder=a ttl=0", "syntax")
    poold.no("TAKE pool=lab holder=a ttl=1000000001", "syntax")
    poold.ok("TAKE pool=lab holder=a ttl=60", until=T0 + 60)
    poold.ok("TAKE pool=lab holder=b", until="never")
    set_clock(bench, 59.9)
    poold.ok("WHO addr=10.0.0.1", state="held", until=T0 + 60)
    poold.process.kill()
    set_clock(bench, 60)
    poold = Poold(bench)
    poold.ok("COUNT pool=lab", held=1, cooling=0, free=253)
    poold.ok("TAKE pool=lab holder=c", addr="10.0.0.1")


@pytest.mark.case("R2.3", "F2", capability="leases")
def test_a_renewal_counts_from_now_and_never_shortens(bench):
    poold = open_lab(bench)
    timed = poold.grant("TAKE pool=lab holder=a ttl=100")
    lasting = poold.grant("TAKE pool=lab holder=b")
    set_clock(bench, 40)
    poold.ok(f"RENEW grant={timed} ttl=100", until=T0 + 140)
    poold.ok(f"RENEW grant={timed} ttl=5", until=T0 + 140)
    poold.ok(f"RENEW grant={lasting} ttl=5", until="never")
    set_clock(bench, 139)
    poold.ok("WHO addr=10.0.0.1", state="held", grant=timed)


@pytest.mark.case("R2.4", "R2.8", capability="leases")
def test_a_woken_holder_cannot_touch_its_own_successor(bench):
    poold = open_lab(bench)
    old = poold.grant("TAKE pool=lab holder=vm ttl=10")
    set_clock(bench, 10)
    poold.no(f"RENEW grant={old} ttl=500", "stale")
    new = poold.grant("TAKE pool=lab holder=vm ttl=10", addr="10.0.0.1")
    assert new > old
    poold.no(f"RENEW grant={old} ttl=500", "stale")
    poold.no(f"DROP grant={old}", "stale")
    poold.ok("WHO addr=10.0.0.1", grant=new, until=T0 + 20)


@pytest.mark.case("R2.5", "R1.7", capability="idempotency")
def test_taking_again_does_not_renew(bench):
    poold = open_lab(bench)
    grant = poold.grant("TAKE pool=lab holder=a ttl=60")
    set_clock(bench, 30)
    for more in ("ttl=600", "", "want=10.0.0.1 ttl=1"):
        poold.ok(f"TAKE pool=lab holder=a {more}".strip(), grant=grant, until=T0 + 60)


@pytest.mark.case("R2.6", "R2.7", capability="leases")
def test_cooling_counts_from_the_end_and_not_from_when_it_was_noticed(bench):
    poold = open_lab(bench, "net=10.0.0.0/30 cool=30")
    poold.ok("TAKE pool=lab holder=a ttl=60")
    grant = poold.grant("TAKE pool=lab holder=b ttl=900")
    set_clock(bench, 89)
    poold.ok(f"DROP grant={grant}")
    poold.ok("WHO addr=10.0.0.1", state="cooling", pool="lab", until=T0 + 90)
    poold.ok("WHO addr=10.0.0.2", state="cooling", until=T0 + 119)
    poold.ok("COUNT pool=lab", held=0, cooling=2, free=0)
    poold.no("TAKE pool=lab holder=c", "full")
    poold.no("TAKE pool=lab holder=c want=10.0.0.1", "busy")
    set_clock(bench, 90)
    poold.ok("TAKE pool=lab holder=c", addr="10.0.0.1")


@pytest.mark.case("R2.8", capability="leases")
def test_a_returning_holder_gets_the_last_address_that_nobody_else_has_had(bench):
    poold = open_lab(bench, "net=10.0.0.0/24 cool=30")
    for host in (50, 70, 60, 70):
        grant = poold.grant(f"TAKE pool=lab holder=a want=10.0.0.{host}")
        poold.ok(f"DROP grant={grant}")
    poold.ok("TAKE pool=lab holder=a ttl=5", addr="10.0.0.70")
    set_clock(bench, 100)
    poold.ok("TAKE pool=lab holder=b want=10.0.0.70 ttl=5")
    set_clock(bench, 200)
    poold.ok("TAKE pool=lab holder=a", addr="10.0.0.60")


@pytest.mark.case("R2.9", capability="leases")
@pytest.mark.parametrize("witness", ["WHO addr=10.0.0.1", "TAKE pool=attic holder=x"])
def test_a_clock_stepped_back_revives_nothing(bench, witness):
    poold = open_lab(bench)
    grant = poold.grant("TAKE pool=lab holder=a ttl=60")
    set_clock(bench, 70)
    poold.ask(witness)
    poold.process.kill()
    set_clock(bench, 20)
    poold = Poold(bench)
    poold.no(f"RENEW grant={grant} ttl=60", "stale")
    poold.ok("TAKE pool=lab holder=b ttl=10", addr="10.0.0.1", until=T0 + 80)

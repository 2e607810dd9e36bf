import pytest
from support import Poold, fields, open_lab


@pytest.mark.case("R1.1", "R1.2", capability="domain")
def test_malformed_lines_leave_the_connection_usable(bench):
    poold = open_lab(bench)
    malformed = [
        "",
        "take pool=lab holder=a",
        "TAKE pool=attic",
        "TAKE pool=lab holder=a holder=a",
        "TAKE pool=lab holder=a colour=red",
        "TAKE pool=lab holder=",
        "TAKE pool=lab holder=é",
        "TAKE pool=lab holder=" + "x" * 65,
        "TAKE pool=attic holder=a want=10.0.0.256",
        "DROP grant=-1",
        "DROP grant=١",
        "DROP grant=" + "9" * 19,
        "WHO addr=fe80::1%eth0",
        "POOL name=p net=10.1.0.1/24",
        "POOL name=p net=10.1.0.0/31",
        "POOL name=p net=10.1.0.0",
    ]
    with poold.process.connect() as line:
        assert {text: line.ask(text) for text in malformed} == dict.fromkeys(malformed, "NO syntax")
        poold.ok("COUNT pool=lab", held=0)
        assert fields(line.ask("TAKE   holder=a  pool=lab"))["addr"] == "10.0.0.1"


@pytest.mark.case("R1.4", "R2.6", capability="idempotency")
def test_only_the_same_definition_may_be_sent_again(bench):
    poold = open_lab(bench)
    poold.ok("TAKE pool=lab holder=a")
    poold.ok("POOL net=10.0.0.0/24 name=lab cool=0")
    poold.no("POOL name=lab net=10.0.0.0/25", "name-taken")
    poold.no("POOL name=lab net=10.0.0.0/24 cool=5", "name-taken")
    for net in ("10.0.0.0/8", "10.0.0.0/24", "10.0.0.252/30"):
        poold.no(f"POOL name=Lab net={net}", "overlap")
    poold.ok("POOL name=Lab net=10.0.1.0/24")
    poold.ok("COUNT pool=lab", held=1)


@pytest.mark.case("R1.3", "R1.5", "R1.12", capability="domain")
def test_a_huge_ipv6_pool_is_counted_exactly(bench):
    poold = open_lab(bench, "net=2001:DB8:0::/48")
    top = "2001:db8:0:ffff:ffff:ffff:ffff:ffff"
    poold.ok(f"TAKE pool=lab holder=a want={top.upper()}", addr=top)
    poold.ok("TAKE pool=lab holder=b", addr="2001:db8::1")
    poold.ok("WHO addr=2001:0db8:0::0001", holder="b")
    poold.ok("COUNT pool=lab", held=2, free=2**80 - 3)


@pytest.mark.case("R1.3", "R1.9", "R1.11", capability="domain")
def test_the_two_families_never_meet(bench):
    poold = open_lab(bench)
    poold.no("WHO addr=::a00:1", "outside")
    poold.ok("POOL name=six net=::a00:0/120")
    poold.ok("TAKE pool=six holder=a", addr="::a00:1")
    poold.ok("WHO addr=10.0.0.1", state="free", pool="lab")
    poold.no("TAKE pool=lab holder=b want=::a00:2", "outside")


@pytest.mark.case("R1.5", "R1.6", "R1.7", "R1.10", "R1.11", capability="domain")
def test_a_pool_fills_from_the_bottom_and_reuses_holes(bench):
    poold = open_lab(bench, "net=10.0.0.0/28")
    grants = {n: poold.grant(f"TAKE pool=lab holder=h{n}", addr=f"10.0.0.{n}") for n in range(1, 15)}
    poold.no("TAKE pool=lab holder=late", "full")
    poold.no("TAKE pool=attic holder=late", "no-pool")
    poold.ok("TAKE pool=lab holder=h3", addr="10.0.0.3", grant=grants[3])
    poold.ok("WHO addr=10.0.0.15", state="reserved", pool="lab")
    poold.ok(f"DROP grant={grants[10]}")
    poold.ok(f"DROP grant={grants[9]}")
    poold.ok("TAKE pool=lab holder=late", addr="10.0.0.9")


@pytest.mark.case("R1.9", "F1", capability="domain")
def test_wanting_a_second_address_keeps_the_first(bench):
    poold = open_lab(bench)
    grant = poold.grant("TAKE pool=lab holder=a want=10.0.0.9")
    poold.ok("TAKE pool=lab holder=b")
    poold.no("TAKE pool=lab holder=a want=10.0.0.255", "outside")
    poold.no("TAKE pool=lab holder=a want=10.0.0.8", "holding")
    poold.no("TAKE pool=lab holder=a want=10.0.0.1", "holding")
    poold.ok("TAKE pool=lab holder=a want=10.0.0.9", grant=grant)
    poold.ok("COUNT pool=lab", held=2)


@pytest.mark.case("R1.8", "R1.10", "R1.13", capability="leases")
def test_grants_keep_rising_after_the_newest_is_dropped_and_the_daemon_killed(bench):
    poold = open_lab(bench)
    poold.ok("POOL name=edge net=10.1.0.0/24")
    kept = poold.grant("TAKE pool=lab holder=a")
    dropped = poold.grant("TAKE pool=lab holder=b")
    poold.ok(f"DROP grant={dropped}")
    poold.process.kill()
    poold = Poold(bench)
    assert 0 < kept < dropped < poold.grant("TAKE pool=edge holder=a", addr="10.1.0.1")
    poold.no(f"DROP grant={dropped}", "stale")
    poold.no("DROP grant=999999999999999999", "stale")
    poold.ok("WHO addr=10.0.0.1", holder="a", grant=kept)

import pytest
from support import T0, open_lab, set_clock


@pytest.mark.case("R4.1", "R4.3", capability="domain")
def test_blocks_fit_into_aligned_gaps_between_held_and_cooling_addresses(bench):
    poold = open_lab(bench, "net=10.0.0.0/26 cool=30")
    poold.ok("TAKE pool=lab holder=a want=10.0.0.15")
    poold.ok("TAKE pool=lab holder=b want=10.0.0.16 ttl=1")
    set_clock(bench, 2)
    poold.no("CARVE pool=lab name=lab bits=26 holder=k", "name-taken")
    for bits in (0, 26, 31, 200):
        poold.no(f"CARVE pool=lab name=x bits={bits} holder=k", "size")
    poold.ok("CARVE pool=lab name=x bits=28 holder=k", net="10.0.0.32/28")
    poold.no("CARVE pool=lab name=y bits=27 holder=k", "full")
    poold.ok("CARVE pool=lab name=y bits=29 holder=k", net="10.0.0.0/29")
    poold.no("TAKE pool=lab holder=k want=10.0.0.32", "busy")
    poold.ok("TAKE pool=lab holder=k", addr="10.0.0.8")


@pytest.mark.case("R4.2", "R4.9", "R4.10", capability="domain")
def test_nested_ipv6_blocks_are_pools_of_their_own(bench):
    poold = open_lab(bench, "net=2001:db8::/32")
    poold.ok("CARVE pool=lab name=site bits=48 holder=k", net="2001:db8::/48")
    poold.ok("TAKE pool=site holder=k", addr="2001:db8::1")
    poold.ok("CARVE pool=site name=rack bits=112 holder=k", net="2001:db8::1:0/112")
    poold.ok("TAKE pool=rack holder=k", addr="2001:db8::1:1")
    poold.no("POOL name=site net=2001:db8::/48", "name-taken")
    poold.no("CARVE pool=site name=rack bits=112 holder=k", "name-taken")
    poold.ok("WHO addr=2001:db8::1:0", state="reserved", pool="rack")
    poold.ok("WHO addr=2001:db8::2:0", state="free", pool="site")
    poold.ok("COUNT pool=lab", held=0, carved=2**80 - 1, free=2**96 - 2**80)
    poold.ok("COUNT pool=site", held=1, carved=2**16, free=2**80 - 2**16 - 2)


def nest(poold):
    """A pod in a node in a cluster, each of which asked for longer than the one around it."""
    return [
        poold.grant("CARVE pool=lab name=cluster bits=26 holder=k ttl=100"),
        poold.grant("CARVE pool=cluster name=node bits=28 holder=n ttl=200", until=T0 + 100),
        poold.grant("TAKE pool=node holder=pod ttl=300 want=10.0.0.5", until=T0 + 100),
    ]


@pytest.mark.case("R4.4", "R4.5", capability="leases")
def test_renewing_a_block_uncovers_the_ends_asked_for_inside_it(bench):
    poold = open_lab(bench)
    cluster, node, pod = nest(poold)
    poold.ok(f"RENEW grant={cluster} ttl=1000", until=T0 + 1000)
    set_clock(bench, 150)
    poold.ok("WHO addr=10.0.0.5", grant=pod, until=T0 + 200)
    poold.ok(f"RENEW grant={node} ttl=5000", until=T0 + 1000)
    poold.ok("WHO addr=10.0.0.5", until=T0 + 300)


@pytest.mark.case("R4.5", "R3.9", "F2", capability="leases")
def test_renewing_and_passing_under_a_cap_keep_the_own_end(bench):
    poold = open_lab(bench)
    cluster, node, pod = nest(poold)
    poold.ok(f"RENEW grant={pod} ttl=150", until=T0 + 100)
    poold.ok(f"PASS grant={pod} to=heir", until=T0 + 100)
    poold.ok(f"RENEW grant={node} ttl=900", until=T0 + 100)
    poold.ok(f"RENEW grant={cluster} ttl=900")
    poold.ok("WHO addr=10.0.0.5", holder="heir", until=T0 + 300)


@pytest.mark.case("R4.4", "R4.7", capability="leases")
def test_an_ended_block_takes_everything_with_it_for_good(bench):
    poold = open_lab(bench)
    old = nest(poold)
    set_clock(bench, 100)
    poold.no(f"RENEW grant={old[2]} ttl=50", "stale")
    poold.no("TAKE pool=node holder=pod", "no-pool")
    poold.ok("WHO addr=10.0.0.5", state="free", pool="lab")
    poold.ok("CARVE pool=lab name=cluster bits=26 holder=k", net="10.0.0.0/26")
    poold.ok("CARVE pool=cluster name=node bits=28 holder=n", net="10.0.0.0/28")
    for grant in old:
        poold.no(f"DROP grant={grant}", "stale")
    poold.ok("TAKE pool=node holder=pod", addr="10.0.0.1", until="never")


@pytest.mark.case("R4.8", "R4.9", "R4.10", capability="leases")
def test_an_ended_block_cools_whole_even_for_its_holder(bench):
    poold = open_lab(bench, "net=10.0.0.0/24 cool=30")
    nest(poold)
    set_clock(bench, 129)
    poold.ok("WHO addr=10.0.0.63", state="cooling", pool="lab", until=T0 + 130)
    poold.ok("WHO addr=10.0.0.0", state="reserved", pool="lab")
    poold.ok("COUNT pool=lab", held=0, carved=0, cooling=63, free=191)
    poold.no("TAKE pool=lab holder=k want=10.0.0.9", "busy")
    poold.ok("CARVE pool=lab name=cluster bits=26 holder=k", net="10.0.0.64/26")
    set_clock(bench, 130)
    poold.ok("TAKE pool=lab holder=pod", addr="10.0.0.1")


@pytest.mark.case("R4.6", "R4.2", "F4", capability="leases")
def test_a_block_is_dropped_only_when_nothing_lives_in_it(bench):
    poold = open_lab(bench, "net=10.0.0.0/24 cool=30")
    cluster, node, pod = nest(poold)
    poold.no(f"DROP grant={node}", "occupied")
    poold.ok(f"DROP grant={pod}")
    poold.ok("WHO addr=10.0.0.5", state="cooling", pool="node", until=T0 + 30)
    poold.no(f"DROP grant={cluster}", "occupied")
    poold.ok(f"DROP grant={node}")
    poold.ok(f"DROP grant={cluster}")
    poold.ok("POOL name=node net=10.9.0.0/24")


@pytest.mark.case("R4.6", capability="leases")
def test_passing_a_block_leaves_its_tenants_alone(bench):
    poold = open_lab(bench)
    cluster, _, pod = nest(poold)
    poold.ok("TAKE pool=lab holder=heir")
    passed = poold.grant(f"PASS grant={cluster} to=heir", net="10.0.0.0/26", until=T0 + 100)
    poold.no(f"RENEW grant={cluster} ttl=150", "stale")
    poold.ok(f"RENEW grant={passed} ttl=150")
    poold.ok("WHO addr=10.0.0.5", grant=pod, until=T0 + 150)


@pytest.mark.case("R4.3", "R2.8", capability="leases")
def test_carving_wipes_the_claim_of_a_former_holder(bench):
    poold = open_lab(bench)
    poold.ok("TAKE pool=lab holder=a want=10.0.0.9 ttl=5")
    poold.ok("TAKE pool=lab holder=b want=10.0.0.10 ttl=5")
    set_clock(bench, 5)
    poold.ok("CARVE pool=lab name=x bits=28 holder=a ttl=5", net="10.0.0.0/28")
    poold.ok("TAKE pool=lab holder=b", addr="10.0.0.16")
    set_clock(bench, 10)
    poold.ok("TAKE pool=lab holder=a", addr="10.0.0.1")

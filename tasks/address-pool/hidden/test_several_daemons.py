import time
from functools import partial
from ipaddress import ip_network
from itertools import combinations

import pytest
from support import T0, Poold, fields, open_lab, set_clock

from testkit import background, eventually, race


def spread(daemons, lines):
    return race(*(partial(daemons[n % len(daemons)].ask, line) for n, line in enumerate(lines)))


def overtake(wire, point, slow, fast):
    """The answers to two calls, the second of which starts while the first is held at a write."""
    gate = wire.hold_at(point)
    first = background(slow)
    eventually(lambda: gate.reached or first.done)
    second = background(fast)
    # The held daemon may own a lock, so the other gets a chance to finish but need not take it.
    chance_ends = time.monotonic() + 0.25
    while not second.done and time.monotonic() < chance_ends:
        time.sleep(0.005)
    gate.open()
    answers = first.result(), second.result()
    wire.disarm()
    return answers


@pytest.mark.case("R3.1", "R3.2", "R1.4", capability="contention")
def test_daemons_born_together_admit_one_of_the_overlapping_pools(bench):
    daemons = [Poold(bench) for _ in range(4)]
    answers = spread(daemons, [f"POOL name=p{bits} net=10.0.0.0/{bits}" for bits in range(12, 24)])
    assert answers.count("NO overlap") == 11
    assert len({daemon.ok("WHO addr=10.0.0.1")["pool"] for daemon in daemons}) == 1


@pytest.mark.case("R3.1", "R1.8", "R2.9", capability="contention")
def test_daemons_share_one_grant_sequence_and_one_time(bench):
    daemons = [open_lab(bench), Poold(bench)]
    grants = [
        daemons[n % 2].grant(f"TAKE pool=lab holder=h{n} ttl=60", addr=f"10.0.0.{n}") for n in range(1, 7)
    ]
    assert grants == sorted(set(grants))
    set_clock(bench, 60)
    daemons[0].ok("COUNT pool=lab", held=0)
    set_clock(bench, 1)
    daemons[1].no(f"RENEW grant={grants[0]} ttl=5", "stale")


@pytest.mark.case("R3.2", "R1.6", capability="contention")
def test_a_stampede_gets_each_address_once(bench):
    daemons = [open_lab(bench, "net=10.0.0.0/27"), Poold(bench), Poold(bench)]
    answers = spread(daemons, [f"TAKE pool=lab holder=h{n}" for n in range(36)])
    leases = sorted((fields(a) for a in answers if a != "NO full"), key=lambda lease: lease["grant"])
    assert [lease["addr"] for lease in leases] == [f"10.0.0.{n}" for n in range(1, 31)]


@pytest.mark.case("R3.2", "R1.7", capability="contention")
def test_one_holder_asking_everywhere_gets_one_lease(bench):
    daemons = [open_lab(bench), Poold(bench)]
    answers = spread(daemons, ["TAKE pool=lab holder=eager"] * 12)
    assert len({fields(answer)["grant"] for answer in answers}) == 1
    daemons[1].ok("COUNT pool=lab", held=1)


@pytest.mark.case("R3.2", "R3.9", capability="contention")
def test_one_of_two_standbys_seizes_the_lease(bench):
    fast, wire = open_lab(bench), bench.tripwire()
    slow = Poold(bench, tripwire=wire)
    grant = slow.grant("TAKE pool=lab holder=primary")
    for point in range(1, 20):
        bids = [partial(d.ask, f"PASS grant={grant} to={n}{point}") for d, n in ((slow, "s"), (fast, "f"))]
        refused, won = sorted(overtake(wire, point, *bids))
        assert refused == "NO stale"
        grant = fields(won)["grant"]
        fast.ok("WHO addr=10.0.0.1", grant=grant)
        if not wire.tripped:
            break


@pytest.mark.case("R3.8", "R4.1", capability="idempotency")
def test_a_repeat_that_overtakes_the_original_gets_its_answer(bench):
    fast, wire = open_lab(bench), bench.tripwire()
    slow = Poold(bench, tripwire=wire)
    slow.ok("COUNT pool=lab")
    for point in range(1, 20):
        line = f"CARVE pool=lab name=n{point} bits=30 holder=k by=k seq={point}"
        original, repeat = overtake(wire, point, partial(slow.ask, line), partial(fast.ask, line))
        assert original == repeat
        assert fields(repeat)["net"] == f"10.0.0.{4 * point - 4}/30"
        if not wire.tripped:
            break


@pytest.mark.case("R3.2", "R4.1", "R4.3", capability="contention")
def test_racing_blocks_and_addresses_never_overlap(bench):
    daemons = [open_lab(bench, "net=10.0.0.0/22"), Poold(bench), Poold(bench)]
    lines = [
        f"CARVE pool=lab name=b{n} bits={27 + n % 4} holder=k" if n % 5 % 2 else f"TAKE pool=lab holder=h{n}"
        for n in range(30)
    ]
    leases = [fields(answer) for answer in spread(daemons, lines)]
    nets = [ip_network(lease.get("net") or lease["addr"]) for lease in leases]
    assert not [pair for pair in combinations(nets, 2) if pair[0].overlaps(pair[1])]
    assert len({lease["grant"] for lease in leases}) == 30


@pytest.mark.case("R3.9", "R2.8", capability="leases")
def test_a_passed_lease_keeps_its_end_and_changes_its_owner(bench):
    poold = open_lab(bench, "net=10.0.0.0/24 cool=30")
    old = poold.grant("TAKE pool=lab holder=a ttl=60 want=10.0.0.9")
    poold.ok("TAKE pool=lab holder=busy")
    poold.no(f"PASS grant={old} to=busy", "holding")
    poold.no(f"PASS grant={old} to=a", "holding")
    set_clock(bench, 20)
    assert poold.grant(f"PASS grant={old} to=b", addr="10.0.0.9", until=T0 + 60) > old
    poold.no(f"PASS grant={old} to=busy", "stale")
    poold.ok("COUNT pool=lab", held=2, cooling=0)
    set_clock(bench, 61)
    poold.ok("TAKE pool=lab holder=a", addr="10.0.0.2")
    poold.ok("TAKE pool=lab holder=b", addr="10.0.0.9")

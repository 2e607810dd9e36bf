import contextlib
import itertools

import pytest
from support import Relay, expect

from testkit import eventually


def one_event(bench, *script, **fields):
    relay = Relay(bench)
    return relay, relay.receiver(*script, **fields), relay.publish(1)


@pytest.mark.case("R4.1", "R4.2", "R4.3", capability="leases")
def test_a_lease_covers_its_line_and_nothing_else(bench):
    relay, acme, _ = one_event(bench)
    finish = relay.stall(acme, 200)
    relay.add_server()
    relay.publish(2)
    relay.numbered(1)
    relay.pump(59)
    eventually(lambda: relay.states(acme) == ["sending 1", "waiting 0", "delivered 1"])
    finish()
    assert acme.got == [1, "s1", 2]


@pytest.mark.case("R4.1", "R4.4", capability="leases")
def test_a_dead_servers_lease_runs_its_course(bench):
    relay, acme, _ = one_event(bench, careful=True)
    relay.stall(acme, 200)
    relay.restart()
    assert (relay.pump(59), relay.pump(1)) == (0, 1)
    assert (acme.methods, relay.states(acme)) == ("POST GET", ["delivered 2"])


@pytest.mark.case("R4.5", capability="leases")
def test_a_stale_failure_cannot_undo_a_success(bench):
    relay, acme, _ = one_event(bench)
    finish = relay.stall(acme, 500)
    relay.pump(60)
    finish()
    assert (relay.states(acme), relay.pump(9000)) == (["delivered 2"], 0)


@pytest.mark.case("R4.5", capability="leases")
def test_a_stale_success_does_not_pass_for_a_replays_first_attempt(bench):
    relay, acme, event = one_event(bench, 400)
    finish_old = relay.stall(acme, 200)
    relay.pump(60)
    expect(200, relay.replay(acme, event))
    finish_new = relay.stall(acme, 500)
    finish_old()
    assert relay.states(acme) == ["sending 1"]
    finish_new()
    assert relay.states(acme) == ["waiting 1"]


@pytest.mark.case("R4.4", "R4.5", capability="leases")
def test_a_fifth_lease_that_runs_out_is_death(bench):
    relay, acme, _ = one_event(bench, *[500] * 4)
    relay.publish(2)
    for wait in (0, 10, 60, 600):
        relay.pump(wait)
    finish = relay.stall(acme, 200, after=3600)
    assert relay.pump(60) == 1
    finish()
    assert relay.states(acme) == ["dead 5", "delivered 1"]


@pytest.mark.case("R4.6", "F4", capability="leases")
def test_a_late_answer_counts_if_nobody_noticed(bench):
    relay, acme, _ = one_event(bench)
    finish = relay.stall(acme, 200)
    bench.clock.advance(seconds=500)
    finish()
    assert (relay.pump(), relay.states(acme)) == (0, ["delivered 1"])


@pytest.mark.case("R4.7", capability="leases")
def test_a_stale_question_leads_to_no_post(bench):
    relay, acme, _ = one_event(bench, None, 404, careful=True)
    relay.pump()
    finish = relay.stall(acme, 404, after=10)
    relay.pump(60)
    finish()
    assert (acme.methods, relay.states(acme)) == ("POST GET GET POST", ["delivered 3"])


@pytest.mark.case("R4.8", capability="unreliable-peers")
def test_a_pump_killed_anywhere_has_one_effect(bench):
    relay = Relay(bench)
    acme, survivor = relay.receiver(careful=True), relay.server
    for point in itertools.count(1):
        relay.publish(point)
        wire = bench.tripwire()
        relay.add_server(tripwire=wire)
        relay.states(acme)
        wire.kill_at(point)
        with contextlib.suppress(OSError):
            relay.pump()
        relay.server.kill()
        relay.server = survivor
        relay.pump(60)
        assert acme.got == list(range(1, point + 1))
        assert relay.states(acme)[-1].startswith("delivered")
        if not wire.tripped:
            break

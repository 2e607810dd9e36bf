from functools import partial

import pytest
from support import Relay, denial

from testkit import race


@pytest.mark.case("R3.1", "R3.2", capability="ordering")
def test_a_stuck_stream_stops_no_other(bench):
    relay = Relay(bench)
    acme = relay.receiver(500)
    relay.numbered(1, 2)
    relay.pump()
    relay.numbered(1, stream="t")
    relay.publish("plain")
    assert (relay.pump(), sorted(acme.got)) == (2, ["plain", "t1"])
    relay.pump(10)
    assert [(event["stream"], event["seq"]) for event in acme.acted[2:]] == [("s", 1), ("s", 2)]


@pytest.mark.case("R3.3", "R3.4", "R3.8", capability="ordering")
def test_endpoints_are_chosen_on_release(bench):
    relay = Relay(bench)
    relay.numbered(10, 3, 2)
    acme = relay.receiver(topics=["order.*"])
    relay.restart()
    assert (relay.stream(), relay.pump(), relay.states(acme)) == ((1, [2, 3, 10]), 0, [])
    relay.numbered(1, topic="unwanted")
    assert (relay.stream(), relay.pump(), acme.got) == ((4, [10]), 2, ["s2", "s3"])


@pytest.mark.case("R3.5", capability="ordering")
def test_repeats_and_mismatches(bench):
    relay = Relay(bench)
    relay.receiver()
    for seq in (2, 1):
        spot = {"stream": "s", "seq": seq}
        assert relay.publish({"a": 1, "b": 2}, **spot) == relay.publish({"b": 2, "a": 1}, **spot)
        others = relay.offer({"a": 1}, **spot), relay.offer({"a": 1, "b": 2}, "other", **spot)
        assert set(map(denial, others)) == {"409 mismatch"}
    assert relay.pump() == 2


@pytest.mark.case("R3.6", capability="ordering")
def test_giving_up_releases_the_lower_numbers_first(bench):
    relay = Relay(bench)
    acme = relay.receiver()
    relay.numbered(5)
    assert relay.pump(299) == 0
    relay.numbered(5, 3, 6, 8)
    relay.pump(1)
    assert (acme.got, relay.stream()) == (["s3", "s5", "s6"], (7, [8]))
    bench.clock.advance(hours=1)
    relay.numbered(7)
    assert relay.stream() == (9, [])


@pytest.mark.case("R3.7", "F3", capability="ordering")
def test_a_number_given_up_on_is_too_late(bench):
    relay = Relay(bench)
    relay.receiver()
    first = relay.numbered(2)
    relay.pump(300)
    assert denial(relay.offer("s1", stream="s", seq=1)) == "409 too_late"
    assert (relay.numbered(2), relay.pump()) == (first, 0)


@pytest.mark.case("R3.3", "R3.5", "R4.2", capability="ordering")
def test_racing_publishers_and_pumps_keep_the_order(bench):
    relay = Relay(bench)
    acme = relay.receiver()
    race(*[partial(relay.numbered, *numbers) for numbers in ((6, 1, 4), (5, 4, 2), (3, 6, 1))], relay.pump)
    race(relay.pump, relay.pump, relay.pump)
    assert acme.got == [f"s{seq}" for seq in range(1, 7)]

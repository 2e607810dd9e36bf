import pytest
from support import Relay, denial, expect, signature

from testkit import Response


@pytest.mark.case("R1.4", "R1.5")
def test_patterns_choose_the_endpoints_of_the_moment(bench):
    relay = Relay(bench)
    relay.publish("before", topic="order.paid")
    acme = relay.receiver(topics=["order.*", "order.paid", "ping"])
    for topic in ("order", "order.paid", "orders.paid", "order.item.added", "ping", "ping.x"):
        relay.publish(topic, topic=topic)
    assert (relay.pump(), acme.got) == (3, ["order.paid", "order.item.added", "ping"])


@pytest.mark.case("R1.4", "R1.5", "R3.1")
def test_bad_input(bench):
    relay = Relay(bench)
    answers = [
        relay.call("POST /endpoints", {"peer": "a", "topics": bad}) for bad in ([], ["a*"], "*", ["*.a"])
    ]
    answers += [relay.call("POST /endpoints", {"peer": "A b", "topics": ["*"]}), relay.offer(1, "a..b")]
    answers += [relay.call("POST /events", body) for body in ("{", [], {"topic": "a"})]
    answers += [relay.offer(1, stream="s"), relay.offer(1, seq=1), relay.offer(1, stream="s", seq=0)]
    assert set(map(denial, answers)) == {"422 bad_input"}


@pytest.mark.case("R1.6", "R1.7", "R1.8", "R1.11", "R2.4", capability="unreliable-peers")
def test_a_retry_has_the_same_body_and_a_fresh_signature(bench):
    relay = Relay(bench)
    acme, event = relay.receiver(500, 204), relay.publish({"city": "Łódź"})
    start = int(bench.clock.now.timestamp())
    relay.pump(5)
    relay.restart()
    assert [relay.pump(10), relay.pump(9000)] == [1, 0]
    first, second = acme.requests
    assert (first.body, second.path) == (second.body, "/hook")
    assert second.json().items() >= {"id": event, "topic": "order.paid", "data": {"city": "Łódź"}}.items()
    assert [int(request.headers["relay-time"]) - start for request in acme.requests] == [5, 15]
    assert second.headers["relay-signature"] == signature(second, acme.secret)


@pytest.mark.case("R1.9", "R1.10", capability="ordering")
def test_a_failure_holds_its_own_line_only(bench):
    relay = Relay(bench)
    acme, other = relay.receiver(200, 500), relay.receiver(peer="other")
    for data in (1, 2, None):
        relay.publish(data)
    assert (relay.pump(), other.got) == (5, [1, 2, None])
    assert relay.states(acme) == ["delivered 1", "waiting 1", "waiting 0"]
    assert (relay.pump(9), relay.pump(1), acme.got) == (0, 2, [1, 2, None])


@pytest.mark.case("R2.1", "R2.2", "R2.5", capability="unreliable-peers")
def test_the_whole_schedule(bench):
    relay = Relay(bench)
    acme = relay.receiver(None, 408, 302, 429, 500, 422)
    for data in range(3):
        relay.publish(data)
    relay.pump()
    assert [(relay.pump(wait - 1), relay.pump(1)) for wait in (10, 60, 600, 3600)] == [(0, 1)] * 3 + [(0, 3)]
    assert relay.states(acme) == ["dead 5", "dead 1", "delivered 1"]
    assert "GET" not in acme.methods


@pytest.mark.case("R2.1", capability="unreliable-peers")
def test_the_wait_starts_when_the_attempt_ends(bench):
    relay = Relay(bench)
    acme = relay.receiver()
    relay.publish(1)
    finish = relay.stall(acme, 500)
    bench.clock.advance(seconds=30)
    finish()
    assert (len(acme.requests), relay.pump(9), relay.pump(1)) == (1, 0, 1)


@pytest.mark.case("R2.3", "F1", capability="unreliable-peers")
def test_retry_after(bench):
    relay = Relay(bench)
    pleas = (429, "25"), (503, "5"), (429, "99999"), (503, "+5000")
    relay.receiver(*[Response(status, None, {"Retry-After": plea}) for status, plea in pleas])
    relay.publish(1)
    relay.pump()
    assert [(relay.pump(wait - 1), relay.pump(1)) for wait in (25, 60, 7200, 3600)] == [(0, 1)] * 4


@pytest.mark.case("R2.5", "R2.6", capability="unreliable-peers")
def test_a_careful_receiver_that_hung_up_is_asked_first(bench):
    relay = Relay(bench)
    acme = relay.receiver(None, careful=True)
    relay.publish("sofa")
    relay.pump()
    relay.restart()
    relay.pump(10)
    assert (acme.methods, acme.got, relay.states(acme)) == ("POST GET", ["sofa"], ["delivered 2"])


@pytest.mark.case("R2.5", "R2.6", capability="unreliable-peers")
def test_no_question_without_a_doubt(bench):
    relay = Relay(bench)
    acme = relay.receiver(None, 404, 500, careful=True, up=False)
    relay.publish(1)
    relay.pump()
    bench.http_peer("acme", acme)
    assert [relay.pump(wait) for wait in (10, 60, 600)] == [1, 1, 1]
    assert (acme.methods, relay.states(acme)) == ("POST GET POST POST", ["delivered 4"])


@pytest.mark.case("R2.7", "R2.8", capability="unreliable-peers")
def test_a_doubt_outlasts_failed_questions_and_death(bench):
    relay = Relay(bench)
    acme, event = relay.receiver(None, 403, None, 500, 204, careful=True), relay.publish(1)
    for wait in (0, 10, 60, 600, 3600):
        relay.pump(wait)
    assert relay.states(acme) == ["dead 5"]
    expect(200, relay.replay(acme, event))
    relay.pump()
    assert (acme.methods, relay.states(acme)) == ("POST" + " GET" * 5, ["delivered 1"])


@pytest.mark.case("R2.8", "R2.9", "F2", capability="ordering")
def test_a_replay_joins_the_back(bench):
    relay = Relay(bench)
    acme, events = relay.receiver(400, 500), [relay.publish(data) for data in (1, 2)]
    relay.pump()
    assert [denial(relay.replay(acme, event)) for event in (events[1], "none")] == [
        "409 not_dead",
        "404 unknown",
    ]
    expect(200, relay.replay(acme, events[0]))
    relay.publish(3)
    assert relay.states(acme) == ["waiting 0", "waiting 1", "waiting 0"]
    assert (relay.pump(), relay.pump(10), acme.got) == (0, 3, [2, 1, 3])

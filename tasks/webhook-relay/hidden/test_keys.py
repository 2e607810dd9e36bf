import pytest
from support import OPERATOR, Relay, denial, expect, signature


@pytest.mark.case("R1.1", "R1.2", "R1.3", capability="authority")
def test_the_operator_and_tenants_keep_to_their_own_calls(bench):
    relay = Relay(bench)
    assert denial(relay.server.request("POST", "/events", "{")) == "401 bad_key"
    answers = relay.call("POST /pump"), relay.call("POST /tenants", "{"), relay.offer(1, key=OPERATOR)
    assert set(map(denial, answers)) == {"403 not_allowed"}
    assert denial(relay.call("POST /tenants", {"name": "shoply"}, OPERATOR)) == "409 name_taken"
    relay.server.kill()
    assert not any(
        relay.key.encode() in path.read_bytes() for path in bench.data.rglob("*") if path.is_file()
    )


@pytest.mark.case("R1.3", "R3.1", capability="authority")
def test_tenants_are_sealed_off(bench):
    relay = Relay(bench)
    acme, rival = relay.receiver(), relay.tenant("rival")
    relay.numbered(1, 3, key=rival)
    assert (relay.stream(), relay.stream(rival), relay.pump()) == ((1, []), (2, [3]), 0)
    for line in (f"GET {acme.path}/deliveries", f"POST {acme.path}/rotate", f"POST {acme.path}/backlog"):
        assert denial(relay.call(line, key=rival)) == "404 unknown"


@pytest.mark.case("R5.1", "R5.2", capability="authority")
def test_scopes_and_topics_limit_a_key(bench):
    relay = Relay(bench)
    acme, key = relay.receiver(), relay.mint("publish", topics=["order.*"])["key"]
    child = relay.mint("publish", key=key)["key"]
    relay.publish(1, key=child)
    relay.publish(1, topic="refund", stream="s", seq=1)
    answers = [relay.offer(1, "refund", child, stream="s", seq=1), relay.offer(1, "order", key)]
    answers += [relay.call(line, key=key) for line in ("GET /streams/s", f"POST {acme.path}/rotate")]
    assert set(map(denial, answers)) == {"403 not_allowed"}


@pytest.mark.case("R5.3", capability="authority")
def test_no_key_makes_a_stronger_one(bench):
    relay = Relay(bench)
    key = relay.mint("publish", "manage", topics=["order.*", "ping"])["key"]
    relay.mint("publish", topics=["order.item.*", "order.paid", "ping"], key=key)
    answers = [relay.call("POST /keys", {"scopes": ["read"]}, key)]
    for pattern in ("*", "ping.*", "order", "orders.*"):
        answers.append(relay.call("POST /keys", {"scopes": ["publish"], "topics": [pattern]}, key))
        answers.append(relay.call("POST /endpoints", {"peer": "acme", "topics": [pattern]}, key))
    assert set(map(denial, answers)) == {"403 not_allowed"}


@pytest.mark.case("R5.4", capability="authority")
def test_no_key_outlives_its_maker(bench):
    relay = Relay(bench)
    keys = [relay.mint("publish", ttl=100)["key"]]
    keys.append(relay.mint("publish", key=keys[-1])["key"])
    keys.append(relay.mint("publish", key=keys[-1], ttl=5000)["key"])
    for seconds, status in ((99, 202), (1, 401)):
        bench.clock.advance(seconds=seconds)
        assert [relay.offer(1, key=key).status for key in keys] == [status] * 3


@pytest.mark.case("R5.5", capability="authority")
def test_revocation_runs_downwards_on_every_server(bench):
    relay = Relay(bench)
    top, sibling, first_server = relay.mint("publish"), relay.mint("publish"), relay.server
    low = relay.mint("publish", key=top["key"])
    relay.publish(1, key=low["key"])
    relay.add_server()
    line = f"DELETE /keys/{top['id']}"
    assert [relay.call(line, key=key["key"]).status for key in (low, sibling, top)] == [404, 404, 200]
    expect(200, relay.call(line))
    relay.server = first_server
    assert [relay.offer(1, key=key["key"]).status for key in (low, sibling, top)] == [401, 202, 401]


@pytest.mark.case("R5.6", "F5", capability="authority")
def test_revocation_throws_away_held_events_only(bench):
    relay = Relay(bench)
    acme, top = relay.receiver(), relay.mint("publish")
    relay.numbered(1, 3, key=relay.mint("publish", key=top["key"])["key"])
    relay.numbered(4, key=relay.mint("publish", ttl=1)["key"])
    bench.clock.advance(seconds=5)
    expect(200, relay.call(f"DELETE /keys/{top['id']}"))
    assert relay.stream() == (2, [4])
    relay.publish("real", stream="s", seq=3)
    relay.numbered(2)
    relay.pump()
    assert acme.got == ["s1", "s2", "real", "s4"]


@pytest.mark.case("R5.7", "R5.8", capability="authority")
def test_secrets_overlap_and_are_cut_short(bench):
    relay = Relay(bench)
    acme = relay.receiver(500, 500, 500)
    relay.publish(1)

    def signed_with(wait, *secrets):
        assert relay.pump(wait) == 1
        assert acme.requests[-1].headers["relay-signature"] == signature(acme.requests[-1], *secrets)

    second, third = relay.rotate(acme, 10), relay.rotate(acme, 1000)
    signed_with(0, third, second, acme.secret)
    signed_with(10, third, second)
    signed_with(60, relay.rotate(acme, 0))

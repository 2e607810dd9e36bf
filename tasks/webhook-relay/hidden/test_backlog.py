import pytest
from support import COLUMNS, Relay, denial


def log(*rows):
    """Each row is (minute, ref, result), and its payload is the minute."""
    return COLUMNS + "".join(
        f"2029-01-01T00:{minute:02}:00Z,{ref},t,{result},{minute}\n" for minute, ref, result in rows
    )


@pytest.mark.case("R6.1", "R6.2")
def test_a_log_as_it_really_comes(bench):
    relay = Relay(bench)
    acme, at = relay.receiver(), "2029-01-01T00:00:00"
    assert denial(relay.call(f"POST {acme.path}/backlog", b"\xff\xfe")) == "422 bad_input"
    rows = ["\ufeffRef,Host,AT,Result,Topic,Payload", f' a ,w,{at}Z,NEW,t,"[1,\r\n""é""]"', "", "b,w"]
    rows += [f"c,w,{at},new,t,1", f"d,w,{at}Z,lost,t,1", f"a,w,{at}Z,ok,t,{{"]
    assert relay.backlog(acme, "\r\n".join(rows)) == (1, 0, 4)
    assert (relay.pump(), acme.got) == (1, [[1, "é"]])


@pytest.mark.case("R6.3", "R6.4", capability="ordering")
def test_a_backlog_is_lined_up_by_earliest_instants(bench):
    relay = Relay(bench)
    acme, other = relay.receiver(topics=["order.*"]), relay.receiver(peer="other")
    relay.publish("live")
    text = log(
        (9, "z", "refused"),
        (5, "m", "new"),
        (2, "z", "new"),
        (5, "a", "new"),
        (7, "k", "ok"),
        (8, "k", "timeout"),
    )
    assert relay.backlog(acme, text + "2029-01-01T01:01:00+01:00,y,t,new,1\n") == (4, 1, 0)
    relay.pump()
    assert (acme.got, other.got) == (["live", 1, 2, 5, 5], ["live"])
    assert [event["id"] for event in acme.acted[1:]] == ["y", "z", "m", "a"]
    assert relay.states(acme)[-1] == "delivered 0"


@pytest.mark.case("R6.5", capability="unreliable-peers")
def test_an_old_timeout_is_a_doubt(bench):
    relay = Relay(bench)
    acme = relay.receiver(200, careful=True)
    relay.backlog(acme, log((1, "a", "timeout"), (2, "a", "refused"), (3, "b", "refused")))
    relay.pump()
    assert ([request.path for request in acme.requests], acme.got) == (["/hook/a", "/hook"], [3])


@pytest.mark.case("R6.6")
def test_refs_are_known_endpoint_by_endpoint(bench):
    relay = Relay(bench)
    acme, other = relay.receiver(), relay.receiver(peer="other")
    relay.backlog(acme, log((1, "a", "new")))
    assert relay.backlog(acme, log((0, "a", "ok"), (2, "b", "new"))) == (1, 0, 0)
    assert relay.backlog(other, log((7, "a", "new"))) == (1, 0, 0)
    assert (relay.pump(), acme.got, other.got) == (3, [1, 2], [7])

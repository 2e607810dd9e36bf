import threading
from collections import Counter
from functools import partial

import pytest
from support import HANG_UP, Api, Proxy, reply

from testkit import Gate, background, eventually, race


def stampede(proxies, customers):
    """The status for each customer's call."""
    calls = [partial(proxies[n % len(proxies)].call, customer) for n, customer in enumerate(customers)]
    return [outcome if isinstance(outcome, int) else outcome[0] for outcome in race(*calls)]


def reconcile(proxy):
    answer = proxy.own("POST", "reconcile")
    return answer["settled"], answer["in_doubt"]


def receipt(units):
    return reply(body=b'{"units": %d}' % units)


@pytest.mark.case("R3.1", "R3.2", "R3.5", capability="contention")
def test_teams_racing_on_new_proxies_fill_the_company_exactly(bench, api):
    proxies = [Proxy(bench) for _ in range(3)]
    race(*(partial(proxy.plan, f"other-{n}") for n, proxy in enumerate(proxies)))
    proxies[0].plan(day=12).plan("maps", parent="acme", minute=3).plan("ads", parent="acme")
    statuses = stampede(proxies, ["maps", "ads"] * 16)
    maps = statuses[::2].count(200)
    assert (Counter(statuses), len(api.calls), maps <= 3) == ({200: 12, 429: 20}, 12, True)
    assert [proxies[1].used("day", customer) for customer in ("acme", "maps", "ads")] == [12, maps, 12 - maps]


@pytest.mark.case("R3.2", "R3.1", capability="contention")
def test_the_last_unit_goes_to_one_caller_wherever_the_other_is_held(bench, proxy, api):
    wire = bench.tripwire()
    held = Proxy(bench, tripwire=wire)
    held.usage()
    for point in range(1, 5):
        proxy.plan(day=point)
        gate, overtaken = wire.hold_at(point), threading.Event()
        first = background(held.call)
        eventually(lambda gate=gate, first=first: gate.reached or first.done)
        second = background(lambda overtaken=overtaken: [proxy.call(), overtaken.set()])
        overtaken.wait(0.2)  # it may rightly be queueing behind the held one
        gate.open()
        assert [first.result(), second.result()[0]].count(200) == 1
        wire.disarm()


@pytest.mark.case("R3.2", "R3.3", "F1", capability="contention")
def test_a_running_call_holds_its_unit_and_nobody_up(bench, proxy, slow_call):
    other = Proxy(bench).plan(day=2)
    release = slow_call(proxy, reply(500))
    assert [proxy.call(), other.call()[0]] == [200, 429]
    assert [release(), other.call()] == [500, 200]


@pytest.mark.case("R3.4", "R3.1", capability="contention")
def test_two_customers_cannot_adopt_each_other_at_once(bench, proxy):
    other = Proxy(bench)
    for n in range(8):
        a, b = f"a{n}", f"b{n}"
        other.plan(a).plan(b)
        adoptions = [(proxy, a, b), (other, b, a)]
        puts = [
            partial(via.request, "PUT", f"/_quota/customers/{x}", {"parent": y}) for via, x, y in adoptions
        ]
        assert sorted(response.status for response in race(*puts)) == [200, 400]


@pytest.mark.case("R3.6", "R4.2", capability="contention")
def test_a_call_settles_with_the_parent_that_admitted_it(proxy, slow_call):
    proxy.plan("globex").plan("maps", parent="acme")
    release = slow_call(proxy, reply(units=4), customer="maps", units=10)
    proxy.plan("maps", parent="globex")
    assert [proxy.used("inflight", customer) for customer in ("acme", "globex")] == [1, 0]
    assert [release(), proxy.call("maps")] == [200, 200]
    assert [proxy.used("day", customer) for customer in ("acme", "globex", "maps")] == [4, 1, 5]


@pytest.mark.case("R3.7", capability="contention")
def test_places_in_flight_are_shared_and_free_as_soon_as_answered(bench, proxy, api, slow_call):
    other = Proxy(bench).plan(inflight=2).plan("maps", parent="acme")
    first, second = slow_call(proxy, reply(500)), slow_call(other, customer="maps")
    assert [proxy.call("maps"), other.call(), first()] == [(429, 1), (429, 1), 500]
    assert [via.call() for via in [other, proxy] * 5] == [200] * 10
    assert (second(), proxy.used("inflight")) == (200, 0)


@pytest.mark.case("R3.8", "F3", capability="contention")
def test_a_call_that_outstays_its_place_frees_nobody_elses(bench, proxy, slow_call):
    first = slow_call(proxy.plan(inflight=1))
    bench.clock.advance(seconds=299)
    assert proxy.call() == (429, 1)
    bench.clock.advance(seconds=1)
    second = slow_call(proxy)
    assert [first(), proxy.call(), second(), proxy.call()] == [200, (429, 1), 200, 200]


@pytest.mark.case("R4.1", "R4.2", "F4", "F1")
def test_reservations_must_fit_and_cap_the_cost(proxy, api):
    proxy.plan(day=20)
    assert [proxy.call(units=units) for units in (0, -1, "1.0", 10**9, 21)] == [400] * 4 + [429]
    assert proxy.call("nobody", units=0) == 401
    totals = []
    for answer in [reply(units=0), reply(), reply(units="x"), reply(503, 7), reply(404, 3), reply(units=99)]:
        api.script = [answer]
        proxy.call(units=10)
        totals.append(proxy.used())
    assert (totals, proxy.call(units=6)[0], proxy.call(units=5)) == ([0, 1, 2, 2, 5, 15], 429, 200)


@pytest.mark.case("R4.3", "R2.5", capability="time")
def test_a_call_that_spans_midnight_is_priced_and_booked_where_it_began(bench, proxy, slow_call):
    bench.clock.set("2030-01-31T23:59:50Z")
    paid = slow_call(proxy.plan(day=10, free_hours=[0, 1]), reply(units=4), units=10)
    bench.clock.set("2030-02-01T00:00:10Z")
    assert paid() == 200
    bench.clock.set("2030-02-01T00:59:50Z")
    free = slow_call(proxy, reply(units=40), units=50)
    bench.clock.advance(seconds=20)
    assert (free(), proxy.days("2030-01-31", "2030-02-01")) == (200, [4, 0])


@pytest.mark.case("R4.4", "R4.5", capability="unreliable-peers")
def test_only_a_bodiless_get_is_tried_again_and_only_once(proxy, api):
    api.script = [b"HTTP/1.1 200 OK\r\nX-Units: 9\r\n", reply(units=2), HANG_UP, HANG_UP, HANG_UP, HANG_UP]
    headers = {"X-Customer": "acme", "X-Call-Id": "mine", "X-Max-Units": "10"}
    assert (proxy.request("GET", "/v1", None, headers).status, proxy.used(), proxy.used("minute")) == (
        200,
        2,
        1,
    )
    assert [proxy.call(), proxy.call(method="POST"), proxy.request("GET", "/v1", b"q", headers).status] == [
        502
    ] * 3
    assert list(Counter(api.ids()).values()) == [2, 2, 1, 1]
    assert not any("mine" in call.headers.get_all("X-Call-Id") for call in api.calls)


@pytest.mark.case("R4.6", "R4.7", capability="unreliable-peers")
def test_an_api_that_dies_with_a_call_leaves_it_in_doubt(bench, proxy, api):
    api.script = [lambda *_: api.peer.close()]
    assert [proxy.call(units=10), proxy.call(units=100)] == [502, 502]
    assert (proxy.used(), proxy.used("inflight"), reconcile(proxy)) == (10, 0, (0, 1))
    Api(bench).receipts[api.ids()[0]] = receipt(6)
    assert (reconcile(proxy), proxy.used()) == ((1, 0), 6)


@pytest.mark.case("R4.7", "R4.3", "F4", capability="unreliable-peers")
def test_only_a_clear_receipt_settles(bench, proxy, api):
    steps = [
        HANG_UP,
        reply(500, body=b'{"units": 1}'),
        reply(body=b"<html>"),
        receipt(3),
        receipt(99),
        reply(404),
    ]
    for step in steps:
        api.script = [HANG_UP, reply(units=0)]
        assert proxy.call(method="POST", units=10) == 502
        api.receipts[api.ids()[-1]] = step
        proxy.call()
    bench.clock.advance(days=1)
    assert (reconcile(proxy), proxy.days("2030-01-07", "2030-01-08")) == ((3, 3), [43, 0])
    api.receipts.clear()
    assert (reconcile(proxy), proxy.days("2030-01-07", "2030-01-08")) == ((3, 0), [13, 0])


@pytest.mark.case("R3.8", "R4.6", "R4.7", capability="unreliable-peers")
def test_a_dead_proxys_call_is_followed_up_by_another(bench, proxy, api, slow_call):
    slow_call(proxy.plan(inflight=1), units=10)
    proxy.process.kill()
    survivor = Proxy(bench)
    assert survivor.used() == 10
    api.receipts[api.ids()[0]] = receipt(4)
    bench.clock.advance(seconds=300)
    assert (survivor.call(), reconcile(survivor), survivor.used()) == (200, (1, 0), 5)


@pytest.mark.case("R4.8", "R4.7", capability="unreliable-peers")
def test_a_running_call_is_left_alone_and_a_late_answer_changes_nothing(bench, proxy, api, slow_call):
    release = slow_call(proxy, reply(units=7), units=10)
    api.receipts[api.ids()[0]] = receipt(4)
    bench.clock.advance(seconds=299)
    assert (reconcile(proxy), api.asked) == ((0, 0), [])
    bench.clock.advance(seconds=1)
    assert (reconcile(proxy), release(), proxy.used()) == ((1, 0), 200, 4)


@pytest.mark.case("R4.8", capability="contention")
def test_two_reconcilers_refund_once(bench, proxy, api):
    other, gate = Proxy(bench), Gate()
    api.script = [HANG_UP]
    assert [other.call(method="POST", units=10), other.call()] == [502, 200]
    both_asked = threading.Event()

    def slow_receipt(connection, _):
        if len(api.asked) > 1:
            both_asked.set()
        gate.hold()
        connection.sendall(receipt(4))

    api.receipts[api.ids()[0]] = slow_receipt
    runs = [background(partial(reconcile, via)) for via in (proxy, other)]
    gate.wait()
    both_asked.wait(0.5)  # the second may rightly wait for the first
    gate.open()
    for run in runs:
        run.result()
    assert proxy.used() == 5


@pytest.mark.case("R4.9", capability="unreliable-peers")
def test_five_failures_in_a_row_pause_every_proxy(bench, proxy, api):
    other = Proxy(bench).plan("globex").plan("broke", day=0)
    api.script = [HANG_UP] * 4 + [reply(500)] + [HANG_UP] * 6
    assert [proxy.call(method="POST") for _ in range(8)] == [502] * 4 + [500] + [502] * 3
    assert [other.call("globex"), other.call("globex", "POST")] == [502, 502]
    bench.clock.advance(seconds=10.5)
    assert [proxy.call(), other.call("broke"), other.call(units=0)] == [(503, 20), (503, 20), 400]
    assert (proxy.used("minute"), len(api.calls)) == (8, 11)


@pytest.mark.case("R4.10", capability="unreliable-peers")
def test_one_trial_at_a_time_ends_the_pause(bench, proxy, api, slow_call):
    proxy.plan("broke", day=0)
    api.script = [HANG_UP] * 5
    assert [proxy.call(method="POST") for _ in range(5)] == [502] * 5
    bench.clock.advance(seconds=30)
    assert proxy.call("broke") == 429
    failing = slow_call(proxy, HANG_UP, method="POST")
    bench.clock.advance(seconds=10)
    assert [proxy.call(), failing(), proxy.call()] == [(503, 20), 502, (503, 30)]
    bench.clock.advance(seconds=30)
    api.script = [reply(), HANG_UP]
    assert [proxy.call(), proxy.call(method="POST"), proxy.call()] == [200, 502, 200]

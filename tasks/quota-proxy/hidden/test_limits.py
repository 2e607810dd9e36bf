import pytest
from support import Proxy, reply

HOUR = 3600


def calls_at(bench, proxy, *instants):
    return [(bench.clock.set(instant), proxy.call())[1] for instant in instants]


def resets_at(bench, proxy, kind, *instants):
    return [(bench.clock.set(instant), proxy.usage()[kind]["resets"])[1] for instant in instants]


@pytest.mark.case("R1.1", "R1.2", "R1.3")
def test_refusals_change_nothing_and_reach_nobody(proxy, api):
    proxy.plan(day=0)
    for plan in [
        b"{",
        [],
        *({"limits": limits} for limits in ([], {"year": 1}, {"day": -1}, {"day": True}, {"day": 1.5})),
    ]:
        assert proxy.request("PUT", "/_quota/customers/acme", plan).status == 400, plan
    assert proxy.request("PUT", "/_quota/customers/Acme", {}).status == 400
    for path in ["/_quota/customers/nobody/usage", "/_quota/other"]:
        assert proxy.request("GET", path, None, {"X-Customer": "acme"}).status == 404
    assert [proxy.request("GET", "/v1").status, proxy.call("nobody"), proxy.call(), api.calls] == [
        401,
        401,
        429,
        [],
    ]


@pytest.mark.case("R1.4", "R1.5")
def test_a_call_is_passed_on_without_its_hop_headers(proxy, api):
    hops = "Connection: close, X-Inner\r\nX-Inner: 1\r\nKeep-Alive: 5\r\nX-Kept: yes\r\n"
    api.script = [reply(302, body=b"\xff\x00", headers=hops)]
    headers = {
        "X-Customer": "acme",
        "Connection": "x-outer",
        "X-Outer": "1",
        "TE": "trailers",
        "X-Trace": "a b",
    }
    response = proxy.request("PATCH", "/_quotas/a%2Fb?q=%20+&q=", b"\x00\xfe", headers)
    assert (response.status, response.body, response.headers["x-kept"]) == (302, b"\xff\x00", "yes")
    assert not {"x-inner", "keep-alive"} & response.headers.keys()
    [(method, target, seen)] = api.calls
    assert (method, target, api.bodies) == ("PATCH", "/_quotas/a%2Fb?q=%20+&q=", [b"\x00\xfe"])
    assert [seen[name] for name in ("X-Trace", "X-Outer", "TE")] == ["a b", None, None]


@pytest.mark.case("R1.6", "R1.8", capability="time")
def test_the_minute_slides_to_the_millisecond(bench, proxy, api):
    proxy.plan(minute=2)
    times = ["00:30.250", "00:50", "01:01", "01:30.249", "01:30.250", "01:30.250"]
    outcomes = calls_at(bench, proxy, *(f"2030-01-07T09:{time}Z" for time in times))
    assert outcomes == [200, 200, (429, 30), (429, 1), 200, (429, 20)]


@pytest.mark.case("R1.8", "R1.7", "R1.2", capability="time")
def test_retry_after_waits_for_every_limit_and_for_enough_calls(bench, proxy, api):
    calls_at(bench, proxy, *(f"2030-01-07T23:59:{second}Z" for second in (10, 20, 30)))
    assert proxy.plan(day=3).call() == (429, 30)
    assert proxy.plan(day=3, minute=3).call() == (429, 40)
    assert proxy.plan(day=3, minute=1).call() == (429, 60)
    assert proxy.plan(minute=0).call() == 429


@pytest.mark.case("R1.7", "F1", "R1.10", "R1.11")
def test_errors_of_ours_are_free_and_usage_survives_a_kill(bench, proxy, api):
    api.script = [reply(500), reply(404), reply(200)]
    proxy.plan(day=2)
    assert [proxy.call() for _ in range(3)] == [500, 404, 200]
    proxy.process.kill()
    proxy = Proxy(bench)
    assert (proxy.call(), proxy.used("minute"), proxy.used("day")) == ((429, 15 * HOUR), 3, 2)


@pytest.mark.case("R1.9", capability="unreliable-peers")
def test_an_unreachable_api_costs_nothing(proxy):
    proxy.plan(day=1, minute=2)
    assert ([proxy.call() for _ in range(3)], proxy.used()) == ([502, 502, (429, 60)], 0)


@pytest.mark.case("R2.1", capability="time")
def test_days_follow_daylight_saving_even_at_midnight(bench, proxy, api):
    proxy.plan(day=1, zone="Europe/Berlin")
    outcomes = calls_at(bench, proxy, *["2030-03-30T23:00:00Z"] * 2, *["2030-10-26T22:00:00Z"] * 2)
    assert outcomes == [200, (429, 23 * HOUR), 200, (429, 25 * HOUR)]
    proxy.plan(day=1, zone="America/Havana")
    assert calls_at(bench, proxy, "2030-11-03T04:30:00Z", "2030-11-03T05:00:00Z") == [200, (429, 24 * HOUR)]
    resets = resets_at(bench, proxy, "day", "2031-03-09T04:59:59Z", "2031-03-09T05:00:00Z")
    assert resets == ["2031-03-09T05:00:00Z", "2031-03-10T04:00:00Z"]


@pytest.mark.case("R2.2", "F2", capability="time")
def test_billing_months_bend_round_short_months(bench, proxy):
    proxy.plan(billing_day=31, zone="Asia/Tokyo")
    instants = [
        "2030-02-27T14:59:59Z",
        "2030-02-27T15:00:00Z",
        "2030-12-31T00:00:00Z",
        "2032-02-01T00:00:00Z",
    ]
    days = ["2030-02-27", "2030-03-30", "2031-01-30", "2032-02-28"]
    assert resets_at(bench, proxy, "month", *instants) == [f"{day}T15:00:00Z" for day in days]


@pytest.mark.case("R2.3", "R2.4", "R2.2", capability="time")
def test_a_new_calendar_recounts_earlier_calls(bench, proxy, api):
    calls_at(bench, proxy, "2030-01-07T18:14:59Z", "2030-01-07T18:15:00Z", "2030-01-08T01:00:00Z")
    assert proxy.days("2030-01-07", "2030-01-09") == [2, 1, 0]
    proxy.plan(zone="Asia/Kathmandu", billing_day=8, day=2)
    assert (proxy.days("2030-01-07", "2030-01-09"), proxy.used("month")) == ([1, 2, 0], 2)
    assert proxy.call() == (429, 17 * HOUR + 900)
    assert proxy.plan(billing_day=9, month=3).call() == (429, 23 * HOUR)


@pytest.mark.case("R2.1", "R2.2", "R2.4", "R2.5", "R3.4")
def test_malformed_calendars_and_parents(proxy):
    proxy.plan("maps", parent="acme")
    wrong = {
        "zone": ["Mars/Olympus", "Europe", 1],
        "billing_day": [0, 32],
        "parent": ["nobody", "acme", "maps"],
    }
    for key, values in (wrong | {"free_hours": [[1], [3, 3], [22, 24]]}).items():
        for value in values:
            assert proxy.request("PUT", "/_quota/customers/acme", {key: value}).status == 400, (key, value)
    for span in ["from=2030-01-02&to=2030-01-01", "from=2029-09-01&to=2029-12-10", "from=2030-01-01"]:
        assert proxy.request("GET", f"/_quota/customers/acme/days?{span}").status == 400
    assert proxy.days("2029-09-01", "2029-12-09") == [0] * 100


@pytest.mark.case("R2.5", "R2.6", "R2.7", capability="time")
def test_free_hours_pass_an_exhausted_month(bench, proxy, api):
    proxy.plan(month=1, minute=1, zone="Asia/Kolkata", free_hours=[22, 6])
    instants = ["07T09:00:00", "07T16:00:00", "07T16:30:00", "07T16:30:10", "08T00:29:30", "08T00:29:40"]
    outcomes = calls_at(bench, proxy, *(f"2030-01-{instant}Z" for instant in instants))
    assert outcomes == [200, (429, 1800), 200, (429, 50), 200, (429, 16 * HOUR + 20)]
    assert proxy.plan().used("month") == 1


@pytest.mark.case("R2.5", "R2.7", capability="time")
def test_a_free_hour_can_be_skipped_or_come_twice(bench, proxy, api):
    proxy.plan(day=0, zone="Europe/Berlin", free_hours=[2, 3])
    instants = ["03-31T00:00:00", "10-27T00:00:00", "10-27T01:59:59", "10-27T02:00:00"]
    outcomes = calls_at(bench, proxy, *(f"2030-{instant}Z" for instant in instants))
    assert outcomes == [(429, 24 * HOUR), 200, 200, (429, 23 * HOUR)]


@pytest.mark.case("R3.5", capability="time")
def test_each_ancestor_keeps_its_own_calendar(bench, proxy, api):
    proxy.plan(day=1, zone="America/Lima", free_hours=[3, 6]).plan("eu", parent="acme")
    proxy.plan("maps", parent="eu", day=1, zone="Asia/Tokyo")
    assert [proxy.call("maps"), proxy.call("maps")] == [200, (429, 20 * HOUR)]
    bench.clock.advance(hours=6)
    assert proxy.call("maps") == (429, 14 * HOUR)
    assert [proxy.used("day", customer) for customer in ("acme", "eu", "maps")] == [1, 1, 0]

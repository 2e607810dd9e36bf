import pytest
from support import includes, start


def listed(answer):
    return [(found["key"], found["offset"]) for found in answer["keys"]]


@pytest.mark.case("R3.1", "R3.2")
def test_an_empty_value_is_not_a_deletion(bench):
    reel = start(bench, "t")
    reel.append("t", ("a", b"1"), ("b", b"2"), ("a", b""), ("b", None), b"keyless")
    includes(reel.ok("get", log="t", key="a"), offset=2, body=b"")
    for key in ("b", "A"):
        reel.refused("no_key", "get", log="t", key=key)
    assert reel.read("t", origin=2, limit=2) == [(2, "a", b""), (3, "b", None)]
    for record in ({"delete": True}, {"delete": True, "key": "a", "size": 0}, {"key": "a"}):
        reel.refused("bad_request", "append", log="t", records=[record])


@pytest.mark.case("R3.3", "R3.2", "R3.4", capability="snapshots")
def test_every_past_offset_has_its_own_view(bench):
    reel = start(bench, "t")
    reel.append("t", ("k", b"one"), ("k", None), ("k", b"two"), ("k", b"three"), ("k", None))
    for upto, value in enumerate([None, b"one", None, b"two", b"three", None]):
        answer = reel.send("get", log="t", key="k", upto=upto)
        assert answer["body"] == value if value else answer.get("error") == "no_key"
        assert listed(reel.ok("keys", log="t", upto=upto)) == ([("k", upto - 1)] if value else [])
    reel.refused("out_of_range", "get", log="t", key="k", upto=6)
    reel.refused("out_of_range", "keys", log="t", upto=6)


@pytest.mark.case("R3.4")
def test_keys_sort_by_code_point_and_prefixes_are_literal(bench):
    reel = start(bench, "t")
    keys = ["a_b", "axb", "A_b", "a%", "a", "a😀", "a\uffee", "b", "10", "9", "é", "a*"]
    reel.append("t", *((key, b"v") for key in keys), ("az", b"v"), ("az", None), ("ü", None))

    def page(**fields):
        answer = reel.ok("keys", log="t", **fields)
        return [key for key, _ in listed(answer)], answer["more"]

    assert page(limit=12) == (sorted(keys), False)
    assert page(prefix="a_") == (["a_b"], False)
    assert page(prefix="a*") == (["a*"], False)
    assert page(prefix="a", after="axb", limit=1) == (["a\uffee"], True)
    assert page(prefix="a", after="ay", limit=2) == (["a\uffee", "a😀"], False)
    assert page(prefix="b", after="1") == (["b"], False)


@pytest.mark.case("R3.5", capability="snapshots")
def test_an_export_sees_one_moment_through_writes_and_a_restart(bench):
    reel = start(bench, "t")
    table = [(f"k{n:02}", n) for n in range(20)]
    reel.append("t", *((key, b"v") for key, _ in table))
    answer = reel.ok("keys", log="t", limit=6)
    exported = listed(answer)
    for round_ in range(3):
        includes(answer, more=True, upto=20)
        n = len(exported)
        reel.append("t", (f"k{n:02}", None), (f"k{n + 1:02}", b"new"), (f"k{n:02}x", b"new"))
        if round_ == 1:
            reel.process.kill()
            reel = start(bench)
        answer = reel.ok("keys", log="t", limit=6, upto=20, after=exported[-1][0])
        exported += listed(answer)
    assert (exported, answer["more"]) == (table, False)


@pytest.mark.case("R3.6", "R1.9", "R4.1", capability="snapshots")
def test_locate_follows_the_records_times(bench):
    reel = start(bench, "t")
    for second in (10, 20, 15, 30):
        bench.clock.set(f"2030-01-01T00:00:{second}Z")
        reel.append("t", b"x", b"y")

    def located(*times):
        return [reel.ok("locate", log="t", time=1893456000000 + time)["upto"] for time in times]

    assert located(9999, 10000, 15000, 19999, 20000, 99000) == [0, 2, 2, 2, 6, 8]
    reel.ok("trim", log="t", before=3)
    assert located(0, 10000, 20000, 30000) == [3, 3, 6, 8]


@pytest.mark.case("R3.7", capability="bounded-resources")
def test_small_requests_cost_no_more_on_a_long_log(bench):
    reel = start(bench, "t")

    def cost(length):
        before = reel.process.cpu_seconds
        for n in range(100):
            includes(reel.ok("get", log="t", key=f"k{n}"), offset=n)
            reel.refused("no_key", "get", log="t", key=f"absent{n}")
            includes(reel.ok("read", log="t", origin=length - 1 - n, limit=1), body=b"v")
            reel.ok("stat", log="t")
            reel.append("t", b"v")
        return reel.process.cpu_seconds - before

    reel.append("t", *((f"k{n}", b"v") for n in range(100)))
    short = cost(100)
    for batch in range(40):
        reel.append("t", *((f"{batch}/{n}", b"v") for n in range(1000)))
    assert cost(40_000) < 4 * short + 0.3

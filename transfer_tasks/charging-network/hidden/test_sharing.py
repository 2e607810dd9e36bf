# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
import json
import random

import pytest
from support import Gateway, fuse, post
from yard import Yard, random_site

from testkit import race


def site(bench, *parts, **options):
    gateway = Gateway(bench, **options)
    gateway.install(*parts)
    return gateway


@pytest.mark.case("R1.1", "R1.2", capability="domain")
def test_nonsense_is_refused_and_the_line_stays_open(bench):
    gateway = site(bench, fuse("grid", 32), post("a"))
    for line in ("{", "[]", "7", '{"op": "dance"}', '{"op": []}', '{"op": "plug"}'):
        assert json.loads(gateway.line.ask(line))["error"] == "invalid"
    for amps in (5, 81, 6.0, True, "16", None):
        assert gateway.refusal("plug", cars=[{"charger": "a", "amps": amps}]) == "invalid"
    for id in ("", "a b", "x" * 33, "b\n"):
        assert gateway.refusal("install", chargers=[post(id)]) == "invalid"
    assert gateway.do("shares", colour="red")["shares"] == {}


@pytest.mark.case("R1.3", "R1.6", "R1.10", capability="domain")
def test_a_refused_list_leaves_no_part_behind(bench):
    gateway = site(bench, fuse("grid", 32), post("a"))
    refused = gateway.refusal(
        "install", circuits=[fuse("c", 9, "grid")], chargers=[post("b"), post("x", "no")]
    )
    assert refused == "unknown"
    assert gateway.refusal("install", chargers=[post("x", "c")]) == "unknown"
    assert gateway.refusal("plug", cars=[{"charger": id, "amps": 9} for id in "ab"]) == "unknown"
    assert gateway.refusal("plug", cars=[{"charger": "a", "amps": 9}] * 2) == "invalid"
    assert gateway.shares() == {}


@pytest.mark.case("R1.7", "R1.8", "R1.9", "R2.1", "R2.2", capability="domain")
def test_installing_twice_and_too_deep(bench):
    chain = [fuse("c1", 30), *(fuse(f"c{n}", 30, f"c{n - 1}") for n in range(2, 13))]
    gateway = site(bench, *chain, post("c1", "c12", phases=[3, 1]))
    gateway.plug(c1=32)
    gateway.install(fuse("c1", [30, 30, 30]), post("c1", "c12", phases=[1, 3]))
    assert gateway.refusal("install", circuits=[fuse("c13", 30, "c12")]) == "invalid"
    assert gateway.refusal("install", circuits=[fuse("other", 30)]) == "conflict"
    assert gateway.refusal("install", circuits=[fuse("c2", 31, "c1")]) == "conflict"
    assert gateway.refusal("install", chargers=[post("c1", "c12")]) == "conflict"
    assert gateway.refusal("install", chargers=[post("z", "c12", phases=[1, 1])]) == "invalid"
    assert gateway.shares() == {"c1": 30}


@pytest.mark.case("R1.11", "R1.12", "R1.14", "R1.15", "R1.16", "F1", "F2", capability="domain")
def test_the_order_of_arrival_decides(bench):
    gateway = site(bench, fuse("grid", 17), *map(post, "abcd"))
    gateway.plug(c=32, a=32, b=32)
    assert gateway.shares() == {"c": 9, "a": 8, "b": 0}
    gateway.plug(c=7)
    assert gateway.shares("a", "b", "c", "d") == {"c": 7, "a": 10, "b": 0, "d": 0}
    gateway.unplug("c", "d")
    gateway.plug(c=32)
    assert gateway.shares() == {"a": 9, "b": 8, "c": 0}


@pytest.mark.case("R1.4", "R1.5", capability="ordering")
def test_racing_arrivals_keep_their_order_through_a_power_cut(bench):
    gateway = site(bench, fuse("grid", 20), *(post(f"p{n}") for n in range(8)))
    requests = [{"op": "plug", "cars": [{"charger": f"p{n}", "amps": 32}]} for n in range(8)]
    assert all(r["ok"] for r in race(*(lambda r=r: gateway.daemon.ask_json(r) for r in requests)))
    shares = gateway.shares()
    assert sorted(shares.values()) == [0, 0, 0, 0, 0, 6, 7, 7]
    gateway.power_cut()
    assert gateway.shares() == shares


@pytest.mark.case("R2.3", "R2.4", "R2.6", capability="domain")
def test_a_car_that_waits_upstream_takes_no_room_downstream(bench):
    parts = post("a", phases=[1]), post("big", "c"), post("small", "c", phases=[2])
    gateway = site(bench, fuse("grid", [10, 40, 40]), fuse("c", 10, "grid"), *parts)
    gateway.plug(a=32, big=32, small=32)
    assert gateway.shares() == {"a": 10, "big": 0, "small": 10}
    assert gateway.read("circuit", "limit", "load", id="grid") == ([10, 40, 40], [10, 10, 0])
    gateway.unplug("a")
    assert gateway.shares() == {"big": 10, "small": 0}


@pytest.mark.case("R2.5", "R1.13", capability="conservation")
def test_an_arrival_on_one_phase_raises_a_car_on_another(bench):
    parts = post("both", "c", phases=[1, 2]), post("two", "c", phases=[2]), post("one", phases=[1])
    gateway = site(bench, fuse("grid", [20, 90, 90]), fuse("c", 36, "grid"), *parts)
    gateway.plug(both=32, two=32)
    assert gateway.shares() == {"both": 18, "two": 18}
    gateway.plug(one=32)
    assert gateway.shares() == {"both": 10, "two": 26, "one": 10}


@pytest.mark.case("R1.13", "R1.16", "R2.4", "R2.5", "R4.1", "R4.8", "F1", "F2", capability="conservation")
def test_shares_through_a_busy_day_on_a_tangled_site(bench):
    dice = random.Random(11)
    yard = Yard(bench, *random_site(dice, 9, 22, fallbacks=False))
    for turn in range(260):
        ids = dice.sample(list(yard.posts), dice.choice([1, 1, 1, 4]))
        if turn % 40 == 20:
            yard.rate("grid", dice.choice([70, 110, 300]))
        elif turn % 8 == 0:
            yard.derate(dice, list(yard.limits)[1:])
        elif dice.random() < 0.5:
            yard.plug(**{id: dice.choice([6, 7, 13, 32]) for id in ids})
        else:
            yard.unplug(*ids)
        yard.check_shares()

# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
import random

import pytest
from definitions import compatible
from railway import Railway
from support import guarded, track

from testkit import race


def random_guards(dice, points):
    def option():
        return " ".join(point + dice.choice("NR") for point in dice.sample(points, dice.choice([1, 1, 2])))

    return ["|".join(option() for _ in range(dice.choice([1, 2, 2, 2]))) for _ in range(dice.randint(1, 2))]


@pytest.mark.case("R4.1", "R4.3", "R4.4", capability="graphs")
def test_an_offered_route_owns_no_option(bench):
    rail = Railway(bench, guarded(one=["aN|bR"], two=["aR"], three=["bN"]))
    rail.offer("one")
    rail.run("at-a at-b")
    assert [rail.box.attempt(name, dry=True) for name in ("two", "three")] == ["ok", "ok"]
    assert rail.box.attempt("two", "three") == "conflict"


@pytest.mark.case("R4.2", "R4.13", capability="graphs")
def test_a_contradiction_with_no_forced_point(bench):
    corners = ["aN|bN", "aN|bR", "aR|bN", "aR|bR"]
    box = Railway(bench, guarded(three=corners[:3], last=corners[3:], all=corners)).box
    box.set("three")
    assert box.attempt("last") == box.attempt("all") == "conflict"
    assert box.do("blame", routes=["all"])["blame"] == []


@pytest.mark.case("R4.1", "R4.7", capability="graphs")
def test_options_are_not_mixed(bench):
    rail = Railway(bench, guarded(one=["aN bR|cR dN"], two=["bN", "cN"]))
    rail.box.set("one")
    assert rail.tick().get("s-one") != "one"
    assert rail.box.attempt("two") == "conflict"


@pytest.mark.case("R4.5", "R4.6", "R4.10", "F6", capability="domain")
def test_a_route_over_a_guards_point(bench):
    plan = guarded(one=["aR", "bR"], two=["bN"])
    plan["routes"]["one"]["sections"].append("one-3")
    plan["routes"] |= {"over": track("s-over", "at-a", a="R"), "against": track("s-against", "at-a", a="N")}
    rail = Railway(bench, plan)
    rail.box.set("one")
    assert rail.tick().items() >= {"a": "R", "b": "R"}.items()
    assert rail.box.attempt("against") == "conflict"
    rail.offer("over")
    rail.run("one-1", "one-2")
    assert rail.box.attempt("two") == "conflict"
    rail.run("one-3")
    assert rail.box.attempt("two") == "ok"


@pytest.mark.case("R4.8", "R4.7", capability="unreliable-peers")
def test_the_signal_stays_on_the_other_option(bench):
    rail = Railway(bench, guarded(one=["aN|bN"]))
    rail.offer("one")
    rail.deaf = {"a", "b"}
    for lost, kept in ("ab", "ba"):
        rail.at |= {lost: None, kept: "N"}
        assert rail.tick().get("s-one") != "stop"


@pytest.mark.case("R4.9", "R2.15", capability="graphs")
def test_a_route_offered_in_this_very_tick_is_covered(bench):
    rail = Railway(bench, guarded(early=["aR"], late=["aN|bR"]))
    rail.box.set("early", "late")
    told = rail.tick()
    assert told["s-late"] == "late" and told.get("a") != "R"


@pytest.mark.case("R4.2", "R1.13", capability="contention")
def test_racing_for_the_last_option(bench):
    box = Railway(bench, guarded(one=["aN|bN"], two=["aR"], three=["bR"])).box
    assert sorted(race(*(lambda n=n: box.attempt(n) for n in ("one", "two", "three")))) == [
        "conflict",
        "ok",
        "ok",
    ]


@pytest.mark.case("R4.11", "R4.12", capability="graphs")
def test_blame_names_one_reason_of_several(bench):
    plan = guarded(one=["aN"], two=["bN"], idle=["cN"], new=["aR bR"], free=["cN"])
    plan["routes"]["across"] = track("s-across", "new-2")
    box = Railway(bench, plan).box
    box.set("one", "idle", "two", "across")
    assert box.do("blame", routes=["new"])["blame"] in (["one"], ["two"], ["across"])
    assert box.do("blame", routes=["free"])["blame"] is None
    assert [box.word("blame", routes=names) for names in ([], ["x"], ["one"])] == [
        "invalid",
        "unknown",
        "already",
    ]
    assert len(box.phases()) == 4


@pytest.mark.case("R4.12", "R4.13", capability="graphs")
def test_blame_follows_a_long_chain(bench):
    links = {f"link{n}": [f"p{n}N|p{n + 1}R"] for n in range(30)}
    spurs = {f"spur{n}": [f"p{n}N|q{n}R"] for n in range(30)}
    box = Railway(bench, guarded(**links, **spurs, ends=["p0R", "p30N"])).box
    box.set(*links, *spurs)
    assert sorted(box.do("blame", routes=["ends"])["blame"]) == sorted(links)


@pytest.mark.case("R4.1", "R4.2", "R4.3", "R4.12", capability="graphs")
def test_seeded_grants_and_blame(bench):
    dice = random.Random(4)
    plan = guarded(**{f"r{n}": random_guards(dice, list("abcdef")) for n in range(40)})
    box, held = Railway(bench, plan).box, set()
    for name in dice.choices(sorted(plan["routes"]), k=140):
        if name in held:
            box.do("cancel", route=name)
            held.remove(name)
        elif compatible(plan, [*held, name]):
            box.set(name)
            held.add(name)
        else:
            assert box.attempt(name) == "conflict"
            blamed = set(box.do("blame", routes=[name])["blame"])
            assert blamed <= held and not compatible(plan, [*blamed, name])
            assert all(compatible(plan, [*blamed - {one}, name]) for one in blamed)

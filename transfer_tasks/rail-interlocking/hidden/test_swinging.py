# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
import itertools
import random

import pytest
from definitions import compatible, has_swing, met, named, needs
from railway import Railway
from support import guarded


def under_a_clear_signal(bench, live, *wanted):
    """All points lie normal. `live` is offered, and `new` has not been set yet."""
    rail = Railway(bench, guarded(live=live, new=wanted))
    rail.offer("live")
    return rail


def outcome(rail):
    rail.box.set("new")
    rail.settle()
    assert rail.at["s-live"] == "live"
    return rail.box.phases()["new"]


def thrown(rail):
    return {point for point in rail.plan["points"] if rail.at[point] == "R"}


@pytest.mark.case("R5.1", "R5.2", "R5.3", "R5.9", capability="graphs")
def test_a_chain_is_swung_from_its_far_end(bench):
    rail = under_a_clear_signal(bench, [f"p{n}N|p{n + 1}R" for n in range(7)], "p0R")
    assert outcome(rail) == "offered"


@pytest.mark.case("R5.1", "R5.10", "R5.8", capability="graphs")
def test_points_that_wait_for_each_other(bench):
    rail = under_a_clear_signal(bench, ["aN|bR", "bN|cR", "cN|aR"], "aR")
    assert outcome(rail) == "waiting"
    rail.box.do("cancel", route="live")
    rail.settle()
    rail.settle()
    assert rail.box.phases() == {"new": "offered"}


@pytest.mark.case("R4.9", "R5.10", capability="graphs")
def test_a_point_in_both_options_is_not_free(bench):
    assert outcome(under_a_clear_signal(bench, ["aN bN|aR cN"], "aR")) == "waiting"


@pytest.mark.case("R5.2", "R5.12", capability="graphs")
def test_the_option_that_avoids_a_ring(bench):
    live = ["aN|bR", "bN|aR", "cN|dR", "dN|eR", "xN|aR"]
    rail = under_a_clear_signal(bench, live, "xR|cR")
    assert (outcome(rail), thrown(rail)) == ("offered", set("cde"))


@pytest.mark.case("R5.2", "R5.12", capability="graphs")
def test_an_option_whose_consequences_collide(bench):
    live = ["aN|bR", "aN|cR", "bN|cN", "dN|eR", "eN|fR", "fN|gR"]
    rail = under_a_clear_signal(bench, live, "aR|dR")
    assert (outcome(rail), thrown(rail)) == ("offered", set("defg"))


@pytest.mark.case("R4.9", "R5.7", capability="graphs")
def test_two_covers_are_not_taken_in_one_tick(bench):
    rail = Railway(bench, guarded(live=["aN|bN"], one=["aR|xR"], two=["bR|yR"]))
    rail.offer("live")
    rail.offer("one", "two")


@pytest.mark.case("R5.4", capability="unreliable-peers")
def test_round_a_fault_and_a_wagon(bench):
    rail = under_a_clear_signal(bench, ["aN|bR", "dN|eR"], "aR|cR", "dR|fR gR")
    rail.faulty, rail.occupied = {"b"}, {"at-e"}
    assert outcome(rail) == "offered"


@pytest.mark.case("R5.2", "R5.4", capability="unreliable-peers")
def test_a_faulty_point_still_covers(bench):
    rail = under_a_clear_signal(bench, ["aN|bN"], "aR", "bN")
    rail.faulty = {"b"}
    assert outcome(rail) == "offered"


@pytest.mark.case("R5.4", "R5.5", capability="unreliable-peers")
def test_a_dead_point_covers_in_neither_position(bench):
    rail = under_a_clear_signal(bench, ["aN|bN"], "aR|cR dR", "bN|eR", "bR|fR")
    rail.faulty, rail.at["b"] = {"b"}, None
    assert outcome(rail) == "offered"


@pytest.mark.case("R5.5", "R5.2", capability="graphs")
def test_an_undetected_point_breaks_no_ring(bench):
    rail = under_a_clear_signal(bench, ["aN|bR", "cN|bR", "bR|dN"], "aR cR dR")
    rail.at["b"] = None
    assert outcome(rail) == "offered"


@pytest.mark.case("R5.5", "R5.9", capability="unreliable-peers")
def test_cover_with_an_old_order_against_it(bench):
    rail = Railway(bench, guarded(old=["bR"], live=["aN|bN"], new=["aR"]))
    rail.deaf = {"b"}
    rail.box.set("old")
    rail.tick()
    rail.box.do("cancel", route="old")
    rail.box.set("live")
    rail.tick()
    rail.deaf = set()
    assert outcome(rail) == "offered"
    rail.echo()


@pytest.mark.case("R5.6", "R5.4", capability="unreliable-peers")
def test_a_fault_halfway_means_going_back(bench):
    rail = under_a_clear_signal(bench, ["aN|bR", "cN|dR", "bN|dN"], "aR|cR")
    rail.box.set("new")
    rail.tick()
    rail.faulty = {"a" if rail.at["b"] == "R" else "c"}
    rail.settle()
    assert rail.box.phases()["new"] == "offered"


@pytest.mark.case("R5.6", "R5.5", capability="unreliable-peers")
def test_a_point_fails_with_its_order_alive(bench):
    rail = Railway(bench, guarded(new=["aR|bR"]))
    rail.deaf = {"a", "b"}
    rail.box.set("new")
    rail.faulty = {min(rail.tick().keys() & {"a", "b"}, default="a")}
    rail.deaf = set()
    rail.settle()
    assert rail.box.phases() == {"new": "offered"}


@pytest.mark.case("R5.7", "R5.8", capability="graphs")
def test_a_hopeless_route_holds_up_nobody(bench):
    plan = guarded(first=["aN|xR", "zR"], new=["aR"], last=["aN|xR", "zR"], blocked=["aN|xR"])
    rail = Railway(bench, plan)
    rail.faulty, rail.occupied = {"x", "z"}, {"blocked-2"}
    rail.box.set("first", "blocked", "new", "last")
    rail.settle()
    assert rail.box.phases()["new"] == "offered"


@pytest.mark.case("R5.7", "R5.1", capability="graphs")
def test_rivals_do_not_pull_a_point_to_and_fro(bench):
    plan = guarded(live=["aN|bR", "cN|dR", "bN|dN"], one=["aR|xR"], two=["cR|xR"])
    rail = Railway(bench, plan)
    rail.offer("live")
    rail.faulty = {"x"}
    rail.box.set("one", "two")
    rail.settle()
    assert sorted(rail.box.phases().values()) == ["offered", "offered", "waiting"]


@pytest.mark.case("R5.9", "R5.2", "F6", capability="graphs")
def test_a_swing_ahead_of_a_running_train(bench):
    rail = under_a_clear_signal(bench, ["aN|bR"], "aR")
    rail.run("live-1", "live-1")
    rail.box.set("new")
    rail.settle()
    assert rail.box.phases() == {"live": "running", "new": "offered"}


@pytest.mark.case("R5.9", "R3.10", capability="graphs")
def test_a_run_down_keeps_its_cover(bench):
    rail = under_a_clear_signal(bench, ["aN bN|aR bR"], "aR")
    rail.box.do("cancel", route="live")
    rail.box.set("new")
    rail.run(*["live-0"] * 4)
    assert thrown(rail) == set()
    bench.clock.advance(minutes=10)
    rail.tick()
    rail.settle()
    assert rail.box.phases() == {"new": "offered"}


@pytest.mark.case("R5.2", capability="unreliable-peers")
def test_an_uncovered_train_elsewhere_stops_nothing(bench):
    rail = Railway(bench, guarded(live=["aN|bR"], new=["aR"], bare=["zN"]))
    rail.offer("live", "bare")
    rail.run("bare-1", "bare-1")
    rail.at["z"], rail.faulty = None, {"z"}
    assert outcome(rail) == "offered"


@pytest.mark.case("R5.12", capability="graphs")
def test_one_point_serves_two_guards(bench):
    rail = under_a_clear_signal(bench, ["bN|cR"], "aR|cR", "cR|dR", "bR", "eR|eR fR")
    assert (outcome(rail), thrown(rail)) == ("offered", set("bce"))


@pytest.mark.case("R5.13", "R5.11", "R5.12", capability="crash-safety")
def test_no_second_thoughts_after_a_restart(bench):
    live = ["aN|bR", "bN|cR", "dN|eR", "eN|fR"]
    rail = under_a_clear_signal(bench, live, "aR|dR", "dR|aR")
    rail.box.set("new")
    for _ in range(2):
        rail.tick()
        rail.box.reboot()
    rail.settle()
    assert thrown(rail) in (set("abc"), set("def"))


def tangle(dice, points):
    """Guards that hold with all points normal, and guards that mostly do not."""

    def option(positions):
        return " ".join(p + dice.choice(positions) for p in dice.sample(points, dice.choice([1, 1, 1, 2])))

    live = [f"{option('N')}|{option('RRRN')}" for _ in range(dice.randint(3, 6))]
    return live, [f"{option('R')}|{option('RRRRN')}" for _ in range(dice.randint(1, 3))]


def tangles(bench, seed, count):
    dice, routes = random.Random(seed), {}
    while len(routes) < 2 * count:
        n = len(routes) // 2
        live, new = tangle(dice, [f"{letter}{n}" for letter in "abcdef"])
        if compatible(guarded(live=live, new=new), ["live", "new"]):
            routes |= {f"live{n}": live, f"new{n}": new}
    rail = Railway(bench, guarded(**routes))
    rail.offer(*(f"live{n}" for n in range(count)))
    return rail, dice


def sparing_swings(rail, count, settle):
    for n in range(count):
        live, wanted = needs(rail.plan, f"live{n}"), needs(rail.plan, f"new{n}")
        start = dict.fromkeys(named(live + wanted), "N")
        rail.box.set(f"new{n}")
        settle(start)
        if has_swing(wanted, live, start, start):
            assert rail.at[f"s-new{n}"] == f"new{n}", (live, wanted)
            moved = set()
            for point in start:
                lies = ["N", *(order["to"] for order in rail.told(point))]
                changes = len(list(itertools.groupby(lies))) - 1
                assert changes <= 1, f"{point} went {lies}"
                moved |= {point} if changes else set()
            assert not any(has_swing(wanted, live, start, moved - {one}) for one in moved), (
                live,
                wanted,
                moved,
            )
        else:
            rail.box.do("cancel", route=f"new{n}")


@pytest.mark.case("R5.2", "R5.3", "R5.11", "R5.12", capability="graphs")
def test_seeded_swings_move_nothing_in_vain(bench):
    rail, _ = tangles(bench, 1, 20)
    sparing_swings(rail, 20, lambda points: rail.settle())


@pytest.mark.case("R5.13", "R5.9", capability="unreliable-peers")
def test_seeded_swings_with_slow_motors(bench):
    rail, dice = tangles(bench, 2, 10)

    def dawdle(points):
        for _ in range(4):
            rail.deaf = {point for point in points if dice.random() < 0.6}
            for point in sorted(rail.tick().keys() & rail.deaf):
                if rail.at[point] != rail.told(point)[-1]["to"] and dice.random() < 0.5:
                    rail.at[point] = None
        rail.deaf = set()
        rail.settle()

    sparing_swings(rail, 10, dawdle)


@pytest.mark.case("R5.1", "R5.2", "R5.4", "R5.5", "R5.6", "R5.7", capability="unreliable-peers")
def test_seeded_swings_among_faults(bench):
    rail, dice = tangles(bench, 3, 40)
    rail.box.set(*(f"new{n}" for n in range(40)))
    points = sorted(rail.plan["points"])
    rail.deaf = set(dice.sample(points, len(points) // 2))
    rail.tick()
    rail.at |= dict.fromkeys(dice.sample(points, 15))
    rail.faulty = set(dice.sample(points, 25))
    rail.occupied = {f"at-{point}" for point in dice.sample(points, 15)}
    rail.deaf = set()
    rail.settle()
    rail.settle()
    sure, phases = rail.sure(), rail.box.phases()
    movable = {point for point in points if point not in rail.faulty and f"at-{point}" not in rail.occupied}
    for n in range(40):
        for name, other in itertools.permutations((f"new{n}", f"live{n}")):
            live = needs(rail.plan, other) if phases[other] == "offered" else []
            if phases[name] == "waiting" and all(met(need, sure) for need in live):
                assert not has_swing(needs(rail.plan, name), live, sure, movable), name

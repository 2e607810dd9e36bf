# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
import itertools
import random

import pytest
from support import fuse, post
from yard import Yard, random_site, unit


def pair(bench, limit=32, **options):
    return Yard(bench, fuse("grid", limit), unit("a"), unit("b"), **options)


def with_a_deaf_sleeper(bench):
    """`idle` is held at 0 for two minutes, and will then take 10 again."""
    yard = Yard(bench, fuse("grid", 32), unit("idle", fallback=10, hold=120), unit("car", hold=600))
    yard.settle()
    return yard


@pytest.mark.case("R3.1", "R3.2", "R3.3", "F3", "F4", capability="domain")
def test_a_charger_with_nothing_set(bench):
    yard = Yard(bench, fuse("grid", 32), post("a"), post("b"))
    assert yard.step() == {}
    yard.plug(a=20)
    assert yard.step()["a"]["steps"][-1][0] == yard.now + 300
    for details in ({"fallback": 5}, {"fallback": 33}, {"hold": 119}, {"hold": 601}):
        assert yard.gateway.refusal("install", chargers=[post("x", **details)]) == "invalid"


@pytest.mark.case("R3.6", "R3.7", "R3.12", capability="unreliable-peers")
def test_a_high_command_that_was_never_answered_still_counts(bench):
    yard = pair(bench)
    yard.plug(a=32)
    high = yard.step()["a"]
    yard.unplug("a")
    yard.plug(b=32)
    low = yard.step()["a"]
    yard.ack(high)
    yard.step()
    yard.check_circuit()
    assert yard.giving()["b"] == 0
    yard.ack(low)
    yard.step()
    assert yard.giving()["b"] == 32


@pytest.mark.case("R3.5", "R3.6", capability="ordering")
def test_an_old_ack_after_a_newer_one_changes_nothing(bench):
    yard, sent = pair(bench), []
    for amps in (30, 10, 25, 8):
        yard.plug(a=amps)
        sent.append(yard.step()["a"])
    yard.ack(sent[1])
    yard.check_circuit()
    yard.ack(sent[3], sent[0])
    yard.ack(sent[2], sent[2])
    yard.check_circuit()
    assert yard.gateway.refusal("ack", acks=[{"charger": "a", "seq": sent[3]["seq"] + 1}]) == "unknown"


@pytest.mark.case("R3.7", "R3.12", capability="unreliable-peers")
def test_room_is_left_for_a_fallback_that_is_yet_to_come(bench):
    yard = with_a_deaf_sleeper(bench)
    yard.wait(70)
    yard.plug(car=32)
    yard.step()
    assert [yard.giving(ahead)["car"] for ahead in (49, 50)] == [32, 22]


@pytest.mark.case("R3.6", "R3.12", capability="unreliable-peers")
def test_a_renewal_counts_only_once_it_is_answered(bench):
    yard = with_a_deaf_sleeper(bench)
    yard.plug(car=32)
    yard.settle()
    yard.wait(100)
    renewal = yard.step()["idle"]
    assert yard.giving(20)["car"] == 22
    yard.ack(renewal)
    yard.step()
    assert yard.giving(59)["car"] == 32


@pytest.mark.case("R3.2", "R3.12", capability="leases")
def test_room_is_taken_from_the_second_that_a_deaf_chargers_command_ends(bench):
    yard = Yard(bench, fuse("grid", 32), unit("a", hold=120), unit("b"))
    yard.plug(a=32)
    yard.settle()
    yard.wait(59)
    yard.unplug("a")
    yard.plug(b=32)
    for _ in range(4):
        yard.step()
        yard.wait(1)
    yard.wait(57)
    assert yard.giving()["b"] == 32


@pytest.mark.case("R3.11", "R3.14", capability="leases")
def test_a_command_is_renewed_when_its_end_comes_into_the_next_minute(bench):
    yard = with_a_deaf_sleeper(bench)
    yard.wait(60)
    assert yard.step() == {}
    yard.wait(1)
    assert list(yard.step()) == ["idle"]


@pytest.mark.case("R3.12", "R3.14", capability="unreliable-peers")
def test_five_spare_amps_start_nobody(bench):
    yard = pair(bench, 37)
    yard.plug(a=32)
    yard.settle()
    yard.plug(b=32)
    assert list(yard.step()) == ["a"]
    assert yard.step() == {}


@pytest.mark.case("R3.12", capability="unreliable-peers")
def test_a_charger_may_go_back_up_within_its_own_ceiling(bench):
    yard = pair(bench)
    yard.plug(a=32)
    yard.step()
    yard.plug(a=6)
    yard.step()
    yard.plug(a=32)
    yard.step()
    assert yard.giving()["a"] == 32


@pytest.mark.case("R3.12", "R2.3", capability="unreliable-peers")
def test_an_ack_wakes_a_car_in_another_branch(bench):
    parts = unit("a", "x", phases=[1, 2]), unit("b", "y", phases=[2]), unit("c", "y", phases=[3])
    yard = Yard(bench, fuse("grid", 32), fuse("x", 32, "grid"), fuse("y", 32, "grid"), *parts)
    yard.plug(a=32)
    yard.settle()
    yard.plug(b=32, c=32)
    sent = yard.step()
    assert yard.giving() == {"a": 16, "b": 0, "c": 32}
    yard.ack(sent["a"])
    assert list(yard.step()) == ["b"]


@pytest.mark.case("R3.13", "R3.14", "R3.4", capability="unreliable-peers")
def test_repeats_keep_time_across_a_restart(bench):
    yard = pair(bench)
    yard.plug(a=16)
    yard.step()
    for span, expected in ((29, []), (1, ["a"]), (29, []), (1, ["a"])):
        yard.wait(span)
        assert list(yard.step()) == expected
        if span == 1:
            yard.gateway.power_cut()


@pytest.mark.case("R3.14", "R3.11", capability="unreliable-peers")
def test_a_share_that_moves_and_moves_back_costs_no_airtime(bench):
    yard = Yard(bench, fuse("grid", 32), unit("a"), unit("b"), unit("steady", fallback=6))
    yard.plug(a=32, steady=6)
    assert "steady" not in yard.step()
    yard.settle()
    yard.plug(b=32)
    yard.unplug("b")
    assert yard.step() == {}


@pytest.mark.case("R3.8", "R3.9", capability="domain")
def test_a_new_fallback_needs_room_at_every_instant(bench):
    yard = with_a_deaf_sleeper(bench)
    yard.plug(car=22)
    yard.settle()
    assert yard.gateway.refusal("install", chargers=[unit("new", fallback=23)]) == "overload"
    yard.wait(70)
    yard.step()
    assert yard.gateway.refusal("install", chargers=[unit("new", fallback=8)]) == "busy"
    yard.plug(car=14)
    yard.settle()
    yard.install(unit("new", fallback=8))
    yard.settle()


@pytest.mark.case("R3.6", "R3.7", "R3.11", "R3.12", "R3.13", "R3.14", capability="unreliable-peers")
def test_a_day_of_bad_radio(bench):
    dice = random.Random(31)
    yard = Yard(bench, *random_site(dice))
    for _ in range(130):
        yard.stir(dice)
        yard.step()


@pytest.mark.case("R3.7", "R3.12", "R3.14", capability="leases")
def test_fallbacks_that_use_the_whole_fuse(bench):
    dice = random.Random(32)
    yard = Yard(bench, fuse("grid", 24), *(unit(f"p{n}", fallback=6, hold=120 + 37 * n) for n in range(4)))
    for _ in range(110):
        yard.stir(dice)
        yard.step()


@pytest.mark.case("R3.10", "R3.4", "R1.5", capability="unreliable-peers")
def test_a_kill_at_each_write_of_a_step(bench):
    yard = pair(bench, tripwire=bench.tripwire())
    for point in itertools.count(1):
        first, second = ("a", "b") if point % 2 else ("b", "a")
        yard.plug(**{first: 32})
        yard.step()
        yard.plug(**{first: 20})
        killed = yard.step_killed_at(point)
        yard.unplug(first)
        yard.plug(**{second: 32})
        yard.step()
        yard.settle()
        yard.unplug(second)
        yard.settle()
        if not killed:
            break


@pytest.mark.case("R4.1", "R4.2", "R4.8", capability="domain")
def test_a_limit_goes_down_and_up(bench):
    parts = fuse("grid", 32), unit("a", fallback=8, phases=[2]), unit("b")
    yard = Yard(bench, *parts)
    yard.plug(b=32, a=32)
    assert yard.gateway.refusal("rate", id="grid", limit=[30, 7, 30]) == "overload"
    yard.rate("grid", [6, 8, 6])
    yard.gateway.install(*parts)
    assert yard.gateway.shares() == {"b": 6, "a": 0}
    yard.rate("grid", 41)
    assert yard.gateway.shares() == {"b": 21, "a": 20}


@pytest.mark.case("R4.4", capability="leases")
def test_safe_from_looks_past_a_lull(bench):
    yard = with_a_deaf_sleeper(bench)
    yard.plug(car=20)
    yard.settle()
    yard.wait(70)
    yard.ack(*(command for id, command in yard.step().items() if id == "car"))
    yard.rate("grid", 25)
    assert yard.safe_from("grid") > yard.now + 50
    yard.check_circuit()


@pytest.mark.case("R4.5", "R4.6", capability="unreliable-peers")
def test_an_overlap_to_come_is_mended_though_no_share_moved(bench):
    yard = with_a_deaf_sleeper(bench)
    yard.plug(car=20)
    yard.settle()
    yard.rate("grid", 25)
    yard.settle()
    yard.check_circuit()


@pytest.mark.case("R4.5", "R4.7", "R3.12", capability="unreliable-peers")
def test_overlaps_at_two_levels_are_mended_without_a_blackout(bench):
    idle = [unit(f"i{n}", "c" if n else "grid", 6, 120 + 50 * n) for n in range(3)]
    cars = unit("x", "c", hold=600), unit("y", "c", hold=400, phases=[1]), unit("z", hold=500)
    yard = Yard(bench, fuse("grid", 80), fuse("c", 50, "grid"), *idle, *cars)
    yard.plug(x=7, y=7, z=10)
    yard.settle()
    yard.rate("c", 14)
    yard.rate("grid", 24)
    yard.settle()


@pytest.mark.case("R4.3", "R3.12", capability="unreliable-peers")
def test_an_overloaded_phase_does_not_hold_up_the_others(bench):
    yard = Yard(bench, fuse("grid", 32), unit("a", phases=[1]), unit("b", phases=[2]), unit("c", phases=[1]))
    yard.plug(a=32)
    yard.settle()
    yard.rate("grid", [16, 32, 32])
    yard.install(unit("d", fallback=6, phases=[3]), unit("e"))
    assert yard.gateway.refusal("install", chargers=[unit("f", fallback=6, phases=[1])]) == "busy"
    yard.plug(b=32, c=32)
    yard.step()
    assert (yard.giving()["b"], yard.giving()["c"]) == (32, 0)


@pytest.mark.case("R4.3", "R3.11", capability="leases")
def test_a_renewal_does_not_prolong_an_overload(bench):
    yard = Yard(bench, fuse("grid", 40), unit("deaf", hold=600), unit("b", hold=120))
    yard.plug(deaf=30, b=10)
    yard.settle()
    yard.rate("grid", 30)
    for _ in range(14):
        yard.ack(*(command for id, command in yard.step().items() if id == "b"))
        yard.check_circuit()
        yard.wait(45)


@pytest.mark.case("R4.3", "R4.4", "R4.5", "R4.6", "R4.7", capability="unreliable-peers")
def test_a_day_of_bad_radio_and_changing_limits(bench):
    dice = random.Random(41)
    yard = Yard(bench, *random_site(dice, 2, 6))
    yard.plug(**dict.fromkeys(yard.posts, 10))
    for turn in range(90):
        yard.stir(dice)
        if turn % 5 == 0:
            yard.derate(dice)
            yard.check_circuit(dice.choice(list(yard.limits)))
        yard.settle() if turn % 15 == 0 else yard.step()

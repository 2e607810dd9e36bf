# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
import random

import pytest
from railway import Railway, killed_in, write_points
from support import YARD

from testkit import background, race


def leave_a_throw_on_the_bus(rail):
    """p1 lies normal, and an order to reverse it is alive."""
    rail.deaf = {"p1"}
    rail.box.set("in-bay")
    assert rail.tick()["p1"] == "R"
    rail.box.do("cancel", route="in-bay")


@pytest.mark.case("R2.1", "R2.7", "R2.15", "R2.16", "R2.17", capability="domain")
def test_only_ticks_call_the_field(bench):
    rail = Railway(bench)
    rail.box.set("in-bay", "cross")
    assert rail.box.phases() and rail.calls == []
    assert rail.tick().items() >= {"p1": "R", "p2": "R"}.items()
    assert rail.tick().items() >= {"s1": "in-bay", "s3": "cross"}.items()
    assert rail.tick() == {}
    assert rail.calls.count("read") == 3


@pytest.mark.case("R2.2", capability="unreliable-peers")
def test_a_torn_reading_is_no_reading(bench):
    rail = Railway(bench)
    rail.box.set("away")
    for reply in (None, b'{"occupied": [], "devi'):
        rail.meddle["read"] = lambda _, reply=reply: reply
        assert rail.box.word("tick") == "no_field"
    assert (rail.bus, rail.box.phases()) == ([], {"away": "waiting"})


@pytest.mark.case("R2.3", "R2.10", "R2.11", capability="unreliable-peers")
def test_an_unanswered_send_may_have_worked(bench):
    rail = Railway(bench)
    rail.box.set("in-main")
    rail.deaf, rail.meddle["send"] = {"s1"}, lambda _: None
    rail.tick()
    rail.box.do("cancel", route="in-main")
    rail.tick()
    rail.box.do("cancel", route="in-main")
    assert rail.box.attempt("shunt") == "conflict"
    rail.deaf = set()
    rail.settle()
    assert rail.box.phases() == {}


@pytest.mark.case("R2.4", "R2.7", "R1.13", capability="contention")
def test_a_cancel_while_the_field_is_slow(bench):
    rail = Railway(bench)
    rail.box.set("in-main")
    gate = rail.stall("read")
    tick = background(rail.box.ticks)
    gate.wait()
    rail.box.do("cancel", route="in-main")
    assert rail.box.phases() == {}
    gate.open()
    tick.result()
    assert "in-main" not in [order["to"] for order in rail.bus]


@pytest.mark.case("R2.4", "R2.10", capability="contention")
def test_a_cancel_while_the_signal_is_being_sent(bench):
    rail = Railway(bench)
    rail.box.set("in-main")
    gate = rail.stall("send")
    tick = background(rail.box.ticks)
    gate.wait()
    rail.box.do("cancel", route="in-main")
    gate.open()
    tick.result()
    assert rail.box.phases() == {"in-main": "cancelling"}


@pytest.mark.case("R2.5", "R2.15", "R2.17", capability="contention")
def test_ticks_that_overlap(bench):
    rail = Railway(bench)
    rail.box.set("in-bay")
    race(*[rail.box.ticks] * 6)
    assert [order["to"] for order in rail.told("s1")].count("in-bay") == 1
    assert rail.box.phases() == {"in-bay": "offered"}


@pytest.mark.case("R2.6", "R2.16", capability="unreliable-peers")
def test_marks_from_an_earlier_life(bench):
    rail = Railway(bench)
    rail.mark |= {"p1": 9000, "s1": 77}
    rail.offer("in-bay")
    assert rail.at["s1"] == "in-bay"


@pytest.mark.case("R2.7", "R2.16", "R2.6", capability="unreliable-peers")
def test_a_point_that_lies_right_may_yet_move(bench):
    rail = Railway(bench)
    leave_a_throw_on_the_bus(rail)
    rail.box.set("in-main")
    assert [rail.tick().get("p1") for _ in range(2)] == ["N", "N"]
    assert rail.box.phases() == {"in-main": "waiting"}


@pytest.mark.case("R2.15", capability="unreliable-peers")
def test_any_countermand_will_do(bench):
    rail = Railway(bench)
    leave_a_throw_on_the_bus(rail)
    rail.box.set("in-main")
    rail.run("", "", "")
    rail.deliver(next(order for order in rail.told("p1") if order["to"] == "N"))
    assert rail.tick()["s1"] == "in-main"


@pytest.mark.case("R2.15", "R2.18", capability="unreliable-peers")
def test_a_deaf_point_that_is_sure(bench):
    rail = Railway(bench)
    rail.deaf = {"p1"}
    rail.box.set("in-bay")
    rail.run("", "")
    rail.at["p1"] = "R"
    rail.box.reboot()
    assert rail.tick()["s1"] == "in-bay"


@pytest.mark.case("R2.7", "R2.16", capability="unreliable-peers")
def test_an_obeyed_order_can_act_again(bench):
    rail = Railway(bench)
    rail.box.set("in-bay")
    rail.tick()
    rail.box.do("cancel", route="in-bay")
    rail.at["p1"] = "N"
    rail.box.set("in-main")
    assert rail.tick().get("s1") != "in-main"
    rail.settle()
    rail.echo()
    assert rail.at["s1"] == "in-main"


@pytest.mark.case("R2.8", "R2.11", capability="unreliable-peers")
def test_a_signal_that_fell_is_not_sure(bench):
    rail = Railway(bench)
    rail.offer("in-main")
    rail.at["s1"] = "stop"
    rail.box.do("cancel", route="in-main")
    assert rail.tick()["s1"] == "stop"
    assert rail.box.phases() == {"in-main": "cancelling"}


@pytest.mark.case("R2.8", "R2.9", "R2.12", "R2.16", capability="unreliable-peers")
def test_lost_detection_and_recovery(bench):
    rail = Railway(bench)
    rail.offer("in-main")
    rail.at["p2"], rail.deaf = None, {"p2"}
    rail.run("", "")
    assert (rail.at["s1"], rail.box.phases()) == ("stop", {"in-main": "waiting"})
    rail.deaf = set()
    rail.settle()
    assert rail.at["s1"] == "in-main"


@pytest.mark.case("R2.13", "R2.14", capability="unreliable-peers")
def test_a_throw_is_called_off_under_a_wagon(bench):
    rail = Railway(bench)
    leave_a_throw_on_the_bus(rail)
    rail.deaf = set()
    rail.run("throat")
    rail.echo()


@pytest.mark.case("R2.16", "R2.13", "F3", capability="domain")
def test_nothing_moves_for_an_obstructed_route(bench):
    rail = Railway(bench)
    rail.box.set("in-bay")
    rail.run("bay", "throat", "bay")
    assert rail.told("p1") == []
    rail.run("", "")
    assert rail.at["s1"] == "in-bay"


@pytest.mark.case("R2.18", "R2.6", capability="crash-safety")
def test_a_throw_under_every_kill(bench):
    rail, wire = Railway(bench), bench.tripwire()
    rail.exact = False
    rail.box.reboot(wire)
    for number in write_points():
        rail.box.set("in-bay")
        rail.deaf = {"p1"}
        killed = killed_in(rail.box, wire, number, "tick")
        rail.box.do("cancel", route="in-bay")
        rail.box.set("in-main")
        rail.tick()
        rail.deaf = set()
        rail.settle()
        rail.echo()
        assert rail.at["s1"] == "in-main"
        rail.box.do("cancel", route="in-main")
        rail.settle()
        if not killed:
            break


@pytest.mark.case("R2.18", "R2.10", capability="crash-safety")
def test_killed_while_the_gateway_holds_a_proceed(bench):
    rail = Railway(bench)
    rail.box.set("in-main")
    rail.deaf, gate = {"s1"}, rail.stall("send")
    background(rail.box.ticks)
    gate.wait()
    rail.box.reboot()
    gate.open()
    rail.box.do("cancel", route="in-main")
    rail.run("", "")
    assert rail.box.attempt("shunt") == "conflict"


def rough_day(rail, dice, turns, tick):
    for _ in range(turns):
        name, device = dice.choice(sorted(YARD["routes"])), dice.choice(sorted(rail.at))
        if dice.random() < 0.3:
            rail.box.ask("cancel", route=name)
        else:
            rail.box.attempt(name)
        rail.deaf = {other for other in rail.at if dice.random() < 0.35}
        if rail.bus and dice.random() < 0.5:
            rail.deliver(dice.choice(rail.bus[-12:]))
        if dice.random() < 0.2:
            rail.at[device] = dice.choice(["N", "R", None]) if device in YARD["points"] else "stop"
        sections = ["approach", "siding", "throat", "neck", "main", "bay", "spur", "depot", "far"]
        rail.occupied = {one for one in sections if dice.random() < (0.5 if one in sections[:2] else 0.1)}
        rail.bench.clock.advance(seconds=dice.choice([1, 45]))
        tick()


@pytest.mark.case(
    "R2.6",
    "R2.7",
    "R2.8",
    "R2.9",
    "R2.12",
    "R2.13",
    "R2.14",
    "R2.15",
    "R3.5",
    "R3.6",
    "R3.11",
    "F4",
    capability="unreliable-peers",
)
def test_a_seeded_day_on_a_bad_bus(bench):
    rail = Railway(bench)
    rough_day(rail, random.Random(11), 150, rail.tick)


@pytest.mark.case("R2.18", "R2.7", "R2.8", "R3.7", capability="crash-safety")
def test_a_seeded_day_with_kills(bench):
    rail, wire = Railway(bench), bench.tripwire()
    rail.exact = False
    rail.box.reboot(wire)
    numbers = iter([*range(1, 5)] * 2)

    def tick():
        killed_in(rail.box, wire, next(numbers), "tick")
        rail.tick()

    rough_day(rail, random.Random(5), 8, tick)

# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
import contextlib
import random

import pytest
from aftermath import Aftermath
from railway import killed_in, write_points
from support import YARD, Box, branch, guarded, track
from test_split import JUNCTION, Halls

THROUGH = {
    "points": {"x": "b", "y": "c"},
    "routes": {
        "long": track("s1", "a b c d", "wait", x="N", y="N"),
        "over-b": track("s2", "b b-end", x="R"),
        "over-c": track("s3", "c c-end", y="R"),
        "aside": track("s1", "loop", "wait"),
        "away": track("s4", "far"),
    },
}
LONG_WAYS = {
    "points": {"j": "c1"},
    "routes": {
        "w1": track("sw1", "w-in c1 w-end", "w-wait", j="N"),
        "local": track("swl", "w-yard"),
        "e1": track("se1", "e-in c1 e-end", "e-wait", j="R"),
    },
}


def lose(bench, plan, *names, then=()):
    """The backup is from before those routes were offered, and the trains stood as in `then`."""
    rail = Aftermath(bench, plan)
    copy = rail.blank()
    rail.offer(*names)
    rail.run(*then)
    rail.restore(copy)
    return rail


def comes_to_offer(rail, *names, box=None):
    for _ in range(50):
        rail.tick(box)
        if all(rail.latest[name]["phase"] == "offered" for name in names):
            return
    raise AssertionError(f"{names} are held back: {rail.latest}")


def comes_to(halls, phases):
    for _ in range(45):
        halls.rounds(1)
        if phases.items() <= halls.phases().items():
            return
    raise AssertionError(f"{halls.phases()} does not become {phases}")


def flap(rail, names, times):
    """Set and cancel routes, so that their points are told one thing and another."""
    for name in names * times:
        rail.box.set(name)
        rail.ticks(2)
        rail.box.do("cancel", route=name)
        rail.ticks(2)


@pytest.mark.case("R11.1", "R11.2", "R11.6", capability="domain")
def test_what_a_restored_box_holds(bench):
    plan = branch(g="121")
    rail = Aftermath(bench, plan)
    rail.box.do("close", road="g1b")
    rail.box.set("glow-to-g0a")
    copy = rail.backup()
    rail.box.do("open", road="g1b")
    rail.offer("ghigh-to-g2a")
    calls = len(rail.calls)
    rail.restore(copy)
    spare = Box(bench, COPY="spare")
    state = spare.do("state")
    assert (state["routes"], state["trains"], state["closed"]) == ({}, {"g0a": "up"}, ["g1b"])
    assert len(rail.calls) == calls
    assert spare.do("blame", routes=["g1a-to-g2a"])["blame"] is None
    spare.set("g0a-to-g1a", "g1a-to-g2a")


@pytest.mark.case("R11.4", "R11.9", capability="unreliable-peers")
def test_forgotten_orders_are_outnumbered_whatever_the_mark(bench):
    rail = Aftermath(bench)
    rail.mark["p1"] = 3 * 10**18
    copy = rail.blank()
    rail.deaf = {"p1"}
    flap(rail, ["in-bay", "in-main"], 4)
    rail.restore(copy)
    rail.box.set("in-main")
    rail.ticks()
    rail.deaf = set()
    comes_to_offer(rail, "in-main")
    rail.echo()


@pytest.mark.case("R11.3", "R11.4", capability="unreliable-peers")
def test_backups_of_restored_boxes_and_older_ones_again(bench):
    rail = Aftermath(bench)
    copies = [rail.blank()]
    rail.deaf = {"p1"}
    for index, name in zip((0, 1, 0, 2), ["in-bay", "in-main"] * 2, strict=True):
        rail.restore(copies[index])
        rail.box.set(name)
        rail.ticks(6)
        if len(copies) < 3:
            copies.append(rail.backup())
    rail.deaf = set()
    comes_to_offer(rail, "in-main")
    rail.echo()


@pytest.mark.case("R11.4", "R11.9", capability="unreliable-peers")
def test_a_forgotten_order_and_a_wagon_on_the_point(bench):
    rail = Aftermath(bench)
    copy = rail.blank()
    rail.deaf = {"p1"}
    flap(rail, ["in-bay"], 1)
    rail.restore(copy)
    rail.occupied, rail.deaf = {"throat"}, {"s1", "p1"}
    rail.ticks(2)
    rail.deaf = set()
    rail.ticks(2)
    rail.echo()


@pytest.mark.case("R11.4", "R11.5", "R11.10", capability="unreliable-peers")
def test_a_signal_at_stop_that_may_yet_clear(bench):
    rail = Aftermath(bench, THROUGH)
    copy = rail.blank()
    rail.deaf = {"s1"}
    rail.box.set("long")
    rail.ticks(2)
    rail.restore(copy)
    rail.box.set("over-c", "away")
    comes_to_offer(rail, "away")
    rail.ticks(3)
    rail.deaf = set()
    comes_to_offer(rail, "away", "over-c")
    rail.echo()


@pytest.mark.case("R11.4", "R11.5", "R11.8", "R11.10", capability="leases")
def test_a_lost_route_runs_down_through_a_takeover(bench):
    rail = lose(bench, THROUGH, "long", then=["wait"])
    rail.box.set("over-b", "aside")
    rail.deaf = {"s1"}
    rail.ticks(2)
    bench.clock.advance(seconds=100)
    rail.deaf = set()
    rail.ticks()
    bench.clock.advance(seconds=60)
    spare = Box(bench, COPY="spare")
    rail.ticks(box=spare)
    spare.reboot()
    bench.clock.advance(seconds=30)
    comes_to_offer(rail, "over-b", "aside", box=spare)


@pytest.mark.case("R11.4", "R11.5", "R11.10", capability="contention")
def test_a_lost_train_is_protected_ahead_and_not_behind(bench):
    rail = lose(bench, THROUGH, "long", then=["a"])
    rail.box.set("over-b", "over-c")
    rail.ticks()
    rail.occupied = {"c"}
    comes_to_offer(rail, "over-b")
    rail.occupied = {"d"}
    comes_to_offer(rail, "over-b", "over-c")


@pytest.mark.case("R11.4", "R11.5", capability="contention")
def test_a_driver_takes_the_signal_after_the_restore(bench):
    rail = lose(bench, THROUGH, "long", then=["wait"])
    rail.box.set("over-c", "aside")
    rail.ticks(4)
    bench.clock.advance(seconds=80)
    rail.run("wait a", "a")
    bench.clock.advance(seconds=600)
    rail.ticks()
    rail.run("b c", "d")
    comes_to_offer(rail, "over-c", "aside")


@pytest.mark.case("R11.4", "R11.10", capability="graphs")
def test_a_train_in_the_throat_may_be_going_either_way(bench):
    plan = {
        "points": YARD["points"],
        "routes": YARD["routes"] | {"to-bay": track("s5", "bay"), "to-main": track("s6", "main")},
    }
    rail = lose(bench, plan, "in-main", then=["throat"])
    rail.at["p1"] = "R"
    rail.box.set("to-main", "to-bay")
    rail.ticks()
    rail.run("neck")
    comes_to_offer(rail, "to-bay")


@pytest.mark.case("R11.4", "R11.10", capability="graphs")
def test_the_flank_of_a_lost_train(bench):
    rail = lose(bench, guarded(lost=["aN|bR"], new=["aR"]), "lost", then=["lost-1"])
    rail.box.set("new")
    rail.ticks()
    rail.faulty = {"b"}
    rail.ticks(3)
    rail.faulty, rail.occupied = set(), {"lost-2"}
    comes_to_offer(rail, "new")


@pytest.mark.case("R11.4", "R11.9", "R11.10", capability="unreliable-peers")
def test_a_point_pushed_over_ahead_of_a_lost_train(bench):
    rail = lose(bench, THROUGH, "long", then=["a"])
    rail.at["y"] = "R"
    rail.box.set("away")
    comes_to_offer(rail, "away")
    rail.ticks(3)
    assert "R" not in [order["to"] for order in rail.told("y")]


@pytest.mark.case("R11.9", "R11.10", capability="unreliable-peers")
def test_round_a_dead_point_and_an_undetected_one(bench):
    rail = lose(bench, guarded(old=["zN"], one=["aN|bR"], two=["cN"]), "old")
    rail.faulty, rail.at["c"] = {"a"}, None
    rail.box.set("one", "two")
    comes_to_offer(rail, "one", "two")


@pytest.mark.case("R11.10", "R11.9", capability="domain")
def test_suspicion_does_not_come_back(bench):
    rail = lose(bench, THROUGH, "long", then=["d"])
    rail.ticks(6)
    rail.box.reboot()
    rail.occupied, rail.deaf = {"wait", "a", "d"}, {"s1"}
    rail.box.set("over-b", "over-c")
    comes_to_offer(rail, "over-b", "over-c")
    rail.settle()


@pytest.mark.case("R11.3", "R11.4", capability="crash-safety")
def test_a_backup_that_was_made_halfway_through_a_recovery(bench):
    rail = lose(bench, THROUGH, "long", then=["a", "c"])
    rail.ticks(5)
    copy = rail.backup()
    rail.run("d", "")
    rail.box.set("long")
    comes_to_offer(rail, "long")
    rail.run("a")
    rail.restore(copy)
    rail.box.set("over-b")
    rail.ticks()


@pytest.mark.case("R11.1", "R11.8", capability="crash-safety")
def test_the_restore_under_every_kill(bench):
    rail, wire = Aftermath(bench, THROUGH), bench.tripwire()
    rail.box.set("over-b")
    copy = rail.backup()
    rail.box.do("cancel", route="over-b")
    rail.offer("long")
    rail.run("a")
    for number in write_points():
        rail.put_back(copy, rail.box)
        wire.kill_at(number, "after")
        killed = bench.run("restore", tripwire=wire).killed
        if killed:
            bench.clock.advance(seconds=1)
            assert bench.run("restore").code == 0
        rail.box.reboot()
        rail.box.set("over-c", "away")
        comes_to_offer(rail, "away")
        rail.ticks(2)
        assert "over-b" not in rail.latest
        if not killed:
            break


@pytest.mark.case("R11.7", capability="crash-safety")
def test_a_backup_with_a_reply_on_its_way_to_the_panel(bench):
    rail, wire = Aftermath(bench, panel=True), bench.tripwire()
    rail.occupied = {"far"}
    rail.box.reboot(wire)
    for number in write_points():
        rail.box.do("cancel", route="away")
        rail.panel("pull", "away")
        killed = killed_in(rail.box, wire, number, "tick", "after")
        copy = rail.backup()
        rail.box.ticks()
        assert rail.panel("look") == ["PULL AWAY: OK"]
        rail.panel("pull", "ghost")
        rail.restore(copy)
        rail.box.reboot(wire)
        rail.box.ticks()
        assert rail.panel("look") == ["PULL GHOST: NO UNKNOWN"]
        if not killed:
            break


@pytest.mark.case("R11.8", "R11.11", capability="contention")
def test_a_split_while_lost_trains_may_be_about(bench):
    rail = lose(bench, LONG_WAYS, "e1", then=["e-in"])
    rail.box.set("w1")
    rail.ticks(3)
    halls = Halls(rail, ["se1"])
    halls.rounds(12)
    rail.occupied = {"c1"}
    halls.rounds(2)
    rail.occupied = {"e-end"}
    comes_to(halls, {"w1": "offered"})


@pytest.mark.case("R11.8", "R11.4", capability="unreliable-peers")
def test_a_split_before_the_first_reading(bench):
    rail = Aftermath(bench, LONG_WAYS)
    copy = rail.blank()
    rail.deaf = {"j"}
    flap(rail, ["w1", "e1"], 3)
    rail.restore(copy)
    rail.box.set("e1")
    halls = Halls(rail, ["se1"])
    rail.at["j"] = "R"
    halls.rounds(8)
    halls.east.do("cancel", route="e1")
    halls.west.set("w1")
    rail.at["j"] = "N"
    halls.rounds(8)
    rail.deaf = set()
    comes_to(halls, {"w1": "offered"})
    rail.echo()


def two_boxes(bench, plan=LONG_WAYS, signals=("se1",)):
    rail = Aftermath(bench, plan)
    rail.box.process.kill()
    halls = Halls(rail, signals)
    return rail, halls


def serve(halls, box, name):
    box.set(name)
    comes_to(halls, {name: "offered"})


@pytest.mark.case("R11.4", "R11.11", "R11.12", capability="contention")
def test_the_backup_has_a_section_that_was_given_away(bench):
    rail, halls = two_boxes(bench)
    serve(halls, halls.west, "w1")
    copy = rail.backup(halls.west)
    halls.end(halls.west, "w1")
    serve(halls, halls.east, "e1")
    rail.restore(copy, halls.west)
    halls.cut()
    halls.west.set("w1", "local")
    comes_to(halls, {"w1": "asking", "local": "offered", "e1": "offered"})
    halls.weather = None
    for _ in range(6):
        halls.rounds(1)
        assert rail.at["se1"] == "e1"
    halls.end(halls.east, "e1")
    comes_to(halls, {"w1": "offered", "local": "offered"})


@pytest.mark.case("R11.4", "R11.5", "R11.11", capability="contention")
def test_the_other_box_waits_for_a_lost_train(bench):
    rail, halls = two_boxes(bench)
    copy = rail.backup(halls.east)
    serve(halls, halls.east, "e1")
    rail.run("e-in", box=halls.east)
    halls.west.set("w1")
    rail.restore(copy, halls.east)
    halls.rounds(10)
    rail.occupied = {"e-end"}
    comes_to(halls, {"w1": "offered"})


@pytest.mark.case("R11.4", "R11.11", capability="unreliable-peers")
def test_orders_that_neither_box_remembers(bench):
    rail, halls = two_boxes(bench)
    copy = rail.backup(halls.east)
    rail.deaf = {"j"}
    halls.east.set("e1")
    for _ in range(13):
        halls.tick(halls.west)
        if "R" in [halls.rail.tick(halls.east).get("j")]:
            break
    rail.restore(copy, halls.east)
    halls.cut()
    halls.rounds(5)
    halls.weather = None
    halls.west.set("w1")
    halls.rounds(12)
    rail.deaf = set()
    comes_to(halls, {"w1": "offered"})
    rail.echo()


@pytest.mark.case("R11.12", capability="unreliable-peers")
def test_one_boxs_doubts_are_not_the_others(bench):
    rail, halls = two_boxes(bench)
    copy = rail.backup(halls.west)
    serve(halls, halls.east, "e1")
    halls.rounds(11)
    rail.deaf = {"sw1", "j"}
    rail.restore(copy, halls.west)
    halls.rounds(6)
    assert rail.at["se1"] == "e1"
    halls.end(halls.east, "e1")
    halls.rounds(3)
    halls.cut()
    halls.east.set("e1")
    halls.tick(halls.east)
    assert halls.phases()["e1"] != "asking"


@pytest.mark.case("R11.4", "R11.11", capability="unreliable-peers")
def test_letters_to_and_from_a_forgotten_past(bench):
    rail, halls = two_boxes(bench)
    copy = rail.backup(halls.east)
    for box, name in [(halls.east, "e1"), (halls.west, "w1")] * 2:
        serve(halls, box, name)
        halls.end(box, name)
    serve(halls, halls.west, "w1")
    old = {side: list(dict.fromkeys(letters)) for side, letters in halls.sent.items()}
    rail.restore(copy, halls.east)
    halls.east.set("e1")
    for side, box in (("west", halls.east), ("east", halls.west)):
        for letter in old[side][:12]:
            halls.weather = lambda side, reply, letter=letter: {"mail": [letter]}
            halls.tick(box)
    halls.weather = None
    halls.rounds(8)
    halls.end(halls.west, "w1")
    comes_to(halls, {"e1": "offered"})


@pytest.mark.case("R11.3", "R11.4", "R11.11", capability="unreliable-peers")
def test_a_handover_that_arrives_after_its_sender_was_restored(bench):
    rail, halls = two_boxes(bench)
    serve(halls, halls.west, "w1")
    halls.end(halls.west, "w1")
    copy = rail.backup(halls.west)
    halls.east.set("e1")
    halls.weather = lambda side, reply: None if side == "east" else reply
    halls.rounds(4)
    late = list(halls.sent["west"])
    rail.restore(copy, halls.west)
    halls.east.do("cancel", route="e1")
    halls.weather = None
    serve(halls, halls.west, "w1")
    halls.east.set("e1")
    halls.weather = lambda side, reply: {"mail": late} if side == "east" else None
    halls.rounds(3)
    halls.weather = None
    halls.rounds(4)
    assert halls.phases() == {"w1": "offered", "e1": "asking"}


@pytest.mark.case("R11.3", "R11.5", "R11.11", capability="contention")
def test_both_disks_die(bench):
    rail, halls = two_boxes(bench)
    copies = [(rail.backup(box), box) for box in (halls.west, halls.east)]
    for driver, name, side, waiter, wanted in (
        (halls.east, "e1", "e", halls.west, "w1"),
        (halls.west, "w1", "w", halls.east, "e1"),
    ):
        if name not in driver.phases():
            serve(halls, driver, name)
        rail.run(f"{side}-in", box=driver)
        for copy, box in copies:
            rail.restore(copy, box)
        waiter.set(wanted)
        halls.rounds(10)
        rail.run("c1", f"{side}-end", box=driver)
        rail.occupied = set()
        comes_to(halls, {wanted: "offered"})


@pytest.mark.case("R11.3", "R11.4", "R11.5", "R11.11", capability="unreliable-peers")
def test_a_seeded_day_of_dying_disks(bench):
    rail, halls = two_boxes(bench, JUNCTION, ("se1", "se2", "se21"))
    dice, boxes = random.Random(11), (halls.west, halls.east)
    copies = {box: [rail.backup(box)] for box in boxes}

    def storm(side, reply):
        letters = halls.sent["east" if side == "west" else "west"]
        return dice.choice([None, {"mail": dice.sample(letters, min(len(letters), 3))}, reply, reply, reply])

    halls.weather = storm
    for _ in range(4):
        for name in dice.choices(sorted(JUNCTION["routes"]), k=9):
            box = halls.east if name.startswith("e") else halls.west
            if box.attempt(name) == "already":
                box.do("cancel", route=name)
            rail.deaf = {device for device in sorted(rail.at) if dice.random() < 0.25}
            halls.rounds(1)
            rail.deliver(dice.choice(rail.bus or [{"device": "j", "to": "N", "number": 0}]))
        box = dice.choice(boxes)
        copies[box].append(rail.backup(box))
        box = dice.choice(boxes)
        rail.restore(dice.choice(copies[box]), box)
    halls.weather, rail.deaf = None, set()
    halls.east.attempt("e21")
    for _ in range(60):
        halls.rounds(1)
        with contextlib.suppress(AssertionError):
            halls.assert_nobody_waits_in_vain()
            assert "waiting" not in halls.phases().values()
            return
    raise AssertionError(f"the boxes stay at {halls.phases()}")

# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
import random

import pytest
from railway import Railway, killed_in, stopped_in, write_points
from support import YARD, Box, Relay, branch, guarded, track

from testkit import background

JUNCTION = {
    "points": {"j": "c1"},
    "routes": {
        "w1": track("sw1", "c1 w-end", j="N"),
        "w2": track("sw2", "w-in c2"),
        "w12": track("sw12", "c1 c2 w-out", j="N"),
        "local": track("swl", "w-yard"),
        "e1": track("se1", "c1 e-end", j="R"),
        "e2": track("se2", "c2 e-in"),
        "e21": track("se21", "c2 c1 e-out", j="R"),
    },
}
EAST = ("se1", "se2", "se21")


def split(bench, signals, suffix="", tripwire=None):
    return bench.run(
        "split", bench.files / f"west{suffix}", bench.files / f"east{suffix}", *signals, tripwire=tripwire
    )


def half(bench, side, suffix="", **env):
    return Box(bench, side, DATA_DIR=str(bench.files / f"{side}{suffix}"), **env)


class Halls(Relay):
    def __init__(self, rail, signals=EAST):
        super().__init__(rail.bench)
        self.rail, self.weather = rail, None
        assert split(rail.bench, signals).code == 0
        panel = rail.bench.env.pop("PANEL_DIR", None)
        self.west = half(rail.bench, "west", **({"PANEL_DIR": panel} if panel else {}))
        self.east = half(rail.bench, "east")
        self.west.foreign = signals
        self.east.foreign = {route["signal"] for route in rail.plan["routes"].values()} - set(signals)

    def answer(self, call):
        reply = super().answer(call)
        return self.weather(call["box"], reply) if self.weather else reply

    def cut(self):
        self.weather = lambda side, reply: None

    def cleared(self, box):
        routes = box.do("state")["routes"].values()
        return {section for route in routes if route["phase"] != "asking" for section in route["sections"]}

    def tick(self, box):
        self.rail.tick(box)
        routes = self.rail.latest.values()
        mine = {section for route in routes if route["phase"] != "asking" for section in route["sections"]}
        assert not mine or not mine & self.cleared(self.east if box is self.west else self.west)

    def rounds(self, count=10):
        for box in (self.west, self.east) * count:
            self.tick(box)

    def phases(self):
        return self.west.phases() | self.east.phases()

    def end(self, box, name):
        box.do("cancel", route=name)
        self.tick(box)
        self.tick(box)

    def assert_nobody_waits_in_vain(self):
        for box, other in ((self.west, self.east), (self.east, self.west)):
            for name, route in box.do("state")["routes"].items():
                assert route["phase"] != "asking" or self.cleared(other) & set(route["sections"]), name


def junction(bench):
    return Halls(Railway(bench, JUNCTION))


@pytest.mark.case("R9.2", "R9.3", capability="domain")
def test_a_tangled_split_is_refused(bench):
    plan = guarded(one=["aN"], two=["aN|bN"], three=["cN"])
    line = branch(g="11")
    plan |= {
        "lines": line["lines"],
        "routes": {**plan["routes"], **line["routes"], "over": track("so", "at-c", c="N")},
    }
    box = Railway(bench, plan).box
    box.set("one")
    results = [split(bench, signals) for signals in ([], ["one"], ["s-one"], ["so"], ["s-glow-g0a"])]
    words = [(result.code, result.stdout.strip()) for result in results]
    assert words == [(1, "unknown")] * 2 + [(1, "entangled")] * 3
    assert list(box.phases()) == ["one"]


@pytest.mark.case("R9.1", "R9.4", "R9.5", "R9.10", "F10", capability="domain")
def test_each_box_gets_its_own(bench):
    plan = branch(g="12")
    signals = [route["signal"] for route in plan["routes"].values()]
    plan["lines"]["spare"] = [["x0"], ["x1"]]
    plan["routes"]["away"] = YARD["routes"]["away"]
    rail = Railway(bench, plan)
    rail.box.do("put", trains={"g0a": "up", "x0": "down"})
    rail.box.do("close", road="g1b")
    halls = Halls(rail, signals)
    assert rail.calls == []
    west, east = halls.west.do("state"), halls.east.do("state")
    assert (west["trains"], west["closed"]) == ({"x0": "down"}, [])
    assert (east["trains"], east["closed"]) == ({"g0a": "up"}, ["g1b"])
    assert halls.east.attempt("away") == halls.west.word("lift", road="g0a") == "elsewhere"
    assert rail.box.word("tick") == Box(bench, COPY="spare").word("state") == "moved"


@pytest.mark.case("R9.6", capability="domain")
def test_a_half_needs_its_own_folder(bench):
    Railway(bench, JUNCTION).box.set("w1")
    assert half(bench, "west").process.wait().code == 1
    assert split(bench, EAST).code == 0
    assert Box(bench, "east", DATA_DIR=str(bench.files / "west")).process.wait().code == 1


@pytest.mark.case("R9.7", "R9.14", "R9.17", capability="unreliable-peers")
def test_a_cut_over_under_a_moving_train(bench):
    rail = Railway(bench, JUNCTION)
    rail.offer("e21")
    rail.run("c2", "c1")
    halls = Halls(rail)
    halls.west.set("w1", "w2")
    halls.rounds(12)
    assert halls.phases() == {"e21": "running", "w1": "asking", "w2": "offered"}
    rail.occupied = {"e-out"}
    halls.rounds(14)
    assert halls.phases() == {"w1": "offered", "w2": "offered"}


@pytest.mark.case("R9.7", "R9.15", "F4", capability="unreliable-peers")
def test_a_cut_over_keeps_old_orders_and_run_downs(bench):
    rail = Railway(bench)
    rail.deaf = {"p1"}
    rail.box.set("in-bay", "cross")
    rail.run("", "")
    rail.box.do("cancel", route="in-bay")
    rail.box.do("cancel", route="cross")
    rail.run("siding", "siding")
    bench.clock.advance(seconds=60)
    halls = Halls(rail, ["s3", "s2"])
    halls.west.set("in-main")
    halls.rounds(1)
    bench.clock.advance(seconds=30)
    halls.rounds(12)
    assert halls.phases() == {"in-main": "waiting"}


@pytest.mark.case("R9.8", "R9.6", capability="crash-safety")
def test_the_split_under_every_kill(bench):
    Railway(bench, JUNCTION)
    wire = bench.tripwire()
    for number in write_points():
        bench.env["DATA_DIR"] = str(bench.files / f"old{number}")
        old = Box(bench)
        old.set("w1")
        wire.kill_at(number, "after")
        if not split(bench, EAST, number, wire).killed:
            break
        expected = {}
        if old.attempt("e2") == "ok":
            expected = {"e2": "waiting"}
            assert half(bench, "west", number).process.wait().code == 1
        assert split(bench, EAST, number).code == 0
        assert (old.word("state"), half(bench, "east", number).phases()) == ("moved", expected)
    assert half(bench, "west", number).phases() == {"w1": "waiting"}


@pytest.mark.case("R9.9", capability="crash-safety")
def test_a_second_split_changes_nothing(bench):
    halls = junction(bench)
    halls.west.set("local")
    assert split(bench, EAST).code == 0
    for other in (split(bench, ["se1"]), split(bench, EAST, "-again")):
        assert (other.code, other.stdout.strip()) == (1, "moved")
    halls.west.reboot()
    assert halls.phases() == {"local": "waiting"}


@pytest.mark.case("R9.5", "R9.11", capability="leases")
def test_a_split_past_a_stopped_owner(bench):
    rail, wire = Railway(bench, JUNCTION), bench.tripwire()
    rail.occupied = {"w-yard"}
    for number in write_points():
        rail.keys = bench.files / f"keys{number}"
        bench.env |= {"DATA_DIR": str(bench.files / f"old{number}"), "PANEL_DIR": str(rail.keys)}
        old = Box(bench, tripwire=wire)
        old.phases()
        rail.panel("pull", "local")
        with stopped_in(old, wire, number, "tick", "before") as call:
            assert split(bench, EAST, number).code == 0
            west = half(bench, "west", number)
            west.ticks()
            assert rail.panel("look") == ["PULL LOCAL: OK"]
            rail.panel("pull", "e1")
        west.ticks()
        assert (rail.panel("look"), list(west.phases())) == (["PULL E1: NO ELSEWHERE"], ["local"])
        if not call.stopped:
            break


@pytest.mark.case("R9.12", "R9.13", "R9.14", capability="unreliable-peers")
def test_local_traffic_needs_no_link(bench):
    halls = junction(bench)
    halls.peer.close()
    halls.west.set("local", "w1")
    halls.east.set("e1")
    for _ in range(3):
        halls.rounds(1)
        bench.clock.advance(days=30)
    assert halls.phases()["local"] == "offered"
    box, name = (halls.east, "e1") if halls.phases()["e1"] == "asking" else (halls.west, "w1")
    box.do("cancel", route=name)
    assert name not in halls.phases()


@pytest.mark.case("R9.17", "R9.14", capability="contention")
def test_each_has_half_of_what_both_want(bench):
    halls = junction(bench)
    halls.west.set("w1")
    halls.east.set("e2")
    halls.rounds()
    halls.cut()
    halls.end(halls.west, "w1")
    halls.end(halls.east, "e2")
    halls.west.set("w12")
    halls.east.set("e21")
    halls.rounds(2)
    halls.weather = None
    halls.rounds(12)
    assert sorted(halls.phases().values()) == ["asking", "offered"]


@pytest.mark.case("R9.17", capability="contention")
def test_a_blocked_route_hoards_nothing(bench):
    halls = junction(bench)
    halls.west.set("w2")
    halls.rounds()
    halls.east.set("e21")
    halls.rounds()
    halls.west.set("w1")
    halls.rounds(12)
    assert halls.phases() == {"w2": "offered", "w1": "offered", "e21": "asking"}


@pytest.mark.case("R9.18", capability="contention")
def test_a_busy_box_cannot_keep_the_junction(bench):
    halls = junction(bench)
    for holder, mine, asker, theirs in (
        (halls.west, "w1", halls.east, "e1"),
        (halls.east, "e1", halls.west, "w1"),
    ):
        if mine not in halls.phases():
            holder.set(mine)
            halls.rounds()
            for _ in range(20):
                asker.set(theirs)
                asker.do("cancel", route=theirs)
            asker.set(theirs)
        halls.rounds()
        halls.end(holder, mine)
        holder.set(mine)
        halls.tick(holder)
        halls.rounds(12)
        assert halls.phases() == {mine: "asking", theirs: "offered"}


@pytest.mark.case("R9.19", capability="unreliable-peers")
def test_what_a_box_has_it_keeps_with_the_link_down(bench):
    halls = junction(bench)
    halls.east.set("e1")
    halls.rounds(20)
    halls.end(halls.east, "e1")
    halls.rounds(3)
    halls.cut()
    halls.east.reboot()
    halls.east.set("e1")
    halls.tick(halls.east)
    assert halls.phases()["e1"] != "asking"


@pytest.mark.case("R9.14", "R9.17", capability="unreliable-peers")
def test_old_letters_come_again(bench):
    halls = junction(bench)
    for box, name in ((halls.east, "e21"), (halls.west, "w12")):
        box.set(name)
        halls.rounds()
        halls.end(box, name)
    halls.west.set("w12")
    halls.tick(halls.west)
    halls.east.set("e21")
    for letter in list(dict.fromkeys(halls.sent["west"])):
        halls.weather = lambda side, reply, letter=letter: {"mail": [letter]}
        halls.tick(halls.east)
    halls.weather = None
    halls.rounds()
    halls.assert_nobody_waits_in_vain()


@pytest.mark.case("R9.17", "R9.13", capability="unreliable-peers")
def test_a_handover_to_a_route_that_is_gone(bench):
    halls = junction(bench)
    for asker, gone, other, name in (
        (halls.east, "e1", halls.west, "w1"),
        (halls.west, "w2", halls.east, "e2"),
    ):
        asker.set(gone)
        halls.weather = lambda side, reply, deaf=asker.words[0]: None if side == deaf else reply
        halls.rounds(3)
        halls.end(asker, gone)
        halls.weather = None
        other.set(name)
        halls.rounds(12)
        assert halls.phases()[name] == "offered"


@pytest.mark.case("R9.15", capability="unreliable-peers")
def test_the_other_boxs_order_is_still_on_the_bus(bench):
    halls = junction(bench)
    halls.rail.deaf = {"j"}
    halls.east.set("e1")
    halls.rounds(11)
    halls.east.do("cancel", route="e1")
    halls.west.set("w1")
    halls.rounds(11)
    assert halls.phases() == {"w1": "waiting"}
    halls.rail.deliver(halls.rail.told("j")[-1])
    assert halls.rail.tick(halls.west)["sw1"] == "w1"
    halls.rail.echo()


@pytest.mark.case("R9.15", "R2.15", capability="unreliable-peers")
def test_a_deaf_common_point_that_is_sure(bench):
    halls = junction(bench)
    halls.rail.deaf, halls.rail.at["j"] = {"j"}, "R"
    halls.east.set("e1")
    halls.rounds(11)
    assert halls.phases() == {"e1": "offered"}


@pytest.mark.case("R9.16", capability="contention")
def test_a_reading_from_before_the_handover(bench):
    rail = Railway(bench, JUNCTION)
    rail.offer("w2")
    halls = Halls(rail)
    halls.east.set("e2")
    halls.rounds()
    gate = rail.stall("read")
    tick = background(halls.east.ticks)
    gate.wait()
    rail.run("w-in", "c2", "c2", "c2", "c2", box=halls.west)
    gate.open()
    tick.result()
    assert "e2" not in [order["to"] for order in rail.bus]


@pytest.mark.case("R9.14", "R9.17", capability="crash-safety")
def test_a_handover_under_every_kill(bench):
    halls, wire = junction(bench), bench.tripwire()
    halls.rail.occupied = {"w-end", "e-end"}
    halls.west.reboot(wire)
    for number in write_points():
        halls.west.set("w1")
        halls.rounds(4)
        halls.west.do("cancel", route="w1")
        halls.east.set("e1")
        halls.tick(halls.east)
        killed = killed_in(halls.west, wire, number, "tick", "after")
        halls.west.set("w1")
        halls.rounds(10)
        assert sorted(halls.phases().values()) == ["asking", "waiting"]
        halls.west.do("cancel", route="w1")
        halls.east.do("cancel", route="e1")
        if not killed:
            break


@pytest.mark.case("R9.14", "R9.10", "R8.11", capability="leases")
def test_a_letter_sent_on_waking(bench):
    halls, wire = junction(bench), bench.tripwire()
    halls.rail.occupied = {"w-end", "e-end"}
    sleeper, spare = halls.west, half(bench, "west", COPY="spare")
    spare.foreign = EAST
    sleeper.reboot(wire)
    for number in write_points():
        sleeper.set("w1")
        halls.rounds(4)
        sleeper.do("cancel", route="w1")
        halls.east.set("e1")
        halls.tick(halls.east)
        with stopped_in(sleeper, wire, number, "tick", "before") as call:
            bench.clock.advance(minutes=10)
            halls.west = spare
            spare.set("w1")
            halls.tick(spare)
        halls.rounds()
        assert sorted(halls.phases().values()) == ["asking", "waiting"]
        spare.do("cancel", route="w1")
        halls.east.do("cancel", route="e1")
        bench.clock.advance(minutes=10)
        halls.west = sleeper
        if not call.stopped:
            break


@pytest.mark.case("R9.14", "R9.15", "R9.17", capability="unreliable-peers")
def test_a_seeded_day_on_a_bad_link(bench):
    halls, dice = junction(bench), random.Random(9)

    def storm(side, reply):
        letters = halls.sent["east" if side == "west" else "west"]
        old = dice.sample(letters, min(len(letters), 2))
        return dice.choice([None, {"mail": old}, {"mail": reply["mail"][::-1] + old}, reply])

    for _ in range(3):
        halls.weather = storm
        for name in dice.choices(sorted(JUNCTION["routes"]), k=30):
            box = halls.east if name.startswith("e") else halls.west
            if box.attempt(name) == "already":
                box.do("cancel", route=name)
            halls.rail.deaf = {device for device in halls.rail.at if dice.random() < 0.3}
            halls.tick(dice.choice([halls.west, halls.east]))
        halls.weather, halls.rail.deaf = None, set()
        halls.rounds(13)
        halls.assert_nobody_waits_in_vain()

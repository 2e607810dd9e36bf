# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
import signal

import pytest
from railway import Railway, stopped_in, write_points
from support import Box

from testkit import background, race


def with_spare(bench, panel=False):
    rail = Railway(bench, panel=panel)
    return rail, rail.box, Box(bench, COPY="spare")


def wired_pair(bench, panel=False):
    rail, box, spare = with_spare(bench, panel)
    wire = bench.tripwire()
    box.reboot(wire)
    return rail, box, spare, wire


def lapse(bench):
    bench.clock.advance(minutes=10)


@pytest.mark.case("R8.1", "R8.2", "R8.3", "R8.4", "F9", capability="leases")
def test_the_lease_to_the_second(bench):
    rail, box, spare = with_spare(bench)
    spare.set("away")
    bench.clock.advance(seconds=15)
    assert spare.attempt("away") == "already"
    bench.clock.advance(seconds=19)
    assert spare.word("sing") == "invalid"
    assert (box.word("tick"), box.attempt("shunt"), rail.calls) == ("not_owner", "not_owner", [])
    bench.clock.advance(seconds=1)
    assert (box.phases(), spare.word("state")) == ({"away": "waiting"}, "not_owner")


@pytest.mark.case("R8.5", capability="contention")
def test_one_heir_among_many(bench):
    _, box, spare = with_spare(bench)
    copies = [box, spare, Box(bench, COPY="third"), Box(bench, COPY="fourth")]
    for _ in range(8):
        assert sorted(race(*(lambda copy=copy: copy.word("state") for copy in copies))) == [
            "not_owner"
        ] * 3 + ["ok"]
        lapse(bench)


@pytest.mark.case("R8.6", "R8.1", capability="leases")
def test_a_restart_keeps_the_lease(bench):
    _, box, spare = with_spare(bench)
    box.set("away")
    box.reboot()
    assert spare.word("state") == "not_owner"
    assert list(box.phases()) == ["away"]


@pytest.mark.case("R8.4", "R8.7", capability="leases")
def test_an_earlier_owner_forgets_what_it_knew(bench):
    rail, box, spare = with_spare(bench)
    box.set("away")
    lapse(bench)
    rail.deaf = {"p1", "p2"}
    spare.set("in-bay")
    rail.tick(spare)
    spare.do("cancel", route="in-bay")
    lapse(bench)
    box.set("in-main")
    assert rail.tick().get("s1") != "in-main"
    rail.deliver(rail.told("p1")[-1])
    assert rail.tick()["s1"] == "in-main"


@pytest.mark.case("R8.7", "R8.8", capability="leases")
def test_a_takeover_from_a_frozen_process(bench):
    rail, box, spare = with_spare(bench)
    rail.offer("in-main")
    rail.run("throat", "throat neck")
    box.process.signal(signal.SIGSTOP)
    lapse(bench)
    rail.run("", box=spare)
    box.process.signal(signal.SIGCONT)
    assert (box.word("tick"), spare.sections("in-main")) == ("not_owner", ["neck", "main"])


@pytest.mark.case("R8.8", "R8.10", "R8.11", capability="leases")
def test_stopped_at_every_write_of_a_set(bench):
    _, box, spare, wire = wired_pair(bench)
    for number in write_points():
        box.phases()
        with stopped_in(box, wire, number, "set", routes=["shunt"]) as call:
            lapse(bench)
            spare.set("away")
            inherited = spare.phases()
        assert "shunt" in inherited if call.result()["ok"] else call.result()["error"] == "not_owner"
        spare.reboot()
        assert spare.phases() == inherited
        for name in inherited:
            spare.do("cancel", route=name)
        lapse(bench)
        if not call.stopped:
            break


@pytest.mark.case("R8.9", "R8.11", capability="leases")
def test_stopped_at_every_write_of_a_takeover(bench):
    _, box, spare, wire = wired_pair(bench)
    for number in write_points():
        spare.set("away")
        lapse(bench)
        with stopped_in(box, wire, number, "state") as call:
            lapse(bench)
            spare.do("cancel", route="away")
            spare.set("shunt")
        assert spare.phases() == {"shunt": "waiting"}
        lapse(bench)
        assert box.phases() == {"shunt": "waiting"}
        box.do("cancel", route="shunt")
        lapse(bench)
        if not call.stopped:
            break


@pytest.mark.case("R8.11", "R8.10", "R8.3", capability="leases")
def test_a_sleeper_wakes_many_takeovers_later(bench):
    _, box, spare, wire = wired_pair(bench)
    third = Box(bench, COPY="third")
    for number in write_points():
        with stopped_in(box, wire, number, "set", routes=["shunt"]) as call:
            for owner in (spare, third) * 3:
                lapse(bench)
                owner.set("away")
                owner.do("cancel", route="away")
            inherited = third.phases()
        assert "shunt" in inherited or not call.result()["ok"]
        assert (spare.word("state"), third.phases()) == ("not_owner", inherited)
        lapse(bench)
        assert spare.phases() == inherited
        spare.ask("cancel", route="shunt")
        lapse(bench)
        if not call.stopped:
            break


@pytest.mark.case("R8.12", capability="leases")
def test_a_throw_sent_on_waking(bench):
    rail, box, spare, wire = wired_pair(bench)
    rail.exact = False
    for number in write_points():
        box.set("in-bay")
        with stopped_in(box, wire, number, "tick") as call:
            lapse(bench)
            spare.do("cancel", route="in-bay")
            spare.set("in-main")
            rail.settle(spare)
        assert (rail.at["p1"], rail.at["s1"]) == ("N", "in-main")
        rail.echo()
        spare.do("cancel", route="in-main")
        rail.settle(spare)
        lapse(bench)
        if not call.stopped:
            break


@pytest.mark.case("R8.12", "R8.8", capability="leases")
def test_a_proceed_sent_on_waking(bench):
    rail, box, spare, wire = wired_pair(bench)
    rail.exact = False
    for number in write_points():
        box.set("away")
        with stopped_in(box, wire, number, "tick") as call:
            lapse(bench)
            spare.do("cancel", route="away")
            rail.settle(spare)
            assert spare.phases() == {}
        rail.echo()
        assert rail.at["s4"] == "stop"
        lapse(bench)
        if not call.stopped:
            break


@pytest.mark.case("R8.13", capability="leases")
def test_a_reading_from_an_earlier_reign(bench):
    rail, box, spare = with_spare(bench)
    box.set("away")
    gate = rail.stall("read")
    tick = background(lambda: box.ask("tick"))
    gate.wait()
    lapse(bench)
    rail.run("far", box=spare)
    lapse(bench)
    box.phases()
    gate.open()
    tick.result()
    assert "away" not in [order["to"] for order in rail.bus]


@pytest.mark.case("R8.14", "R7.8", capability="leases")
def test_a_reply_left_on_waking(bench):
    rail, box, spare, wire = wired_pair(bench, panel=True)
    rail.occupied = {"far"}
    for number in write_points():
        box.phases()
        rail.panel("pull", "away")
        with stopped_in(box, wire, number, "tick") as call:
            lapse(bench)
            spare.ticks()
            assert rail.panel("look") == ["PULL AWAY: OK"]
            rail.panel("pull", "away")
        spare.ticks()
        assert rail.panel("look") == ["PULL AWAY: NO ALREADY"]
        spare.do("cancel", route="away")
        lapse(bench)
        if not call.stopped:
            break


@pytest.mark.case("R8.14", "R7.9", capability="leases")
def test_a_sleeper_tidies_nothing_of_its_heir(bench):
    rail, box, spare, wire = wired_pair(bench, panel=True)
    rail.occupied, other = {"far"}, bench.tripwire()
    spare.reboot(other)
    for number in write_points():
        box.phases()
        rail.panel("pull", "away")
        sleeper = stopped_in(box, wire, 1, "tick")
        sleeper.__enter__()
        lapse(bench)
        spare.phases()
        with stopped_in(spare, other, number, "tick") as call:
            sleeper.__exit__(None, None, None)
        spare.ticks()
        assert rail.panel("look") == ["PULL AWAY: OK"]
        spare.do("cancel", route="away")
        lapse(bench)
        if not call.stopped:
            break


@pytest.mark.case("R8.15", capability="leases")
def test_the_folder_does_not_grow(bench):
    _, box, spare = with_spare(bench)

    def size_after(takeovers):
        for owner in (box, spare) * (takeovers // 2):
            owner.set("in-bay")
            owner.ticks(2)
            owner.do("cancel", route="in-bay")
            owner.ticks(2)
            lapse(bench)
        return sum(path.lstat().st_size for path in bench.data.rglob("*") if not path.name.endswith("-wal"))

    few = size_after(4)
    assert size_after(60) <= 2 * few + 65536

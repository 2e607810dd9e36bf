# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
import itertools
import random

import pytest
from support import fuse
from yard import OLDBOX, Yard, sealed, unit

from testkit import background, eventually


def settings(bench, *lines, folder="bay1"):
    return bench.write(f"data/{folder}/BUDGET.CFG", "".join(f"{line}\r\n" for line in lines))


def shared(bench, tenths=0, ramp=100, others=None, **options):
    settings(bench, sealed(f"LIMIT={tenths}"), sealed(f"RAMP={ramp}"), "END")
    yard = Yard(bench, fuse("grid", 32), unit("bay", box="bay1"), *(others or [unit("a")]), **options)
    return yard, yard.bays["bay"]


def hand_over(yard):
    yard.unplug("bay")
    yard.plug(a=32)


@pytest.mark.case("R8.1", "R8.3", "R8.4", capability="domain")
def test_what_the_last_owners_left(bench):
    yard = Yard(bench, fuse("grid", 200), fuse("thin", 20, "grid"))
    files = {
        17: ["# north bay", sealed("LIMIT=90"), f" {sealed('LIMIT=161').lower()} ", "LIMIT=60*zz", "end"],
        8: [sealed("LIMIT=80"), "END", sealed("LIMIT=300"), "END"],
        32: [sealed("LIMIT=100")],
    }
    total = 0
    for amps, lines in files.items():
        settings(bench, *lines, folder=f"f{amps}")
        if amps == 32:
            assert yard.gateway.refusal("install", chargers=[unit("x", "thin", box="f32")]) == "busy"
            assert yard.gateway.refusal("install", chargers=[unit("x", box="f32", amps=33)]) == "invalid"
        yard.install(unit(f"b{amps}", box=f"f{amps}"))
        total += amps
        assert yard.gateway.read("circuit", "ceiling", id="grid") == ([total] * 3,)
    assert yard.gateway.refusal("install", chargers=[unit("x", box="absent")]) == "unknown"
    yard.plug(b17=32, b8=6, b32=16)
    yard.step()


@pytest.mark.case("R8.2", "R8.5", "R8.7", capability="domain")
def test_only_the_limit_is_changed(bench):
    path = settings(bench, "# ask Piet first", sealed("RAMP=45"), sealed("LIMIT=165"), "SITE=Harbour", "END")
    yard = Yard(bench, fuse("grid", 32), unit("bay", box="bay1"))
    others = {name: (path.parent / name).read_bytes() for name in ("RUN.LOG", "LEVEL")}
    yard.plug(bay=17)
    assert OLDBOX["settings"](path.parent) == (165, 45)
    assert yard.step() == {}
    assert OLDBOX["settings"](path.parent) == (170, 45)
    assert {"# ask Piet first", "SITE=Harbour"} <= {line.strip() for line in path.read_text().splitlines()}
    assert others == {name: (path.parent / name).read_bytes() for name in others}


@pytest.mark.case("R8.6", "R8.10", capability="unreliable-peers")
def test_room_is_used_as_the_box_ramps_down(bench):
    yard, bay = shared(bench, 320, 75)
    hand_over(yard)
    given = []
    for _ in range(6):
        yard.ack(*yard.step().values())
        given.append(yard.giving()["a"])
        bay.tick()
    assert given == [0, 7, 15, 22, 30, 32]


@pytest.mark.case("R8.4", "R8.6", capability="unreliable-peers")
def test_a_stalled_box_may_have_read_a_budget_that_is_gone(bench):
    yard, bay = shared(bench)
    bay.tick(2)
    yard.plug(bay=32)
    yard.step()
    bay.run_to("read")
    hand_over(yard)
    for _ in range(3):
        yard.step()
        yard.wait(4000)
    yard.gateway.power_cut()
    yard.step()
    yard.settle()


@pytest.mark.case("R8.6", "R8.10", capability="unreliable-peers")
def test_half_a_log_line_and_a_turned_page(bench):
    yard, bay = shared(bench, 320, 20)
    hand_over(yard)
    for _ in range(70):
        yard.ack(*yard.step().values())
        bay.move()
    assert yard.giving()["a"] == 32


@pytest.mark.case("R8.10", "R8.8", capability="unreliable-peers")
def test_the_last_tick_is_on_the_page_before(bench):
    yard, bay = shared(bench, 320)
    hand_over(yard)
    yard.step()
    bay.run_to("turned")
    yard.step()
    assert yard.giving()["a"] == 32


@pytest.mark.case("R8.9", "R8.4", capability="leases")
def test_a_box_is_not_given_room_that_a_fallback_will_want(bench):
    yard, bay = shared(bench, others=[unit("a", fallback=10, hold=600)])
    yard.plug(bay=32)
    yard.settle()
    assert bay.budget == 220


@pytest.mark.case("R8.11", "R4.4", capability="unreliable-peers")
def test_a_lower_limit_turns_down_a_box_whose_share_stands(bench):
    yard, bay = shared(bench, 200, others=[unit("a", fallback=10)])
    yard.plug(bay=20)
    yard.settle()
    yard.rate("grid", 24)
    assert yard.gateway.do("circuit", id="grid")["safe_from"] is None
    yard.settle()
    assert (bay.budget, yard.gateway.do("circuit", id="grid")["safe_from"]) == (140, yard.now)


@pytest.mark.case("R8.6", capability="unreliable-peers")
def test_the_box_moves_at_each_write_of_a_step(bench):
    wire = bench.tripwire()
    yard, bay = shared(bench, ramp=320, tripwire=wire)
    yard.blind = True
    for point in itertools.count(1):
        bay.run_to("read")
        yard.plug(bay=32)
        yard.step()
        hand_over(yard)
        gate = wire.hold_at(point)
        stepping = background(yard.gateway.step)
        eventually(lambda gate=gate, stepping=stepping: gate.reached or stepping.done)
        bay.run_to("read")
        gate.open()
        commands = stepping.result()
        wire.disarm()
        yard.receive(list(commands.values()))
        yard.step()
        yard.check_fuses()
        yard.unplug("a")
        yard.settle()
        if not gate.reached:
            break


@pytest.mark.case("R8.6", "R8.5", "R8.10", capability="unreliable-peers")
def test_a_kill_at_each_write_while_turning_a_box_down(bench):
    yard, bay = shared(bench, 160, 320, tripwire=bench.tripwire())
    for point in itertools.count(1):
        yard.plug(bay=16, a=16)
        yard.settle()
        yard.plug(bay=6, a=32)
        killed = yard.step_killed_at(point)
        yard.check_fuses()
        bay.tick()
        bay.run_to("read")
        yard.step()
        yard.check_fuses()
        assert bay.budget == 60
        bay.tick(2)
        yard.wait(30)
        yard.step()
        assert yard.giving()["a"] == 26
        if not killed:
            break


@pytest.mark.case("R8.6", "R8.4", capability="unreliable-peers")
def test_a_kill_at_each_write_while_turning_a_box_up(bench):
    yard, bay = shared(bench, ramp=320, tripwire=bench.tripwire())
    for point in itertools.count(1):
        yard.plug(bay=32)
        killed = yard.step_killed_at(point)
        bay.run_to("read")
        hand_over(yard)
        yard.step()
        yard.step()
        yard.check_fuses()
        yard.unplug("a")
        yard.settle()
        if not killed:
            break


@pytest.mark.case("R8.6", "R8.8", "R8.9", "R8.10", "R8.11", "R3.12", capability="unreliable-peers")
def test_a_day_with_two_boxes(bench):
    dice = random.Random(81)
    for folder in ("bay1", "bay2"):
        settings(bench, sealed("LIMIT=80"), "END", folder=folder)
    boxes = unit("x", "c", box="bay1"), unit("y", box="bay2", phases=[1, 2])
    yard = Yard(bench, fuse("grid", 50), fuse("c", 30, "grid"), *boxes, unit("a", "c", 6, 120), unit("b"))
    for turn in range(1, 101):
        yard.stir(dice)
        if turn % 12 == 0:
            yard.derate(dice)
        yard.settle() if turn % 36 == 0 else yard.step()

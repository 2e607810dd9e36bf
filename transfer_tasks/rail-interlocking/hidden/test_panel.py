# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
import fcntl

import pytest
from railway import Railway, killed_in, write_points


@pytest.mark.case("R7.1", "R7.2", "R7.3", "R7.4", capability="domain")
def test_keys_work_the_frame(bench):
    rail = Railway(bench, panel=True)
    rail.box.ticks()
    for keys in (["pull", "in-main", "away"], ["pull", "cross"], ["back", "ghost"]):
        rail.panel(*keys)
    rail.box.ticks()
    said = ["PULL IN-MAIN,AWAY: OK", "PULL CROSS: NO CONFLICT", "BACK GHOST: NO UNKNOWN"]
    assert (rail.panel("look"), rail.at["s1"]) == (said, "in-main")


@pytest.mark.case("R7.2", "F8", capability="unreliable-peers")
def test_keys_with_the_field_down(bench):
    rail = Railway(bench, panel=True)
    rail.gateway.close()
    rail.panel("pull", "away")
    assert rail.box.word("tick") == "no_field"
    assert (rail.panel("look"), rail.box.phases()) == (["PULL AWAY: OK"], {"away": "waiting"})


@pytest.mark.case("R7.5", capability="domain")
def test_presses_go_by_turn_and_not_by_slot(bench):
    rail = Railway(bench, panel=True)
    for _ in range(8):
        rail.panel("pull", "away")
    rail.box.ticks()
    rail.panel("pull", "shunt")
    rail.panel("look")
    rail.panel("pull", "in-bay")
    rail.box.ticks()
    assert rail.panel("look") == ["PULL SHUNT: OK", "PULL IN-BAY: NO CONFLICT"]


@pytest.mark.case("R7.6", "R7.11", capability="domain")
def test_half_a_press(bench):
    rail = Railway(bench, panel=True)
    rail.panel("pull", "away")
    torn = bench.write("keys/K02.REQ", "2 PULL SHUNT")
    with open(rail.keys / "PANEL.LCK") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        rail.box.ticks()
    assert (list(rail.box.phases()), torn.read_text()) == (["away"], "2 PULL SHUNT")
    torn.write_bytes(b"2 PULL SHUNT,CROSS\r\n")
    rail.box.ticks()
    assert rail.panel("look") == ["PULL AWAY: OK", "PULL SHUNT,CROSS: OK"]


@pytest.mark.case("R7.7", "R7.8", capability="domain")
def test_an_uncollected_reply_and_the_same_keys_again(bench):
    rail = Railway(bench, panel=True)
    rail.panel("pull", "shunt")
    rail.box.ticks()
    rail.box.do("cancel", route="shunt")
    rail.box.reboot()
    rail.box.ticks()
    assert (rail.box.phases(), rail.panel("look")) == ({}, ["PULL SHUNT: OK"])
    rail.panel("pull", "shunt")
    rail.box.ticks()
    assert list(rail.box.phases()) == ["shunt"]


@pytest.mark.case("R7.10", "R7.11", capability="crash-safety")
def test_the_panel_died_while_looking(bench):
    rail = Railway(bench, panel=True)
    rail.panel("pull", "away")
    rail.box.ticks()
    (rail.keys / "K01.REQ").unlink()
    rail.panel("pull", "away")
    rail.box.ticks()
    assert (rail.keys / "K01.ANS").read_bytes() == b"OK\r\n"
    assert rail.panel("look") == ["PULL AWAY: NO ALREADY"]


def obstructed(bench):
    """A route that is set stays waiting, so that it can be cancelled at once."""
    rail, wire = Railway(bench, panel=True), bench.tripwire()
    rail.occupied = {"far", "throat"}
    rail.box.reboot(wire)
    rail.box.phases()
    return rail, wire


@pytest.mark.case("R7.9", "R7.7", "R7.8", capability="crash-safety")
def test_the_slot_is_reused_while_the_box_is_dead(bench):
    rail, wire = obstructed(bench)
    for number in write_points():
        rail.panel("pull", "away")
        killed = killed_in(rail.box, wire, number, "tick")
        said = rail.panel("look")
        rail.panel("pull", "away")
        rail.box.ticks()
        assert said + rail.panel("look") == ["PULL AWAY: OK", "PULL AWAY: NO ALREADY"]
        rail.box.do("cancel", route="away")
        if not killed:
            break


@pytest.mark.case("R7.9", "R7.5", "R7.12", capability="crash-safety")
def test_killed_again_while_recovering(bench):
    rail, wire = obstructed(bench)
    for number in write_points():
        rail.panel("pull", "shunt")
        rail.panel("back", "shunt")
        killed = killed_in(rail.box, wire, number, "tick", "after")
        said = rail.panel("look")
        rail.box.phases()
        killed_in(rail.box, wire, 1 + number % 3, "tick")
        said += rail.panel("look")
        rail.box.ticks()
        assert sorted(said + rail.panel("look")) == ["BACK SHUNT: OK", "PULL SHUNT: OK"]
        assert rail.box.phases() == {}
        if not killed:
            break
    assert len([path for path in rail.keys.rglob("*") if path.is_file() and path.name != "PANEL.LCK"]) <= 5

# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
import json

import pytest
from railway import Railway, killed_in, write_points
from support import Box, track

from testkit import race


@pytest.mark.case("R1.1", "R1.2", "R1.3", capability="domain")
def test_bad_lines_leave_the_connection_usable(bench):
    bad = ["set", "[]", "{}", '{"op": "sing"}', '{"op": "cancel"}', '{"op": "cancel", "route": null}']
    bad += ['{"op": "set", "routes": "away"}', '{"op": "set", "routes": [1]}']
    with Railway(bench).box.process.connect() as line:
        assert [json.loads(line.ask(text))["error"] for text in bad] == ["invalid"] * len(bad)
        assert line.ask_json({"op": "set", "routes": ["away"], "dry": 1})["error"] == "invalid"
        assert line.ask_json({"op": "set", "routes": ["away"], "by": "ann"})["ok"] is True


@pytest.mark.case("R1.4", "R1.5", "R1.8", "F2", capability="domain")
def test_lists_and_names(bench):
    box = Railway(bench).box
    box.set("away")
    words = [box.attempt(), box.attempt("shunt", "shunt"), box.attempt("throat"), box.attempt("away")]
    assert words == ["invalid", "invalid", "unknown", "already"]
    assert box.word("cancel", route="ghost") == "unknown"


@pytest.mark.case("R1.6", "R1.7", "R1.9", "R1.10", "R1.12", capability="domain")
def test_a_list_is_taken_whole(bench):
    box = Railway(bench).box
    assert box.attempt("away", "in-main", "cross") == box.attempt("in-bay", "avoid") == "conflict"
    assert box.attempt("in-bay", "cross", dry=True) == "ok"
    assert box.phases() == {}
    box.set("in-bay", "cross")
    assert box.attempt("avoid", dry=True) == "conflict"
    assert box.sections("in-bay") == ["throat", "bay"]


@pytest.mark.case("R1.11", "F1", capability="domain")
def test_cancelling_twice(bench):
    box = Railway(bench).box
    box.set("in-main")
    assert [box.word("cancel", route="in-main") for _ in range(2)] == ["ok", "ok"]
    box.set("shunt", "cross", "avoid")


@pytest.mark.case("R1.13", "R1.6", capability="contention")
def test_one_winner_for_a_crossing(bench):
    routes = {f"r{n}": track(f"s{n}", f"own{n} diamond") for n in range(12)}
    box = Railway(bench, {"points": {}, "routes": routes}).box
    words = race(*(lambda name=name: box.attempt(name) for name in routes))
    assert sorted(words) == ["conflict"] * 11 + ["ok"]
    assert list(box.phases()) == [f"r{words.index('ok')}"]


@pytest.mark.case("R1.14", "R1.9", capability="crash-safety")
def test_a_list_under_every_kill(bench):
    box, wire = Railway(bench).box, bench.tripwire()
    box.set("away")
    box.reboot(wire)
    for number in write_points():
        box.phases()
        killed = killed_in(box, wire, number, "set", routes=["shunt", "cross"])
        assert box.phases().keys() in ({"away"}, {"away", "shunt", "cross"})
        if not killed:
            break
        for name in box.phases().keys() - {"away"}:
            box.do("cancel", route=name)
    box.reboot()
    assert len(box.phases()) == 3


@pytest.mark.case("R1.14", capability="crash-safety")
def test_a_kill_in_the_very_first_request(bench):
    Railway(bench).box.do("state")
    wire = bench.tripwire()
    for number in write_points():
        wire.kill_at(number, "after")
        box = Box(bench, tripwire=wire, DATA_DIR=str(bench.files / f"fresh{number}"))
        try:
            box.set("away")
            break
        except OSError:
            assert wire.tripped
        box.reboot()
        assert box.attempt("away") in ("ok", "already")
        box.process.kill()

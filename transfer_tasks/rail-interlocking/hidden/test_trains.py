# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
import pytest
from railway import Railway


def cancelled_before_a_train(bench):
    rail = Railway(bench)
    rail.offer("in-main")
    rail.box.do("cancel", route="in-main")
    rail.run("approach")
    return rail


@pytest.mark.case("R3.1", "R3.4", "F5", capability="domain")
def test_a_train_past_a_signal_never_seen_to_show(bench):
    rail = Railway(bench)
    rail.box.set("in-main")
    rail.tick()
    rail.at["s1"] = "stop"
    rail.run("throat")
    assert rail.box.word("cancel", route="in-main") == "in_use"
    rail.run("", "")
    assert (rail.at["s1"], rail.box.phases()) == ("stop", {"in-main": "running"})


@pytest.mark.case("R3.2", capability="domain")
def test_a_train_overtakes_a_cancellation(bench):
    rail = cancelled_before_a_train(bench)
    rail.run("throat")
    assert rail.box.phases() == {"in-main": "running"}


@pytest.mark.case("R3.3", capability="domain")
def test_a_wagon_is_not_a_train(bench):
    rail = Railway(bench)
    rail.offer("in-main")
    rail.run("neck", "neck", "throat")
    assert rail.box.phases() == {"in-main": "waiting"}


@pytest.mark.case("R3.5", "R3.6", "R3.9", capability="domain")
def test_dirty_wheels_and_long_trains(bench):
    rail = Railway(bench)
    rail.offer("in-main")
    rail.run("throat", "", "", "throat main")
    assert rail.box.sections("in-main") == ["throat", "neck", "main"]
    rail.run("")
    assert rail.box.phases() == {}


@pytest.mark.case("R3.7", "R3.9", capability="unreliable-peers")
def test_nothing_is_released_behind_a_doubtful_signal(bench):
    rail = Railway(bench)
    rail.offer("in-main", "away")
    rail.deaf = {"s1", "s4"}
    rail.at |= {"s1": "stop", "s4": "stop"}
    rail.run("throat far", "neck", "main")
    assert rail.box.phases() == {"in-main": "running", "away": "running"}
    assert rail.box.attempt("shunt") == "conflict"
    rail.deaf = set()
    rail.run("", "")
    assert rail.box.phases() == {}


@pytest.mark.case("R3.8", "R4.6", capability="domain")
def test_points_turn_behind_a_train(bench):
    rail = Railway(bench)
    rail.offer("in-main")
    rail.run("throat", "neck")
    assert rail.box.attempt("avoid") == "conflict"
    rail.box.set("shunt")
    rail.run("neck", "neck")
    assert rail.at["s2"] == "shunt"


@pytest.mark.case("R3.10", "R3.11", "R3.14", "F4", capability="domain")
def test_the_run_down_starts_when_the_signal_is_sure(bench):
    rail = cancelled_before_a_train(bench)
    bench.clock.advance(seconds=300)
    rail.tick()
    rail.box.reboot()
    bench.clock.advance(seconds=89)
    rail.meddle["read"] = lambda _: None
    rail.box.ask("tick")
    rail.tick()
    assert rail.box.phases() == {"in-main": "cancelling"}
    bench.clock.advance(seconds=1)
    rail.tick()
    assert rail.box.phases() == {}


@pytest.mark.case("R3.12", capability="domain")
def test_no_run_down_without_a_driver(bench):
    rail = cancelled_before_a_train(bench)
    rail.run("approach", "")
    rail.box.set("in-bay")
    rail.run("approach")
    rail.box.do("cancel", route="in-bay")
    assert rail.box.phases() == {}


@pytest.mark.case("R3.13", "R3.11", "F4", capability="domain")
def test_a_second_aspect_restarts_the_run_down(bench):
    rail = Railway(bench)
    rail.offer("in-main")
    rail.run("approach main", "approach main")
    bench.clock.advance(seconds=80)
    rail.run("approach")
    assert rail.at["s1"] == "in-main"
    rail.run("approach main", "approach main")
    bench.clock.advance(seconds=80)
    rail.tick()
    assert rail.box.phases() == {"in-main": "offered"}


@pytest.mark.case("R3.14", capability="crash-safety")
def test_a_restart_remembers_how_far_the_train_got(bench):
    rail = Railway(bench)
    rail.offer("in-main")
    rail.run("throat", "throat neck")
    rail.box.reboot()
    rail.run("")
    assert rail.box.sections("in-main") == ["neck", "main"]

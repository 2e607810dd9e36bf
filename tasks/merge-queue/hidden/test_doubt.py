from contextlib import suppress
from itertools import count

import pytest
from support import Queue, World, fresh, on_trial

from testkit import Response, background


@pytest.mark.case("R4.1", capability="unreliable-peers")
def test_trouble_blames_nobody_and_loses_no_lot(bench):
    world, queue = on_trial(bench, 1, 2)
    queue.report("failed")
    for answer in (None, Response(500, {"conflict": 0}), Response(200, "<html>"), Response(409, "<html>")):
        world.spoil("POST /merges", acts=False, answer=answer)
        world.calls.clear()
        queue.tick(503, error="peer", peer="forge")
        assert [call for call, _ in world.calls if call.startswith("POST")] == ["POST /merges"]
    queue.tick()
    queue.finish("passed", "passed")
    assert (world.built, world.heads()) == (["h1 h2", "h1", "h2"], ["h1", "h2"])


@pytest.mark.case("R4.1", "R4.2", capability="unreliable-peers")
def test_a_build_that_started_unseen_is_not_bought_twice(bench):
    world, queue = fresh(bench)
    queue.enqueue(1)
    world.peers["ci"].close()
    queue.tick(503, peer="ci")
    world.listen("ci")
    world.spoil("POST /builds", acts=True)
    queue.tick(503, peer="ci")
    world.spoil("GET /builds/", acts=False, answer=Response(500))
    queue.tick(503, peer="ci")
    queue.finish("passed")
    assert (world.built, world.heads()) == (["h1"], ["h1"])


def doubtful_move(bench, acts, *changes):
    world, queue = on_trial(bench, *changes)
    queue.report("passed")
    world.spoil("POST /main", acts, Response(504))
    queue.tick(503, peer="forge")
    return world, queue


@pytest.mark.case("R4.3", capability="unreliable-peers")
def test_a_move_is_found_under_later_pushes(bench):
    world, queue = doubtful_move(bench, True, 1, 2)
    world.push_by_hand("hotfix")
    world.spoil("GET /contains/", acts=False, answer=Response(200, {}))
    queue.tick(503, peer="forge")
    queue.tick()
    assert (queue.states(1, 2), len(world.builds)) == ("merged merged", 1)


@pytest.mark.case("R4.4", capability="unreliable-peers")
def test_a_move_that_failed_waits_for_a_rerun(bench):
    world, queue = doubtful_move(bench, False, 1)
    queue.report("running", attempt=2)
    queue.tick()
    assert world.heads() == []
    queue.report("passed", attempt=2)
    queue.tick()
    assert (world.heads(), world.built) == (["h1"], ["h1"])


@pytest.mark.case("R4.5", capability="unreliable-peers")
def test_what_landed_in_doubt_is_merged_whatever_came_since(bench):
    world, queue = doubtful_move(bench, True, 1, 2, 3)
    queue.hear(1, 3, "push newer")
    queue.hear(1, 4, "approve")
    queue.hear(2, 3, "close")
    queue.report("failed", attempt=2)
    queue.tick()
    queue.shows(1, head="h1")
    assert (queue.states(1, 2, 3), len(world.builds)) == ("merged merged merged", 1)


@pytest.mark.case("R4.5", "R4.6", capability="unreliable-peers")
def test_a_push_while_the_move_is_on_its_way(bench):
    world, queue = on_trial(bench, 1)
    queue.report("passed")
    gate = world.stall("POST /main", acts_first=False)
    tick = background(queue.tick)
    gate.wait()
    queue.hear(1, 3, "push newer")
    gate.open()
    tick.result()
    queue.shows(1, state="merged", head="h1")


@pytest.mark.case("R4.6", capability="unreliable-peers")
def test_an_answer_about_a_replaced_head_neither_blames_nor_lands(bench):
    world, queue = fresh(bench)
    world.clashes = [{"h1"}]
    for change in (1, 2):
        queue.enqueue(change)
        gate = world.stall("POST /merges", acts_first=True)
        tick = background(queue.tick)
        gate.wait()
        queue.hear(change, 3, f"push new{change}")
        queue.hear(change, 4, "approve")
        queue.shows(change, head=f"new{change}")
        gate.open()
        tick.result()
        queue.tick()
        queue.finish("passed")
    assert world.heads() == ["new1", "new2"]


@pytest.mark.case("R4.7", capability="unreliable-peers")
def test_lost_reports_are_fetched_after_an_hour(bench):
    world, queue = on_trial(bench, 1)
    sent = {"ref": world.ref, "job": "test"}
    world.reports[world.ref] = [
        sent | {"attempt": 2, "status": "passed"},
        sent | {"attempt": 1, "status": "failed"},
    ]
    bench.clock.advance(hours=1)
    queue.tick()
    assert (world.heads(), world.built) == (["h1"], ["h1"])


@pytest.mark.case("R4.7", "F4", capability="unreliable-peers")
def test_a_silent_build_is_abandoned_an_hour_after_we_learnt_of_it(bench):
    world, queue = fresh(bench)
    queue.enqueue(1)
    world.spoil("POST /builds", acts=True)
    queue.tick(503)
    for minutes, builds in [(50, 1), (59, 1), (1, 2)]:
        bench.clock.advance(minutes=minutes)
        queue.tick()
        assert len(dict(world.builds)) == builds
    assert queue.states(1) == "testing"


@pytest.mark.case("R4.8", "R4.2", "R4.3", capability="unreliable-peers")
def test_a_kill_at_each_write_costs_no_build_and_no_merge(bench):
    world, wire = World(bench), bench.tripwire()
    queue = Queue(world, tripwire=wire)
    for change in count(1):
        queue.enqueue(change)
        wire.kill_at(change, only="before")
        with suppress(OSError):
            queue.tick()
            queue.finish("passed")
        wire.disarm()
        if not wire.tripped:
            break
        queue.server.kill()
        queue = Queue(world, tripwire=wire)
        bench.clock.advance(minutes=2)
        queue.tick()
        queue.finish("passed")
        assert queue.states(change) == "merged"
    assert world.built == world.heads() == [f"h{n}" for n in range(1, change + 1)]

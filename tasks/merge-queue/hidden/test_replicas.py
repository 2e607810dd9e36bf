from datetime import datetime, timedelta
from functools import partial

import pytest
from support import Queue, World

from testkit import Response, background, race


def fenced(bench):
    """A replica with change 1 queued, and peers that fence."""
    world, highest = World(bench), {}

    def fence(peer, request):
        epoch = int(request.headers["x-epoch"])
        highest[peer] = max(epoch, highest.get(peer, 0))
        return Response(412, {}) if epoch < highest[peer] else None

    world.screen = fence
    one = Queue(world)
    one.enqueue(1)
    return world, one


def pair(bench):
    world, one = fenced(bench)
    return world, one, Queue(world)


def stalled(queue, call, acts_first=True, loses=True):
    """Starts a tick and holds it in that call. Gives a function that lets it end."""
    gate = queue.world.stall(call, acts_first)
    tick = background(partial(queue.tick, 409, error="lease_lost") if loses else queue.tick)
    gate.wait()

    def resume():
        gate.open()
        tick.result()

    return resume


def epochs(world):
    return [int(request.headers["x-epoch"]) for _, request in world.calls]


@pytest.mark.case("R5.1", "R5.2", capability="leases")
def test_racing_replicas_buy_one_build_each_trial(bench):
    world, one, two = pair(bench)
    race(partial(one.enqueue, 2), partial(two.enqueue, 3))
    for _ in range(3):
        answers = race(*(partial(queue.server.request, "POST", "/tick") for queue in (one, two) * 2))
        assert 200 in {answer.status for answer in answers} <= {200, 409}
        two.report("passed")
    one.tick()
    assert world.built == world.heads() == ["h1", "h2", "h3"]


@pytest.mark.case("R5.2", "R5.3", "R5.5", capability="leases")
def test_a_tick_that_ends_badly_frees_the_lease_and_epochs_only_rise(bench):
    world, one = fenced(bench)
    world.spoil("POST /merges", acts=False)
    one.tick(503)
    (first,) = set(epochs(world))
    assert one.view()["lease"] is None
    one.server.kill()
    world.calls.clear()
    Queue(world).tick()
    assert min(epochs(world)) > first > 0


@pytest.mark.case("R5.2", "R5.4", "R5.5", capability="leases")
def test_each_answer_renews_the_lease(bench):
    world, one, two = pair(bench)

    def slow(act):
        bench.clock.advance(seconds=45)
        return act()

    world.upset("GET /main", slow)
    world.upset("POST /merges", slow)
    resume = stalled(one, "POST /builds", loses=False)
    lease, calls = two.view()["lease"], len(world.calls)
    assert lease["epoch"] == epochs(world)[-1]
    assert datetime.fromisoformat(lease["until"]) == bench.clock.now + timedelta(seconds=60)
    bench.clock.advance(seconds=59)
    for queue in (one, two):
        queue.tick(409, error="busy")
    assert len(world.calls) == calls
    resume()


@pytest.mark.case("R5.4", "R5.7", "R4.8", capability="leases")
def test_a_dead_holders_move_is_taken_over_when_the_lease_runs_out(bench):
    world, one = fenced(bench)
    one.tick()
    one.report("passed")
    gate = world.stall("POST /main", acts_first=True)
    background(one.tick)
    gate.wait()
    one.server.kill()
    gate.open()
    two = Queue(world)
    two.tick(409, error="busy")
    bench.clock.advance(seconds=60)
    assert two.view()["lease"] is None
    two.tick()
    assert (two.states(1), world.built) == ("merged", ["h1"])


@pytest.mark.case("R5.6", capability="leases")
def test_a_lease_that_ran_out_is_lost_even_with_no_successor(bench):
    world, one = fenced(bench)
    world.clashes = [{"h1"}]
    one.enqueue(2)
    resume = stalled(one, "POST /merges")
    calls = len(world.calls)
    bench.clock.advance(seconds=60)
    resume()
    assert len(world.calls) == calls and one.states(1) != "conflict"


@pytest.mark.case("R5.6", capability="leases")
def test_a_thawed_tick_leaves_its_successor_alone(bench):
    world, one, two = pair(bench)
    resume_old = stalled(one, "POST /merges")
    bench.clock.advance(seconds=61)
    resume_new = stalled(two, "POST /builds", loses=False)
    lease, calls = two.view()["lease"], len(world.calls)
    bench.clock.advance(seconds=5)
    resume_old()
    assert (two.view()["lease"], len(world.calls)) == (lease, calls)
    resume_new()
    assert world.built == ["h1"]


@pytest.mark.case("R5.6", "R5.2", capability="leases")
def test_a_412_is_a_lost_lease_and_not_a_refused_move(bench):
    world, one = fenced(bench)
    one.tick()
    one.report("passed")
    world.spoil("POST /main", acts=False, answer=Response(412, {}))
    one.tick(409, error="lease_lost")
    one.tick()
    assert world.built == world.heads() == ["h1"]


@pytest.mark.case("R5.7", capability="leases")
def test_a_late_start_of_a_build_is_fenced_off(bench):
    world, one, two = pair(bench)
    resume = stalled(one, "POST /builds", acts_first=False)
    bench.clock.advance(seconds=60)
    two.tick()
    resume()
    one.finish("passed")
    assert world.built == world.heads() == ["h1"]


@pytest.mark.case("R5.7", "R4.4", capability="leases")
def test_a_late_move_cannot_land_a_withdrawn_change(bench):
    world, one, two = pair(bench)
    one.tick()
    one.report("passed")
    resume = stalled(one, "POST /main", acts_first=False)
    two.hear(1, 3, "withdraw")
    bench.clock.advance(seconds=60)
    two.tick()
    resume()
    assert (world.heads(), one.states(1)) == ([], "open")


@pytest.mark.case("R5.8", "R5.6", capability="leases")
def test_breaking_needs_the_present_epoch(bench):
    world, one = fenced(bench)
    resume = stalled(one, "POST /builds")
    epoch = one.view()["lease"]["epoch"]
    one.call(400, "POST", "/lease/break", {"epoch": str(epoch)}, error="invalid")
    one.call(409, "POST", "/lease/break", {"epoch": epoch + 1}, error="stale")
    one.tick(409, error="busy")
    one.call(200, "POST", "/lease/break", {"epoch": epoch})
    one.call(409, "POST", "/lease/break", {"epoch": epoch}, error="stale")
    one.tick()
    resume()
    assert world.built == ["h1"]

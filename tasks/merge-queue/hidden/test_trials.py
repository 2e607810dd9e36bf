import re

import pytest
from support import Queue, event, fresh, on_trial


@pytest.mark.case("R1.1", "R1.2", "R1.3", "R1.9")
def test_malformed_hooks_change_nothing(bench):
    _, queue = fresh(bench)
    push = event(1, 1, "push a")
    flaws = [
        {"change": True},
        {"seq": 0},
        {"seq": 10**20},
        {"at": "2030-01-07T09:00:00"},
        {"type": "edit"},
        {"head": ""},
    ]
    for body in ["{", [push], event(1, 1, "push"), *(push | flaw for flaw in flaws)]:
        queue.call(400, "POST", "/hooks/forge", body, error="invalid")
    queue.call(404, "GET", "/changes/1")
    report = {"ref": "x", "job": "test", "attempt": 1, "status": "passed"}
    for flaw in ({"attempt": "1"}, {"status": ["passed"]}, {"job": None}):
        queue.call(400, "POST", "/hooks/ci", report | flaw, error="invalid")
    queue.call(202, "POST", "/hooks/ci", report)
    queue.call(202, "POST", "/hooks/forge", push | {"author": "kim"})


@pytest.mark.case("R1.3", "R1.4")
def test_the_life_of_an_approval(bench):
    _, queue = fresh(bench)
    story = [
        ("approve", "open", None),
        ("push a", "open", "a"),
        ("approve", "queued", "a"),
        ("push b", "open", "b"),
        ("approve", "queued", "b"),
        ("withdraw", "open", "b"),
        ("close", "closed", "b"),
        ("push c", "closed", "b"),
        ("approve", "closed", "b"),
    ]
    for seq, (kind, state, head) in enumerate(story, 1):
        queue.hear(1, seq, kind)
        queue.shows(1, state=state, head=head)


@pytest.mark.case("R1.3", "F1")
def test_pushing_the_same_head_is_nothing(bench):
    _, queue = on_trial(bench, 1)
    queue.hear(1, 3, "push h1")
    queue.finish("failed")
    queue.hear(1, 4, "push h1")
    assert queue.states(1) == "failed"


@pytest.mark.case("R1.4", "R1.5", capability="ordering")
def test_places_go_by_instant_and_then_number(bench):
    _, queue = fresh(bench)
    for change, at in [(10, "08:00:00Z"), (9, "03:00:00-05:00"), (11, "09:30:00+02:00"), (2, "08:00:00.5Z")]:
        queue.hear(change, 1, f"push h{change}")
        queue.call(202, "POST", "/hooks/forge", event(change, 2, "approve") | {"at": f"2030-01-07T{at}"})
    queue.hear(11, 3, "approve", minute=170)
    assert queue.view()["queue"] == [11, 9, 10, 2]


@pytest.mark.case("R1.6", "R1.7", "R1.8", "R1.9")
def test_only_a_tick_calls_out_and_it_goes_past_conflicts(bench):
    world, queue = fresh(bench)
    world.clashes = [{"h1"}]
    queue.enqueue(1, 2, 3)
    assert not world.calls
    queue.tick()
    queue.report("failed", job="docs")
    queue.tick()
    trial = queue.view()["trial"]
    assert (trial["ref"], trial["changes"]) == (world.ref, [2]) and re.fullmatch("[A-Za-z0-9-]+", world.ref)
    queue.report("passed")
    assert (queue.states(1, 2, 3), world.built, world.heads()) == ("conflict testing queued", ["h2"], [])


@pytest.mark.case("R1.10", "R1.11", "R1.4")
def test_a_moved_main_means_a_new_trial_and_a_failure_a_new_place(bench):
    world, queue = on_trial(bench, 1)
    queue.enqueue(2, 3)
    queue.finish("failed")
    queue.hear(1, 3, "approve", minute=50)
    world.push_by_hand("hotfix")
    queue.finish("passed")
    assert (queue.view()["queue"], world.heads()) == ([2, 3, 1], ["hotfix"])
    queue.finish("passed")
    assert (world.main, world.heads()) == (world.builds[2][1], ["hotfix", "h2"])
    queue.hear(2, 3, "push late")
    queue.shows(2, state="merged", head="h2")


@pytest.mark.case("R1.7", "R1.9", "R1.12", "R1.13")
def test_a_trial_outlives_a_restart_but_not_a_withdrawal(bench):
    world, queue = on_trial(bench, 1)
    queue.report("passed")
    queue.server.kill()
    queue = Queue(world)
    assert queue.view()["trial"]["ref"] == world.ref
    queue.hear(1, 3, "withdraw")
    queue.hear(1, 4, "approve")
    assert (queue.view()["trial"], queue.states(1)) == (None, "queued")
    queue.tick()
    assert (len(dict(world.builds)), world.heads()) == (2, [])


@pytest.mark.case("R2.1", "R1.2")
def test_settings_are_checked(bench):
    _, queue = fresh(bench)
    for flaw in ({"batch": 65}, {"batch": True}, {"jobs": []}, {"jobs": "test"}, {"jobs": ["a", ""]}):
        queue.call(400, "PUT", "/settings", {"batch": 2, "jobs": ["a"]} | flaw, error="invalid")
    queue.call(400, "PUT", "/settings", {"batch": 2})
    queue.call(200, "GET", "/settings", batch=1, jobs=["test"])


@pytest.mark.case("R2.2", "R2.3")
def test_a_batch_keeps_the_jobs_that_it_started_with(bench):
    world, queue = fresh(bench)
    queue.configure(2, ["test", "lint"])
    queue.enqueue(1, 2, 3)
    queue.tick()
    queue.configure(2, ["test", "docs"])
    queue.finish("passed")
    assert world.heads() == []
    queue.report("passed", job="lint")
    queue.tick()
    assert world.main == world.builds[0][1]
    queue.report("failed", job="docs")
    queue.tick()
    assert queue.states(1, 2, 3) == "merged merged failed"


@pytest.mark.case("R2.4")
def test_a_clash_with_a_companion_is_not_a_conflict(bench):
    world, queue = fresh(bench)
    world.clashes = [{"h1"}, {"h2", "h3"}]
    queue.configure(4)
    queue.enqueue(1, 2, 3, 4, 5)
    queue.tick()
    assert queue.states(1, 2, 3, 4, 5) == "conflict testing queued testing queued"
    queue.hear(2, 3, "close")
    queue.tick()
    assert world.built == ["h2 h4", "h3 h4 h5"]


@pytest.mark.case("R2.5", "R2.6", "R1.13")
def test_lots_go_depth_first_across_a_restart(bench):
    world, queue = on_trial(bench, 1, 2, 3, 4)
    queue.enqueue(5)
    queue.finish("failed", "failed")
    queue.configure(1)
    queue.server.kill()
    queue = Queue(world)
    queue.finish("passed", "failed", "passed")
    assert world.built == ["h1 h2 h3 h4", "h1 h2", "h1", "h2", "h3 h4", "h5"]
    assert (queue.states(2), world.heads()) == ("failed", ["h1", "h3", "h4"])


@pytest.mark.case("R2.5", "F2")
def test_the_first_half_is_the_smaller(bench):
    world, queue = on_trial(bench, 1, 2, 3)
    queue.finish("failed", "passed")
    assert world.built[1:] == ["h1", "h2 h3"]


@pytest.mark.case("R2.7")
def test_a_lot_survives_abandonment_without_its_leavers(bench):
    world, queue = on_trial(bench, 1, 2, 3, 4)
    queue.finish("failed")
    world.push_by_hand("hotfix")
    queue.finish("passed")
    for change in (1, 3):
        queue.hear(change, 3, "withdraw")
        queue.hear(change, 4, "approve")
    queue.tick()
    queue.finish("passed", "passed")
    assert world.built[1:] == ["h1 h2", "h1 h2", "h2", "h4", "h1 h3"]

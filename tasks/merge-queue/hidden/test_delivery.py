from itertools import permutations

import pytest
from support import event, fresh, on_trial


@pytest.mark.case("R3.1", "R3.2", capability="ordering")
def test_every_order_of_delivery_ends_alike(bench):
    _, queue = fresh(bench)
    story = [(1, "push a", 30), (2, "approve", 40), (3, "push b", 10)]
    for change, order in enumerate(permutations(story), 1):
        for step in (*order, order[0]):
            queue.hear(change, *step)
        queue.shows(change, state="open", head="b", gap=False)


@pytest.mark.case("R3.2", capability="ordering")
def test_a_repeated_approval_does_not_retry_and_a_rewritten_one_is_refused(bench):
    _, queue = on_trial(bench, 1)
    queue.finish("failed")
    queue.call(202, "POST", "/hooks/forge", event(1, 2, "approve") | {"at": "2030-01-07T07:01:00+01:00"})
    for other in (event(1, 2, "approve", 9), event(1, 1, "push other")):
        queue.call(409, "POST", "/hooks/forge", other, error="mismatch")
    queue.shows(1, state="failed", head="h1")


@pytest.mark.case("R3.3", "R3.5", capability="ordering")
def test_a_change_with_a_gap_is_passed_over_and_keeps_its_place(bench):
    world, queue = fresh(bench)
    queue.enqueue(1, 2, 3)
    queue.hear(1, 4, "approve", 60)
    queue.tick()
    queue.shows(1, state="queued", head="h1", gap=True)
    queue.hear(1, 3, "approve", 59)
    queue.finish("passed")
    assert world.built == ["h2", "h1"]
    queue.hear(2, 9, "withdraw")
    queue.shows(2, state="merged", gap=False)


@pytest.mark.case("R3.4", capability="ordering")
def test_a_tick_fetches_what_was_never_delivered(bench):
    world, queue = on_trial(bench, 1)
    queue.hear(1, 4, "approve")
    world.events[1] = [event(1, 4, "approve"), event(1, 1, "push other"), event(1, 3, "push new")]
    queue.finish("passed")
    assert (world.built, world.heads()) == (["h1", "new"], [])
    assert [call for call, _ in world.calls].count("GET /changes/1/events") == 1


@pytest.mark.case("R3.5", capability="ordering")
def test_a_verdict_waits_for_the_gap(bench):
    world, queue = on_trial(bench, 1, 2)
    queue.hear(2, 4, "approve")
    queue.finish("failed")
    assert world.built == ["h1 h2"]
    queue.hear(2, 3, "approve")
    queue.tick()
    queue.hear(2, 6, "approve")
    queue.finish("passed", "passed")
    assert (world.built[1:], world.heads()) == (["h1", "h2"], ["h1"])
    queue.hear(2, 5, "approve")
    queue.tick()
    assert (len(world.builds), world.heads()) == (3, ["h1", "h2"])


@pytest.mark.case("R3.7", "R3.8", capability="ordering")
def test_only_the_highest_attempt_counts(bench):
    _, queue = on_trial(bench, 1)
    for status, attempt in [("failed", 1), ("running", 10), ("passed", 9)]:
        queue.report(status, attempt=attempt)
    queue.tick()
    assert queue.states(1) == "testing"
    for status, attempt in [("passed", 10), ("running", 10), ("failed", 2)]:
        queue.report(status, attempt=attempt)
    queue.tick()
    assert queue.states(1) == "merged"


@pytest.mark.case("R3.7", "F3", capability="ordering")
def test_failed_beats_passed_in_either_order(bench):
    _, queue = on_trial(bench, 1)
    queue.enqueue(2)
    for first, second in permutations(["passed", "failed"]):
        queue.report(first)
        queue.finish(second)
    assert queue.states(1, 2) == "failed failed"


@pytest.mark.case("R3.8", capability="ordering")
def test_an_old_trials_reports_do_not_reach_the_same_commit(bench):
    world, queue = on_trial(bench, 1)
    old = world.ref
    queue.finish("failed")
    queue.hear(1, 3, "approve")
    queue.tick()
    queue.report("passed", attempt=2, ref=old)
    queue.tick()
    assert (queue.states(1), world.heads(), len(world.builds)) == ("testing", [], 2)


@pytest.mark.case("R3.9", capability="ordering")
def test_a_report_may_overtake_the_start_of_its_build(bench):
    world, queue = fresh(bench)

    def hasty(act):
        answer = act()
        queue.report("passed")
        return answer

    world.upset("POST /builds", hasty)
    queue.enqueue(1)
    queue.tick()
    queue.tick()
    assert world.heads() == ["h1"]


@pytest.mark.case("R3.6", capability="ordering")
def test_a_late_approval_goes_first_only_after_the_lots(bench):
    world, queue = on_trial(bench, 5, 6)
    queue.enqueue(7, 1)
    assert queue.view()["queue"] == [1, 5, 6, 7]
    queue.finish("failed", "passed", "passed")
    assert world.built == ["h5 h6", "h5", "h6", "h1 h7"]

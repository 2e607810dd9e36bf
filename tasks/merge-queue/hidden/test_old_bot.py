from contextlib import suppress
from itertools import count

import pytest
from support import DAWN, Queue, World, fresh, on_trial


def feed(queue, *records, **answer):
    """Records at the time of change 1's hooks."""
    log = "".join(f"[{int(DAWN.timestamp()) + 60}] {record}\n" for record in records)
    queue.call(200, "POST", "/import", log, **answer)


@pytest.mark.case("R6.1", "R6.2", "R6.3", "R6.4")
def test_a_glued_log_is_read(bench):
    _, queue = fresh(bench)
    lines = [
        b"\xef\xbb\xbf[2030-01-07 07:05:00 +0100] \x1b[1;32mR+\x1b[0m #1/2\r",
        b"  ren\xe9 said\x0c r+ #1/9",
        b"[2030-01-07 06:00:00] redeploying #1/2",
        b"\xef\xbb\xbf[2030-01-07 06:00:00]\tsync  #1/1\tAbC \r",
        b"[2030-01-07 06:05:00] r+ #1/2",
        b"[2030-02-30 06:00:00] r- #1/3",
        b"[2030-01-07 06:00:00] r- #1/3 oops",
        b"[2030-01-07 06:00:00] sync #2/1",
        b"",
        b"[2030-01-07 06:00:00] closed #0/1",
        b"[2030-01-07 06:00:00] closed #1/2",
        b"[2030-01-07 06:00:00] Closed #3/1",
    ]
    queue.call(200, "POST", "/import", b"\n".join(lines), added=3, known=1, rejected=[6, 7, 8, 10, 11])
    queue.shows(1, state="queued", head="AbC", gap=False)
    assert queue.states(3) == "closed"


@pytest.mark.case("R6.1")
def test_an_import_cut_short_is_whole_or_absent(bench):
    world, wire = World(bench), bench.tripwire()
    queue = Queue(world, tripwire=wire)
    for point in count(1):
        changes = (2 * point, 2 * point + 1)
        queue.view()
        wire.kill_at(point)
        with suppress(OSError):
            feed(queue, f"sync #{changes[0]}/1 a", f"landed #{changes[1]} b")
        wire.disarm()
        if wire.tripped:
            queue.server.kill()
            queue = Queue(world, tripwire=wire)
        statuses = {queue.server.request("GET", f"/changes/{change}").status for change in changes}
        if not wire.tripped:
            break
        assert statuses in ({200}, {404})
    assert statuses == {200}


@pytest.mark.case("R6.4", "R6.7", capability="ordering")
def test_the_log_and_the_hooks_are_one_history(bench):
    world, queue = on_trial(bench, 1)
    queue.hear(2, 3, "approve")
    feed(queue, "sync #1/1 h1", "r+ #1/2", "r- #2/2", "sync #2/1 h2", added=2, known=2)
    queue.hear(2, 1, "push h2", minute=1)
    queue.finish("passed")
    assert (world.heads(), world.built) == (["h1"], ["h1", "h2"])


@pytest.mark.case("R6.5", capability="ordering")
def test_a_red_waits_for_its_event_and_needs_an_approval(bench):
    _, queue = fresh(bench)
    feed(queue, "red #1/2", "red #2/1", "red #1/2", added=2, known=1)
    queue.enqueue(1, 2)
    assert queue.states(1, 2) == "failed queued"


@pytest.mark.case("R6.5", "R6.7", capability="ordering")
def test_a_late_red_rewrites_which_approval_counts(bench):
    world, queue = on_trial(bench, 1)
    queue.enqueue(2)
    queue.hear(1, 3, "approve", minute=30)
    feed(queue, "red #1/2", added=1)
    assert queue.view()["queue"] == [2, 1]
    queue.finish("passed")
    assert (world.heads(), world.built) == ([], ["h1", "h2"])


@pytest.mark.case("R6.6", "R6.7")
def test_what_the_bot_landed_leaves_our_trial(bench):
    world, queue = on_trial(bench, 1, 2)
    queue.hear(1, 7, "close")
    feed(queue, "landed #1 theirs", "landed #9 old", "landed #9 old", added=2, known=1)
    queue.shows(1, state="merged", head="theirs", gap=False)
    queue.finish("passed")
    assert (queue.states(9), world.heads(), world.built) == ("merged", [], ["h1 h2", "h2"])


@pytest.mark.case("R6.6", "F5")
def test_a_second_landing_with_another_head_is_rejected(bench):
    _, queue = on_trial(bench, 1)
    queue.finish("passed")
    feed(queue, "landed #1 other", "landed #1 h1", added=0, known=1, rejected=[1])
    queue.shows(1, head="h1")

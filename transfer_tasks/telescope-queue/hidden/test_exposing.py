# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Ticks, and instruments that lose, delay and forget."""

import random

import pytest
from support import Archive, Camera, Queue, at, wish
from twin import Twin

from testkit import Gate, background


def one_request(bench, count=1):
    queue, camera = Queue(bench), Camera(bench)
    queue.book(wish("a", count, (0, 20)))
    return queue, camera


def stalled_tick(queue, peer):
    """Starts a tick, and holds the peer's next reply. Gives the function that lets it finish."""
    gate = peer.gate = Gate()
    tick = background(lambda: queue.aside("tick"))
    gate.wait()

    def finish():
        gate.open()
        assert tick.result()["ok"] is True

    return finish


@pytest.mark.case("R3.1", "R3.2", "R3.13", capability="unreliable-peers")
def test_exposures_follow_on_from_the_ticket_in_use(bench):
    queue, camera = Queue(bench), Camera(bench, ticket=2**39)
    queue.book(wish("a", 2, (0, 20)))
    assert camera.orders == []
    queue.tick(0, 1)
    assert queue.show("a", "state good open short") == ("queued", 1, 1, 0)
    queue.tick(5, 6)
    assert queue.show("a", "state good open") == ("done", 2, 0)
    assert camera.taken == [(0, "a"), (1, "a")]


@pytest.mark.case("R3.3", "R3.4", capability="unreliable-peers")
def test_a_lost_reply_is_not_a_lost_frame(bench):
    queue, camera = one_request(bench)
    camera.link = "mute"
    queue.tick(0, 0, 1, 2)
    assert (queue.show("a", "state good"), camera.taken) == (("done", 1), [(0, "a")])


@pytest.mark.case("R3.3", "R3.4", capability="unreliable-peers")
def test_an_older_good_frame_is_not_taken_for_a_lost_order(bench):
    queue, camera = one_request(bench, 2)
    queue.tick(0)
    camera.link = "late"
    queue.tick(1, 2)
    assert queue.show("a", "good open") == (1, 1)
    camera.link = "fine"
    queue.tick(3, 4)
    assert (queue.show("a"), camera.taken) == ("done", [(0, "a"), (3, "a")])


@pytest.mark.case("R3.4", "R3.9", capability="unreliable-peers")
def test_a_declined_order_can_still_be_overtaken_by_its_copy(bench):
    queue, camera = one_request(bench)
    camera.link = "declines"
    queue.tick(0, 0)
    assert queue.show("a", "open") == 1
    assert camera.deliver(camera.orders[0])
    camera.link = "fine"
    queue.tick(1, 2)
    assert (queue.show("a"), len(camera.frames)) == ("done", 1)


@pytest.mark.case("R3.4", "R3.12", "R3.3", capability="unreliable-peers")
def test_a_look_from_inside_the_slot_proves_nothing_after_it(bench):
    queue, camera = one_request(bench)
    camera.link = "late"
    queue.close("fan", 1, 2)
    queue.tick(0)
    finish = stalled_tick(queue, camera)
    assert camera.deliver(camera.orders[0])
    camera.link = "fine"
    queue.go(1)
    finish()
    queue.tick(2, 3)
    assert (queue.show("a", "state good"), camera.taken) == (("done", 1), [(0, "a")])


@pytest.mark.case("R3.1", "R3.4", "R3.5", capability="unreliable-peers")
def test_garbled_answers_decide_nothing(bench):
    queue, camera = one_request(bench, 2)
    queue.tick(0)
    noise = [
        b"\xff\xfe\n",
        b"[]\n",
        b"{}\n",
        b'{"boot": 7, "state": "good"}\n',
        b'{"boot": 7, "ticket": "x", "state": "good"}\n',
        b'{"boot": 7, "tick',
    ]
    for slot, camera.garbled in enumerate(noise, 1):
        queue.tick(slot)
        assert queue.show("a", "good open") == (0, 1)
    camera.garbled = None
    queue.tick(9)
    assert camera.taken == [(0, "a"), (9, "a")]


@pytest.mark.case("R3.4", "R3.5", capability="unreliable-peers")
def test_a_long_readout_holds_one_instrument_only(bench):
    queue, camera, spec = Queue(bench, "cam spec absent"), Camera(bench), Camera(bench, "spec")
    queue.book(
        wish("a", 1, (0, 9), on="cam spec"),
        wish("pin", 1, (0, 1), on="spec"),
        wish("b", 2, (1, 9), on="cam spec"),
    )
    queue.tick(0)
    camera.reading_out = True
    queue.tick(1, 2)
    assert queue.show("a", "good open") == (0, 1)
    assert (camera.taken, spec.taken) == ([(0, "a")], [(0, "pin"), (1, "b"), (2, "b")])


@pytest.mark.case("R3.3", "R1.12", capability="unreliable-peers")
def test_a_spoilt_frame_is_owed_at_its_old_seniority(bench):
    queue, camera = Queue(bench), Camera(bench)
    queue.book(wish("old", 1, (0, 2)), wish("young", 1, (1, 2)))
    camera.fate = "spoilt"
    queue.tick(0, 1)
    assert (camera.taken, queue.shorts()) == ([(0, "old"), (1, "old")], {"young": 1})


@pytest.mark.case("R3.6", "R3.9", "R1.6", capability="time")
def test_a_spent_slot_stays_spent(bench):
    queue, camera = Queue(bench), Camera(bench)
    queue.tick(0)
    queue.restart()
    assert queue.offer(wish("a", 1, (0, 1))) == "full"
    queue.book(wish("a", 1, (0, 2)))
    queue.tick(0, 1)
    assert camera.taken == [(1, "a")]


@pytest.mark.case("R3.7", "R3.5", capability="unreliable-peers")
def test_the_senior_takes_the_one_instrument_that_answers(bench):
    queue, camera, spec = Queue(bench, "cam spec"), Camera(bench), Camera(bench, "spec")
    queue.book(
        wish("old", 1, (0, 1), on="cam spec"), wish("young", 1, (0, 1)), wish("later", 1, (0, 2), on="spec")
    )
    spec.down = True
    queue.tick(0)
    assert (camera.taken, queue.shorts()) == ([(0, "old")], {"young": 1})


@pytest.mark.case("R3.7", capability="domain")
def test_urgency_can_come_from_the_far_end_of_a_chain(bench):
    queue, camera = Queue(bench), Camera(bench)
    queue.book(
        wish("soon", 1, (0, 3)),
        wish("far", 1, (0, 1), (50, 51)),
        wish("link", 1, (50, 52)),
        wish("pin", 1, (51, 52)),
    )
    queue.tick(0)
    assert (camera.taken, queue.shorts()) == ([(0, "far")], {})


@pytest.mark.case("R3.8", capability="domain")
def test_requests_change_instruments_so_that_none_is_idle(bench):
    queue = Queue(bench, "cam spec wide")
    cameras = [Camera(bench, name) for name in queue.instruments]
    queue.book(
        wish("a", 3, (0, 99), on="cam spec"), wish("b", 3, (0, 99), on="spec wide"), wish("c", 3, (0, 99))
    )
    queue.tick(0, 1, 2)
    assert [camera.taken for camera in cameras] == [[(slot, id) for slot in range(3)] for id in "cab"]


@pytest.mark.case("R3.9", capability="unreliable-peers")
def test_a_second_tick_makes_good_a_lost_order(bench):
    queue, camera = one_request(bench)
    camera.link = "late"
    queue.tick(0)
    camera.link = "fine"
    queue.restart()
    queue.tick(0)
    assert camera.taken == [(0, "a")]
    queue.tick(1)
    assert queue.show("a") == "done"


@pytest.mark.case("R3.10", "R3.4", capability="crash-safety")
def test_killed_as_the_shutter_opens(bench):
    queue, camera = one_request(bench)
    gate = Gate()
    camera.on_order = gate.hold
    background(lambda: queue.aside("tick"))
    gate.wait()
    queue.restart()
    gate.open()
    queue.tick(1, 2)
    assert (queue.show("a", "state good"), len(camera.frames)) == (("done", 1), 1)


@pytest.mark.case("R3.11", capability="domain")
def test_a_waiting_tick_blocks_nobody_and_sees_their_changes(bench):
    queue, camera = one_request(bench)
    finish = stalled_tick(queue, camera)
    assert queue.verdict("tick") == "busy"
    queue.do("cancel", id="a")
    queue.book(wish("b", 1, (0, 1)))
    finish()
    assert camera.taken == [(0, "b")]


@pytest.mark.case("R3.13", "R1.16", capability="time")
@pytest.mark.parametrize("fate", [("good", "done"), ("spoilt", "expired")])
def test_an_open_exposure_puts_off_expiry(bench, fate):
    queue, camera = Queue(bench), Camera(bench)
    queue.book(wish("a", 1, (0, 1)))
    camera.fate, ending = fate
    queue.tick(0)
    queue.go(500)
    assert queue.show("a", "state open") == ("queued", 1)
    queue.tick(501)
    assert queue.show("a", "state open") == (ending, 0)


@pytest.mark.case("R3.14", capability="domain")
def test_a_cancelled_request_keeps_its_last_frame(bench):
    queue, camera = one_request(bench)
    queue.tick(0)
    queue.do("cancel", id="a")
    assert queue.show("a", "state open") == ("cancelled", 1)
    queue.tick(1)
    assert (queue.show("a", "state good open"), len(camera.frames)) == (("cancelled", 1, 0), 1)


@pytest.mark.case("R3.15", "R3.13", capability="domain")
def test_an_amendment_cannot_go_below_what_is_taken(bench):
    queue, camera = one_request(bench, 5)
    queue.tick(0, 1)
    assert queue.verdict("amend", request=wish("a", 1, (0, 20))) == "conflict"
    queue.do("amend", request=wish("a", 2, (0, 20)))
    queue.tick(2)
    assert (queue.show("a", "state good"), len(camera.frames)) == (("done", 2), 2)


@pytest.mark.case("R3.3", "R3.4", "R3.7", "R3.8", capability="unreliable-peers")
def test_seeded_nights_on_bad_instruments(bench):
    Twin(bench, random.Random(11), "ticks").play(80)


@pytest.mark.case("R3.10", "R3.9", "R3.7", capability="crash-safety")
def test_seeded_ticks_with_a_kill_at_every_write(bench):
    twin = Twin(bench, random.Random(13), "ticks", kills=True)
    twin.run(["submit", "tick", "tick"])
    assert twin.kills


@pytest.mark.case("R4.1", "R4.2", "R4.3", capability="unreliable-peers")
def test_a_forgotten_frame_is_not_retaken(bench):
    queue, camera = one_request(bench)
    archive = Archive(bench, camera)
    queue.tick(0)
    camera.reboot()
    queue.tick(1, 2)
    assert queue.show("a", "good open") == (0, 1)
    archive.filed = 1
    queue.tick(3)
    assert (queue.show("a"), len(camera.frames)) == ("done", 1)


@pytest.mark.case("R4.3", capability="time")
def test_the_archive_must_vouch_for_the_end_of_the_slot(bench):
    queue, camera = one_request(bench)
    archive = Archive(bench, camera)
    camera.fate = "spoilt"
    queue.tick(3)
    camera.reboot()
    archive.complete = 3
    queue.tick(5)
    archive.complete = 4
    queue.tick(6)
    assert camera.taken == [(3, "a"), (6, "a")]


@pytest.mark.case("R4.1", "R4.6", capability="unreliable-peers")
def test_the_same_ticket_in_three_boots(bench):
    queue, camera = one_request(bench, 3)
    archive = Archive(bench, camera)
    for slot, camera.fate in enumerate(["spoilt", "good", "good"]):
        camera.reboot()
        queue.tick(slot)
    queue.tick(3)
    assert queue.show("a", "good open") == (1, 2)
    archive.filed = 2
    queue.restart()
    queue.tick(4)
    assert queue.show("a", "good open") == (2, 1)
    archive.complete = 1
    queue.tick(5, 6)
    assert (queue.show("a"), [slot for slot, _ in camera.taken]) == ("done", [0, 1, 2, 5])


@pytest.mark.case("R4.4", capability="unreliable-peers")
def test_the_archive_answers_for_a_dead_instrument(bench):
    queue, camera = one_request(bench)
    archive = Archive(bench, camera)
    queue.tick(0)
    camera.down, archive.filed = True, 1
    queue.tick(1)
    assert queue.show("a") == "done"


@pytest.mark.case("R4.5", "R4.6", capability="unreliable-peers")
def test_a_broken_archive_settles_nothing(bench):
    queue, camera = one_request(bench, 9)
    archive = Archive(bench, camera)
    queue.tick(0)
    camera.reboot()
    noise = [b"{}\n", b'{"complete": "%s"}\n' % at(1).encode(), b'{"found": false, "complete": 7}\n', b"nul"]
    for slot, archive.garbled in enumerate(noise, 1):
        queue.tick(slot)
    archive.down = True
    queue.tick(5)
    assert queue.show("a", "good open") == (4, 2)


@pytest.mark.case("R4.7", "R3.4", capability="unreliable-peers")
def test_an_order_is_not_repeated_to_a_new_boot(bench):
    queue, camera = one_request(bench, 2)
    camera.link = "mute"
    queue.tick(0)
    camera.reboot()
    queue.tick(0)
    assert (camera.taken, queue.show("a", "open")) == ([(0, "a")], 1)


@pytest.mark.case("R4.2", "R3.11", "R3.14", capability="unreliable-peers")
def test_a_cancellation_while_the_archive_is_thinking(bench):
    queue, camera = one_request(bench, 1)
    archive = Archive(bench, camera)
    camera.fate = "spoilt"
    queue.tick(0)
    camera.reboot()
    archive.complete = 1
    queue.go(1)
    finish = stalled_tick(queue, archive)
    queue.do("cancel", id="a")
    finish()
    assert (queue.show("a", "state open"), len(camera.frames)) == (("cancelled", 0), 1)


@pytest.mark.case("R4.1", "R4.3", "R4.4", "R4.6", "R3.7", capability="unreliable-peers")
def test_seeded_nights_with_reboots(bench):
    Twin(bench, random.Random(21), "ticks reboots").play(100)

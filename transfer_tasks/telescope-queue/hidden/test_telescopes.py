# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Instruments that share a telescope."""

import random

import pytest
from support import Camera, Queue, Staff, at, partner, wish
from twin import Twin


def paired(bench):
    queue = Queue(bench, "cam spec")
    queue.mount("cam spec", "big", -100)
    return queue


@pytest.mark.case("R10.1", "R10.3", capability="time")
def test_a_move_begins_with_the_next_whole_slot(bench):
    queue = Queue(bench, "cam spec")
    queue.book(wish("a", 9, (0, 9)))
    queue.mount("spec", "cam")
    assert queue.probe(wish(None, 9, (0, 9), on="spec")) == (9, [])
    queue.mount("cam", "cam", at(2, 1))
    queue.mount("spec", None, 7)
    assert queue.probe(wish(None, 9, (0, 9), on="spec")) == (5, ["a"])
    assert queue.verdict("mount", instrument="ghost", **{"from": at(0)}) == "unknown"


@pytest.mark.case("R10.2", "F11", "R1.6", capability="time")
def test_later_moves_stand_when_an_earlier_one_is_entered(bench):
    queue = paired(bench)
    queue.book(wish("a", 9, (0, 9)))
    for telescope, since in (("big", 6), ("big", 2), (None, 2)):
        queue.mount("spec", telescope, since)
    queue.restart()
    assert queue.offer(wish("b", 5, (0, 9), on="spec")) == "full"
    queue.book(wish("b", 4, (2, 6), on="spec"))


@pytest.mark.case("R10.4", "R9.5", "R7.2", capability="leases")
def test_a_live_book_is_carried_onto_one_telescope(bench):
    north, south = partner(bench, "north", "cam"), partner(bench, "south", "wide spec eye")
    Camera(bench, "wide"), Camera(bench, "spec")
    north.book(wish("a", 3, (0, 4)))
    south.do("hold", request=wish("grb", 2, (0, 4), on="eye"), seconds=9000)
    north.do("lend", id="a", to="south", instruments=["wide"], until=at(9))
    south.book(wish("local", 3, (0, 4), on="spec"))
    south.tick(0)
    south.mount("wide spec eye", "big")
    assert south.shorts() == {"north.a": 1, "local": 2}
    south.tick(1)
    assert south.show("north.a", "good") == south.show("local", "good") == 1


@pytest.mark.case("R10.5", "R3.8", capability="domain")
def test_a_tick_leaves_the_shared_telescope_to_who_needs_it(bench):
    queue = Queue(bench, "cam spec wide")
    cameras = [Camera(bench, name) for name in queue.instruments]
    queue.mount("cam spec", "big")
    queue.book(wish("either", 2, (0, 99), on="cam wide"), wish("fussy", 2, (0, 99), on="spec"))
    queue.tick(0, 1)
    assert [[id for _, id in camera.taken] for camera in cameras] == [[], ["fussy"] * 2, ["either"] * 2]


@pytest.mark.case("R10.6", capability="unreliable-peers")
def test_a_neighbour_works_while_one_is_closed_or_silent(bench):
    queue, camera, spec = paired(bench), Camera(bench), Camera(bench, "spec")
    queue.close("filter", 0, 1, on="spec")
    queue.close("shutter", 2, 3)
    queue.book(wish("a", 3, (0, 3), on="cam spec"))
    queue.tick(0)
    camera.down = True
    queue.tick(1, 2)
    assert (camera.taken, spec.taken) == ([(0, "a")], [(1, "a"), (2, "a")])


@pytest.mark.case("R10.7", capability="time")
def test_staff_take_the_telescope_that_carries_their_instrument_then(bench):
    staff, queue = Staff(bench), Queue(bench, "cam spec")
    queue.mount("cam", "big")
    queue.mount("spec", "big", 20)
    queue.book(wish("a", 6, (18, 24)))
    staff("book spec 300107 1200 1300 ines")
    assert queue.shorts() == {"a": 4}
    queue.mount("spec", None, 23)
    assert queue.shorts() == {"a": 3}
    staff("drop 1")
    assert queue.shorts() == {}


@pytest.mark.case("R10.8", capability="leases")
def test_the_queue_signs_for_the_whole_telescope(bench):
    staff, queue, _ = Staff(bench), paired(bench), Camera(bench)
    queue.do("instrument", id="wide")
    queue.book(wish("a", 1, (18, 19)))
    queue.tick(18)
    assert [staff.manages(f"book {on} 300107 1205 1300 ines") for on in ("cam", "spec", "wide")] == [
        False,
        False,
        True,
    ]


@pytest.mark.case("R10.3", "R10.4", "R10.5", "R10.7", "R10.8", "F11", capability="domain")
def test_seeded_nights_with_everything(bench):
    twin = Twin(bench, random.Random(61), "mounts sheet holds ticks reboots nightly")
    twin.play(70)
    twin.run(["restart"])
    twin.play(40)


@pytest.mark.case("R1.6", "R3.10", "R10.4", "R10.8", "R8.9", capability="crash-safety")
def test_shared_telescopes_with_a_kill_at_every_write(bench):
    twin = Twin(bench, random.Random(63), "mounts sheet ticks nightly", kills=True)
    twin.queue.mount("cam spec", "big")
    twin.mounts["cam"][0] = twin.mounts["spec"][0] = "big"
    twin.run(["submit", "sign", "mount", "tick"])
    assert twin.kills

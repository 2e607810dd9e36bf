# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Local nights, and limits on them."""

import random

import pytest
from support import Camera, Queue, slot_of, wish
from twin import Twin


def sited(bench, zone, instruments="cam"):
    return Queue(bench, instruments, ("--zone", zone))


def evenings(first, opens, shuts, last=None):
    return {"first": first, "last": last or first, "from": opens, "to": shuts}


def extent(queue, rule):
    """The first slot of a rule, and the number of its slots."""
    most, _ = queue.probe(wish(None, 1000, evenings=rule))
    id = "from" + rule["from"].replace(":", "")
    queue.book(wish(id, most, evenings=rule))
    first = queue.plan()[0][0]
    queue.do("cancel", id=id)
    return first, most


@pytest.mark.case("R5.1", "R5.2", capability="time")
def test_a_night_can_be_short_or_long(bench):
    queue = sited(bench, "America/New_York")
    nights = {
        "2030-03-10T15:59:59Z": ("2030-03-09", "2030-03-09T17:00:00Z", "2030-03-10T16:00:00Z"),
        "2030-03-10T16:00:00Z": ("2030-03-10", "2030-03-10T16:00:00Z", "2030-03-11T16:00:00Z"),
        "2030-11-03T16:30:00Z": ("2030-11-02", "2030-11-02T16:00:00Z", "2030-11-03T17:00:00Z"),
    }
    for instant, expected in nights.items():
        reply = queue.do("night", at=instant)
        assert (reply["night"], reply["from"], reply["to"]) == expected


@pytest.mark.case("R5.3", "R5.8", capability="time")
def test_a_slot_across_noon_belongs_to_the_night_before(bench):
    queue = sited(bench, "Asia/Kathmandu")
    noon = slot_of("2030-01-08T06:10:00Z")
    assert queue.offer(wish("a", 2, (noon - 1, noon + 1), nightly=1)) == "full"
    queue.book(wish("a", 2, (noon, noon + 2), nightly=1))


@pytest.mark.case("R5.4", "R5.5", "R5.7", "R5.8", capability="domain")
def test_malformed_evenings(bench):
    queue, day = Queue(bench), "2030-02-01"
    times = [
        ("03:00", "21:00"),
        ("21:00", "21:00"),
        ("21:00", "12:00"),
        ("21:00", "24:00"),
        ("9:00", "10:00"),
    ]
    rules = [evenings(day, *pair) for pair in times]
    rules += [evenings(day, "21:00", "23:00", last) for last in ("2030-01-31", "2031-03-08", "2030-02-30")]
    for rule in [*rules, None, "tonight"]:
        assert queue.offer(wish("a", 1, evenings=rule)) == "invalid", rule
    assert queue.offer(wish("a", 1, (0, 9), nightly=0)) == "invalid"
    queue.book(wish("a", 1, evenings=evenings(day, "12:00", "11:59", "2031-03-07")))


@pytest.mark.case("R5.4", "R5.5", "R5.6", capability="time")
def test_evenings_follow_the_wall_clock(bench):
    queue = sited(bench, "Australia/Lord_Howe")
    queue.book(wish("a", 2, evenings=evenings("2030-04-05", "04:00", "04:10", "2030-04-06")))
    assert [row[0] for row in queue.plan()] == [
        slot_of("2030-04-05T17:00:00Z"),
        slot_of("2030-04-06T17:30:00Z"),
    ]


@pytest.mark.case("R5.6", "F5", capability="time")
def test_a_skipped_time_is_the_moment_of_the_jump(bench):
    queue, jump = sited(bench, "Europe/Berlin"), slot_of("2030-03-31T01:00:00Z")
    assert extent(queue, evenings("2030-03-30", "02:30", "04:00")) == (jump, 6)
    assert extent(queue, evenings("2030-03-30", "01:00", "02:40")) == (jump - 6, 6)
    assert queue.offer(wish("none", 1, evenings=evenings("2030-03-30", "02:10", "02:50"))) == "full"


@pytest.mark.case("R5.6", "F5", capability="time")
def test_a_repeated_time_makes_the_window_wide(bench):
    queue = sited(bench, "Europe/Berlin")
    assert extent(queue, evenings("2030-10-26", "02:20", "02:40")) == (slot_of("2030-10-27T00:20:00Z"), 8)


@pytest.mark.case("R5.7", "F1", capability="time")
def test_evenings_and_windows_add_up(bench):
    queue, window = Queue(bench), ("2030-01-07T21:15:00Z", "2030-01-07T21:30:00Z")
    assert queue.probe(wish(None, 9, window, evenings=evenings("2030-01-07", "21:00", "21:15"))) == (3, [])


@pytest.mark.case("R5.8", "R2.10", capability="time")
def test_a_request_at_its_limit_still_moves_within_the_night(bench):
    queue = Queue(bench)
    queue.book(wish("mira", 2, (15, 21), nightly=1))
    for n, slot in enumerate((15, 16, 20, 19)):
        queue.book(wish(f"pin{n}", 1, (slot, slot + 1)))
    queue.do("cancel", id="pin2")
    assert queue.probe(wish(None, 1, (17, 18))) == (0, ["mira", "pin0", "pin1"])


@pytest.mark.case("R5.9", "F6", "R5.8", capability="time")
def test_only_good_and_open_frames_use_up_a_night(bench):
    queue, camera = Queue(bench), Camera(bench)
    queue.book(wish("mira", 2, (10, 30), nightly=1))
    camera.fate = "spoilt"
    queue.tick(10)
    camera.fate = "good"
    queue.tick(11, 12)
    queue.restart()
    queue.tick(17, 18)
    assert [slot for slot, _ in camera.taken] == [10, 11, 18]


@pytest.mark.case("R5.9", "R3.3", capability="time")
def test_a_frame_settled_after_noon_counts_in_its_own_night(bench):
    queue, camera = Queue(bench), Camera(bench)
    queue.book(wish("mira", 2, (17, 30), nightly=1))
    queue.tick(17, 18)
    assert [slot for slot, _ in camera.taken] == [17, 18]


@pytest.mark.case("R5.10", capability="time")
def test_a_new_limit_counts_the_frames_from_before_it(bench):
    queue, camera = Queue(bench), Camera(bench)
    queue.book(wish("mira", 4, (10, 30)))
    queue.tick(10, 11, 12)
    assert queue.verdict("amend", request=wish("mira", 4, (10, 18), nightly=3)) == "full"
    queue.do("amend", request=wish("mira", 4, (10, 30), nightly=1))
    queue.tick(13)
    queue.do("amend", request=wish("mira", 4, (10, 30)))
    queue.tick(14)
    assert [slot for slot, _ in camera.taken] == [10, 11, 12, 14]


@pytest.mark.case("R5.8", "R5.9", "R5.10", "R3.7", "R3.8", "R2.10", capability="time")
def test_seeded_nights_with_limits(bench):
    Twin(bench, random.Random(31), "nightly ticks").play(90)

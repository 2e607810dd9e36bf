# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Admission, closures, amendments and probes."""

import json
import random
from functools import partial

import pytest
from support import Queue, at, period, wish
from twin import Twin

from testkit import race


@pytest.mark.case("R1.1", "R1.2", "R1.7", capability="domain")
def test_bad_lines_leave_the_connection_usable(bench):
    queue = Queue(bench)
    with queue.server.connect() as line:
        for text in ("", "[]", "{", '"plan"', "{}", '{"op": 3}', '{"op": "levitate"}', '{"op": ["plan"]}'):
            assert json.loads(line.ask(text))["refused"] == "invalid", text
        assert line.ask_json({"op": "instrument", "id": "cam", "colour": "red"})["ok"] is True


@pytest.mark.case("R1.2", "R1.9", "R1.13", capability="domain")
def test_a_request_has_limits(bench):
    queue, sound = Queue(bench), wish("a", 1, (0, 9))
    faults = {
        "count": [0, 1001, True, 2.0, "1", None],
        "id": ["", "a b", "x" * 33, "a\n", 5],
        "instruments": [[], "cam", [3]],
        "windows": [[], None, [[at(0), at(1)]], [period(0, 1)] * 401],
    }
    for key, values in faults.items():
        for value in values:
            assert queue.offer(sound | {key: value}) == "invalid", (key, value)
    assert queue.offer() == queue.offer(sound, sound) == "invalid"
    assert queue.offer(*(wish(f"n{n}", 1, (n, n + 1)) for n in range(501))) == "invalid"
    queue.book(sound, wish("A", 1, (3, 9), (0, 9), (0, 9), on="cam cam"))


@pytest.mark.case("R1.3", "R1.18", capability="time")
def test_instants_carry_offsets_and_nothing_else(bench):
    queue = Queue(bench)
    for text in (
        "2030-01-07T10:00:00",
        "2030-01-07 10:00:00Z",
        "2030-02-30T10:00:00Z",
        "2030-01-07T10:00:00.5Z",
        "1999-01-07T10:00:00Z",
    ):
        assert queue.offer(wish("a", 1, (text, 9000))) == "invalid", text
    assert queue.offer(wish("a", 1, (3, 3))) == queue.offer(wish("a", 1, (4, 3))) == "invalid"
    queue.book(wish("a", 1, ("2030-01-07T15:45:00+05:45", "2030-01-07T06:40:00-03:30")))
    assert [row["slot"] for row in queue.do("plan")["exposures"]] == ["2030-01-07T10:00:00Z"]


@pytest.mark.case("R1.4", "R1.13", capability="domain")
def test_a_batch_is_refused_whole(bench):
    queue = Queue(bench)
    assert queue.offer(wish("a", 2, (0, 3)), wish("b", 1, (0, 3), on="ghost")) == "unknown"
    assert queue.offer(wish("a", 2, (0, 3)), wish("b", 2, (0, 3))) == "full"
    assert queue.verdict("status", id="a") == queue.verdict("cancel", id="a") == "unknown"
    queue.book(wish("b", 3, (0, 3)))


@pytest.mark.case("R1.8", "R1.10", "F1", capability="time")
def test_only_whole_slots_count_and_windows_join(bench):
    queue = Queue(bench)
    assert queue.offer(wish("ragged", 2, (at(1, 1), at(4, -1)))) == "full"
    assert queue.offer(wish("gap", 1, (5, at(5, 299)), (at(5, 300), 6))) == "full"
    queue.book(wish("ragged", 1, (at(1, 1), at(4, -1))), wish("joined", 1, (at(5, 300), 6), (5, at(5, 300))))
    assert queue.plan() == [(2, "cam", "ragged"), (5, "cam", "joined")]


@pytest.mark.case("R1.8", "R1.16", "R1.17", capability="time")
def test_a_slot_is_available_to_its_last_second(bench):
    queue = Queue(bench)
    queue.go(0, 599)
    queue.book(wish("a", 2, (-5, at(2, 300))))
    queue.go(1)
    assert queue.show("a", "state short") == ("queued", 1)
    queue.go(1, 599)
    assert queue.show("a") == "queued"
    queue.go(2)
    queue.do("cancel", id="a")
    assert queue.show("a", "state short") == ("expired", 0)


@pytest.mark.case("R1.11", "R1.13", capability="domain")
def test_a_request_uses_one_instrument_at_a_time(bench):
    queue = Queue(bench, "cam spec")
    assert queue.offer(wish("a", 3, (0, 2), on="cam spec")) == "full"
    queue.book(wish("a", 2, (0, 2), on="cam spec"))
    queue.book(wish("b", 1, (0, 1), on="cam"), wish("c", 1, (1, 2), on="spec"))
    assert queue.plan() == [(0, "cam", "b"), (0, "spec", "a"), (1, "cam", "a"), (1, "spec", "c")]


@pytest.mark.case("R1.11", "R1.13", "R1.18", capability="domain")
def test_twelve_hundred_requests_shift_along_for_one(bench):
    queue = Queue(bench)
    for start in range(1, 1201, 400):
        queue.book(*(wish(f"r{n}", 1, (n, n + 2)) for n in range(start, start + 400)))
    queue.book(wish("last", 1, (1201, 1202)))
    assert queue.offer(wish("first", 1, (1, 2))) == "full"
    queue.do("cancel", id="last")
    queue.book(wish("first", 1, (1, 2)))
    assert queue.plan()[1:] == [(n + 1, "cam", f"r{n}") for n in range(1, 1201)]


@pytest.mark.case("R1.12", "R1.17", capability="time")
def test_a_lost_slot_costs_the_junior_whoever_had_it(bench):
    queue = Queue(bench)
    queue.book(wish("old", 2, (0, 3)), wish("middle", 1, (2, 4)), wish("young", 1, (3, 4)))
    queue.go(1)
    assert [queue.show(id, "short") for id in ("old", "middle", "young")] == [0, 0, 1]


@pytest.mark.case("R1.14", "R1.15", "F2", capability="domain")
def test_retries_are_skipped_and_ids_stay_used(bench):
    queue, first = Queue(bench), wish("a", 2, (0, 3))
    queue.book(first)
    queue.book(first, wish("b", 1, (0, 3)))
    assert queue.offer(wish("c", 1, (5, 6)), wish("a", 1, (0, 3))) == "conflict"
    for _ in range(2):
        queue.do("cancel", id="a")
    queue.book(first)
    assert queue.offer(wish("a", 1, (7, 8))) == "conflict"
    assert queue.show("a") == "cancelled"
    assert [id for _, _, id in queue.plan()] == ["b"]


@pytest.mark.case("R1.5", "R1.13", capability="domain")
def test_racing_submissions_do_not_overbook(bench):
    queue = Queue(bench)
    replies = race(*(partial(queue.aside, "submit", requests=[wish(f"r{n}", 2, (0, 9))]) for n in range(12)))
    assert sorted(reply.get("refused", "ok") for reply in replies) == ["full"] * 8 + ["ok"] * 4
    assert len(queue.plan()) == 8


@pytest.mark.case("R1.6", "R1.12", capability="crash-safety")
def test_seniority_survives_a_kill(bench):
    queue = Queue(bench)
    queue.book(wish("z", 1, (0, 3)), wish("a", 1, (0, 3)))
    queue.restart()
    queue.book(wish("m", 1, (0, 3)))
    queue.go(2)
    queue.restart()
    assert [queue.show(id, "short") for id in "zam"] == [0, 1, 1]


@pytest.mark.case("R2.1", "F3", capability="time")
def test_a_closure_takes_every_slot_that_it_touches(bench):
    queue = Queue(bench)
    queue.book(wish("a", 6, (0, 6)))
    queue.close("blink", at(1, 599), at(2, 1))
    queue.close("exact", 4, 5)
    assert [slot for slot, _, _ in queue.plan()] == [0, 3, 5]


@pytest.mark.case("R2.2", "R2.3", "R1.6", capability="domain")
def test_overlapping_closures_are_lifted_one_by_one(bench):
    queue = Queue(bench)
    queue.book(wish("a", 6, (0, 6)))
    for id, start, end in (("a", 0, 3), ("b", 2, 5), ("a", 0, 3)):
        queue.close(id, start, end)
    assert queue.verdict("close", id="a", instrument="cam", **period(0, 4)) == "conflict"
    assert queue.verdict("close", id="c", instrument="ghost", **period(0, 4)) == "unknown"
    queue.restart()
    queue.do("reopen", id="a")
    assert queue.shorts() == {"a": 3}
    assert queue.verdict("reopen", id="a") == "unknown"
    queue.close("a", 5, 6)
    assert queue.shorts() == {"a": 4}


@pytest.mark.case("R2.4", "R2.5", capability="domain")
def test_room_that_returns_far_away_reaches_the_short(bench):
    queue = Queue(bench, "cam spec")
    queue.close("far", 3000, 3001, on="spec")
    queue.close("for-good", 3000, 3001)
    queue.book(
        wish("bridge", 1, (1, 2), (900, 901)), wish("pier", 1, (900, 901), (3000, 3001), on="cam spec")
    )
    queue.book(wish("pin", 1, (900, 901), on="spec"), wish("needy", 1, (0, 2)))
    queue.close("near", 0, 1)
    assert queue.shorts() == {"needy": 1}
    queue.book(wish("elsewhere", 1, (50, 51)))
    queue.do("reopen", id="far")
    assert queue.shorts() == {}


@pytest.mark.case("R2.6", "R2.8", "F4", capability="domain")
def test_an_amendment_keeps_its_place_and_outlives_a_retry(bench):
    queue, first = Queue(bench), wish("a", 1, (0, 4))
    queue.book(first, wish("b", 2, (0, 4)))
    queue.do("amend", request=wish("a", 2, (0, 4)))
    queue.book(first)
    queue.close("fan", 0, 1)
    assert (queue.show("a", "count"), queue.shorts()) == (2, {"b": 1})
    queue.do("cancel", id="a")
    assert queue.verdict("amend", request=first) == "conflict"


@pytest.mark.case("R2.7", "R1.4", capability="domain")
def test_a_senior_cannot_amend_at_a_junior_s_cost(bench):
    queue = Queue(bench)
    queue.book(wish("old", 1, (0, 1)), wish("young", 1, (1, 2)))
    assert queue.verdict("amend", request=wish("old", 1, (1, 2))) == "full"
    assert queue.plan() == [(0, "cam", "old"), (1, "cam", "young")]


@pytest.mark.case("R2.7", "R2.4", capability="domain")
def test_a_junior_s_amendment_is_judged_after_seniors_take_theirs(bench):
    queue = Queue(bench)
    queue.book(wish("old", 2, (0, 3)), wish("young", 1, (0, 3)))
    queue.close("fan", 0, 2)
    assert queue.verdict("amend", request=wish("young", 2, (2, 4))) == "full"
    queue.do("amend", request=wish("young", 1, (2, 4)))
    assert queue.shorts() == {"old": 1}


@pytest.mark.case("R2.9", "R2.10", capability="domain")
def test_rivals_include_the_indirect_and_not_the_movable(bench):
    queue = Queue(bench)
    queue.book(wish("near", 1, (0, 2)), wish("behind", 1, (1, 2)), wish("movable", 1, (5, 9)))
    assert queue.probe(wish(None, 2, (0, 1), (5, 6))) == (1, ["behind", "near"])
    assert queue.probe(wish(None, 1, (0, 1), (5, 6))) == (1, [])
    assert len(queue.plan()) == 3


@pytest.mark.case("R2.10", capability="domain")
def test_nobody_is_a_rival_whose_room_the_short_would_take(bench):
    queue = Queue(bench)
    queue.book(wish("big", 2, (0, 4)), wish("small", 1, (0, 4)), wish("waiting", 1, (0, 4)))
    queue.close("fan", 0, 1)
    assert queue.probe(wish(None, 1, (0, 4))) == (0, ["big"])


@pytest.mark.case("R1.12", "R1.13", "R1.18", "R2.4", "R2.7", "R2.10", capability="domain")
def test_seeded_books(bench):
    Twin(bench, random.Random(1)).play(90)


@pytest.mark.case("R1.6", "R1.13", "R2.1", "R2.7", capability="crash-safety")
def test_a_seeded_book_with_a_kill_at_every_write(bench):
    twin = Twin(bench, random.Random(5), kills=True)
    twin.run(["submit", "submit", "close", "amend", "cancel"])
    assert twin.kills

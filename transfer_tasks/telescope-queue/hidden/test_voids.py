# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Frames that are declared void, at home and at partners."""

import contextlib
import json
import random

import pytest
from meter import Meter, load
from support import Archive, Camera, Queue, at, narrow, partner, period, wish

from testkit import Gate, background


def observed(bench, *requests, slots=(0, 1, 2), caveats=None):
    queue = Queue(bench, "cam spec")
    queue.camera = Camera(bench)
    queue.token = narrow(queue.do("programme", id="deep")["token"], *caveats or ())
    queue.book(*requests, **({"token": queue.token} if caveats else {}))
    queue.tick(*slots)
    return queue


def two_sites(bench, count=2, **more):
    north, south = partner(bench, "north", "cam"), partner(bench, "south", "wide")
    north.camera, south.camera = Camera(bench), Camera(bench, "wide")
    north.book(wish("a", count, (0, 60), **more))
    return north, south


def send_off(home, to="south", on="wide", id="a", until=60):
    return home.do("lend", id=id, to=to, instruments=[on], until=at(until))["state"]


def rounds(*sites):
    for site in sites:
        site.relay.link = "fine"
    for site in sites * 2:
        site.do("sync")


def echo(*sites):
    for site in sites:
        for line in site.relay.lines + site.relay.lines[::-1]:
            site.relay.deliver(line)


def served_abroad(bench, **more):
    """The partner has taken both frames of `a`, in slots 0 and 1. Home does not know yet."""
    north, south = two_sites(bench, **more)
    assert send_off(north) == "away"
    south.tick(0, 1, 2)
    return north, south


@pytest.mark.case("R11.1", capability="time")
def test_a_void_takes_whole_slots_of_one_instrument_once(bench):
    queue = observed(bench, wish("a", 9, (0, 30)), slots=range(6))
    assert queue.verdict("void", instrument="ghost", **period(0, 2)) == "unknown"
    assert queue.verdict("void", instrument="cam", **period(0, at(5, 1))) == "invalid"
    assert queue.verdict("void", instrument="cam", token=queue.token, **period(0, 2)) == "denied"
    queue.void(0, 5, on="spec")
    queue.void(at(0, 1), at(3, 599))
    assert queue.show("a", "good open") == (3, 1)
    queue.void(1, 4)
    assert queue.show("a", "good open") == (2, 1)


@pytest.mark.case("R11.2", "R11.3", "R1.12", capability="domain")
def test_a_request_that_was_done_returns_ahead_of_its_juniors(bench):
    queue = observed(bench, wish("old", 2, (0, 6)))
    queue.book(wish("young", 3, (3, 6)))
    queue.void(0, 2)
    assert (queue.show("old"), queue.shorts()) == ("queued", {"young": 2})
    queue.tick(3, 4, 5, 6)
    assert queue.show("old", "state good") == ("done", 2)


@pytest.mark.case("R11.2", "R5.9", "F6", capability="time")
def test_a_void_frame_frees_the_night_in_which_it_was_taken(bench):
    queue = observed(bench, wish("a", 2, (0, 30), nightly=1), slots=(0, 1, 18, 19))
    queue.void(0, 1)
    assert queue.show("a", "state short") == ("queued", 1)
    queue.void(18, 19)
    assert queue.show("a", "good short") == (0, 1)
    queue.tick(20, 21, 22)
    assert [slot for slot, _ in queue.camera.taken] == [0, 18, 20]


@pytest.mark.case("R11.2", "R4.2", capability="unreliable-peers")
def test_the_archive_cannot_vouch_for_a_void_exposure(bench):
    queue = observed(bench, wish("a", 1, (0, 9)), slots=[0])
    archive = Archive(bench, queue.camera)
    queue.camera.reboot()
    queue.tick(1)
    queue.void(0, 1)
    queue.restart()
    assert queue.show("a", "good open") == (0, 1)
    archive.filed = 1
    queue.tick(2)
    assert (queue.show("a", "good open"), queue.camera.taken) == ((0, 1), [(0, "a"), (2, "a")])


@pytest.mark.case("R11.2", "R3.11", capability="unreliable-peers")
def test_a_void_overtakes_the_look_that_calls_the_frame_good(bench):
    queue = observed(bench, wish("a", 1, (0, 9)), slots=[0])
    queue.go(1)
    gate = queue.camera.gate = Gate()
    tick = background(lambda: queue.aside("tick"))
    gate.wait()
    queue.void(0, 1)
    gate.open()
    tick.result()
    assert queue.show("a", "state good open") == ("queued", 0, 1)


@pytest.mark.case("R11.2", "R11.3", "R6.13", capability="authority")
def test_void_frames_are_refunded_only_to_requests_that_stay_over(bench):
    requests = wish("late", 2, (0, 2)), wish("back", 1, (2, 3), (20, 30)), wish("quit", 3, (3, 9))
    queue = observed(bench, *requests, slots=range(5), caveats=["budget=6"])
    queue.do("cancel", id="quit")
    queue.go(5)
    queue.void(1, 5)
    assert [queue.show(id) for id in ("late", "back", "quit")] == ["expired", "queued", "cancelled"]
    assert queue.do("balance", token=queue.token)["left"] == 3
    queue.tick(5)
    assert queue.do("balance", token=queue.token)["left"] == 4


@pytest.mark.case("R11.3", "R1.15", "R1.16", capability="time")
def test_a_cancellation_while_done_counts_unless_it_came_too_late(bench):
    queue = observed(bench, wish("soon", 1, (0, 1), (5, 6)), wish("late", 1, (1, 2), (5, 6)))
    queue.do("cancel", id="soon")
    assert queue.show("soon") == "done"
    queue.go(6)
    for id in ("soon", "late"):
        queue.do("cancel", id=id)
    queue.restart()
    queue.void(0, 2)
    assert (queue.show("soon"), queue.show("late")) == ("cancelled", "expired")


@pytest.mark.case("R11.3", "R6.15", "F7", capability="authority")
def test_a_revocation_reaches_a_request_that_was_done_at_the_time(bench):
    requests = wish("past", 1, (0, 1)), wish("then", 1, (1, 2), (5, 6)), wish("still", 1, (2, 3), (20, 30))
    queue = observed(bench, *requests, slots=range(4), caveats=["for=ana", "for=bo"])
    queue.do("revoke", path="deep/for=ana")
    queue.go(9)
    for path in ("deep/for=ana", "deep/for=ana/for=bo", "deep"):
        queue.do("revoke", path=path)
    queue.void(0, 3)
    assert [queue.show(id) for id in ("past", "then", "still")] == ["expired", "cancelled", "cancelled"]


@pytest.mark.case("R11.3", "R11.4", "F10", capability="leases")
def test_home_hears_of_a_void_long_after_the_loan(bench):
    north, south = served_abroad(bench)
    north.book(wish("before", 1, (58, 60)))
    rounds(north, south)
    assert north.show("a") == "done"
    north.book(wish("after", 1, (58, 60)))
    north.go(58)
    south.void(0, 1, on="wide")
    south.restart()
    rounds(north, south)
    assert (north.show("a", "state good"), north.shorts()) == (("queued", 1), {"after": 1})


@pytest.mark.case("R11.5", "R9.13", capability="leases")
def test_a_void_does_not_revive_a_guest_whose_end_is_unheard(bench):
    north, south = served_abroad(bench)
    south.void(0, 1, on="wide")
    south.tick(3)
    assert len(south.camera.taken) == 2
    rounds(north, south)
    assert north.show("a", "state good") == ("queued", 1)


@pytest.mark.case("R11.4", "R11.5", "R9.6", capability="leases")
def test_a_guest_makes_up_for_its_own_void_frames(bench):
    north, south = served_abroad(bench, count=3, nightly=2)
    rounds(north, south)
    south.void(0, 2, on="wide")
    south.tick(3, 4, 5, 6)
    rounds(south, north)
    assert north.show("a", "state good") == ("away", 2)
    south.void(3, 4, on="wide")
    assert north.do("recall", id="a")["state"] == "queued"
    rounds(north, south)
    north.tick(7, 8, 9)
    assert (north.show("a", "good"), north.camera.taken) == (2, [(7, "a")])


@pytest.mark.case("R11.4", "R9.16", capability="unreliable-peers")
def test_a_stalled_report_does_not_bring_void_frames_back(bench):
    north, south = served_abroad(bench)
    gate = south.relay.hold_reply = Gate()
    recall = background(lambda: north.aside("recall", id="a"))
    gate.wait()
    south.void(0, 1, on="wide")
    south.do("sync")
    assert north.show("a", "good") in (0, 1, 2)
    gate.open()
    recall.result()
    rounds(north, south)
    assert north.show("a", "state good") == ("queued", 1)


@pytest.mark.case("R11.4", "R9.13", capability="unreliable-peers")
def test_lost_and_repeated_news_of_a_void_counts_once(bench):
    north, south = served_abroad(bench)
    rounds(north, south)
    south.void(0, 1, on="wide")
    for link in ("cut", "mute"):
        north.relay.link = south.relay.link = link
        south.do("sync"), north.do("sync")
    rounds(north, south)
    north.tick(3, 4)
    north.restart()
    echo(north, south)
    rounds(north, south)
    assert (north.show("a", "state good"), north.camera.taken) == (("done", 2), [(3, "a")])


@pytest.mark.case("R11.4", "R11.5", "R9.4", capability="leases")
def test_a_frame_from_home_is_made_void_while_the_request_is_away(bench):
    north, south = two_sites(bench, nightly=2)
    north.tick(0)
    north.close("rest", 1, 2)
    north.tick(1)
    send_off(north)
    north.void(0, 1)
    assert (north.show("a", "state good"), north.plan()) == (("away", 0), [])
    rounds(north, south)
    south.tick(2, 3, 4)
    rounds(north, south)
    assert (north.show("a", "state good"), len(south.camera.taken)) == (("queued", 1), 1)
    north.tick(5)
    assert north.camera.taken[-1] == (5, "a")


@pytest.mark.case("R11.4", "R11.5", "R9.14", capability="leases")
def test_a_void_from_one_loan_arrives_during_the_next(bench):
    north, south = two_sites(bench, 3)
    send_off(north)
    south.close("pause", 2, 3, on="wide")
    south.tick(0, 1, 2)
    assert north.do("recall", id="a")["state"] == "queued"
    assert send_off(north) == "away"
    south.void(1, 2, on="wide")
    rounds(north, south)
    assert north.show("a", "state good") == ("away", 1)
    south.tick(3, 4, 5)
    rounds(north, south)
    assert (north.show("a", "state good"), len(south.camera.taken)) == (("queued", 2), 3)


@pytest.mark.case("R11.4", "R9.12", "R9.17", capability="authority")
def test_a_partner_s_void_refunds_a_budget_and_no_token_can_send_it(bench):
    north, south = partner(bench, "north", "cam"), partner(bench, "south", "wide")
    Camera(bench, "wide")
    token = narrow(north.do("programme", id="deep")["token"], "budget=5")
    north.book(wish("a", 2, (0, 60)), token=token)
    send_off(north)
    south.tick(0, 1, 2)
    rounds(north, south)
    north.do("cancel", id="a", token=token)
    south.void(0, 1, on="wide")
    rounds(north, south)
    assert (north.show("a"), north.do("balance", token=token)["left"]) == ("cancelled", 4)
    for line in north.relay.lines:
        with contextlib.suppress(ValueError, TypeError):
            forged = json.dumps({**json.loads(line), "token": token}).encode() + b"\n"
            assert json.loads(north.relay.deliver(forged)).get("refused") == "denied"


@pytest.mark.case("R11.4", "R9.15", "R1.6", capability="crash-safety")
def test_a_killed_void_reaches_home_exactly_as_far_as_it_was_applied(bench):
    wire = bench.tripwire()
    north, south = partner(bench, "north", "cam"), partner(bench, "south", "wide", tripwire=wire)
    Camera(bench, "wide")
    for point in range(1, 30):
        start, ids = 3 * point, (f"guest{point}", f"own{point}")
        north.book(wish(ids[0], 1, (start, start + 1)))
        south.book(wish(ids[1], 1, (start + 1, start + 2), on="wide"))
        send_off(north, id=ids[0], until=200)
        south.tick(start, start + 1, start + 2)
        rounds(north, south)
        wire.kill_at(point)
        with contextlib.suppress(OSError):
            south.void(start, start + 2, on="wide")
            south.do("sync")
        wire.disarm()
        killed = wire.tripped
        if killed:
            south.restart()
        rounds(north, south)
        assert north.show(ids[0], "state good") == south.show(ids[1], "state good")
        if not killed:
            break
    assert north.show(ids[0], "state good") == ("expired", 0)


@pytest.mark.case("R11.2", "R11.4", "R9.13", capability="unreliable-peers")
def test_seeded_loans_and_voids_end_with_the_count_in_sound_frames(bench):
    dice, (north, south) = random.Random(111), two_sites(bench, 5)
    bad = set()

    def sound():
        return sum((site, slot) not in bad for site in (north, south) for slot, _ in site.camera.taken)

    for slot in range(24):
        for site in (north, south):
            site.relay.link = dice.choice(["fine", "fine", "mute", "cut"])
            site.tick(slot)
            assert sound() <= 5
            if dice.random() < 0.3:
                start = slot - dice.randint(1, 9)
                site.void(start, min(slot, start + 4), on=site.instruments[0])
                bad |= {(site, n) for n in range(start, min(slot, start + 4))}
            if dice.random() < 0.5:
                site.do("sync")
        if slot % 6 == 0:
            north.close(f"pause{slot}", slot + 1, slot + 4)
        north.send("lend", id="a", to="south", instruments=["wide"], until=at(slot + 5))
        if dice.random() < 0.2:
            north.do("recall", id="a")
    echo(north, south)
    for slot in range(30, 38):
        south.tick(slot)
        rounds(north, south)
        north.tick(slot)
    assert (north.show("a", "state good"), sound()) == (("done", 5), 5)


@pytest.mark.case("R11.6", "R9.18", capability="unreliable-peers")
def test_cost_of_voids_and_syncs_after_many_loans(bench):
    north, south = partner(bench, "north", "cam"), partner(bench, "south", "wide")
    Camera(bench, "wide")

    def history(first, stop):
        load(north, (wish(f"r{n}", 1, (n, n + 1)) for n in range(first, stop)))
        for n in range(first, stop):
            send_off(north, id=f"r{n}", until=stop)
        south.tick(*range(first, stop + 1))
        rounds(north, south)
        south.void(first, stop, on="wide")
        rounds(north, south)
        assert north.show(f"r{first}", "state good") == ("expired", 0)

    def work(n):
        south.void(-n * 5000, slot, on="wide")
        south.do("sync"), north.do("sync")

    slot = 3
    history(0, slot)
    meters = [Meter(site, work, 16) for site in (north, south)]
    slot = 48
    history(4, slot)
    for meter in meters:
        meter.stays_flat()

# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""Two daemons and the relay between them."""

import contextlib
import json
import random

import pytest
from support import Camera, at, narrow, partner, wish

from testkit import Gate, background


def sites(bench, count=3, zone="UTC", **more):
    north, south = partner(bench, "north", "cam", zone), partner(bench, "south", "wide")
    north.camera, south.camera = Camera(bench), Camera(bench, "wide")
    north.book(wish("a", count, (0, 40), **more))
    return north, south


def terms(until=30, id="a", to="south", on="wide"):
    return {"id": id, "to": to, "instruments": [on], "until": at(until)}


def lend(queue, *details, **more):
    return queue.do("lend", **terms(*details, **more))["state"]


def link(state, *queues):
    for queue in queues:
        queue.relay.link = state


def confer(*queues):
    link("fine", *queues)
    for queue in queues * 2:
        queue.do("sync")


def replay(*queues):
    for queue in queues:
        for line in queue.relay.lines[::-1] + queue.relay.lines:
            queue.relay.deliver(line)


def stalled(queue, relay, where, op, **fields):
    gate = Gate()
    setattr(relay, where, gate)
    call = background(lambda: queue.aside(op, **fields))
    gate.wait()

    def finish():
        gate.open()
        assert call.result()["ok"] is True

    return finish


@pytest.mark.case("R9.1", "R9.4", capability="domain")
def test_what_cannot_be_lent(bench):
    north, _ = sites(bench)
    assert north.verdict("lend", **terms(to="north")) == "invalid"
    assert north.verdict("lend", **terms(id="ghost")) == "unknown"
    north.do("hold", request=wish("grb", 1, (0, 9)), seconds=9000)
    assert north.verdict("lend", **terms(id="grb")) == "conflict"
    north.tick(0)
    assert north.verdict("lend", **terms()) == "busy"
    assert north.do("recall", id="a")["state"] == "queued"


@pytest.mark.case("R9.2", "R9.3", capability="domain")
def test_a_declined_request_keeps_its_place(bench):
    north, south = sites(bench)
    north.book(wish("young", 37, (0, 40)))
    south.book(wish("local", 1, (0, 3), on="wide"))
    assert lend(north, on="ghost") == lend(north, 3) == "queued"
    assert north.do("lend", **terms() | {"until": at(3, 599)})["state"] == "queued"
    north.close("fan", 0, 1)
    assert north.shorts() == {"young": 1}
    assert lend(north, 4) == "away"
    assert north.shorts() == {}


@pytest.mark.case("R9.5", "R9.8", "R9.10", "R9.11", capability="unreliable-peers")
def test_a_guest_is_finished_abroad(bench):
    north, south = sites(bench)
    north.tick(0)
    north.close("fan", 1, 40)
    north.tick(1)
    south.book(wish("a", 1, (20, 21), on="wide"))
    assert lend(north) == "away"
    assert south.show("north.a", "state count good") == ("queued", 3, 1)
    assert south.verdict("amend", request=wish("north.a", 3, (0, 9), on="wide")) in ("conflict", "invalid")
    assert south.verdict("lend", **terms(id="north.a", to="north", on="cam")) == "conflict"
    south.tick(1, 2)
    confer(north, south)
    assert north.show("a", "state good short") == ("away", 2, 0)
    south.tick(3, 4)
    confer(north, south)
    assert (north.show("a", "state good"), south.camera.taken) == (
        ("done", 3),
        [(1, "north.a"), (2, "north.a")],
    )


@pytest.mark.case("R9.3", "R9.4", "R9.13", capability="unreliable-peers")
@pytest.mark.parametrize("loss", ["cut", "mute"])
def test_an_unanswered_offer_keeps_its_room_and_is_not_exposed(bench, loss):
    north, south = sites(bench)
    link(loss, north, south)
    assert lend(north) == "offered"
    north.tick(0)
    assert north.camera.orders == []
    assert north.probe(wish(None, 40, (0, 40))) == (36, ["a"])
    assert (
        north.verdict("amend", request=wish("a", 1, (0, 9))) == north.verdict("lend", **terms()) == "conflict"
    )
    north.go(50)
    assert north.show("a") == "offered"
    confer(north, south)
    assert north.show("a") == "expired"


@pytest.mark.case("R9.7", "R9.4", "R9.10", capability="leases")
def test_a_loan_runs_out_with_the_link_down(bench):
    north, south = sites(bench)
    lend(north, 4)
    link("cut", north, south)
    south.tick(0, 3, 4, 5)
    north.do("sync")
    north.tick(6)
    assert (north.show("a"), north.camera.orders, len(south.camera.frames)) == ("away", [], 2)
    confer(north, south)
    north.tick(7, 8, 9)
    assert (north.show("a", "state good"), north.camera.taken) == (("done", 3), [(7, "a")])


@pytest.mark.case("R9.10", "F10", capability="leases")
def test_a_returning_request_does_not_break_newer_promises(bench):
    north, _ = sites(bench)
    lend(north)
    north.book(wish("since", 39, (0, 40)))
    assert north.do("recall", id="a")["state"] == "queued"
    assert north.shorts() == {"a": 2}


@pytest.mark.case("R9.8", "R9.9", "R9.13", capability="leases")
def test_a_recall_waits_for_the_open_exposure(bench):
    north, south = sites(bench, 2)
    lend(north)
    south.tick(0)
    south.camera.down = True
    assert north.do("recall", id="a")["state"] == "away"
    south.tick(1)
    confer(north, south)
    north.tick(2)
    assert (north.show("a"), north.camera.orders) == ("away", [])
    south.camera.down = False
    south.tick(3)
    confer(north, south)
    assert (north.show("a", "state good"), len(south.camera.frames)) == (("queued", 1), 1)


@pytest.mark.case("R9.9", "R9.15", capability="crash-safety")
def test_a_recall_is_remembered_through_a_dead_link_and_a_kill(bench):
    north, south = sites(bench)
    lend(north)
    link("cut", north, south)
    assert north.do("recall", id="a")["state"] == "away"
    north.restart()
    south.restart()
    confer(north, south)
    assert (north.show("a"), south.plan()) == ("queued", [])


@pytest.mark.case("R9.8", "R9.5", capability="domain")
def test_the_partner_s_operator_sends_a_guest_home(bench):
    north, south = sites(bench)
    lend(north)
    south.do("cancel", id="north.a")
    confer(north, south)
    assert north.show("a", "state short") == ("queued", 0)


@pytest.mark.case("R9.6", "R9.2", capability="time")
def test_a_guest_counts_the_nights_of_its_home(bench):
    north, south = sites(bench, 2, "Europe/Berlin", nightly=1)
    assert lend(north, 12) == "queued"
    assert lend(north, 13) == "away"
    south.tick(10, 11, 12)
    assert [slot for slot, _ in south.camera.taken] == [10, 12]


@pytest.mark.case("R9.6", capability="time")
def test_a_night_s_frames_travel_out_and_back(bench):
    north, south = sites(bench, 4, nightly=2)
    north.tick(0)
    north.close("fan", 1, 2)
    north.tick(1)
    lend(north)
    south.tick(2, 3, 4)
    assert north.do("recall", id="a")["state"] == "queued"
    north.tick(5, 18)
    assert (south.camera.taken, north.camera.taken) == ([(2, "north.a")], [(0, "a"), (18, "a")])


@pytest.mark.case("R9.13", capability="unreliable-peers")
def test_a_declined_offer_is_not_accepted_when_its_copy_finds_room(bench):
    north, south = sites(bench)
    south.close("fan", 0, 40, on="wide")
    assert lend(north) == "queued"
    south.do("reopen", id="fan")
    south.restart()
    replay(north, south)
    assert (south.plan(), north.show("a")) == ([], "queued")


@pytest.mark.case("R9.13", "R9.9", "R9.16", capability="unreliable-peers")
def test_a_recall_overtakes_its_offer(bench):
    north, south = sites(bench)
    finish = stalled(north, south.relay, "hold_line", "lend", **terms())
    assert north.do("recall", id="a")["state"] == "queued"
    finish()
    assert (south.plan(), north.show("a")) == ([], "queued")


@pytest.mark.case("R9.14", "R9.16", "R9.13", capability="unreliable-peers")
def test_an_acceptance_arrives_after_the_loan_has_ended(bench):
    north, south = sites(bench)
    finish = stalled(north, south.relay, "hold_reply", "lend", **terms())
    assert north.do("recall", id="a")["state"] == "queued"
    finish()
    assert (north.show("a"), len(north.plan())) == ("queued", 3)


@pytest.mark.case("R9.14", "R9.16", capability="leases")
def test_the_end_of_one_loan_is_heard_during_the_next(bench):
    north, south = sites(bench)
    lend(north)
    finish = stalled(north, south.relay, "hold_reply", "recall", id="a")
    assert north.do("recall", id="a")["state"] == "queued"
    assert lend(north) == "away"
    finish()
    replay(north, south)
    confer(north, south)
    assert (north.show("a"), north.plan(), len(south.plan())) == ("away", [], 3)


@pytest.mark.case("R9.11", "R9.14", capability="unreliable-peers")
def test_a_third_site_and_a_partner_that_is_down(bench):
    north, south = sites(bench)
    east, eye = partner(bench, "east", "eye"), Camera(bench, "eye")
    north.book(wish("b", 1, (20, 40)))
    lend(north)
    south.tick(0)
    north.do("recall", id="a")
    south.tick(1)
    confer(north, south)
    assert lend(north, id="b") == lend(north, to="east", on="eye") == "away"
    replay(south)
    south.server.kill()
    east.tick(2, 3, 4)
    confer(north, east)
    assert (north.show("a", "state good"), len(eye.frames), north.show("b")) == (("done", 3), 2, "away")


@pytest.mark.case("R9.12", "F7", "R6.13", capability="authority")
@pytest.mark.parametrize("loss", ["fine", "mute"])
def test_revocation_chases_a_request_abroad(bench, loss):
    north, south = sites(bench)
    group = narrow(north.do("programme", id="deep")["token"], "budget=9")
    north.book(wish("b", 4, (0, 40)), token=narrow(group, "for=ana"))
    link(loss, north, south)
    lend(north, id="b")
    link("cut", north, south)
    north.do("revoke", path="deep/budget=9/for=ana")
    south.tick(0)
    taken = len(south.camera.frames)
    assert (north.show("b"), north.do("balance", token=group)["left"]) == ("cancelled", 5)
    confer(north, south)
    south.tick(1, 2)
    confer(north, south)
    assert north.show("b", "state good") == ("cancelled", taken)
    assert (north.do("balance", token=group)["left"], len(south.camera.frames)) == (9 - taken, taken)


@pytest.mark.case("R9.12", "R9.16", capability="unreliable-peers")
def test_a_cancellation_crosses_the_acceptance(bench):
    north, south = sites(bench)
    finish = stalled(north, south.relay, "hold_reply", "lend", **terms())
    north.do("cancel", id="a")
    finish()
    confer(north, south)
    assert (north.show("a"), north.plan(), south.plan()) == ("cancelled", [], [])


@pytest.mark.case("R9.16", capability="unreliable-peers")
def test_two_sites_lend_to_each_other_at_once(bench):
    north, south = sites(bench)
    south.book(wish("a", 2, (0, 40), on="wide"))
    there = stalled(north, south.relay, "hold_line", "lend", **terms())
    back = stalled(south, north.relay, "hold_line", "lend", **terms(to="north", on="cam"))
    there()
    back()
    assert [[id for _, _, id in site.plan()] for site in (north, south)] == [["south.a"] * 2, ["north.a"] * 3]


@pytest.mark.case("R9.17", "R9.5", capability="authority")
def test_a_token_cannot_speak_as_a_partner(bench):
    north, south = sites(bench)
    home, abroad = (site.do("programme", id="deep")["token"] for site in (north, south))
    for op in ("lend", "recall", "sync"):
        assert north.verdict(op, token=home, **terms()) == "denied"
    link("cut", south)
    lend(north)
    for line in south.relay.lines:
        with contextlib.suppress(ValueError, TypeError):  # what is not a JSON object cannot pass the proxy
            assert south.server.ask_json(json.loads(line) | {"token": abroad}).get("refused") in (
                "denied",
                "invalid",
            )
    assert south.plan() == []
    confer(north, south)
    assert south.verdict("status", id="north.a", token=abroad) == "unknown"


@pytest.mark.case("R9.15", "R9.13", "R9.11", capability="crash-safety")
@pytest.mark.parametrize("victim", ["north", "south"])
def test_either_site_is_killed_at_every_write_of_a_loan(bench, victim):
    wire = bench.tripwire()
    north, south = (
        partner(bench, name, on, tripwire=wire if name == victim else None)
        for name, on in (("north", "cam"), ("south", "wide"))
    )
    wide = Camera(bench, "wide")
    for point in range(1, 60):
        id, slot = f"r{point}", 2 * point
        north.go(slot)
        north.book(wish(id, 2, (slot, 500)))
        killed = False
        for op, fields in (("lend", terms(400, id)), ("recall", {"id": id})):
            wire.kill_at(point)
            with contextlib.suppress(OSError):
                north.send(op, **fields)
            wire.disarm()
            if wire.tripped:
                killed = True
                (north if victim == "north" else south).restart()
            confer(north, south)
            abroad = f"north.{id}" in [row[2] for row in south.plan()]
            assert north.show(id) == ("away" if abroad else "queued")
            south.close(id, slot + 1, slot + 2, on="wide")
            south.tick(*([slot, slot + 1] if op == "lend" else []))
        assert north.do("recall", id=id)["state"] == "queued"
        assert north.show(id, "good") == wide.taken.count((slot, f"north.{id}"))
        if not killed:
            break


@pytest.mark.case("R9.13", "R9.14", "R9.11", "R9.6", "R3.4", capability="unreliable-peers")
def test_seeded_loans_over_a_bad_relay(bench):
    dice = random.Random(51)
    north, south = sites(bench, 1)
    ids, routes = ["p", "q", "r"], {north: {"to": "south", "on": "wide"}, south: {"to": "north", "on": "cam"}}
    for site in routes:
        site.book(*(wish(id, 8, (0, 900), on=site.camera.name, nightly=6) for id in ids))
    for slot in range(45):
        north.go(slot)
        for site in dice.choices([north, south], k=4):
            link(dice.choice(["fine", "fine", "cut", "mute"]), site)
            site.camera.fate, site.camera.down = dice.choice(["good", "spoilt"]), dice.random() < 0.2
            op = dice.choice(["lend", "lend", "recall", "sync", "tick", "tick"])
            site.send(op, **terms(slot + dice.randint(3, 40), dice.choice(ids), **routes[site]))
            if site.relay.lines:
                site.relay.deliver(dice.choice(site.relay.lines))
    for site in routes:
        site.camera.fate, site.camera.down = "good", False
    for slot in [*range(200, 215), *range(400, 415)]:
        north.tick(slot)
        south.tick(slot)
        if slot == 200:
            confer(north, south)
    for home, host in ((north, south), (south, north)):
        for id in ids:
            frames = [frame for frame in home.camera.frames if frame[1] == id]
            frames += [frame for frame in host.camera.frames if frame[1] == f"{routes[host]['to']}.{id}"]
            nights = [(slot - 18) // 144 for slot, _, fate in frames if fate == "good"]
            assert len({frame[0] for frame in frames}) == len(frames)
            assert home.show(id, "good") + home.show(id, "open") == len(nights) <= 8
            assert home.show(id) in ("done", "queued") and max(map(nights.count, nights)) <= 6

# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
import hashlib
import json
import random

import pytest
from moderated import Day, Moderated
from support import Centre, click, content, heard, pick, sec, signed, verdict

from testkit import race


def equipped(bench, *desks):
    centre = Centre(bench)
    centre.equip(*desks)
    centre.seat("ada")
    return centre


def doubt(centre, name, begin, end):
    return centre.do("/doubts", {"id": name, "beacon": "wall", "from": sec(begin), "to": sec(end)})


def seal(centre, name):
    centre.do("/seals", {"id": name, "secret": f"secret-{name}"})


def resealed(receipt, name, **changes):
    fields = {key: receipt[key] for key in ("desk", "digest", "at")} | {"seal": name} | changes
    return fields | {"mac": signed(f"secret-{name}", "{desk}:{digest}:{at}:{seal}".format(**fields))}


def judged(centre, receipt):
    reply = content(centre.hall.request("POST", "/receipts/check", {"receipt": receipt}))
    return reply["receipt"]["mac"] if reply["verdict"] == "replaced" else reply["verdict"]


@pytest.mark.case("R4.2", "R4.3", "R4.10", "R1.1", capability="authority")
def test_an_upload_needs_its_own_desks_signature(bench):
    centre = equipped(bench, "d1", "d2")
    good = click(1, "ada", "A")
    body = {"events": [good]}
    assert verdict(centre.post("/desks/d1/events", body)) == "stranger"
    assert verdict(centre.as_desk("d1", "events", body, "secret-d2")) == "stranger"
    assert verdict(centre.as_desk("d9", "events", "{")) == "stranger"
    for odd in (signed("secret-d1", json.dumps(body)), "é" * 64):
        assert (
            verdict(centre.hall.request("POST", "/desks/d1/events", body, {"Signature": odd})) == "stranger"
        )
    for bad in ({"boot": 1, "tick": 2}, good | heard(2, 2), good | {"boot": 0}, good | {"tick": -1}):
        assert verdict(centre.as_desk("d1", "events", {"events": [good, bad]})) == "invalid"
    too_many = [click(n, "ada", "A") for n in range(501)]
    assert verdict(centre.as_desk("d1", "events", {"events": too_many})) == "invalid"
    assert verdict(centre.get("/desks/d1/events/1/1000")) == "unknown"


@pytest.mark.case("R4.1", "R4.7", "R4.8", "R4.9", capability="time")
def test_the_strongest_stamp_places_the_whole_boot(bench):
    centre = equipped(bench)
    centre.wait_until(7)
    centre.do("/desks", {"id": "d2", "secret": "secret-d2"})
    centre.upload(click(2, "ada", "A"), desk="d2")
    assert centre.placed(2, desk="d2") == sec(9)
    centre.upload(click(2, "ada", "A"), heard(10, 40), heard(20, 45), heard(30, 900, secret="home-made"))
    assert [centre.placed(tick) for tick in (2, 20, 30)] == [sec(32), sec(50), sec(60)]
    centre.upload(heard(50, 10**6))
    assert centre.placed(2) == sec(10**6 - 48)


@pytest.mark.case("R4.4", "R4.13", capability="ordering")
def test_events_wait_for_their_sitting_and_their_beacon(bench):
    centre = equipped(bench)
    centre.upload(
        click(1, "bo", "A"), click(2, "bo", "A", "q9"), heard(3, 72, beacon="door"), click(40, "bo", "B")
    )
    centre.restart()
    centre.seat("bo")
    assert centre.see("bo", "answers") == {"q1": "B"}
    centre.do("/beacons", {"id": "door", "secret": "wall-secret"})
    assert centre.see("bo", "answers") == {"q1": "A"}


@pytest.mark.case("R4.5", "R1.3", capability="idempotency")
def test_the_same_event_in_other_clothes_is_not_a_clone(bench):
    centre = equipped(bench)
    event = click(5, "ada", "B")
    centre.upload(event, event)
    dressed = {
        "stamp": None,
        "battery": 40,
        "answer": {"pen": "blue", **event["answer"]},
        "tick": 5000,
        "boot": 1,
    }
    centre.upload(dressed)
    assert content(centre.get("/desks/d1/events/1/5000"))["spoilt"] is False
    assert centre.see("ada", "score") == 2


@pytest.mark.case("R4.6", "R4.10", capability="ordering")
def test_a_cloned_event_is_spoilt_for_good_but_keeps_its_tick(bench):
    centre = equipped(bench)
    centre.upload(
        click(1, "ada", "A"), click(2, "ada", "B"), heard(9, 50), click(1, "ada", "A", "q2", boot=2)
    )
    centre.upload(click(2, "ada", "C"), click(9, "ada", "C"), click(3, "ada", "B"), click(3, "ada", "C"))
    centre.restart()
    centre.upload(click(2, "ada", "B"), heard(9, 50))
    assert content(centre.get("/desks/d1/events/1/9000"))["spoilt"] is True
    assert (centre.placed(1, 2), centre.see("ada", "score")) == (sec(10), 11)


@pytest.mark.case("R4.11", "R4.12", "F7", capability="ordering")
def test_answers_at_one_instant(bench):
    centre = equipped(bench, "d1", "D2")
    centre.upload(click(0, "ada", "C", boot=10), click(10, "ada", "B", boot=9))
    centre.upload(click(10, "ada", "A", boot=99), desk="D2")
    centre.wait_until(10)
    centre.type(pick("ada", "D"))
    assert centre.see("ada", "answers") == {"q1": "C"}
    centre.upload(click(10.001, "ada", "-", boot=99), desk="D2")
    assert centre.see("ada", "answers") == {}


@pytest.mark.case("R4.13", "R4.5", "R4.6", "R1.6", "F7", capability="ordering")
def test_uploads_that_race_in_pieces_reach_the_markers_result(bench):
    centre = Moderated(bench)
    centre.equip("d1", "d2")
    day = Day(centre, 4)
    uploads = [day.upload() for _ in range(25)]
    pieces = [(path, {"events": [event]}) for path, body, _ in uploads for event in body["events"]]
    pieces += [upload[:2] for upload in uploads]
    random.Random(4).shuffle(pieces)
    race(*(lambda lane=lane: [centre.do(*piece) for piece in pieces[lane::5]] for lane in range(5)))
    centre.moderate()
    centre.moderate_placings()


@pytest.mark.case("R5.1", "R5.2", "R5.3", "R5.10", capability="idempotency")
def test_the_same_bytes_get_the_same_receipt_for_ever(bench):
    centre = equipped(bench, "d1", "d2")
    seal(centre, "one")
    text = json.dumps({"events": [click(1, "ada", "A")]}, indent=3)
    first = content(centre.as_desk("d1", "events", text))
    wanted = resealed(
        {"desk": "d1", "digest": hashlib.sha256(text.encode()).hexdigest(), "at": sec(0)}, "one"
    )
    assert wanted.items() <= first["receipt"].items()
    centre.wait_until(9)
    seal(centre, "two")
    content(centre.as_desk("d1", "secret", {"secret": "second-secret"}))
    centre.restart()
    again = content(centre.as_desk("d1", "events", text, "second-secret"))
    assert again["receipt"] == first["receipt"]
    assert again["proof"] == signed("second-secret", signed("second-secret", f"/desks/d1/events\n{text}"))
    other = content(centre.as_desk("d2", "events", text))["receipt"]
    assert other["mac"] == resealed(wanted, "two", desk="d2", at=sec(9))["mac"]


@pytest.mark.case("R5.4", "R5.2", "R5.5", capability="idempotency")
def test_an_upload_from_before_the_first_seal(bench):
    centre = equipped(bench)
    event = click(1, "ada", "A")
    assert centre.upload(event)["receipt"] is None
    centre.wait_until(30)
    seal(centre, "one")
    seal(centre, "two")
    receipt = centre.upload(event)["receipt"]
    seal(centre, "three")
    centre.restart()
    assert (receipt["at"], receipt["seal"]) == (sec(0), "two")
    assert centre.upload(event)["receipt"] == receipt
    assert judged(centre, resealed(receipt, "one")) == "false"


@pytest.mark.case("R5.5", capability="authority")
def test_a_right_mac_does_not_make_a_receipt(bench):
    centre = equipped(bench, "d1", "d2")
    seal(centre, "one")
    receipt = centre.upload(click(1, "ada", "A"))["receipt"]
    seal(centre, "two")
    fakes = [resealed(receipt, "one", **it) for it in ({"at": sec(-1)}, {"desk": "d2"}, {"digest": "0" * 64})]
    fakes += [
        resealed(receipt, "two"),
        {},
        receipt | {"mac": "é"},
        receipt | {"desk": []},
        receipt | {"seal": {}},
    ]
    assert [judged(centre, it) for it in [receipt, *fakes]] == ["good"] + ["false"] * 8


@pytest.mark.case("R5.6", "R5.7", "R5.8", capability="authority")
def test_replacements_follow_the_seal_that_was_current_at_each_leak(bench):
    centre = equipped(bench)
    event = click(1, "ada", "A")
    seal(centre, "a")
    receipt = centre.upload(event)["receipt"]
    assert [verdict(centre.post(f"/seals/{it}/leak", {})) for it in "az"] == ["conflict", "unknown"]
    for name in "bc":
        seal(centre, name)
    centre.do("/seals/a/leak", {})
    seal(centre, "d")
    centre.do("/seals/a/leak", {})
    line = {name: resealed(receipt, name) for name in "abcde"}
    assert [judged(centre, line[it]) for it in "abcd"] == [line["c"]["mac"], "false", "good", "false"]
    seal(centre, "e")
    centre.do("/seals/c/leak", {})
    centre.restart()
    newest = line["e"]["mac"]
    assert [judged(centre, line[it]) for it in "abcde"] == [newest, "false", newest, "false", "good"]
    assert centre.upload(event)["receipt"]["mac"] == newest


@pytest.mark.case("R5.9", "R5.10", "R5.11", capability="authority")
def test_a_desk_changes_its_secret_and_is_retired(bench):
    centre = equipped(bench)
    seal(centre, "one")
    body = {"events": [click(1, "ada", "B")]}
    receipt = centre.upload(*body["events"])["receipt"]
    change = json.dumps({"secret": "second-secret"})
    proof = content(centre.as_desk("d1", "secret", change))["proof"]
    assert proof == signed("secret-d1", signed("secret-d1", f"/desks/d1/secret\n{change}"))
    assert verdict(centre.as_desk("d1", "secret", change)) == "stranger"
    assert verdict(centre.as_desk("d1", "events", body)) == "stranger"
    assert [verdict(centre.as_desk("d1", "secret", change, "second-secret")) for _ in "12"] == [200, 200]
    assert verdict(centre.as_desk("d1", "secret", {"secret": "secret-d1"}, "second-secret")) == "conflict"
    centre.do("/desks/d1/retire", {})
    centre.do("/desks/d1/retire", {})
    assert verdict(centre.as_desk("d1", "events", body, "second-secret")) == "stranger"
    assert (judged(centre, receipt), centre.see("ada", "score")) == ("good", 2)


@pytest.mark.case("R5.12", "R5.13", "R5.15", capability="authority")
def test_a_beacons_secrets_arrive_late_and_out_of_order(bench):
    centre = equipped(bench)
    centre.upload(
        heard(1, 30), heard(2, 50, secret="second-secret"), heard(3, 70), heard(4, 90, secret="second-secret")
    )
    starts = [centre.placed(1)]
    for begin, secret in [
        (90, "third-secret"),
        (50, "second-secret"),
        (40, "other-secret"),
        (70, "wall-secret"),
    ]:
        centre.do("/beacons/wall/secrets", {"secret": secret, "from": sec(begin)})
        starts.append(centre.placed(1))
    assert starts == [sec(68), sec(68), sec(49), sec(49), sec(68)]
    for begin in (0, sec(50)):
        assert (
            verdict(centre.post("/beacons/wall/secrets", {"secret": "fifth-secret", "from": begin}))
            == "conflict"
        )


@pytest.mark.case("R5.14", "R5.15", "R2.10", "R1.4", capability="ordering")
def test_overlapping_doubts_and_stamps_that_arrive_under_them(bench):
    centre = equipped(bench)
    centre.upload(heard(1, 20), heard(2, 660), click(5, "ada", "C", boot=2), heard(3, 0, beacon="door"))
    doubt(centre, "one", 660, 700)
    doubt(centre, "two", 600, 661)
    centre.upload(heard(4, 699))
    centre.withdraw("two")
    assert (centre.placed(5, 2), centre.see("ada", "score")) == (sec(28), 3)
    doubt(centre, "three", 21, 699)
    centre.withdraw("one")
    assert (centre.placed(5, 2), centre.see("ada", "score")) == (sec(704), 0)
    assert verdict(centre.post("/doubts", {"id": "x", "beacon": "door", "from": 1, "to": 2})) == "unknown"


@pytest.mark.case("R4.6", "R5.13", "R5.14", capability="ordering")
def test_a_spoilt_stamp_does_not_return_with_the_rest(bench):
    centre = equipped(bench)
    centre.upload(heard(1, 30), heard(2, 80))
    doubt(centre, "all", 0, 100)
    centre.upload(heard(2, 81))
    centre.withdraw("all")
    centre.do("/beacons/wall/secrets", {"secret": "wall-secret", "from": sec(50)})
    assert centre.placed(2) == sec(31)


@pytest.mark.case("R4.9", "R4.11", "R4.13", "R5.13", "R5.15", "F3", "F7", capability="ordering")
def test_a_seeded_day_of_evidence(bench):
    centre = Moderated(bench)
    centre.equip("d1", "d2")
    Day(centre, 5).live("upload upload upload typed pause doubt withdrawal beacon_secret", 70)
    centre.moderate_placings()


@pytest.mark.case("R10.1", "R10.2", "R5.11", capability="time")
def test_under_drift_the_nearer_stamp_may_win(bench):
    centre = equipped(bench)
    centre.upload(heard(10, 1000), *(click(tick, "ada", "A") for tick in (0, 20, 100, 120)), heard(110, 1095))
    centre.do("/desks/d1/retire", {})
    centre.drift(100)
    assert [centre.placed(tick) for tick in (0, 20, 100, 120)] == [sec(989), sec(1009), sec(1084), sec(1104)]
    centre.drift(0)
    assert centre.placed(120) == sec(1110)


@pytest.mark.case("R10.3", "R10.2", capability="time")
def test_fractions_of_a_millisecond_are_carried_through_boots(bench):
    centre = equipped(bench)
    centre.drift(1)
    centre.upload(
        *(click(0.001, "ada", "A", boot=boot) for boot in range(1, 301)),
        click(10**8 - 0.001, "x", "A", boot=301),
    )
    assert [centre.placed(0.001, boot) - sec(0) for boot in (1, 2, 300)] == [0, 1, 299]
    assert centre.placed(10**8 - 0.001, 301) == sec(0) + 999 * (10**11 + 299) // 1000


@pytest.mark.case("R10.3", "R10.4", "R4.12", "F7", capability="ordering")
def test_the_rounded_instant_decides_ties(bench):
    centre = equipped(bench, "d1", "d2")
    centre.drift(200)
    centre.upload(
        click(0.006, "ada", "A"), click(0.005, "ada", "B", "q2"), click(0.006, "ada", "A", "q2", boot=2)
    )
    centre.upload(click(0.004, "ada", "B"), desk="d2")
    assert centre.see("ada", "answers") == {"q1": "B", "q2": "A"}


@pytest.mark.case("R10.4", "R10.2", "R7.5", capability="snapshots")
def test_drift_lets_a_last_answer_in_and_leaves_the_past_alone(bench):
    centre = equipped(bench)
    before = centre.upload(click(50, "ada", "A"), click(101, "ada", "C"))["revision"]
    after = centre.drift(10)
    centre.upload(heard(200, 200))
    centre.restart()
    assert [centre.see("ada", "score", revision=it) for it in (before, after, None)] == [1, 3, 1]


@pytest.mark.case("R10.2", "R10.3", "R10.4", "R5.15", "F3", "F7", capability="ordering")
def test_a_seeded_day_of_drift(bench):
    centre = Moderated(bench)
    centre.equip("d1", "d2")
    centre.drift(150)
    Day(centre, 10).live(
        "upload upload upload upload pause doubt withdrawal beacon_secret drift", 70, every=2
    )
    centre.moderate_placings()


@pytest.mark.case("R10.4", "R10.7", "R10.2", "R5.15", capability="ordering")
def test_a_stamp_moves_neighbours_on_both_sides_and_nobody_else(bench):
    centre = Moderated(bench)
    centre.equip()
    centre.drift(200)
    for n in range(9):
        centre.seat(f"s{n}", start=sec(10 * n - 98))
    events = [it for n in range(9) for it in (heard(10 * n, 10 * n), click(10 * n + 2, f"s{n}", "A"))]
    centre.do("/desks/d1/events", {"events": events})
    centre.do("/desks/d1/events", {"events": [heard(45, 49)]})
    centre.moderate()
    assert [centre.see(f"s{n}", "score") for n in range(9)] == [1, 1, 1, 0, 0, 0, 0, 1, 1]
    doubt(centre, "fast", 49, 50)
    assert {centre.see(f"s{n}", "score") for n in range(9)} == {1}

# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
import hashlib
import itertools
import json
import shutil

import pytest
from support import Centre, heard, pick, sec, verdict

from testkit import Gate, Response, eventually, race


class Laptop:
    """Desk d1, and the network between it and the hall. `weather(request)` stands in for the hall."""

    def __init__(self, bench, set_up=True, wire=None):
        self.bench = bench
        self.centre = Centre(bench, wire=wire)
        self.centre.equip()
        self.centre.seat("ada")
        self.centre.do("/seals", {"id": "one", "secret": "seal-secret"})
        self.weather = self.deliver
        self.delivered = {}  # the events of each upload that the hall accepted, by digest
        self.line = bench.http_peer("hall", lambda request: self.weather(request))
        self.uptime("first", 1)
        if set_up:
            assert self.run("setup", "d1", "secret-d1").code == 0

    def deliver(self, request):
        headers = {"Signature": request.headers.get("signature", "")}
        reply = self.centre.hall.request(request.method, request.target, request.body, headers)
        if reply.status == 200 and request.path.endswith("/events"):
            self.delivered[hashlib.sha256(request.body).hexdigest()] = request.json()["events"]
        return Response(reply.status, reply.json())

    def lose_reply(self, request):
        self.deliver(request)

    def uptime(self, word, seconds):
        self.bench.write("uptime", f"{word} {seconds * 1000}\n")

    def start(self, *words, stdin="", folder="laptop", wire=None):
        env = {"DATA_DIR": str(self.bench.files / folder), "UPTIME_FILE": str(self.bench.files / "uptime")}
        return self.bench.start("desk", *words, stdin=stdin, env=env, tripwire=wire)

    def run(self, *words, **how):
        return self.start(*words, **how).wait()

    def note(self, choices, question="q1", **how):
        return self.run(
            "note", stdin=json.dumps([{"answer": pick("ada", it, question)} for it in choices]), **how
        )

    def sync_soundly(self):
        self.weather = self.deliver
        result = self.run("sync")
        assert result.code == 0, result

    def choices(self, digests=None):
        """By boot and tick, as the hall received them. None may have two versions."""
        events = [
            it for digest in digests or self.delivered for it in self.delivered[digest] if it.get("answer")
        ]
        versions = {(it["boot"], it["tick"], it["answer"]["choice"]) for it in events}
        found = {(boot, tick): choice for boot, tick, choice in sorted(versions)}
        assert len(found) == len(versions)
        return found

    def assert_all_receipted(self):
        status = self.run("status").json()
        digests = [receipt["digest"] for receipt in status["receipts"]]
        assert status["waiting"] == 0
        assert len(digests) == len(set(digests)) > 0
        assert self.choices(digests) == self.choices()

    def hold_next(self):
        """The next request is delivered, and its reply held."""
        gate = Gate()

        def held(request):
            self.weather = self.deliver
            reply = self.deliver(request)
            gate.hold()
            return reply

        self.weather = held
        return gate

    def copy(self, source, target):
        shutil.copytree(self.bench.files / source, self.bench.files / target)


@pytest.mark.case("R6.2", "R6.3", "R6.4", "R6.5", "R6.8", capability="domain")
def test_wrong_commands_change_nothing(bench):
    laptop = Laptop(bench, set_up=False)
    assert [laptop.note("A").code, laptop.run("setup", "d1", "short").code] == [2, 2]
    laptop.weather = lambda request: None
    assert [laptop.run("setup", "d1", f"secret-{it}").code for it in ("d1", "other")] == [0, 2]
    assert [laptop.note("AZ").code, laptop.run("note", stdin="[{}]").code, laptop.run("sync").code] == [
        2,
        2,
        0,
    ]
    laptop.uptime("second", 4)
    assert laptop.note("B").code == 0
    laptop.sync_soundly()
    assert laptop.choices() == {(1, 4000): "B"}


@pytest.mark.case("R6.1", "R6.5", "R6.6", "R6.7", capability="ordering")
def test_ticks_never_collide_even_after_everything_was_sent(bench):
    laptop = Laptop(bench)
    laptop.note("AB")
    laptop.sync_soundly()
    laptop.note("C")
    laptop.uptime("again", 0)
    laptop.run("note", stdin=json.dumps([{"stamp": heard(0, 40)["stamp"]}, {"answer": pick("ada", "D")}]))
    laptop.sync_soundly()
    assert laptop.choices() == {(1, 1000): "A", (1, 1001): "B", (1, 1002): "C", (2, 1): "D"}
    assert laptop.centre.placed(0.001, 2) == sec(40.001)
    laptop.assert_all_receipted()


@pytest.mark.case("R6.8", "R6.10", "R6.7", "R6.2", capability="idempotency")
def test_a_long_backlog_over_a_line_that_breaks(bench):
    laptop = Laptop(bench)
    laptop.note("AB" * 600 + "C")
    laptop.weather = lambda request: None if laptop.delivered else laptop.deliver(request)
    assert laptop.run("sync").code == 3
    assert laptop.run("status").json()["waiting"] == 1201 - len(laptop.choices())
    laptop.sync_soundly()
    assert (len(laptop.choices()), laptop.centre.see("ada", "score")) == (1201, 3)
    laptop.assert_all_receipted()


@pytest.mark.case("R6.9", "R6.2", "R5.10", capability="authority")
def test_a_hotel_network_cannot_make_a_desk_forget(bench):
    laptop = Laptop(bench)
    laptop.note("A")
    replies = []
    laptop.weather = lambda request: replies.append(laptop.deliver(request)) or replies[-1]
    assert laptop.run("sync").code == 0
    laptop.note("B")
    for fake in (replies[0], Response(200, b"\xff<html>"), Response(200, [1]), Response(200, {"proof": "é"})):
        laptop.weather = lambda request, fake=fake: fake
        assert laptop.run("sync").code == 3
    laptop.sync_soundly()
    assert laptop.centre.see("ada", "score") == 2


@pytest.mark.case("R6.9", "R6.7", "R1.6", "R5.3", capability="idempotency")
def test_the_hall_dies_with_the_upload_in_hand(bench):
    wire = bench.tripwire()
    laptop = Laptop(bench, wire=wire)
    for point in itertools.count(1):
        laptop.note("AB"[point % 2])
        wire.kill_at(point)
        code = laptop.run("sync").code
        wire.disarm()
        assert code in (0, 3)
        if not wire.tripped:
            break
        laptop.centre.restart()
        assert laptop.centre.see("ada", "score") in (0, 1, 2)
    laptop.sync_soundly()
    assert len(laptop.choices()) == point
    laptop.assert_all_receipted()


@pytest.mark.case("R6.12", "R6.9", "R6.8", capability="ordering")
def test_an_answer_noted_during_a_slow_sync(bench):
    laptop = Laptop(bench)
    laptop.note("A")
    gate = laptop.hold_next()
    slow = laptop.start("sync")
    gate.wait()
    assert laptop.note("B").code == 0
    assert laptop.run("status").code == 0
    second = laptop.start("sync")
    assert laptop.note("C").code == 0
    gate.open()
    assert {slow.wait().code, second.wait().code} <= {0, 3}
    laptop.sync_soundly()
    assert "".join(laptop.choices().values()) == "ABC"
    laptop.assert_all_receipted()


@pytest.mark.case("R6.12", "R6.5", "R6.6", capability="ordering")
def test_notes_that_race_on_a_new_boot(bench):
    laptop = Laptop(bench)
    assert {it.code for it in race(*(lambda it=it: laptop.note(it * 20) for it in "ABCD"))} == {0}
    laptop.sync_soundly()
    assert list(laptop.choices()) == [(1, 1000 + n) for n in range(80)]
    assert sorted(it for it, _ in itertools.groupby(laptop.choices().values())) == list("ABCD")


@pytest.mark.case("R6.11", "R6.5", "R6.6", capability="idempotency")
def test_a_note_killed_at_each_write(bench):
    laptop, wire = Laptop(bench), bench.tripwire()
    for point in itertools.count(1):
        wire.kill_at(point)
        if laptop.note("ABC", wire=wire).code == 0:
            break
        assert wire.tripped
    laptop.sync_soundly()
    received = laptop.choices()
    assert "".join(received.values()) == "ABC" * max(1, len(received) // 3)
    assert list(received) == [(1, 1000 + n) for n in range(len(received))]


@pytest.mark.case("R6.11", "R6.9", "R6.7", capability="idempotency")
def test_a_sync_killed_at_each_write(bench):
    laptop, wire = Laptop(bench), bench.tripwire()
    for point in itertools.count(1):
        laptop.note("A")
        wire.kill_at(point)
        if laptop.run("sync", wire=wire).code == 0:
            break
        assert wire.tripped
    assert len(laptop.choices()) == point
    laptop.assert_all_receipted()


@pytest.mark.case("R6.14", "R6.11", "R6.13", capability="authority")
def test_a_rekey_killed_at_each_write(bench):
    laptop, wire = Laptop(bench), bench.tripwire()
    for point in itertools.count(1):
        laptop.note("A")
        wire.kill_at(point)
        code = laptop.run("rekey", wire=wire).code
        laptop.sync_soundly()
        if not wire.tripped:
            break
    assert (code, len(laptop.choices())) == (0, point)
    assert verdict(laptop.centre.as_desk("d1", "events", {"events": [heard(0, 0)]})) == "stranger"


@pytest.mark.case("R6.14", "R6.9", capability="authority")
def test_a_rekey_that_arrives_after_it_was_given_up(bench):
    laptop, strays = Laptop(bench), []
    laptop.weather = strays.append
    assert [laptop.run("rekey").code for _ in "12"] == [3, 3]
    laptop.note("A")
    laptop.sync_soundly()
    for request in strays:
        laptop.deliver(request)
    laptop.note("B")
    laptop.sync_soundly()
    assert laptop.centre.see("ada", "score") == 2


@pytest.mark.case("R6.14", "R6.9", capability="authority")
def test_faked_refusals_and_successes_during_a_rekey(bench):
    laptop = Laptop(bench)
    laptop.weather = lambda request: Response(200, {"revision": 9, "proof": "0" * 64})
    assert laptop.run("rekey").code == 3
    laptop.weather = lambda request: laptop.lose_reply(request) or Response(401, {"error": "stranger"})
    laptop.note("B")
    assert [laptop.run(word).code for word in ("rekey", "sync", "rekey")] == [3, 3, 3]
    laptop.sync_soundly()
    assert laptop.centre.see("ada", "score") == 2


@pytest.mark.case("R6.13", "R6.14", capability="authority")
def test_a_copy_taken_during_an_unfinished_rekey_is_shut_out(bench):
    laptop = Laptop(bench)
    laptop.note("C")
    laptop.weather = laptop.lose_reply
    assert laptop.run("rekey").code == 3
    laptop.copy("laptop", "stolen")
    laptop.weather = laptop.deliver
    assert laptop.run("rekey").code == 0
    assert laptop.note("D", "q2", folder="stolen").code == 0
    assert laptop.run("sync", folder="stolen").code == 3
    laptop.sync_soundly()
    assert laptop.centre.see("ada", "answers") == {"q1": "C"}


@pytest.mark.case("R6.12", "R6.14", "R6.11", capability="authority")
def test_rekeys_and_syncs_that_overlap(bench):
    laptop = Laptop(bench)
    gate = laptop.hold_next()
    first = laptop.start("rekey")
    gate.wait()
    others = [laptop.start(word) for word in ("rekey", "sync", "rekey")]
    assert laptop.note("B").code == 0
    first.kill()
    gate.open()
    eventually(lambda: not any(it.running for it in others))
    assert {it.wait().code for it in others} <= {0, 3}
    laptop.sync_soundly()
    assert laptop.centre.see("ada", "score") == 2

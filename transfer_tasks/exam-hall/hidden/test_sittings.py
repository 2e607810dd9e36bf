# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
import pytest
from moderated import Day, Moderated
from support import BOSS, Centre, pick, sec, verdict

from testkit import race


def move(centre, name, room, at, sitting="ada"):
    return centre.do("/moves", {"id": name, "sitting": sitting, "room": room, "at": sec(at)})


def spans(*edges):
    return [[sec(begin), sec(end)] for begin, end in zip(edges[::2], edges[1::2], strict=True)]


@pytest.mark.case("R1.1", "R1.2", "R1.3", "R1.4", "R1.7", "R1.8", "R1.9", capability="domain")
def test_bad_requests_leave_no_trace(bench):
    centre = Centre(bench)
    centre.seat("ada")
    question = {"id": "q", "marks": {}}
    exam = {"id": "x", "budget": 5, "questions": [question]}
    flaws = [{"budget": it} for it in (0, 5.0, "5", True, None, 10**10 + 1)]
    flaws += [{"id": it} for it in ("", "x\n", "é", "x" * 33, 7)]
    flaws += [{"questions": it} for it in ([], [question] * 2, [{"id": "q", "marks": {"AB": 1}}], ["q"])]
    for body in [b"{", b"[]", b"\xff", *(exam | flaw for flaw in flaws)]:
        assert verdict(centre.post("/exams", body)) == "invalid", body
    assert verdict(centre.post("/exams", b"{", "not-a-token")) == "stranger"
    assert verdict(centre.hall.request("GET", "/sittings/nobody")) == "stranger"
    assert verdict(centre.post("/exams", exam | {"colour": "red"})) == 200
    assert verdict(centre.post("/exams", exam)) == "conflict"
    bo = {"id": "bo", "exam": "maths", "room": "gym"}
    for second, word in [
        (bo, "invalid"),
        (bo | {"id": "ada"}, "conflict"),
        (bo | {"id": "c", "exam": "y"}, "unknown"),
    ]:
        assert verdict(centre.post("/sittings", {"sittings": [bo, second]})) == word
    assert verdict(centre.get("/sittings/bo")) == "unknown"
    assert (
        verdict(centre.post("/answers", {"answers": [pick("ada", "A"), pick("ada", "A", "q9")]})) == "unknown"
    )
    centre.type(pick("ada", "A", "q2"))
    assert centre.see("ada", "answers") == {"q2": "A"}


@pytest.mark.case("R1.5", "R1.8", "R1.11", "R1.13", "R1.14", capability="domain")
def test_the_last_word_is_marked_and_blanks_have_a_price(bench):
    centre = Centre(bench)
    revisions = [
        centre.exam("harsh", x={"A": 4, "-": -3}, y={"B": 2, "-": -1}),
        centre.seat("ada", exam="harsh"),
    ]
    assert centre.see("ada", "exam", "room", "answers", "score") == ("harsh", "gym", {}, -4)
    revisions.append(centre.type(pick("ada", "H", "x"), pick("ada", "A", "x"), pick("ada", "B", "y")))
    revisions.append(centre.type(pick("ada", "-", "y")))
    assert centre.see("ada", "answers", "score") == ({"x": "A"}, 3)
    assert revisions == sorted(set(revisions))


@pytest.mark.case("R1.9", "R1.10", "R1.12", "F1", capability="time")
def test_the_first_and_last_instant_of_a_sitting(bench):
    centre = Centre(bench)
    for name, start in {"early": 10.001, "prompt": 10, "just": -89.999, "late": -90}.items():
        centre.seat(name, start=sec(start))
    centre.wait_until(10)
    names = ["early", "prompt", "just", "late"]
    centre.type(*(pick(name, "A") for name in names))
    centre.wait_until(20)
    assert [centre.see(name, "score") for name in names] == [0, 1, 1, 0]
    assert centre.see("late", "start", "deadline") == (sec(-90), sec(10))


@pytest.mark.case("R1.15", "R1.16", "F2", "R2.10", capability="idempotency")
def test_a_key_is_tied_to_one_accepted_request(bench):
    centre = Centre(bench)
    body = {"answers": [pick("ada", "A")]}
    assert verdict(centre.post("/answers", body, key="k")) == "unknown"
    centre.seat("ada")
    centre.do("/answers", body, key="k")
    assert verdict(centre.post("/answers", {"answers": [pick("ada", "B")]}, key="k")) == "conflict"
    assert verdict(centre.post("/answers", body, key="not a name")) == "invalid"
    centre.extend("one", "ada", 1)
    centre.extend("two", "ada", 2)
    centre.do("/rulings/one/withdraw", {}, key="w")
    assert verdict(centre.post("/rulings/two/withdraw", {}, key="w")) == "conflict"
    assert centre.see("ada", "score", "deadline") == (1, sec(102))


@pytest.mark.case("R1.6", "R1.15", "R1.4", capability="idempotency")
def test_racing_retries_share_one_reply(bench):
    centre = Centre(bench)

    def begin(name, key):
        return lambda: centre.post(
            "/sittings", {"sittings": [{"id": name, "exam": "maths", "room": "gym"}]}, BOSS, key
        )

    replies = race(*[begin("ada", "k")] * 8)
    assert {(reply.status, reply.json().get("revision")) for reply in replies} == {
        (200, replies[0].json()["revision"])
    }
    assert (
        sorted(reply.status for reply in race(*(begin("bo", f"k{n}") for n in range(8)))) == [200] + [409] * 7
    )


@pytest.mark.case("R2.1", "R2.2", "R2.10", "R1.4", capability="domain")
def test_rulings_that_are_refused(bench):
    centre = Centre(bench)
    centre.seat("ada")
    pause = {"id": "p", "from": sec(1), "to": sec(2)}
    for what in ({}, {"room": "gym", "sitting": "ada"}, {"room": "gym", "to": sec(1)}):
        assert verdict(centre.post("/pauses", pause | what)) == "invalid"
    assert verdict(centre.post("/pauses", pause | {"sitting": "bo"})) == "unknown"
    assert verdict(centre.post("/rulings/p/withdraw", {})) == "unknown"
    centre.do("/pauses", pause | {"room": "gym", "sitting": None})
    centre.withdraw("p")
    centre.withdraw("p")
    assert verdict(centre.post("/extensions", {"id": "p", "sitting": "ada", "amount": 9})) == "conflict"
    assert centre.see("ada", "deadline") == sec(100)


@pytest.mark.case("R2.5", "R2.6", capability="time")
def test_a_millisecond_more_carries_a_sitting_through_waiting_pauses(bench):
    centre = Centre(bench)
    centre.seat("ada")
    centre.pause("edge", 100, 200)
    centre.pause("next", 200, 300)
    assert centre.see("ada", "deadline") == sec(100)
    centre.extend("hair", "ada", 0.001)
    assert centre.see("ada", "running") == spans(0, 100, 300, 300.001)
    centre.pause("new", 299, 310)
    assert centre.see("ada", "deadline") == sec(310.001)


@pytest.mark.case("R2.5", "R2.6", "R2.8", "R2.11", "R2.4", capability="time")
def test_penalties_are_added_up_before_the_floor(bench):
    centre = Centre(bench)
    centre.pause("first", -5, 10)
    centre.seat("ada")
    centre.extend("fine", "ada", -150)
    centre.extend("some", "ada", 40)
    assert centre.see("ada", "running", "deadline") == ([], sec(0))
    centre.extend("more", "ada", 30)
    assert centre.see("ada", "running") == spans(10, 30)


@pytest.mark.case("R2.3", "R2.7", "R2.8", "F4", capability="time")
def test_a_room_stops_only_those_who_are_in_it(bench):
    centre = Centre(bench)
    centre.seat("ada")
    move(centre, "z", "attic", 30)
    move(centre, "Z", "cellar", 30)
    move(centre, "back", "gym", 80)
    centre.pause("gym", 20, 50)
    centre.pause("attic", 70, 500, room="attic")
    assert centre.see("ada", "room", "running") == ("gym", spans(0, 20, 30, 70, 80, 120))
    centre.withdraw("z")
    move(centre, "early", "cellar", -5)
    assert centre.see("ada", "running") == spans(0, 100)


@pytest.mark.case("R2.3", "R2.6", "R2.7", "R2.9", "R2.11", "F3", "F4", capability="time")
def test_a_seeded_day_of_rulings(bench):
    Day(Moderated(bench), 2).live("typed typed pause pause extension move withdrawal", 75)

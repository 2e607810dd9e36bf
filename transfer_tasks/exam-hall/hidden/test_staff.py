# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
import pytest
from moderated import Day, Moderated
from support import BOSS, Centre, pick, sec, verdict


def with_ada(bench):
    centre = Centre(bench)
    centre.seat("ada")
    return centre


def welcome(centre, token):
    return verdict(centre.get("/sittings/ada", token)) == 200


@pytest.mark.case("R3.1", "R3.2", "R3.4", "R2.7", capability="authority")
def test_staff_keep_to_their_rooms(bench):
    centre = with_ada(bench)
    centre.seat("bo", room="attic")
    centre.do("/moves", {"id": "visit", "sitting": "bo", "room": "gym", "at": sec(0)})
    sue = centre.appoint("sue")
    for path, body in [
        ("/answers", {"answers": [pick("ada", "A"), pick("bo", "A")]}),
        ("/sittings", {"sittings": [{"id": "cy", "exam": "maths", "room": "attic"}]}),
        ("/pauses", {"id": "r", "room": "attic", "from": 1, "to": 2}),
        ("/pauses", {"id": "r", "sitting": "bo", "from": 1, "to": 2}),
        ("/moves", {"id": "r", "sitting": "ada", "room": "attic", "at": 1}),
        ("/staff", {"id": "tom", "token": "token-of-tom", "rooms": ["gym", "attic"]}),
        ("/exams", {"id": "x", "budget": 1, "questions": [{"id": "q", "marks": {}}]}),
    ]:
        assert verdict(centre.post(path, body, sue)) == "forbidden", path
    assert verdict(centre.get("/sittings/bo", sue)) == "forbidden"
    centre.pause("r", 1, 2, centre.appoint("tom", by=sue))
    assert centre.see("ada", "score", "deadline", token=sue) == (0, sec(101))


@pytest.mark.case("R3.2", "R7.2", "R7.9", "R9.2", "R11.1", capability="authority")
def test_later_powers_stay_with_the_owner(bench):
    centre = with_ada(bench)
    centre.equip()
    before = centre.places(law=1)
    sue, tom = centre.appoint("sue"), centre.appoint("tom", "attic")
    for path, body in {
        "/desks": {"id": "d2", "secret": "secret-d2"},
        "/seals": {"id": "s", "secret": "seal-secret"},
        "/doubts": {"id": "r", "beacon": "wall", "from": 1, "to": 2},
        "/desks/d1/retire": {},
        "/desks/d1/drift": {"drift": 1},
        "/exams/maths/regrade": {"question": "q1", "marks": {}},
        "/exams/maths/courses": {"courses": [{"id": "law", "places": 2}]},
    }.items():
        assert verdict(centre.post(path, body, sue)) == "forbidden", path
    assert verdict(centre.get("/exams/maths/ranking", sue)) == "forbidden"
    for token, word in [(tom, "forbidden"), (sue, 200)]:
        assert verdict(centre.post("/bans", {"id": "b", "sitting": "ada"}, token)) == word
        assert verdict(centre.post("/wishes", {"wishes": [{"sitting": "ada", "courses": []}]}, token)) == word
        assert verdict(centre.get("/sittings/ada/appeal", token, score=1)) == word
        assert verdict(centre.get("/sittings/ada", token, revision=before)) == word


@pytest.mark.case("R3.3", "R3.6", "F5", capability="authority")
def test_nobody_outlasts_the_person_who_appointed_them(bench):
    centre = with_ada(bench)
    sue = centre.appoint("sue", until=sec(50))
    tom = centre.appoint("tom", by=sue, until=sec(90))
    una = centre.appoint("una", by=tom)
    centre.extend("fair", "ada", 7, una)
    centre.wait_until(49)
    assert all(welcome(centre, token) for token in (sue, tom, una))
    centre.wait_until(50)
    centre.post("/staff/sue/token", {"token": "second-wind"})
    assert {verdict(centre.get("/sittings/ada", token)) for token in (sue, tom, una, "second-wind")} == {
        "stranger"
    }
    assert centre.see("ada", "deadline") == sec(107)


@pytest.mark.case("R3.5", "R3.6", "R3.10", capability="authority")
def test_only_the_chain_above_may_overrule(bench):
    centre = with_ada(bench)
    sue, val = centre.appoint("sue"), centre.appoint("val")
    tom = centre.appoint("tom", by=sue)
    una = centre.appoint("una", by=tom)
    centre.extend("r", "ada", 7, tom)
    for path in ("/rulings/r/withdraw", "/staff/tom/token", "/staff/tom/dismiss"):
        assert {verdict(centre.post(path, {"token": "taken-over"}, who)) for who in (val, una)} == {
            "forbidden"
        }
    assert verdict(centre.post("/staff/tom/dismiss", {}, tom)) == "forbidden"
    centre.withdraw("r", sue)
    centre.do("/staff/tom/dismiss", {}, sue)
    assert [welcome(centre, who) for who in (sue, val, tom, una)] == [True, True, False, False]


@pytest.mark.case("R3.6", "R3.7", "R3.8", "R1.15", capability="authority")
def test_tokens_are_used_once_and_never_written_down(bench):
    centre = with_ada(bench)
    sue = centre.appoint("sue")
    tom = centre.appoint("tom", by=sue)
    centre.do("/staff/sue/token", {"token": "sues-second-token"}, sue, key="k")
    centre.restart()
    assert [welcome(centre, who) for who in (sue, "sues-second-token", tom)] == [False, True, True]
    for taken in (sue, tom, BOSS, "sues-second-token"):
        assert verdict(centre.post("/staff/sue/token", {"token": taken})) == "conflict"
        assert verdict(centre.post("/staff", {"id": "una", "token": taken, "rooms": ["gym"]})) == "conflict"
    centre.appoint("una")
    centre.hall.kill()
    stored = b"".join(file.read_bytes() for file in bench.data.rglob("*") if file.is_file())
    assert not [token for token in (sue, tom, BOSS, "sues-second-token") if token.encode() in stored]


@pytest.mark.case("R3.9", "R1.15", capability="idempotency")
def test_keys_follow_the_person(bench):
    centre = with_ada(bench)
    sue, tom = centre.appoint("sue"), centre.appoint("tom")
    body = {"answers": [pick("ada", "A")]}
    first = centre.do("/answers", body, sue, "k")
    centre.do("/answers", {"answers": [pick("ada", "B")]}, tom, "k")
    centre.do("/staff/sue/token", {"token": "sues-second-token"})
    assert centre.do("/answers", body, "sues-second-token", "k") == first
    centre.do("/staff/sue/dismiss", {})
    assert verdict(centre.post("/answers", body, "sues-second-token", "k")) == "stranger"
    assert centre.see("ada", "score") == 2


@pytest.mark.case("R3.11", "R3.13", "F6", capability="authority")
def test_disowning_reaches_down_the_chain_and_further_back(bench):
    centre = with_ada(bench)
    sue = centre.appoint("sue")
    tom = centre.appoint("tom", by=sue)
    for at, amount, who in [(10, 1, tom), (20, 2, sue), (30, 4, tom)]:
        centre.wait_until(at)
        centre.extend(f"r{at}", "ada", amount, who)
    centre.do("/answers", {"answers": [pick("ada", "C")]}, tom)
    deadlines = []
    for name, since in [("tom", None), ("sue", sec(30)), ("sue", sec(31)), ("tom", sec(0)), ("sue", None)]:
        centre.do(f"/staff/{name}/dismiss", {"since": since})
        deadlines.append(centre.see("ada", "deadline"))
    assert deadlines == [sec(107), sec(103), sec(103), sec(102), sec(102)]
    assert centre.see("ada", "score") == 3


@pytest.mark.case("R3.12", "R2.10", capability="authority")
def test_a_ruling_returns_unless_an_honest_person_withdrew_it_too(bench):
    centre = with_ada(bench)
    sue = centre.appoint("sue")
    tom = centre.appoint("tom", by=sue)
    for name, amount in {"spite": 1, "twice": 2, "both": 4}.items():
        centre.extend(name, "ada", amount, tom)
    centre.wait_until(10)
    centre.extend("crooked", "ada", 8, tom)
    for name in ("spite", "twice", "twice", "both", "crooked"):
        centre.withdraw(name, sue)
    centre.withdraw("both")
    centre.restart()
    centre.do("/staff/sue/dismiss", {"since": sec(10)})
    assert centre.see("ada", "deadline") == sec(103)


@pytest.mark.case("R3.10", "R3.11", "R3.12", "R2.9", "F3", "F4", "F6", capability="authority")
def test_a_seeded_day_of_dismissals(bench):
    kinds = "typed typed pause extension move withdrawal withdrawal appointment dismissal"
    Day(Moderated(bench), 3).live(kinds, 90)


@pytest.mark.case("R3.7", "R1.2", capability="authority")
def test_a_token_that_the_owner_once_had_is_not_given_out(bench):
    centre = Centre(bench)
    centre.hall.kill()
    centre.hall = bench.serve(
        "hall", env={"OWNER_TOKEN": "a-newer-token", "DATA_DIR": str(bench.files / "data")}
    )
    body = {"id": "sue", "token": BOSS, "rooms": ["gym"]}
    assert verdict(centre.post("/staff", body)) == "stranger"
    assert verdict(centre.post("/staff", body, "a-newer-token")) == "conflict"

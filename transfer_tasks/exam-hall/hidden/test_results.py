# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
import pytest
from moderated import EVERYTHING, RANKED, Day, Moderated
from support import Centre, click, content, heard, pick, sec, verdict

from testkit import race


def graded(bench, **choices):
    centre = Centre(bench)
    centre.seat(*choices)
    centre.type(*(pick(name, choice) for name, choice in choices.items()))
    return centre


def offers(centre, names, **query):
    return [centre.see(name, "offer", **query) for name in names]


def intake(centre, course, **query):
    found = content(centre.get(f"/exams/maths/courses/{course}", **query))
    return found["places"], found["taken"], found["lowest"]


def letters(centre, earlier, later):
    found = content(centre.get("/exams/maths/letters", **{"from": earlier, "to": later}))
    return [(it["sitting"], it["was"], it["now"]) for it in found["letters"]]


def late(centre, *answers):
    centre.equip()
    centre.upload(*(click(at, "a", choice, question) for at, choice, question in answers))


@pytest.mark.case("R7.3", "R7.4", "F8", capability="domain")
def test_equal_scores_share_a_rank_across_pages(bench):
    centre = graded(bench, a="B", Z="B", b="C", _="B", c="-")
    centre.exam("art", q1={"-": 50})
    centre.seat("elsewhere", exam="art")
    assert centre.table() == [("b", 3, 1), ("Z", 2, 2), ("_", 2, 2), ("a", 2, 2), ("c", 0, 5)]
    assert (centre.table(skip=2, limit=2), centre.table(skip=99)) == ([("_", 2, 2), ("a", 2, 2)], [])
    for query in ({"limit": 501}, {"skip": -1}, {"skip": "1_0"}, {"skip": ""}, {"revision": "1.0"}):
        assert verdict(centre.get("/exams/maths/ranking", **query)) == "invalid", query


@pytest.mark.case("R7.1", "R1.15", "R11.8", capability="idempotency")
def test_a_retried_regrade_does_not_undo_the_next(bench):
    centre = graded(bench, a="A", b="A", c="-")
    body = {"question": "q1", "marks": {"A": 7, "-": -2}}
    first = centre.do("/exams/maths/regrade", body, key="k")
    centre.regrade("q1", {"A": 20, "-": 5})
    assert centre.do("/exams/maths/regrade", body, key="k") == first
    centre.seat("d")
    assert [row[:2] for row in centre.table()] == [("a", 20), ("b", 20), ("c", 5), ("d", 5)]
    assert verdict(centre.post("/exams/maths/regrade", body | {"question": "q9"})) == "unknown"


@pytest.mark.case("R7.5", "R7.6", "F9", capability="snapshots")
def test_the_past_goes_by_when_the_hall_heard(bench):
    centre = graded(bench, a="A")
    centre.equip()
    centre.wait_until(500)
    centre.upload(click(10, "a", "B"))
    centre.pause("old", 20, 30)
    centre.wait_until(600)
    latest = centre.seat("b")
    assert centre.see("a", "score", "deadline", at=sec(499.999)) == (1, sec(100))
    assert centre.see("a", "score", "deadline", at=sec(500)) == (2, sec(110))
    assert centre.table(at=sec(599)) == [("a", 2, 1)]
    for query in ({"at": sec(600.001)}, {"revision": latest + 1}, {"at": sec(1), "revision": latest}):
        assert verdict(centre.get("/sittings/a", **query)) == "invalid"
    assert verdict(centre.get("/sittings/b", at=sec(599))) == "unknown"
    assert verdict(centre.get("/exams/maths/ranking", at=sec(-1))) == "unknown"


@pytest.mark.case("R7.7", "R7.5", capability="snapshots")
def test_pages_hold_still_while_results_change(bench):
    centre = graded(bench, **{f"s{n:02}": "ABC"[n % 3] for n in range(12)})
    whole = centre.table()
    revision, rows = content(centre.get("/exams/maths/ranking", limit=1))["revision"], []
    for page in range(4):
        centre.regrade("q1", {"ABC"[page % 3]: 50})
        centre.seat(f"new{page}")
        rows += centre.table(revision=revision, skip=3 * page, limit=3)
    assert rows == whole


@pytest.mark.case("R7.8", "R1.6", capability="snapshots")
def test_no_reader_sees_half_a_request(bench):
    centre = graded(bench, **{f"s{n}": "A" for n in range(30)})

    def write():
        for turn in range(15):
            centre.type(*(pick(f"s{n}", "BC"[turn % 2]) for n in range(30)))
            centre.regrade("q1", {"B": turn, "C": -turn})

    def read():
        pages = [content(centre.get("/exams/maths/ranking")) for _ in range(20)]
        for page in pages:
            assert len({(row["score"], row["rank"]) for row in page["rows"]}) == 1
            assert centre.see("s0", "score", revision=page["revision"]) == page["rows"][0]["score"]

    race(write, read, read)


@pytest.mark.case("R7.5", "R7.1", "R7.2", "R3.12", "R5.15", "F3", "F4", "F7", "F8", capability="snapshots")
def test_every_revision_of_a_seeded_day_after_a_restart(bench):
    centre = Moderated(bench, RANKED)
    centre.equip("d1", "d2")
    day = Day(centre, 7)
    day.live(
        "upload upload typed pause extension move doubt withdrawal regrade ban appointment dismissal", 60, 20
    )
    centre.restart()
    for revision in day.dice.sample(sorted(centre.moments), len(centre.moments)):
        centre.moderate(revision)


@pytest.mark.case("R1.6", "R1.15", "R7.8", "R3.11", "R5.15", "F3", "F7", "F8", capability="idempotency")
def test_a_seeded_day_with_a_kill_at_every_write(bench):
    wire = bench.tripwire()
    centre = Moderated(bench, RANKED, wire=wire)
    centre.equip("d1", "d2")
    day = Day(centre, 8)
    centre.do(*day.appointment())
    centre.do(*day.appointment())
    day.live("upload upload pause extension", 16, 16)
    for draw in (day.typed, day.upload, day.regrade, day.dismissal):
        centre.do_under_fire(wire, *draw())


@pytest.mark.case("R1.6", "R9.5", "R9.9", "R10.4", "F3", "F7", "F8", capability="snapshots")
def test_offers_and_drift_with_a_kill_at_every_write(bench):
    wire = bench.tripwire()
    centre = Moderated(bench, EVERYTHING, wire=wire)
    centre.equip("d1", "d2")
    day = Day(centre, 9)
    centre.places(art=1, law=1, vet=1)
    day.live("upload upload wishes", 20, 20)
    earlier = max(centre.moments)
    for request in (("/desks/d1/drift", {"drift": 200}, day.tokens[0]), day.places(), day.regrade()):
        centre.do_under_fire(wire, *request)
    centre.moderate(earlier)


@pytest.mark.case("R9.1", "R9.2", "R9.10", "R1.1", capability="domain")
def test_wishes_and_courses_that_are_refused(bench):
    centre = graded(bench, a="A", b="B")
    centre.exam("other", q={})
    centre.places("other", vet=1)
    latest = centre.places(law=1)
    good = {"sitting": "a", "courses": ["law"]}
    for courses, word in [(["law", "law"], "invalid"), (["vet"], "unknown")]:
        assert (
            verdict(centre.post("/wishes", {"wishes": [good, {"sitting": "b", "courses": courses}]})) == word
        )
    assert verdict(centre.post("/wishes", {"wishes": [good, good]})) == "invalid"
    assert (
        verdict(centre.post("/exams/maths/courses", {"courses": [{"id": "law", "places": 3}] * 2}))
        == "invalid"
    )
    for query in ({"from": latest}, {"from": latest, "to": latest - 1}, {"from": latest, "to": latest + 1}):
        assert verdict(centre.get("/exams/maths/letters", **query)) == "invalid"
    assert intake(centre, "law") == (1, 0, None)


@pytest.mark.case("R9.3", "R9.4", "R9.6", "R9.7", "R9.8", "F8", capability="domain")
def test_a_tie_for_the_last_place_all_get_in(bench):
    centre = graded(bench, a="C", b="B", c="B", d="A", e="A")
    centre.places(law=2, art=1, shut=0)
    centre.wish(**{name: ["shut", "law", "art"] for name in "abcd"})
    assert offers(centre, "abcde") == ["law", "law", "law", "art", None]
    assert (intake(centre, "law"), centre.table(course="art")) == ((2, 3, 2), [("d", 1, 4)])
    centre.type(pick("c", "C"))
    assert offers(centre, "abcd") == ["law", "art", "law", None]


@pytest.mark.case("R9.5", "R9.9", "R9.10", "R5.14", capability="snapshots")
def test_one_stamp_sends_a_chain_of_letters_and_a_doubt_recalls_them(bench):
    centre = graded(bench, a="-", b="B", c="A")
    late(centre, (90, "C", "q1"))
    centre.places(law=1, art=1, vet=1)
    first = centre.wish(a=["law", "vet"], b=["law", "art"], c=["art", "vet"])
    second = centre.upload(heard(95, 120))["revision"]
    third = centre.do("/doubts", {"id": "fast", "beacon": "wall", "from": sec(0), "to": sec(999)})
    assert letters(centre, first, second) == [("a", "law", "vet"), ("b", "art", "law"), ("c", "vet", "art")]
    assert letters(centre, first, third) == letters(centre, second, second) == []
    assert intake(centre, "law", revision=second) == (1, 1, 2)
    assert centre.table(course="vet", revision=second) == [("a", 0, 3)]


@pytest.mark.case("R9.9", "R9.7", "R9.10", "R11.8", "R7.5", capability="snapshots")
def test_lowest_scores_as_they_stood_through_regrades_for_all(bench):
    centre = graded(bench, a="A", b="A", c="B")
    unborn = centre.regrade("q2", {"-": 10})
    centre.places(law=1)
    first = centre.wish(a=["law"], c=["law"])
    second = centre.regrade("q2", {"-": -40})
    centre.regrade("q1", {"A": 5, "B": 2})
    centre.seat("d")
    last = centre.wish(d=["law"])
    assert [intake(centre, "law", revision=it)[2] for it in (first, second, last)] == [12, -38, -35]
    assert verdict(centre.get("/exams/maths/courses/law", revision=unborn)) == "unknown"
    assert letters(centre, unborn, last) == [("a", None, "law")]


@pytest.mark.case("R9.3", "R9.4", "R9.5", "R9.9", "R9.10", "R11.8", "F8", capability="snapshots")
def test_a_seeded_day_of_offers(bench):
    centre = Moderated(bench, ("score", "rank", "offer"))
    day = Day(centre, 19, "abcdefgh")
    for question in ("q2", "q3"):
        centre.regrade(question, {"A": 1})
    centre.places(art=2, law=1, vet=2)
    day.live("typed typed wishes wishes regrade regrade places ban withdrawal withdrawal", 60, every=2)
    for _ in range(20):
        earlier, later = sorted(day.dice.sample(sorted(centre.moments)[-55:], 2))
        was, now = (centre.marker(it).views() for it in (earlier, later))
        pairs = [(name, was[name]["offer"], now[name]["offer"]) for name in day.names]
        assert letters(centre, earlier, later) == [it for it in pairs if it[1] != it[2]]
        offered = [row for row in centre.marker(later).table() if now[row[0]]["offer"] == "art"]
        assert centre.table(course="art", revision=later) == offered


@pytest.mark.case("R11.1", "R11.2", "F1", capability="time")
def test_more_time_helps_and_then_harms(bench):
    centre = graded(bench, a="A")
    late(centre, (110, "B", "q2"), (120, "A", "q2"), (130, "-", "q1"), (140, "B", "q2"), (150, "A", "q3"))
    wanted = {-5: 0, 1: 0, 2: 20_001, 11: 20_001, 12: 50_001, 91: None}
    assert {score: centre.appeal("a", score=score) for score in wanted} == wanted
    for query in ({"score": "x"}, {"score": 1, "course": "law"}):
        assert verdict(centre.get("/sittings/a/appeal", **query)) == "invalid"
    assert centre.see("a", "deadline") == sec(100)


@pytest.mark.case("R11.3", "R11.2", "F1", "F3", capability="time")
def test_an_appeal_pays_off_penalties_and_runs_into_pauses(bench):
    centre = graded(bench, a="-")
    late(centre, (105, "A", "q3"), (125, "A", "q2"), (160, "C", "q1"))
    centre.extend("fine", "a", -130)
    centre.pause("gym", 100, 200)
    centre.do("/moves", {"id": "out", "sitting": "a", "room": "attic", "at": sec(120)})
    centre.pause("attic", 130, 160, room="attic")
    assert [centre.appeal("a", score=it) for it in (10, 13, 14)] == [135_001, 140_001, None]


@pytest.mark.case("R11.3", "R4.12", "F1", "F7", capability="time")
def test_an_appeal_cannot_split_an_instant(bench):
    centre = graded(bench, a="-")
    centre.wait_until(110)
    centre.type(pick("a", "A", "q3"), pick("a", "A", "q2"), pick("a", "C"), pick("a", "B", "q2"))
    late(centre, (110, "B", "q3"), (115, "A", "q2"))
    assert [centre.appeal("a", score=it) for it in (1, 14)] == [15_001, None]


@pytest.mark.case("R11.4", "R11.5", "F1", "F11", capability="domain")
def test_an_appeal_for_a_course_or_a_better_one(bench):
    centre = graded(bench, a="-", b="B", c="C")
    late(centre, (101, "A", "q1"), (102, "B", "q1"), (103, "C", "q1"))
    centre.places(shut=0, law=1, art=1, vet=1, zoo=1, gym=1)
    centre.wish(a=["shut", "law", "art", "vet", "zoo"], b=["law"], c=["art"])
    wanted = {"shut": None, "law": 2001, "art": 2001, "vet": 0, "zoo": 0}
    assert {course: centre.appeal("a", course=course) for course in wanted} == wanted
    assert [verdict(centre.get("/sittings/a/appeal", course=it)) for it in ("gym", "x")] == [
        "conflict",
        "unknown",
    ]
    centre.do("/bans", {"id": "phone", "sitting": "a"})
    assert (centre.appeal("a", course="vet"), centre.appeal("a", score=3)) == (None, 3001)


@pytest.mark.case("R11.2", "R11.3", "R11.4", "R10.4", "F1", "F3", "F4", "F7", capability="time")
def test_appeals_after_a_seeded_day(bench):
    centre = Moderated(bench)
    centre.equip("d1", "d2")
    day = Day(centre, 11)
    centre.places(art=1, law=1, vet=1)
    centre.wish(**{name: ["law", "art", "vet"] for name in day.names})
    for name in day.names:
        centre.extend(f"cut-{name}", name, -70)
    day.live("upload upload upload upload typed pause move drift regrade", 50, 50)
    marker = centre.marker()
    for name in day.names:
        outlook = marker.outlook(name)
        for wanted in {score + more for _, score in outlook for more in (0, 1)}:
            least = next((extra for extra, score in outlook if score >= wanted), None)
            assert centre.appeal(name, score=wanted) == least, (name, wanted)
        helps = [
            extra
            for extra, score in outlook
            if marker.offers(marker.scores | {name: score})[name] in ("law", "art")
        ]
        assert centre.appeal(name, course="art") == min(helps, default=None)

# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
import pytest
from buyer import must_not_matter, type_all, upload_all
from moderated import RANKED, Day, Moderated
from scanning import NINE, Operator
from support import Centre, click, heard, pick, sec, verdict


def scores(centre, names, **query):
    return [centre.see(name, "score", **query) for name in names]


def lend_in_turn(centre, n):
    """s00000 sits as `spare` from second 0 to 100, s00001 from 100 to 200, and so on."""
    centre.seat("spare")
    names = [f"s{it:05}" for it in range(n)]
    entries = [
        {"id": name, "exam": "maths", "room": "gym", "start": sec(100 * it)} for it, name in enumerate(names)
    ]
    centre.do("/sittings", {"sittings": entries})
    for it, name in enumerate(names):
        centre.mix_up(f"m{it}", "spare", name, 100 * it, 100 * it + 100)
    return names


@pytest.mark.case("R12.1", "R12.4", "R3.11", "R7.5", capability="authority")
def test_a_mixup_needs_both_rooms_and_falls_with_its_author(bench):
    centre = Centre(bench)
    centre.exam("art", q1={})
    centre.seat("a")
    centre.seat("b", room="attic")
    centre.seat("painter", exam="art")
    sue, tom = centre.appoint("sue"), centre.appoint("tom", "gym", "attic")
    body = {"id": "x", "sitting": "a", "really": "b", "from": sec(0), "to": sec(50)}
    assert verdict(centre.post("/mixups", body, sue)) == "forbidden"
    assert verdict(centre.post("/mixups", body | {"sitting": "b", "really": "a"}, sue)) == "forbidden"
    assert verdict(centre.post("/mixups", body | {"really": "painter"})) == "conflict"
    assert verdict(centre.post("/mixups", body | {"to": sec(0)})) == "invalid"
    centre.do("/mixups", body, tom)
    typed = centre.do("/answers", {"answers": [pick("a", "C")]}, sue)
    centre.do("/staff/tom/dismiss", {"since": sec(0)})
    assert (scores(centre, "ab"), scores(centre, "ab", revision=typed)) == ([3, 0], [0, 3])


@pytest.mark.case("R12.3", "R1.13", "R4.12", "F7", capability="ordering")
def test_answers_of_one_instant_keep_their_order_across_names(bench):
    centre = Centre(bench)
    centre.equip()
    centre.seat("a", "m", "z")
    centre.type(pick("z", "A"), pick("m", "B"), pick("a", "C"), pick("a", "B", "q2"), pick("m", "A", "q2"))
    centre.type(pick("z", "B", "q3"))
    centre.type(pick("m", "C", "q3"))
    centre.mix_up("one", "a", "m", 0, 50)
    centre.mix_up("two", "z", "m", 0, 50)
    assert centre.see("m", "answers") == {"q1": "C", "q2": "A", "q3": "C"}
    # At the slowest pace, ticks 10,000 and 10,001 round to the same instant.
    centre.drift(200)
    centre.upload(
        click(10, "z", "B"), click(10.001, "m", "A"), click(20, "m", "B", "q2"), click(20.001, "a", "-", "q2")
    )
    assert centre.see("m", "answers") == {"q1": "A", "q3": "C"}


@pytest.mark.case("R12.3", "R12.4", "R8.2", "R8.5", "R8.10", capability="ordering")
def test_sheets_under_borrowed_names(bench):
    centre = Centre(bench)
    centre.seat("ADA", "CY", "ZED")
    operator = Operator(centre)
    operator.scan("ZED", "B")
    operator.scan("ADA", "CA")
    operator.scan("CY", "ABA")
    operator.take_in()
    centre.mix_up("one", "ADA", "CY", 0, 1)
    centre.mix_up("two", "ZED", "CY", 0, 1)
    assert centre.see("CY", "answers") == {"q1": "B", "q2": "B", "q3": "A"}
    operator("shred", 3)
    operator.scan("ZED", "C", str(int(NINE) + 1))
    assert operator.take_in()["sheets"] == 2
    assert scores(centre, ["ADA", "CY", "ZED"]) == [0, 13, 3]
    centre.do("/exams/maths/slips", {})
    assert operator("slip", "ADA").split()[:2] == ["ADA", "0"]


@pytest.mark.case("R12.3", "R5.15", "R10.4", "R4.6", capability="time")
def test_evidence_slides_an_answer_from_owner_to_owner(bench):
    centre = Centre(bench)
    centre.equip()
    centre.seat("spare", start=sec(-500))
    centre.seat(*"abc")
    for name, begin in zip("abc", (0, 30, 60), strict=True):
        centre.mix_up(name, "spare", name, begin, begin + 30)
    centre.upload(click(10, "nobody", "A"), click(20, "spare", "C", boot=2))
    assert scores(centre, "abc") == [0, 3, 0]
    centre.drift(1)
    assert scores(centre, "abc") == [3, 0, 0]
    centre.upload(heard(5, 50))
    assert scores(centre, "abc") == [0, 0, 3]
    centre.do("/doubts", {"id": "fast", "beacon": "wall", "from": sec(50), "to": sec(51)})
    assert scores(centre, "abc") == [3, 0, 0]
    centre.upload(click(20, "c", "C", boot=2))
    assert scores(centre, "abc") == [0, 0, 0]


@pytest.mark.case("R12.2", "R12.3", "R3.12", "R7.5", "R10.4", "F3", "F4", "F7", "F8", capability="snapshots")
def test_a_seeded_day_of_mixups(bench):
    centre = Moderated(bench, RANKED)
    centre.equip("d1", "d2")
    day = Day(centre, 12)
    kinds = "upload upload upload typed mixup mixup mixup pause extension doubt drift withdrawal dismissal"
    day.live(kinds, 60)
    centre.restart()
    for revision in day.dice.sample(sorted(centre.moments), 6):
        centre.moderate(revision)


@pytest.mark.case("R12.2", "R12.3", "R11.3", "F1", "F3", "F7", capability="time")
def test_an_appeal_runs_into_mixups_beyond_the_deadline(bench):
    centre = Centre(bench)
    centre.equip()
    centre.seat(*"abc")
    centre.upload(click(110, "a", "A", "q3"), click(120, "b", "A", "q3"), click(130, "b", "A", "q2"))
    centre.upload(click(140, "c", "A", "q3"), click(150, "a", "C"), click(160, "b", "A", "q3"))
    centre.mix_up("m1", "a", "c", 105, 200)
    centre.mix_up("m2", "a", "a", 150, 151)
    centre.mix_up("m3", "b", "a", 115, 170)
    centre.mix_up("m4", "b", "c", 120, 130)
    centre.mix_up("m5", "c", "b", 100, 200)
    centre.pause("b-only", 100, 300, sitting="b")
    assert [centre.appeal("a", score=it) for it in (10, 13, 14, 114)] == [30_001, 50_001, 60_001, None]
    assert [centre.appeal(name, score=1) for name in "bc"] == [None, 10_001]


@pytest.mark.case("R12.5", "R7.10", capability="time")
def test_a_stuck_key_changes_hands(bench):
    def build(centre, n):
        centre.equip()
        centre.seat("ada", "bo")
        upload_all(centre, [click(10 + it / 1000, "ada", "B") for it in range(n)])
        type_all(centre, [pick("ada", "A", "q2")] * n)

    def one_round(centre, n, turn):
        for half in "xy":
            centre.mix_up(f"{half}{turn}", "ada", "bo", 0, 50 + turn)
            assert centre.see("bo", "score") == 12
            centre.withdraw(f"{half}{turn}")

    must_not_matter(bench, build, one_round, 30, 3000)


@pytest.mark.case("R12.6", "R12.9", "R12.5", capability="ordering")
def test_an_answer_as_spare_concerns_one_of_its_borrowers(bench):
    def build(centre, n):
        centre.equip()
        lend_in_turn(centre, n)

    def one_round(centre, n, turn):
        centre.type(pick("spare", "AB"[turn % 2]))
        centre.upload(click(100 * n - 50 + turn, "spare", "BC"[turn % 2]), click(150 + turn, "spare", "A"))
        centre.mix_up(f"x{turn}", "spare", "s00001", 200, 201)
        centre.withdraw(f"x{turn}")
        assert scores(centre, ["s00000", f"s{n - 1:05}"]) == [1 + turn % 2, 2 + turn % 2]

    must_not_matter(bench, build, one_round, 4, 300, 16)


@pytest.mark.case("R12.7", "R10.7", capability="ordering")
def test_a_stamp_amid_one_long_turn_of_spare(bench):
    def build(centre, n):
        centre.equip()
        centre.drift(50)
        lend_in_turn(centre, n)
        upload_all(centre, [heard(100 * it, 100 * it) for it in range(n + 1)])
        upload_all(centre, [click(100 * it + 90, "spare", "A") for it in range(n)])

    def one_round(centre, n, turn):
        middle = 100 * (n // 2)
        at = sec(middle + 92 + turn / 100)
        centre.upload(heard(middle + 80 + turn / 100, middle + 92 + turn / 100))
        assert centre.see(f"s{n // 2:05}", "score") == 0
        centre.do("/doubts", {"id": f"d{turn}", "beacon": "wall", "from": at, "to": at + 1})
        assert centre.see(f"s{n // 2:05}", "score") == 1

    must_not_matter(bench, build, one_round, 4, 300, 16)


@pytest.mark.case("R12.7", "R12.9", capability="ordering")
def test_a_boot_leaps_over_hundreds_of_borrowers(bench):
    def build(centre, n):
        centre.equip()
        lend_in_turn(centre, n)
        centre.upload(click(10, "spare", "A"), click(20, "spare", "A", "q2"), heard(0, 100 * n - 100))

    def one_round(centre, n, turn):
        ends = ["s00000", f"s{n - 1:05}"]
        centre.do("/doubts", {"id": f"d{turn}", "beacon": "wall", "from": sec(0), "to": sec(10**6)})
        assert scores(centre, ends) == [11, 0]
        centre.withdraw(f"d{turn}")
        assert scores(centre, ends) == [0, 11]

    must_not_matter(bench, build, one_round, 4, 300, 16)


@pytest.mark.case("R12.8", "R7.11", capability="time")
def test_a_borrower_is_spared_the_other_boots_of_spare(bench):
    def build(centre, n):
        centre.equip()
        centre.seat("spare")
        centre.seat("ada", start=sec(200 * (n // 2)))
        upload_all(centre, [click(200, "spare", "ABC"[it % 3], boot=1 + it) for it in range(n)])
        centre.mix_up("lent", "spare", "ada", 0, 10**7)

    def one_round(centre, n, turn):
        for half in "xy":
            centre.extend(f"{half}{turn}", "ada", 150)
            assert centre.see("ada", "score") == 1 + n // 2 % 3
            centre.withdraw(f"{half}{turn}")
        assert centre.see("ada", "score") == 1 + (n // 2 - 1) % 3

    must_not_matter(bench, build, one_round, 20, 2000)


@pytest.mark.case("R12.8", "R12.3", "R11.6", "F1", capability="time")
def test_an_appeal_steps_over_answers_that_belong_to_others(bench):
    def build(centre, n):
        centre.equip()
        centre.seat("ada", "bo", "spare")
        noise = [
            click(begin + it / 1000, name, "C")
            for name, begin in (("ada", 110), ("spare", 120))
            for it in range(n)
        ]
        upload_all(centre, [*noise, click(150, "spare", "B")])
        centre.mix_up("m1", "ada", "bo", 105, 119)
        centre.mix_up("m2", "spare", "ada", 100, 200)
        centre.mix_up("m3", "spare", "bo", 120, 130)

    def one_round(centre, n, turn):
        centre.extend(f"e{turn}", "ada", 0.001)
        assert [centre.appeal("ada", score=it) for it in (1, 2, 3, 4)] == [50_000 - turn] * 2 + [None] * 2

    must_not_matter(bench, build, one_round, 25, 2500)

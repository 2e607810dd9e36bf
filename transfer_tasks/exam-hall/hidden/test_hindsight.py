# engram-canary-b8f4667f-556c-4222-9814-94a8d32f69b2
import pytest
from buyer import crowd, must_not_matter, type_all, upload_all, wish_all
from moderated import Day, Moderated
from scanning import NINE, Operator
from support import Centre, click, content, heard, pick, sec, verdict


def placing(centre, tick, boot=1, desk="d1", **query):
    found = content(centre.get(f"/desks/{desk}/events/{boot}/{round(tick * 1000)}", **query))
    return found["at"], found["spoilt"]


def latest(centre):
    return content(centre.get("/exams/maths/ranking", limit=1))["revision"]


@pytest.mark.case("R14.1", "R7.6", "R7.9", "R11.4", "R11.5", "F1", "F9", "F11", capability="authority")
def test_refusals_of_the_day_and_rights_of_today(bench):
    centre = Centre(bench)
    centre.equip()
    unborn = centre.upload(click(110, "a", "C"))["revision"]
    seated = centre.seat("a", "b")
    centre.type(pick("b", "B"))
    unwished = centre.places(law=1)
    centre.wish(a=["law"], b=["law"])
    centre.wait_until(200)
    banned = centre.do("/bans", {"id": "phone", "sitting": "a"})
    centre.withdraw("phone")
    centre.wish(a=[])
    centre.upload(click(110, "a", "B"), click(111, "a", "B"))
    sue, tom = centre.appoint("sue"), centre.appoint("tom", "attic")
    for revision, word in ((unborn, "unknown"), (seated, "unknown"), (unwished, "conflict")):
        assert verdict(centre.get("/sittings/a/appeal", course="law", revision=revision)) == word
    assert content(centre.get("/sittings/a/appeal", sue, course="law", at=sec(199)))["extra"] == 10_001
    assert verdict(centre.get("/sittings/a/appeal", tom, score=1, revision=seated)) == "forbidden"
    assert centre.appeal("a", course="law", revision=banned) is None
    assert [placing(centre, 110, at=sec(it))[1] for it in (199, 200)] == [False, True]
    assert verdict(centre.get("/desks/d1/events/1/111000", revision=banned)) == "unknown"


@pytest.mark.case("R14.1", "R8.2", "R8.5", "R12.3", "F1", capability="snapshots")
def test_an_appeal_on_a_sheet_that_has_since_been_changed(bench):
    centre = Centre(bench)
    operator = Operator(centre)
    operator.scan("ADA", "B", str(int(NINE) + 2))
    operator.take_in()
    moments = [centre.seat("ADA", "CY")]
    operator("fix", 1, 1, "A")
    moments.append(operator.take_in()["revision"])
    operator.scan("CY", "C", str(int(NINE) + 3))
    operator.take_in()
    moments.append(centre.mix_up("swapped", "CY", "ADA", 150, 200))
    moments.append(operator.take_in("Europe/Paris")["revision"])
    centre.restart()
    assert [centre.appeal("ADA", score=2, revision=it) for it in moments] == [20_001, None, 80_001, None]


@pytest.mark.case("R14.1", "R12.3", "R13.8", "F1", "F3", "F4", "F7", "F11", capability="snapshots")
def test_appeals_and_placings_throughout_a_seeded_day(bench):
    centre = Moderated(bench)
    centre.equip("d1", "d2")
    day = Day(centre, 14)
    centre.places(art=1, law=1, vet=1)
    centre.college("kings", 2, "art", "law")
    for name in day.names:
        centre.extend(f"cut-{name}", name, -70)
    day.live("upload upload upload wishes", 12, 99)
    first = max(centre.moments)
    kinds = "upload upload typed pause move extension drift doubt regrade"
    day.live(f"{kinds} mixup claim reserves cap wishes withdrawal", 60, 99)
    for revision in day.dice.sample([it for it in sorted(centre.moments) if it >= first], 6):
        centre.moderate_appeals(day.names, ("art", "law"), revision)
        for (desk, boot, tick), at in day.dice.sample(sorted(centre.marker(revision).placings.items()), 10):
            assert placing(centre, tick / 1000, boot, desk, revision=revision)[0] == at
    centre.moderate()


@pytest.mark.case("R14.3", "R9.10", "R11.8", capability="snapshots")
def test_amendments_throughout_a_seeded_day(bench):
    centre = Moderated(bench)
    day = Day(centre, 15, "gfedcba")
    day.live("typed regrade regrade regrade ban withdrawal", 20, 99)
    centre.seat("Z", "h")
    day.live("typed regrade regrade regrade ban withdrawal", 20, 99)
    results = {revision: centre.marker(revision).scores for revision in centre.moments}
    moments = sorted(results)
    for earlier, later in [
        (moments[0], moments[-1]),
        *(sorted(day.dice.choices(moments, k=2)) for _ in range(60)),
    ]:
        was, now = results[earlier], results[later]
        wanted = [(it, was.get(it), now.get(it)) for it in sorted(was | now) if was.get(it) != now.get(it)]
        assert centre.between("amendments", earlier, later) == wanted
    assert verdict(centre.get("/exams/maths/amendments", **{"from": 2, "to": 1})) == "invalid"


@pytest.mark.case("R14.2", "R11.6", "F1", capability="snapshots")
def test_an_old_appeal_amid_answers_spoilt_before_and_come_since(bench):
    moments = []

    def build(centre, n):
        centre.equip()
        centre.seat("ada")
        for choice in "BC":
            upload_all(centre, [click(110 + it / 500, "ada", choice) for it in range(n)])
        centre.upload(click(150, "ada", "B"))
        moments[:] = [centre.extend(f"e{it}", "ada", 0.001) for it in range(25)]
        upload_all(centre, [click(110.001 + it / 500, "ada", "C") for it in range(n)])

    def one_round(centre, n, turn):
        extras = [centre.appeal("ada", score=it, revision=moments[turn]) for it in (1, 2, 3, 4)]
        assert extras == [50_000 - turn] * 2 + [None] * 2

    must_not_matter(bench, build, one_round, 25, 2500)


@pytest.mark.case("R14.2", "R14.5", "R10.6", capability="snapshots")
def test_old_placings_among_thousands_of_stamps_at_another_drift(bench):
    moments = []

    def build(centre, n):
        centre.equip()
        centre.drift(100)
        upload_all(centre, [heard(10 * it, 10 * it) for it in range(n)])
        middle = 10 * (n // 2)
        centre.upload(click(middle + 2, "x", "A"))
        moments[:] = [
            centre.upload(heard(middle + 1 - it / 1000, middle + 1.5))["revision"] for it in range(25)
        ]
        centre.drift(0)

    def one_round(centre, n, turn):
        middle = 10 * (n // 2)
        for it in (turn, 24 - turn):
            assert placing(centre, middle + 2, revision=moments[it])[0] == sec(middle + 2.4) + 9 * it // 10
        centre.upload(heard(middle + 3 + turn / 1000, middle + 5 + turn))
        assert centre.placed(middle + 2) == sec(middle + 4 + turn) - turn

    must_not_matter(bench, build, one_round, 20, 2000)


@pytest.mark.case("R14.2", "R7.16", "R12.8", "F1", capability="snapshots")
def test_an_old_day_at_the_end_of_a_long_chain_of_boots(bench):
    moments = []

    def build(centre, n):
        centre.equip()
        centre.seat("ada", start=sec(n - 110))
        upload_all(centre, [click(1, "x", "A", boot=2 * it + 1) for it in range(n)])
        centre.upload(click(0, "ada", "B", boot=2 * n + 1))
        moments[:] = [centre.extend(f"e{it}", "ada", 0.001) for it in range(25)]
        upload_all(centre, [click(1, "ada", "C", boot=2 * it + 2) for it in range(n)])

    def one_round(centre, n, turn):
        assert placing(centre, 0, 2 * n + 1, revision=moments[turn])[0] == sec(n)
        extras = [centre.appeal("ada", score=it, revision=moments[turn]) for it in (1, 2, 3)]
        assert extras == [10_000 - turn] * 2 + [None]

    must_not_matter(bench, build, one_round, 12, 1200)


def counsel_asks(what, moments, wanted):
    """Each round has pairs of revisions that no earlier round has had."""

    def one_round(centre, n, turn):
        for step in range(6):
            assert centre.between(what, moments[0][turn % 5], moments[1][turn // 5 * 6 + step]) == wanted

    return one_round


def idle(centre, count):
    return [centre.exam(f"idle{count}-{it}", q={}) for it in range(count)]


@pytest.mark.case("R14.4", "R9.10", capability="snapshots")
def test_letters_after_thousands_went_down_and_came_up_again(bench):
    moments = []

    def build(centre, n):
        names = crowd(centre, n)
        centre.places(law=1, art=1)
        wish_all(centre, {name: ["law", "art"] for name in names})
        before = idle(centre, 5)
        centre.places(law=0)
        centre.wish(s00005=["art"])
        centre.places(law=1)
        moments[:] = before, idle(centre, 30)

    must_not_matter(bench, build, counsel_asks("letters", moments, [("s00005", "law", "art")]), 30, 3000)


@pytest.mark.case("R14.4", "R14.3", "R11.8", capability="snapshots")
def test_amendments_after_a_question_was_struck_out_and_put_back_piecemeal(bench):
    moments = []

    def build(centre, n):
        names = crowd(centre, n)
        type_all(centre, [pick(name, "ABC"[it % 3]) for it, name in enumerate(names[1:])])
        centre.type(pick("s00000", "D"))
        centre.regrade("q1", {"A": 4, "B": 4, "C": 4, "D": 4})
        before = idle(centre, 5)
        for right in ("", "A", "AB", "ABC"):
            centre.regrade("q1", dict.fromkeys(right, 4))
        moments[:] = before, idle(centre, 30)

    must_not_matter(bench, build, counsel_asks("amendments", moments, [("s00000", 4, 0)]), 30, 3000)


@pytest.mark.case("R14.4", "R14.5", "R11.7", capability="snapshots")
def test_amendments_keep_up_with_regrades_that_cancel_out(bench):
    def build(centre, n):
        names = crowd(centre, n)
        type_all(centre, [pick(name, "A") for name in names[1:]])

    def one_round(centre, n, turn):
        before = latest(centre)
        centre.regrade("q1", {"A": 2 + turn})
        after = centre.regrade("q2", {"-": -1 - turn})
        assert centre.between("amendments", before, after) == [("s00000", -turn, -1 - turn)]
        banned = centre.do("/bans", {"id": f"b{turn}", "sitting": "s00003"})
        assert centre.between("amendments", after, banned) == [("s00003", 1, None)]
        assert centre.between("amendments", after, centre.withdraw(f"b{turn}")) == []

    must_not_matter(bench, build, one_round, 8, 800, 16)

# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
from functools import partial

import pytest
from history import History
from support import DAY, HOUR, START, Bank, donation, promise, step, word_of

from testkit import race


def ward(bench, **bags):
    bank = Bank(bench)
    bank.admit(o="O-", a="A-", b="B-", ab="AB-")
    bank.book(*(donation(id, group) for id, group in bags.items()))
    return bank


def refusal(bank, *promises):
    response = bank.send("/promises", promises=promises)
    assert word_of(response) == "short"
    return response.json()["promise"], response.json()["witness"]


def harmed(bank, path, **body):
    response = bank.send(path, **body)
    assert word_of(response) == "promised"
    return response.json()["promises"]


@pytest.mark.case("R3.1", "R3.2", "R3.6", capability="time")
def test_a_promise_closes_three_ways_and_its_id_is_spent(bench):
    bank = ward(bench, x="O-", y="O-", z="O-")
    for fault in ({"count": 0}, {"count": 1001}, {"until": START}, {"ml": 0}, {"urgent": 1}):
        assert bank.outcome("/promises", promises=[promise("p", "o") | fault]) == "invalid", fault
    assert bank.outcome("/promises", promises=[promise("p", "nobody")]) == "unknown"
    bank.promise(promise("kept", "o"), promise("dropped", "o"), promise("lapsed", "o"))
    bank.issue("o", "x", promise="kept")
    for id in ("dropped", "dropped", "kept"):
        bank.post(f"/promises/{id}/cancel")
    bank.wait(HOUR - 1)
    assert bank.cover() == [("lapsed", 1, 1)]
    bank.wait(1)
    assert bank.cover() == []
    assert bank.outcome("/promises", promises=[promise("lapsed", "o", until=START + DAY)]) == "conflict"


@pytest.mark.case("R3.3", "R3.9", capability="time")
def test_a_bag_fits_if_it_is_big_enough_and_lasts_to_the_instant(bench):
    bank = ward(bench, small="O-")
    bank.book(
        donation("exact", ml=301, expires=START + HOUR), donation("brief", ml=400, expires=START + HOUR - 1)
    )
    bank.book(donation("other", ml=400, product="plasma"))
    assert refusal(bank, promise("p", "o", 2, ml=301)) == ("p", [])
    bank.promise(promise("p", "o", ml=301))
    assert {bank.try_issue("o", id, promise="p") for id in ("small", "brief", "other")} == {"unsuitable"}
    bank.issue("o", "exact", promise="p")


@pytest.mark.case("R3.5", "R3.7", capability="graphs")
def test_earlier_promises_make_room_by_taking_other_bags(bench):
    bank = ward(bench, b1="O-", b2="A-")
    bank.book(donation("b3", "B-", expires=START + 40 * DAY))
    for patient in ("ab", "a", "o"):
        bank.promise(promise(f"for-{patient}", patient))
    assert bank.cover() == [("for-ab", 1, 1), ("for-a", 1, 1), ("for-o", 1, 1)]
    assert refusal(bank, promise("more", "b")) == ("more", ["for-a", "for-ab", "for-o"])


@pytest.mark.case("R3.4", "R3.7", "F5")
def test_urgent_promises_go_first_by_their_deadline(bench):
    bank = ward(bench, x="O-", y="O-", z="O-")
    bank.promise(promise("plain", "o", 2, START + DAY), promise("next", "o"))
    bank.promise(promise("late", "o", until=START + DAY, urgent=True))
    bank.promise(promise("z-soon", "o", urgent=True), promise("a-soon", "o", urgent=True))
    assert bank.cover() == [
        ("z-soon", 1, 1),
        ("a-soon", 1, 1),
        ("late", 1, 1),
        ("plain", 2, 0),
        ("next", 1, 0),
    ]
    bank.promise(promise("now", "o", until=START + 1, urgent=True))
    assert bank.cover()[3] == ("late", 1, 0)


@pytest.mark.case("R3.7", "R3.8", "R1.3")
def test_a_list_is_judged_whole_and_the_first_short_in_rank_is_named(bench):
    bank = ward(bench, x="O-", y="B-")
    wishes = [
        promise("one", "o"),
        promise("apart", "b"),
        promise("two", "o"),
        promise("rush", "o", urgent=True),
    ]
    assert refusal(bank, *wishes) == ("one", ["rush"])
    assert bank.cover() == []
    bank.promise(*wishes[:2])


@pytest.mark.case("R3.8", capability="graphs")
def test_a_witness_has_nobody_to_spare_when_the_miss_is_wide(bench):
    bank = ward(bench, **dict.fromkeys(("u", "v", "w", "x", "y"), "O-"), z="A-")
    bank.promise(promise("p", "o"), promise("q", "o"), promise("r", "o", 2), promise("s", "a"))
    assert refusal(bank, promise("new", "o", 4))[1] in (["p", "q"], ["r"])
    bank.post("/discards", bags=["u", "v", "w"])
    assert refusal(bank, promise("new", "o"))[1] in (["p", "q"], ["r"])


@pytest.mark.case("R3.9", "R3.14")
def test_an_issue_must_match_the_promise_that_it_names(bench):
    bank = ward(bench, x="O-", y="O-", z="O-")
    bank.promise(promise("p", "a", 2))
    assert bank.try_issue("o", "x", promise="p") == bank.try_issue("a", "x y z", promise="p") == "conflict"
    assert bank.try_issue("a", "x", promise="q") == "unknown"
    for patient, product in (("o", "red"), ("a", "plasma")):
        assert word_of(bank.look("/choices", patient=patient, product=product, promise="p")) == "conflict"
    bank.issue("a", "x y", promise="p")
    assert bank.try_issue("a", "z", promise="p") == "conflict"
    assert word_of(bank.look("/choices", patient="a", product="red", promise="p")) == "conflict"


@pytest.mark.case("R3.10", "R3.12", "R3.14", capability="graphs")
def test_an_issue_is_refused_for_whoever_would_end_up_without(bench):
    bank = ward(bench, o1="O-", a1="A-", b1="B-")
    bank.promise(promise("z-first", "a"), promise("m-second", "ab"), promise("a-third", "b"))
    assert harmed(bank, "/issues", patient="a", bags=["a1"]) == ["a-third"]
    assert harmed(bank, "/issues", patient="ab", bags=["a1", "o1"]) == ["a-third", "z-first"]
    assert bank.choices("ab", promise="m-second") == ["a1", "b1", "o1"]
    assert bank.try_issue("o", "a1", force=True) == "unsuitable"
    bank.issue("o", "o1", force=True)
    assert bank.cover() == [("z-first", 1, 1), ("m-second", 1, 1), ("a-third", 1, 0)]


@pytest.mark.case("R3.11", "F4")
def test_work_is_judged_by_its_end_and_not_its_middle(bench):
    bank = ward(bench, x="O-", y="O-")
    bank.promise(promise("big", "o", ml=250), promise("long", "o", until=START + 2 * DAY))
    assert harmed(bank, "/work", steps=[step("x y", u=300, v=300)]) == ["long"]
    bank.work(step("x", x1=150, x2=150), step("y", y1=150, y2=150), step("x1 y1", whole=300))
    assert bank.cover() == [("big", 1, 1), ("long", 1, 1)]


@pytest.mark.case("R3.10", "R3.11", "R3.6")
def test_work_that_helps_one_promise_may_not_hurt_another(bench):
    bank = ward(bench, big="O-", x="O-", y="O-")
    bank.book(donation("huge", ml=600))
    bank.promise(promise("adult", "o", ml=600), promise("child", "o", 3))
    bank.post("/discards", bags=["huge", "big"])
    assert bank.cover() == [("adult", 1, 0), ("child", 3, 2)]
    assert harmed(bank, "/work", steps=[step("x y", pool=600)]) == ["child"]


@pytest.mark.case("R3.13", "R3.6", "R3.3")
def test_cover_follows_the_facts_down_and_up(bench):
    bank = ward(bench, o1="O-", a1="A-")
    bank.promise(promise("first", "a"), promise("second", "o"))
    changes = [
        (partial(bank.recall, "r", "d-a1"), [1, 0]),
        (partial(bank.post, "/recalls/r/lift"), [1, 1]),
        (partial(bank.admit, a="B-"), [1, 0]),
        (partial(bank.admit, o="A-"), [1, 1]),
        (partial(bank.post, "/discards", bags=["o1"]), [0, 1]),
        (partial(bank.book, donation("b1", "B-")), [1, 1]),
    ]
    for change, expected in changes:
        change()
        assert [cover for _, _, cover in bank.cover()] == expected


@pytest.mark.case("R1.4", "R3.7", "R3.10", capability="contention")
def test_the_last_bag_is_promised_or_issued_but_not_both(bench):
    one, other = ward(bench, b0="O-"), Bank(bench)
    for n in range(10):
        words = race(
            partial(one.outcome, "/promises", promises=[promise(f"p{n}", "o")]),
            partial(other.outcome, "/promises", promises=[promise(f"q{n}", "a")]),
            partial(other.try_issue, "b", f"b{n}"),
        )
        assert words.count("ok") == 1, words
        assert all(left == cover for _, left, cover in one.cover())
        for id, _, _ in other.cover():
            one.issue({"p": "o", "q": "a"}[id[0]], f"b{n}", promise=id)
        other.book(donation(f"b{n + 1}"))


@pytest.mark.case("R3.5", "R3.8", "R3.10", "R3.11", "R3.14", "F3", "F4", "F5", capability="graphs")
def test_a_seeded_history_of_promises_at_two_benches(bench):
    mix = {
        "donate": 2,
        "promise": 9,
        "issue": 5,
        "work": 2,
        "discard": 2,
        "retype": 1,
        "cancel": 1,
        "wait": 1,
    }
    History([Bank(bench), Bank(bench)], 33, **mix).run(100)

# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
import random
from functools import partial

import pytest
from history import STAFF, History
from support import DAY, HOUR, START, Bank, donation, grant, word_of
from twin import chains, independent

from testkit import race


def staffed(bench, lines="", bags=3):
    """`a>b` is a grant that may be passed on, and `a.b` one that may not. `D` is the director."""
    bank = Bank(bench)
    bank.admit(ann="O-")
    bank.book(*(donation(f"b{n}") for n in range(bags)))
    if lines:
        bank.grant(
            *(grant(by.replace("D", "director"), to, onward=how == ">") for by, how, to in lines.split())
        )
    return bank


def common_sponsor(bank, signed, bags="b0"):
    response = bank.send("/issues", patient="ann", bags=bags.split(), signed=list(signed))
    assert word_of(response) == "dependent"
    return response.json()["person"]


@pytest.mark.case("R5.1", "R5.3", "R5.6", "R5.8", "R5.11", capability="authority")
def test_signatures_are_needed_from_the_first_grant_on(bench):
    bank = staffed(bench)
    for bad in (
        grant("a", "a"),
        grant("a", "director"),
        grant("a", "b", products=["tea"]),
        grant("a", "b", 5, 5),
    ):
        assert bank.outcome("/grants", grants=[grant("director", "a"), bad]) == "invalid"
    assert bank.outcome("/revocations", grant="director-a", **{"from": START}) == "unknown"
    assert {bank.try_issue("ann", "b0", signed=bad) for bad in ([], ["a"], ["a", "a"], list("abc"))} == {
        "invalid"
    }
    bank.issue("ann", "b0", signed=["x", "y"])
    bank.issue("ann", "b1")
    bank.grant(grant("a", "b", 0, 1))
    assert bank.outcome("/grants", grants=[grant("a", "b")]) == "conflict"
    assert (
        bank.try_issue("ann", "b2", force=True)
        == bank.try_issue("ann", "b2", signed=["a", "b"])
        == "unsigned"
    )
    assert (bank.choices("ann"), bank.incidents()) == (["b2"], [])


@pytest.mark.case("R5.2", "R5.3", "R5.4", "R5.9", capability="time")
def test_a_chain_holds_only_while_all_its_grants_do(bench):
    bank = staffed(bench, "D>z")
    bank.grant(grant("a", "b", START - 50, START + 50))
    bank.grant(grant("director", "a", START - 90, START + 90))
    for instant in (START + 40, START + 30, START + 60):
        bank.revoke("director-a", instant)
    expected = {-91: [], -90: ["a"], -51: ["a"], -50: ["a", "b"], 29: ["a", "b"], 30: []}
    assert {offset: bank.partners("z", at=START + offset) for offset in expected} == expected
    assert (bank.partners("b"), bank.partners("b", "plasma"), bank.partners("nobody")) == (["z"], [], [])
    assert word_of(bank.look("/partners", person="z", product="red", at="noon")) == "invalid"


@pytest.mark.case("R5.4", "R5.6", capability="authority")
def test_a_circle_cut_off_from_the_director_signs_nothing(bench):
    bank = staffed(bench, "D>z D>a a>b b>c c>a D.c")
    bank.issue("ann", "b0", signed=["z", "b"])
    bank.revoke("director-a", START)
    assert (bank.try_issue("ann", "b1", signed=["z", "b"]), bank.partners("z")) == ("unsigned", ["c"])


@pytest.mark.case("R5.5", "R5.7", capability="graphs")
def test_independence_may_need_the_longer_way_round(bench):
    bank = staffed(bench, "D>m m>a m>b D>p p>q q>r r>a m>s s>t s>u t>v u>v v>w")
    assert common_sponsor(bank, "tw") in "ms"
    assert common_sponsor(bank, "bw") == common_sponsor(bank, "wm") == "m"
    bank.issue("ann", "b0", signed=["a", "b"])
    bank.issue("ann", "b1", signed=["m", "a"])


@pytest.mark.case("R5.4", "R5.5", "R5.7", "R5.9", capability="authority")
def test_a_sister_with_a_right_of_her_own_is_still_on_her_pupils_chain(bench):
    bank = staffed(bench, "D>m m>s D.s s>p m>k")
    assert [bank.partners(person) for person in "spmk"] == [["k", "m"], [], ["s"], ["s"]]
    assert common_sponsor(bank, "sp") == common_sponsor(bank, "ps") == "s"
    assert common_sponsor(bank, "pk") == "m"


@pytest.mark.case("R5.5", "R5.9", "F8", capability="authority")
def test_the_director_may_sign_beside_anyone_who_may(bench):
    bank = staffed(bench, "D>a a.b")
    assert (bank.partners("director"), bank.partners("b")) == (["a", "b"], [])
    assert bank.try_issue("ann", "b0", signed=["director", "x"]) == "unsigned"
    bank.issue("ann", "b0", signed=["b", "director"])
    assert bank.incidents() == []


@pytest.mark.case("R5.6", "R5.7", "R5.10", capability="authority")
def test_each_product_of_an_issue_is_signed_for_separately(bench):
    bank = staffed(bench, "D>a D>b")
    bank.book(donation("p", product="plasma"))
    bank.grant(grant("director", "a", id="pa", products=["plasma"]))
    assert bank.try_issue("ann", "b0 p", signed=["a", "b"]) == "unsigned"
    bank.grant(grant("a", "b", products=["plasma", "red"]))
    assert common_sponsor(bank, "ab", "b0 p") == "a"
    bank.grant(grant("director", "b", id="pb", products=["plasma"]))
    bank.issue("ann", "b0 p", signed=["a", "b"])
    bank.revoke("pb", START)
    assert bank.incidents() == [("p", "ann", "unsigned")]


@pytest.mark.case("R5.10", "R4.13", capability="authority")
def test_late_paperwork_far_up_the_chain_raises_and_clears_incidents(bench):
    bank = staffed(bench, "D>m m>n n>a D>b")
    for n in range(3):
        bank.issue("ann", f"b{n}", signed=["a", "b"])
        bank.wait(HOUR)
    bank.revoke("director-m", START + HOUR)
    bank.grant(grant("b", "n"))
    assert [each[0] for each in bank.incidents()] == ["b1", "b2"]
    bank.grant(grant("x", "m", START, START + 2 * HOUR))
    bank.grant(grant("director", "x", START - DAY))
    assert bank.incidents() == [("b2", "ann", "unsigned")]


@pytest.mark.case("R5.4", "R5.5", "R5.9", capability="graphs")
def test_partners_in_seeded_tangles_of_grants(bench):
    bank, dice = Bank(bench), random.Random(5)
    for at in range(25):
        pairs = [("director", to) for to in dice.sample(STAFF, 2)] + [dice.sample(STAFF, 2) for _ in range(9)]
        grants = [
            grant(*pair, at, at + 1, id=f"g{at}-{n}", onward=dice.random() < 0.7)
            for n, pair in enumerate(pairs)
        ]
        bank.grant(*grants)
        found = chains(grants, "red", at)
        for person in dice.sample(STAFF, 4):
            assert bank.partners(person, at=at) == [p for p in STAFF if independent(found, person, p)], grants


@pytest.mark.case("R1.4", "R5.6", "R5.10", capability="contention")
def test_an_issue_that_races_a_revocation_is_refused_or_reported(bench):
    one, other, reported = staffed(bench, "D>z", bags=8), Bank(bench), []
    for n in range(8):
        other.grant(grant("director", f"s{n}"))
        issue = partial(one.try_issue, "ann", f"b{n}", signed=["z", f"s{n}"])
        word, _ = race(issue, partial(other.revoke, f"director-s{n}", START))
        reported += {"ok": [(f"b{n}", "ann", "unsigned")], "unsigned": []}[word]
        assert one.incidents() == reported


@pytest.mark.case("R5.3", "R5.6", "R5.7", "R5.9", "R5.10", capability="authority")
def test_a_seeded_history_of_slow_paperwork(bench):
    mix = {"donate": 3, "grant": 3, "revoke": 4, "issue": 8, "wait": 3}
    History([Bank(bench)], 55, ("red", "plasma"), **mix).run(110)

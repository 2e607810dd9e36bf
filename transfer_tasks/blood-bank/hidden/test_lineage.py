# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
import sys
from fractions import Fraction
from functools import partial

import pytest
from history import History
from support import DAY, HOUR, START, Bank, donation, step, word_of

from testkit import race


@pytest.mark.case("R2.1", "R2.2", "R1.3", "R1.8", capability="conservation")
def test_a_bad_last_step_undoes_the_first(bench):
    bank = Bank(bench)
    bank.book(*map(donation, "ab"), donation("p", product="plasma"), donation("old", expires=START + 1))
    bank.wait(1)
    endings = [
        ("overdrawn", step("x b", z=401)),
        ("mixed", step("x p", z=400)),
        ("expired", step("x old", z=400)),
        ("gone", step("a", z=300)),
        ("conflict", step("x", a=100)),
        ("unknown", step("q", z=1)),
        ("invalid", step("x", z=0)),
    ]
    for word, last in endings:
        assert bank.outcome("/work", steps=[step("a", x=100, y=200), last]) == word
    assert bank.stock() == ["a", "b", "p"]
    bank.work(step("a", x=100, y=200), step("x b", z=400))
    assert [bank.bag(id, "state") for id in "axyz"] == ["used", "used", "stock", "stock"]


@pytest.mark.case("R2.3")
def test_a_pool_must_suit_with_each_of_its_groups(bench):
    bank = Bank(bench)
    bank.admit(a="A+", ab="AB+", o="O+")
    for product in ("red", "plasma"):
        groups = {f"{product}1": "B-", f"{product}2": "A+", f"{product}3": "A+"}
        bank.book(*(donation(id, g, product=product, antigens=["K", g[0]]) for id, g in groups.items()))
        bank.work(step(" ".join(groups), **{product: 900}))
        assert bank.bag(product, "product", "groups", "antigens") == (product, ["A+", "B-"], ["A", "B", "K"])
    assert [bank.choices(id) for id in ("a", "ab", "o")] == [[], ["red"], []]
    assert [bank.choices(id, "plasma") for id in ("a", "ab", "o")] == [[], [], ["plasma"]]


@pytest.mark.case("R2.4", "F4", capability="time")
def test_pooling_shortens_life_and_splitting_does_not(bench):
    bank = Bank(bench)
    bank.book(*map(donation, "abc"), donation("soon", expires=START + 5 * HOUR))
    bank.wait(HOUR)
    bank.work(step("a", a1=100, a2=200), step("a1 b", pool=400))
    bank.wait(HOUR)
    bank.work(step("pool c", again=700), step("a2 soon", brief=500))
    expiries = [bank.bag(id, "expires") - START for id in ("a1", "pool", "again", "brief")]
    assert expiries == [30 * DAY, 25 * HOUR, 25 * HOUR, 5 * HOUR]


@pytest.mark.case("R2.5", "R2.6", capability="conservation")
def test_blood_that_arrives_by_several_routes_is_added_exactly(bench):
    bank = Bank(bench)
    bank.book(donation("a", donor="eve", ml=280), donation("b", ml=140), donation("c", donor="eve", ml=7))
    bank.work(step("a b", x=140, y=280), step("y c", u=41, v=246), step("x u", z=181))
    assert bank.donors("a") == {"eve": "280"}
    assert bank.donors("x") == {"eve": "280/3", "d-b": "140/3"}
    assert bank.donors("z") == {"eve": "121", "d-b": "60"}


@pytest.mark.case("R2.2", "R2.7", "R2.8", "F3", capability="conservation")
def test_a_donors_account_adds_up_with_waste(bench):
    bank = Bank(bench)
    bank.admit(ann="O-", bo="O-")
    bank.book(donation("a", ml=100), donation("b", ml=200), donation("c", donor="d-a", expires=START + 1))
    bank.work(step("a b", w=10, x=20, y=40, z=80, v=50))
    bank.issue("ann", "w x")
    bank.issue("bo", "y")
    bank.post("/discards", bags=["z"])
    bank.wait(1)
    assert bank.account("d-a") == ["400", "950/3", "70/3", "80/3", "100/3"]
    assert bank.get("/donors/d-a")["patients"] == {"ann": "10", "bo": "40/3"}
    assert word_of(bank.look("/donors/nobody")) == "unknown"


@pytest.mark.case("R2.5", "R2.6", "R2.7", "R6.9", capability="conservation")
def test_a_trace_diluted_a_thousand_times_is_still_exact(bench):
    bank, size, depth = Bank(bench), 499_979, 1000
    bank.book(
        donation("x0", donor="eve", ml=size), *(donation(f"w{n}", donor="bo", ml=4) for n in range(depth))
    )
    bank.work(*(step(f"x{n} w{n}", **{f"x{n + 1}": size, f"rest{n}": 4}) for n in range(depth)))
    sys.set_int_max_str_digits(0)
    assert bank.donors(f"x{depth}")["eve"] == str(size * Fraction(size, size + 4) ** depth)


@pytest.mark.case("R2.9", "R2.10", "R2.11", capability="time")
def test_a_recall_catches_by_date_drawn_even_before_the_donor_is_known(bench):
    bank = Bank(bench)
    bank.admit(ann="O-")
    bank.recall("r", "eve", START - 200, START - 100)
    assert bank.reach("r") == ([], [])
    assert bank.outcome("/recalls", id="r", donor="bo") == "conflict"
    assert bank.outcome("/recalls", id="s", donor="bo", until=5, **{"from": 5}) == "invalid"
    bank.book(*(donation(f"b{ago}", donor="eve", drawn=START - ago) for ago in (201, 200, 101, 100)))
    assert (bank.stock(), bank.reach("r")) == (["b100", "b201"], (["b101", "b200"], []))
    assert bank.try_issue("ann", "b200") == bank.outcome("/work", steps=[step("b101", x=300)]) == "recalled"
    assert bank.bag("b200", "state", "recalled") == ("stock", True)


@pytest.mark.case("R2.11", "R2.12", "R2.13", capability="graphs")
def test_lifting_one_recall_leaves_what_another_reaches(bench):
    bank = Bank(bench)
    bank.admit(ann="O-")
    bank.book(*map(donation, "ab"))
    bank.work(step("a", a1=100, a2=100, a3=100), step("a1 b", x=100, y=100, z=200))
    bank.issue("ann", "x")
    bank.post("/discards", bags=["z"])
    for id, donor in (("ra", "d-a"), ("rb", "d-b"), ("again", "d-a")):
        bank.recall(id, donor)
    for _ in range(2):
        bank.post("/recalls/ra/lift")
        assert bank.stock() == []
    assert bank.process.request("POST", "/recalls/again/lift", b"").status == 200
    assert [bank.bag(id, "recalled") for id in ("a1", "a2", "b", "x", "z")] == [
        False,
        False,
        True,
        True,
        True,
    ]
    assert (bank.get("/recalls/ra")["standing"], bank.reach("ra")) == (False, (["a2", "a3", "y"], ["ann"]))
    assert bank.outcome("/recalls/none/lift") == "unknown"


@pytest.mark.case("R1.4", "R2.1", "R2.11", capability="contention")
def test_a_recall_that_races_a_split_misses_nothing(bench):
    one, other = Bank(bench), Bank(bench)
    for n in range(10):
        one.book(donation(f"b{n}"))
        split = partial(one.outcome, "/work", steps=[step(f"b{n}", **{f"x{n}": 100, f"y{n}": 200})])
        word, _ = race(split, partial(other.recall, f"r{n}", f"d-b{n}"))
        assert other.reach(f"r{n}")[0] == {"ok": [f"x{n}", f"y{n}"], "recalled": [f"b{n}"]}[word]
        assert one.stock() == other.stock() == []


@pytest.mark.case(
    "R2.1", "R2.3", "R2.6", "R2.7", "R2.8", "R2.13", "F2", "F3", "F4", capability="conservation"
)
def test_a_seeded_history_of_work_and_recalls(bench):
    mix = {"donate": 2, "work": 8, "issue": 2, "discard": 1, "recall": 2, "wait": 1}
    History([Bank(bench)], 21, ("red", "red", "red", "platelets"), **mix).run(70)

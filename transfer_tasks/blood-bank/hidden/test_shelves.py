# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
from functools import partial

import pytest
from casualty import GROUPS
from support import DAY, HOUR, START, Bank, donation, word_of
from twin import group_suits

from testkit import race


def offered_to_each_group(bench, product):
    bank = Bank(bench)
    bank.book(*(donation(f"b{n}", group, product=product) for n, group in enumerate(GROUPS)))
    bank.admit(**{f"p{n}": group for n, group in enumerate(GROUPS)})
    for n, own in enumerate(GROUPS):
        suitable = [f"b{k}" for k, given in enumerate(GROUPS) if group_suits(product, given, own)]
        assert bank.choices(f"p{n}", product) == suitable, own
    return bank


@pytest.mark.case("R1.1", "R1.2", "R1.3", "R1.7")
def test_malformed_donations_are_invalid(bench):
    bank = Bank(bench)
    for body in (b"{", b"[]", b"", b'{"donations": []}', b'{"donations": [7]}', b"\xff"):
        assert word_of(bank.process.request("POST", "/donations", body)) == "invalid", body
    faults = {
        "id": ["", "x" * 41, "a b", "b1\n", "é", 7],
        "ml": [0, 1_000_001, True, "300", 2.5, None],
        "group": ["C+", "o-", "A", ["O-"]],
        "product": ["serum", {}],
        "antigens": ["K", ["K", "K"], [1]],
        "drawn": [START + 1, -1],
        "expires": [START - DAY, 10**10 + 1],
    }
    for field, values in faults.items():
        for value in values:
            batch = [donation("good"), donation("bad") | {field: value}]
            assert bank.outcome("/donations", donations=batch) == "invalid", (field, value)
    assert bank.outcome("/patients", patients=[{"id": "ann", "group": "O-"}] * 2) == "invalid"
    bank.book(donation("x" * 40, donor="d", ml=1_000_000, drawn=START, expires=10**10, antigens=None, hue=1))
    assert bank.stock() == ["x" * 40]


@pytest.mark.case("R1.1", "R1.2", "R1.3", "R1.8", "R1.14")
def test_a_refused_request_leaves_no_trace(bench):
    bank = Bank(bench)
    bank.admit(ann="O-")
    bank.book(donation("b1"), donation("b2"), donation("b3", "A+"))
    bank.post("/discards", bags=["b2"])
    assert bank.outcome("/donations", donations=[donation("b4"), donation("b2")]) == "conflict"
    attempts = {"b1 b3": "unsuitable", "b1 b2": "gone", "b1 b4": "unknown", "b1 b1": "invalid", "": "invalid"}
    assert {bags: bank.try_issue("ann", bags) for bags in attempts} == attempts
    assert bank.try_issue("Ann", "b1") == "unknown"
    assert bank.outcome("/discards", bags=["b1", "b2"]) == "gone"
    assert word_of(bank.look("/bags/b4")) == word_of(bank.look("/patients/bo")) == "unknown"
    assert word_of(bank.look("/choices", patient="ann")) == "invalid"
    assert (bank.stock(), bank.get("/patients/ann")["bags"]) == (["b1", "b3"], [])


@pytest.mark.case("R1.11", "R1.15")
@pytest.mark.parametrize("product", ["red", "plasma"])
def test_red_cells_and_plasma_suit_in_opposite_directions(bench, product):
    bank = offered_to_each_group(bench, product)
    assert bank.try_issue("p0", "b7") == {"red": "unsuitable", "plasma": "ok"}[product]


@pytest.mark.case("R1.11", "F2")
def test_platelets_go_as_plasma_but_mind_the_sign(bench):
    assert offered_to_each_group(bench, "platelets").try_issue("p0", "b7") == "unsuitable"


@pytest.mark.case("R1.6", "R1.9", "R1.12", "R1.13")
def test_new_details_replace_a_patients_antibodies_and_keep_their_bags(bench):
    bank = Bank(bench)
    bank.describe("ann", "O-", antibodies=["k", "E", "Fya"])
    bank.book(donation("z", antigens=["c", "K"]), donation("e", product="plasma", antigens=["E"]))
    assert bank.get("/patients/ann")["antibodies"] == ["E", "Fya", "k"]
    assert bank.bag("z", "antigens", "groups", "patient", "issued_at") == (["K", "c"], ["O-"], None, None)
    assert bank.try_issue("ann", "e") == "unsuitable"
    bank.wait(5)
    bank.issue("ann", "z")
    bank.admit(ann="O+")
    bank.issue("ann", "e")
    ann = bank.get("/patients/ann")
    assert (ann["group"], ann["antibodies"], ann["bags"]) == ("O+", [], ["e", "z"])
    assert bank.bag("e", "product", "ml", "state", "issued_at") == ("plasma", 300, "issued", START + 5)


@pytest.mark.case("R1.10", "R1.13", "R1.14", capability="time")
def test_a_bag_expires_at_its_instant_and_stays_in_stock(bench):
    bank = Bank(bench)
    bank.admit(ann="O-")
    bank.book(donation("A"), *(donation(id, expires=START + HOUR) for id in ("b9", "b10", "Z")))
    bank.wait(HOUR - 1)
    assert bank.stock() == bank.choices("ann") == ["Z", "b10", "b9", "A"]
    bank.wait(1)
    assert (bank.stock(), bank.try_issue("ann", "Z"), bank.bag("Z", "state")) == (["A"], "expired", "stock")
    bank.post("/discards", bags=["Z"])
    assert bank.bag("Z", "state") == "discarded"


@pytest.mark.case("R1.7", "F1", capability="time")
def test_a_donation_that_arrives_expired_is_on_record(bench):
    bank = Bank(bench)
    bank.book(donation("late", expires=START - 1))
    assert (bank.bag("late", "state", "expires"), bank.stock()) == (("stock", START - 1), [])


@pytest.mark.case("R1.4", "R1.13", capability="contention")
def test_benches_that_start_together_never_share_a_bag(bench):
    benches = [Bank(bench) for _ in range(3)]
    race(*(partial(bank.admit, **{f"p{k}": "O-"}) for k, bank in enumerate(benches)))
    for n in range(8):
        benches[n % 3].book(*(donation(f"b{n}-{k}") for k in range(3)))
        wants = [f"b{n}-{k} b{n}-{(k + 1) % 3}" for k in range(3)]
        words = race(*(partial(bank.try_issue, f"p{k}", wants[k]) for k, bank in enumerate(benches)))
        assert sorted(words) == ["gone", "gone", "ok"]
    assert len(benches[0].stock()) == 8

# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
import random

import pytest
from history import History
from support import DAY, HOUR, START, Bank, donation, log, promise, step
from twin import bad_seconds

LABEL = START + 30 * DAY


@pytest.mark.case("R4.1", "R4.2", "R4.3", "R4.7", capability="time")
def test_a_bag_answers_only_for_the_seconds_that_it_was_there(bench):
    bank = Bank(bench)
    bank.admit(ann="O-")
    bank.book(*(donation(id, place="box") for id in ("issued", "binned", "used", "moved")), donation("cool"))
    bank.wait(10)
    bank.issue("ann", "issued")
    bank.wait(10)
    bank.post("/discards", bags=["binned"])
    bank.wait(10)
    bank.work(step("used cool", pool=600))
    bank.post("/moves", bags=["moved"], place="store")
    bank.wait(50)
    bank.post("/moves", bags=["moved"], place="box")
    assert bank.outcome("/moves", bags=["pool", "issued"], place="van") == "gone"
    bank.wait(20)
    bank.log(log(1, START - DAY, bank.now, place="box"))
    expected = {"issued": 10, "binned": 20, "used": 30, "moved": 50, "cool": 0, "pool": 70}
    assert {id: bank.bag(id, "bad_seconds") for id in expected} == expected
    assert [bank.bag(id, "place") for id in ("issued", "cool", "pool")] == ["box", "store", "box"]


@pytest.mark.case("R4.7", "F6")
def test_each_product_has_its_range_with_the_limits_included(bench):
    bank = Bank(bench)
    bank.book(*(donation(product, product=product) for product in ("red", "plasma", "platelets")))
    bank.wait(DAY)
    readings = [19, 20, 60, 61, -1000, -180, -179, 199, 200, 240, 241]
    bank.log(*(log(n, START + 2**n, START + 2 ** (n + 1), tenths) for n, tenths in enumerate(readings)))
    for product, good in {"red": (1, 2), "plasma": (4, 5), "platelets": (8, 9)}.items():
        assert bank.bag(product, "bad_seconds") == 2**11 - 1 - sum(2**n for n in good)


@pytest.mark.case("R4.4", "R4.5", "R1.3")
def test_a_serial_counts_once_for_each_place(bench):
    bank = Bank(bench)
    bank.book(donation("b"), donation("c", place="box"))
    bank.wait(100)
    for bad in (log(2, START, START + 101), log(2, START, START), log(-1, 0, 1), log(2, 0, 1, 1001)):
        assert bank.outcome("/logs", logs=[log(1, START, START + 50), bad]) == "invalid"
    bank.log(log(1, START, START + 10), log(1, START, START + 99), log(1, START, START + 7, place="box"))
    bank.log(log(9, START + 20, START + 30, 40), log(5, START + 20, START + 30))
    bank.log(log(1, START, START + 100, 40), log(5, START + 40, START + 90))
    assert [bank.bag(id, "bad_seconds") for id in "bc"] == [10, 7]


@pytest.mark.case("R4.6", "R4.7", capability="time")
def test_overlapping_logs_come_out_the_same_in_any_order(bench):
    bank, dice, places = Bank(bench), random.Random(4), ["p0", "p1", "p2"]
    for n in range(4):
        bank.book(*(donation(f"{place}-{n}", place=place) for place in places))
        bank.wait(100)
    spans = [sorted(dice.sample(range(START - 20, START + 401, 10), 2)) for _ in range(25)]
    for size, place in zip((1, 7, 25), places, strict=True):
        logs = [
            log(n, start, min(stop, start + 90), 40 + n % 2 * 50, place)
            for n, (start, stop) in enumerate(spans)
        ]
        dice.shuffle(logs)
        for first in range(0, 25, size):
            bank.log(*logs[first : first + size])
        for n in range(4):
            assert bank.bag(f"{place}-{n}", "bad_seconds") == bad_seconds(
                "red", [(place, START + 100 * n)], logs
            )


@pytest.mark.case("R4.8", "R4.9", "F4", "F7", capability="graphs")
def test_a_late_log_reaches_descendants_only_past_the_pools_own_limit(bench):
    bank = Bank(bench)
    bank.book(donation("a", place="van", expires=START + 2 * DAY), donation("b"))
    bank.wait(HOUR)
    bank.work(step("b a", pool=600))
    bank.wait(HOUR)
    bank.work(step("pool", x=600))
    bank.log(log(1, START + HOUR, START + HOUR + 10), log(1, START, START + 1000, place="van"))
    assert bank.bag("x", "expires", "bad_seconds") == (START + 25 * HOUR - 300, 0)
    bank.log(log(2, START, START + HOUR, place="van"))
    assert bank.bag("x", "expires") == START + 18 * HOUR - 300
    bank.log(log(3, START, START + HOUR, 40, "van"))
    assert bank.bag("x", "expires") == START + 25 * HOUR - 300


@pytest.mark.case("R4.8", "R4.10", "F7", capability="time")
def test_a_log_can_expire_a_promised_bag_and_a_reissue_revives_it(bench):
    bank = Bank(bench)
    bank.admit(ann="O-")
    bank.book(donation("b"), donation("c", place="box", expires=LABEL - 1))
    bank.wait(2 * DAY)
    bank.promise(promise("p", "ann", 2, START + 3 * DAY))
    bank.log(log(1, START, START + 2 * DAY))
    assert (bank.bag("b", "expires"), bank.stock(), bank.cover()) == (START - 30 * DAY, ["c"], [("p", 2, 1)])
    bank.log(log(2, START + 1, START + 2 * DAY, 40))
    assert (bank.choices("ann", promise="p"), bank.cover()) == (["b", "c"], [("p", 2, 2)])


@pytest.mark.case("R4.11", "R4.12", "R4.13", "F7")
def test_reasons_come_and_go_one_by_one(bench):
    bank = Bank(bench)
    bank.admit(ann="A+")
    bank.book(donation("a", "A+", expires=START + 3100))
    bank.wait(100)
    bank.work(step("a", y=100, x=200))
    bank.issue("ann", "y")
    bank.wait(DAY)
    bank.log(log(1, START, START + 99))
    assert bank.incidents() == []
    bank.log(log(2, START + 99, START + 100))
    bank.recall("r", "d-a")
    bank.admit(ann="O+")
    assert bank.incidents() == [("y", "ann", "expired", "recalled", "unsuitable")]
    bank.log(log(3, START, START + 1, 40))
    bank.post("/recalls/r/lift")
    assert bank.incidents() == [("y", "ann", "unsuitable")]
    bank.admit(ann="AB+")
    assert bank.incidents() == []


@pytest.mark.case("R4.6", "R4.9", "R4.10", "R4.11", "R4.12", "F3", "F4", "F7", capability="time")
def test_a_seeded_history_of_late_logs(bench):
    mix = {"donate": 2, "log": 6, "move": 3, "work": 3, "issue": 3, "recall": 1, "retype": 1, "wait": 4}
    History([Bank(bench)], 44, **mix).run(100)

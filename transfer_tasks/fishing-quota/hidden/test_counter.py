# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
import json
from functools import partial

import pytest
from mishaps import overlapped, points, whole_or_nothing
from support import Office, accepted, grant, landing, open_books, refusal, transfer, void

from testkit import race


@pytest.mark.case("R3.1", "R3.2", capability="idempotency")
def test_a_repeated_entry_is_not_judged_again(bench):
    office = open_books(bench)
    sale = transfer("ann", "bo", 5, 60)
    office.file(grant("ann", 0, 60), sale)
    office.file(landing("ann", 9, 25))
    assert office.file(sale | {"clerk": "Mo"}, grant("cy", 0, 1)) == 1
    assert refusal(office.offer(grant("di", 0, 8, id="free"), sale | {"hour": 6})) == "conflict"
    assert office.file(landing("di", 0, 2, id="free")) == 1
    assert office.balances(9) == [-25, 60, 1, -2]


@pytest.mark.case("R3.3", "R3.5", "F4", "F5", capability="idempotency")
def test_an_entry_is_taken_back_once_and_for_good(bench):
    office = open_books(bench)
    catch = landing("ann", 3, 40, id="L")
    assert refusal(office.offer(catch, void("L"))) == "unknown"
    office.file(catch, landing("ann", 3, 2, id="M"))
    assert office.file(void("L", id="V"), void("L")) == 2
    assert office.file(void("L")) == 1
    assert office.file(catch, void("L", id="V")) == 0
    assert refusal(office.offer(void("V"))) == "conflict"
    assert refusal(office.offer(void("M", id="V"))) == "conflict"
    assert office.statement("ann", 0)["landed"] == 2


@pytest.mark.case("R3.4", "R1.12", capability="conservation")
def test_the_void_of_a_grant_is_judged_with_its_cap(bench):
    office = open_books(bench, length=10, carry=50)
    office.file(grant("ann", 0, 40, id="G"), grant("bo", 0, 500), transfer("bo", "ann", 0, 300, id="T"))
    office.file(landing("ann", 12, 20, id="L"))
    assert office.short(void("G")) == ("ann", "cod", 12)
    assert office.short(void("G"), grant("ann", 0, 38)) == ("ann", "cod", 12)
    office.file(void("T"))
    office.file(void("G"), void("L"))
    assert office.kept_and_lapsed("ann", 30) == (0, 0)


@pytest.mark.case("R3.4", "R1.12", capability="conservation")
def test_a_voided_landing_does_not_pay_for_a_sale_from_a_debt(bench):
    office = open_books(bench)
    office.file(landing("ann", 1, 30, id="L"), landing("ann", 1, 5))
    assert office.short(void("L"), transfer("ann", "bo", 2, 1)) == ("ann", "cod", 2)
    office.file(grant("cy", 0, 9), transfer("cy", "ann", 4, 9, id="T"))
    assert office.short(void("T")) == ("ann", "cod", 4)
    assert office.file(void("T"), transfer("cy", "ann", 3, 9)) == 2


@pytest.mark.case("R3.6", "R3.7", "R3.8", "F6", capability="idempotency")
def test_a_key_belongs_to_the_first_request_that_succeeds(bench):
    office = open_books(bench)
    body = {"entries": [transfer("ann", "bo", 5, 60)], "holders": []}
    assert refusal(office.keyed("k", "/entries", body)) == "short"
    assert refusal(office.keyed("no good", "/register", body)) == "invalid"
    office.file(grant("ann", 0, 60))
    answer = accepted(office.keyed("k", "/entries", body))
    assert answer["filed"] == 1
    office.restart()
    assert accepted(office.keyed("k", "/entries", json.dumps(body, indent=3, sort_keys=True))) == answer
    assert refusal(office.keyed("k", "/register", body)) == "conflict"
    assert refusal(office.keyed("k", "/entries", body | {"note": 1})) == "conflict"
    assert accepted(office.keyed("K", "/entries", body))["filed"] == 0


@pytest.mark.case("R3.9", "R1.11", capability="contention")
def test_copies_that_start_together_sell_each_kilo_once(bench):
    copies = [Office(bench) for _ in range(3)]
    race(*(partial(copy.post, "/register", stocks=[{"id": "cod"}], holders=["ann", "bo"]) for copy in copies))
    copies[0].file(grant("ann", 0, 100))
    answers = race(*(partial(copies[n % 3].offer, transfer("ann", "bo", 90 - n, 10)) for n in range(24)))
    assert [refusal(answer) for answer in answers if answer.status != 200] == ["short"] * 14
    assert [copy.balance("bo", 90) for copy in copies] == [100] * 3


@pytest.mark.case("R3.6", "R3.9", capability="contention")
def test_one_key_at_two_copies_at_once_gets_one_answer(bench):
    held, other = open_books(bench, wired=True), Office(bench)
    for point in points():
        request = (f"k{point}", "/entries", {"entries": [grant("ann", 0, 7)]})
        *answers, was_held = overlapped(
            held, point, partial(held.keyed, *request), partial(other.keyed, *request)
        )
        assert [accepted(answer)["filed"] for answer in answers] == [1, 1]
        assert other.balance("ann", 0) == 7 * point
        if not was_held:
            break


@pytest.mark.case("R3.4", "R3.9", capability="contention")
def test_a_grant_is_not_both_voided_and_sold(bench):
    held, other = open_books(bench, wired=True), Office(bench)
    for point in points():
        other.file(grant("ann", 0, 50, id=f"G{point}"))
        strike, sell = (
            partial(held.offer, void(f"G{point}")),
            partial(other.offer, transfer("ann", "bo", 3, 50)),
        )
        *answers, was_held = overlapped(held, point, strike, sell)
        assert [refusal(answer) for answer in answers if answer.status != 200] == ["short"]
        assert held.balance("ann", 3) == 0
        if not was_held:
            break


@pytest.mark.case("R3.6", "R3.10", capability="idempotency")
def test_a_killed_batch_and_its_key_stand_or_fall_together(bench):
    office = open_books(bench, wired=True, length=10, carry=50)
    office.file(landing("cy", 2, 4, id="L"))
    body = {"entries": [grant("ann", 0, 100), transfer("ann", "bo", 11, 30), void("L")]}
    whole_or_nothing(office, partial(office.balances, 11), [20, 30, 0, 0], "/entries", body, key="k")
    assert accepted(office.keyed("k", "/entries", body))["filed"] == 3

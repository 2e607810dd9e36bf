# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
from functools import partial

import pytest
from mishaps import overlapped, points, whole_or_nothing
from support import Office, accepted, deal, grant, landing, open_books, refusal, terms, transfer, void

from testkit import race


@pytest.mark.case("R4.1", "R4.2", "R4.3", capability="conservation")
def test_a_borrower_gives_back_what_has_lapsed(bench):
    office = open_books(bench, length=10, carry=50)
    office.file(grant("ann", 0, 100), grant("bo", 0, 20), grant("bo", 10, 15))
    assert [office.room("ann", 5, to="bo", until=until) for until in (9, 10, 20)] == [100, 25, 7]
    assert office.short(transfer("ann", "bo", 5, 26, until=10)) == ("bo", "cod", 10)
    office.file(transfer("ann", "bo", 5, 25, until=10, id="lease"))
    assert [office.statement("bo", season)["traded"] for season in (0, 1)] == [25, -25]
    assert (office.kept_and_lapsed("ann", 10), office.kept_and_lapsed("bo", 10)) == ((75, 25), (0, 35))
    office.file(landing("ann", 12, 51, id="L"))
    assert office.short(void("lease")) == ("ann", "cod", 12)
    office.file(void("lease"), void("L"))
    assert office.balances(10) == [50, 25, 0, 0]


@pytest.mark.case("R4.2", "R4.3", "R1.11", capability="conservation")
def test_a_debtor_may_borrow_only_what_does_not_lapse(bench):
    office = open_books(bench, length=10)
    office.file(grant("ann", 0, 100), landing("bo", 1, 30), landing("ann", 25, 999))
    assert office.room("ann", 5, to="bo", until=25) == 30
    assert office.short(transfer("ann", "bo", 5, 31, until=25)) == ("bo", "cod", 25)
    office.file(transfer("ann", "bo", 5, 30, until=25))
    assert office.balances(25) == [-969, -30, 0, 0]


@pytest.mark.case("R4.1", "R4.3", "R4.4", "R4.5", "R1.4", "F1", capability="domain")
def test_malformed_leases_and_deals(bench):
    office = open_books(bench)
    for flaw in ({"until": 9}, {"to": "bo", "until": 5}, {"to": "bo", "until": 10**6}, {"to": "ann"}):
        assert refusal(office.get("/room", stock="cod", hour=5, **{"from": "ann"}, **flaw)) == "invalid"
    assert refusal(office.offer(grant("ann", 0, 1), transfer("ann", "bo", 5, 1, until=5))) == "invalid"
    one = terms("ann", "bo", 5, 1)
    for bad in (deal("b"), deal("b", *[one] * 21), deal("a", one), deal("b", one | {"until": 4})):
        assert refusal(office.send("/deals", {"deals": [deal("a", one), bad]})) == "invalid"
    assert (
        refusal(office.send("/deals", {"deals": [deal("a", one), deal("b", one | {"to": "ed"})]}))
        == "unknown"
    )
    assert refusal(office.get("/deals/a")) == "unknown"
    office.lodge(deal("a", *[one] * 20))
    assert refusal(office.offer(void("a"))) == "unknown"
    assert office.file(grant("ann", 0, 20, id="a"), transfer("ann", "cy", 9, 20)) == 2
    assert (office.state("a"), office.settle()) == ("waiting", [])


@pytest.mark.case("R4.6", "R4.7", "F7", capability="idempotency")
def test_lodging_again_neither_moves_nor_revives_a_deal(bench):
    office = open_books(bench)
    first = deal("z", terms("ann", "bo", 5, 6), terms("ann", "cy", 5, 4))
    second, gone = deal("y", terms("ann", "di", 5, 10)), deal("x", terms("ann", "di", 5, 1))
    office.lodge(gone, first, second)
    office.post("/deals/x/withdraw")
    office.post("/deals/x/withdraw")
    office.lodge(second, gone, deal("z", *(each | {"until": None, "note": 1} for each in first["transfers"])))
    assert refusal(office.send("/deals", {"deals": [deal("z", *first["transfers"][::-1])]})) == "conflict"
    office.file(grant("ann", 0, 11))
    assert office.settle() == ["z"]
    office.lodge(first)
    assert [office.state(id) for id in "xyz"] == ["withdrawn", "waiting", "settled"]
    assert refusal(office.send("/deals/z/withdraw", {})) == "conflict"


@pytest.mark.case("R4.8", "R4.9", "R4.10", "R4.11", capability="conservation")
def test_a_stuck_deal_blocks_the_queues_that_it_stands_in(bench):
    office = open_books(bench)
    office.file(*(grant(holder, 0, 50, stock) for holder in ("bo", "cy") for stock in ("cod", "ling")))
    office.lodge(
        deal("stuck", terms("ann", "bo", 5, 1, until=9)),
        deal("behind", terms("bo", "di", 1, 5), terms("cy", "di", 1, 5, "ling")),
        deal("further", terms("cy", "di", 1, 5, "ling")),
        deal("free", terms("cy", "di", 1, 5), terms("bo", "di", 1, 5, "ling")),
    )
    assert office.settle() == ["free"]
    office.post("/deals/stuck/withdraw")
    assert office.state("behind") == "waiting"
    assert office.settle() == ["behind", "further"]
    assert (office.statement("di", 0)["traded"], office.room("di", 1, "ling")) == (10, 15)


@pytest.mark.case("R4.9", "R4.10", capability="conservation")
def test_a_longer_queue_can_be_sound_where_a_shorter_is_not(bench):
    office = open_books(bench)
    office.file(grant("bo", 0, 30))
    office.lodge(
        deal("a", terms("ann", "cy", 5, 20)),
        deal("b", terms("ann", "cy", 6, 1)),
        deal("c", terms("bo", "ann", 5, 30), terms("ann", "bo", 5, 2)),
        deal("d", terms("ann", "cy", 7, 8)),
        deal("e", terms("cy", "di", 7, 22)),
    )
    assert office.settle() == ["a", "b", "c"]
    assert office.balances(7) == [7, 2, 21, 0]


@pytest.mark.case("R4.12", "R3.6", capability="idempotency")
def test_a_killed_settlement_is_remembered_with_its_key(bench):
    office = open_books(bench, wired=True)
    office.file(grant("ann", 0, 50))
    office.lodge(deal("a", terms("bo", "cy", 5, 20)), deal("b", terms("ann", "bo", 4, 30)))

    def look():
        return office.balances(5), office.state("a"), office.state("b")

    whole_or_nothing(office, look, ([20, 10, 20, 0], "settled", "settled"), "/settlements", {}, key="k")
    office.lodge(deal("c", terms("ann", "di", 5, 1)))
    assert accepted(office.keyed("k", "/settlements", {}))["settled"] == ["a", "b"]
    assert refusal(office.keyed("k", "/deals/c/withdraw", {})) == "conflict"
    assert office.state("c") == "waiting"


@pytest.mark.case("R4.12", "R4.7", capability="contention")
def test_a_deal_is_settled_or_withdrawn_but_not_both(bench):
    held, other = open_books(bench, wired=True), Office(bench)
    held.file(grant("ann", 0, 1000))
    sold = 0
    for point in points():
        id = f"d{point}"
        other.lodge(deal(id, terms("ann", "bo", 1, 1)))
        withdraw = partial(other.send, f"/deals/{id}/withdraw", {})
        settled, withdrawal, was_held = overlapped(held, point, held.settle, withdraw)
        outcome = (settled, withdrawal.status, other.state(id))
        assert outcome in (([id], 409, "settled"), ([], 200, "withdrawn"))
        sold += len(settled)
        assert other.balance("bo", 1) == sold
        if not was_held:
            break


@pytest.mark.case("R4.12", "R3.9", capability="contention")
def test_settlements_and_sales_race_for_the_same_kilos(bench):
    copies = [open_books(bench), Office(bench)]
    copies[0].file(grant("ann", 0, 12))
    copies[1].lodge(*(deal(f"d{n}", terms("ann", "bo", n, 1)) for n in range(10)))
    sales = [partial(copies[n % 2].offer, transfer("ann", "cy", 50, 1)) for n in range(8)]
    answers = race(*sales, *(copy.settle for copy in copies * 2))
    assert {answer.status for answer in answers[:8]} <= {200, 409}
    sold = sum(answer.status == 200 for answer in answers[:8])
    assert sorted(id for settled in answers[8:] for id in settled) == [f"d{n}" for n in range(12 - sold)]
    assert copies[0].balances(50) == [0, 12 - sold, sold, 0]

import pytest
from support import Bank, Desk, holds, problem


def sums(payouts):
    return [(payout["seller"], payout["cents"]) for payout in payouts]


@pytest.mark.case("R2.1", "R2.2", "R2.4")
def test_a_batch_is_cut_once_from_those_owed_enough(bench):
    Bank(bench)
    desk = Desk(bench).register("cy", "bo", "ada")
    desk.sell(4999, cy=3000, bo=999, ada=1000)
    assert sums(desk.must("POST /batches", {"id": "mon"}, 201)["payouts"]) == [("ada", 1000), ("cy", 3000)]
    desk.sell(1, bo=1)
    desk.work()
    again = desk.must("POST /batches", {"id": "mon"})["payouts"]
    assert [payout["state"] for payout in again] == ["paid", "queued"]
    desk.books(available=1000, in_flight=3000, paid=1000)
    assert (sums(desk.cut()), desk.cut()) == ([("bo", 1000)], [])
    assert problem(desk.ask("GET /payouts/nothing")) == (404, "unknown")


@pytest.mark.case("R2.3", capability="conservation")
def test_large_sums_are_cut_evenly_under_the_limit(bench):
    desk = Desk(bench)
    ids = desk.queue(ada=10_000_000, bo=10_000_001, cy=5_000_000)
    cents = [desk.payout(id)["cents"] for id in ids]
    assert cents == [5_000_000, 5_000_000, 3_333_334, 3_333_334, 3_333_333, 5_000_000]


@pytest.mark.case("R2.5", "R2.6")
def test_work_sends_the_oldest_payout_as_the_bank_expects(bench):
    bank, desk = Bank(bench), Desk(bench)
    ids = desk.queue(zed=1000) + desk.queue(**{f"s{n:02}": 2000 for n in range(10)})
    bench.clock.advance(hours=2)
    assert [desk.work() for _ in range(12)] == [*((id, "paid") for id in ids), None]
    holds(bank.orders[0], reference=ids[0], account="acct-zed", cents=1000)
    assert (bank.orders[0]["not_after"], len(bank.calls)) == (bench.clock.now.timestamp() + 60, 11)


@pytest.mark.case("R2.7")
def test_a_rejected_account_blocks_its_seller_while_they_have_it(bench):
    bank, desk = Bank(bench), Desk(bench)
    bank.closed_accounts.add("acct-ada")
    [id] = desk.queue(ada=5000)
    assert desk.work() == (id, "rejected")
    desk.register("ada").seller("ada", available=5000, in_flight=0, blocked=True)
    assert desk.cut() == []
    holds(desk.must("PUT /sellers/ada", {"account": "other"}), blocked=False)
    assert sums(desk.cut()) == [("ada", 5000)]
    desk.register("ada").seller("ada", blocked=True)


@pytest.mark.case("R2.8", "F2", "R2.7")
def test_the_account_is_the_one_at_the_time_of_the_batch(bench):
    bank, desk = Bank(bench), Desk(bench)
    bank.closed_accounts.add("acct-ada")
    [id] = desk.queue(ada=5000)
    desk.must("PUT /sellers/ada", {"account": "other"})
    assert desk.work() == (id, "rejected")
    desk.seller("ada", blocked=False, available=5000)


@pytest.mark.case("R2.9", "R2.10", capability="conservation")
def test_refunds_after_the_cut_are_made_up_before_more_is_paid(bench):
    bank, desk = Bank(bench), Desk(bench).register("ada")
    desk.sell(5000, id="s", ada=1)
    [first] = desk.cut()
    desk.refund("s", 2000)
    desk.seller("ada", available=-2000, in_flight=5000)
    for _ in range(2):
        holds(desk.must(f"POST /payouts/{first['id']}/cancel"), state="cancelled", cents=5000)
    assert sums(desk.cut()) == [("ada", 3000)]
    desk.refund("s", 3000)
    desk.work()
    desk.sell(4200, ada=1)
    assert (sums(desk.cut()), bank.payments) == ([("ada", 1200)], [("acct-ada", 3000)])
    desk.books(collected=4200, available=0)

from functools import partial

import pytest
from support import Bank, Desk, holds, lost, problem

from testkit import race


@pytest.mark.case("R4.1", "R4.2", capability="leases")
def test_copies_working_at_once_send_each_payout_once(bench):
    bank, desks = Bank(bench), [Desk(bench), Desk(bench)]
    for n in range(12):
        desks[0].register(f"s{n}").sell(1000 + n, **{f"s{n}": 1})
    assert sum(map(len, race(*(desk.cut for desk in desks)))) == 12
    race(*(partial(list, iter(desk.work, None)) for desk in desks * 3))
    assert sorted(cents for _, cents in bank.payments) == list(range(1000, 1012))
    desks[1].books(in_flight=0, available=0)


@pytest.mark.case("R4.2", "R4.3", "R3.8", capability="leases")
def test_a_dead_workers_claim_lasts_its_full_time(bench):
    bank, first = Bank(bench), Desk(bench)
    [id] = first.queue(ada=1000)
    first.payout(id, worker=None, claim_until=None)
    until = bench.clock.now.timestamp() + 90
    first.stall(bank, "w1")
    first.server.kill()
    second = Desk(bench)
    bench.clock.advance(seconds=89)
    second.payout(id, worker="w1", claim_until=until)
    assert second.work("w1") is None
    bench.clock.advance(seconds=1)
    second.payout(id, worker=None, claim_until=None)
    assert (second.work("w2"), bank.calls) == ((id, "paid"), ["POST", "GET"])
    second.payout(id, worker=None, claim_until=None)


@pytest.mark.case("R4.4", capability="leases")
def test_a_stale_proof_of_loss_does_not_requeue_the_new_send(bench):
    bank, desk = Bank(bench), Desk(bench)
    [id] = desk.queue(ada=1000)
    bank.mishaps.append(lost)
    desk.work()
    bench.clock.advance(seconds=60)
    wake_stale = desk.stall(bank, "w1")
    bench.clock.advance(seconds=90)
    assert desk.work("w1") == (id, "queued")
    finish = desk.stall(bank, "w1")
    assert problem(wake_stale()) == (409, "claim_lost")
    desk.payout(id, state="doubtful", worker="w1")
    assert desk.work("w2") is None
    holds(finish().json()["payout"], state="paid")
    assert len(bank.payments) == 1


@pytest.mark.case("R4.4", capability="leases")
def test_late_rejections_and_hang_ups_change_nothing(bench):
    bank, one, two = Bank(bench), Desk(bench), Desk(bench)
    bank.closed_accounts.add("acct-ada")
    ada, bo = one.queue(ada=1000, bo=2000)
    sleepers = [one.stall(bank, "w1"), one.stall(bank, "w2", lost)]
    bench.clock.advance(seconds=90)
    assert [two.work("w3") for _ in range(3)] == [(ada, "rejected"), (bo, "queued"), (bo, "paid")]
    assert [problem(wake()) for wake in sleepers] == [(409, "claim_lost")] * 2
    two.payout(bo, state="paid")
    two.books(available=1000, in_flight=0, paid=2000)


@pytest.mark.case("R4.5", "F4", capability="leases")
def test_an_overdue_answer_counts_if_nobody_took_over(bench):
    bank, desk = Bank(bench), Desk(bench)
    [id] = desk.queue(ada=1000)
    finish = desk.stall(bank)
    bench.clock.advance(minutes=10)
    assert finish().status == 200
    desk.payout(id, state="paid")


@pytest.mark.case("R4.6", "R3.3", capability="leases")
def test_eviction_ends_the_claim_but_not_the_banks_window(bench):
    bank, desk = Bank(bench), Desk(bench)
    ada, bo, cy = desk.queue(ada=1000, bo=2000, cy=3000)
    wakers = [desk.stall(bank, "w1", lost), desk.stall(bank, "w2"), desk.stall(bank, "w1")]
    assert [desk.must("POST /workers/w1/evict")["payouts"] for _ in range(2)] == [[ada, cy], []]
    desk.payout(bo, worker="w2")
    assert problem(wakers[2]()) == (409, "claim_lost")
    desk.payout(cy, state="doubtful", worker=None)
    assert [desk.work("w1") for _ in range(3)] == [(ada, "doubtful"), (cy, "paid"), None]
    assert [wake().status for wake in wakers[:2]] == [409, 200]
    assert len(bank.orders) == 3


@pytest.mark.case("R4.7")
def test_a_sellers_payouts_wait_for_their_doubtful_one(bench):
    bank, desk = Bank(bench), Desk(bench)
    first, second, bo = desk.queue(ada=6_000_000, bo=1000)
    finish = desk.stall(bank, mishap=lost)
    assert [desk.work("w2"), desk.work("w2")] == [(bo, "paid"), None]
    finish()
    assert desk.work() is None
    bench.clock.advance(seconds=60)
    assert [desk.work() for _ in range(3)] == [(first, "queued"), (first, "paid"), (second, "paid")]

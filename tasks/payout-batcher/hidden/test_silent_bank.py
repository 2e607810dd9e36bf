from contextlib import suppress
from itertools import count

import pytest
from support import Bank, Desk, holds, lost, problem, unanswered

from testkit import Response


@pytest.mark.case("R3.1", "R3.2", capability="unreliable-peers")
def test_error_pages_after_the_money_went_are_not_failures(bench):
    bank, desk = Bank(bench), Desk(bench)
    ids = desk.queue(ada=1000, bo=2000, cy=3000, di=4000)
    bank.closed_accounts.add("acct-di")
    for status in (500, 503, 400, 200):
        bank.mishaps.append(lambda handle, status=status: handle() and Response(status, "<h1>Gateway</h1>"))
    assert [desk.work() for _ in ids] == [(id, "doubtful") for id in ids]
    assert problem(desk.ask(f"POST /payouts/{ids[0]}/cancel")) == (409, "too_late")
    desk.books(in_flight=10_000)
    bench.clock.advance(hours=1)
    assert [desk.work()[1] for _ in ids] == ["paid", "paid", "paid", "rejected"]
    desk.seller("di", available=4000, blocked=True)
    assert len(bank.orders) == 4


@pytest.mark.case("R3.2", capability="unreliable-peers")
def test_a_lookup_that_is_not_the_banks_own_word_proves_nothing(bench):
    bank, desk = Bank(bench), Desk(bench)
    [id] = desk.queue(ada=1000)
    bank.mishaps.append(unanswered)
    desk.work()
    pages = [(404, "Not Found"), (404, {"error": "no_route"}), (200, []), (200, {"state": "?"}), (422, {})]
    for reply in [*(Response(*page) for page in pages), None]:
        bench.clock.advance(minutes=5)
        bank.mishaps.append(lambda handle, reply=reply: reply)
        assert desk.work() == (id, "doubtful"), reply
    assert len(bank.orders) == 1


@pytest.mark.case("R3.3", capability="unreliable-peers")
def test_a_transfer_stuck_in_the_banks_queue_is_not_sent_again(bench):
    bank, desk = Bank(bench), Desk(bench)
    [id] = desk.queue(ada=1000)
    bank.mishaps.append(lost)
    desk.work()
    bench.clock.advance(seconds=59)
    assert desk.work() == (id, "doubtful")
    bank.carry_out(bank.orders[0])
    bench.clock.advance(seconds=20)
    assert (desk.work(), bank.payments) == ((id, "paid"), [("acct-ada", 1000)])


@pytest.mark.case("R3.3", "R3.9", capability="unreliable-peers")
def test_what_counts_is_when_we_asked_and_not_when_the_answer_came(bench):
    bank, desk = Bank(bench), Desk(bench)
    [id] = desk.queue(ada=1000)
    bank.mishaps.append(lost)
    desk.work()
    bench.clock.advance(seconds=50)
    finish = desk.stall(bank)
    bank.carry_out(bank.orders[0])
    bench.clock.advance(seconds=15)
    holds(finish().json()["payout"], state="doubtful")
    bench.clock.advance(seconds=20)
    assert (desk.work(), len(bank.orders)) == ((id, "paid"), 1)


@pytest.mark.case("R3.3", "R3.4", capability="unreliable-peers")
def test_a_lost_transfer_rests_and_goes_again_with_a_new_deadline(bench):
    bank, desk = Bank(bench), Desk(bench)
    ada, bo = desk.queue(ada=1000, bo=2000)
    finish = desk.stall(bank, mishap=lost)
    bench.clock.advance(seconds=25)
    finish()
    bench.clock.advance(seconds=19)
    assert [desk.work(), desk.work()] == [(bo, "paid"), None]
    bench.clock.advance(seconds=16)
    assert [desk.work(), desk.work()] == [(ada, "queued"), (ada, "paid")]
    holds(bank.orders[-1], reference=ada, not_after=bank.orders[0]["not_after"] + 60)


@pytest.mark.case("R3.5", capability="unreliable-peers")
def test_a_429_pauses_everything_across_a_restart(bench):
    bank, desk = Bank(bench), Desk(bench)
    ada, _ = desk.queue(ada=1000, bo=2000)
    bank.mishaps += [lambda _: Response(429, {}, {"Retry-After": "300"}), unanswered]
    bank.mishaps.append(lambda _: Response(429, {}, {"Retry-After": "soon"}))
    assert desk.work() == (ada, "queued")
    desk.server.kill()
    desk = Desk(bench)
    for seconds, expected in ((299, None), (1, "doubtful"), (100, "doubtful"), (19, None), (1, "paid")):
        bench.clock.advance(seconds=seconds)
        assert desk.work() == (expected and (ada, expected))
    assert bank.calls == ["POST", "POST", "GET", "GET"]


@pytest.mark.case("R3.6", capability="unreliable-peers")
def test_a_bank_that_is_down_leaves_no_doubt(bench):
    bank, desk = Bank(bench), Desk(bench)
    ada, bo = desk.queue(ada=1000, bo=2000)
    bank.peer.close()
    assert [desk.work(), desk.work(), desk.work()] == [(ada, "queued"), (bo, "queued"), None]
    desk.must(f"POST /payouts/{bo}/cancel")
    bank.open()
    bench.clock.advance(seconds=20)
    assert (desk.work(), bank.calls) == ((ada, "paid"), ["POST"])


@pytest.mark.case("R3.7", "F3", capability="unreliable-peers")
def test_the_third_lost_send_abandons_the_payout(bench):
    bank, desk = Bank(bench), Desk(bench)
    [id] = desk.queue(ada=1000)
    for after in ("queued", "queued", "abandoned"):
        bank.mishaps += [lambda _: Response(429, {}, {"Retry-After": "30"}), lost]
        for state in ("queued", "doubtful", after):
            bench.clock.advance(seconds=60)
            assert desk.work() == (id, state)
    desk.seller("ada", available=1000, in_flight=0, blocked=False)


@pytest.mark.case("R3.8", capability="unreliable-peers")
def test_work_killed_at_any_write_pays_exactly_once(bench):
    bank, desk, wire = Bank(bench), Desk(bench), bench.tripwire()
    for point in count(1):
        [id] = desk.queue(**{f"s{point}": 1000})
        victim = Desk(bench, tripwire=wire)
        victim.books()
        wire.kill_at(point)
        with suppress(OSError):
            victim.work()
        victim.server.kill()
        wire.disarm()
        bench.clock.advance(seconds=90)
        desk.work(), desk.work()
        desk.payout(id, state="paid")
        assert len(bank.payments) == point
        if not wire.tripped:
            break


@pytest.mark.case("R3.1", "R3.9", capability="unreliable-peers")
def test_business_goes_on_while_the_bank_thinks(bench):
    bank, desk = Bank(bench), Desk(bench)
    [id] = desk.queue(ada=1000)
    finish = desk.stall(bank)
    desk.payout(id, state="doubtful")
    assert problem(desk.ask(f"POST /payouts/{id}/cancel")) == (409, "too_late")
    desk.sell(1500, ada=1)
    assert [payout["cents"] for payout in desk.cut()] == [1500]
    finish()
    desk.seller("ada", available=0, in_flight=1500, paid=1000)

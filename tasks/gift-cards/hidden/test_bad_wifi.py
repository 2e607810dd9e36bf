from functools import partial

import pytest
from support import ANNA, BORIS, open_street, refused, shows, start_copy

from testkit import race


def copies(bench, count=3):
    """Started together on an empty folder."""
    offices = [start_copy(bench) for _ in range(count)]
    offices[0].issue(ANNA, 1000)
    for office in offices:
        office.card()
    return offices


def statuses(calls):
    return sorted(answer.status for answer in race(*calls))


def until_unharmed(bench, attempt):
    """Send `attempt(n)`'s request to a copy that dies at its nth write, for each n. Yields after each."""
    for point in range(1, 60):
        wire = bench.tripwire()
        doomed = start_copy(bench, wire)
        doomed.card()
        send = attempt(point)
        wire.kill_at(point)
        try:
            send(doomed)
        except OSError:
            assert wire.tripped
        doomed.server.kill()
        yield point, send
        if not wire.tripped:
            return


@pytest.mark.case("R2.1", capability="contention")
def test_racing_copies_overdraw_no_card_hold_or_capture(bench):
    offices = copies(bench) * 4
    assert statuses(partial(o.try_hold, 150) for o in offices) == [201] * 6 + [409] * 6
    hold = offices[0].hold(100)
    assert statuses(partial(o.post, f"{hold}/captures", amount=30) for o in offices) == [201] * 3 + [409] * 9
    capture = offices[1].capture(hold, 10)
    assert statuses(partial(o.post, f"{capture}/refunds", amount=2) for o in offices) == [201] * 5 + [409] * 7
    offices[2].books(available=10, held=900, spent=90)


@pytest.mark.case("R2.1", "R2.2", "R1.10", capability="contention")
def test_the_books_balance_while_copies_trade_and_expire_holds(bench):
    offices = copies(bench)
    for _ in range(5):
        offices[0].hold(200)
    bench.clock.advance(days=7)

    def trade(office):
        for _ in range(4):
            office.refund(office.capture(office.hold(50), 20, final=True), 5)

    def audit(office):
        for _ in range(12):
            office.books(issued=1000)

    race(*(partial(job, office) for office in offices for job in (trade, audit)))
    offices[0].books(available=820, held=0, spent=180)


@pytest.mark.case("R2.3", capability="idempotency")
def test_a_repeat_gets_the_answer_as_it_was_then(bench):
    office = open_street(bench)
    first = shows(office.try_hold(400, once="a"), 201)
    issued = shows(office.post("/cards", once="b", code=BORIS, amount=9), 201)
    office.capture(f"/holds/{first['id']}", 400)
    office.buy(9, BORIS)
    office.server.kill()
    bench.clock.advance(days=400)
    office = start_copy(bench)
    assert shows(office.try_hold(400, once="a"), 201) == first
    assert shows(office.post("/cards", once="b", code=BORIS, amount=9), 201) == issued
    office.books(available=600, held=0)


@pytest.mark.case("R2.3", "R2.4", capability="idempotency")
def test_a_key_belongs_to_one_path_and_body(bench):
    office = open_street(bench)
    one, other = office.hold(100), office.hold(100)
    first = shows(office.post(f"{one}/captures", '{"amount":10,"final":false}', once="k"), 201)
    assert shows(office.post(f"{one}/captures", '{ "final": false,\n"amount": 10}', once="k"), 201) == first
    for hold, amount in ((other, 10), (one, 11), (one, 5000), ("/holds/nothing", 10)):
        refused(office.post(f"{hold}/captures", once="k", amount=amount, final=False), 422, "key_reused")
    for key in ("two words", "k" * 65):
        refused(office.try_hold(1, once=key), 400, "invalid")
    office.books(spent=10, held=190)


@pytest.mark.case("R2.5", "R2.1", capability="contention")
def test_simultaneous_repeats_share_one_answer(bench):
    offices = copies(bench) * 3
    for key in "abc":
        assert len(set(race(*(partial(o.hold, 300, once=key) for o in offices)))) == 1
    offices[0].card(held=900)


@pytest.mark.case("R2.5", "R2.2", capability="idempotency")
def test_a_capture_killed_at_any_write_happens_once(bench):
    office = open_street(bench)

    def attempt(point):
        hold = office.hold(30)
        return lambda till: till.capture(hold, 10, final=True, once=f"k{point}")

    for point, send in until_unharmed(bench, attempt):
        books = office.books()
        assert (books["spent"], books["held"]) in ((10 * point, 0), (10 * point - 10, 30))
        send(office)
        office.books(spent=10 * point, held=0)


@pytest.mark.case("R2.6", "F2", capability="idempotency")
def test_a_refusal_leaves_its_key_unused(bench):
    office = open_street(bench)
    for key in "ab":
        refused(office.try_hold(1200, once=key), 409, "insufficient")
    office.post(f"/cards/{ANNA}/loads", amount=300)
    office.hold(1200, once="a")
    office.hold(100, once="b")
    office.card(held=1300)


@pytest.mark.case("R2.7", "R2.9", capability="conservation")
def test_a_reversal_gives_back_only_what_is_still_out(bench):
    office = open_street(bench)
    hold = office.hold(500, once="hold")
    office.capture(hold, 50)
    capture = office.capture(hold, 200, once="capture")
    office.refund(capture, 30, once="refund")
    refused(office.post("/reversals", key="refund"), 409, "not_reversible")
    assert office.refund(capture, 30, once="refund")["refunded"] == 30
    for key in ("capture", "capture", "hold", "hold"):
        shows(office.post("/reversals", once="hold", key=key), 200)
    shows(office.get(capture), 200, refunded=200)
    office.books(available=950, held=0, spent=50)


@pytest.mark.case("R2.7", "R2.8", capability="idempotency")
def test_a_reversal_that_overtakes_its_request_blocks_it(bench):
    office = open_street(bench)
    shows(office.post("/reversals", key="slow"), 200)
    office.server.kill()
    office = start_copy(bench)
    refused(office.try_hold(100, once="slow"), 409, "reversed")
    refused(office.post(f"/cards/{ANNA}/loads", once="slow", amount=1), 409, "reversed")
    office.card(available=1000)


@pytest.mark.case("R2.8", capability="contention")
def test_a_request_racing_its_reversal_costs_nothing(bench):
    one, two = copies(bench, 2)
    for key in "abcdefgh":
        held, undone = race(partial(one.try_hold, 10, once=key), partial(two.post, "/reversals", key=key))
        assert held.status in (201, 409) and undone.status == 200
    one.card(available=1000, held=0)


@pytest.mark.case("R6.9", "R6.5", capability="idempotency")
def test_an_import_killed_at_any_write_is_whole_or_absent(bench):
    office = open_street(bench)

    def attempt(point):
        export = "Txn,Card,Type,Amount\n" + "".join(f"{point}x{n},CARD000{n},TOPUP,1\n" for n in range(3))
        return lambda till: shows(till.post("/imports", export, once=f"i{point}"), 200, taken=3)

    for point, send in until_unharmed(bench, attempt):
        assert office.books()["issued"] - 1000 in (300 * point, 300 * point - 300)
        send(office)
        office.books(issued=1000 + 300 * point)
    refused(office.post("/imports", "Txn,Card,Type,Amount\n", once="i1"), 422, "key_reused")

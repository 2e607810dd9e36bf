# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
import shutil
from functools import partial

import pytest
from ministry import Fault, Ministry, caught, traded
from mishaps import overlapped, points, whole_or_nothing
from support import (
    Auction,
    Office,
    deal,
    grant,
    landing,
    open_books,
    periods_body,
    refusal,
    slip,
    terms,
    transfer,
    void,
)


@pytest.mark.case("R9.1", "R9.2", "R9.3", "R9.4", "R9.6", "F10", capability="migration")
def test_paper_goes_to_the_pool_of_its_hour_and_no_further(bench):
    office = open_books(bench)
    office.file(*(grant("ann", hour, 10**n) for n, hour in enumerate((9, 10, 20, 30))), landing("bo", 10, 3))
    office.set_pools("ann", (10, "bo"), (20, "cy"), (30, None))
    office.set_pools("bo", (0, "di"))
    office.set_pools("cy", (0, "ann"))
    for periods in ([(5, "bo"), (5, "cy")], [(5, "ann")], [(10**6, "bo")], [(n, "bo") for n in range(101)]):
        assert refusal(office.send("/holders/ann/pools", periods_body(*periods), "PUT")) == "invalid"
    for holder, pool in (("ann", "ed"), ("ed", "ann")):
        assert refusal(office.send(f"/holders/{holder}/pools", periods_body((0, pool)), "PUT")) == "unknown"
    assert office.balances(30) == [1001, 10, 100, -3]
    office.set_pools("ann")
    assert office.balances(30) == [1111, 0, 0, -3]


@pytest.mark.case("R9.5", "R9.9", capability="conservation")
def test_a_pool_has_one_cap_and_is_the_one_that_is_short(bench):
    office = open_books(bench, length=10, carry=10)
    for member in ("ann", "bo"):
        office.set_pools(member, (0, "di"))
    office.file(grant("ann", 0, 15), grant("bo", 0, 15))
    assert (office.statement("di", 0)["cap"], office.statement("ann", 0)["granted"]) == (3, 0)
    assert [office.room("ann", 1, to=taker) for taker in (None, "cy", "bo", "di")] == [30, 30, 10**9, 10**9]
    assert office.short(transfer("ann", "cy", 10, 4)) == ("di", "cod", 10)


@pytest.mark.case("R9.7", "R9.9", "R9.6", capability="conservation")
def test_a_lease_inside_a_pool_is_given_back_from_outside(bench):
    office = open_books(bench)
    office.set_pools("ann", (0, "di"))
    office.set_pools("bo", (0, "di"), (20, None))
    office.file(grant("bo", 20, 12))
    assert (office.room("ann", 5, to="bo", until=19), office.room("ann", 5, to="bo", until=20)) == (10**9, 12)
    office.file(transfer("ann", "bo", 5, 12, until=20), transfer("bo", "ann", 6, 500))
    assert (office.balances(19), office.balances(20)) == ([0, 0, 0, 0], [0, 0, 0, 12])
    office.set_pools("bo")
    assert office.balances(19) == [0, -488, 0, 488]


@pytest.mark.case("R9.7", "R9.9", capability="conservation")
def test_one_account_can_pay_both_handovers_of_a_lease(bench):
    office = open_books(bench)
    office.set_pools("ann", (0, "di"), (10, None))
    office.set_pools("bo", (10, "di"))
    office.file(grant("di", 0, 101))
    assert office.room("ann", 5, to="bo", until=15) == 50
    assert office.short(transfer("ann", "bo", 5, 51, until=15)) == ("di", "cod", 15)


@pytest.mark.case("R9.8", "R9.6", capability="idempotency")
def test_voids_and_repeats_after_a_change_of_pool(bench):
    office = open_books(bench)
    gift, dead = grant("ann", 5, 40, id="G"), grant("ann", 5, 700, id="D")
    office.file(gift, dead, landing("di", 9, 1, id="L"))
    office.file(void("D"))
    office.set_pools("ann", (0, "di"))
    assert office.file(gift, dead) == 0
    assert refusal(office.offer(gift | {"holder": "di"})) == "conflict"
    assert office.short(void("G")) == ("di", "cod", 9)
    office.file(void("G"), void("L"))
    assert office.balances(9) == [0, 0, 0, 0]
    office.set_pools("ann")
    assert office.balances(9) == [0, 0, 0, 0]


@pytest.mark.case("R9.10", "R9.7", "R9.6", capability="conservation")
def test_members_queue_together_from_the_day_that_we_hear_of_it(bench):
    office = open_books(bench)
    office.file(grant("bo", 0, 10))
    office.lodge(
        deal("big", terms("ann", "cy", 5, 99)),
        deal("inside", terms("bo", "ann", 5, 500)),
        deal("small", terms("bo", "cy", 5, 1)),
    )
    for member in ("ann", "bo"):
        office.set_pools(member, (0, "di"))
    assert office.settle() == ["inside"]
    office.set_pools("bo")
    assert office.balances(5) == [0, -490, 0, 500]
    assert office.settle() == ["big"]


@pytest.mark.case("R9.11", "R6.7", "R7.13", capability="migration")
def test_slips_and_dockets_follow_a_member_after_the_takeover(bench):
    office, auction = open_books(bench), Auction(bench.data / "tally")
    auction.do("sell PD7 0 ann", "land A PD7 cod 5 100", "land B PD7 cod 50 200", "land C PD7 hake 5 9")
    office.pull()
    office.weigh(slip("K", 1), slip("J", 2), slip("H", 4, stock="hake"))
    office.set_pools("ann", (0, "di"), (40, None))
    auction.do("land A PD7 cod 5 300")
    office.weigh(slip("J", 20, 2, hour=45))
    office.post("/tally/takeover")
    shutil.rmtree(auction.folder)
    assert office.balances(50) == [-220, 0, 0, -301]
    office.set_pools("ann", (0, "cy"))
    office.post("/register", stocks=[{"id": "hake"}])
    assert (office.balances(50), office.balances(50, stock="hake")) == ([0, 0, -521, 0], [0, 0, -13, 0])


@pytest.mark.case("R9.12", "R5.8", "R5.9", capability="unreliable-peers")
def test_the_registry_follows_a_member_in_and_out_of_a_pool(bench):
    office, ministry = open_books(bench), Ministry(bench)
    office.file(grant("ann", 0, 90), transfer("ann", "bo", 1, 30), landing("ann", 2, 8), landing("bo", 2, 5))
    apart = {traded("ann"): -30, traded("bo"): 30, caught("ann"): 8, caught("bo"): 5}
    assert ministry.run(apart) == 0
    for member in ("ann", "bo"):
        office.set_pools(member, (0, "di"))
    ministry.faults = {"/filings": [Fault(0.5, lingers=True)], "/sessions": [None] + [Fault(0)] * 20}
    ministry.run({caught("di"): 13})
    office.set_pools("bo")
    ministry.catch_up({traded("di"): -30, traded("bo"): 30, caught("di"): 8, caught("bo"): 5})
    before = ministry.lines_taken
    office.set_pools("ann", (0, "cy"))
    office.set_pools("ann")
    assert ministry.run(apart) == 0
    assert ministry.lines_taken - before <= 4


@pytest.mark.case("R9.13", capability="migration")
def test_a_killed_change_of_pool_moves_all_stocks_or_none(bench):
    office = open_books(bench, wired=True)
    office.file(grant("ann", 1, 50), grant("ann", 2, 6, "ling"), transfer("ann", "bo", 30, 5))
    office.weigh(slip("K", 1))

    def look():
        return office.balances(30) + office.balances(30, stock="ling")

    body = periods_body((0, "cy"), (20, "di"))
    whole_or_nothing(office, look, [0, 5, 49, -5, 0, 0, 6, 0], "/holders/ann/pools", body, "PUT")


@pytest.mark.case("R9.13", "R9.11", "R3.9", capability="contention")
def test_paper_that_comes_during_a_change_of_pool_is_not_left_behind(bench):
    held, other = open_books(bench, wired=True), Office(bench)
    for point in points():
        pool = ("cy", "di")[point % 2]
        move, weigh = partial(held.set_pools, "ann", (0, pool)), partial(other.weigh, slip(f"K{point}", 1))
        *_, was_held = overlapped(held, point, move, weigh)
        assert other.balances(5, ["ann", pool]) == [0, -point]
        if not was_held:
            break

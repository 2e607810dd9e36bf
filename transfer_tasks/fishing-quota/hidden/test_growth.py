# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""The same work is timed on small books and on large ones, by the CPU that the program uses."""

import pytest
from mishaps import in_batches
from support import Auction, deal, grant, landing, open_books, slip, terms, transfer, void

HELD = (0, 100, "held")


def load(office, entries):
    for batch in in_batches(entries):
        office.file(*batch)


def cpu_of(office, work, *arguments):
    started = office.server.cpu_seconds
    work(*arguments)
    return office.server.cpu_seconds - started


def hardly_depends(bench, prepare, size=100, visits=25, **cod):
    """`prepare(office, size)` fills the books and gives a visit to them, which takes its number."""
    limit = float("inf")
    for books in (size, 100 * size):
        office = open_books(bench, f"books{books}", **cod)
        visit, spent = prepare(office, books), 0
        for number in range(visits):
            spent += cpu_of(office, visit, number)
            assert spent <= limit, f"{spent:.2f} s after {number + 1} visits, against {limit:.2f} s for all"
        office.server.kill()
        limit = 4 * spent + 0.15


def in_step(bench, prepare, size=150, **cod):
    """`prepare(office, size)` gives a job. One that is 16 times as large may cost 48 times as much."""
    spent = []
    for job in (size, 16 * size):
        office = open_books(bench, f"job{job}", **cod)
        spent.append(cpu_of(office, prepare(office, job)))
        office.server.kill()
    assert spent[1] <= 48 * (spent[0] + 0.01) + 0.1, spent


def waves(size, first=10):
    """Ann is 5 in credit at one hour and 5 in debt at the next, and ends with nothing."""
    yield grant("ann", first, 5)
    for hour in range(first + 1, first + size - 1):
        yield (landing if (hour - first) % 2 else grant)("ann", hour, 10)
    yield landing("ann", first + size - 1, 5)


def steady(size):
    """Each hour's grant of 1,000 is fished up, so that an opening 500 is carried through every turn."""
    yield grant("ann", 0, 500)
    for hour in range(1, size // 2):
        yield from (grant("ann", hour, 1000), landing("ann", hour, 1000))


@pytest.mark.case("R3.11", "R3.12", "R3.13", capability="domain")
def test_cost_of_late_paper_in_one_long_season(bench):
    def prepare(office, size):
        load(office, [grant("ann", 0, size + 500), *(landing("ann", 9 + n, 1) for n in range(size))])

        def visit(n):
            office.file(transfer("ann", "bo", n % 9, 1))
            assert office.room("ann", 3) == 499 - n
            assert office.short(transfer("ann", "bo", 3, 500 - n)) == ("ann", "cod", size + 8)
            assert office.statement("ann", 0)["closing"] == 499 - n

        return visit

    hardly_depends(bench, prepare, size=150)


@pytest.mark.case("R3.11", "R3.12", "R3.13", capability="domain")
def test_cost_of_a_kilo_that_is_carried_through_thousands_of_turns(bench):
    def prepare(office, size):
        end = size // 2
        load(office, [*steady(size), landing("ann", end, 400)])

        def visit(n):
            office.file(transfer("ann", "bo", 0, 1))
            assert office.kept_and_lapsed("ann", end + 9) == (0, 99 - n)
            assert office.short(transfer("ann", "bo", 1, 100 - n)) == ("ann", "cod", end)
            assert office.statement("ann", end)["opening"] == 499 - n

        return visit

    hardly_depends(bench, prepare, length=1, carry=100)


@pytest.mark.case("R3.11", "R3.12", "R3.13", capability="domain")
def test_cost_of_a_sale_that_a_turn_shields_from_thousands_of_debts(bench):
    def prepare(office, size):
        load(office, [grant("ann", 0, 900), *waves(size)])

        def visit(n):
            office.file(transfer("ann", "bo", 1, 1))
            assert office.room("ann", 2) == 899 - n
            assert office.short(transfer("ann", "bo", 10, 1)) == ("ann", "cod", 11)

        return visit

    hardly_depends(bench, prepare, length=4)


@pytest.mark.case("R3.11", "R3.13", "R4.3", capability="domain")
def test_cost_of_a_lease_that_spans_thousands_of_debts(bench):
    def prepare(office, size):
        load(office, [grant("bo", 0, 900), *waves(size)])

        def visit(n):
            assert office.room("bo", 1, to="ann", until=size // 2) == 900
            office.file(transfer("bo", "ann", 1, 7, until=size, id=f"T{n}"))
            office.file(void(f"T{n}"), transfer("bo", "ann", 1, 7, until=size, id=f"U{n}"))
            assert office.short(void(f"U{n}")) == ("ann", "cod", 11)
            # These facts offset the lease, so that the next visit finds the same balances.
            office.file(
                landing("ann", 1, 7), grant("ann", size, 7), grant("bo", 1, 7), landing("bo", size, 7)
            )

        return visit

    hardly_depends(bench, prepare, visits=15)


@pytest.mark.case("R3.11", "R3.12", "R3.13", capability="domain")
def test_cost_of_a_debt_that_eats_the_surplus_of_thousands_of_seasons(bench):
    def prepare(office, size):
        load(office, (grant("ann", 2 * n + 2, 10) for n in range(size)))

        def visit(n):
            office.file(landing("ann", 0, 10 * size - 3, id=f"L{n}"))
            assert office.kept_and_lapsed("ann", 999_999) == (0, 3)
            office.file(void(f"L{n}"))
            assert office.kept_and_lapsed("ann", 2 * size) == (15, 10 * size - 15)

        return visit

    hardly_depends(bench, prepare, size=60, length=2, carry=50)


@pytest.mark.case("R3.11", "R3.12", "R3.13", "R4.5", capability="domain")
def test_cost_beside_crowds_of_holders_deals_and_entries_of_one_hour(bench):
    def prepare(office, size):
        office.post(
            "/register", holders=[f"h{n}" for n in range(size)], stocks=[{"id": f"s{n}"} for n in range(size)]
        )
        load(office, (grant("ann", 7, 2, id=f"G{n}") for n in range(size)))
        office.lodge(*(deal(f"d{n}", terms("ann", f"h{n}", 7, 9)) for n in range(size)))

        def visit(n):
            office.file(void(f"G{n}"), transfer("ann", f"h{n}", 7, 1))
            assert office.room("ann", 7) == office.statement("ann", 0)["closing"] == 2 * size - 3 * n - 3

        return visit

    hardly_depends(bench, prepare, size=50)


@pytest.mark.case("R3.14", "R8.10", "R9.14", capability="domain")
def test_cost_of_the_first_requests_of_a_copy(bench):
    spent = []
    for size in (200, 20_000):
        office = open_books(bench, f"books{size}", length=2, carry=100)
        office.set_rules(HELD)
        office.set_pools("ann", (0, "di"))
        load(office, [grant("ann", 0, 5), *(landing("ann", n + 9, 1) for n in range(size))])
        readings = []
        for n in range(3):
            office.restart()
            office.file(transfer("ann", "bo", 0, 1))
            assert office.balance("di", 999_999) == -size
            assert office.room("ann", 1) == 4 - n
            readings.append(office.server.cpu_seconds)
        spent.append(min(readings))
    assert spent[1] <= 2 * spent[0] + 0.04, spent


@pytest.mark.case("R3.11", "R8.10", capability="domain")
def test_cost_of_one_large_batch_on_one_account(bench):
    def prepare(office, size):
        office.set_rules(HELD)
        office.file(*(grant("ann", 2 * n, 3) for n in range(size)))
        sales = [transfer("ann", "bo", 2 * n + 1, 1) for n in reversed(range(size))]
        return lambda: office.file(*sales)

    in_step(bench, prepare, length=2)


@pytest.mark.case("R4.13", capability="domain")
@pytest.mark.parametrize("direction", [1, -1])
def test_cost_of_a_chain_of_deals_that_falls(bench, direction):
    def prepare(office, size):
        office.post("/register", holders=[f"h{n}" for n in range(size + 1)])
        office.lodge(*[deal(f"d{n}", terms(f"h{n}", f"h{n + 1}", 5, 1)) for n in range(size)][::direction])
        return lambda: settles(office, 0)

    in_step(bench, prepare, size=120)


def settles(office, count):
    assert len(office.settle()) == count


def rally(size):
    """Ann and Bo pass one kilo to and fro. Each deal is paid for by the one that arrives after it."""
    pairs = (("ann", "bo"), ("bo", "ann"))
    return [deal(f"d{n}", terms(*pairs[n % 2], size - n, 1)) for n in range(size)]


@pytest.mark.case("R4.13", capability="domain")
def test_cost_of_two_long_queues_that_fall_in_turns(bench):
    def prepare(office, size):
        office.lodge(*rally(size))
        return lambda: settles(office, 0)

    in_step(bench, prepare)


@pytest.mark.case("R8.10", "R4.13", capability="domain")
def test_cost_of_queues_that_fall_through_their_caps(bench):
    def prepare(office, size):
        office.set_rules(HELD)
        office.lodge(*rally(size))
        return lambda: settles(office, 0)

    in_step(bench, prepare, length=1)


@pytest.mark.case("R4.13", "R9.10", "R9.14", capability="domain")
def test_cost_of_a_pool_whose_long_queue_is_half_paid_for(bench):
    def prepare(office, size):
        for member in ("ann", "bo"):
            office.set_pools(member, (0, "di"))
        office.file(grant("di", 0, size // 2))
        office.lodge(
            *(deal(f"d{n}", terms(("ann", "bo")[n % 2], "cy", n * 37 % size, 1)) for n in range(size))
        )
        return lambda: settles(office, size // 2)

    in_step(bench, prepare)


@pytest.mark.case("R4.14", capability="domain")
def test_cost_of_a_small_settlement_after_thousands(bench):
    def prepare(office, size):
        office.file(grant("ann", 0, size + 99))
        office.lodge(*(deal(f"old{n}", terms("ann", "bo", 9 + n, 1)) for n in range(size)))
        settles(office, size)
        office.lodge(deal("stuck", terms("bo", "cy", 8, 999)))

        def visit(n):
            office.lodge(deal(f"new{n}", terms("ann", "cy", 1, 1)))
            settles(office, 1)

        return visit

    hardly_depends(bench, prepare, size=50, visits=40)


@pytest.mark.case("R8.10", "R8.8", "R4.3", capability="domain")
def test_cost_of_room_for_a_lease_when_caps_follow_trades(bench):
    def prepare(office, size):
        end = size // 2
        office.set_rules(*((season, 100 - season % 2, "held") for season in range(50)))
        load(office, [*steady(size), landing("ann", end, 400), grant("bo", end, 10**6)])

        def visit(n):
            office.file(transfer("ann", "cy", 0, 1))
            assert office.room("ann", 2, to="bo", until=end) == 499 - n
            assert office.room("ann", 2) == 99 - n

        return visit

    hardly_depends(bench, prepare, visits=15, length=1)


def auction_with(office, commands):
    auction = Auction(office.folder / "tally")
    auction.do("sell PD7 0 ann", *commands)
    office.pull()
    return auction


@pytest.mark.case("R7.8", capability="migration")
def test_cost_of_a_pull_after_a_few_dockets_and_a_backup(bench):
    def prepare(office, size):
        auction = auction_with(office, [f"land D{n} PD7 cod {n} 1" for n in range(size)])
        auction.do("tidy", "backup", "restore")
        office.pull()
        office.restart()
        office.balance("ann", 0)

        def visit(n):
            auction.do(f"land D{n} PD7 cod 0 3", f"rename D{n + 30} R{n}", f"strike D{n + 60}")
            if n % 5 == 0:
                auction.do("backup")
            office.pull()
            assert office.balance("ann", size) == -size - n - 1

        return visit

    hardly_depends(bench, prepare)


@pytest.mark.case("R7.8", capability="migration")
def test_cost_of_a_pull_after_a_small_boat_is_sold_in_a_large_fleet(bench):
    def prepare(office, size):
        fleet = [f"sell B{n} 0 cy" for n in range(size)] + [f"land D{n} B{n} cod {n} 1" for n in range(size)]
        auction = auction_with(office, [*fleet, *(f"land S{n} X{n} hake 0 1" for n in range(size))])

        def visit(n):
            auction.do(f"sell B{n} 0 bo")
            office.pull()
            assert office.balance("bo", 99) == -n - 1

        return visit

    hardly_depends(bench, prepare, size=60)


@pytest.mark.case("R7.8", capability="migration")
def test_cost_of_a_docket_of_a_boat_that_has_often_changed_hands(bench):
    def prepare(office, size):
        auction = auction_with(office, [f"sell PD7 {n} {('ann', 'bo')[n % 2]}" for n in range(size)])

        def visit(n):
            auction.do(f"land D{n} PD7 cod {size - 2 * n - 1} 1")
            office.pull()
            assert office.balance("bo", size) == -n - 1

        return visit

    hardly_depends(bench, prepare, size=300)


@pytest.mark.case("R9.14", capability="migration")
def test_cost_of_mending_the_date_on_which_an_old_member_joined(bench):
    def prepare(office, size):
        office.set_pools("ann", (50, "di"))
        load(office, (grant("ann", n, 1) for n in range(size // 2 + 50)))
        office.weigh(*(slip(f"K{n}", 1, hour=n + 60) for n in range(size // 2)))

        def visit(n):
            # The second period changes no account, wherever it starts.
            office.set_pools("ann", (49 - n, "di"), (60 + n % 2 * size // 4, "di"))
            assert office.balance("ann", 99) == 49 - n

        return visit

    hardly_depends(bench, prepare, visits=40)


@pytest.mark.case("R9.14", capability="migration")
def test_cost_of_a_change_of_pool_for_a_holder_with_thousands_of_stocks_and_leases(bench):
    def prepare(office, size):
        office.post("/register", stocks=[{"id": f"s{n}"} for n in range(size)])
        office.file(
            grant("ann", 0, size), grant("ann", 50, 7), *(grant("ann", 1, 1, f"s{n}") for n in range(size))
        )
        office.file(*(transfer("ann", "bo", 2, 1, until=100 + n) for n in range(size)))

        def visit(n):
            pool = ("cy", "di")[n % 2]
            office.set_pools("ann", (40, pool), (60, None))
            assert office.balance(pool, 60) == 7

        return visit

    hardly_depends(bench, prepare, size=30, visits=40)


@pytest.mark.case("R9.14", capability="migration")
def test_cost_in_a_pool_with_a_thousand_members(bench):
    def prepare(office, size):
        members = [f"m{n}" for n in range(size)]
        office.post("/register", holders=members)
        for member in members:
            office.set_pools(member, (0, "di"))
        office.file(*(grant(member, n, 5) for n, member in enumerate(members)), grant("ann", 0, 100))

        def visit(n):
            office.set_pools("ann", (0, "di"))
            office.file(transfer("m1", "bo", size, 1))
            assert office.room("m2", size) == 5 * size + 99 - n
            office.set_pools("ann")

        return visit

    hardly_depends(bench, prepare, size=10)

# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Leeway: exact on small books, and cheap on accounts of many shapes."""

import random
from collections import Counter

import pytest
from longhand import leeways
from mishaps import in_batches
from support import Office, deal, grant, landing, open_books, refusal, slip, terms, transfer, void

FEW, MANY = 120, 12_000


class Chart:
    """Ann's leeway at every hour, for grants and landings under a carry of 100 percent."""

    def __init__(self, entries, length):
        nets, caps = Counter(), Counter()
        for each in entries:
            granted = each["kg"] * (each["kind"] == "grant")
            nets[each["hour"]] += granted or -each["kg"]
            caps[each["hour"] // length] += granted
        balance, lapsed, walk = 0, 0, []
        for hour in range(max(nets) + 2 * length + 1):
            over = max(0, balance - caps.get(hour // length - 1, 0)) if hour % length == 0 else 0
            balance, lapsed = balance - over + nets.get(hour, 0), lapsed + over
            walk.append((balance, lapsed))
        self.leeway = leeways(walk)

    def check(self, office, first, last, holder="ann"):
        window = self.leeway[first : last + 1]
        kg = max(window)
        assert office.haul(holder, first, last) == (kg, first + window.index(kg)), (first, last)
        if kg:
            assert office.sailing(holder, kg, first, last) == first + window.index(kg), (first, last)
        assert office.sailing(holder, kg + 1, first, last) is None, (first, last)


def stays_cheap(bench, prepare, length, sizes=(FEW, MANY), visits=12):
    """Books that are 100 times as large may cost 5 times as much: room for a power of a logarithm."""
    limit = float("inf")
    for size in sizes:
        office = open_books(bench, f"books{size}", length=length, carry=100)
        visit = prepare(office, size)
        started = office.server.cpu_seconds
        for number in range(visits):
            visit(number)
            spent = office.server.cpu_seconds - started
            assert spent <= limit, f"{spent:.2f} s after {number + 1} visits, against {limit:.2f} s for all"
        office.server.kill()
        limit = 5 * spent + 0.12


def fill(office, entries):
    for batch in in_batches(entries):
        office.file(*batch)


def to_and_fro(bench, shape, length=1, **options):
    """`shape(size)` gives the paper, and landings that are filed at one visit and voided at the next."""

    def prepare(office, size):
        paper, late = shape(size)
        fill(office, paper)
        charts, end = [Chart(paper + late, length), Chart(paper, length)], max(each["hour"] for each in paper)

        def visit(n):
            if n % 2:
                office.file(*(void(f"{each['id']}-{n - 1}") for each in late))
            else:
                office.file(*(each | {"id": f"{each['id']}-{n}"} for each in late))
            charts[n % 2].check(office, n, 999_999)
            charts[n % 2].check(office, end // 7 + n, end - end // 9 - n)

        return visit

    stays_cheap(bench, prepare, length, **options)


def ragged(dice, hours, most=60):
    return [dice.choice((grant, grant, landing))("ann", hour, dice.randint(1, most)) for hour in hours]


@pytest.mark.case("R10.1", "R10.2", "R10.3", "R10.4", capability="domain")
def test_the_edges_of_a_question(bench):
    office = open_books(bench, length=500_000)
    assert (office.haul("ann", 7, 9), office.sailing("ann", 1)) == ((0, 7), None)
    office.file(*(grant("ann", 999_999, 10**9) for _ in range(3)), grant("ann", 0, 4))
    assert (office.haul("ann"), office.sailing("ann", 10**9)) == ((3 * 10**9, 999_999), 999_999)
    assert [office.haul("ann", first, 999_998) for first in (499_999, 500_000)] == [
        (4, 499_999),
        (0, 500_000),
    ]
    asked = {"holder": "ann", "stock": "cod", "first": 3, "last": 3, "kg": 1}
    for path in ("/haul", "/sailing"):
        for flaw in ({"last": 2}, {"last": 10**6}, {"first": None}, {"last": None}):
            assert refusal(office.get(path, **asked | flaw)) == "invalid"
        assert refusal(office.get(path, **asked | {"holder": "zed"})) == "unknown"
    for kg in (0, None, 10**9 + 1):
        assert refusal(office.get("/sailing", **asked | {"kg": kg})) == "invalid"


@pytest.mark.case("R10.1", "R10.5", capability="contention")
def test_leeway_is_not_room_and_every_copy_follows_it(bench):
    office = open_books(bench, length=10)
    other = Office(bench)
    office.file(grant("ann", 2, 100), landing("ann", 15, 40), grant("bo", 0, 60))
    office.lodge(deal("d", terms("bo", "ann", 5, 60)))
    assert other.haul("ann") == (100, 2)
    office.set_rules((0, 50, "held"))
    assert (other.haul("ann"), other.room("ann", 2)) == ((60, 2), 20)
    office.settle()
    assert (other.haul("ann"), other.sailing("ann", 100), other.sailing("ann", 101)) == ((120, 5), 2, 5)


@pytest.mark.case("R10.1", "R10.2", "R10.3", "R10.5", capability="conservation")
def test_a_ragged_account_under_late_paper(bench):
    dice, office = random.Random(10), open_books(bench, length=7, carry=100)
    paper = ragged(dice, dice.choices(range(4400), k=900))
    office.file(*paper)
    for _ in range(25):
        if dice.random() < 0.4:
            struck = dice.choice([each for each in paper[-12:] if each["kind"] == "landing"] or [None])
            if struck:
                office.file(void(struck["id"]))
                paper.remove(struck)
        paper += ragged(dice, [dice.randrange(4400)], dice.choice((90, 2500)))
        office.file(paper[-1])
        chart, hour = Chart(paper, 7), paper[-1]["hour"]
        for reach in (40, 700):
            chart.check(office, max(0, hour - dice.randrange(reach)), hour + dice.randrange(reach))
        chart.check(office, dice.randrange(4000), 999_999)


@pytest.mark.case("R10.6", capability="conservation")
def test_cost_of_finding_the_one_good_week(bench):
    """High balances are everywhere, but each is nearly all landed an hour later."""

    def shape(size):
        paper, good = [], size // 10 * 16
        for hour in range(0, 2 * size, 4):
            paper += [
                grant("ann", hour, kg := 900 + hour * 7 % 500),
                landing("ann", hour + 1, kg - 50 - hour % 3),
            ]
        return [*paper, grant("ann", good + 1, 40)], [landing("ann", good, 39)]

    to_and_fro(bench, shape, length=2)


@pytest.mark.case("R10.6", "R10.7", capability="conservation")
def test_cost_when_an_old_debt_eats_thousands_of_ever_leaner_seasons(bench):
    def shape(size):
        paper = [grant("ann", n, size + 9 - n) for n in range(size)]
        return paper, [landing("ann", 0, sum(each["kg"] for each in paper[: size * 2 // 3]) + 5)]

    to_and_fro(bench, shape)


@pytest.mark.case("R10.6", "R10.7", capability="conservation")
def test_cost_when_a_far_landing_lays_claim_to_thousands_of_ever_richer_seasons(bench):
    """Each season carries 2 kilos more than the last, and 1 lapses. The far landing needs what is carried."""

    def shape(size):
        paper = [grant("ann", 0, 3)]
        for n in range(1, size // 2):
            paper += [grant("ann", n, 3 + 2 * n), landing("ann", n, 2 * n)]
        return paper, [landing("ann", size // 2, size - 20)]

    to_and_fro(bench, shape)


@pytest.mark.case("R10.6", "R10.7", "R10.8", capability="conservation")
def test_cost_when_the_good_hours_are_squeezed_from_both_ends(bench):
    """A large balance wanders under a wandering cap, and late landings flatten both ends of it."""

    def shape(size):
        dice, paper, half = random.Random(size), [], size // 4
        for n in range(2 * half):
            cap = 20 * size + dice.randrange(40) - 12 * (n & -n).bit_length()
            net = 20 * size if n == 0 else dice.randint(-25, 45)
            paper += [grant("ann", n, cap), landing("ann", n, max(1, cap - net))]
        return paper, [landing("ann", 1, 5 * half), landing("ann", 2 * half - 1, 5 * half)]

    to_and_fro(bench, shape)


@pytest.mark.case("R10.6", "R10.7", "R10.8", capability="conservation")
def test_cost_in_and_out_of_debt_with_seasons_spread_over_all_the_years(bench):
    def shape(size):
        dice = random.Random(size)
        late = [landing("ann", size * part, 2 * size) for part in (1, 4, 7)]
        return ragged(dice, range(0, 9 * size, 9)), late

    to_and_fro(bench, shape, length=20, sizes=(80, 8000))


@pytest.mark.case("R10.6", "R10.7", capability="conservation")
def test_cost_when_bought_kilos_are_carried_through_thousands_of_turns(bench):
    """A kilo lapses at every turn, and a slip that is weighed again and again needs most of the rest."""

    def prepare(office, size):
        office.set_rules((0, 100, "held"))
        fill(office, [grant("bo", 0, 9000), grant("ann", 0, 1), transfer("bo", "ann", 0, 8999)])
        seasons = size // 2
        fill(office, (e for n in range(1, seasons) for e in (grant("ann", n, 9000), landing("ann", n, 8999))))
        office.file(landing("ann", seasons, 8950))

        def visit(n):
            office.weigh(slip("K", 2 * n + 1, n + 1, hour=seasons))
            for first in (1, seasons // 3, seasons // 2):
                assert office.haul("ann", first) == (49 - 2 * n + seasons - first, first)
                assert office.sailing("ann", 50 - 2 * n + seasons - first, first) is None

        return visit

    stays_cheap(bench, prepare, 1)


@pytest.mark.case("R10.5", "R10.6", "R10.7", capability="migration")
def test_cost_for_a_member_whose_pool_has_a_long_history(bench):
    def prepare(office, size):
        fill(office, (grant("di", n, 20 + n * 37 % 11) for n in range(size)))
        office.file(grant("di", size - 30, 70), grant("di", size - 3, 500), grant("ann", 9, 60))

        def visit(n):
            joined = n % 2 == 0
            office.set_pools("ann", (9 if joined else 10, "di"), (size - 20, None))
            best = office.haul("di", 0, size - 21)
            assert best[1] in (9, size - 30)
            for _ in range(3):
                assert office.haul("ann") == best
                assert office.sailing("ann", 90, 11) == size - 30
            assert office.sailing("ann", 200) is None

        return visit

    stays_cheap(bench, prepare, 1)


@pytest.mark.case("R10.6", "R10.7", capability="domain")
def test_cost_of_the_first_question_after_new_rules_and_a_restart(bench):
    spent = []
    for size in (150, 15_000):
        office = open_books(bench, f"books{size}", length=1)
        fill(office, (grant("ann", n, 10 + (n == size - 9)) for n in range(size)))
        office.set_rules((0, 50, "granted"))
        readings = []
        for n in range(2):
            office.restart()
            assert (office.haul("ann", n), office.sailing("ann", 17, n)) == ((16, size - 9), None)
            readings.append(office.server.cpu_seconds)
        office.server.kill()
        spent.append(sum(readings))
    assert spent[1] <= 2 * spent[0] + 0.08, spent

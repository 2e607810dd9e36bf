# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
import itertools
import random

import pytest
from books import Customers, check_books, lines_of, muddle, office, record, sorted_out
from support import price, sample, stay


def figures(gateway, *ids):
    return [gateway.read("session", "wh", "value", id=id) for id in ids]


@pytest.mark.case("R5.2", "R5.3", "R5.5", "R1.3", capability="ordering")
def test_repeats_and_contradictions(bench):
    gateway = office(bench)
    entries = [sample(0, 0), sample(9, 9), stay("s", 0, 9, revision=3), stay("s", 0, 5), price(0, 2)]
    record(gateway, *entries)
    record(gateway, *entries, stay("s", 0, 5, revision=1))
    for wrong in ([sample(9, 8)], [sample(20, 30), sample(20, 31)], [stay("s", 0, 6)], [price(0, 3)]):
        assert gateway.refusal("record", **sorted_out([sample(15, 20), *wrong])) == "conflict"
    assert gateway.refusal("record", sessions=[stay("t", 5, 5)]) == "invalid"
    assert gateway.refusal("session", id="t") == "unknown"
    check_books(gateway, entries)


@pytest.mark.case("R5.7", "R5.8", "F5", capability="ordering")
def test_a_late_sample_uncovers_a_reset(bench):
    gateway = office(bench)
    record(gateway, sample(10, 100), sample(90, 150), stay("s", 0), price(0, 1))
    assert figures(gateway, "s") == [(50, 50)]
    record(gateway, sample(50, 400))
    assert gateway.read("energy", "metered", "loose", charger="a") == (450, 0)


@pytest.mark.case("R5.9", "R5.10", "R5.12", capability="conservation")
def test_a_late_session_takes_its_part_from_its_neighbours(bench):
    gateway = office(bench)
    record(gateway, sample(0, 0), sample(100, 100), sample(200, 107), price(0, 1))
    assert gateway.read("energy", "metered", "loose", charger="a") == (107, 107)
    record(gateway, stay("x", 0, 10), stay("z", 90, 100))
    record(gateway, stay("y", 40, 50))
    assert figures(gateway, *"xyz") == [(33, 33), (33, 33), (34, 34)]
    assert gateway.read("energy", "metered", "loose", charger="a") == (107, 7)


@pytest.mark.case("R5.4", "R5.9", "R5.11", "F6", capability="conservation")
def test_huge_counters_are_split_exactly(bench):
    gateway, energy, span = office(bench), 10**12 - 1, 10**11 + 3
    record(gateway, sample(0, 0), sample(span, energy), stay("s", 0), price(span - 7, 999_983))
    assert figures(gateway, "s") == [(energy, (energy - energy * (span - 7) // span) * 999_983)]


@pytest.mark.case("R5.6", "R5.5", capability="ordering")
def test_a_session_that_moves_away_gives_back_the_time_that_it_cut_off(bench):
    gateway = office(bench)
    entries = [*(sample(10 * n, 10 * n) for n in range(11)), stay("long", 0), stay("brief", 20, 25)]
    record(gateway, *entries)
    assert gateway.read("energy", "metered", "loose", charger="a") == (100, 70)
    entries.append(stay("brief", 20, 25, charger="b", revision=2))
    record(gateway, entries[-1])
    check_books(gateway, entries)


@pytest.mark.case("R5.6", capability="ordering")
def test_sessions_that_start_together(bench):
    gateway = office(bench)
    entries = [
        sample(0, 0),
        sample(50, 50),
        sample(99, 99),
        stay("b", 10, 20),
        stay("a", 10),
        stay("C", 10, 90),
    ]
    for entry in entries:
        record(gateway, entry)
    check_books(gateway, entries)


@pytest.mark.case("R5.1", "R5.5", "R5.9", "R5.11", "F5", "F6", capability="ordering")
def test_any_order_and_any_batches_come_to_the_same(bench):
    dice, gateway = random.Random(51), office(bench)
    entries = muddle(dice)
    for count, entry in enumerate(entries, 1):
        record(gateway, entry)
        if count % 6 == 0:
            check_books(gateway, entries[:count])
    check_books(gateway, entries)
    second = office(bench, folder="second")
    record(second, *entries[::-2])
    record(second, *entries)
    check_books(second, entries)


@pytest.mark.case("R6.1", "R6.2", "R6.4", "R6.8", capability="conservation")
def test_a_running_session_over_three_bills(bench):
    gateway = office(bench)
    assert gateway.read("bill", "number", "invoices", key="none") == (1, {})
    record(gateway, sample(0, 0), sample(10, 1000), stay("s", 0), price(0, 30))
    first = gateway.do("bill", key="jan")
    record(gateway, sample(20, 3000))
    gateway.power_cut()
    assert gateway.do("bill", key="jan") == first
    second = gateway.do("bill", key="feb")
    assert (second["number"], lines_of(second)) == (3, {"ida": [("s", 2000, 60000)]})
    assert gateway.read("billed", "wh", "cents", card="ida") == (3000, 90)
    assert gateway.read("billed", "wh", "cents", card="nobody") == (0, 0)


@pytest.mark.case("R6.3", "R6.5", "R6.6", capability="conservation")
def test_a_session_passes_through_one_card_to_another(bench):
    gateway = office(bench)
    record(gateway, sample(0, 0), sample(10, 1000), stay("s", 0, 5), stay("t", 5, 10), price(0, 30))
    gateway.do("bill", key="jan")
    record(gateway, stay("s", 0, 5, "max", revision=2), price(0, 99, revision=2))
    record(gateway, stay("s", 0, 5, "zoe", revision=3), price(0, 30, revision=3))
    assert lines_of(gateway.do("bill", key="feb")) == {
        "ida": [("s", -500, -15000)],
        "zoe": [("s", 500, 15000)],
    }


@pytest.mark.case("R6.7", "F7", capability="conservation")
def test_fractions_of_a_cent_are_carried_from_bill_to_bill(bench):
    gateway, cents = office(bench), []
    record(gateway, sample(0, 0), price(0, 25))
    for n in range(1, 7):
        record(gateway, sample(n, 10 * n), stay(f"s{n}", n - 1, n))
        cents.append(gateway.do("bill", key=f"k{n}")["invoices"]["ida"]["cents"])
    record(gateway, stay("s1", 0, 1, "max", revision=2))
    cents.append(gateway.do("bill", key="last")["invoices"]["ida"]["cents"])
    assert cents == [0, 1, 0, 0, 0, 1, -1]


@pytest.mark.case("R6.3", "R6.5", "R6.6", "R6.7", "F5", "F6", "F7", capability="conservation")
def test_bills_among_shuffled_corrections(bench):
    entries, gateway, customers = muddle(random.Random(61)), office(bench), Customers()
    for count in range(4, len(entries) + 4, 4):
        record(gateway, *entries[count - 4 : count])
        customers.check(gateway.do("bill", key=f"k{count}"), entries[:count])


@pytest.mark.case("R6.9", "R1.5", "F5", "F6", "F7", capability="conservation")
def test_a_kill_at_each_write_of_a_record_and_a_bill(bench):
    entries, customers = muddle(random.Random(62)), Customers()
    gateway = office(bench, tripwire=bench.tripwire())
    for point in itertools.count(1):
        known = entries[: 20 + 12 * point]
        replies = [gateway.cut_off_at(point, "record", **sorted_out(known))]
        record(gateway, *known)
        replies.append(gateway.cut_off_at(point, "bill", key=f"k{point}"))
        customers.check(gateway.do("bill", key=f"k{point}"), known)
        if all(replies):
            break

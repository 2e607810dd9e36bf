# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""Each case sets one scene at two sizes. See `costs`."""

import json
import random
from itertools import pairwise

import pytest
from casualty import Hatch, entry
from costs import TICKS, costs_in_proportion, costs_the_same
from support import DAY, HOUR, MINUTE, START, Bank, donation, grant, log, promise, step, word_of

FAR = START + 3000 * DAY


def names(prefix, size):
    return [f"{prefix}{n}" for n in range(size)]


def book_many(bank, prefix, size, **details):
    ids = names(prefix, size)
    bank.book(*(donation(id, **{"expires": FAR, **details}) for id in ids))
    return ids


def ladder(bank, depth):
    """Two bags that part and rejoin at each step. Gives the last two."""
    bank.book(donation("x0", donor="eve", expires=FAR), donation("y0", donor="bo", expires=FAR))
    bank.work(*(step(f"x{n} y{n}", **{f"x{n + 1}": 300, f"y{n + 1}": 300}) for n in range(depth)))
    return f"x{depth}", f"y{depth}"


def years_gone_by(bank, size):
    bank.admit(ann="O-", **dict.fromkeys(names("past", size // 4), "O-"))
    ids = book_many(bank, "old", size, expires=bank.now + HOUR)
    bank.promise(*(promise(id, "ann", until=bank.now + HOUR) for id in names("lapsed", size // 3)))
    bank.issue("past0", " ".join(ids[: size // 2]))
    bank.wait(HOUR)


@pytest.mark.case("R6.1", "R6.3")
def test_a_day_at_two_benches_costs_the_same_after_years(bench):
    def build(bank, size):
        years_gone_by(bank, size)
        other = Bank(bench, bank.folder.name)

        def turn(n):
            bank.book(donation(f"b{n}"))
            other.promise(promise(f"p{n}", "ann", until=bank.now + HOUR))
            assert bank.choices("ann", promise=f"p{n}") == other.stock() == [f"b{n}"]
            other.issue("ann", f"b{n}", promise=f"p{n}")
            bank.recall(f"r{n}", f"d-b{n}")
            assert other.incidents() == [(f"b{n}", "ann", "recalled")]
            bank.post(f"/recalls/r{n}/lift")

        turn.programs = [other]
        return turn

    costs_the_same(bench, build, 3000, turns=15)


@pytest.mark.case("R6.2")
def test_starting_costs_the_same_after_years(bench):
    costs = []
    for size in (40, 4000):
        bank = Bank(bench, f"size{size}")
        years_gone_by(bank, size)
        bank.restart()
        assert bank.stock() == []
        bank.restart()
        assert bank.stock() == []
        costs.append(bank.process.cpu_seconds)
    assert costs[1] <= 4 * costs[0] + TICKS


@pytest.mark.case("R6.7", "R6.1")
def test_a_large_stock_is_free_once_the_last_promise_has_lapsed(bench):
    def build(bank, size):
        bank.admit(ann="O-")
        ids = book_many(bank, "b", size + 40)
        bank.promise(promise("p", "ann", until=bank.now + 1))
        bank.wait(1)

        def turn(n):
            bank.work(step(ids[n], **{f"x{n}": 300}))
            bank.issue("ann", f"x{n}")

        return turn

    costs_the_same(bench, build)


def staircase(bank, size, order, groups=("O-",), patients=("O-",)):
    """A bag for each minute and a promise for each bag, so that stock is exactly enough."""
    bank.admit(**{f"w{k}": group for k, group in enumerate(patients)})
    dates = [START + DAY + n * MINUTE for n in range(size)]
    bank.book(*(donation(f"b{n}", groups[n % len(groups)], expires=date) for n, date in enumerate(dates)))
    return [promise(f"p{n}", f"w{n % len(patients)}", until=dates[n]) for n in order]


def shuffled(size):
    return random.Random(6).sample(range(size), size)


@pytest.mark.case("R6.4", "R6.5", capability="graphs")
def test_cover_when_stock_is_exactly_enough_and_promises_must_keep_giving_way(bench):
    def build(bank, size):
        # Those who can take anything come first, and the bags that they would pick are wanted later.
        order = sorted(shuffled(size), key=lambda n: -(n % 4))
        wishes = staircase(bank, size, order, ("O-", "A-", "A+", "AB+"), ("O-", "A-", "A+", "AB+"))
        bank.promise(*(wish | {"until": START + DAY} if wish["patient"] == "w3" else wish for wish in wishes))

        def turn(n):
            bank.issue("w1", f"b{4 * n + 1}", promise=f"p{4 * n + 1}")
            assert bank.choices("w3") == []

        return turn

    costs_in_proportion(bench, build, 2400)


@pytest.mark.case("R6.4", "R6.5", capability="graphs")
def test_a_long_list_in_which_two_sorts_of_bag_interleave(bench):
    def build(bank, size):
        wishes = staircase(bank, size, shuffled(size), ("A-", "O-", "B-"), ("AB-", "A-", "B-"))

        def turn(n):
            response = bank.send("/promises", promises=[*wishes, promise("last", "w0", until=FAR + n)])
            assert (word_of(response), response.json()["promise"]) == ("short", "last")

        return turn

    costs_in_proportion(bench, build, 2400)


@pytest.mark.case("R6.4", "R3.13", capability="graphs")
def test_cover_when_most_of_the_stock_has_been_recalled(bench):
    def build(bank, size):
        wishes = staircase(bank, size // 2, shuffled(size // 2), ("O-", "A-"), ("A-", "AB+"))
        book_many(bank, "lost", size // 2, donor="eve")
        bank.promise(*wishes, *(wish | {"id": f"more-{wish['id']}"} for wish in wishes))
        bank.recall("r", "eve")

        def turn(n):
            bank.post("/discards", bags=[f"b{n}"])
            assert sum(cover for _, _, cover in bank.cover()) == size // 2 - n - 1

        return turn

    costs_in_proportion(bench, build, 2400)


@pytest.mark.case("R6.5", capability="graphs")
def test_choices_when_one_spare_bag_frees_all_the_others(bench):
    def build(bank, size):
        bank.promise(*staircase(bank, size, shuffled(size)))
        bank.book(donation("spare", expires=FAR))

        def turn(n):
            bank.post("/discards", bags=[f"b{n}"])
            bank.post(f"/promises/p{n}/cancel")
            assert len(bank.choices("w0")) == size - n

        return turn

    costs_in_proportion(bench, build, 2400)


@pytest.mark.case("R6.6", "R3.8", capability="graphs")
def test_a_witness_of_a_thousand_among_as_many_bystanders(bench):
    def build(bank, size):
        bank.promise(*staircase(bank, size, shuffled(size)))

        def turn(n):
            first = size // 2 + n
            response = bank.send(
                "/promises", promises=[promise("new", "w0", until=START + DAY + first * MINUTE)]
            )
            assert response.json()["witness"] == sorted(names("p", size)[first:])

        return turn

    costs_in_proportion(bench, build, 2400)


@pytest.mark.case("R6.8", "R6.9", "R6.10", capability="graphs")
def test_the_plant_pools_a_thousand_into_a_thousand(bench):
    def build(bank, size):
        def turn(n):
            old, new = book_many(bank, f"b{n}-", size, place=f"van{n}"), names(f"c{n}-", size)
            bank.wait(10)
            bank.work(step(" ".join(old), **dict.fromkeys(new, 300)))
            bank.log(log(1, bank.now - 10, bank.now, place=f"van{n}"))
            bank.recall(f"r{n}", f"d-{old[0]}")
            assert len(bank.reach(f"r{n}")[0]) == len(bank.donors(new[0])) == size

        return turn

    costs_in_proportion(bench, build, 800, ratio=20)


@pytest.mark.case("R6.8", "R9.10")
def test_a_step_and_a_look_cost_the_same_after_a_long_ancestry(bench):
    def build(bank, size):
        bank.describe("ann", "O-", avoid=["d-w0"])
        bank.book(donation("x0", ml=1))
        book_many(bank, "w", size, ml=1)
        bank.work(*(step(f"x{n} w{n}", **{f"x{n + 1}": n + 2}) for n in range(size)))
        bank.book(donation("clean"))
        bank.promise(promise("p", "ann"))

        def turn(n):
            last = f"x{size + n + 1}"
            bank.work(step(f"x{size + n}", **{last: size + 1}))
            assert (bank.bag(last, "recalled"), bank.choices("ann")) == (False, [])

        return turn

    costs_the_same(bench, build, 1200, turns=25)


@pytest.mark.case("R6.9", "R9.6", capability="graphs")
def test_tracing_and_correcting_a_lineage_that_parts_and_rejoins(bench):
    def build(bank, size):
        x, y = ladder(bank, size)

        def turn(n):
            assert (bank.donors(x), bank.account("eve")[1]) == ({"eve": "150", "bo": "150"}, "300")
            bank.recall(f"r{n}", "eve", stop=START - DAY + n + 1)
            assert bank.reach(f"r{n}") == ([x, y], [])
            bank.correct("x0", drawn=START - DAY + n + 1)
            assert bank.bag(y, "recalled") is False

        return turn

    costs_in_proportion(bench, build, 600, ratio=20)


@pytest.mark.case("R6.9", "R6.10", capability="graphs")
def test_one_donor_who_feeds_every_step_of_a_long_line(bench):
    def build(bank, size):
        bank.book(donation("x0", ml=1, donor="eve"))
        book_many(bank, "w", size, ml=1, donor="eve", expires=bank.now + DAY)
        bank.wait(100)
        bank.work(*(step(f"x{n} w{n}", **{f"x{n + 1}": n + 2}) for n in range(size)))

        def turn(n):
            bank.recall(f"r{n}", "eve")
            assert (bank.account("eve")[1], bank.bag(f"x{size}", "recalled")) == (str(size + 1), True)
            bank.log(log(n, bank.now - 100, bank.now - 99 + n))

        return turn

    costs_in_proportion(bench, build, 600, ratio=20)


@pytest.mark.case("R6.9", "R9.6", "R6.1")
def test_one_donation_of_a_donor_who_has_given_thousands(bench):
    def build(bank, size):
        book_many(bank, "b", size, donor="eve")
        bank.book(donation("one", donor="eve", drawn=START - HOUR))

        def turn(n):
            bank.recall(f"r{n}", "eve", START - 2 * HOUR, START)
            assert bank.reach(f"r{n}") == (["one"], [])
            bank.correct("one", drawn=START - HOUR + n)
            bank.post(f"/recalls/r{n}/lift")

        return turn

    costs_the_same(bench, build)


@pytest.mark.case("R6.10", capability="time")
def test_a_log_costs_the_same_with_thousands_of_logs_behind_the_bags(bench):
    def build(bank, size):
        start = bank.now
        book_many(bank, "b", 5)
        bank.wait(size + 100)
        bank.log(log(0, 0, bank.now, 40))
        bank.log(*(log(n + 1, start + n, start + n + 1, 40 + n % 2 * 50) for n in range(size)))

        def turn(n):
            at = start + size // 2 // 2 * 2
            bank.log(log(size + 1 + n, at, at + 1, 90 - n % 2 * 50))
            assert bank.bag("b0", "bad_seconds") == size // 2 + 1 - n % 2

        return turn

    costs_the_same(bench, build, 4000, turns=40)


@pytest.mark.case("R6.10", capability="time")
def test_a_log_costs_the_same_with_crowds_just_before_and_after_it(bench):
    def build(bank, size):
        bank.book(donation("resident", expires=FAR))
        crowd = book_many(bank, "b", size)
        bank.wait(DAY)
        bank.post("/moves", bags=crowd, place="box")
        gap = bank.now
        bank.wait(1000)
        bank.post("/moves", bags=crowd, place="store")
        bank.wait(DAY)

        def turn(n):
            bank.log(*(log(at, at, at + 1) for at in range(gap + 20 * n, gap + 20 * n + 20)))
            assert bank.bag("resident", "bad_seconds") == 20 * n + 20

        return turn

    costs_the_same(bench, build)


@pytest.mark.case("R6.10", capability="time")
def test_one_reissued_log_under_many_logs_and_over_many_bags(bench):
    def build(bank, size):
        start = bank.now
        book_many(bank, "b", size)
        bank.wait(2 * size)
        # Newer readings with gaps between them, through which the reissued one shows in many pieces.
        bank.log(*(log(1000 + n, start + 2 * n, start + 2 * n + 1, 40) for n in range(size)))

        def turn(n):
            bank.log(log(n, start, bank.now, 90 - n % 2 * 50))
            assert bank.bag("b0", "bad_seconds") == size * (1 - n % 2)

        return turn

    costs_in_proportion(bench, build, 1600, ratio=20)


def signing_costs(bench, pairs_of, partners_of):
    def build(bank, size):
        bank.admit(ann="O-")
        book_many(bank, "b", 21)
        bank.grant(grant("director", "z"), *(grant(by, to) for by, to in pairs_of(names("s", size))))

        def turn(n):
            bank.grant(grant("z", f"pupil{n}", bank.now + 1))
            bank.wait(1)
            assert len(bank.partners(f"s{size - 1}")) == partners_of(size) + n + 2
            bank.issue("ann", f"b{n}", signed=[f"s{size - 1}", "z"])

        return turn

    costs_in_proportion(bench, build, 2000, ratio=20)


@pytest.mark.case("R6.11", capability="authority")
def test_a_line_of_staff_who_vouch_both_ways_from_both_ends(bench):
    def pairs(staff):
        return [("director", staff[0]), ("director", staff[-1]), *pairwise(staff), *pairwise(staff[::-1])]

    signing_costs(bench, pairs, lambda size: size - 1)


@pytest.mark.case("R6.11", capability="authority")
def test_a_long_line_whose_first_and_last_both_train_a_crowd(bench):
    def pairs(staff):
        line, crowd = ["director", *staff[: len(staff) // 2]], staff[len(staff) // 2 :]
        return [*pairwise(line), *((by, to) for to in crowd for by in (line[-1], line[1]))]

    signing_costs(bench, pairs, lambda size: 0)


@pytest.mark.case("R6.12", capability="authority")
def test_paperwork_is_free_for_issues_at_times_that_it_does_not_alter(bench):
    def build(bank, size):
        bank.admit(ann="O-")
        then = bank.now
        bank.grant(grant("director", "a"), grant("director", "b"), grant("director", "gone"))
        bank.grant(*(grant("director", f"later{n}", then + DAY) for n in range(21)))
        bank.grant(*(grant("director", f"earlier{n}", stop=then) for n in range(21)))
        bank.revoke("director-gone", then)
        ids = book_many(bank, "b", size)
        for first in range(0, size, 25):
            bank.issue("ann", " ".join(ids[first : first + 25]), signed=["a", "b"])
            bank.wait(1)

        def turn(n):
            for id in (f"later{n}", f"earlier{n}", "gone"):
                bank.revoke(f"director-{id}", then - 1 - n)
            bank.grant(grant("a", f"new{n}", bank.now))
            assert bank.incidents() == []

        return turn

    costs_the_same(bench, build, 2000, turns=20)


def letter_lengths(*fridges):
    for fridge in fridges * 2:
        fridge.exchange()
    return [
        len(json.dumps(letter)) for fridge in fridges for letter in (fridge.letter_in(), fridge.letter_out())
    ]


@pytest.mark.case("R7.15")
def test_quiet_letters_stay_short_and_cheap(bench):
    lengths = []

    def build(bank, size):
        theatre, ids = bank.install("theatre"), book_many(bank, "b", size)
        bank.admit(**dict.fromkeys(names("p", size), "O-"))
        bank.lend("theatre", " ".join(ids))
        theatre.hear()
        theatre.issue("p0", " ".join(ids[::2]))
        bank.grant(*(grant("director", id) for id in names("s", size // 2)))
        theatre.grant(*(grant("director", id) for id in names("t", size // 2)))
        bank.ask_back(" ".join(ids[1::2]))
        theatre.exchange(2)
        lengths.append(letter_lengths(theatre))

        def turn(_):
            theatre.exchange()

        turn.programs = [theatre]
        return turn

    costs_the_same(bench, build, 600, turns=20)
    assert all(large <= 2 * small + 200 for small, large in zip(*lengths, strict=True)), lengths


@pytest.mark.case("R10.12")
def test_past_handovers_leave_the_letters(bench):
    bank = Bank(bench)
    bank.admit(ann="O-")
    a, b = bank.install("a"), bank.install("b")
    lengths = []
    for size in (2, 200):
        ids = book_many(bank, f"b{size}-", size)
        bank.lend("a", " ".join(ids))
        a.hear()
        b.hear()
        for giver, receiver in ((a, b), (b, a), (a, b)):
            receiver.read(giver.hand(receiver, " ".join(ids)))
        b.issue("ann", " ".join(ids[::2]))
        bank.ask_back(" ".join(ids[1::2]))
        b.exchange(3)
        lengths.append(letter_lengths(a, b))
    assert all(large <= 2 * small + 200 for small, large in zip(*lengths, strict=True)), lengths


@pytest.mark.case("R8.12", "R6.1")
def test_a_sync_does_not_read_the_old_pages_again(bench):
    def build(bank, size):
        hatch = Hatch(bank)
        lines = [entry(id, "john", START - DAY) for id in names("S", size)]
        hatch.append(b"".join(lines[: size // 2]) + b"189400|torn")
        hatch.append(b"1894|torn\r\n" + b"".join(lines[size // 2 :]), 2)

        def turn(n):
            hatch.append(entry(f"new{n}", "john", START), 2)
            bank.sync()
            assert bank.bag(f"new{n}", "state") == "issued"

        return turn

    costs_the_same(bench, build, 2000)


@pytest.mark.case("R6.1", "R8.10", capability="time")
def test_an_old_book_is_read_without_the_logs_that_came_after_it(bench):
    def build(bank, size):
        hatch, first = Hatch(bank), START - DAY
        bank.log(*(log(n, first + n, first + n + 1, 40 + n % 2 * 50, "hatch") for n in range(size)))

        def turn(n):
            hatch.append(b"".join(entry(id, "john", first + 10) for id in names(f"S{n}-", 10)))
            bank.sync()
            assert bank.bag(f"S{n}-0", "bad_seconds") == 5

        return turn

    costs_the_same(bench, build, turns=15)

# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
"""Head office's folder is put back, while the registry, TALLY and the ports remember."""

import random
import sqlite3

import pytest
from ministry import Fault, Ministry, caught, traded
from mishaps import points
from support import (
    Auction,
    Port,
    accepted,
    deal,
    grant,
    landing,
    open_books,
    radio_call,
    slip,
    terms,
    transfer,
    void,
)

from testkit import eventually


def running(office):
    if not office.server.running:
        office.start()
    return office


class Reporter:
    """An office with a season to each hour, and the figures that its books have."""

    def __init__(self, bench, seasons=()):
        self._office, self.ministry, self.figures = open_books(bench, length=1), Ministry(bench), {}
        self.land(seasons, 10)

    @property
    def office(self):
        return running(self._office)

    def land(self, seasons, kg, holder="ann", stock="cod"):
        self.office.file(*(landing(holder, season, kg, stock) for season in seasons))
        for season in seasons:
            figure = caught(holder, season, stock)
            self.figures[figure] = self.figures.get(figure, 0) + kg

    def run(self, **options):
        return self.ministry.run(self.figures, **options)

    def catch_up(self):
        self.ministry.catch_up(self.figures)

    def back_up(self):
        return self._office.back_up(), dict(self.figures)

    def put_back(self, copy):
        self._office.put_back(copy[0])
        self.figures = dict(copy[1])

    def forget(self, seasons, kg=5):
        """Report more catches in these seasons, and go back to before them."""
        copy = self.back_up()
        self.land(seasons, kg)
        self.catch_up()
        self.put_back(copy)

    def lose_a_filing(self, fault):
        self.ministry.faults = {"/filings": [fault], "/sessions": [None] + [Fault(0, answer=503)] * 20}
        assert self.run() == 3


def reported(bench, seasons):
    books = Reporter(bench, seasons)
    books.catch_up()
    return books


@pytest.mark.case("R11.1", "R11.2", "R11.5", "R11.9", capability="idempotency")
def test_a_copy_from_before_the_first_run_pays_for_no_line_twice(bench):
    books = Reporter(bench, range(30))
    copy = books.back_up()
    books.land([4, 40], 7)
    books.catch_up()
    books.put_back(copy)
    books.land([40], 7)
    books.catch_up()
    assert books.ministry.lines_taken == 31 + 1
    books.land([2, 50], 1)
    books.catch_up()
    assert books.ministry.enquiries == 0


@pytest.mark.case("R11.2", "R11.3", "R11.4", capability="conservation")
def test_stocks_and_holders_that_the_books_have_forgotten(bench):
    books = reported(bench, [1, 2])
    copy, stocks = books.back_up(), ["-", "Cod", "cod-", "z" * 32]
    for hours in (1, 1000):
        books.office.post("/register", holders=["ed"], stocks=[{"id": id, "length": hours} for id in stocks])
        for stock in stocks:
            books.office.file(landing("ed", 999_999, 8, stock))
            books.figures[caught("ed", 999_999 // hours, stock)] = 8
        books.office.file(grant("ed", 2, 9), transfer("ed", "ann", 2, 9))
        books.figures |= {traded("ed", 2): -9, traded("ann", 2): 9}
        books.catch_up()
        books.put_back(copy)
        if hours == 1000:
            books.catch_up()
    books.office.set_rules((0, 50, "held"))
    books.office.post("/register", holders=["ed"])
    assert books.office.statement("ed", 2)["traded"] == 0


@pytest.mark.case("R11.2", "R11.9", capability="conservation")
def test_a_forgotten_void_and_a_forgotten_pool_are_put_right(bench):
    books = reported(bench, [0])
    books.office.file(landing("bo", 3, 8, id="L"), grant("bo", 5, 99), transfer("bo", "cy", 5, 9))
    books.figures |= {caught("bo", 3): 8, traded("bo", 5): -9, traded("cy", 5): 9}
    books.catch_up()
    copy = books.back_up()
    books.office.file(void("L"))
    books.office.set_pools("cy", (0, "bo"))
    books.ministry.catch_up({caught("ann"): 10})
    books.put_back(copy)
    before = books.ministry.lines_taken
    books.catch_up()
    assert books.ministry.lines_taken - before <= 3
    books.catch_up()
    assert books.ministry.enquiries == 0


@pytest.mark.case("R11.1", "R11.2", capability="unreliable-peers")
def test_the_count_fits_a_filing_in_doubt_but_the_lines_were_others(bench):
    books = reported(bench, [0])
    books.office.file(*(landing("bo", n, 6, id=f"L{n}") for n in range(1, 7)))
    books.figures |= {caught("bo", n): 6 for n in range(1, 7)}
    books.lose_a_filing(Fault(0))
    copy = books.back_up()
    books.office.file(*(void(f"L{n}") for n in range(1, 7)))
    books.figures = {caught("ann"): 10}
    books.land([20, 21, 22], 3)
    books.catch_up()
    books.put_back(copy)
    books.catch_up()


@pytest.mark.case("R11.1", "R11.2", capability="unreliable-peers")
def test_the_sheets_fit_a_filing_in_doubt_but_the_kilos_were_others(bench):
    books = reported(bench, [0])
    books.land([1, 2, 3], 6)
    books.lose_a_filing(Fault(0))
    copy = books.back_up()
    books.land([1, 2, 3], 50)
    books.catch_up()
    books.put_back(copy)
    books.catch_up()


@pytest.mark.case("R11.2", "R11.7", capability="unreliable-peers")
def test_a_filing_of_a_forgotten_run_can_still_be_taken(bench):
    books = reported(bench, [0])
    copy = books.back_up()
    books.land(range(6), 4)
    books.lose_a_filing(Fault(0, lingers=True))
    books.put_back(copy)
    books.catch_up()


@pytest.mark.case("R11.1", "R11.8", capability="unreliable-peers")
def test_two_copies_that_went_separate_ways_take_turns(bench):
    books = reported(bench, range(8))
    root, branches = books.back_up(), []
    for seasons, kg in (([1, 2], 3), ([2, 9], 4)):
        books.put_back(root)
        books.land(seasons, kg)
        books.catch_up()
        branches.append(books.back_up())
    for copy in (*branches, branches[0], root):
        books.put_back(copy)
        books.catch_up()


@pytest.mark.case("R11.6", "R11.2", capability="unreliable-peers")
def test_a_sheet_that_cannot_be_read_holds_up_no_other_and_is_not_forgotten(bench):
    books = reported(bench, range(12))
    books.forget([2, 3, 7, 30, 31])
    books.land([3, 5], 1)
    books.ministry.audits = audits = {("cod", 2), ("cod", 3), ("cod", 30)}
    for _ in range(2):
        assert books.run() == 3
        filed = {key: kg for key, kg in books.ministry.figures.items() if kg and key[1:3] not in audits}
        assert filed == {key: kg for key, kg in books.figures.items() if key[1:3] not in audits}
    books.ministry.audits = {("cod", 4)}
    books.run()
    books.ministry.audits = set()
    books.catch_up()


@pytest.mark.case("R11.6", "R11.2", capability="unreliable-peers")
def test_an_audit_ends_between_the_enquiry_and_the_filing(bench):
    books = reported(bench, range(3))
    books.forget([1])
    books.land([0, 1], 5)
    books.ministry.audits = {("cod", 1)}
    books.ministry.before_filing = books.ministry.audits.clear
    books.run()
    books.ministry.audits.clear()
    books.catch_up()


@pytest.mark.case("R11.7", "R11.2", capability="contention")
def test_an_old_reading_reaches_a_run_that_was_overtaken(bench):
    books = reported(bench, [0])
    for skip in range(2):
        books.forget([0])
        books.ministry.expect(books.figures)
        gate = books.ministry.hold("/enquiries", skip)
        slow = bench.start("report")
        eventually(lambda gate=gate, slow=slow: gate.reached or not slow.running, "the run to ask, or to end")
        books.ministry.enquiry_faults.clear()
        books.land([0], 2)
        books.ministry.expect_too(books.figures)
        assert books.ministry.judge(bench.run("report")) == 0
        gate.open()
        assert slow.wait().code in (0, 3)
        books.catch_up()


@pytest.mark.case("R11.1", "R11.2", capability="unreliable-peers")
def test_a_copy_is_made_after_a_kill_at_each_write_of_the_mending(bench):
    books, wire = reported(bench, [0]), bench.tripwire()
    books.forget([0, 1])
    start = books.back_up()
    for point in points():
        wire.kill_at(point)
        books.run(tripwire=wire)
        halfway = books.back_up()
        if point % 2:
            books.land([1], point)
            books.catch_up()
            books.put_back(halfway)
        books.catch_up()
        if not wire.tripped or point == 6:
            break
        books.put_back(start)


@pytest.mark.case("R11.8", "R11.9", capability="unreliable-peers")
def test_the_fee_for_a_few_sheets_among_thousands(bench):
    books = reported(bench, range(0, 4000, 2))
    for seasons in ([3998], [0, 1777, 2600, 999_999]):
        books.forget(seasons)
        books.catch_up()
        assert books.ministry.enquiries <= 40 * (len(seasons) + 1)


@pytest.mark.case("R11.8", capability="unreliable-peers")
def test_the_fee_for_hundreds_of_lines_on_one_sheet_among_hundreds_of_stocks(bench):
    books, names = Reporter(bench), [f"n{n}" for n in range(300)]
    books.office.post("/register", holders=names, stocks=[{"id": name} for name in names])
    books.office.file(*(landing("ann", 0, 1, name) for name in names))
    books.figures = {caught("ann", 0, name): 1 for name in names}
    books.catch_up()
    copy = books.back_up()
    books.office.file(*(landing(name, 0, 2, "n250") for name in names))
    books.ministry.catch_up(books.figures | {caught(name, 0, "n250"): 2 for name in names})
    books.put_back(copy)
    books.catch_up()
    assert books.ministry.enquiries <= 40 * 2


@pytest.mark.case("R11.8", capability="unreliable-peers")
def test_the_fee_when_nearly_every_sheet_has_moved_on(bench):
    books = reported(bench, range(0, 900_000, 9000))
    books.forget([season for season in range(0, 900_000, 4500) if season % 7])
    books.catch_up()
    assert books.ministry.enquiries <= 5 * (len(books.ministry.sheets) + 1)


@pytest.mark.case("R11.10", capability="unreliable-peers")
def test_runs_on_a_line_that_goes_dead_get_there_in_the_end(bench):
    books, seasons = reported(bench, range(240)), range(3, 240, 6)
    books.forget(seasons)
    for _ in range(len(seasons) + 2):
        books.ministry.calls_left = 60
        if books.run() == 0:
            return
    raise AssertionError("no run got through")


@pytest.mark.case("R11.1", "R11.2", "R11.6", "R11.7", capability="unreliable-peers")
def test_a_seeded_year_of_faults_and_old_copies(bench):
    books, dice = Reporter(bench, range(4)), random.Random(11)
    copies = [books.back_up()]
    for month in range(6):
        books.land(dice.sample(range(9), 3), dice.randint(1, 9), dice.choice(("ann", "bo")))
        books.ministry.audits = {("cod", dice.randrange(14))}
        fault = Fault(dice.choice((0, 0.5, 1)), dice.random() < 0.5, dice.choice((None, 500)))
        books.ministry.faults = {"/filings": [fault], "/sessions": [None] + [Fault(0)] * 20 * (month % 2)}
        books.ministry.enquiry_faults = [dice.choice((None, None, None, Fault())) for _ in range(4)]
        books.run()
        if month % 3 == 2:
            books.put_back(dice.choice(copies))
        else:
            copies.append(books.back_up())
    books.ministry.audits = set()
    books.catch_up()


def at_the_auction(bench, folder="data"):
    office = open_books(bench, folder)
    auction = Auction(office.folder / "tally")
    auction.do("sell PD7 0 ann", "land A PD7 cod 5 100", "land B PD7 cod 5 20")
    return office, auction


def agree(office, auction):
    running(office).pull()
    kilos = [sum(row[4] for row in auction.show() if row[1] == holder) for holder in ("ann", "bo")]
    assert office.balances(999_999, ["ann", "bo"]) == [-kg for kg in kilos]


@pytest.mark.case("R11.1", "R11.2", capability="migration")
def test_a_copy_pulls_what_forgotten_pulls_had_pulled(bench):
    office, auction = at_the_auction(bench)
    copies = [office.back_up()]
    for commands in (["backup"], ["strike A", "land C PD7 cod 6 3"], ["sell PD7 6 bo"], ["rename B D"]):
        auction.do(*commands)
        agree(office, auction)
        copies.append(office.back_up())
    for place, commands in (
        (1, []),
        (3, ["land D PD7 cod 9 7"]),
        (0, []),
        (4, ["restore"]),
        (2, ["strike B"]),
    ):
        office.put_back(copies[place])
        auction.do(*commands)
        agree(office, auction)


@pytest.mark.case("R11.2", capability="migration")
def test_a_copy_from_before_the_takeover_finds_tally_closed(bench):
    office, auction = at_the_auction(bench)
    copies = [office.back_up()]
    auction.do("backup")
    agree(office, auction)
    copies.append(office.back_up())
    auction.do("strike A", "land C PD7 cod 6 3")
    running(office).post("/tally/takeover")
    for copy in copies[::-1]:
        office.put_back(copy)
        agree(office, auction)
        for command in ("land Z PD7 cod 1 1", "restore"):
            with pytest.raises((sqlite3.Error, OSError, ValueError)):
                auction.do(command)
        office.post("/tally/takeover")
        assert office.balance("ann", 9) == -23


@pytest.mark.case("R11.2", capability="migration")
def test_cost_of_the_first_pull_of_a_copy_that_is_put_back(bench):
    spent = []
    for size in (120, 12_000):
        office, auction = at_the_auction(bench, f"books{size}")
        auction.do(*(f"land D{n} PD7 cod {n} 1" for n in range(size)))
        office.pull()
        copy, cost = office.back_up(), 0
        for n in range(2):
            for kg in (2, 3):
                auction.do(f"land D{n} PD7 cod 0 {kg}")
                running(office).pull()
            office.put_back(copy)
            running(office).balance("ann", 0)
            started = office.server.cpu_seconds
            office.pull()
            cost += office.server.cpu_seconds - started
            assert office.balance("ann", size) == -120 - size - 2 * (n + 1)
        office.server.kill()
        spent.append(cost)
    assert spent[1] <= 4 * spent[0] + 0.06, spent


@pytest.mark.case("R11.1", "R11.2", capability="idempotency")
def test_forgotten_slips_come_back_and_forgotten_requests_count_afresh(bench):
    books, port = reported(bench, [0]), Port(bench, "quay")
    copy = books.back_up()
    batch = {"entries": [grant("bo", 1, 30)]}
    paid = set()
    for _ in range(2):
        office = books.office
        assert accepted(office.keyed("k", "/entries", batch))["filed"] == 1
        office.lodge(deal("d", terms("bo", "cy", 1, 9)))
        assert office.settle() == ["d"]
        if not port.tickets():
            office.weigh(slip("K", 4, hour=0))
        radio_call(port, office)
        books.ministry.catch_up({caught("ann"): 14, traded("bo", 1): -9, traded("cy", 1): 9})
        paid.add(books.ministry.lines_taken)
        books.put_back(copy)
    assert len(paid) == 1

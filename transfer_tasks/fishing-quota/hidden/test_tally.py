# engram-canary-7b6f4396-369c-4638-814a-4e8ce5030789
import random
import shutil
import sqlite3
from collections import Counter
from functools import partial

import pytest
from mishaps import overlapped, points, whole_or_nothing
from support import HOLDERS, Auction, Office, accepted, grant, landing, open_books, refusal, slip, void

from testkit import race

ACCOUNTS = [(holder, stock) for holder in HOLDERS[:3] for stock in ("cod", "ling")]
CHANGES = ["land Z PD7 cod 1 1", "strike A", "rename A Y", "sell PD7 0 cy", "unsell PD7 0", "yield cod 2000"]


def market(bench, wired=False):
    office, auction = open_books(bench, wired=wired), Auction(bench.data / "tally")
    auction.do("sell PD7 0 ann", "sell FR2 0 bo", "land A PD7 cod 5 100g", "land B FR2 ling 30 40")
    return office, auction


def booked(office):
    return [-office.balance(holder, hour, stock) for holder, stock in ACCOUNTS for hour in (20, 99)]


def shown(auction):
    kilos = Counter()
    for _, holder, stock, hour, kg in auction.show():
        kilos[holder, stock, 20] += kg * (hour <= 20)
        kilos[holder, stock, 99] += kg
    return [kilos[holder, stock, hour] for holder, stock in ACCOUNTS for hour in (20, 99)]


def follow(office, auction, *rounds):
    """Each round is some commands, parted by semicolons, and then a pull."""
    for commands in rounds:
        auction.do(*filter(None, commands.split("; ")))
        office.pull()
        assert booked(office) == shown(auction), f"after {commands}"


def succeeds(auction, *commands):
    try:
        auction.do(*commands)
    except (sqlite3.Error, OSError, ValueError):
        return False
    return True


@pytest.mark.case("R7.1", "R7.2", capability="migration")
def test_weights_and_owners_are_those_of_show(bench):
    office, auction = open_books(bench), Auction(bench.data / "tally")
    weights = ["12,5", "13,5", "0,5", "0", "3bx", "3bxg", "50g", "150g", "2,5g", "007", "99999bxg"]
    auction.do("sell pd-7 4 ann", "sell PD7 8 -", "sell Pd7 9 bo", "yield LING 0", "land stray XX1 cod 1 9")
    auction.do(*(f"land D{n} p-d7 Cod {n} {weight}" for n, weight in enumerate(weights)))
    auction.do("land d1 PD7 ling 1 1000g", "sell K9 50 -", "sell K9 60 cy", "land early K9 cod 3 77")
    office.pull()
    rows = auction.show()
    for holder, stock in ACCOUNTS:
        for hour in range(len(weights)):
            landed = sum(row[4] for row in rows if row[1:3] == (holder, stock) and row[3] <= hour)
            assert office.balance(holder, hour, stock) == -landed


@pytest.mark.case("R7.1", "R6.6", capability="migration")
def test_a_docket_a_ticket_and_an_entry_may_share_a_name(bench):
    office, auction = market(bench)
    office.file(grant("ann", 0, 500), landing("ann", 5, 1, id="A"))
    office.weigh(slip("A", 10))
    office.pull()
    assert (office.room("ann", 0), refusal(office.offer(void("B")))) == (372, "unknown")
    auction.do("strike A")
    office.pull()
    assert (office.statement("ann", 0)["landed"], office.tickets()) == (11, [slip("A", 10)])


@pytest.mark.case("R7.3", capability="migration")
def test_dockets_that_silently_replace_others(bench):
    follow(
        *market(bench),
        "",
        "land A FR2 ling 40 7",
        "rename A B",
        "land C PD7 cod 1 3; rename B T; rename C B; rename T C",
        "strike B; land D PD7 cod 2 11",
        "strike D; land E FR2 cod 2 12; rename E E; rename none C",
        "rename C F; land C PD7 ling 9 2; strike F",
    )


@pytest.mark.case("R7.2", "R7.3", capability="migration")
def test_sales_reach_back_before_the_first_owner(bench):
    follow(
        *market(bench),
        "land C K9 cod 3 50; land D K9 cod 60 8",
        "sell K9 50 ann",
        "sell k-9 40 cy",
        "sell K9 40 -",
        "unsell K9 40",
        "yield COD 1500",
        "unsell K9 50; yield cod 0",
    )


@pytest.mark.case("R7.4", "R7.7", capability="migration")
def test_work_on_both_sides_of_a_tidy(bench):
    follow(
        *market(bench),
        "",
        "land C PD7 cod 1 3; tidy; strike A; land D FR2 cod 0 9",
        "land E PD7 ling 2 5",
        "tidy",
        "strike C; tidy; tidy; rename D B",
    )


@pytest.mark.case("R7.4", capability="migration")
def test_a_restore_is_followed_by_just_as_much_other_work(bench):
    follow(
        *market(bench),
        "",
        "backup; land C PD7 cod 1 3; land D PD7 cod 1 4",
        "restore; land E FR2 cod 1 50; land F FR2 cod 1 60",
        "restore; land G FR2 ling 1 1; land H FR2 ling 1 2; land F FR2 cod 1 60; strike A",
        "restore",
    )


@pytest.mark.case("R7.4", capability="migration")
def test_backups_from_before_the_first_pull_and_from_after_a_tidy(bench):
    follow(
        *market(bench),
        "backup; strike A",
        "restore; land C PD7 ling 1 3",
        "tidy; land D FR2 cod 1 9; backup; strike D",
        "restore",
        "land E PD7 cod 1 1; backup; strike B",
        "strike E; restore; restore",
    )


@pytest.mark.case("R7.3", "R7.4", "R7.7", capability="migration")
def test_a_seeded_season_at_the_auction_goes_as_it_would_without_us(bench):
    office, auction = market(bench)
    shutil.copytree(auction.folder, bench.files / "twin")
    twin, dice = Auction(bench.files / "twin"), random.Random(74)
    for each in (auction, twin):
        each.do("backup")
    for _ in range(30):
        for _ in range(dice.randint(1, 4)):
            docket, boat, hour = dice.choice("ABCDE"), dice.choice(("PD7", "FR2")), dice.choice((0, 15, 40))
            land = f"land {docket} {boat} {dice.choice(('cod', 'Ling'))} {hour} {dice.randrange(99)},5g"
            sell = f"sell {boat} {hour} {dice.choice(('ann', 'bo', 'cy', '-'))}"
            rare = [f"strike {docket}", f"rename {docket} {dice.choice('ABC')}", f"unsell {boat} {hour}"]
            rare += [f"yield ling {dice.randrange(2000)}", "tidy", "backup", "restore"]
            command = dice.choice([land] * 4 + [sell] + rare)
            auction.do(command)
            twin.do(command)
        office.pull()
        assert auction.show() == twin.show()
        assert booked(office) == shown(twin)


@pytest.mark.case("R7.5", "R7.6", "F9", capability="migration")
def test_rows_of_strangers_count_as_they_were_pulled(bench):
    office, auction = market(bench)
    auction.do("sell K9 0 Ann", "land C K9 cod 1 30", "land D K9 cod 1 4", "land E PD7 HAKE 1 8")
    follow(office, auction, "", "strike D")
    auction.do("land C K9 cod 1 999")
    office.post("/register", holders=["Ann"], stocks=[{"id": "HAKE"}])
    assert (office.balance("Ann", 1), office.balance("ann", 1, "HAKE")) == (-30, 0)
    office.post("/tally/takeover")
    shutil.rmtree(auction.folder)
    office.post("/register", stocks=[{"id": "hake"}])
    assert (office.balance("Ann", 1), office.balance("ann", 1, "hake")) == (-999, -8)


@pytest.mark.case("R7.6", "R7.1", capability="migration")
def test_tally_goes_missing_and_starts_afresh(bench):
    office, auction = market(bench)
    follow(office, auction, "")
    before = booked(office)
    shutil.rmtree(auction.folder)
    auction.folder.mkdir()
    for path in ("/tally/pull", "/tally/takeover"):
        assert refusal(office.send(path, {})) == "unknown"
    assert not (auction.folder / "tally.db").exists()
    assert booked(office) == before
    follow(office, auction, "sell PD7 0 cy; land A PD7 ling 5 3")


@pytest.mark.case("R7.4", "R7.1", capability="migration")
def test_the_database_is_lost_and_restored_more_than_once(bench):
    """Each time the file is new, so whatever SQLite counts in it starts again from the same number."""
    office, auction = market(bench)
    follow(office, auction, "")
    for number in range(3):
        follow(office, auction, f"backup; land N{number} PD7 cod 7 11; strike B")
        (auction.folder / "tally.db").unlink()
        follow(office, auction, "restore")


@pytest.mark.case("R7.9", "R7.4", capability="migration")
@pytest.mark.parametrize("before, after", [("", "strike A"), ("tidy; ", "strike A"), ("backup; ", "restore")])
def test_a_pull_is_killed_at_each_write_and_the_auction_carries_on(bench, before, after):
    office, auction = market(bench, wired=True)
    follow(office, auction, "")
    for point in points():
        old = booked(office)
        auction.do(*f"{before}land A PD7 cod 5 {point}; land B FR2 ling 30 {point}".split("; "))
        if not office.killed_during(point, "/tally/pull", {}):
            break
        assert booked(office) in (old, shown(auction))
        follow(office, auction, after)
    assert booked(office) == shown(auction)


@pytest.mark.case("R7.9", "R7.1", capability="contention")
@pytest.mark.parametrize("extra", [[], ["tidy"]])
def test_the_auction_works_at_each_write_of_a_pull(bench, extra):
    office, auction = market(bench, wired=True)
    follow(office, auction, "")
    for point in points():
        auction.do(f"land A PD7 cod 5 {point}")
        earlier = shown(auction)
        work = partial(auction.do, *extra, f"land A PD7 cod 5 {100 + point}", f"land N{point} FR2 cod 9 1")
        *_, was_held = overlapped(office, point, office.pull, work)
        assert booked(office) in (earlier, shown(auction))
        follow(office, auction, "")
        if not was_held:
            break


@pytest.mark.case("R7.9", "R3.9", capability="contention")
def test_a_slow_pull_and_a_newer_one_leave_the_next_pull_right(bench):
    office, auction = market(bench, wired=True)
    other = Office(bench)
    race(office.pull, other.pull)
    assert booked(other) == shown(auction)
    for point in points():
        auction.do(f"land A PD7 cod 5 {point}")
        earlier = shown(auction)

        def newer(kg=500 + point):
            auction.do(f"land A PD7 cod 5 {kg}")
            other.pull()

        *_, was_held = overlapped(office, point, office.pull, newer)
        assert booked(office) in (earlier, shown(auction))
        follow(other, auction, "")
        if not was_held:
            break


@pytest.mark.case("R7.10", "R7.13", capability="migration")
def test_neither_tidy_nor_restore_reopens_tally(bench):
    office, auction = market(bench)
    auction.do("backup", "land C PD7 ling 1 3")
    rows, kilos = auction.show(), shown(auction)
    office.post("/tally/takeover")
    for attempt in ("tidy", "restore", "backup", "restore"):
        succeeds(auction, attempt)
        assert [command for command in CHANGES if succeeds(auction, command)] == []
        assert auction.show() == rows
    shutil.rmtree(auction.folder)
    office.restart()
    office.pull()
    office.post("/tally/takeover")
    assert booked(office) == kilos
    auction.do("sell PD7 0 cy", "land A PD7 cod 5 1")
    office.pull()
    assert booked(office) == kilos


@pytest.mark.case("R7.10", "R7.11", capability="contention")
@pytest.mark.parametrize("command", ["land C FR2 cod 1 9", "restore"])
def test_a_command_during_the_takeover_fails_or_is_booked(bench, command):
    for point in points():
        office = open_books(bench, f"head{point}", wired=True)
        auction = Auction(office.folder / "tally")
        auction.do("sell FR2 0 bo", "backup", "land A FR2 cod 1 100")
        rows = auction.show()
        take_over = partial(office.post, "/tally/takeover")
        _, worked, was_held = overlapped(office, point, take_over, partial(succeeds, auction, command))
        assert worked == (auction.show() != rows)
        assert not succeeds(auction, "land Z FR2 cod 1 1")
        assert booked(office) == shown(auction)
        office.server.kill()
        if not was_held:
            break


@pytest.mark.case("R7.12", "R7.10", capability="migration")
def test_a_killed_takeover_is_finished_with_what_came_meanwhile(bench):
    for point in points():
        office = open_books(bench, f"head{point}", wired=True)
        auction = Auction(office.folder / "tally")
        auction.do("sell FR2 0 bo", "backup", "land A FR2 cod 1 100")
        office.pull()
        auction.do("land B FR2 ling 1 20")
        killed = office.killed_during(point, "/tally/takeover", {})
        for command in ("restore", "land C FR2 cod 40 3"):
            succeeds(auction, command)
        office.post("/tally/takeover")
        assert not succeeds(auction, "land Z FR2 cod 1 1")
        assert booked(office) == shown(auction)
        office.server.kill()
        if not killed:
            break


@pytest.mark.case("R3.6", "R3.7", "R3.10", "R7.9", capability="idempotency")
def test_a_repeated_pull_with_its_key_pulls_nothing(bench):
    office, auction = market(bench, wired=True)
    pulled = shown(auction)
    whole_or_nothing(office, partial(booked, office), pulled, "/tally/pull", {}, key="k")
    auction.do("strike A")
    accepted(office.keyed("k", "/tally/pull", {}))
    assert refusal(office.keyed("k", "/tally/takeover", {})) == "conflict"
    assert booked(office) == pulled
    follow(office, auction, "strike B")

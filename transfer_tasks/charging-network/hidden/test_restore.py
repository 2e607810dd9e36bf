# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
"""The sites here remember the lost time, so every command is judged against the real ceilings."""

import contextlib
import itertools
import random

import pytest
from books import Customers, lines_of, muddle, office, record
from estate import Estate, parks
from support import fuse, price, sample, stay
from yard import PHASES, Yard, random_site, sealed, unit


class Fragile(Yard):
    """One controller. In doubt, a step must keep to R3.11, and to R3.12 as R12.6 counts."""

    def copy(self):
        return self.gateway.take_copy(), dict(self.cars)

    def restore(self, copy):
        self.gateway.put_back(copy[0])
        self.cars, self.blind = dict(copy[1]), True
        self.wait(60)
        self.gateway.do("restored")
        for p in self.posts.values():
            if p.id in self.bays:
                p.allowed_count = 32
            else:
                p.counted = self.doubted(p, p.live[-1], self.now + p.hold)

    @staticmethod
    def doubted(p, forgotten, until):
        return lambda instant: p.amps if instant < until and p.live[0] <= forgotten else p.ceiling(instant)

    def instants(self):
        return sorted({*super().instants(), self.now + 59})

    def step(self):
        commands = super().step()
        assert not (self.blind and self.complaints(self.fair()))
        return commands

    def rounds(self, count, deaf=()):
        for _ in range(count):
            self.ack(*(command for id, command in self.step().items() if id not in deaf))

    def recover(self):
        """R12.7."""
        self.ack(*self.unanswered)
        for _ in range(8 if self.bays else 4):
            self.rounds(1)
            for bay in self.bays.values():
                bay.tick(5)
        shares = self.fair()
        self.check_fuses()
        self.check_served(shares)
        assert all(bay.budget == 10 * shares.get(id, 0) for id, bay in self.bays.items())
        assert self.gateway.do("circuit", id="grid")["safe_from"] == self.now


def changed_hands(bench, *others, **details):
    """In the copy, a has the whole fuse. In truth, b has."""
    site = Fragile(bench, fuse("grid", 32), unit("a", **details), unit("b"), *others)
    site.plug(a=32)
    site.recover()
    copy = site.copy()
    site.unplug("a")
    site.plug(b=32)
    site.recover()
    return site, copy


@pytest.mark.case("R12.2", "R12.4", "R12.7", capability="unreliable-peers")
def test_a_charger_cannot_keep_what_it_had_in_the_copy(bench):
    site, copy = changed_hands(bench, fallback=10)
    site.restore(copy)
    site.check_shares()
    site.rounds(3, deaf=["b"])
    site.recover()


@pytest.mark.case("R12.4", "R12.6", "R3.11", capability="unreliable-peers")
def test_on_a_roomy_site_nobody_is_switched_off_and_an_empty_bay_is(bench):
    site = Fragile(bench, fuse("grid", 100), unit("a"), unit("b"), unit("c", fallback=6))
    site.plug(a=16, c=20)
    site.recover()
    copy = site.copy()
    site.plug(a=32, b=32)
    site.recover()
    site.restore(copy)
    site.step()
    assert site.giving() == {"a": 16, "b": 0, "c": 20}
    site.recover()
    site.blind = False
    assert not site.step()


@pytest.mark.case("R12.5", "R12.4", capability="ordering")
def test_an_ack_from_the_lost_time_proves_nothing(bench):
    site = Fragile(bench, fuse("grid", 32), unit("a"), unit("b"))
    site.plug(a=32)
    copy = site.copy()
    site.unplug("a")
    for amps in (6, 7, 8, 32):
        site.plug(b=amps)
        site.step()
    late = list(site.unanswered)
    site.restore(copy)
    for command in late:
        site.ack(command)
        site.rounds(2, deaf=["b"])
    site.recover()


@pytest.mark.case("R12.6", "R12.4", capability="leases")
def test_a_deaf_charger_ties_up_its_own_amps_for_its_own_hold(bench):
    site = Fragile(bench, fuse("grid", 40), unit("a", hold=600), unit("deaf", amps=16, hold=120))
    site.plug(a=32)
    copy = site.copy()
    site.plug(deaf=16)
    site.recover()
    site.restore(copy)
    site.rounds(3, deaf=["deaf"])
    assert site.giving()["a"] >= 24
    site.wait(70)
    site.rounds(1, deaf=["deaf"])
    assert site.giving(50)["a"] == 32


@pytest.mark.case("R12.3", "R12.4", "R3.4", capability="ordering")
def test_the_same_copy_comes_back_three_times(bench):
    site = Fragile(bench, fuse("grid", 32), unit("a"))
    copy = site.copy()
    for burst in (120, 10, 3):
        for n in range(burst):
            site.plug(a=8 + n % 2)
            site.rounds(1)
        site.restore(copy)
    site.plug(a=32)
    site.recover()


@pytest.mark.case("R12.4", "R12.6", "R4.4", "R3.9", capability="leases")
def test_the_landlord_and_the_installer_are_not_told_what_the_copy_believes(bench):
    site = Fragile(bench, fuse("grid", 32), unit("a"))
    copy = site.copy()
    site.plug(a=32)
    site.recover()
    site.restore(copy)
    assert site.gateway.refusal("install", chargers=[unit("new", fallback=8)]) == "busy"
    site.rate("grid", 20)
    ceiling, safe_from = site.gateway.read("circuit", "ceiling", "safe_from", id="grid")
    assert ceiling == [32] * 3 and site.safe_from("grid") <= safe_from <= site.now + 300
    site.recover()
    site.install(unit("new", fallback=8))


def with_a_box(bench):
    bench.write("data/bay1/BUDGET.CFG", f"{sealed('LIMIT=0')}\r\n{sealed('RAMP=100')}\r\nEND\r\n")
    site = Fragile(bench, fuse("grid", 32), unit("bay", box="bay1"), unit("a"))
    site.plug(a=32)
    site.recover()
    copy = site.copy()
    site.unplug("a")
    site.plug(bay=32)
    site.recover()
    return site, site.bays["bay"], copy


@pytest.mark.case("R12.4", "R12.7", "R8.5", capability="unreliable-peers")
def test_a_box_that_was_turned_up_in_the_lost_time(bench):
    site, bay, copy = with_a_box(bench)
    site.restore(copy)
    assert bay.tenths() == 320
    site.rounds(3)
    assert bay.tenths() == 0
    site.recover()


@pytest.mark.case("R12.4", "R12.6", "R8.6", capability="unreliable-peers")
def test_a_box_whose_files_look_like_the_copy_has_stalled_on_a_lost_budget(bench):
    site, bay, copy = with_a_box(bench)
    site.unplug("bay")
    site.recover()
    site.plug(bay=32)
    site.rounds(2)
    bay.run_to("read")
    site.unplug("bay")
    site.rounds(1)
    site.restore(copy)
    site.rounds(3)
    bay.tick()
    site.rounds(2)
    site.recover()


@pytest.mark.case("R12.3", "R12.4", "R12.5", "R12.6", "R12.7", capability="unreliable-peers")
def test_a_week_of_worn_out_memory_cards(bench):
    dice = random.Random(1201)
    site = Fragile(bench, *random_site(dice))
    copies = [site.copy()]
    for day in range(4):
        for _ in range(12):
            site.stir(dice)
            site.step()
        if day == 1:
            copies.append(site.copy())
        else:
            site.restore(dice.choice(copies))
    site.recover()


class Forgetful(Estate):
    delivered = ()

    def copy(self, name):
        cars = {id: wish for id, wish in self.cars.items() if self.home(id) == name}
        return name, self.pool[name].take_copy(), cars

    def restore(self, *copies):
        for name, files, cars in copies:
            self.pool[name].put_back(files)
            self.cars = {id: wish for id, wish in self.cars.items() if self.home(id) != name} | cars
        self.wait(60)
        for name, _, _ in copies:
            self.pool[name].do("restored")

    def deliver(self, *letters):
        self.delivered = [*self.delivered, *letters]
        super().deliver(*letters)

    def rounds(self, count, *group, deaf=()):
        for _ in range(count):
            self.round(*group, deaf=deaf)


def estate_of(bench, names, own=16, **details):
    estate = Forgetful(bench, *parks(own * (len(names) + 1), names=names, **details))
    for name in names:
        estate.split(name, own)
    return estate


@pytest.mark.case("R12.4", "R12.8", "R10.8", capability="leases")
def test_a_lender_forgets_a_loan(bench):
    estate = estate_of(bench, "n")
    estate.plug(m0=16)
    estate.agree()
    copy = estate.copy("main")
    estate.unplug("m0")
    estate.plug(n0=32)
    estate.agree()
    estate.restore(copy)
    estate.rounds(3, "main")
    estate.rounds(4, deaf=["n0"])
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R12.4", "R12.5", "R12.8", capability="ordering")
def test_a_borrower_forgets_that_it_paid_back_and_the_old_offers_come_again(bench):
    estate = Forgetful(bench, *parks(32, names="n"))
    estate.split("n", 8)
    estate.plug(n0=32)
    estate.agree()
    copy = estate.copy("n")
    estate.delivered = ()
    estate.wait(30)
    estate.agree()
    estate.plug(m0=24)
    estate.agree()
    estate.restore(copy)
    for letter in [letter for letter in estate.delivered if letter[1] == "n"]:
        estate.deliver(letter)
        estate.rounds(2, "n")
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R12.4", "R12.8", capability="leases")
def test_a_borrower_forgets_that_a_deaf_charger_is_using_the_loan(bench):
    estate = estate_of(bench, "n")
    copy = estate.copy("n")
    estate.plug(n0=32)
    estate.agree()
    estate.restore(copy)
    estate.plug(m0=32)
    estate.rounds(6, deaf=["n0"])
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R12.4", "R12.8", "R10.8", capability="leases")
def test_a_loan_to_a_controller_that_the_copy_never_heard_of(bench):
    estate = Forgetful(bench, *parks(48, names="ns", amps=48))
    estate.split("n", 16)
    estate.plug(n0=16)
    estate.agree()
    copy = estate.copy("n")
    estate.unplug("n0")
    estate.split("s", 16)
    estate.plug(s0=48)
    estate.agree()
    estate.restore(copy)
    estate.rounds(6, "main", "n")
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R12.8", "R10.15", capability="leases")
def test_a_forgotten_loan_to_a_controller_that_has_died_comes_back(bench):
    estate = estate_of(bench, "ns", amps=48)
    copy = estate.copy("main")
    estate.plug(s0=48)
    estate.agree()
    estate.restore(copy)
    estate.plug(n0=32)
    estate.rounds(4, "main", "n")
    estate.wait(600)
    estate.agree("main", "n")


@pytest.mark.case("R12.3", "R12.8", capability="leases")
def test_all_are_put_back_at_once_and_their_fallbacks_fill_their_parts(bench):
    estate = estate_of(bench, "ns", fallback=7, hold=120)
    copies = [estate.copy(name) for name in estate.pool]
    estate.plug(n0=32)
    estate.agree()
    estate.restore(*copies)
    estate.plug(s1=32)
    estate.rounds(3, deaf=estate.posts)
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R12.8", "R12.6", "R10.16", capability="unreliable-peers")
def test_one_deaf_charger_does_not_keep_a_restored_lender_from_lending(bench):
    estate = Forgetful(bench, *parks(48, names="n"), unit("deaf", amps=8))
    estate.split("n", 16)
    copy = estate.copy("main")
    estate.plug(deaf=8)
    estate.agree()
    estate.restore(copy)
    estate.plug(n0=32, n1=32)
    assert any(not estate.round(deaf=["deaf"]) for _ in range(30)), "they never settle"
    assert all(estate.limit("n")[phase] >= 40 for phase in PHASES)


@pytest.mark.case("R12.4", "R12.5", "R10.4", capability="leases")
def test_a_split_straight_after_a_restoration_takes_the_doubt_along(bench):
    estate = Forgetful(bench, *parks(32, names="n"))
    copy = estate.copy("main")
    estate.plug(n0=32)
    estate.turn("main")
    estate.restore(copy)
    estate.split("n", 16)
    estate.ack(*estate.unanswered)
    estate.plug(m0=16, n1=16)
    estate.rounds(5, deaf=["n0"])
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R12.3", "R12.4", "R12.5", "R12.8", capability="ordering")
def test_restorations_in_a_storm_of_mail(bench):
    dice = random.Random(1202)
    estate = estate_of(bench, "ns", bays=1, hold=600)
    estate.plug(n0=32)
    estate.agree()
    copies = [estate.copy(name) for name in ("main", "n")]
    for copy in (*copies, copies[0]):
        estate.storm(dice, 8)
        estate.restore(copy)
    estate.storm(dice, 8)
    estate.wait(30)
    estate.agree()


class Office:
    def __init__(self, bench, **options):
        self.bench, self.gateway = bench, office(bench, **options)
        self.do, self.bills, self.lists = self.gateway.do, [], []

    def bill(self, key):
        self.bills.append({"key": key, **self.do("bill", key=key)})
        return self.bills[-1]

    def send_list(self, charger="a"):
        self.lists.append({"charger": charger, **self.do("list", charger=charger)})
        return self.lists[-1]["version"], self.lists[-1]["caps"]

    def permit(self, card, wh, charger="a"):
        self.do("permit", card=card, account="acme", charger=charger, wh=wh)

    def exposure(self):
        return self.gateway.read("exposure", "reported", "exposure", account="acme")

    def put_back(self, copy):
        self.gateway.put_back(copy)
        self.bench.clock.advance(seconds=60)
        return {"bills": self.bills[::-1], "lists": self.lists[::-1]}

    def restore(self, copy):
        self.do("restored", **self.put_back(copy))


@pytest.mark.case("R12.9", "R12.10", "R6.5", capability="conservation")
def test_customers_are_put_right_for_what_only_the_bills_remember(bench):
    firm = Office(bench)
    record(firm.gateway, price(0, 7), sample(0, 0), sample(100, 100), stay("old", 0, 100))
    firm.bill("jan")
    copy = firm.gateway.take_copy()
    record(firm.gateway, stay("old", 0, 100, "max", revision=2), sample(200, 150), stay("new", 100, 200))
    feb = firm.bill("feb")
    firm.restore(copy)
    assert firm.gateway.read("bill", "number", "invoices", key="feb") == (2, feb["invoices"])
    assert firm.gateway.read("billed", "wh", "cents", card="max") == (100, 1)
    assert firm.gateway.refusal("session", id="new") == "unknown"
    assert lines_of(firm.bill("mar")) == {
        "ida": [("new", -50, -350), ("old", 100, 700)],
        "max": [("old", -100, -700)],
    }


@pytest.mark.case("R12.9", "R12.2", "R12.3", "R6.7", capability="conservation")
def test_nobody_is_a_cent_out_after_years_of_restorations(bench):
    dice, firm, customers = random.Random(1203), Office(bench), Customers()
    entries = muddle(dice)
    known = entries[:25]
    record(firm.gateway, *known)
    customers.check(firm.bill("first"), known)
    known = entries[:30]
    record(firm.gateway, *known)
    copy = firm.gateway.take_copy()
    for n in range(9):
        again = dice.sample(entries, 15)
        record(firm.gateway, *again)
        known = known + again
        customers.check(firm.bill(f"k{n}"), known)
        if n in (2, 5):
            firm.restore(copy)
            known = entries[:30]


@pytest.mark.case("R12.11", "R12.2", "R7.12", "R7.13", capability="authority")
def test_money_that_a_lost_list_promised_is_not_promised_again(bench):
    firm = Office(bench)
    firm.do("credit", account="acme", wh=300)
    firm.permit("ida", 50)
    firm.send_list()
    firm.do("report", charger="a", number=1, version=1, drawn={})
    copy = firm.gateway.take_copy()
    for wh in (250, 50):
        firm.permit("ida", wh)
        firm.send_list()
    firm.restore(copy)
    firm.permit("ida", 200, "b")
    assert firm.send_list("b") == (1, {"ida": 50})
    assert firm.send_list() == (4, {"ida": 50})
    firm.do("report", charger="a", number=2, version=3, drawn={"ida": 20})
    assert firm.exposure() == (20, 100)


@pytest.mark.case("R12.12", "R12.11", "R7.9", capability="authority")
def test_cards_that_only_the_lists_remember(bench):
    firm = Office(bench)
    firm.do("credit", account="acme", wh=1000)
    firm.permit("ida", 10, "b")
    copy = firm.gateway.take_copy()
    firm.permit("ida", 100)
    firm.permit("max", 200)
    firm.send_list()
    firm.restore(copy)
    firm.do("report", charger="a", number=1, version=1, drawn={"ida": 5, "max": 30})
    assert firm.exposure() == (5, 100)
    assert firm.gateway.read("card", "revoked", "open_at", card="max") == (False, ["a"])
    assert firm.send_list() == (2, {"ida": 0, "max": 0})
    firm.permit("max", 0, "c")
    assert firm.exposure() == (35, 300)


@pytest.mark.case("R12.1", "R12.9", "R12.11", capability="conservation")
def test_a_restoration_that_is_refused_and_then_killed(bench):
    firm = Office(bench, tripwire=bench.tripwire())
    entries = price(0, 70), sample(0, 0), sample(100, 100), stay("s", 0)
    copy, tripwire = firm.gateway.take_copy(), firm.gateway.tripwire
    record(firm.gateway, *entries)
    firm.bill("jan")
    firm.send_list()
    papers = firm.put_back(copy)
    wrong = [{**papers["bills"][0], "key": "other"}], [{"charger": "nowhere", "version": 1, "caps": {}}]
    assert firm.gateway.refusal("restored", bills=wrong[0], lists=wrong[1]) == "unknown"
    for point in itertools.count(1):
        tripwire.kill_at(point)
        with contextlib.suppress(OSError):
            firm.do("restored", **papers)
        tripwire.disarm()
        if not tripwire.tripped:
            break
        firm.gateway.power_cut()
    firm.gateway.power_cut()
    record(firm.gateway, *entries)
    assert firm.gateway.read("bill", "number", "invoices", key="other") == (2, {})
    assert firm.gateway.read("billed", "wh", "cents", card="ida") == (100, 7)
    assert firm.send_list() == (2, {})

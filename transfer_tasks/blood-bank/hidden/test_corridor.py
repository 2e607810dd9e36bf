# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
import random
from functools import partial
from itertools import pairwise, permutations

import pytest
from faults import each_point, killed_at
from support import DAY, HOUR, START, Bank, donation, log, step
from twin import bad_seconds

from testkit import race


def corridor(bench, names="ab", bags="x", tripwire=None):
    """The bank and some fridges, of which the first holds the bags. All are up to date."""
    bank = Bank(bench)
    bank.admit(ann="O-")
    bank.book(*map(donation, bags.split()))
    fridges = [bank.install(name, tripwire if name == names[0] else None) for name in names]
    bank.lend(names[0], bags)
    for fridge in fridges:
        fridge.exchange()
    return bank, *fridges


def carry(bags, *way):
    slips = []
    for giver, receiver in pairwise(way):
        slips.append(giver.hand(receiver, bags))
        receiver.read(slips[-1])
    return slips


@pytest.mark.case("R10.1", "R10.2")
def test_who_may_be_handed_what(bench):
    bank, a, b = corridor(bench, bags="x y")
    bank.post("/fridges", id="new")
    words = {"a": "invalid", "hatch": "unknown", "new": "unknown"}
    assert {to: a.outcome("/handovers", to=to, bags=["x"]) for to in words} == words
    assert a.outcome("/handovers", to="b", bags=["x", "z"]) == "gone"
    bank.recall("r", "d-y")
    a.hear()
    bank.wait(DAY)
    slip = a.hand(b, "x y")
    assert a.outcome("/post", letter=slip) == bank.outcome("/post", letter=slip) == "conflict"
    b.read(slip)
    assert (a.stock(), b.stock()) == ([], ["x"])
    b.post("/handovers", to="a", bags=["y"])


@pytest.mark.case("R10.2", "R10.3", capability="conservation")
def test_old_slips_and_letters_bring_no_bag_back(bench):
    bank, a, b = corridor(bench)
    letter = a.letter_in()
    there, back, again = carry("x", a, b, a, b)
    for reader, paper in ((a, back), (a, letter), (a, a.letter_in()), (b, there), (b, b.letter_in())):
        reader.read(paper)
        assert (a.stock(), b.stock()) == ([], ["x"])
    b.issue("ann", "x")
    a.exchange(2)
    b.exchange(3)
    b.restart()
    for slip in (there, again):
        b.read(slip)
    assert (b.stock(), bank.bag("x", "state")) == ([], "issued")


@pytest.mark.case("R10.4", "R10.3", "R10.9", capability="conservation")
def test_a_lost_slip_is_made_good_and_is_worthless_when_it_turns_up(bench):
    bank, a, b = corridor(bench, bags="x y")
    slip = a.hand(b, "x y")
    a.report()
    b.hear()
    assert b.stock() == ["x", "y"]
    b.issue("ann", "x")
    bank.ask_back("y")
    b.exchange(2)
    bank.lend("a", "y")
    a.hear()
    b.exchange(2)
    b.read(slip)
    assert (a.stock(), b.stock()) == (["y"], [])


@pytest.mark.case("R10.9", "R10.3", "R7.6", capability="conservation")
def test_a_return_follows_the_bag_and_waits_for_its_holder(bench):
    bank, a, b = corridor(bench)
    slip = a.hand(b, "x")
    bank.ask_back("x")
    b.exchange(2)
    a.exchange(2)
    if bank.bag("x", "state") == "away":
        b.exchange(2)
    b.read(slip)
    assert (bank.bag("x", "state", "place"), b.stock()) == (("stock", "b"), [])


@pytest.mark.case("R10.5", "R9.8")
def test_the_receiver_can_judge_a_bag_for_a_list_that_the_giver_never_saw(bench):
    bank, a, b = corridor(bench)
    bank.book(donation("u"), donation("v", antigens=["K"]))
    bank.work(step("u v", pool=600))
    bank.lend("a", "pool")
    a.hear()
    bank.describe("bo", "O-", avoid=["d-v"])
    bank.describe("cy", "O-", antibodies=["K"])
    bank.describe("di", "O-", avoid=["d-x"])
    b.hear()
    carry("pool", a, b)
    assert [b.try_issue(id, "pool") for id in ("bo", "cy", "di")] == ["unsuitable", "unsuitable", "ok"]


@pytest.mark.case("R10.5", "R10.3")
def test_the_newer_news_of_a_bag_wins_whichever_way_it_came(bench):
    bank, a, b = corridor(bench, bags="x y")
    carry("x", a, b)
    b.report()
    clear = b.letter_in()
    carry("x", b, a)
    a.report()
    bank.recall("r", "d-x")
    a.hear()
    carry("x", a, b)
    b.read(clear)
    assert b.try_issue("ann", "x") == "recalled"
    b.report()
    bank.post("/recalls/r/lift")
    b.hear()
    b.issue("ann", "x")


@pytest.mark.case("R10.5", "R10.4", "R7.3")
def test_a_late_slip_does_not_undo_a_recall_that_a_letter_brought(bench):
    bank, a, b = corridor(bench)
    slip = a.hand(b, "x")
    a.report()
    bank.recall("r", "d-x")
    b.hear()
    b.read(slip)
    assert (b.stock(), b.try_issue("ann", "x")) == ([], "recalled")


@pytest.mark.case("R10.6", "F9", capability="time")
def test_a_bag_is_as_stale_as_the_last_letter_that_told_of_it(bench):
    bank, a, b = corridor(bench, bags="x y z")
    bank.wait(3 * HOUR)
    carry("x y z", a, b)
    a.hear()
    bank.wait(HOUR - 1)
    b.hear()
    b.issue("ann", "x")
    bank.wait(1)
    assert b.try_issue("ann", "y") == "stale"
    carry("z", b, a)
    a.issue("ann", "z")
    b.report()
    b.hear()
    b.issue("ann", "y")


@pytest.mark.case("R10.6", "R7.9", "F9", capability="time")
def test_a_fresh_bag_does_not_freshen_a_stale_fridge(bench):
    bank, a, b = corridor(bench)
    bank.wait(4 * HOUR)
    a.hear()
    carry("x", a, b)
    assert b.try_issue("ann", "x") == "stale"
    b.hear()
    b.issue("ann", "x")


@pytest.mark.case("R10.7", "R10.8", capability="time")
def test_the_last_fridge_alone_tells_the_whole_way(bench):
    bank, a, b, c = corridor(bench, "abc")
    for giver, receiver, seconds in ((a, b, 1), (b, a, 10), (a, c, 100)):
        bank.wait(seconds)
        slip = giver.hand(receiver, "x")
        bank.wait(1000)
        receiver.read(slip)
    c.report()
    assert bank.bag("x", "state", "place") == ("away", "c")
    totals = []
    for place in "abc":
        bank.log(log(1, START, bank.now, place=place))
        totals.append(bank.bag("x", "bad_seconds"))
    assert totals == [1101, 2111, 3111]


@pytest.mark.case("R10.8", "R10.7", "R7.12", "F7", capability="time")
def test_letters_and_logs_in_every_order_give_one_answer(bench):
    bank, a, b = corridor(bench)
    for n, order in enumerate(permutations(("a", "b", "logs"))):
        id, start = f"b{n}", bank.now
        bank.book(donation(id, expires=start + 3600))
        bank.lend("a", id)
        a.hear()
        b.hear()
        for giver, receiver in ((a, b), (b, a), (a, b)):
            bank.wait(100)
            carry(id, giver, receiver)
        bank.wait(100)
        b.issue("ann", id)
        bank.wait(100)
        logs = [log(n, start + 50, start + 250, place="a"), log(n, start + 393, start + 500, place="b")]
        for turn in order:
            {"a": a.report, "b": b.report, "logs": partial(bank.log, *logs)}[turn]()
        assert bank.bag(id, "bad_seconds", "place", "issued_at") == (107, "b", start + 400), order
        assert (id, "ann", "expired") in bank.incidents()


@pytest.mark.case("R10.10", "R10.11")
def test_word_from_a_fridge_that_the_bag_has_left_is_no_comfort(bench):
    bank, a, b = corridor(bench)
    slip = a.hand(b, "x")
    bank.recall("r", "d-x")
    b.exchange()
    a.exchange()
    shown = [bank.bag("x", "exposed")]
    b.report()
    shown.append(bank.bag("x", "exposed"))
    b.read(slip)
    assert shown == [True, True] or b.stock() == []
    b.exchange()
    assert bank.bag("x", "exposed") is False


@pytest.mark.case("R10.10", "R10.11", "F9", capability="time")
def test_exposure_after_a_handover_runs_from_letters_that_told_of_the_bag(bench):
    bank, a, b = corridor(bench)
    bank.wait(HOUR)
    a.hear()
    carry("x", a, b)
    bank.wait(HOUR)
    b.hear()
    a.report()
    bank.wait(HOUR)
    a.hear()
    bank.recall("r", "d-x")
    bank.wait(2 * HOUR - 1)
    assert bank.bag("x", "exposed") is True
    bank.wait(1)
    assert (bank.bag("x", "exposed"), b.try_issue("ann", "x")) == (False, "stale")


@pytest.mark.case("R10.3", "R10.1", capability="contention")
def test_a_handover_races_an_issue(bench):
    bags = [f"b{n}" for n in range(8)]
    _, a, b = corridor(bench, bags=" ".join(bags))
    handed = []
    for id in bags:
        words = race(partial(a.outcome, "/handovers", to="b", bags=[id]), partial(a.try_issue, "ann", id))
        assert sorted(words) == ["gone", "ok"]
        handed += [id] * (words[0] == "ok")
    a.report()
    b.hear()
    assert (a.stock(), b.stock()) == ([], handed)


@pytest.mark.case("R10.4", "R10.3", "R1.5", capability="conservation")
def test_a_fridge_killed_at_each_commit_of_a_round_trip(bench):
    bank, a, b = corridor(bench, bags="x y", tripwire=bench.tripwire())

    def attempt(point):
        struck = killed_at(a, point, partial(carry, "x y", a, b, a), "commit")
        for fridge in (a, b, a):
            fridge.report()
        for fridge in (a, b):
            fridge.hear()
        assert sorted([a.stock(), b.stock()]) == [[], ["x", "y"]]
        if b.stock():
            carry("x y", b, a)
        return struck

    each_point(attempt)
    assert bank.bag("x", "state") == "away"


class Outage:
    """Three fridges and a relay that delivers whatever it likes. The routes record what really happened."""

    def __init__(self, bench, seed):
        self.dice, self.bags = random.Random(seed), [f"b{n}" for n in range(10)]
        self.bank, *self.fridges = corridor(bench, "abc", " ".join(self.bags))
        self.routes = {id: [("a", START)] for id in self.bags}
        self.mail, self.logs, self.issued, self.recalls = [], [], {}, {}

    def write(self, fridge):
        papers = [(fridge, fridge.letter_in()), (self.bank, fridge.letter_out())]
        self.mail += papers
        for reader, paper in papers:
            if self.dice.random() < 0.5:
                reader.read(paper)

    def deliver(self, _):
        for reader, paper in self.dice.sample(self.mail, min(3, len(self.mail))):
            reader.read(paper)

    def hand(self, fridge):
        for id in self._pick(fridge.stock()):
            receiver = self.dice.choice([other for other in self.fridges if other is not fridge])
            self.mail.append((receiver, fridge.hand(receiver, id)))
            self.routes[id].append((receiver.name, self.bank.now))
            if self.dice.random() < 0.7:
                receiver.read(self.mail[-1][1])

    def issue(self, fridge):
        for id in self._pick(fridge.stock()):
            state, recalled, exposed = self.bank.bag(id, "state", "recalled", "exposed")
            if fridge.try_issue("ann", id) == "ok":
                assert state == "away" and id not in self.issued and exposed == recalled, id
                self.issued[id] = self.bank.now
                self.routes[id].append((None, self.bank.now))

    def shuffle_loans(self, fridge):
        self.bank.outcome("/returns", bags=self._pick(self.bags))
        for id in self._pick(self.bank.stock()):
            self.bank.lend(fridge.name, id)
            self.routes[id].append((fridge.name, self.bank.now))

    def recall(self, _):
        id = self.dice.choice(self.bags)
        if id in self.recalls:
            self.bank.post(f"/recalls/{self.recalls.pop(id)}/lift")
        else:
            self.recalls[id] = f"r{self.bank.now}"
            self.bank.recall(self.recalls[id], f"d-{id}")

    def log(self, fridge):
        stop = self.dice.randint(START, self.bank.now)
        self.logs.append(log(len(self.logs), stop - 900, stop, self.dice.choice([40, 90, 90]), fridge.name))
        self.bank.log(self.logs[-1])

    def _pick(self, ids):
        return self.dice.sample(ids, min(1, len(ids)))

    def held(self):
        held = [id for place in (self.bank, *self.fridges) for id in place.stock()]
        assert len(held) == len(set(held)) and not set(held) & set(self.issued), held
        return held

    def play(self, turns):
        moves = [self.write] * 3 + [self.deliver] * 3 + [self.hand] * 5 + [self.shuffle_loans] * 2
        for turn in range(turns):
            self.bank.wait(self.dice.randint(1, 200))
            self.dice.choice([*moves, self.issue, self.recall, self.log])(self.dice.choice(self.fridges))
            if turn % 4 == 0:
                self.held()
        for id in self.recalls.values():
            self.bank.post(f"/recalls/{id}/lift")
        for fridge in self.fridges * 3:
            fridge.exchange()


@pytest.mark.case("R10.3", "R10.4", "R10.8", "R10.10", "R7.2", "R7.7", capability="conservation")
def test_a_seeded_outage_loses_and_doubles_no_bag(bench):
    outage = Outage(bench, 10)
    outage.play(130)
    assert sorted([*outage.held(), *outage.issued]) == outage.bags
    for id, route in outage.routes.items():
        place = [place for place, _ in route if place][-1]
        expected = (place, outage.issued.get(id), bad_seconds("red", route, outage.logs))
        assert outage.bank.bag(id, "place", "issued_at", "bad_seconds") == expected, route

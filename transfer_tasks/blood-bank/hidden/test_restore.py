# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
import json
import random

import pytest
from casualty import Hatch
from support import HOUR, MINUTE, START, Bank, donation, grant, log, promise, step


def hospital(bench, fridges, bags="a b c"):
    bank = Bank(bench)
    bank.admit(ann="A+", bob="B+")
    bank.book(*(donation(id) for id in bags.split()))
    return bank, *(bank.install(name) for name in fridges.split())


def send_out(fridge, bags):
    fridge.bank.lend(fridge.name, bags)
    fridge.exchange()


def fetch_back(fridge, bags):
    fridge.bank.ask_back(bags)
    fridge.exchange(2)


def states(bank, bags):
    return [bank.bag(id, "state") for id in bags.split()]


@pytest.mark.case("R11.1", "R11.2", "R11.3", "R11.6", capability="conservation")
def test_the_stocktaking_overrules_the_copy(bench):
    bank, theatre = hospital(bench, "theatre", "a b c d")
    bank.post("/discards", bags=["d"])
    send_out(theatre, "c")
    bank.promise(promise("p", "ann", 2))
    spare, told_of_c = bank.copy(), theatre.letter_in()
    fetch_back(theatre, "c")
    bank.issue("ann", "a b", force=True)
    bank.put_back(spare)
    assert bank.outcome("/restored", shelved=["c", "d"]) == "gone"
    assert bank.outcome("/restored", shelved=["c"], fridges=["hatch"]) == "conflict"
    bank.post("/restored", shelved=["c"])
    assert (bank.stock(), bank.cover(), bank.bag("c", "place")) == (["c"], [("p", 2, 1)], "store")
    assert {bank.outcome(path, bags=["a"]) for path in ("/discards", "/returns")} == {"gone"}
    bank.recall("r", "d-a")
    assert (bank.bag("a", "state", "exposed"), bank.reach("r")) == (("missing", True), (["a"], []))
    assert bank.account("d-a") == ["300", "300", "0", "0", "0"]
    theatre.read(told_of_c)
    theatre.exchange(2)
    assert (states(bank, "a b c"), theatre.stock()) == (["missing", "missing", "stock"], [])


@pytest.mark.case("R11.4", "R11.10", "R11.3", capability="conservation")
def test_issues_that_were_reported_and_confirmed_long_ago_are_told_again(bench):
    bank, theatre = hospital(bench, "theatre")
    send_out(theatre, "a")
    spare = bank.copy()
    bank.book(donation("new"), donation("idle"))
    bank.work(step("c", half=150))
    send_out(theatre, "b new half idle")
    theatre.issue("ann", "a new")
    theatre.issue("bob", "b")
    theatre.exchange(3)
    bank.restore(spare)
    bank.recall("r", "d-b")
    theatre.exchange()
    assert bank.bag("a", "state", "patient", "issued_at") == ("issued", "ann", START + 1)
    assert (bank.incidents(), bank.look("/bags/new").status) == ([("b", "bob", "recalled")], 404)
    bank.wait(4 * HOUR)
    theatre.exchange(2)
    assert theatre.try_issue("ann", "idle") in ("stale", "gone")
    assert bank.get("/strays")["issues"] == [{"bag": "new", "patient": "ann", "issued_at": START + 1}]


@pytest.mark.case("R11.3", "R11.4", "R11.6", capability="contention")
def test_letters_of_the_lost_time_arrive_after_the_restore(bench):
    bank, theatre = hospital(bench, "theatre")
    spare = bank.copy()
    send_out(theatre, "a")
    for _ in range(12):
        bank.admit(bob="B+")
        theatre.hear()
    bank.lend("theatre", "b")
    late_in, late_out = theatre.letter_in(), theatre.letter_out()
    bank.restore(spare, "c")
    bank.describe("ann", "A+", antibodies=["K"])
    bank.correct("c", antigens=["K"])
    bank.lend("theatre", "c")
    theatre.letter_in()
    bank.read(late_out)
    theatre.exchange()
    theatre.read(late_in)
    assert theatre.try_issue("ann", "c") == "unsuitable"
    theatre.issue("bob", "c")
    theatre.exchange(2)
    assert states(bank, "a c") == ["away", "issued"]
    assert (bank.bag("b", "state"), theatre.stock()) in (("missing", ["a"]), ("away", ["a", "b"]))


@pytest.mark.case("R11.6", "R11.4", capability="contention")
def test_a_bag_given_back_and_lent_elsewhere_is_not_stocked_on_the_first_wards_word(bench):
    bank, theatre, burns = hospital(bench, "theatre burns")
    send_out(theatre, "a b")
    bank.ask_back("a")
    spare = bank.copy()
    fetch_back(theatre, "a b")
    send_out(burns, "a")
    bank.issue("ann", "b")
    send_out(burns, "c")
    fetch_back(burns, "c")
    send_out(theatre, "c")
    bank.restore(spare)
    theatre.exchange(2)
    assert states(bank, "a b c") == ["missing", "missing", "away"]
    burns.exchange(3)
    assert [bank.bag(id, "state", "place") for id in "ac"] == [("away", "burns"), ("away", "theatre")]
    assert (burns.stock(), theatre.stock(), bank.stock()) == (["a"], ["c"], [])
    fetch_back(burns, "a")
    assert bank.stock() == ["a"]


@pytest.mark.case("R11.6", "R11.3", "R10.9")
def test_a_request_for_return_finds_the_loan_that_the_bank_forgot(bench):
    bank, theatre, burns = hospital(bench, "theatre burns")
    send_out(theatre, "a b")
    spare = bank.copy()
    fetch_back(theatre, "a b")
    send_out(burns, "a")
    send_out(theatre, "b")
    bank.restore(spare)
    bank.ask_back("a b")
    theatre.exchange()
    assert "a" not in bank.stock()
    burns.exchange(3)
    theatre.exchange(2)
    assert (bank.stock(), theatre.stock(), burns.stock()) == (["a", "b"], [], [])


@pytest.mark.case("R11.4", "R11.1", "R10.4", "R10.7", capability="conservation")
def test_lost_slips_and_a_fridge_that_the_copy_never_knew(bench):
    bank, theatre = hospital(bench, "theatre")
    spare = bank.copy()
    burns = bank.install("burns")
    send_out(theatre, "a b")
    burns.exchange()
    theatre.hand(burns, "a")
    bank.restore(spare, "c", "burns")
    burns.exchange()
    burns.read(theatre.hand(burns, "b"))
    burns.issue("ann", "b")
    burns.report()
    assert bank.bag("b", "state", "place") == ("issued", "burns")
    theatre.exchange()
    burns.hear()
    assert (burns.stock(), theatre.stock(), states(bank, "a b")) == (["a"], [], ["away", "issued"])


@pytest.mark.case("R11.5")
def test_the_last_details_of_a_patient_win_whoever_answers_last(bench):
    bank, theatre, burns = hospital(bench, "theatre burns")
    bank.correct("a", antigens=["K"])
    send_out(burns, "a")
    spare = bank.copy()
    bank.describe("ann", "AB+")
    bank.admit(bob="O+", cy="O-")
    burns.exchange()
    bank.describe("ann", "A+", antibodies=["K"])
    theatre.exchange()
    bank.restore(spare, "b c")
    bank.admit(bob="B-")
    theatre.exchange()
    burns.exchange()
    assert burns.try_issue("ann", "a") == "unsuitable"
    shown = [bank.get(f"/patients/{id}") for id in ("ann", "bob", "cy")]
    assert [(each["group"], each["antibodies"]) for each in shown] == [("A+", ["K"]), ("B-", []), ("O-", [])]


@pytest.mark.case("R11.5", "R11.4", "R5.10", capability="authority")
def test_grants_and_revocations_come_back_from_whichever_ward_had_them(bench):
    bank, theatre, burns = hospital(bench, "theatre burns")
    bank.grant(grant("director", "sam"), grant("director", "kim"))
    bank.issue("ann", "c", signed=["sam", "kim"])
    send_out(burns, "b")
    spare = bank.copy()
    bank.grant(grant("director", "lee"))
    bank.revoke("director-kim", START)
    theatre.grant(grant("lee", "max"))
    send_out(theatre, "a")
    theatre.issue("bob", "a", signed=["sam", "max"])
    theatre.exchange(2)
    bank.restore(spare)
    burns.exchange(2)
    theatre.exchange()
    assert (bank.partners("sam"), bank.incidents()) == (["lee", "max"], [("c", "ann", "unsigned")])
    burns.hear()
    assert burns.try_issue("ann", "b", signed=["sam", "kim"]) == "unsigned"
    burns.issue("ann", "b", signed=["sam", "max"])


@pytest.mark.case("R11.7", capability="time")
def test_the_way_through_the_lost_time_is_pieced_together_from_the_end(bench):
    bank, theatre, burns = hospital(bench, "theatre burns")
    spare = bank.copy()
    bank.wait(99)
    for fridge in (theatre, burns, theatre):
        bank.lend(fridge.name, "a")
        bank.wait(40)
        fridge.exchange()
        bank.wait(30)
        fetch_back(fridge, "a")
        bank.wait(30)
    send_out(burns, "a")
    bank.wait(7)
    burns.issue("ann", "a")
    bank.wait(100)
    bank.restore(spare, "b c")
    bank.log(log(1, START, START + 500, place="theatre"), log(1, START + 90, START + 500))
    burns.exchange()
    theatre.exchange()
    assert bank.bag("a", "state", "place", "bad_seconds") == ("issued", "burns", 210)
    bank.log(log(1, START + 250, START + 500, place="burns"))
    assert bank.bag("a", "bad_seconds") == 267


@pytest.mark.case("R11.7", "R11.1", "R4.9", capability="time")
def test_a_shelved_bags_warm_spell_is_heard_of_after_it_was_split_and_issued(bench):
    bank, theatre = hospital(bench, "theatre")
    bank.correct("a", expires=START + 2 * HOUR)
    spare = bank.copy()
    bank.wait(99)
    send_out(theatre, "a")
    bank.wait(300)
    fetch_back(theatre, "a")
    bank.restore(spare, "a b c")
    bank.wait(50)
    bank.work(step("a", x=100, y=200))
    bank.issue("ann", "x")
    bank.log(log(1, START, bank.now, place="theatre"))
    theatre.exchange()
    assert bank.bag("a", "state", "place", "bad_seconds") == ("used", "store", 301)
    assert (bank.stock(), bank.incidents()) == (["b", "c"], [("x", "ann", "expired")])


@pytest.mark.case("R11.8", "R11.5", "R7.13", capability="time")
def test_a_warning_in_the_copy_is_no_comfort_after_the_lost_time(bench):
    bank, theatre, burns = hospital(bench, "theatre burns")
    bank.correct("b", donor="d-a")
    send_out(theatre, "a")
    send_out(burns, "b")
    bank.recall("r", "d-a")
    theatre.exchange()
    burns.exchange()
    bank.wait(5 * HOUR)
    spare = bank.copy()
    bank.post("/recalls/r/lift")
    theatre.exchange()
    burns.exchange()
    before_hearing = theatre.letter_out()
    bank.restore(spare, "c")
    theatre.letter_in()
    bank.read(before_hearing)
    assert [bank.bag(id, "exposed") for id in "ab"] == [True, True]
    theatre.exchange()
    assert (bank.bag("a", "exposed"), theatre.try_issue("ann", "a")) == (False, "recalled")
    bank.wait(4 * HOUR - 2)
    assert bank.bag("b", "exposed")
    bank.wait(2)
    assert not bank.bag("b", "exposed")


@pytest.mark.case("R11.3", "R11.4", "R11.6", "R11.5", capability="conservation")
def test_the_same_copy_is_put_back_again_before_all_have_answered(bench):
    bank, theatre, burns = hospital(bench, "theatre burns", "a b c d")
    spare = bank.copy()
    send_out(theatre, "a b")
    theatre.issue("ann", "a")
    bank.restore(spare, "c d")
    theatre.exchange(2)
    fetch_back(theatre, "b")
    bank.issue("ann", "b")
    bank.admit(cy="O-")
    send_out(theatre, "c")
    bank.lend("burns", "d")
    stale_in, stale_out = burns.letter_in(), theatre.letter_out()
    bank.restore(spare)
    bank.read(stale_out)
    burns.read(stale_in)
    burns.issue("cy", "d")
    burns.report()
    theatre.exchange()
    burns.exchange()
    assert states(bank, "a b c d") == ["issued", "missing", "away", "issued"]
    assert bank.get("/patients/cy")["bags"] == ["d"]


@pytest.mark.case("R11.9", "R11.2", "R8.6", capability="contention")
def test_a_card_that_the_copy_had_yet_to_write_is_not_written_twice(bench):
    [bank] = hospital(bench, "", "a b c d")
    hatch = Hatch(bank)
    bank.lend("hatch", "a b c d")
    bank.ask_back("d")
    spare = bank.copy()
    bank.sync()
    bank.lend("hatch", "d")
    bank.ask_back("c")
    bank.sync()
    bank.issue("bob", "c")
    assert hatch.issue("a", "ann")
    hatch.pick_up("b")
    bank.restore(spare)
    bank.sync()
    assert (hatch.cards(), states(bank, "a c d")) == (["d"], ["issued", "missing", "away"])
    hatch.switch_on()
    bank.sync()
    assert (hatch.cards(), bank.bag("b", "state")) == (["b", "d"], "away")


@pytest.mark.case("R11.9", "R11.3", "R8.4", "R8.3")
def test_cards_of_the_lost_time_are_brought_into_line_with_the_restored_bank(bench):
    [bank] = hospital(bench, "")
    hatch = Hatch(bank)
    bank.sync()
    spare = bank.copy()
    bank.book(donation("new"))
    bank.lend("hatch", "a b c new")
    hatch.receive("s1")
    bank.sync()
    assert hatch.issue("c", "ann") and hatch.issue("s1", "bob")
    bank.sync()
    bank.restore(spare)
    bank.recall("r", "d-a")
    bank.correct("b", group="AB+")
    bank.sync()
    assert (hatch.cards(), hatch.takers("b")) == (["b", "new"], ["AB+"])
    assert states(bank, "a b c new s1") == ["stock", "away", "issued", "away", "issued"]
    assert {bank.bag(id, "place") for id in "abc"} == {"hatch"}


@pytest.mark.case("R11.9", "R11.6", "R11.7", capability="conservation")
def test_bags_that_went_from_a_ward_to_the_hatch_and_the_other_way(bench):
    bank, theatre = hospital(bench, "theatre")
    hatch = Hatch(bank)
    send_out(theatre, "a b")
    bank.lend("hatch", "c")
    bank.sync()
    spare = bank.copy()
    fetch_back(theatre, "a b")
    bank.wait(MINUTE)
    send_out(theatre, "a")
    fetch_back(theatre, "a")
    bank.lend("hatch", "a b")
    bank.ask_back("c")
    bank.sync()
    send_out(theatre, "c")
    bank.wait(MINUTE)
    assert hatch.issue("b", "ann")
    bank.restore(spare)
    bank.sync()
    theatre.exchange(2)
    bank.sync()
    found = [bank.bag(id, "state", "place") for id in "abc"]
    assert found == [("away", "hatch"), ("issued", "hatch"), ("away", "theatre")]
    assert (hatch.cards(), theatre.stock()) == (["a"], ["c"])


@pytest.mark.case("R11.8", "R7.15")
def test_letters_are_short_again_after_two_exchanges(bench):
    ids = [f"b{n}" for n in range(150)]
    bank, theatre = hospital(bench, "theatre", " ".join(ids))
    theatre.exchange(2)
    usual = len(json.dumps([theatre.letter_in(), theatre.letter_out()]))
    spare = bank.copy()
    bank.admit(**{f"w{id}": "A+" for id in ids})
    send_out(theatre, " ".join(ids))
    theatre.issue("ann", " ".join(ids))
    theatre.grant(*(grant("director", f"n{id}") for id in ids))
    theatre.exchange(2)
    bank.restore(spare)
    theatre.exchange(2)
    assert len(json.dumps([theatre.letter_in(), theatre.letter_out()])) <= 2 * usual + 500
    assert len(bank.get("/patients/ann")["bags"]) == len(bank.partners("nb0")) + 1 == len(ids)


class Witness:
    """Works the bank, the wards and the relay at random, and remembers what truly happened on the wards."""

    def __init__(self, bench, seed):
        self.ids = [f"b{n}" for n in range(36)]
        self.bank, *self.wards = hospital(bench, "theatre burns icu", " ".join(self.ids))
        self.dice, self.copies = random.Random(seed), [self.bank.copy()]
        self.relay, self.given, self.on_wards, self.lent = [], set(), {}, []

    def issue(self, program, id):
        if program.try_issue("ann", id) == "ok":
            assert id not in self.given, f"{id} was issued twice"
            self.given.add(id)
            if program is not self.bank:
                self.on_wards[id] = ("issued", program.name, program.now)

    def act(self):
        bank, dice = self.bank, self.dice
        ward, other = dice.sample(self.wards, 2)
        kind = dice.choice(["lend", "ask", "exchange", "deliver", "hand"] * 2 + ["write", "issue"])
        if kind == "lend" and (stock := bank.stock()):
            self.lent.append(dice.choice(stock[:4]))
            bank.lend(ward.name, self.lent[-1])
            self.relay.append((ward, ward.letter_in()))
        elif kind == "ask" and self.lent:
            assert bank.outcome("/returns", bags=[dice.choice(self.lent)]) in ("ok", "gone")
        elif kind == "exchange":
            ward.exchange()
        elif kind == "write":
            self.relay += [(ward, ward.letter_in()), (bank, ward.letter_out())]
        elif kind == "deliver" and self.relay:
            reader, letter = dice.choice(self.relay[-dice.choice((4, 99)) :])
            reader.read(letter)
        elif kind == "hand" and (held := ward.stock()):
            self.relay.append((other, ward.hand(other, dice.choice(held))))
        elif kind == "issue" and (held := (program := dice.choice((ward, ward, bank))).stock()):
            self.issue(program, dice.choice(held))

    def holders(self):
        found = [(id, program) for program in (self.bank, *self.wards) for id in program.stock()]
        assert len(dict(found)) == len(found), "a bag is in two places"
        assert not self.given & dict(found).keys(), "an issued bag is on offer"
        return dict(found)

    def disaster(self):
        del self.copies[self.dice.randrange(len(self.copies)) + 1 :]
        self.bank.restore(self.copies[-1], " ".join(self.bank.stock()))


@pytest.mark.case("R11.3", "R11.4", "R11.6", capability="contention")
def test_a_seeded_history_with_two_restores(bench):
    witness = Witness(bench, 11)
    bank = witness.bank
    for ward in witness.wards:
        ward.exchange()
    for turn in range(1, 141):
        witness.act()
        if turn % 10 == 0:
            witness.holders()
            bank.wait(1)
        if turn % 70 == 20:
            witness.copies.append(bank.copy())
        if turn % 70 == 60:
            witness.disaster()
    for ward in witness.wards * 3:
        ward.exchange()
    holders = witness.holders()
    for id in witness.ids:
        state, place, at = shown = bank.bag(id, "state", "place", "issued_at")
        if id in witness.on_wards:
            assert shown == witness.on_wards[id]
        elif id not in holders:
            assert state == "missing" or (state == "issued" and id in witness.given)
        elif holders[id] is not bank:
            assert (state, place, at) == ("away", holders[id].name, None)

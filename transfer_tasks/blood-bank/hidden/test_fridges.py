# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
from functools import partial

import pytest
from faults import each_point, killed_at
from support import DAY, HOUR, START, Bank, donation, grant, log, promise, step

from testkit import race

TRUST = 4 * HOUR


def stocked(bench, bags="x y", tripwire=None):
    """Theatre has heard that it has these bags."""
    bank = Bank(bench)
    bank.admit(ann="O-")
    bank.book(*map(donation, bags.split()))
    theatre = bank.install("theatre", tripwire)
    bank.lend("theatre", bags)
    theatre.hear()
    return bank, theatre


@pytest.mark.case("R7.1", "R7.8", "R7.9")
def test_a_letter_is_read_only_by_its_addressee(bench):
    bank, theatre = stocked(bench)
    namesake = bank.install("bank")
    assert bank.outcome("/fridges", id="theatre") == "conflict"
    assert bank.outcome("/fridges/icu/letter") == "unknown"
    wrong = [(namesake, theatre.letter_in()), (bank, namesake.letter_in()), (namesake, theatre.letter_out())]
    assert [reader.outcome("/post", letter=letter) for reader, letter in wrong] == ["conflict"] * 3
    assert namesake.stock() == []
    assert namesake.try_issue("ann", "x") in ("stale", "gone", "unknown")
    namesake.hear()
    assert namesake.try_issue("ann", "x") == namesake.try_issue("ann", "unheard") == "gone"


@pytest.mark.case("R7.5", "R7.6", "R2.7", "R2.13")
def test_a_lent_bag_is_ours_but_not_in_stock(bench):
    bank, _ = stocked(bench, "x")
    bank.book(*map(donation, ("kept", "bad")), donation("old", expires=START + 1))
    bank.recall("r", "d-bad")
    bank.promise(promise("p", "ann"))
    bank.wait(1)
    words = {"x": "gone", "old": "expired", "bad": "recalled", "kept": "promised"}
    assert {id: bank.outcome("/loans", fridge="theatre", bags=[id]) for id in words} == words
    assert bank.outcome("/returns", bags=["kept"]) == bank.outcome("/discards", bags=["x"]) == "gone"
    assert bank.outcome("/moves", bags=["x"], place="box") == "gone"
    bank.recall("s", "d-x")
    assert (bank.bag("x", "state", "place"), bank.reach("s")) == (("away", "theatre"), (["x"], []))
    assert bank.account("d-x") == ["300", "300", "0", "0", "0"]


@pytest.mark.case("R7.2", "R7.3", "R7.8", "F7")
def test_the_newest_letter_is_enough_and_older_ones_take_nothing_back(bench):
    bank, theatre = stocked(bench, "x y z")
    theatre.report()
    bank.recall("lifted", "d-z")
    bank.admit(bo="A+")
    bank.book(donation("a", "A+"))
    bank.lend("theatre", "a")
    older = theatre.letter_in()
    bank.post("/recalls/lifted/lift")
    bank.recall("r", "d-y")
    bank.admit(bo="O+")
    theatre.letter_in()
    theatre.hear()
    for _ in range(2):
        assert (theatre.stock(), theatre.try_issue("bo", "a")) == (["a", "x", "z"], "unsuitable")
        assert theatre.try_issue("bo", "x y") == "recalled"
        theatre.read(older)


@pytest.mark.case("R7.3", "R7.8", "R4.9", "F7", capability="graphs")
def test_news_of_a_forebear_reaches_a_bag_on_the_ward(bench):
    bank, theatre = stocked(bench, "x")
    bank.book(donation("root", place="van", expires=START + 2 * HOUR))
    bank.wait(200)
    bank.work(step("root", mid=300), step("mid", leaf=300))
    bank.lend("theatre", "leaf")
    theatre.exchange(2)
    bank.recall("r", "d-root")
    theatre.exchange()
    assert theatre.stock() == ["x"]
    bank.post("/recalls/r/lift")
    bank.log(log(1, START, START + 120, place="van"))
    theatre.hear()
    bank.wait(HOUR - 201)
    assert theatre.stock() == ["leaf", "x"]
    bank.wait(1)
    assert (theatre.stock(), theatre.try_issue("ann", "leaf")) == (["x"], "expired")


@pytest.mark.case("R7.9", "F9", capability="time")
def test_trust_runs_from_the_writing_of_the_newest_letter(bench):
    bank, theatre = stocked(bench)
    older = theatre.letter_in()
    bank.wait(HOUR)
    newer = theatre.letter_in()
    bank.wait(TRUST - 1)
    assert theatre.try_issue("ann", "x") == "stale"
    theatre.read(newer)
    theatre.read(older)
    theatre.issue("ann", "x")
    bank.wait(1)
    theatre.read(newer)
    assert (theatre.try_issue("ann", "y"), theatre.stock()) == ("stale", ["y"])


@pytest.mark.case("R7.6", "R7.7", "R7.4", capability="contention")
def test_a_return_that_crosses_an_issue_loses(bench):
    bank, theatre = stocked(bench)
    before = theatre.letter_out()
    bank.ask_back("x y")
    bank.ask_back("x")
    asking = theatre.letter_in()
    bank.read(before)
    theatre.issue("ann", "x")
    theatre.letter_out()
    bank.wait(9 * DAY)
    assert bank.stock() == []
    theatre.read(asking)
    theatre.exchange(2)
    assert (bank.bag("x", "state", "issued_at"), bank.stock()) == (("issued", START), ["y"])
    assert (bank.bag("y", "place"), theatre.stock()) == ("theatre", [])


@pytest.mark.case("R7.6", "R7.7", "R7.2", capability="conservation")
def test_a_loan_that_was_never_heard_of_cannot_arrive_after_its_return(bench):
    bank, theatre = stocked(bench, "x")
    bank.book(donation("y"))
    bank.lend("theatre", "y")
    delayed = theatre.letter_in()
    bank.ask_back("y")
    theatre.exchange(2)
    assert bank.stock() == ["y"]
    theatre.exchange(2)
    theatre.restart()
    theatre.read(delayed)
    assert (theatre.stock(), theatre.try_issue("ann", "y")) == (["x"], "gone")


@pytest.mark.case("R7.2", "R7.6", "R7.7", capability="conservation")
def test_the_letters_of_one_loan_do_not_end_the_next(bench):
    bank, theatre = stocked(bench, "x")
    bank.ask_back("x")
    mail = []
    while bank.bag("x", "state") == "away":
        assert len(mail) < 4
        mail.append((theatre, theatre.letter_in()))
        theatre.read(mail[-1][1])
        mail.append((bank, theatre.letter_out()))
        bank.read(mail[-1][1])
    bank.lend("theatre", "x")
    theatre.report()
    theatre.hear()
    for reader, letter in mail:
        reader.read(letter)
    theatre.exchange(2)
    assert (bank.bag("x", "state"), theatre.stock()) == ("away", ["x"])


@pytest.mark.case("R7.10", "R7.3", "R7.4", capability="authority")
def test_grants_made_on_a_ward_travel_through_the_bank(bench):
    bank, theatre = stocked(bench, "x y")
    icu = bank.install("icu")
    bank.book(*map(donation, "uv"))
    bank.lend("icu", "u v")
    bank.wait(DAY)
    theatre.grant(grant("director", "a"), grant("director", "b"))
    theatre.hear()
    assert theatre.try_issue("ann", "x") == "unsigned"
    theatre.issue("ann", "x", signed=["a", "b"])
    theatre.report()
    icu.exchange()
    icu.issue("ann", "u", signed=["a", "b"])
    icu.revoke("director-b", START)
    assert icu.try_issue("ann", "v", signed=["a", "b"]) == "unsigned"
    icu.report()
    theatre.hear()
    assert theatre.try_issue("ann", "y", signed=["a", "b"]) == "unsigned"
    assert bank.incidents() == [("u", "ann", "unsigned"), ("x", "ann", "unsigned")]


@pytest.mark.case("R7.10", "R5.3", "R7.3", capability="authority")
def test_a_letter_does_not_undo_a_revocation_made_on_the_ward(bench):
    bank, theatre = stocked(bench)
    bank.grant(grant("director", "a"), grant("director", "b"), grant("a", "b"))
    theatre.hear()
    theatre.revoke("director-b", START)
    bank.revoke("director-b", START + HOUR)
    theatre.hear()
    assert theatre.try_issue("ann", "x", signed=["a", "b"]) == "dependent"
    theatre.report()
    assert (bank.partners("a", at=START - 1), bank.partners("a")) == (["b"], [])


@pytest.mark.case("R7.11", "R5.10", "R5.11", "R4.12", capability="authority")
def test_a_ward_issue_is_a_fact_whatever_the_bank_has_learned(bench):
    bank, theatre = stocked(bench, "x y")
    bank.grant(grant("director", "a"), grant("director", "b"))
    theatre.issue("ann", "x", signed=["no", "body"])
    theatre.hear()
    bank.revoke("director-a", START)
    bank.recall("r", "d-y")
    bank.wait(HOUR)
    theatre.issue("ann", "y", signed=["a", "b"])
    bank.wait(40 * DAY)
    theatre.report()
    assert bank.incidents() == [("y", "ann", "recalled", "unsigned")]
    assert (bank.bag("y", "issued_at"), bank.reach("r")) == (START + HOUR, ([], ["ann"]))


@pytest.mark.case("R7.12", "R7.11", "F7", capability="time")
def test_logs_after_a_ward_issue_stop_counting_when_it_is_heard_of(bench):
    bank, theatre = stocked(bench)
    bank.wait(100)
    theatre.issue("ann", "x")
    bank.wait(2 * DAY)
    bank.log(log(1, START + 90, bank.now, place="theatre"))
    assert bank.bag("x", "expires") < START
    theatre.report()
    bank.log(log(2, START + 95, START + 500, 40, "theatre"))
    assert (bank.bag("x", "bad_seconds", "expires"), bank.incidents()) == ((5, START + 30 * DAY - 150), [])


@pytest.mark.case("R7.13", "R7.14")
def test_a_recalled_bag_is_exposed_until_the_fridge_confirms(bench):
    bank, theatre = stocked(bench)
    before = theatre.letter_in()
    assert bank.bag("x", "exposed") is False
    bank.recall("r", "d-x")
    theatre.letter_in()
    theatre.read(before)
    theatre.report()
    assert bank.bag("x", "exposed") is True
    theatre.exchange()
    assert bank.bag("x", "exposed", "state") == (False, "away")


@pytest.mark.case("R7.13", "R7.14", "F9", capability="time")
def test_exposure_ends_with_the_last_letter_before_the_recall_even_an_unread_one(bench):
    bank, theatre = stocked(bench)
    bank.wait(3 * HOUR)
    theatre.letter_in()
    bank.wait(HOUR)
    bank.recall("r", "d-x")
    theatre.letter_in()
    bank.wait(HOUR)
    bank.recall("second", "d-x")
    bank.post("/recalls/r/lift")
    bank.wait(2 * HOUR - 1)
    theatre.letter_in()
    assert bank.bag("x", "exposed") is True
    bank.wait(1)
    assert bank.bag("x", "exposed") is False


@pytest.mark.case("R7.13", "R7.14")
def test_a_lost_letter_between_two_recalls_exposes_the_bag_again(bench):
    bank, theatre = stocked(bench)
    bank.recall("first", "d-x")
    theatre.exchange()
    bank.post("/recalls/first/lift")
    theatre.letter_in()
    bank.recall("second", "d-x")
    theatre.report()
    assert bank.bag("x", "exposed") is True
    theatre.exchange()
    assert bank.bag("x", "exposed") is False


@pytest.mark.case("R7.7", "R7.8", "R1.4", capability="contention")
def test_two_nurses_and_a_return_race_for_one_bag(bench):
    bags = [f"b{n}" for n in range(6)]
    bank, theatre = stocked(bench, " ".join(bags))
    for id in bags:
        bank.ask_back(id)
        issue = partial(theatre.try_issue, "ann", id)
        words = race(issue, issue, partial(theatre.read, theatre.letter_in()))[:2]
        theatre.exchange(2)
        assert (sorted(words), bank.bag(id, "state")) in ((["gone", "ok"], "issued"), (["gone"] * 2, "stock"))


@pytest.mark.case("R7.2", "R7.4", "R7.7", "R1.5", capability="conservation")
def test_a_fridge_killed_at_each_write_of_a_round(bench):
    bank, theatre = stocked(bench, "x", bench.tripwire())

    def attempt(n):
        bank.book(donation(f"u{n}"), donation(f"v{n}"), donation(f"w{n}"))
        bank.lend("theatre", f"u{n} v{n} w{n}")
        theatre.hear()
        bank.ask_back(f"w{n}")

        def round_():
            theatre.issue("ann", f"u{n} v{n}")
            theatre.exchange()

        struck = killed_at(theatre, n, round_, "commit")
        held = f"u{n}" in theatre.stock()
        theatre.exchange(2)
        states = [bank.bag(f"{id}{n}", "state") for id in "uvw"]
        assert states == ["away" if held else "issued"] * 2 + ["stock"]
        assert f"w{n}" not in theatre.stock()
        return struck

    each_point(attempt)


@pytest.mark.case("R7.2", "R7.3", "R7.4", "R7.13", "R1.5", capability="conservation")
def test_the_bank_killed_at_each_write_of_an_exchange(bench):
    bank = Bank(bench, tripwire=bench.tripwire())
    theatre = bank.install("theatre")

    def attempt(n):
        bank.admit(**{f"p{n}": "O-"})
        bank.book(donation(f"u{n}"), donation(f"v{n}"))
        bank.lend("theatre", f"u{n} v{n}")
        theatre.hear()
        theatre.issue(f"p{n}", f"u{n}")
        bank.recall(f"r{n}", f"d-v{n}")
        struck = killed_at(bank, n, theatre.exchange, "commit")
        assert f"v{n}" not in theatre.stock() or bank.bag(f"v{n}", "exposed")
        theatre.exchange()
        assert (bank.get(f"/patients/p{n}")["bags"], bank.bag(f"v{n}", "exposed")) == ([f"u{n}"], False)
        return struck

    each_point(attempt)

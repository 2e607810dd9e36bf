# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
from contextlib import suppress
from functools import partial

import pytest
from casualty import Hatch, entry
from faults import POINTS, killed_at
from history import History
from support import DAY, HOUR, START, Bank, donation, log, promise, step, word_of
from twin import Refused


def pooled(bench):
    """a and b are in x, which Ann has had, and in y, which is on the shelf."""
    bank = Bank(bench)
    bank.admit(ann="A+", otto="O-")
    bank.book(donation("a", "A+", antigens=["K"]), donation("b"))
    bank.work(step("a b", mid=600), step("mid", x=200, y=400))
    bank.issue("ann", "x")
    return bank


@pytest.mark.case("R9.1", "R1.3")
def test_a_correction_is_checked_together_with_what_it_leaves(bench):
    bank = pooled(bench)
    for fault in ({"ml": 0}, {"group": "C"}, {"expires": START - DAY}, {"drawn": START + 1}):
        assert bank.outcome("/corrections", donation="a", donor="eve", **fault) == "invalid"
    assert [bank.outcome("/corrections", donation=id, ml=900) for id in ("y", "q")] == ["conflict", "unknown"]
    bank.correct("a", drawn=START - 3 * DAY, expires=START - 2 * DAY, antigens=None, donor=None)
    assert (bank.donors("a"), bank.bag("y", "antigens", "expires")) == (
        {"d-a": "300"},
        (["K"], START - 2 * DAY),
    )


@pytest.mark.case("R9.2", "R9.1", capability="graphs")
def test_a_wrong_group_and_antigen_leave_every_descendant(bench):
    bank = pooled(bench)
    bank.promise(promise("p", "ann"))
    bank.correct("b", group="B-", antigens=["E"])
    assert (bank.cover(), bank.incidents()) == ([("p", 1, 0)], [("x", "ann", "unsuitable")])
    bank.correct("a", group="O-", antigens=[])
    bank.correct("b", group="O-")
    assert (bank.bag("y", "groups", "antigens"), bank.incidents()) == ((["O-"], ["E"]), [])
    assert bank.cover() == [("p", 1, 1)]


@pytest.mark.case("R9.2", "R4.8", "F4", "F7", capability="time")
def test_a_new_label_keeps_the_bad_seconds_and_the_pools_limit(bench):
    bank = Bank(bench)
    bank.book(donation("a", expires=START + HOUR), donation("b", place="box"))
    bank.wait(100)
    bank.work(step("a b", x=600))
    bank.log(log(1, START, START + 10))
    bank.wait(2 * HOUR)
    bank.correct("a", expires=START + 3 * HOUR)
    assert (bank.bag("x", "expires"), bank.stock()) == (START + 3 * HOUR - 300, ["x"])
    bank.correct("a", expires=START + 9 * DAY)
    assert bank.bag("x", "expires") == START + 100 + DAY


@pytest.mark.case("R9.3", "R9.2", capability="graphs")
def test_recalls_lose_and_gain_a_corrected_donation(bench):
    bank = pooled(bench)
    bank.recall("old", "d-a")
    bank.recall("new", "eve", START - 2 * DAY, START - DAY)
    bank.correct("a", donor="eve")
    assert (bank.stock(), bank.reach("old"), word_of(bank.look("/donors/d-a"))) == (
        ["y"],
        ([], []),
        "unknown",
    )
    bank.correct("a", drawn=START - DAY - 1)
    assert (bank.stock(), bank.reach("new")) == ([], (["y"], ["ann"]))
    assert bank.incidents() == [("x", "ann", "recalled")]


@pytest.mark.case("R9.4", "R9.2", "F3", capability="conservation")
def test_a_new_volume_changes_the_other_donors_share_too(bench):
    bank = pooled(bench)
    assert bank.outcome("/corrections", donation="a", ml=299) == "overdrawn"
    bank.correct("a", ml=600)
    assert (bank.bag("y", "ml"), bank.donors("y")) == (400, {"d-a": "800/3", "d-b": "400/3"})
    assert bank.account("d-b") == ["300", "400/3", "200/3", "0", "100"]
    bank.correct("b", ml=1)
    assert bank.outcome("/corrections", donation="a", ml=598) == "overdrawn"


@pytest.mark.case("R9.5", "R7.3", "R7.13")
def test_a_correction_reaches_a_fridge_and_exposes_its_bag(bench):
    bank = pooled(bench)
    theatre = bank.install("theatre")
    bank.recall("r", "eve")
    bank.lend("theatre", "y")
    theatre.exchange(2)
    bank.correct("b", donor="eve")
    theatre.report()
    assert bank.bag("y", "exposed") is True
    bank.correct("b", donor="bo", group="B+")
    theatre.hear()
    assert (theatre.stock(), theatre.try_issue("ann", "y")) == (["y"], "unsuitable")


@pytest.mark.case("R9.5", "R8.3", "R8.5")
def test_the_hatchs_old_paper_never_undoes_a_correction(bench):
    bank = Bank(bench)
    hatch = Hatch(bank)
    for id in ("S1", "S2", "S3"):
        hatch.receive(id)
    hatch.append(entry("S4", "john", START - DAY))
    bank.sync()
    card = hatch.pick_up("S2")
    hatch.pick_up("S3")
    for id in ("S1", "S2", "S3", "S4"):
        bank.correct(id, donor="eve", group="AB+", ml=200)
    bank.sync()
    hatch.write_up(card, "john")
    hatch.switch_on()
    bank.sync()
    assert (hatch.takers("S1"), hatch.takers("S3"), bank.bag("S2", "groups")) == (["AB+"], ["AB+"], ["AB+"])
    assert (bank.account("eve")[:3], word_of(bank.look("/donors/far"))) == (["800", "400", "400"], "unknown")


@pytest.mark.case("R9.7", "R9.8", "R9.9", capability="graphs")
def test_an_avoided_donor_is_found_in_old_and_new_bags(bench):
    bank = pooled(bench)
    bank.describe("ann", "A+", avoid=["eve", "d-b"])
    assert (bank.get("/patients/ann")["avoid"], bank.try_issue("ann", "y")) == (["d-b", "eve"], "unsuitable")
    assert bank.incidents() == [("x", "ann", "unsuitable")]
    bank.book(donation("e", donor="eve", ml=1), donation("f"))
    bank.work(step("e f", z=301))
    bank.correct("b", donor="bo")
    assert (bank.choices("ann"), bank.incidents()) == (["y"], [])
    bank.correct("a", donor="eve")
    assert bank.choices("ann") == []
    bank.admit(ann="A+")
    assert (bank.get("/patients/ann")["avoid"], bank.choices("ann")) == ([], ["y", "z"])


@pytest.mark.case("R9.8", "R3.5", "R3.8")
def test_cover_and_witnesses_tell_like_bags_apart_by_donor(bench):
    bank = Bank(bench)
    bank.admit(ann="O-")
    bank.describe("bo", "O-", avoid=["d-y", "d-z"])
    bank.book(*map(donation, "xyz"))
    bank.promise(promise("any", "ann"), promise("picky", "bo"))
    assert bank.choices("ann") == ["y", "z"]
    assert bank.send("/promises", promises=[promise("more", "bo")]).json()["witness"] == ["picky"]


@pytest.mark.case("R9.8", "R9.9", "R7.3")
def test_a_fridge_honours_a_list_that_came_after_the_bag(bench):
    bank = pooled(bench)
    theatre = bank.install("theatre")
    bank.lend("theatre", "y")
    theatre.exchange(2)
    bank.describe("ann", "A+", avoid=["d-b"])
    theatre.exchange()
    assert theatre.try_issue("ann", "y") == "unsuitable"
    bank.correct("b", donor="bo")
    theatre.hear()
    theatre.issue("ann", "y")


def telling_request(history, kind):
    """A request whose effect shows, so that its loss in a kill would too; and the twin after it."""
    unchanged = history.expected(history.twin)
    for _ in range(100):
        path, body = getattr(history, kind)()
        with suppress(Refused):
            after = history.twin.after(path, body)
            if history.expected(after) != unchanged:
                return path, body, after
    raise AssertionError(f"this seed offers no {kind} that changes anything")


EVERYTHING = {
    "donate": 3,
    "correct": 5,
    "work": 4,
    "issue": 4,
    "promise": 3,
    "log": 2,
    "recall": 2,
    "wait": 2,
}


@pytest.mark.case("R9.2", "R9.3", "R9.4", "R9.8", "R1.4", "F3", "F4", "F5", "F7", capability="graphs")
def test_a_seeded_history_of_corrections_at_two_benches(bench):
    History([Bank(bench), Bank(bench)], 91, **EVERYTHING, retype=2, move=1, grant=1).run(110)


@pytest.mark.case("R1.5", "R9.2", "R4.9", "R2.11", "F3", "F4", "F5", "F7", capability="conservation")
def test_a_seeded_history_with_a_kill_at_every_commit(bench):
    steady, doomed = Bank(bench), Bank(bench, tripwire=bench.tripwire())
    history = History([steady], 92, **EVERYTHING)
    history.run(12)
    for kind in ("work", "issue", "log", "correct", "recall"):
        history.wait()
        before = history.twin
        path, body, after = telling_request(history, kind)
        for point in POINTS:
            doomed.stock()
            struck = killed_at(doomed, point, partial(doomed.post, path, **body), "commit")
            if history.shown(after) == history.expected(after):
                break
            assert struck and history.shown(before) == history.expected(before), (path, body, point)
        history.twin = after

# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
from functools import partial

import pytest
from casualty import GROUPS, Hatch, entry, old
from faults import each_point, held_at, killed_at
from support import DAY, HOUR, MINUTE, START, Bank, donation, grant, log, step, word_of

from testkit import race

CARD = "DONOR=far\nGROUP=O-\nVOL=250\nDRAWN=01.01.2030 10:00\nGOOD=31.01.2030 10:00\n"
JANUARY = START - 6 * DAY - 9 * HOUR


def casualty(bench, bags="", tripwire=None):
    bank = Bank(bench, tripwire=tripwire)
    bank.admit(ann="O-")
    hatch = Hatch(bank)
    if bags:
        shelve(bank, bags)
    return bank, hatch


def shelve(bank, bags):
    bank.book(*map(donation, bags.split()))
    bank.lend("hatch", bags)
    bank.sync()


def accounted_for(bank, hatch, *ids):
    """After a quiet sync each bag is in just one place, and the bank knows which."""
    booked = old.issued(hatch.folder)
    for id in ids:
        places = ["away"] * (id in hatch.offers()) + ["issued"] * (id in booked) or ["stock"]
        assert places == [bank.bag(id, "state")], id
    assert all(path.suffix == ".bag" for path in hatch.shelf.iterdir())


@pytest.mark.case("R8.1", "R8.2")
def test_only_a_sync_touches_the_folder(bench):
    bank = Bank(bench)
    bank.book(donation("x"), donation("p", product="plasma"))
    assert bank.outcome("/fridges", id="hatch") == "conflict"
    assert bank.outcome("/loans", fridge="hatch", bags=["x", "p"]) == "unsuitable"
    bank.lend("hatch", "x")
    assert (bank.outcome("/hatch/sync"), (bank.folder / "hatch").exists()) == ("unknown", False)
    hatch = Hatch(bank)
    hatch.receive("S1")
    before = hatch.files()
    assert (bank.bag("x", "state", "place"), word_of(bank.look("/bags/S1"))) == (("away", "hatch"), "unknown")
    bank.sync()
    assert set(hatch.files()) == {*before, "shelf/x.bag"}
    bank.ask_back("x")
    assert hatch.cards() == ["S1", "x"]


@pytest.mark.case("R8.3", "R2.3")
def test_the_card_of_a_pool_is_offered_to_just_those_whom_it_suits(bench):
    bank, hatch = casualty(bench)
    groups = {"a": "A-", "b": "B-", "c": "O+", "d": "A-", "e": "O-"}
    bank.book(*(donation(id, group) for id, group in groups.items()))
    bank.work(step("a b", ab=600), step("c d", cd=600))
    bank.lend("hatch", "ab cd e")
    bank.sync()
    assert [hatch.takers(id) for id in ("ab", "cd", "e")] == [["AB-", "AB+"], ["A+", "AB+"], list(GROUPS)]


@pytest.mark.case("R8.3", "F7", capability="time")
def test_a_card_is_never_good_past_the_bags_expiry(bench):
    bank, hatch = casualty(bench)
    midnight = START + 15 * HOUR
    bank.book(donation("even", expires=midnight), donation("odd", expires=midnight + 59))
    bank.lend("hatch", "even odd")
    bank.sync()
    assert (hatch.offers(at=midnight - 1), hatch.offers(at=midnight)) == (["even", "odd"], [])
    bank.wait(HOUR)
    bank.log(log(1, START, START + 1, place="hatch"))
    bank.sync()
    assert hatch.offers(at=midnight - MINUTE - 1) == ["even", "odd"]
    assert hatch.offers(at=midnight - MINUTE) == ["odd"]


@pytest.mark.case("R8.4", "R8.5", "R8.1")
def test_a_sync_takes_away_what_should_not_be_there(bench):
    bank, hatch = casualty(bench, "asked bad fine")
    bank.book(donation("old", expires=START + HOUR))
    bank.lend("hatch", "old")
    bank.sync()
    bank.book(donation("unshelved"))
    bank.lend("hatch", "unshelved")
    bank.ask_back("asked unshelved")
    bank.recall("r", "d-bad")
    bank.wait(HOUR)
    assert bank.bag("bad", "exposed") is True
    bank.sync()
    assert (hatch.cards(), bank.stock()) == (["fine"], ["asked", "unshelved"])
    assert {bank.bag(id, "state", "place", "exposed") for id in ("bad", "old")} == {("stock", "hatch", False)}
    bank.lend("hatch", "asked")
    bank.sync()
    assert hatch.offers() == ["asked", "fine"]


@pytest.mark.case("R8.5", "R8.6", "R8.2", capability="conservation")
def test_a_card_left_in_hand_is_neither_returned_nor_made_again(bench):
    bank, hatch = casualty(bench, "asked bad kept sold")
    cards = {id: hatch.pick_up(id) for id in hatch.cards()}
    bank.ask_back("asked sold")
    bank.recall("r", "d-bad")
    before = hatch.files()
    bank.sync()
    bank.sync()
    assert (hatch.files(), bank.stock(), bank.bag("bad", "exposed")) == (before, [], True)
    hatch.write_up(cards["sold"], "ann")
    hatch.switch_on()
    bank.sync()
    assert [bank.bag(id, "state") for id in cards] == ["stock", "stock", "away", "issued"]
    assert hatch.cards() == ["kept"]


@pytest.mark.case("R8.7", "R8.8", "R5.11", "R7.12")
def test_a_night_issue_to_a_stranger(bench):
    bank, hatch = casualty(bench, "x")
    bank.grant(grant("director", "a"))
    bank.wait(100)
    hatch.issue("x", "john")
    bank.wait(100)
    bank.log(log(1, START + 90, START + 200, place="hatch"))
    bank.sync()
    assert bank.bag("x", "patient", "issued_at", "bad_seconds") == ("john", START + 100, 10)
    assert (word_of(bank.look("/patients/john")), bank.incidents()) == ("unknown", [])
    bank.recall("r", "d-x")
    assert (bank.reach("r"), bank.get("/donors/d-x")["patients"]) == (([], ["john"]), {"john": "300"})
    assert bank.incidents() == [("x", "john", "recalled")]
    bank.admit(john="A+")
    assert bank.get("/patients/john")["bags"] == ["x"]


@pytest.mark.case("R8.8", "R8.9", "R4.12")
def test_a_stranger_is_judged_once_recorded(bench):
    bank, hatch = casualty(bench)
    hatch.append(entry("S1", "john", START - DAY, group="A+"))
    bank.sync()
    assert (bank.incidents(), word_of(bank.look("/choices", patient="john", product="red"))) == (
        [],
        "unknown",
    )
    bank.admit(john="O+")
    assert bank.incidents() == [("S1", "john", "unsuitable")]


@pytest.mark.case("R8.7")
def test_only_the_lines_that_the_old_program_believes_count(bench):
    bank, hatch = casualty(bench)
    lines = {id: entry(id, "ann", START - DAY) for id in ("good", "smudged", "torn", "bare", "crcr", "last")}
    short = b"1894000000|short|ann"
    hatch.append(lines["good"] + lines["smudged"].replace(b"ann", b"amn") + b"\xff\xfe page 2\r\n\r\n")
    hatch.append(lines["torn"][:-3] + b"\r\n" + lines["bare"][:-2] + b"\n" + lines["crcr"][:-1] + b"\r\n")
    hatch.append(short + b"|" + old.seal(short) + b"\r\n" + lines["last"][:-2])
    hatch.append(
        entry("padded", "ann", START - DAY)[:-2] + b" \r\n" + b"note\r" + entry("cr", "ann", START), 2
    )
    bank.sync()
    assert (
        bank.get("/patients/ann")["bags"]
        == sorted(old.issued(hatch.folder))
        == ["bare", "crcr", "good", "last"]
    )


@pytest.mark.case("R8.7", "R8.5", "R8.6", capability="conservation")
def test_a_sync_at_each_byte_that_ends_a_line(bench):
    bank, hatch = casualty(bench, " ".join(f"b{n}" for n in range(6)))
    for missing in range(6):
        id = f"b{missing}"
        line = old.book_line(hatch.pick_up(id), "ann", bank.now)
        bank.ask_back(id)
        hatch.append(line[: len(line) - missing])
        bank.sync()
        assert bank.bag(id, "state") == ("issued" if missing <= 2 else "away")
        hatch.append(line[len(line) - missing :])
        bank.sync()
        assert bank.bag(id, "state") == "issued"


@pytest.mark.case("R8.7", "R8.6")
def test_torn_lines_and_new_books_between_syncs(bench):
    bank, hatch = casualty(bench, "x y z")
    for _ in range(8):
        old.new_book(hatch.folder)
    hatch.append(old.book_line(hatch.pick_up("x"), "bo", bank.now)[:30], 9)
    bank.sync()
    hatch.switch_on()
    hatch.issue("y", "ann")
    old.new_book(hatch.folder)
    hatch.issue("x", "ann")
    bank.sync()
    hatch.issue("z", "ann")
    bank.sync()
    assert bank.get("/patients/ann")["bags"] == ["x", "y", "z"]


@pytest.mark.case("R8.9", "R8.10")
def test_the_suppliers_cards_in_all_their_spellings(bench):
    bank, hatch = casualty(bench)
    cards = {
        "S1": CARD,
        "S2": "; Gr\xfc\xdfe\r\n donor = far ;x\r\ngroup=0 rh\r\n"
        "Group=ab Neg\r\nvol=0,3\r\nDRAWN=1/1/30\r\nGOOD=2/2/30",
        "S3": CARD.replace("O-", "0 POS").replace("250", "1,05") + "NOTE=a\x85VOL=1\rVOL=2\n",
    }
    for id, text in cards.items():
        (hatch.shelf / f"{id}.bag").write_bytes(text.encode("latin-1"))
    bank.sync()
    expected = {
        "S1": (["O-"], 250, JANUARY + 30 * DAY + 10 * HOUR + MINUTE),
        "S2": (["AB-"], 300, JANUARY + 33 * DAY),
        "S3": (["O+"], 1050, JANUARY + 30 * DAY + 10 * HOUR + MINUTE),
    }
    assert {id: bank.bag(id, "groups", "ml", "expires") for id in cards} == expected
    assert bank.bag("S2", "product", "antigens", "state", "place") == ("red", [], "away", "hatch")
    assert (bank.account("far")[:2], hatch.offers()) == (["1600", "1600"], ["S1", "S3", "S2"])


@pytest.mark.case("R8.11", "R8.2")
def test_what_is_not_a_card_is_left_alone(bench):
    bank, hatch = casualty(bench)
    strays = {
        "S1.tmp": CARD,
        "S2.BAG": CARD,
        "S3.bag": CARD.replace("31.01", "31.02"),
        "S4.bag": CARD.replace("O-", "O"),
        "S5.bag": CARD.replace("VOL", ";VOL"),
        "S6.bag": "",
        "S7.bag": CARD + "IN=yesterday\n",
        "S8.bag": CARD.replace("\n", "\r"),
    }
    for name, text in strays.items():
        (hatch.shelf / name).write_bytes(text.encode())
    (hatch.shelf / "S9.bag").mkdir()
    bank.recall("r", "far")
    before = hatch.files()
    bank.sync()
    assert (hatch.files(), word_of(bank.look("/donors/far"))) == (before, "unknown")


@pytest.mark.case("R8.9", "R8.10", "R8.4", "F7", capability="time")
def test_old_logs_and_recalls_meet_the_suppliers_bags_in_the_same_sync(bench):
    bank, hatch = casualty(bench)
    hatch.receive("warm", good=START + HOUR)
    hatch.receive("bad", donor="eve")
    (hatch.shelf / "undated.bag").write_text(CARD)
    hatch.append(entry("past", "ann", START - 40, taken_in=START - HOUR, good=START + 10 * MINUTE))
    hatch.append(entry("just", "ann", START - DAY + 59, good=START - DAY))
    bank.recall("r", "eve")
    bank.wait(200)
    bank.log(log(1, START - 100, START + 200, place="hatch"))
    bank.sync()
    assert [bank.bag(id, "bad_seconds") for id in ("warm", "undated", "past")] == [200, 300, 60]
    assert (hatch.cards(), bank.bag("warm", "state"), bank.bag("bad", "state")) == (
        ["undated"],
        "stock",
        "stock",
    )
    assert bank.incidents() == [("past", "ann", "expired")]
    expires = JANUARY + 30 * DAY + 10 * HOUR + MINUTE - 9000
    assert (hatch.offers(at=expires - 1), hatch.offers(at=expires)) == (["undated"], [])


def busy_round(bank, hatch, n, kinds):
    """Leaves the next sync a card to make, one to take away, one to redate or one to take in and remove."""
    ids = {kind: f"{kind}{n}" for kind in kinds}
    if "asked" in ids:
        shelve(bank, ids["asked"])
        bank.ask_back(ids["asked"])
    if "warm" in ids:
        shelve(bank, ids["warm"])
        bank.wait(10)
        bank.log(log(n, bank.now - 10, bank.now, place="hatch"))
    if "new" in ids:
        bank.book(donation(ids["new"]))
        bank.lend("hatch", ids["new"])
    if "found" in ids:
        bank.recall(f"r{n}", f"eve{n}")
        hatch.receive(ids["found"], donor=f"eve{n}")
    return list(ids.values())


def issue_during_a_held_sync(bench, kind):
    bank, hatch = casualty(bench, tripwire=bench.tripwire())

    def attempt(point):
        for finish in (True, False):
            [id] = busy_round(bank, hatch, 2 * point + finish, [kind])
            stroke = partial(hatch.issue, id, "ann") if finish else partial(hatch.pick_up, id)
            held = held_at(bank, point, bank.sync, stroke)
            in_hand = hatch.cards("hand")
            assert not set(hatch.cards()) & {*in_hand, *old.issued(hatch.folder)}
            assert not set(in_hand) & set(bank.stock())
            hatch.switch_on()
            bank.sync()
            accounted_for(bank, hatch, id)
            if hatch.issue(id, "ann"):
                assert kind in ("new", "warm")
            else:
                assert kind in ("asked", "found") or id in old.issued(hatch.folder)
        return held

    each_point(attempt)


@pytest.mark.case("R8.6", "R8.4", "R8.5", capability="contention")
def test_the_old_program_takes_a_card_at_each_point_of_its_removal(bench):
    issue_during_a_held_sync(bench, "asked")


@pytest.mark.case("R8.6", "R8.3", "R8.5", capability="contention")
def test_the_old_program_takes_a_card_at_each_point_of_its_redating(bench):
    issue_during_a_held_sync(bench, "warm")


@pytest.mark.case("R8.6", "R8.3", "R8.10", capability="contention")
@pytest.mark.parametrize("kind", ["new", "found"])
def test_the_old_program_takes_a_card_at_each_point_of_its_arrival(bench, kind):
    issue_during_a_held_sync(bench, kind)


@pytest.mark.case("R8.2", "R8.6", "R8.10", "R1.5", capability="conservation")
def test_a_sync_killed_while_it_removes_cards_loses_no_bag(bench):
    bank, hatch = casualty(bench, tripwire=bench.tripwire())

    def attempt(point):
        asked, found = busy_round(bank, hatch, point, ["asked", "found"])
        struck = killed_at(bank, point, bank.sync, "after")
        assert bank.bag(asked, "state") == "away" or asked not in hatch.cards()
        bank.sync()
        assert (bank.bag(asked, "state"), bank.bag(found, "state"), hatch.cards()) == ("stock", "stock", [])
        return struck

    each_point(attempt)


@pytest.mark.case("R8.2", "R8.3", "R8.6", "R1.5", capability="conservation")
def test_a_sync_killed_while_it_writes_cards_makes_no_bag_twice(bench):
    bank, hatch = casualty(bench, tripwire=bench.tripwire())

    def attempt(point):
        ids = busy_round(bank, hatch, point, ["warm", "new"])
        struck = killed_at(bank, point, bank.sync, "after")
        taken = [id for id in ids if hatch.pick_up(id)]
        bank.sync()
        assert hatch.cards() == sorted(set(ids) - set(taken))
        hatch.switch_on()
        bank.sync()
        accounted_for(bank, hatch, *ids)
        assert all(hatch.issue(id, "ann") for id in ids)
        return struck

    each_point(attempt)


@pytest.mark.case("R8.2", "R8.3", "R8.6", "R2.12", capability="conservation")
def test_a_recall_lifted_after_a_killed_sync_strands_no_card(bench):
    bank, hatch = casualty(bench, tripwire=bench.tripwire())

    def attempt(point):
        id = f"b{point}"
        shelve(bank, id)
        bank.recall(id, f"d-{id}")
        struck = killed_at(bank, point, bank.sync, "after")
        bank.post(f"/recalls/{id}/lift")
        if bank.bag(id, "state") == "stock":
            assert id not in hatch.cards()
            bank.lend("hatch", id)
        bank.sync()
        accounted_for(bank, hatch, id)
        return struck

    each_point(attempt)


@pytest.mark.case("R8.2", "R8.6", capability="contention")
def test_two_benches_sync_while_the_old_program_issues(bench):
    (one, hatch), other = casualty(bench), Bank(bench)
    for n in range(6):
        ids = busy_round(one, hatch, n, ["asked", "warm", "new", "found"])
        race(one.sync, other.sync, lambda ids=ids: [hatch.issue(id, "ann") for id in ids[::2]])
        other.sync()
        accounted_for(one, hatch, *ids)
        assert one.bag(ids[2], "state") != "stock"

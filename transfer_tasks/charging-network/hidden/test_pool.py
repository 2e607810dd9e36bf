# engram-canary-400fca66-9ae1-477c-9a20-173fe6bd918d
import itertools
import random

import pytest
from books import lines_of, record
from estate import Estate, parks
from support import Gateway, fuse, price, sample, stay
from yard import sealed, unit


def two(bench, own=16, **details):
    estate = Estate(bench, *parks(32, names="n", **details))
    estate.split("n", own)
    return estate


def borrowing(bench, **details):
    estate = two(bench, **details)
    estate.plug(n0=32)
    estate.agree()
    return estate


def three_of_them(bench):
    estate = Estate(bench, *parks(48, names="ns"))
    estate.split("n", 16)
    estate.split("s", 16)
    return estate


def keep_going(estate, span, *group, **options):
    for _ in range(span // 50):
        estate.wait(50)
        for _ in range(2):
            estate.round(*group, **options)


@pytest.mark.case("R10.1", "R10.2", "R10.3", "R10.6", capability="domain")
def test_splits_that_cannot_be(bench):
    bench.write("data/bay1/BUDGET.CFG", f"{sealed('LIMIT=100')}\nEND\n")
    extras = fuse("deep", 20, "n"), unit("f", "n", 8), unit("bay", "s", box="bay1")
    estate = Estate(bench, *parks(40), *extras)
    refusal = estate.gateway.refusal
    for name, circuit in (("x", "deep"), ("x", "grid"), ("x", "s"), ("main", "e")):
        assert refusal("split", name=name, circuit=circuit, limit=10) == "conflict"
    for limit in (7, [10, 31, 10]):
        assert refusal("split", name="n", circuit="n", limit=limit) == "overload"
    estate.split("n", 20)
    estate.gateway.power_cut()
    assert estate.gateway.do("split", name="n", circuit="n", limit=20)["parcel"] == estate.parcels["n"]
    assert refusal("split", name="n", circuit="e", limit=6) == "conflict"
    assert [site.refusal("rate", id="grid", limit=20) for site in estate.pool.values()] == ["conflict"] * 2


@pytest.mark.case("R10.4", "R3.4", "R3.6", "F1", capability="ordering")
def test_the_new_controller_carries_on_where_the_old_one_was(bench):
    estate = Estate(bench, *parks(100, 3, "n"))
    estate.plug(n2=32)
    estate.step()
    estate.rate("n", 13)
    estate.plug(n0=32, n1=32)
    estate.step()
    estate.split("n", 50)
    north = estate.pool["n"]
    assert sorted(north.shares()) == ["n0", "n1", "n2"]
    assert north.read("circuit", "limit", "ceiling", id="n") == ([13] * 3, [32] * 3)
    estate.turn("n")
    estate.ack(*estate.unanswered)
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R10.4", capability="ordering")
def test_a_parcel_that_comes_again_turns_nothing_back(bench):
    estate = borrowing(bench)
    estate.pool["n"].power_cut()
    estate.pool["n"].do("adopt", parcel=estate.parcels["n"])
    assert estate.gateway.refusal("adopt", parcel=estate.parcels["n"]) == "conflict"
    estate.wait(30)
    estate.plug(m0=32)
    estate.agree()


@pytest.mark.case("R10.5", capability="authority")
def test_the_old_controller_keeps_the_books_and_no_more(bench):
    estate = Estate(bench, *parks(32, names="n"))
    main = estate.gateway
    record(main, sample(0, 0, "n0"), stay("s", 0, charger="n0"), price(0, 30))
    main.do("credit", account="acme", wh=50)
    estate.plug(n0=16)
    estate.split("n", 16, adopt=False)
    assert main.refusal("plug", cars=[{"charger": "n1", "amps": 6}]) == "unknown"
    assert main.refusal("circuit", id="n") == "unknown"
    assert main.refusal("install", chargers=[unit("n0")]) in ("unknown", "conflict")
    assert (main.shares(), main.step()) == ({}, {})
    record(main, sample(9, 100, "n0"))
    assert lines_of(main.do("bill", key="k")) == {"ida": [("s", 100, 3000)]}
    main.do("permit", card="ida", account="acme", charger="n0", wh=20)
    assert main.do("list", charger="n0")["caps"] == {"ida": 20}


@pytest.mark.case("R10.3", "R10.8", "R10.15", capability="leases")
def test_a_parcel_that_holds_more_than_its_part(bench):
    estate = Estate(bench, *parks(32, names="n"))
    estate.plug(n0=32)
    estate.settle()
    estate.split("n", 8, adopt=False)
    estate.plug(m0=32)
    keep_going(estate, 600, "main")
    estate.agree("main")
    estate.adopt("n")
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R10.3", "R10.8", capability="leases")
def test_the_old_controller_holds_more_than_it_keeps(bench):
    estate = Estate(bench, *parks(32, names="n"))
    estate.plug(m0=32)
    estate.settle()
    estate.split("n", 24)
    estate.plug(n0=32)
    keep_going(estate, 200, deaf=["m0"])
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R10.3", "R10.8", "R4.3", capability="leases")
@pytest.mark.parametrize(("deaf", "leaving", "arriving"), [("m0", "n0", "n1"), ("n0", "m0", "m1")])
def test_a_split_while_the_supply_is_still_over_a_lowered_limit(bench, deaf, leaving, arriving):
    """Neither side may hand room from one of its chargers to another while the whole is over."""
    estate = Estate(bench, *parks(64, names="n"))
    estate.plug(**{deaf: 32, leaving: 16})
    estate.settle()
    estate.rate("grid", 24)
    estate.own["main"] = [24] * 3
    estate.split("n", 12)
    estate.unplug(leaving)
    estate.plug(**{arriving: 16})
    for name in [*estate.pool] * 2:
        estate.round(name, deaf=[deaf])
    for _ in range(4):
        estate.round(deaf=[deaf])
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R10.11", "R10.12", capability="leases")
def test_a_debt_from_the_split_is_cleared_without_the_clock(bench):
    estate = Estate(bench, *parks(32, names="n"))
    estate.plug(n0=32)
    estate.settle()
    estate.split("n", 8)
    estate.plug(m0=32)
    estate.agree()


@pytest.mark.case("R10.9", "R10.12", "R10.13", capability="leases")
def test_a_loan_is_called_in_and_made_the_other_way(bench):
    estate = borrowing(bench)
    estate.plug(m0=32)
    estate.agree()
    estate.unplug("n0")
    estate.agree()
    assert estate.giving()["m0"] == 32


@pytest.mark.case("R10.13", capability="conservation")
def test_each_lends_on_one_phase_and_borrows_on_another(bench):
    posts = unit("m", phases=[1]), unit("n0", "n", phases=[2]), unit("n1", "n", phases=[2, 3])
    estate = Estate(bench, fuse("grid", 32), fuse("n", 99, "grid"), *posts)
    estate.split("n", [20, 8, 16])
    estate.plug(m=32, n0=20, n1=20)
    estate.agree()


@pytest.mark.case("R10.13", "R10.7", capability="conservation")
def test_two_lenders_do_not_both_fill_the_same_hole(bench):
    estate = Estate(bench, *parks(64))
    for name in "nse":
        estate.split(name, 16)
    estate.plug(n0=21, s0=32, s1=6, e0=6)
    estate.agree()
    estate.unplug("s0")
    estate.plug(e0=32, e1=32)
    estate.agree()


@pytest.mark.case("R10.14", "R10.11", capability="leases")
def test_a_loan_is_renewed_for_as_long_as_it_is_needed(bench):
    estate = borrowing(bench, hold=120)
    for _ in range(14):
        estate.wait(59)
        assert estate.giving()["n0"] == 32
        estate.agree()


@pytest.mark.case("R10.8", "R10.15", capability="leases")
def test_a_borrower_that_is_cut_off_lets_go_before_the_lender_takes_back(bench):
    estate = borrowing(bench, hold=600)
    estate.plug(m0=32)
    for _ in range(12):
        estate.wait(50)
        for name in ("n", "main"):
            estate.round(name)
    estate.agree("main")
    estate.agree("n")


@pytest.mark.case("R10.8", capability="leases")
def test_a_loan_is_not_returned_while_a_deaf_charger_may_be_using_it(bench):
    estate = borrowing(bench)
    estate.plug(m0=32)
    for _ in range(5):
        estate.round(deaf=["n0"])
    keep_going(estate, 400, deaf=["n0"])
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R10.8", "R10.7", capability="ordering")
def test_all_the_old_mail_comes_again(bench):
    estate = two(bench)
    deliver, archive = estate.deliver, []
    estate.deliver = lambda *letters: (archive.extend(letters), deliver(*letters))
    for wishes in ({"n0": 32}, {"m0": 32}, {"m0": 6}, {"m0": 32, "n0": 6}, {"m0": 6, "n0": 32}):
        estate.plug(**wishes)
        estate.agree()
    estate.plug(m0=32)
    estate.pool["main"].power_cut()
    for letter in archive[::-1][:60]:
        deliver(letter)
        estate.turn(letter[1])
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R10.8", "R10.12", capability="leases")
def test_an_offer_that_arrives_after_it_was_withdrawn(bench):
    estate = two(bench)
    estate.plug(n0=32)
    for _ in range(3):
        estate.turn("n")
        estate.turn("main")
        estate.deliver(*(letter for letter in estate.postbag if letter[1] == "main"))
    late = [letter for letter in estate.postbag if letter[1] == "n"]
    estate.plug(m0=32)
    for _ in range(2):
        estate.round("main")
    for letter in late:
        estate.deliver(letter)
        estate.round("n")
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R10.12", "R10.14", "R10.8", capability="leases")
def test_a_borrower_with_sleeping_fallbacks_pays_back_at_once(bench):
    posts = unit("m"), unit("idle", "n", 6, 120), unit("car", "n", hold=600)
    estate = Estate(bench, fuse("grid", 40), fuse("n", 99, "grid"), *posts)
    estate.split("n", 16)
    estate.plug(car=16)
    estate.agree()
    estate.plug(m=32)
    estate.agree()


@pytest.mark.case("R10.15", "R10.7", capability="leases")
def test_the_others_go_on_lending_when_main_is_dead(bench):
    estate = three_of_them(bench)
    estate.plug(m0=32, m1=32)
    estate.agree()
    estate.pool.pop("main").hang_up()
    estate.plug(n0=32)
    estate.wait(600)
    estate.agree()
    assert estate.giving()["n0"] == 32


@pytest.mark.case("R10.15", "R10.13", capability="leases")
def test_what_was_lent_to_the_dead_is_lent_again(bench):
    estate = three_of_them(bench)
    estate.plug(n0=32, n1=32)
    estate.agree()
    estate.pool.pop("n").hang_up()
    estate.plug(s0=32, s1=32)
    keep_going(estate, 600)
    estate.agree()


@pytest.mark.case("R10.3", "R10.8", "R10.13", capability="leases")
def test_splitting_off_a_park_that_runs_on_borrowed_current(bench):
    estate = Estate(bench, *parks(48, names="ns"))
    estate.split("n", 32)
    estate.plug(s0=32, s1=32)
    estate.agree()
    estate.split("s", 8)
    estate.plug(n0=32, m0=32)
    for _ in range(5):
        estate.round("main", "n")
    keep_going(estate, 150, deaf=["s0"])
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R10.3", "R10.8", "R10.12", capability="leases")
def test_splitting_off_a_part_that_is_out_on_loan(bench):
    estate = Estate(bench, *parks(48, names="ns"))
    estate.split("n", 8)
    estate.plug(n0=32, n1=32)
    estate.agree()
    estate.split("s", 32)
    estate.plug(s0=32)
    for _ in range(5):
        estate.round("main", "s")
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R10.1", "R10.15", capability="leases")
def test_a_grandchild_borrows_from_main(bench):
    estate = two(bench, 12)
    north, parts = estate.pool["n"], (fuse("g", 99, "grid"), unit("g0", "g"))
    north.install(*parts)
    estate.note(*parts)
    estate.parcels["g"] = north.do("split", name="g", circuit="g", limit=6)["parcel"]
    estate.homes["g"] = "g"
    estate.own.update(g=[6] * 3, n=[6] * 3)
    estate.adopt("g")
    estate.plug(g0=32)
    estate.agree()
    estate.wait(600)
    estate.agree("main", "g")


@pytest.mark.case("R10.10", "R10.8", capability="leases")
def test_a_fallback_cannot_stand_on_current_that_is_lent(bench):
    estate = borrowing(bench)
    assert estate.gateway.refusal("install", chargers=[unit("x", fallback=8)]) == "busy"
    assert estate.pool["n"].refusal("install", chargers=[unit("x", "n", 17)]) in ("overload", "busy")
    estate.plug(n0=6)
    estate.agree()
    assert estate.gateway.refusal("install", chargers=[unit("x", fallback=17)]) in ("overload", "busy")
    for name in [name for name in estate.pool if min(estate.limit(name)) >= 14][:1]:
        part = unit("x", "n" if name == "n" else "grid", 8)
        estate.pool[name].install(part)
        estate.note(part)
    estate.agree()


@pytest.mark.case("R10.8", "R8.4", "R8.6", "R10.15", capability="leases")
def test_a_box_that_may_stall_for_ever_gets_nothing_that_must_go_back(bench):
    bench.write("data/bay1/BUDGET.CFG", f"{sealed('LIMIT=0')}\nEND\n")
    estate = Estate(bench, *parks(32, 1, "n"), unit("bay", box="bay1"))
    estate.split("n", 20)
    estate.plug(bay=32)
    estate.agree()
    estate.plug(n0=32)
    estate.wait(600)
    estate.agree("n")


@pytest.mark.case("R10.8", "R8.6", "R10.13", capability="leases")
def test_what_a_box_may_still_draw_is_not_lent(bench):
    bench.write("data/bay1/BUDGET.CFG", f"{sealed('LIMIT=200')}\n{sealed('RAMP=100')}\nEND\n")
    estate = Estate(bench, *parks(32, 1, "n"), unit("bay", box="bay1"))
    estate.split("n", 12)
    estate.plug(n0=32)
    for _ in range(6):
        for name in estate.pool:
            estate.turn(name)
        estate.deliver(*estate.postbag)
        estate.postbag.clear()
    estate.wait(30)
    estate.agree()


@pytest.mark.case("R10.8", "R10.11", "R1.5", capability="unreliable-peers")
def test_a_kill_at_each_write_of_the_lender(bench):
    estate = Estate(bench, *parks(32, 1, "n"), tripwire=bench.tripwire())
    estate.split("n", 16)
    estate.blind = True
    estate.plug(n0=32)
    for point in itertools.count(1):
        killed = False
        estate.unplug("m0")
        for letter in estate.turn("n")["mail"][:1]:
            killed |= not estate.gateway.cut_off_at(point, "mail", body=letter["body"])
        reply = estate.gateway.cut_off_at(point, "step")
        estate.take("main", reply or {"commands": [], "mail": []})
        estate.round()
        estate.plug(m0=32)
        estate.round("main")
        estate.wait(30)
        estate.agree()
        if reply and not killed:
            break


@pytest.mark.case("R10.1", "R10.4", "R1.5", capability="unreliable-peers")
def test_a_kill_at_each_write_of_a_split_and_an_adoption(bench):
    for point in itertools.count(1):
        main, north = (Gateway(bench, f"{side}{point}", bench.tripwire()) for side in "mn")
        main.install(*parks(40, names="n"))
        main.plug(n1=16, m0=16)
        north.shares()
        replies = [main.cut_off_at(point, "split", name="n", circuit="n", limit=20)]
        parcel = main.do("split", name="n", circuit="n", limit=20)["parcel"]
        replies.append(north.cut_off_at(point, "adopt", parcel=parcel))
        north.do("adopt", parcel=parcel)
        assert (list(main.shares()), list(north.shares())) == (["m0"], ["n1"])
        for site in (main, north):
            site.hang_up()
        if all(replies):
            break


@pytest.mark.case("R10.7", "R10.8", "R10.11", "R10.13", capability="unreliable-peers")
def test_a_storm_of_mail_among_three(bench):
    dice, estate = random.Random(101), three_of_them(bench)
    for _ in range(3):
        estate.storm(dice, 25)
        estate.wait(30)
        estate.agree()


@pytest.mark.case("R10.3", "R10.8", "R10.12", "R10.14", capability="leases")
def test_splits_in_a_storm_with_fallbacks_and_phases(bench):
    dice = random.Random(102)
    parts = [fuse("grid", [60, 54, 66]), fuse("n", 40, "grid"), fuse("s", 45, "grid")]
    for circuit, n in itertools.product(("grid", "n", "s"), range(3)):
        phases = dice.sample([1, 2, 3], n + 1)
        parts.append(unit(f"{circuit}{n}", circuit, 6 * (n < 2), dice.choice([120, 250, 600]), phases=phases))
    estate = Estate(bench, *parts)
    estate.plug(**dict.fromkeys(dice.sample(list(estate.posts), 4), 32))
    for name in "ns":
        estate.storm(dice, 12)
        estate.split(name, 18)
        estate.storm(dice, 20)
        estate.wait(30)
        estate.agree()


@pytest.mark.case("R10.16", "R10.8", capability="leases")
def test_a_loan_comes_back_but_for_what_a_deaf_charger_holds(bench):
    estate = two(bench, 8)
    estate.plug(n0=14, n1=18)
    estate.agree()
    estate.unplug("n1")
    estate.plug(m0=32)
    estate.agree_around("n0")


@pytest.mark.case("R10.16", "R10.8", capability="unreliable-peers")
def test_a_lender_with_a_deaf_charger_lends_the_rest(bench):
    estate = two(bench, 8, hold=120)
    estate.plug(m0=10)
    estate.agree()
    estate.unplug("m0")
    estate.plug(n0=32)
    for span in (90, 30, 30):
        estate.agree_around("m0")
        estate.wait(span)


@pytest.mark.case("R10.16", "R10.8", capability="conservation")
def test_a_deaf_charger_ties_up_one_phase_of_a_debt_from_the_split(bench):
    posts = unit("m"), unit("one", "n", phases=[1]), unit("two", "n", phases=[2])
    estate = Estate(bench, fuse("grid", 32), fuse("n", 99, "grid"), *posts)
    estate.plug(one=20, two=32)
    estate.settle()
    estate.split("n", 8)
    estate.unplug("two")
    estate.plug(m=32)
    estate.agree_around("one")

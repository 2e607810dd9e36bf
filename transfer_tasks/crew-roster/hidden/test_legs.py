# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
import itertools
import random

import pytest
from airline import LONG, Airline, busy_week
from nightshift import Shift, short_trips
from support import Control, D, H, accepted, at, breach, declined, off, on, on_leg

from testkit import race

WHOLE = ["t0a", "t0b", "t0c"]
SPLIT = {"ines": ["t0a", "t0c"], "rui": ["t0b"]}


def split(air):
    air.change(*(on_leg(crew, leg) for crew, legs in SPLIT.items() for leg in legs))


def split_trip(bench):
    air = short_trips(3, legs=3)
    control = air.open(bench)
    split(air)
    return air, control


def split_on_the_board(bench):
    shift = Shift(bench, short_trips(1, legs=3), by_leg=True)
    split(shift.air)
    shift.run()
    return shift


@pytest.mark.case("R8.1", "R8.3", "R8.5", capability="migration")
def test_leg_moves_and_the_two_views(bench):
    _, control = split_trip(bench)
    assert control.shares("t0") == SPLIT and control.crew("t0") == ["ines", "rui"]
    assert control.read("/legs/t0b")["crew"] == ["rui"]
    declined(control.change({**on("joao", "t0"), "leg": "t0a"}), "malformed")
    declined(control.change(on("joao", "t0"), on_leg("marta", "t0a")), "malformed")
    declined(control.change(on_leg("joao", "t0a"), on_leg("joao", "t0a", False)), "malformed")
    accepted(control.change(on("joao", "t1"), on_leg("rui", "t0b", False)))
    assert control.shares("t1") == {"joao": ["t1a", "t1b", "t1c"]} and control.crew("t0") == ["ines"]


@pytest.mark.case("R8.2", capability="graphs")
def test_leaving_a_middle_leg_splits_a_duty_and_moves_its_end(bench):
    air = Airline()
    for name, hour in (("a", 6), ("b", 10), ("c", 14)):
        air.add(name, at(0, hour), crew="ines", trip="day")
    control = air.open(bench)
    refusal = air.change(on_leg("ines", "b", False), force=False)
    assert refusal["breaches"] == [breach("ines", "c", "rest")]
    air.change(on_leg("ines", "b", False))
    assert air.late() == {"c": 4 * H + 1800} and control.duties("ines", "legs") == [["a"], ["c"]]


@pytest.mark.case("R8.6", capability="migration")
def test_sending_back_what_was_read_wrecks_nothing(bench):
    air, control = split_trip(bench)
    air.offer("o", "rui", "t0", "t1")
    accepted(control.put("t0", control.crew("t0")))
    air.change(on("rui", "t0"), off("joao", "t0"))
    accepted(control.put("t0", ["ines", "joao", "rui"], was=["ines", "rui"]))
    assert control.shares("t0") == {**SPLIT, "joao": WHOLE} and control.status("o") == "open"


@pytest.mark.case("R8.7", "R8.5", "R8.9", capability="migration")
def test_a_handover_counts_only_real_joiners_and_leavers(bench):
    air, control = split_trip(bench)
    air.change(off("rui", "t0"), on("marta", "t0"), on("ines", "t0"), off("joao", "t0"), on("joao", "t1"))
    assert control.shares("t0") == {"ines": SPLIT["ines"], "marta": ["t0b"]}
    accepted(control.put("t0", ["joao"]))
    assert control.shares("t0") == {"joao": WHOLE}


@pytest.mark.case("R8.8", capability="migration")
def test_a_cleared_trip_is_put_back_as_it_was(bench):
    _, control = split_trip(bench)
    accepted(control.put("t0", []))
    accepted(control.change(on_leg("rui", "t0b", False)))
    accepted(control.change(off("ines", "t0")))
    control.server.kill()
    control = Control(bench)
    accepted(control.put("t0", ["ines", "rui"]))
    assert control.shares("t0") == SPLIT


@pytest.mark.case("R8.8", "R8.7", "F11", capability="migration")
def test_a_handover_outweighs_what_the_joiner_once_had(bench):
    _, control = split_trip(bench)
    accepted(control.put("t0", ["ines"]))
    accepted(control.put("t0", ["rui"]))
    assert control.shares("t0") == {"rui": SPLIT["ines"]}
    accepted(control.put("t0", []))
    accepted(control.put("t0", ["ines", "rui"]))
    assert control.shares("t0") == {"ines": SPLIT["ines"], "rui": SPLIT["ines"]}


@pytest.mark.case("R8.9", "R8.8", capability="migration")
def test_leaving_leg_by_leg_forgets_the_share(bench):
    air, control = split_trip(bench)
    for move in (off("rui", "t0"), on_leg("rui", "t0c"), on_leg("rui", "t0c", False), on("rui", "t0")):
        air.change(move)
    assert control.shares("t0")["rui"] == WHOLE


@pytest.mark.case("R8.9", "R8.4", capability="idempotency")
def test_repeats_and_dry_runs_do_not_touch_what_is_remembered(bench):
    _, control = split_trip(bench)
    accepted(control.change(off("rui", "t0"), ticket="gone"))
    accepted(control.change(on_leg("rui", "t0a"), ticket="leg"))
    accepted(control.change(on_leg("rui", "t0c")))
    accepted(control.change(off("rui", "t0"), ticket="gone"))
    accepted(control.change(off("rui", "t0")))
    accepted(control.change(on_leg("rui", "t0a"), ticket="leg"))
    accepted(control.change(on_leg("rui", "t0b"), dry_run=True))
    accepted(control.change(on("rui", "t0")))
    assert control.shares("t0")["rui"] == ["t0a", "t0c"]


@pytest.mark.case("R8.4", "R8.6", capability="contention")
def test_an_old_client_races_a_split(bench):
    _, one = split_trip(bench)
    other = Control(bench)
    for trip in ("t1", "t2"):
        accepted(one.put(trip, ["ines"]))
        for reply in race(
            lambda trip=trip: one.put(trip, ["ines", "joao"], was=["ines"]),
            lambda trip=trip: other.change(on_leg("ines", f"{trip}c", False)),
        ):
            accepted(reply)
        assert one.shares(trip) == {"ines": [f"{trip}a", f"{trip}b"], "joao": [f"{trip}{p}" for p in "abc"]}


@pytest.mark.case("R8.10", "R8.8", capability="graphs")
def test_a_ring_through_two_shares_of_one_trip(bench):
    air, control = split_trip(bench)
    air.change(on("marta", "t1"), on_leg("joao", "t2b"))
    air.offer("o1", "ines", "t0", "t1")
    air.offer("o2", "marta", "t1", "t0")
    air.offer("o3", "rui", "t0", "t2")
    air.offer("o4", "joao", "t2", "t0")
    assert air.match("o4") == ["o4", "o3"]
    assert air.match("o1") == ["o1", "o2"]
    assert control.shares("t0") == {"marta": SPLIT["ines"], "joao": ["t0b"]}
    air.change(on("rui", "t0"))
    assert control.shares("t0")["rui"] == control.shares("t0")["joao"]


@pytest.mark.case("R8.10", "R6.9", capability="graphs")
def test_the_share_that_is_taken_decides_whether_a_ring_is_legal(bench):
    air = short_trips(3, legs=3)
    air.add("clash", at(0, 8), crew="marta")
    control = air.open(bench)
    split(air)
    air.change(on("marta", "t1"), on("joao", "t2"))
    air.offer("o1", "ines", "t0", "t1")
    air.offer("o2", "marta", "t1", "t0")
    air.offer("o3", "rui", "t0", "t2", "t0")
    air.offer("o4", "joao", "t2", "t0")
    assert air.match("o1") == ["o1", "o2", "o3", "o4"]
    assert control.shares("t0") == {"marta": ["t0b"], "joao": SPLIT["ines"]}


@pytest.mark.case("R8.11", capability="domain")
def test_an_offer_lapses_when_its_share_grows(bench):
    air, control = split_trip(bench)
    air.offer("o1", "ines", "t0", "t1")
    air.offer("o2", "rui", "t0", "t1")
    air.change(on_leg("rui", "t0c"), on_leg("ines", "t0a"))
    assert (control.status("o1"), control.status("o2")) == ("open", "lapsed")


@pytest.mark.case("R8.6", "R8.7", "R8.8", "R8.13", capability="migration")
def test_the_desk_hands_over_and_puts_back(bench):
    shift = split_on_the_board(bench)
    for names in (["rui", "marta"], ["ines"], ["ines"]):
        for crew in names:
            shift.toggle_on_board(crew, "t0")
        shift.run()
    assert shift.control.shares("t0") == {"ines": SPLIT["ines"], "marta": ["t0b"]}


@pytest.mark.case("R8.12", "R8.13", capability="migration")
def test_the_desk_cannot_remove_legs_that_it_never_saw(bench):
    shift = split_on_the_board(bench)
    shift.air.change(on_leg("rui", "t0c"))
    shift.toggle_on_board("rui", "t0")
    shift.toggle_on_board("joao", "t0")
    assert shift.run()["changed"] == 2
    assert shift.control.shares("t0") == {"ines": SPLIT["ines"], "joao": WHOLE, "rui": ["t0c"]}


@pytest.mark.case("R8.12", capability="migration")
def test_a_run_that_changes_no_name_still_shows_the_new_legs(bench):
    shift = split_on_the_board(bench)
    shift.air.change(on_leg("rui", "t0c"))
    shift.run()
    shift.toggle_on_board("rui", "t0")
    shift.run()
    assert shift.control.crew("t0") == ["ines"]


@pytest.mark.case("R8.13", "R8.12", "R7.14", capability="migration")
def test_what_stood_behind_a_name_is_known_after_a_kill_at_each_write(bench):
    shift = Shift(bench, short_trips(1, legs=3), by_leg=True)
    air = shift.air
    for point in itertools.count(1):
        air.change(*(on_leg("rui", leg, leg == "t0a") for leg in WHOLE))
        if point == 1:
            shift.run()
        air.change(on_leg("rui", "t0b"))
        killed = shift.killed_run(point, "after")
        air.change(on_leg("rui", "t0c"))
        shift.toggle_on_board("rui", "t0")
        shift.toggle_on_board("joao", "t0")
        shift.run()
        if not killed:
            break


@pytest.mark.case("R8.6", "R8.7", "R8.8", "R8.9", "R8.12", "F11", capability="migration")
def test_a_seeded_day_of_old_and_new_editors(bench):
    shift, dice = split_on_the_board(bench), random.Random(8)
    air, members = shift.air, sorted(shift.air.bases)
    for _ in range(4):
        for _ in range(6):
            air.change(on_leg(dice.choice(members), dice.choice(WHOLE), dice.random() < 0.4))
            air.change(*(dice.choice([on, off])(crew, "t0") for crew in dice.sample(members, 2)))
            shift.check_roster()
        for crew in dice.sample(members, 2):
            shift.toggle_on_board(crew, "t0")
        shift.run()


@pytest.mark.case("R8.14", "R8.15", capability="graphs")
def test_reasons_by_share_and_by_leg(bench):
    air = Airline()
    for name, hour in (("a", 0), ("b", 2), ("c", 4), ("d", 9)):
        air.add(name, at(0, hour), trip="day", aircraft="x" if name == "d" else None)
    air.add("long", at(0, 16), LONG, crew="ines", aircraft="x")
    air.delays = {"c": 12 * H + 1800}
    control = air.open(bench)
    air.change(on_leg("rui", "a"), on_leg("rui", "c"), on_leg("rui", "d"), on_leg("joao", "b"))
    assert air.why_breach("ines", "long", "length") == {("ines", "long"), ("rui", "day")}
    assert air.why_breach("ines", "long", "length", by="leg") == {
        ("ines", "long"),
        ("rui", "c"),
        ("rui", "d"),
    }
    assert air.why_late("long", by="leg") == {(None, "c"), ("rui", "c"), ("rui", "d")}
    declined(control.ask("/legs/long/why", by="duty"), "malformed")


@pytest.mark.case("R8.2", "R8.14", "R8.15", capability="graphs")
def test_questions_about_a_seeded_week_of_split_trips(bench):
    air, dice = busy_week(31, legs_each=7)
    air.delays = {leg: dice.randrange(6 * H) for leg in dice.sample(sorted(air.legs), 5)}
    air.open(bench)
    for _ in range(8):
        air.change(on_leg(*dice.choice(sorted(air.seats)), False))
        air.change(on_leg(dice.choice(sorted(air.bases)), dice.choice(sorted(air.legs))))
    for by in ("trip", "leg"):
        for crew, leg, rule in sorted(air.outlook().breaches())[::2]:
            air.why_breach(crew, leg, rule, by=by)
        for leg in sorted(air.late())[::3]:
            air.why_late(leg, by=by)
    air.slack("x3", D)

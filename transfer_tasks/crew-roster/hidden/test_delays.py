# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
import pytest
from airline import LONG, Airline, busy_week
from support import Control, D, H, M, accepted, at, breach, declined, off, on, stamp

from testkit import race


@pytest.mark.case("R3.1", "R3.2", "R3.3", "R3.17", "F6", capability="graphs")
def test_an_aircraft_keeps_its_order_and_is_ferried(bench):
    air = Airline()
    air.add("a", at(0, 8), H, "lis-mad", aircraft="x")
    air.add("b", at(0, 10), H, "mad-lis", aircraft="x")
    air.add("c", at(0, 15), H, "opo-lis", aircraft="x")
    control = air.open(bench)
    air.delay("a", 9 * H + 1)
    assert air.late() == {"a": 9 * H + 1, "b": 8 * H + 30 * M + 1, "c": 7 * H + 30 * M + 1}
    told = control.read("/legs/b")
    assert (told["arrives"], told["delay"], told["aircraft"]) == (stamp(at(0, 19, 30, 1)), 0, "x")


@pytest.mark.case("R3.4", "R3.9", "R3.10", capability="graphs")
def test_a_duty_stretches_but_does_not_split(bench):
    air = Airline()
    air.add("a", at(0, 8), crew="ines")
    air.add("b", at(0, 10), crew="ines rui")
    air.add("c", at(0, 12), crew="rui")
    control = air.open(bench)
    assert air.delay("b", 10 * H)["breaches"] == [breach("ines", "a", "length")]
    assert air.late() == {"b": 10 * H, "c": 9 * H + 20 * M}
    assert control.duties("ines", "legs") == [["a", "b"]]
    assert control.duties("rui", "report") == [stamp(at(0, 19))]


def stretched_duty():
    """Ines works twelve hours, and then has just the twelve hours of rest that this earns."""
    air = Airline()
    air.add("first", at(0, 7), H, crew="ines")
    air.add("second", at(0, 12), 5 * H + 30 * M, crew="ines")
    air.add("morning", at(1, 7), H, crew="ines")
    return air


@pytest.mark.case("R3.5", "F2", capability="graphs")
def test_rest_grows_with_the_delayed_duty_up_to_its_most(bench):
    air = stretched_duty()
    air.open(bench)
    air.delay("second", H)
    assert air.late()["morning"] == 2 * H
    air.delay("second", 6 * H)
    assert air.late()["morning"] == 10 * H


@pytest.mark.case("R3.5", "R3.8", "R3.15", capability="graphs")
def test_a_later_start_lets_tomorrow_leave_sooner(bench):
    air = stretched_duty()
    air.open(bench)
    air.delay("second", H)
    assert set(air.delay("first", 90 * M)["moved"]) == {"first", "morning"}
    assert air.late()["morning"] == 30 * M
    air.delay("first", 0)
    assert air.late()["morning"] == 2 * H


@pytest.mark.case("R3.5", "R3.11", "R3.16", capability="graphs")
def test_a_new_first_leg_lengthens_the_rest_after_its_duty(bench):
    air = Airline()
    air.add("first", at(0, 7), H)
    air.add("middle", at(0, 12), H, crew="ines")
    air.add("last", at(0, 14), 3 * H + 30 * M, crew="ines")
    air.add("morning", at(1, 7), H, crew="ines")
    air.delays = {"last": H}
    air.open(bench)
    assert air.change(on("ines", "first"))["moved"] == {"morning": stamp(at(1, 9))}
    assert air.change(off("ines", "first"))["moved"] == {"morning": stamp(at(1, 7))}


@pytest.mark.case("R3.6", "R3.7", capability="time")
def test_one_curfew_pushes_a_leg_into_the_other(bench):
    air = Airline({"lis": ["23:00", "06:00"], "jfk": ["01:00", "05:00"]})
    air.add("a", at(0, 22), 2 * H + 7, "lis-jfk")
    control = air.open(bench)
    air.delay("a", H - 1)
    assert air.late() == {"a": H - 1}
    air.delay("a", H)
    assert air.late() == {"a": 10 * H - 7}
    for curfew in (["22:00", "06:01"], ["05:00", "05:00"], ["24:00", "05:00"]):
        declined(
            control.send("/timetable", airports=[{"id": "x", "zone": "UTC", "curfew": curfew}]), "malformed"
        )


@pytest.mark.case("R3.6", "R3.7", capability="time")
def test_a_curfew_that_ends_in_the_repeated_hour_closes_twice(bench):
    air = Airline({"jfk": ["23:00", "01:30"], "bos": ["01:30", "04:00"]})
    air.add("a", at(275, 4), H, "jfk-lis")
    air.add("b", at(275, 5, 45), H, "bos-lis")
    air.open(bench)
    assert air.late() == {"a": 90 * M, "b": 15 * M}
    air.delay("a", 2 * H)
    air.delay("b", 45 * M)
    assert air.late() == {"a": 150 * M, "b": 195 * M}


@pytest.mark.case("R3.6", "R3.7", capability="time")
def test_a_curfew_that_ends_in_the_skipped_time_ends_at_the_jump(bench):
    air = Airline({"jfk": ["23:00", "02:30"], "ldh": ["22:00", "02:15"]})
    air.add("a", at(37, 5), H, "jfk-lis")
    air.add("b", at(246, 13), H, "lis-ldh")
    air.open(bench)
    assert air.late() == {"a": 2 * H, "b": 90 * M}


@pytest.mark.case("R3.8", "R3.15", capability="graphs")
def test_withdrawing_one_cause_uncovers_the_next(bench):
    air = Airline()
    air.add("plane", at(0, 8), aircraft="x")
    air.add("pilot", at(0, 8), crew="ines")
    air.add("both", at(0, 10), crew="ines", aircraft="x")
    air.open(bench)
    air.disrupt(
        {"leg": "plane", "delay": 4 * H}, {"leg": "pilot", "delay": 3 * H}, {"leg": "both", "delay": H}
    )
    air.delay("plane", 0)
    assert air.late()["both"] == 2 * H + 20 * M
    both = air.disrupt({"leg": "pilot", "delay": 0}, {"leg": "both", "delay": 2 * H + 20 * M})
    assert list(both["moved"]) == ["pilot"]


@pytest.mark.case("R3.11", "R3.16", capability="graphs")
def test_a_change_is_refused_for_what_it_does_to_a_stranger(bench):
    air = Airline()
    air.add("a", at(0, 8), crew="ines")
    air.add("b", at(0, 15), aircraft="x")
    air.add("long", at(0, 18), LONG, crew="rui", aircraft="x")
    air.add("link", at(0, 12), crew="ines")
    air.delays = {"a": 7 * H}
    air.open(bench)
    assert air.change(on("ines", "b"), force=False)["breaches"] == [breach("rui", "long", "length")]
    assert "long" not in air.late()


@pytest.mark.case("R3.11", "R3.10", capability="graphs")
def test_taking_a_late_member_off_can_make_another_illegal(bench):
    air = Airline()
    air.add("a", at(0, 0), crew="ines")
    air.add("long", at(0, 5), LONG, crew="ines rui")
    air.delays = {"a": 6 * H}
    air.open(bench)
    assert air.change(off("ines", "long"), force=False)["breaches"] == [breach("rui", "long", "length")]


@pytest.mark.case("R3.12", "R3.3", capability="graphs")
def test_a_filed_trip_can_hold_a_leg_up_or_spare_it_the_ferry(bench):
    air = Airline()
    air.add("a", at(0, 8), H, "lis-opo", aircraft="x")
    air.add("b", at(0, 11), H, aircraft="x")
    air.add("long", at(0, 18), LONG, crew="rui", aircraft="x")
    control = air.open(bench)
    assert "b" in air.late()
    air.add("link", at(0, 9, 30), 30 * M, "opo-lis", aircraft="x")
    air.add("extra", at(0, 17), 2 * H, aircraft="x")
    accepted(control.send("/timetable", trips=[air.filing("link"), air.filing("extra")]))
    assert air.late() == {"long": 90 * M}
    assert control.breaches() == [breach("rui", "long", "length")]


@pytest.mark.case("R3.13", "R3.14", capability="graphs")
def test_another_aircraft_frees_one_rotation_and_holds_up_another(bench):
    air = Airline()
    air.add("a", at(0, 8), aircraft="x")
    air.add("b", at(0, 10), aircraft="x")
    air.add("c", at(0, 11), aircraft="y")
    air.delays = {"a": 3 * H}
    control, as_filed = air.open(bench), air.filing("a")
    assert set(air.disrupt({"leg": "a", "aircraft": "y"})["moved"]) == {"b", "c"}
    accepted(control.send("/timetable", trips=[as_filed]))
    for items in ([{"leg": "a"}], [{"leg": "a", "delay": 1}] * 2, [{"leg": "a", "delay": 30 * D + 1}]):
        declined(control.send("/disruptions", legs=items), "malformed")
    assert air.late() == {"a": 3 * H, "c": 90 * M}


@pytest.mark.case("R3.10", "R2.4", capability="time")
def test_a_delay_costs_a_night_and_so_a_body_clock(bench):
    air = Airline()
    air.add("out", at(0, 3), H, "lis-jfk", "ines")
    for number in range(30):
        air.add(f"h{number}", at(2 + 2 * number, 15), H, ("jfk-mad", "mad-jfk")[number % 2], "ines")
    air.add("long", at(62, 20), LONG, "jfk-lis", "ines")
    air.open(bench)
    assert air.delay("out", 30 * M)["breaches"] == []
    assert air.delay("out", 30 * M + 1)["breaches"] == [breach("ines", "long", "length")]


@pytest.mark.case("R3.10", "R3.8", "R2.10", capability="time")
def test_a_leg_that_comes_back_by_weeks_leaves_the_windows_it_was_in(bench):
    air = Airline()
    air.add("early", at(0, 9), 5 * H, crew="ines")
    for number in range(10):
        air.add(f"d{number}", at(29 + 2 * number, 8), 10 * H, crew="ines")
    control = air.open(bench)
    assert air.delay("early", 25 * D)["breaches"] == [breach("ines", "d9", "month")]
    air.delay("early", 0)
    assert control.breaches() == []


@pytest.mark.case("R3.15", "R1.19", "R1.20", capability="idempotency")
def test_a_repeated_delay_does_not_come_back(bench):
    air = stretched_duty()
    control = air.open(bench)
    tried = accepted(control.delay("second", 2 * H, dry_run=True))
    assert air.late() == {}
    first = accepted(control.delay("second", 2 * H, ticket="d"))
    assert (first["moved"], first["breaches"]) == (tried["moved"], tried["breaches"])
    accepted(control.delay("second", 0))
    assert accepted(control.delay("second", 2 * H, ticket="d")) == first
    assert air.late() == {}
    air.agree()


@pytest.mark.case("R3.8", "R1.22", capability="contention")
def test_delays_raced_on_two_copies_end_in_the_one_schedule(bench):
    air, dice = busy_week(3)
    copies = air.open(bench), Control(bench)
    air.delays = {leg: dice.randrange(9 * H) for leg in dice.sample(sorted(air.legs), 10)}
    sends = [lambda n=n, item=item: copies[n % 2].delay(*item) for n, item in enumerate(air.delays.items())]
    for reply in race(*sends):
        accepted(reply)
    for air.control in copies:
        air.late()
        air.agree()


@pytest.mark.case("R3.1", "R3.8", "R3.11", "R3.14", "R3.15", capability="graphs")
def test_a_seeded_week_of_disruptions_and_changes(bench):
    air, dice = busy_week(11, legs_each=12)
    air.open(bench)
    for _ in range(25):
        leg, other = dice.sample(sorted(air.legs), 2)
        air.disrupt(
            {"leg": leg, "delay": dice.choice([0, dice.randrange(12 * H)])},
            {"leg": other, **dice.choice([{"delay": 0}, {"aircraft": dice.choice("xyzwv")}])},
        )
        pair = dice.choice(sorted(air.bases)), dice.choice(sorted(air.trips))
        air.change(dice.choice([on(*pair), off(*min(air.assignments()))]), force=dice.random() < 0.6)
    air.late()
    air.agree()


@pytest.mark.case("R3.9", "R3.13", "R1.11", "R1.15", capability="time")
def test_rest_goes_by_filed_times_before_a_duty_that_is_a_month_late(bench):
    air = Airline()
    air.add("dawn", at(0, 7))
    air.add("day", at(0, 12), 5 * H, crew="ines")
    air.add("next", at(1, 5), crew="ines")
    air.delays = {"next": 30 * D}
    air.open(bench)
    # With `dawn` the duty is owed eleven and a half hours, and the timetable leaves ten and a half.
    assert air.change(on("ines", "dawn"))["breaches"] == [breach("ines", "next", "rest")]
    air.agree()
    air.change(off("ines", "dawn"), force=False)
    assert air.control.breaches() == []

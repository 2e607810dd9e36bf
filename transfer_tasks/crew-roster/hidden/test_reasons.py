# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
import pytest
from airline import LONG, Airline, busy_week
from support import H, M, at, declined


def trips_of(crew, *trips):
    return {(crew, trip) for trip in trips}


@pytest.mark.case("R5.1", "R5.3", "R5.9", capability="domain")
def test_any_leg_of_the_duty_may_be_asked_about(bench):
    air = Airline()
    air.add("before", at(0, 8), crew="ines")
    air.add("a", at(2, 8), crew="ines rui")
    air.add("b", at(2, 9), crew="ines")
    air.add("c", at(2, 12), crew="ines")
    control = air.open(bench)
    assert air.why_breach("ines", "c", "connection") == trips_of("ines", "a", "b", "c")
    declined(control.ask("/crew/ines/why", leg="c", rule="rest"), "no_breach")
    declined(control.ask("/crew/rui/why", leg="b", rule="connection"), "no_breach")
    declined(control.ask("/crew/ines/why", leg="c", rule="speed"), "malformed")
    air.agree()


@pytest.mark.case("R5.2", "R5.3", "R5.4", capability="graphs")
def test_a_breach_that_takes_two_other_crews(bench):
    air = Airline()
    air.add("a", at(0, 6), crew="rui joao")
    air.add("b", at(0, 8), crew="rui", aircraft="x")
    air.add("c", at(0, 10), aircraft="x", crew="marta")
    air.add("d", at(0, 12), crew="marta", aircraft="y")
    air.add("long", at(0, 15), LONG, crew="ines", aircraft="y")
    air.delays = {"a": 8 * H}
    air.open(bench)
    causes = trips_of("rui", "a", "b") | trips_of("marta", "c", "d") | {("ines", "long")}
    assert air.why_breach("ines", "long", "length") == causes


@pytest.mark.case("R5.2", "R5.3", capability="graphs")
def test_aircraft_without_crew_still_carry_their_delays(bench):
    air = Airline()
    for number in range(40):
        air.add(f"r{number}", at(0, 18) - (40 - number) * 8 * H, 7 * H + 30 * M, aircraft="x")
    air.add("long", at(0, 18), LONG, crew="ines", aircraft="x")
    air.delays = {"r0": 2 * H}
    air.open(bench)
    assert air.why_breach("ines", "long", "length") == {("ines", "long")}
    assert air.why_late("long") == {(None, "r0")}


@pytest.mark.case("R5.4", "R5.5", capability="graphs")
def test_a_cause_is_needed_only_to_undo_a_later_one(bench):
    air = Airline()
    air.add("away", at(0, 15), H, "lis-jfk", "ines")
    air.add("evening", at(5, 18), H, "jfk-jfk", "ines")
    air.add("long", at(6, 5), LONG, "jfk-lis", "ines")
    air.open(bench)
    assert air.why_breach("ines", "long", "length") == {("ines", "long")}


@pytest.mark.case("R5.4", "R5.5", capability="graphs")
def test_a_cause_is_needed_only_to_undo_an_earlier_one(bench):
    air = Airline()
    air.add("away", at(0, 15), H, "lis-nrt", "ines")
    air.add("home", at(5, 15), H, "nrt-lis", "ines")
    air.add("start", at(10, 2), H, crew="ines")
    air.add("end", at(10, 7), 6 * H, crew="ines")
    air.open(bench)
    assert air.why_breach("ines", "end", "length") == trips_of("ines", "start", "end")


@pytest.mark.case("R5.5", "R5.2", capability="time")
def test_a_body_clock_from_months_ago(bench):
    air = Airline()
    air.add("out", at(0, 15), H, "lis-jfk", "ines")
    for number in range(50):
        air.add(f"h{number}", at(4 + 2 * number, 15), H, ("opo-mad", "mad-opo")[number % 2], "ines")
    air.add("long", at(104, 8), LONG, "opo-lis", "ines")
    air.open(bench)
    assert ("ines", "out") in air.why_breach("ines", "long", "length")


@pytest.mark.case("R5.4", "R5.5", capability="time")
def test_just_enough_of_a_heavy_month(bench):
    air = Airline()
    for day in range(26):
        air.add(f"d{day}", at(day, 9), (2 + day * 5 % 9) * H, crew="ines")
    air.add("last", at(26, 9), 9 * H, crew="ines")
    air.open(bench)
    assert len(air.why_breach("ines", "last", "month")) >= 11
    assert len(air.why_breach("ines", "last", "recovery")) >= 4


@pytest.mark.case("R5.6", "R5.7", capability="graphs")
def test_of_two_equal_causes_only_one_is_given(bench):
    air = Airline()
    air.add("plane", at(0, 8), aircraft="x")
    air.add("pilot", at(0, 8), crew="ines")
    air.add("both", at(0, 10), crew="ines", aircraft="x")
    air.delays = {"plane": 3 * H, "pilot": 3 * H + 10 * M, "both": H}
    air.open(bench)
    assert air.why_late("both") in ({(None, "plane")}, {(None, "pilot"), *trips_of("ines", "pilot", "both")})


@pytest.mark.case("R5.6", "R5.7", capability="graphs")
def test_an_early_leg_that_is_on_time_is_a_cause_of_lateness(bench):
    air = Airline()
    air.add("first", at(0, 7), H, crew="ines")
    air.add("second", at(0, 12), 5 * H + 30 * M, crew="ines")
    air.add("morning", at(1, 7), H, crew="ines")
    air.delays = {"second": H}
    air.open(bench)
    assert air.why_late("morning") == {(None, "second"), *trips_of("ines", "first", "second", "morning")}
    air.delay("first", 20 * M)
    assert (None, "first") not in air.why_late("morning")


@pytest.mark.case("R5.7", "R5.8", capability="time")
def test_a_curfew_swallows_its_causes(bench):
    air = Airline({"mad": ["23:00", "06:00"]})
    air.add("a", at(0, 19), H, "lis-mad", "ines", "x")
    air.add("b", at(0, 22, 30), H, "mad-lis", "ines", "x")
    air.add("fine", at(3, 8), crew="ines")
    air.delays = {"a": 90 * M, "b": H}
    air.open(bench)
    assert air.why_late("b") == air.why_late("fine") == set()


@pytest.mark.case("R5.2", "R5.4", "R5.5", capability="graphs")
def test_every_breach_of_a_seeded_week(bench):
    air, dice = busy_week(21)
    air.delays = {leg: dice.randrange(8 * H) for leg in dice.sample(sorted(air.legs), 6)}
    air.open(bench)
    for crew, leg, rule in sorted(air.outlook().breaches()):
        air.why_breach(crew, leg, rule)


@pytest.mark.case("R5.6", "R5.7", capability="graphs")
def test_every_late_leg_of_a_seeded_week(bench):
    air, dice = busy_week(22)
    air.delays = {leg: dice.randrange(8 * H) for leg in dice.sample(sorted(air.legs), 9)}
    air.open(bench)
    for leg in sorted(air.late()):
        air.why_late(leg)

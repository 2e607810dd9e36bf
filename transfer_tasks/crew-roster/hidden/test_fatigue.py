# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
import random

import pytest
from airline import LONG, Airline
from support import D, H, M, at, breach, off, on

HOME, YORK = "Europe/Lisbon", "America/New_York"


def layover(air, crew, release, report, where="jfk"):
    air.add(f"{crew}-in", release - 90 * M, H, f"lis-{where}", crew)
    air.add(f"{crew}-out", report + H, H, f"{where}-lis", crew)


def last_bodies(control, *members):
    return [control.duties(crew, "body")[-1] for crew in members]


def hops(air, crew, *stops):
    """A short leg at 15:00 UTC on each given day, to the given airport."""
    place = "lis"
    for day, to in stops:
        air.add(f"{crew}{day}", at(day, 15), H, f"{place}-{to}", crew)
        place = to


@pytest.mark.case("R2.1", "R2.2", "R2.4", "R2.8", capability="time")
def test_a_night_is_eight_hours_to_the_second(bench):
    air = Airline()
    layover(air, "ines", at(0, 5), at(2, 11))
    layover(air, "rui", at(0, 5, 0, 1), at(2, 11))
    layover(air, "joao", at(0, 5), at(2, 10, 59, 59))
    assert last_bodies(air.open(bench), "ines", "rui", "joao") == [YORK, HOME, HOME]


@pytest.mark.case("R2.2", capability="time")
def test_nights_on_which_the_clocks_change(bench):
    air = Airline()
    layover(air, "ines", at(37, 4), at(39, 15))
    layover(air, "rui", at(37, 4, 30), at(39, 15))
    layover(air, "joao", at(275, 5), at(277, 15))
    layover(air, "marta", at(275, 5, 0, 1), at(277, 15))
    assert last_bodies(air.open(bench), "ines", "rui", "joao", "marta") == [YORK, HOME, YORK, HOME]


@pytest.mark.case("R2.4", "R2.5", "F5", capability="time")
def test_a_stay_adds_up_within_one_named_zone(bench):
    air = Airline()
    hops(air, "ines", (0, "jfk"), (2, "bos"), (3, "lis"))
    hops(air, "rui", (0, "jfk"), (2, "yyz"), (3, "jfk"), (5, "lis"))
    assert last_bodies(air.open(bench), "ines", "rui") == [YORK, HOME]


@pytest.mark.case("R2.5", "R2.3", capability="time")
def test_a_rest_with_no_night_ends_a_stay_and_the_first_rest_is_no_stay(bench):
    air = Airline(rui="nrt")
    air.add("a", at(0, 15), H, "lis-jfk", "ines rui")
    air.add("b", at(2, 14), H, "jfk-mad", "ines")
    air.add("c", at(3, 3), H, "mad-jfk", "ines")
    air.add("d", at(4, 15), H, "jfk-lis", "ines")
    assert last_bodies(air.open(bench), "ines", "rui") == [HOME, "Asia/Tokyo"]


@pytest.mark.case("R2.6", "R2.8", capability="time")
def test_daytime_is_read_from_the_body_clock_in_summer_too(bench):
    air = Airline(ines="jfk")
    reports = [at(30, 10, 59, 59), at(33, 11), at(40, 10), at(43, 21, 59, 59), at(46, 22)]
    for number, report in enumerate(reports):
        air.add(f"d{number}", report + H, 11 * H + 30 * M, "jfk-jfk", "ines")
    control = air.open(bench)
    assert control.duties("ines", "limit") == [11 * H, 13 * H, 13 * H, 13 * H, 11 * H]
    assert control.duties("ines", "breaks") == [["length"], [], [], [], ["length"]]


@pytest.mark.case("R2.7", "F4", capability="domain")
def test_many_legs_lower_the_limit(bench):
    air = Airline()
    for day, legs in enumerate((2, 3, 6, 8)):
        for number in range(legs):
            air.add(f"d{day}-{number}", at(day, 8 + number), 25 * M, crew="ines", trip=f"d{day}")
    assert air.open(bench).duties("ines", "limit") == [13 * H, 12 * H + 30 * M, 11 * H, 11 * H]


@pytest.mark.case("R2.9", capability="time")
def test_a_week_counts_the_part_of_a_duty_that_is_inside(bench):
    air = Airline()
    for day in range(5):
        air.add(f"d{day}", at(day, 8), LONG, crew="ines rui")
    air.add("level", at(7, 8), 2 * H, crew="ines")
    air.add("over", at(7, 8) - 1, 2 * H, crew="rui")
    assert air.open(bench).breaches() == [breach("rui", "over", "week")]


@pytest.mark.case("R2.10", capability="time")
def test_a_month_can_be_over_at_the_first_arrival_only(bench):
    air = Airline()
    for number in range(10):
        air.add(f"d{number}", at(2 * number, 9), 10 * H, crew="ines rui")
    air.add("level", at(28, 9), H, crew="ines")
    air.add("over", at(28, 9) - 1, H, crew="rui")
    air.add("after", at(28, 14), H, crew="ines rui")
    assert air.open(bench).breaches() == [breach("rui", "over", "month")]


@pytest.mark.case("R2.11", "R2.1", capability="time")
def test_recovery_counts_only_what_is_inside_the_week(bench):
    air = Airline()
    for day in range(5):
        air.add(f"d{day}", at(day, 15), crew="ines rui")
    air.add("level", at(5, 15), 8 * H + 30 * M, crew="ines")
    air.add("over", at(5, 15), 8 * H + 30 * M + 1, crew="rui")
    assert air.open(bench).breaches() == [breach("rui", "over", "recovery")]


@pytest.mark.case("R2.11", "R2.2", capability="time")
def test_forty_hours_with_one_night_are_no_recovery(bench):
    air = Airline()
    for day in (0, 1, 2):
        air.add(f"d{day}", at(day, 8), crew="ines")
    air.add("late", at(3, 0), crew="ines")
    air.add("evening", at(4, 19), crew="ines")
    air.add("d5", at(5, 12), crew="ines")
    air.add("d6", at(6, 12), crew="ines")
    assert air.open(bench).breaches() == [breach("ines", "d6", "recovery")]


@pytest.mark.case("R2.12", "R2.10", capability="time")
def test_an_early_trip_is_refused_for_what_it_does_four_weeks_on(bench):
    air = Airline()
    air.add("early", at(0, 9), 2 * H)
    for number in range(10):
        air.add(f"d{number}", at(10 + 2 * number, 8) - (8 * H if number == 9 else 0), 10 * H, crew="ines")
    air.open(bench)
    assert air.change(on("ines", "early"), force=False)["breaches"] == [breach("ines", "d9", "month")]


@pytest.mark.case("R2.12", "R2.4", capability="time")
def test_one_night_more_changes_a_duty_half_a_year_later(bench):
    air = Airline()
    air.add("out", at(0, 15), H, "lis-jfk", "ines")
    air.add("night", at(2, 6), H, "jfk-jfk", "ines")
    for number in range(90):
        air.add(f"h{number}", at(3 + 2 * number, 15), H, ("jfk-mad", "mad-jfk")[number % 2], "ines")
    air.add("long", at(183, 8), LONG, "jfk-lis", "ines")
    control = air.open(bench)
    assert air.change(off("ines", "night"))["breaches"] == [breach("ines", "long", "length")]
    assert set(control.duties("ines", "body")[1:]) == {YORK}
    air.change(on("ines", "night"))
    assert control.breaches() == []


@pytest.mark.case("R2.12", "R2.1", "R2.11", capability="time")
def test_moving_a_long_rest_elsewhere_is_felt_when_it_ends(bench):
    air = Airline()
    air.add("first", at(0, 15), crew="ines")
    air.add("away", at(3, 15), H, "lis-nrt")
    for day in range(400, 405):
        air.add(f"d{day}", at(day, 15), crew="ines")
    air.add("last", at(405, 15), 7 * H, crew="ines")
    air.open(bench)
    assert breach("ines", "d400", "place") in air.change(on("ines", "away"))["breaches"]
    air.agree()
    air.change(off("ines", "away"))
    air.agree()


@pytest.mark.case("R2.4", "R2.9", "R2.10", "R2.11", "R2.12", capability="time")
def test_a_seeded_spring_of_roster_changes(bench):
    air, dice, moment = Airline(rui="jfk"), random.Random(5), at(20)
    for number in range(60):
        block = dice.randrange(3 * H, 12 * H)
        route = f"lis-{dice.choice(['jfk', 'jfk', 'bos', 'ldh', 'lis'])}"
        air.add(f"s{number}", moment, block, route, "ines rui" if dice.random() < 0.8 else "")
        moment += block + 90 * M + max(block + 90 * M, 10 * H) + dice.randrange(dice.choice([H, H, D]))
    air.open(bench)
    for _ in range(12):
        pairs = [(dice.choice(["ines", "rui"]), trip) for trip in dice.sample(sorted(air.trips), 3)]
        air.change(*((off if air.share(*pair) else on)(*pair) for pair in pairs))
    air.agree()

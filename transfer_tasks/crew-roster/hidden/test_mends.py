# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
import random

import pytest
from airline import LONG, Airline, scales
from repairs import applied, mend, prospects
from support import H, M, accepted, at, declined, on_leg


def daily(air, name, days, airport):
    for day in days:
        air.add(f"{name}{day}", at(day, 9), H, f"{airport}-{airport}", "ines")


@pytest.mark.case("R9.2", "R9.3", "R9.4", "R9.7", capability="graphs")
def test_a_leg_is_added_sooner_than_dropped_unless_the_options_say_no(bench):
    air = Airline()
    daily(air, "a", [0], "lis")
    daily(air, "b", [4], "mad")
    air.add("link", at(2, 9), H, "lis-mad", "rui")
    air.add("far", at(3, 9), H, "jfk-jfk")
    control = air.open(bench)
    assert mend(air) == {"+link"} and control.read("/crew/joao/mend")["moves"] == []
    assert mend(air, fly=["a0"], avoid=["link"]) == {"-b4"}
    assert mend(air, fly=["far"]) == {"-a0", "+far", "-b4"}
    assert mend(air, fly=["a0", "far"]) is None and prospects(air, fly=["a0", "far"]) is None
    for question in ("mend", "prospects"):
        declined(control.ask(f"/crew/ines/{question}", fly="link", avoid="far,link"), "malformed")
        declined(control.ask(f"/crew/ines/{question}", avoid="nothing"), "missing")
    air.agree()
    air.change(on_leg("ines", "link"), force=False)
    assert mend(air) == set() and prospects(air) == ([], [])


@pytest.mark.case("R9.1", "R9.3", capability="time")
def test_a_short_rest_is_mended_a_duty_earlier_or_by_flying_through_it(bench):
    air = Airline()
    air.add("dawn", at(0, 5), H, "opo-lis", "ines")
    air.add("noon", at(0, 11), 5 * H, "lis-mad", "ines")
    air.add("next", at(1, 4), H, "mad-lis", "ines")
    air.add("early", at(5, 6), H, "lis-opo", "ines")
    air.add("bridge", at(5, 10), H, "opo-opo")
    air.add("late", at(5, 14), H, "opo-lis", "ines")
    air.open(bench)
    assert mend(air) == {"-dawn", "+bridge"}
    assert prospects(air) == (["dawn"], ["bridge"])


@pytest.mark.case("R9.1", capability="time")
def test_soundness_goes_by_filed_times_whatever_the_breaches_say(bench):
    air = Airline()
    daily(air, "d", [*range(2, 60, 2), *range(64, 120, 2)], "lis")
    air.add("first", at(61, 7), H, crew="ines")
    air.add("second", at(61, 13), 6 * H, crew="ines")
    air.add("night", at(130, 20), LONG, crew="ines")
    air.delays = {"first": 3 * H}
    control = air.open(bench)
    assert {item["duty"] for item in control.breaches() if item["rule"] == "length"} == {"night"}
    assert mend(air, fly=["second"]) == {"-first"}


@pytest.mark.case("R9.3", "R9.6", capability="time")
def test_a_dearer_or_earlier_way_to_a_leg_can_be_the_only_one_that_goes_on(bench):
    air = Airline()
    daily(air, "a", range(3), "lis")
    daily(air, "b", range(6, 9), "opo")
    daily(air, "c", range(12, 15), "mad")
    air.add("slow", at(4, 5), 3 * H, "lis-mad")
    air.add("hop1", at(4, 8), H, "lis-bos")
    air.add("hop2", at(4, 9, 30), H, "bos-mad")
    air.add("meet", at(4, 11), H, "mad-jfk", "ines")
    air.add("on", at(4, 13), 5 * H, "jfk-opo", "ines")
    air.add("direct", at(10, 6), H, "opo-jfk")
    air.add("own1", at(10, 6, 10), 20 * M, "opo-bos", "ines")
    air.add("own2", at(10, 7), 20 * M, "bos-jfk", "ines")
    air.add("join", at(10, 9), H, "jfk-yyz", "ines")
    air.add("home", at(10, 11), 6 * H, "yyz-mad", "ines")
    air.open(bench)
    assert mend(air) == {"+hop1", "+hop2", "-own1", "-own2", "+direct"}
    assert prospects(air) == (["own1", "own2"], ["hop1", "hop2", "direct"])


@pytest.mark.case("R9.3", "R9.5", capability="graphs")
def test_the_best_mend_can_reach_months_from_any_breach(bench):
    air = Airline()
    daily(air, "a", range(0, 90, 2), "lis")
    daily(air, "b", range(90, 170, 2), "mad")
    daily(air, "c", range(170, 200, 2), "lis")
    air.add("escape", at(61, 9), H, "lis-mad")
    air.open(bench)
    assert len(mend(air)) == 30 and len(prospects(air)[0]) == 29
    assert mend(air, avoid=["escape"]) == {f"-b{day}" for day in range(90, 170, 2)}
    assert len(mend(air, fly=["b90"], avoid=["escape"])) == 60
    assert mend(air, fly=["a0", "b90"], avoid=["escape"]) is None


@pytest.mark.case("R9.5", "R9.6", capability="graphs")
def test_a_way_that_is_tighter_but_just_as_short_is_useful_too(bench):
    air = Airline()
    daily(air, "a", range(3), "lis")
    daily(air, "b", range(6, 9), "opo")
    for name, second in (("over", -1), ("just", 0), ("easy", 3 * H)):
        air.add(name, at(4, 6) + second, H, "lis-mad")
    air.add("own", at(4, 12), 4 * H, "mad-opo", "ines")
    air.add("next", at(5, 5), H, "opo-opo", "ines")
    air.add("rested", at(3, 23, 30), H, "lis-mad")
    air.add("tired", at(3, 23, 30, 1), H, "lis-mad")
    air.open(bench)
    assert prospects(air) == ([], ["rested", "just", "easy"])


@pytest.mark.case("R9.5", capability="graphs")
def test_a_leg_is_not_lost_while_an_equal_mend_keeps_it_however_far_that_reaches(bench):
    air = Airline()
    daily(air, "a", range(0, 60, 2), "lis")
    air.add("stray", at(61, 9), H, "jfk-jfk", "ines")
    daily(air, "b", range(62, 122, 2), "mad")
    air.open(bench)
    assert prospects(air) == (["stray"], [])
    assert len(prospects(air, avoid=["b100"])[0]) == 31


def tangle(seed, legs, steps, astray):
    """A walk that goes wrong now and then, among other legs. Round figures make many limits exact."""
    dice, air, ports = random.Random(seed), Airline(), ["lis", "mad", "opo"]
    moment, place = at(0), "lis"
    for number in range(legs):
        block, to = dice.choice([40 * M, H, H, 2 * H, 4 * H]), dice.choice(ports)
        origin = dice.choice(ports) if dice.random() < astray else place
        air.add(f"w{number}", moment, block, f"{origin}-{to}", "ines")
        for other in range(dice.randrange(3)):
            departs = moment + dice.randrange(-30, 30) * 20 * M + dice.choice([0, 0, 1, -1])
            air.add(
                f"x{number}-{other}",
                departs,
                dice.choice([40 * M, H, 3 * H]),
                "-".join(dice.choices(ports, k=2)),
            )
        moment, place = moment + block + dice.choice(steps), to
    return air, dice


def chosen(air, dice):
    named, cut = dice.sample(sorted(air.legs), dice.randrange(5)), dice.randrange(3)
    return named[:cut], named[cut:]


CROWDED = [20 * M - 1, 20 * M, 20 * M, H, H, 6 * H - 1, 6 * H, 11 * H + 30 * M, 13 * H]


@pytest.mark.case("R9.3", "R9.4", "R9.1", capability="time")
def test_best_mends_of_a_seeded_crowded_week(bench):
    air, dice = tangle(3, 30, CROWDED, 0.25)
    air.open(bench)
    for _ in range(12):
        mend(air, *chosen(air, dice))


@pytest.mark.case("R9.5", "R9.6", "R9.4", capability="graphs")
def test_prospects_of_a_seeded_crowded_week(bench):
    air, dice = tangle(8, 30, CROWDED, 0.3)
    air.open(bench)
    for _ in range(12):
        prospects(air, *chosen(air, dice))


@pytest.mark.case("R9.3", "R9.5", "R9.6", capability="graphs")
def test_a_seeded_season_with_spots_near_and_far_apart(bench):
    air, dice = tangle(5, 110, [H, 15 * H, 20 * H, 30 * H], 0.06)
    air.open(bench)
    for _ in range(2):
        options = chosen(air, dice)
        mend(air, *options)
        prospects(air, *options)


def ask_both(control, **query):
    told = control.read("/crew/ines/prospects", **query)
    return control.read("/crew/ines/mend", **query)["moves"], told["lost"], told["useful"]


@pytest.mark.case("R9.8", capability="graphs")
def test_spots_at_both_ends_of_a_career_after_changes_on_another_copy(bench):
    def build(legs):
        air = Airline()
        for number in range(legs):
            route = ("lis-opo", "opo-lis")[number % 2]
            air.add(f"h{number}", at(2 * number, 18), H, route, "ines", trip=f"t{number // 4}")
        return air

    def work(one, other, legs):
        for turn in range(5):
            gone = [f"h{10 + turn}", f"h{legs - 10 - turn}"]
            accepted(one.change(*(on_leg("ines", leg, False) for leg in gone), force=True))
            for middle in (f"h{legs // 2 + step}" for step in range(3)):
                moves, lost, useful = ask_both(other, avoid=middle)
                assert (len(moves), lost, useful) == (4, [middle], gone)
            accepted(one.change(*(on_leg("ines", leg) for leg in gone), force=True))

    scales(bench, build, work, (100, 3000), copies=2)


@pytest.mark.case("R9.8", capability="graphs")
def test_a_short_line_in_an_airline_with_years_before_and_after(bench):
    def build(legs):
        air = Airline()
        daily(air, "a", [0, 1], "lis")
        daily(air, "b", [3, 4], "mad")
        air.add("link", at(2, 9), H, "lis-mad")
        for number in range(legs):
            departs = at(2) + (-1) ** number * (100 + number * 4) * H
            air.add(
                f"x{number}", departs, H, ("lis-mad", "mad-lis")[number // 2 % 2], trip=f"t{number // 20}"
            )
        return air

    def work(control, _):
        for turn in range(12):
            accepted(control.change(on_leg("ines", "a0", turn % 2 == 1), force=True))
            assert ask_both(control) == ([on_leg("ines", "link")], [], ["link"])

    scales(bench, build, work, (20, 5000))


def in_proportion(bench, build, check, small, large):
    """The small airline is asked so often that both come to the same number of legs."""

    def spared(size):
        air = airlines[size] = build(size)
        for turn in range(large // size):
            air.add(f"spare{turn}", at(-9, turn), H, "nrt-nrt")
        return air

    def work(control, size):
        for turn in range(large // size):
            moves, lost, useful = ask_both(control, avoid=f"spare{turn}")
            applied(airlines[size], "ines", moves)
            check(size, moves, lost, useful)

    airlines = {}
    scales(bench, spared, work, (small, large))


@pytest.mark.case("R9.9", "R9.6", capability="graphs")
def test_years_with_two_equal_ways_over_every_gap(bench):
    def build(gaps):
        air = Airline()
        for number in range(gaps + 1):
            air.add(f"h{number}", at(3 * number, 9), H, "lis-mad", "ines")
            for name, hour in (("x", 8), ("y", 9)):
                air.add(f"{name}{number}", at(3 * number + 1, hour), H, "mad-lis")
        return air

    def check(gaps, moves, lost, useful):
        assert (len(moves), lost) == (gaps, [])
        assert useful == [f"{name}{number}" for number in range(gaps) for name in "xy"]

    in_proportion(bench, build, check, 50, 800)


@pytest.mark.case("R9.9", "R9.5", capability="graphs")
def test_one_breach_that_takes_a_thousand_moves(bench):
    def build(half):
        air = Airline()
        daily(air, "a", range(0, 2 * half, 2), "lis")
        daily(air, "b", range(2 * half, 4 * half + 2, 2), "mad")
        return air

    def check(half, moves, lost, useful):
        assert (len(moves), lost, useful) == (half, [f"a{2 * number}" for number in range(half)], [])

    in_proportion(bench, build, check, 50, 1000)


@pytest.mark.case("R9.9", "R9.6", capability="graphs")
def test_a_hub_with_thousands_of_legs_in_a_day(bench):
    def build(each):
        air = Airline()
        daily(air, "a", range(4), "lis")
        daily(air, "b", range(7, 11), "opo")
        for number in range(each):
            second, trip = number * 3 * H // each, f"t{number // 10}"
            air.add(f"in{number}", at(5, 5) + second, H, "lis-mad", trip=trip)
            air.add(f"by{number}", at(5, 9) + second, H, "mad-mad", trip=trip)
            air.add(f"out{number}", at(5, 11) + second, H, "mad-opo", trip=trip)
        return air

    def check(each, moves, lost, useful):
        assert (len(moves), lost) == (2, [])
        assert useful == [f"{way}{number}" for way in ("in", "out") for number in range(each)]

    in_proportion(bench, build, check, 60, 1200)

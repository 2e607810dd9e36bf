# engram-canary-b7b6d2c5-1928-4202-9105-f96935353c44
import pytest
from airline import LONG, Airline, busy_week
from support import Control, D, H, M, accepted, at, declined

from testkit import background


def evening_duty():
    air = Airline()
    air.add("long", at(0, 18), LONG, crew="ines")
    return air


@pytest.mark.case("R4.1", "R4.2", "R4.3", "R4.9", capability="time")
def test_harmless_again_in_the_morning(bench):
    air = evening_duty()
    control = air.open(bench)
    assert air.slack("long", 13 * H) == [[0, H - 1], [13 * H, 13 * H]]
    assert air.slack("long", 0) == [[0, 0]]
    for upto in ("-1", "259201", "1.5"):
        declined(control.ask("/legs/long/slack", upto=upto), "malformed")
    declined(control.ask("/legs/none/slack", upto=1), "missing")
    assert air.late() == {}


@pytest.mark.case("R4.4", "R4.5", capability="graphs")
def test_a_range_of_one_second(bench):
    air = Airline()
    air.add("a", at(0, 18, 7, 11), 11 * H + 30 * M - 1, crew="ines", aircraft="x")
    air.add("b", at(1, 8), LONG, crew="marta", aircraft="x")
    air.open(bench)
    assert air.slack("a", 14 * H) == [[0, 3168], [46369, 46369]]


@pytest.mark.case("R4.4", capability="time")
def test_a_gap_of_one_second(bench):
    air = Airline()
    air.add("a", at(0, 18, 3, 29), H, crew="ines")
    air.add("b", at(0, 23), 5 * H + 30 * M + 1, crew="ines")
    air.open(bench)
    assert air.slack("a", 5 * H) == [[0, 3390], [3392, 5 * H]]


@pytest.mark.case("R4.4", "R4.5", capability="graphs")
def test_growing_rest_moves_tomorrow_two_seconds_for_one(bench):
    air = Airline()
    air.add("first", at(0, 7), H, crew="ines")
    air.add("second", at(0, 12), 4 * H, crew="ines")
    air.add("morning", at(1, 4), 12 * H + 1, crew="ines", aircraft="x")
    air.add("long", at(1, 17), LONG, crew="rui", aircraft="x")
    air.open(bench)
    assert air.slack("second", 3 * H) == [[0, 4499]]


@pytest.mark.case("R4.5", "R4.6", capability="graphs")
def test_a_longer_delay_brings_tomorrow_back_into_the_night(bench):
    air = Airline()
    air.add("first", at(0, 7), H, crew="ines")
    air.add("second", at(0, 12), 4 * H + 17, crew="ines")
    air.add("morning", at(1, 5), LONG, crew="ines")
    air.delays = {"second": 2 * H}
    air.open(bench)
    assert air.slack("first", 10 * H) == [[0, 3634], [25783, 10 * H]]


@pytest.mark.case("R4.5", capability="time")
def test_a_curfew_jumps_over_the_harm(bench):
    air = Airline({"lis": ["22:45", "06:45"], "mad": ["12:00", "19:00"]})
    air.add("long", at(0, 18, 0, 5), LONG, "lis-mad", "ines")
    air.open(bench)
    assert air.slack("long", D) == [[0, 3594], [17095, D]]


@pytest.mark.case("R4.5", "R4.3", capability="time")
def test_three_days_across_a_clock_change(bench):
    air = Airline(rui="jfk")
    air.add("long", at(56, 15, 0, 40), LONG, crew="ines rui")
    air.open(bench)
    assert air.slack("long", 3 * D) == [[0, 14359], [71960, 100759], [158360, 183559], [244760, 3 * D]]


@pytest.mark.case("R4.5", "R4.4", capability="time")
def test_a_window_that_ends_four_weeks_later(bench):
    air = Airline()
    air.add("early", at(0, 2), 5 * H, crew="ines")
    for number in range(9):
        air.add(f"d{number}", at(4 + 2 * number, 8), 10 * H, crew="ines")
    air.add("last", at(28, 8), 8 * H + 13, crew="ines")
    air.open(bench)
    assert air.slack("early", D) == [[0, 11 * H]]


@pytest.mark.case("R4.5", "R4.4", capability="time")
def test_a_shorter_delay_loses_the_third_night(bench):
    air = Airline(ines="nrt")
    air.add("in", at(0, 12), H, "lis-lis", "ines")
    air.add("hop", at(3, 6, 30), 6 * H, "lis-jfk", "ines")
    air.add("long", at(5, 12), LONG, "jfk-lis", "ines")
    air.add("again", at(7, 12), LONG, "lis-lis", "ines")
    air.delays = {"hop": H}
    air.open(bench)
    assert air.slack("hop", 2 * H) == [[30 * M, 2 * H]]


@pytest.mark.case("R4.5", capability="time")
def test_recovery_is_lost_with_one_night_and_found_with_another(bench):
    air = Airline()
    for day in (0, 1, 2, 3, 5, 6, 7):
        air.add(f"d{day}", at(day, 15, 0, 9), crew="ines")
    air.open(bench)
    assert len(air.slack("d3", D)) == 2


@pytest.mark.case("R4.6", "R4.1", capability="domain")
def test_the_present_delay_decides_what_is_new(bench):
    air = evening_duty()
    air.open(bench)
    air.delay("long", 2 * H)
    assert air.slack("long", 4 * H) == [[0, 4 * H]]
    air.delay("long", 14 * H)
    assert air.slack("long", 4 * H) == [[0, H - 1]]


@pytest.mark.case("R4.7", "R4.8", "R4.2", capability="graphs")
def test_one_member_and_a_protected_leg(bench):
    air = Airline()
    air.add("first", at(0, 7), H, crew="ines")
    air.add("second", at(0, 12), 5 * H + 30 * M, crew="ines")
    air.add("morning", at(1, 7), H, crew="ines")
    air.add("long", at(0, 18), LONG, crew="rui", aircraft="second")
    air.delays = {"first": 30 * M, "second": 30 * M}
    air.open(bench)
    assert air.slack("first", 8 * H, protect="morning", crew="ines") == [[30 * M, 22200]]
    assert air.slack("first", 8 * H, crew="rui") == [[0, 16799]]
    assert air.slack("first", 10 * M, protect="morning") == []


@pytest.mark.case("R4.9", capability="contention")
def test_an_answer_is_of_one_moment(bench):
    air = evening_duty()
    control, writer = air.open(bench), Control(bench)

    def flip():
        for turn in range(24):
            accepted(writer.delay("long", 2 * H * (turn % 2)))

    writing = background(flip)
    answers = [control.read("/legs/long/slack", upto=2 * H)["delays"] for _ in range(12)]
    writing.result()
    assert all(runs in ([[0, H - 1]], [[0, 2 * H]]) for runs in answers)


@pytest.mark.case("R4.2", "R4.4", "R4.5", capability="graphs")
def test_slack_in_a_seeded_week_with_curfews(bench):
    air, _ = busy_week(7)
    air.open(bench)
    for leg in ("z4", "x5"):
        air.slack(leg, 2 * D)


@pytest.mark.case("R4.5", "R4.6", "R4.7", capability="graphs")
def test_slack_in_a_seeded_week_that_is_already_late(bench):
    air, dice = busy_week(2, first_day=265, curfews=False)
    air.delays = {leg: dice.randrange(5 * H) for leg in dice.sample(sorted(air.legs), 8)}
    air.open(bench)
    air.slack("x2", 2 * D)
    air.slack("x5", 2 * D, crew="ines")

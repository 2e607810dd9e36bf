# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
import itertools
import json
import random

import pytest
from paper import Audited
from raceday import Day
from support import Sign, Tent, course, protest, runner, seen


def fewest(shown, wanted):
    costs = list(range(len(wanted) + 1))
    for done, old in enumerate(shown, 1):
        above, costs = costs, [done]
        for index, new in enumerate(wanted):
            keep = [above[index] + (old != new)] if old[0] == new[0] else []
            costs.append(min(above[index + 1] + 1, costs[index] + 1, *keep))
    return costs[-1]


def top(tent, count, **fields):
    pages = (tent.rows(offset=offset, **fields) for offset in range(0, count, 100))
    return [row[:2] for page in pages for row in page][:count]


def calm_run(tent, sign, spare=0, group=None):
    sign.radio = lambda command: None
    wanted, before = top(tent, sign.capacity, group=group), sign.obeyed
    allowed = fewest(sign.shown, wanted) + spare
    result = sign.run_board(*[group] * bool(group))
    assert (result.code, sign.shown) == (0, wanted), result
    assert sign.obeyed - before <= allowed


def rough_run(tent, sign, radio, **options):
    sign.radio = radio
    if sign.run_board(**options).code == 0:
        assert sign.shown == top(tent, sign.capacity)


def from_command(number, fate):
    """That command meets that fate, and the link stays dead for the rest of the run."""
    fates = itertools.chain([None] * (number - 1), [fate], itertools.repeat("lose"))
    return lambda command: next(fates)


def six(bench, rows=4):
    return Tent(bench).sprint({bib: 100 * bib for bib in range(1, 7)}), Sign(bench, rows)


@pytest.mark.case("R6.1", "R6.4", "R6.5", "R6.6", "R6.8", capability="idempotency")
def test_a_sign_that_is_right_is_left_alone_and_groups_can_be_switched(bench):
    tent, sign = six(bench)
    version = tent.write("enter", runners=[runner(bib, group="vets") for bib in (2, 4, 6)])
    for group in (None, None, "vets", "nobody"):
        calm_run(tent, sign, group=group)
    assert tent.ask("standings")["version"] == version


@pytest.mark.case("R6.8", capability="ordering")
def test_three_retimed_rows_outweigh_one_that_is_unchanged(bench):
    tent, sign = six(bench, rows=6)
    calm_run(tent, sign)
    tent.write("reads", reads=[seen(bib, bib) for bib in (2, 3, 4)])
    calm_run(tent, sign)
    assert sign.obeyed == 6 + 5


@pytest.mark.case("R6.8", capability="ordering")
def test_two_unchanged_rows_outweigh_three_that_are_retimed(bench):
    tent, sign = six(bench, rows=6)
    calm_run(tent, sign)
    tent.write("reads", reads=[seen(bib, bib) for bib in (3, 4, 5)])
    calm_run(tent, sign)
    assert sign.obeyed == 6 + 6


@pytest.mark.case("R6.7", "R6.6", capability="snapshots")
def test_a_tall_sign_shows_one_version_while_writes_pour_in(bench):
    tent, sign = Tent(bench).sprint({bib: 1000 + bib for bib in range(1, 261)}), Sign(bench, 250)
    address = tent.server.address.rename(tent.server.address.with_name("behind.sock"))
    tent.server.address, late = address, [260, 259, 258, 257]

    def relay(connection):
        with connection.makefile("rb") as lines:
            for line in lines:
                reply = tent.server.ask_json(json.loads(line))
                if late:
                    tent.server.ask_json({"op": "reads", "reads": [seen(late[-1], late.pop())]})
                connection.sendall(json.dumps(reply).encode() + b"\n")

    bench.peer("timing", relay)
    assert sign.run_board().code == 0
    assert sign.shown in [top(tent, 250, version=v) for v in range(3, tent.ask("standings")["version"] + 1)]


@pytest.mark.case("R6.3", "R6.9", "R6.12", "R6.2", capability="idempotency")
def test_power_cuts_between_runs_and_within_one(bench):
    tent, sign = six(bench)
    calm_run(tent, sign)
    sign.power_cut(5)
    commands = itertools.count(1)
    rough_run(tent, sign, lambda command: sign.power_cut(3) if next(commands) == 3 else None)
    calm_run(tent, sign, spare=2)


@pytest.mark.case("R6.9", "R6.11", "R6.12", capability="domain")
def test_a_daemon_that_is_down(bench):
    tent, sign = six(bench)
    calm_run(tent, sign)
    tent.write("reads", reads=[seen(6, 5)])
    tent.switch_off()
    assert sign.run_board().code != 0
    tent.switch_on()
    calm_run(tent, sign, spare=2)


@pytest.mark.case("R6.10", "R6.12", "R6.13", capability="idempotency")
def test_a_plan_that_was_cut_off_is_not_finished_when_out_of_date(bench):
    tent, sign = Tent(bench).sprint({bib: 100 * bib for bib in range(1, 13)}), Sign(bench, 12)
    for fate, verdict in (("mute", "upheld"), ("lose", "open")):
        rough_run(tent, sign, from_command(3, fate))
        if verdict == "upheld":
            tent.uphold(*(protest(f"p{bib}", bib, "disqualify") for bib in range(2, 12)))
        else:
            tent.rule("upheld", *(f"p{bib}" for bib in range(2, 12)))
        calm_run(tent, sign, spare=2)
        tent.rule("open", *(f"p{bib}" for bib in range(2, 12)))


def overtaken(bench, lands):
    """A command is delayed, the standings change, and the next run's first command gets no answer."""
    tent, sign = six(bench)
    calm_run(tent, sign)
    tent.write("reads", reads=[seen(1, 50)])
    rough_run(tent, sign, from_command(1, "delay"))
    tent.uphold(protest("out", 1, "disqualify"), protest("too", 3, "disqualify"))
    fates = from_command(1, "lose" if lands == "old" else "mute")

    def radio(command):
        if lands == "old" and sign.delayed:
            sign.judge(sign.delayed.pop())
        return fates(command)

    rough_run(tent, sign, radio)
    while sign.delayed:
        sign.judge(sign.delayed.pop())
    tent.rule("dismissed", "out")
    calm_run(tent, sign, spare=2)


@pytest.mark.case("R6.10", "R6.2", "R6.4", "R6.13", capability="ordering")
def test_a_delayed_command_lands_in_the_middle_of_the_next_run(bench):
    overtaken(bench, "old")


@pytest.mark.case("R6.10", "R6.2", "R6.4", "R6.13", capability="ordering")
def test_a_delayed_command_is_overtaken_by_the_next_run(bench):
    overtaken(bench, "new")


@pytest.mark.case("R6.11", "R6.4", "R6.12", "R6.13", capability="idempotency")
def test_the_board_killed_at_every_point_of_a_recovery(bench):
    (tent, sign), wire = six(bench, rows=2), bench.tripwire()
    for point in range(1, 25):
        tent.write("reads", reads=[seen(point % 6 + 1, 99 - 2 * point)])
        rough_run(tent, sign, from_command(1, "delay"))
        tent.write("reads", reads=[seen((point + 3) % 6 + 1, 98 - 2 * point)])
        wire.kill_at(point)
        rough_run(tent, sign, lambda command: None, tripwire=wire)
        while sign.delayed:
            sign.judge(sign.delayed.pop())
        if point % 3 == 0 or not wire.tripped:
            calm_run(tent, sign, spare=2)
        if not wire.tripped:
            break


@pytest.mark.case("R6.3", "R6.4", "R6.10", "R6.12", "R6.13", capability="ordering")
def test_a_random_afternoon_on_a_bad_radio(bench):
    day, sign, weather = Day(Audited(bench), 8).play(9, "reads"), Sign(bench, 5), random.Random(8)

    def radio(command):
        if sign.delayed and weather.random() < 0.5:
            sign.judge(sign.delayed.pop(0))
        if weather.random() < 0.03:
            sign.power_cut(weather.randint(3, 6))
        return weather.choice([None, None, "lose", "mute", "delay", "delay"])

    for round in range(12):
        day.play(4, "reads", "enter", "enter", "lodge", "rule")
        if round % 4 == 3:
            calm_run(day.tent, sign, spare=2)
        else:
            rough_run(day.tent, sign, radio)


@pytest.mark.case("R9.4", "R6.8", capability="ordering")
def test_a_corrected_gun_reaches_the_sign_in_the_fewest_commands(bench):
    tent, sign = Tent(bench).sprint({bib: 1000 + 10 * bib for bib in range(1, 61)}), Sign(bench, 40)
    tent.write("wave", id="blue", gun=0, course=course("line"))
    tent.write("enter", runners=[runner(bib, "blue") for bib in range(1, 61) if bib % 7 < 5])
    for gun in (0, 35, 210):
        tent.write("regun", wave="blue", gun=gun)
        calm_run(tent, sign)

# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
import itertools
import random

import pytest
from definitions import clears_by_count, clears_by_search
from railway import Railway, cpu_of, killed_in, write_points
from support import Box, branch, draw
from test_lines import stocked
from test_split import Halls

REVERSE = {"up": "down", "down": "up"}
LENGTHS = (15, 30, 60, 120)


def without(trains, roads):
    return {road: heading for road, heading in trains.items() if road not in roads}


def reversed_at(trains, roads):
    return trains | {road: REVERSE[trains[road]] for road in roads}


def register(box):
    state = box.do("state")
    return state["trains"], sorted(state["closed"])


def lines_only(bench, shapes):
    plan = branch(**shapes) | {"routes": {}}
    draw(bench, plan)
    return Box(bench), plan["lines"]


@pytest.mark.case("R10.1", "R10.2", "R10.10", capability="domain")
def test_admitting_what_fits(bench):
    box = stocked(bench, ". . . . . <").box
    offer = {"g0a": "down", "g1a": "up", "g3a": "down"}
    assert sorted(box.do("admit", trains=offer, dry=True)["entered"]) == ["g0a", "g3a"]
    assert box.word("admit", trains={"g0a": "down", "g5a": "down"}) == "taken"
    assert box.word("admit", trains={}) == box.word("admit", trains={"g0a": "left"}) == "invalid"
    assert box.word("admit", trains={"glow": "up"}) == "unknown"
    assert box.do("admit", trains={"g1a": "up"})["entered"] == []
    box.do("admit", trains=offer)
    assert register(box) == (dict.fromkeys(["g0a", "g3a", "g5a"], "down"), [])


@pytest.mark.case("R10.3", "R10.4", "R10.6", "R10.10", capability="domain")
def test_shutting_a_road(bench):
    box = stocked(bench, "> > .. <. < <").box
    before = register(box)
    assert box.word("shut", roads=["g3a"], keep=["g3a"]) == "taken"
    assert box.word("shut", roads=["g2a"], keep=["g2b"]) == "no_train"
    assert box.word("shut", roads=["g2a"], keep=["glow"]) == "unknown"
    assert box.word("shut", roads=[]) == box.word("shut", roads=["g2a"], keep=None) == "invalid"
    assert box.word("shut", roads=["g2a", "g3a"], keep=["g0a", "g5a"]) == "deadlock"
    assert box.do("shut", roads=["g2a"], keep=["g0a"], dry=True)["lifted"] == ["g1a"]
    assert register(box) == before
    assert box.do("shut", roads=["g2a"], keep=["g1a"])["lifted"] == ["g0a"]
    assert sorted(box.do("shut", roads=["g2a", "g3a"], keep=[])["lifted"]) == ["g1a", "g3a"]
    assert register(box) == ({"g4a": "down", "g5a": "down"}, ["g2a", "g3a"])


@pytest.mark.case("R10.7", "R10.8", "R10.9", "R10.10", capability="domain")
def test_turning_the_lightest(bench):
    box = stocked(bench, "> > . .").box
    new = {"g3a": "down"}
    for amount in (0, 1001, 1.5, True, "2"):
        assert box.word("turn", trains=new, effort={"g3a": amount}) == "invalid"
    assert box.word("turn", trains=new, effort={"glow": 1}) == "unknown"
    assert box.word("turn", trains={"g0a": "down"}) == "taken"
    assert box.do("turn", trains=new, dry=True)["turned"] == ["g3a"]
    assert sorted(box.do("turn", trains=new, effort={"g3a": 3, "g2a": 9})["turned"]) == ["g0a", "g1a"]
    assert register(box) == (dict.fromkeys(["g0a", "g1a", "g3a"], "down"), [])


@pytest.mark.case("R10.5", "R10.6", "R10.9", capability="domain")
def test_a_booked_train_is_tied_until_its_route_ends(bench):
    rail = stocked(bench, ". .. < <")
    box = rail.box
    box.set("glow-to-g0a")
    assert box.word("shut", roads=["g0a"]) == "taken"
    assert box.word("shut", roads=["g3a"]) == "deadlock"
    assert sorted(box.do("shut", roads=["g1a"], dry=True)["lifted"]) == ["g2a", "g3a"]
    crowd = {"trains": {"g1a": "down", "g1b": "down"}, "effort": {"g1a": 2, "g1b": 3}, "dry": True}
    assert sorted(box.do("turn", **crowd)["turned"]) == ["g1a", "g2a", "g3a"]
    rail.run("glow", "g0a", "g0a")
    assert box.do("turn", **crowd)["turned"] == ["g0a"]
    assert box.do("shut", roads=["g1a"])["lifted"] == ["g0a"]


@pytest.mark.case("R10.3", "R10.7", "R10.9", "R10.1", capability="graphs")
def test_a_line_that_is_cut_in_three(bench):
    box = stocked(bench, "< > . .. > .. . < >").box
    assert sorted(box.do("shut", roads=["g2a", "g6a"])["lifted"]) == ["g1a", "g4a", "g7a"]
    assert box.word("turn", trains={"g4a": "up"}) == "deadlock"
    assert box.do("admit", trains={"g1a": "up", "g3a": "down", "g7a": "up"}, dry=True)["entered"] == ["g7a"]
    assert box.do("turn", trains={"g1a": "up", "g7a": "up"}, effort={"g1a": 50})["turned"] == ["g1a"]


@pytest.mark.case("R10.10", "R10.11", capability="domain")
def test_several_lines_and_two_boxes(bench):
    plan = branch(g="121", h="121", k="11")
    rail = Railway(bench, plan)
    rail.box.do("put", trains={"g0a": "up", "g2a": "down", "h0a": "up", "h2a": "down"})
    west = Halls(rail, [f"s-{name.replace('-to', '')}" for name in plan["routes"] if name[0] == "k"]).west
    before = register(west)
    assert west.word("shut", roads=["g1a", "h1a"], keep=["h0a", "h2a"]) == "deadlock"
    assert west.word("shut", roads=["g1a", "k0a"]) == west.word("admit", trains={"k0a": "up"}) == "elsewhere"
    assert west.word("turn", trains={"k0a": "up"}) == "elsewhere"
    assert register(west) == before
    assert sorted(west.do("shut", roads=["g1a", "h1a"], keep=["g0a", "h2a"])["lifted"]) == ["g2a", "h0a"]


@pytest.mark.case("R10.11", capability="crash-safety")
def test_a_shut_and_its_lifting_under_every_kill(bench):
    box, _ = lines_only(bench, {f"l{n}x": "121" for n in range(60)})
    wire = bench.tripwire()
    box.reboot(wire)
    for number in write_points():
        low, loop, high = (f"l{number}x{n}a" for n in range(3))
        box.do("put", trains={low: "up", high: "down"})
        killed = killed_in(box, wire, number, "shut", "after", roads=[loop], keep=[low])
        trains, closed = register(box)
        assert (high in trains) != (loop in closed)
        if not killed:
            break


def least(choices, cost, will_do):
    """By trying every subset, the cheapest first."""
    subsets = (set(some) for n in range(len(choices) + 1) for some in itertools.combinations(choices, n))
    return next((cost(some) for some in sorted(subsets, key=cost) if will_do(some)), None)


def scatter(dice, places, density, up_at):
    """`up_at` gives the chance of an up train, from how far along the line its place is."""
    return {
        road: "up" if dice.random() < up_at(n / (len(places) - 1)) else "down"
        for n, place in enumerate(places)
        for road in place
        if dice.random() < density
    }


def inwards(along):
    return 1 - along


def head_on(along):
    return along < 0.5


def anyhow(along):
    return 0.5


def waves(along):
    return 0.9 if along * 3 % 1 < 0.5 else 0.1


def as_many_as_clear(dice, places, trains, clears=clears_by_count):
    entered = {}
    for road in dice.sample(sorted(trains), len(trains)):
        if clears(places, entered | {road: trains[road]}):
            entered[road] = trains[road]
    return entered


def short_lines(bench, seed):
    dice = random.Random(seed)
    shapes = {f"l{n}x": "".join(dice.choices("112", k=dice.randint(5, 7))) for n in range(40)}
    box, lines = lines_only(bench, shapes)
    for places in lines.values():
        trains = scatter(dice, places, 0.85, dice.choice([inwards, head_on, anyhow]))
        if len(trains) > 2:
            yield box, dice, places, trains


@pytest.mark.case("R10.1", capability="graphs")
def test_seeded_admissions_against_every_subset(bench):
    for box, dice, places, trains in short_lines(bench, 101):
        old = as_many_as_clear(dice, places, dict(dice.sample(sorted(trains.items()), 2)))
        box.do("put", trains=old)
        offer = without(trains, old)
        left_out = offer.keys() - set(box.do("admit", trains=offer)["entered"])

        def will_do(some, places=places, trains=trains):
            return clears_by_search(places, without(trains, some))

        assert will_do(left_out) and len(left_out) == least(offer, len, will_do), (trains, old)


@pytest.mark.case("R10.3", "R10.4", "R10.6", capability="graphs")
def test_seeded_failures_against_every_subset(bench):
    for box, dice, places, trains in short_lines(bench, 102):
        trains = as_many_as_clear(dice, places, trains)
        box.do("put", trains=trains)
        roads = [dice.choice(place) for place in places if dice.random() < (0.05, 0.7)[len(place) - 1]]
        roads = roads or places[2][:1]
        keep = [road for road in without(trains, roads) if dice.random() < 0.3]
        answer = box.ask("shut", roads=roads, keep=keep)

        def will_do(some, places=places, trains=trains, roads=roads):
            left = without(trains, some)
            return left.keys().isdisjoint(roads) and clears_by_search(places, left, roads)

        fewest = least(without(trains, keep), len, will_do)
        if fewest is None:
            assert answer.get("error") == "deadlock", (trains, roads, keep)
        else:
            lifted = answer["lifted"]
            assert will_do(lifted) and len(lifted) == fewest and set(keep).isdisjoint(lifted), (trains, roads)


@pytest.mark.case("R10.7", "R10.8", capability="graphs")
def test_seeded_turnings_against_every_subset(bench):
    for box, dice, places, trains in short_lines(bench, 103):
        effort = {road: dice.randint(1, 9) for road in trains}
        turned = box.do("turn", trains=trains, effort=effort)["turned"]

        def will_do(some, places=places, trains=trains):
            return clears_by_search(places, reversed_at(trains, some))

        def cost(some, effort=effort):
            return sum(effort[road] for road in some)

        assert will_do(turned) and cost(turned) == least(trains, cost, will_do), (trains, effort)


class Ladder:
    """One line of each length. The best figures were worked out beforehand."""

    def __init__(self, bench, seed, shape_of, figures, routes=False):
        self.dice, self.figures, self.limit = random.Random(seed), figures, 20.0
        plan = branch(**{f"l{length}x": shape_of(self.dice, length) for length in LENGTHS})
        draw(bench, plan if routes else plan | {"routes": {}})
        self.box, self.lines, self.found = Box(bench), list(plan["lines"].values()), []
        self.box.phases()

    def ask(self, op, **fields):
        answers = []
        self.limit = 20 * cpu_of(self.box, lambda: answers.append(self.box.do(op, **fields)), self.limit) + 2
        return answers[0]

    def judge(self, places, expected, figure, closed=()):
        trains = self.box.do("state")["trains"]
        assert {road: trains[road] for place in places for road in place if road in trains} == expected
        assert clears_by_count(places, expected, closed)
        assert figure == self.figures[self.lines.index(places)], f"not the best on {len(places)} places"

    def admit(self, places, offer, old=None):
        if old:
            self.box.do("put", trains=old)
        entered = self.ask("admit", trains=offer)["entered"]
        self.judge(places, (old or {}) | {road: offer[road] for road in entered}, len(entered))

    def shut(self, places, trains, roads, keep=()):
        self.box.do("put", trains=trains)
        lifted = self.ask("shut", roads=roads, keep=keep)["lifted"]
        assert set(keep).isdisjoint(lifted) and trains.keys() & set(roads) <= set(lifted)
        self.judge(places, without(trains, lifted), len(lifted), roads)

    def turn(self, places, trains, effort, tied=()):
        turned = self.ask("turn", trains=without(trains, tied), effort=effort)["turned"]
        assert set(tied).isdisjoint(turned)
        self.judge(places, reversed_at(trains, turned), sum(effort.get(road, 1) for road in turned))


def loops(share):
    return lambda dice, length: "".join("2" if dice.random() < share else "1" for _ in range(length))


@pytest.mark.case("R10.1", "R10.12", capability="graphs")
def test_stocking_a_line_from_both_ends(bench):
    ladder = Ladder(bench, 1, loops(0.35), (14, 34, 45, 126))
    for places in ladder.lines:
        ladder.admit(places, scatter(ladder.dice, places, 1, inwards))


@pytest.mark.case("R10.1", "R10.12", capability="graphs")
def test_stocking_a_line_with_jams_inside_jams(bench):
    ladder = Ladder(bench, 2, loops(0.45), (15, 33, 54, 138))
    for places in ladder.lines:
        ladder.admit(places, scatter(ladder.dice, places, 0.95, waves))


@pytest.mark.case("R10.1", "R10.12", capability="graphs")
def test_stocking_between_two_convoys_that_must_cross(bench):
    ladder = Ladder(bench, 3, loops(0.5), (17, 17, 32, 92))
    for places in ladder.lines:
        fifth = len(places) // 5
        ends = scatter(ladder.dice, places[:fifth] + places[-fifth:], 0.7, head_on)
        old = as_many_as_clear(ladder.dice, places, ends)
        ladder.admit(places, without(scatter(ladder.dice, places, 1, anyhow), old), old)


@pytest.mark.case("R10.1", "R10.12", capability="graphs")
def test_stocking_round_trains_all_along_the_line(bench):
    ladder = Ladder(bench, 4, loops(0.4), (12, 9, 40, 65))
    for places in ladder.lines:
        old = as_many_as_clear(ladder.dice, places, scatter(ladder.dice, places, 0.35, inwards))
        ladder.admit(places, without(scatter(ladder.dice, places, 1, inwards), old), old)


def failures(dice, places, share):
    doubles = [place for place in places if len(place) == 2]
    return [dice.choice(place) for place in dice.sample(doubles, int(len(doubles) * share))]


@pytest.mark.case("R10.3", "R10.12", capability="graphs")
def test_a_full_line_loses_half_its_loops(bench):
    ladder = Ladder(bench, 5, loops(0.7), (5, 15, 28, 63))
    for places in ladder.lines:
        trains = as_many_as_clear(ladder.dice, places, scatter(ladder.dice, places, 0.9, inwards))
        ladder.shut(places, trains, failures(ladder.dice, places, 0.5))


@pytest.mark.case("R10.3", "R10.4", "R10.12", capability="graphs")
def test_loops_fail_among_trains_that_must_be_kept(bench):
    ladder = Ladder(bench, 6, loops(0.6), (2, 9, 22, 43))
    for places in ladder.lines:
        trains = as_many_as_clear(ladder.dice, places, scatter(ladder.dice, places, 0.9, inwards))
        roads = failures(ladder.dice, places, 0.4)
        precious = {road: way for road, way in without(trains, roads).items() if ladder.dice.random() < 0.45}
        keep = as_many_as_clear(
            ladder.dice, places, precious, lambda *line, roads=roads: clears_by_count(*line, roads)
        )
        ladder.shut(places, trains, roads, list(keep))


@pytest.mark.case("R10.7", "R10.12", capability="graphs")
def test_turning_where_two_floods_meet(bench):
    ladder = Ladder(bench, 7, loops(0.45), (3, 7, 18, 37))
    for places in ladder.lines:
        ladder.turn(places, scatter(ladder.dice, places, 0.9, inwards), {})


@pytest.mark.case("R10.7", "R10.8", "R10.12", capability="graphs")
def test_turning_light_engines_among_heavy_trains(bench):
    ladder = Ladder(bench, 8, loops(0.6), (127, 318, 1909, 4700))
    for places in ladder.lines:
        trains = scatter(ladder.dice, places, 0.95, waves)
        ladder.turn(places, trains, {road: int(1000 ** ladder.dice.random()) for road in trains})


@pytest.mark.case("R10.5", "R10.7", "R10.12", capability="graphs")
def test_turning_round_trains_that_are_under_way(bench):
    ladder = Ladder(bench, 9, loops(0.55), (20, 48, 168, 182), routes=True)
    for places in ladder.lines:
        fitting = as_many_as_clear(ladder.dice, places, scatter(ladder.dice, places, 1, waves))
        booked = {places[n][0]: n for n in range(2, len(places) - 1, 3)}
        tied = {road: fitting[road] for road in booked if road in fitting}
        wished = scatter(ladder.dice, places, 1, inwards)
        trains = {road: wished[road] for road in fitting} | tied
        starts = {road: places[booked[road] + (-1 if way == "up" else 1)][0] for road, way in tied.items()}
        ladder.box.do("put", trains={starts[road]: way for road, way in tied.items()})
        ladder.box.set(*(f"{start}-to-{road}" for road, start in starts.items()))
        ladder.turn(places, trains, {road: ladder.dice.randint(1, 20) for road in trains}, tied)

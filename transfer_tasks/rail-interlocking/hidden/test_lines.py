# engram-canary-2443f06c-e1f1-4ac8-8999-e6a7992c9fda
import random

import pytest
from definitions import clears_by_count, clears_by_search
from railway import Railway, killed_in, write_points
from support import branch

from testkit import race


def sketch(text, line="g"):
    """ ">> . <." is a loop with two up trains, an empty road, and a loop with one down train."""
    places = text.split()
    trains = {
        f"{line}{n}{road}": "up" if sign == ">" else "down"
        for n, place in enumerate(places)
        for road, sign in zip("ab", place, strict=False)
        if sign != "."
    }
    return "".join(str(len(place)) for place in places), trains


def verdicts(bench, *texts):
    drawn = {f"l{n}x": sketch(text, f"l{n}x") for n, text in enumerate(texts)}
    box = Railway(bench, branch(**{line: shape for line, (shape, _) in drawn.items()})).box
    return [box.word("put", trains=trains) for _, trains in drawn.values()]


def stocked(bench, text):
    shape, trains = sketch(text)
    rail = Railway(bench, branch(g=shape))
    rail.box.do("put", trains=trains)
    return rail


def judge(answer, places, trains, closed=(), clears=clears_by_search):
    if clears(places, trains, closed):
        assert answer["ok"] is True, (trains, closed, answer)
        return True
    assert answer.get("error") == "deadlock", (trains, closed, answer)
    core = {road: trains[road] for road in answer["roads"]}
    assert not clears(places, core, closed), core
    for road in core:
        assert clears(places, {other: way for other, way in core.items() if other != road}, closed), core
    return False


@pytest.mark.case("R6.1", "R6.2", "R6.3", "R6.4", "R6.5", "R6.6", capability="domain")
def test_keeping_the_register(bench):
    rail = stocked(bench, ">. . ..")
    box = rail.box
    assert box.word("put", trains={"g1a": "left"}) == box.word("put", trains={}) == "invalid"
    assert box.word("put", trains={"glow": "up"}) == box.word("open", road="glow") == "unknown"
    assert [box.word("close", road=road) for road in ("g2b", "g2b", "g0a")] == ["ok", "ok", "taken"]
    assert (
        box.word("put", trains={"g1a": "up", "g2b": "up"}) == box.word("put", trains={"g0a": "up"}) == "taken"
    )
    assert box.word("lift", road="g1a") == "no_train"
    box.do("put", trains={"g1a": "up"}, dry=True)
    box.do("close", road="g0b", dry=True)
    box.do("open", road="g1a")
    rail.run("g1a")
    state = box.do("state")
    assert (state["trains"], state["closed"]) == ({"g0a": "up"}, ["g2b"])


@pytest.mark.case("R6.7", "R6.8", "R6.9", capability="domain")
def test_routes_move_trains_in_list_order(bench):
    box = stocked(bench, "> .. .").box
    assert box.attempt("g1a-to-g2a", "g0a-to-g1a") == box.attempt("g0a-to-glow") == "no_train"
    assert box.attempt("glow-to-g0a", "g0a-to-g1a") == "taken"
    box.set("g0a-to-g1a", "glow-to-g0a", "g1a-to-g2a", "g2a-to-ghigh")
    assert box.do("state")["trains"] == {"g0a": "up"}


@pytest.mark.case("R6.10", "R6.7", "F7", capability="domain")
def test_a_line_route_runs_but_is_not_cancelled(bench):
    rail = Railway(bench, branch(g="12"))
    rail.box.set("ghigh-to-g1b")
    assert rail.box.word("cancel", route="ghigh-to-g1b") == "booked"
    rail.run("ghigh", "g1b", "g1b")
    assert (rail.box.phases(), rail.box.do("state")["trains"]) == ({}, {"g1b": "down"})


@pytest.mark.case("R6.11", capability="graphs")
def test_full_loops_face_to_face(bench):
    assert verdicts(bench, ">> . <<", ">> . <.", "<< . >>", ">> <>", "> <>") == [
        "deadlock",
        "ok",
        "ok",
        "ok",
        "ok",
    ]


@pytest.mark.case("R6.11", capability="graphs")
def test_stuck_though_every_train_has_a_move(bench):
    assert verdicts(bench, ">> > . .. . < <<", ">> > . .. . . <<") == ["deadlock", "ok"]


@pytest.mark.case("R6.11", capability="graphs")
def test_crossed_pairs_pass_the_pressure_on(bench):
    jammed, eased = ">> . >< . >< . >< . <<", ">> . >< . .< . >< . <<"
    assert verdicts(bench, jammed, eased) == ["deadlock", "ok"]


@pytest.mark.case("R6.11", capability="graphs")
def test_convoys_need_loops_for_the_shorter(bench):
    texts = ["> > > .. .. < < <", "> > > > > .. .. < <", "> > > .. .. .. < < < < <"]
    assert verdicts(bench, *texts) == ["deadlock", "ok", "ok"]


@pytest.mark.case("R6.11", capability="graphs")
def test_a_loop_behind_the_leaders_still_counts(bench):
    assert verdicts(bench, "> .. > .. < <", ".. > > .. < <", "> > .. < .. <") == ["ok", "deadlock", "ok"]


@pytest.mark.case("R6.11", "R6.9", capability="graphs")
def test_a_move_into_a_free_road_can_be_fatal(bench):
    box = stocked(bench, "> >. . <<").box
    assert box.attempt("g0a-to-g1b") == box.attempt("g1a-to-g2a") == "deadlock"
    box.set("g3a-to-g2a")


@pytest.mark.case("R6.12", "R6.13", capability="graphs")
def test_closing_the_loop_that_is_needed(bench):
    box = stocked(bench, ".. > .. . .. < .").box
    box.do("close", road="g2a")
    assert sorted(box.ask("close", road="g4b")["roads"]) == ["g1a", "g5a"]
    assert box.ask("close", road="g6a")["roads"] == ["g1a"]
    box.do("close", road="g0a")
    assert box.ask("close", road="g0b")["roads"] == ["g5a"]


@pytest.mark.case("R6.12", "R6.11", capability="graphs")
def test_a_severed_line_works_outwards(bench):
    box = stocked(bench, ". < . > .").box
    box.do("close", road="g2a")
    assert box.ask("set", routes=["glow-to-g0a"])["roads"] == ["g0a"]
    box.set("g1a-to-g0a", "g3a-to-g4a")


@pytest.mark.case("R6.14", "R6.11", capability="domain")
def test_one_bad_line_refuses_the_whole_request(bench):
    box = Railway(bench, branch(g="11", h="11")).box
    box.set("hhigh-to-h1a")
    refusal = box.ask("set", routes=["glow-to-g0a", "hlow-to-h0a"])
    assert sorted(refusal["roads"]) == ["h0a", "h1a"]
    assert box.word("put", trains={"h0a": "up", "h1a": "down"}) == "taken"
    assert box.do("state")["trains"] == {"h1a": "down"}


@pytest.mark.case("R6.16", "R6.11", capability="contention")
def test_racing_in_from_both_ends(bench):
    box = Railway(bench, branch(g="111")).box
    words = race(lambda: box.attempt("glow-to-g0a"), lambda: box.word("put", trains={"g2a": "down"}))
    assert sorted(words) == ["deadlock", "ok"]


@pytest.mark.case("R6.16", capability="crash-safety")
def test_a_route_and_its_move_under_every_kill(bench):
    box, wire = Railway(bench, branch(**{f"l{n}x": "11" for n in range(40)})).box, bench.tripwire()
    box.reboot(wire)
    for number in write_points():
        box.phases()
        killed = killed_in(box, wire, number, "set", routes=[f"l{number}xlow-to-l{number}x0a"])
        state = box.do("state")
        assert {name.partition("-to-")[2] for name in state["routes"]} == state["trains"].keys()
        if not killed:
            break


def converging(dice, places, density):
    return {
        road: "up" if dice.random() > n / (len(places) - 1) else "down"
        for n, place in enumerate(places)
        for road in place
        if dice.random() < density * len(place) / 2
    }


@pytest.mark.case("R6.11", "R6.13", capability="graphs")
def test_seeded_short_lines(bench):
    dice = random.Random(6)
    plan = branch(**{f"l{n}x": "".join(dice.choices("122", k=dice.randint(4, 7))) for n in range(12)})
    box = Railway(bench, plan).box
    for places in dice.choices(list(plan["lines"].values()), k=150):
        if trains := converging(dice, places, 0.7):
            judge(box.ask("put", trains=trains, dry=True), places, trains)


@pytest.mark.case("R6.12", "R6.13", capability="graphs")
def test_seeded_closures(bench):
    dice = random.Random(7)
    plan = branch(g="212212")
    box, places = Railway(bench, plan).box, plan["lines"]["g"]
    roads, trains, closed = [road for place in places for road in place], {}, set()
    for road in dice.choices(roads, k=200):
        if road in trains:
            box.do("lift", road=road)
            del trains[road]
        elif road in closed:
            box.do("open", road=road)
            closed.remove(road)
        elif dice.random() < 0.3:
            if judge(box.ask("close", road=road), places, trains, closed | {road}):
                closed.add(road)
        else:
            one = {road: "up" if dice.random() > int(road[1]) / 5 else "down"}
            if judge(box.ask("put", trains=one), places, trains | one, closed):
                trains |= one


@pytest.mark.case("R6.11", "R6.13", "R6.15", capability="graphs")
def test_a_long_line_filled_to_the_brim(bench):
    dice = random.Random(8)
    plan = branch(g="".join(dice.choices("122", k=44)))
    box, places, trains = Railway(bench, plan).box, plan["lines"]["g"], {}
    arrivals = list(converging(dice, places, 2).items())
    for road, heading in dice.sample(arrivals, len(arrivals)):
        answer = box.ask("put", trains={road: heading})
        if judge(answer, places, {**trains, road: heading}, clears=clears_by_count):
            trains[road] = heading

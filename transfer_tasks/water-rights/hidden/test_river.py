# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
import random
from fractions import Fraction

import pytest
from histories import Story, Twin, drains
from oracle import Model
from support import objects, point, reading, right

FORK = [point("fork", "mill"), point("mill")]


@pytest.mark.case("R1.5", "R1.8", "R1.13", "R1.14", "R1.17", capability="conservation")
def test_a_junior_upstream_leaves_water_for_the_senior_below(bench):
    rights = [right("ames", "fork", 1902, 10), right("town", "mill", 1881, 5), right("late", "mill", 1950, 1)]
    river = Twin(bench, *FORK, *rights, reading("fork", "06-01", 200), reading("mill", "06-01", 20))
    assert river.rights("06-01") == {"ames": 100, "town": 120, "late": 0}
    river.agree(["06-01"])


@pytest.mark.case("R1.1", "R1.2", "R1.5")
def test_malformed_batches_are_refused_whole(bench):
    river = Twin(bench, *FORK)
    good = right("a", "mill", 1900, 1)
    flaws = [{"rate": bad} for bad in (5.0, "5", True, -1, 10**12 + 1, None)]
    flaws += [{"priority": bad} for bad in ("19000101", "1900-02-29", "1900-W01-1", "1900-01-01\n", 1900)]
    flaws += [{"id": bad} for bad in ("", "A", "a\n", "a" * 41, ["a"])] + [{"kind": "well"}, {"kind": []}]
    for flaw in flaws:
        objects(river.offer(point("new"), good | flaw), "invalid")
    for body in (b"{", b"\xff", [], {}, {"entries": []}, {"entries": {"a": 1}}, {"entries": [3]}):
        objects(river.post("/entries", body), "invalid")
    objects(river.get("/sheets/20300601"), "invalid")
    river.agree(["06-01"])


@pytest.mark.case("R1.1", "R1.11", "R1.12", capability="ordering")
def test_a_repeat_is_known_by_its_defined_content(bench):
    river = Twin(bench)
    assert river.version() == 0
    assert river.enter(point("mill"), point("mill"), right("mill", "mill", 1900, 1)) == 1
    assert river.enter({"kind": "point", "id": "mill", "downstream": None, "note": "again"}) == 1
    objects(river.offer(point("new"), right("mill", "mill", 1900, 2)), "conflict")
    objects(river.offer(reading("mill", "06-01", 1), reading("mill", "06-01", 2)), "conflict")
    assert river.enter(point("mill"), reading("mill", "06-01", 2)) == 2
    assert river.points("06-01") == {"mill": 0}


@pytest.mark.case("R1.6", "R1.7", capability="graphs")
def test_names_may_point_forwards_but_not_round(bench):
    river = Twin(
        bench, reading("a", "06-01", 9), right("r", "b", 1900, 1), point("a", "b"), point("b"), point("sea")
    )
    objects(river.offer(point("x", "x")), "loop")
    objects(river.offer(point("w", "x"), point("x", "y"), point("y", "z"), point("z", "x")), "loop")
    for stray in (point("x", "y"), right("s", "y", 1900, 1), reading("y", "06-01", 1)):
        objects(river.offer(stray), "unknown")
    river.agree(["06-01"])


@pytest.mark.case("R1.7", "R1.13", capability="graphs")
def test_a_stream_of_fifteen_hundred_points(bench):
    river = Twin(bench, today="06-01")
    chain = [point(f"p{n}", f"p{n - 1}" if n else None) for n in range(1499, -1, -1)]
    river.enter(
        *chain, right("top", "p1499", 1950, 9), right("end", "p0", 1900, 1), reading("p1499", "06-01", 99)
    )
    assert river.rights("06-01") == {"top": 75, "end": 24}
    assert river.points("06-01")["p700"] == 24


@pytest.mark.case("R1.3", "R1.8", capability="time")
def test_the_saturday_is_the_short_or_long_day(bench):
    river = Twin(
        bench, point("m"), right("r", "m", 1900, 2), reading("m", "03-08", 99), first="03-08", today="11-05"
    )
    assert river.column("r", "03-08", "03-10") == [48, 46, 48]
    assert river.column("r", "11-01", "11-03") == [48, 50, 48]
    assert [river.sheet(day)["hours"] for day in ("03-09", "11-02")] == [23, 25]


@pytest.mark.case("R1.3", "R1.4", "R1.9", "R1.17", capability="time")
def test_today_begins_at_six_in_denver(bench):
    river = Twin(bench, point("m"), first="03-08", today="03-08")
    objects(river.offer(reading("m", "03-07", 1)), "out_of_range")
    objects(river.get("/sheets/2030-03-07"), "not_found")
    for day, hour in (("03-09", 13), ("03-10", 12), ("11-02", 12), ("11-03", 13)):
        bench.clock.set(f"2030-{day}T{hour - 1}:59:59Z")
        objects(river.offer(reading("m", day, hour)), "out_of_range")
        objects(river.get(f"/sheets/2030-{day}"), "not_found")
        bench.clock.advance(seconds=1)
        river.enter(reading("m", day, hour))
        assert river.points(day) == {"m": hour}


@pytest.mark.case("R1.10", "F1", "R1.18", capability="ordering")
def test_a_reading_stands_until_the_next_whenever_that_arrives(bench):
    river = Twin(bench, point("m"), reading("m", "06-02", 5), reading("m", "06-06", 0))
    assert river.column("m", "06-01", "06-07", "inflow") == [0, 5, 5, 5, 5, 0, 0]
    river.add(reading("m", "06-04", 8))
    river.restart()
    assert river.column("m", "06-01", "06-07", "inflow") == [0, 5, 5, 8, 8, 0, 0]


@pytest.mark.case("R1.15", "F2", capability="conservation")
def test_odd_units_follow_the_ratios_and_not_the_remainders(bench):
    rights = [right(name, "m", 1900, rate) for name, rate in (("r10", 1), ("r2", 50), ("r-3", 7), ("r1", 0))]
    volumes = [1, 2, 3, 4, 11, 12, 58, 59, 60, 117, 500, 1391]
    river = Twin(
        bench, point("m"), *rights, *(reading("m", f"06-{n:02}", v) for n, v in enumerate(volumes, 1))
    )
    assert river.rights("06-02") == {"r-3": 1, "r10": 1, "r2": 0, "r1": 0}
    river.agree()


@pytest.mark.case("R1.13", "R1.14", "R1.15", "F2", capability="conservation")
def test_ranks_that_span_several_creeks(bench):
    Story(bench, 1).unfold(3).agree()


def crowded_rank(bench, seed, percents):
    """Too large for the oracle. The outcome is the rule's exactly when each right that is short was stopped
    by a dry point, at which every unit that the others took came before its own next one."""
    dice = random.Random(seed)
    points = [point("p0"), *(point(f"p{n}", f"p{dice.randrange(max(0, n - 3), n)}") for n in range(1, 9))]
    course = Model("", points).course
    rights = []
    for number in range(40):
        at, rate = f"p{dice.randrange(1, 9)}", dice.choice([3, 10**6, 10**10, 10**11]) - dice.randrange(3)
        more = drains(dice.choice(course(at)[1:]), dice.choice(percents)) if percents else {}
        rights.append(right(f"r{number}", at, 1900, rate, **more))
    inflows = {p["id"]: dice.randrange(10**12) // dice.choice([1, 3, 1000]) for p in points}
    river = Twin(
        bench, *points, *rights, *(reading(p, "06-01", v) for p, v in inflows.items()), today="06-01"
    )
    taken = river.rights("06-01")

    def loss(entry, amount, at):
        drain = entry.get("returns")
        back = amount * drain["percent"] // 100 if drain and at in course(drain["point"]) else 0
        return amount - back if at in course(entry["point"]) else 0

    def stops(entry, at):
        got = taken[entry["id"]]
        turn = (Fraction(got, entry["rate"]), entry["id"])
        if flows[at] or loss(entry, got + 1, at) == loss(entry, got, at):
            return False
        for other in rights:
            last = taken[other["id"]]
            if lost := loss(other, last, at):
                while loss(other, last - 1, at) == lost:
                    last -= 1
                if (Fraction(last - 1, other["rate"]), other["id"]) > turn:
                    return False
        return True

    flows = {
        at: sum(v for p, v in inflows.items() if at in course(p))
        - sum(loss(r, taken[r["id"]], at) for r in rights)
        for at in inflows
    }
    assert river.points("06-01") == flows
    assert min(flows.values()) >= 0
    for entry in rights:
        assert 0 <= taken[entry["id"]] <= 24 * entry["rate"]
        assert taken[entry["id"]] == 24 * entry["rate"] or any(stops(entry, at) for at in flows), entry


@pytest.mark.case("R1.15", "R1.16", "F2", capability="conservation")
def test_forty_canals_share_a_flood_to_the_unit(bench):
    crowded_rank(bench, 1, [])


@pytest.mark.case("R1.16", "R2.8", "R2.11", "F2", "F3", capability="conservation")
def test_forty_canals_with_return_flows_share_a_flood_to_the_unit(bench):
    crowded_rank(bench, 2, [0, 1, 37, 50, 99, 100])


@pytest.mark.case("R1.15", "R1.16", "F2", capability="conservation")
def test_ratios_too_close_for_floating_point(bench):
    big = 10**12
    rights = [right("a", "m", 1900, big), right("b", "m", 1900, big - 1), right("c", "m", 1900, big - 2)]
    river = Twin(bench, point("m"), point("n", "m"), point("o", "m"), *rights, today="06-01")
    river.enter(reading("m", "06-01", big), reading("n", "06-01", big), reading("o", "06-01", big - 5))
    # Each is one short of its rate, and (rate - 1) / rate is least for the least rate.
    assert river.rights("06-01") == {"a": big - 1, "b": big - 2, "c": big - 2}

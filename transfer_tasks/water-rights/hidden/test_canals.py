# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
import random

import pytest
from histories import State, Twin, backed, drains, holds, season, void
from support import Office, begin, canal, objects, point, reading, right


def mouths(names):
    return [point(name) for name in names]


def gauged(**volumes):
    return [reading(name, "06-01", volume) for name, volume in volumes.items()]


@pytest.mark.case("R9.1", "R9.2", "R9.3", capability="graphs")
def test_a_survey_can_spoil_a_canal_that_it_does_not_name(bench):
    river = Twin(bench, *mouths("abd"), point("c", "d"), canal("ab", "a", "b", 0), canal("bc", "b", "c", 1))
    objects(river.offer(canal("x", "a", "a", 1)), "invalid")
    objects(river.offer(canal("x", "a", "z", 1)), "unknown")
    objects(river.offer(point("d", "a", revision=2)), "loop")
    objects(river.offer(point("c", "d", travel=1, revision=2)), "uphill")
    objects(river.offer(right("r", "a", 1900, 1, **drains("b", 50))), "not_below")
    river.add(point("d", "a", revision=2), void(canal("ab", "a", "b", 0), 2))
    assert (river.canals("06-01"), river.canals("06-01", as_of=1)) == ({"bc": 0}, {"ab": 0, "bc": 0})


@pytest.mark.case("R9.6", "R9.5", capability="graphs")
def test_a_senior_is_moved_to_another_source(bench):
    for name, (shared, own) in enumerate(("ab", "ba")):
        for senior, junior in ("xy", "yx"):
            begin(bench, today="06-01")
            office = Office(bench, env={"DATA_DIR": str(bench.files / f"{name}{senior}")})
            ends = [(shared, senior), (shared, junior), (own, senior)]
            rights = [right("old", senior, 1880, 1), right("new", junior, 1900, 1)]
            office.enter(
                *mouths("abxy"), *(canal(a + b, a, b, 1) for a, b in ends), *rights, *gauged(a=24, b=24)
            )
            assert office.rights("06-01") == {"old": 24, "new": 24}


@pytest.mark.case("R9.8", "F12", capability="conservation")
def test_the_sum_comes_first_and_then_the_ids(bench):
    canals = [
        canal("k", "a", "x", 1),
        canal("m", "b", "x", 1),
        canal("y", "c", "d", 9),
        canal("z", "d", "x", 9),
    ]
    river = Twin(bench, *mouths("abcdx"), *canals, right("r", "x", 1900, 2), *gauged(a=99, b=99, c=99, x=10))
    assert river.canals("06-01") == {"k": 14, "m": 24, "y": 0, "z": 0}
    river.add(reading("b", "06-02", 3))
    assert river.canals("06-02") == {"k": 24, "m": 3, "y": 11, "z": 11}


@pytest.mark.case("R9.5", "R9.6", "R2.11", capability="conservation")
def test_a_canal_brings_water_that_will_be_returned_to_another(bench):
    points = [point("top", "end"), *mouths(["end", "spring", "far"])]
    canals = [canal("in", "spring", "top", 2), canal("out", "end", "far", 2)]
    rights = [right("town", "far", 1880, 1), right("ames", "top", 1900, 3, **drains("end", 35))]
    river = Twin(bench, *points, *canals, *rights, *gauged(top=10, spring=100), today="06-02")
    assert river.rights("06-01") == {"town": 24, "ames": 52}
    river.agree()


@pytest.mark.case("R9.9", capability="conservation")
def test_released_water_is_not_for_the_canals(bench):
    rights = [right("lake", "top", 1850, 9, **holds(200), **season("06-01", "06-01"))]
    rights += [right("farm", "end", 1900, 1, **backed("lake")), right("far", "side", 1880, 1)]
    points = [point("top", "mid"), point("mid", "end"), *mouths(["end", "side"])]
    river = Twin(
        bench, *points, *rights, canal("c", "mid", "side", 5), *gauged(top=200), reading("top", "06-02", 5)
    )
    assert (river.canals("06-02"), river.points("06-02")["mid"]) == ({"c": 5}, 24)
    river.agree(river.days[:4])


@pytest.mark.case("R9.4", "R9.10", "R9.11", capability="ordering")
def test_a_correction_that_moves_only_a_canal_surfaces_later(bench):
    entries = [
        *mouths("ax"),
        canal("c", "a", "x", 1, volume=100),
        right("r", "x", 1900, 1),
        reading("a", "09-20", 50),
    ]
    river = Twin(bench, *entries, first="09-20", today="10-03")
    assert river.column("r", "09-23", "09-25") == [24, 4, 0]
    river.add(reading("x", "09-20", 24), reading("x", "09-21", 0))
    assert river.column("r", "09-23", "09-25") == [24, 24, 4]
    river.agree()
    river.agree_on_changes(1, 2)


@pytest.mark.case("R9.3", "R9.4", "R9.10", capability="time")
def test_a_canal_goes_by_the_day_of_its_intake(bench):
    points = [point("top", "end", travel=3), point("end"), point("side", "sea", travel=1), point("sea")]
    ditch = canal("c", "top", "side", 1, **season("10-30", "11-03"))
    river = Twin(
        bench,
        *points,
        ditch,
        right("r", "side", 1900, 2),
        reading("top", "10-28", 99),
        first="10-28",
        today="11-07",
    )
    assert river.column("r", "10-31", "11-06") == [0, 24, 24, 24, 25, 24, 0]
    river.agree()


def forty_rights(dice, points, back):
    rights = []
    for number in range(40):
        at = dice.choice(points)
        more = drains(back(at), dice.choice([7, 33, 100])) if number % 3 == 0 and back(at) else {}
        rights.append(right(f"r{number}", at, 1900 + number % 2, dice.randrange(10**9, 10**10), **more))
    return rights


def two_books(bench, one, other):
    begin(bench, today="06-01")
    offices = [Office(bench, env={"DATA_DIR": str(bench.files / name)}) for name in "ab"]
    for office, entries in zip(offices, (one, other), strict=True):
        office.enter(*entries)
    assert offices[0].rights("06-01") == offices[1].rights("06-01")
    return offices


@pytest.mark.case("R9.7", "R9.6", capability="conservation")
def test_wide_canals_share_a_flood_as_a_river_would(bench):
    dice = random.Random(91)
    below = {f"s{n}": f"t{dice.randrange(max(0, n - 3), n)}" for n in range(1, 13)}
    tops = [point(f"t{n}", f"s{n}") for n in range(13)]
    names = [f"{end}{n}" for end in "st" for n in range(13)]
    common = tops + forty_rights(dice, names, lambda at: at[0] == "t" and f"s{at[1:]}")
    common += [reading(name, "06-01", dice.randrange(10**11)) for name in names]
    dug = [*mouths(names[:13]), *(canal(name, name, to, 10**12) for name, to in below.items())]
    two_books(bench, common + dug, common + [point(name, below.get(name)) for name in names[:13]])


@pytest.mark.case("R9.7", "R9.8", capability="conservation")
def test_narrow_canals_from_a_full_lake_are_as_good_as_springs(bench):
    dice = random.Random(92)
    below = {f"p{n}": f"p{dice.randrange(max(0, n - 3), n)}" if n else None for n in range(12)}
    rates = {name: dice.randrange(10**9, 3 * 10**9) for name in below}
    common = [point(*step) for step in below.items()] + forty_rights(dice, list(below), below.get)
    dug = [
        point("lake"),
        *gauged(lake=10**12),
        *(canal(name, "lake", name, rate) for name, rate in rates.items()),
    ]
    ours, springs = two_books(
        bench, common + dug, common + gauged(**{name: 24 * rate for name, rate in rates.items()})
    )
    assert min(ours.points("06-01").values()) >= 0
    assert sum(ours.canals("06-01").values()) <= 24 * sum(rates.values())
    assert ours.points("06-01")["p0"] <= springs.points("06-01")["p0"]


@pytest.mark.case("R9.6", "R9.8", "F12", capability="graphs")
def test_a_web_of_canals(bench):
    State(bench, 93, today="06-08").dig(5).unfold(2).agree()


@pytest.mark.case("R9.5", "R9.6", "R9.8", "F12", capability="conservation")
def test_canals_among_return_flows(bench):
    State(bench, 94, "returns deals voids", today="06-08").dig(4).unfold(4).agree()


@pytest.mark.case("R9.3", "R9.4", "R9.9", "R9.11", "F12", capability="time")
def test_canals_and_ponds_on_slow_streams(bench):
    story = (
        State(bench, 95, "travel ponds volumes seasons returns decrees", "09-24", "10-04").dig(3).unfold(4)
    )
    story.agree()
    story.agree_on_changes(2, story.latest)


@pytest.mark.case("R9.1", "R9.11", "F12", capability="snapshots")
def test_canals_come_and_go_under_closed_months(bench):
    story = State(bench, 96, "digging returns volumes decrees", "06-25", "07-01").dig(2)
    story.close("2030-06")
    story.unfold(6)
    story.agree(as_of=2)
    story.agree_on_changes(3, 7)
    story.wait_until("08-01")
    story.close("2030-07")

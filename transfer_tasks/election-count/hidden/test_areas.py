# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
import random
import zlib

import pytest
import routes
from crowds import LARGE, SMALL, no_dearer, nudge, postal, ready
from hall import NAMES, Hall, file_text, heap, refused
from histories import court_business, official_change, somewhen


def along(bench, *streets):
    """Each street is its first preferences, and they are named `s0`, `s1` and so on."""
    return Hall(bench).open(**{f"s{n}": street.split() for n, street in enumerate(streets)})


def beginnings(answer):
    return [area["first"] for area in answer["areas"]]


def long_route(bench, lie, least, percent):
    """Ten times the boxes against ten times the questions. Gives the number of areas and a digest of them."""
    for name, boxes in (("short", 400), ("long", 4000)):
        bench.write(name, file_text(lie(boxes)))
    hall = Hall(bench)
    for name in ("short", "long"):
        hall.queue(f"contest {name} 1 {' '.join(NAMES[:4])}", (f"load {name} {name}", {"revision": 1}))
        hall.queue((f"areas {name} 999999 100", {"areas": None}))
    hall.do()
    few = [f"areas short {least + n} {percent}" for n in range(10)]
    (answer,) = no_dearer(lambda: (hall, few), lambda: (hall, [f"areas long {least} {percent}"]))
    areas = [(area["first"], area["last"], area["valid"]) for area in answer["areas"]]
    return len(areas), zlib.crc32(repr(areas).encode())


@pytest.mark.case("R11.1", "R11.2", "R11.3", "R11.6")
def test_the_limits_themselves_are_allowed(bench):
    hall = along(bench, "ivy ivy ivy bo")
    hall.queue(*(refused(f"areas ward {words}", "usage") for words in ("0 60", "1 49", "1 101", "1")))
    asked = (f"areas ward {words}" for words in ("4 75", "5 75", "4 74", "4 75 --at 0"))
    assert [answer["areas"] and 1 for answer in hall.do(*asked)] == [1, None, None, []]


@pytest.mark.case("R11.4", "R11.5")
def test_the_first_border_that_will_do_is_not_always_the_best(bench):
    hall = along(bench, "bo kit", "ivy ivy", "ivy bo", "ivy kit", "ivy bo", "bo kit")
    assert beginnings(hall.do("areas ward 1 50")[0]) == ["s0", "s2", "s3", "s4", "s5"]


@pytest.mark.case("R11.1", "R11.3", "R11.5", "F7", capability="conservation")
def test_papers_go_to_whoever_stands_and_blank_boxes_still_have_an_area(bench):
    hall = Hall(bench).open(
        a=["-"], b=["al ivy", "ivy", "bo | kit"], b10=["al", "- | bo"], b9=["kit", "bo", "al"], c=["-"]
    )
    before, _, after = hall.do("areas ward 2 60", "withdraw ward al", "areas ward 2 60")
    assert (beginnings(before), beginnings(after)) == (["a", "b10"], ["a"])


@pytest.mark.case("R11.3", "R11.4", "R11.5", "R11.6", capability="conservation")
def test_seeded_routes_match_trying_every_area(bench):
    hall, dice = Hall(bench), random.Random(11)
    for number in range(24):
        names, streets = NAMES[: dice.randint(2, 4)], {}
        while len(streets) < 30:
            favourite = [dice.choice(names)] * dice.choice([0, 2, 9])
            for _ in range(dice.randint(1, 6)):
                streets[f"s{len(streets)}"] = dice.choices([*names, *favourite, "-"], k=dice.randint(1, 4))
        hall.queue(f"contest n{number} 1 {' '.join(names)}", f"load n{number} {hall.scan(**streets)}")
        hall.queue(*(f"areas n{number} {dice.randint(1, 9)} {percent}" for percent in (50, 55, 67)))
    hall.do()


@pytest.mark.case("R11.2", "R11.8", "R11.9", "R10.3", capability="snapshots")
def test_areas_follow_a_seeded_year_of_corrections_courts_and_shreds(bench):
    hall, dice = Hall(bench).open(pier=heap("9 ivy", "9 bo", "9 kit"), yard=heap("9 al")), random.Random(111)
    for step in range(40):
        hall.queue(court_business(dice, hall, 0.1), official_change(dice, hall, 0.1))
        hall.queue(*["shred ward"] * (step % 13 == 12))
        hall.queue(*(f"areas ward 1 {percent}{somewhen(dice, hall)}" for percent in (60, 100)))
    hall.do()


@pytest.mark.case("R11.7", "R11.5", capability="bounded-resources")
def test_one_great_box_votes_against_the_stronghold_around_it(bench):
    assert long_route(bench, routes.barracks, 1, 50) == (2, 1196457908)


@pytest.mark.case("R11.8", "R11.9", capability="bounded-resources")
def test_areas_after_a_correction_read_no_papers_in_court_or_out(bench):
    def corrected(size):
        hall = ready(bench, postal, size)
        hall.queue_lightly("petition ward smith", "areas ward 1 90", "areas ward 1 90 --in smith")
        hall.do()
        lines = []
        for step in range(4):
            lines += [nudge(hall, step), nudge(hall, step + 1, option="--in smith")]
            for least in range(1, 6):
                lines += [f"areas ward {least} 60{where}" for where in ("", " --at 1", " --in smith")]
        return hall, lines

    no_dearer(lambda: corrected(SMALL), lambda: corrected(LARGE))

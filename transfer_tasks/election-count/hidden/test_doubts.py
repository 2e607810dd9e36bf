# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
import random

import pytest
from crowds import LARGE, SMALL, corrections, cost, does_not_grow, flip, nudge, postal, ready, within
from hall import NAMES, Hall, heap, random_paper, refused


def ward(bench):
    return Hall(bench).open(pier=heap("5 ivy bo", "2 bo", "3 kit"), quay={9: "al | bo kit | -", 4: "- | kit"})


@pytest.mark.case("R6.1", capability="parsing")
def test_bad_readings_are_located(bench):
    hall = ward(bench)
    wrong = ["ivy |", "| ivy", "|", "ivy | | bo", "ivy|bo", "ivy | !", "ivy | zoe", "al | al | al | al | al"]
    hall.queue(*(refused(hall.amend(dock=["bo", paper]), "malformed", line=3) for paper in wrong))
    hall.do(hall.amend(dock=["ivy\t|  bo | kit | -"]), "papers ward dock")


@pytest.mark.case("R6.2", "R6.3", "R6.5", capability="parsing")
def test_readings_that_come_to_the_same_are_one(bench):
    hall = ward(bench)
    hall.queue(hall.load(dock=["ivy bo=kit | ivy ivy", "- | al=bo", "bo | kit | bo al=ivy | al"]))
    _, listed, _ = hall.do("papers ward dock", "doubts ward", "count ward")
    assert [paper["serial"] for paper in listed["doubts"]] == [3, 4, 9]


@pytest.mark.case("R6.4", "R6.13", capability="snapshots")
def test_other_readings_make_another_paper(bench):
    hall = ward(bench)
    hall.queue(hall.amend(quay={9: "al | - | bo kit"}), hall.amend(quay={9: "al | - | - | bo kit"}))
    hall.do(
        "rule ward quay 4 1", "compare ward 1 3", "doubts ward --at 1", "doubts ward", "outcomes ward --at 1"
    )


@pytest.mark.case("R6.6", "R6.7", "F9")
def test_a_ruling_is_given_once(bench):
    rulings = ["quay 9 4", "quay 5 1", "pier 1 1", "quay 9 2", "quay 9 1"]
    ward(bench).do(*(f"rule ward {ruling}" for ruling in rulings), "papers ward quay", "count ward")


@pytest.mark.case("R6.8", "R6.9", capability="conservation")
def test_a_mixture_of_rulings_elects_whom_no_extreme_does(bench):
    papers = heap("4 ivy", "3 bo kit", "5 kit bo", "4 ivy | bo ivy")
    (answer,) = Hall(bench).open(1, NAMES[:3], pier=papers).do("outcomes ward")
    assert len(answer["outcomes"]) > 1


@pytest.mark.case("R6.10", "R6.11")
def test_alike_papers_share_their_ways_up_to_the_limit(bench):
    hall = Hall(bench).open(1, NAMES[:3], pier=heap("5 ivy | bo", "9 kit | -"), quay=heap("4 bo | ivy"))
    hall.queue("outcomes ward", hall.load(dock=heap("3 ivy | bo | kit")), ("outcomes ward", {"ways": 1000}))
    hall.queue(hall.amend(quay={9: "ivy | bo"}), refused("outcomes ward", "too_many"))
    hall.queue(hall.load(dock=heap("900 ivy | bo | kit | -")), refused("outcomes ward", "too_many"))
    hall.do(hall.load(dock=[], pier=["bo"], quay=[]), "outcomes ward")


@pytest.mark.case("R6.8", "R6.9", "R6.13", capability="conservation")
def test_seeded_outcomes_leave_the_count_alone(bench):
    hall, dice = Hall(bench).open(3, NAMES[:6]), random.Random(6)
    for step in range(14):
        papers = [random_paper(dice, NAMES[:6], doubt=n < 3) for n in range(dice.randint(8, 20))]
        hall.queue(hall.load(pier=papers), f"{'withdraw' if step % 4 == 1 else 'reinstate'} ward bo")
        hall.queue("outcomes ward", "count ward")
    hall.do()


@pytest.mark.case("R6.5", "R6.6", capability="bounded-resources")
def test_doubts_are_found_and_ruled_on_without_reading_the_rest(bench):
    def work(hall):
        hall.queue(hall.amend(postal=dict.fromkeys(range(1, 13), "ivy | ivy bo")))
        for serial in range(1, 13):
            hall.queue_lightly(*["doubts ward"] * 12, f"rule ward postal {serial} 2", "count ward")

    does_not_grow(bench, postal, work)


@pytest.mark.case("R6.12", capability="bounded-resources")
def test_many_ways_on_one_course_read_no_papers(bench):
    def work(hall):
        hall.queue(hall.amend(postal=heap("2 ivy bo | bo ivy", "2 ivy kit | -")))
        for step in range(15):
            hall.queue(hall.amend(postal={50: f"ivy {NAMES[step % 5 + 1]}"}), ("outcomes ward", {"ways": 9}))

    does_not_grow(bench, postal, work)


@pytest.mark.case("R6.12", "R6.13", "R5.15", capability="bounded-resources")
def test_ways_on_several_known_courses_are_all_cheap(bench):
    def prepare(hall, _):
        for paper in ("yul", "zed", "xan | yul | zed"):
            hall.queue_lightly(hall.amend(close={4: paper}), "count ward")

    def work(hall):
        hall.queue(nudge(hall, 0), ("outcomes ward", {"ways": 3}))
        corrections(hall, "outcomes ward", "count ward", times=16)

    does_not_grow(bench, postal, work, prepare)


@pytest.mark.case("R6.12", capability="bounded-resources")
def test_a_new_course_is_counted_in_full_once_for_all_its_ways(bench):
    def doubtful(size):
        hall = ready(bench, postal, size)
        hall.do(hall.amend(close={4: "xan | yul | zed"}, postal=heap("5 ivy bo | bo ivy", "4 ivy kit | -")))
        return hall

    def each_course_and_the_ways():
        hall = doubtful(SMALL)
        hall.queue(("outcomes ward", {"ways": 90}))
        ways, hall = cost(hall), ready(bench, postal, LARGE)
        for step in range(3):
            hall.queue_lightly(flip(hall, step), "count ward")
        return ways + cost(hall)

    def all_at_once():
        hall = doubtful(LARGE)
        hall.queue(("outcomes ward", {"ways": 90}))
        return cost(hall)

    within(3, each_course_and_the_ways, all_at_once)

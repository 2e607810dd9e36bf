# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
import random

import pytest
from clerk import fits
from crowds import (
    LARGE,
    MAIN,
    SMALL,
    TAIL,
    cost,
    crowd,
    does_not_grow,
    long_papers,
    no_more_memory,
    postal,
    ready,
    streets,
    within,
)
from hall import Hall, heap, refused

from testkit import race


def early(bench):
    return Hall(bench, revisions=False).open(pier=heap("5 ivy bo", "2 bo", "2 kit"), quay=heap("3 al kit"))


@pytest.mark.case("R3.1", "R2.11", capability="bounded-resources")
def test_a_hundred_thousand_papers_are_counted_in_the_same_memory(bench):
    hall, runs = Hall(bench, revisions=False), []
    for name, size in (("few", SMALL), ("many", 100_000)):
        bench.write(name, long_papers(size))
        hall.queue(f"contest {name} 2 {' '.join(MAIN + TAIL)}", (f"load {name} {name}", {"papers": size}))
        (count,) = hall.do((f"count {name}", {"valid": size}))
        runs.append(hall.last_run)
        for each in count["rounds"]:
            assert (
                sum(each["tallies"].values()) + each["kept"] + each["exhausted"] + each["lost"]
                == size * 10**5
            )
        assert count["rounds"][1]["tallies"]["ivy"] == size * 32 // 100 * (
            10**5 * (size - size // 3 - 1) // size
        )
    no_more_memory(*runs)


@pytest.mark.case("R3.2", "R1.8", capability="bounded-resources")
def test_an_endless_line_is_refused_without_being_held(bench):
    hall, runs = early(bench), []
    for length in (5000, 40 * 2**20):
        bench.write("endless", b"box pier\n1: ivy #" + b"x" * length)
        hall.do(refused("load ward endless", "malformed", line=2))
        runs.append(hall.last_run)
    no_more_memory(*runs)


@pytest.mark.case("R3.3", capability="bounded-resources")
def test_sixty_rounds_cost_no_more_than_a_few(bench):
    dice = random.Random(8)

    def field(size):
        hall, names = Hall(bench, revisions=False), [f"c{n}" for n in range(10, 10 + size)]
        lines = "".join(f"{n}: {' '.join(dice.sample(names, 5))}\n" for n in range(1, 10_001))
        bench.write("field", f"box postal\n{lines}end 10000\n")
        hall.restore(({}, hall.clerk))
        hall.open(1, names).queue(("load ward field", {"papers": 10_000}), ("count ward", {"valid": 10_000}))
        return cost(hall)

    within(3, lambda: field(8), lambda: field(60))


@pytest.mark.case("R3.4", "R3.5", "R3.9", capability="bounded-resources")
def test_a_small_contest_does_not_pay_for_a_large_neighbour(bench):
    def work(hall):
        for step in range(12):
            scan = hall.scan(postal=heap(f"{step + 1} ivy", "4 bo"))
            hall.queue(
                f"contest n{step} 1 ivy bo", f"load n{step} {scan}", f"count n{step}", f"boxes n{step}"
            )

    does_not_grow(bench, postal, work)


@pytest.mark.case("R3.6", capability="bounded-resources")
def test_a_page_and_a_small_box_do_not_cost_the_postal_vote(bench):
    def work(hall):
        for step in range(12):
            hall.queue(hall.load(late=crowd(SMALL)[step : step + 3]))
            hall.queue_lightly(*(f"papers ward postal --after {step * n} --limit 5" for n in range(1, 9)))
        hall.queue("papers ward postal --after 900 --limit 5")

    does_not_grow(bench, postal, work)


@pytest.mark.case("R2.11", "R2.12", "R3.9", capability="conservation")
def test_thousands_of_boxes_count_as_exactly_as_one(bench):
    ready(bench, streets, LARGE).do("count ward", "share ward s77")


@pytest.mark.case("R3.7", capability="crash-safety")
def test_a_load_of_several_boxes_is_whole_after_any_kill(bench):
    hall = early(bench)
    hall.queue("count ward")
    change = hall.load(pier=heap("4 kit al"), dock=heap("6 bo"), quay=[])
    hall.all_or_nothing(change, "boxes ward", "count ward", hall.load(late=["al"]), "count ward")


@pytest.mark.case("R3.7", "R1.7", capability="crash-safety")
def test_the_very_first_command_may_be_killed(bench):
    hall, change = Hall(bench, revisions=False), "contest ward 1 ivy bo"
    hall.all_or_nothing(change, "boxes ward", change, hall.load(pier=["bo"]), "count ward", only="after")


@pytest.mark.case("R3.8", capability="crash-safety")
def test_a_killed_count_leaves_nothing_wrong_behind(bench):
    hall = early(bench)
    for _ in hall.kills("count ward", "after"):
        hall.do("count ward", hall.load(quay=heap("4 al bo")), "count ward")


@pytest.mark.case("R3.10")
def test_racing_changes_on_a_fresh_folder_all_take_effect(bench):
    hall = Hall(bench, revisions=False)
    scripts = [["contest ward 1 ivy bo", hall.load(**{f"b{n}": ["ivy"] * n})] for n in range(1, 5)]
    for answers in race(*(lambda lines=lines: Hall(bench).batch(lines) for lines in scripts)):
        assert not any("error" in answer for answer in answers), answers
    hall.do(("boxes ward", {"boxes": {"b1": 1, "b2": 2, "b3": 3, "b4": 4}}))


@pytest.mark.case("R3.11", "R3.12", capability="snapshots")
def test_questions_are_answered_while_a_load_is_frozen(bench):
    hall = early(bench)
    change = hall.load(pier=heap("4 kit al"), quay=heap("9 bo"))
    for thaw in hall.holds(change):
        before = hall.clerk.copy()
        hall.settle(change, "count ward", "boxes ward", "share ward pier")
        assert fits(thaw(), hall.wanted(change, before))


@pytest.mark.case("R3.11", "R3.13", capability="snapshots")
def test_a_frozen_count_holds_nobody_up_and_spoils_nothing(bench):
    hall = early(bench)
    for thaw in hall.holds("count ward", "before"):
        old = hall.wanted("count ward")
        hall.do(hall.load(quay=heap("2 al kit", "2 ivy")), "count ward")
        woken = thaw()
        assert fits(woken, old) or fits(woken, hall.wanted("count ward")), woken
        hall.do("count ward", hall.load(dock=["ivy"]), "count ward")

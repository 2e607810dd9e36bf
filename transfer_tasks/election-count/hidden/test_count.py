# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
import random

import pytest
from hall import NAMES, Hall, heap, random_paper


def counted(bench, seats, names, *runs):
    return Hall(bench, revisions=False).open(seats, NAMES[:names], pier=heap(*runs)).do("count ward")[0]


def leavers(count):
    return [each["candidate"] for each in count["rounds"]]


@pytest.mark.case("R2.7", "R2.8", "R2.11", capability="conservation")
def test_each_surplus_is_rounded_paper_by_paper_in_turn(bench):
    runs = ["97 ivy bo kit al", "31 ivy kit bo max", "43 bo kit di", "29 kit al", "11 al", "13 max", "7 di"]
    count = counted(bench, 5, 6, *runs)
    assert count["rounds"][3]["lost"] > count["rounds"][2]["lost"] > count["rounds"][1]["lost"] > 0


@pytest.mark.case("R2.4", "R2.7", "R2.13", capability="conservation")
def test_an_exact_quota_passes_on_papers_worth_nothing(bench):
    hall = Hall(bench, revisions=False).open(pier=heap("4 ivy kit bo", "3 bo", "2 kit", "1 al"))
    _, trace = hall.do("count ward", "trace ward pier 1")
    assert (trace["rounds"][1]["holder"], trace["rounds"][1]["value"]) == ("kit", 0)


@pytest.mark.case("R2.5", "R2.6", "F4")
def test_of_the_lowest_the_last_drawn_goes(bench):
    assert leavers(counted(bench, 1, 6, "2 ivy", "2 bo", "2 al"))[:4] == ["di", "max", "kit", "al"]


@pytest.mark.case("R2.4", "R2.6", "F5")
def test_of_the_highest_the_first_drawn_is_elected(bench):
    assert counted(bench, 3, 4, "5 al kit", "5 bo ivy", "1 kit")["elected"][:2] == ["bo", "al"]


@pytest.mark.case("R2.9")
def test_no_papers_and_more_seats_than_candidates(bench):
    hall = Hall(bench, revisions=False).open()
    hall.queue("count ward", "contest few 5 bo al", f"load few {hall.scan(pier=heap('7 al bo', '1 -'))}")
    assert hall.do("count few")[0]["elected"] == ["al", "bo"]


@pytest.mark.case("R2.12", "R2.13", capability="conservation")
def test_shares_and_traces_use_the_whole_contests_surpluses(bench):
    hall = Hall(bench, revisions=False).open(
        3,
        NAMES[:5],
        pier=heap("20 ivy bo kit", "1 -"),
        quay=heap("1 ivy", "2 ivy bo al", "6 bo max", "3 kit"),
    )
    hall.queue("share ward pier", "share ward quay", "share ward nowhere", "trace ward pier 22")
    hall.do("trace ward pier 21", "trace ward pier 1", "trace ward quay 1", "trace ward quay 2")


@pytest.mark.case("R2.1", "R2.2", "R2.3", "R2.10", "R2.11", "R2.12", capability="conservation")
def test_seeded_contests_of_every_shape(bench):
    hall, dice = Hall(bench, revisions=False), random.Random(2)
    for number in range(25):
        names = dice.sample(NAMES, dice.randint(2, 8))
        boxes = {box: [random_paper(dice, names) for _ in range(dice.randint(0, 40))] for box in ("a", "b")}
        hall.queue(f"contest n{number} {dice.randint(1, 6)} {' '.join(names)}")
        hall.queue(f"load n{number} {hall.scan(**boxes)}", f"count n{number}", f"share n{number} a")
    hall.do()


@pytest.mark.case("R1.6", "R2.7", "R2.11", capability="conservation")
def test_sixty_candidates_for_six_seats(bench):
    dice, names = random.Random(60), [f"c{n}" for n in range(60)]
    papers = [" ".join(dice.sample(names[:4], 2) + dice.sample(names, 25)) for _ in range(300)]
    Hall(bench, revisions=False).open(6, names, pier=papers).do("count ward", "trace ward pier 5")

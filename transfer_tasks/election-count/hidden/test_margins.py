# engram-canary-ffd2e3b5-d94f-4f2b-a7fb-1b8d3c3934b0
import random

import pytest
from crowds import corrections, cost, does_not_grow, postal, within
from hall import NAMES, Hall, heap, random_paper, random_ranking


def margins(bench, *contests):
    """Each is its seats, its number of candidates and its papers."""
    hall = Hall(bench)
    for number, (seats, names, *runs) in enumerate(contests):
        hall.queue(f"contest n{number} {seats} {' '.join(NAMES[:names])}")
        hall.queue(f"load n{number} {hall.scan(pier=heap(*runs))}")
    return [answer["margin"] for answer in hall.do(*(f"margin n{n}" for n in range(len(contests))))]


def matter(bench, seats, names, *runs):
    (answer,) = Hall(bench).open(seats, NAMES[:names], pier=heap(*runs)).do("matter ward")
    return answer["fewest"], [paper["serial"] for paper in answer["papers"]]


@pytest.mark.case("R7.1", "R7.2", "R7.3", "F4")
def test_the_draw_decides_whether_a_tie_is_enough(bench):
    assert margins(bench, (2, 2, "7 ivy", "3 bo"), (2, 2, "3 ivy", "7 bo"), (1, 2, "7 ivy", "3 bo")) == [
        3,
        2,
        2,
    ]


@pytest.mark.case("R7.1", "R7.2")
def test_reaching_the_quota_early_is_an_upset(bench):
    assert margins(bench, (1, 3, "10 ivy", "8 bo", "2 kit ivy")) == [1]


@pytest.mark.case("R7.2", "R7.3")
def test_candidates_with_nothing_have_nothing_to_give(bench):
    assert margins(bench, (1, 5, "6 ivy", "6 bo", "5 kit"), (3, 3, "6 kit", "1 -")) == [1, 3]


@pytest.mark.case("R7.3")
def test_some_counts_cannot_be_upset(bench):
    assert margins(bench, (1, 1, "4 ivy"), (1, 3, "4 -"), (2, 3)) == [None] * 3


@pytest.mark.case("R7.1", "R7.2", "R7.3", capability="conservation")
def test_seeded_margins_match_trying_everything(bench):
    dice, contests = random.Random(7), []
    for _ in range(25):
        names = dice.randint(2, 4)
        runs = [
            f"{dice.randint(1, 8)} {random_ranking(dice, dice.sample(NAMES[:names], names))}"
            for _ in range(4)
        ]
        contests.append((dice.randint(1, 3), names, *runs))
    assert len(set(margins(bench, *contests))) > 2


@pytest.mark.case("R7.4", "R7.5", "R7.6", capability="conservation")
def test_a_paper_for_nobody_in_the_running_moves_the_quota(bench):
    assert matter(bench, 1, 3, "1 - | kit", "1 - | ivy", "1 bo | kit", "6 ivy", "3 bo", "1 kit") == (1, [1])


@pytest.mark.case("R7.5", "R7.6", "F7", capability="conservation")
def test_a_reading_for_the_withdrawn_is_invalid_but_an_exhausted_one_is_not(bench):
    papers = heap("1 bo | al", "1 bo | max", "11 ivy", "5 bo", "4 kit")
    hall = Hall(bench).open(1, NAMES[:5], pier=papers)
    _, answer, *_ = hall.do("withdraw ward al", "matter ward", "margin ward", "matter ward --at 1")
    assert (answer["fewest"], [paper["serial"] for paper in answer["papers"]]) == (1, [1])


@pytest.mark.case("R7.6", "R7.7")
def test_a_weaker_paper_matters_only_if_there_is_slack(bench):
    hall = Hall(bench).open(2, NAMES[:2], pier=heap("2 bo | ivy", "2 bo | -", "1 ivy | bo"), quay=["bo"])
    tight, _, slack = hall.do("matter ward", hall.load(quay=[]), "matter ward")
    assert [(answer["fewest"], len(answer["papers"])) for answer in (tight, slack)] == [(2, 2), (2, 4)]


@pytest.mark.case("R7.8", "R7.1")
def test_doubts_that_tell_only_after_the_opening_do_not_matter(bench):
    assert matter(bench, 2, 3, "3 ivy bo | ivy kit", "6 ivy", "2 bo", "2 kit") == (None, [])


@pytest.mark.case("R7.4", "R7.5", "R7.6", "R7.7", "R7.8", capability="conservation")
def test_seeded_doubts_match_trying_everything(bench):
    hall, dice = Hall(bench), random.Random(77)
    for number in range(40):
        names = dice.sample(NAMES, dice.randint(2, 5))
        sure = heap(
            *(f"{dice.randint(0, 3) + 2 * place} {name} {names[0]}" for place, name in enumerate(names))
        )
        doubtful = [random_paper(dice, names, doubt=1) for _ in range(5)]
        hall.queue(f"contest n{number} {dice.choice([1, 1, 2, 3])} {' '.join(names)}")
        hall.queue(f"load n{number} {hall.scan(quay=doubtful[:3], pier=doubtful[3:] + sure)}")
        hall.queue(*[f"withdraw n{number} {names[1]}"] * (number % 4 == 0), f"matter n{number}")
    hall.do()


@pytest.mark.case("R7.9", "R7.6", "R7.7", capability="bounded-resources")
def test_hundreds_of_doubts_and_a_wide_lead(bench):
    dice = random.Random(9)

    def lead(doubts):
        hall = Hall(bench)
        hall.restore(({}, hall.clerk))
        tails = [" ".join(dice.sample(NAMES[2:], 5)) for _ in range(2 * doubts)]
        papers = [f"ivy {tails.pop()} | {'bo' if n % 4 else 'ivy bo'} {tails.pop()}" for n in range(doubts)]
        hall.open(1, NAMES, pier=papers, quay=["ivy"])
        moving = {("pier", n + 1) for n in range(doubts) if n % 4}
        hall.queue(("matter ward", hall.ward.now.matter_of(doubts // 2 + 1, moving)))
        return cost(hall)

    within(30, lambda: lead(80), lambda: lead(800))


@pytest.mark.case("R7.10", capability="bounded-resources")
def test_margins_after_a_correction_read_no_papers(bench):
    def work(hall):
        hall.queue(hall.amend(postal={70: "ivy | bo", 71: "ivy | -"}))
        corrections(hall, "margin ward", "matter ward", times=20)
        # Ivy is elected at once, and falls short when she has no more than a quarter of the valid papers.
        firsts = [paper[0][0] for paper in hall.ward.now.held.values() if paper[0]]
        hall.queue(("margin ward", {"margin": firsts.count("ivy") - len(firsts) // 4}))

    does_not_grow(bench, postal, work)

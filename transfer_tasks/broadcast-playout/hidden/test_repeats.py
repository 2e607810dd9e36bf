# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
import random
from functools import cache
from itertools import accumulate, combinations, pairwise

import pytest
from rig import INDEPENDENT, assert_within, cost, day_number, grown, opened
from support import DAY, FIRST, NEXT, book, gap, item, move, op, optout, passes, plan, refused, region, tc

SINGLE = (100, 1, 1)


def film(id, frames, **fields):
    return item(id, frames, media="FILM", **fields)


def shown_at(offsets, day=DAY):
    """The first offset is 0."""
    lengths = [later - earlier for earlier, later in pairwise(offsets)]
    return plan(*(film(f"f{n}", frames) for n, frames in enumerate([*lengths, 1])), day=day)


def covered(answer):
    return sorted(start - FIRST for each in answer["passes"] for start in each["starts"])


def price(answer, offsets, deals):
    """What the answer costs, once it is seen to be a cover."""
    assert covered(answer) == list(offsets)
    for each in answer["passes"]:
        _, showings, within = deals[each["deal"]]
        assert len(each["starts"]) <= showings and max(each["starts"]) - min(each["starts"]) < within
    assert answer["cents"] == sum(deals[each["deal"]][0] for each in answer["passes"])
    return answer["cents"]


def by_trial(offsets, deals):
    @cache
    def least(left):
        if not left:
            return 0
        prices = []
        for cents, showings, within in deals:
            near = [offset for offset in left[1:] if offset < left[0] + within]
            for chosen in combinations(near, min(showings - 1, len(near))):
                prices.append(cents + least(tuple(offset for offset in left[1:] if offset not in chosen)))
        return min(prices)

    return least(tuple(offsets))


def quoted(bench, offsets, *deals):
    return price(opened(bench, shown_at(offsets)).ask(passes(*deals))[0], offsets, deals)


def quoted_in_time(bench, offsets, *deals):
    site = opened(bench, shown_at(offsets))
    assert_within(40, cost(site, passes(SINGLE)), cost(site, passes(*deals)))
    return price(site.ask(passes(*deals))[0], offsets, deals)


@pytest.mark.case("R10.1", "R10.3", "R10.4")
def test_the_edges_of_a_deal(bench):
    wrong = [passes(*[SINGLE] * 5), passes((0, 1, 1)), passes((1, 0, 1)), passes(SINGLE, since=NEXT)]
    site = opened(bench, shown_at([0, 10]), *(refused("invalid", each) for each in wrong))
    told = site.ask(
        passes((7, 2, 10)),
        passes((7, 2, 11)),
        passes(SINGLE, since=NEXT, to=NEXT),
        passes((10**15 - 1, 1, 10**11)),
    )
    assert [answer["cents"] for answer in told] == [14, 7, 0, 2 * 10**15 - 2]


@pytest.mark.case("R10.2", "R9.4", capability="conservation")
def test_what_counts_as_a_showing(bench):
    site = opened(
        bench,
        region("north"),
        region("dale"),
        move("dale", "north", DAY),
        op("order", id="o", media="FILM", frames=5),
        plan(
            film("a", 100), gap("b", 20, media="FILM"), film("cut", 50, at=tc(120)), film("c", 30, at=tc(120))
        ),
        book("s", "o", "b"),
        optout("n", "north", "a", "a", item("x", 10), film("y", 10), item("z", 80)),
    )
    told = site.ask(passes(SINGLE), passes(SINGLE, region="dale"))
    assert [covered(answer) for answer in told] == [[0, 120], [10, 120]]


@pytest.mark.case("R10.5", capability="conservation")
def test_a_long_pass_steps_over_a_marathon(bench):
    assert quoted(bench, [0, 500, 501, 502, 503, 1000], SINGLE, (120, 2, 2000), (130, 4, 10)) == 250


@pytest.mark.case("R10.5", capability="conservation")
def test_four_deals_one_inside_another(bench):
    offsets = [0, 5000, 5500, 5550, 5551, 5552, 5600, 6000, 11000]
    assert quoted(bench, offsets, (13, 2, 11001), (10, 3, 3), (12, 2, 1001), (11, 2, 101)) == 46


@pytest.mark.case("R10.5", capability="conservation")
def test_a_small_pass_relieves_a_big_one_in_the_middle(bench):
    offsets = [0, 100, 200, 300, 301, 400, 500, 600]
    assert quoted(bench, offsets, (50, 6, 601), (10, 2, 2)) == 60


def scattered(draw, count):
    return list(accumulate((draw.choice((1, 1, 2, 3, 9, 14, 40)) for _ in range(count - 1)), initial=0))


@pytest.mark.case("R10.4", "R10.5", capability="conservation")
def test_random_deals_against_every_cover(bench):
    draw, steps, questions = random.Random(10), [], []
    for _ in range(150):
        offsets = scattered(draw, draw.randint(5, 11))
        deals = [
            (draw.randint(8, 20), draw.randint(1, 5), within)
            for within in draw.sample((2, 4, 7, 20, 60, 200), draw.randint(2, 4))
        ]
        steps += [shown_at(offsets), passes(*deals)]
        questions.append((offsets, deals))
    for answer, question in zip(opened(bench).ask(*steps), questions, strict=True):
        assert price(answer, *question) == by_trial(*question), question


@pytest.mark.case("R10.5", "R10.7", capability="bounded-resources")
def test_a_season_of_bursts(bench):
    draw = random.Random(3)
    deals = (19, 4, 200), (11, 3, 4), (15, 3, 30), (9, 1, 1)
    bursts = [scattered(draw, 10) for _ in range(12)]
    offsets = [1000 * n + offset for n, burst in enumerate(bursts * 15) for offset in burst]
    assert quoted_in_time(bench, offsets, *deals) == 15 * sum(by_trial(burst, deals) for burst in bursts)


@pytest.mark.case("R10.5", "R10.7", capability="bounded-resources")
def test_a_season_with_no_gap_to_split_at(bench):
    # Every pass can be filled, and all cost the same for each showing, so nothing beats 10 a showing.
    offsets = [100 * n + offset for n in range(240) for offset in (0, 50, 51, 52, 53)]
    assert quoted_in_time(bench, offsets, (80, 8, 800), (40, 4, 4), (31, 3, 60)) == 10 * len(offsets)


@pytest.mark.case("R10.7", capability="bounded-resources")
def test_one_big_deal_for_a_loop_that_never_stops(bench):
    assert quoted_in_time(bench, range(0, 9000, 3), (7, 700, 6000)) == 35


@pytest.mark.case("R10.7", capability="bounded-resources")
def test_unlimited_passes_for_a_loop(bench):
    deals = (3, 1, 1), (100, 10**6, 100), (900, 1000, 1000), (1900, 10**6, 2000)
    assert quoted_in_time(bench, range(3110), *deals) == 3 * 900 + 100 + 30


@pytest.mark.case("R10.5", "R10.7", capability="bounded-resources")
def test_a_few_strays_among_long_marathons(bench):
    # Each stray is too far from a marathon for the short pass, and a marathon fills a short pass.
    offsets = [1000 * n + offset for n in range(96) for offset in (0, *range(500, 511))]
    assert quoted_in_time(bench, offsets, (100, 8, 8000), (90, 11, 11)) == 12 * 100 + 96 * 90


@pytest.mark.case("R10.6", capability="bounded-resources")
def test_passes_pay_for_neither_empty_days_nor_other_days(bench):
    small = opened(bench, shown_at([0, 10]))
    large = grown(small, *(shown_at(range(200), day_number(n)) for n in range(1, 40)))
    assert_within(
        INDEPENDENT,
        cost(small, *[passes(SINGLE)] * 60),
        cost(large, *[passes(SINGLE, since="2020-01-01")] * 60),
    )

# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
import random

import pytest
from paper import RefusedError, try_everything
from rig import INDEPENDENT, assert_within, cost, opened
from support import (
    DAY,
    DAY_FRAMES,
    Site,
    book,
    gap,
    item,
    listing,
    op,
    order,
    plan,
    refused,
    room,
    station,
    tc,
    timeline,
)

FITTING = 25
TWO_HOURS = 180_000


def run_of(span, *items):
    return plan(*items, item("end", 1, at=tc(span)))


def lengths(answer):
    return {name: frames for name, _, frames in timeline(answer) if name != "end"}


def chosen(bench, span, *items):
    return lengths(*Site(bench).ask(station(), run_of(span, *items), listing()))


def affordably_chosen(bench, span, items):
    site = opened(bench)
    plain = [item(each["id"], each["frames"]) for each in items]
    outcome = {}

    def elastic():
        twin = site.copy()
        outcome.update(lengths(*twin.ask(run_of(span, *items), listing())))
        return twin.last.cpu_seconds

    assert_within(FITTING, cost(site, run_of(span, *plain), listing()), elastic)
    return outcome


def awkward(count):
    """Even lengths only, so an odd span can never be met and no search can stop early."""
    dice = random.Random(8)
    return [
        item(f"e{n}", 2 * dice.randint(2000, 4000), cuts=[2 * dice.randint(500, 5000) for _ in range(4)])
        for n in range(count)
    ]


@pytest.mark.case("R2.1", "R2.3", capability="parsing")
def test_malformed_cuts_and_limits(bench):
    wrong = [
        {"cuts": cuts} for cuts in (5, [-1], [[5, 4]], [[1]], [[1, 2, 3]], [True], [1] * 9, [[0, 10**7]])
    ]
    wrong += [{"earliest": tc(2), "latest": tc(1)}, {"latest": "noon"}]
    Site(bench).ask(station(), *(refused("invalid", plan(item("a", 5, **fault))) for fault in wrong))


@pytest.mark.case("R2.5", "R2.6", "R2.11", capability="conservation")
def test_less_black_beats_fewer_changes_and_fewer_changes_beat_taste(bench):
    items = [item("a", 40, cuts=[35]), item("b", 40, cuts=[35]), item("c", 40, cuts=[29, 31])]
    exact, single, kept = Site(bench).ask(
        station(), run_of(110, *items), listing(), run_of(111, *items), listing(), op("items", day=DAY)
    )
    assert (lengths(exact), lengths(single)) == ({"a": 35, "b": 35, "c": 40}, {"a": 40, "b": 40, "c": 31})
    assert kept["items"][:3] == items


@pytest.mark.case("R2.7", "F2")
def test_earlier_items_get_their_way(bench):
    items = [
        item("a", 40, cuts=[[10, 30]]),
        item("b", 40, cuts=[5, [10, 30]]),
        item("c", 40, cuts=[[10, 30]]),
    ]
    assert chosen(bench, 60, *items) == {"a": 40, "b": 5, "c": 15}


@pytest.mark.case("R2.7", "R2.8", "F2", "F3")
def test_the_longer_of_two_equally_near(bench):
    items = [item("a", 40, cuts=[[30, 50]]), item("b", 99, cuts=[63, 57])]
    assert chosen(bench, 100, *items) == {"a": 43, "b": 57}


@pytest.mark.case("R2.1", "R2.2", "R2.5")
def test_a_dropped_hard_start_and_the_last_run_of_the_day(bench):
    items = [
        item("a", 99, at=tc(10), cuts=[0]),
        item("b", 20),
        item("c", 5, at=tc(30), cuts=[[1, 9_999_999]]),
    ]
    (shown,) = Site(bench).ask(station(), plan(*items), listing())
    assert timeline(shown) == [("b", 10, 20), ("c", 30, DAY_FRAMES - 30)]


@pytest.mark.case("R2.3", "R2.4", "R2.5")
def test_limits_can_cost_black_but_not_for_a_dropped_item(bench):
    first = item("a", 50, cuts=[20])
    limited, excused = Site(bench).ask(
        *(station(), run_of(80, first, item("b", 30, latest=tc(20))), listing()),
        *(run_of(80, first, item("b", 10, cuts=[[0, 30]], latest=tc(5))), listing()),
    )
    assert (lengths(limited), lengths(excused)) == ({"a": 20, "b": 30}, {"a": 50})


@pytest.mark.case("R2.4", "R2.9", "R2.10")
def test_a_run_that_is_too_long_whatever_is_done(bench):
    first = item("a", 50, cuts=[[30, 45]])
    (shown,) = Site(bench).ask(
        station(),
        run_of(40, first, item("gone", 9, cuts=[0]), item("b", 20), item("late", 5, latest=tc(1))),
        refused("unfit", run_of(40, first, item("b", 20, earliest=tc(31)))),
        refused("unfit", run_of(60, first, item("b", 20, earliest=tc(41)))),
        listing(),
    )
    assert lengths(shown) == {"a": 30, "b": 10}


@pytest.mark.case("R2.3", "R2.5", capability="time")
def test_filling_across_the_repeated_hour(bench):
    day = "2030-11-02"
    items = [
        item("a", 5, at="25:00:00;00", cuts=[[1, 10**6]]),
        item("b", 5, cuts=[[1, 10**6]], earliest="25:10:00;00B"),
    ]
    (shown,) = Site(bench).ask(
        station("America/New_York", "29.97"),
        plan(*items, item("end", 1, at="27:00:00;00"), day=day),
        listing(day),
    )
    assert lengths(shown) == {"a": 18 * 17982 - 5, "b": 5}


@pytest.mark.case("R2.5", "R2.6", "R2.7", "R2.9", "R2.10", "F2", "F3", capability="conservation")
def test_random_runs_against_trying_everything(bench):
    dice, steps, wanted = random.Random(2), [], []
    for _ in range(150):
        items = []
        for number in range(dice.randint(2, 4)):
            ends = [dice.randint(0, 14) for _ in range(dice.randint(0, 3))]
            limit = {dice.choice(["earliest", "latest"]): tc(dice.randint(0, 9 * number))}
            cuts = [dice.choice([least, [least, least + dice.randint(0, 4)]]) for least in ends]
            items.append(
                item(f"i{number}", dice.randint(1, 14), cuts=cuts, **(limit if dice.random() < 0.3 else {}))
            )
        span = dice.randint(5, 45)
        try:
            spans = try_everything(items, 0, span)
        except RefusedError:
            steps.append(refused("unfit", run_of(span, *items)))
        else:
            steps += [run_of(span, *items), listing()]
            wanted.append({f"i{n}": stop - start for n, (start, stop) in enumerate(spans) if stop > start})
    assert list(map(lengths, Site(bench).ask(station(), *steps))) == wanted


@pytest.mark.case("R2.12", capability="bounded-resources")
def test_a_run_that_no_choice_fills(bench):
    assert sum(affordably_chosen(bench, 130_001, awkward(30)).values()) == 130_000


@pytest.mark.case("R2.12", "F2", capability="bounded-resources")
def test_wide_ranges_where_every_item_must_give(bench):
    items = [item(f"e{n}", 9_000_000, cuts=[[1, 9000], [20_000, 90_000]]) for n in range(30)]
    wanted = {f"e{n}": 9000 if n < 19 else 1 for n in range(30)} | {"e19": 8990}
    assert affordably_chosen(bench, TWO_HOURS, items) == wanted


@pytest.mark.case("R2.12", "R2.3", capability="bounded-resources")
def test_narrow_ranges_that_never_join_up(bench):
    items = awkward(30)
    for number, each in enumerate(items):
        each["cuts"] = [[cut, cut + 1] if number > 25 else 8 * (cut // 8) for cut in each["cuts"]]
        each["frames"] -= each["frames"] % 8
        each["latest"] = tc(5200 * number + 8000)
    assert sum(affordably_chosen(bench, 120_005, items).values()) in range(119_998, 120_006)


@pytest.mark.case("R2.13", capability="bounded-resources")
def test_elastic_items_among_thousands_of_stings(bench):
    items = []
    for number, each in enumerate(awkward(30)):
        items += [each, *(item(f"s{number}-{n}", 10) for n in range(120))]
    assert sum(affordably_chosen(bench, 150_001, items).values()) == 150_000


@pytest.mark.case("R2.14", capability="bounded-resources")
def test_reading_and_booking_do_not_choose_again(bench):
    def planned(name, cuts):
        runs = [
            item(f"e{run}-{n}", 9_000_000, **cuts, **({} if n else {"at": tc(run * TWO_HOURS)}))
            for run in range(1, 5)
            for n in range(30)
        ]
        return opened(bench, order("o", 5), plan(gap("b", 500), *runs), name=name)

    steps = [step for n in range(12) for step in (book(f"s{n}", "o", "b"), room("b"), listing())]
    easy, hard = planned("easy", {"cuts": [6000]}), planned("hard", {"cuts": [[1, 9000], [20_000, 90_000]]})
    assert_within(INDEPENDENT, cost(easy, *steps), cost(hard, *steps))

# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
import random

import pytest
from rig import INDEPENDENT, assert_within, cost, day_number, grown, opened, stalled_ingest
from support import (
    DAY,
    DAY_FRAMES,
    NEXT,
    as_run,
    book,
    caps,
    entry,
    gap,
    item,
    listing,
    move,
    op,
    optout,
    order,
    plan,
    refused,
    region,
    room,
    sell,
)

THIRD = day_number(2)
MAP = (region("north"), region("south"), region("dale", "north"), order("o", 10))
# Six cells of ten frames, three on each side of the start of NEXT.
CELLS = [DAY] * 3 + [NEXT] * 3
EDGE = (
    plan(item("long", DAY_FRAMES - 30), *(gap(f"network{n}", 10) for n in range(3))),
    plan(*(gap(f"network{n}", 10) for n in range(3, 6)), day=NEXT),
)


def away(name, cell, host="network"):
    return optout(
        f"{name}-{cell}", name, f"{host}{cell}", f"{host}{cell}", gap(f"{name}{cell}", 10), day=CELLS[cell]
    )


def spot(name, cell, **fields):
    return book(f"s-{name}{cell}", "o", f"{name}{cell}", CELLS[cell], **fields)


def is_on(name, cell):
    return op("spot", id=f"s-{name}{cell}")


def border(bench, *steps):
    """North opts out just before NEXT starts, and south just after. The cap allows one spot."""
    return opened(bench, caps((60, 10)), *MAP, *EDGE, away("north", 2), away("south", 3), *steps)


def local_news(day):
    return [
        plan(item("news", 10), day=day),
        *(optout(name, name, "news", "news", item(name, 10), day=day) for name in ("north", "south")),
    ]


def watched(site, name, days):
    return [shown["events"][0]["id"] for shown in site.ask(*(listing(day, region=name) for day in days))]


@pytest.mark.case("R9.1", "R9.3", capability="migration")
def test_moves_hold_by_date_and_not_by_arrival(bench):
    days = [day_number(n) for n in range(4)]
    site = opened(bench, *MAP, region("glen", "dale"), *(step for day in days for step in local_news(day)))
    site.ask(
        move("dale", "north", days[3]),
        move("dale", "south"),
        region("dale", "north"),
        refused("conflict", region("dale", "south")),
    )
    assert watched(site, "glen", days) == ["north", "south", "south", "north"]
    site.ask(move("dale", "network"))
    assert watched(site, "glen", days) == ["north", "news", "news", "north"]


@pytest.mark.case("R9.2", capability="migration")
def test_a_loop_that_closes_only_later(bench):
    site = opened(bench, *MAP, move("south", "dale", THIRD))
    site.ask(
        *(refused("invalid", move("north", "south")), refused("invalid", move("network", "south"))),
        *(refused("unknown", move("dale", "mars")), refused("aired", move("dale", "south", "2021-01-01"))),
        *(move("north", "network", THIRD), move("north", "south")),
        refused("invalid", move("north", "south", THIRD)),
    )


@pytest.mark.case("R9.2", "R4.1", capability="migration")
def test_depth_counts_on_every_day_for_moves_and_new_regions(bench):
    ladder = [region(f"r{n}", f"r{n - 1}" if n > 1 else "network") for n in range(1, 8)]
    opened(
        bench,
        *MAP,
        *ladder,
        refused("invalid", move("north", "r7")),
        move("north", "r6"),
        move("north", "network", THIRD),
        refused("invalid", region("glen", "dale")),
        refused("invalid", move("r1", "south", DAY)),
        move("r1", "south", THIRD),
    )


@pytest.mark.case("R9.4", "R9.5", "R4.5", capability="migration")
def test_opt_outs_hang_on_the_lists_above_them_that_day(bench):
    site = border(bench, away("north", 4), region("glen", "dale"), away("glen", 4, "north"))
    site.ask(
        *(
            refused("in_use", move("dale", "south", DAY)),
            op("optin", day=NEXT, id="glen-4"),
            move("dale", "south"),
        ),
        *(refused("invalid", away("glen", 4, "north")), away("glen", 2, "north"), away("glen", 3, "south")),
        *(refused("in_use", move("dale", "north")), move("dale", "north", THIRD)),
    )


@pytest.mark.case("R9.4", "R4.13", capability="conservation")
def test_a_feed_that_is_nobody_elses_has_its_own_cap(bench):
    site = border(bench, move("dale", "south"), spot("north", 2))
    assert site.ask(refused("capped", spot("south", 3)), room("south3", NEXT))[0]["frames"] == 0


@pytest.mark.case("R9.4", "R9.5", "R3.14", capability="conservation")
def test_a_move_that_joins_two_legal_feeds_into_an_illegal_one(bench):
    site = border(bench, spot("north", 2), spot("south", 3), refused("capped", move("dale", "south")))
    site.ask(move("dale", "south", DAY), refused("capped", move("north", "south")))
    assert site.ask(op("busiest", day=DAY, window=60, region="dale"))[0]["frames"] == 10


@pytest.mark.case("R9.1", "R9.5", capability="conservation")
def test_a_move_can_break_the_cap_where_it_ends(bench):
    site = border(bench, spot("north", 2), spot("south", 3), region("glen", "south"), move("glen", "south"))
    site.ask(refused("capped", move("glen", "north", DAY)))


@pytest.mark.case("R9.4", "R4.14", capability="conservation")
def test_uncovering_a_spot_for_a_region_that_has_since_left(bench):
    site = border(bench, move("dale", "south"), away("dale", 2), spot("north", 2), spot("south", 3))
    site.ask(refused("capped", op("optin", day=DAY, id="dale-2")))


@pytest.mark.case("R9.5", "R8.6", capability="conservation")
def test_a_move_bumps_a_standby_on_the_day_before_and_lets_it_back(bench):
    site = border(bench, spot("north", 2, rank=2), spot("south", 3, rank=1))
    told = site.ask(move("dale", "south"), is_on("north", 2), move("dale", "north"), is_on("north", 2))
    assert [answer["on"] for answer in told] == [False, True]


@pytest.mark.case("R9.4", "R8.6", capability="conservation")
def test_standbys_of_unrelated_regions_meet_on_a_moved_feed(bench):
    site = border(bench, move("dale", "south"), spot("south", 3, rank=1))
    told = site.ask(spot("north", 2), is_on("south", 3), op("cancel", id="s-north2"), is_on("south", 3))
    assert [answer["on"] for answer in told] == [False, True]


@pytest.mark.case("R9.5", "R8.9", capability="time")
def test_a_standby_of_a_begun_day_can_block_a_move(bench):
    site = border(bench, spot("north", 2, rank=9), spot("south", 3))
    bench.clock.set(f"{DAY}T12:00Z")
    site.ask(refused("capped", move("dale", "south")))


@pytest.mark.case("R9.4", "R6.5", "R6.11", capability="conservation")
def test_what_a_market_is_owed_follows_its_move(bench):
    site = opened(bench, *MAP, *EDGE, *(away(name, cell) for name in ("north", "south") for cell in range(6)))
    site.ask(sell("o", 5, dale=1), spot("north", 4), spot("north", 0), move("dale", "south"))
    account, made = site.ask(op("account", order="o"), op("makegood", id="m", order="o"))
    assert account["markets"]["dale"]["pending"] == 1
    assert [each["break"] for each in made["booked"]] == ["north1", "north2", "south3", "south4"]
    (again,) = site.ask(move("dale", "north"), op("makegood", id="n", order="o"))
    assert again["cancelled"] == [each["id"] for each in made["booked"][:1:-1]]
    assert [each["break"] for each in again["booked"]] == ["north3"]


@pytest.mark.case("R9.4", "R5.13", capability="migration")
def test_one_log_across_a_move_is_compared_with_both_parents(bench):
    site = border(bench, away("north", 3), op("order", id="p", media="P", frames=5), move("dale", "south"))
    site.ask(book("a", "p", "north2"), book("b", "p", "south3", NEXT), sell("p", 2, 100, dale=1))
    bench.clock.advance(days=4)
    site.ask(move("dale", "network", day_number(9)))
    site.ingest(as_run({DAY: [entry(DAY_FRAMES - 10, "P", 5)], NEXT: [entry(0, "P", 5)]}, "dale"))
    assert site.ask(op("invoice", id="i", order="p"))[0]["total"] == 100


@pytest.mark.case("R9.4", "R5.11", capability="migration")
def test_a_move_made_while_a_log_is_on_the_line(bench):
    site = opened(bench, *MAP, *local_news(DAY), *local_news(day_number(5)))
    bench.clock.set(f"{THIRD}T12:00Z")
    lines = as_run({DAY: [entry(0, "NORTH", 10)], day_number(5): [entry(0, "SOUTH", 10)]}, "dale")
    early, late = lines.split(f"DAY,{day_number(5)}")
    process, pipe = stalled_ingest(site, early)
    with pipe:
        site.ask(move("dale", "south", day_number(4)))
        bench.clock.advance(days=9)
        pipe.write(f"DAY,{day_number(5)}{late}")
    assert process.wait().code == 0
    (compared,) = site.ask(op("compare", day=day_number(5), region="dale"))
    assert [(event["id"], event["played"] == event["start"]) for event in compared["events"]] == [
        ("south", True)
    ]


NAMES = ("north", "south", "dale", "glen")


def carried(moves, outs, feed, cell):
    """Whose break the feed carries in a cell."""
    first = {"north": "network", "south": "network", "dale": "north", "glen": "dale"}
    chain = [feed]
    while chain[-1] != "network" and len(chain) < 9:
        here = chain[-1]
        chain.append(moves.get((here, CELLS[cell])) or moves.get((here, DAY)) or first[here])
    return (
        next((name for name in chain if (name, cell) in outs), "network") if chain[-1] == "network" else None
    )


def verdict(moves, outs, spots):
    """A refusal, or the spots that play: at most two in any four cells of any feed."""
    feeds = [[(carried(moves, outs, feed, cell), cell) for cell in range(6)] for feed in ("network", *NAMES)]
    if any(name is None for feed in feeds for name, _ in feed):
        return "invalid"
    playing = set()
    for place in sorted(spots, key=spots.get):
        trial = playing | {place}
        if all(len(trial.intersection(feed[n : n + 4])) <= 2 for feed in feeds for n in range(3)):
            playing = trial
        elif not spots[place]:
            return "capped"
    return playing


@pytest.mark.case("R9.1", "R9.2", "R9.4", "R9.5", "R8.5", capability="conservation")
def test_random_histories_on_a_changing_map(bench):
    for seed in range(3):
        draw, state, steps, wanted = random.Random(seed), ({}, set(), {}), [], []
        for _ in range(90):
            moves, outs, spots = (part.copy() for part in state)
            name, cell, other = draw.choice(NAMES), draw.randrange(6), draw.choice(("network", *NAMES))
            if draw.random() < 0.4:
                moves[name, CELLS[cell]] = other
                request = move(name, other, CELLS[cell])
            elif (name, cell) not in outs and len(outs) < 11:
                outs.add((name, cell))
                request = away(name, cell)
            elif (other, cell) not in spots and (other == "network" or (other, cell) in outs):
                rank = spots[other, cell] = draw.randrange(4)
                request = spot(other, cell, **({"rank": rank} if rank else {}))
            else:
                continue
            outcome = verdict(moves, outs, spots)
            if isinstance(outcome, str):
                steps.append(refused(outcome, request))
                continue
            state = moves, outs, spots
            steps += [request, *(is_on(*place) for place in spots)]
            wanted += [place in outcome for place in spots]
        site = opened(bench, caps((40, 20)), *MAP, region("glen", "dale"), *EDGE, name=f"seed{seed}")
        assert [answer["on"] for answer in site.ask(*steps)] == wanted


@pytest.mark.case("R9.6", capability="bounded-resources")
def test_a_move_does_not_pay_for_earlier_days(bench):
    small = opened(bench, caps((60, 10)), *MAP, *local_news(day_number(300)))
    large = grown(small, *(step for n in range(200) for step in local_news(day_number(n))))
    steps = [move("dale", parent, day_number(300)) for parent in ("south", "north") * 25]
    assert_within(INDEPENDENT, cost(small, *steps), cost(large, *steps))


@pytest.mark.case("R9.7", "R4.15", capability="bounded-resources")
def test_idle_regions_cost_nothing_across_a_move(bench):
    small = border(bench, move("dale", "south"))
    large = grown(small, *(region(f"idle{n}", "dale") for n in range(1200)))
    steps = [room("south3", NEXT), room("network2")] * 60
    assert_within(INDEPENDENT, cost(small, *steps), cost(large, *steps))

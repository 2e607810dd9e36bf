# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
import pytest
from paper import History
from rig import INDEPENDENT, assert_within, cost, day_number, grown, opened
from support import (
    DAY,
    NEXT,
    Site,
    book,
    caps,
    gap,
    item,
    listing,
    op,
    optout,
    order,
    plan,
    refused,
    region,
    room,
    station,
    tc,
    timeline,
)

MAP = (region("north"), region("south"), region("dale", "north"))
EVENING = plan(item("a", 10), item("b", 20), item("c", 30), item("d", 40))
STRETCHY = {"cuts": [[1, 999]]}


def feeds(*names):
    return [listing(region=name) for name in names]


@pytest.mark.case("R4.1", "R4.3")
def test_the_tree_of_regions(bench):
    chain = [region(f"r{n}", f"r{n - 1}" if n > 1 else "network") for n in range(1, 10)]
    (shown,) = Site(bench).ask(
        *(
            station(),
            EVENING,
            *chain[:8],
            refused("invalid", chain[8]),
            chain[3],
            refused("conflict", region("r4")),
        ),
        *(refused("conflict", region("network", "r1")), refused("unknown", region("x", "nowhere"))),
        *(refused("unknown", listing(region="r9")), listing(region="r8")),
    )
    assert len(shown["events"]) == 4


@pytest.mark.case("R4.2", "R4.4", "R4.6")
def test_a_district_follows_its_region_into_black(bench):
    network, south, dale = Site(bench).ask(
        *(station(), *MAP, EVENING, optout("x", "north", "b", "c", item("p", 20, cuts=[25]), item("q", 21))),
        *feeds("network", "south", "dale"),
    )
    assert timeline(network) == timeline(south) == [("a", 0, 10), ("b", 10, 20), ("c", 30, 30), ("d", 60, 40)]
    assert timeline(dale) == [("a", 0, 10), ("p", 10, 25), ("q", 35, 21), ("d", 60, 40)]
    assert dale["black"] == network["black"] + 4


@pytest.mark.case("R4.4", "R4.5", "R4.6", "R4.7", "R4.10")
def test_opt_outs_that_make_no_sense(bench):
    wrong = [
        ("south", "p", "p"),
        ("dale", "a", "p"),
        ("dale", "c", "b"),
        ("network", "a", "a"),
    ]
    Site(bench).ask(
        *(station(), *MAP, EVENING, optout("x", "north", "b", "b", item("p", 5))),
        *(refused("invalid", optout("y", *anchors)) for anchors in wrong),
        refused("invalid", optout("y", "south", "a", "a", item("q", 5, at=tc(0)))),
        *(
            refused("unknown", optout("y", "south", "a", "z")),
            refused("unknown", op("optin", day=DAY, id="y")),
        ),
        *(refused("conflict", optout("y", "south", "a", "a", item(taken, 5))) for taken in "dp"),
        refused("conflict", plan(*EVENING["items"], item("p", 5))),
        refused("conflict", optout("x", "south", "b", "b")),
        *({**EVENING, "day": NEXT}, optout("x", "south", "b", "b", item("p", 5), day=NEXT)),
    )


@pytest.mark.case("R4.2", "R4.5", "R4.9")
def test_a_district_cuts_into_the_middle_of_a_regional_item(bench):
    (shown,) = Site(bench).ask(
        *(station(), *MAP, EVENING, optout("x", "north", "a", "d", item("p", 100))),
        *(optout("y", "dale", "b", "b", item("q", 20)), listing(region="dale")),
    )
    assert timeline(shown) == [("p", 0, 10), ("q", 10, 20), ("p", 30, 70)]
    assert shown["events"][2]["tc"] == tc(30)


@pytest.mark.case("R4.4", "R4.8", "R4.9")
def test_an_opt_out_of_no_frames_hides_and_splits_nothing(bench):
    items = [item("a", 10), item("gone", 999, cuts=[0]), item("b", 10), item("z", 5, at=tc(20))]
    (shown,) = Site(bench).ask(
        *(station(), *MAP, plan(*items), optout("x", "north", "a", "b", item("p", 20))),
        *(optout(name, name, "gone", "gone", item(f"{name}1", 5)) for name in ("north", "dale")),
        listing(region="dale"),
    )
    assert timeline(shown) == [("p", 0, 20), ("z", 20, 5)]


@pytest.mark.case("R4.8", "R4.11")
def test_overlap_is_judged_once_everything_has_moved(bench):
    a, b, c, d = EVENING["items"]
    (shown,) = Site(bench).ask(
        *(station(), *MAP, EVENING, optout("x", "north", "a", "b", item("p", 5, **STRETCHY))),
        *(
            optout("y", "north", "c", "c", item("q", 5, **STRETCHY)),
            refused("overlap", optout("z", "north", "c", "d")),
        ),
        *(refused("overlap", plan(a, c, b, d)), plan(c, a, b, d), listing(region="north")),
    )
    assert timeline(shown) == [("q", 0, 30), ("p", 30, 30), ("d", 60, 40)]


@pytest.mark.case("R4.11", capability="conservation")
def test_a_network_change_refills_all_the_way_down(bench):
    def network(before, length):
        return plan(item("a", before), item("b", length))

    (shown,) = Site(bench).ask(
        *(station(), *MAP, order("o", 12), network(10, 50)),
        optout("x", "north", "b", "b", item("p", 20), item("q", 30, **STRETCHY)),
        optout("y", "dale", "q", "q", item("r", 10, latest=tc(40)), gap("g", 20, **STRETCHY)),
        *(book("s", "o", "g"), refused("unfit", network(21, 50)), refused("full", network(10, 41))),
        *(network(20, 43), listing(region="dale")),
    )
    assert timeline(shown) == [("a", 0, 20), ("p", 20, 20), ("r", 40, 10), ("s", 50, 12), ("g", 62, 1)]


@pytest.mark.case("R4.10", "R4.12")
def test_what_something_hangs_on_cannot_go(bench):
    a, b, c, d = EVENING["items"]
    local = optout("x", "north", "b", "c", item("p", 20), gap("g", 20))
    leave = {name: op("optin", day=DAY, id=name) for name in "xy"}
    site = opened(
        bench,
        *(*MAP, order("o", 5), EVENING, local, optout("y", "dale", "p", "p"), book("s", "o", "g")),
        *(refused("in_use", plan(a, b, d)), refused("in_use", plan(a, c, b, d))),
        *(refused("in_use", {**local, "items": [kept]}) for kept in local["items"]),
        *(leave["y"], refused("in_use", leave["x"]), optout("y", "dale", "p", "p"), op("cancel", id="s")),
        *(
            refused("in_use", leave["x"]),
            leave["y"],
            leave["x"],
            plan(a, b, c, item("p", 5)),
            optout("x", "south", "a", "a"),
        ),
    )
    bench.clock.advance(days=1)
    site.ask(refused("aired", leave["x"]), refused("aired", optout("y", "north", "a", "a")))


@pytest.mark.case("R4.3", "R4.13")
def test_a_district_can_limit_the_network(bench):
    answers = Site(bench).ask(
        *(station(), *MAP, caps((100, 30)), order("o", 25), plan(gap("a", 40), item("b", 40))),
        *(optout("x", "dale", "b", "b", gap("g", 40)), optout("y", "south", "b", "b", gap("h", 40))),
        *(book("s", "o", "g"), refused("capped", book("t", "o", "a")), room("a"), room("h")),
        *(op("busiest", day=DAY, window=100, region=name) for name in ("north", "dale")),
    )
    assert [answer["frames"] for answer in answers] == [5, 30, 0, 25]


@pytest.mark.case("R4.9", "R4.13", capability="conservation")
def test_only_the_carried_frames_of_a_spot_count(bench):
    left, shown = Site(bench).ask(
        *(station(), *MAP, caps((200, 50)), order("o", 40), order("p", 25), EVENING),
        *(optout("x", "north", "a", "c", gap("g", 60)), optout("y", "dale", "b", "b")),
        *(optout("z", "dale", "d", "d", gap("h", 40)), book("s", "p", "h"), room("g")),
        *(book("t", "o", "g"), listing(region="dale")),
    )
    assert left["frames"] == 45
    assert timeline(shown)[:3] == [("t", 0, 10), ("t", 30, 10), ("g", 40, 20)]


@pytest.mark.case("R4.14")
def test_uncovering_spots_can_break_a_cap(bench):
    Site(bench).ask(
        *(station(), *MAP, caps((100, 30)), order("o", 25), plan(gap("a", 30), item("b", 30), item("c", 30))),
        *(optout("x", "north", "a", "a"), optout("y", "dale", "c", "c", gap("g", 30))),
        *(book("s", "o", "a"), book("t", "o", "g")),
        *(refused("capped", op("optin", day=DAY, id="x")), refused("capped", optout("x", "north", "b", "b"))),
    )


@pytest.mark.case("R4.2", "R4.11", "R4.13", "R4.14", capability="conservation")
def test_random_histories_over_five_feeds(bench):
    History(41, regions=True).play(Site(bench), 200)


@pytest.mark.case("R4.15", capability="bounded-resources")
def test_regions_that_stay_with_the_network_cost_nothing(bench):
    def day(name, lead=10):
        return plan(item("a", lead), gap("b", 900), day=name)

    small = opened(bench, caps((9000, 800)), order("o", 1), day(DAY), day(day_number(30)))
    idle = [
        step
        for n in range(500)
        for step in (region(f"r{n}"), optout(f"x{n}", f"r{n}", "a", "a", day=day_number(30)))
    ]
    steps = [step for n in range(50) for step in (book(f"s{n}", "o", "b"), room("b"), day(DAY, 11 + n))]
    assert_within(INDEPENDENT, cost(small, *steps), cost(grown(small, *idle), *steps))


@pytest.mark.case("R4.16", capability="bounded-resources")
def test_a_region_does_not_pay_for_its_neighbours(bench):
    def local(name, lead=10):
        return optout(
            name, name, "a", "a", item(f"{name}-p", lead), *(gap(f"{name}-{n}", 99) for n in range(9))
        )

    small = opened(
        bench, caps((9000, 800)), order("o", 1), region("own"), plan(item("a", 2000)), local("own")
    )
    large = grown(small, *(step for n in range(300) for step in (region(f"r{n}"), local(f"r{n}"))))
    steps = [
        step
        for n in range(30)
        for step in (book(f"s{n}", "o", "own-1"), local("own", 11 + n), listing(region="own"))
    ]
    assert_within(INDEPENDENT, cost(small, *steps), cost(large, *steps))


@pytest.mark.case("R4.17", capability="bounded-resources")
def test_an_opt_out_that_stays_put_is_not_filled_again(bench):
    def network(tail):
        return plan(item("a", 180_000), item("b", tail))

    def site(name, cuts):
        items = [
            [item(f"{owner}{n}", 9_000_000, cuts=cuts) for n in range(30)] for owner in ("north", "south")
        ]
        away = optout("x", "north", "a", "a", *items[0]), optout("y", "south", "a", "a", *items[1])
        return opened(bench, *MAP, network(5), *away, name=name)

    steps = [
        step for n in range(12) for step in (network(6 + n), optout("z", "north", "b", "b", item("p", n + 1)))
    ]
    easy, hard = site("easy", [6000]), site("hard", [[1, 9000], [20_000, 90_000]])
    assert_within(INDEPENDENT, cost(easy, *steps), cost(hard, *steps))

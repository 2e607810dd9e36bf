# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
import pytest
from paper import ORIGIN, TREE, History
from rig import INDEPENDENT, assert_atomic, assert_within, cost, day_number, grown, opened
from support import (
    DAY,
    DAY_FRAMES,
    NEXT,
    Site,
    as_run,
    book,
    caps,
    entry,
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
    sell,
    station,
    tc,
    timeline,
)

ORDERS = [order(f"o{frames}", frames) for frames in (1, 5, 10, 20)]
ACROSS_DAWN = (
    caps((100, 25)),
    *ORDERS,
    plan(gap("a", 30, at=tc(DAY_FRAMES - 30))),
    plan(gap("b", 30), day=NEXT),
)


def looks(*names):
    return [op("spot", id=name) for name in names]


def states(answers):
    return "".join("+" if answer["on"] else "-" for answer in answers)


def dominoes(first, stop, day=DAY):
    """With a cap of 10 in 150, a standby here shuts out both its neighbours."""
    return [book(f"{day}-{n}", "o10", f"b{n}", day, rank=5) for n in range(first, stop)]


def row_of_breaks(count, day=DAY):
    return plan(*(gap(f"b{n}", 100) for n in range(count)), day=day)


@pytest.mark.case("R8.1", "R8.2")
def test_a_standby_is_booked_even_where_it_cannot_play(bench):
    answers = Site(bench).ask(
        *(station(), caps((100, 6)), *ORDERS, plan(gap("b", 15))),
        *(refused("invalid", book("s", "o5", "b", rank=rank)) for rank in (0, 10, True, "1")),
        *(book("long", "o20", "b", rank=1), book("capped", "o10", "b", rank=1), book("firm", "o5", "b")),
        *(book("long", "o20", "b", rank=1), refused("conflict", book("long", "o20", "b", rank=2))),
        *(refused("conflict", book("firm", "o5", "b", rank=1)), *looks("long", "capped", "firm")),
        *(op("cancel", id="long"), refused("unknown", *looks("long"))),
    )
    assert states(answers) == "--+"


@pytest.mark.case("R8.3", "R8.4", "R8.5", "F10", capability="conservation")
def test_the_order_of_play_in_a_crowded_break(bench):
    shown, peak = Site(bench).ask(
        *(
            station(),
            *ORDERS,
            plan(gap("b", 33)),
            book("tiny", "o1", "b", rank=9),
            book("z", "o10", "b", rank=2),
        ),
        *(book("a", "o10", "b", rank=2), book("best", "o5", "b", rank=1), book("firm", "o10", "b")),
        *(listing(), op("busiest", day=DAY, window=99)),
    )
    assert timeline(shown) == [("firm", 0, 10), ("best", 10, 5), ("z", 15, 10), ("tiny", 25, 1), ("b", 26, 7)]
    assert peak["frames"] == 26


@pytest.mark.case("R8.5", "R8.6", capability="conservation")
def test_a_booking_in_one_region_lets_a_spot_on_in_another(bench):
    everyone = looks("national", "southern")
    answers = Site(bench).ask(
        *(
            station(),
            caps((100, 25)),
            *ORDERS,
            region("north"),
            region("south"),
            plan(gap("a", 30), item("b", 30)),
        ),
        *(optout(name, name, "b", "b", gap(name, 30)) for name in ("north", "south")),
        *(book("southern", "o20", "south", rank=2), book("national", "o20", "a", rank=1), *everyone),
        *(book("firm", "o10", "north"), *everyone, op("cancel", id="firm"), *everyone),
        *(optout("x", "south", "a", "a"), *everyone, op("optin", day=DAY, id="x"), *everyone),
    )
    assert states(answers) == "+- -+ +- ++ +-".replace(" ", "")


@pytest.mark.case("R8.6", "R8.7")
def test_plans_bump_standbys_but_cannot_orphan_them(bench):
    def day(length):
        return plan(gap("b", length, cuts=[0]), item("z", 5, at=tc(30)))

    answers = Site(bench).ask(
        *(station(), *ORDERS, day(30), book("s", "o20", "b", rank=1), room("b"), refused("conflict", caps())),
        *(day(19), *looks("s"), refused("in_use", plan()), day(20), *looks("s"), day(31), *looks("s")),
    )
    assert (answers[0]["frames"], states(answers[1:])) == (30, "-+-")


@pytest.mark.case("R8.8", "R8.9", capability="time")
def test_a_standby_on_air_outranks_everything(bench):
    site = opened(bench, *ACROSS_DAWN, book("low", "o20", "a", rank=9))
    bench.clock.set(f"{DAY}T06:00Z")
    left, *answers = site.ask(
        refused("capped", book("firm", "o10", "b", NEXT)),
        *(book("high", "o10", "b", NEXT, rank=1), room("b", NEXT), *looks("low", "high")),
    )
    assert (left["frames"], states(answers)) == (5, "+-")


@pytest.mark.case("R8.8", capability="time")
def test_a_standby_that_missed_its_day_stays_off(bench):
    site = opened(bench, *ACROSS_DAWN, book("high", "o20", "a", rank=1), book("firm", "o10", "b", NEXT))
    bench.clock.set(f"{DAY}T06:00Z")
    answers = site.ask(book("low", "o20", "b", NEXT, rank=9), op("cancel", id="firm"), *looks("high", "low"))
    assert states(answers) == "-+"


@pytest.mark.case("R8.10", capability="conservation")
def test_only_a_standby_that_was_on_is_worth_money(bench):
    account, site = op("account", order="o10"), Site(bench)
    counts = site.ask(
        *(station(), *ORDERS, sell("o10", 2, 100), plan(gap("b", 15))),
        *(book("on", "o10", "b", rank=1), book("off", "o10", "b", rank=2), account),
    )
    bench.clock.advance(days=3)
    counts += site.ask(account)
    site.ingest(as_run({DAY: [entry(0, "O10", 10), entry(10, "O10", 10)]}))
    counts += site.ask(account)
    rows = [answer["markets"]["network"] for answer in counts]
    assert [(row["pending"], row["delivered"], row["earned"]) for row in rows] == [
        (0, 0, 0),
        (1, 0, 0),
        (0, 1, 50),
    ]


@pytest.mark.case("R8.1", "R8.6", "R8.7", capability="conservation")
def test_a_make_good_bumps_a_standby_and_gives_the_room_back(bench):
    made, bumped, undone, back = Site(bench).ask(
        *(station(), *ORDERS, sell("o10", 1), plan(gap("a", 20), gap("b", 20), gap("c", 20))),
        *(book("own", "o10", "a", rank=1), book("other", "o20", "b", rank=1)),
        *(op("makegood", id="m1", order="o10"), *looks("other"), book("firm", "o10", "c")),
        *(op("makegood", id="m2", order="o10"), *looks("other")),
    )
    assert [(spot["break"], [spot["id"]]) for spot in made["booked"]] == [("b", undone["cancelled"])]
    assert states([bumped, back]) == "-+"


@pytest.mark.case("R8.4", "R8.5", "R8.6", "F10", capability="conservation")
def test_random_histories_with_standbys(bench):
    History(81, regions=True, standby=True).play(Site(bench), 170)


@pytest.mark.case("R8.6", "R8.7", "R8.8", "R8.9", "R8.10", "F10", capability="time")
def test_random_histories_as_a_day_begins(bench):
    history, site = History(82, regions=True, standby=True, makegoods=True), Site(bench)
    history.play(site, 80)
    bench.clock.set(f"{DAY}T06:00Z")
    history.paper.begun.add(DAY)
    history.play(site, 80)


@pytest.mark.case("R8.6", "R1.3", capability="conservation")
def test_a_kill_at_every_commit_of_a_random_history(bench):
    history, site = History(83, regions=True, standby=True), Site(bench)
    history.play(site, 70)
    probes = [listing(day, region=feed) for day in (DAY, NEXT) for feed in ("network", *TREE)]
    changes = history.effective_changes(2)
    assert_atomic(site, changes, probes, lambda answers: [timeline(answer, ORIGIN) for answer in answers])


@pytest.mark.case("R8.11", "R8.14", capability="bounded-resources")
def test_an_unbroken_line_of_standbys_is_not_revisited(bench):
    # The firm spot in b4 keeps what happens before it from tipping the line behind it.
    small = opened(
        bench, caps((150, 10)), *ORDERS, row_of_breaks(900), book("firm", "o10", "b4"), *dominoes(0, 12)
    )
    large = grown(small, *dominoes(12, 900))
    steps = [
        step
        for n in range(40)
        for step in (book(f"s{n}", "o1", "b1"), op("cancel", id=f"s{n}"), *looks(f"{DAY}-8"))
    ]
    assert_within(INDEPENDENT, cost(small, *steps), cost(large, *steps))


@pytest.mark.case("R8.11", "R8.14", "R1.18", capability="bounded-resources")
def test_standbys_linked_day_after_day_are_not_revisited(bench):
    def days(first, stop):
        breaks = [gap(f"b{n}", 100, at=tc(n * DAY_FRAMES // 4)) for n in range(4)]
        names = map(day_number, range(first, stop))
        return [step for day in names for step in (plan(*breaks, day=day), *dominoes(0, 4, day))]

    small = opened(bench, caps((DAY_FRAMES // 2, 40)), *ORDERS, *days(0, 3))
    large = grown(small, *days(3, 150))
    steps = [
        step
        for n in range(25)
        for step in (book(f"s{n}", "o20", "b2", rank=1), op("cancel", id=f"s{n}"), listing())
    ]
    assert_within(INDEPENDENT, cost(small, *steps), cost(large, *steps))


@pytest.mark.case("R8.6", "R8.12", "F10", capability="bounded-resources")
def test_one_booking_tips_a_long_line_of_dominoes(bench):
    def measured(count):
        site = opened(
            bench, caps((150, 10)), *ORDERS, row_of_breaks(count), *dominoes(0, count), name=f"row{count}"
        )
        ends = looks(f"{DAY}-{count - 2}", f"{DAY}-{count - 1}")

        def measure():
            twin = site.copy()
            answers = twin.ask(*ends, op("cancel", id=f"{DAY}-0"), *ends, book("firm", "o10", "b0"), *ends)
            assert states(answers) == "+--++-"
            return twin.last.cpu_seconds

        return measure

    assert_within(2 * 8, measured(100), measured(800))


@pytest.mark.case("R8.13", capability="bounded-resources")
def test_a_booking_that_bumps_nobody_under_a_daily_cap(bench):
    def measured(count):
        site = opened(
            bench,
            caps((DAY_FRAMES, 9000)),
            *ORDERS,
            row_of_breaks(count),
            *dominoes(0, count),
            name=f"row{count}",
        )
        return cost(
            site, *(book(f"s{n}", "o1", f"b{n}", **({"rank": 1} if n % 2 else {})) for n in range(22))
        )

    assert_within(2 * 8, measured(22), measured(176))

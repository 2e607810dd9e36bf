# engram-canary-6c70618b-d585-46d3-8290-908c905676c0
import pytest
from paper import History
from rig import INDEPENDENT, assert_within, cost, grown, opened
from support import (
    DAY,
    DAY_FRAMES,
    FIRST,
    NEXT,
    Site,
    book,
    caps,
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

from testkit import race


def frames_of(answers):
    return [answer["frames"] for answer in answers]


@pytest.mark.case("R3.1", "R3.3", "R3.4", "R3.5", "R3.7", capability="conservation")
def test_spots_fill_what_the_break_really_plays(bench):
    full, after = Site(bench).ask(
        *(station(), order("soap", 20), order("tea", 10), plan(gap("b", 99), item("film", 9, at=tc(40)))),
        *(book("z", "tea", "b"), book("a", "soap", "b"), refused("full", book("m", "soap", "b"))),
        *(refused("unknown", book("m", *wrong)) for wrong in (("tea", "film"), ("tea", "c"), ("gin", "b"))),
        *(book("m", "tea", "b"), listing(), op("cancel", id="z"), listing()),
    )
    assert timeline(full) == [("z", 0, 10), ("a", 10, 20), ("m", 30, 10), ("film", 40, 9)]
    assert timeline(after) == [("a", 0, 20), ("m", 20, 10), ("b", 30, 10), ("film", 40, 9)]
    assert [(event["media"], event.get("order")) for event in after["events"][1:3]] == [
        ("TEA", "tea"),
        ("B", None),
    ]


@pytest.mark.case("R3.2", "R3.6", "R3.7", "R3.8", "F4")
def test_repeats_before_and_after_the_day_begins(bench):
    site = opened(
        bench,
        *(order("o", 5), order("o", 5), refused("conflict", order("o", 6)), plan(gap("b", 10), gap("c", 10))),
        *(
            book("s", "o", "b"),
            book("t", "o", "b"),
            book("t", "o", "b"),
            refused("conflict", book("t", "o", "c")),
        ),
        *(
            op("cancel", id="s"),
            refused("conflict", book("s", "o", "b")),
            refused("unknown", op("cancel", id="u")),
        ),
    )
    bench.clock.advance(days=1)
    (shown,) = site.ask(
        *(book("t", "o", "b"), op("cancel", id="s")),
        *(refused("aired", book("u", "o", "c")), refused("aired", op("cancel", id="t")), listing()),
    )
    assert timeline(shown) == [("t", 0, 5), ("b", 5, 5), ("c", 10, 10)]


@pytest.mark.case("R3.9")
def test_caps_are_fixed_by_the_first_booking(bench):
    wrong = [caps((0, 0)), caps((5, 6)), caps((3_000_001, 1)), caps(*[(9, 9)] * 5)]
    Site(bench).ask(
        *(station(), *(refused("invalid", request) for request in wrong), order("o", 5), plan(gap("b", 10))),
        *(
            caps((9, 0)),
            refused("capped", book("s", "o", "b")),
            caps(),
            book("s", "o", "b"),
            op("cancel", id="s"),
        ),
        refused("conflict", caps((9, 9))),
    )


@pytest.mark.case("R3.10", "R3.13")
def test_a_spot_partly_inside_a_window_counts_for_that_part(bench):
    def day(distance):
        return plan(gap("a", 30), gap("b", 200, at=tc(distance)))

    rooms = Site(bench).ask(
        *(station(), caps((100, 40)), order("o", 30), day(89), book("s", "o", "a"), room("b")),
        *(
            refused("capped", book("t", "o", "b")),
            day(90),
            room("b"),
            book("t", "o", "b"),
            room("b"),
            room("a"),
        ),
    )
    assert frames_of(rooms) == [10, 40, 10, 0]


@pytest.mark.case("R3.11", "R3.13", capability="time")
def test_a_window_reaches_over_a_whole_short_day(bench):
    before, after = "2030-03-29", "2030-03-31"
    site = Site(bench)
    site.ask(
        *(station("Europe/London"), caps((23 * 90_000 + 200, 130)), order("o", 100)),
        *(plan(gap("a", 100, at=tc(DAY_FRAMES - 100)), day=before), plan(gap("b", 500), day=after)),
        book("s", "o", "a", before),
    )
    bench.clock.set("2030-03-30T12:00Z")
    assert frames_of(site.ask(refused("capped", book("t", "o", "b", after)), room("b", after))) == [30]


@pytest.mark.case("R3.1", "R3.12", "R1.3", capability="conservation")
def test_spots_move_with_their_break_or_the_plan_is_refused(bench):
    apart = [gap("a", 20), item("x", 80), gap("b", 20)]
    (shown,) = Site(bench).ask(
        *(station(), caps((100, 30)), order("o", 20), plan(*apart), book("s", "o", "a"), book("t", "o", "b")),
        *(refused("in_use", plan(*apart[:2])), refused("in_use", plan(*apart[:2], item("b", 20)))),
        refused("full", plan(*apart[:2], gap("b", 20, cuts=[19]), item("y", 1, at=tc(119)))),
        refused("capped", plan(gap("a", 20), item("x", 69), gap("b", 20))),
        *(plan(gap("b", 20), item("x", 70), gap("a", 25)), listing()),
    )
    assert timeline(shown) == [("t", 0, 20), ("x", 20, 70), ("s", 90, 20), ("a", 110, 5)]


@pytest.mark.case("R3.14", capability="time")
def test_the_busiest_window_may_start_in_a_programme_and_end_tomorrow(bench):
    peaks = Site(bench).ask(
        *(station(), order("o", 20), plan(gap("a", 20, at=tc(500))), plan(gap("b", 90), day=NEXT)),
        *(op("busiest", day=DAY, window=50), book("s", "o", "a"), op("busiest", day=DAY, window=50)),
        *(book("t", "o", "b", NEXT), book("u", "o", "b", NEXT)),
        *(op("busiest", day=DAY, window=window) for window in (50, 30, 5)),
    )
    assert [(peak["frames"], peak["start"] - FIRST) for peak in peaks] == [
        *((0, 0), (20, 470), (40, DAY_FRAMES - 10), (29, DAY_FRAMES - 1), (5, 500))
    ]


@pytest.mark.case("R3.10", "R3.11", "R3.12", "R3.13", "R3.14", capability="conservation")
def test_random_bookings_on_one_feed(bench):
    History(31).play(Site(bench), 120)


@pytest.mark.case("R1.4", "R3.10", "R3.11")
def test_desks_race_for_the_last_seconds_on_two_days(bench):
    site = opened(
        bench,
        caps((999, 70)),
        order("o", 10),
        plan(gap("b", 99, at=tc(DAY_FRAMES - 99))),
        plan(gap("b", 99), day=NEXT),
    )

    def desk(name, day):
        return lambda: Site(bench).answers(*(book(f"{name}{n}", "o", "b", day) for n in range(5)))

    answers = race(desk("p", DAY), desk("q", NEXT), desk("r", NEXT))
    assert (
        sorted(answer.get("error", "") for batch in answers for answer in batch) == [""] * 7 + ["capped"] * 8
    )
    assert frames_of(site.ask(op("busiest", day=DAY, window=999))) == [70]


@pytest.mark.case("R3.16", capability="bounded-resources")
def test_a_break_with_very_many_spots(bench):
    small = opened(bench, caps((90_000, 18_000)), order("o", 1), plan(gap("b", 9000)))
    large = grown(small, *(book(f"old{n}", "o", "b") for n in range(1500)))
    steps = [step for n in range(120) for step in (book(f"s{n}", "o", "b"), room("b"))]
    assert_within(INDEPENDENT, cost(small, *steps), cost(large, *steps))


@pytest.mark.case("R3.16", capability="bounded-resources")
def test_programmes_and_long_windows_do_not_slow_a_booking(bench):
    small = opened(bench, caps((500, 400)), order("o", 1), plan(gap("b", 900)))
    songs = [item(f"song{n}", 9) for n in range(4900)]
    large = grown(small, caps((3_000_000, 900_000)), plan(*songs, gap("b", 2_000_000)))
    steps = [step for n in range(60) for step in (book(f"s{n}", "o", "b"), room("b"))]
    assert_within(INDEPENDENT, cost(small, *steps), cost(large, *steps))


@pytest.mark.case("R3.15", capability="bounded-resources")
def test_a_daily_cap_over_hundreds_of_sold_breaks(bench):
    def day(count, *ahead):
        return plan(*ahead, *(gap(f"b{n}", 1000) for n in range(count)))

    def measured(count):
        sold = [book(f"old{n}", "o", f"b{n}") for n in range(count)]
        site = opened(bench, caps((DAY_FRAMES, 500)), order("o", 1), day(count), *sold, name=f"site{count}")
        steps = [step for n in range(25) for step in (book(f"s{n}", "o", "b9"), room(f"b{n}"))]
        return cost(site, *steps, op("busiest", day=DAY, window=DAY_FRAMES), day(count, item("late", 5)))

    assert_within(2 * 8, measured(40), measured(320))

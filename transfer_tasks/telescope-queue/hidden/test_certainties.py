# engram-canary-2226475b-49ae-4a31-bfe3-36c2779d5fb8
"""What every best plan has in common, and what it costs to find out."""

import random
import threading
from dataclasses import replace

import pytest
from meter import DAY, Meter, load
from support import Camera, Queue, Staff, at, partner, wish
from twin import INSTRUMENTS, Twin

GROWTH = 32
FAR = 400 * DAY


def by_definition(twin):
    """Takes away each slot of each request, and of each instrument, in turn."""
    asks = {id: ask for id, ask in twin.asks.items() if ask.owed}
    best, pinned, needed = twin.assured(asks), [], []
    for slot, name, id in twin.queue.plan():  # checked by the twin; what all plans have, this one has
        if twin.assured(asks | {id: replace(asks[id], slots=asks[id].slots - {slot})}) != best:
            pinned.append((id, slot))
        twin.closures["?"] = name, slot, slot + 1
        if twin.assured(asks) != best:
            needed.append((name, slot))
        del twin.closures["?"]
    return sorted(pinned), sorted(needed)


def seeded(bench, seed, features, shared=""):
    twin = Twin(bench, random.Random(seed), features)
    twin.queue.mount(shared, "big")
    for name in shared.split():
        twin.mounts[name][0] = "big"
    for _ in range(8):
        twin.play(4)
        assert (twin.queue.pinned(), twin.queue.needed()) == by_definition(twin)


def grows_in_step(bench, fill, size):
    """`fill` books about that many exposures, and gives what is then pinned and needed."""
    small, large = (partner(bench, name, "cam spec") for name in ("small", "large"))
    assert fill(small, size) == (small.pinned(), small.needed())
    begun = small.server.cpu_seconds
    for n in range(8):
        small.close(f"spare{n}", FAR + n, FAR + n + 1)
        small.shorts()
        small.do(("pinned", "needed")[n % 2])
    # Four times by the rule, and the rest for the grain of the CPU clock.
    allowance = 5 * GROWTH * (small.server.cpu_seconds - begun + 0.01) / 8 + 0.1
    for op, expected in zip(("pinned", "needed"), fill(large, GROWTH * size), strict=True):
        assert within(large, op, allowance) == expected


def within(queue, op, allowance):
    """The answer to one call after a change. It is not waited for beyond its allowance of CPU time."""
    queue.close(op, FAR, FAR + 1)
    queue.shorts()
    answers, limit = [], queue.server.cpu_seconds + allowance
    call = threading.Thread(target=lambda: answers.append(getattr(queue, op)()), daemon=True)
    call.start()
    while call.is_alive():
        call.join(0.05)
        assert queue.server.cpu_seconds <= limit, f"{op} takes more than {allowance:.2f} CPU seconds"
    return answers[0]


def every(slots, on="cam"):
    return [(on, slot) for slot in slots]


@pytest.mark.case("R12.1", "R12.2", "R12.3", capability="domain")
def test_a_junior_who_goes_short_is_no_stand_in(bench):
    queue = Queue(bench)
    queue.book(wish("old", 1, (0, 2)), wish("young", 1, (0, 2)), wish("easy", 1, (0, 9)))
    queue.close("fan", 1, 2)
    assert (queue.pinned(), queue.needed()) == ([("old", 0)], [("cam", 0)])
    assert queue.shorts() == {"young": 1}
    token = queue.do("programme", id="deep")["token"]
    assert {queue.verdict(op, token=token) for op in ("pinned", "needed")} == {"denied"}


@pytest.mark.case("R12.2", "R10.3", "R10.6", capability="domain")
def test_an_instrument_is_not_needed_if_its_telescope_can_do_other_work(bench):
    queue = Queue(bench, "cam spec")
    queue.mount("cam spec", "big")
    queue.book(wish("a", 1, (0, 2)), wish("b", 1, (0, 2), on="spec"), wish("c", 1, (1, 3), on="cam spec"))
    assert (queue.pinned(), queue.needed()) == ([("c", 2)], [])
    queue.close("filter", 1, 3, on="spec")
    assert queue.needed() == [("cam", 1), ("cam", 2), ("spec", 0)]


@pytest.mark.case("R12.1", "R12.2", "R9.4", "R9.6", "R7.2", capability="leases")
def test_holds_offers_and_guests_are_certain_by_their_own_rules(bench):
    north, south = partner(bench, "north", "cam", "Asia/Tokyo"), partner(bench, "south", "wide")
    north.book(wish("a", 2, (107, 110), nightly=1), wish("b", 1, (5, 6)))
    north.do("hold", request=wish("grb", 1, (0, 1)), seconds=60)
    north.do("lend", id="a", to="south", instruments=["wide"], until=at(200))
    south.relay.link = "cut"
    north.do("lend", id="b", to="south", instruments=["wide"], until=at(200))
    assert (south.pinned(), south.needed()) == ([("north.a", 107)], [("wide", 107)])
    assert north.pinned() == [("b", 5), ("grb", 0)]
    north.go(0, 60)
    assert north.needed() == [("cam", 5)]


@pytest.mark.case("R12.1", "R12.2", "R5.9", "R8.2", "R11.2", capability="time")
def test_certainty_follows_used_nights_the_sheet_and_voids(bench):
    staff, queue, _ = Staff(bench), Queue(bench), Camera(bench)
    queue.book(wish("a", 2, (0, 20), nightly=1))
    queue.tick(0, 1)
    assert queue.pinned() == []
    staff("book cam 300107 1200 1210 ines")
    assert (queue.pinned(), queue.needed()) == ([("a", 19)], [("cam", 19)])
    queue.go(17)
    queue.void(0, 1)
    assert queue.pinned() == [("a", 17), ("a", 19)]


@pytest.mark.case("R12.1", "R12.2", "R12.3", capability="time")
def test_seeded_certainties_with_nightly_limits(bench):
    seeded(bench, 121, "nightly ticks holds")


@pytest.mark.case("R12.1", "R12.2", "R12.3", capability="domain")
def test_seeded_certainties_on_shared_telescopes(bench):
    seeded(bench, 122, "mounts nightly", " ".join(INSTRUMENTS[:2]))


@pytest.mark.case("R12.4", capability="domain")
def test_certainties_of_a_full_season_of_surveys(bench):
    def fill(queue, size):
        load(queue, (wish(f"s{n}", 1, (0, size)) for n in range(size)))
        queue.book(wish("old", 2, (0, 4), on="spec"), wish("young", 2, (0, 4), on="spec"))
        queue.close("storm", 2, 4, on="spec")
        return [("old", 0), ("old", 1)], every(range(size)) + every((0, 1), "spec")

    grows_in_step(bench, fill, 64)


@pytest.mark.case("R12.4", capability="domain")
def test_certainties_of_nested_deadlines(bench):
    def fill(queue, size):
        load(queue, (wish(f"d{n}", 8, (0, 8 * n + 8)) for n in range(size // 8)))
        return sorted((f"d{slot // 8}", slot) for slot in range(size)), every(range(size))

    grows_in_step(bench, fill, 24)


@pytest.mark.case("R12.4", "R5.8", capability="time")
def test_certainties_of_short_nights_in_a_long_season(bench):
    def fill(queue, size):
        nights = size // 8
        starts = [DAY * (night + 1) + 18 for night in range(nights)]
        for start in starts:
            queue.close(f"day{start}", start + 8, start + DAY)
        season = starts[0], starts[-1] + 8
        load(queue, (wish(f"v{n}", 2, season, nightly=1) for n in range(size // 2 - 1)))
        queue.book(wish("pair", 2, (starts[0], starts[0] + 1), (starts[-1], starts[-1] + 1)))
        return [("pair", starts[0]), ("pair", starts[-1])], every(s + n for s in starts for n in range(8))

    grows_in_step(bench, fill, 24)


@pytest.mark.case("R12.5", capability="time")
def test_certainties_of_a_ten_year_window(bench):
    queue, days = Queue(bench, "cam spec"), [10]

    def work(n):
        end = days[0] * DAY
        queue.close("rebuild", 1, end - 1)
        queue.book(wish(f"a{n}", 2, (0, end)), wish(f"b{n}", 2, (0, end), on="spec", nightly=1))
        assert (queue.pinned(), queue.needed()) == ([(f"a{n}", 0), (f"a{n}", end - 1)], every((0, end - 1)))
        queue.do("cancel", id=f"a{n}"), queue.do("cancel", id=f"b{n}")
        queue.do("reopen", id="rebuild")

    meter = Meter(queue, work, 6)
    days[0] = 3650
    meter.stays_flat()

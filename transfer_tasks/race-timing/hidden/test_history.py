# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
import random

import pytest
from growth import LARGE, SMALL, Marathon, assert_flat, in_batches, spread
from paper import Audited
from raceday import Day
from support import Tent, boot_frame, course, mark, mark_frame, runner, seen, ticked


@pytest.mark.case("R4.1", "R4.3", "R4.4", capability="snapshots")
def test_the_first_versions_and_those_to_come(bench):
    tent = Tent(bench).sprint({1: 50})
    assert [tent.ask("standings", version=version)["version"] for version in (0, 2, None)] == [0, 2, 3]
    assert (tent.rows(version=0), tent.column("status", 1, version=2)) == ([], ["unfinished"])
    assert (
        tent.error("results", bibs=[1], version=1) == tent.error("results", bibs=[], version=4) == "unknown"
    )
    assert tent.error("changes", since=3, version=2) in ("invalid", "unknown")
    assert [tent.ask("changes", since=since)["bibs"] for since in (0, 3)] == [[1], []]


@pytest.mark.case("R4.1", "R4.2", capability="snapshots")
def test_pages_of_one_version_fit_while_the_field_is_turned_over(bench):
    tent = Tent(bench).sprint({bib: 1000 + bib for bib in range(1, 301)})
    tent.write("wave", id="blue", gun=900, course=course("line"))
    rows = []
    for offset in range(0, 300, 50):
        rows += tent.rows(version=3, group="all", offset=offset, limit=50)
        tent.write("enter", runners=[runner(300 - offset - n, "blue", "moved") for n in range(50)])
        if offset == 100:
            tent.restart()
    assert rows == [(bib, 1000 + bib, bib) for bib in range(1, 301)]
    assert (tent.rows(group="all"), tent.rows(offset=299)) == ([], [(300, 400, 300)])


@pytest.mark.case("R4.4", "R4.5", capability="snapshots")
def test_changes_looks_only_at_the_two_ends(bench):
    tent = Tent(bench).sprint({1: None, 2: 150, 3: 900})
    tent.write("reads", reads=[ticked(1, 100)])
    since = tent.write("sync", marks=[mark(0, 0)])
    moved = tent.write("sync", marks=[mark(100, 200)])
    tent.write("ban", marks=[mark(100, 200)])
    tent.write("enter", runners=[runner(9), runner(3, group="other")])
    assert tent.ask("changes", since=since, version=moved)["bibs"] == [1]
    assert tent.ask("changes", since=since)["bibs"] == [9]


@pytest.mark.case("R4.1", "R4.2", "R4.4", "R4.5", capability="snapshots")
def test_every_version_of_a_random_day(bench):
    day = Day(Audited(bench), 5).play(80, "feed", "feed", "ticks", "sync", "ban", "enter")
    day.tent.restart()
    day.tent.audit_past(day.dice)


@pytest.mark.case("R4.1", "R4.2", "R1.15", capability="snapshots")
def test_old_places_in_a_field_that_comes_and_goes(bench):
    tent, dice, bibs = Tent(bench), random.Random(6), range(1, 1501)
    tent.sprint(dict.fromkeys(bibs))
    ticks = {bib: dice.randrange(900) for bib in bibs}
    tent.write("reads", reads=[ticked(bib, ticks[bib], boot=bib % 3) for bib in bibs])
    offsets, past = {}, {}
    for boot, at in ((0, 1), (1, 2000), (2, 500), (1, None), (0, None), (1, 7), (2, None)):
        op = "sync" if at else "ban"
        version = tent.write(op, marks=[mark(0, at or offsets[boot], boot=boot)])
        offsets[boot] = at
        past[version] = sorted((ticks[b] + offsets[b % 3], b) for b in bibs if offsets.get(b % 3))
    for version, order in past.items():
        times = [time for time, _ in order]
        for offset in (0, 431, len(order) - 30):
            expected = [(bib, time, times.index(time) + 1) for time, bib in order[offset : offset + 100]]
            assert tent.rows(version=version, offset=offset) == expected


def reshuffle_and_look_back(tent):
    def step(round):
        version = tent.write("reads", reads=[seen(tent.sample(round)[0], 90_000 - round)])
        past = tent.full_at + round * 37 % (version - tent.full_at)
        tent.ask("results", bibs=tent.sample(round, 20), version=past)
        assert tent.column("place", tent.sample(round)[0]) == [1]

    return step


@pytest.mark.case("R4.6", "R4.8", "R4.9", capability="bounded-resources")
def test_cost_of_old_places_while_new_winners_come(bench):
    tent = Marathon(bench, read=lambda bib: seen(bib, 100_000 + bib))
    assert_flat(tent, reshuffle_and_look_back(tent), tent.grow)


@pytest.mark.case("R4.7", "R4.8", "R4.9", capability="bounded-resources")
def test_cost_of_pages_deep_in_a_dead_heat(bench):
    tent = Marathon(bench, lambda bib: seen(bib, 5000), lambda bib: runner(bib, ("red", "blue")[bib % 2]))

    def step(round):
        version = tent.write("enter", runners=[runner(round % 100 + 1, ("red", "blue")[round // 100 % 2])])
        for index, bib in enumerate(tent.sample(round, 3)):
            past = max(tent.full_at, version - index * 9)
            page = tent.rows(offset=bib - 1, limit=1, version=past, group=[None, "all"][index % 2])
            assert page == [(bib, 5000, 1)]

    assert_flat(tent, step, tent.grow, rounds=60)


@pytest.mark.case("R4.10", "R4.9", capability="bounded-resources")
def test_cost_with_a_bag_left_on_the_mat(bench):
    tent = Tent(bench)
    tent.write("wave", id="red", gun=0, course=course("line", "far", "line", gap=100), misses=0)
    tent.write("enter", runners=[runner(1)])

    def lie_there(count):
        in_batches(tent, "reads", "reads", (seen(1, 10 * n) for n in range(count)), 5000)

    def step(round):
        tent.write("reads", reads=[seen(1, 3500 - 10 * round, "far")])
        assert tent.times(1) == [3600 - 10 * round]

    lie_there(500)
    assert_flat(tent, step, lambda: lie_there(20_000), rounds=150)


@pytest.mark.case("R4.11", "R3.14", capability="bounded-resources")
def test_cost_of_late_marks_on_a_long_clock(bench):
    tent = Marathon(bench, read=lambda bib: ticked(bib, bib * 1000))

    def grow(size):
        tent.write("sync", marks=[mark(n * 1000, n * 1000 + 7) for n in range(0, size + 1, 3)])
        tent.grow(size)

    def step(round):
        bib = 3 * (round * 7 % 40 + 3) + 1
        tent.write("sync", marks=[mark(bib * 1000, bib * 1000 + 100 + round)])
        tent.write("ban", marks=[mark(bib * 1000, bib * 1000 + 100 + round)])
        tent.feed(10, mark_frame(bib * 1000, bib * 1000 + 9))
        assert tent.times(bib) == [bib * 1000 + 9]

    tent.write("sync", marks=[mark(n * 1000, n * 1000 + 7) for n in range(0, SMALL + 1, 3)])
    tent.feed(0, boot_frame(1))
    assert_flat(tent, step, lambda: grow(LARGE), rounds=50)


@pytest.mark.case("R4.11", "R3.11", "F5", capability="bounded-resources")
def test_cost_of_marks_that_replace_no_line(bench):
    tent = Tent(bench).sprint({1: None})
    tent.write("sync", marks=[mark(0, 10), mark(10**6, 10**6)])
    tent.feed(0, boot_frame(1))

    def grow(count):
        in_batches(tent, "reads", "reads", (ticked(n, n) for n in range(count)), 5000)

    def step(round):
        tent.write("sync", marks=[mark(0, 10), mark(0, 11 + round)])
        tent.write("ban", marks=[mark(5, round)])
        tent.feed(10, mark_frame(0, 10) if round % 2 else b"?")

    grow(300)
    assert_flat(tent, step, lambda: grow(12_000), rounds=60)


@pytest.mark.case("R4.11", "R3.11", "R3.14", capability="bounded-resources")
def test_cost_of_a_piece_that_garbles_one_copy_of_a_mark_and_mends_another(bench):
    """Some frame holds the mark at every version, so it neither comes nor goes."""
    tent, copy = Tent(bench).sprint({1: None}), mark_frame(0, 10)
    tent.feed(0, boot_frame(1) + copy)

    def grow(count):
        in_batches(tent, "reads", "reads", (ticked(n, n) for n in range(count)), 5000)

    def step(round):
        ends = (copy, b"?" + copy[1:])
        tent.feed(10, ends[round % 2] + bytes(40_000) + ends[1 - round % 2])
        assert tent.times(1) == [11]

    grow(300)
    assert_flat(tent, step, lambda: grow(40_000), rounds=60)


@pytest.mark.case("R4.11", "R2.8", "R2.9", "F5", capability="bounded-resources")
def test_cost_of_marks_from_a_mat_whose_counter_stuck(bench):
    """Every mark is for one tick, and the earlier half of them are banned."""
    tent = Tent(bench).sprint({1: None})
    tent.write("reads", reads=[ticked(1, 0)])

    def stick(count):
        rivals = [mark(0, at + n) for at in (1, 10**6) for n in range(count)]
        in_batches(tent, "sync", "marks", rivals, 5000)
        in_batches(tent, "ban", "marks", rivals[:count], 5000)

    def step(round):
        tent.write("sync", marks=[mark(0, 900_000 - round)])
        assert tent.times(1) == [900_000 - round]

    stick(150)
    assert_flat(tent, step, lambda: stick(6000))


@pytest.mark.case("R4.12", "R4.13", "R4.9", capability="bounded-resources")
def test_cost_of_changes_and_of_a_restart_with_many_groups(bench):
    tent = Marathon(bench, entry=lambda bib: runner(bib, group=f"club{bib // 3}"))

    def step(round):
        bib = round % 100 + 1
        version = tent.write("reads", reads=[seen(bib, spread(bib) - round - 1)])
        assert tent.ask("changes", since=version - 1)["bibs"] == [bib]

    def restart():
        tent.restart()
        tent.ask("results", bibs=[1])
        return tent.server.cpu_seconds

    small = restart()
    assert_flat(tent, step, tent.grow)
    assert restart() <= 4 * small + 0.1

# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
import pytest
from growth import Marathon, assert_flat, spread
from paper import Audited, Kicked
from raceday import Day
from support import Tent, course, mark, protest, runner, seen, ticked


def two_waves(bench, kind=Audited):
    tent = kind(bench).sprint({1: 500, 2: 600, 3: 550, 4: 700})
    tent.write("wave", id="blue", gun=0, course=course("line"))
    tent.write("enter", runners=[runner(3, "blue"), runner(4, "blue", "vets"), runner(2, "red", "vets")])
    return tent


@pytest.mark.case("R9.1", "R9.2", "R9.5", capability="snapshots")
def test_a_wave_moves_through_another_and_old_versions_keep_their_guns(bench):
    tent = two_waves(bench)
    assert (tent.error("regun", wave="green", gun=1), tent.error("regun", wave="red")) == (
        "unknown",
        "invalid",
    )
    moved = tent.write("regun", wave="blue", gun=100)
    tent.write("enter", runners=[runner(1, "blue"), runner(3, "red")])
    tent.write("regun", wave="blue", gun=30)
    tent.restart()
    assert tent.rows(version=moved) == [(3, 450, 1), (1, 500, 2), (2, 600, 3), (4, 600, 3)]
    assert tent.rows(version=moved - 1, group="vets") == [(2, 600, 1), (4, 700, 2)]
    assert tent.times(1, 3) == [470, 550]


@pytest.mark.case("R9.3", "R9.8", capability="ordering")
def test_a_gun_that_passes_a_read_on_a_later_point(bench):
    tent = Audited(bench)
    tent.write("wave", id="red", gun=100, course=course("a", "b spare", "line", gap=50), misses=1)
    tent.write("enter", runners=[runner(bib) for bib in (1, 2, 3)])
    tent.write("reads", reads=[seen(1, 200, "spare"), seen(2, 199, "b"), seen(3, 150, "a")])
    tent.write("reads", reads=[seen(1, 400), seen(2, 400), seen(3, 400), seen(3, 450, "a"), seen(3, 600)])
    for gun, times in ((101, [None, None, 499]), (100, [300, None, 300]), (99, [301, 301, 301])):
        tent.write("regun", wave="red", gun=gun)
        assert tent.times(1, 2, 3) == times


@pytest.mark.case("R9.3", capability="ordering")
def test_a_gun_that_passes_a_credit_or_a_read_that_has_drifted(bench):
    tent = Audited(bench).sprint({1: 900, 2: 900})
    tent.uphold(protest("c", 1, "credit", mat="line", at=40))
    tent.write("reads", reads=[ticked(2, 0)])
    for at in (500, 45):
        tent.write("sync", marks=[mark(0, at)])
    for gun, times in ((50, [850, 850]), (39, [1, 6])):
        tent.write("regun", wave="red", gun=gun)
        assert tent.times(1, 2) == times


@pytest.mark.case("R9.4", "R9.6", capability="ordering")
def test_behind_across_waves_in_both_directions(bench):
    tent = two_waves(bench)
    since = tent.uphold(protest("a", 3, "behind", other=2), protest("b", 1, "behind", other=3))
    tent.write("regun", wave="blue", gun=20)
    assert (tent.times(3, 1), tent.ask("changes", since=since)["bibs"]) == ([601, 602], [4])
    tent.write("regun", wave="red", gun=200)
    assert tent.times(2, 3, 1) == [400, 530, 531]
    tent.write("regun", wave="blue", gun=400)
    assert tent.times(2, 3, 1) == [400, 401, 402]


@pytest.mark.case("R9.6", "R9.5", capability="snapshots")
def test_changes_when_a_gun_and_a_read_cancel_out(bench):
    tent = two_waves(bench)
    since = tent.write("regun", wave="blue", gun=50)
    tent.write("regun", wave="blue", gun=0)
    tent.write("reads", reads=[seen(3, 500)])
    tent.write("regun", wave="red", gun=9)
    tent.write("regun", wave="red", gun=0)
    assert tent.ask("changes", since=since)["bibs"] == [4]


@pytest.mark.case("R9.2", "R9.3", "R9.4", "R9.5", "R9.6", capability="snapshots")
def test_random_guns_with_marks_and_rulings(bench):
    day = Day(Audited(bench), 11).play(10, "reads", "ticks", "sync")
    for _ in range(4):
        day.play(28, "regun", "regun", "regun", "lodge", "rule", "sync", "enter", "chute").prospects()
    day.tent.audit_past(day.dice)


@pytest.mark.case("R9.1", "R9.4", "R1.5", "R1.7", capability="idempotency")
def test_a_regun_killed_at_every_point(bench):
    tent = two_waves(bench, Kicked)
    tent.uphold(protest("a", 1, "behind", other=4))
    tent.kicking = True
    tent.write("regun", wave="blue", gun=560)
    assert tent.times(3, 4) == [None, 140]


@pytest.mark.case("R9.7", "R9.9", "R9.2", capability="bounded-resources")
def test_cost_of_guns_with_places_and_pages_on_either_side(bench):
    tent = Marathon(
        bench, entry=lambda bib: runner(bib, ("red", "blue")[bib % 2], f"g{bib % 7 and bib // 9}")
    )

    def step(round):
        version = tent.write("regun", wave="blue", gun=round * 7919 % 90_000)
        past = tent.full_at + round * 37 % (version - tent.full_at)
        tent.ask("results", bibs=tent.sample(round), version=past)
        tent.rows(offset=tent.sample(round)[0], limit=5)
        tent.rows(offset=tent.size // 14, limit=5, group="g0", version=past)

    assert_flat(tent, step, tent.grow, rounds=60)
    tent.write("regun", wave="blue", gun=4321)
    order = sorted((spread(bib) - 4321 * (bib % 2), bib) for bib in range(1, tent.size + 1))
    assert [row[:2] for row in tent.rows(offset=3000)] == [(bib, time) for time, bib in order[3000:3100]]


@pytest.mark.case("R9.7", "R9.8", "R9.9", capability="bounded-resources")
def test_cost_of_a_gun_that_passes_one_read_and_comes_back(bench):
    tent = Marathon(bench)
    tent.write("reads", reads=[seen(5, 40)])
    tent.uphold(protest("a", 6, "behind", other=5))

    def step(round):
        since = tent.write("regun", wave="red", gun=50 + round) - 1
        assert tent.times(5) == [spread(5) - 50 - round]
        tent.write("regun", wave="red", gun=0)
        assert tent.ask("changes", since=since)["bibs"] == []

    assert_flat(tent, step, tent.grow, rounds=60)


@pytest.mark.case("R9.7", "R9.8", capability="bounded-resources")
def test_cost_of_a_gun_when_other_mats_are_busy_at_that_moment(bench):
    tent = Tent(bench)
    tent.write("wave", id="red", gun=0, course=course("start", "line", gap=10))

    def grow(bibs):
        tent.write(
            "reads", reads=[seen(bib, *read) for bib in bibs for read in ((500, "start"), (50,), (900,))]
        )
        tent.write("enter", runners=[runner(bib) for bib in bibs])

    def step(round):
        tent.write("regun", wave="red", gun=round % 2 * 400)
        assert tent.times(1) == [900 - round % 2 * 400]

    grow(range(1, 61))
    assert_flat(tent, step, lambda: grow(range(61, 2401)))

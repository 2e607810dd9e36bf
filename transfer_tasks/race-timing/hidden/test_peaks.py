# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
import random

import pytest
from growth import assert_flat, in_batches, spread
from hindsight import audit_peaks, claimants, peak
from paper import Audited, Kicked
from raceday import EVERYTHING, Day
from support import Tent, course, protest, runner, seen

FEW, MANY = 50, 1600


def field(bench, read, entry=runner):
    """A race, and what makes it thirty times the size."""
    tent = Tent(bench).sprint({})
    tent.write("wave", id="blue", gun=0, course=course("line"))

    def grow(bibs):
        in_batches(tent, "enter", "runners", map(entry, bibs))
        tent.write("reads", reads=[read(bib) for bib in bibs])

    grow(range(1, FEW + 1))
    return tent, lambda: grow(range(FEW + 1, MANY + 1))


@pytest.mark.case("R11.1", "R11.2", "R11.3", "R11.4", capability="snapshots")
def test_peaks_count_versions_and_not_the_steps_within_one(bench):
    tent = Audited(bench).sprint({1: 100, 2: 200, 3: None, 4: None})
    tent.write("protest", protests=[protest("a", 1, "penalty", ms=50), protest("b", 1, "disqualify")])
    tent.write("rule", key="once", rulings=[{"id": "a", "verdict": "upheld"}])
    tent.ask("rule", key="once", rulings=[{"id": "a", "verdict": "upheld"}])
    tent.write("protest", protests=[protest("c", 3, "credit", mat="line", at=90)])
    tent.rule("upheld", "b", "c")
    tent.rule("dismissed", "b")
    tent.rule("dismissed", "c")
    assert (peak(tent, 2), peak(tent, 4)) == (((2, 3, 6),) * 2, (None, None))
    assert (claimants(tent, 1), claimants(tent, 9, group="nobody")) == ([1, 3], [])
    assert tent.ask("peak", bib=1, version=5)["version"] == 5
    assert [tent.error("peak", bib=1, version=version) for version in (1, 10)] == ["unknown"] * 2
    assert tent.error("claimants", place=0) == "invalid"
    audit_peaks(tent)


@pytest.mark.case("R11.1", "R11.2", "R11.4", "R9.2", capability="snapshots")
def test_peaks_in_a_crowd_with_ties_guns_and_changes_of_group(bench):
    tent, dice, bibs = Audited(bench), random.Random(21), range(1, 111)
    for id in ("red", "blue"):
        tent.write("wave", id=id, gun=0, course=course("line"))
    for round in range(26):
        some = dice.sample(bibs, dice.choice([1, 3, 20]) if round > 1 else 110)
        if round % 6 == 0:
            entries = [runner(bib, dice.choice(["red", "blue"]), dice.choice("xy")) for bib in some]
            tent.write("enter", runners=entries)
        elif round % 13 == 8:
            tent.write("regun", wave="blue", gun=round)
        elif round % 3 == 2:
            tent.uphold(*(protest(f"p{round}-{bib}", bib, "penalty", ms=30) for bib in some))
        else:
            tent.write("reads", reads=[seen(bib, dice.randrange(10, 120)) for bib in some])
    audit_peaks(tent, places=(1, 7, 40))
    audit_peaks(tent, 19, ())


@pytest.mark.case("R11.1", "R11.2", "R11.3", "R11.4", "R1.7", capability="snapshots")
def test_peaks_of_a_random_day_with_kills(bench):
    day = Day(Kicked(bench), 22).play(45, *EVERYTHING, "reads", "reads")
    day.tent.kicking = True
    day.play(1, "reads")
    day.tent.kicking = False
    day.play(10, *EVERYTHING)
    for version in (None, 35):
        audit_peaks(day.tent, version)


@pytest.mark.case("R11.5", "R11.7", capability="bounded-resources")
def test_cost_when_each_write_gives_everyone_a_new_peak(bench):
    tent, grow = field(bench, lambda bib: seen(bib, 1000 + bib))

    def step(round):
        version = tent.uphold(protest(f"p{round}", round + 1, "disqualify"))
        assert peak(tent, FEW)[0] == (FEW - round - 1, version, 1)

    assert_flat(tent, step, grow, rounds=20)


@pytest.mark.case("R11.5", "R11.6", "R11.7", capability="bounded-resources")
def test_cost_of_peaks_after_a_long_duel_for_the_lead(bench):
    tent = Tent(bench).sprint({1: 90_000, 2: 90_001, 3: 99_000})
    latest = [3]

    def duel(swaps):
        for _ in range(swaps):
            latest[0] = tent.write("reads", reads=[seen(1 + latest[0] % 2, 90_000 - latest[0])])

    def step(round):
        version = latest[0] - round % 15
        assert peak(tent, 3, version=version)[0] == (3, 3, version - 2)
        assert peak(tent, 1, version=version)[0] == (1, 3, (version - 1) // 2)
        assert claimants(tent, 2) == [1, 2]
        duel(round % 20 == 0)

    duel(16)
    assert_flat(tent, step, lambda: duel(520), rounds=60)


@pytest.mark.case("R11.5", "R9.7", capability="bounded-resources")
def test_cost_of_a_peak_when_the_guns_were_settled_before_the_finish(bench):
    tent, asked = Tent(bench).sprint({1: None, 2: None}), [0]

    def dither(bib, count):
        for gun in range(count):
            tent.write("regun", wave="red", gun=count - gun)
        tent.write("reads", reads=[seen(bib, 90_000 - 9000 * bib)])
        for _ in range(count // 2):
            tent.write("regun", wave="red", gun=1)
        asked[0] = bib

    def step(round):
        assert peak(tent, asked[0])[0][0] == 1

    dither(1, 10)
    assert_flat(tent, step, lambda: dither(2, 320))


@pytest.mark.case("R11.6", "R11.7", "R4.8", capability="bounded-resources")
def test_cost_of_claimants_while_a_dead_heat_goes_up_and_down(bench):
    tent, grow = field(bench, lambda bib: seen(bib, 9000 if bib > 3 else 100 * bib))
    tent.write("protest", protests=[protest("out", 1, "disqualify")])

    def step(round):
        tent.rule("dismissed" if round % 2 else "upheld", "out")
        for group in (None, "all") * 4:
            assert claimants(tent, 2, group=group) == [1, 2, 3]

    assert_flat(tent, step, grow, rounds=15)


@pytest.mark.case("R11.6", "R11.7", capability="bounded-resources")
def test_cost_of_claimants_when_the_old_leaders_are_buried_after_a_gun(bench):
    tent, grow = field(bench, lambda bib: seen(bib, 500_000 + bib if bib <= FEW else 1000 + bib))
    tent.write("regun", wave="red", gun=5)

    def step(round):
        tent.write("reads", reads=[seen(25, 500_024 - round)])
        later = [FEW + 1, FEW + 2, FEW + 3] if round > 15 else []
        for _ in range(8):
            assert claimants(tent, 3) == [1, 2, 3, *later]

    assert_flat(tent, step, grow, rounds=15)


@pytest.mark.case("R11.5", "R11.6", "R11.7", capability="bounded-resources")
def test_cost_of_peaks_in_two_waves_straight_after_a_gun(bench):
    tent, swell = field(
        bench,
        lambda bib: seen(bib, spread(bib)),
        lambda bib: runner(bib, "red" if bib % 2 else "blue", f"club{bib // 20}"),
    )
    tent.write("regun", wave="blue", gun=700)

    def grow():
        swell()
        tent.write("regun", wave="blue", gun=90_000)

    def step(round):
        mover, asked = round + 1, FEW - round
        tent.write("reads", reads=[seen(mover, spread(mover) - round - 1)])
        assert peak(tent, asked)[0][0] <= tent.column("place", asked)[0]
        assert claimants(tent, 999_999, group="club0") == list(range(1, 20))
        assert 1 <= len(claimants(tent, 1)) <= 9

    assert_flat(tent, step, grow, rounds=15)

# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
import pytest
from histories import Story, Twin, backed, deal, decree, drains, holds, season, void
from support import objects, point, reading, right

VALLEY = [point("dam", "mid"), point("mid", "farm"), point("farm", "sea"), point("sea")]


def one_wet_day(volume):
    return [reading("dam", "06-01", volume), reading("dam", "06-02", 0)]


@pytest.mark.case("R4.1", "R4.2", capability="time")
def test_the_yearly_volume_comes_back_on_the_first_of_october(bench):
    rights = [right("a", "m", 1900, 1, volume=60), right("b", "m", 1901, 1)]
    river = Twin(bench, point("m"), *rights, reading("m", "09-27", 24), first="09-27", today="10-04")
    assert river.column("a", "09-27", "10-04") == [24, 24, 12, 0, 24, 24, 12, 0]
    assert river.column("b", "09-29", "10-03", "used") == [12, 36, 0, 0, 12]


@pytest.mark.case("R4.2", "R1.15", capability="conservation")
def test_a_right_near_its_limit_still_shares_by_rate(bench):
    rights = [right("a", "m", 1900, 3, volume=10), right("b", "m", 1900, 1)]
    river = Twin(bench, point("m"), *rights, reading("m", "06-01", 12))
    assert [river.rights(day) for day in ("06-01", "06-02")] == [{"a": 9, "b": 3}, {"a": 1, "b": 11}]


@pytest.mark.case("R4.2", "R4.3", "R3.6", capability="ordering")
def test_a_decree_imposes_a_limit_and_another_lifts_it(bench):
    river = Twin(bench, point("m"), right("a", "m", 1900, 1), reading("m", "06-01", 99))
    lift = decree("lift", "a", "06-05", "06-05", "2030-02-02T00:00:00Z", volume=None)
    rate = decree("rate", "a", "06-01", None, "2030-03-03T00:00:00Z", rate=1)
    river.add(lift, rate, decree("cap", "a", "06-03", "06-07", volume=60))
    assert river.column("a", "06-02", "06-08") == [24, 12, 0, 24, 0, 0, 24]
    objects(river.offer(rate | {"volume": None}), "conflict")


@pytest.mark.case("R4.4", "R4.5", "R4.11", capability="conservation")
def test_a_pond_evaporates_first_and_then_takes_its_room(bench):
    lake = right("lake", "dam", 1900, 2, **holds(100, 15), **season("09-27", "09-30"))
    river = Twin(bench, *VALLEY, lake, reading("dam", "09-27", 99), first="09-27", today="10-02")
    assert river.column("lake", "09-27", "10-02", "stored") == [48, 95, 100, 100, 98, 96]
    river.agree()


@pytest.mark.case("R4.6", "R2.6", capability="graphs")
def test_a_backed_right_stays_below_a_real_pond(bench):
    lake = right("lake", "mid", 1900, 2, **holds(100))
    river = Twin(bench, *VALLEY, right("a", "farm", 1901, 1, **backed("lake")), lake)
    objects(river.offer(right("b", "farm", 1901, 1, **backed("a"))), "unknown")
    objects(river.offer(right("lake", "mid", 1900, 2, revision=2)), "unknown")
    objects(river.offer(right("b", "dam", 1901, 1, **backed("lake"))), "not_below")
    objects(river.offer(point("mid", "sea", revision=2)), "not_below")
    for more in (drains("sea", 5), backed("lake"), holds(5, 1001)):
        objects(river.offer(lake | {"id": "other"} | more), "invalid")
    objects(river.offer(right("b", "farm", 1901, 1, **backed("lake", 100))), "invalid")
    river.add(right("b", "mid", 1901, 1, **backed("lake")))


@pytest.mark.case("R4.7", "R4.8", "R4.11", capability="conservation")
def test_a_pond_sends_the_least_that_delivers_the_most(bench):
    rights = [right("lake", "dam", 1900, 9, **holds(200)), right("a", "farm", 1901, 1, **backed("lake", 65))]
    river = Twin(bench, *VALLEY, *rights, *one_wet_day(100))
    assert river.column("a", "06-01", "06-03", "released") == [24, 10, 0]
    assert river.column("lake", "06-01", "06-03", "sent") == [69, 29, 0]
    assert river.rights("06-03", "stored")["lake"] == 2


@pytest.mark.case("R4.9", "R4.10", capability="conservation")
def test_released_water_passes_a_thirsty_senior_untouched(bench):
    rights = [right("lake", "dam", 1850, 9, **holds(200)), right("old", "mid", 1860, 9)]
    rights.append(right("a", "farm", 1901, 1, **backed("lake", 20), **drains("sea", 50)))
    river = Twin(bench, *VALLEY, *rights, *one_wet_day(100))
    assert river.points("06-02") == {"dam": 24, "mid": 24, "farm": 0, "sea": 0}
    river.agree(["06-01", "06-02"])


@pytest.mark.case("R4.7", "R4.9", "F5", capability="conservation")
def test_the_pond_carries_a_right_whose_volume_is_spent(bench):
    rights = [right("lake", "dam", 1850, 9, **holds(200))]
    rights.append(right("a", "farm", 1901, 1, volume=30, **backed("lake"), **season("06-01", "06-04")))
    river = Twin(bench, *VALLEY, *rights, *one_wet_day(200), reading("farm", "06-02", 99))
    assert river.column("a", "06-01", "06-05") == [0, 24, 6, 0, 0]
    assert river.column("a", "06-01", "06-05", "released") == [24, 0, 18, 24, 0]


@pytest.mark.case("R4.7", "F6", "R3.11", capability="graphs")
def test_top_ups_go_by_the_days_standing(bench):
    rights = [
        right(name, "farm", year, 1, **backed("lake"))
        for name, year in (("a", 1901), ("c", 1902), ("b", 1902))
    ]
    river = Twin(
        bench, *VALLEY, right("lake", "dam", 1850, 9, **holds(200)), *rights, reading("dam", "06-01", 30)
    )
    river.add(deal("a", "c", "06-02"))
    assert river.rights("06-01", "released") == {"lake": 0, "a": 24, "b": 6, "c": 0}
    assert river.rights("06-02", "released") == {"lake": 0, "a": 0, "b": 24, "c": 6}


@pytest.mark.case("R4.4", "R4.12", "R2.12", capability="ordering")
def test_a_correction_sleeps_in_a_pond_for_two_years(bench):
    rights = [right("lake", "dam", 1850, 9, **holds(200)), right("a", "farm", 1901, 0, **backed("lake"))]
    river = Twin(
        bench, *VALLEY, *rights, *one_wet_day(30), decree("d", "a", "2032-06-01", rate=1), today="2032-06-05"
    )
    assert river.rights("2032-06-02", "released")["a"] == 6
    river.enter(reading("dam", "06-01", 41, revision=2))
    assert [river.rights("2032-06-02", "released", as_of=v)["a"] for v in (1, 2)] == [6, 17]


@pytest.mark.case("R4.2", "R4.12", capability="ordering")
def test_a_correction_surfaces_when_the_volume_runs_out(bench):
    rights = [right("a", "m", 1900, 1, volume=2000), right("b", "m", 1901, 1)]
    river = Twin(
        bench, point("m"), *rights, reading("m", "06-01", 24), reading("m", "06-03", 24), today="09-10"
    )
    assert river.column("b", "08-22", "08-24") == [0, 16, 24]
    river.add(reading("m", "06-02", 0))
    assert river.column("b", "08-22", "08-24") == [0, 0, 16]
    river.add(void(reading("m", "06-02", 0), 2))
    assert river.column("b", "08-22", "08-24") == [0, 16, 24]


@pytest.mark.case("R4.13", "R3.7", capability="conservation")
def test_totals_follow_the_holder_of_each_day(bench):
    story = Story(bench, 13, "decrees ponds").unfold(8)
    for first, last, version in (
        ("06-01", "06-12", None),
        ("06-04", "06-04", None),
        ("06-03", "06-09", 4),
        ("06-01", "06-02", 0),
    ):
        story.agree_on_totals(first, last, version)
    objects(story.get("/totals", {"from": "2030-06-01", "to": "2030-06-13"}), "not_found")
    objects(story.get("/totals", {"from": "2030-06-01"}), "invalid")


@pytest.mark.case("R4.1", "R4.2", "R4.3", "R4.12", capability="ordering")
def test_corrections_to_limited_rights_round_the_new_water_year(bench):
    Story(bench, 14, "volumes decrees voids", "09-20", "10-06").unfold(10).agree()


@pytest.mark.case("R4.5", "R4.7", "R4.8", "R4.10", "R4.12", "F5", "F6", capability="conservation")
def test_corrections_to_a_river_with_ponds(bench):
    Story(bench, 15, "ponds returns volumes seasons deals voids", "10-25", "11-08").unfold(10).agree()


@pytest.mark.case("R4.12", "R2.13", capability="snapshots")
def test_old_versions_run_their_own_ponds_forward(bench):
    story = Story(bench, 16, "ponds volumes decrees surveys", "09-24", "09-26").unfold(6, days_between=2)
    story.wait_until("10-12")
    for version in (4, 2, 5, 1, 7):
        story.agree(["10-12", "10-01", "10-07"], as_of=version)
    story.unfold(2).agree()

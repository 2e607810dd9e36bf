# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
from itertools import pairwise

import pytest
from histories import Story, Twin, backed, deal, decree, drains, holds, picked, season, stretch
from oracle import Model
from support import objects, point, reading, right

SLOW = [point("top", "mid", travel=2), point("mid", "end", travel=1), point("end")]
RIVALS = [right("town", "end", 1880, 1), right("ames", "top", 1900, 1)]


@pytest.mark.case("R8.1", "R8.2", "R8.8", capability="conservation")
def test_a_pulse_moves_down_an_empty_river(bench):
    river = Twin(
        bench, *SLOW, reading("top", "06-01", 9), reading("top", "06-02", 0), reading("mid", "06-01", 1)
    )
    assert river.column("end", "06-01", "06-05", "flow") == [0, 1, 1, 10, 1]
    for bad in (point("end", travel=1), point("top", "mid", travel=11)):
        objects(river.offer(bad | {"revision": 2}), "invalid")
    assert river.enter(point("end", travel=0)) == 1


@pytest.mark.case("R8.2", "R8.3", "R8.9", capability="time")
def test_today_leaves_water_for_a_season_that_has_not_opened(bench):
    town = right("town", "end", 1880, 1, **season("06-22", "06-22"))
    river = Twin(bench, *SLOW, town, RIVALS[1], reading("top", "06-01", 30))
    assert river.column("ames", "06-18", "06-20") == [24, 6, 24]
    river.add(decree("d", "town", "06-22", rate=0))
    assert river.rights("06-19")["ames"] == 24
    before = river.sheet("06-20")
    river.wait_until("06-25")
    assert river.sheet("06-20") == before


@pytest.mark.case("R8.3", "R8.4", "R1.15", capability="time")
def test_one_slug_meets_days_of_different_lengths(bench):
    rights = [right("a", "top", 1900, 2), right("b", "end", 1900, 3), right("c", "mid", 1901, 1)]
    river = Twin(bench, *SLOW, *rights, reading("top", "10-28", 121), first="10-28", today="11-07")
    river.agree()


@pytest.mark.case("R8.4", "R4.1", capability="time")
def test_each_right_has_its_own_first_of_october(bench):
    rights = [entry | {"volume": 40} for entry in RIVALS]
    river = Twin(bench, *SLOW, *rights, reading("top", "09-24", 30), first="09-24", today="10-08")
    assert river.column("town", "09-30", "10-03") == [0, 24, 16, 0]
    river.agree()


@pytest.mark.case("R8.5", "F11", capability="graphs")
def test_an_agreement_goes_by_the_day_of_the_right_that_yields(bench):
    river = Twin(bench, *SLOW, *RIVALS, reading("top", "06-01", 24))
    river.add(deal("town", "ames", "06-10", "06-11"))
    assert river.column("ames", "06-06", "06-09") == [0, 24, 24, 0]
    river.add(deal("ames", "town", "06-08", "06-08"))
    assert river.column("town", "06-09", "06-12") == [24, 0, 12, 24]


@pytest.mark.case("R8.6", "R8.7", capability="conservation")
def test_returns_and_releases_travel_with_their_slug(bench):
    rights = [right("lake", "top", 1850, 2, **holds(48), **season("06-01", "06-01"))]
    rights += [right("a", "top", 1900, 1, **drains("end", 50)), right("b", "end", 1950, 1, **backed("lake"))]
    river = Twin(bench, *SLOW, *rights, reading("top", "06-01", 72), reading("top", "06-02", 0))
    assert river.column("b", "06-03", "06-06") == [0, 12, 0, 0]
    assert river.column("b", "06-03", "06-06", "released") == [0, 12, 24, 12]
    assert river.column("lake", "06-01", "06-03", "sent") == [12, 24, 12]
    river.agree(river.days[:7])


@pytest.mark.case("R8.11", "R5.6", capability="ordering")
def test_a_july_reading_reaches_back_into_closed_june(bench):
    river = Twin(bench, *SLOW, *RIVALS, reading("top", "06-20", 24), first="06-20", today="08-01")
    river.close("2030-06")
    river.add(reading("end", "07-02", 10), reading("end", "07-03", 0))
    river.agree_on_changes(1, 2)
    assert picked(river.close("2030-07")["adjustments"], "right", "volume") == [("ames", 10)]


@pytest.mark.case("R8.9", "R8.11", "R5.6", capability="snapshots")
def test_a_month_closed_before_its_water_had_arrived(bench):
    river = Twin(bench, *SLOW, *RIVALS, reading("top", "06-25", 24), first="06-25", today="07-01")
    river.close("2030-06")
    river.wait_until("08-01")
    river.add(decree("d", "town", "07-03", "07-03", rate=0))
    assert picked(river.close("2030-07")["adjustments"], "right", "volume") == [("ames", 24)]


@pytest.mark.case("R8.11", "R6.10", "R7.6", capability="ordering")
def test_loggers_and_walt_reach_back_too(bench):
    river = Twin(bench, *SLOW, *RIVALS, reading("top", "06-01", 24))
    river.agree()
    river.drop("end", 1, stretch("06-08", 0, 360, [1, 0, 0, 1, 0]))
    river.collect()
    assert river.column("ames", "06-04", "06-05") == [0, 12]
    river.walt("init", "gauge mid", "rating 1 290101 0=0 2=0.02", "obs 1 300604 0900 1")
    river.mirror()
    assert river.column("ames", "06-01", "06-02") == [0, 24]
    river.agree()


@pytest.mark.case("R8.10", "R8.8", "R5.12", capability="snapshots")
def test_travel_times_come_to_a_book_with_history(bench):
    story = Story(bench, 41, "ponds volumes decrees returns", "06-24", "07-01").unfold(2)
    june = story.close("2030-06")
    story.add(
        *(p | {"travel": 1, "revision": 2} for p in story.models[-1].points.values() if "downstream" in p)
    )
    story.agree_on_changes(3, 4)
    story.agree(as_of=3)
    story.wait_until("08-01")
    assert story.close("2030-07")["adjustments"]
    assert story.get("/closings/2030-06").json() == june


@pytest.mark.case("R8.10", "R5.12", capability="snapshots")
def test_a_new_travel_time_moves_days_though_no_slug_is_shared_differently(bench):
    gauged = [reading("top", "06-04", 9), reading("top", "06-05", 0)]
    river = Twin(bench, *SLOW, RIVALS[0], right("mill", "mid", 1870, 1, volume=5), *gauged)
    river.add(point("top", "mid", travel=3, revision=2), point("mid", "end", travel=0, revision=2))
    river.agree_on_changes(1, 2)
    river.add(point("top", "mid", travel=0, revision=3))
    river.agree_on_changes(2, 3)
    river.agree()


@pytest.mark.case("R8.2", "R8.3", "R8.6", "R8.11", capability="ordering")
def test_corrections_on_a_slow_river(bench):
    Story(bench, 42, "travel returns voids").unfold(10).agree()


@pytest.mark.case("R8.4", "R8.5", "R8.9", "F11", capability="graphs")
def test_court_business_on_a_slow_river(bench):
    Story(bench, 43, "travel deals decrees seasons voids").unfold(14).agree()


@pytest.mark.case("R8.4", "R8.7", "R8.8", "R4.12", capability="conservation")
def test_ponds_on_a_slow_river(bench):
    story = Story(bench, 44, "travel ponds volumes returns decrees", "09-23", "10-06").unfold(8)
    story.agree()
    story.agree_on_totals("09-25", "10-06")


@pytest.mark.case("R8.9", "R8.10", "R2.13", "R5.12", capability="snapshots")
def test_resurveys_while_the_days_go_by(bench):
    story = Story(bench, 45, "travel surveys ponds decrees voids", today="06-04").unfold(9, days_between=1)
    story.wait_until("06-17")
    for older, newer in ((7, 8), (2, 6), (1, 10)):
        story.agree(["06-17", "06-08"], as_of=older)
        story.agree_on_changes(older, newer, limit=200)


@pytest.mark.case("R1.7", "R8.2", "R8.3", capability="graphs")
def test_travel_times_on_the_longest_stream(bench):
    """The rights fare as on a river of only the points that they use."""
    rights = [*RIVALS, right("mill", "mid", 1900, 2, **drains("end", 40))]
    gauged = [reading("top", "06-01", 60), reading("mid", "06-03", 11), reading("top", "06-05", 30)]
    short = Model("2030-06-01", [*SLOW, *rights, *gauged])
    names = ["top", *(f"u{n}" for n in range(750)), "mid", *(f"v{n}" for n in range(747)), "end", None]
    steps = [
        point(name, below, travel=int(name in ("u9", "u700", "v300"))) for name, below in pairwise(names)
    ]
    river = Twin(bench, today="06-08")
    river.enter(*steps, *rights, *gauged)
    for day in river.days:
        assert river.rights(day) == {name: row["taken"] for name, row in short.sheet(day)["rights"].items()}

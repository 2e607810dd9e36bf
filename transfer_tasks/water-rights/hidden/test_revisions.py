# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
from functools import partial

import pytest
from histories import Story, Twin, drains, void, with_each_kill
from support import Office, begin, objects, point, reading, right

from testkit import race

FORK = [point("fork", "mill"), point("mill")]


@pytest.mark.case("R2.1", "R2.2", "R2.3", capability="ordering")
def test_the_highest_revision_counts_and_the_rest_are_remembered(bench):
    river = Twin(bench, point("m"), *(reading("m", "06-01", n * 10, revision=n) for n in (9, 10, 1)))
    river.add(reading("m", "06-01", 55, revision=5))
    assert river.enter(reading("m", "06-01", 10), point("m", revision=1)) == 2
    objects(river.offer(reading("m", "06-01", 56, revision=5)), "conflict")
    objects(river.offer(reading("m", "06-01", 56, revision=0)), "invalid")
    assert river.points("06-01") == {"m": 100}


@pytest.mark.case("R2.4", "F1", capability="ordering")
def test_a_void_lets_the_reading_before_it_stand(bench):
    second = reading("m", "06-03", 7, revision=2)
    river = Twin(bench, point("m"), reading("m", "06-02", 5), reading("m", "06-05", 9), void(second, 3))
    river.add(second)
    assert river.column("m", "06-01", "06-05", "inflow") == [0, 5, 5, 5, 9]
    river.add(second | {"revision": 4}, void(reading("m", "06-02", 0), 2), void(reading("m", "06-05", 0), 2))
    assert river.column("m", "06-01", "06-06", "inflow") == [0, 0, 7, 7, 7, 7]


@pytest.mark.case("R2.1", "R2.4", "R2.5")
def test_what_may_be_void_and_what_a_void_ignores(bench):
    river = Twin(bench, point("m"), right("r", "m", 1900, 1), void(reading("m", "06-01", 0), 1))
    assert river.enter(reading("m", "06-01", "lost", void=True), point("m", void=False)) == 1
    for entry in (
        point("m", void=True),
        right("r", "m", 1900, 1, void=True),
        reading("m", "06-01", 1, void=1),
    ):
        objects(river.offer(entry | {"revision": 2}), "invalid")
    objects(river.offer(reading("m", "06-01", 0)), "conflict")
    objects(river.offer(void(reading("x", "06-01", 0), 1)), "unknown")
    objects(river.offer(void(reading("m", "07-01", 0), 1)), "out_of_range")


@pytest.mark.case("R2.5", "R2.6", capability="graphs")
def test_one_batch_turns_a_stream_round(bench):
    river = Twin(bench, *FORK, right("r", "fork", 1900, 1), reading("mill", "06-01", 30))
    objects(river.offer(point("mill", "fork", revision=2)), "loop")
    river.add(point("mill", "fork", revision=2), point("fork", revision=5))
    river.add(point("fork", "mill", revision=3), point("fork", "nowhere", revision=4))
    river.add(right("r", "nowhere", 1900, 1, revision=2), right("r", "fork", 1900, 1, revision=3))
    assert (river.rights("06-09"), river.rights("06-09", as_of=1)) == ({"r": 24}, {"r": 0})


@pytest.mark.case("R2.6", "R2.9", capability="graphs")
def test_a_survey_cannot_strand_a_return_flow(bench):
    river = Twin(bench, point("top", "fork"), *FORK, right("r", "top", 1900, 1, **drains("fork", 50)))
    objects(river.offer(point("top", "mill", revision=2)), "not_below")
    for to in ("fork", "top"):
        objects(river.offer(right("s", "fork", 1900, 1, **drains(to, 5))), "not_below")
    assert river.offer(right("s", "fork", 1900, 1, **drains("sea", 5))).status == 409
    objects(river.offer(right("s", "fork", 1900, 1, **drains("mill", 101))), "invalid")
    river.add(point("top", "mill", revision=2), right("r", "top", 1900, 1, revision=2))


@pytest.mark.case("R2.8", "R2.10", "R2.11", "F3", capability="conservation")
def test_a_junior_takes_more_because_it_returns_some(bench):
    rights = [right("town", "mill", 1880, 3), right("ames", "fork", 1900, 9, **drains("mill", 70))]
    river = Twin(bench, *FORK, *rights, reading("fork", "06-01", 100), reading("fork", "06-02", 72))
    assert river.rights("06-01") == {"town": 72, "ames": 93}
    assert river.rights("06-01", "returned") == {"town": 0, "ames": 65}
    river.agree(["06-01", "06-02"])


@pytest.mark.case("R1.14", "R2.10", "R2.11", capability="conservation")
def test_a_right_that_returns_everything_takes_above_a_dry_point(bench):
    rights = [right("town", "mill", 1880, 9), right("wheel", "fork", 1900, 2, **drains("mill", 100))]
    river = Twin(bench, *FORK, *rights, right("ames", "fork", 1890, 2), reading("fork", "06-01", 100))
    assert river.rights("06-01") == {"town": 100, "wheel": 48, "ames": 0}


@pytest.mark.case("R1.15", "R2.8", "R2.10", "R2.11", "F2", "F3", capability="conservation")
def test_return_flows_within_a_rank(bench):
    Story(bench, 3, "returns").unfold(4).agree()


@pytest.mark.case("R2.2", "R2.4", "R2.7", capability="ordering")
def test_shuffled_and_repeated_revisions_reach_one_state(bench):
    story = Story(bench, 4, "voids")
    notes = [story.any_entry() for _ in range(30)] * 2
    story.dice.shuffle(notes)
    for start in range(0, 60, 4):
        story.add(*notes[start : start + 4])
        story.sheet(story.days[-1])
    story.agree()


@pytest.mark.case("R2.5", "R2.12", capability="snapshots")
def test_each_version_keeps_its_own_river(bench):
    story = Story(bench, 5, "surveys voids").unfold(8)
    story.restart()
    for version in range(story.latest + 1):
        story.agree(story.days[::4], as_of=version)
    objects(story.get("/sheets/2030-06-01", as_of=story.latest + 1), "not_found")
    for bad in ("-1", "x", "", "1.0"):
        objects(story.get("/sheets/2030-06-01", as_of=bad), "invalid")


@pytest.mark.case("R2.12", "R2.13", capability="snapshots")
def test_old_versions_answer_for_days_that_came_after_them(bench):
    story = Story(bench, 6, "voids", today="06-03").unfold(6, days_between=2)
    story.wait_until("06-22")
    for version in (3, 1, 6, 2, 7, 4):
        story.agree(["06-22", "06-09", "06-16"], as_of=version)


@pytest.mark.case("R2.14", capability="ordering")
def test_racing_copies_give_each_batch_its_own_version(bench):
    begin(bench)
    offices = [Office(bench) for _ in range(3)]
    assert race(*(partial(o.enter, point("m"), point("n")) for o in offices)) == [1, 1, 1]
    sends = [partial(offices[n % 3].enter, reading("m", "06-01", n, revision=n)) for n in range(1, 10)]
    arrivals = sorted(zip(race(*sends), range(1, 10), strict=True))
    assert [version for version, _ in arrivals] == list(range(2, 11))
    for version in range(2, 11):
        highest = max(n for at, n in arrivals if at <= version)
        assert offices[version % 3].points("06-20", as_of=version)["m"] == highest


@pytest.mark.case("R2.6", "R2.14", capability="graphs")
def test_two_surveys_that_race_cannot_make_a_loop(bench):
    river = Twin(bench, *(point(f"{side}{n}") for side in "ab" for n in range(6)))
    other = Office(bench)
    for n in range(6):
        sends = (
            partial(river.offer, point(f"a{n}", f"b{n}", revision=2)),
            partial(other.offer, point(f"b{n}", f"a{n}", revision=2)),
        )
        assert sorted(answer.status for answer in race(*sends)) == [200, 409]


@pytest.mark.case("R2.14", capability="snapshots")
def test_a_sheet_read_during_writes_is_of_one_version(bench):
    river = Twin(bench, *FORK)
    other = Office(bench)

    def write():
        for n in range(2, 25):
            river.enter(reading("fork", "06-01", n, revision=n), reading("mill", "06-01", n, revision=n))

    for sheet in race(write, lambda: [other.sheet("06-20") for _ in range(40)])[1]:
        assert sheet["points"]["mill"]["flow"] == (2 * sheet["version"] if sheet["version"] > 1 else 0)
    assert other.points("06-20")["mill"] == 48


def survive_kills(story):
    def settle(batch, answer):
        if answer or story.version() > story.latest:
            story.note(*batch)
        story.agree(story.days[1::3])
        story.add(*batch)

    with_each_kill(story, story.any_batch, lambda batch: story.enter(*batch), settle)
    story.agree()
    story.agree(as_of=2)


@pytest.mark.case("R2.15", "R1.18", capability="snapshots")
def test_a_batch_killed_at_any_write_is_whole_or_absent(bench):
    survive_kills(Story(bench, 7, "voids surveys"))


@pytest.mark.case("R2.15", "R4.12", "R8.12", capability="snapshots")
def test_kills_leave_no_half_worked_ponds_on_a_slow_river(bench):
    survive_kills(Story(bench, 8, "voids ponds volumes decrees travel"))

# engram-canary-ba0e813b-0945-40d6-9bd4-efe7d2408cc4
import pytest
from histories import State, Twin, agree_on_district, deal, decree, drains, holds, seeps
from statewide import assert_local
from support import answered, later, noon, objects, point, reading, right

RING = [
    *(point(name) for name in "abc"),
    right("ra", "a", 1900, 9, **seeps("b", 0, 90)),
    right("rb", "b", 1900, 9, **seeps("c", 45, 45)),
    right("rc", "c", 1900, 9, **seeps("a", 90)),
    reading("a", "06-01", 50),
]


@pytest.mark.case("R11.1", "R11.2", capability="graphs")
def test_seepage_never_outruns_its_taking(bench):
    river = Twin(bench, point("top", "end"), point("end"), right("r", "end", 1900, 1, **seeps("top", 5)))
    for more in (
        seeps("end", 50, 1) | drains("end", 50),
        seeps("end", 1) | holds(5),
        seeps("end", *[1] * 31),
    ):
        objects(river.offer(right("x", "top", 1900, 1, **more)), "invalid")
    objects(river.offer(right("x", "top", 1900, 1, **seeps("nowhere", 1))), "unknown")
    objects(river.offer(point("top", "end", travel=1, revision=2)), "uphill")


@pytest.mark.case("R11.3", "R11.4", "F13", capability="conservation")
def test_small_shares_add_up_and_travel_with_their_slug(bench):
    points = [point("top", "end", travel=2), point("end"), point("side")]
    gauged = [reading("top", "06-01", 7), reading("top", "06-02", 0)]
    river = Twin(bench, *points, right("r", "top", 1900, 1, **seeps("side", 10, 10, 10, 70)), *gauged)
    assert river.column("side", "06-03", "06-08", "seepage") == [0, 0, 1, 1, 5, 0]
    river.agree(river.days[:8])


@pytest.mark.case("R11.5", "F13", capability="ordering")
def test_a_correction_goes_round_the_ring_and_comes_home(bench):
    river = Twin(bench, *RING)
    river.agree()
    river.add(reading("b", "06-03", 40), reading("b", "06-04", 0))
    agree_on_district(river, "a", "06-19")
    river.agree_on_changes(1, 2)
    river.add(right("rb", "b", 1900, 9, revision=2, **seeps("b", 30)))
    agree_on_district(river, "c", "06-19")
    river.agree()


@pytest.mark.case("R11.5", "R2.13", "F13", capability="snapshots")
def test_a_decree_for_next_week_reaches_a_creek_that_is_fed(bench):
    river = Twin(bench, *RING, today="06-04")
    river.agree()
    river.add(decree("d", "ra", "06-10", rate=1))
    river.wait_until("06-18")
    for as_of in (1, 2):
        agree_on_district(river, "c", "06-18", as_of)
    river.agree_on_changes(1, 2)


@pytest.mark.case("R11.5", "R10.4", "F13", capability="snapshots")
def test_fed_creeks_read_on_different_days_and_versions(bench):
    story = State(bench, 111, "seeps deals decrees voids travel volumes", today="06-03")
    for _ in range(18):
        story.wait_until(later(story.days[-1], 1))
        story.add(*story.any_batch())
        for as_of in (story.dice.randint(1, story.latest), None):
            agree_on_district(story, f"p{story.dice.randrange(6)}", story.dice.choice(story.days[-3:]), as_of)
    story.agree_on_changes(5, 14)
    story.agree()


@pytest.mark.case("R11.5", "R11.8", "F12", "F13", capability="conservation")
def test_seepage_surveys_and_canals_under_closed_months(bench):
    story = State(bench, 112, "seeps digging surveys returns ponds deals", "06-24", "07-01")
    story.close("2030-06")
    story.unfold(9)
    story.agree_on_changes(2, 8)
    story.wait_until("08-01")
    story.close("2030-07")


def well(n, to):
    """The most senior right on its creek, and above where any seepage comes up."""
    return [right(f"w{n}", f"top{n}", 1800, 1, **seeps(f"end{to}", 20, 0, 10))]


def in_a_ring(n, creeks):
    return well(n, (n + 1) % creeks)


@pytest.mark.case("R11.7", capability="ordering")
def test_a_correction_that_dies_out_does_not_pay_for_the_ring(bench):
    def work(book, turn):
        version = book.correct(turn)
        assert book.look(2)["points"]["end2"]["seepage"] < 7
        changes = answered(book.get("/changes", {"from": version - 1}))["changes"]
        assert {row["right"][1:] for row in changes} <= {"1", "2"}

    assert_local(bench, work, turns=16, more=in_a_ring)


@pytest.mark.case("R11.7", "R10.10", capability="graphs")
def test_a_fresh_copy_does_not_go_round_the_ring(bench):
    def work(book, turn):
        book.spent += book.server.cpu_seconds
        book.restart()
        book.enter(deal("w1", "c1", f"06-0{2 + turn}", revision=turn + 1))
        assert book.look(2)["points"]["end2"]["seepage"] == 0
        book.look(0, as_of=1)

    assert_local(bench, work, turns=3, more=in_a_ring)


@pytest.mark.case("R11.6", "F13", capability="time")
def test_the_head_of_a_chain_does_not_pay_for_the_days_of_the_rest(bench):
    def work(book, turn):
        book.today = later(book.today, 3)
        noon(bench, book.today)
        book.enter(reading("top0", book.today, 50 + turn))
        assert book.look(1)["points"]["end1"]["seepage"] == 7

    assert_local(bench, work, turns=16, more=lambda n, creeks: well(n, min(n + 1, creeks - 1)))

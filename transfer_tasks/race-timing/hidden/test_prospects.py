# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
import pytest
from growth import Marathon, assert_flat
from paper import Audited, outlook
from raceday import Day, window
from support import Tent, protest, runner, seen


def behind(back, front):
    return protest(f"b{back}-{front}", back, "behind", other=front)


def lodge(tent, *protests):
    return tent.write("protest", protests=protests)


@pytest.mark.case("R8.1", "R8.2", "R8.4", "R8.6", capability="domain")
def test_prospects_with_nothing_open_and_with_no_finish(bench):
    tent = Tent(bench).sprint({1: 50, 2: 50, 3: None})
    assert [outlook(tent, bib) for bib in (2, 3)] == [([1, 1], [1, 1], False), (None, None, True)]
    version = lodge(tent, protest("c", 3, "credit", mat="line", at=49))
    assert [outlook(tent, bib) for bib in (2, 3)] == [([1, 2], [1, 2], False), ([1, 1], [1, 1], True)]
    assert (tent.ask("prospects", bib=1)["version"], tent.times(3)) == (version, [None])
    assert (tent.error("prospects", bib=4), tent.write("reads", reads=[])) == ("unknown", version + 1)


@pytest.mark.case("R8.2", "R8.5", capability="ordering")
def test_a_rivals_disqualification_can_cost_places(bench):
    tent = Audited(bench).sprint({1: 90, 2: 10, 3: 20, 4: 50})
    tent.uphold(behind(2, 1), behind(3, 1))
    lodge(tent, protest("out", 1, "disqualify"))
    assert outlook(tent, 4)[0] == [1, 3]
    tent.audit_prospects()


@pytest.mark.case("R8.2", "R8.5", capability="ordering")
def test_ends_that_no_outcome_reaches_are_not_given(bench):
    tent = Audited(bench).sprint({1: 30, 2: 10, 3: 50, 4: 5})
    tent.uphold(behind(2, 1), behind(4, 2))
    lodge(tent, protest("slow", 1, "penalty", ms=60), protest("also", 3, "penalty", ms=1))
    assert [outlook(tent, bib)[0] for bib in (2, 3, 4)] == [[2, 3], [1, 4], [3, 4]]


@pytest.mark.case("R8.2", "R8.5", capability="ordering")
def test_the_worst_outcome_upholds_only_some_of_a_knots_protests(bench):
    tent = Audited(bench).sprint({1: 90, 2: 10, 3: 20, 4: 50, 5: 95, 6: None})
    tent.uphold(behind(2, 1), behind(3, 2), behind(3, 6))
    strike, credit = protest("s", 1, "strike", **window(0, 99)), protest("c", 6, "credit", mat="line", at=70)
    lodge(tent, strike, credit, behind(2, 5))
    assert outlook(tent, 4)[0] == [1, 3]
    tent.audit_prospects()


@pytest.mark.case("R8.3", capability="domain")
def test_group_ends_come_from_their_own_outcomes(bench):
    tent = Audited(bench).sprint({1: 90, 2: 10, 3: 50, 4: 20, 5: 30})
    tent.write("enter", runners=[runner(2, group="vets"), runner(3, group="vets")])
    tent.uphold(behind(2, 1))
    lodge(
        tent, protest("out", 1, "disqualify"), behind(4, 1), behind(3, 5), protest("p", 5, "penalty", ms=45)
    )
    tent.audit_prospects()


@pytest.mark.case("R8.1", "R8.2", "R8.3", "R8.4", "R8.5", capability="ordering")
def test_random_prospects(bench):
    day = Day(Audited(bench), 10).play(10, "reads")
    for _ in range(14):
        day.play(6, "lodge", "lodge", "lodge", "rule", "enter").prospects()


@pytest.mark.case("R8.7", "R8.2", capability="bounded-resources")
def test_a_hundred_knots(bench):
    """Ten questions about ten knots, against one about a hundred."""
    tent = Tent(bench).sprint({bib: (90, 10, 20)[bib % 3] for bib in range(3, 303)} | {1: 50})
    lodge(tent, protest("own", 1, "penalty", ms=41))
    questions = []

    def tie(heads, count):
        tent.uphold(*(behind(head + step, head) for head in heads for step in (1, 2)))
        lodge(tent, *(protest(f"d{head}", head, "disqualify") for head in heads))
        lodge(tent, *(protest(f"p{head}", head + 1, "penalty", ms=60) for head in heads))
        questions[:] = range(count)

    def step(round):
        for question in questions:
            tent.write("reads", reads=[seen(1, 1000 + 10 * round + question)])
            outlook(tent, 1)

    tie(range(3, 33, 3), 10)
    assert_flat(tent, step, lambda: tie(range(33, 303, 3), 1), rounds=2)
    assert outlook(tent, 1)[0] == [1, 201]


@pytest.mark.case("R8.8", "R8.7", capability="bounded-resources")
def test_cost_of_prospects_in_a_big_field_with_settled_protests(bench):
    tent = Marathon(bench)
    lodge(tent, behind(1, 2), protest("out", 2, "disqualify"), protest("p", 3, "penalty", ms=10**6))

    def grow():
        tent.grow()
        tent.uphold(*(protest(f"old{bib}", bib, "penalty", ms=1) for bib in range(200, 1700)))

    def step(round):
        tent.write("reads", reads=[seen(round % 100 + 10, 90_000 - round)])
        for bib in (1, tent.sample(round)[0]):
            outlook(tent, bib)

    assert_flat(tent, step, grow, rounds=60)

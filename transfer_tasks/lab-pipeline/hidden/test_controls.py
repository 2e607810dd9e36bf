# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
import itertools
import random

import pytest
from histories import History
from strain import costs_in_proportion, costs_the_same, wells
from support import dose, fill, full_lab, op, pour, read
from twin import explained, stated_part

SUSPECTS = op("suspects", assay="flu")


def blank(name, vessel, **extra):
    return read(name, vessel, control=True, **extra)


def fail_blanks(lab, suspected, prefix="W"):
    """A failed control for each name, with those lots."""
    places = dict(zip(suspected, wells(lab, len(suspected), prefix), strict=True))
    doses = [dose(places[name], lot) for name, lots in suspected.items() for lot in sorted(lots)]
    lab.record(*doses, *itertools.starmap(blank, places.items()))
    lab.measure(**dict.fromkeys(suspected, 90))


def lots_blamed(answer):
    return [incident["lots"] for incident in answer["incidents"]]


@pytest.mark.case("R6.1", "R6.2", capability="domain")
def test_which_readings_are_weighed(bench):
    lab = full_lab(bench)
    lab.record(*(dose(vessel, f"lot-{vessel}") for vessel in "abcde"), fill("a", "s1"))
    plain = read("d", "d")
    lab.record(blank("a", "a"), blank("b", "b"), blank("c", "c", assay="rsv"), plain, blank("e", "e"))
    lab.record({**plain, "control": False})
    lab.refuse(op("record", entries=[read("x", "a", control=1)]), "invalid")
    lab.measure(a=90, c=90, d=90, e=90)
    lab.calls(s1=None)
    lab.do("amend", entries=[read("a", "a")])
    lab.calls(s1="positive")
    lab.do("amend", entries=[blank("a", "a")])
    lab.calls(s1=None)
    answer = lab.ask(SUSPECTS)
    assert (lots_blamed(answer), answer["unexplained"]) == ([{"lot-e": 1}], [])


@pytest.mark.case("R6.3", "F10", capability="domain")
def test_spoiled_controls_say_nothing(bench):
    lab = full_lab(bench)
    lab.record(dose("a", "mix"), dose("b", "mix"), dose("b", "dust"), dose("c", "dust"), dose("c", "salt"))
    lab.record(*(blank(vessel, vessel) for vessel in "abc"))
    lab.measure(a=90, b=1, c=90)
    lab.do("recall", id="n", lot="dust")
    lab.spoiled("b", "c")
    answer = lab.ask(SUSPECTS)
    assert (lots_blamed(answer), answer["unexplained"]) == ([{"mix": 1}], [])


@pytest.mark.case("R6.4", "R6.5", "R6.10", capability="graphs")
def test_an_old_aliquot_read_late_vouches_only_for_its_own_dose(bench):
    lab = full_lab(bench)
    lab.record(
        dose("a", "mix", at=5), dose("a", "mix", at=10), pour("a", "b", at=90), dose("a", "mix", at=95)
    )
    lab.record(blank("passed", "b", at=99), dose("c", "mix", at=20), blank("failed", "c", at=21))
    lab.measure(passed=1, failed=90)
    answer = lab.ask(SUSPECTS)
    assert (lots_blamed(answer), answer["vouched"]) == ([{"mix": 1}], {"mix": 10})


@pytest.mark.case("R6.4", "R6.6", capability="graphs")
def test_a_failure_with_only_vouched_doses_is_unexplained(bench):
    lab = full_lab(bench)
    lab.record(dose("a", "mix", at=0), dose("b", "mix", at=0), *(blank(vessel, vessel) for vessel in "abc"))
    lab.measure(a=1, b=90, c=90)
    lab.expect(SUSPECTS, unexplained=["b", "c"], incidents=[], vouched={})
    lab.run()


@pytest.mark.case("R6.7", "R6.8", "R6.9", "R6.10", capability="graphs")
def test_the_lot_in_most_failures_is_in_no_explanation(bench):
    lab = full_lab(bench)
    suspected = {"c1": "aw", "c2": "awx", "c3": "a", "c4": "bw", "c5": "bwy", "c6": "bz", "b9": "pq"}
    fail_blanks(lab, {**suspected, "c7": "bv"})
    assert stated_part(lab.ask(SUSPECTS)) == {
        "unexplained": [],
        "incidents": [
            {"controls": ["b9"], "size": 1, "explanations": 2, "lots": {"p": 1, "q": 1}},
            {
                "controls": [f"c{n}" for n in range(1, 8)],
                "size": 2,
                "explanations": 1,
                "lots": {"a": 1, "b": 1},
            },
        ],
        "vouched": dict.fromkeys("abpq"),
    }


@pytest.mark.case("R6.8", "R6.9", capability="graphs")
def test_seeded_incidents_match_an_enumeration(bench):
    dice, lab, incidents = random.Random(5), full_lab(bench), []
    for number in range(10, 40):
        lots = [f"lot{number}-{n}" for n in range(dice.randint(5, 12))]
        suspected, used = {}, lots[:1]
        for n in range(dice.randint(3, 16)):
            suspected[f"c{number}-{n}"] = {dice.choice(used), *dice.sample(lots, dice.randint(1, 2))}
            used = sorted({*used, *suspected[f"c{number}-{n}"]})
        incidents.append(suspected)
    fail_blanks(lab, {name: lots for suspected in incidents for name, lots in suspected.items()})
    assert stated_part(lab.ask(SUSPECTS))["incidents"] == list(map(explained, incidents))


@pytest.mark.case("R6.2", "R6.5", "R6.7", "R3.2", "F3", "F4", "F6", "F9", "F10", capability="graphs")
def test_seeded_suspects_match_a_replay(bench):
    history, wanted = History(bench, 6, stage=6, controls=0.9, fill=0.3, dose=9, pour=5, read=8), []
    for _ in range(70):
        history.lab.expect(history.change())
        history.lab.expect(history.measurement(0.2))
        history.lab.expect(SUSPECTS)
        wanted.append(history.twin.replay().suspects("flu"))
    assert list(map(stated_part, history.lab.run()[3::3])) == wanted


@pytest.mark.case("R6.8", "R6.9", "R6.12", capability="bounded-resources")
def test_explanations_by_the_billion_are_counted(bench):
    def scenario(lab, size):
        # A ring of 12 controls. Neighbours share `size` lots, so alternate gaps make an explanation.
        gaps = [{f"lot{gap}-{n}" for n in range(size)} for gap in range(12)]
        fail_blanks(lab, {f"c{n}": gaps[n] | gaps[n - 1] for n in range(12)})
        yield
        lab.expect(SUSPECTS)

    (incident,) = costs_in_proportion(bench, scenario, 40)[0]["incidents"]
    assert (incident["size"], incident["explanations"]) == (6, 2 * 40**6)
    assert list(incident["lots"].values()) == [40**5] * 480


@pytest.mark.case("R6.8", "R6.9", "R6.12", capability="bounded-resources")
def test_hundreds_of_lots_of_which_no_two_are_alike(bench):
    def scenario(lab, size):
        triples = random.Random(7).sample(list(itertools.combinations(range(12), 3)), 220)[:size]
        fail_blanks(
            lab, {f"c{n}": {f"lot{a}-{b}-{c}" for a, b, c in triples if n in (a, b, c)} for n in range(12)}
        )
        yield
        lab.expect(SUSPECTS)

    (incident,) = costs_in_proportion(bench, scenario, 220)[0]["incidents"]
    # The ways to cut 12 things into threes, and 9 things.
    assert (incident["size"], incident["explanations"]) == (4, 15_400)
    assert list(incident["lots"].values()) == [280] * 220


@pytest.mark.case("R6.8", "R6.12", capability="bounded-resources")
def test_few_lots_and_hundreds_of_different_failures(bench):
    def scenario(lab, size):
        sets = list(itertools.combinations("abcdefghijkl", 3))[:size]
        fail_blanks(lab, {"".join(lots): lots for lots in sets})
        yield
        lab.expect(SUSPECTS)

    (incident,) = costs_in_proportion(bench, scenario, 220)[0]["incidents"]
    assert (incident["size"], incident["explanations"]) == (10, 66)


@pytest.mark.case("R6.7", "R6.11", capability="bounded-resources")
def test_many_incidents_behind_one_long_history_of_water(bench):
    def scenario(lab, size):
        places = wells(lab, size)
        runs = [
            (
                dose("a", "water", at=n),
                pour("a", well, at=n),
                dose(well, f"lot{n}", at=n),
                blank(f"c{n}", well, at=n),
            )
            for n, well in enumerate(places)
        ]
        lab.record(*(entry for run in runs for entry in run), blank("passed", "a"))
        lab.measure(passed=1, **{f"c{n}": 90 for n in range(size)})
        yield
        lab.expect(SUSPECTS)

    answer = costs_in_proportion(bench, scenario, 1500)[0]
    assert lots_blamed(answer) == [{f"lot{n}": 1} for n in sorted(range(1500), key=str)]


@pytest.mark.case("R6.11", capability="bounded-resources")
def test_the_patients_downstream_of_a_suspect_cost_nothing(bench):
    def scenario(lab, size):
        places = wells(lab, size)
        lab.record(dose("a", "mix"), pour("a", "b"), blank("c", "b"), *(pour("a", well) for well in places))
        lab.record(*(read(f"r{n}", well) for n, well in enumerate(places)))
        lab.measure(c=90)
        yield
        for _ in range(150):
            lab.record(dose("c", "water"))
            lab.expect(SUSPECTS, vouched={"mix": None})

    costs_the_same(bench, scenario, 2000)

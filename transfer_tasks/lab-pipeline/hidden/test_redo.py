# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
import functools
import random
from collections import Counter

import pytest
from strain import costs_in_proportion, costs_the_same, wells
from support import dose, fill, full_lab, op, pour, read, tubes, wash

BOTH = {"flu": {"extract": 2, "swab": 9}, "rsv": {"extract": 3, "swab": 7}}


def kit(name, count, *assays):
    return {"id": name, "assays": list(assays), "count": count}


def plan(kits=None, prices=BOTH, portion=20, **extra):
    return op(
        "plan",
        portion=portion,
        kits=[kit("duo", 99, "flu", "rsv")] if kits is None else kits,
        prices=prices,
        **extra,
    )


def spoil(lab, *calls):
    """Makes each (sample, assay) a call to redo, in tube h, and leaves nothing there."""
    lab.do("recall", id="dust", lot="dust")
    runs = [
        (fill("h", s), dose("h", "dust"), read(f"{s}-{assay}", "h", assay), wash("h")) for s, assay in calls
    ]
    lab.record(*(entry for run in runs for entry in run))


def jobs_of(answer):
    return sorted((job["sample"], job["assay"], job["vessel"]) for job in answer["jobs"])


def merit(answer, request, wanted, stock):
    """Checks a plan against `stock`, {vessel: (sample, form, portions)}, and gives its three measures."""
    jobs, kits = answer["jobs"], {each["id"]: each for each in request["kits"]}
    assert sorted((item["sample"], item["assay"]) for item in jobs + answer["unmet"]) == sorted(wanted)
    assert all(
        stock[job["vessel"]][0] == job["sample"] and job["assay"] in kits[job["kit"]]["assays"]
        for job in jobs
    )
    assert all(used <= stock[vessel][2] for vessel, used in Counter(job["vessel"] for job in jobs).items())
    assert all(used <= kits[name]["count"] for name, used in Counter(job["kit"] for job in jobs).items())
    assert answer["cost"] == sum(request["prices"][job["assay"]][stock[job["vessel"]][1]] for job in jobs)
    urgent = set(request.get("urgent", ()))
    return sum(job["sample"] in urgent for job in jobs), len(jobs), -answer["cost"]


def best_merit(request, wanted, stock):
    kits, prices = request["kits"], request["prices"]

    def less(counts, place):
        return (*counts[:place], counts[place] - 1, *counts[place + 1 :])

    @functools.cache
    def best(done, tests, portions):
        if done == len(wanted):
            return 0, 0, 0
        sample, assay = wanted[done]
        outcomes = [best(done + 1, tests, portions)]
        for v, (holder, form, _) in enumerate(stock.values()):
            if holder == sample and portions[v] and form in prices[assay]:
                for k in (k for k, each in enumerate(kits) if tests[k] and assay in each["assays"]):
                    urgent, jobs, saving = best(done + 1, less(tests, k), less(portions, v))
                    outcomes.append(
                        (urgent + (sample in request["urgent"]), jobs + 1, saving - prices[assay][form])
                    )
        return max(outcomes)

    return best(
        0, tuple(each["count"] for each in kits), tuple(portions for _, _, portions in stock.values())
    )


@pytest.mark.case("R7.1", "R7.2", capability="domain")
def test_a_plan_is_about_calls_to_redo_and_changes_nothing(bench):
    lab = full_lab(bench)
    lab.expect(plan([], {}), jobs=[], unmet=[], cost=0)
    spoil(lab, ("s1", "flu"), ("s2", "flu"), ("s3", "rsv"))
    lab.record(fill("a", "s1"), fill("b", "s2"), read("again", "b"))
    for bad in (
        plan(portion=0),
        plan(prices={"flu": {"swab": 21}}),
        plan([kit("k", 1, "flu")] * 2),
        plan(prices=[]),
    ):
        lab.refuse(bad, "invalid")
    for bad in (plan([kit("k", 1, "mumps")]), plan(prices={"mumps": {"swab": 1}})):
        lab.refuse(bad, "unknown")
    lab.expect(plan())
    lab.look("a", ul=100)
    answer = lab.ask(plan(prices={"flu": {"swab": 0, "urine": 1}}, urgent=["nobody"]))
    assert jobs_of(answer) == [("s1", "flu", "a")]
    assert [(item["sample"], item["assay"]) for item in answer["unmet"]] == [("s3", "rsv")]


@pytest.mark.case("R7.3", "R7.5", capability="graphs")
def test_pooled_soiled_and_tainted_leftovers_are_no_use(bench):
    lab = full_lab(bench)
    spoil(lab, ("s1", "flu"))
    lab.record(
        fill("a", "s1", 900),
        *(pour("a", f"P:A{n}", 100) for n in (1, 2, 3, 4)),
        pour("a", "b", 100),
        wash("a"),
    )
    lab.record(
        fill("P:A1", "s2"), dose("P:A2", "dust"), pour("P:A1", "c", 1, tip="T"), pour("P:A3", "d", 1, tip="T")
    )
    lab.record(wash("P:A4"), dose("P:A4", "water", 100), dose("b", "water"))
    answer = lab.ask(plan())
    assert (jobs_of(answer), answer["cost"]) == ([("s1", "flu", "b")], 9)


@pytest.mark.case("R7.4", "F11", capability="domain")
def test_the_last_five_microlitres_stay_behind(bench):
    lab = full_lab(bench)
    spoil(lab, *((sample, assay) for sample in "wxyz" for assay in ("flu", "rsv")))
    lab.record(fill("a", "w", 24), fill("b", "x", 25), fill("c", "y", 44), fill("d", "z", 45))
    assert [sample for sample, _, _ in jobs_of(lab.ask(plan()))] == list("xyzz")


@pytest.mark.case("R7.6", "R7.8", capability="graphs")
def test_the_shared_kit_is_kept_for_the_assay_that_has_no_other(bench):
    lab = full_lab(bench)
    spoil(lab, ("s1", "flu"), ("s2", "rsv"))
    lab.record(fill("a", "s1"), fill("b", "s2"))
    answer = lab.ask(plan([kit("duo", 1, "flu", "rsv"), kit("empty", 0, "rsv"), kit("solo", 1, "flu")]))
    assert sorted((job["assay"], job["kit"]) for job in answer["jobs"]) == [("flu", "solo"), ("rsv", "duo")]


@pytest.mark.case("R7.5", "R7.8", "R7.9", "F11", capability="graphs")
def test_the_last_extract_goes_where_it_saves_most(bench):
    lab = full_lab(bench)
    spoil(lab, ("s1", "flu"), ("s1", "rsv"))
    lab.record(fill("a", "s1"), fill("P:A1", "s1", 30))
    lab.expect(plan(), cost=9)
    lab.expect(plan(prices={"flu": {"extract": 0, "swab": 20}, "rsv": {"extract": 20}}), cost=40, unmet=[])
    lab.run()


@pytest.mark.case("R7.7", capability="graphs")
def test_an_urgent_sample_gets_the_last_test_whatever_it_costs(bench):
    lab = full_lab(bench)
    spoil(lab, ("s1", "flu"), ("s2", "flu"))
    lab.record(fill("P:A1", "s1"), fill("a", "s2"))
    assert jobs_of(lab.ask(plan([kit("k", 1, "flu")], urgent=["s2"]))) == [("s2", "flu", "a")]


@pytest.mark.case("R7.4", "R7.6", "R7.7", "R7.8", "R7.9", "F11", capability="graphs")
def test_seeded_plans_are_as_good_as_an_exhaustive_search(bench):
    assays, forms = ["flu", "rsv", "hpv"], ["swab", "lysate", "extract"]
    for seed in range(3):
        dice, lab = random.Random(seed), full_lab(bench, f"data{seed}")
        lab.do("add", assays=[{"id": "hpv", "cutoff": 9}])
        wanted = sorted(dice.sample([(sample, assay) for sample in "wxyz" for assay in assays], 8))
        spoil(lab, *wanted)
        stock = {f"v{n}": ("wxyz"[n % 4], dice.choice(forms), dice.choice([1, 1, 2])) for n in range(6)}
        for vessel, (sample, form, portions) in stock.items():
            lab.do("add", tubes=tubes([vessel], form))
            lab.record(fill(vessel, sample, 20 * portions + 10))
        requests = [
            plan(
                [
                    kit(f"k{n}", dice.randint(1, 2), *dice.sample(assays, dice.randint(1, 2)))
                    for n in range(3)
                ],
                {
                    assay: {form: dice.randint(0, 20) for form in dice.sample(forms, dice.randint(2, 3))}
                    for assay in assays
                },
                urgent=dice.sample("wxyz", dice.randint(0, 2)),
            )
            for _ in range(15)
        ]
        for request in requests:
            lab.expect(request)
        for request, answer in zip(requests, lab.run()[-15:], strict=True):
            assert merit(answer, request, wanted, stock) == best_merit(request, wanted, stock), request


@pytest.mark.case("R7.10", capability="bounded-resources")
def test_settled_samples_and_the_buffer_they_shared_cost_nothing(bench):
    def scenario(lab, size):
        spoil(lab, ("s", "flu"))
        lab.record(dose("a", "buffer", 900_000), fill("b", "s"), pour("a", "b"))
        runs = [
            (fill(well, f"s{n}"), pour("a", well), read(f"r{n}", well))
            for n, well in enumerate(wells(lab, size))
        ]
        lab.record(*(entry for run in runs for entry in run))
        yield
        for _ in range(100):
            lab.record(dose("c", "water"))
            lab.expect(plan(), cost=9, unmet=[])

    costs_the_same(bench, scenario, 1500)


@pytest.mark.case("R7.7", "R7.9", "R7.11", "F11", capability="bounded-resources")
def test_thousands_of_calls_compete_for_the_kits(bench):
    seen = {}

    def scenario(lab, size):
        # Every sample needs both assays and has one portion of extract. Two in three have one of swab too.
        samples = [f"s{n}" for n in range(size)]
        wanted = [(sample, assay) for sample in samples for assay in ("flu", "rsv")]
        stock = {well: (sample, "extract", 1) for sample, well in zip(samples, wells(lab, size), strict=True)}
        swabs = enumerate(wells(lab, size, "S", "swab"))
        stock |= {well: (samples[n], "swab", 1) for n, well in swabs if n % 3}
        lab.do("recall", id="dust", lot="dust")
        lab.record(
            *(fill("h", sample, 1) for sample in samples),
            dose("h", "dust"),
            read("x", "h"),
            read("y", "h", "rsv"),
            wash("h"),
        )
        lab.record(*(fill(well, sample, 30) for well, (sample, _, _) in stock.items()))
        yield
        kits = [kit("duo", size // 3, "flu", "rsv"), kit("f", size // 2, "flu"), kit("r", size // 2, "rsv")]
        seen.update(request=plan(kits, urgent=samples[1::3]), wanted=wanted, stock=stock)
        lab.expect(seen["request"])

    (answer,) = costs_in_proportion(bench, scenario, 1500)
    # All 2,000 tests are used. The 500 urgent swabs go to rsv, which leaves 250 rsv tests for extracts.
    assert merit(answer, **seen) == (1000, 2000, -(500 * 7 + 1250 * 2 + 250 * 3))


@pytest.mark.case("R7.10", "R3.12", capability="bounded-resources")
def test_leftovers_share_a_long_history_of_buffer(bench):
    def scenario(lab, size):
        spoil(lab, *((f"s{n}", "flu") for n in range(size)))
        runs = [
            (dose("a", "buffer"), dose("a", "salt"), fill(well, f"s{n}"), pour("a", well))
            for n, well in enumerate(wells(lab, size))
        ]
        lab.record(*(entry for run in runs for entry in run))
        yield
        lab.expect(plan([kit("k", size, "flu")]), cost=2 * size, unmet=[])

    costs_in_proportion(bench, scenario, 1200)

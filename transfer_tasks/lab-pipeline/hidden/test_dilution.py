# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
import pytest
from exact import MixingTwin
from histories import History
from signing import Signer
from strain import costs_in_proportion, costs_the_same, wells
from support import dose, fill, full_lab, op, pour, read, ruled, spill, wash


def limited(bench, parts):
    lab = full_lab(bench)
    lab.do("limit", assay="flu", parts=parts)
    return lab


@pytest.mark.case("R11.1", "R11.2", "R11.3", "R11.4", "F1", "F2", capability="domain")
def test_shares_at_the_limit_and_in_vessels_that_ran_dry(bench):
    lab = limited(bench, 49)
    lab.record(*(fill("a", f"s{n}", 7) for n in range(49)), read("even", "a"))
    lab.record(
        fill("b", "s1", 10), pour("b", "c", 5000), pour("b", "d", 1), read("dry", "b"), read("on", "d")
    )
    lab.record(fill("b", "s2", 1), fill("b", "s3", 0), read("after", "b"))
    lab.record(fill("P:A1", "s1", 1), fill("P:A2", "s2"), spill("P"), read("splashed", "P:A1"))
    lab.record(pour("h", "P:A1", 49), read("watered", "P:A1"), read("other", "P:A1", "rsv"))
    lab.do("add", assays=[{"id": "flu", "cutoff": 50}])
    for name in ("even", "dry", "on", "splashed", "other"):
        lab.reading(name, faint=[])
    lab.reading("after", faint=["s1", "s3"])
    lab.reading("watered", faint=["s1"], strays=["s2"])
    lab.refuse(op("limit", assay="flu", parts=10_001), "invalid")
    lab.refuse(op("limit", assay="mumps", parts=2), "unknown")
    lab.do("limit", assay="flu")
    lab.reading("after", faint=[])
    lab.run()


@pytest.mark.case("R11.5", "R11.7", "R8.9", "R8.11", "R5.8", capability="graphs")
def test_a_late_draw_to_elsewhere_takes_back_the_report_of_a_pool_mate(bench):
    lab, signer = limited(bench, 4), Signer(bench)
    lab.record(fill("a", "s1", at=1), fill("a", "s3", at=3), read("low", "a", at=4))
    lab.record(fill("b", "s1"), fill("b", "s2"), read("high", "b"))
    lab.measure(low=1, high=90)
    lab.run()
    signer.work()
    assert signer.published() == {"s1": "negative", "s2": "positive", "s3": "negative"}
    lab.record(pour("a", "h", 90, at=2))
    lab.calls(s1="redo", s2="redo")
    lab.run()
    assert signer.published() == {"s3": "negative"}


@pytest.mark.case("R11.7", "R9.8", "R9.10", capability="graphs")
def test_a_figure_in_the_book_decides_who_is_cleared(bench):
    lab, steps = limited(bench, 10), ["300101-0900 nk add 95 mix p:a1"]
    lab.record(fill("P:A2", "s1", at=1), pour("P:A1", "P:A2", 0, at=2), read("r", "P:A2", at=3 * 10**9))
    lab.measure(r=1)
    for line, call in (
        ("300101-1000 nk move all p:a1 p:a2", "negative"),
        ("300101-0930 nk add 900 mix p:a1", "redo"),
    ):
        steps.append(line)
        bench.write("room/book.log", ruled(*steps))
        lab.do("sync", folder="room")
        lab.calls(s1=call)
        lab.run()


@pytest.mark.case("R11.6", "R7.9", "F11", capability="graphs")
def test_a_watered_leftover_serves_only_the_keener_assay(bench):
    lab = limited(bench, 5)
    lab.do("limit", assay="rsv", parts=50)
    lab.record(fill("a", "s1", 25), pour("a", "P:A1", 10), dose("P", "salt", 990))
    lab.record(read("r1", "P:A1"), read("r2", "P:A1", "rsv"), pour("P:A1", "h", 995), fill("P:A1", "s1", 0))
    lab.record(fill("P:B1", "s1", 50))
    lab.measure(r1=1, r2=1)
    prices = {assay: {"extract": 1, "swab": 9} for assay in ("flu", "rsv")}
    kits = [{"id": "k", "assays": ["flu", "rsv"], "count": 9}]
    answer = lab.ask(op("plan", portion=10, kits=kits, prices=prices))
    assert {job["assay"]: job["vessel"] for job in answer["jobs"]} == {"flu": "a", "rsv": "P:B1"}


@pytest.mark.case("R11.1", "R11.2", "R11.4", "R11.5", "R11.7", "F1", "F2", "F6", "F9", capability="graphs")
def test_seeded_shares_match_exact_fractions(bench):
    history = History(bench, 21, stage=10, vessels=list("abcde"), tips=0, spill=0, fill=7, wash=2, dose=1)
    lab, twin = history.lab, MixingTwin()
    history.twin = twin
    for turn in range(60):
        if turn % 12 == 4:
            assay = history.dice.choice(["flu", "rsv"]) if turn > 4 else "flu"
            twin.limits[assay] = history.dice.choice([3, 4, 7])
            lab.do("limit", assay=assay, parts=twin.limits[assay])
            twin.values.update(dict.fromkeys(twin.replay().readings, 1))
            lab.measure(**dict.fromkeys(twin.readings, 1))
        lab.expect(history.change())
        request, wanted = history.questions()[-1]
        lab.expect(request, **wanted)
        for name in sorted(twin.faint)[turn % 7 :: 7]:
            lab.reading(name, faint=sorted(twin.faint[name]))
    lab.run()


@pytest.mark.case("R11.2", "R11.7", "R3.2", capability="graphs")
def test_draws_and_washes_are_corrected_in_a_much_used_tube(bench):
    history = History(bench, 22, stage=10)
    lab, twin, dice = history.lab, MixingTwin(), history.dice
    twin.limits["flu"] = 3
    lab.do("limit", assay="flu", parts=3)

    def send(name, **fields):
        twin.apply(op(name, **fields))
        lab.do(name, **fields)
        twin.replay()
        lab.expect(op("calls", samples=samples), calls=twin.calls(samples))

    samples = [f"s{n}" for n in range(4)]
    draws = [pour("a", "b", 1, at=dice.randrange(4 * 10**6)) for _ in range(240)]
    send("record", entries=[dose("a", "salt", 200, at=0), *draws])
    for n, sample in enumerate(samples, 1):
        send("record", entries=[fill("a", sample, 60, at=n * 10**6), read(sample, "a", at=n * 10**6)])
    twin.values.update(dict.fromkeys(samples, 1))
    lab.measure(**twin.values)
    for draw in draws[:7]:
        send("amend", entries=[{**draw, "ul": dice.randrange(100), "at": dice.randrange(4 * 10**6)}])
        send("record", entries=[wash("a", id=f"w{draw['id']}", at=dice.randrange(4 * 10**6))])
        send("strike", ids=[f"w{draw['id']}", *([draw["id"]] if dice.random() < 0.8 else [])])
    lab.run()


@pytest.mark.case("R11.8", "R3.9", capability="bounded-resources")
def test_a_stock_that_is_topped_up_after_years_of_draws(bench):
    def scenario(lab, size):
        lab.do("limit", assay="flu", parts=2)
        lab.record(fill("a", "old", size + 100, at=0), *(pour("a", "b", 1, at=9 * n) for n in range(size)))
        lab.record(fill("a", "new", 101, at=9 * size - 9), read("r", "a", at=9 * size))
        yield
        for _ in range(200):
            lab.reading("r", faint=["old"])

    costs_the_same(bench, scenario, 4000, small=150)


@pytest.mark.case("R11.8", "R11.9", "R3.10", capability="bounded-resources")
def test_a_late_draw_costs_nothing_of_the_draws_before_the_next_top_up(bench):
    def scenario(lab, size):
        lab.do("limit", assay="flu", parts=2)
        uses = [(pour("a", "b", 1, at=2), read(f"r{n}", "b", at=2), wash("b", at=2)) for n in range(size)]
        lab.record(fill("a", "old", size + 100, at=0), pour("a", "h", 0, id="late", at=1))
        lab.record(
            *(entry for use in uses for entry in use), fill("a", "new", 99, at=3), read("r", "a", at=4)
        )
        lab.measure(r=1)
        yield
        for turn in range(40):
            lab.do("amend", entries=[pour("a", "h", 2 * (turn % 2), id="late")])
            lab.calls(new="negative" if turn % 2 else "redo")

    costs_the_same(bench, scenario, 500)


@pytest.mark.case("R11.8", "R11.10", "R3.12", capability="bounded-resources")
def test_a_culture_is_read_at_every_passage_and_ends_in_a_great_pool(bench):
    def scenario(lab, size):
        chain = wells(lab, size + 1)
        hops = [(pour(chain[n], chain[n + 1], 10), read(f"r{n}", chain[n + 1])) for n in range(size)]
        lab.record(fill(chain[0], "culture", 10), *(entry for hop in hops for entry in hop))
        lab.record(pour(chain[-1], "a", 1), *(fill("a", f"s{n}", 1) for n in range(size)))
        lab.record(fill("a", "most", 2 * size), read("pool", "a"))
        lab.measure(pool=1, **{f"r{n}": 1 for n in range(size)})
        yield
        lab.do("limit", assay="flu", parts=2)
        lab.calls(culture="negative", s0="redo", most="negative")

    costs_in_proportion(bench, scenario, 1500)


@pytest.mark.case("R11.8", "R11.10", "R3.12", capability="bounded-resources")
def test_a_great_pool_is_split_and_put_together_again_and_again(bench):
    def scenario(lab, size):
        lab.do("limit", assay="flu", parts=3)
        lab.record(fill("a", "most", 2 * size), *(fill("a", f"s{n}", 1) for n in range(size)))
        lab.record(*(pour(*pair, 7) for pair in ["ab", "ac", "ba", "ca"] * (size // 4)), read("r", "a"))
        yield
        for _ in range(2):
            lab.reading("r", faint=sorted(f"s{n}" for n in range(size)))

    costs_in_proportion(bench, scenario, 2000)

# engram-canary-cae06732-795b-4892-9c95-19b37ab162a3
import pytest
from exact import hinges_by_trial, lapses_by_trial
from histories import History
from strain import costs_in_proportion, costs_the_same, wells
from support import dose, fill, full_lab, op, plate, pour, read, ruled, serial, spill, wash


def hinges(lab, *entries):
    lab.expect(op("hinges", id="r"), entries=sorted(entry["id"] for entry in entries))


def lapses(lab, *vessels):
    lab.expect(op("lapses", id="r"), vessels=sorted(vessels))


def seeded(history, journals):
    """Yields after each of that many short journals, in which a lot is recalled and much is read."""
    dice, twin = history.dice, history.twin

    def send(name, **fields):
        twin.apply(op(name, **fields))
        history.lab.do(name, **fields)

    for _ in range(journals):
        send("strike", ids=list(twin.entries))
        send("recall", id="n", lot="mix", strength=dice.choice([None, 5, 7, 9, 9]))
        send("tolerate", assay="flu", level=dice.randrange(3))
        entries = [history.entry() for _ in range(16)]
        for entry in entries:
            if entry["kind"] == "fill":
                entry["sample"] = dice.choice(["s1", "s2"])
        entries.append(dose(dice.choice(history.vessels), "mix", at=dice.randrange(20)))
        entries += [read(f"r{next(serial)}", one, at=at) for one in history.vessels for at in (40, 60)]
        send("record", entries=entries)
        yield
    history.lab.run()


@pytest.mark.case("R12.1", "R12.3", "F3", capability="graphs")
def test_a_stray_is_made_and_unmade_by_what_is_held(bench):
    lab = full_lab(bench)
    own, dip, rinse = fill("a", "s1"), pour("b", "c", tip="T"), wash("a")
    other, touch = fill("b", "s1"), pour("a", "d", tip="T")
    lab.record(own, rinse, other, dip, touch, read("r", "a"))
    hinges(lab, rinse, other, dip, touch)
    lab.do("strike", ids=[rinse["id"]])
    hinges(lab, own)
    lapses(lab)
    lab.spoiled()
    for name in ("hinges", "lapses"):
        lab.refuse(op(name, id=own["id"]), "unknown")
    lab.run()


@pytest.mark.case("R12.1", "R12.2", "R12.5", "R10.5", "F4", "F13", capability="graphs")
def test_one_entry_is_on_every_path_though_no_well_is(bench):
    lab = full_lab(bench)
    lab.do("recall", id="n", lot="mix", strength=9)
    bad, knock = dose("P", "mix"), spill("P")
    washes = [wash("P"), wash("P:B2"), wash("P:B2")]
    lab.record(bad, *washes, knock, read("r", "P:B2"))
    hinges(lab, bad, knock)
    lapses(lab, "P:B2")
    lab.do("strike", ids=[knock["id"]])
    hinges(lab, *washes)
    lab.do("tolerate", assay="flu", level=1)
    hinges(lab)
    lab.run()


@pytest.mark.case("R12.4", "R12.1", "R12.2", capability="graphs")
def test_the_book_carries_a_taint_but_is_never_listed(bench):
    lab = full_lab(bench)
    bad, onward = dose("P:A1", "mix", at=1), pour("P:A2", "a", at=3 * 10**9)
    lab.record(bad, fill("a", "s1", at=2), onward, read("r", "a", at=3 * 10**9))
    lab.do("recall", id="n", lot="mix")
    bench.write("room/book.log", ruled("300101-0900 nk move 5 p:a1 p:b1", "300101-0900 nk move 5 p:b1 p:a2"))
    lab.do("sync", folder="room")
    hinges(lab, bad, onward)
    lapses(lab, "P:A1", "P:A2", "P:B1")
    lab.run()


@pytest.mark.case("R12.1", "R12.3", "F1", "F3", "F4", "F13", capability="graphs")
def test_seeded_hinges_match_striking_each_entry(bench):
    for history in (
        History(bench, 31, 12, list("abcd"), tips=0.5, spill=0, dose=0, read=0),
        History(bench, 32, 12, ["a", "P:A1", "P:A2", "P:B2"], fill=1, dose=0, wash=7, spill=2, read=0),
    ):
        for _ in seeded(history, 7):
            for name, entries in hinges_by_trial(history.twin).items():
                history.lab.expect(op("hinges", id=name), entries=entries)


@pytest.mark.case("R12.2", "R12.3", "F1", "F3", "F13", capability="graphs")
def test_seeded_lapses_match_trying_each_wash(bench):
    history = History(bench, 33, 12, list("abcd"), tips=0.4, spill=0, dose=0, read=0, fill=3)
    for _ in seeded(history, 8):
        for name, vessels in lapses_by_trial(history.twin, "abcdT").items():
            history.lab.expect(op("lapses", id=name), vessels=vessels)


@pytest.mark.case("R12.5", "R12.6", capability="bounded-resources")
def test_a_taint_goes_down_a_ladder_and_then_a_chain(bench):
    def scenario(lab, size):
        chain, bad = wells(lab, size), dose("a", "mix")
        lab.do("recall", id="n", lot="mix", strength=3)
        first, rungs = pour("a", "b"), [pour(*pair) for pair in ["ba", "ab"] * (size // 2)]
        hops = [pour(*pair) for pair in zip(["b", *chain], chain, strict=False)]
        lab.record(bad, first, *rungs, *hops, read("r", chain[-1]))
        yield
        hinges(lab, bad, *hops)
        lapses(lab, "a", "b", *chain)

    costs_in_proportion(bench, scenario, 1500)


@pytest.mark.case("R12.5", "R12.6", "F3", capability="bounded-resources")
def test_a_clean_pool_hinges_on_each_sample_that_its_tip_had_met(bench):
    def scenario(lab, size):
        rack = wells(lab, size)
        traces = [fill("b", f"s{n}") for n in range(size)]
        fills = [fill(well, f"s{n}") for n, well in enumerate(rack)]
        pours = [pour(well, "a") for well in rack]
        lab.record(*traces, pour("b", "c", tip="T"), *fills, *pours, pour("a", "d", tip="T"), read("r", "a"))
        yield
        for _ in range(2):
            hinges(lab, *fills, *pours)

    costs_in_proportion(bench, scenario, 1500)


@pytest.mark.case("R12.5", "R12.6", "F3", capability="bounded-resources")
def test_thousands_of_strays_come_one_long_way(bench):
    def scenario(lab, size):
        chain = wells(lab, size)
        way = [pour("b", "c", tip="T"), pour("d", chain[0], tip="T")]
        way += [pour(*pair) for pair in zip(chain, [*chain[1:], "a"], strict=True)]
        lab.record(*(fill("b", f"s{n}") for n in range(size)), fill("a", "own"), *way, read("r", "a"))
        yield
        for _ in range(2):
            hinges(lab, *way)

    costs_in_proportion(bench, scenario, 1500)


@pytest.mark.case("R12.2", "R12.5", "R12.6", capability="bounded-resources")
def test_a_wash_would_help_only_in_the_wells_that_carry_no_sample_of_their_own(bench):
    def scenario(lab, size):
        places = wells(lab, 2 * size)
        rack, chain = places[:size], places[size:]
        lab.do("recall", id="n", lot="mix")
        fills = [fill(well, f"s{n}") for n, well in enumerate(rack)]
        hops = [pour(*pair) for pair in zip(chain, [*chain[1:], "a"], strict=True)]
        lab.record(dose(chain[0], "mix"), *fills, *hops[: size // 2], fill(chain[size // 2], "late"))
        lab.record(fill("a", "own"), *hops[size // 2 :], *(pour(well, "a") for well in rack), read("r", "a"))
        yield
        for _ in range(2):
            lapses(lab, *chain[: size // 2 + 1])

    costs_in_proportion(bench, scenario, 1200)


@pytest.mark.case("R12.5", "R12.6", "F3", capability="bounded-resources")
def test_a_clean_reading_hinges_on_every_wash_of_a_busy_tip(bench):
    def scenario(lab, size):
        rounds = [(pour("b", "c", tip="T"), wash("T"), pour("d", "a", tip="T")) for _ in range(size)]
        lab.record(fill("b", "other"), fill("a", "own"), *(entry for one in rounds for entry in one))
        lab.record(read("r", "a"))
        yield
        hinges(lab, *(rinse for _, rinse, _ in rounds))

    costs_in_proportion(bench, scenario, 600)


@pytest.mark.case("R12.5", "R12.6", "F4", capability="bounded-resources")
def test_a_stray_needs_every_one_of_many_spills(bench):
    def scenario(lab, size):
        lab.do("add", plates=[plate("Q", 2, 2)])
        start, way = fill("Q:A1", "far"), []
        for turn in range(size):
            left = ("Q:A1", "Q:B2") if turn % 2 == 0 else ("Q:A2", "Q:B1")
            way += [spill("Q"), *map(wash, left)]
        lab.record(start, *way, pour("Q:A1", "a"), pour("Q:B2", "a"), read("r", "a"))
        yield
        hinges(lab, start, *way[::3])
        lapses(lab, "Q:A1", "a")

    costs_in_proportion(bench, scenario, 400)


@pytest.mark.case("R12.5", capability="bounded-resources")
def test_slips_are_not_sought_in_all_the_years_of_a_well_or_its_bottle(bench):
    def scenario(lab, size):
        uses = [(wash("a"), fill("a", f"s{n}"), pour("h", "a")) for n in range(size)]
        bad = dose("h", "mix")
        lab.do("recall", id="n", lot="mix", strength=2)
        lab.record(bad, *(entry for use in uses for entry in use), read("r", "a"))
        yield
        for _ in range(25):
            hinges(lab, bad, uses[-1][-1])
            lapses(lab, "h")

    costs_the_same(bench, scenario, 600)

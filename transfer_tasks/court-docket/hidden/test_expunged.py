# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
import itertools
import random
import shutil

import cardfile
import pytest
from audit import CONFLICT, CYCLE, FORBIDDEN, INVALID, UNKNOWN, Audited, agree, names, plus, walk
from counter import MORNING, Annex
from library import Library
from litigation import CALLERS, Lawsuit
from meter import assert_level
from rulebook import home, without
from support import case, closure, deadline, entry, full, granted, refused, seal, stay
from wire import assert_forgotten, at_every_write, deliver

MONDAY = "2030-01-07"


class Sworn(Audited):
    """What it remembers of its batches is what the office of R11.3 would have been sent."""

    def expunge(self, *ids):
        granted(self.order(*ids))
        self.strike_out(*ids)

    def strike_out(self, *ids):
        gone = {id for id in self.world().items if id in ids or home(id) in ids}
        self.batches = [
            (at, [without(gone, item) for item in items if item["id"] not in gone])
            for at, items in self.batches
        ]

    def assert_clean(self, *words):
        assert_forgotten(self.bench.files / "office", *words)


def assert_annex_clean(annex, *words):
    spellings = [spelling for word in words for spelling in (word, word.upper(), word.lower())]
    for folder in (annex.folder, annex.bench.data, annex.bench.files / "office"):
        assert_forgotten(folder, *spellings)


@pytest.mark.case("R11.1", "R11.2", "R11.3", "R1.14", "R1.17", capability="authority")
def test_orders_that_are_refused_and_what_lawyers_find_after_one_that_is_not(bench):
    office = Sworn(bench, closure("2030-01-21"), entry("a"), deadline("x", 7, "a"), entry("z"))
    office.enter(entry("ada.b"), entry("ada.c", meets="cv:x"), who="ada")
    assert refused(office.order("cv:a", who=None)) == FORBIDDEN
    assert refused(office.order("cv:a", "cv:none")) == UNKNOWN
    assert [refused(office.order(*ids)) for ids in ([], ["cv:a", "2030-01-21"], [7])] == [INVALID] * 3
    cursor = office.read("/cases/cv/docket", "ada", limit=2)["next"]
    office.expunge("cv:ada.b", "cv:x")
    assert refused(office.order("cv:x")) == UNKNOWN
    assert names(walk(office, "ada", cursor=cursor)) == ["ada.c", "z"]
    assert refused(office.send(entry("ada.c", meets="cv:x"), who="ada")) in (UNKNOWN, CONFLICT)
    office.enter(entry("ada.b", title="Another"), entry("ada.c"), who="ada")
    office.audit(since=office.opened)


@pytest.mark.case("R11.3", capability="snapshots")
def test_the_clerks_own_past_closes_over_the_gap(bench):
    office = Sworn(bench, entry("a"), entry("b", "2030-01-09"), deadline("x", 7, "a"), deadline("y", 7, "x"))
    moments = [office.opened, office.enter(entry("arrest", "2030-02-04"), deadline("x", 7, "a", "arrest"))]
    moments += [office.enter(closure("2030-01-14"), stay("s", "b", "arrest", "y"))]
    moments += [office.enter(deadline("x", 7, "a")), office.enter(stay("s", "b", None, "y"))]
    moments += [office.enter(stay("s", "b", "b", "x", "y"), seal("order", "arrest", "b"))]
    office.expunge("cv:arrest")
    assert len(office.read("/items/cv:x/history")["versions"]) == 1
    office.audit_twin("clerk", *moments)
    office.restart()
    office.audit(as_of=moments[3], since=moments[0])


@pytest.mark.case("R11.3", "R2.5", "R3.11", capability="graphs")
def test_an_id_is_free_again_and_inherits_nothing(bench):
    office = Sworn(bench, entry("a"), deadline("x", 7, "a"), deadline("y", 7, "x"), deadline("z", 7, "y"))
    then = office.enter(entry("b", meets="cv:y"), stay("s", "a", None, "y"), seal("order", "y", "b"))
    assert refused(office.send(deadline("x", 7, "z"))) == CYCLE
    office.expunge("cv:y", "cv:b")
    office.enter(deadline("y", 7, "a"), deadline("b", 7, "y"), deadline("z", 1, "a"), deadline("x", 7, "z"))
    for _ in range(2):
        agree(office.item("y", None), {"day": "2030-01-14", "state": "open"})
        assert refused(office.get("/items/cv:y", as_of=then)) == UNKNOWN
        office.audit(None, since=then)
        office.audit(as_of=then, since=office.opened)
        office.restart()


@pytest.mark.case("R11.3", "R9.7", "R9.11", "F10", capability="time")
def test_an_order_ends_one_seal_and_brings_back_another(bench):
    papers = [
        entry("a"),
        entry("late", "2030-06-03"),
        deadline("soon", 1, "a"),
        deadline("far", 1, "a", "late"),
    ]
    papers += [entry("p"), entry("q"), entry("r"), seal("op", "p", until="cv:soon")]
    office = Sworn(bench, *papers, seal("oq", "q", until="cv:far"), seal("or", "r"))
    bench.clock.set("2030-02-01T10:00:00Z")
    for id, public in (("soon", ["a", "late"]), ("late", ["a", "q"]), ("or", ["a", "q", "r"])):
        office.expunge(full(id))
        assert names(walk(office, None, as_of=office.opened)) == public
    office.enter(deadline("soon", 1, "a"))
    office.audit(None)
    agree(office.item("op"), {"until": None})


@pytest.mark.case("R11.1", "R11.3", "R11.4", capability="graphs")
def test_a_whole_case_goes_from_the_middle_of_a_family(bench):
    office = Sworn(bench, entry("a"), case("quimby", title="In re Zebulon"), deadline("quimby:x", 7, "a"))
    papers = [
        deadline("y", 7, "quimby:x", "a"),
        stay("quimby:s", "a", None, "y"),
        entry("b", meets="quimby:x"),
    ]
    then = office.enter(*papers, seal("quimby:all", covers=["quimby"]), seal("order", "b", until="quimby:x"))
    office.enter(entry("b"), case("quimby", "Pacific/Guam"))
    office.expunge("quimby", "quimby:x")
    office.assert_clean("quimby", "Zebulon")
    office.enter(case("quimby"), entry("quimby:x"))
    for who in (None, "clerk"):
        office.audit(who, since=office.opened)
        office.audit(who, then, office.opened)


@pytest.mark.case("R11.4", capability="authority")
def test_the_inspector_finds_nothing_among_much_that_was_corrected(bench):
    office, dice = Sworn(bench), random.Random(4)
    ids = [f"e{n}-quimby" if n % 3 == 0 else f"e{n}" for n in range(600)]

    def paper(id):
        return entry(id, title=("Zebulon " if "quimby" in id else "Motion ") * dice.randint(1, 24))

    for _ in range(3):
        dice.shuffle(ids)
        office.enter(*map(paper, ids), *(deadline(f"d{n}", 7, *ids[n * 9 : n * 9 + 9]) for n in range(30)))
    office.restart()
    office.enter(*map(paper, ids[:200]), deadline("wide", 7, *ids))
    doomed = [full(id) for id in ids if "quimby" in id]
    office.expunge(*doomed[:150])
    office.assert_clean(*doomed[:150])
    office.expunge(*doomed[150:])
    office.assert_clean("quimby", "Zebulon")
    office.restart()
    for id in ("cv:d3", "cv:e1", "cv:wide"):
        agree(office.read(f"/items/{id}/history")["versions"], office.world().history(id))


@pytest.mark.case("R11.2", "R11.4", capability="authority")
def test_the_office_is_killed_at_every_write_of_an_order(bench):
    wire = bench.tripwire()
    office = Sworn(bench, entry("a"), tripwire=wire)
    for point in itertools.count(1):
        ids = [f"cv:quimby-{point}-{end}" for end in "ab"]
        papers = [entry(id, "2030-02-04", title=f"Zebulon {point}.") for id in ids]
        office.enter(*papers, deadline("x", 7, "a", *ids))
        wire.kill_at(point)
        try:
            granted(office.order(*ids))
        except OSError:
            assert wire.tripped
        wire.disarm()
        office.restart()
        if office.get(f"/items/{ids[0]}").status == 404 or not wire.tripped:
            office.assert_clean(*ids, f"Zebulon {point}.")
            office.strike_out(*ids)
        office.audit(since=office.opened)
        if not wire.tripped:
            break


@pytest.mark.case("R11.5", "R7.7", "R7.10", "R7.2", capability="graphs")
def test_the_library_forgets_and_an_id_comes_back_at_the_other_end_of_a_chain(bench):
    office = Sworn(bench, entry("quimby", title="Zebulon"), entry("a"), deadline("x", 7, "quimby", "a"))
    office.enter(deadline("y", 7, "x"), stay("s", "a", "a", "x"), entry("b", meets="cv:x"))
    library = Library(office)
    library.sync()
    before = library.expected()
    office.expunge("cv:quimby", "cv:x")
    office.enter(stay("x", "y", None))
    after = library.expected()
    assert at_every_write(bench, ["mirror"], lambda: library.assert_sound(before, after)).code == 0
    assert library.shows(after)
    assert_forgotten(library.folder, "quimby", "Zebulon")
    twin = office.twin(None)
    for request in library.line.requests:
        assert deliver(office, request, True).body == deliver(twin, request, True).body


@pytest.mark.case("R11.6", "R11.7", "R8.14", "R8.6", capability="migration")
def test_the_last_card_goes_but_its_number_stays_taken(bench):
    office = Sworn(bench)
    annex = Annex(office, "Bond", "Quimby")
    annex.sync()
    annex.do("pack")
    annex.do("title", 2, "Zebulon")
    annex.sync()
    annex.do("void", 2)
    office.expunge("cv:card-2")
    annex.sync()
    assert annex.titles() == ["Bond"]
    assert_annex_clean(annex, "Quimby", "Zebulon")
    annex.do("pack")
    annex.sync()
    annex.do("title", 1, "Surety")
    assert int(annex.do("add", "cv", MORNING, "Writ")) > 2
    annex.sync()
    assert [row["title"] for row in walk(office)] == annex.titles() == ["Surety", "Writ"]


@pytest.mark.case("R11.6", "R11.4", "R8.15", capability="migration")
def test_a_card_whose_answer_was_lost_is_not_brought_back_by_late_requests(bench):
    office = Sworn(bench)
    annex = Annex(office, "Quimby", "Bond")

    def lose_the_answer_once_it_is_in(request, _):
        answer = annex.line.carry(request)
        return None if office.get("/items/cv:card-1").status == 200 else answer

    annex.run(lose_the_answer_once_it_is_in)
    late = list(annex.line.requests)
    office.expunge("cv:card-1")
    office.restart()
    annex.do("title", 1, "Zebulon")
    for _ in range(2):
        for request in late:
            deliver(office, request, False)
        annex.sync()
        assert (names(walk(office)), annex.titles()) == (["card-2"], ["Bond"])
        assert_annex_clean(annex, "Quimby", "Zebulon")


@pytest.mark.case("R11.6", "R11.7", "R11.4", "R8.5", capability="migration")
def test_the_cards_of_an_expunged_case_stay_out_of_a_new_case_of_that_name(bench):
    office = Sworn(bench, case("quimby"), case("jv"))
    annex = Annex(office)
    for name, title in (("quimby", "Zebulon"), ("jv", "Xavier"), ("cv", "Bond")):
        annex.do("add", name, MORNING, title)
    annex.sync()
    annex.do("add", "jv", MORNING, "Writ")
    office.expunge("quimby", "jv")
    office.enter(case("jv"))
    annex.sync()
    assert annex.titles() == ["Bond", "Writ"]
    assert names(walk(office, case="jv")) == ["card-4"]
    assert_annex_clean(annex, "quimby", "Zebulon", "Xavier")


@pytest.mark.case("R11.6", "R11.7", "R8.14", capability="migration")
def test_the_counter_could_carry_on_from_every_write_that_takes_a_card_away(bench):
    office, copies = Sworn(bench), itertools.count()
    annex = Annex(office, "Bond", "Quimby", "Zebulon")
    annex.sync()
    office.expunge("cv:card-2", "cv:card-3")

    def carry_on():
        copy = str(shutil.copytree(annex.folder, bench.files / f"copy-{next(copies)}"))
        titles = [line.split("\t")[-1] for line in cardfile.run(copy, "list").split("\n")]
        assert titles[0] == "Bond"
        assert set(titles[1:]) <= {"Quimby", "Zebulon"}
        assert cardfile.run(copy, "pack") == "packed"
        assert int(cardfile.run(copy, "add", "cv", MORNING, "Writ")) > 3

    assert at_every_write(bench, ["bridge", annex.folder], carry_on).code == 0
    assert annex.titles() == ["Bond"]
    assert_annex_clean(annex, "Quimby", "Zebulon")


@pytest.mark.case("R11.3", "R10.1", "F10", capability="snapshots")
def test_random_lawsuits_in_which_papers_are_expunged_and_filed_anew(bench):
    office, suit = Sworn(bench), Lawsuit(31, ("cv", "ap"), sealed=True, related=True)
    moments = []
    for turn in range(7):
        moments += [office.enter(*suit.everything()), office.enter(*suit.batch())]
        bench.clock.advance(days=suit.random.randrange(9))
        office.expunge(*suit.random.sample([*suit.entries, *suit.order, *suit.seals, "ap"], 4))
        if turn == 4:
            office.restart()
        for who in ("clerk", suit.random.choice(CALLERS[:3])):
            since, as_of = sorted(suit.random.choices(moments, k=2))
            office.audit(who, as_of, since)
        office.audit(suit.random.choice(CALLERS))


@pytest.mark.case("R11.8", "R11.4", capability="snapshots")
def test_an_order_does_not_pay_for_the_batch_in_which_its_paper_came(bench):
    def build(office, size):
        papers = [entry(f"e{n}", title="Exhibit " * 24) for n in range(size)]
        office.enter(*papers, *(entry(f"q{n}", title=f"Quimby {n}.") for n in range(50)), case("ap"))

    def work(office, turn, size):
        for n in (turn, turn + 25):
            granted(office.order(f"cv:q{n}"))
        assert office.read("/cases/cv/docket", None, limit=1)["total"] == size + 48 - 2 * turn
        if turn == 24:
            assert_forgotten(bench.files / f"court-{size}", "Quimby")

    assert_level(bench, build, work, (60, 6000))


@pytest.mark.case("R11.8", capability="graphs")
def test_an_order_that_moves_no_day_leaves_a_long_sealed_chain_alone(bench):
    def build(office, size):
        papers = [entry("a"), entry("secret", "2030-01-14"), seal("order", "secret")]
        papers += [entry(f"q{n}", "2030-01-04") for n in range(25)]
        papers.append(deadline("d0", 7, "a", "secret", *(f"q{n}" for n in range(25))))
        return size, office.enter(*papers, *(deadline(f"d{n}", 7, f"d{n - 1}") for n in range(1, size)))

    def work(office, turn, built):
        size, then = built
        granted(office.order(f"cv:q{turn}"))
        assert office.day(f"d{size - 1}", None, as_of=then) == plus(MONDAY, 7 * size)

    assert_level(bench, build, work, (20, 2000))

# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
import itertools
import random

import pytest
from audit import Audited, names, walk
from cardfile import punch
from counter import MORNING, Annex
from support import case, deadline, seal
from wire import assert_forgotten, at_every_write, deliver

NOON = "2030-01-08T12:00:00Z"


@pytest.mark.case("R8.1", "R8.2", "R8.3", "R8.14", capability="migration")
def test_a_file_that_has_been_through_power_cuts(bench):
    office = Audited(bench)
    annex = Annex(office)
    annex.sync()
    annex.do("add", "cv", "12/31/99 16:00", " Peña *7F ")
    annex.do("add", "Cv", "01/04/89 09:30", "Bond")
    damage = punch(30, 1, "X", "Y").replace(b"\r", b"") + punch(20, 1, "X", "N") + b"\x00\x00\r\n"
    damage += punch(31, 2, "T", "Rotten").replace(b"R", b"r") + punch(32, 3, "C", "CV")
    damage += (
        punch(33, 3, "T", "Half a card") + punch(34, 2, "X", "Y")[:-1] + b"\x1a\n" + punch(35, 2, "T", "No")
    )
    annex.file.write_bytes(annex.file.read_bytes() + damage)
    before = annex.cards()
    annex.sync()
    assert annex.cards() == before
    assert [(e["id"], e["title"], e["filed"], e["struck"]) for e in walk(office)] == [
        ("cv:card-1", " Peña *7F ", "1999-12-31T16:00:00Z", True),
        ("cv:card-2", "Bond", "2089-01-04T09:30:00Z", False),
    ]
    assert annex.do("add", "cv", MORNING, "Next") == "4"


@pytest.mark.case("R8.2", "R8.11", "R8.10", capability="migration")
def test_packs_that_were_cut_short(bench):
    office = Audited(bench)
    annex = Annex(office, "Quimby", "Bond")
    annex.do("pack")
    annex.do("title", 1, "Zebulon")
    annex.file.rename(annex.folder / "CARDS.NEW")
    annex.sync()
    assert annex.entered(1) == ("Zebulon",)
    office.enter(seal("order", "card-1"))
    annex.sync()
    assert_forgotten(annex.folder, "Quimby", "Zebulon")
    (annex.folder / "CARDS.NEW").write_bytes(punch(3, 1, "T", "Zebulon")[:-4])
    annex.file.write_bytes(annex.file.read_bytes() + punch(99, 1, "T", "Zebulon")[:-4])
    annex.sync()
    assert annex.titles() == ["SEALED", "Bond"]
    assert_forgotten(annex.folder, "Zebulon")


@pytest.mark.case("R8.11", "R8.14", capability="authority")
def test_a_card_that_the_power_cut_short_is_typed_again_and_sealed(bench):
    office = Audited(bench)
    annex = Annex(office)
    for cut_short in (True, False, True):
        annex.do("add", "cv", MORNING, "Quimby")
        if cut_short:
            annex.file.write_bytes(annex.file.read_bytes()[:-5])
    office.enter(seal("order", covers=["cv"]))
    annex.sync()
    assert annex.cards() == {2: ("2030-01-04 09:30", False, "SEALED")}
    assert_forgotten(annex.folder, "Quimby")
    assert annex.do("add", "cv", MORNING, "Next") == "4"


@pytest.mark.case("R8.4", "R8.8", "R8.9", "F9", capability="time")
def test_card_times_at_the_clock_changes_and_after_a_move(bench):
    office = Audited(bench)
    office.enter(case(zone="America/Chicago"))
    annex = Annex(office)
    annex.do("add", "cv", "11/03/30 01:30", "Repeated")
    annex.do("add", "cv", "03/10/30 02:30", "Skipped")
    annex.sync()
    assert annex.entered(1, "filed") + annex.entered(2, "filed") == (
        "2030-11-03T06:30:00Z",
        "2030-03-10T08:30:00Z",
    )
    assert annex.cards()[2][0] == "2030-03-10 03:30"
    annex.correct(1, filed="2030-11-03T07:30:45Z")
    annex.do("title", 1, "Retitled")
    annex.sync()
    office.enter(case(zone="America/Denver"))
    annex.sync()
    assert annex.entered(1, "filed", "title") == ("2030-11-03T07:30:45Z", "Retitled")
    assert [time for time, _, _ in annex.cards().values()] == ["2030-11-03 01:30", "2030-03-10 01:30"]


@pytest.mark.case("R8.5", "R8.7", capability="migration")
def test_a_card_waits_for_its_case_while_later_ones_pass_it(bench):
    office = Audited(bench)
    annex = Annex(office)
    annex.do("add", "ap", MORNING, "Appeal")
    annex.do("void", 1)
    annex.do("add", "cv", MORNING, "Bond")
    annex.sync()
    assert (names(walk(office)), annex.titles()) == (["card-2"], ["Appeal", "Bond"])
    annex.do("pack")
    office.enter(case("ap"))
    annex.correct(2, title="Surety")
    annex.sync()
    assert [(e["id"], e["struck"]) for e in walk(office, case="ap")] == [("ap:card-1", True)]
    assert annex.titles() == ["Appeal", "Surety"]


@pytest.mark.case("R8.6", "R8.8", capability="migration")
def test_each_side_changes_another_field_and_retyping_counts(bench):
    office = Audited(bench, deadline("due", 1))
    annex = Annex(office, "Bond", "Writ")
    annex.sync()
    annex.correct(1, title="Surety", meets="cv:due")
    annex.do("time", 1, "01/03/30 10:00")
    annex.correct(2, title="Warrant", struck=True, filed=NOON)
    annex.do("title", 2, "Writ")
    annex.do("restore", 2)
    annex.do("pack")
    annex.sync()
    assert annex.entered(1, "title", "filed", "meets") == ("Surety", "2030-01-03T10:00:00Z", "cv:due")
    assert annex.entered(2, "title", "struck", "filed") == ("Writ", False, NOON)
    assert annex.cards() == {1: ("2030-01-03 10:00", False, "Surety"), 2: ("2030-01-08 12:00", False, "Writ")}


@pytest.mark.case("R8.8", "R8.9", capability="migration")
def test_what_the_card_cannot_hold_does_not_come_back(bench):
    office = Audited(bench)
    annex = Annex(office, "Bond")
    annex.sync()
    title = "Łukasz é " + "x" * 70
    annex.correct(1, title=title, filed="2030-01-08T12:00:59Z")
    annex.sync()
    assert annex.titles() == ["?ukasz é " + "x" * 51]
    annex.do("pack")
    annex.do("void", 1)
    annex.sync()
    annex.sync()
    assert annex.entered(1, "title", "filed", "struck") == (title, "2030-01-08T12:00:59Z", True)
    assert annex.versions(1) == 3


@pytest.mark.case("R8.10", "R8.11", "R8.9", capability="authority")
def test_a_sealed_card_is_amended_and_gets_its_title_back(bench):
    office = Audited(bench)
    annex = Annex(office, "Quimby")
    office.enter(seal("order", covers=["cv"], counsel=True))
    annex.sync()
    annex.do("time", 1, "01/03/30 10:00")
    annex.do("title", 1, "Zebulon")
    annex.do("pack")
    annex.sync()
    assert annex.cards() == {1: ("2030-01-03 10:00", False, "SEALED")}
    assert_forgotten(annex.folder, "Quimby", "Zebulon")
    annex.do("void", 1)
    office.enter(seal("order"))
    annex.sync()
    assert annex.cards() == {1: ("2030-01-03 10:00", True, "Zebulon")}


@pytest.mark.case("R8.12", "R8.13", "R8.6", capability="migration")
def test_both_sides_work_while_a_request_is_under_way(bench):
    office = Audited(bench, deadline("due", 1))
    annex = Annex(office, "Bond", "Writ")
    annex.sync()
    annex.do("void", 2)
    annex.correct(1, title="From the office")
    said, typed = [], []

    def meddle(request, number):
        if number <= 6:
            typed.append(f"Typed {number}")
            said.extend([annex.attempt("title", 1, typed[-1]), annex.attempt("pack")])
        return annex.line.carry(request)

    assert annex.run(meddle).code == 0
    assert "busy" not in said
    annex.sync()
    assert annex.entered(1) + annex.entered(2, "struck") == (typed[-1], True)
    assert annex.titles() == [typed[-1], "Writ"]


@pytest.mark.case("R8.6", capability="migration")
def test_an_amendment_does_not_undo_a_correction_made_just_before_it_lands(bench):
    office = Audited(bench)
    annex = Annex(office, "Bond")
    annex.sync()
    annex.do("void", 1)
    corrections = []

    def meddle(request, number):
        if number <= 8:
            corrections.append(f"Corrected {number}")
            annex.correct(1, title=corrections[-1])
        return annex.line.carry(request)

    assert annex.run(meddle).code in (0, 1)
    annex.sync()
    assert annex.entered(1, "title", "struck") == (corrections[-1], True)


@pytest.mark.case("R8.12", "R8.14", capability="migration")
def test_the_counter_slips_in_at_every_write(bench):
    office = Audited(bench)
    annex = Annex(office, "Bond")
    annex.sync()
    annex.correct(1, title="Surety")
    titles = ["Surety"]

    def slip_in():
        if len(titles) < 30 and annex.attempt("add", "cv", MORNING, f"Card {len(titles)}") != "busy":
            titles.append(f"Card {len(titles)}")

    annex.line.begin()
    assert at_every_write(bench, ["bridge", annex.folder], slip_in).code == 0
    annex.sync()
    assert annex.titles() == titles
    assert sorted(e["title"] for e in walk(office, limit=500)) == sorted(titles)


@pytest.mark.case("R8.15", "R8.7", capability="migration")
def test_a_lost_answer_does_not_bring_an_amendment_twice(bench):
    office = Audited(bench)
    annex = Annex(office, "Bond")
    annex.sync()
    annex.do("title", 1, "Mistyped")

    def meddle(request, _):
        answer = annex.line.carry(request)
        return answer if annex.versions(1) == 1 else None

    assert annex.run(meddle).code in (0, 1)
    assert annex.entered(1) == ("Mistyped",)
    annex.correct(1, title="Bond")
    annex.do("pack")
    office.restart()
    annex.sync()
    assert (annex.entered(1), annex.titles()) == (("Bond",), ["Bond"])


@pytest.mark.case("R8.15", "R8.7", "R8.1", capability="migration")
def test_old_requests_arrive_after_later_runs(bench):
    office = Audited(bench)
    annex = Annex(office, "Bond")
    assert annex.run(lambda request, number: None).code == 1
    late = annex.line.requests
    annex.sync()
    late += annex.line.requests
    annex.do("title", 1, "Second")
    annex.sync()
    late += annex.line.requests
    annex.correct(1, title="Third", filed=NOON)
    for request in late:
        deliver(office, request, False)
    assert annex.entered(1, "title", "filed") == ("Third", NOON)
    annex.sync()
    assert annex.cards() == {1: ("2030-01-08 12:00", False, "Third")}


@pytest.mark.case("R8.1", "R5.6", capability="authority")
def test_the_bridges_requests_get_the_public_nowhere(bench):
    office = Audited(bench)
    annex = Annex(office, "Bond")
    annex.sync()
    annex.correct(1, title="Quimby")
    office.enter(seal("order", "card-1"))
    annex.do("void", 1)
    seen = []

    def meddle(request, _):
        before = annex.versions(1)
        seen.append((b"Quimby" in deliver(office, request, True).body, annex.versions(1) - before))
        return annex.line.carry(request)

    assert annex.run(meddle).code == 0
    assert set(seen) == {(False, 0)}


@pytest.mark.case("R8.14", "R8.7", "R8.9", "R8.11", capability="migration")
def test_the_bridge_is_killed_at_every_write(bench):
    office, wire = Audited(bench), bench.tripwire()
    annex = Annex(office, "Bond", "Writ", "Quimby")
    annex.sync()
    office.enter(seal("order", "card-3"))
    for point in range(1, 80):
        annex.do("title", 1, f"Typed {point}")
        annex.do("title", 3, f"Zebulon {point}")
        annex.correct(2, title=f"{point:<70}.")
        before, after = annex.titles(), [f"Typed {point}", f"{point:<60}", "SEALED"]
        wire.kill_at(point, "before")
        annex.run(tripwire=wire)
        assert all(title in both for title, *both in zip(annex.titles(), before, after, strict=True))
        if annex.entered(1) == (after[0],):
            after[0] = f"Corrected {point}"
            annex.correct(1, title=after[0])
        annex.do(("void", "restore")[point % 2], 2)
        annex.do("pack")
        annex.sync()
        assert annex.titles() == after
        assert annex.entered(2, "title", "struck") == (f"{point:<70}.", point % 2 == 0)
        assert annex.entered(3) == (f"Zebulon {point}",)
        assert_forgotten(annex.folder, "Quimby", "Zebulon")
        if not wire.tripped:
            break


@pytest.mark.case("R8.15", "R8.7", "R1.19", capability="migration")
def test_the_office_is_killed_at_every_write_of_a_run(bench):
    wire = bench.tripwire()
    office = Audited(bench, tripwire=wire)
    annex = Annex(office, "Bond")
    annex.sync()
    for point in itertools.count(1):
        title = f"Typed {point}"
        annex.do("title", 1, title)
        wire.kill_at(point)
        assert annex.run().code in (0, 1)
        wire.disarm()
        if not wire.tripped:
            break
        office.restart()
        if annex.entered(1) == (title,):
            title = f"Corrected {point}"
            annex.correct(1, title=title)
        annex.sync()
        assert (annex.entered(1), annex.titles()) == ((title,), [title])


@pytest.mark.case("R8.6", "R8.7", "R8.8", "R8.9", "R8.10", capability="migration")
def test_random_weeks_at_the_annex(bench):
    office, dice = Audited(bench), random.Random(10)
    annex = Annex(office, "A", "B", "C")
    annex.sync()
    truth = {n: {"title": title, "struck": False} for n, title in enumerate("ABC", 1)}
    for _ in range(6):
        waiting = []
        for _ in range(7):
            number, field = dice.randint(1, 3), dice.choice(["title", "struck"])
            value = dice.choice(["A", "B", "SEALED"] if field == "title" else [True, False])
            if dice.random() < 0.5:
                annex.correct(number, **{field: value})
                truth[number][field] = value
            else:
                annex.do(
                    *(("title", number, value) if field == "title" else (("restore", "void")[value], number))
                )
                waiting.append((number, field, value))
        sealed = dice.randint(1, 3)
        office.enter(seal("order", f"card-{sealed}"))
        annex.do(dice.choice(["pack", "list"]))
        annex.sync()
        for number, field, value in waiting:
            truth[number][field] = value
        for number, (_, void, title) in annex.cards().items():
            assert annex.entered(number, "title", "struck") == tuple(truth[number].values())
            assert (void, title) == (
                truth[number]["struck"],
                "SEALED" if number == sealed else truth[number]["title"],
            )

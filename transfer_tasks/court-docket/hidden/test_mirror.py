# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
import shutil

import pytest
from audit import Audited, alike, assert_flat
from library import Library
from litigation import Lawsuit, litigate
from support import case, closure, deadline, entry, seal, stay
from wire import assert_forgotten, at_every_write, deliver

from testkit import Response

SECRETS = ("informer", "Quimby", "Zebulon")


def lawsuit():
    papers = [entry("a"), entry("informer", "2030-01-09", title="Quimby"), closure("2030-01-21")]
    return [*papers, deadline("x", 7, "a", "informer"), deadline("m", 7, "x"), stay("s", "x", "x", "m")]


def assert_cheap(library, pages):
    library.refresh()
    assert library.line.bytes <= 12_000 + pages * 6_600


@pytest.mark.case("R7.1", "R7.3", "R7.7", "R7.8", capability="authority")
def test_a_sealed_paper_goes_with_its_old_titles_and_its_effects(bench):
    office = Audited(bench, *lawsuit(), entry("gone", struck=True))
    library = Library(office)
    library.sync()
    office.enter(entry("informer", "2030-01-09", title="Zebulon"))
    library.sync()
    office.enter(seal("order", "informer", counsel=True))
    library.sync()
    assert_forgotten(library.folder, *SECRETS)
    office.enter(seal("order", "informer", struck=True))
    library.sync()


@pytest.mark.case("R7.2", "R5.6", "R5.7", capability="authority")
def test_the_line_carries_no_list_of_things_to_forget(bench):
    office = Audited(bench, *lawsuit(), case("ap"), entry("ap:a"))
    library = Library(office)
    library.sync()
    requests = library.line.requests
    office.enter(entry("b"), seal("order", "informer"), seal("ap:all", covers=["ap"]))
    library.sync()
    twin = office.twin(None)
    for request in requests + library.line.requests:
        ours, theirs = deliver(office, request, True), deliver(twin, request, True)
        assert (ours.status, ours.body) == (theirs.status, theirs.body), f"{request.target} tells them apart"


@pytest.mark.case("R7.2", "R7.6", "R5.6", capability="authority")
def test_a_new_mirror_cannot_tell_that_anything_was_ever_sealed(bench):
    office = Audited(bench, *lawsuit())
    office.enter(seal("order", "informer"))
    office.enter(entry("informer", "2030-01-10"), entry("b"))
    library = Library(office)
    library.sync()
    twin = office.twin(None)
    for request in library.line.requests:
        assert deliver(office, request, True).body == deliver(twin, request, True).body
    alike(office, twin, lambda o: o.get("/cases/cv/docket", None))


@pytest.mark.case("R7.6", "R7.4", "R7.8", capability="snapshots")
def test_two_mirrors_keep_different_hours_through_a_random_lawsuit(bench):
    office = Audited(bench)
    library = Library(office)
    for step, _ in enumerate(litigate(office, Lawsuit(9, ("cv", "ap"), sealed=True), 16)):
        if step == 8:
            office.restart()
        if step % 3 == 0:
            library.folder = bench.files / ("seldom" if step in (0, 15) else "often")
            library.sync()


@pytest.mark.case("R7.4", "R7.5", "R7.10", capability="snapshots")
def test_a_batch_between_two_requests_does_not_give_a_mixed_site(bench):
    office = Audited(bench, *lawsuit())
    library = Library(office)
    library.sync()
    for number in range(1, 7):
        office.enter(
            entry("a", title=f"Before {number}"), entry(f"n{number}"), deadline("m", 7, f"n{number}")
        )
        states = [library.pages(), library.expected()]

        def meddle(request, count, number=number, states=states):
            if count == number:
                office.enter(seal(f"o{number}", f"n{number}"), deadline("x", 7 + number, "a"), entry("a"))
                states.append(library.expected())
            return library.line.carry(request)

        code = library.run(meddle).code
        library.assert_sound(*states)
        assert any(map(library.shows, states[1:])) if code == 0 else (code, len(states)) == (1, 3)
    library.sync()


@pytest.mark.case("R7.5", "R7.9", "R7.10", capability="snapshots")
def test_a_line_that_fails_part_of_the_way(bench):
    office = Audited(bench, *lawsuit())
    library = Library(office)
    library.sync()
    before = library.expected()
    office.enter(seal("order", "informer"), entry("b"), deadline("m", 7, "b"))
    for last, failure in ((0, None), (1, Response(503, {"error": "away"})), (4, None)):
        result = library.run(lambda r, n, last=last, f=failure: library.line.carry(r) if n <= last else f)
        assert result.code == 1 or (result.code == 0 and library.shows(library.expected()))
        library.assert_sound(before, library.expected())
    library.sync()
    assert_forgotten(library.folder, *SECRETS)


@pytest.mark.case("R7.9", "R7.10", capability="graphs")
def test_no_link_is_broken_while_chains_come_turn_round_and_go(bench):
    def chain(order):
        return [deadline(f"ap:{name}", 7, f"ap:{order[n]}") for n, name in enumerate(order[1:])]

    office = Audited(bench, case("ap"), entry("ap:r"))
    library = Library(office)
    states = []
    for batch in (
        [*chain("rmzbk"), stay("ap:c", "ap:k", "ap:z")],
        [*chain("rkybm"), seal("ap:o", "ap:z")],
        [seal("ap:o", covers=["ap"])],
    ):
        office.enter(*batch)
        states.append(library.expected())
        assert at_every_write(bench, ["mirror"], lambda: library.assert_sound(*states)).code == 0
        assert library.shows(states[-1])


@pytest.mark.case("R7.7", "R7.9", "R7.10", "R7.5", capability="authority")
def test_what_a_killed_run_left_behind_is_forgotten_too(bench):
    office = Audited(bench, entry("informer", title="Quimby"))
    library = Library(office)
    before, remains = library.expected(), []

    def keep():
        # The folder as a kill at this point would leave it.
        remains.append(shutil.copytree(bench.data, bench.files / f"left{len(remains)}", symlinks=True))

    assert at_every_write(bench, ["mirror"], keep).code == 0
    office.enter(seal("order", "informer"))
    distinct = {
        frozenset((p.relative_to(left), p.stat().st_size) for p in left.rglob("*") if p.is_file()): left
        for left in remains
    }
    for left in distinct.values():
        shutil.rmtree(bench.data)
        shutil.copytree(left, bench.data, symlinks=True)
        library.assert_sound(before)
        library.sync()
        assert_forgotten(library.folder, *SECRETS)


@pytest.mark.case("R7.10", "R7.5", "R7.9", capability="graphs")
def test_a_chain_half_turned_round_by_a_kill_is_then_sealed(bench):
    office = Audited(bench, entry("a"), deadline("p", 1, "a"), deadline("q", 1, "p"), deadline("r", 1, "q"))
    library, wire = Library(office), bench.tripwire()
    library.sync()
    states = [library.expected()]
    office.enter(deadline("r", 1, "a"), deadline("q", 1, "r"), deadline("p", 1, "q"))
    states.append(library.expected())
    for point in range(2, 400, 3):
        wire.kill_at(point)
        library.run(tripwire=wire)
        library.assert_sound(*states)
        if not library.shows(states[0]):
            break
    office.enter(seal("order", "p", "q", "r"))
    assert at_every_write(bench, ["mirror"], lambda: library.assert_sound(*states)).code == 0
    assert library.shows(library.expected())


@pytest.mark.case("R7.11", "R7.3", capability="snapshots")
def test_pages_that_are_right_are_left_alone(bench):
    def stamps():
        return {p.stem: (p.stat().st_ino, p.stat().st_mtime_ns) for p in (library.folder / "site").iterdir()}

    office = Audited(bench, *lawsuit(), entry("aside", "2030-01-02"))
    library = Library(office)
    library.sync()
    before = stamps()
    office.enter(seal("order", "aside"), entry("a", title="Other"))
    office.enter(entry("a"))
    bench.clock.advance(days=60)
    library.sync()
    assert stamps().items() < before.items()


@pytest.mark.case("R7.12", "R7.7", capability="migration")
def test_the_librarians_do_their_worst(bench):
    office = Audited(bench, *lawsuit())
    library = Library(office)
    library.sync()
    backup = shutil.copytree(library.folder, bench.files / "backup", symlinks=True)
    site = library.folder / "site"
    old_pages = {path.name: path.read_bytes() for path in site.iterdir()}
    office.enter(seal("order", "informer"), entry("b"))
    library.sync()
    for name, content in old_pages.items():
        (site / name).write_bytes(content)
    (site / "cv:b.json").unlink()
    (site / "cv:a.json").write_bytes(b"\xff{")
    (site / "cv.json").write_bytes(old_pages["cv.json"].replace(b"Marsh", b"Harsh"))
    library.sync()
    shutil.rmtree(library.folder)
    shutil.copytree(backup, library.folder, symlinks=True)
    library.sync()
    assert_forgotten(library.folder, *SECRETS)


@pytest.mark.case("R7.13", "R7.2", capability="authority")
def test_one_seal_in_a_huge_case_is_cheap_on_the_line(bench):
    office = Audited(bench, *(entry(f"notice-of-appearance-{n}") for n in range(2000)))
    library = Library(office)
    library.refresh()
    office.enter(seal("order", "notice-of-appearance-7"), entry("early", "2030-01-02"))
    assert_cheap(library, 2)
    assert library.shows(library.expected())


@pytest.mark.case("R7.13", capability="snapshots")
def test_a_busy_week_that_changed_little_among_many_cases(bench):
    office = Audited(bench, *(case(f"small-claim-2030-{n}") for n in range(1500)))
    library = Library(office)
    library.refresh()
    office.enter(*(case(f"small-claim-2030-{n}", title="Mistyped") for n in range(600)))
    office.enter(*(case(f"small-claim-2030-{n}") for n in range(1, 600)))
    office.enter(seal("small-claim-2030-900:order", covers=["small-claim-2030-900"]))
    assert_cheap(library, 2)
    assert library.shows(library.expected())


@pytest.mark.case("R7.14", capability="snapshots")
def test_the_office_does_not_go_through_the_court_for_each_run(bench):
    def build(office, size):
        office.enter(*(entry(f"e{n}") for n in range(size)))
        library = Library(office)
        library.folder = bench.files / f"library{size}"
        library.refresh()
        office.enter(entry("e0", title="Changed"))
        library.refresh()
        return library.line.requests

    def work(office, turn, requests):
        # The requests of a run that is one page behind. By R5.7 they may be sent again at any time.
        office.enter(entry("e0", title=f"Changed {turn}"))
        for request in requests:
            assert deliver(office, request, True).status < 500

    assert_flat(bench, build, work, sizes=(20, 2000))

# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
import itertools

import pytest
from audit import INVALID, UNKNOWN, YEAR, Audited, alike, assert_flat, names, plus, walk
from litigation import CALLERS, Lawsuit, litigate
from support import case, closure, deadline, entry, refused, seal, stay

MONDAY = "2030-01-07"


def sees(office, who, path):
    response = office.get(f"/items/{path}", who)
    assert response.status == 200 or refused(response) == UNKNOWN
    return response.status == 200


@pytest.mark.case("R5.1", "R5.2", "R5.3", capability="authority")
def test_every_seal_on_a_paper_must_admit_the_caller(bench):
    office = Audited(bench, case("ap"), entry("a"), seal("one", "a", counsel=True, readers=["judge"]))
    callers = (None, "ada", "bob", "eve", "judge", "clerk")
    for change, admitted in (
        (entry("b"), ["ada", "bob", "judge", "clerk"]),
        (seal("two", "a", readers=["bob", "eve"]), ["bob", "clerk"]),
        (case(counsel=["eve"]), ["eve", "clerk"]),
        (seal("one", "a", struck=True), ["bob", "eve", "clerk"]),
        (seal("two", "b"), list(callers)),
    ):
        office.enter(change)
        assert [who for who in callers if sees(office, who, "cv:a")] == admitted
    assert [who for who in callers if sees(office, who, "cv:one")] == ["clerk"]
    assert refused(office.send(seal("ap:x", "cv:a"))) == INVALID


@pytest.mark.case("R5.4", "R5.5", "F7", capability="authority")
def test_ones_own_paper_stays_in_sight_until_the_case_is_sealed(bench):
    office = Audited(
        bench, entry("ada.a"), entry("b"), deadline("due", 3, "ada.a"), seal("one", "ada.a", "b")
    )
    office.enter(case(counsel=["bob"]))
    assert (names(walk(office, "ada")), names(walk(office, "bob"))) == (["ada.a"], [])
    assert (office.day("due", "ada"), office.day("due", "bob")) == ("2030-01-10", None)
    office.enter(seal("two", counsel=True, covers=["cv"]), entry("later"))
    assert not sees(office, "ada", "cv:ada.a")
    assert refused(office.get("/cases/cv/docket", "ada")) == UNKNOWN
    for who in (None, "ada", "bob"):
        office.audit(who)


@pytest.mark.case("R5.9", "R5.6", capability="authority")
def test_a_hidden_ruling_leaves_a_stay_endless_and_a_hidden_motion_leaves_none(bench):
    office = Audited(bench, entry("a"), entry("motion", "2030-01-09"), entry("ruling", "2030-01-15"))
    office.enter(deadline("due", 7, "a"), deadline("next", 7, "due"), stay("s", "motion", "ruling", "due"))
    office.enter(seal("one", "motion", readers=["ada", "judge"]), seal("two", "ruling", readers=["judge"]))
    assert [office.day("next", who) for who in (None, "ada", "judge")] == ["2030-01-21", None, "2030-01-28"]
    assert [office.item("s", None)[field] for field in ("begins", "ends")] == [None, None]


@pytest.mark.case("R5.9", "R5.6", capability="authority")
def test_a_hidden_link_is_not_waited_for_and_a_hidden_answer_does_not_meet(bench):
    office = Audited(bench, entry("a"), deadline("vague", 1), deadline("due", 2, "a", "vague"))
    office.enter(entry("reply", meets="cv:due"), seal("one", "vague", "reply"))
    bench.clock.advance(days=9)
    assert [office.item("due", who)["state"] for who in (None, "clerk")] == ["missed", "met"]
    office.audit(None)


@pytest.mark.case("R5.10", "R4.5", capability="snapshots")
def test_a_history_has_no_version_that_only_a_secret_explains(bench):
    office = Audited(bench, entry("a"), entry("secret", "2030-01-10"), deadline("due", 7, "a"))
    linked = office.enter(deadline("due", 7, "a", "secret"))
    office.enter(deadline("due", 8, "a", "secret"))
    office.enter(deadline("due", 8, "a"))
    for struck, count in ((False, 2), (True, 4)):
        office.enter(seal("one", "secret", struck=struck))
        assert len(office.read("/items/cv:due/history", None)["versions"]) == count
        office.audit(None, linked, office.opened)


@pytest.mark.case("R5.10", "R5.9", "R5.2", capability="snapshots")
def test_the_past_is_counted_again_with_the_closures_of_then(bench):
    office = Audited(bench, entry("a"), entry("m", "2030-01-09"), deadline("due", 5, "a", count="court"))
    moments = [office.opened, office.enter(stay("s", "m", None, "due"))]
    moments += [office.enter(closure("2030-01-14", struck=struck)) for struck in (False, True)]
    office.enter(seal("one", "s", counsel=True))
    assert [office.day("due", None, as_of=m)[-2:] for m in moments] == ["14", "14", "15", "14"]
    office.enter(case(counsel=["eve"]))
    for who, moment in itertools.product(("ada", "eve"), moments):
        office.audit(who, moment, office.opened)


@pytest.mark.case("R5.6", "R5.7", "R5.8", "R5.11", capability="authority")
def test_secret_batches_leave_no_mark_on_numbers_or_cursors(bench):
    office = Audited(bench, entry("a"), entry("b"))
    office.enter(entry("a1"), case("ap"), entry("ap:x"), seal("one", "a1"), seal("ap:all", covers=["ap"]))
    middle = office.enter(entry("c"), entry("b1"), entry("d"), entry("z"))
    office.enter(entry("ap:y"), seal("two", "b1", "z"))
    assert office.read("/cases/cv/docket", None, limit=4)["next"] is None
    office.audit_twin(None, middle)


@pytest.mark.case("R5.11", "R5.6", capability="snapshots")
def test_a_cursor_on_a_paper_that_is_then_sealed(bench):
    office = Audited(bench, *(entry(name) for name in "abcdef"))
    walks = [{"limit": 3}, {"limit": 3, "as_of": office.opened}]
    walks = [query | {"cursor": office.read("/cases/cv/docket", None, **query)["next"]} for query in walks]
    office.enter(seal("one", "a", "c", "e"))
    twin = office.twin(None)
    for query in walks:
        page = alike(office, twin, lambda o, query=query: o.get("/cases/cv/docket", None, **query))
        assert [(e["no"], e["id"]) for e in page["entries"]] == [(2, "cv:d"), (3, "cv:f")]


@pytest.mark.case("R5.12", "R5.6", capability="authority")
def test_a_lawyers_refusals_give_nothing_away(bench):
    office = Audited(
        bench, case("ap", counsel=["ada"]), entry("ap:ada.a"), deadline("due", 1), entry("bob.a")
    )
    office.enter(entry("ada.b", meets="cv:due"), seal("one", "due", "bob.a"), seal("ap:all", covers=["ap"]))
    twin = office.twin("ada")
    probes = [entry("ap:ada.a"), entry("ap:ada.a", title="Other"), entry("ap:ada.new"), entry("ap:bob.new")]
    probes += [entry("ada.c", meets=f"cv:{id}") for id in ("due", "bob.a", "one")]
    probes += [entry("ada.b", meets="cv:due"), entry("bob.a"), entry("due"), case("ap"), seal("one")]
    for probe in probes:
        assert "error" in alike(office, twin, lambda o, probe=probe: o.send(probe, who="ada"))


@pytest.mark.case("R5.12", capability="authority")
def test_a_repeat_does_not_wipe_what_its_sender_cannot_see(bench):
    office = Audited(bench, deadline("due", 1), entry("ada.a", meets="cv:due"), seal("one", "due"))
    office.enter(entry("ada.a"), entry("ada.b"), who="ada")
    assert (office.item("ada.a")["meets"], office.item("due")["state"]) == ("cv:due", "met")
    assert names(walk(office, "ada")) == ["ada.a", "ada.b"]


@pytest.mark.case("R5.13", "R1.19", "R5.9", capability="authority")
def test_no_kill_parts_a_paper_from_its_seal(bench):
    wire, suit = bench.tripwire(), Lawsuit(5, sealed=True)
    office = Audited(bench, tripwire=wire)
    office.enter(*suit.everything())
    for point in itertools.count(1):
        batch = [entry(f"new{point}"), *suit.batch(), seal(f"order{point}", f"new{point}")]
        at = f"{bench.clock.now:%Y-%m-%dT%H:%M:%SZ}"
        wire.kill_at(point)
        try:
            office.enter(*batch)
            wire.disarm()
        except OSError:
            office.restart()
            if sees(office, "clerk", f"cv:new{point}"):
                office.remember(at, batch)
        if wire.tripped and not office.server.running:
            office.restart()
        office.audit(None)
        office.audit()
        if not wire.tripped or point == 40:
            break


@pytest.mark.case("R5.3", "R5.5", "R5.8", "R5.9", "R5.10", "F7", capability="authority")
def test_random_sealed_lawsuits_for_every_caller(bench):
    office, suit = Audited(bench), Lawsuit(6, ("cv", "ap"), sealed=True)
    for moments in litigate(office, suit, 22):
        office.audit(suit.random.choice(CALLERS))
        since, as_of = sorted(suit.random.choices(moments, k=2))
        office.audit(suit.random.choice(CALLERS[:3]), as_of, since)


@pytest.mark.case("R5.6", "R5.7", "R5.10", capability="authority")
def test_a_random_lawsuit_reads_like_the_lawyers_twin(bench):
    office = Audited(bench)
    for moments in litigate(office, Lawsuit(7, sealed=True), 16):
        office.read("/agenda", "ada", as_of=moments[0], **YEAR)
    office.audit_twin("ada", moments[5])


def secret_chain(size):
    """The public's chain runs a week ahead of the judge's."""
    links = [deadline(f"d{n}", 7, f"d{n - 1}") for n in range(1, size)]
    return [entry("a"), entry("b", "2030-01-14"), deadline("d0", 5, "a", "b"), *links]


@pytest.mark.case("R5.14", "R4.10", "R4.14", capability="graphs")
def test_a_swallowed_correction_is_cheap_in_every_view(bench):
    def build(office, size):
        return size, office.enter(*secret_chain(size), seal("one", "b", readers=["judge"]))

    def work(office, turn, built):
        size, opened = built
        office.enter(entry("a", plus(MONDAY, turn % 3)), entry("b", plus(MONDAY, 7 + turn % 2)))
        assert office.day(f"d{size - 1}", None) == plus(MONDAY, 7 * size)
        assert office.day(f"d{size - 1}", "judge", as_of=opened) == plus(MONDAY, 7 * size + 7)

    assert_flat(bench, build, work, sizes=(20, 2000))


@pytest.mark.case("R5.14", capability="authority")
def test_a_new_caller_gets_a_view_that_others_have_paid_for(bench):
    def build(office, size):
        readers = [f"judge{n}" for n in range(40)]
        # Half of them are admitted by other seals too, which hide nothing more from anybody.
        others = [seal(f"o{n}", readers=[readers[n]]) for n in range(0, 40, 2)]
        office.enter(*secret_chain(size), seal("one", "b", readers=readers), *others)

    def work(office, turn, size):
        office.enter(entry("a", plus(MONDAY, turn % 3)))
        assert office.day(f"d{size - 1}", f"judge{turn}") == plus(MONDAY, 7 * size + 7)
        assert office.day(f"d{size - 1}", f"passer{turn}") == plus(MONDAY, 7 * size)

    assert_flat(bench, build, work, sizes=(20, 2000))


@pytest.mark.case("R5.14", "R5.15", "R4.16", capability="authority")
def test_sealing_one_case_does_not_visit_the_sealed_others(bench):
    def build(office, size):
        papers = []
        for c in (f"k{n}" for n in range(size)):
            papers += [case(c), entry(f"{c}:a", "2024-01-08"), deadline(f"{c}:d", 7, f"{c}:a")]
            papers += [seal(f"{c}:o", f"{c}:a", readers=["judge", f"for-{c}"])]
        office.enter(*papers, *secret_chain(3))

    def work(office, turn, _):
        office.enter(seal("one", "b", readers=[f"judge{turn}"], struck=turn % 2 == 0))
        for who in (None, "judge"):
            listed = office.read("/agenda", who, **{"from": "2030-01-14", "to": "2030-01-14"})
            assert len(listed["deadlines"]) == turn % 2

    assert_flat(bench, build, work, sizes=(7, 700))


@pytest.mark.case("R5.14", "R5.8", "R4.15", capability="snapshots")
def test_a_page_does_not_wade_through_sealed_papers(bench):
    def build(office, size):
        hidden = [f"m{n}" for n in range(size)]
        office.enter(*map(entry, ["a", *hidden, "y", "z"]), seal("one", *hidden))

    def work(office, turn, _):
        office.enter(entry(f"z{turn}"))
        page = office.read("/cases/cv/docket", None, limit=3)
        assert (names(page["entries"]), page["total"]) == (["a", "y", "z"], turn + 4)

    assert_flat(bench, build, work, sizes=(50, 5000))


@pytest.mark.case("R5.14", "R5.15", "R4.9", "R1.10", capability="authority")
def test_a_new_caption_sent_with_the_same_seal_and_counsel_is_a_small_batch(bench):
    def order(*readers):
        return seal("one", "b", readers=readers, counsel=True)

    def build(office, size):
        office.enter(case(counsel=["ada", "bob"]), *secret_chain(size), order("judge", "master"))

    def work(office, turn, size):
        office.enter(case(title=f"In re Holt {turn}", counsel=["bob", "ada"]), order("master", "judge"))
        assert office.day(f"d{size - 1}", None) == plus(MONDAY, 7 * size)
        assert office.day(f"d{size - 1}", "ada") == plus(MONDAY, 7 * size + 7)

    assert_flat(bench, build, work, sizes=(15, 1500))

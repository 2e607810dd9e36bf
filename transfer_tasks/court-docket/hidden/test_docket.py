# engram-canary-0ee08769-f01f-4e38-9534-5dbecfcadfbf
import itertools

import pytest
from audit import CONFLICT, FORBIDDEN, INVALID, UNKNOWN, Audited, agree, names, plus, walk
from support import case, entry, refused

from testkit import race


@pytest.mark.case("R1.1", "R1.2", "R1.3", "R1.4", "R1.5", "R1.6", "R1.7", "R1.8", capability="domain")
def test_a_batch_with_one_bad_paper_is_refused_whole(bench):
    office = Audited(bench)
    times = ("2030-02-30T10:00:00Z", "2030-01-07T10:00:00", "1989-06-01T10:00:00Z", "2030-01-07T10:00:00.5Z")
    wrong = [entry("a", filed) for filed in times] + [entry("a", title=t) for t in ("", "a\nb", "x" * 201, 7)]
    wrong += [
        entry("a", struck=1),
        entry("A"),
        entry("a.b.c"),
        entry("good"),
        case("9"),
        "paper",
        {"id": "x"},
    ]
    wrong += [case("x", "Mars/Olympus"), case("x", counsel="ada"), case("x" * 41)]
    for item in wrong:
        assert refused(office.send(entry("good"), item)) == INVALID, item
    for body in (b"{", [], {}):
        assert refused(office.call("POST", "/items", body)) == INVALID
    assert refused(office.send(entry("good"), entry("other:a"))) == UNKNOWN
    assert walk(office) == []


@pytest.mark.case("R1.8", "R1.9", "R1.10", "R1.11", "R1.4", capability="domain")
def test_a_correction_replaces_the_whole_item(bench):
    office = Audited(bench, entry("ap:a", struck=True, colour="red"), case("ap", counsel=["z", "b", "z"]))
    assert office.read("/items/ap")["counsel"] == ["b", "z"]
    office.enter(entry("ap:a", "2030-01-07T23:30:00-06:00", title="Écrit", struck=None), case("ap"))
    agree(office.item("ap:a", None), {"title": "Écrit", "filed": "2030-01-08T05:30:00Z", "struck": False})
    assert office.read("/items/ap")["counsel"] == []
    assert office.read("/cases")["cases"] == ["ap", "cv"]
    assert refused(office.get("/items/ap:b")) == refused(office.get("/cases/zz/docket")) == UNKNOWN


@pytest.mark.case("R1.12", "R1.13", "R1.14", "R1.10", capability="authority")
def test_lawyers_file_their_own_papers_and_correct_nothing(bench):
    office = Audited(bench, case("ap"))
    office.enter(entry("ada.a"), who="ada")
    office.enter(entry("ada.a", "2030-01-07T06:00:00-06:00", struck=False), who="ada")
    assert refused(office.send(entry("ada.b"), entry("ada.a", title="Other"), who="ada")) == CONFLICT
    for item in (entry("bob.a"), entry("ada"), entry("adam.a"), entry("ap:ada.a"), case(counsel=["ada"])):
        assert refused(office.send(item, who="ada")) == FORBIDDEN
    assert refused(office.send(entry("ada.b"), who=None)) == FORBIDDEN
    office.enter(case(counsel=["bob"]))
    assert refused(office.send(entry("ada.b"), who="ada")) == FORBIDDEN
    assert names(walk(office)) == ["ada.a"]


@pytest.mark.case("R1.15", "R1.16", "F1", "F2", capability="snapshots")
def test_pages_are_full_and_numbered(bench):
    office = Audited(
        bench, *(entry(f"e{n:02}", plus("2030-01-01", n // 2), struck=n == 3) for n in range(60))
    )
    page = office.read("/cases/cv/docket")
    assert (len(page["entries"]), page["total"]) == (50, 60)
    assert [(e["no"], e["id"]) for e in walk(office, limit=7)] == [(n + 1, f"cv:e{n:02}") for n in range(60)]
    assert office.read("/cases/cv/docket", limit=60)["next"] is None
    for query in ({"limit": 0}, {"limit": 501}, {"limit": "x"}, {"cursor": "!"}):
        assert refused(office.get("/cases/cv/docket", **query)) == INVALID


@pytest.mark.case("R1.17", "R1.15", capability="snapshots")
def test_a_walk_survives_late_papers_a_moved_bookmark_and_a_restart(bench):
    office = Audited(bench, *(entry(name, f"2030-01-1{n}") for n, name in enumerate("abcdef")))
    cursor = office.read("/cases/cv/docket", limit=2)["next"]
    office.enter(entry("early", "2030-01-02"), entry("earlier", "2030-01-01"), entry("b", "2030-02-01"))
    office.restart()
    assert [n for n in names(walk(office, cursor=cursor, limit=2)) if n in set("acdef")] == list("cdef")


@pytest.mark.case("R1.18", "R1.14", capability="authority")
def test_of_rival_filings_one_is_taken(bench):
    office = Audited(bench)
    batches = [[entry(f"ada.n{n}"), entry("ada.same", title=f"n{n}")] for n in range(8)]
    answers = race(*(lambda batch=batch: office.send(*batch, who="ada") for batch in batches))
    assert sorted(answer.status for answer in answers) == [200] + [409] * 7
    assert names(walk(office)) == ["ada." + office.item("ada.same")["title"], "ada.same"]


@pytest.mark.case("R1.19", capability="domain")
def test_a_batch_is_whole_after_a_kill_at_any_write(bench):
    wire = bench.tripwire()
    office = Audited(bench, entry("a"), entry("b"), tripwire=wire)
    for point in itertools.count(1):
        before = office.item("a")["title"]
        wire.kill_at(point)
        try:
            office.enter(entry("a", title=f"t{point}"), entry("b", title=f"t{point}"))
            before = f"t{point}"
        except OSError:
            assert wire.tripped
        wire.disarm()
        office.restart()
        assert {e["title"] for e in walk(office)} in ({before}, {f"t{point}"})
        if not wire.tripped:
            break

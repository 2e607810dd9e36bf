# engram-canary-58ceb31d-5be1-448f-b8cb-53a04d0f3bf2
import json

import pytest
from paper import Audited, Kicked, listing
from raceday import Day
from support import Tent, course, runner, seen

from testkit import race


@pytest.mark.case("R1.1", "R1.2", "R1.8", "R1.9", "R1.16", "R1.18", capability="parsing")
def test_malformed_requests_are_invalid(bench):
    tent = Tent(bench).sprint({1: 50})
    for line in ("", "}", "[1]", "null", '{"op": {}}', '{"op": "sprint"}', '{"op": "reads"}'):
        assert json.loads(tent.link.ask(line))["error"] == "invalid"
    for at in (-1, 2.0, True, "5", 10**12 + 1):
        assert tent.error("reads", reads=[seen(1, at)]) == "invalid"
    for mat in ("", "é", "m" * 25, "line\n"):
        assert tent.error("reads", reads=[seen(1, 5, mat)]) == "invalid"
    for points in ([], course("a", gap=0), course(""), course("a b c d e"), course(*"abcdefghijklm"), [3]):
        assert tent.error("wave", id="w", gun=0, course=points) == "invalid"
    assert tent.error("wave", id="w", gun=0, course=course("a"), misses=4) == "invalid"
    for runners in ([runner(0)], [runner(10**6)], [runner(2), runner(2)]):
        assert tent.error("enter", runners=runners) == "invalid"
    assert tent.error("results", bibs=[1] * 501) == tent.error("standings", limit=101) == "invalid"
    assert tent.rows(group=None, offset=None, weather="wet") == [(1, 50, 1)]


@pytest.mark.case("R1.3", "R1.4", "R1.8", "R1.9", "R1.10", capability="domain")
def test_a_refusal_makes_no_version_and_enters_nobody(bench):
    tent = Tent(bench).sprint({1: 50})
    assert tent.error("enter", runners=[runner(2), runner(3, "green")]) == "unknown"
    assert tent.error("enter", runners=[runner(2), runner(3) | {"chip": 101}]) == "conflict"
    assert tent.error("enter", runners=[runner(2), runner(3) | {"chip": 102}]) == "conflict"
    assert tent.error("enter", runners=[runner(2), runner(1) | {"chip": 5}]) == "conflict"
    assert tent.error("reads", reads=[seen(1, 20), seen(1, -1)]) == "invalid"
    assert tent.error("wave", id="red", gun=0, course=course("line")) == "conflict"
    assert tent.error("results", bibs=[1, 2]) == "unknown"
    assert (tent.write("reads", reads=[]), tent.write("enter", runners=[runner(3) | {"chip": 102}])) == (4, 5)
    assert tent.times(1) == [50]


@pytest.mark.case("R1.5", "R1.6", "R1.7", "F2", capability="idempotency")
def test_a_resent_correction_does_not_undo_a_later_one(bench):
    tent = Tent(bench).sprint({1: 50})
    assert tent.error("enter", key="k", runners=[runner(1, "green")]) == "unknown"
    assert tent.write("enter", key="k", runners=[runner(1, group="old")]) == 4
    tent.write("enter", runners=[runner(1, group="new")])
    tent.restart()
    resent = {"runners": [runner(1, group="old")], "key": "k", "op": "enter"}
    assert (
        json.loads(tent.link.ask(json.dumps(resent, sort_keys=True, separators=(" ,", " :"))))["version"] == 4
    )
    assert tent.error("reads", key="k", reads=[]) == "conflict"
    assert (tent.rows(group="new"), tent.write("reads", reads=[])) == ([(1, 50, 1)], 6)


@pytest.mark.case("R1.4", "R1.5", capability="idempotency")
def test_racing_resends_share_one_version(bench):
    tent = Tent(bench).sprint({1: 50})
    writes = [{"op": "reads", "key": f"k{n % 4}", "reads": [seen(1, 10 + n % 4)]} for n in range(12)]
    versions = race(*(lambda write=write: tent.server.ask_json(write)["version"] for write in writes))
    assert (sorted(versions[:4]), versions) == ([4, 5, 6, 7], versions[:4] * 3)


@pytest.mark.case("R1.5", "R1.7", capability="idempotency")
def test_entries_and_reads_killed_at_every_point(bench):
    day = Day(Kicked(bench), 1).play(6, "reads")
    day.tent.kicking = True
    day.reads()
    day.enter()


@pytest.mark.case("R1.11", "R1.12", "R1.14", capability="ordering")
def test_laps_over_one_mat_with_exact_gaps(bench):
    tent = Tent(bench)
    tent.write("reads", reads=[seen(1, at) for at in (400, 300, 299, 205, 200, 199, 50, 200)])
    tent.write("wave", id="red", gun=100, course=course("line", "line", "line spare", gap=100))
    tent.write("enter", runners=[runner(1), runner(2)])
    tent.write("reads", reads=[seen(2, 200), seen(2, 300), seen(2, 399, "spare")])
    assert tent.times(1, 2) == [300, None]
    tent.write("reads", reads=[seen(2, 450), seen(2, 420, "spare")])
    assert tent.times(2, 1, 2) == [320, 300, 320]


@pytest.mark.case("R1.13", "R1.14", capability="ordering")
def test_it_can_pay_to_leave_out_a_point_that_has_a_read(bench):
    tent = Audited(bench)
    tent.write("wave", id="red", gun=0, course=course("a", "b", "c", "line", gap=10), misses=1)
    tent.write("enter", runners=[runner(bib) for bib in (1, 2, 3, 4)])
    walks = {1: (90, 20, 30, 40), 2: (10, None, 29, 60), 3: (10, 20, 30, None), 4: (10, 20, 55, 40)}
    for bib, instants in walks.items():
        passed = zip(instants, ("a", "b", "c", "line"), strict=True)
        tent.write("reads", reads=[seen(bib, at, mat) for at, mat in passed if at])
    assert tent.times(1, 2, 3, 4) == [40, None, None, 40]


@pytest.mark.case("R1.15", "R1.16", "R1.17", "R1.18", "F1", "F3", capability="domain")
def test_ties_share_a_place_across_pages(bench):
    tent = Audited(bench).sprint({bib: 100 - bib // 4 for bib in range(40, 0, -1)})
    tent.write("enter", runners=[runner(bib, group="odd") for bib in range(1, 40, 2)])
    for group in (None, "odd"):
        pages = [tent.rows(group=group, offset=offset, limit=3) for offset in range(0, 45, 3)]
        assert [row for page in pages for row in page] == listing(tent.tables[-1], group)
    assert (len(tent.ask("standings")["rows"]), tent.ask("standings", group="odd")["total"]) == (25, 20)
    assert (tent.ask("standings", group="none")["total"], tent.rows(offset=10**12)) == (0, [])


@pytest.mark.case("R1.10", "R1.11", "R1.13", "R1.15", capability="ordering")
def test_random_reads_and_corrected_entries(bench):
    Day(Audited(bench), 2).play(50, "reads", "enter")

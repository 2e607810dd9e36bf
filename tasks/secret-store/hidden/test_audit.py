import hashlib
import json

import pytest
from support import ALL, INIT, answers, audit, get, grant, ls, op, play, put, script


def lines_of_a_busy_log(bench):
    play(bench, INIT, put("a"), get("a"), get("b", "missing"))
    return (bench.data / "audit.log").read_text().splitlines(keepends=True)


def damage_shows(bench, lines, number):
    (bench.data / "audit.log").write_text("".join(lines))
    play(bench, op("verify", {"intact": False, "line": number}))


@pytest.mark.case("R3.1", "R3.2", "R3.4")
def test_the_log_says_who_did_what(bench):
    [app] = play(bench, INIT, grant("app", {}), get("A", "malformed"), get("a", "unauthenticated", by="x"))
    play(
        bench, get("a", "forbidden", by=app), op("verify", "forbidden", by=app), op("verify", {"entries": 3})
    )
    entries = audit(bench)
    assert [(e["who"], e["op"], e["outcome"]) for e in entries] == [
        ("root", "init", "ok"),
        ("root", "grant", "ok"),
        ("app", "get", "forbidden"),
    ]
    assert entries[-1]["at"] == bench.clock.now.timestamp()


@pytest.mark.case("R3.4", "R3.5")
def test_an_edit_with_fresh_hashes_is_located(bench):
    lines = lines_of_a_busy_log(bench)
    for n in (2, 3):
        body = lines[n][65:-1].replace('"root"', '"anna"')
        lines[n] = f"{hashlib.sha256((lines[n - 1][:64] + body).encode()).hexdigest()} {body}\n"
    damage_shows(bench, lines, 3)


@pytest.mark.case("R3.5")
def test_a_lost_last_line_is_not_taken_for_a_crash(bench):
    damage_shows(bench, lines_of_a_busy_log(bench)[:-1], 4)
    (bench.data / "audit.log").unlink()
    play(bench, op("verify", {"intact": False, "line": 1}))


@pytest.mark.case("R3.5")
def test_an_added_line_is_noticed(bench):
    lines = lines_of_a_busy_log(bench)
    damage_shows(bench, [*lines, lines[-1]], 5)


@pytest.mark.case("R3.5", "F3")
def test_work_goes_on_and_the_damage_stays(bench):
    kept = lines_of_a_busy_log(bench)[:2]
    damage_shows(bench, kept, 3)
    play(bench, put("a", "w", {"version": 2}), op("verify", {"intact": False, "line": 3}))
    *before, last = (bench.data / "audit.log").read_text().splitlines(keepends=True)
    assert (before, json.loads(last[65:])["op"]) == (kept, "put")


@pytest.mark.case("R3.6")
def test_a_refused_batch_stores_nothing(bench):
    a, b = {"path": "a", "value": "1"}, {"path": "b", "value": "2", "expect": 4}
    [app] = play(
        bench,
        INIT,
        grant("app", {"b": ALL}),
        op("put-all", "conflict", items=[a, b]),
        op("put-all", "conflict", items=[a, a]),
        op("put-all", "malformed", items=[]),
    )
    play(bench, op("put-all", "forbidden", by=app, items=[b, a]), ls("", []))


@pytest.mark.case("R3.9", "R3.2")
def test_copies_side_by_side_keep_one_chain(bench):
    play(bench, INIT)
    copies = [bench.start(stdin=script(*[put("a")] * 6)) for _ in range(3)]
    assert sorted(got["version"] for copy in copies for got in answers(copy.wait())) == list(range(1, 19))
    assert len(audit(bench)) == 19

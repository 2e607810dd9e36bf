from itertools import pairwise

import pytest
from support import jan7, pairs

TEN = jan7("10:00")


def inputs(s, job):
    return [[(name, due[11:16]) for name, due in pairs(found)] for found in s.runs(job, "inputs")]


def jobs(runs):
    return [run["job"] for run in runs]


def states(s, names):
    return [s.runs(name, "state")[0] for name in names]


def graph(s, **needs):
    """One run of each job, all due now."""
    for job, names in needs.items():
        s.define(job, needs=list(names))
    s.clock.set(TEN)


@pytest.mark.case("R3.1", "R3.2", capability="graphs")
def test_cycles_are_refused_with_their_path(s):
    graph(s, a="", x="", b="a", c="xbx", d="c")
    assert s.do("show", job="c")["needs"] == ["b", "x"]
    again = {"when": "0 1 * * *", "command": "changed"}
    answer = s.send("define", job="a", needs=["x", "d"], **again)
    assert (answer["why"], answer["path"]) == ("cycle", list("adcba"))
    assert s.send("define", job="n", needs=["n"], **again)["path"] == ["n", "n"]
    assert s.refusal("define", job="a", needs=["ghost"], **again) == s.refusal("show", job="n") == "no-job"
    assert s.do("show", job="a")["command"] == "a.sh"
    s.define("b")
    s.define("a", needs=["d"])


@pytest.mark.case("R3.3", capability="graphs")
def test_windows_are_right_after_downtime_whatever_the_names(s):
    s.define("sum", "0 11,13 * * *")
    s.define("z", "0 * * * *")
    s.define("a", "30 10,12 * * *")
    s.clock.set(TEN)
    s.define("sum", "0 11,13 * * *", needs=["z", "a"])
    s.define("new", "0 12 * * *", needs=["z"])
    s.clock.set(jan7("15:00"))
    assert inputs(s, "sum") == [
        [("z", "10:00"), ("a", "10:30"), ("z", "11:00")],
        [("z", "12:00"), ("a", "12:30"), ("z", "13:00")],
    ]
    assert inputs(s, "new") == [[("z", "11:00"), ("z", "12:00")]]


@pytest.mark.case("R3.4", "F3", capability="graphs")
def test_an_empty_window_falls_back_on_the_latest_run(s):
    s.define("rare", "10,20 10 * * *")
    s.define("often", "0 * * * *", needs=["rare"])
    s.clock.set(jan7("12:00"))
    assert inputs(s, "often") == [[], [("rare", "10:10"), ("rare", "10:20")], [("rare", "10:20")]]
    assert s.runs("often", "state") == ["waiting", "blocked", "blocked"]


@pytest.mark.case("R3.5", "R3.3", capability="graphs")
def test_turning_a_dependency_round_leaves_old_runs_alone(s):
    s.define("b", "0 * * * *")
    s.define("a", "0 * * * *", needs=["b"])
    s.clock.set(jan7("10:30"))
    s.define("a", "0 * * * *")
    s.define("b", "0 * * * *", needs=["a"])
    s.clock.set(jan7("11:00"))
    assert (inputs(s, "a"), inputs(s, "b")) == ([[("b", "10:00")], []], [[], [("a", "11:00")]])
    s.work("b", "a", "a", "b")


@pytest.mark.case("R3.6", "R3.7", capability="graphs")
def test_a_final_failure_strands_its_own_descendants_only(s):
    s.define("a", "0 * * * *", tries=2)
    s.define("b", "0 * * * *", needs=["a"])
    s.define("c", "0 * * * *", needs=["b"])
    s.clock.set(TEN)
    s.work("a", exit=1)
    assert states(s, "abc") == ["waiting", "blocked", "blocked"]
    s.work("a", exit=1)
    s.clock.set(jan7("11:00"))
    s.work("a", "b")
    assert s.runs("c", "state") == ["stranded", "waiting"]


@pytest.mark.case("R3.8", "R3.7", capability="graphs")
def test_explain_names_each_root_cause_once(s):
    graph(s, a="", b="", c="", d="", e="ab", f="bcd", g="ef")
    s.work("a")
    s.work("b", exit=1)
    s.take("c")
    assert pairs(s.do("explain", job="g", due="2030-01-07T11:00:00+01:00")["causes"]) == [
        (n, TEN) for n in "bcd"
    ]
    assert states(s, "efg") == ["stranded"] * 3
    assert s.do("explain", job="b", due=TEN)["causes"] == []
    assert s.refusal("explain", job="g", due="2030-01-08T10:00:00Z") == "no-run"


@pytest.mark.case("R3.9", "R3.2", "R3.8", "R4.2", capability="graphs")
def test_a_very_long_chain(s):
    names = [f"j{n:04}" for n in range(1200, 0, -1)]
    s.define(names[0])
    with s.daemon.connect() as line:
        for need, job in pairwise(names):
            assert line.ask_json(
                {"do": "define", "job": job, "when": "0 10 * * *", "command": "x", "needs": [need]}
            )["ok"]
    answer = s.send("define", job=names[0], when="0 10 * * *", command="x", needs=[names[-1]])
    assert answer["path"] == [names[0], *reversed(names)]
    s.clock.set(TEN)
    s.work(names[0], exit=1)
    assert states(s, names[-1:]) == ["stranded"]
    assert jobs(s.do("explain", job=names[-1], due=TEN)["causes"]) == names[:1]
    assert jobs(s.do("redo", job=names[0], due=TEN)["reset"]) == sorted(names)


@pytest.mark.case("R3.9", "R3.8", "R4.2", capability="graphs")
def test_forty_layers_of_diamonds(s):
    layers = [[], *([f"l{n}", f"r{n}"] for n in range(40))]
    graph(s, **{job: above for above, layer in pairwise(layers) for job in layer})
    assert states(s, ["l39"]) == ["blocked"]
    assert jobs(s.do("explain", job="l39", due=TEN)["causes"]) == ["l0", "r0"]
    assert len(s.do("redo", job="l0", due=TEN)["reset"]) == 79


@pytest.mark.case("R4.1", "R4.2", "R4.3", capability="graphs")
def test_redo_resets_the_runs_that_used_it_and_no_others(s):
    s.define("a", "0 * * * *")
    s.define("b", "0 * * * *", needs=["a"])
    s.define("c", "30 11 * * *", needs=["b"])
    s.clock.set(jan7("11:30"))
    s.work(*"ababc")
    expected = [("a", TEN), ("b", TEN), ("c", jan7("11:30"))]
    assert pairs(s.do("redo", job="a", due=TEN, dry=True)["reset"]) == expected
    assert s.claim() is None
    s.define("c", "30 11 * * *")
    assert pairs(s.do("redo", job="a", due=TEN)["reset"]) == expected
    assert [s.runs(job, "state") for job in "abc"] == [["waiting", "done"], ["blocked", "done"], ["blocked"]]
    s.work(*"abc")
    assert [len(made) for made in s.runs("b", "attempts")] == [2, 1]


@pytest.mark.case("R4.1", "F2")
def test_redo_wipes_tries_losses_and_the_pause(s):
    s.define("a", tries=2, pause=500)
    s.clock.set(TEN)
    for _ in range(2):
        for _ in range(2):
            s.take("a")
            s.clock.advance(seconds=60)
        s.work("a", exit=1)
        assert (s.runs("a", "state"), s.claim()) == (["waiting"], None)
        s.do("redo", job="a", due=TEN)
    assert s.refusal("redo", job="a", due=jan7("09:59")) == "no-run"


@pytest.mark.case("R4.4", "R4.5", capability="leases")
def test_a_recalled_worker_keeps_its_job_busy_until_it_is_told(s):
    graph(s, a="", b="a")
    s.work("a")
    ticket = s.take("b")
    s.clock.advance(seconds=5)
    s.do("redo", job="a", due=TEN)
    s.work("a")
    assert (s.claim(), states(s, "b")) == (None, ["waiting"])
    assert s.refusal("finish", ticket=ticket, exit=0) == "void-ticket"
    s.take("b")
    assert s.refusal("beat", ticket=ticket) == "void-ticket"
    first, second = s.runs("b", "attempts")[0]
    assert (first["outcome"], first["ended"], second["outcome"]) == ("recalled", jan7("10:00:05"), None)


@pytest.mark.case("R4.4", "R4.5", capability="leases")
def test_a_silent_recalled_worker_keeps_its_job_busy_until_expiry(s):
    s.define("a", "30,45 9 * * *", limit=60)
    s.clock.set(TEN)
    s.take("a")
    s.do("redo", job="a", due=jan7("09:30"))
    s.clock.advance(seconds=59)
    assert s.claim() is None
    s.clock.advance(seconds=1)
    assert s.claim()["due"] == jan7("09:30")
    assert [a["outcome"] for a in s.runs("a", "attempts")[0]] == ["recalled", None]


@pytest.mark.case("R4.6", "R4.7", "R3.8", capability="graphs")
def test_a_waiver_frees_what_lies_beyond_it(s):
    graph(s, a="", b="a", c="b", d="c")
    assert s.refusal("waive", job="b", due=TEN) == "wrong-state"
    s.work("a", exit=1)
    s.do("waive", job="b", due=TEN)
    assert states(s, "abcd") == ["failed", "waived", "waiting", "blocked"]
    assert jobs(s.do("explain", job="d", due=TEN)["causes"]) == ["c"]
    s.work("c")
    s.do("redo", job="b", due=TEN)
    assert states(s, "bcd") == ["stranded"] * 3


@pytest.mark.case("R4.7", "F4", capability="graphs")
def test_a_waiver_stops_a_redo_on_that_path_only(s):
    graph(s, a="", b="a", c="b", d="ab")
    s.work("a")
    s.work("b", exit=1)
    s.do("waive", job="b", due=TEN)
    s.work("c", "d")
    assert jobs(s.do("redo", job="a", due=TEN)["reset"]) == ["a", "d"]
    assert states(s, "abcd") == ["waiting", "waived", "done", "blocked"]

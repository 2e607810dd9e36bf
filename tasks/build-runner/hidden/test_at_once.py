from itertools import accumulate

import pytest
from support import Site, gate, join, log, statuses, step


def two_kilns(bench, slow):
    """One is inside `slow`. The other wants it too, and has had time for a chain of other steps."""
    chain = {"x": join("k", "x"), "y": join("x", "y"), "z": join("y", "z", log("z"))}
    site = Site(bench, {"slow": slow, **chain}, src="A", k="")
    first = bench.start("build", "slow")
    site.await_log(first, "slow")
    second = bench.start("build", "-j", 2, "slow", "z")
    site.await_log(second, "z")
    return site, first, second


@pytest.mark.case("R4.1", "R4.3", capability="contention")
def test_no_more_commands_run_than_there_are_places(bench):
    site = Site(bench, {n: step(f"{gate('up')}; : > {n}; {log('down')}", out=n) for n in "abcde"})
    build = bench.start("build", "-j", 2)
    site.await_log(build, "up")
    site.plan()
    site.open("up")
    assert statuses(build.wait()) == dict.fromkeys("abcde", "ran")
    assert max(accumulate(1 if word == "up" else -1 for word in site.logged)) <= 2


@pytest.mark.case("R4.2", capability="graphs")
def test_a_slow_step_holds_up_only_what_needs_it(bench):
    steps = {"slow": join("src", "slow", gate("slow")), "a": join("src", "a"), "b": join("a", "b", log("b"))}
    site = Site(bench, steps | {"end": join("slow b", "end")}, src="A")
    build = bench.start("build", "-j", 2)
    site.await_log(build, "slow", "b")
    site.open("slow")
    assert set(statuses(build.wait()).values()) == {"ran"} and site["end"] == "AA"


@pytest.mark.case("R4.3", "R4.4", capability="contention")
def test_kilns_started_together_share_the_work(bench):
    steps = {f"s{n}": join(f"s{n // 2}", f"s{n}", log(n)) for n in range(1, 8)}
    site = Site(bench, steps, s0="A")
    reports = [statuses(build.wait()) for build in [bench.start("build", "-j", 2) for _ in range(3)]]
    for name in steps:
        assert sorted(report[name] for report in reports) == ["fresh", "fresh", "ran"]
    assert (len(site.logged), site["s7"]) == (7, "A")


@pytest.mark.case("R4.3", "R4.4", capability="contention")
def test_the_second_kiln_waits_for_one_step_only(bench):
    site, first, second = two_kilns(bench, join("src", "out", gate("slow")))
    site.open("slow")
    assert (statuses(first.wait())["slow"], statuses(second.wait())["slow"]) == ("ran", "fresh")
    assert site.logged.count("slow") == 1


@pytest.mark.case("R4.4", capability="contention")
def test_the_waiting_kiln_looks_at_its_sources_again(bench):
    site, first, second = two_kilns(bench, join("src", "out", gate("slow")))
    site.save(src="B")
    site.open("slow")
    first.wait()
    second.wait()
    assert site["out"] == "B"


@pytest.mark.case("R4.5", capability="crash-safety")
def test_a_killed_kilns_step_is_taken_over(bench):
    site, first, second = two_kilns(bench, join("src", "out", gate("slow")))
    first.kill()
    site.open("slow")
    assert (statuses(second.wait())["slow"], site["out"]) == ("ran", "A")


@pytest.mark.case("R4.5", capability="contention")
def test_a_failure_in_one_kiln_is_not_handed_to_the_other(bench):
    flaky = f'{gate("slow")}; if mkdir "$WATCH/tried"; then exit 1; fi'
    site, first, second = two_kilns(bench, join("src", "out", flaky))
    site.open("slow")
    assert (statuses(first.wait())["slow"], statuses(second.wait())["slow"]) == ("failed", "ran")


@pytest.mark.case("R4.6", capability="contention")
def test_prune_spares_a_running_build(bench):
    site = Site(bench, {"a": join("src", "a"), "b": join("a", "b", gate("b"))}, src="A")
    build = bench.start("build")
    site.await_log(build, "b")
    prune = bench.start("prune", 0)
    site.refusal("nonsense")  # gives prune about the time that it needs
    site.open("b")
    assert statuses(build.wait()) == {"a": "ran", "b": "ran"}
    assert (prune.wait().code, site["b"]) == (0, "A")

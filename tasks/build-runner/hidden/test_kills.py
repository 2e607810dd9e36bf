import pytest
from support import Site, gate, join, log, step

PAIR = {"pair": step("cp src lib; cp src header", "src", "lib header"), "other": step(": > o", out="o")}


def kills(bench, words, prepare, only):
    """Kill the command at each such point in turn, until it gets to its end."""
    for point in range(1, 300):
        prepare(point)
        wire = bench.tripwire()
        wire.kill_at(point, only)
        result = bench.run(*words, tripwire=wire)
        if not wire.tripped:
            assert result.code == 0, result
            return
        yield point


@pytest.mark.case("R3.1", "R3.2", "R3.3", "R3.4", capability="crash-safety")
def test_outputs_change_together_wherever_the_kill_lands(bench):
    site = Site(bench, PAIR, src="0")
    site.build("pair")
    names = {file.name for file in bench.files.iterdir()}
    for point in kills(bench, ["build", "pair"], lambda n: site.save(src=str(n)), "before"):
        assert {site["lib"], site["header"]} <= {str(version) for version in range(point + 1)}
        if site["lib"] != site["header"] or {file.name for file in bench.files.iterdir()} != names:
            site.plan("other")
        assert site["lib"] == site["header"]
        assert {file.name for file in bench.files.iterdir()} == names
        if point % 8 == 0:
            site.build("pair")
            assert site["lib"] == site["header"] == str(point)
    assert site["lib"] == site["header"] == site["src"]


@pytest.mark.case("R3.1", "R3.2", capability="crash-safety")
def test_a_restore_cut_short_is_repaired_even_by_prune(bench):
    site = Site(bench, PAIR)
    for version in "AB":
        site.save(src=version)
        site.build("pair")
    for _ in kills(
        bench, ["build", "pair"], lambda n: site.save(src="B" if site["lib"] == "A" else "A"), "after"
    ):
        assert {site["lib"], site["header"]} <= {"A", "B"}
        if site["lib"] != site["header"]:
            site.prune(30)
            assert site["lib"] == site["header"]
    assert site["lib"] == site["header"] == site["src"]


@pytest.mark.case("R3.4", "R3.5", capability="crash-safety")
def test_finished_steps_are_kept_and_half_made_ones_are_not(bench):
    slow = step(f"cat mid >> end; {gate('slow')}; cat mid >> end", "mid", "end")
    site = Site(bench, {"first": join("src", "mid", log("first")), "slow": slow}, src="A")
    doomed = bench.start("build")
    site.await_log(doomed, "slow")
    doomed.kill()
    assert site["end"] is None
    site.open("slow")
    assert site.build()["slow"] == "ran"
    assert (site["end"], site.logged.count("first")) == ("AA", 1)


@pytest.mark.case("R3.6", capability="crash-safety")
def test_prune_clears_what_a_killed_build_left(bench):
    site = Site(bench, {"s": step(f"head -c 3000000 /dev/urandom > big; {gate('s')}", out="big")})
    doomed = bench.start("build")
    site.await_log(doomed, "s")
    doomed.kill()
    assert site.prune(365) == 0 and site.stored_bytes() < 1_000_000


@pytest.mark.case("R3.6", capability="crash-safety")
def test_a_killed_prune_leaves_no_hollow_result(bench):
    site = Site(bench, {"s": join("src", "out")}, src="A")

    def prepare(point):
        site.save(out="Z")
        assert site.build()["s"] in ("ran", "restored") and site["out"] == "A"
        bench.clock.advance(days=2)

    for _ in kills(bench, ["prune", 1], prepare, "before"):
        pass
    site.build(s="ran")


@pytest.mark.case("R3.7", capability="contention")
def test_a_source_saved_in_mid_command_is_noticed(bench):
    site = Site(bench, {"s": join("src", "out", gate("s"))}, src="A")
    build = bench.start("build")
    site.await_log(build, "s")
    site.save(src="B")
    site.open("s")
    build.wait()
    site.build()
    assert site["out"] == "B"
    site.save(src="A")
    site.build(s="restored")
    assert site["out"] == "A"

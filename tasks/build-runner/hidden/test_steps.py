import os

import pytest
from support import Site, join, log, step


@pytest.mark.case("R1.1", "R1.2", "R1.3", "R4.1")
def test_bad_files_and_options_are_refused(bench):
    site = Site(bench)
    assert site.refusal("build")["error"] == "bad-file"
    for bad in (step(":"), step(":", "a/../../b", "c"), {"run": ":", "out": "abc"}):
        site.define({"good": step(f"{log('x')}; : > o", out="o"), "bad": bad})
        assert site.refusal("build", "good")["error"] == "bad-file"
    site.define({})
    assert site.refusal("build", "-j", 0)["error"] == "usage"
    assert site.logged == []


@pytest.mark.case("R1.3", "R1.4", capability="graphs")
def test_two_spellings_of_one_output_clash(bench):
    site = Site(bench, {"a": step(":", out="gen/o"), "b": step(":", out="./gen/x/../o")})
    assert site.refusal("build", "a")["error"] == "clash"


@pytest.mark.case("R1.5", capability="graphs")
def test_a_cycle_is_named_without_its_long_tail(bench):
    steps = {f"t{n}": join(f"t{n + 1}", f"t{n}") for n in range(1500)}
    steps |= {"t1500": join("a", "t1500"), "a": join("b", "a"), "b": join("./a ok", "b")}
    refusal = Site(bench, steps | {"ok": step(": > ok", out="ok")}).refusal("build", "ok")
    assert (refusal["error"], set(refusal["steps"])) == ("cycle", {"a", "b"})


@pytest.mark.case("R1.6", "R1.8", capability="graphs")
def test_a_diamond_runs_each_needed_step_once(bench):
    steps = {"top": join("l r", "deep/er/top"), "l": join("./base", "l"), "r": join("base src", "r")}
    steps |= {"base": join("src", "base", log("base")), "other": join("base", "other")}
    site = Site(bench, steps, src="A")
    site.build("top", "l", top="ran", l="ran", r="ran", base="ran")
    assert (site["deep/er/top"], site["other"], site.logged) == ("AAA", None, ["base"])


@pytest.mark.case("R1.7", "R1.8")
def test_a_command_has_only_copies_of_what_it_declared(bench):
    run = "echo noise; [ ! -e hidden ] && cp src out && echo spoilt >> src && : > litter"
    site = Site(bench, {"s": step(run, "src", "out")}, src="A", hidden="H")
    site.build(s="ran")
    assert (site["src"], site["out"], site["litter"]) == ("A", "A", None)


@pytest.mark.case("R1.9")
def test_a_step_that_omits_an_output_delivers_none(bench):
    run = f"{log('s')}; cp src a; if grep -q A src; then cp src b; fi"
    site = Site(bench, {"s": step(run, "src", "a b")}, src="A")
    site.build()
    site.save(src="B")
    for _ in range(2):
        site.build(s="failed")
    assert (site["a"], site["b"], len(site.logged)) == ("A", "A", 3)


@pytest.mark.case("R1.9", "F1", capability="graphs")
def test_a_failure_blocks_only_what_needs_it(bench):
    steps = {"a": step(": > a; exit 3", out="a"), "b": join("a y", "b"), "c": join("b", "c")}
    steps |= {"m": step(": > m", "absent", "m"), "x": join("src", "x"), "y": join("x", "y")}
    Site(bench, steps, src="A", a="old").build(
        a="failed", b="blocked", c="blocked", m="failed", x="ran", y="ran"
    )


@pytest.mark.case("R1.10", "R1.11", capability="graphs")
def test_changes_go_by_content_and_stop_where_it_is_the_same(bench):
    site = Site(
        bench, {"cut": step("head -c1 src > mid", "src", "mid"), "use": join("mid k", "end")}, src="A1", k=""
    )
    site.build()
    before = (bench.files / "src").stat()
    site.save(src="A2", k="")
    os.utime(bench.files / "src", ns=(before.st_atime_ns, before.st_mtime_ns))
    site.build(cut="ran", use="fresh")
    site.define(
        {
            "cut": step("head -c 1 src > mid", "src", "mid"),
            "use": join("mid k", "end") | {"in": ["k", "./mid"]},
        }
    )
    site.build(cut="ran", use="fresh")


@pytest.mark.case("R1.12", "R2.1")
def test_the_execute_bit_is_content(bench):
    steps = {
        "make": step("cp src tool; chmod +x tool", "src", "tool"),
        "use": step("./tool > end", "tool", "end"),
    }
    site = Site(bench, steps, src="#!/bin/sh\necho hi\n")
    site.build(make="ran", use="ran")
    (bench.files / "tool").chmod(0o644)
    site.build(make="restored", use="fresh")
    assert (bench.files / "tool").stat().st_mode & 0o100


@pytest.mark.case("R2.1", "R2.4", "R2.5", capability="graphs")
def test_going_back_to_a_branch_is_foreseen_and_restored(bench):
    site = Site(
        bench,
        {"a": join("src", "a", log("a")), "b": join("a", "b"), "c": join("b k", "c"), "d": join("c", "d")},
    )
    for version in "AB":
        site.save(src=version, k="1")
        site.build()
    site.save(src="A", k="2")
    assert site.plan() == {"a": "restore", "b": "restore", "c": "run", "d": "unknown"}
    assert site["a"] == "B"
    site.build(a="restored", b="restored", c="ran", d="ran")
    assert (site["d"], len(site.logged)) == ("A2", 2)


@pytest.mark.case("R2.2", "R1.10")
def test_editing_an_output_in_place_spoils_no_result(bench):
    site = Site(bench, {"s": join("src", "out")}, src="A")
    site.build()
    for _ in range(2):
        site.save(out="Z")
        site.build(s="restored")
        assert site["out"] == "A"


@pytest.mark.case("R2.3", "F2")
def test_a_renamed_step_keeps_its_results(bench):
    site = Site(bench, {"old": join("src", "out")}, src="A")
    site.build()
    site.define({"new": join("src", "out")})
    site.build(new="fresh")


@pytest.mark.case("R2.6", "F3")
def test_being_fresh_is_a_use_and_being_planned_is_not(bench):
    site = Site(bench, {name: join("src", name) for name in "ab"}, src="A")
    site.build()
    bench.clock.advance(days=5)
    site.build("a")
    site.plan("b")
    bench.clock.advance(days=3)
    assert site.prune(3) == 1
    site.build(a="fresh", b="ran")


@pytest.mark.case("R2.7")
def test_pruning_frees_space_and_spares_shared_content(bench):
    big = step("head -c 3000000 /dev/urandom > big; cp src twin", "src", "big twin")
    site = Site(bench, {"big": big, "small": join("src", "small")}, src="A")
    site.build("big")
    bench.clock.advance(days=5)
    site.build("small")
    assert site.prune(1) == 1 and site.stored_bytes() < 1_000_000
    site.save(small="Z")
    site.build("small", small="restored")
    assert (site["small"], site["twin"]) == ("A", "A")

import pytest
from support import DUPLICATE, SYNTAX, TYPE, Error, expect


@pytest.mark.case("R2.1", "R1.2")
def test_includes_are_found_from_the_real_file_and_land_in_their_block(bench):
    files = {
        "lib/db.cfg": 'pool { include "parts/p.cfg" }',
        "lib/parts/p.cfg": "n = 1",
        "lib/bad.cfg": "\n x = ?",
    }
    (bench.files / "short.cfg").symlink_to("lib/db.cfg")
    outcomes = {
        'a.b { include "short.cfg" }': {"a": {"b": {"pool": {"n": 1}}}},
        'include "lib/parts/../bad.cfg"': Error("syntax", file="lib/bad.cfg", line=2, column=6),
    }
    expect(bench, outcomes, files)


@pytest.mark.case("R2.2")
def test_the_later_statement_wins_across_files(bench):
    outcomes = {
        'n = 0; b.z = 0; include "base.cfg"; b.x = 5; l = [3]': {
            "n": 1,
            "b": {"x": 5, "y": 2, "z": 0},
            "l": [3],
        },
        'include "base.cfg"; n.k = 1; b = null; l {}': {"n": {"k": 1}, "b": None, "l": {}},
        'n = 0; include "base.cfg"; ‸n = 2': DUPLICATE,
    }
    expect(bench, outcomes, {"base.cfg": "n = 1; b { x = 1; y = 2 }; l = [1, 2]"})


@pytest.mark.case("R2.3", "R2.9")
def test_optional_includes_forgive_only_absence(bench):
    outcomes = {
        'include? "no/such.cfg"; include = true; unset { include.unset = 1 }': {
            "include": True,
            "unset": {"include": {"unset": 1}},
        },
        'a { ‸include? "latin.cfg" }': Error("unreadable"),
        '\n‸include? "data"': Error("unreadable"),
        'include? "needy.cfg"': Error("unreadable", file="needy.cfg", line=1, column=1),
        'include ‸? "x.cfg"': SYNTAX,
    }
    expect(bench, outcomes, {"latin.cfg": b"# \xe9", "needy.cfg": 'include "gone.cfg"'})


@pytest.mark.case("R2.4", capability="graphs")
def test_an_include_cycle_lists_its_loop_and_no_more(bench):
    files = {
        "z.cfg": 'include "leaf.cfg"; include "d/b.cfg"',
        "d/b.cfg": '\nx { include? "../alias.cfg" }',
        "leaf.cfg": "",
    }
    (bench.files / "alias.cfg").symlink_to("z.cfg")
    outcomes = {
        '‸include "./t0.cfg"': Error("include-cycle", chain=["t0.cfg"]),
        'include "z.cfg"': Error(
            "include-cycle", chain=["z.cfg", "d/b.cfg"], file="d/b.cfg", line=2, column=5
        ),
    }
    expect(bench, outcomes, files)


@pytest.mark.case("R2.5", "F2", capability="graphs")
def test_a_shared_base_applies_once_in_each_place(bench):
    files = {
        "base.cfg": "n = 1; l += [0]",
        "eu.cfg": 'include "base.cfg"; n = 2',
        "web.cfg": 'include "./base.cfg"',
    }
    source = 'l = []; include "eu.cfg"; include "web.cfg"'
    source += '; sub { l = []; include "web.cfg" }; sub { include "base.cfg" }'
    expect(bench, {source: {"n": 2, "l": [0], "sub": {"n": 1, "l": [0]}}}, files)


@pytest.mark.case("R2.1", "F2", capability="graphs")
def test_a_deep_ladder_of_includes(bench):
    files = {f"f{n}.cfg": f'include "f{n + 1}.cfg"\n' * 2 for n in range(1100)} | {"f1100.cfg": "end = true"}
    expect(bench, {'include "f0.cfg"': {"end": True}}, files)


@pytest.mark.case("R2.6")
def test_unset_clears_the_way(bench):
    outcomes = {
        "a { x = 1; y = 2 }; unset a; a.x = 3; unset never": {"a": {"x": 3}},
        "a = 1; unset a; a { b = 1; unset b; unset a }": {"a": {}},
        "a.b = 1; ab = 1; unset a; ‸ab = 2": DUPLICATE,
        "a.b = 1; unset ‸a.b": SYNTAX,
    }
    expect(bench, outcomes)


@pytest.mark.case("R2.7")
def test_adding_to_lists(bench):
    outcomes = {
        "a = [1]; a += [[2], 1]; a += []": {"a": [1, [2], 1]},
        'a = "x"; ‸a += ["y"]': TYPE,
        "a = [1]; a += [2]; ‸a += 3": TYPE,
        "a.b = 1; ‸a += [1]": TYPE,
        'include "wrong.cfg"; a = 5; unset b': {"a": 5},
    }
    expect(bench, outcomes, {"wrong.cfg": "a = 1; a += [2]; b = []; b += 3"})


@pytest.mark.case("R2.8", "F3")
def test_adding_to_nothing_starts_a_list(bench):
    expect(
        bench,
        {"a.b += [1]; c = [1]; unset c; c += [2]": {"a": {"b": [1]}, "c": [2]}, "a = null; ‸a += [1]": TYPE},
    )

import pytest
from support import MISSING, SYNTAX, TYPE, Error, expect


def cycle(*keys):
    return Error("cycle", keys=list(keys))


@pytest.mark.case("R3.1", "R3.2")
def test_references_keep_types_and_strings_take_words(bench):
    outcomes = {
        "b.t = true; l = [$b, $m]; l += $m; m = [null]": {
            "b": {"t": True},
            "l": [{"t": True}, [None], None],
            "m": [None],
        },
        r'a = "${t}/${n}/${s}"; t = false; n = 2s; s = "\${t}"': {
            "a": "false/2000/${t}",
            "t": False,
            "n": 2000,
            "s": "${t}",
        },
        'l = []; a = "é\\n‸${l}"': TYPE,
        'b {}; a = "‸${b}"': TYPE,
    }
    expect(bench, outcomes)


@pytest.mark.case("R3.1", "R3.2", capability="parsing")
def test_malformed_references_are_located_at_the_dollar(bench):
    values = ["‸$ b", "‸$", "‸$b.", "‸$.", "‸${b}", '"\\t‸${}"', '"${b}‸${ b}"', '"‸${b" # }', '"‸${b..c}"']
    expect(bench, {f"b = 1; a = {value}": SYNTAX for value in values})


@pytest.mark.case("R3.2", "F4")
def test_null_has_no_place_in_a_string(bench):
    expect(bench, {'host = null; url = "pg://‸${host}"': TYPE})


@pytest.mark.case("R3.3", "R3.6")
def test_dots_count_from_the_setting_wherever_the_file_lands(bench):
    source = 'x = 0; a { x = 1; include "part.cfg" }; b { x = 2; include "part.cfg" }'
    value = {"x": 0} | {name: {"x": x, "in": {"x": 9, "l": [9, x, 0, 0]}} for name, x in (("a", 1), ("b", 2))}
    outcomes = {
        source: value,
        "x = 1; a.b = ‸$...x": MISSING,
        "x = 1; a.b = ‸$.x": MISSING,
        'x = "s"; a = ‸$x.s': MISSING,
    }
    expect(bench, outcomes, {"part.cfg": "in.x = 9; in.l = [$.x, $..x, $...x, $x]"})


@pytest.mark.case("R3.4", "R3.5", capability="graphs")
def test_references_see_only_the_final_settings(bench):
    files = {
        "base.cfg": 'host = "a"; url = "//${host}"; l = $m; m = [1]',
        "junk.cfg": "p = $p; q = $gone; r.s = [$r]",
    }
    outcomes = {
        'include "base.cfg"; l += [3]; host = "b"; m += [2]': {
            "host": "b",
            "url": "//b",
            "l": [1, 2, 3],
            "m": [1, 2],
        },
        'include "junk.cfg"; p = 1; unset q; r = 2': {"p": 1, "r": 2},
        'include "base.cfg"; host = "${host}2"': cycle("host"),
        'include "base.cfg"; unset host': Error("missing", file="base.cfg", line=1, column=22),
    }
    expect(bench, outcomes, files)


@pytest.mark.case("R3.7", capability="graphs")
def test_a_reference_needs_only_what_it_names(bench):
    db = {"admin": 1, "port": 1}
    outcomes = {
        "db.admin = $main.port; main = $alias; alias = $db; db.port = 1": {"db": db, "main": db, "alias": db},
        "a { x = $b.x; y = 1 }; b { x = 2; y = $a.y }": {"a": {"x": 2, "y": 1}, "b": {"x": 2, "y": 1}},
    }
    expect(bench, outcomes)


@pytest.mark.case("R3.8", capability="graphs")
def test_a_cycle_names_its_loop_without_the_way_in(bench):
    outcomes = {
        'a = $z; z = [$ok, $m.n]; ok = $k; k = 1; m.n = "${c}"; c = []; c += $z': cycle("c", "m.n", "z"),
        "first = $a; a { ok = 1; b.c = ‸$a }": cycle("a.b.c"),
        "a = $b.x; b = $a.y": cycle("a", "b"),
    }
    expect(bench, outcomes)


@pytest.mark.case("R3.9", "R3.8", capability="graphs")
def test_long_chains_and_countless_routes(bench):
    chain = "".join(f"k{n} = $k{n + 1}\n" for n in range(3000))
    routes = "".join(f'k{n} = "${{k{n + 1}}}${{k{n + 1}}}"\n' for n in range(80))
    outcomes = {
        chain + "k3000 = 7": {f"k{n}": 7 for n in range(3001)},
        chain + "k3000 = $k2999": cycle("k2999", "k3000"),
        routes + 'k80 = ""': {f"k{n}": "" for n in range(81)},
    }
    expect(bench, outcomes)


@pytest.mark.case("R4.1", "R4.3", capability="graphs")
def test_a_variant_follows_its_original_and_leaves_it_alone(bench):
    files = {"base.cfg": 'db { host = "a"; port = 1; url = "//${.host}" }; r = $db'}
    source = 'include "base.cfg"; r { host = "b"; label = "${.host}:${.port}" }; db.port = 2'
    db = {"host": "a", "port": 2, "url": "//a"}
    expect(bench, {source: {"db": db, "r": db | {"host": "b", "label": "b:2"}}}, files)


@pytest.mark.case("R4.2")
def test_variants_layer_at_every_depth(bench):
    original = "a { p { x = 1; y = 2; l = [1] }; q.x = 1; n = 1; m.x = 1 }\n"
    changes = "b = $a; b.p { unset y; l += [2]; z = 3 }; b { unset q; q.y = 2; n.x = 1; m = 0 }"
    a = {"p": {"x": 1, "y": 2, "l": [1]}, "q": {"x": 1}, "n": 1, "m": {"x": 1}}
    b = {"p": {"x": 1, "l": [1, 2], "z": 3}, "q": {"y": 2}, "n": {"x": 1}, "m": 0}
    outcomes = {original + changes: {"a": a, "b": b}, original + changes + "; c = ‸$b.p.y": MISSING}
    expect(bench, outcomes | {original + "b = $a; ‸b.n += [1]": TYPE})


@pytest.mark.case("R4.4", capability="graphs")
def test_variants_of_variants_in_any_order(bench):
    source = "d = $c.p; d.w = 4; c = $b; c.p.z = 3; b = $a; b.p.y = 2; a.p = $base; base.x = 1"
    x, y, z = {"x": 1}, {"x": 1, "y": 2}, {"x": 1, "y": 2, "z": 3}
    ladder = (
        "".join(f"v{n} = $v{n + 1}; v{n}.own = {n}\n" for n in range(1200)) + "v1200.own = 1200; v1200.x = 1"
    )
    outcomes = {
        source: {"base": x, "a": {"p": x}, "b": {"p": y}, "c": {"p": z}, "d": z | {"w": 4}},
        'include "v.cfg"; b = $c; c.z = 3': {"a": x, "b": {"z": 3}, "c": {"z": 3}},
        ladder: {f"v{n}": {"own": n, "x": 1} for n in range(1201)},
    }
    expect(bench, outcomes, {"v.cfg": "a.x = 1; b = $a; b.y = 2"})


@pytest.mark.case("R4.5", "R4.1", "R1.12")
def test_only_a_reference_to_a_block_is_inherited_from(bench):
    outcomes = {
        "n = 5; v = $n; v.x = 1": {"n": 5, "v": {"x": 1}},
        "v = ‸$gone; v {}": MISSING,
        'n = 5; v = "${n}"; ‸v.x = 1': Error("duplicate"),
        "a {}; v.x = 1; ‸v = $a": Error("duplicate"),
        "a {}; v = $a; v.x = 1; ‸v.x = 2": Error("duplicate"),
    }
    expect(bench, outcomes)


@pytest.mark.case("R4.6", capability="graphs")
def test_variants_make_cycles_only_where_a_value_needs_itself(bench):
    outcomes = {
        "a { x = $b.x; y = $b.z; z = 3 }; b = $a; b.x = 1": {name: {"x": 1, "y": 3, "z": 3} for name in "ab"},
        "a.x = $b.x; b = $a; b.y = 1": Error("cycle"),
        "a = $b; a.x = 1; b = $a; b.y = 1": cycle("a", "b"),
        "a.x = 1; a.inner = ‸$a; a.inner.x = 2": cycle("a.inner"),
    }
    expect(bench, outcomes)

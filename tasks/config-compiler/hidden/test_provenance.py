import pytest
from support import MISSING, Error, lines_of, put


def traced(bench, source, *keys, **others):
    """For each key, its sources as "main:3 base:1". A | in a source is a line break."""
    put(bench, {f"{name}.cfg": text.replace("|", "\n") for name, text in (others | {"main": source}).items()})
    lines = lines_of(bench, "why", "main.cfg", *keys)
    return [" ".join(f"{file.removesuffix('.cfg')}:{row}" for file, row in line["sources"]) for line in lines]


@pytest.mark.case("R5.1")
def test_why_answers_each_key_or_repeats_the_error(bench):
    put(bench, {"good.cfg": "a.b = [true]", "bad.cfg": "a = 1\nb = $c"})
    found, *absent = lines_of(bench, "why", "good.cfg", "a", "b", "a.b.c")
    assert (found["value"], len(absent)) == ({"b": [True]}, 2)
    for line in absent:
        MISSING.check(line)
    first, second = lines_of(bench, "why", "bad.cfg", "a", "z")
    for line in (first, second):
        Error("missing", file="bad.cfg", line=2, column=5).check(line)


@pytest.mark.case("R5.2", "R5.3", capability="graphs")
def test_sources_follow_references_and_skip_what_was_overridden(bench):
    base = 'host = $old|old = 1|url = "${host}"|l = [0]|l += [1]'
    source = 'include "base.cfg"|host = 2|l = [|$url]|l += [$url]; l += []|b {|x = $old|empty {}|}|b.y = 1'
    assert traced(bench, source, "url", "l", "b", "b.empty", base=base) == [
        "base:3 main:2",
        "base:3 main:2 main:3 main:5",
        "base:2 main:7 main:10",
        "",
    ]


@pytest.mark.case("R5.4", capability="graphs")
def test_inherited_settings_name_the_references_on_their_way(bench):
    source = "a.p.x = 1|a.p.y = 2|a.l = [1]|b = $a|c = $b|c.p.y = 3|c.l += [2]|d = $c.p.x|e = $c.p.y"
    assert traced(bench, source, "b.p.y", "c.p.y", "c.l", "d", "e", "c.p") == [
        "main:2 main:4",
        "main:6",
        "main:3 main:4 main:5 main:7",
        "main:1 main:4 main:5 main:8",
        "main:6 main:9",
        "main:1 main:4 main:5 main:6",
    ]


@pytest.mark.case("R5.2", "R3.9", capability="graphs")
def test_tracing_copes_with_long_chains_of_many_routes(bench):
    source = "".join(f'k{n} = "${{k{n + 1}}}${{k{n + 1}}}"|' for n in range(1500)) + 'k1500 = ""'
    assert traced(bench, source, "k0") == [" ".join(f"main:{n}" for n in range(1, 1502))]


@pytest.mark.case("R5.5", capability="graphs")
def test_inputs_include_what_is_not_there_yet(bench):
    files = {
        "top.cfg": 'include "lib/b.cfg"; x { include "lib/a.cfg" }; y = $gone',
        "lib/a.cfg": 'include? "../z.cfg"',
    }
    put(
        bench,
        files | {"lib/b.cfg": 'include "a.cfg"; include? "local.cfg"', "loop.cfg": 'include "loop.cfg"'},
    )
    top, loop, part = lines_of(bench, "inputs", "top.cfg", "loop.cfg", "lib/a.cfg")
    assert (top["files"], top["absent"]) == (
        ["lib/a.cfg", "lib/b.cfg", "top.cfg"],
        ["lib/local.cfg", "z.cfg"],
    )
    assert (part["files"], part["absent"]) == (["lib/a.cfg"], ["z.cfg"])
    Error("include-cycle").check(loop)

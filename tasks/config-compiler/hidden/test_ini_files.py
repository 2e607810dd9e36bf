import pytest
from support import DUPLICATE, MISSING, SYNTAX, Error, expect, lines_of, put

LINKED = "[db]\nport = 1\nurl = %(Host)s:%(port)s\n[web.front]\nport = %(db.port)s\n[DEFAULT]\nhost = h\n"
MOUNTED = 'db.port = 0; old { include "FILE"; db.port = 2; db.host = "new" }'
MOUNTED_VALUE = {
    "db": {"port": 0},
    "old": {"db": {"port": 2, "url": "new:2", "host": "new"}, "web": {"front": {"port": 2, "host": "h"}}},
}


@pytest.mark.case("R6.1", "R6.2", "R6.3", capability="migration")
def test_old_files_are_read_as_they_were_typed(bench):
    source = b"Top: a=b\r\n  # note\r\n[ Main  DB.Pool ] ; why\r\nMax Size = c:d;e #f\t; g\r\n[none]\r\n"
    source += b"[main db.pool]\r\nby=J\xfcrgen\x85x"
    value = {"top": "a=b", "main_db": {"pool": {"max_size": "c:d;e #f", "by": "Jürgen\x85x"}}, "none": {}}
    expect(bench, {source: value, "\ufeffby = Jürgen": {"by": "Jürgen"}}, suffix="INI")


@pytest.mark.case("R6.3", "R6.6", capability="parsing")
def test_errors_in_old_files_are_located_by_line(bench):
    outcomes = dict.fromkeys(
        ["a = 1\n\n‸words", "‸[a", "‸a.b = 1", "‸[a..b]", "[a]\n‸  = 1", "‸2nd = 1"], SYNTAX
    )
    outcomes |= dict.fromkeys(
        ["[a]\nb = 1\n‸[a.b.c]", "[a.b]\n[a]\n‸b = 1", "a = %(x.y)s\n‸[a]\n[x]\ny = 1"], DUPLICATE
    )
    expect(bench, outcomes | {"[a]\n‸b = x\n  %(gone)s": MISSING}, suffix="ini")


@pytest.mark.case("R6.4", capability="migration")
def test_indented_lines_continue_a_value(bench):
    source = "[s]\n  a = one ; c\n\n; c\n\tb = two\n  [t]\nn =\n  5\nl[] = x,\n y\n[u]\n k: v"
    expect(
        bench,
        {source: {"s": {"a": "one b = two [t]", "n": 5, "l": ["x", "y"]}, "u": {"k": "v"}}},
        suffix="ini",
    )


@pytest.mark.case("R6.5", capability="migration")
def test_old_values_get_their_old_types(bench):
    source = (
        'l[] = ON, No,, 0, -12, 0755, 1_0, 5s, null, "yes", "7", "a, C:\\new\\${x}\ne =\nnone[] =\ns = a, b'
    )
    items = [True, False, 0, -12, "0755", "1_0", "5s", "null", "yes", "7", '"a', "C:\\new\\${x}"]
    expect(bench, {source: {"l": items, "e": "", "none": [], "s": "a, b"}}, suffix="ini")


@pytest.mark.case("R6.6", capability="migration")
def test_old_references_and_percent_signs(bench):
    source = '[My Sec]\nn = 5\na = %(N)s\nb = "%(my sec.n)s"\nc = 80% %%(n)s %%%(n)s %(n)d\nl[] = %(n)s, x'
    value = {"n": 5, "a": 5, "b": "5", "c": "80% %(n)s %5 %(n)d", "l": [5, "x"]}
    expect(bench, {source: {"my_sec": value}, "n = 1\n[s]\n‸a = %(n)s": MISSING}, suffix="ini")


@pytest.mark.case("R6.7", capability="migration")
def test_defaults_are_read_afresh_in_each_section(bench):
    source = "top = 1\n[a]\nname = x\n[DEFAULT]\nname = any\nlog = %(name)s.log\n[b.c]\n"
    value = {"top": 1, "a": {"name": "x", "log": "x.log"}, "b": {"c": {"name": "any", "log": "any.log"}}}
    expect(bench, {source: value}, suffix="ini")


@pytest.mark.case("R6.8", "F5", capability="migration")
def test_the_first_of_two_keys_counts(bench):
    source = "[a]\nk = first\nK = second\n  more\n[b]\n[A]\nk = %(gone)s"
    expect(bench, {source: {"a": {"k": "first"}, "b": {}}}, suffix="ini")


@pytest.mark.case("R6.1", "R6.6", "R5.2", capability="migration")
def test_an_old_file_is_a_layer_like_any_other(bench):
    expect(bench, {MOUNTED.replace("FILE", "old.ini"): MOUNTED_VALUE}, {"old.ini": LINKED})
    [line] = lines_of(bench, "why", "old.ini", "db.url")
    assert line["sources"] == [["old.ini", 2], ["old.ini", 3], ["old.ini", 7]]


@pytest.mark.case("R6.9", capability="migration")
def test_converted_files_keep_their_references_alive(bench):
    put(bench, {"old.ini": LINKED, "needy.ini": "[a]\nx = %(b.y)s!"})
    linked, needy = (line["text"] for line in lines_of(bench, "convert", "old.ini", "needy.ini"))
    for name in ("old.ini", "needy.ini"):
        (bench.files / name).unlink()
    outcomes = {
        MOUNTED.replace("FILE", "new.cfg"): MOUNTED_VALUE,
        'm { include "needy.cfg"; b.y = 1 }': {"m": {"a": {"x": "1!"}, "b": {"y": 1}}},
    }
    expect(bench, outcomes, {"new.cfg": linked, "needy.cfg": needy})


@pytest.mark.case("R6.9", "R6.5", capability="migration")
def test_converted_values_survive_the_new_syntax(bench):
    source = (
        b'include = say "hi" \\n ${x} #1 \xe9\nunset[] = 007, off, 5s\nn = 3\ncost = $%(n)s{%(n)s}$\n[empty]'
    )
    put(bench, {"old.ini": source, "bad.ini": "a = 1\n[a]"})
    good, bad = lines_of(bench, "convert", "old.ini", "bad.ini")
    Error("duplicate", line=2).check(bad)
    value = {"include": 'say "hi" \\n ${x} #1 é', "unset": ["007", False, "5s"], "n": 3, "cost": "$3{3}$"}
    expect(bench, {good["text"]: value | {"empty": {}}})


@pytest.mark.case("R6.10", capability="migration")
def test_old_services_get_flat_strings(bench):
    source = 'db { read-only = false; wait = 1s; note = "a,b"; no = null; none {} }'
    source += '; l = [1, true, "x"]; e = []; c = $db'
    db = {"READ_ONLY": "no", "WAIT": "1000", "NOTE": "a,b"}
    variables = {f"{block}_{name}": text for block in ("DB", "C") for name, text in db.items()}
    expect(bench, {source: variables | {"L": "1,yes,x", "E": ""}, "a = ‸$b": MISSING}, command="env")


@pytest.mark.case("R6.11", capability="migration")
def test_what_old_services_would_misread_is_refused(bench):
    outcomes = {
        "a_b = 1; a.b = 1; A-b = 2; ok = 1": Error("env", keys=["A-b", "a.b", "a_b"]),
        'z = [null]; y = [[1]]; x.l = ["a,b"]; w = [$e]; e {}; v = ["a"]': Error(
            "env", keys=["w", "x.l", "y", "z"]
        ),
        "a_b = null; a.b = 1": {"A_B": "1"},
    }
    expect(bench, outcomes, command="env")

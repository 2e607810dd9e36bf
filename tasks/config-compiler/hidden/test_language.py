import pytest
from support import DUPLICATE, SYNTAX, Error, expect, lines_of, put


@pytest.mark.case("R1.1", "R1.2")
def test_each_file_gets_its_line_and_its_true_name(bench):
    put(bench, {"d/ok.cfg": "a = 1", "d/bad.cfg": "a", "latin.cfg": b'a = "\xe9"', "empty.cfg": ""})
    (bench.files / "link.cfg").symlink_to("d/bad.cfg")
    names = ["gone.cfg", "d", "latin.cfg", "d/../link.cfg", "d/ok.cfg", "empty.cfg"]
    *unreadable, bad, good, empty = lines_of(bench, "compile", *names)
    for line in unreadable:
        Error("unreadable").check(line)
    Error("syntax", file="d/bad.cfg").check(bad)
    assert (good["value"], empty["value"]) == ({"a": 1}, {})
    assert [bench.run(*words).code for words in (["compile"], ["dance", "empty.cfg"])] == [2, 2]


@pytest.mark.case("R1.3", "R1.10", capability="parsing")
def test_statements_end_where_they_should(bench):
    outcomes = {
        ";;a\t=1;b{c=2}# }\n\n;d{\n}": {"a": 1, "b": {"c": 2}, "d": {}},
        "a = 1 ‸b = 2": SYNTAX,
        "a {} ‸b = 2": SYNTAX,
        "a‸\n{}": SYNTAX,
        "a = # soon‸\n1": SYNTAX,
        "a = ‸{ b = 1 }": SYNTAX,
        "a = 1 ‸}": SYNTAX,
        "a ‸: 1": SYNTAX,
        "a = ‸": SYNTAX,
    }
    expect(bench, outcomes)


@pytest.mark.case("R1.4", "R1.10", capability="parsing")
def test_keys_are_whole_words(bench):
    outcomes = {
        "true._x-1.null = 1; true { y = 2 }; A = 3; a = 4": {
            "true": {"_x-1": {"null": 1}, "y": 2},
            "A": 3,
            "a": 4,
        }
    }
    faulty = ["‸a..b = 1", "‸a. b = 1", "a ‸.b = 1", "‸a.1 = 1", "‸-a = 1", "caf‸é = 1", '‸"a" = 1']
    expect(bench, outcomes | dict.fromkeys(faulty, SYNTAX))


@pytest.mark.case("R1.5", "R1.6", capability="parsing")
def test_numbers_and_durations(bench):
    source = "a = [-1_000, 0, 9007199254740993, true, null, 5ms, 1m5ms, 1d2h3m4s5ms, 90m]"
    value = [-1000, 0, 9007199254740993, True, None, 5, 60005, 93784005, 5400000]
    words = ["1__0", "1_", "1.5", "+1", "-", "True", "truex", "1s1m", "1s1s", "1m30", "-5s", "1_0s", "٣"]
    expect(bench, {source: {"a": value}} | {f"a = ‸{word}": SYNTAX for word in words})


@pytest.mark.case("R1.5", "F1", capability="parsing")
def test_a_zero_in_front_is_refused(bench):
    expect(bench, {"a = 1m05s": {"a": 65000}} | {f"a = ‸{word}": SYNTAX for word in ("0755", "-07", "0_1")})


@pytest.mark.case("R1.7", "R1.10", capability="parsing")
def test_strings_and_their_escapes(bench):
    outcomes = {
        r'a = "#; \\n\n\t\"\${x} $5 $\u{1F600}\u{5c}n$"': {"a": '#; \\n\n\t"${x} $5 $😀\\n$'},
        'a = ""': {"a": ""},
    }
    faulty = [
        rf'a = "ok ‸\{escape}"' for escape in ("r", "u0041", "u{}", "u{D800}", "u{110000}", "u{0000041}")
    ]
    expect(bench, outcomes | dict.fromkeys([*faulty, 'a = ‸"open\nb = "x"', r'a = [‸"x\"'], SYNTAX))


@pytest.mark.case("R1.8", "R1.2", capability="parsing")
def test_texts_lose_their_margin_and_nothing_else(bench):
    outcomes = {
        'a = """\r\n    x\\n ${y} # """\r\n \r\n     \r\n  z\r\n  """; b = 1': {
            "a": '  x\\n ${y} # """\n\n   \nz\n',
            "b": 1,
        },
        'a = ["""\n""", 1]': {"a": ["", 1]},
        'a = """\n  x\n‸ y\n  """': SYNTAX,
        'a = """\n‸\t\tx\n  """': SYNTAX,
        'a { b = ‸"""\n  x\n}': SYNTAX,
    }
    expect(bench, outcomes)


@pytest.mark.case("R1.9", "R1.10", capability="parsing")
def test_lists_and_brackets_left_open(bench):
    outcomes = {"a = [ # one\n 1\n , [[], 2,],\n\n]": {"a": [1, [[], 2]]}}
    faulty = ["a = [‸,]", "a = [1,‸,]", "a = [1\n‸2]", "a = [1‸; 2]", "a { b = [1 ‸}"]
    faulty += ["a ‸{ b { }\n c = 1\n", "a { b = [[1], ‸[2,\n", "a ‸{ b ="]
    expect(bench, outcomes | dict.fromkeys(faulty, SYNTAX))


@pytest.mark.case("R1.11", "R1.10", capability="parsing")
def test_positions_count_characters_and_the_first_error_wins(bench):
    faulty = ["\ufeffa = ‸x", '\ta = "é😀"\t‸x', "a = 1\r\nb = ‸\r\n", '# \u2028\x0c\x85\na = "\u2028" ‸1']
    faulty += ['a = """\n x\n """\nb = ‸?', 'a ‸1\nb = "open\n@']
    expect(bench, dict.fromkeys(faulty, SYNTAX) | {"a = 1; ‸a = 2\n@": DUPLICATE})


@pytest.mark.case("R1.12")
def test_duplicates_are_found_under_any_spelling(bench):
    faulty = [
        "a.b = 1\na { ‸b = 1 }",
        "a = null; ‸a.b.c = 1",
        "a {}; ‸a = 1",
        "a.b.c = 1; ‸a.b = 1",
        "a = []; ‸a {}",
    ]
    expect(bench, dict.fromkeys(faulty, DUPLICATE) | {"a.b = 1; b = 1; a {}": {"a": {"b": 1}, "b": 1}})


@pytest.mark.case("R1.13", capability="parsing")
def test_nesting_has_a_limit(bench):
    value = []
    for level in range(49):
        value = [value] if level < 24 else {"a": value}
    fifty = "a {" * 25 + "a = " + "[" * 25
    outcomes = {fifty + "]" * 25 + "}" * 25: {"a": value}, fifty + "‸" + "[" * 5000: Error("too-deep")}
    expect(bench, outcomes)

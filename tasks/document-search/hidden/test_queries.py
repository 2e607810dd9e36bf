import pytest


def expect_found(library, queries):
    assert {q: library.found(q) for q in queries} == queries


def expect_mistakes(library, problem, places):
    assert {q: library.mistake(q) for q in places} == {q: (problem, at) for q, at in places.items()}


@pytest.mark.case("R2.1", "R2.2", capability="parsing")
def test_precedence(library):
    library.fill(a="x", b="y", c="y z", d="x z or", e="")
    queries = {"x OR y z": "acd", "x z OR y": "bcd", "(x OR y)z": "cd", "NOT x y": "bc", "NOT x OR z": "bcde"}
    queries |= {"NOT(x OR y)": "e", "x AND NOT z": "a", "x or z": "d", 'x"OR"': "d", "NOT NOT\tx": "ad"}
    expect_found(library, queries)


@pytest.mark.case("R2.3", capability="parsing")
def test_phrases(library):
    library.fill(a="send e-mail at 10:30", b="mail e 30 10", c="no no, no (way) title x")
    library.put("d", "mail", "e")
    queries = {"e-mail": "a", '"E mail"': "a", "10:30": "a", '"no no way"': "c", '"no way no"': ""}
    expect_found(library, queries | {'"way) title:x*"': "c", '"ma*"': ""})


@pytest.mark.case("R2.4", "R2.8", capability="parsing")
def test_prefixes(library):
    library.fill(a="Tenant", b="ten", c="often", d="té\u4e2d")
    expect_found(library, {"TEN*": "ab", "té*": "abd", "tenants*": ""})
    expect_mistakes(library, "bad-prefix", {"x t*": 2, "te*n": 0, "ten**": 0, "e-ma*": 0, "body:*ten": 5})


@pytest.mark.case("R2.5", capability="parsing")
def test_fields(library):
    library.put("a", "y", "x z")
    library.put("b", "x z", "y or tag w")
    queries = {
        "title:x": "a",
        'BODY:"x z"': "b",
        "title:x y": "a",
        "title:(x y)": "",
        "title:(y body:(x))": "b",
    }
    expect_found(
        library, queries | {"title:(NOT x)": "b", "title:OR": "b", "title:tag:w": "b", "body:(x) y": "b"}
    )


@pytest.mark.case("R2.6", "R2.8", capability="parsing")
def test_tags_and_years(library):
    library.put("a", "", tags=["tax-law"], year=987)
    library.put("b", "", tags=["tax"], year=2015)
    library.put("c", "tax 2015")
    queries = {
        "tag:TAX": "b",
        "tag:law": "",
        "tax": "c",
        "year:987": "a",
        "year:..2015": "ab",
        "year:988..": "b",
    }
    expect_found(library, queries | {"year:99..2014": "a", "NOT year:1..9999": "c", "title:(tag:tax)": "b"})
    bad = dict.fromkeys(["year:2016..2015", "year:..", "year:20x5", "year:12345", "year:1..2..3"], 5)
    expect_mistakes(library, "bad-value", bad | {"x tag:a_b": 6, "tag: x": 4})


@pytest.mark.case("R2.7")
def test_each_marked_occurrence_scores_once(library):
    library.put("a", "notice period and notice and no no no", "Notice", tags=["t"])
    queries = {'"notice period"': 2, 'noti* notice "notice period"': 6, '"no no"': 3, "body:notice": 2}
    queries |= {"period OR (and ghost)": 3, "period NOT NOT notice": 1, "period OR NOT and": 1, "tag:t": 0}
    assert {q: library.scores(q)["a"] for q in queries} == queries


@pytest.mark.case("R2.8", capability="parsing")
def test_mistakes_are_located(library):
    expect_mistakes(library, "open-quote", {'"a" "b c': 4, 'title:"a': 6})
    expect_mistakes(library, "open-paren", {"(a (b) c": 0, "(a) title:(b": 10})
    expect_mistakes(library, "stray-paren", {"(a) b) c": 5})
    expect_mistakes(library, "unknown-field", {"a Author:smith": 2})
    missing = {
        "": 0,
        "OR a": 0,
        "a AND ": 6,
        "a NOT": 5,
        "(a OR ) b": 6,
        "a ()": 3,
        "title: a": 6,
        "NOT AND a": 4,
    }
    expect_mistakes(library, "missing-term", missing)


@pytest.mark.case("R2.8", capability="parsing")
def test_positions_count_the_characters_as_typed(library):
    expect_mistakes(library, "stray-paren", {"café \ufb01n )": 8, "  \U0001d4b3ß)": 4})


@pytest.mark.case("R2.9", "F2", capability="parsing")
def test_terms_without_words(library):
    expect_mistakes(library, "no-words", {"smith & sons": 6, 'a ""': 2, 'a "- -"': 2})


@pytest.mark.case("R2.10", "R2.8", capability="parsing")
def test_monsters(library):
    library.fill(a="w999 x", b="y")
    assert library.found(" OR ".join(f"w{n}" for n in range(1001))) == "a"
    assert library.found("NOT " * 2001 + "x") == "b"
    assert library.found("(q OR x NOT " * 50 + "y" + ")" * 50) == ""
    assert library.found("(x) " * 1500) == "a"
    assert library.mistake("x " + "(" * 3000 + "x" + ")" * 3000) == ("too-deep", 52)

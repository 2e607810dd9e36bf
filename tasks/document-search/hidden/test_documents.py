import pytest
from support import ids


@pytest.mark.case("R1.1", "R1.2", "R1.8", "R2.1")
def test_bad_documents_and_parameters(library):
    good = {"title": "t" * 500, "body": "b"}
    faults = [{"title": "t" * 501}, {"body": "é" * 100_001}, {"body": None}, {"tags": "a"}, {"tags": ["A"]}]
    for content in [
        *(good | fault for fault in [*faults, {"year": 0}, {"year": "1"}]),
        [],
        "{",
        {"title": "t"},
    ]:
        library.call("PUT /docs/a", content, expect="invalid")
    library.call("PUT /docs/a.b", good, expect="invalid")
    for parameters in (
        {"q": "b", "limit": 0},
        {"q": "b", "limit": 201},
        {"q": "b", "limit": "x"},
        {},
        {"q": "b" * 10_001},
    ):
        library.search(**parameters, expect="invalid")
    assert library.call("PUT /docs/a", good)["revision"] == 1


@pytest.mark.case("R1.2", "R1.3", "R1.4", "R1.6", "R1.9")
def test_replacing_deleting_and_restarting(library):
    library.put("a", "old words", "Old", tags=["x"], year=1999)
    library.put("a", " new\r\nwords ", tags=["z", "b", "z"])
    library.put("b", "words")
    assert library.call("DELETE /docs/b")["revision"] == 4
    library.restart()
    library.call("DELETE /docs/b", expect="missing")
    expected = {"id": "a", "title": "", "body": " new\r\nwords ", "tags": ["b", "z"], "year": None}
    assert library.call("GET /docs/a").items() >= expected.items()
    assert (library.found("old"), library.found("words"), library.put("c", "")) == ("", "a", 5)


@pytest.mark.case("R1.4", "F1")
def test_an_unchanged_document_makes_no_revision(library):
    library.put("a", "x", tags=["p", "q"])
    library.put("b", "x")
    assert library.put("a", "x", tags=["q", "p", "q"], year=None) == 2
    assert library.put("a", "X", tags=["p", "q"]) == 3


@pytest.mark.case("R1.5", capability="parsing")
def test_words_are_folded_alike_on_both_sides(library):
    library.fill(a="Straße Cafe\u0301s", b="tax_rate \ufb01nal", c="ΟΔΟΣ №5", d="cafe strasse2")
    queries = {"STRASSE": "a", "cafés": "a", "rate final": "b", "οδός": "c", "no5": "c", "CAFÉ": "d"}
    assert {q: library.found(q) for q in queries} == queries


@pytest.mark.case("R1.6", "R1.7", "R1.8")
def test_ranking_and_limits(library):
    library.fill(**dict.fromkeys(["b", "a9", "a10", "Z", *"cdefgh"], "rent due"), half="rent rent rent")
    library.put("top", "due, due", "Rent")
    page = library.search("rent due RENT")
    assert (ids(page), page["total"], page["revision"]) == (["top", "Z", "a10", "a9", *"bcdefg"], 11, 12)
    assert library.scores("rent due RENT", limit=2) == {"top": 5, "Z": 2}

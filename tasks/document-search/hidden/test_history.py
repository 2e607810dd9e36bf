from functools import partial

import pytest
from support import ids

from testkit import race


def rows(page):
    return [(hit["id"], hit["title"], hit["score"]) for hit in page["hits"]]


def synonyms(library, *groups):
    return library.call("PUT /synonyms", {"groups": [group.split() for group in groups]})["revision"]


def changes(library, key):
    return [(c["revision"], c["deleted"]) for c in library.call(f"GET /docs/{key}/changes")["changes"]]


@pytest.mark.case("R3.1", "R3.2", capability="snapshots")
def test_pages_ignore_everything_since_the_first(library):
    for n, key in enumerate("abcdef"):
        library.put(key, "x " * (1 + n % 2), key.upper())
    expected = rows(library.search("x"))
    page = library.search("x", limit=2)
    seen = rows(page)
    for limit, moved, dropped in ((1, "b", "f"), (3, "e", "c")):
        library.put(moved, "x" if moved == "b" else "x x x x", "changed")
        library.call(f"DELETE /docs/{dropped}")
        library.put(f"new{limit}", "x")
        page = library.search(cursor=page["next"], limit=limit)
        assert (page["revision"], page["total"]) == (6, 6)
        seen += rows(page)
    assert (seen, page["next"]) == (expected, None)


@pytest.mark.case("R3.3", "R3.1", capability="snapshots")
def test_a_cursor_outlives_its_use_and_the_process(library):
    library.fill(a="é x", b="é x", c="é x", d="x")
    cursor = library.search('"é x" NOT y', limit=1)["next"]
    assert ids(library.search(cursor=cursor)) == ["b", "c"]
    library.put("b", "y")
    library.restart()
    library.bench.clock.advance(days=400)
    assert ids(library.search(cursor=cursor)) == ["b", "c"]
    for parameters in ({"cursor": "nonsense"}, {"cursor": cursor, "q": "x"}, {"cursor": cursor, "as_of": 4}):
        library.search(**parameters, expect="invalid")


@pytest.mark.case("R3.4", capability="snapshots")
def test_every_past_revision_answers_as_it_did(library):
    queries = ["re*", "NOT rent", "tag:t OR year:2000..", '"rent due"']

    def answers(**when):
        return [
            (page["revision"], page["total"], rows(page))
            for page in (library.search(q, **when) for q in queries)
        ]

    steps = [
        partial(library.put, "a", "rent due", tags=["t"]),
        partial(library.put, "b", "repairs", year=2001),
        partial(library.put, "a", "due rent rent", "Rent"),
        partial(library.call, "DELETE /docs/b"),
        partial(library.put, "b", "rent due", year=1990),
    ]
    then = [answers()]
    for step in steps:
        step()
        then.append(answers())
    assert [answers(as_of=n) for n in range(6)] == then
    assert rows(library.search(cursor=library.search("re*", as_of=2, limit=1)["next"])) == [("b", "", 1)]
    for bad in (6, -1, "x"):
        library.search("x", as_of=bad, expect="invalid")


@pytest.mark.case("R3.5", "R3.6", capability="snapshots")
def test_a_document_through_its_lives(library):
    library.fill(other="", a="one")
    library.put("a", "two")
    library.call("DELETE /docs/a")
    library.put("a", "two")
    assert [library.call("GET /docs/a", as_of=n)["body"] for n in (2, 3, 5)] == ["one", "two", "two"]
    for n in (1, 4):
        library.call("GET /docs/a", as_of=n, expect="missing")
    assert changes(library, "a") == [(2, False), (3, False), (4, True), (5, False)]
    library.call("GET /docs/b/changes", expect="missing")


@pytest.mark.case("R3.7", capability="snapshots")
def test_an_answer_is_the_revision_that_it_names(library):
    def write(prefix):
        return [library.put(f"{prefix}{n}", "x") for n in range(12)]

    def watch():
        return [library.search("x", limit=200) for _ in range(20)]

    first, second, pages = race(partial(write, "a"), partial(write, "b"), watch)
    assert sorted(first + second) == list(range(1, 25))
    assert all(page["revision"] == page["total"] == len(page["hits"]) for page in pages)


@pytest.mark.case("R4.1", "R4.2", "R4.3")
def test_synonyms_apply_to_bare_words_only(library):
    library.put("a", "my lawyer, my attorney")
    assert synonyms(library, "Attorney LAWYÉR") == 2
    library.put("b", "", "my lawyer")
    for groups in ([["a", "b c"]], [["a", "&"]], [["a", 1]], ["ab"], None):
        library.call("PUT /synonyms", {"groups": groups}, expect="invalid")
    assert library.scores("attorney lawyer") == {"a": 2, "b": 3}
    queries = {
        "title:attorney": "b",
        "NOT attorney": "",
        '"attorney"': "a",
        "attorney*": "a",
        "my-attorney": "a",
    }
    assert {q: library.found(q) for q in queries} == queries


@pytest.mark.case("R4.2", "F3")
def test_synonyms_do_not_chain(library):
    library.fill(a="suit", b="case", c="box")
    synonyms(library, "suit case", "case box")
    assert [library.found(q) for q in ("suit", "case", "box")] == ["ab", "abc", "bc"]


@pytest.mark.case("R4.4", "R3.2", capability="snapshots")
def test_cursors_and_the_past_keep_their_own_synonyms(library):
    library.fill(a="suit", b="case", c="box")
    synonyms(library, "Suit case")
    cursor = library.search("suit", limit=1)["next"]
    synonyms(library, "suit box")
    assert ids(library.search(cursor=cursor)) == ["b"]
    assert [library.found("suit", as_of=n) for n in (3, 4, 5)] == ["a", "ab", "ac"]
    assert [library.call("GET /synonyms", as_of=n)["groups"] for n in (3, 4)] == [[], [["Suit", "case"]]]


@pytest.mark.case("R4.5", capability="snapshots")
def test_tag_counts_cover_all_hits_of_that_revision(library):
    for key, body, tags in [("a", "x", ["p", "q"]), ("b", "x", ["p"]), ("c", "y", ["r"])]:
        library.put(key, body, tags=tags)
    page = library.search("x", limit=1)
    library.put("b", "x", tags=["s"])
    assert page["tags"] == library.search(cursor=page["next"])["tags"] == {"p": 2, "q": 1}
    assert library.search("x")["tags"] == {"p": 1, "q": 1, "s": 1}


@pytest.mark.case("R5.1", "R5.2", capability="snapshots")
def test_a_trim_keeps_what_later_revisions_still_show(library):
    synonyms(library, "x y")
    library.fill(a="x", b="x", c="x")
    early = library.search("y", limit=1)["next"]
    library.call("DELETE /docs/c")
    late = library.search("y", limit=1)["next"]
    library.put("b", "z")
    synonyms(library)
    for before in (5, 2):
        library.call("POST /trim", {"before": before})
    library.call("POST /trim", {"before": 8}, expect="invalid")
    library.search(cursor=early, expect="trimmed")
    library.call("GET /docs/a", as_of=4, expect="trimmed")
    assert ids(library.search(cursor=late)) == ["b"]
    assert (changes(library, "c")[-1], library.search("x")["revision"]) == ((5, True), 7)


@pytest.mark.case("R5.3", "R5.4", capability="snapshots")
def test_a_hold_keeps_exactly_its_revision(library):
    library.fill(a="x", b="y")
    synonyms(library, "x y")
    cursor = library.search("x", limit=1)["next"]
    library.call("PUT /holds/smith", {"revision": 3})
    library.fill(a="z", b="z")
    synonyms(library)
    library.call("POST /trim", {"before": 6})
    library.restart()
    assert ids(library.search(cursor=cursor)) == ["b"]
    assert library.call("GET /docs/a", as_of=3)["body"] == "x"
    for n in (2, 4):
        library.search("x", as_of=n, expect="trimmed")


@pytest.mark.case("R5.3", "R5.4", capability="snapshots")
def test_a_revision_goes_with_its_last_hold(library):
    library.fill(a="x", b="x", c="x")
    library.call("PUT /holds/one", {"revision": 2})
    library.call("POST /trim", {"before": 3})
    library.call("PUT /holds/two", {"revision": 2})
    library.call("PUT /holds/two", {"revision": 1}, expect="trimmed")
    library.call("PUT /holds/two", {"revision": 4}, expect="invalid")
    library.call("DELETE /holds/one")
    library.call("DELETE /holds/one", expect="missing")
    assert library.found("x", as_of=2) == "ab"
    library.call("PUT /holds/two", {"revision": 3})
    library.search("x", as_of=2, expect="trimmed")


@pytest.mark.case("R5.6", "R5.7", capability="snapshots")
def test_cursors_carry_on_across_a_purge(library):
    for key in "abcde":
        library.put(key, "x", tags=[key])
    cursor = library.search("x", limit=2)["next"]
    library.call("DELETE /docs/d")
    for key in "bd":
        library.call(f"POST /docs/{key}/purge")
    library.call("POST /docs/ghost/purge", expect="missing")
    library.call("GET /docs/d", as_of=5, expect="missing")
    assert library.put("d", "fresh") == 7
    page = library.search(cursor=cursor)
    assert (ids(page), page["total"], page["tags"]) == (["c", "e"], 3, dict.fromkeys("ace", 1))
    assert (changes(library, "d"), library.found("x")) == ([(7, False)], "ace")


@pytest.mark.case("R5.6", "F4")
def test_a_hold_stops_a_purge_of_what_it_shows(library):
    library.fill(a="x", b="x")
    library.call("DELETE /docs/a")
    library.call("DELETE /docs/b")
    library.call("PUT /holds/smith", {"revision": 3})
    library.call("POST /docs/b/purge", expect="held")
    library.call("POST /docs/a/purge")
    assert library.found("x", as_of=2) == "b"

import itertools
import random

import pytest
from support import Library


def doc(key, text="", inner=""):
    return f"<DOC ID={key}>{inner}<TEXT>{text}</TEXT></DOC>\n"


def problems(answer):
    return [(bad["line"], bad["problem"]) for bad in answer["problems"]]


def fetched(library, key):
    found = library.call(f"GET /docs/{key}")
    return [found[name] for name in ("title", "body", "tags", "year")]


@pytest.mark.case("R6.2", "R6.3", "R6.4", capability="parsing")
def test_the_format_is_read_exactly(library):
    text = "\ufeffheader </TEXT> <title>\r\n<doc owner='j id=no' Year=\"1999\"\r\n id='a'> stray\r\n"
    text += "<Title> Caf&#233; &#xE9;&#32;</tItle><TAGS> Tax-Law, ,b,</TAGS><SCAN>abc</SCAN>"
    text += (
        "<TEXT>\r\n1 < 2 <b>x</b> <document>\r\n&amp;lt; R&D &copy; &#0; &#xD800; &#9999999;\r\n</TEXT></DOC>"
    )
    answer = library.load(text + '<DOC YEAR="" ID=b></DOC>')
    assert (answer["imported"], answer["rejected"]) == (2, 0)
    body = "1 < 2 <b>x</b> <document>\n&lt; R&D &copy; &#0; &#xD800; &#9999999;"
    assert fetched(library, "a") == ["Café é ", body, ["b", "tax-law"], 1999]
    assert fetched(library, "b") == ["", "", [], None]


@pytest.mark.case("R6.5", "R6.1", capability="parsing")
def test_bad_records_are_located_and_spoil_nothing_else(library):
    lines = [
        b"<DOC ID=p><TITLE>one\r",
        b"<TEXT>x</TEXT></TITLE></DOC>",
        b"<DOC\nID=q><TEXT>x",
        b"<DOC ID=a><TEXT>x</TEXT></DOC><DOC ID=r><SCAN>\n</SCAN><SCAN></SCAN></DOC>",
        b"<DOC ID='bad id'><TEXT>x\n</DOC>",
        b"<DOC ID=s YEAR=19O4>\n</DOC><DOC></DOC>",
        b"<DOC ID=t>\n<TEXT>x \xe9</TEXT></DOC>",
        b"<DOC ID=b><SCAN>\xff</SCAN><TEXT>x</TEXT></DOC>",
        b"<DOC ID=u><TEXT>x</TEXT>",
    ]
    answer = library.load(b"\n".join(lines))
    expected = [(2, "misplaced"), (3, "unclosed"), (6, "misplaced"), (8, "misplaced"), (9, "invalid")]
    assert problems(answer) == [*expected, (10, "invalid"), (11, "invalid"), (14, "unclosed")]
    assert (answer["rejected"], library.found("x")) == (8, "ab")


@pytest.mark.case("R6.2", "R6.4", "R6.1", capability="parsing")
def test_a_long_archive_has_no_seams(library):
    # Nearly all of the file is tags, so wherever it is cut into blocks, tags are cut too.
    body = "é&amp;\r\n\u4e2d" * 20_000
    text = "".join(f"<DOC ID=d{n} NOTE={'n' * (200 + n % 37)}></DOC>\n" for n in range(1200))
    answer = library.load(text + doc("long", body) + "<DOC></DOC>\n" * 130)
    assert (answer["imported"], answer["rejected"]) == (1201, 130)
    assert problems(answer) == [(21_202 + n, "invalid") for n in range(100)]
    assert fetched(library, "long")[1] == "é&\n\u4e2d" * 20_000


@pytest.mark.case("R6.6", "F5", "R6.7", "R6.1")
def test_repeated_and_existing_ids(library):
    library.fill(ours="mine", deleted="mine")
    library.call("DELETE /docs/deleted")
    text = doc("a", "first") + doc("ours", "old") + doc("a", "last") + doc("deleted", "old") + "<DOC ID=a>"
    answer = library.load(text)
    assert (answer["revision"], answer["imported"], answer["rejected"]) == (4, 2, 1)
    assert [library.found(q) for q in ("first", "last", "old", "mine")] == ["", "a", "deleted", "ours"]
    assert (library.load(text)["imported"], library.search("x")["revision"]) == (0, 4)
    library.call("POST /imports", {"file": "data/archive.exp"}, expect="invalid")
    library.call("POST /imports", {"file": "other.exp"}, expect="missing")


@pytest.mark.case("R6.7", capability="snapshots")
def test_an_import_killed_part_way_never_shows(bench):
    wire = bench.tripwire()
    library = Library(bench, tripwire=wire)
    for attempt in itertools.count():
        before = library.put("marker", str(attempt))
        wire.kill_at(1 + attempt * (attempt + 1) // 2)
        try:
            library.load("".join(doc(f"d{attempt}-{n}", f"batch{attempt}") for n in range(40)))
        except OSError:
            assert wire.tripped
        wire.disarm()
        if tripped := wire.tripped:
            library.service.kill()
            library = Library(bench, tripwire=wire)
        after = library.put("marker", "next")
        assert (after - before, library.search(f"batch{attempt}")["total"]) in [(1, 0), (2, 40)]
        assert library.search(f"batch{attempt}", as_of=before)["total"] == 0
        if not tripped:
            assert after - before == 2
            break


@pytest.mark.case("R6.8", capability="bounded-resources")
def test_memory_does_not_follow_the_size_of_the_archive(library):
    library.load(doc("tiny", "lease"))
    library.search("lease")
    small = library.service.peak_memory
    with (library.bench.files / "big.exp").open("w") as archive:
        archive.write(doc("scanned", "lease", f"<SCAN>{'QUJD' * 7_000_000}</SCAN>"))
        archive.writelines(doc(f"d{n}", f"lease {'-' * 99_000} signed {n}") for n in range(260))
    assert library.call("POST /imports", {"file": "big.exp"})["imported"] == 261
    page = library.search('"lease signed"', limit=200)
    assert (page["total"], len(library.search(cursor=page["next"], limit=200)["hits"])) == (260, 60)
    assert library.service.peak_memory - small < 16 * 2**20


def cost_at_two_sizes(library, work):
    """CPU seconds with 80 documents, and with 4,000."""
    costs = []
    library.put("needle", "common zebra", tags=["rare"])
    for numbers in (range(80), range(80, 4000)):
        assert library.load("".join(doc(f"d{n}", f"common w{n} common") for n in numbers))["imported"]
        work(1)
        start = library.service.cpu_seconds
        work(20)
        costs.append(library.service.cpu_seconds - start)
    return costs


@pytest.mark.case("R6.9", capability="bounded-resources")
def test_a_rare_term_makes_a_search_cheap(library):
    queries = {"common zebra": 1, '"common zebra"': 1, "zeb* NOT common": 0, "common tag:rare": 1}

    def search(times):
        for _ in range(times):
            assert {q: library.search(q)["total"] for q in queries} == queries

    small, large = cost_at_two_sizes(library, search)
    assert large < 4 * small + 0.15


@pytest.mark.case("R6.10", capability="bounded-resources")
def test_a_write_costs_only_its_own_document(library):
    def write(times):
        for _ in range(times):
            library.put("one", "common draft")
            library.put("one", "common final")
            library.call("DELETE /docs/one")

    small, large = cost_at_two_sizes(library, write)
    assert large < 4 * small + 0.15


@pytest.mark.case("R5.5", capability="bounded-resources")
def test_rewriting_and_trimming_stops_the_growth(library):
    dice, sizes = random.Random(3), []
    symbols = bytes(b"!#$%&()*+,-./:;<=>?@[]^{|}~ `'\"\\"[n % 32] for n in range(256))
    library.call("PUT /holds/old", {"revision": library.put("d0", "evidence")})
    for _ in range(22):
        for n in range(10):
            revision = library.put(f"d{n}", dice.randbytes(99_000).translate(symbols).decode())
        library.call("POST /trim", {"before": revision})
        sizes.append(sum(file.stat().st_size for file in library.bench.data.rglob("*") if file.is_file()))
    # The last 16 rounds write 16 MB, or 10 MB if compressed.
    assert min(sizes[-4:]) < max(sizes[:6]) + 5 * 2**20
    assert library.found("evidence", as_of=1) == "d0"

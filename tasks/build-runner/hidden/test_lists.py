import pytest
from support import Site, join, step


def book(run="cat $(cat names) > book"):
    return step(run, out="book", lists=["names"])


SCANNED = {"scan": join("toc", "names"), "book": book(), "p": join("src", "p"), "q": join("src src", "q")}


@pytest.mark.case("R5.1", capability="graphs")
def test_only_what_is_listed_now_is_in_the_recipe(bench):
    site = Site(bench, {"book": book("cat ch? > book")}, names="\r\n  ./ch1 \r\n", ch1="A", ch2="B")
    site.build()
    site.save(ch1="C")
    site.build(book="ran")
    site.save(ch2="D")
    site.build(book="fresh")
    assert site["book"] == "C"


@pytest.mark.case("R5.2", "R5.3", capability="graphs")
def test_a_stale_list_pulls_in_nothing(bench):
    site = Site(bench, SCANNED, toc="p\n", src="A")
    site.build("book", scan="ran", p="ran", book="ran")
    site.save(toc="q\n", src="B")
    site.build("-j", 3, "book", scan="ran", q="ran", book="ran")
    assert (site["book"], site["p"]) == ("BB", "A")


@pytest.mark.case("R5.4", capability="graphs")
def test_lists_lead_to_made_lists_and_back(bench):
    steps = {"book": book("cp p book"), "more": join("toc", "more"), "p": join("src", "p")}
    site = Site(bench, steps, names="@more\n", toc="@./names\np\n", src="A")
    site.build("book", more="ran", p="ran", book="ran")


@pytest.mark.case("R5.5")
def test_an_unsound_list_fails_its_step(bench):
    site = Site(bench, up="../x\n", binary=b"\xff\n", dangling="@nowhere\n")
    site.define({"s": step(": > s", out="s", lists=["up"])})
    site.build(s="failed")
    site.save(up="@binary\n")
    site.build(s="failed")
    site.save(up="@dangling\n")
    site.build(s="failed")


@pytest.mark.case("R5.5", "F4")
def test_a_listed_source_may_be_absent_until_it_appears(bench):
    site = Site(bench, {"book": book("ls > book")}, names="extra\n")
    site.build(book="ran")
    site.save(extra="")
    site.build(book="ran")
    assert "extra" in site["book"]


@pytest.mark.case("R5.6", "R5.3", capability="graphs")
def test_a_discovered_cycle_fails_its_members_until_the_list_changes(bench):
    steps = SCANNED | {"index": join("book", "index"), "ship": join("index", "ship")}
    site = Site(bench, steps, toc="index\n", src="A")
    site.build("-j", 2, "ship", scan="ran", book="failed", index="failed", ship="blocked")
    site.save(toc="src\n")
    site.build("ship", scan="ran", book="ran", index="ran", ship="ran")


@pytest.mark.case("R5.7", capability="graphs")
def test_plan_reads_a_list_as_it_would_be_restored(bench):
    site = Site(bench, SCANNED, src="A")
    for toc in "pq":
        site.save(toc=toc)
        site.build("book")
    site.save(toc="p")
    assert site.plan("book") == {"scan": "restore", "p": "fresh", "book": "restore"}
    site.save(toc="p\nq")
    assert site.plan("book") == {"scan": "run", "book": "unknown"}

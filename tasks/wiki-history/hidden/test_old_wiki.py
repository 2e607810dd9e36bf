import pytest
from support import Author, good, record, refusal


@pytest.mark.case("R5.1", "R5.3", capability="snapshots")
def test_records_become_editions_in_time_order(bench):
    ines = Author(bench)
    ines.plant(Home="")
    answer = ines.bring(
        record("tree ferns", "2014-05-02T08:00:00", "two\r\n", ""),
        record("Tree_ferns", "2014-05-02T09:00:00+02:00", "one"),
        record("Ivy", 1399017600, "ivy"),
        record("TREE FERNS", "2015-01-01T00:00:00Z", "two\n"),
    )
    assert good(answer)["edition"] == 4
    assert ines.history("tree ferns") == [(3, "unknown", "Tree ferns"), (2, "olu", "Tree ferns")]
    assert (ines.text("tree ferns"), ines.titles("/pages", at=3)) == ("two\n", ["Home", "Tree ferns"])


@pytest.mark.case("R5.2", "R5.7")
def test_misfits_are_skipped_and_clashes_refuse_everything(bench):
    ines = Author(bench)
    misfits = [record("a/b", 1, ""), record("B", "never", ""), record("C", 1, None), "junk", {}]
    assert good(ines.bring(record("A", 1, ""), *misfits))["skipped"] == [1, 2, 3, 4, 5]
    good(ines.rename("A", "Z"))
    assert refusal(ines.bring(record("New", 1, ""), record("a", 2, ""))) == (409, "exists")
    assert ines.titles("/pages") == ["Z"]


@pytest.mark.case("R5.4", "R5.5", capability="graphs")
def test_redirect_chains_become_former_titles(bench):
    ines = Author(bench)
    ines.plant(Oak="oak")
    good(ines.rename("Oak", "Quercus"))
    chain = [record(f"R{n}", 5, f"#redirect [[r{n + 1}]]\r\n") for n in range(1100)]
    others = [record("R0", 1, "stub"), record("R1100", 1, "#REDIRECT [[oak]]")]
    revived = [record("Back", 1, "#REDIRECT [[Oak]]"), record("Back", 2, "{{R0}}")]
    assert good(ines.bring(*chain, *others, *revived))["edition"] == 5
    assert (ines.titles("/pages"), ines.text("Back", "rendered")) == (["Back", "Quercus"], "oak")
    assert (ines.titles("/wanted", at=4), len(ines.history("R0"))) == (["r0"], 2)


@pytest.mark.case("R5.6", "F5", capability="graphs")
def test_broken_redirects_stay_pages(bench):
    ines = Author(bench)
    hops = {"A": "B", "B": "A", "C": "A", "D": "Nowhere", "E": "D", "F": "F"}
    answer = ines.bring(
        record("A", 1, "old"), *[record(old, 2, f"#REDIRECT [[{new}]]") for old, new in hops.items()]
    )
    assert good(answer)["edition"] == 7
    assert (ines.titles("/pages"), ines.text("A", at=1)) == (list(hops), "old")

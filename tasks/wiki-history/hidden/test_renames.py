from functools import partial

import pytest
from support import Author, good, refusal

from testkit import race


@pytest.mark.case("R4.1")
def test_refusals_of_a_rename(bench):
    ines = Author(bench)
    ines.plant(A="a", B="b", C="c")
    ines.plant(A="edited", C=None)
    good(ines.rename("A", "D", 1))
    words = [refusal(ines.rename(title, "d", 1)) for title in "ZCAB"]
    assert words == [(404, "no_page"), (409, "deleted"), (409, "conflict"), (409, "exists")]
    assert ines.text("D") == "edited"


@pytest.mark.case("R4.2", "R4.8", capability="snapshots")
def test_history_goes_on_under_the_new_title(bench):
    ines = Author(bench)
    ines.plant(A="[[A|me]]")
    good(ines.rename("A", "B", by="olu"))
    assert ines.history("B") == [(2, "olu", "B"), (1, "ines", "A")]
    assert (ines.text("A", at=1), ines.text("A")) == ("[[A|me]]", "[[B|me]]")
    assert refusal(ines.look("/pages/B", at=1)) == (404, "no_page")


@pytest.mark.case("R4.3", "R4.4", capability="graphs")
def test_former_titles_lead_on_until_the_page_is_deleted(bench):
    ines = Author(bench)
    ines.plant(Home="{{Oak}}")
    for old, new in ("Home", "B"), ("B", "C"):
        good(ines.rename(old, new))
    ines.plant(Oak="[[b]]")
    assert (ines.titles("/pages/Home/backlinks"), ines.titles("/orphans"), ines.titles("/wanted")) == (
        ["Oak"],
        [],
        [],
    )
    assert refusal(ines.save("B", "new", 1)) == (409, "exists")
    assert refusal(ines.batch({"B": "1", "C": "2"})) == (400, "malformed")
    good(ines.delete("B"))
    assert good(ines.save("C", "fresh"))["title"] == "C"
    assert ines.titles("/wanted") == ["b"]


@pytest.mark.case("R4.5", "F1")
def test_respelling(bench):
    ines = Author(bench)
    ines.plant(oak="")
    assert [good(ines.rename("oak", "Oak"))["edition"] for _ in range(2)] == [2, 2]
    assert ines.titles("/pages") == ["Oak"]


@pytest.mark.case("R4.6", "F4", capability="graphs")
def test_references_are_rewritten_in_the_same_edition(bench):
    ines = Author(bench)
    ines.plant(Oak="", Other="> [[Oak]]\n[[Oaks]]")
    good(ines.rename("Oak", "Tree"))
    ines.plant(Bed="[[oak_]] [[TREE|it]] [[Tree|]] {{ oak }} Oak")
    assert good(ines.rename("Tree", r"Q\1", by="olu"))["edition"] == 4
    assert ines.text("Bed") == r"[[Q\1|oak_]] [[Q\1|it]] [[Q\1|]] {{Q\1}} Oak"
    assert (ines.history("Bed")[0], len(ines.history("Other"))) == ((4, "olu", "Bed"), 1)


@pytest.mark.case("R4.4", "R4.7", capability="contention")
def test_a_save_follows_its_page_through_a_swap(bench):
    ines = Author(bench)
    ines.plant(A="[[B|see]]\n-\nend\n", B="b")
    for old, new in ("A", "Spare"), ("B", "A"), ("Spare", "B"):
        good(ines.rename(old, new))
    assert good(ines.save("A", "[[B|see]]\n-\nEND\n", 1))["title"] == "B"
    assert (ines.text("B"), ines.text("A")) == ("[[A|see]]\n-\nEND\n", "b")


@pytest.mark.case("R4.9", "R4.6", capability="contention")
def test_racing_renames_to_one_title(bench):
    pair, titles = [Author(bench), Author(bench)], [f"P{n}" for n in range(8)]
    pair[0].plant(Index="".join(f"[[{title}|x]]" for title in titles), **dict.fromkeys(titles, ""))
    answers = race(*[partial(pair[n % 2].rename, title, "Prize", 1) for n, title in enumerate(titles)])
    assert sorted(answer.status for answer in answers) == [200] + [409] * 7
    after = [
        "Prize" if answer.status == 200 else title for title, answer in zip(titles, answers, strict=True)
    ]
    assert pair[1].text("Index") == "".join(f"[[{title}|x]]" for title in after)

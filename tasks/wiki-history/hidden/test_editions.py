from functools import partial

import pytest
from support import Author, good, refusal

from testkit import race


@pytest.mark.case("R1.1", "R1.4", "R1.10")
def test_malformed_requests_make_no_edition(bench):
    ines = Author(bench)
    answers = [ines.save("A", "x", base) for base in (1, -1, "0", False)]
    answers += [ines.save("A", None), ines.save("A", "x", by=""), ines.server.request("PUT", "/pages/A", "[")]
    answers += [ines.look("/pages/A", at=1), ines.look("/pages", limit=0), ines.look("/edition", at="x")]
    assert {refusal(answer) for answer in answers} == {(400, "malformed")}
    assert ines.edition() == 0


@pytest.mark.case("R1.2")
def test_titles_are_tidied_and_casefolded(bench):
    ines = Author(bench)
    assert good(ines.save("_Große _ Farne ", "a"))["title"] == "Große Farne"
    assert good(ines.save("GROSSE_FARNE", "b"))["title"] == "Große Farne"
    good(ines.save("acer", ""))
    assert ines.titles("/pages") == ["acer", "Große Farne"]
    for title in ("__", "a|b", "a\tb", "x" * 101):
        assert refusal(ines.save(title, "")) == (400, "malformed")


@pytest.mark.case("R1.6", "F1")
def test_an_idle_save_makes_no_edition(bench):
    ines = Author(bench)
    good(ines.save("A", "x"))
    good(ines.save("B", "y"))
    assert good(ines.save("A", "x", 1, "olu"))["edition"] == 2
    assert ines.history("A") == [(1, "ines", "A")]


@pytest.mark.case("R1.3", "R1.7", "R1.9", "R1.10", "R1.13", capability="snapshots")
def test_past_editions_survive_deletion_and_restart(bench):
    ines = Author(bench)
    for title, text, by in (("Moss", "one\r\n", "a"), ("Ivy", "", "b"), ("Moss", "two", "c")):
        good(ines.save(title, text, by=by))
    good(ines.delete("Moss"))
    good(ines.save("MOSS", "three"))
    ines.server.kill()
    ines = Author(bench)
    expected = {"title": "Moss", "text": "one\r\n", "by": "a", "changed": 1, "edition": 2}
    assert ines.get("/pages/moss", at=2).items() >= expected.items()
    assert ines.history("moss", at=3) == [(3, "c", "Moss"), (1, "a", "Moss")]
    assert ines.history("moss") == [(5, "ines", "MOSS")]
    assert {refusal(ines.look("/pages/moss", at=at)) for at in (0, 4)} == {(404, "no_page")}


@pytest.mark.case("R1.11", capability="snapshots")
def test_a_listing_stays_in_its_edition(bench):
    ines = Author(bench)
    for title in "dBaC":
        good(ines.save(title, ""))
    first = ines.get("/pages", limit=2)
    good(ines.delete("C"))
    good(ines.save("cc", ""))
    ines.server.kill()
    rest = Author(bench).get("/pages", limit=2, cursor=first["next"])
    assert (first["titles"], rest["titles"], rest["next"], rest["edition"]) == (
        ["a", "B"],
        ["C", "d"],
        None,
        4,
    )


@pytest.mark.case("R1.5", "R1.8", capability="contention")
def test_a_save_does_not_land_on_a_successor(bench):
    ines = Author(bench)
    good(ines.save("A", "x"))
    good(ines.delete("A"))
    good(ines.save("A", "x"))
    assert refusal(ines.save("A", "y", 1)) == refusal(ines.delete("A", 1)) == (409, "deleted")
    assert refusal(ines.save("A", "y", 2)) == (409, "exists")
    assert refusal(ines.delete("A", 2)) == (404, "no_page")


@pytest.mark.case("R1.12", capability="contention")
def test_servers_see_each_others_work_at_once(bench):
    pair = [Author(bench), Author(bench)]
    for turn in range(4):
        good(pair[turn % 2].save("A", str(turn), turn))
        assert [author.text("A") for author in pair] == [str(turn)] * 2


@pytest.mark.case("R1.3", "R1.4", "R1.12", capability="contention")
def test_racing_creations_have_one_winner_and_leave_no_gaps(bench):
    pair = [Author(bench), Author(bench)]
    answers = race(*[partial(pair[n % 2].save, f"P{n // 4}", str(n), 0) for n in range(20)])
    assert sorted(answer.json()["edition"] for answer in answers if answer.status == 200) == [1, 2, 3, 4, 5]
    assert [refusal(answer) for answer in answers if answer.status != 200] == [(409, "exists")] * 15

import json

import pytest
from support import Script


@pytest.mark.case("R1.1", "R1.4", "R1.10")
def test_the_command_line_and_scripts_share_a_notebook(bench):
    assert bench.run("north", "init", "ann").code == 0
    added = bench.run("north", "add", "--help", "Lé 1\r\n\u2028 2\n")
    assert (added.code, added.json()["id"]) == (0, "ann-1")
    result = bench.run("-", stdin='nonsense\n["north", "show", 1]\n[]\n["north", "show", "ann-1"]\n')
    *refused, shown = map(json.loads, result.output.splitlines())
    assert (result.code, [answer["error"] for answer in refused]) == (0, ["usage"] * 3)
    assert (shown["title"], shown["body"]) == ("--help", "Lé 1\r\n\u2028 2\n")


@pytest.mark.case("R1.1", "R1.2", "R1.3", "R1.5", "R1.6", "R1.7", "R3.1")
def test_refusals_change_nothing(bench):
    with Script(bench, "ann") as s:
        s("ann add a b")
        for bad in ("Big init bo", "x init old", "x init bo2", "ann fly", "ann add a", "ann add '' b"):
            s(bad, error="usage")
        for bad in ("edit ann-1 colour red", "edit ann-1 title 'a\nb'", "tag ann-1 Wet", "list a b"):
            s(f"ann {bad}", error="usage")
        s("x list", error="no-book")
        s("ann init bo", error="exists")
        s("ann edit ann-2 body x", error="no-note")
        s("ann untag ann-1 wet", error="no-tag")
        s("ann show ann-1", title="a", body="b", tags=[])
        s("ann status", device="ann", seen={"ann": 1})


@pytest.mark.case("R1.4", "R1.7", "R1.8")
def test_listing_and_numbering(bench):
    with Script(bench, "ann") as s:
        for n in range(1, 12):
            s(f"ann add t{n} ''", id=f"ann-{n}")
        for note, tag in [
            (10, "wet"),
            (9, "wet"),
            (9, "acid"),
            (9, "wet"),
            (11, "wet"),
            (2, "wet"),
            (2, "wet"),
        ]:
            s(f"ann tag ann-{note} {tag}")
        s("ann untag ann-2 wet")
        s("ann delete ann-11")
        s("ann add next ''", id="ann-12")
        s("ann show ann-9", tags=["acid", "wet"])
        listed = s("ann list wet", ids=["ann-9", "ann-10"])
    assert [note["title"] for note in listed["notes"]] == ["t9", "t10"]


@pytest.mark.case("R1.9", "R1.3", capability="crash-safety")
def test_an_init_killed_anywhere_can_be_repeated(bench, killed_copies):
    copies = killed_copies(None, "init", "ann")
    with Script(bench) as s:
        again = [s(f"{copy} init ann", error=...) for copy in copies]
        for copy in copies:
            s(f"{copy} add a b", id="ann-1")
    assert {answer.get("error") for answer in again} <= {None, "exists"}


@pytest.mark.case("R1.9", "R1.2", "R3.1", capability="crash-safety")
def test_an_add_killed_anywhere_is_whole_or_absent(bench, killed_copies):
    with Script(bench, "ann") as s:
        s("ann add first ''")
    copies = killed_copies("ann", "add", "second", "text")
    with Script(bench) as s:
        seen = [
            (s(f"{c} show ann-2", error=...), s(f"{c} add third ''"), s(f"{c} status"), s(f"{c} show ann-1"))
            for c in copies
        ]
    for second, third, status, _ in seen:
        outcome = (second.get("body"), third["id"], status["seen"])
        assert outcome in [(None, "ann-2", {"ann": 2}), ("text", "ann-3", {"ann": 3})]

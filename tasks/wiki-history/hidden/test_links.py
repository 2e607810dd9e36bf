import pytest
from support import Author, refusal


def include(title):
    return "{{" + title + "}}"


@pytest.mark.case("R3.1", "R3.2", "R3.5")
def test_what_counts_as_a_reference(bench):
    ines = Author(bench)
    ines.plant(
        A="[[ Big_Oak |x|y]] [[big oak]] [[e|]] [[a#b]] [[x\ny]] {{p|q}}\n> [[quoted]]\n > {{Shown}} [[a]]"
    )
    assert ines.titles("/wanted") == ["big oak", "e", "shown"]


@pytest.mark.case("R3.3", "R3.5", capability="graphs")
def test_backlinks_follow_creation_and_edits(bench):
    ines = Author(bench)
    ines.plant(b="[[oak]] [[Oak|again]]", C="{{Oak}}", D="{{C}}", A="[[Oak]]")
    ines.plant(Oak="")
    assert ines.titles("/pages/Oak/backlinks") == ["A", "b", "C"]
    ines.plant(A="nothing", b=None)
    assert ines.titles("/pages/Oak/backlinks") == ["C"]
    ines.plant(Oak=None)
    assert ines.titles("/wanted") == ["oak"]


@pytest.mark.case("R3.4", "F3")
def test_a_page_is_not_its_own_backlink(bench):
    ines = Author(bench)
    ines.plant(A="[[a]] {{A}}", B="[[A]]")
    assert ines.titles("/pages/A/backlinks") == ["B"]


@pytest.mark.case("R3.6", capability="graphs")
def test_an_island_of_mutual_links_is_orphaned(bench):
    ines = Author(bench)
    ines.plant(A="{{B}}", B="[[A]]", X="[[Y]] [[A]]", Y="[[X]]")
    assert ines.titles("/orphans") == ["A", "B", "X", "Y"]
    ines.plant(home="[[A]]")
    assert ines.titles("/orphans") == ["X", "Y"]


@pytest.mark.case("R3.7", "R3.8", capability="graphs")
def test_a_diamond_is_not_a_cycle(bench):
    ines = Author(bench)
    ines.plant(
        Top="{{L}}{{R}}{{ no_page }}", L="l{{Z}}", R="r{{Z}}", Z="z", Odd="{{Half}}Z}}\n>{{Z}}", Half="{{"
    )
    assert ines.text("Top", "rendered") == "lzrz{{ no_page }}"
    assert ines.text("Odd", "rendered") == "{{Z}}\n>{{Z}}"


@pytest.mark.case("R3.8", "R3.10", capability="graphs")
def test_a_cycle_is_cut_where_it_was_entered(bench):
    ines = Author(bench)
    ines.plant(Top="{{A}}/{{B}}", A="a{{b}}", B="b{{a}}", Linker="[[A]]")
    assert ines.text("Top", "rendered") == "ab{{a}}/ba{{b}}"
    assert ines.titles("/pages/A/affects") == ["B", "Top"]


@pytest.mark.case("R3.9", "R3.10", capability="graphs")
def test_a_very_deep_chain(bench):
    ines = Author(bench)
    ines.plant(P1200="end", **{f"P{n}": "." + include(f"P{n + 1}") for n in range(1200)})
    assert ines.text("P0", "rendered") == "." * 1200 + "end"
    assert len(ines.titles("/pages/P1200/affects")) == 1200


@pytest.mark.case("R3.9", capability="graphs")
def test_an_explosion_of_includes_is_refused(bench):
    ines = Author(bench)
    ines.plant(P60="", **{f"P{n}": include(f"P{n + 1}") * 2 for n in range(60)})
    ines.plant(Fits="{{Row}}" * 100, Over="{{Fits}}", Row="{{Dot}}" * 99, Dot=".")
    assert ines.text("Fits", "rendered") == "." * 9900
    assert {refusal(ines.look(f"/pages/{title}/rendered")) for title in ("P0", "Over")} == {(422, "too_big")}


@pytest.mark.case("R1.10", "R3.3", "R3.5", "R3.6", "R3.7", "R3.10", "R4.8", capability="snapshots")
def test_every_question_is_answered_as_it_was(bench):
    ines = Author(bench)
    paths = ["/pages", "/wanted", "/orphans", "/pages/Tip/backlinks", "/pages/Tip/affects"]

    def survey(**query):
        lists = [ines.titles(path, **query) for path in paths]
        return lists, ines.text("Home", "rendered", **query), ines.history("Tip", **query)

    seen = {}
    for step in (
        lambda: ines.plant(Home="{{Tip}} [[Oak]]", Tip="one", Ivy="[[Tip]]"),
        lambda: ines.plant(Tip="two {{Oak}}", Oak="[[Ivy]]"),
        lambda: ines.rename("Tip", "Hint"),
        lambda: ines.rename("Ivy", "Tip"),
        lambda: ines.plant(Oak=None),
    ):
        step()
        seen[ines.edition()] = survey()
    assert {edition: survey(at=edition) for edition in range(1, 6)} == seen

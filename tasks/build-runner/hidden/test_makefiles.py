import pytest
from support import Site


@pytest.mark.case("R6.1", "R6.2", "R6.4")
def test_a_windows_makefile_with_scattered_rules(bench):
    site = Site(bench, a="A", b="B", c="C")
    text = "\ufeffx y: b \\\n\t a # and not c\n\n# note\n\tcat $^ > $@\n\techo '#' $< >> $@\ny: c a\n"
    assert set(site.convert(text.replace("\n", "\r\n"))) == {"x", "y"}
    site.build()
    assert (site["x"], site["y"]) == ("BA# b\n", "BAC# b\n")


@pytest.mark.case("R6.3")
def test_variables_expand_at_the_right_moment(bench):
    site = Site(bench)
    text = "V = 1\nLATE = $(V)\nNOW := ${V}\nLATE += $(V)\nNOW += $(V)\nT = out\n$(T):\n"
    site.convert(text + "\tv=sh; echo $(LATE) $(NOW) $(UNSET) $$v $(T) > $@\nV = 2\nT = changed\n")
    site.build(out="ran")
    assert site["out"] == "2 2 1 1 sh changed\n"


@pytest.mark.case("R6.5")
def test_each_command_has_its_own_shell_and_verdict(bench):
    site = Site(bench)
    site.convert(
        "ok:\n\t@mkdir d; cd d # stay\n\t-@exit 4\n\techo y > ok\nbad: ok\n\tfalse\n\t-true\n\t: > bad\n"
    )
    site.build(ok="ran", bad="failed")


@pytest.mark.case("R6.6", capability="graphs")
def test_phony_targets_dissolve_into_their_files(bench):
    site = Site(bench, a="A", b="B", c="C")
    text = "out: one c\n\tcat $< $^ > $@\none: b two\ntwo: one a b\n\techo hello\n.PHONY: one\n.PHONY: two\n"
    assert set(site.convert(text)) == {"out"}
    site.build()
    assert site["out"] == "BBAC"


@pytest.mark.case("R6.4", "F5")
def test_the_first_commands_for_a_target_win(bench):
    site = Site(bench, a="A", b="B")
    site.convert("x: a\n\tcat $^ >> $@\nx y: b\n\techo second >> $@\n")
    site.build()
    assert (site["x"], site["y"]) == ("AB", "second\n")


@pytest.mark.case("R6.7")
def test_mistakes_are_refused_with_their_line(bench):
    site = Site(
        bench,
        stray="A = 1 \\\n 2\nx:\n\ttrue\nB = 2\n\tfalse\n",
        loop="A = $(B)\nB = $(A)\nx:\n\techo $(A)\n",
    )
    refusal = site.refusal("convert", "stray")
    assert (refusal["error"], refusal["line"]) == ("syntax", 6)
    assert site.refusal("convert", "loop")["error"] == "loop"

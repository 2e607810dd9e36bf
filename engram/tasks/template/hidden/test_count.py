import pytest


@pytest.mark.case("R1.1")
def test_any_white_space_separates_words(bench):
    assert bench.run(stdin="so\tso\n so").json() == {"so": 3}


@pytest.mark.case("R1.2")
def test_an_empty_text_has_no_words(bench):
    assert bench.run(stdin=" \n").json() == {}


@pytest.mark.case("F1")
def test_letter_case_is_ignored(bench):
    assert bench.run(stdin="Just just").json() == {"just": 2}

import csv
import re

import pytest

import engram
from engram.analysis.ratings import krippendorff_alpha, sample_id
from engram.report.review import export_review
from tests.analysis.examples import reseal, small_run

HEADER = "sample,rater,user_realism,grade_fairness,copying\n"


@pytest.fixture
def run(tmp_path):
    return small_run(tmp_path / "run", repeats=2)


def test_a_sample_is_seeded_even_and_blind(run, tmp_path):
    chosen = export_review(run, 6, tmp_path / "a")
    assert chosen == export_review(run, 6, tmp_path / "b") != export_review(run, 6, tmp_path / "c", seed=5)
    assert [slot.arm for slot in chosen].count("bank") == 3
    for slot in chosen:
        body = (tmp_path / "a" / f"{sample_id(run, slot)}.html").read_text().partition("<body>")[2]
        assert f"Please build {slot.task}" in body
        assert not re.search("bank|baseline|skill|fencing|atomic|advice", body, re.IGNORECASE)
    assert not re.search("bank|baseline", (tmp_path / "a" / "ratings.csv").read_text())


def test_an_export_neither_overwrites_ratings_nor_asks_for_too_many(run, tmp_path):
    export_review(run, 1, tmp_path / "a")
    with pytest.raises(engram.InputError, match="may hold ratings"):
        export_review(run, 1, tmp_path / "a")
    with pytest.raises(engram.InputError, match="Ask for 1 to 16"):
        export_review(run, 17, tmp_path / "b")


def test_no_cell_of_the_sheet_is_a_formula(tmp_path):
    run = small_run(tmp_path / "run", tasks=1)
    reseal(run, tasks=[run.manifest.tasks[0].model_copy(update={"id": "=1+1"})])
    for folder in run.path.glob("jobs/*/task-01"):
        folder.rename(folder.with_name("=1+1"))
    export_review(run, 1, tmp_path / "a")
    (row,) = csv.DictReader((tmp_path / "a" / "ratings.csv").read_text().splitlines())
    assert row["task"] == "'=1+1"


def test_ratings_come_back_by_arm_with_their_agreement(run, tmp_path):
    rows = [
        f"{sample_id(run, slot)},{rater},{4 + (slot.arm == 'bank')},{fairness},no\n"
        for slot in export_review(run, 4, tmp_path / "a")
        for rater, fairness in (("first", 2), ("second", 4))
    ]
    (tmp_path / "r.csv").write_text(HEADER + "".join(rows))
    tables = engram.analyze(run.path, ratings=[tmp_path / "r.csv"]).tables
    assert list(tables["ratings"]["mean"]) == [4.5, 3, 0]
    assert list(tables["ratings"]["same_answer_share"]) == [1, 0, 1]
    assert list(tables["ratings"]["alpha"][:2]) == pytest.approx([1, -0.75])
    assert tables["ratings_by_arm"].set_index("arm")["user_realism"].to_dict() == {"bank": 5, "baseline": 4}
    assert "2 raters rated 4 trajectories" in engram.analyze(ratings=[tmp_path / "r.csv"]).to_html()


def test_alpha_matches_its_definition_by_pairs():
    samples = [[1, 1, 2], [3, 3], [4, 5, 5, 4], [2, 4]]
    answers = [answer for sample in samples for answer in sample]
    observed = sum((a - b) ** 2 / (len(s) - 1) for s in samples for a in s for b in s) / 11
    expected = sum((a - b) ** 2 for a in answers for b in answers) / (11 * 10)
    assert krippendorff_alpha(samples) == pytest.approx(1 - observed / expected)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("s1,x,6,1,no\n", "line 2, column user_realism: 6 is off the scale"),
        ("s1,x,1,1,maybe\n", "line 2, column copying"),
        ("s1,x,1,1,no\ns1,X,2,1,no\n", "line 3: a duplicate"),
        ("s1,x,,,\n", "no ratings yet"),
        ("s1,x,1,1,no\n", "sample s1 is not from"),
    ],
)
def test_a_bad_sheet_gets_a_message_with_the_place(run, tmp_path, rows, message):
    (tmp_path / "r.csv").write_text(HEADER + rows)
    with pytest.raises(engram.InputError, match=message):
        engram.analyze(run.path, ratings=[tmp_path / "r.csv"])

import pytest

import engram
from tests.analysis.examples import effect, said, table_report

CLEAN = """task,arm,repeat,coding_seconds,score
a,baseline,1,1200.5,0.5
a,bank,1,600.25,0.75
b,baseline,1,900,0.25
b,bank,1,500.5,0.5
é,baseline,1,300.5,1
é,bank,1,100,0.75
"""
SAVED = {
    "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "tabs": CLEAN.replace(",", "\t").encode(),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "a Windows code page": CLEAN.encode("cp1252"),
    "a title row": f"Results, week 3\n\n{CLEAN}".encode(),
    "upper case": CLEAN.upper().replace("BANK", "bank", 1).encode(),
    "spaced names": CLEAN.replace("coding_seconds", "Coding Seconds").replace("b,bank", "B, Bank ").encode(),
    "empty rows": CLEAN.replace("\n", "\n,,,,\n\n").encode(),
    "thousands": CLEAN.replace("1200.5", '"1,200.5"').encode(),
    "percent": CLEAN.replace("0.75", "75%").encode(),
}


def read(folder, content, **options):
    (folder / "t.csv").write_bytes(content)
    return engram.analyze(folder / "t.csv", **options)


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, form):
    report = read(tmp_path, SAVED[form])
    assert report.effects == read(tmp_path, CLEAN.encode()).effects
    assert effect(report, "score").estimate == pytest.approx(0.25 / 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "a,bank,1,5,1\n", r"t.csv, line 8: a duplicate of line 3"),
        ("task,arm,score\na,x,1\na,y,1\na,x,1\n", r"line 4: a duplicate of line 2"),
        ("task,arm,score\na,bank,1\nb,bank,0\n", r"t.csv, column arm: there is only one arm, bank"),
        (CLEAN.replace("900", "slow"), r"line 4, column coding_seconds: 'slow' is not a number"),
        (CLEAN.replace("900", "inf"), r"line 4, column coding_seconds: 'inf' is not a number"),
        (CLEAN.replace("900", "-1"), r"line 4, column coding_seconds: -1 is negative"),
        (CLEAN.replace("b,bank", ",bank"), r"line 5, column task is empty"),
        (CLEAN.replace("900", "900,5"), r"line 4: the row has more cells"),
        (CLEAN.replace("repeat", "Score"), r"two columns are named score"),
        ("task;arm;context_tokens\na;x;1.234\na;y;900\n", r"line 2, .* decimal or thousands"),
        ("task,arm,score\n", "a header and no rows"),
        ("task,arm\na,x\na,y\n", "no numbers to compare"),
        ("", "header"),
    ],
)
def test_a_bad_table_gets_a_message_with_the_place(tmp_path, text, message):
    with pytest.raises(engram.InputError, match=message):
        read(tmp_path, text.encode())


def test_an_unknown_arm_lists_the_real_ones(tmp_path):
    with pytest.raises(engram.InputError, match="Choose from baseline, bank"):
        read(tmp_path, CLEAN.encode(), versus="placebo")


def test_the_direction_of_a_strange_column_is_stated_and_can_be_changed(tmp_path):
    rows = [(task, "baseline", 1) for task in range(4)] + [(task, "bank", 5 + task) for task in range(4)]
    report = table_report(tmp_path, "task,arm,smells", rows)
    assert effect(report, "smells").verdict == "better"
    assert "Higher is taken to be better for smells" in said(report)
    turned = engram.analyze(engram.load(tmp_path / "table.csv", lower_is_better=["Smells"]))
    assert effect(turned, "smells").verdict == "worse"

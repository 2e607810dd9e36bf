import pytest
from support import CHOIR, DAY, brief, imported, post, sides, succeeded


@pytest.mark.case("R6.1", "R6.4", capability="migration")
def test_merges_chain_and_never_loop(bench):
    merges = ["merge ana into ben", "merge ben into ana", "merge ana into cy", "merge cy into cy"]
    report = post(bench, CHOIR, f"{DAY} spend #a 8 by ana for ana ben cy dee", *merges)
    assert report["balances"] == {"cy": "2.00", "dee": "-2.00"}
    assert sides(report["entries"]["a"]["original"]) == "cy 8.00 / cy 6.00, dee 2.00"
    (transfer,) = succeeded(bench.run("settle"))["transfers"]
    assert (transfer["from"], transfer["to"], transfer["amount"]) == ("dee", "cy", "2.00")


@pytest.mark.case("R6.2", capability="conservation")
def test_a_merge_moves_no_cent_in_refunds_or_revaluations(bench):
    lines = ["currency JPY 0", f"{DAY} rate JPY 1", f"{DAY} spend #y 10 JPY by dee for ana*3 ben*3 cy*4"]
    post(bench, CHOIR, *lines, f"{DAY} spend #e 10 by dee for ana*3 ben*3 cy*4", "merge ana into ben")
    entries = post(bench, f"{DAY} rate JPY 0.001", f"{DAY} refund #r 0.01 of #e")["entries"]
    assert (brief(entries["y"]["owed"]), brief(entries["r"]["owed"])) == ("cy 0.01", "cy -0.01")


@pytest.mark.case("R6.2", "R6.3", capability="migration")
def test_old_files_still_post_under_old_names(bench):
    post(bench, CHOIR, "merge ana into ben")
    report = post(bench, CHOIR, f"{DAY} spend #a 9 by dee for Ana ben cy", f"{DAY} pay #p 1 from ana to ben")
    assert report["balances"] == {"ben": "-6.00", "cy": "-3.00", "dee": "9.00"}
    assert sides(report["entries"]["p"]) == "ben 1.00 / ben 1.00"


@pytest.mark.case("R6.5", capability="migration")
def test_sent_statements_keep_their_names_and_nothing_is_carried(bench):
    lines = [f"{DAY} spend #a 10 by ana for ben cy", "close 2030-03-31", "merge ben into dee"]
    assert brief(post(bench, CHOIR, *lines)["pending"]) == ""
    march, april = post(bench, f"{DAY} pay #p 1 from ben to ana", "close 2030-04-30", "merge dee into cy")[
        "statements"
    ]
    assert brief(march["balances"]) == "ana 10.00, ben -5.00, cy -5.00"
    assert brief(april["balances"]) == "ana 9.00, cy -5.00, dee -4.00"
    assert brief(april["carried"]) == "ana -1.00, dee 1.00"


@pytest.mark.case("R6.3", "R6.6", capability="migration")
def test_rows_stay_known_when_a_column_is_renamed(bench):
    old = f"Date,Description,Currency,Ana,Old Tom,Tom\n{DAY},Beer,,5,-3,-2\n"
    imported(bench, old, 1)
    post(bench, "person thomas", "merge old_tom into tom", "merge tom into thomas")
    imported(bench, f"Date,Description,Currency,Thomas,Ana\n{DAY},Beer,,-5,5\n", 0, 1)
    assert imported(bench, old + f"{DAY},Tea,,1,-1\n", 1, 1)["balances"] == {"ana": "6.00", "thomas": "-6.00"}
